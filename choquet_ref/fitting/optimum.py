"""From a problem to a checked optimum or conflict, and the other measures that fit as well."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Final, cast

import numpy as np

from choquet_ref._core.arithmetic import ROUNDING
from choquet_ref._core.arrays import Floats
from choquet_ref._core.subsets import MobiusMeasure, Subsets
from choquet_ref.fitting import linear
from choquet_ref.fitting.conflicts import Trial, trial
from choquet_ref.fitting.linear import Inequalities
from choquet_ref.fitting.monotonicity import family
from choquet_ref.fitting.problem import LEAST_SQUARES, Objective, Problem
from choquet_ref.fitting.program import FEASIBLE, OPTIMAL, FitError, Program, Solution, region_of
from choquet_ref.fitting.search import Solver, daqp_solver, linear_solver, proved, solve
from choquet_ref.ga.stream import uniform_array
from choquet_ref.identification import shortfalls
from choquet_ref.properties import fuzzy_measure_violation

_EASING: Final = 6 * FEASIBLE
_ZOOM: Final = 1e3  # by which one refinement magnifies the squared error
_COARSE: Final = 10  # how far the program's unit may exceed the scale of the narrow ranges
_NOISE: Final = 1e-14  # a smaller share of the largest score is lost in its rounding

_SCORE_ROUNDING: Final = 1e-15
"""Of a score, for each unit of its largest value and of the coefficients' sizes."""

_FLAT: Final = 1e-13  # a smaller share of the objective's scale is rounding
_LEEWAY: Final = 1e-9  # keeps a row that rounding has tilted from cutting off measures that fit
_BINDING: Final = 1e-7
_MOVED: Final = 1e-5
_AGREED: Final = 1e-6  # as a share of the most that two alternatives' scores can differ


@dataclass(frozen=True, eq=False)
class Optimum:
    measure: MobiusMeasure
    a: Floats  # its coefficients
    value: float
    gap: float  # in the units of the value
    region: Program  # the measures that meet the constraints
    program: Program
    solution: Solution


def optimum(
    problem: Problem, objective: Objective, solver: Solver, bounds: Inequalities | None = None
) -> Optimum | Trial:
    """The best measure, or the trial which proves that none meets the constraints, or `bounds`."""
    measures = problem.measures
    bounds = bounds or linear.inequalities(problem.x, problem.constraints, measures.subsets)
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
        solution = proved(solve(program, solver))
    best = _checked(problem, objective, region, program, solution, unit)
    return _refined(problem, best, unit, solver) if objective is LEAST_SQUARES else best


def least_squares(x: Floats, y: Floats, subsets: Subsets) -> Optimum:
    """Clause 15.8: with no constraint there is no conflict."""
    problem = Problem(x, family(x.shape[1], subsets), (), y)
    return cast(Optimum, optimum(problem, LEAST_SQUARES, daqp_solver()))


def _refined(problem: Problem, best: Optimum, unit: float, solver: Solver) -> Optimum:
    """Solve again at ever finer scales, so that wide rows or criteria do not hide narrow ones."""
    assert problem.y is not None
    noise = _NOISE * float(np.abs(problem.y).max() or np.abs(problem.x).max())
    narrow, narrowest = linear.narrow_ranges(problem.x, noise)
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
    _check_by_the_definitions(problem, measure)
    value = objective.value(problem, measure)
    return Optimum(measure, a, value, solution.gap * unit, region, program, solution)


def _check_by_the_definitions(problem: Problem, measure: MobiusMeasure) -> None:
    """This shares nothing with the rows that the solver was given."""
    if violation := fuzzy_measure_violation(measure):
        raise FitError(f"the solver's answer is not a fuzzy measure: {violation.reason}")
    for i, shortfall in broken_constraints(problem, measure):
        raise FitError(f"the solver's answer misses {problem.constraints[i]} by {shortfall:.2g}")


