"""The search for the rules of `sparse_rules`, and for their weights (spec/algorithms.md)."""

import math
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Final, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from choquet_ref._core.arrays import Floats, Ints, row_blocks
from choquet_ref.batch.newton import Derivatives, minimise
from choquet_ref.batch.rules import positions
from choquet_ref.partitions import Partition
from choquet_ref.sparse_rules import Condition

Singles: TypeAlias = NDArray[np.float32]

_CHANCE_COST: Final = 0.5  # times the log of the number of conditions: what noise alone can gain
_LEAST_COST: Final = 0.25  # half of what a copy of a rule can gain
_LEAST_SHARE: Final = 0.001  # of a class's entropy, so that more rows do not make ever more rules
_SHORTLIST: Final = 24
_BEAM: Final = 6
_ROUNDS: Final = 1000
_TOLERANCE: Final = 0.05
_GRAIN: Final = 2**20  # on this grid, a difference of two ramps is exact in single precision
_WORK: Final = 100


@dataclass(frozen=True, eq=False)
class Terms:
    """The terms of the scores. The first are the classes' constants, which have no condition."""

    conditions: tuple[tuple[int, ...], ...]
    classes: Ints
    degrees: Singles  # terms by rows
    weights: Floats

    @property
    def lengths(self) -> Ints:
        return np.array(list(map(len, self.conditions)))


@dataclass(frozen=True, eq=False)
class Fit:
    terms: Terms
    probabilities: Floats  # classes by rows
    loss: float  # without the penalty
    inverse: Floats  # of the Hessian, with the penalty


def _fitted(terms: Terms, y: Ints) -> Fit:
    """The weights of least log loss plus Σ √(1 + w²), from those that the terms have.

    Under Σ w², near copies of a strong rule would pay, by sharing out its weight.
    """
    is_rule, classes = terms.lengths > 0, terms.classes
    is_own = np.arange(classes.max() + 1)[:, None] == classes
    # Only the constants' differences matter, so a penalty on the first just holds it at 0.
    penalty = np.where(is_rule, 1, 1e-9)
    penalty[0] = 1
    blocks = list(row_blocks(len(y), min(len(classes), 256)))
    p = np.empty((len(is_own), len(y)))

    def value(w: Floats) -> float:
        loss = penalty @ np.hypot(1, w)
        for block in blocks:
            scores = (is_own * w) @ terms.degrees[:, block]
            scores -= scores.max(axis=0)
            totals = np.exp(scores, out=p[:, block]).sum(axis=0)
            p[:, block] /= totals
            loss += np.log(totals).sum() - scores[y[block], np.arange(len(totals))].sum()
        return float(loss)

    def derivatives(w: Floats) -> Derivatives:
        root, is_same = np.hypot(1, w), is_own[classes]
        gradient, hessian = penalty * w / root, np.diag(penalty / root**3)
        for block in blocks:
            degrees = terms.degrees[:, block].astype(float)
            expected = degrees * p[classes, block]
            observed = degrees * (classes[:, None] == y[block])
            gradient += expected.sum(axis=1) - observed.sum(axis=1)
            hessian += is_same * (expected @ degrees.T) - expected @ expected.T
        return gradient, lambda movable: hessian[movable][:, movable]

    with np.errstate(under="ignore"):
        w = minimise(value, derivatives, terms.weights, is_rule, _TOLERANCE)
        loss = value(w) - penalty @ np.hypot(1, w)
        inverse = np.linalg.inv(derivatives(w)[1](np.arange(len(w))))
    return Fit(replace(terms, weights=w), p, float(loss), inverse.astype(float))


@dataclass(frozen=True, eq=False)
class Conditions:
    """Each membership is a difference of two ramps, "at least first" less "at least last + 1"."""

    ramps: Singles  # ramps by rows; the first two are all 1 and all 0
    attributes: Ints
    rises: Ints
    falls: Ints


def conditions_on(
    x: Floats, partitions: Sequence[Partition], spans: Sequence[Condition]
) -> Conditions:
    ramps = np.zeros((2 + sum(p.labels - 1 for p in partitions), len(x)), np.float32)
    ramps[0], start, places = 1, 2, []
    for i, p in enumerate(partitions):
        t = np.rint(positions(x[:, [i]], [p])[:, 0] * _GRAIN) / _GRAIN
        for k in range(p.labels - 1):
            ramps[start + k] = np.clip(t - k, 0, 1)
        places.append([0, *range(start, start + p.labels - 1), 1])
        start += p.labels - 1
    table = [(i, places[i][first], places[i][last + 1]) for i, first, last in spans]
    return Conditions(ramps, *np.array(table, dtype=np.intp).reshape(-1, 3).T)


class Candidate(NamedTuple):
    profit: float  # the estimated fall in the loss, less the cost of the conditions
    consequent: int
    conditions: tuple[int, ...]
    degrees: Singles


