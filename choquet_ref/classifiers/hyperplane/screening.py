"""A measure for many attributes: additive, plus the pairs that the training rows call for.

min(u, v) = (u + v − |u − v|) / 2, so all that a pair adds to an additive measure is the difference
|u − v|. A negative b turns an attribute round, so |u + v| is a candidate too. A pair is a row
(i, j, sign), and its difference is |z_i − sign · z_j|. Pairs are judged without a fit for each.
The same differences show when the classes would be better in another order.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import combinations
from typing import Final

import numpy as np

from choquet_ref._core.arrays import Floats, Ints, blocks
from choquet_ref._core.subsets import Subsets
from choquet_ref.classifiers.history import Progress, part
from choquet_ref.classifiers.hyperplane import gauss_newton, ladder
from choquet_ref.classifiers.hyperplane.gauss_newton import LogisticProblem
from choquet_ref.classifiers.hyperplane.ladder import Rung, Search
from choquet_ref.ga.stream import uniform_array

MAX_PAIRS: Final = 200

_ROUNDS: Final = 3
_PRICE: Final = 2.0
"""The log evidence that a pair's parameters are reckoned to cost."""

_LEADING: Final = 1 / 3
"""The first round takes only pairs with this share of the best score: others may just echo it."""

_STEPS: Final = 10
"""Each ridge carries on from the last, and further steps only creep along the corners."""

_CELLS: Final = 1 << 15
"""Pairs times rows in a working array."""

_MOST_JUDGED: Final = 1 << 25
"""Pairs are judged on a sample of the rows if pairs times rows is more than this."""

_FEWEST_ROWS: Final = 2000

_ROWS_PER_DIFFERENCE: Final = 10
_MOST_DIFFERENCES: Final = 200
_PROMISING: Final = 0.9
"""A rival order must leave less than this share of the variance that the present one leaves."""


def screened(given: Search, ridge: float | None, progress: Progress) -> tuple[Search, Rung]:
    """The search with the pairs that it gains, and its best rung. `given` has an additive measure.

    A given ridge plays no part in choosing the pairs.
    """
    search, pairs = _additive(given), all_pairs(0)
    additive = rung = ladder.best_rung(search, None, part(progress, 0, _ROUNDS + 2))
    _, a, b, _ = gauss_newton.parts(search.problem, additive.parameters)
    candidates = _candidates(given.problem)
    rows = sampled_rows(len(given.problem.classes), candidates, given.seed)
    z = a[:, None] + b[:, None] * given.problem.x[:, rows]
    for turn in range(1, _ROUNDS + 1):
        slopes = gauss_newton.row_slopes(search.problem, rung.parameters)[rows]
        new = _promising(len(z), candidates, score_statistics(z, slopes, candidates), pairs)
        if len(new) <= len(pairs) // 10:  # too few to be worth another fit
            break
        pairs = np.vstack([pairs, new])
        trial = _with_pairs(given, additive, pairs)
        found = ladder.best_rung(trial, None, part(progress, turn, _ROUNDS + 2))
        if not found.log_evidence > rung.log_evidence + ladder.DECISIVE:
            break
        search, rung = trial, found
    if ridge is not None:
        rung = ladder.best_rung(search, ridge, part(progress, _ROUNDS + 1, _ROUNDS + 2))
    return search, rung


def _additive(given: Search) -> Search:
    """A ridge logistic regression. It has one minimum, so it needs no drawn starts."""
    fixed = _held(given.problem, paired=[])
    problem, first = replace(given.problem, fixed=fixed), np.nan_to_num(fixed)
    return Search(problem, given.seed, starts=0, first=first, single_ridges=ladder.STRONGEST_RIDGE)


def _held(problem: LogisticProblem, paired: list[int]) -> Floats:
    """`fixed`, with a at 0 and b at 1 for each attribute in no pair: it gains nothing from them."""
    m, a, b, thresholds = gauss_newton.parts(problem, problem.fixed)
    held_a, held_b = np.nan_to_num(a, nan=0.0), np.nan_to_num(b, nan=1.0)
    held_a[paired], held_b[paired] = a[paired], b[paired]
    return np.concatenate([m, held_a, held_b, thresholds])