def broken_constraints(problem: Problem, measure: MobiusMeasure) -> Iterator[tuple[int, float]]:
    """The index and the shortfall of each constraint that is missed by more than rounding."""
    if not problem.constraints:
        return
    a = np.array(measure.coefficients)
    missed = shortfalls(problem.x, problem.constraints, measure)  # type: ignore[arg-type]
    for i, (c, shortfall) in enumerate(zip(problem.constraints, missed, strict=True)):
        size = np.abs(problem.x[list(c.first + c.second)]).max() if c.quantity == "score" else 1
        rounding = _SCORE_ROUNDING * size * (len(a) + np.abs(a).sum())
        if shortfall > float(ROUNDING) * linear.constraint_unit(problem.x, c) + rounding:
            yield i, float(shortfall)


def fitting_measures(best: Optimum, solver: Solver, *, optimal_only: bool) -> Program:
    """The measures that meet the constraints, or just those that are as good as the best.

    The basis of the result is empty if there is only one.
    """
    region, basis = best.region, best.region.basis
    if optimal_only:
        basis = _flat_directions(best)
    fitting = replace(
        region,
        origin=best.a,
        basis=basis,
        floors=region.floors - _LEEWAY,
        least_gain=-_LEEWAY,
    )
    return fitting if _has_others(fitting, solver) else replace(fitting, basis=basis[:, :0])


def _flat_directions(best: Optimum) -> Floats:
    """Those that change no fitted score, and no row that every optimum meets exactly."""
    solution, (curvatures, axes) = best.solution, best.program.principal_axes
    flat = axes[:, curvatures <= _FLAT * min(1, curvatures.max(initial=0))]
    # At any optimum, a row's slack times its multiplier is at most the gap.
    binding = solution.rows[solution.multipliers * _BINDING > max(solution.gap, _FLAT)] @ flat
    tilts, turn = np.linalg.eigh(binding.T @ binding)
    flat = flat @ turn[:, tilts <= _FLAT * max(1, tilts.max(initial=0))]
    # With a line, a direction may change the slope too, which is the sum of the unknowns.
    return np.asarray(np.linalg.qr(flat - np.outer(best.a, flat.sum(axis=0)))[0])


def _has_others(fitting: Program, solver: Solver) -> bool:
    """If so, a push in an arbitrary direction, or the opposite one, moves the nearest that fits."""
    if not fitting.basis.size:
        return False
    a, draws = fitting.origin, uniform_array(0, len(fitting.origin))[0] - 0.5
    push = fitting.basis @ (draws @ fitting.basis)
    push *= 0.01 / np.linalg.norm(push)
    nearest = (
        proved(solve(replace(fitting, root=np.eye(len(a)), goal=goal), solver)).z
        for goal in (a + push, a - push)
    )
    return any(np.abs(other - a).max() > _MOVED for other in nearest)


def lowest_of(fitting: Program, solver: Solver) -> Callable[[Floats], Floats]:
    """From a row to the coefficients of a fitting measure for which row · a is least."""
    if not fitting.basis.size:
        return lambda _: fitting.origin
    solution_for = linear_solver(fitting, solver)
    return lambda row: proved(solution_for(row)).z


def never_below(fitting: Program, x: Floats, rows: Floats, solver: Solver) -> list[tuple[int, int]]:
    """The pairs (i, j) for which every fitting measure scores i at least as high as j.

    `rows` are those of the scores of x.
    """
    units, lowest = linear.difference_unit(x[:, None], x), lowest_of(fitting, solver)
    differences = rows[:, None] - rows

    def refuted_by(a: Floats) -> np.typing.NDArray[np.bool_]:
        return np.asarray(differences @ a < -_AGREED * units)

    refuted = refuted_by(fitting.origin)
    holds = np.asarray((x[:, None] >= x).all(axis=2)) if fitting.basis.size else ~refuted
    # Near pairs go first, since transitivity then settles the far ones.
    nearness = (differences @ fitting.origin).argsort(axis=None, kind="stable")
    for i, j in zip(*np.unravel_index(nearness, units.shape), strict=True):
        if not (holds[i, j] or refuted[i, j]):
            refuted |= refuted_by(lowest(differences[i, j] / units[i, j]))
            if not refuted[i, j]:
                holds |= np.outer(holds[:, i], holds[j])
    return [(i, j) for i, j in np.argwhere(holds & ~refuted).tolist() if i != j]
