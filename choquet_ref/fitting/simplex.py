"""Linear programs over measures in which criteria interact only in pairs.

Those measures are the mixtures of the ones whose integrals are x_i, min(x_i, x_j) and
max(x_i, x_j). A linear program ends where most criteria have no weight, and each of those makes
2^(n − 1) rows of monotonicity hold exactly, which defeats a search that lists rows. A mixture needs
none of them.
"""

from collections.abc import Callable
from typing import Final

import numpy as np

from choquet_ref._core.arrays import Floats
from choquet_ref.fitting.program import FEASIBLE, OPTIMAL, Program, Solution
from choquet_ref.ga.stream import uniform_array

_TIE_BREAK: Final = 1e-9  # the most that is added to a cost, lest the search go round in circles
_DEAR: Final = 1e-5  # no optimum mixes in a measure with a larger reduced cost
_LEAST_PIVOT: Final = 1e-9
_PIVOTS_PER_ROW: Final = 50


def mixture_solver(program: Program) -> Callable[[Floats], Solution | None]:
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
