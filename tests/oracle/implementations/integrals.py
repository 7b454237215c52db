"""Chapters 2 and 10, and the integrals of chapter 7."""

import math
from functools import partial
from itertools import pairwise

import numpy as np

from tests.oracle.implementations import norms
from tests.oracle.implementations.measures import members, mobius


def steps(x, measure):
    """(x_(i−1), x_(i), m(A_(i))) for each i."""
    remaining, previous = len(measure) - 1, 0
    for i in sorted(range(len(x)), key=lambda i: x[i]):
        yield previous, x[i], measure[remaining]
        remaining, previous = remaining - 2**i, x[i]


def choquet(x, measure):
    total = 0
    for previous, value, m in steps(x, measure):
        total += (value - previous) * m
    return total


def weight_differences(x, measure):
    order = np.argsort(x)
    upper = np.cumsum(2 ** order[::-1])[::-1]
    return np.array(x)[order] @ -np.diff(np.array(measure)[[*upper, 0]])


def minima(x):
    return np.where(members(len(x)), x, max(x)).min(axis=1)


def mobius_left_to_right(x, measure):
    return np.cumsum(mobius(measure)[1:] * minima(x)[1:])[-1]


def mobius_by_numpy(x, measure):
    return mobius(measure)[1:] @ minima(x)[1:]


def level_sets(x, measure):
    heights = sorted(set(x))
    above = [measure[sum(2**i for i, v in enumerate(x) if v >= h)] for h in heights]
    return sum((h - low) * m for low, h, m in zip([0, *heights], heights, above, strict=False))


def descending(x, measure):
    order, total, top = sorted(range(len(x)), key=lambda i: -x[i]), 0, 0
    for i, following in zip(order, [*(x[i] for i in order[1:]), 0], strict=True):
        top += 2**i
        total += (x[i] - following) * measure[top]
    return total


def unstable_sort(x, measure):
    """A selection sort that takes the last of equal values first."""
    left, total = list(range(len(x))), 0
    while left:
        before = measure[sum(2**i for i in left)]
        least = min(reversed(left), key=lambda i: x[i])
        left.remove(least)
        total += x[least] * (before - measure[sum(2**i for i in left)])
    return total


def peeling(x, measure):
    """Take the least value off every other, again and again, so that roundings pile up."""
    left, total = dict(enumerate(x)), 0
    while left:
        least = min(left, key=left.get)
        total += left[least] * measure[sum(2**i for i in left)]
        left = {i: v - left[least] for i, v in left.items() if i != least}
    return total


def down_from_the_maximum(x, measure):
    whole = measure[-1]
    return max(x) * whole - sum((b - a) * (whole - m) for a, b, m in steps(x, measure))


def expanded_products(x, measure):
    terms = list(steps(x, measure))
    return sum(b * m for _, b, m in terms) - sum(a * m for a, _, m in terms)


def compensated(x, measure):
    return math.fsum((b - a) * m for a, b, m in steps(x, measure))


def printed_with_15_digits(x, measure):
    return float(f"{choquet(x, measure):.15g}")


def choquet_by_size(x, measure):
    return np.sort(x)[::-1] @ np.diff(measure)


def signed_choquet(x, measure):
    """The definition by areas: above 0 under μ, and below 0 under its dual."""
    dual = [measure[-1] - m for m in reversed(measure)]
    return choquet([max(v, 0) for v in x], measure) - choquet([max(-v, 0) for v in x], dual)


def sparse_choquet(x, subsets, coefficients):
    total, previous = 0, 0
    for height in sorted(set(x)):
        above = {i for i, v in enumerate(x) if v >= height}
        m = sum(c for s, c in zip(subsets, coefficients, strict=True) if above.issuperset(s))
        total, previous = total + (height - previous) * m, height
    return total


def weighted_choquet(x, weights, measure):
    return mobius_by_numpy(np.multiply(x, weights), measure)


def projection(x, measure, a, b):
    return weight_differences(np.add(a, np.multiply(b, x)), measure)


def sugeno(x, measure):
    return np.minimum(minima(x), measure)[1:].max()


def sugeno_by_size(x, measure):
    return sorted([*x, *measure[1:]])[len(x) - 1]