def _candidates(problem: LogisticProblem) -> Ints:
    """An attribute can be turned round only if its a and b are free."""
    pairs = all_pairs(len(problem.x))
    return pairs if problem.free.all() else pairs[pairs[:, 2] == 1]


def _promising(n: int, candidates: Ints, statistics: Floats, taken: Ints) -> Ints:
    """The best k pairs that are not taken, for the k that saves most beyond what it costs.

    Picking k of M pairs costs log C(M, k), which is about what the best k gain by chance.
    """
    known = {(i, j) for i, j, _ in taken.tolist()}
    best: dict[tuple[int, int], int] = {}
    for k in np.argsort(-statistics, kind="stable")[: 2 * MAX_PAIRS].tolist():
        i, j, _ = candidates[k].tolist()
        if (i, j) not in known:
            best.setdefault((i, j), k)
    floor = 0 if len(taken) else _LEADING * statistics.max(initial=0)
    ranked = [k for k in best.values() if statistics[k] >= floor][: MAX_PAIRS - len(taken)]
    savings = np.cumsum([0, *(statistics[ranked] / 2 - _PRICE)])
    costs = [math.log(math.comb(math.comb(n, 2), len(taken) + k)) for k in range(len(savings))]
    return candidates[ranked[: np.argmax(savings - costs)]]


def _with_pairs(given: Search, additive: Rung, pairs: Ints) -> Search:
    """The search that starts from the additive fit, with the pairs' coefficients at 0."""
    problem, n = given.problem, len(given.problem.x)
    ends, paired = np.array(sorted(pairs[:, :2].tolist())), np.unique(pairs[:, :2]).tolist()
    members = np.vstack([problem.members[:, [0, 0]], ends])
    fixed = np.insert(_held(problem, paired), n, np.full(len(ends), np.nan))
    m, a, b, thresholds = gauss_newton.parts(problem, additive.parameters)
    signs = _signs(n, pairs)
    first = np.concatenate([m * signs, np.zeros(len(ends)), a * signs, b * signs, thresholds])
    single_ridges = np.full(len(members), additive.ridge)
    single_ridges[paired] = ladder.LOOSE
    problem = replace(problem, members=members, fixed=fixed)
    return replace(given, problem=problem, first=first, single_ridges=single_ridges, steps=_STEPS)


def _signs(n: int, pairs: Ints) -> Floats:
    """A sign for each b that gives the pairs their signs. In a conflict the earlier pair wins."""
    signs, group = np.ones(n), np.arange(n)
    for i, j, sign in pairs.tolist():
        if group[i] != group[j]:
            joining = group == group[j]
            signs[joining] *= sign * signs[i] * signs[j]
            group[joining] = group[i]
    return signs


def all_pairs(n: int) -> Ints:
    i, j = np.triu_indices(n, 1)
    return np.stack([np.repeat(i, 2), np.repeat(j, 2), np.resize([1, -1], 2 * len(i))], axis=1)


def pairs_within(subsets: Subsets) -> Ints:
    ends = sorted({pair for subset in subsets for pair in combinations(subset, 2)})
    return np.array([(i, j, sign) for i, j in ends for sign in (1, -1)], np.intp).reshape(-1, 3)


def differences(z: Floats, pairs: Ints) -> Floats:
    """Pairs by rows, where z is attributes by rows."""
    return np.abs(z[pairs[:, 0]] - pairs[:, 2:] * z[pairs[:, 1]])


