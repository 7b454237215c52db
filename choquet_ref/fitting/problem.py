"""A fitting problem, and the program that each objective makes of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Final

import numpy as np

from choquet_ref._core.arrays import Floats, row_blocks
from choquet_ref._core.checks import InputError, require, sequence
from choquet_ref._core.subsets import MobiusMeasure, element_count, subset_of
from choquet_ref.batch.transforms import mobius
from choquet_ref.fitting.linear import Inequalities, compressed, membership, overlaps, scores
from choquet_ref.fitting.monotonicity import Family
from choquet_ref.fitting.program import Program, with_more
from choquet_ref.identification import Constraint, preference_margin, squared_distance
from choquet_ref.indices import mean_squared_gain
from choquet_ref.properties import signed_table

_MOST_TARGET_ELEMENTS: Final = 16
_MOST_TARGET_SUBSETS: Final = 2048


@dataclass(frozen=True, eq=False)
class Problem:
    x: Floats
    measures: Family
    constraints: tuple[Constraint, ...]
    y: Floats | None = None
    target: MobiusMeasure | None = None
    flat: frozenset[int] = frozenset()  # the criteria that have no range, and so get no weight


@dataclass(frozen=True)
class Objective:
    name: str
    title: str  # of its value
    # From the measures that meet the constraints: the program, and its objective's unit.
    program: Callable[[Problem, Program, Inequalities], tuple[Program, float]]
    value: Callable[[Problem, MobiusMeasure], float]


def is_preference(c: Constraint) -> bool:
    return c.quantity == "score" and bool(c.second) and c.high is None


def require_needs(problem: Problem, objective: Objective) -> None:
    """Refuse a problem that lacks what the objective needs, or has what it would ignore."""
    needs = ((LEAST_SQUARES, "scores", problem.y), (NEAREST, "target measure", problem.target))
    for needy, what, given in needs:
        if (objective is needy) != (given is not None):
            verb = "needs the" if objective is needy else "takes no"
            raise InputError(f"the objective {objective.name} {verb} {what}")
    require(
        objective is not MARGIN or any(map(is_preference, problem.constraints)),
        "the objective margin needs at least one preference",
    )


def as_mobius(target: Any) -> MobiusMeasure:
    if isinstance(target, MobiusMeasure) and len(target.subsets) <= _MOST_TARGET_SUBSETS:
        return target
    require(hasattr(target, "n") or not callable(target), "target must say what n is")
    n = getattr(target, "n", None) or element_count(len(sequence("target", target)))
    require(
        n <= _MOST_TARGET_ELEMENTS,
        f"a target on more than {_MOST_TARGET_ELEMENTS} criteria must be a MobiusMeasure "
        f"with at most {_MOST_TARGET_SUBSETS:,} subsets",
    )
    subsets = tuple(tuple(subset_of(mask)) for mask in range(1, 1 << n))
    return MobiusMeasure(n, subsets, tuple(mobius(signed_table(target))[1:].tolist()))


def _least_squares(problem: Problem, region: Program, _: Inequalities) -> tuple[Program, float]:
    assert problem.y is not None
    root, goal, unit = compressed(problem.x, problem.y, problem.measures.subsets)
    size = float(max(np.square(root).sum(axis=0).max(), np.abs(goal @ root).max())) or 1.0
    return replace(region, root=root / size**0.5, goal=goal / size**0.5), 2 * size * unit**2


def _squared_error(problem: Problem, measure: MobiusMeasure) -> float:
    assert problem.y is not None
    return float(np.square(scores(problem.x, measure) - problem.y).sum())


def _least_variance(problem: Problem, region: Program, _: Inequalities) -> tuple[Program, float]:
    n = problem.measures.n
    return replace(region, root=_root(membership(n, problem.measures.subsets))), 2 * n / (n - 1)


def _variance(_: Problem, measure: MobiusMeasure) -> float:
    """`variance`, without its demand that the measure be monotone to the last digit."""
    return max(0.0, (measure.n * float(mean_squared_gain(measure)) - 1) / (measure.n - 1))


def _nearest(problem: Problem, region: Program, _: Inequalities) -> tuple[Program, float]:
    assert problem.target is not None
    holds = membership(problem.measures.n, problem.measures.subsets)
    subsets, b = problem.target.subsets, np.array(problem.target.coefficients, dtype=float)
    pull = np.zeros(len(holds))
    for block in row_blocks(len(b), len(holds)):
        pull += overlaps(holds, membership(problem.measures.n, subsets[block])) @ b[block]
    size = max(1.0, float(np.abs(pull).max()))
    return replace(region, root=_root(holds) / size**0.5, slope=-pull / size), 2 * size


def _root(holds: Floats) -> Floats:
    """R such that the mean squared gain is |R·a|²."""
    return np.asarray(np.linalg.cholesky(overlaps(holds, holds)).T, dtype=float)


def _squared_distance(problem: Problem, measure: MobiusMeasure) -> float:
    assert problem.target is not None
    return max(0.0, float(squared_distance(measure, problem.target)))


def _greatest_margin(
    problem: Problem, region: Program, bounds: Inequalities
) -> tuple[Program, float]:
    preferred = np.array([is_preference(c) for c in problem.constraints])[bounds.owners]
    unit = float(bounds.units[preferred].min())  # no margin is more than twice this
    return with_more(region, np.where(preferred, unit / bounds.units, 0)[:, None], 0, 2), unit


def _margin(problem: Problem, measure: MobiusMeasure) -> float:
    asked = filter(is_preference, problem.constraints)
    preferences = [(c.first[0], c.second[0], c.low or 0.0) for c in asked]
    return max(0.0, float(preference_margin(problem.x, preferences, measure)))  # type: ignore[arg-type]


LEAST_SQUARES: Final = Objective("least_squares", "squared error", _least_squares, _squared_error)
VARIANCE: Final = Objective("variance", "variance", _least_variance, _variance)
MARGIN: Final = Objective("margin", "margin", _greatest_margin, _margin)
NEAREST: Final = Objective("nearest", "squared distance", _nearest, _squared_distance)

OBJECTIVES: Final = {o.name: o for o in (LEAST_SQUARES, VARIANCE, MARGIN, NEAREST)}
