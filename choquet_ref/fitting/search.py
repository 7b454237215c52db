"""Solving a program by proximal steps, with only the monotonicity rows that it turns out to need.

A step adds damping · |w − z|² / 2 to the objective. That makes a singular or linear objective
strictly convex, and its pull vanishes as the steps do. In the right coordinates a step is the
shortest vector that meets some inequalities, which is what a `Solver` finds.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Final, TypeAlias

import numpy as np

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import imports_of_extra
from choquet_ref.fitting.program import (
    FEASIBLE,
    OPTIMAL,
    FitError,
    Program,
    Solution,
    duality_gap,
    is_feasible,
)
from choquet_ref.fitting.simplex import mixture_solver

Solver: TypeAlias = Callable[[Floats, Floats, Floats, float], tuple[Floats, Floats] | None]
"""Finds the shortest u with rows · u >= floors, to within a tolerance, and its multipliers.

It is given rows of length 1, floors, earlier multipliers and the tolerance. None means failure.
"""

_AIM: Final = 1e-12  # of the gap
_GOOD: Final = 1e-9  # a gap that ends the search once a step fails to halve it
_MISS: Final = FEASIBLE / 20
_CAREFUL: Final = 1e-2  # a damping under which a step loses few digits
_BOLD: Final = np.logspace(-4, -12, 9).repeat([1, 1, 1, 2, 3, 3, 3, 3, 3])
_MOST_ROUNDS: Final = 2000
_ITERATIONS_PER_ROW: Final = 5
_FEW_CRITERIA: Final = 12  # on which proximal steps solve a linear program, and end less far out


@dataclass(frozen=True, eq=False)
class _Point:
    """With the program's rows, then those of monotonicity that were listed to reach it."""

    z: Floats
    rows: Floats
    floors: Floats
    multipliers: Floats
    is_precise: bool = True


def solve(program: Program, solver: Solver) -> Solution | None:
    """A point that is proved feasible and optimal, or None if none was found."""
    if program.root is None and program.measures.n > _FEW_CRITERIA:
        return linear_solver(program, solver)(program.slope)
    return _by_steps(program, solver)


def linear_solver(program: Program, solver: Solver) -> Callable[[Floats], Solution | None]:
    """`solve`, for any slope in place of a linear program's own."""
    suits = max(map(len, program.measures.subsets)) <= 2
    by_mixture = mixture_solver(program) if suits else lambda _: None
    return lambda slope: by_mixture(slope) or _by_steps(replace(program, slope=slope), solver)


def _by_steps(program: Program, solver: Solver) -> Solution | None:
    best: Solution | None = None
    for point in _points(program, solver):
        found = point and _certified(program, point)
        has_stalled = best and best.gap <= _GOOD and not (found and found.gap <= best.gap / 2)
        if found and (not best or found.gap < best.gap):
            best = found
        if has_stalled or (best and best.gap <= _AIM):
            break
    return best


def proved(solution: Solution | None) -> Solution:
    """The solution of a program that is known to have one."""
    if solution is None:
        raise FitError(
            "the solver gave no answer that could be proved feasible and optimal; "
            "take a smaller k, or --scale range if the criteria have different scales"
        )
    return solution


def _certified(program: Program, point: _Point) -> Solution | None:
    gap = duality_gap(program, point.z, point.rows, point.floors, point.multipliers)
    is_proved = gap <= OPTIMAL and is_feasible(program, point.z)
    return Solution(point.z, gap, point.rows, point.multipliers) if is_proved else None


def _points(program: Program, solver: Solver) -> Iterator[_Point | None]:
    """Ever bolder steps cross flat ground. Careful ones restore the digits that those lose."""
    curvatures, axes = program.principal_axes
    point = _Point(program.origin, program.rows, program.floors, np.zeros(len(program.rows)))
    least = curvatures.min(initial=1)
    for bold in (_CAREFUL, *_BOLD) if program.root is None else _BOLD:
        for damping in (max(bold - least, 0), _CAREFUL, _CAREFUL):
            stepped = _step(program, point, axes / np.sqrt(curvatures + damping), solver)
            yield stepped
            point = stepped or point
            if not stepped and damping == _CAREFUL:
                return
            if stepped and stepped.is_precise and damping != _CAREFUL:
                break


