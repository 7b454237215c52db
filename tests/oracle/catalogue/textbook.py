"""Correct double-precision implementations of chapters 9 to 11, in other forms than the package's.

`FIRST` has the formulas as they are printed, and `SECOND` goes round by Möbius coefficients, duals
or other identities. Neither imports the package.
"""

import math
from itertools import combinations, pairwise

import numpy as np

from tests.oracle.implementations.integrals import d_choquet_integral


def size(m):
    return len(m).bit_length() - 1


def subsets(a):
    b = a
    while b:
        yield b
        b = (b - 1) & a
    yield 0


def mobius(m):
    return [sum((-1) ** (a ^ b).bit_count() * m[b] for b in subsets(a)) for a in range(len(m))]


def recursive_mobius(m):
    a = []
    for s, value in enumerate(m):
        a.append(value - sum(a[b] for b in subsets(s) if b != s))
    return a


def zeta(a):
    return [sum(a[b] for b in subsets(s)) for s in range(len(a))]


def by_size(n):
    return [sum(1 << i for i in c) for k in range(n + 1) for c in combinations(range(n), k)]


def order(m):
    return max((s.bit_count() for s, a in enumerate(mobius(m)) if abs(a) > 1e-9), default=0)


def submodular(m):
    m, a = np.array(m, dtype=float), np.arange(len(m))
    return all((m[a | b] + m[a & b] <= m + m[b] + 1e-9).all() for b in a)


def shapley_weight(n, k):
    return math.factorial(n - k - 1) * math.factorial(k) / math.factorial(n)


def marginal(m, weight, h=lambda t: t):
    n, sets = size(m), range(len(m))
    return [
        sum(weight(n, a.bit_count()) * h(m[a | 1 << i] - m[a]) for a in sets if not a >> i & 1)
        for i in range(n)
    ]


def index(a, s, divisor):
    return sum(a[s | b] / divisor(b.bit_count()) for b in subsets(len(a) - 1 - s))


def indices(divisor, singletons=False):
    def function(m):
        a = mobius(m)
        sets = [1 << i for i in range(size(m))] if singletons else range(len(m))
        return [index(a, s, divisor) for s in sets]

    return function


def entropy(m):
    return sum(marginal(m, shapley_weight, lambda t: -t * math.log(t) if t > 0 else 0))


def bisected_lambda(g):
    if abs(sum(g) - 1) < 1e-12:
        return 0.0
    low, high = (-1.0, 0.0) if sum(g) > 1 else (0.0, 1e30)
    while low < (middle := (low + high) / 2) < high:
        above = (math.prod(1 + middle * g_i for g_i in g) - 1) / middle > 1
        low, high = (low, middle) if above else (middle, high)
    return middle


def polynomial_lambda(g):
    """Newton's method from above, on the equation with its root 0 divided out."""
    p = np.poly([-g_i for g_i in g])[1:][::-1] - np.eye(len(g))[-1]
    if abs(p[-1]) < 1e-15:
        return 0.0
    root = max(r.real for r in np.roots(p) if abs(r.imag) < 1e-6)
    for _ in range(3):
        root -= np.polyval(p, root) / np.polyval(np.polyder(p), root)
    return root


def lambda_table(solve):
    def function(g):
        root, n = solve(g), range(len(g))
        sets = [[g[i] for i in n if a >> i & 1] for a in range(1 << len(g))]
        return [(math.prod(1 + root * v for v in s) - 1) / root if root else sum(s) for s in sets]

    return function


def from_draws(u, order=None):
    cube = np.reshape([0, *u, 1], [2] * size([0, *u, 1]))
    for element in order or range(cube.ndim):
        cube = np.sort(cube, axis=-1 - element)
    return cube.ravel()


def random_measure(n, seed):
    u, order = list(stream(seed, 2**n + n - 3)), list(range(n))
    for i, draw in zip(range(n - 1, 0, -1), u[2**n - 2 :], strict=True):
        j = int(draw * (i + 1))
        order[i], order[j] = order[j], order[i]
    return from_draws(u[: 2**n - 2], order)


