"""From a problem to a checked optimum, or to a checked conflict."""

from dataclasses import dataclass, replace
from typing import Final

import numpy as np

from choquet_ref._core.arithmetic import ROUNDING
from choquet_ref._core.arrays import Floats
from choquet_ref._core.subsets import MobiusMeasure
from choquet_ref.fitting.conflicts import Trial, trial
from choquet_ref.fitting.linear import constraint_unit, inequalities, narrow_ranges
from choquet_ref.fitting.problem import LEAST_SQUARES, Objective, Problem
from choquet_ref.fitting.program import FEASIBLE, OPTIMAL, FitError, Program, Solution, region_of
from choquet_ref.fitting.search import Solver, solve, solved
from choquet_ref.identification import shortfalls
from choquet_ref.properties import fuzzy_measure_violation

_EASING: Final = 6 * FEASIBLE
_ZOOM: Final = 1e3  # by which one refinement magnifies the squared error
_COARSE: Final = 10  # how far the program's unit may exceed the scale of the narrow ranges
_NOISE: Final = 1e-14  # a smaller share of the largest score is lost in its rounding

_SCORE_ROUNDING: Final = 1e-15
"""Of a score, for each unit of its largest value and of the coefficients' sizes."""


@dataclass(frozen=True, eq=False)
class Optimum:
    measure: MobiusMeasure
    value: float
    gap: float  # in the units of the value
    region: Program  # the measures that meet the constraints
    program: Program
    solution: Solution


def optimum(problem: Problem, objective: Objective, solver: Solver) -> Optimum | Trial:
    """The best measure, or the trial which proves that none meets the constraints."""
    measures = problem.measures
    bounds = inequalities(problem.x, problem.constraints, measures.subsets)
    region = region_of(measures, bounds.rows, bounds.floors)
    program, unit = objective.program(problem, region, bounds)
    solution = solve(program, solver)
    if solution is None:
        nearest = trial(measures, bounds, solver)
        if nearest.conflict:
            return nearest
        # The constraints hold only just. Easing them by less than rounding leaves room to move.
        region = replace(region, floors=region.floors - _EASING)
        program, unit = objective.program(problem, region, bounds)
        solution = solved(program, solver)
    best = _checked(problem, objective, region, program, solution, unit)
    return _refined(problem, best, unit, solver) if objective is LEAST_SQUARES else best


def _refined(problem: Problem, best: Optimum, unit: float, solver: Solver) -> Optimum:
    """Solve again at ever finer scales, so that wide rows or criteria do not hide narrow ones."""
    assert problem.y is not None
    noise = _NOISE * float(np.abs(problem.y).max() or np.abs(problem.x).max())
    narrow, narrowest = narrow_ranges(problem.x, noise)
    scale = len(problem.x) * narrow**2
    if not (narrowest**2):
        return best  # every measure gives the same scores, but for rounding
    while unit > _COARSE * scale or best.gap > OPTIMAL * max(best.value, narrowest**2):
        program, unit = best.program, unit / _ZOOM
        assert program.root is not None
        root, goal = program.root * _ZOOM**0.5, program.goal * _ZOOM**0.5
        program = replace(program, root=root, goal=goal, origin=best.solution.z)
        solution = solve(program, solver)
        if solution is None:
            break
        best = _checked(problem, LEAST_SQUARES, best.region, program, solution, unit)
    rounding = _SCORE_ROUNDING * float(np.linalg.norm(np.ptp(problem.x, axis=1)))
    gap = best.gap + rounding * (2 * best.value**0.5 + rounding)
    if gap > _COARSE * OPTIMAL * max(best.value, scale) + len(problem.x) * noise**2:
        raise FitError(
            f"no fit could be proved the best, since the values range over {np.ptp(problem.x):.2g} "
            f"but some rows or criteria over only {narrow:.2g}; put them on one scale"
        )
    return replace(best, gap=gap)


def _checked(
    problem: Problem,
    objective: Objective,
    region: Program,
    program: Program,
    solution: Solution,
    unit: float,
) -> Optimum:
    a = solution.z[: len(problem.measures.subsets)]
    measure = MobiusMeasure(problem.measures.n, problem.measures.subsets, tuple(a.tolist()))
    _check_by_the_definitions(problem, measure, a)
    value = objective.value(problem, measure)
    return Optimum(measure, value, solution.gap * unit, region, program, solution)


def _check_by_the_definitions(problem: Problem, measure: MobiusMeasure, a: Floats) -> None:
    """This shares nothing with the rows that the solver was given."""
    if violation := fuzzy_measure_violation(measure):
        raise FitError(f"the solver's answer is not a fuzzy measure: {violation.reason}")
    if not problem.constraints:
        return
    missed = shortfalls(problem.x, problem.constraints, measure)  # type: ignore[arg-type]
    for c, shortfall in zip(problem.constraints, missed, strict=True):
        size = np.abs(problem.x[list(c.first + c.second)]).max() if c.quantity == "score" else 1
        rounding = _SCORE_ROUNDING * size * (len(a) + np.abs(a).sum())
        if shortfall > float(ROUNDING) * constraint_unit(problem.x, c) + rounding:
            raise FitError(f"the solver's answer misses {c} by {shortfall:.2g}")
