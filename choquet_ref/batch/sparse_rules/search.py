"""Growing and pruning the rules, round by round (clause 16.6)."""

import math
from collections.abc import Callable, Sequence
from itertools import compress
from typing import Final

import numpy as np

from choquet_ref._core.arrays import Floats, Ints
from choquet_ref.batch.sparse_rules.candidates import (
    Candidate,
    Conditions,
    best_candidates,
    signature,
)
from choquet_ref.batch.sparse_rules.weights import Fit, Terms, constant_terms, fitted

_CHANCE_COST: Final = 0.5  # times the log of the number of conditions: what noise alone can gain
_LEAST_COST: Final = 0.25  # half of what a copy of a rule can gain
_LEAST_SHARE: Final = 0.001  # of a class's entropy, so that more rows do not make ever more rules
_ROUNDS: Final = 1000
_WORK: Final = 100


def searched_terms(
    pool: Conditions, y: Ints, max_rules: int, depth: int, progress: Callable[[int, int], None]
) -> Terms:
    """The constants and the rules. Every class from 0 up must have a row."""
    counts, fit = np.bincount(y), fitted(constant_terms(y), y)
    shares = counts / len(y)
    entropies = -counts * np.log(shares) - (len(y) - counts) * np.log1p(-shares)
    least = np.maximum(_LEAST_SHARE * entropies, _LEAST_COST)
    chance = _CHANCE_COST * math.log(len(pool.attributes) or 1) / fit.loss
    tried: set[int] = set()
    first, done = 0.0, 0
    for _ in range(_ROUNDS):
        costs = np.maximum(chance * fit.loss, least)
        found = best_candidates(pool, fit, y, costs, depth, tried)
        if not found:
            break
        # The gains fall about geometrically towards the costs, where the search ends.
        left = max(math.log1p(c.profit / costs[c.consequent]) for c in found)
        first = first or left
        done = max(done, int(_WORK * (1 - left / first)))
        progress(done, _WORK)
        taken = []
        for candidate in _worthiest(found, fit.terms, counts):
            if signature(candidate.degrees) not in tried:
                taken.append(candidate)
                tried.add(signature(candidate.degrees))
                if len(counts) == 2:  # its complement would say the same for the other class
                    tried.add(signature(1 - candidate.degrees))
        before, fit = fit.terms.conditions, _pruned(_grown(fit, taken, y), y, costs, max_rules)
        if fit.terms.conditions == before and len(before) == len(counts) + max_rules:
            break
    progress(_WORK, _WORK)
    return fit.terms


def _worthiest(found: Sequence[Candidate], terms: Terms, counts: Ints) -> list[Candidate]:
    """Rarest class first: those with half the best profit, and those of a class with no rule."""
    enough, terms_of = max(c.profit for c in found) / 2, np.bincount(terms.classes)
    worthy = (c for c in found if c.profit >= enough or terms_of[c.consequent] == 1)
    return sorted(worthy, key=lambda c: counts[c.consequent])


def _grown(fit: Fit, taken: Sequence[Candidate], y: Ints) -> Fit:
    _, classes, conditions, degrees = zip(*taken, strict=True)
    terms = Terms(
        fit.terms.conditions + conditions,
        np.append(fit.terms.classes, classes),
        np.vstack([fit.terms.degrees, *degrees]),
        np.append(fit.terms.weights, np.zeros(len(taken))),
    )
    return fitted(terms, y)


def _pruned(fit: Fit, y: Ints, costs: Floats, max_rules: int) -> Fit:
    """Without the rules that no longer pay for their conditions, or are past `max_rules`."""
    terms, inverse, w = fit.terms, fit.inverse, fit.terms.weights
    lengths, is_kept = terms.lengths, np.ones(len(w), dtype=bool)
    while len(rules := np.flatnonzero(is_kept & (lengths > 0))):
        # How much the loss would rise without each rule, once the others were weighed again.
        rises = np.round(np.maximum(w[rules], 0) ** 2 / (2 * inverse[rules, rules]), 3)
        classes = terms.classes[rules]
        profits = rises - costs[classes] * lengths[rules]
        is_last = (np.bincount(classes)[classes] == 1) & (rises > 0)
        profits[is_last] = rises[is_last] + rises.max()  # it goes only after all that are not
        if profits.min() > 0 and len(rules) <= max_rules:
            break
        i = rules[::-1][profits[::-1].argmin()]
        is_kept[i], change = False, inverse[i] / inverse[i, i]
        w, inverse = w - w[i] * change, inverse - np.outer(inverse[i], change)
    if is_kept.all():
        return fit
    weights = np.where(lengths > 0, np.maximum(w, 0), w)[is_kept]
    conditions = tuple(compress(terms.conditions, is_kept))
    kept = Terms(conditions, terms.classes[is_kept], terms.degrees[is_kept], weights)
    return _pruned(fitted(kept, y), y, costs, max_rules)
