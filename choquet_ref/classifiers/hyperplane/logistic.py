"""The method `hyperplane`: the 2010 model under a logistic loss. It is ours, not the paper's."""

from dataclasses import dataclass, replace
from typing import Final, NamedTuple

import numpy as np

from choquet_ref._core.arrays import Floats, Ints, blocks
from choquet_ref._core.checks import one_of, require, whole
from choquet_ref.batch.hyperplane import Hyperplanes, interval_classes, projections
from choquet_ref.classifiers.class_weights import ClassWeight, as_evidence, row_weights
from choquet_ref.classifiers.history import Progress, part, silent
from choquet_ref.classifiers.hyperplane.gauss_newton import (
    MAX_GRAM_LENGTH,
    LogisticProblem,
    cholesky,
    parts,
    rounded_gram,
)
from choquet_ref.classifiers.hyperplane.ladder import (
    DECISIVE,
    Rung,
    Search,
    best_rung,
    checked_ridge,
)
from choquet_ref.classifiers.hyperplane.model import HyperplaneModel
from choquet_ref.classifiers.hyperplane.problem import (
    HyperplaneOptions,
    HyperplaneProblem,
    SubsetChoice,
    hyperplane_problem,
    normalised_model,
)
from choquet_ref.classifiers.hyperplane.screening import (
    all_pairs,
    differences,
    in_blocks,
    pairs_within,
    sampled_rows,
    screened,
)
from choquet_ref.datasets.dataset import Dataset
from choquet_ref.measures import k_additive_subsets

SCREENED_FROM: Final = 20
"""From this many attributes, the default measure is screened."""

_WORDS: Final = ("auto", "screened")
_STARTS: Final = 8

_ROWS_PER_DIFFERENCE: Final = 10
_MOST_DIFFERENCES: Final = 200
_PROMISING: Final = 0.9
"""A rival order must leave less than this share of the variance that the present one leaves."""


@dataclass(frozen=True, kw_only=True)
class LogisticOptions(HyperplaneOptions):
    subsets: SubsetChoice = "auto"
    ridge: float | None = None
    starts: int | None = None
    class_weight: ClassWeight = None
    probabilities: bool = True


class _Plane(NamedTuple):
    plane: Hyperplanes  # over the scaled attributes
    rung: Rung
    error: float  # the share of the training rows' weight that it gets wrong


def fit_hyperplane(
    data: Dataset, seed: int, options: LogisticOptions, progress: Progress = silent
) -> HyperplaneModel:
    require(
        isinstance(options.probabilities, bool | np.bool_), "probabilities must be True or False"
    )
    options = _settled(options, len(data.attributes))
    initial = 1 if _is_screened(options) else options.subsets
    scaled, order = hyperplane_problem(data, replace(options, subsets=initial))
    weights = row_weights(data, options.class_weight)
    rival = _rival_order(scaled, seed, options)
    fits = 1 if rival is None else 2
    best = _fitted(scaled, weights, seed, options, part(progress, 0, fits))
    if rival is not None:
        reordered = replace(scaled, classes=np.argsort(rival)[scaled.classes])
        other = _fitted(reordered, weights, seed, options, part(progress, 1, fits))
        if _is_clearly_better(other, best):
            best, order = other, tuple(order[k] for k in rival)
    part(progress, 0, 1)(1, 1)
    model = normalised_model(data, "hyperplane", order, best.plane, ridge=best.rung.ridge)
    return replace(model, scale=_scale(best.plane, model)) if options.probabilities else model


def _settled(options: LogisticOptions, n: int) -> LogisticOptions:
    """The options, checked, with the measure that suits n attributes in place of "auto"."""
    subsets, ridge, starts = options.subsets, options.ridge, options.starts
    if isinstance(subsets, str) and one_of("subsets", subsets, _WORDS) == "auto":
        subsets = 2 if n < SCREENED_FROM else "screened"
    return replace(
        options,
        subsets=subsets,
        ridge=None if ridge is None else checked_ridge(ridge),
        starts=None if starts is None else whole("starts", starts, 1),
    )


def _is_screened(settled: LogisticOptions) -> bool:
    return isinstance(settled.subsets, str)


