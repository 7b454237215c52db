"""Clauses 7.19 and 7.20: the logistic loss, and the monotone fit, which is judged by that loss."""

import sys
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any, Final

import numpy as np

from choquet_ref._core.checks import degrees, number, require, same_length, whole
from choquet_ref._core.subsets import MobiusMeasure
from choquet_ref.batch.choquistic import IMPORTANCE_RIDGE, Sorting, Terms, as_terms, best_parameters
from choquet_ref.classifiers.hyperplane.ladder import STRONGEST_RIDGE, WEAKEST_RIDGE
from choquet_ref.classifiers.hyperplane.problem import MAX_ORDERED_CLASSES
from choquet_ref.hyperplane import logistic_loss
from choquet_ref.indices import shapley
from choquet_ref.integrals import mobius_choquet
from choquet_ref.measures import k_additive_subsets
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.checking.expectation import Fault, discrepancy
from choquet_ref.oracle.declaring import Args, Json, Source, Values, inputs

_CLASSES: Final = d.Listed(d.WHOLE, "rows")
_MOST_CRITERIA: Final = 16
_DECIMALS: Final = 7  # so that the vectors do not depend on a platform's last bits


def _line(source: Source) -> Args:
    count = source.size("thresholds", source.integer(1, 3), sizes=d.SLOW_SIZES)
    rows = source.size("rows", source.integer(1, 8), sizes=d.SLOW_SIZES)
    classes = [source.integer(0, count) for _ in range(rows - 1)]
    return {
        "projections": inputs.grid(source, rows, -2, 2),
        "classes": [*classes, inputs.late(source, count + 1)],
        "thresholds": sorted(inputs.grid(source, count, -2, 2)),
        "scale": source.choice((0.25, 1, 3, 40, 5000)),
    }


def _loss_units(projections: Values, thresholds: Values, scale: Fraction, **_: Any) -> Fraction:
    terms = len(projections) * len(thresholds)
    reach = max(map(abs, projections)) + max(map(abs, thresholds))
    return terms * (terms + 8) * (1 + scale * reach)


