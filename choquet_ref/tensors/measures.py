"""Measures along the last axis: their forms, maps from free parameters, and transforms.

Any real numbers give a fuzzy measure. Leading axes of the parameters make many measures at once.
"""

import math
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from choquet_ref._core.checks import InputError, require, whole
from choquet_ref._core.subsets import element_count, table_length
from choquet_ref.batch.transforms import set_sizes
from choquet_ref.tensors import arrays
from choquet_ref.tensors.arrays import Tensor, beside, floats, length, taken


class TwoAdditiveMeasure(NamedTuple):
    """m(A) = Σ a_i + Σ a_ij over the elements and the pairs in A, by its Möbius coefficients."""

    singletons: Tensor  # (…, n)
    pairs: Tensor  # (…, n, n), of which only the part above the diagonal is read


class LambdaMeasure(NamedTuple):
    """m(A) = ((1 + λ)^w(A) − 1) / λ, where w(A) is the sum of the shares of the elements in A."""

    shares: Tensor  # (…, n), scaled to the sum 1 if they have another
    log1p_lambda: Tensor  # (…, 1): log(1 + λ)


class SymmetricMeasure(NamedTuple):
    """m(A) = by_size[|A|]."""

    by_size: Tensor  # (…, n + 1)


Measures: TypeAlias = Tensor | TwoAdditiveMeasure | LambdaMeasure | SymmetricMeasure
"""Tables in bit-mask order along the last axis, or one of the forms that need no table."""


def fuzzy_measure(raw: Tensor) -> Tensor:
    """The table that 2^n − 2 real numbers give, one for each set but ∅ and N. Zeros give the mean.

    Each number is squashed to a fraction t(A). A set of ⌈n / 2⌉ elements has m(A) = 1 − t(A). From
    there down, m(A) = t(A) · min m(A ∪ {i}); and up, 1 − m(A) = t(A) · min (1 − m(A ∖ {i})).
    So each strictly monotone measure comes from exactly one `raw`.
    """
    xp, typed, raw = floats(raw=raw)
    count = length("raw", raw)
    if (count + 2) & (count + 1):
        raise InputError(f"raw must have 2^n − 2 values along its last axis, not {count}")
    lengths, neighbours, places, offsets, is_upper = _layers(element_count(count + 2))
    t = arrays.logistic(xp, raw + beside(xp, offsets, raw, raw.dtype))
    middle, *outer = arrays.parts(xp, t, lengths)
    # v is m below the middle, and 1 − m from there up. A layer has sets of both sides.
    layers, v = [middle], xp.concat([1 - middle, middle], axis=-1)
    for fractions, inner in zip(outer, neighbours, strict=True):
        v = fractions * arrays.least(xp, v, beside(xp, inner, v))
        layers.append(v)
    zero = beside(xp, np.zeros((*raw.shape[:-1], 1)), raw, raw.dtype)
    v = taken(xp, xp.concat([zero, *layers], axis=-1), beside(xp, places, v))
    return typed(abs(v - beside(xp, is_upper, raw, raw.dtype)))


def two_additive_measure(raw: Tensor) -> TwoAdditiveMeasure:
    """The 2-additive measure that an n × n matrix of real numbers gives.

    Every such measure is a mixture of those whose integrals are x_i, min(x_i, x_j) and
    max(x_i, x_j). The softmax of `raw` weighs them: on, above and below its diagonal.
    """
    xp, typed, raw = floats(raw=raw)
    n = length("raw", raw)
    require(
        n > 0 and raw.shape[-2:] == (n, n),
        f"raw must end in two axes of n values, but its shape is {tuple(raw.shape)}",
    )
    weights = _softmax(xp, raw, axis=(-2, -1))
    minima, maxima = xp.triu(weights, k=1), xp.triu(weights.mT, k=1)
    # max(x_i, x_j) = x_i + x_j − min(x_i, x_j)
    singletons = xp.sum(xp.tril(weights), axis=-1) + xp.sum(maxima, axis=-1)
    return TwoAdditiveMeasure(typed(singletons), typed(minima - maxima))


def lambda_measure(raw: Tensor) -> LambdaMeasure:
    """The λ-measure (clause 9.16) that n + 1 real numbers give. It needs no search for λ.

    The shares are the softmax of the first n, and the last is log(1 + λ).
    """
    xp, typed, raw = floats(raw=raw)
    require(length("raw", raw) > 1, "raw must have n + 1 values along its last axis, with n >= 1")
    limit = float(xp.finfo(raw.dtype).max) ** 0.25
    shares, log1p_lambda = _softmax(xp, raw[..., :-1]), xp.clip(raw[..., -1:], -limit, limit)
    return LambdaMeasure(typed(shares), typed(log1p_lambda))


