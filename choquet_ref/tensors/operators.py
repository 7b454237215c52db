"""Twins of the named functions of two degrees (clause 10.12), with gradients that stay finite.

`where` sends a gradient of 0 down the branch that it does not take, and 0 · ∞ is NaN. So a formula
never gets an argument at which it fails. Where the true slope is infinite, as √x has at 0, it is 0.
"""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Final

from choquet_ref.tensors.arrays import Tensor


def twin_of(operator: Any) -> Callable[..., Tensor]:
    """An `Operator` as a function of xp, x and y."""
    parameter = {} if operator.p is None else {"p": float(operator.p)}
    if operator.family in _TNORMS:
        return partial(_tnorm, partial(_TNORMS[operator.family], **parameter))
    return _OTHERS[operator.family]


def _tnorm(formula: Callable[..., Tensor], xp: Any, x: Tensor, y: Tensor) -> Tensor:
    """A formula of the lower and the higher argument. At (0, 0) and (1, 1), x y has its slopes."""
    low, high = xp.where(x <= y, x, y), xp.where(x <= y, y, x)
    is_corner = (high <= 0) | (low >= 1)
    inside = formula(xp, xp.where(is_corner, 0.5, low), xp.where(is_corner, 0.5, high))
    return xp.where(is_corner, x * y, inside)


def _hamacher(xp: Any, low: Tensor, high: Tensor, p: float) -> Tensor:
    """Clause 11.5: T(x, y) = x y / (p + (1 − p)(x + y − x y))."""
    p = min(p, float(xp.finfo(low.dtype).max) ** 0.5)
    return low * _ratio(xp, high, high + (1 - high) * (low + p * (1 - low)))


def _frank(xp: Any, x: Tensor, y: Tensor, p: float) -> Tensor:
    """Clause 11.6: T(x, y) = log_p(1 + (p^x − 1)(p^y − 1) / (p − 1))."""
    if p == 1:
        return x * y
    if p > 1:  # p^x could overflow
        return x - _frank(xp, x, 1 - y, 1 / p)
    t, low, high = math.log(p), xp.where(x <= y, x, y), xp.where(x <= y, y, x)
    z = xp.expm1(t * low) * (xp.expm1(t * high) / math.expm1(t))
    # For small p, 1 + z cancels. It is p^low times this, whose terms have one sign.
    rest = xp.expm1(t * high) + xp.exp(t * (high - low)) * xp.expm1(t * (1 - high))
    plain = xp.log1p(xp.where(z > -0.5, z, 0.0)) / t
    return xp.where(z > -0.5, plain, low + xp.log(rest / math.expm1(t)) / t)


def _yager(xp: Any, low: Tensor, high: Tensor, p: float) -> Tensor:
    """Clause 11.7: T(x, y) = max(0, 1 − ((1 − x)^p + (1 − y)^p)^(1/p))."""
    return _positive_part(xp, low - (1 - low) * _norm_excess(xp, (1 - high) / (1 - low), p))


def _dombi(xp: Any, low: Tensor, high: Tensor, p: float) -> Tensor:
    """Clause 11.8: T(x, y) = 1 / (1 + ((1/x − 1)^p + (1/y − 1)^p)^(1/p))."""
    odds_ratio = _ratio(xp, low, high) * ((1 - high) / (1 - low))
    return low / (1 + (1 - low) * _norm_excess(xp, odds_ratio, p))


def _norm_excess(xp: Any, ratio: Tensor, p: float) -> Tensor:
    """(a^p + b^p)^(1/p) / a − 1 for b <= a, from b / a."""
    largest = float(xp.finfo(ratio.dtype).max)
    p = min(max(p, largest**-0.25), largest**0.5)
    log = xp.log1p(_power(xp, xp.where(ratio > 1, 1.0, ratio), p)) / p
    return xp.expm1(xp.clip(log, max=math.log(largest) / 2))


def _ratio(xp: Any, a: Tensor, b: Tensor) -> Tensor:
    """a / b. Both are scaled up if b is so small that the 1 / b² of the gradient would overflow."""
    small = float(xp.finfo(b.dtype).smallest_normal) ** 0.5
    return xp.where(b < small, a / small, a) / xp.where(b < small, b / small, b)


def _power(xp: Any, a: Tensor, p: float) -> Tensor:
    least = 0 if p >= 0.5 else xp.finfo(a.dtype).smallest_normal  # below it, the slope overflows
    return a**p if p >= 1 else xp.where(a > least, xp.where(a > least, a, 1.0) ** p, 0.0)


def _positive_part(xp: Any, a: Tensor) -> Tensor:
    return xp.where(a >= 0, a, 0.0)


_TNORMS: Final[Mapping[str, Callable[..., Tensor]]] = {
    "minimum": lambda xp, low, high: low,
    "lukasiewicz": lambda xp, low, high: _positive_part(xp, low - (1 - high)),
    "drastic": lambda xp, low, high: xp.where(high == 1, low, 0.0),
    "nilpotent_minimum": lambda xp, low, high: xp.where((low + high > 1) | (high == 1), low, 0.0),
    "einstein": partial(_hamacher, p=2.0),
    "hamacher": _hamacher,
    "frank": _frank,
    "yager": _yager,
    "dombi": _dombi,
}

_OTHERS: Final[Mapping[str, Callable[..., Tensor]]] = {
    "product": lambda xp, x, y: x * y,
    "na": lambda xp, x, y: xp.where(x <= y, x, xp.minimum(x / 2, y)),
    "na2": lambda xp, x, y: xp.where((x > 0) & (x <= y), (x + y) / 2, xp.minimum(x / 2, y)),
    "gm": lambda xp, x, y: _power(xp, x, 0.5) * _power(xp, y, 0.5),
    "bpc": lambda xp, x, y: x * y * y,
    # The dissimilarities get x >= y. They have no `abs`, whose gradient at a tie would be lost.
    "absolute": lambda xp, x, y: x - y,
    "square": lambda xp, x, y: (x - y) ** 2,
    "root": lambda xp, x, y: _power(xp, x - y, 0.5),
    "of_roots": lambda xp, x, y: _power(xp, x, 0.5) - _power(xp, y, 0.5),
    "of_squares": lambda xp, x, y: x**2 - y**2,
    "square_of_roots": lambda xp, x, y: (_power(xp, x, 0.5) - _power(xp, y, 0.5)) ** 2,
}
