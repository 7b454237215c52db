"""The batched twin of an operation: many rows at once, along either axis."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from choquet_ref._core.checks import require
from choquet_ref.oracle.declaring.kinds import REAL, VECTOR, Args, Json, Listed, Whole
from choquet_ref.oracle.declaring.operation import Bound, Decision, Habit, Operation
from choquet_ref.oracle.declaring.source import SLOW_SIZES, Source
from choquet_ref.oracle.declaring.vectors import Vector


def over_rows(single: Operation) -> Operation:
    """Takes a matrix for the first argument, and `axis` last. Each row gives its single value."""
    first, *_ = single.arguments
    require(
        single.arguments[first] == VECTOR and single.result == REAL,
        f"{single.name} cannot be batched: it does not turn a vector into one number",
    )

    def each_row(function: Any) -> Any:
        def applied(axis: int, **args: Any) -> list[Any]:
            require(args[first], "there must be a row")
            return [function(**{**args, first: row}) for row in args[first]]

        return applied

    def inputs(source: Source) -> Args:
        args = single.inputs(source)
        row = args[first]
        # A square matrix hides a wrong axis from a check of shapes.
        count = min(len(row), 6) if source.one_in(2) else source.integer(1, 4)
        count = source.size("batch", count, sizes=SLOW_SIZES)
        rows = [
            [v * source.uniform(0.5, 1) for v in source.shuffled(row)] for _ in range(count - 1)
        ]
        return {**args, first: [row, *rows], "axis": source.integer(0, 1)}

    def send(args: Args) -> Args:
        others = {key: value for key, value in args.items() if key != "axis"}
        sent = [single.send({**others, first: row}) for row in args[first]]
        matrix = [one[first] for one in sent]
        return {
            **sent[0],
            first: matrix if args["axis"] else _transposed(matrix),
            "axis": args["axis"],
        }

    def batched(habit: Habit) -> Habit:
        return replace(habit, change=lambda _: over_rows(habit.change(single)))

    return Operation(
        name=f"{single.name}_rows",
        clause=single.clause,
        summary=single.summary,
        arguments={**single.arguments, first: Listed(VECTOR, "rows"), "axis": Whole(0, 1)},
        result=Listed(REAL),
        reference=lambda **args: _joined(each_row(single.reference)(**args)),
        bound=single.bound and Bound(single.bound.formula, each_row(single.bound.units)),
        inputs=inputs,
        fixed_cases=lambda _: [
            _twice(vector, first, axis)
            for vector in single.vectors
            if "invalid" not in vector.flags
            for axis in (0, 1)
        ],
        habits=tuple(map(batched, single.habits)),
        send=send,
    )


def _joined(rows: Sequence[Any]) -> Decision:
    """The rows' answers, which cannot be judged if rounding could decide any one of them."""
    each = [row if isinstance(row, Decision) else Decision(row) for row in rows]
    return Decision([row.answer for row in each], unsafe_from=min(row.unsafe_from for row in each))


def _twice(vector: Vector, first: str, axis: int) -> Vector:
    row = vector.args[first]
    args = {**vector.args, first: [row, [v / 2 for v in reversed(row)]], "axis": axis}
    return Vector(f"{vector.name}-axis{axis}", vector.comment, ("axis",), args)


def _transposed(matrix: Sequence[Json]) -> Json:
    return [list(column) for column in zip(*matrix, strict=True)]