def power_measure(raw: Tensor, n: int) -> SymmetricMeasure:
    """The power measure on n elements that each real number in `raw` gives.

    Clause 1.11: m(A) = (|A| / n)^q, with q = exp(raw).
    """
    xp, typed, raw = floats(raw=raw)
    n = whole("n", n, 1)
    q = xp.exp(xp.clip(raw, max=math.log(xp.finfo(raw.dtype).max) / 2))
    logs = beside(xp, np.log(np.arange(1.0, n + 1) / n), raw, raw.dtype)
    m = xp.exp(q[..., None] * logs)
    return SymmetricMeasure(typed(xp.concat([xp.zeros_like(m[..., :1]), m], axis=-1)))


def tabulate(measure: Measures) -> Tensor:
    """All 2^n values of a measure in any form: bit i of the index stands for element i."""
    xp, typed, m, n, _ = unpacked(measure)
    table_length(n)
    if isinstance(m, SymmetricMeasure):
        return typed(taken(xp, m.by_size, beside(xp, set_sizes(n).astype(np.int64), m.by_size)))
    if isinstance(m, LambdaMeasure):
        w = _sums(xp, m.shares, n)
        return typed(lambda_values(xp, w / w[..., -1:], m.log1p_lambda))
    if isinstance(m, TwoAdditiveMeasure):
        table = _sums(xp, m.singletons, 0)
        for j in range(n):
            gains = m.singletons[..., j : j + 1] + _sums(xp, m.pairs[..., j], j)
            table = xp.concat([table, table + gains], axis=-1)
        return typed(table)
    return typed(m)


def mobius(measure: Measures) -> Tensor:
    """The Möbius coefficients. Clause 9.1: a(A) = Σ (−1)^|A ∖ B| · m(B) over B ⊆ A."""
    xp, typed, a, n, _ = unpacked(tabulate(measure))
    # Odd places have the sets with the first element. Joining the halves makes it the last.
    for _ in range(n):
        a = xp.concat([a[..., 0::2], a[..., 1::2] - a[..., 0::2]], axis=-1)
    return typed(a)


def zeta(coefficients: Tensor) -> Tensor:
    """The table that has these Möbius coefficients. Clause 9.2: m(A) = Σ a(B) over B ⊆ A."""
    xp, typed, m, n, _ = unpacked(tabulate(coefficients))
    for _ in range(n):
        m = xp.concat([m[..., 0::2], m[..., 1::2] + m[..., 0::2]], axis=-1)
    return typed(m)


def shapley(measure: Measures) -> Tensor:
    """The Shapley value of each element. It makes no table of a form that needs none.

    Clause 9.9: φ_i = Σ (m(A ∪ {i}) − m(A)) / (n · C(n − 1, |A|)) over the sets A without i.
    """
    xp, typed, m, n, _ = unpacked(measure)
    if isinstance(m, SymmetricMeasure):
        share = (m.by_size[..., -1:] - m.by_size[..., :1]) / n
        return typed(share * xp.ones_like(m.by_size[..., 1:]))
    if isinstance(m, LambdaMeasure):
        w = m.shares / xp.sum(m.shares, axis=-1, keepdims=True)
        return typed(_lambda_shapley(xp, w, m.log1p_lambda, n))
    if isinstance(m, TwoAdditiveMeasure):
        pairs = xp.triu(m.pairs, k=1)
        return typed(m.singletons + xp.sum(pairs + pairs.mT, axis=-1) / 2)
    by_size = np.array([1 / (n * math.comb(n - 1, size)) for size in range(n)])
    weights, phi = beside(xp, np.take(by_size, set_sizes(n - 1).astype(np.int64)), m, m.dtype), []
    for _ in range(n):
        phi.append(xp.sum(weights * (m[..., 1::2] - m[..., 0::2]), axis=-1))
        m = xp.concat([m[..., 0::2], m[..., 1::2]], axis=-1)
    return typed(xp.stack(phi, axis=-1))


def unpacked(measure: Measures, **others: Tensor) -> tuple[Any, ...]:
    """What `floats` gives for the other arguments and the measure, its n, and its leading axes."""
    if not isinstance(measure, TwoAdditiveMeasure | LambdaMeasure | SymmetricMeasure):
        require(not callable(measure), "the measure is a function; give measures.tabulate(measure)")
        *first, table = floats(**others, measure=measure)
        return *first, table, element_count(length("measure", table)), table.shape[:-1]
    names, found = list(measure._fields), floats(**others, **measure._asdict())
    given, own = found[: -len(names)], found[-len(names) :]
    n = whole("n", length(names[0], own[0]) - isinstance(measure, SymmetricMeasure), 1)
    batch = own[0].shape[:-1]
    if not isinstance(measure, SymmetricMeasure):
        shape = (*batch, n, n) if isinstance(measure, TwoAdditiveMeasure) else (*batch, 1)
        if own[1].shape != shape:
            raise InputError(f"{names[1]} must have the shape {shape}, not {tuple(own[1].shape)}")
    return *given, type(measure)(*own), n, batch


