"""The one place where the solver, DAQP, is called."""

from collections.abc import Callable
from typing import Final, TypeAlias

import numpy as np

from choquet_ref._core.arrays import Floats
from choquet_ref._core.extras import imports_of_extra

Solver: TypeAlias = Callable[[Floats, Floats, Floats, float], tuple[Floats, Floats] | None]
"""Finds the shortest u with rows · u >= floors, to within a tolerance, and its multipliers.

It is given rows of length 1, floors, earlier multipliers and the tolerance. None means failure.
"""

_ITERATIONS_PER_ROW: Final = 5


def daqp_solver() -> Solver:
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
