"""Right tensor code in several styles, for PyTorch and for JAX. Each splits a tie in its own way.

Every function takes first the `Library` that it runs on.
"""

from collections.abc import Callable
from functools import cache
from itertools import combinations
from math import factorial
from typing import Any, NamedTuple

import numpy as np


class Library(NamedTuple):
    xp: Any
    take: Callable  # along the last axis
    like: Callable  # a numpy array as a tensor with the type of another


@cache
def library(name):
    if name == "torch":
        import torch

        return Library(
            torch,
            lambda x, order: x.gather(-1, order),
            lambda array, x: torch.tensor(array, dtype=x.dtype),
        )
    import jax

    return Library(
        jax.numpy,
        lambda x, order: jax.numpy.take_along_axis(x, order, -1),
        lambda array, x: jax.numpy.asarray(array, x.dtype),
    )


def members(n):
    """Row A says which elements are in the subset A."""
    return np.arange(1 << n)[:, None] >> np.arange(n) & 1


def levels(lib, x, measure):
    """x_(i−1), x_(i) and m(A_(i))."""
    order = lib.xp.argsort(x, -1)
    values, bits = lib.take(x, order), 1 << order
    previous = lib.xp.concatenate([0 * values[..., :1], values[..., :-1]], -1)
    return previous, values, measure[len(measure) - 1 - bits.cumsum(-1) + bits]


def minima(lib, x):
    """The least value in each subset but the empty one. Equal values share its gradient evenly."""
    inside = lib.like(members(x.shape[-1])[1:], x) > 0
    return lib.xp.amin(lib.xp.where(inside, x[..., None, :], np.inf), -1)


def mobius(lib, measure):
    for i in range(len(measure).bit_length() - 1):
        halves = measure.reshape(-1, 2, 1 << i)
        measure = lib.xp.stack([halves[:, 0], halves[:, 1] - halves[:, 0]], 1).reshape(-1)
    return measure


def by_sorting(lib, x, measure, axis=-1):
    previous, values, m = levels(lib, lib.xp.moveaxis(x, axis, -1), measure)
    return ((values - previous) * m).sum(-1)


def by_minima(lib, x, measure, axis=-1):
    return minima(lib, lib.xp.moveaxis(x, axis, -1)) @ mobius(lib, measure)[1:]


def by_matrices(lib, x, measure, axis=-1):
    """Each value times what it adds to the set of those above it. A later equal one is below."""
    x = lib.xp.moveaxis(x, axis, -1)
    n, row, column = x.shape[-1], x[..., :, None], x[..., None, :]
    above = (column > row) | ((column == row) & (lib.like(np.tri(n, k=-1), x) > 0))
    bits = 1 << lib.xp.arange(n)
    sets = (above * bits).sum(-1)
    weights = measure[sets + bits] - measure[sets]
    return (x[..., None, :] @ weights[..., :, None])[..., 0, 0]


def by_pairwise_minima(lib, x, measure):
    """`minimum` halves the gradient at each tie, so three equal values get 1/4, 1/4 and 1/2."""
    least = x[:1]
    for i in range(1, len(x)):
        least = lib.xp.concatenate([least, x[i : i + 1], lib.xp.minimum(least, x[i])])
    return least @ mobius(lib, measure)[1:]


def sugeno_by_sorting(lib, x, measure):
    _, values, m = levels(lib, x, measure)
    return lib.xp.amax(lib.xp.minimum(values, m))


def sugeno_by_subsets(lib, x, measure):
    return lib.xp.amax(lib.xp.minimum(minima(lib, x), measure[1:]))


def sipos(lib, x, measure):
    gains, losses = lib.xp.clip(x, 0, None), lib.xp.clip(-x, 0, None)
    return by_sorting(lib, gains, measure) - by_sorting(lib, losses, measure)


def weighted_choquet(lib, x, weights, measure):
    return by_minima(lib, x * weights, measure)


def hamacher_tnorm(lib, x, y, p):
    below = lib.xp.where(p < 1, p + (1 - p) * (x + y - x * y), 1 + (p - 1) * (1 - x) * (1 - y))
    return x * (y / lib.xp.where(below == 0, 1, below))


def lukasiewicz_tnorm(lib, x, y):
    return lib.xp.clip(x + y - 1, 0, None)


def minimum_tnorm(lib, x, y):
    return lib.xp.minimum(x, y)


def gm_fusion(lib, x, y):
    return lib.xp.sqrt(x) * lib.xp.sqrt(y)


def fusion_named(lib, name):
    known = {"minimum": minimum_tnorm, "lukasiewicz": lukasiewicz_tnorm, "gm": gm_fusion}
    known |= {"product": lambda _, x, y: x * y, "bpc": lambda _, x, y: x * y * y}
    if name not in known:
        raise NotImplementedError
    return lambda x, y: known[name](lib, x, y)


def cf_integral(lib, x, measure, fusion):
    previous, values, m = levels(lib, x, measure)
    return lib.xp.clip(fusion_named(lib, fusion)(values - previous, m).sum(), None, 1)


def cc_integral(lib, x, measure, copula):
    (previous, values, m), c = levels(lib, x, measure), fusion_named(lib, copula)
    return (c(values, m) - c(previous, m)).sum()


def d_choquet_integral(lib, x, measure, dissimilarity):
    if dissimilarity != "absolute":
        raise NotImplementedError
    previous, values, m = levels(lib, x, measure)
    return abs(values - previous) @ m


def shapley(lib, measure):
    n = len(measure).bit_length() - 1
    share = [factorial(k) * factorial(n - 1 - k) / factorial(n) for k in range(n)] + [0]
    inside = members(n)
    sizes = inside.sum(1, keepdims=True)
    matrix = np.where(inside, np.take(share, sizes - 1), -np.take(share, sizes))
    return measure @ lib.like(matrix, measure)


def two_additive(lib, x, measure):
    """It reads only the single elements and the pairs."""
    total = sum(x[i] * measure[1 << i] for i in range(len(x)))
    for i, j in combinations(range(len(x)), 2):
        joint = measure[1 << i | 1 << j] - measure[1 << i] - measure[1 << j]
        total = total + joint * lib.xp.minimum(x[i], x[j])
    return total


CHOQUET_STYLES = (by_sorting, by_minima, by_matrices)
OTHERS = (
    ("choquet", by_pairwise_minima),
    ("signed_choquet", by_minima),
    ("sugeno", sugeno_by_sorting),
    ("sugeno", sugeno_by_subsets),
    *((f.__name__, f) for f in (sipos, weighted_choquet, cf_integral, cc_integral, mobius)),
    *((f.__name__, f) for f in (d_choquet_integral, shapley, gm_fusion, hamacher_tnorm)),
    *((f.__name__, f) for f in (lukasiewicz_tnorm, minimum_tnorm)),
)
