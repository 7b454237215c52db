"""Chapters 3 to 5, from triangles with three corners each, as most libraries have them."""

from functools import cache

import numpy as np


def corners(partition):
    low, high, labels = partition["low"], partition["high"], partition["labels"]
    step = (high - low) / (labels - 1)
    return [(low + (k - 1) * step, low + k * step, low + (k + 1) * step) for k in range(labels)]


def triangle(x, left, peak, right):
    if x <= left or x >= right:
        return 0
    return (x - left) / (peak - left) if x < peak else (right - x) / (right - peak)


def memberships(x, partition):
    if partition["low"] == partition["high"]:
        return [1] + [0] * (partition["labels"] - 1)
    x = min(max(x, partition["low"]), partition["high"])
    return [triangle(x, *three) for three in corners(partition)]


def memberships_by_interpolation(x, partition):
    low, high, labels = partition["low"], partition["high"], partition["labels"]
    peaks = np.linspace(low, high, labels)
    return [np.interp(x, peaks, row) if high > low else row[0] for row in np.eye(labels)]


def fuzzify(x, partition):
    def snapped(degree):
        return next((mark for mark in (0, 0.5, 1) if abs(degree - mark) <= 1e-9), degree)

    return [snapped(degree) for degree in memberships(x, partition)]


def best_label(x, partition):
    """It knows nothing of ε, so rounding settles a crossing."""
    return np.argmax(memberships(x, partition))


def best_label_by_nearest_peak(x, partition):
    x = np.clip(x, partition["low"], partition["high"])
    return np.argmin([abs(x - peak) for _, peak, _ in corners(partition)])


def matching_degree(example, antecedent, partitions, tnorm):
    return joined(list(map(memberships, example, partitions)), antecedent, tnorm)


def short_matching_degree(example, antecedent, partitions, tnorm):
    """An attribute that is left out gets a further label, in which everything lies."""
    padded = [[*memberships(x, p), 1] for x, p in zip(example, partitions, strict=True)]
    return joined(padded, [-1 if label is None else label for label in antecedent], tnorm)


def joined(fuzzy, antecedent, tnorm):
    cells = zip(fuzzy, antecedent, strict=True)
    degrees = [mu[label] for mu, label in cells]
    return np.prod(degrees) if tnorm == "product" else min(degrees)


def chi_antecedent(example, partitions):
    return [int(best_label(x, p)) for x, p in zip(example, partitions, strict=True)]


def certainty_factor(matching, classes, consequent):
    return np.array(matching) / np.sum(matching) @ np.equal(classes, consequent)


def penalised_certainty_factor(matching, classes, consequent):
    return 2 * certainty_factor(matching, classes, consequent) - 1


def resolve_conflicts(candidates):
    best = {}
    for rule in sorted(candidates, key=lambda rule: rule["consequent"]):
        key = tuple(rule["antecedent"])
        if key not in best or rule["weight"] > best[key]["weight"]:
            best[key] = rule
    return [best[key] for key in sorted(best) if best[key]["weight"] > 0]


def chi_rules(examples, classes, partitions, tnorm):
    candidates = []
    fuzzy = [list(map(memberships, x, partitions)) for x in examples]
    matches = cache(lambda *region: [joined(row, region, tnorm) for row in fuzzy])
    for example, k in zip(examples, classes, strict=True):
        region = chi_antecedent(example, partitions)
        matching = np.array(matches(*region))
        own, total = matching[np.equal(classes, k)].sum(), matching.sum()
        weight = (own - (total - own)) / total
        candidates.append({"antecedent": region, "consequent": k, "weight": weight})
    return resolve_conflicts(candidates)


def association_degree(matching, weight):
    return np.dot(weight, matching)


def aggregate(values, method, q, weights):
    n, falling = len(values), np.sort(values)[::-1]
    if method == "max":
        return falling[0]
    if method == "ac":
        return np.sum(values)
    if method == "card":
        return np.mean(values)
    if method == "dirac":
        return falling[(n - 1) // 2]
    if method == "wmean":
        return np.average(values, weights=weights[:n])
    if method == "owa":
        return np.average(falling, weights=weights[:n])
    return falling @ np.diff(np.linspace(0, 1, n + 1, dtype=falling.dtype) ** q)


def soundness_degree(associations, method, q, weights):
    fired = [b for b in associations if b > 0]
    return aggregate(fired, method, q, weights) if fired else 0


def winning_class(scores):
    """It knows nothing of ε, so rounding settles a near tie."""
    return np.argmax(scores) if max(scores) > 0 else None


def class_scores(example, rules, partitions, tnorm, method, exponents, weights):
    degrees = [[] for _ in exponents]
    for rule in rules:
        matching = matching_degree(example, rule["antecedent"], partitions, tnorm)
        degrees[rule["consequent"]].append(matching * rule["weight"])
    return [soundness_degree(b, method, exponents[k], weights) for k, b in enumerate(degrees)]


def classify(*arguments):
    return winning_class(class_scores(*arguments))


def gene_exponent(gene):
    return min(gene, 1) / min(2 - gene, 1)


VARIANTS = {
    "memberships": [memberships_by_interpolation],
    "best_label": [best_label_by_nearest_peak],
}
