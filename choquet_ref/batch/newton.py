"""Newton's method for a smooth convex loss, some of whose parameters must not be negative."""

from collections.abc import Callable
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from choquet_ref._core.arrays import Floats, Ints

Derivatives: TypeAlias = tuple[Floats, Callable[[Ints], Floats]]
"""The gradient, and a function that gives the positive definite Hessian of some parameters."""

_HALVINGS: Final = 40


def minimise(
    value: Callable[[Floats], float],
    derivatives: Callable[[Floats], Derivatives],
    start: Floats,
    is_bounded: NDArray[np.bool_],
    tolerance: float = 1e-12,
    steps: int = 200,
) -> Floats:
    """The parameters of least loss. Those that end on their bound are exactly 0.

    It stops after the first step that promises to lower the loss by at most `tolerance`.
    `value` may be infinite outside the loss's domain. `derivatives` is called only at the point
    that `value` was last given, so the two can share their work.
    """
    w, loss = start, value(start)
    for _ in range(steps):
        gradient, hessian = derivatives(w)
        movable = np.flatnonzero(~is_bounded | (w > 0) | (gradient < 0))
        step = np.zeros(len(w))
        step[movable] = _step(w[movable], gradient[movable], hessian(movable), is_bounded[movable])
        promise = -(gradient @ step)
        for size in (0.5**k for k in range(_HALVINGS)):
            trial = w + size * step
            if (lower := value(trial)) <= loss - size * promise / 10 + tolerance:
                break
        else:
            return w
        w, loss = trial, lower
        if promise <= tolerance:
            break
    return w


def _step(w: Floats, gradient: Floats, hessian: Floats, is_bounded: NDArray[np.bool_]) -> Floats:
    """Descend the quadratic model. A parameter that meets its bound stays, and the rest go on."""
    step, free = np.zeros(len(w)), np.arange(len(w))
    while True:
        move = np.linalg.solve(hessian[free][:, free], -(gradient + hessian @ step)[free])
        room = (w + step)[free]
        crosses = is_bounded[free] & (room + move < 0)
        if not crosses.any():
            step[free] += move
            return np.where(is_bounded, np.maximum(step, -w), step)
        reach = np.full(len(free), np.inf)
        reach[crosses] = room[crosses] / -move[crosses]
        step[free] += reach.min() * move
        stopped, free = free[reach == reach.min()], free[reach > reach.min()]
        step[stopped] = -w[stopped]
