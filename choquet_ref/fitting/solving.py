"""The course of a fit: whether it has a line, what becomes of a conflict, and its doubts."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Final

import numpy as np

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import InputError
from choquet_ref.datasets.directions import contradicted, contradiction
from choquet_ref.datasets.notes import DataWarning
from choquet_ref.fitting.conflicts import WORST_MISS, Trial
from choquet_ref.fitting.line import Line, best_line, on_line, with_free_line
from choquet_ref.fitting.linear import Inequalities, inequalities
from choquet_ref.fitting.monotonicity import Family, family
from choquet_ref.fitting.optimum import Optimum, optimum
from choquet_ref.fitting.problem import Objective, Problem, is_preference
from choquet_ref.fitting.program import FEASIBLE, OPTIMAL, FitError, Solution, region_of, with_more
from choquet_ref.fitting.search import Solver, proved, solve
from choquet_ref.identification import shortfalls

_NO_RISE: Final = (
    "the fit explains nothing, so it has no importances to trust; name any criterion of which less "
    "is better in minimise (--minimise), or negate the scores if the lowest is best"
)

_ADDED_AT_ONCE: Final = 40


class NoRiseError(InputError):
    """The best line is level, so that no measure is better than another."""


def solved(
    problem: Problem, goal: Objective, solver: Solver, *, has_line: bool, relax: bool
) -> tuple[Problem, Line | None, Optimum | Trial]:
    """The problem in the units of its scores, its line, and its optimum or conflict."""
    joint = line = best_line(problem, solver) if has_line else None
    if has_line and not joint and problem.constraints:
        # A flatter line would shrink every shortfall, so a conflict has that of the scores alone.
        line = best_line(replace(problem, constraints=()), solver)
    problem = on_line(problem, line) if line else problem
    if has_line and not line:
        raise NoRiseError(_NO_RISE)
    best = optimum(problem, goal, solver)
    if isinstance(best, Optimum):
        if line and not joint:
            raise NoRiseError(f"under the constraints, {_NO_RISE}")
        return problem, line, with_free_line(best, problem, joint) if joint else best
    return problem, line, least_violating(problem, goal, best.a, solver) if relax else best


def question_directions(
    problem: Problem, criteria: Sequence[str], directions: Sequence[int]
) -> None:
    """Warn of criteria that plainly work against the scores, or else against the preferences."""
    x, y = problem.x, problem.y
    if y is None:
        x, y = _contests(problem)
    against = contradicted(x, y, [1] * len(criteria)) if len(y) else []
    outcome = "preference" if problem.y is None else "the score"
    if message := contradiction(criteria, directions, against, outcome):
        warnings.warn(message, DataWarning, stacklevel=3)


def question_fit(y: Floats, error: float, n: int, *, has_line: bool) -> None:
    """Warn if n criteria leave as much of the scores' variance as chance would."""
    if len(y) > n + 1 and np.ptp(y) and error / (len(y) - n - 1) >= y.var(ddof=1):
        cure = "" if has_line else "; if they are on a scale of their own, give --rescale"
        warnings.warn(_NO_RISE + cure, DataWarning, stacklevel=3)


def _contests(problem: Problem) -> tuple[Floats, Floats]:
    """Preferences as differences of rows, every other one reversed, and whether the first won.

    No more are taken than there are alternatives, since further ones are no new evidence.
    """
    pairs = [c.first + c.second for c in problem.constraints if is_preference(c)]
    step = len(pairs) // (len(problem.x) + 1) + 1
    better, worse = np.reshape(pairs[::step], (-1, 2)).T.astype(int)
    signs: Floats = np.resize([1.0, -1.0], len(better))
    return (problem.x[better] - problem.x[worse]) * signs[:, None], signs


def least_violating(problem: Problem, goal: Objective, start: Floats, solver: Solver) -> Optimum:
    """The best of the measures that violate the constraints least (clause 15.12)."""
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
