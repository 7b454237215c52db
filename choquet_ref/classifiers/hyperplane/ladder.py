"""Choosing the regularisation of a logistic fit.

The fit walks down a ladder of ridges, from a nearly additive measure to a nearly free one, and
keeps the strongest ridge under which the training labels are about as probable as under any.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Final, NamedTuple

import numpy as np

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import within
from choquet_ref.classifiers.history import Progress, part
from choquet_ref.classifiers.hyperplane.gauss_newton import (
    LogisticProblem,
    Prior,
    Solution,
    log_evidence,
    minimised,
    parts,
)
from choquet_ref.ga.stream import derived_seed, uniform_array

WEAKEST_RIDGE: Final = 1e-8
STRONGEST_RIDGE: Final = 1e8
RIDGES: Final = (1000.0, 100.0, 10.0, 1.0, 0.1, 1e-2, 1e-3, 1e-4, 1e-6, WEAKEST_RIDGE)

LOOSE: Final = 0.3
"""The usual limit to the ridge on the coefficient of a single attribute."""

_NEGLIGIBLE: Final = 1.0
"""A weaker ridge must gain more log evidence than this: the best of many starts is flattered."""

DECISIVE: Final = 5.0
"""A difference in log evidence that settles a choice. The walk ends this far below its best."""

_TRIAL_STEPS: Final = 8
_STEPS: Final = 40


@dataclass(frozen=True, eq=False)
class Search:
    """A problem, and where the walk looks for its minimum."""

    problem: LogisticProblem
    seed: int
    starts: int  # drawn at each ridge
    first: Floats | None = None  # parameters to start from at the first ridge
    single_ridges: Floats | float = LOOSE  # that limit, for all subsets or for each
    steps: int = _STEPS  # the most at each ridge


class Rung(NamedTuple):
    ridge: float
    parameters: Floats
    log_evidence: float


def best_rung(search: Search, ridge: float | None, progress: Progress) -> Rung:
    """A given ridge is also reached by the ladder, as a weak one has many poor local minima."""
    if ridge is not None:
        ridges = (*(stronger for stronger in RIDGES if stronger > ridge), ridge)
        return list(_descent(search, ridges, progress))[-1]
    return chosen_rung(_descent(search, RIDGES, progress))


def checked_ridge(ridge: float) -> float:
    return float(within("ridge", ridge, WEAKEST_RIDGE, STRONGEST_RIDGE))


def chosen_rung(rungs: Iterator[Rung]) -> Rung:
    seen, best = [], -math.inf
    for rung in rungs:
        if rung.log_evidence < best - DECISIVE:
            break
        seen.append(rung)
        best = max(best, rung.log_evidence)
    return next(rung for rung in seen if rung.log_evidence >= best - _NEGLIGIBLE)


def _descent(search: Search, ridges: Sequence[float], progress: Progress) -> Iterator[Rung]:
    """At each ridge, the better of two fits: from the last rung, and from the best new start."""
    last = [] if search.first is None else [search.first]
    for level, ridge in enumerate(ridges):
        trials = _trials(search, level, ridge, part(progress, level, len(ridges)))
        trial = min(trials, key=attrgetter("objective"), default=None)
        starts = last if trial is None else [*last, trial.parameters]
        fits = (_fitted(search, ridge, start, search.steps) for start in starts)
        best = min(fits, key=attrgetter("objective")).parameters
        yield Rung(ridge, best, log_evidence(search.problem, _prior(search, ridge, best), best))
        last = [best]


def _trials(search: Search, level: int, ridge: float, progress: Progress) -> Iterator[Solution]:
    for i in range(search.starts):
        progress(i, search.starts + 1)
        start = _start(search.problem, derived_seed(search.seed, level * search.starts + i))
        yield _fitted(search, ridge, start, _TRIAL_STEPS)
    progress(search.starts, search.starts + 1)


def _fitted(search: Search, ridge: float, start: Floats, steps: int) -> Solution:
    return minimised(search.problem, _prior(search, ridge, start), start, steps)


def _start(problem: LogisticProblem, seed: int) -> Floats:
    """A small measure, crossings near the middle of the data, and b = ±1."""
    m, a, b, thresholds = parts(problem, 2 * uniform_array(seed, len(problem.fixed))[0] - 1)
    drawn = np.concatenate([0.3 * m / math.sqrt(len(a)), a / 2, np.copysign(1, b), 0 * thresholds])
    return np.where(problem.free, drawn, problem.fixed)


def _prior(search: Search, ridge: float, near: Floats) -> Prior:
    """The ridge holds the interactions; single attributes and thresholds are held more loosely.

    Each b is drawn to the nearer of ±1, or the fit could dodge the ridge by trading μ for b.
    """
    problem = search.problem
    m, a, b, thresholds = parts(problem, near)
    is_single = np.ptp(problem.members, axis=1) == 0
    weights = (
        np.where(is_single, np.minimum(ridge, search.single_ridges), ridge),
        np.ones(len(a) + len(b)),
        np.full(len(thresholds), min(ridge, 1) / 100),
    )
    centre = np.concatenate([0 * m, 0 * a, np.copysign(1, b), 0 * thresholds])
    return Prior(np.concatenate(weights), np.where(problem.free, centre, problem.fixed))
