"""Clauses 13.1 to 13.4: what a classifier reads for a nominal cell."""

from collections.abc import Callable
from typing import Any, Final

from choquet_ref.encoding import commonest_value, nominal_indicators, nominal_label, seen_values
from choquet_ref.oracle.declaring import inputs
from choquet_ref.oracle.declaring.claims import Claim, equal
from choquet_ref.oracle.declaring.kinds import REAL, WHOLE, Args, Fields, Listed, Nullable
from choquet_ref.oracle.declaring.operation import (
    Bound,
    Operation,
    law_with,
)
from choquet_ref.oracle.declaring.source import Source

_COLUMN: Final[Fields] = {"training": Listed(Nullable(WHOLE), "rows")}
_CELL: Final[Fields] = {"cell": Nullable(WHOLE), **_COLUMN}


def _column(source: Source) -> Args:
    values = source.size("values", source.integer(1, 6))
    rows = max(inputs.length(source), values)
    # Values have holes between them, and some are past what a byte holds.
    pool = [source.integer(0, source.choice((12, 999))) for _ in range(values)]
    cells: list[int | None] = [
        None if source.one_in(5) else source.choice(pool) for _ in range(rows)
    ]
    return {"training": cells if any(c is not None for c in cells) else [*cells[1:], pool[0]]}


def _cell(source: Source) -> Args:
    training = _column(source)["training"]
    other = source.choice((None, source.integer(0, 999)))
    return {"cell": other if source.one_in(3) else source.choice(training), "training": training}


def _any_order(f: Callable[..., Any], training: Any, **cell: Any) -> list[Claim]:
    return [equal(f(*cell.values(), training), f(*cell.values(), [None, *training[::-1]]))]


def _sums_to_one(f: Callable[..., Any], cell: Any, training: Any) -> list[Claim]:
    return [equal(sum(f(cell, training)), 1)]


_ANY_ORDER: Final = ("rows", "Neither the order of the rows nor a gap changes it.", _any_order)
_column_law: Final = law_with(_COLUMN, _column)
_cell_law: Final = law_with(_CELL, _cell)

OPERATIONS: Final = (
    Operation(
        name="seen_values",
        clause="13.1",
        summary="The values of a nominal attribute that a model knows. `null` is a gap.",
        arguments=_COLUMN,
        result=Listed(WHOLE),
        reference=seen_values,
        inputs=_column,
        laws=[_column_law(*_ANY_ORDER)],
    ),
    Operation(
        name="commonest_value",
        clause="13.2",
        summary="The value that stands for a gap in a rule classifier. `null` is a gap.",
        arguments=_COLUMN,
        result=WHOLE,
        reference=commonest_value,
        inputs=_column,
        laws=[_column_law(*_ANY_ORDER)],
    ),
    Operation(
        name="nominal_label",
        clause="13.3",
        summary="The label that a nominal cell matches in a rule classifier. `null` is a gap.",
        arguments=_CELL,
        result=WHOLE,
        reference=nominal_label,
        inputs=_cell,
        laws=[_cell_law(*_ANY_ORDER)],
    ),
    Operation(
        name="nominal_indicators",
        clause="13.4",
        summary="The columns that a nominal cell gives a hyperplane. `null` is a gap.",
        arguments=_CELL,
        result=Listed(REAL),
        reference=nominal_indicators,
        bound=Bound("m, for m rows", lambda training, **_: len(training)),
        inputs=_cell,
        laws=[_cell_law(*_ANY_ORDER), _cell_law("sum", "They sum to 1.", _sums_to_one)],
    ),
)