def sampled_rows(rows: int, pairs: Ints, seed: int) -> Ints:
    count = max(_FEWEST_ROWS, _MOST_JUDGED // max(1, len(pairs)))
    return np.sort(np.argsort(uniform_array(seed, rows)[0], kind="stable")[:count])


def in_blocks(score: Callable[[Ints], Floats], pairs: Ints, rows: int) -> Floats:
    """The score of every pair, in bounded memory."""
    scores = [score(pairs[block]) for block in blocks(len(pairs), max(1, _CELLS // rows))]
    return np.concatenate([np.zeros(0), *scores])


def score_statistics(z: Floats, slopes: Floats, pairs: Ints) -> Floats:
    """For each pair, about twice the loss that it would save: χ² with one degree, by chance.

    It is (Σ g)² / Σ g², where g is each row's slope times the part of the pair's difference that is
    not linear in the two attributes.
    """
    level = _unit(slopes[None])
    singles = _unit(_without(z * slopes, level))

    def score(some: Ints) -> Floats:
        first, g = singles[some[:, 0]], differences(z, some) * slopes
        second = _unit(_without(singles[some[:, 1]], first), floor=1e-9)
        # A difference that is linear leaves only rounding, which must score nothing.
        floor = 1e-9 * _dots(g, g) + 1e-300
        g = _without(_without(_without(g, level), first), second)
        return np.asarray(g.sum(axis=1) ** 2 / (_dots(g, g) + floor))

    return in_blocks(score, pairs, len(slopes))


def _dots(u: Floats, v: Floats) -> Floats:
    return np.asarray(np.einsum("...r,...r->...", u, v))


def _unit(vectors: Floats, floor: float = 1e-300) -> Floats:
    return vectors / np.sqrt(_dots(vectors, vectors) + floor)[:, None]


def _without(vectors: Floats, units: Floats) -> Floats:
    return vectors - _dots(vectors, units)[:, None] * units


def rival_order(x: Floats, classes: Ints, subsets: Subsets | None, seed: int) -> Ints | None:
    """The classes from the bottom up, if that promises a better fit than 0, 1, 2, … does.

    It is their order along Fisher's first discriminant of the attributes and their differences.
    Classes in bands or rings round one point have the same centre, but part along the differences.
    Those of the pairs within `subsets` are tried or, with none, those of all pairs.
    """
    pairs = all_pairs(x.shape[1]) if subsets is None else pairs_within(subsets)
    z, counts = _standard(np.ascontiguousarray(x.T)), np.bincount(classes)
    features = _standard(np.vstack([z, differences(z, _parting(z, classes, pairs, seed))]))
    between = _between_classes(features, classes)
    scores = _leading_vector(between / np.sqrt(np.outer(counts, counts))) / np.sqrt(counts)
    order = np.argsort(scores, kind="stable")

    def unexplained(places: Ints) -> float:
        centred = places - places[classes].mean()
        explained = np.einsum("k,kl,l->", centred, between, centred)
        return float(1 - explained / (counts * centred**2).sum())

    present = unexplained(np.arange(len(counts)))
    return order if unexplained(np.argsort(order)) < _PROMISING * present else None


def _parting(z: Floats, classes: Ints, pairs: Ints, seed: int) -> Ints:
    """The pairs whose differences have the largest share of their variance between classes."""
    rows = sampled_rows(len(classes), pairs, seed)
    rows = rows[np.argsort(classes[rows], kind="stable")]
    _, starts, counts = np.unique(classes[rows], return_index=True, return_counts=True)
    sample = z[:, rows]

    def share(some: Ints) -> Floats:
        sums = np.add.reduceat(_standard(differences(sample, some)), starts, axis=1)
        return np.asarray((sums**2 / counts).sum(axis=1))

    ranked = np.argsort(-in_blocks(share, pairs, len(rows)), kind="stable")
    return pairs[ranked[: min(_MOST_DIFFERENCES, 1 + len(rows) // _ROWS_PER_DIFFERENCE)]]


def _between_classes(features: Floats, classes: Ints) -> Floats:
    """B, where sᵀ·B·s is the sum of squares that a ridge regression explains of class scores s."""
    pieces = blocks(len(classes), gauss_newton.MAX_GRAM_LENGTH)
    gram = sum(gauss_newton.rounded_gram(features[:, rows]) for rows in pieces)
    sums = np.array([np.bincount(classes, feature) for feature in features], dtype=float).T
    factored = gauss_newton.cholesky(gram + (1 + 1e-3 * len(classes)) * np.eye(len(features)), sums)
    assert factored is not None
    return np.asarray(np.einsum("kf,lf->kl", factored[1], factored[1]))


def _leading_vector(matrix: Floats) -> Floats:
    """By repeated squaring, which needs no BLAS. The matrix is positive semi-definite."""
    for _ in range(12):
        matrix = matrix / (matrix.trace() or 1.0)
        matrix = np.einsum("ij,jk->ik", matrix, matrix)
    return np.asarray(matrix[matrix.diagonal().argmax()])


def _standard(features: Floats) -> Floats:
    centred = features - features.mean(axis=1, keepdims=True)
    return np.asarray(centred / (centred.std(axis=1, keepdims=True) + 1e-9))