def _step(program: Program, start: _Point, stretch: Floats, solver: Solver) -> _Point | None:
    """The least point z + stretch · v of the damped objective, which is |v − downhill|² / 2."""
    z, rows, floors, multipliers = start.z, start.rows, start.floors, start.multipliers
    own, downhill = len(program.rows), -program.gradient(z) @ stretch
    longest = np.linalg.norm(stretch, axis=0).max(initial=0)
    # Asked for more digits than the stretching leaves, the solver would go round in circles.
    allowed = float(max(_MISS, longest * (2e-15 * np.linalg.norm(downhill) + 1e-17 * longest)))
    stretched = rows @ stretch
    for _ in range(_MOST_ROUNDS):
        wanted = floors - rows @ z - stretched @ downhill
        found = _shortest(stretched, wanted, multipliers, allowed, solver)
        if found is None:
            break
        u, multipliers = found
        w = z + stretch @ (downhill + u)
        listed, cuts = {row.tobytes() for row in rows[own:]}, program.cuts(w, 2 * allowed)
        cuts = cuts[[row.tobytes() not in listed for row in cuts]]
        if not len(cuts):
            is_precise = allowed == _MISS and (rows @ w >= floors - FEASIBLE).all()
            return _Point(w, rows, floors, multipliers, bool(is_precise))
        kept = np.ones(len(rows), dtype=bool)
        if len(rows) - own > 2 * len(z):
            kept[own:] = multipliers[own:] > 0
        rows = np.vstack([rows[kept], cuts])
        stretched = np.vstack([stretched[kept], cuts @ stretch])
        floors = np.append(floors[kept], np.full(len(cuts), program.least_gain))
        multipliers = np.append(multipliers[kept], np.zeros(len(cuts)))
    return None


def _shortest(
    rows: Floats, floors: Floats, earlier: Floats, allowed: float, solver: Solver
) -> tuple[Floats, Floats] | None:
    """The solver's answer, for rows of any length. One of length 0 is left to the final check."""
    lengths, multipliers = np.linalg.norm(rows, axis=1), np.zeros(len(rows))
    live = lengths > _MISS
    if not (floors[live] > allowed).any():
        return np.zeros(rows.shape[1]), multipliers
    lengths = lengths[live]
    scaled = rows[live] / lengths[:, None], floors[live] / lengths
    found = solver(*scaled, earlier[live], allowed / lengths.max())
    if found is None or not all(np.isfinite(part).all() for part in found):
        return None
    multipliers[live] = found[1] / lengths
    return found[0], multipliers


def daqp_solver() -> Solver:
    """The one place where DAQP is called."""
    with imports_of_extra("fitting"):
        import daqp

    def shortest(
        rows: Floats, floors: Floats, earlier: Floats, tolerance: float
    ) -> tuple[Floats, Floats] | None:
        count, unknowns = rows.shape
        u, _, status, details = daqp.solve(
            np.eye(unknowns),
            np.zeros(unknowns),
            np.ascontiguousarray(-rows),
            -floors,
            np.full(count, -1e30),
            (earlier > 0).astype(np.intc),  # these start in the active set
            primal_tol=tolerance,
            iter_limit=100 + _ITERATIONS_PER_ROW * (count + unknowns),
            progress_tol=0.0,
            cycle_tol=100,
            eps_prox=0.0,
            sing_tol=1e-14,  # criteria on unlike scales make rows nearly parallel
        )
        return (np.asarray(u), np.asarray(details["lam"])) if status > 0 else None

    return shortest