def stream(seed, count):
    for i in range(1, count + 1):
        z = (seed + i * 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        yield ((z ^ z >> 31) >> 11) / 2**53


def steps(x, m):
    """x_(i−1), x_(i) and m(A_(i)), for a table or a function of a list of elements."""
    ranked = sorted(range(len(x)), key=lambda i: x[i])
    measure = m if callable(m) else lambda s: m[sum(1 << i for i in s)]
    pairs = pairwise([0.0, *(x[i] for i in ranked)])
    return [(a, b, measure(ranked[i:])) for i, (a, b) in enumerate(pairs)]


def choquet(x, m):
    return sum((b - a) * v for a, b, v in steps(x, m))


def mobius_choquet(x, a):
    return sum(a[s] * min(v for i, v in enumerate(x) if s >> i & 1) for s in range(1, len(a)))


def sugeno(x, m):
    return max(min(b, v) for _, b, v in steps(x, m))


def sipos(integral):
    return lambda x, m: integral([max(v, 0) for v in x], m) - integral([max(-v, 0) for v in x], m)


def norm_excess(log_ratio, p):
    return math.expm1(min(700, math.log1p(math.exp(p * log_ratio)) / p))


def safe(inside):
    """A form of chapter 11, which holds inside the square."""
    return lambda x, y, p: inside(*sorted([x, y]), p) if 0 < x < 1 and 0 < y < 1 else min(x, y)


def safe_frank(u, v, p):
    if p == 1:
        return u * v
    t = math.log(p)
    z = math.expm1(t * u) * (math.expm1(t * v) / math.expm1(t))
    if z > -0.5:
        return math.log1p(z) / t
    rest = math.expm1(t * v) + math.exp(t * (v - u)) * math.expm1(t * (1 - v))
    return u + math.log(rest / math.expm1(t)) / t


def dual(f):
    return lambda x, y, *p: 1 - f(1 - x, 1 - y, *p)


def ordinary(f):
    def function(x, y, p):
        if p > 10 or 0 < p < 0.1 or 0 < abs(p - 1) < 0.005:
            raise NotImplementedError
        return f(x, y, p)

    return function


TNORMS = {
    "lukasiewicz": lambda x, y: max(0, x + y - 1),
    "drastic": lambda x, y: y if x == 1 else x if y == 1 else 0,
    "nilpotent_minimum": lambda x, y: min(x, y) if x + y > 1 else 0,
    "einstein": lambda x, y: x * y / (2 - (x + y - x * y)),
}
PRINTED = {
    "hamacher": lambda x, y, p: x * y and x * y / (p + (1 - p) * (x + y - x * y)),
    "frank": lambda x, y, p: (
        x * y if p == 1 else math.log(1 + (p**x - 1) * (p**y - 1) / (p - 1)) / math.log(p)
    ),
    "yager": lambda x, y, p: max(0, 1 - ((1 - x) ** p + (1 - y) ** p) ** (1 / p)),
    "dombi": lambda x, y, p: x * y and 1 / (1 + ((1 / x - 1) ** p + (1 / y - 1) ** p) ** (1 / p)),
}
SAFE = {
    "hamacher": safe(lambda u, v, p: u * (v / (v + (1 - v) * (u + p * (1 - u))))),
    "frank": safe(safe_frank),
    "yager": safe(
        lambda u, v, p: max(0, u - (1 - u) * norm_excess(math.log((1 - v) / (1 - u)), p))
    ),
    "dombi": safe(
        lambda u, v, p: u / (1 + (1 - u) * norm_excess(math.log((1 - v) / (1 - u) * (u / v)), p))
    ),
}
FUSIONS = {
    "na": lambda x, y: x if x <= y else min(x / 2, y),
    "na2": lambda x, y: 0 if x == 0 else (x + y) / 2 if x <= y else min(x / 2, y),
    "gm": lambda x, y: math.sqrt(x * y),
    "bpc": lambda x, y: x * y**2,
}
PLAIN = {"product": lambda x, y: x * y, "minimum": min, **TNORMS, **FUSIONS}


def function(name):
    family, _, p = name.partition(":")
    return (lambda x, y: PRINTED[family](x, y, float(p))) if p else PLAIN[family]


def integral(x, m, name, band=0.0, cap=1):
    kind, _, names = name.partition(":")
    if not names:
        return {"choquet": choquet, "sugeno": sugeno}[kind](x, m)
    f, f2 = function(names.split(",")[0]), function(names.split(",")[-1])
    found = [(b if b - a <= band * b else a, b, min(v, 1)) for a, b, v in steps(x, m)]
    terms = [f(b - a, v) if kind in ("ct", "cf") else f(b, v) - f2(a, v) for a, b, v in found]
    if name == "ct:lukasiewicz":
        terms = [t * (t > band * min(b - a, v)) for t, (a, b, v) in zip(terms, found, strict=True)]
    return min(cap, sum(terms[1:]) + (min(x) if kind == "cf1f2" else terms[0]))


def score(associations, method, q, weights, name, band=1e-9):
    x = [b for b in associations if b > 0]
    n = len(x)
    measures = {
        "card": lambda s: len(s) / n,
        "dirac": lambda s: float(len(s) > (n - 1) // 2),
        "wmean": lambda s: sum(weights[i] for i in s) / sum(weights[:n]),
        "owa": lambda s: sum(weights[: len(s)]) / sum(weights[:n]),
    }
    return integral(x, measures.get(method, lambda s: (len(s) / n) ** q), name, band) if x else 0


def trapezoid(x, corners):
    a, b, c, d = corners
    rising = (x - a) / (b - a) if a < b else x >= a
    return float(max(0, min(rising, 1, (d - x) / (d - c) if c < d else x <= d)))


def sloped_trapezoid(x, corners):
    a, b, c, d = corners
    if a < x < b or c < x < d:
        foot, top = (a, b) if x < b else (d, c)
        return x / (top - foot) - foot / (top - foot)
    return float(b <= x <= c)


FIRST = {
    "mobius": mobius,
    "zeta": zeta,
    "dual_measure": lambda m: [1 - v for v in reversed(m)],
    "dual_set_function": lambda m: [m[-1] - v for v in reversed(m)],
    "to_cardinality_order": lambda m: [m[a] for a in by_size(size(m))],
    "from_cardinality_order": lambda m: [m[a] for a in np.argsort(by_size(size(m)))],
    "additivity_order": order,
    "is_k_additive": lambda m, k: order(m) <= k,
    "is_submodular": submodular,
    "is_supermodular": lambda m: submodular([-v for v in m]),
    "shapley": lambda m: marginal(m, shapley_weight),
    "banzhaf": lambda m: marginal(m, lambda n, k: 2 ** (1 - n)),
    "interaction_indices": indices(lambda k: k + 1),
    "banzhaf_interaction_indices": indices(lambda k: 2**k),
    "orness": lambda m: (
        sum(v / math.comb(size(m), a.bit_count()) for a, v in enumerate(m[:-1])) / (size(m) - 1)
    ),
    "entropy": entropy,
    "sugeno_lambda": bisected_lambda,
    "lambda_measure": lambda_table(bisected_lambda),
    "measure_from_draws": from_draws,
    "random_measure": random_measure,
    "sugeno": sugeno,
    "sugeno_by_size": lambda x, m: max(map(min, sorted(x), reversed(m))),
    "sipos": sipos(choquet),
    "mobius_choquet": mobius_choquet,
    "ct_integral": lambda x, m, t: integral(x, m, f"ct:{t}"),
    "d_choquet_integral": d_choquet_integral,
    "cc_integral": lambda x, m, c: integral(x, m, f"cc:{c}"),
    "cf_integral": lambda x, m, f: integral(x, m, f"cf:{f}"),
    "cf1f2_integral": lambda x, m, f1, f2: integral(x, m, f"cf1f2:{f1},{f2}"),
    "named_integral": integral,
    "integral_score": score,
    **{f"{name}_fusion": f for name, f in FUSIONS.items()},
    **{f"{name}_tnorm": f for name, f in TNORMS.items()},
    **{f"{name}_tnorm": ordinary(f) for name, f in PRINTED.items()},
    "maximum_tconorm": max,
    "probabilistic_tconorm": lambda x, y: x + y - x * y,
    "lukasiewicz_tconorm": lambda x, y: min(1, x + y),
    "drastic_tconorm": lambda x, y: y if x == 0 else x if y == 0 else 1,
    "nilpotent_maximum_tconorm": lambda x, y: max(x, y) if x + y < 1 else 1,
    "einstein_tconorm": lambda x, y: (x + y) / (1 + x * y),
    "hamacher_tconorm": ordinary(
        lambda x, y, p: 1 if x * y == 1 else (x + y + (p - 2) * x * y) / (1 + (p - 1) * x * y)
    ),
    "frank_tconorm": ordinary(dual(PRINTED["frank"])),
    "yager_tconorm": ordinary(lambda x, y, p: min(1, (x**p + y**p) ** (1 / p))),
    "dombi_tconorm": ordinary(dual(PRINTED["dombi"])),
    "trapezoidal_membership": trapezoid,
    "certainty_factor": lambda mu, classes, k: (
        sum(v for v, c in zip(mu, classes, strict=True) if c == k) / sum(mu)
    ),
}
SECOND = {
    "mobius": recursive_mobius,
    "shapley": indices(lambda k: k + 1, singletons=True),
    "banzhaf": indices(lambda k: 2**k, singletons=True),
    "orness": lambda m: ((size(m) + 1) * index(mobius(m), 0, lambda k: k + 1) - 1) / (size(m) - 1),
    "entropy": lambda m: entropy(zeta(mobius(m))),
    "sugeno_lambda": polynomial_lambda,
    "lambda_measure": lambda_table(polynomial_lambda),
    "sugeno": lambda x, m: sugeno(x, zeta(mobius(m))),
    "sipos": sipos(lambda x, m: mobius_choquet(x, mobius(m))),
    "mobius_choquet": lambda x, a: choquet(x, zeta(a)),
    "gm_fusion": lambda x, y: x * y and math.exp((math.log(x) + math.log(y)) / 2),
    "einstein_tnorm": lambda x, y: x * y / (1 + (1 - x) * (1 - y)),
    **{f"{name}_tnorm": f for name, f in SAFE.items()},
    **{f"{name}_tconorm": dual(SAFE[name]) for name in ("frank", "yager", "dombi")},
    "hamacher_tconorm": ordinary(dual(PRINTED["hamacher"])),
    "maximum_tconorm": dual(min),
    "probabilistic_tconorm": dual(PLAIN["product"]),
    "lukasiewicz_tconorm": dual(TNORMS["lukasiewicz"]),
    "drastic_tconorm": dual(TNORMS["drastic"]),
    "nilpotent_maximum_tconorm": dual(TNORMS["nilpotent_minimum"]),
    "einstein_tconorm": dual(TNORMS["einstein"]),
    "trapezoidal_membership": sloped_trapezoid,
}
