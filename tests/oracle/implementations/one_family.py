"""Code that takes only one family of measures, as much published code does, right and wrong.

Each function reads just the parameters of its family from the table. A slip is a keyword.
"""

from functools import partial
from itertools import combinations

import numpy as np

from tests.oracle.implementations import fitting, measures
from tests.oracle.implementations.measures import elements, members, sizes


def singles(measure):
    return np.array([measure[1 << i] for i in range(elements(measure))], dtype=float)


def pair_terms(measure):
    g, pairs = singles(measure), combinations(range(elements(measure)), 2)
    return {(i, j): measure[1 << i | 1 << j] - g[i] - g[j] for i, j in pairs}


def is_close(table, other):
    return np.abs(np.subtract(table, other)).max() <= 1e-14 * np.abs(table).max()


def is_of_order(k, measure):
    low = measures.mobius(measure) * (sizes(elements(measure)) <= k)
    return measure[0] == 0 and np.array_equal(low, measures.mobius(measure))


def is_lambda(measure):
    g = singles(measure)
    is_usual = len(g) > 1 and min(g) > 0 and max(g) < 1 and not 0 < abs(sum(g) - 1) < 1e-6
    return is_usual and follows_its_densities(measure)


def follows_its_densities(measure):
    return is_close(measure, lambda_table(singles(measure)))


TESTS = {
    "additive": partial(is_of_order, 1),
    "2-additive": partial(is_of_order, 2),
    "3-additive": partial(is_of_order, 3),
    "4-additive": partial(is_of_order, 4),
    "symmetric": lambda measure: measure[0] == 0 and measures.is_symmetric(measure),
    "lambda": is_lambda,
    "0/1": lambda measure: set(measure) == {0, 1} and measures.is_fuzzy_measure(measure),
    "fuzzy": measures.is_fuzzy_measure,
}


def declining(family, function, place, as_table=list):
    """`function`, which declines a measure outside the family. That is argument `place`."""

    def only_inside(*arguments):
        if not TESTS[family](as_table(arguments[place])):
            raise NotImplementedError
        return function(*arguments)

    return only_inside


def two_additive_choquet(x, measure, slip=""):
    terms = pair_terms(measure)
    pairs = sorted(terms, key=lambda pair: pair[::-1]) if slip == "pair order" else terms
    if slip == "pairs as text":
        pairs = sorted(terms, key=lambda pair: f"{pair[0] + 1}{pair[1] + 1}"[::-1])
    joint = [a * min(x[i], x[j]) for (i, j), a in zip(pairs, terms.values(), strict=True)]
    return singles(measure) @ x + sum(joint[:28] if slip == "room for 8" else joint)


def choquet_by_interactions(x, measure, slip=""):
    """Grabisch's form: minima where a pair interacts positively, and maxima where negatively."""
    total = np.dot(two_additive_shapley(measure), x)
    for (i, j), a in pair_terms(measure).items():
        if slip != "neighbours" or j - i < 4:
            total -= a * abs(x[i] - x[j]) / 2
    return total


def two_additive_shapley(measure, slip=""):
    values = singles(measure)
    for (i, j), a in pair_terms(measure).items():
        values[i] += a / 2
        values[min(j, 5) if slip == "six criteria" else j] += a / 2
    return values


def two_additive_interactions(measure, slip=""):
    n = elements(measure)
    matrix, terms = np.zeros((n, n)), list(pair_terms(measure).values())
    matrix[(np.tril_indices(n, -1) if slip == "triangle" else np.triu_indices(n, 1))] = terms
    return matrix + matrix.T


def k_additive_choquet(k, x, measure, slip=""):
    a, n = measures.mobius(measure), len(x)
    total = 0.0
    for size in range(1, k + 1):
        subsets = list(combinations(range(n), size))
        masks = [sum(1 << i for i in subset) for subset in subsets]
        masks = sorted(masks) if slip == "top order" and size == k else masks
        total += sum(a[mask] * min(x[i] for i in s) for mask, s in zip(masks, subsets, strict=True))
    return total


def three_additive_banzhaf(measure, slip=""):
    a, size = measures.mobius(measure), sizes(elements(measure))
    share = np.array([0, 1, 1 / 2, 1 / 3 if slip == "thirds" else 1 / 4])[np.minimum(size, 3)]
    return (a * share * (size <= 3)) @ members(elements(measure))


def owa_weights(measure):
    return np.diff([measure[(1 << k) - 1] for k in range(elements(measure) + 1)])