def _rival_order(scaled: HyperplaneProblem, seed: int, options: LogisticOptions) -> Ints | None:
    if options.class_order is not None or scaled.classes.max() < 2:
        return None
    listed = None if _is_screened(options) else scaled.subsets
    pairs = all_pairs(scaled.x.shape[1]) if listed is None else pairs_within(listed)
    return rival_order(scaled.x, scaled.classes, pairs, seed)


def _fitted(
    scaled: HyperplaneProblem,
    weights: Floats,
    seed: int,
    options: LogisticOptions,
    progress: Progress,
) -> _Plane:
    # Centring moves b into a, which cannot be allowed when only a is fixed.
    is_centred = scaled.a is None or scaled.b is not None
    centre = scaled.x.mean(axis=0) if is_centred else np.zeros(scaled.x.shape[1])
    spread = np.where(scaled.x.any(axis=0), scaled.x.std(axis=0), 1.0)
    problem = _standardised(scaled, weights, centre, spread)
    if _is_screened(options):
        search, rung = screened(Search(problem, seed, options.starts or 0), options.ridge, progress)
    else:
        search = Search(problem, seed, options.starts or _STARTS)
        rung = best_rung(search, options.ridge, progress)
    m, a, b, thresholds = parts(search.problem, rung.parameters)
    subsets = tuple(tuple(dict.fromkeys(row)) for row in search.problem.members.tolist())
    arrays = (m, a - b * centre / spread, b / spread, np.sort(thresholds))
    plane = Hyperplanes(subsets, *(array[None] for array in arrays))
    places = interval_classes(projections(plane, scaled.x)[0], plane.thresholds[0])
    return _Plane(plane, rung, float(np.mean(weights * (places != scaled.classes))))


def _is_clearly_better(rival: _Plane, present: _Plane) -> bool:
    gain = rival.rung.log_evidence - present.rung.log_evidence
    return gain > DECISIVE and rival.error < present.error


def _standardised(
    scaled: HyperplaneProblem, weights: Floats, centre: Floats, spread: Floats
) -> LogisticProblem:
    """The problem over (f − centre) / spread, so that one ridge suits every attribute."""
    subsets = scaled.subsets or k_additive_subsets(len(centre), len(centre))
    unknown = np.full(len(centre), np.nan)
    a = unknown if scaled.a is None else scaled.a
    b = unknown if scaled.b is None else scaled.b * spread
    if scaled.b is not None:
        a = a + scaled.b * centre
    # Scaling a and b together changes no prediction, so fixed values are brought to size 1.
    unit = np.nan_to_num(np.abs(a if scaled.b is None else b)).max() or 1.0
    measure, thresholds = np.full(len(subsets), np.nan), np.full(scaled.sizes[-1], np.nan)
    width = max(map(len, subsets))
    return LogisticProblem(
        x=np.ascontiguousarray(((scaled.x - centre) / spread).T),
        classes=scaled.classes,
        members=np.array([subset + subset[:1] * (width - len(subset)) for subset in subsets]),
        fixed=np.concatenate([measure, a / unit, b / unit, thresholds]),
        row_weights=as_evidence(weights, scaled.classes),
    )


def _scale(plane: Hyperplanes, model: HyperplaneModel) -> float:
    """β · M of clause 7.16: what normalising divided b by, times what it divided μ by."""
    varies = [high > low for low, high in model.ranges]
    stretch = np.abs(plane.b[0][varies]).max(initial=0) or 1.0
    size = np.abs(plane.measures).max() / (max(map(abs, model.coefficients)) or 1.0) or 1.0
    return float(stretch * size)


def rival_order(x: Floats, classes: Ints, pairs: Ints, seed: int) -> Ints | None:
    """The classes from the bottom up, if that promises a better fit than 0, 1, 2, … does.

    It is their order along Fisher's first discriminant of the attributes and their differences.
    Classes in bands or rings round one point have the same centre, but part along the differences.
    """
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
    gram = sum(rounded_gram(features[:, rows]) for rows in blocks(len(classes), MAX_GRAM_LENGTH))
    sums = np.array([np.bincount(classes, feature) for feature in features], dtype=float).T
    factored = cholesky(gram + (1 + 1e-3 * len(classes)) * np.eye(len(features)), sums)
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
