"""The integrals along one axis of x, for one measure or many.

x_(i) is the i-th smallest value, x_(0) = 0, and A_(i) = {(i), …, (n)}.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from choquet_ref._core.checks import InputError, whole
from choquet_ref.tensors import measures
from choquet_ref.tensors.arrays import Tensor, length, picked, preceded
from choquet_ref.tensors.measures import Measures, lambda_values, unpacked
from choquet_ref.tensors.operators import twin_of
from choquet_ref.variants import names
from choquet_ref.variants.integrals import SUGENO, ChoquetLike


def choquet(x: Tensor, measure: Measures, axis: int = -1) -> Tensor:
    """The Choquet integral along `axis`, which the result lacks. x and the measure may be signed.

    Clauses 2.1 and 7.5: C_m(x) = Σ (x_(i) − x_(i−1)) · m(A_(i)).

    Args:
        x: n values along `axis`. The result has its library, device and floating type.
        measure: one or many. Their leading axes broadcast with the other axes of x.
    """
    xp, previous, value, m = _levels(x, measure, axis, stable=False)  # ties add nothing
    return xp.sum((value - previous) * m, axis=-1)


def sugeno(x: Tensor, measure: Measures, axis: int = -1) -> Tensor:
    """The Sugeno integral. Clause 10.1: S_m(x) = max min(x_(i), m(A_(i)))."""
    return _declared(SUGENO, (), x, measure, axis)


def named_integral(name: str) -> Callable[..., Tensor]:
    """The integral with a name such as `ct:hamacher:0` or `cf1f2:gm,bpc` (clause 10.12).

    It is called as `choquet` is. One that is defined only on [0, 1] gives NaN for a row outside it.
    """
    kind = names.named_integral(name)
    if not isinstance(kind, ChoquetLike):
        return choquet
    return partial(_declared, kind, tuple(map(twin_of, kind.functions)))


def _declared(
    kind: ChoquetLike, twins: tuple[Any, ...], x: Tensor, measure: Measures, axis: int = -1
) -> Tensor:
    xp, previous, value, m = _levels(x, measure, axis)
    # Rounding is taken out of the ends of m. `clip` would halve JAX's gradient at 0 and 1.
    m = preceded(xp, 1, xp.where(m > 1, 1.0, xp.where(m < 0, 0.0, m))[..., 1:])
    previous, value, m = xp.broadcast_arrays(previous, value, m)
    arguments = (previous, value, m, *(partial(twin, xp) for twin in twins))
    terms = kind.term(*arguments) - (kind.minus(*arguments) if kind.minus else 0)
    if kind.starts_bare:
        terms = xp.concat([value[..., :1], terms[..., 1:]], axis=-1)
    total = xp.max(terms, axis=-1) if kind.takes_maximum else xp.sum(terms, axis=-1)
    if kind.is_capped:
        total = xp.where(total > 1, 1.0, total)
    if kind.needs_degrees:
        total = xp.where((value[..., 0] >= 0) & (value[..., -1] <= 1), total, math.nan)
    return total


def _levels(x: Tensor, measure: Measures, axis: int, stable: bool = True) -> tuple[Any, ...]:
    xp, x, measure, n, batch = unpacked(measure, x=x)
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
    order = xp.argsort(x, axis=-1, stable=stable)  # (1), …, (n)
    value = picked(xp, x, order)
    return xp, preceded(xp, 0, value[..., :-1]), value, _of_upper_sets(xp, measure, order)


def _of_upper_sets(xp: Any, m: Measures, order: Tensor) -> Tensor:
    """m(A_(1)), …, m(A_(n))."""
    if isinstance(m, measures.SymmetricMeasure):
        return xp.flip(m.by_size[..., 1:], axis=-1)
    if isinstance(m, measures.LambdaMeasure):
        w = _upper_sums(xp, picked(xp, m.shares, order))
        return lambda_values(xp, w / w[..., :1], m.log1p_lambda)
    if isinstance(m, measures.TwoAdditiveMeasure):
        # A pair is in the upper sets up to that of its smaller value.
        ranks, pairs = xp.argsort(order, axis=-1), xp.triu(m.pairs, k=1)
        is_smaller = ranks[..., :, None] < ranks[..., None, :]
        gains = m.singletons + xp.sum(xp.where(is_smaller, pairs + pairs.mT, 0.0), axis=-1)
        return _upper_sums(xp, picked(xp, gains, order))
    bits = 1 << order
    return picked(xp, m, (m.shape[-1] - 1) - xp.cumulative_sum(bits, axis=-1) + bits)


def _upper_sums(xp: Any, values: Tensor) -> Tensor:
    """For each i, the sum of the values from the i-th on."""
    return xp.flip(xp.cumulative_sum(xp.flip(values, axis=-1), axis=-1), axis=-1)
