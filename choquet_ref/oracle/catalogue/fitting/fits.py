"""Clauses 15.8 and 15.9: one best fit, and the judging of any other by validity and objective."""

import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, Final

import numpy as np

from choquet_ref._core.checks import InputError, require, same_length, whole
from choquet_ref._core.subsets import (
    MobiusMeasure,
    covering_pairs,
    subset_of,
    subset_text,
    tabulate,
)
from choquet_ref.fitting import problem as aims
from choquet_ref.fitting.conflicts import Trial
from choquet_ref.fitting.monotonicity import family
from choquet_ref.fitting.optimum import optimum
from choquet_ref.fitting.problem import OBJECTIVES, Objective, Problem, as_mobius, require_needs
from choquet_ref.fitting.program import FitError
from choquet_ref.fitting.result import value_array
from choquet_ref.identification import Constraint, require_constraint, shortfalls
from choquet_ref.integrals import mobius_choquet
from choquet_ref.measures import k_additive_subsets
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.fitting import problems
from choquet_ref.oracle.catalogue.fitting.active_set import shortest
from choquet_ref.oracle.checking.expectation import Fault, discrepancy
from choquet_ref.oracle.declaring import Args, Json, Source, Values, inputs

_MOST_CRITERIA: Final = 12
_MOST_UNKNOWNS: Final = 128
_MOST_CONSTRAINTS: Final = 1100
_LARGEST: Final = int(sys.float_info.max)  # a tolerance that leaves only the shape to be checked
_DECIMALS: Final = 11  # so that the vectors do not depend on a platform's last bits

_SCALES: Final[dict[Objective, Callable[[Any], float]]] = {
    aims.LEAST_SQUARES: lambda p: np.square(np.ptp(np.column_stack([p.x, p.y]), axis=1)).sum(),
    aims.MARGIN: lambda p: np.ptp(p.x),
    aims.VARIANCE: lambda p: 1,
    aims.NEAREST: lambda p: 1,
}


def best_fit(**args: Any) -> list[float] | None:
    """The coefficients of a measure that is proved optimal, or None if none is proved to exist."""
    try:
        best = optimum(*_problem(**args), shortest)
    except FitError:
        raise InputError("the problem is too near a tie to be judged") from None
    if isinstance(best, Trial):
        return None
    return [round(float(a), _DECIMALS) + 0.0 for a in best.measure.coefficients]


def judge(actual: Json, *, expected: Json, precision: d.Precision, **args: Any) -> Fault | None:
    """What is wrong with a fit. A refutation needs only `expected`, a measure that does better."""
    problem, objective = _problem(**args)
    tolerance, measures = max(1e-6, 2**10 * float(precision.roundoff)), problem.measures
    if actual is None:
        reason = "it says that no measure meets the constraints, but the expected one does"
        return None if expected is None else Fault("wrong value", reason)
    if fault := discrepancy([Fraction(0)] * len(measures.subsets), _LARGEST, actual):
        return fault
    if (largest := max(map(abs, actual))) > 10**6:
        return Fault("wrong value", f"no fuzzy measure has a coefficient of {float(largest):.2g}")
    total = math.fsum(actual)
    if abs(total - 1) > tolerance:
        return Fault("wrong value", f"not normalised: the coefficients sum to {total:.9g}, not 1")
    measure = MobiusMeasure(measures.n, measures.subsets, tuple(float(a) / total for a in actual))
    complaint = _falls(measure, tolerance) or _misses(problem, measure, tolerance)
    if complaint and expected is None:
        complaint += "; no measure meets all the constraints, so the result is null"
    if not complaint and expected is not None:
        best = replace(measure, coefficients=tuple(map(float, expected)))
        complaint = _lags(problem, objective, measure, best, tolerance)
    return Fault("wrong value", complaint) if complaint else None


def _falls(measure: MobiusMeasure, tolerance: float) -> str:
    m = tabulate(measure)
    fall, a, b = max((m[a] - m[b], a, b) for a, b in covering_pairs(len(m)))
    smaller, larger = (f"m({subset_text(subset_of(s))}) = {m[s]:.9g}" for s in (a, b))
    return f"not monotone: {smaller} is above {larger}" if fall > tolerance else ""


def _misses(problem: Problem, measure: MobiusMeasure, tolerance: float) -> str:
    missed = shortfalls(problem.x.tolist(), problem.constraints, measure)
    for i, (c, shortfall) in enumerate(zip(problem.constraints, missed, strict=True)):
        if shortfall > tolerance * (np.abs(problem.x).max() if c.quantity == "score" else 1):
            return f"constraint {i} is missed by {shortfall:.2g}"
    return ""


