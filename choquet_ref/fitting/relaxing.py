"""Constraints that conflict: the best of the measures that violate them least (clause 15.12)."""

from dataclasses import replace
from typing import Final

import numpy as np

from choquet_ref._core.arrays import Floats
from choquet_ref.fitting.conflicts import WORST_MISS
from choquet_ref.fitting.linear import Inequalities, inequalities
from choquet_ref.fitting.monotonicity import Family, family
from choquet_ref.fitting.optimum import Optimum, optimum
from choquet_ref.fitting.problem import Objective, Problem
from choquet_ref.fitting.program import FEASIBLE, OPTIMAL, FitError, Solution, region_of, with_more
from choquet_ref.fitting.search import Solver, proved, solve
from choquet_ref.identification import shortfalls

_ADDED_AT_ONCE: Final = 40


def least_violating(problem: Problem, goal: Objective, start: Floats, solver: Solver) -> Optimum:
    measures, constraints, x = problem.measures, problem.constraints, problem.x
    worth = np.array([1 / (np.ptp(x) or 1) if c.quantity == "score" else 1 for c in constraints])
    bounds = inequalities(x, constraints, measures.subsets)
    weights = worth[bounds.owners] * bounds.units
    solution, least, is_given_up = _least_violation(measures, bounds, weights, start, solver)
    # By complementary slackness, all such measures miss just these rows, if only by 0.
    signs, shares = np.where(is_given_up, -1, 1), weights * is_given_up / weights.max()
    total = shares @ bounds.rows
    rows = np.vstack([signs[:, None] * bounds.rows, total])
    floors = np.append(signs * bounds.floors, total @ solution.z[: len(start)])
    # So few measures may be left that a search among all the coefficients would lose its way.
    kept = np.delete(np.arange(len(start)), solution.needless)
    fewer = family(measures.n, tuple(measures.subsets[t] for t in kept))
    alike = Inequalities(rows[:, kept], floors, np.ones(len(rows)), np.arange(len(rows)))
    best = optimum(replace(problem, measures=fewer, constraints=()), goal, solver, alike)
    if isinstance(best, Optimum):
        missed = np.array(shortfalls(x.tolist(), constraints, best.measure), dtype=float)
        if worth @ missed <= least + OPTIMAL * weights.sum():
            return best
    raise FitError("the solver gave no measure that could be proved to violate the least")


def _least_violation(
    measures: Family, bounds: Inequalities, weights: Floats, start: Floats, solver: Solver
) -> tuple[Solution, float, np.typing.NDArray[np.bool_]]:
    """A solution, a violation that no measure goes below, and the rows that it is priced to miss.

    Only a doubtful row has an unknown for its shortfall. The others are taken to stay met, or to
    stay broken, which can only understate the total. Any that does not stay so becomes doubtful.
    """
    rows, floors, size = bounds.rows, bounds.floors, weights.max()
    is_broken, is_doubtful = rows @ start < floors, np.zeros(len(rows), dtype=bool)
    while True:
        region = region_of(measures, rows[is_doubtful], floors[is_doubtful])
        program = with_more(region, -np.eye(len(region.rows)), 0, WORST_MISS)
        counted = weights * (is_broken & ~is_doubtful)
        slope = np.append(-counted @ rows, weights[is_doubtful])
        best = proved(solve(replace(program, slope=slope / size), solver))
        strays = np.where(is_broken, 1, -1) * (rows @ best.z[: len(start)] - floors) * ~is_doubtful
        if strays.max() <= FEASIBLE:
            break
        worst = (-strays).argsort(kind="stable")[:_ADDED_AT_ONCE]
        is_doubtful[worst] |= strays[worst] > FEASIBLE
    prices = best.multipliers[: len(region.rows)] * size
    is_broken[is_doubtful] = prices >= weights[is_doubtful] - 1e-6 * size
    return best, float(slope @ best.z + counted @ floors - best.gap * size), is_broken
