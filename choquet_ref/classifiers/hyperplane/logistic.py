"""The method `hyperplane`: the 2010 model under a logistic loss. It is ours, not the paper's."""

from dataclasses import dataclass, replace
from typing import Final, NamedTuple

import numpy as np

from choquet_ref._core.arrays import Floats, Ints
from choquet_ref._core.checks import one_of, require, whole
from choquet_ref.batch.hyperplane import Hyperplanes, interval_classes, projections
from choquet_ref.classifiers.class_weights import ClassWeight, as_evidence, row_weights
from choquet_ref.classifiers.history import Progress, part, silent
from choquet_ref.classifiers.hyperplane import ladder
from choquet_ref.classifiers.hyperplane.gauss_newton import LogisticProblem, parts
from choquet_ref.classifiers.hyperplane.ladder import Rung, Search
from choquet_ref.classifiers.hyperplane.model import HyperplaneModel
from choquet_ref.classifiers.hyperplane.problem import (
    HyperplaneOptions,
    HyperplaneProblem,
    SubsetChoice,
    hyperplane_problem,
    normalised_model,
)
from choquet_ref.classifiers.hyperplane.screening import rival_order, screened
from choquet_ref.datasets.dataset import Dataset
from choquet_ref.measures import k_additive_subsets

SCREENED_FROM: Final = 20
"""From this many attributes, the default measure is screened."""

_WORDS: Final = ("auto", "screened")
_STARTS: Final = 8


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
        ridge=None if ridge is None else ladder.checked_ridge(ridge),
        starts=None if starts is None else whole("starts", starts, 1),
    )


def _is_screened(settled: LogisticOptions) -> bool:
    return isinstance(settled.subsets, str)


def _rival_order(scaled: HyperplaneProblem, seed: int, options: LogisticOptions) -> Ints | None:
    if options.class_order is not None or scaled.classes.max() < 2:
        return None
    listed = None if _is_screened(options) else scaled.subsets
    return rival_order(scaled.x, scaled.classes, listed, seed)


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
        rung = ladder.best_rung(search, options.ridge, progress)
    m, a, b, thresholds = parts(search.problem, rung.parameters)
    subsets = tuple(tuple(dict.fromkeys(row)) for row in search.problem.members.tolist())
    arrays = (m, a - b * centre / spread, b / spread, np.sort(thresholds))
    plane = Hyperplanes(subsets, *(array[None] for array in arrays))
    places = interval_classes(projections(plane, scaled.x)[0], plane.thresholds[0])
    return _Plane(plane, rung, float(np.mean(weights * (places != scaled.classes))))


def _is_clearly_better(rival: _Plane, present: _Plane) -> bool:
    gain = rival.rung.log_evidence - present.rung.log_evidence
    return gain > ladder.DECISIVE and rival.error < present.error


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