def _lags(
    problem: Problem,
    objective: Objective,
    measure: MobiusMeasure,
    best: MobiusMeasure,
    tolerance: float,
) -> str:
    value, optimal = objective.value(problem, measure), objective.value(problem, best)
    lag = optimal - value if objective is aims.MARGIN else value - optimal
    allowed = tolerance * _SCALES[objective](problem)
    return (
        f"not optimal: its {objective.title} is {value:.9g}, but {optimal:.9g} can be reached, "
        f"and {allowed:.2g} is allowed; did the search stop early?"
        if lag > allowed
        else ""
    )


def _problem(
    x: Sequence[Values],
    k: int,
    objective: str = aims.LEAST_SQUARES.name,
    y: Values | None = None,
    target: Values | None = None,
    constraints: Sequence[Constraint] = (),
) -> tuple[Problem, Objective]:
    rows = value_array("x", x, 2)
    n = whole("the number of criteria", rows.shape[1], 2, _MOST_CRITERIA)
    subsets = k_additive_subsets(n, k)
    whole("the number of coefficients", len(subsets), 1, _MOST_UNKNOWNS)
    whole("the number of constraints", len(constraints), 0, _MOST_CONSTRAINTS)
    for c in constraints:
        require_constraint(c, len(rows), n)
        value_array("the bounds", [c.low or 0, c.high or 0], 1)
    if y is not None:
        same_length(x=rows, y=y)
    require(target is None or len(target) == 1 << n, f"the target must be over {n} criteria")
    problem = Problem(
        rows,
        family(n, subsets),
        tuple(constraints),
        None if y is None else value_array("y", y, 1),
        None if target is None else as_mobius(target),
    )
    require_needs(problem, OBJECTIVES[objective])
    return problem, OBJECTIVES[objective]


_K: Final = d.Whole(1, 12)
# Every vector has a single optimum, so a reader of the files can compare coefficients.
_JUDGED: Final = d.Bound("none; clause 15.8 says how a fit is judged", lambda **_: 2**43)


def _shape(source: Source) -> tuple[list[list[float]], int]:
    """Rows and k. There are often fewer rows than unknowns."""
    usual = 4 if source.one_in(6) else source.integer(2, 3)
    n = source.size("criteria", usual, sizes={5: 2, 7: 1})
    count = source.size("rows", source.integer(1, 8), sizes={36: 1, 263: 1, 1030: 1})
    if source.stretched == "criteria":
        return problems.alternatives(source, 12 * n, n), source.integer(2, 3 if n == 5 else 2)
    return problems.alternatives(source, count, n), source.integer(1, n)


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
    y = _scores(source, x, problems.hidden_measure(source, len(x[0]), k))
    return problems.at_any_scale(source, {"x": x, "y": y, "k": k})


def _constrained_inputs(source: Source) -> Args:
    objective = source.choice(list(OBJECTIVES))
    x, k = _shape(source)
    n, count = len(x[0]), source.size("constraints", source.integer(1, 4), sizes={36: 1, 263: 1})
    hidden = partial(problems.hidden_measure, source, n, k)
    constraints = problems.constraints_met_by(source, x, hidden(), count)
    if source.one_in(8):
        first = constraints[0]
        constraints.append(
            problems.prefer(first["second"][0], first["first"][0], 0.125 - first["low"])
        )
    y = _scores(source, x, hidden()) if objective == "least_squares" else None
    target = inputs.grid_measure(source, n) if objective == "nearest" else None
    args = {"x": x, "k": k, "objective": objective, "constraints": constraints}
    return problems.at_any_scale(source, args | {"y": y, "target": target})


_fit: Final = partial(d.Operation, reference=best_fit, bound=_JUDGED, judge=judge)

OPERATIONS: Final = (
    _fit(
        name="least_squares_fit",
        clause="15.8",
        summary="The Möbius coefficients of a k-additive fuzzy measure with least squared error.",
        arguments={"x": problems.ROWS, "y": problems.SCORES, "k": _K},
        result=d.Listed(d.REAL),
        inputs=_least_squares_inputs,
    ),
    _fit(
        name="constrained_fit",
        clause="15.9",
        summary="The same for any objective, under constraints; null if no measure meets them.",
        arguments={
            "x": problems.ROWS,
            "k": _K,
            "objective": d.Name(tuple(OBJECTIVES)),
            "constraints": problems.CONSTRAINTS,
            "y": d.Nullable(problems.SCORES),
            "target": d.Nullable(d.FUZZY_MEASURE),
        },
        result=d.Nullable(d.Listed(d.REAL)),
        inputs=_constrained_inputs,
        defaults={"constraints": [], "y": None, "target": None},
    ),
)
