"""What the data leave open: the other measures that fit, and what they all agree on."""

from dataclasses import replace
from typing import Final

import numpy as np

from choquet_ref._core.arrays import Floats
from choquet_ref.fitting.linear import difference_unit
from choquet_ref.fitting.optimum import Optimum
from choquet_ref.fitting.program import Program
from choquet_ref.fitting.search import Solver, solved
from choquet_ref.ga.stream import uniform_array

_FLAT: Final = 1e-13  # a smaller share of the objective's scale is rounding
_LEEWAY: Final = 1e-9  # keeps a row that rounding has tilted from cutting off measures that fit
_BINDING: Final = 1e-7
_MOVED: Final = 1e-5
_AGREED: Final = 1e-6  # as a share of the most that two alternatives' scores can differ


def fitting_measures(best: Optimum, solver: Solver, *, optimal_only: bool) -> Program:
    """The measures that meet the constraints, or just those that are as good as the best.

    The basis of the result is empty if there is only one.
    """
    region, basis = best.region, best.region.basis
    if optimal_only:
        basis = _flat_directions(best)
    fitting = replace(
        region,
        origin=np.array(best.measure.coefficients),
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
    return np.asarray(flat @ turn[:, tilts <= _FLAT * max(1, tilts.max(initial=0))])


def _has_others(fitting: Program, solver: Solver) -> bool:
    """If so, a push in an arbitrary direction, or the opposite one, moves the nearest that fits."""
    if not fitting.basis.size:
        return False
    a, draws = fitting.origin, uniform_array(0, len(fitting.origin))[0] - 0.5
    push = fitting.basis @ (draws @ fitting.basis)
    push *= 0.01 / np.linalg.norm(push)
    nearest = (
        solved(replace(fitting, root=np.eye(len(a)), goal=goal), solver).z
        for goal in (a + push, a - push)
    )
    return any(np.abs(other - a).max() > _MOVED for other in nearest)


def lowest(fitting: Program, row: Floats, solver: Solver) -> Floats:
    """The coefficients of a fitting measure for which row · a is least."""
    return solved(replace(fitting, slope=row), solver).z


def never_below(fitting: Program, x: Floats, rows: Floats, solver: Solver) -> list[tuple[int, int]]:
    """The pairs (i, j) for which every fitting measure scores i at least as high as j.

    `rows` are those of the scores of x.
    """
    units = difference_unit(x[:, None], x)
    differences = rows[:, None] - rows

    def refuted_by(a: Floats) -> np.typing.NDArray[np.bool_]:
        return np.asarray(differences @ a < -_AGREED * units)

    refuted = refuted_by(fitting.origin)
    holds = np.asarray((x[:, None] >= x).all(axis=2)) if fitting.basis.size else ~refuted
    # Near pairs go first, since transitivity then settles the far ones.
    nearness = (differences @ fitting.origin).argsort(axis=None, kind="stable")
    for i, j in zip(*np.unravel_index(nearness, units.shape), strict=True):
        if not (holds[i, j] or refuted[i, j]):
            refuted |= refuted_by(lowest(fitting, differences[i, j] / units[i, j], solver))
            if not refuted[i, j]:
                holds |= np.outer(holds[:, i], holds[j])
    return [(i, j) for i, j in np.argwhere(holds & ~refuted).tolist() if i != j]
