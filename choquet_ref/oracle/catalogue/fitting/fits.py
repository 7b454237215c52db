"""Clauses 15.8 and 15.9: fits, which are judged and not compared."""

from typing import Final

from choquet_ref._core.subsets import MobiusMeasure
from choquet_ref.fitting.problem import OBJECTIVES
from choquet_ref.integrals import mobius_choquet
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.fitting.judging import best_fit, judge
from choquet_ref.oracle.catalogue.fitting.problems import (
    CONSTRAINT_REACH,
    CONSTRAINTS,
    ROWS,
    SCORES,
    alternatives,
    at_any_scale,
    constraints_met_by,
    hidden_measure,
    prefer,
)
from choquet_ref.oracle.declaring import Args, Source, inputs

_K: Final = d.Whole(1, 12)
# Every vector has a single optimum, so a reader of the files can compare coefficients.
_JUDGED: Final = d.Bound("none; clause 15.8 says how a fit is judged", lambda **_: 2**43)
# The program that is checked may list all n · 2^(n − 1) rows of monotonicity.
_REACH: Final = {"x[]": 7, "k": 3}


def _shape(source: Source) -> tuple[list[list[float]], int]:
    """Rows and k. There are often fewer rows than unknowns."""
    usual = 4 if source.one_in(6) else source.integer(2, 3)
    n = source.size("criteria", usual, sizes={5: 2, 7: 1})
    count = source.size("rows", source.integer(1, 8), sizes={36: 1, 263: 1, 1030: 1})
    if source.stretched == "criteria":
        return alternatives(source, 12 * n, n), source.integer(2, 3 if n == 5 else 2)
    return alternatives(source, count, n), source.integer(1, n)


def _scores(source: Source, x: list[list[float]], measure: MobiusMeasure) -> list[float]:
    """Those of the measure, with noise, or with a pull towards one that is not a fuzzy measure."""
    exact = [float(mobius_choquet(row, measure)) for row in x]
    noise = inputs.grid(source, len(x), -1, 1)
    match source.integer(2 if source.stretched else 0, 3):
        case 0:
            return exact
        case 1:
            return [value * 1.5 for value in exact]
        case 2:
            return [value + e / 4 for value, e in zip(exact, noise, strict=True)]
    # Here the last criterion harms when all the others are high, and only then.
    harms = (max(0, min(row[:-1]) - row[-1]) for row in x)
    return [v + 2 * harm + e / 16 for v, harm, e in zip(exact, harms, noise, strict=True)]


def _least_squares_inputs(source: Source) -> Args:
    x, k = _shape(source)
    y = _scores(source, x, hidden_measure(source, len(x[0]), k))
    return at_any_scale(source, {"x": x, "y": y, "k": k})


def _constrained_inputs(source: Source) -> Args:
    objective = source.choice(list(OBJECTIVES))
    x, k = _shape(source)
    n, count = len(x[0]), source.size("constraints", source.integer(1, 4), sizes={36: 1, 263: 1})
    constraints = constraints_met_by(source, x, hidden_measure(source, n, k), count)
    if source.one_in(8):
        first = constraints[0]
        constraints.append(prefer(first["second"][0], first["first"][0], 0.125 - first["low"]))
    y = _scores(source, x, hidden_measure(source, n, k)) if objective == "least_squares" else None
    target = inputs.grid_measure(source, n) if objective == "nearest" else None
    args = {"x": x, "k": k, "objective": objective, "constraints": constraints}
    return at_any_scale(source, args | {"y": y, "target": target})


OPERATIONS: Final = (
    d.Operation(
        name="least_squares_fit",
        clause="15.8",
        summary="The Möbius coefficients of a k-additive fuzzy measure with least squared error.",
        arguments={"x": ROWS, "y": SCORES, "k": _K},
        result=d.Listed(d.REAL),
        reference=best_fit,
        bound=_JUDGED,
        judge=judge,
        inputs=_least_squares_inputs,
        reach=_REACH,
    ),
    d.Operation(
        name="constrained_fit",
        clause="15.9",
        summary="The same for any objective, under constraints; null if no measure meets them.",
        arguments={
            "x": ROWS,
            "k": _K,
            "objective": d.Name(tuple(OBJECTIVES)),
            "constraints": CONSTRAINTS,
            "y": d.Nullable(SCORES),
            "target": d.Nullable(d.FUZZY_MEASURE),
        },
        result=d.Nullable(d.Listed(d.REAL)),
        reference=best_fit,
        bound=_JUDGED,
        judge=judge,
        inputs=_constrained_inputs,
        reach=_REACH | CONSTRAINT_REACH | {"target": 5},
        defaults={"constraints": [], "y": None, "target": None},
    ),
)
