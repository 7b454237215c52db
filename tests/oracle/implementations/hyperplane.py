"""Chapter 7, apart from its integrals."""

from itertools import combinations

import numpy as np

from tests.oracle.implementations.measures import members


def is_signed_measure(measure):
    return not measure[0]


def is_regular(measure):
    return bool(measure[0] == 0 and abs(max(max(measure), -min(measure)) - 1) < 1e-12)


def sparse_table(n, subsets, coefficients):
    holds = np.array([members(n)[:, subset].all(axis=1) for subset in subsets])
    return np.array(coefficients) @ holds


def regular_coefficients(n, subsets, coefficients):
    a = np.array(coefficients)
    sums = [a[a > 0].sum(), a[a < 0].sum()] if n > 16 else sparse_table(n, subsets, a)
    return a / (np.abs(sums).max() or 1)


def k_additive_subsets(n, k):
    if n > 12:
        return [list(s) for size in range(1, k + 1) for s in combinations(range(n), size)]
    every = [np.flatnonzero(row).tolist() for row in members(n) if 0 < row.sum() <= k]
    return sorted(every, key=lambda subset: (len(subset), subset))


def measure_norm(measure):
    return np.linalg.norm(measure)


def signed_distance(projected, threshold, measure):
    return projected / measure_norm(measure) - threshold / measure_norm(measure)


def total_distance(upper, lower, threshold, measure):
    return (sum(upper) - sum(lower) + (len(lower) - len(upper)) * threshold) / measure_norm(measure)


def default_penalty(upper_count, lower_count):
    return 1 + max(upper_count, lower_count) - min(upper_count, lower_count)


def penalised_distance(upper, lower, threshold, measure, penalty):
    shortfall = sum(threshold - y for y in upper if y < threshold)
    shortfall += sum(y - threshold for y in lower if y > threshold)
    extra = (penalty - 1) * shortfall / measure_norm(measure)
    return total_distance(upper, lower, threshold, measure) - extra


def multiclass_distance(projections, classes, thresholds, measure, penalties):
    gaps = np.subtract.outer(projections, thresholds)
    margins = np.where(np.greater.outer(classes, range(len(thresholds))), gaps, -gaps)
    return np.minimum(margins, margins * penalties).sum() / measure_norm(measure)


def in_upper_class(projected, threshold):
    return projected - threshold >= 0


def interval_class(projected, thresholds):
    return np.searchsorted(thresholds, projected, side="right")


def normalised_hyperplane(measure, a, b, thresholds):
    size, stretch = np.abs(measure).max() or 1, np.abs(b).max() or 1
    measure, a = np.array(measure) / size, np.array(a) / stretch
    return {
        "measure": measure,
        "a": a - a.min(),
        "b": np.array(b) / stretch,
        "thresholds": np.array(thresholds) / size / stretch - a.min() * measure[-1],
    }


def centre_distance(upper, lower):
    return np.linalg.norm(np.mean(upper, axis=0) - np.mean(lower, axis=0))


def class_order(centres):
    p = np.array(centres)
    apart = np.square(p[:, None] - p).sum(axis=2)
    i, j = divmod(apart.argmax(), len(p))
    return np.argsort((p - p[i]) @ (p[j] - p[i]), kind="stable")


VARIANTS = {}
