"""Scores on another scale than the criteria: the line that is fitted with the measure (15.11).

The slope times the coefficients is a monotone set function with any sum, so the two together are
one convex program.
"""

from dataclasses import dataclass, replace
from typing import Final

import numpy as np

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import require
from choquet_ref.fitting.linear import centred, inequalities
from choquet_ref.fitting.optimum import Optimum
from choquet_ref.fitting.problem import Problem
from choquet_ref.fitting.program import Program, Solution, region_of
from choquet_ref.fitting.search import Solver, solve

_CAPS: Final = 8.0 * 16.0 ** np.arange(7)  # on the slope, in ranges of y for the range of x
_LEVEL: Final = 1e-8  # a smaller share of the cap is no slope
_WIDEST_RATIO: Final = 1e7  # of the range of x to that of a criterion, lest that be rounded away
_NOISE: Final = 1e-14

_CHANCE: Final = 1e-3
_OVERFITTED: Final = 0.02  # the least share of the variance that a fit with no spare row leaves


@dataclass(frozen=True, eq=False)
class Line:
    intercept: float
    slope: float
    error: float
    gap: float
    program: Program  # over slope · coefficients, in some unit
    solution: Solution


def is_plainly_apart(x: Floats, y: Floats) -> bool:
    """Whether the scores are where no integrals could be: each is within its own row's range."""
    width, low, high = np.ptp(x), x.min(axis=1).mean(), x.max(axis=1).mean()
    is_level = low - width / 10 <= y.mean() <= high + width / 10
    return bool(np.ptp(y) and (not is_level or np.ptp(y) > 2 * width))


def needs_line(problem: Problem, error: float, solver: Solver) -> bool:
    """Whether a line cuts this squared error by far more than chance, or too low a k, would."""
    x, y = problem.x, problem.y
    assert y is not None
    (count, n), total = x.shape, len(y) * float(y.var())
    if count <= n or error <= 1e-12 * total:
        return False
    could_be_integrals = ((x.min(axis=1) <= y) & (y <= x.max(axis=1))).all()
    wanted = error / (20 if could_be_integrals else 3)
    if error <= 2 * total:  # a worse fit than that is no accident, however few the rows
        wanted = min(wanted, error * _CHANCE ** (2 / max(count - n - 1, 1)))
        if count <= len(problem.measures.subsets) + 1 and wanted <= _OVERFITTED * total:
            return False
    root, goal, _ = centred(x, y, problem.measures.subsets)
    if len(root) > root.shape[1] and goal[-1] ** 2 >= wanted:
        return False  # not even with any coefficients at all
    line = best_line(problem, solver)
    return line is not None and line.error < wanted


def best_line(problem: Problem, solver: Solver) -> Line | None:
    """That of the least squared error, or None if no rising line was found to be."""
    x, y, subsets = problem.x, problem.y, problem.measures.subsets
    assert y is not None
    ranges = np.ptp(x, axis=0)
    ranges = ranges[ranges > _NOISE * np.abs(x).max()]
    if not (np.ptp(y) and len(ranges)):
        return None
    require(
        np.ptp(x) <= _WIDEST_RATIO * ranges.min(),
        "the criteria are too far apart to fit a line; bring them to one scale (--scale range)",
    )
    unit = float(np.ptp(y) / np.ptp(x))
    stretched = (x - x.min()) * unit
    root, goal, means = centred(stretched, y, subsets)
    size = float(np.linalg.norm(goal))
    bounds = inequalities(stretched, problem.constraints, subsets)
    is_score = _is_score(problem)[bounds.owners]
    # A bound on an index is a share of the coefficients' sum. One on scores has their unit.
    rows = bounds.rows - np.where(is_score, 0, bounds.floors)[:, None]
    region = region_of(problem.measures, np.vstack([rows, -np.ones(len(subsets))]), bounds.floors)
    for cap in _CAPS:
        program = replace(
            region,
            root=root * cap / size,
            goal=goal / size,
            floors=np.append(is_score * bounds.floors / cap, -1),
            origin=region.origin * 2 / cap,
            basis=np.eye(len(subsets)),
        )
        solution = solve(program, solver)
        if solution and solution.z.sum() < 1 / 2:  # the cap is slack, so this is the free optimum
            if solution.z.sum() < _LEVEL:
                break
            c = solution.z * cap
            slope, error = float(c.sum() * unit), float(np.square(root @ c - goal).sum())
            intercept = float(y.mean() - means @ c - slope * x.min())
            intercept = intercept if abs(intercept) > 1e-10 * np.ptp(y) else 0.0
            return Line(intercept, slope, error, 2 * size**2 * solution.gap, program, solution)
    return None


def on_line(problem: Problem, line: Line) -> Problem:
    """The problem in the units of the scores. The integral of b · x is b times that of x."""
    assert problem.y is not None
    low = problem.x.min()
    y = problem.y - (line.intercept + line.slope * low)
    return replace(problem, x=(problem.x - low) * line.slope, y=y)


def with_free_line(best: Optimum, problem: Problem, line: Line) -> Optimum:
    """The optimum `on_line`, as one among all the lines: other slopes may fit as well."""
    assert line.program.root is not None
    fitted = line.program.root @ best.a
    # Under a measure that fits, shrinkage · a is the line's slope over that measure's own.
    shrinkage = fitted @ line.program.root / (fitted @ fitted or 1.0)
    bounds = inequalities(problem.x, problem.constraints, problem.measures.subsets)
    shares = _is_score(problem)[bounds.owners] * bounds.floors
    rows = np.vstack([bounds.rows - np.outer(shares, shrinkage), shrinkage])
    region = replace(best.region, rows=rows, floors=np.append(best.region.floors - shares, 0))
    gap = max(0.0, best.value - line.error) + line.gap
    return replace(best, gap=gap, region=region, program=line.program, solution=line.solution)


def _is_score(problem: Problem) -> np.typing.NDArray[np.bool_]:
    return np.array([c.quantity == "score" for c in problem.constraints], dtype=bool)
