"""Twins of the t-norms and fusion functions, in forms that are safe in doubles at any parameter.

A product of 500 memberships can be 10^−4500. Such a rule still fires, and may decide the class, so
the t-norms also have forms on logarithms (clause 13.6). Callers have checked the arguments.
"""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Final

import numpy as np

from choquet_ref import norms
from choquet_ref._core.arithmetic import ROUNDING
from choquet_ref._core.arrays import Floats
from choquet_ref.batch.rules import ArrayTNorm, log_fold
from choquet_ref.batch.user_functions import degrees_on_arrays
from choquet_ref.norms import TNorm
from choquet_ref.variants.operators import Operator


def array_function(function: Callable[..., Any]) -> ArrayTNorm:
    """The twin of a built-in operator. Any other function is tried on arrays, and checked."""
    if not isinstance(function, Operator) or function.function not in _TWINS:
        return partial(degrees_on_arrays, function)
    parameter = {} if function.p is None else {"p": float(function.p)}
    twin = _TWINS[function.function]
    twin = partial(twin, **parameter) if parameter else twin  # callers know np.multiply on sight
    if not (function.is_settled and function.remainder):
        return twin
    remainder = partial(_TWINS[function.remainder], **parameter)
    return partial(_settled, None if function.remainder is function.function else twin, remainder)


DECADE: Final = math.log(10)
FLOOR: Final = -280 * DECADE
"""The logarithm of the least degree that is trusted to a double."""

_SMALL: Final = -150 * DECADE


def log_function(tnorm: TNorm) -> ArrayTNorm:
    """log T(a, b), as a function of log a and log b. Only a may be too small for a double."""
    if isinstance(tnorm, Operator) and tnorm.function is norms.product_tnorm:
        return np.add
    if isinstance(tnorm, Operator) and tnorm.function is norms.dombi_tnorm and tnorm.p:
        return partial(_log_dombi, float(tnorm.p))
    return partial(_log_proportional, array_function(tnorm))


def may_underflow(on_logs: ArrayTNorm, least: float, count: int, weight: float = 1.0) -> bool:
    """Whether `count` memberships of at least `least`, and a weight, can fall below the floor.

    A nilpotent t-norm, such as Łukasiewicz's, gives a true 0 long before that.
    """
    lowest = log_fold(on_logs, np.full((max(count, 1), 1), math.log(least)))[0]
    return bool(-np.inf < lowest + math.log(weight) < FLOOR or weight < 1e-200)


def squeezed(logs: Floats, ceiling: float, floor: float = FLOOR) -> Floats:
    """Logarithms squeezed towards [floor, ceiling]. They keep their order, and −∞ stays."""
    above, below = np.maximum(logs - ceiling, 0), np.maximum(floor - logs, 0)
    return np.asarray(np.clip(logs, floor, ceiling) + np.log1p(above) - np.log1p(below))


def _log_proportional(tnorm: ArrayTNorm, log_a: Floats, log_b: Floats) -> Floats:
    """For small a, T(a, b) is proportional to a. So a is raised, and the result lowered."""
    with np.errstate(divide="ignore"):
        raised = np.log(tnorm(np.exp(np.maximum(log_a, _SMALL)), np.exp(log_b)))
    return np.asarray(raised + np.minimum(log_a - _SMALL, 0))


def _log_dombi(p: float, log_a: Floats, log_b: Floats) -> Floats:
    """Dombi's t-norm is the p-norm of the odds against. For small p it is not proportional."""
    with np.errstate(all="ignore"):
        odds = [np.log(-np.expm1(log)) - log for log in (log_a, log_b)]
        apart = np.nan_to_num(np.abs(odds[0] - odds[1]), nan=np.inf, posinf=np.inf)
        norm = np.maximum(*odds) + np.log1p(np.exp(-p * apart)) / p
        return np.asarray(-np.logaddexp(0, norm))


