"""Clause 16.1, with each span as a trapezoid in the attribute's own units."""

VARIANTS = {}


def _held(x, p, first, last):
    rise = (x - p[first - 1]) / (p[first] - p[first - 1]) if first > 0 else 1
    fall = (p[last + 1] - x) / (p[last + 1] - p[last]) if last + 1 < len(p) else 1
    return max(0, min(rise, fall, 1))


def sparse_scores(example, rules, peaks, constants):
    scores = list(constants)
    for rule in rules:
        spans = zip(example, peaks, rule["antecedent"], rule["last_labels"], strict=True)
        degrees = [_held(x, p, first, last) for x, p, first, last in spans if first is not None]
        scores[rule["consequent"]] += rule["weight"] * min(degrees)
    return scores
