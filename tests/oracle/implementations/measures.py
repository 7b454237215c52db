"""Chapters 1 and 9. A table is mostly a cube with an axis for each element."""

import math
from itertools import combinations

import numpy as np

from tests.oracle.implementations.search import permutation, uniforms


def elements(table):
    return len(table).bit_length() - 1


def members(n):
    """Row A says which elements are in A."""
    return np.arange(2**n)[:, None] >> np.arange(n) & 1 == 1


def sizes(n):
    return members(n).sum(axis=1)


def cube(table):
    return np.array(table).reshape([2] * elements(table), order="F")


def flat(array):
    return array.ravel(order="F")


def epsilon(table):
    return 1e-6 if np.array(table).dtype == np.float32 else 1e-10


def measure_value(measure, subset):
    return cube(measure)[tuple(int(i in subset) for i in range(elements(measure)))]


def is_fuzzy_measure(measure):
    rises = all(np.diff(cube(measure), axis=i).min() >= 0 for i in range(elements(measure)))
    return bool(rises and measure[0] == 0 and measure[-1] == 1)


def is_additive(measure):
    n = elements(measure)
    sums = members(n) @ np.array([measure[2**i] for i in range(n)])
    return np.abs(sums - measure).max() <= epsilon(measure) * np.abs(measure).max()


def is_symmetric(measure):
    n = elements(measure)
    return all(np.ptp(np.array(measure)[sizes(n) == k]) == 0 for k in range(1, n))


def cardinality_measure(n):
    return members(n) @ np.full(n, 1 / n)


def dirac_measure(n, element):
    return members(n)[:, element] * 1.0


def order_statistic_measure(n, position):
    return np.sort(members(n), axis=1)[:, position - 1] * 1.0


def median_position(n):
    return (n + 1) // 2 if n % 2 else n // 2 + 1


def weighted_mean_measure(weights):
    return members(len(weights)) @ np.array(weights)


def owa_measure(weights):
    return np.sort(members(len(weights)), axis=1)[:, ::-1] @ np.array(weights)


def power_measure(n, q):
    return [np.exp(q * np.log(type(q)(k) / n)) if k else 0.0 for k in sizes(n).tolist()]


def mobius(measure):
    a = cube(measure)
    for axis in range(a.ndim):
        a = np.diff(a, axis=axis, prepend=a.dtype.type(0))
    return flat(a)


def subsets_of(a):
    b = a
    while b:
        yield b
        b = b - 1 & a
    yield 0


def mobius_by_inclusion_exclusion(measure):
    return [
        sum((-1) ** (a - b).bit_count() * measure[b] for b in subsets_of(a))
        for a in range(len(measure))
    ]


def zeta(coefficients):
    return [sum(coefficients[b] for b in subsets_of(a)) for a in range(len(coefficients))]


def dual_measure(measure):
    return 1 - np.flip(measure)


def dual_set_function(measure):
    return measure[-1] - np.flip(measure)


def masks_by_size(n):
    return [sum(2**i for i in s) for k in range(n + 1) for s in combinations(range(n), k)]


def to_cardinality_order(values):
    return np.array(values)[masks_by_size(elements(values))]


def from_cardinality_order(values):
    return np.array(values)[np.argsort(masks_by_size(elements(values)))]


def additivity_order(measure):
    present = np.abs(mobius(measure)) > epsilon(measure)
    return sizes(elements(measure))[present].max(initial=0)


def is_k_additive(measure, k):
    beyond = mobius(measure)[sizes(elements(measure)) > k]
    return np.all(np.abs(beyond) <= epsilon(measure))


def is_submodular(measure):
    m, pairs = cube(measure), combinations(range(elements(measure)), 2)
    return all(np.diff(np.diff(m, axis=i), axis=j).max() <= epsilon(measure) for i, j in pairs)


def is_supermodular(measure):
    return is_submodular([-value for value in measure])


def shapley(measure):
    n, a = elements(measure), mobius(measure)
    return (a[1:] / sizes(n)[1:].astype(a.dtype)) @ members(n)[1:]


def derivative(measure, subset):
    """What the subset adds, by inclusion and exclusion, to each set of the other elements."""
    m = cube(measure)
    for i in subset:
        m = np.diff(m, axis=i)
    return flat(m)


def chain_weights(n):
    """For each set of n elements, the share of the orders of n + 1 that put it before the last."""
    return np.array([1 / ((n + 1) * math.comb(n, k)) for k in range(n + 1)])[sizes(n)]


def shapley_by_marginals(measure):
    n = elements(measure)
    return [chain_weights(n - 1) @ derivative(measure, [i]) for i in range(n)]


def banzhaf(measure):
    n, a = elements(measure), mobius(measure)
    return (a / (2.0 ** (sizes(n) - 1)).astype(a.dtype)) @ members(n)


def interaction_indices(measure):
    n, table = elements(measure), np.array(measure)
    weights = [chain_weights(n - k) for k in range(n + 1)]
    return [weights[row.sum()] @ derivative(table, np.flatnonzero(row)) for row in members(n)]


def pairwise_interactions(measure):
    n = elements(measure)
    index = np.zeros((n, n))
    for i, j in combinations(range(n), 2):
        index[i, j] = index[j, i] = chain_weights(n - 2) @ derivative(measure, [i, j])
    return index


def banzhaf_interaction_indices(measure):
    table = np.array(measure)
    return [derivative(table, np.flatnonzero(row)).mean() for row in members(elements(measure))]


def orness(measure):
    n, a = elements(measure), mobius(measure)
    return a @ ((n - sizes(n)) / (sizes(n) + 1)).astype(a.dtype) / (n - 1)


def entropy(measure):
    n = elements(measure)
    gains = np.array([derivative(measure, [i]) for i in range(n)])
    return -(gains * np.log(np.where(gains > 0, gains, 1)) @ chain_weights(n - 1)).sum()


def sugeno_lambda(densities):
    """Bisection on the measure of the whole set, which rises with λ."""

    def whole(lam):
        m = 0
        for g in densities:
            m += g + lam * g * m
        return m

    if whole(0) == 1:
        return 0.0
    if max(densities) == 1:
        return -1.0
    low, high = (-1.0, 0.0) if whole(0) > 1 else (0.0, 1.0)
    while whole(high) < 1:
        low, high = high, 2 * high
    while low < (middle := (low + high) / 2) < high:
        low, high = (middle, high) if whole(middle) < 1 else (low, middle)
    return high


def lambda_measure(densities):
    lam, g = sugeno_lambda(densities), np.array(densities)
    if abs(lam) < 1e-20:
        return members(len(g)) @ g
    return np.expm1(np.where(members(len(g)), np.log1p(lam * g), 0).sum(axis=1)) / lam


def measure_from_draws(draws):
    m = cube([0, *draws, 1])
    for element in range(m.ndim):
        m = np.sort(m, axis=element)
    return flat(m)


def random_measure(n, seed):
    m = cube([0, *uniforms(seed, 2**n - 2)["draws"], 1])
    for element in permutation(uniforms(seed, 2**n + n - 3)["draws"][2**n - 2 :]):
        m = np.sort(m, axis=element)
    return flat(m)


VARIANTS = {
    "mobius": [mobius_by_inclusion_exclusion],
    "shapley": [shapley_by_marginals],
}