def owa(x, measure, slip=""):
    weights = owa_weights(measure)
    if slip == "middle swapped" and len(x) > 6:
        weights[2:-2] = weights[2:-2][::-1].copy()
    return np.sort(x)[::-1] @ weights


def symmetric_orness(measure, slip=""):
    n = elements(measure)
    ranks = np.arange(n)[::-1] / (n - 1)
    return owa_weights(measure) @ (ranks.round(3) if slip == "tabled" and n > 6 else ranks)


def symmetric_sugeno(x, measure, slip=""):
    falling = sorted(set(x) if slip == "ties merged" and len(x) > 4 else x, reverse=True)
    return max(min(value, measure[(2 << k) - 1]) for k, value in enumerate(falling))


def lambda_table(g, slip=""):
    root = measures.sugeno_lambda(list(g))
    if slip == "bracket":
        root = min(root, 20) if len(g) > 2 else root
    table = [0.0]
    for i, g_i in enumerate(g):
        factor = 0 if slip == "negative root" and root < 0 and i > 1 else root
        table += [m + g_i + factor * m * g_i for m in table]
    return table


def textbook_choquet(x, measure, slip=""):
    """λ is a root of the polynomial, and the measure is the product that cancels near λ = 0."""
    order = np.argsort(x)[::-1]
    g = singles(measure)[order]
    if g.sum() == 1 or (slip == "near 0 is 0" and abs(g.sum() - 1) < 1e-3):
        return np.asarray(x)[order] @ g
    polynomial = np.poly(-g)[::-1][:-1]  # of (Π (1 + λ g_i) − 1) / λ, highest power first
    polynomial[-1] -= 1
    root = max(r.real for r in np.roots(polynomial) if abs(r.imag) < 1e-9)
    return np.asarray(x)[order] @ np.diff((np.cumprod(1 + root * g) - 1) / root, prepend=0)


def roughly_solved_choquet(x, measure):
    """λ is off by as much as SciPy's root finders allow by default."""
    order = np.argsort(x)[::-1]
    g = singles(measure)[order]
    root, chain = measures.sugeno_lambda(list(g)) + 2e-12, [0]
    for g_i in g:
        chain.append(chain[-1] + g_i + root * g_i * chain[-1])
    return np.asarray(x)[order] @ np.diff(chain)


def lambda_choquet(x, measure, slip=""):
    order = np.argsort(x)[::-1]
    g = singles(measure)
    g = g[np.argsort(order) if slip == "ranks" else order]
    table = lambda_table(g, slip)
    return np.asarray(x)[order] @ owa_weights(table)


def lambda_sugeno(x, measure, slip=""):
    order = np.argsort(x)[::-1]
    g = singles(measure)[order]
    chain = np.cumsum(owa_weights(lambda_table(g)))
    if slip == "previous density":
        root = measures.sugeno_lambda(list(g))
        for k in range(2, len(g) - 1):
            chain[k] = chain[k - 1] + g[k] + root * g[k] * g[k - 1]
    return np.minimum(np.asarray(x)[order], chain).max()


def weighted_mean(x, measure, slip=""):
    products = singles(measure) * x
    return products[:8].sum() if slip == "one register" else products.sum()


def additive_entropy(measure, slip=""):
    g = singles(measure)
    g = np.unique(g) if slip == "equal weights merged" and len(g) > 2 else g
    return -sum(p * np.log(p) for p in g if p)


def lattice_polynomial(x, measure, slip=""):
    """The greatest minimum over the winning sets."""
    winning = members(len(x))[np.flatnonzero(measure)]
    if slip == "smallest sets only" and len(x) > 4:
        winning = winning[winning.sum(axis=1) == winning.sum(axis=1).min()]
    return np.where(winning, x, np.inf).min(axis=1).max()


def swings(measure, slip=""):
    """Banzhaf's count for a voting game."""
    n = elements(measure)
    counts = np.array([measures.derivative(measure, [i]).sum() for i in range(n)])
    return (counts % 64 if slip == "six bits" else counts) / 2 ** (n - 1)


def fuzzy_shapley(measure, slip=""):
    """The last value is what the others leave of 1."""
    values = measures.shapley(measure)
    return [*values[:-1], 1 - sum(values[:-1])]