def lambda_values(xp: Any, w: Tensor, t: Tensor) -> Tensor:
    """(e^(t w) − 1) / (e^t − 1), in a form that holds at t = 0 and cannot overflow."""
    rise = xp.where(t > 0, t, 0.0)
    fall = t - 2 * rise  # −|t|
    return w * xp.exp(rise * (w - 1)) * (_mean_exp(xp, fall * w) / _mean_exp(xp, fall))


def _lambda_shapley(xp: Any, w: Tensor, t: Tensor, n: int) -> Tensor:
    """φ_i = g_i ∫ Π (1 + s λ g_j) ds from 0 to 1, over j ≠ i, where 1 + λ g_j = e^(t w_j).

    The dual measure has −t and the same φ, so t <= 0 will do. Fejér's rule on n points is exact.
    """
    angles, j = np.pi * (np.arange(n) + 0.5) / n, np.arange(1.0, n // 2 + 1)[:, None]
    weights = (1 - 2 * np.sum(np.cos(2 * j * angles) / (4 * j**2 - 1), axis=0)) / n
    s = beside(xp, np.cos(angles / 2)[:, None] ** 2, w, w.dtype)
    rest = beside(xp, np.sin(angles / 2)[:, None] ** 2, w, w.dtype)  # 1 − s, never rounded to 0
    t = xp.where(t > 0, -t, t)
    logs = xp.log(rest + s * xp.exp(t * w)[..., None, :])
    products = xp.exp(xp.sum(logs, axis=-1, keepdims=True) - logs)
    integrals = xp.sum(beside(xp, weights[:, None], w, w.dtype) * products, axis=-2)
    return lambda_values(xp, w, t) * integrals


def _sums(xp: Any, weights: Tensor, count: int) -> Tensor:
    """The table of the additive set function that has the first `count` weights."""
    table = xp.zeros_like(weights[..., :1])
    for i in range(count):
        table = xp.concat([table, table + weights[..., i : i + 1]], axis=-1)
    return table


def _mean_exp(xp: Any, z: Tensor) -> Tensor:
    """(e^z − 1) / z for z <= 0. Near 0, where its gradient would cancel, this is its series."""
    is_near = z > -(float(xp.finfo(z.dtype).eps) ** 0.25)
    near, far = xp.where(is_near, z, 0.0), xp.where(is_near, -1.0, z)
    return xp.where(is_near, 1 + near / 2 * (1 + near / 3 * (1 + near / 4)), xp.expm1(far) / far)


def _softmax(xp: Any, raw: Tensor, axis: int | tuple[int, ...] = -1) -> Tensor:
    limit = float(xp.finfo(raw.dtype).max) / 2  # so that no difference overflows
    raw = xp.clip(raw, -limit, limit)
    weights = xp.exp(raw - xp.max(raw, axis=axis, keepdims=True))
    return weights / xp.sum(weights, axis=axis, keepdims=True)


@lru_cache(maxsize=4)
def _layers(n: int) -> tuple[list[int], list[Tensor], Tensor, Tensor, Tensor]:
    """The sets but ∅ and N, in layers by how far their size is from the middle.

    This gives each layer's length; for each later layer, a column for each set, of where its
    neighbours are in the last; each set's place after a leading 0; what is added to `raw`, so that
    zeros give the mean; and which sets are from the middle up.
    """
    sizes, k = set_sizes(n).astype(np.int64), (n + 1) // 2
    is_upper, depths = sizes >= k, np.where(sizes % n > 0, np.abs(sizes - k), n)
    order = np.argsort(depths, kind="stable")
    places = np.argsort(order, kind="stable")
    lengths = [sum(math.comb(n, s) for s in {k - d, k + d} if 0 < s < n) for d in range(k)]
    neighbours, start = [], 0
    for d in range(1, k):
        before, start = start, start + lengths[d - 1]
        sets = order[start : start + lengths[d]]
        near = np.sort(places[sets ^ (1 << np.arange(n))[:, None]], axis=0)[: k + d]
        near = np.where(near < start, near, near[0]) - before  # a column may have one to spare
        neighbours.append(near + is_upper[sets] * (lengths[0] if d == 1 else 0))
    steps = np.where(is_upper, n - sizes, sizes)[order[:-2]]  # from the set to N or to ∅
    offsets = np.log(steps / np.where(depths[order[:-2]] > 0, 1.0, k))
    return lengths, neighbours, np.where(depths < n, places + 1, 0), offsets, is_upper