def sipos(x, measure):
    gains, losses = np.maximum(x, 0), -np.minimum(x, 0)
    return weight_differences(gains, measure) - weight_differences(losses, measure)


def mobius_choquet(x, coefficients):
    table = np.array(coefficients).reshape([2] * len(x))
    for axis in range(len(x)):
        table = table.cumsum(axis)
    return choquet(x, table.ravel())


def na_fusion(x, y):
    return min(x / 2, y) if x > y else x


def na2_fusion(x, y):
    return x / 2 + y / 2 if 0 < x <= y else min(x, 2 * y) / 2


def gm_fusion(x, y):
    return np.sqrt(x) * np.sqrt(y)


def bpc_fusion(x, y):
    return y**2 * x


def named(name):
    family, _, p = name.partition(":")
    fusions = {"na": na_fusion, "na2": na2_fusion, "gm": gm_fusion, "bpc": bpc_fusion}
    function = fusions.get(family) or getattr(norms, f"{family}_tnorm")
    return partial(function, p=float(p)) if p else function


def integral_of(name, terms):
    kind, _, names = name.partition(":")
    if kind == "sugeno":
        return max(min(b, m) for _, b, m in terms)
    functions = [named(name or "product") for name in names.split(",")]
    f, g = functions[0], functions[-1]
    if kind == "cc":
        return sum(f(b, m) for _, b, m in terms) - sum(f(a, m) for a, _, m in terms)
    if kind == "cf1f2":
        return min(1, terms[0][1] + sum(f(b, m) - g(a, m) for a, b, m in terms[1:]))
    return min(1, sum(f(b - a, m) for a, b, m in reversed(terms)))


def named_integral(x, measure, integral):
    return integral_of(integral, list(steps(x, measure)))


def ct_integral(x, measure, tnorm):
    return named_integral(x, measure, f"ct:{tnorm}")


def cc_integral(x, measure, copula):
    return named_integral(x, measure, f"cc:{copula}")


def cf_integral(x, measure, fusion):
    return named_integral(x, measure, f"cf:{fusion}")


def cf1f2_integral(x, measure, f1, f2):
    return named_integral(x, measure, f"cf1f2:{f1},{f2}")


def d_choquet_integral(x, measure, dissimilarity):
    # Each is |a^p − b^p|^r.
    p, r = {
        "absolute": (1, 1),
        "square": (1, 2),
        "root": (1, 0.5),
        "of_roots": (0.5, 1),
        "of_squares": (2, 1),
        "square_of_roots": (0.5, 2),
    }[dissimilarity]
    heights = sorted({0, *x})
    steps = pairwise(heights)
    mass = [measure[sum(1 << i for i, v in enumerate(x) if v >= top)] for top in heights[1:]]
    return sum((b**p - a**p) ** r * m for (a, b), m in zip(steps, mass, strict=True))


def integral_score(associations, method, q, weights, integral):
    fired = [b for b in associations if b > 0]
    n, order = len(fired), sorted(range(len(fired)), key=fired.__getitem__)
    measure_of = {
        "card": lambda upper: len(upper) / n,
        "dirac": lambda upper: float(2 * len(upper) >= n),
        "wmean": lambda upper: sum(weights[i] for i in sorted(upper)) / sum(weights[:n]),
        "owa": lambda upper: sum(weights[: len(upper)]) / sum(weights[:n]),
        "card_ga": lambda upper: (len(upper) / n) ** q,
    }[method]
    terms, previous = [], 0
    for rank, i in enumerate(order):
        m, step = measure_of(order[rank:]), fired[i] - previous
        is_faint = integral == "ct:lukasiewicz" and step + m - 1 <= 1e-9 * min(m, step)
        is_tie = integral != "choquet" and (step <= 1e-9 * fired[i] or is_faint)
        terms.append((fired[i] if is_tie else previous, fired[i], m))
        previous = fired[i]
    return integral_of(integral, terms) if fired else 0


FORMULAS = [
    weight_differences,
    mobius_left_to_right,
    mobius_by_numpy,
    level_sets,
    descending,
    unstable_sort,
    peeling,
    down_from_the_maximum,
    expanded_products,
    compensated,
    printed_with_15_digits,
]
VARIANTS = {"choquet": FORMULAS, "signed_choquet": [choquet, *FORMULAS]}
