"""The course of a fit: whether it has a line, what becomes of a conflict, and its doubts."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import InputError
from choquet_ref.datasets.directions import contradicted, contradiction
from choquet_ref.datasets.notes import DataWarning
from choquet_ref.fitting.conflicts import Trial
from choquet_ref.fitting.line import Line, best_line, on_line, with_free_line
from choquet_ref.fitting.optimum import Optimum, optimum
from choquet_ref.fitting.problem import Objective, Problem, is_preference
from choquet_ref.fitting.relaxing import least_violating
from choquet_ref.fitting.search import Solver

NO_RISE = (
    "the fit explains nothing, so it has no importances to trust; name any criterion of which less "
    "is better in minimise (--minimise), or negate the scores if the lowest is best"
)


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
        raise NoRiseError(NO_RISE)
    best = optimum(problem, goal, solver)
    if isinstance(best, Optimum):
        if line and not joint:
            raise NoRiseError(f"under the constraints, {NO_RISE}")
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
        warnings.warn(NO_RISE + cure, DataWarning, stacklevel=3)


def _contests(problem: Problem) -> tuple[Floats, Floats]:
    """Preferences as differences of rows, every other one reversed, and whether the first won.

    No more are taken than there are alternatives, since further ones are no new evidence.
    """
    pairs = [c.first + c.second for c in problem.constraints if is_preference(c)]
    better, worse = np.reshape(pairs[:: len(pairs) // (len(problem.x) + 1) + 1], (-1, 2)).T.astype(
        int
    )
    signs: Floats = np.resize([1.0, -1.0], len(better))
    return (problem.x[better] - problem.x[worse]) * signs[:, None], signs