def _examples(source: Source) -> Args:
    """Classes by a merit with noise. It is often not monotone, so that the bounds are met."""
    n = source.size("criteria", source.integer(1, 4), sizes={5: 1, 7: 1})
    count = source.size("classes", source.integer(2, 4), sizes={13: 1})
    rows = source.size("rows", source.integer(count, 8 * count), sizes={36: 1, 263: 1, 1030: 1})
    x = [inputs.grid(source, n) for _ in range(12 * n if source.stretched == "criteria" else rows)]
    subsets = k_additive_subsets(n, 2)
    pairs = inputs.grid(source, len(subsets) - n, -1, 1)
    merit = MobiusMeasure(n, subsets, (*inputs.grid(source, n), *pairs))
    noisy = [mobius_choquet(row, merit) + source.integer(-8, 8) / 32 for row in x]
    ranks = np.argsort(np.argsort(noisy, kind="stable"))
    return {
        "x": x,
        "classes": (ranks * count // len(x)).tolist(),
        "k": 1 if source.one_in(4) and not source.stretched else 2,
        "ridge": source.choice((0, 2**-6, 0.25, 1, 8)),
    }


def _best_fit(x: Sequence[Values], classes: Sequence[int], k: int, ridge: Fraction) -> Json:
    same_length(x=x, classes=classes)
    rows = [degrees(f"x[{r}]", row) for r, row in enumerate(x)]
    require(len(set(map(len, rows))) == 1, "x needs one or more rows, all of one length")
    n = whole("the number of criteria", len(rows[0]), 1, _MOST_CRITERIA)
    top = whole("the highest class", max(classes), 1, MAX_ORDERED_CLASSES - 1)
    require(set(classes) == set(range(top + 1)), f"each class from 0 to {top} needs a row")
    require(0 <= number("ridge", ridge) <= STRONGEST_RIDGE, "ridge must be from 0 to 1e8")
    terms = Terms(n, k_additive_subsets(n, whole("k", k, 1, 2))[n:])
    sorting = Sorting(np.array(rows, dtype=float), np.array(classes), terms, np.ones(len(rows)))
    best = best_parameters(sorting, max(float(ridge), WEAKEST_RIDGE))
    weights, thresholds = np.split(best, [len(terms.ends)])
    found = {"coefficients": terms.coefficients(weights), "thresholds": np.sort(thresholds)}
    return {name: (values.round(_DECIMALS) + 0.0).tolist() for name, values in found.items()}


def _judge(actual: Json, *, expected: Json, precision: d.Precision, **args: Any) -> Fault | None:
    if fault := discrepancy(expected, int(sys.float_info.max), actual):  # only of the shape
        return fault
    size = max(1, *map(abs, actual["coefficients"]), *map(abs, actual["thresholds"]))
    if size > 10**50:
        return Fault("wrong value", "a parameter is past 1e50; did the fit diverge?")
    tolerance, measure = max(1e-6, 2**10 * float(precision.roundoff)), _measure(actual, **args)
    gains = as_terms(measure)[1][: measure.n]
    if gains.min() < -tolerance * size:
        reason = f"criterion {gains.argmin()} can lower the measure by {-gains.min():.6g}"
        return Fault("wrong value", f"not monotone: {reason}")
    if any(low - high > tolerance * size for low, high in pairwise(actual["thresholds"])):
        return Fault("wrong value", "the thresholds do not ascend")
    loss, least = _penalised_loss(actual, **args), _penalised_loss(expected, **args)
    allowed = tolerance * len(args["x"]) * len(expected["thresholds"])
    reason = (
        f"not optimal: its loss with the penalty is {loss:.9g}, but {least:.9g} can be reached, "
        f"and {allowed:.2g} is allowed"
    )
    return Fault("wrong value", reason) if loss - least > allowed else None


def _measure(fit: Json, x: Sequence[Values], k: int, **_: Any) -> MobiusMeasure:
    n = len(x[0])
    return MobiusMeasure(n, k_additive_subsets(n, k), tuple(map(float, fit["coefficients"])))


def _penalised_loss(
    fit: Json, x: Sequence[Values], classes: Sequence[int], k: int, ridge: Fraction
) -> float:
    measure, thresholds = _measure(fit, x, k), sorted(map(float, fit["thresholds"]))
    loss = logistic_loss([mobius_choquet(row, measure) for row in x], classes, thresholds, 1)
    interactions = sum(a * a for a in measure.coefficients[measure.n :])
    importances = sum(phi * phi for phi in shapley(measure))
    return float(loss + ridge * (interactions + IMPORTANCE_RIDGE * importances) / 2)


OPERATIONS: Final = (
    d.operation_of(
        logistic_loss,
        arguments={
            "projections": d.Listed(d.REAL, "rows"),
            "classes": _CLASSES,
            "thresholds": d.VECTOR,
            "scale": d.REAL,
        },
        bound=d.Bound("N(N + 8)(1 + s·max|ϒ| + s·max|B|), for N terms", _loss_units),
        inputs=_line,
    ),
    d.Operation(
        name="choquistic_fit",
        clause="7.20",
        summary="The monotone k-additive measure and the thresholds of least logistic loss with a "
        "ridge, both times the scale. `x` has a row for each example, and `k` is 1 or 2.",
        arguments={
            "x": d.matrix(d.REAL, "row", "attribute", "rows", "n"),
            "classes": _CLASSES,
            "k": d.Whole(1, 2),
            "ridge": d.REAL,
        },
        result=d.Record({"coefficients": d.Listed(d.REAL), "thresholds": d.Listed(d.REAL)}),
        reference=_best_fit,
        # Every vector has a single optimum, so a reader of the files can compare its numbers.
        bound=d.Bound("none; clause 7.20 says how a fit is judged", lambda **_: 2**43),
        judge=_judge,
        inputs=_examples,
    ),
)