def _best_candidates(
    pool: Conditions, fit: Fit, y: Ints, costs: Floats, depth: int, tried: Container[int]
) -> list[Candidate]:
    """For each class, the most profitable rule that is found and has not been tried, if any."""
    classes, probabilities = fit.terms.classes, fit.probabilities.astype(np.float32)
    # Products of tiny probabilities would be subnormal, and so very slow.
    probabilities[probabilities < 1e-9] = 0
    expected = probabilities[classes]
    expected *= fit.terms.degrees

    def best_of(k: int) -> Candidate:
        p, own = probabilities[k], np.flatnonzero(classes == k)
        residuals, curvatures = (y == k) - p, p * (1 - p) + np.float32(1e-9)
        beam: list[tuple[int, ...]] = [()]
        degrees = np.ones((1, len(y)), np.float32)
        best = Candidate(0, k, (), degrees[0])
        for length in range(1, depth + 1):
            sets, degrees = _shortlist(pool, beam, degrees, residuals, curvatures)
            # A rule gains nothing by what the other terms could do if they were weighed again.
            weighted = degrees * p
            shared = -weighted @ expected.T
            shared[:, own] += weighted @ fit.terms.degrees[own].T
            novelty = degrees**2 @ curvatures - ((shared @ fit.inverse) * shared).sum(axis=1)
            # Rounded, so that the order of the conditions settles a tie on every machine.
            profits = np.round(_gains(degrees @ residuals, novelty), 3) - costs[k] * length
            order = np.argsort(-profits, kind="stable")
            for i in order[profits[order] > best.profit]:
                if _signature(degrees[i]) not in tried:
                    best = Candidate(profits[i], k, sets[i], degrees[i].copy())
                    break
            beam, degrees = [sets[i] for i in order[:_BEAM]], degrees[order[:_BEAM]]
        return best

    return [found for found in map(best_of, range(len(probabilities))) if found.conditions]


def _shortlist(
    pool: Conditions,
    beam: Sequence[tuple[int, ...]],
    degrees: Singles,
    residuals: Singles,
    curvatures: Singles,
) -> tuple[list[tuple[int, ...]], Singles]:
    """The likeliest ways to add a condition to a rule of the beam, and their degrees.

    With the product in place of the minimum, one product of matrices weighs them all.
    """
    weighted = degrees * curvatures
    sums = np.vstack([degrees * residuals, weighted, weighted * degrees]) @ pool.ramps.T
    slopes, means, squares = np.split(sums[:, pool.rises] - sums[:, pool.falls], 3)
    gains = _gains(slopes, squares - means**2 / curvatures.sum())
    for own, conditions in zip(gains, beam, strict=True):
        for condition in conditions:
            own[pool.attributes == pool.attributes[condition]] = -np.inf
    best = np.argsort(-np.round(gains, 3), axis=None, kind="stable")[:_SHORTLIST]
    parents, added = np.unravel_index(best[gains.flat[best] > -np.inf], gains.shape)
    sets = [tuple(sorted((*beam[i], c))) for i, c in zip(parents, added.tolist(), strict=True)]
    distinct = sorted(set(sets))
    places = list(map(sets.index, distinct))
    memberships = pool.ramps[pool.rises[added[places]]] - pool.ramps[pool.falls[added[places]]]
    return distinct, np.minimum(degrees[parents[places]], memberships)


def _gains(slopes: Singles, curvatures: Singles) -> Singles:
    """What a Newton step on a new weight takes off the loss; negative if it would go below 0."""
    return np.asarray(slopes * np.abs(slopes) / (2 * (np.maximum(curvatures, 0) + 1)))


def searched_terms(
    pool: Conditions, y: Ints, max_rules: int, depth: int, progress: Callable[[int, int], None]
) -> Terms:
    """The constants and the rules. Every class from 0 up must have a row."""
    counts, shares = np.bincount(y), np.bincount(y) / len(y)
    ones, odds = np.ones((len(counts), len(y)), np.float32), np.log(counts / counts[0])
    fit = _fitted(Terms(((),) * len(counts), np.arange(len(counts)), ones, odds), y)
    entropies = -counts * np.log(shares) - (len(y) - counts) * np.log1p(-shares)
    least = np.maximum(_LEAST_SHARE * entropies, _LEAST_COST)
    chance = _CHANCE_COST * math.log(len(pool.attributes) or 1) / fit.loss
    tried: set[int] = set()
    first, done = 0.0, 0
    for _ in range(_ROUNDS):
        costs = np.maximum(chance * fit.loss, least)
        found = _best_candidates(pool, fit, y, costs, depth, tried)
        if not found:
            break
        # The gains fall about geometrically towards the costs, where the search ends.
        left = max(math.log1p(c.profit / costs[c.consequent]) for c in found)
        first = first or left
        done = max(done, int(_WORK * (1 - left / first)))
        progress(done, _WORK)
        taken = []
        for candidate in _worthiest(found, fit.terms, counts):
            if _signature(candidate.degrees) not in tried:
                taken.append(candidate)
                tried.add(_signature(candidate.degrees))
                if len(counts) == 2:  # its complement would say the same for the other class
                    tried.add(_signature(1 - candidate.degrees))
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
    return _fitted(terms, y)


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
    return _pruned(_fitted(kept, y), y, costs, max_rules)


def _signature(degrees: Singles) -> int:
    """Equal for two rules that match every training row alike."""
    return hash(degrees.tobytes())
