"""Tables, their transforms and the Shapley value, each along the last axis.

The even places of a table have the sets A without the first element, and the odd ones A with it.
Joining the two halves makes that element the last, so n such steps visit each element in turn.
"""

import math
from typing import Any

import numpy as np

from choquet_ref._core.subsets import table_length
from choquet_ref.batch.transforms import set_sizes
from choquet_ref.tensors import measures
from choquet_ref.tensors.arrays import Tensor, beside, taken
from choquet_ref.tensors.measures import Measures, lambda_values, unpacked


def tabulate(measure: Measures) -> Tensor:
    """All 2^n values of a measure in any form: bit i of the index stands for element i."""
    xp, m, n, _ = unpacked(measure)
    table_length(n)
    if isinstance(m, measures.SymmetricMeasure):
        return taken(xp, m.by_size, set_sizes(n).astype(np.int64))
    if isinstance(m, measures.LambdaMeasure):
        w = _sums(xp, m.shares, n)
        return lambda_values(xp, w / w[..., -1:], m.log1p_lambda)
    if isinstance(m, measures.TwoAdditiveMeasure):
        table = _sums(xp, m.singletons, 0)
        for j in range(n):
            gains = m.singletons[..., j : j + 1] + _sums(xp, m.pairs[..., j], j)
            table = xp.concat([table, table + gains], axis=-1)
        return table
    return m


def mobius(measure: Measures) -> Tensor:
    """The Möbius coefficients. Clause 9.1: a(A) = Σ (−1)^|A ∖ B| · m(B) over B ⊆ A."""
    xp, a, n, _ = unpacked(tabulate(measure))
    for _ in range(n):
        a = xp.concat([a[..., 0::2], a[..., 1::2] - a[..., 0::2]], axis=-1)
    return a


def zeta(coefficients: Tensor) -> Tensor:
    """The table that has these Möbius coefficients. Clause 9.2: m(A) = Σ a(B) over B ⊆ A."""
    xp, m, n, _ = unpacked(tabulate(coefficients))
    for _ in range(n):
        m = xp.concat([m[..., 0::2], m[..., 1::2] + m[..., 0::2]], axis=-1)
    return m


def shapley(measure: Measures) -> Tensor:
    """The Shapley value of each element. It makes no table of a form that needs none.

    Clause 9.9: φ_i = Σ (m(A ∪ {i}) − m(A)) / (n · C(n − 1, |A|)) over the sets A without i.
    """
    xp, m, n, _ = unpacked(measure)
    if isinstance(m, measures.SymmetricMeasure):
        return xp.ones_like(m.by_size[..., 1:]) * (m.by_size[..., -1:] - m.by_size[..., :1]) / n
    if isinstance(m, measures.LambdaMeasure):
        return _lambda_shapley(xp, m.shares, m.log1p_lambda, n)
    if isinstance(m, measures.TwoAdditiveMeasure):
        pairs = xp.triu(m.pairs, k=1)
        return m.singletons + xp.sum(pairs + pairs.mT, axis=-1) / 2
    by_size = np.array([1 / (n * math.comb(n - 1, size)) for size in range(n)])
    weights, phi = beside(xp, np.take(by_size, set_sizes(n - 1).astype(np.int64)), m, m.dtype), []
    for _ in range(n):
        phi.append(xp.sum(weights * (m[..., 1::2] - m[..., 0::2]), axis=-1))
        m = xp.concat([m[..., 0::2], m[..., 1::2]], axis=-1)
    return xp.stack(phi, axis=-1)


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
