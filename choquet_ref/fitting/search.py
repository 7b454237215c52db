"""Solving a program, by proximal steps or, if it is linear, by the simplex method over mixtures.

A step adds damping · |w − z|² / 2 to the objective. That makes a singular or linear objective
strictly convex, and its pull vanishes as the steps do. In the right coordinates a step is the
shortest vector that meets some inequalities, which is what a `Solver` finds. It is given only the
rows of monotonicity that it turns out to need.

A linear program ends where too many of those rows hold exactly. Measures whose criteria interact
only in pairs need none, as mixtures of those that give x_i, min(x_i, x_j) and max(x_i, x_j).
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Final, TypeAlias

import numpy as np

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import imports_of_extra
from choquet_ref.fitting.program import FEASIBLE, OPTIMAL, FitError, Program, Solution, certified
from choquet_ref.ga.stream import uniform_array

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

_TIE_BREAK: Final = 1e-9  # the most that is added to a cost, lest the search go round in circles
_DEAR: Final = 1e-5  # no optimum mixes in a measure with a larger reduced cost
_LEAST_PIVOT: Final = 1e-9
_PIVOTS_PER_ROW: Final = 50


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
    by_mixture = _mixture_solver(program) if suits else lambda _: None
    return lambda slope: by_mixture(slope) or _by_steps(replace(program, slope=slope), solver)


def _by_steps(program: Program, solver: Solver) -> Solution | None:
    best: Solution | None = None
    for point in _points(program, solver):
        found = point and certified(program, point.z, point.rows, point.floors, point.multipliers)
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


def _mixture_solver(program: Program) -> Callable[[Floats], Solution | None]:
    """For any slope, a point of the program that is proved optimal, or None if none was found."""
    corners, (size, freedom) = _corners(program), program.basis.shape
    count = len(program.measures.subsets)
    fixed = np.zeros((0, size))
    if freedom < size - 1:  # more is fixed than the sum of the coefficients
        fixed = np.linalg.qr(program.basis, mode="complete")[0][:, freedom:].T
    fixed = np.vstack([fixed, -fixed])
    whole = np.outer([1, -1], np.arange(size) < count)
    rows = np.vstack([program.rows, fixed, whole])
    floors = np.concatenate([program.floors, fixed @ program.origin + program.least_gain, [1, -1]])
    mixed, sizes = rows[:, :count] @ corners, program.sizes[count:]
    mixable = corners.shape[1]
    tie_breaks = np.pad(_TIE_BREAK * uniform_array(0, mixable)[0], (0, len(sizes)))

    def solve(slope: Floats) -> Solution | None:
        # Each further unknown is measured from its cheaper end, so that no cost is negative.
        signs, costs = np.where(slope[count:] < 0, -1, 1), slope[:count] @ corners
        costs = np.append(costs - costs.min(), np.abs(slope[count:]))
        matrix = np.hstack([mixed, rows[:, count:] * signs])
        needs = floors + rows[:, count:] @ (signs * sizes)
        found = _dual_simplex(matrix, needs, costs + tie_breaks)
        if found is None:
            return None
        w, multipliers = found
        reduced = costs - multipliers @ matrix
        least = reduced[:mixable].min() + 2 * sizes @ np.minimum(reduced[mixable:], 0)
        gap = max(0.0, float(costs @ w - multipliers @ needs - least))
        z = np.append(corners @ w[:mixable], signs * (w[mixable:] - sizes))
        is_proved = gap <= OPTIMAL and (rows @ z >= floors - FEASIBLE).all()
        is_usable = reduced[:mixable] < reduced[:mixable].min() + _DEAR
        needless = tuple(np.flatnonzero(~corners[:, is_usable].any(axis=1)).tolist())
        own = multipliers[: len(program.rows)]
        return Solution(z, gap, program.rows, own, needless) if is_proved else None

    return solve


def _corners(program: Program) -> Floats:
    """As columns, the coefficients of each minimum, and of each maximum that the subsets allow."""
    subsets = program.measures.subsets
    unit = dict(zip(subsets, np.eye(len(subsets)), strict=True))
    pairs = (s for s in subsets if s[:1] in unit and s[1:] in unit)
    return np.transpose([*unit.values(), *(unit[s[:1]] + unit[s[1:]] - unit[s] for s in pairs)])


def _dual_simplex(matrix: Floats, needs: Floats, costs: Floats) -> tuple[Floats, Floats] | None:
    """The w >= 0 of least cost with matrix · w >= needs, and its multipliers. No cost is < 0."""
    height, width = matrix.shape
    # Each row gives a basic variable by the others. The slacks are numbered after w.
    table = np.block([[matrix, -needs[:, None]], [costs, 0]])
    basic, others = np.arange(width, width + height), np.arange(width)
    for _ in range(_PIVOTS_PER_ROW * (min(height, width) + 10)):
        broken = np.flatnonzero(table[:-1, -1] < -FEASIBLE / 10)
        if not len(broken):
            values, prices = np.zeros((2, width + height))
            values[basic], prices[others] = table[:-1, -1], table[-1, :-1]
            return values[:width].clip(0), prices[width:].clip(0)
        lengths = np.linalg.norm(table[broken], axis=1)
        i = broken[(table[broken, -1] / lengths).argmin()]
        helpful = np.flatnonzero(table[i, :-1] > _LEAST_PIVOT)
        if not len(helpful):
            break
        j = helpful[((table[-1, helpful].clip(0) + 1e-13) / table[i, helpful]).argmin()]
        row, column = -table[i] / table[i, j], table[:, j].copy()
        row[j], table[:, j] = 1 / column[i], 0
        table += np.outer(column, row)
        table[i], basic[i], others[j] = row, others[j], basic[i]
    return None
