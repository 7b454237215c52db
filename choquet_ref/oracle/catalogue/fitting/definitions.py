"""Clauses 15.1 to 15.7: the objectives and constraints of a fit, veto, favor and variance."""

from collections.abc import Callable, Sequence
from typing import Any, Final

from choquet_ref import identification
from choquet_ref._core.subsets import element_count
from choquet_ref.indices import favor, variance, veto
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.fitting import problems
from choquet_ref.oracle.catalogue.measures import tables
from choquet_ref.oracle.declaring import Args, Source, Values, inputs
from choquet_ref.properties import dual_measure

_ROW: Final = d.Whole(index_of="rows")
_PREFERENCES: Final = d.Listed(
    d.Record({"better": _ROW, "worse": _ROW, "threshold": d.REAL}, lambda **p: tuple(p.values())),
    "preferences",
)


def _measure(source: Source, most: int = 4) -> list[float]:
    n = source.size("elements", source.integer(2, most), sizes={9: 1})
    return (inputs.grid_measure if source.stretched else inputs.fuzzy_measure)(source, n)


def _scored(source: Source) -> Args:
    measure = _measure(source, most=3)
    count = source.size("rows", source.integer(1, 3), sizes={263: 1})
    return {
        "x": problems.alternatives(source, count, element_count(len(measure))),
        "measure": measure,
    }


def _error_inputs(source: Source) -> Args:
    args = _scored(source)
    y = inputs.moderate(source, len(args["x"]))
    return problems.at_any_scale(source, {"x": args["x"], "y": y, "measure": args["measure"]})


def _margin_inputs(source: Source) -> Args:
    args = _scored(source)
    count = source.size("preferences", source.integer(1, 4), sizes={263: 1})
    last = len(args["x"]) - 1
    preferences = [
        {"better": last - source.integer(0, min(last, 5)), "worse": inputs.late(source, last + 1)}
        | {"threshold": threshold}
        for threshold in inputs.grid(source, count)
    ]
    return {"x": args["x"], "preferences": preferences, "measure": args["measure"]}


def _distance_inputs(source: Source) -> Args:
    measure = _measure(source, most=3)
    return {"measure": measure, "other": inputs.grid_measure(source, element_count(len(measure)))}


def _shortfall_inputs(source: Source) -> Args:
    args = _scored(source)
    other = problems.hidden_measure(source, len(args["x"][0]), 2)
    count = source.size("constraints", source.integer(1, 3), sizes={263: 1})
    constraints = problems.constraints_met_by(source, args["x"], other, count)
    return {"x": args["x"], "constraints": constraints, "measure": args["measure"]}


def _score_units(x: Sequence[Values], measure: Values) -> float:
    return tables.cancellation_units(measure) * max(map(tables.largest, x))


def _size(x: Sequence[Values], y: Values) -> float:
    return max(map(tables.largest, [*x, y]))


def _shortfall_units(
    x: Sequence[Values], constraints: Sequence[identification.Constraint], measure: Values
) -> list[float]:
    of_index = tables.cancellation_units(measure)
    return [
        2 * (_score_units(x, measure) if c.quantity == "score" else of_index) for c in constraints
    ]


def _index(function: Callable[..., Any], **rest: Any) -> d.Operation:
    return d.operation_of(
        function,
        arguments={"measure": d.FUZZY_MEASURE},
        bound=d.Bound("8(n + 4)·3^n", lambda measure: 2 * tables.cancellation_units(measure)),
        inputs=lambda source: {"measure": _measure(source)},
        **rest,
    )


def _dual_has(statement: str, index: Callable[..., Any]) -> d.Law:
    return tables.table_law(
        "dual",
        statement,
        lambda f, measure: [d.equal(f(dual_measure(measure)), index(measure))],
        least=2,
    )


OPERATIONS: Final = (
    d.operation_of(
        identification.squared_error,
        summary="The sum of squared differences between the rows' integrals and their scores.",
        arguments={"x": problems.ROWS, "y": problems.SCORES, "measure": d.FUZZY_MEASURE},
        bound=d.Bound(
            "4r·(4(n + 4)·3^n + r)·s², for r rows and values up to s",
            lambda x, y, measure: (
                4 * len(x) * (tables.cancellation_units(measure) + len(x)) * _size(x, y) ** 2
            ),
        ),
        inputs=_error_inputs,
    ),
    d.operation_of(
        identification.preference_margin,
        arguments={"x": problems.ROWS, "preferences": _PREFERENCES, "measure": d.FUZZY_MEASURE},
        bound=d.Bound(
            "8(n + 4)·3^n·max|x|", lambda x, preferences, measure: 2 * _score_units(x, measure)
        ),
        inputs=_margin_inputs,
    ),
    d.operation_of(
        identification.squared_distance,
        arguments={"measure": d.FUZZY_MEASURE, "other": d.FUZZY_MEASURE},
        bound=d.Bound(
            "16(n + 4)·3^n", lambda measure, other: 4 * tables.cancellation_units(measure)
        ),
        inputs=_distance_inputs,
    ),
    d.operation_of(
        identification.shortfalls,
        arguments={
            "x": problems.ROWS,
            "constraints": problems.CONSTRAINTS,
            "measure": d.FUZZY_MEASURE,
        },
        bound=d.Bound("8(n + 4)·3^n, times max|x| for a score", _shortfall_units),
        inputs=_shortfall_inputs,
    ),
    _index(
        veto,
        laws=[_dual_has("The veto of the dual is the favor.", favor)],
        habits=[d.mistake("favor-for-veto", "it gives the favor, not the veto", d.instead(favor))],
    ),
    _index(
        favor,
        laws=[_dual_has("The favor of the dual is the veto.", veto)],
        habits=[d.mistake("veto-for-favor", "it gives the veto, not the favor", d.instead(veto))],
    ),
    _index(
        variance,
        laws=[_dual_has("The dual has the same variance.", variance)],
    ),
)
