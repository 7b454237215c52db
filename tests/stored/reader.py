"""spec/models.md in exact arithmetic, with none of the package's loading or numpy code."""

import math
from contextlib import suppress
from fractions import Fraction

from choquet_ref.frm import class_scores, method_aggregation, winning_class
from choquet_ref.partitions import Partition
from choquet_ref.rules import Rule
from choquet_ref.variants.names import named_integral, named_tnorm


def classified(document, row, **functions):
    """The row's class, and its class scores or its projection. `functions` are the user's."""
    reader = {"rules": by_rules, "hyperplane": by_hyperplane}[document["kind"]]
    model = exact(document) | functions
    k, values = reader(model, columns(model, exact(row)))
    return None if k is None else document["classes"][k], [float(value) for value in values]


def probabilities(document, row):
    model = exact(document)
    (projection,) = by_hyperplane(model, columns(model, exact(row)))[1]
    odds = [model["scale"] * (projection - b) for b in model["thresholds"]]
    above = [1, *((1 + math.tanh(t / 2)) / 2 for t in odds), 0]
    by_class = {k: above[t] - above[t + 1] for t, k in enumerate(model["order"])}
    return [by_class.get(k, 0) for k in range(len(model["classes"]))]


def columns(model, row):
    """The numbers that the model reads. Version 1 has no fills, and reads the row itself."""
    if not model.get("fills"):
        return row
    cells = []
    for cell, values in zip(row, model["categories"] or [None] * len(row), strict=True):
        assert cell is not None or model["keeps_incomplete"]
        if values is None:
            cells.append(cell)
        elif model["kind"] == "rules":
            cells.append(index_of(cell, values))
        else:
            index = index_of(cell, values)
            cells += [None if index is None else int(j == index) for j in range(len(values))]
    return [fill if c is None else c for c, fill in zip(cells, model["fills"], strict=True)]


def index_of(cell, values):
    def meaning(text):
        with suppress(ValueError):
            return Fraction(text)
        return text.lower() if text.lower() in ("true", "false") else text

    if cell is None:
        return None
    alike = (j for j, value in enumerate(values) if meaning(value) == meaning(cell))
    return values.index(cell) if cell in values else next(alike, None)


def holds(newer, older):
    """Whether a JSON value is an older one, apart from fields that were added."""
    if isinstance(older, dict):
        return all(holds(newer[key], value) for key, value in older.items())
    if isinstance(older, list):
        return len(newer) == len(older) and all(map(holds, newer, older))
    return newer == older


def exact(value):
    if isinstance(value, dict):
        return {key: exact(item) for key, item in value.items()}
    if isinstance(value, list):
        return [exact(item) for item in value]
    return Fraction(value) if isinstance(value, float) else value


def by_rules(model, row):
    integral, tnorm = model["integral"], model["tnorm"]
    integral = integral if callable(integral) else named_integral(integral)
    scores = class_scores(
        row,
        [Rule(tuple(r["antecedent"]), r["consequent"], r["weight"]) for r in model["rules"]],
        [Partition(**partition) for partition in model["partitions"]],
        [
            method_aggregation(model["method"], q=q, weights=model["weights"], integral=integral)
            for q in model["exponents"] or [1] * len(model["classes"])
        ],
        tnorm if callable(tnorm) else named_tnorm(tnorm),
    )
    winner = winning_class(scores)
    return model["fallback"] if winner is None else winner, scores


def by_hyperplane(model, row):
    inputs = [
        a + b * (Fraction(x - low) / (high - low) if high > low else 0)
        for x, (low, high), a, b in zip(row, model["ranges"], model["a"], model["b"], strict=True)
    ]
    terms = zip(model["coefficients"], model["subsets"], strict=True)
    projection = sum(m * min(inputs[i] for i in subset) for m, subset in terms)
    return model["order"][sum(projection >= b for b in model["thresholds"])], [projection]
