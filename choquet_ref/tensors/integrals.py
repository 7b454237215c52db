"""The integrals along one axis of x, for one measure or many.

x_(i) is the i-th smallest value, x_(0) = 0, and A_(i) = {(i), …, (n)}. Arrays run from i = n
down to 1, so that each A_(i) is the one before it and one more element.
"""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Final

from choquet_ref._core.checks import InputError, whole
from choquet_ref.batch.norms import frank
from choquet_ref.tensors import measures
from choquet_ref.tensors.arrays import Tensor, descending, length, picked
from choquet_ref.tensors.measures import Measures, lambda_values, unpacked
from choquet_ref.variants import names
from choquet_ref.variants.integrals import SUGENO, ChoquetLike

_ROUNDING: Final = 2**-6  # of a measure that was once held in 16 bits


def choquet(x: Tensor, measure: Measures, axis: int = -1) -> Tensor:
    """The Choquet integral along `axis`, which the result lacks. x and the measure may be signed.

    Clauses 2.1 and 7.5: C_m(x) = Σ (x_(i) − x_(i−1)) · m(A_(i)).

    Args:
        x: n values along `axis`. The result has its library, device and floating type.
        measure: one or many. Their leading axes broadcast with the other axes of x.
    """
    xp, typed, previous, value, m = _levels(x, measure, axis, stable=False)  # ties add nothing
    return typed(xp.sum((value - previous) * m, axis=-1))


def sugeno(x: Tensor, measure: Measures, axis: int = -1) -> Tensor:
    """The Sugeno integral. Clause 10.1: S_m(x) = max min(x_(i), m(A_(i)))."""
    return _declared(SUGENO, (), x, measure, axis)


def named_integral(name: str) -> Callable[..., Tensor]:
    """The integral with a name such as `ct:hamacher:0` or `cf1f2:gm,bpc` (clause 10.12).

    It is called as `choquet` is. It gives NaN for a row or a measure outside its domain.
    """
    kind = names.named_integral(name)
    if not isinstance(kind, ChoquetLike):
        return choquet
    return partial(_declared, kind, tuple(map(_twin_of, kind.functions)))


def _declared(
    kind: ChoquetLike, twins: tuple[Any, ...], x: Tensor, measure: Measures, axis: int = -1
) -> Tensor:
    xp, typed, previous, value, given = _levels(x, measure, axis)
    # Rounding is taken out of the ends of m. `clip` would halve JAX's gradient at 0 and 1.
    m = xp.where(given > 1, 1.0, xp.where(given < 0, 0.0, given))
    m = xp.concat([m[..., :-1], xp.ones_like(m[..., -1:])], axis=-1)
    previous, value, m = xp.broadcast_arrays(previous, value, m)
    arguments = (previous, value, m, *(partial(twin, xp) for twin in twins))
    terms = kind.term(*arguments) - (kind.minus(*arguments) if kind.minus else 0)
    if kind.starts_bare:
        terms = xp.concat([terms[..., :-1], value[..., -1:]], axis=-1)
    total = xp.max(terms, axis=-1) if kind.takes_maximum else xp.sum(terms, axis=-1)
    if kind.is_capped:
        total = xp.where(total > 1, 1.0, total)
    is_inside = (value[..., -1] >= 0) & (value[..., 0] <= (1 if kind.needs_degrees else math.inf))
    is_fuzzy = xp.all(abs(m - given) <= _ROUNDING, axis=-1)
    return typed(xp.where(is_inside & is_fuzzy, total, math.nan))


def _levels(x: Tensor, measure: Measures, axis: int, stable: bool = True) -> tuple[Any, ...]:
    xp, typed, x, measure, n, batch = unpacked(measure, x=x)
    length("x", x)
    if whole("axis", axis, -x.ndim, x.ndim - 1) != -1:
        x = xp.moveaxis(x, axis, -1)
    if x.shape[-1] != n:
        raise InputError(
            f"the measure is over {n} elements, but x has {x.shape[-1]} values along axis {axis}"
        )
    aligned = zip(reversed(x.shape[:-1]), reversed(batch), strict=False)
    if any(a != b and a != 1 and b != 1 for a, b in aligned):
        raise InputError(
            f"the other axes of x, {tuple(x.shape[:-1])}, do not broadcast with those of the "
            f"measures, {tuple(batch)}; for each row under each measure, give x[..., None, :]"
        )
    order, value, previous = descending(xp, x, stable)
    return xp, typed, previous, value, _of_upper_sets(xp, measure, order)


def _of_upper_sets(xp: Any, m: Measures, order: Tensor) -> Tensor:
    """m(A_(n)), …, m(A_(1)), from the order (n), …, (1)."""
    if isinstance(m, measures.SymmetricMeasure):
        return m.by_size[..., 1:]
    if isinstance(m, measures.LambdaMeasure):
        w = xp.cumulative_sum(picked(xp, m.shares, order), axis=-1)
        return lambda_values(xp, w / w[..., -1:], m.log1p_lambda)
    if isinstance(m, measures.TwoAdditiveMeasure):
        # A pair joins the upper sets with its smaller value.
        ranks, pairs = xp.argsort(order, axis=-1), xp.triu(m.pairs, k=1)
        is_smaller = ranks[..., :, None] > ranks[..., None, :]
        gains = m.singletons + xp.sum(xp.where(is_smaller, pairs + pairs.mT, 0.0), axis=-1)
        return xp.cumulative_sum(picked(xp, gains, order), axis=-1)
    return picked(xp, m, xp.cumulative_sum(1 << order, axis=-1))


def _twin_of(operator: Any) -> Callable[..., Tensor]:
    """An `Operator` as a function of xp, x and y, whose gradients stay finite.

    `where` sends a gradient of 0 down the other branch, and 0 · ∞ is NaN. So no formula gets an
    argument at which it fails. Where the true slope is infinite, as √x has at 0, it is 0.
    """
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


def _frank(xp: Any, low: Tensor, high: Tensor, p: float) -> Tensor:
    """Clause 11.6: T(x, y) = log_p(1 + (p^x − 1)(p^y − 1) / (p − 1))."""
    if p > 1:  # p^x could overflow
        return low - frank(xp.minimum(low, 1 - high), xp.maximum(low, 1 - high), 1 / p, xp)
    return frank(low, high, p, xp)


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