def _settled(twin: ArrayTNorm | None, remainder: ArrayTNorm, x: Floats, y: Floats) -> Floats:
    """0 where the remainder is within rounding (clause 10.13). Most are their own remainder."""
    left = remainder(x, y)
    return (twin(x, y) if twin else left) * (left > np.minimum(x, y) * float(ROUNDING))


def _tnorm(inside: Callable[..., Floats], x: Floats, y: Floats, **p: float) -> Floats:
    """A formula of the lower and the higher argument, which need not hold on the border."""
    low, high = np.minimum(x, y), np.maximum(x, y)
    with np.errstate(all="ignore"):
        # At 0 a formula may give NaN, which fmin passes over.
        return np.where(high == 1, low, np.fmin(inside(low, high, **p), low))


def _lukasiewicz(x: Floats, y: Floats) -> Floats:
    excess: Floats = np.minimum(x, y) - (1 - np.maximum(x, y))
    return np.maximum(excess, 0)


def _drastic(low: Floats, high: Floats) -> Floats:
    return np.zeros_like(low)


def _nilpotent_minimum(low: Floats, high: Floats) -> Floats:
    return np.where(low + high > 1, low, 0)


def _hamacher(low: Floats, high: Floats, p: float) -> Floats:
    return low * (high / (high + (1 - high) * (low + p * (1 - low))))


def frank(low: Floats, high: Floats, p: float, xp: Any = np) -> Any:
    """Frank's t-norm of the lower and the higher argument, on the array library `xp`."""
    if p == 1:
        return low * high
    t = math.log(p)
    z = xp.expm1(t * low) * (xp.expm1(t * high) / math.expm1(t))
    # For small p, 1 + z cancels. It is p^low times this, whose terms have one sign.
    rest = xp.expm1(t * high) + xp.exp(t * (high - low)) * xp.expm1(t * (1 - high))
    plain = xp.log1p(xp.clip(z, -0.75, None)) / t  # clipped for its gradient, where it is not taken
    return xp.where(z > -0.5, plain, low + xp.log(rest / math.expm1(t)) / t)


def _yager(low: Floats, high: Floats, p: float) -> Floats:
    log_ratio = np.log1p(-high) - np.log1p(-low)
    return np.maximum(low - (1 - low) * _norm_excess(log_ratio, p), 0)


def _dombi(low: Floats, high: Floats, p: float) -> Floats:
    log_ratio = (np.log1p(-high) - np.log1p(-low)) + (np.log(low) - np.log(high))
    return low / (1 + (1 - low) * _norm_excess(log_ratio, p))


def _norm_excess(log_ratio: Floats, p: float) -> Floats:
    """(a^p + b^p)^(1/p) / a − 1 for b <= a, from log(b / a)."""
    return np.expm1(np.log1p(np.exp(p * log_ratio)) / p)


_TWINS: Final[Mapping[Callable[..., Any], Callable[..., Floats]]] = {
    norms.product_tnorm: np.multiply,
    norms.minimum_tnorm: np.minimum,
    norms.lukasiewicz_tnorm: _lukasiewicz,
    norms.drastic_tnorm: partial(_tnorm, _drastic),
    norms.nilpotent_minimum_tnorm: partial(_tnorm, _nilpotent_minimum),
    norms.einstein_tnorm: partial(_tnorm, _hamacher, p=2.0),
    norms.hamacher_tnorm: partial(_tnorm, _hamacher),
    norms.frank_tnorm: partial(_tnorm, frank),
    norms.yager_tnorm: partial(_tnorm, _yager),
    norms.dombi_tnorm: partial(_tnorm, _dombi),
    norms.na_fusion: lambda x, y: np.where(x <= y, x, np.minimum(x / 2, y)),
    norms.na2_fusion: lambda x, y: np.where((x > 0) & (x <= y), (x + y) / 2, np.minimum(x / 2, y)),
    norms.gm_fusion: lambda x, y: np.sqrt(x) * np.sqrt(y),
    norms.bpc_fusion: lambda x, y: x * y * y,
}