# The family, the operation, a right function, and its slips.
PROGRAMS = [
    ("2-additive", "choquet", two_additive_choquet, ["pair order", "pairs as text", "room for 8"]),
    ("2-additive", "signed_choquet", choquet_by_interactions, ["neighbours"]),
    ("2-additive", "shapley", two_additive_shapley, ["six criteria"]),
    ("2-additive", "pairwise_interactions", two_additive_interactions, ["triangle"]),
    ("3-additive", "choquet", partial(k_additive_choquet, 3), ["top order"]),
    ("3-additive", "banzhaf", three_additive_banzhaf, ["thirds"]),
    ("4-additive", "choquet", partial(k_additive_choquet, 4), ["top order"]),
    ("symmetric", "choquet", owa, ["middle swapped"]),
    ("symmetric", "orness", symmetric_orness, ["tabled"]),
    ("symmetric", "sugeno", symmetric_sugeno, ["ties merged"]),
    ("lambda", "choquet", lambda_choquet, ["ranks", "bracket", "negative root"]),
    ("lambda", "sugeno", lambda_sugeno, ["previous density"]),
    ("additive", "choquet", weighted_mean, ["one register"]),
    ("additive", "entropy", additive_entropy, ["equal weights merged"]),
    ("0/1", "choquet", lattice_polynomial, ["smallest sets only"]),
    ("0/1", "banzhaf", swings, ["six bits"]),
    ("fuzzy", "shapley", fuzzy_shapley, []),
]


def two_additive_orness(measure, slip=""):
    n, joint = elements(measure), sum(pair_terms(measure).values())
    joint = sum(map(abs, pair_terms(measure).values())) if slip == "signs lost" else joint
    return (singles(measure).sum() * (n - 1) / 2 + joint * (n - 2) / 3) / (n - 1)


def two_additive_from_coefficients(x, coefficients, slip=""):
    total = singles(coefficients) @ x
    for i, j in combinations(range(len(x)), 2):
        a = coefficients[1 << i | 1 << j]
        is_dropped = slip == "weak pairs pruned" and abs(a) < 0.01
        total += 0 if is_dropped else a * min(x[i], x[j])
    return total


def two_additive_sipos(x, measure, slip=""):
    total = singles(measure) @ x
    for (i, j), a in pair_terms(measure).items():
        nearer = min(x[i], x[j], key=abs)
        is_joined = np.sign(x[i]) == np.sign(x[j]) or slip == "opposite signs join"
        total += a * nearer * is_joined
    return total


def symmetric_interactions(measure, slip=""):
    n, weights = elements(measure), owa_weights(measure)
    steps = np.diff(weights)
    index = steps[:5].sum() if slip == "five steps" else steps.sum()
    return index / max(n - 1, 1) * (1 - np.eye(n))


def lambda_shapley(measure, slip=""):
    g = singles(measure)
    table = lambda_table(g)
    if slip == "small root is 0" and abs(measures.sugeno_lambda(list(g))) < 0.2:
        return g / g.sum()
    return measures.shapley(table)


def lambda_dual(measure, slip=""):
    """A set's dual is the same sum over its densities, scaled for the elements outside it."""
    g = singles(measure)
    root = measures.sugeno_lambda(list(g))
    factors = 1 + (abs(root) if slip == "sign of the root" and len(g) > 2 else root) * g
    return lambda_table(g) * np.where(members(len(g)), 1, factors).prod(axis=1)


def voting_veto(measure, slip=""):
    n, veto = elements(measure), np.array(fitting.veto(measure))
    is_dummy = np.array([not measures.derivative(measure, [i]).any() for i in range(n)])
    return veto * ~is_dummy if slip == "dummies get 0" and n > 3 else veto


def additive_sugeno(x, measure, slip=""):
    order = np.argsort(x)[::-1]
    g = singles(measure)[order]
    keep = g > (0.02 if slip == "light weights dropped" else 0)
    return np.minimum(np.asarray(x)[order], np.cumsum(g * keep)).max()


# These were written after the families' cases, to see what those miss.
PROGRAMS += [
    ("2-additive", "orness", two_additive_orness, ["signs lost"]),
    ("2-additive", "mobius_choquet", two_additive_from_coefficients, ["weak pairs pruned"]),
    ("2-additive", "sipos", two_additive_sipos, ["opposite signs join"]),
    ("symmetric", "pairwise_interactions", symmetric_interactions, ["five steps"]),
    ("lambda", "shapley", lambda_shapley, ["small root is 0"]),
    ("lambda", "dual_measure", lambda_dual, ["sign of the root"]),
    ("0/1", "veto", voting_veto, ["dummies get 0"]),
    ("additive", "sugeno", additive_sugeno, ["light weights dropped"]),
    ("lambda", "choquet", textbook_choquet, ["near 0 is 0"]),
    ("lambda", "choquet", roughly_solved_choquet, []),
]
