"""The batched twins of an operation: the rows of a matrix, and a batch of any shape."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Final

import numpy as np

from choquet_ref._core.checks import require
from choquet_ref.oracle.declaring import kinds
from choquet_ref.oracle.declaring.kinds import REAL, VECTOR, Args, Fields, Json, Listed, Whole
from choquet_ref.oracle.declaring.operation import Bound, Decision, Habit, Operation, decision_of
from choquet_ref.oracle.declaring.source import SLOW_SIZES, Sizes, Source
from choquet_ref.oracle.declaring.vectors import Vector

MAX_AXES: Final = 4

_DISTINCT: Final = 3  # rows in a batch, which repeats them
_BATCH_SIZES: Final[Sizes] = {263: 1, 1030: 3, 2048: 1, 4100: 2}
_MOST_ROWS: Final = 5000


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
        return {**args, first: _rows_like(row, count, source), "axis": source.integer(0, 1)}

    def send(args: Args) -> Args:
        others = {key: value for key, value in args.items() if key != "axis"}
        sent = [single.send({**others, first: row}) for row in args[first]]
        rows = [one[first] for one in sent]
        matrix = rows if args["axis"] else list(map(list, zip(*rows, strict=True)))
        return {**sent[0], first: matrix, "axis": args["axis"]}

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
        habits=[_spread(habit, single, over_rows) for habit in single.habits],
        send=send,
        roundoff=single.roundoff,
    )


def over_batches(single: Operation, axes: int = MAX_AXES) -> Operation:
    """Takes an array of up to `axes` axes for the first argument, with its vectors along `axis`.

    A case holds a few distinct rows and the `shape` of the result. The batch repeats those rows in
    no regular order, so its exact answer is cheap, and yet rows that change places are seen.
    """
    matrix, first = over_rows(single), next(iter(single.arguments))

    def spread(function: Callable[..., Any], shape: Sequence[int], axis: int, **args: Any) -> Any:
        require(0 < len(shape) < axes and math.prod(shape) <= _MOST_ROWS, "the shape is not tried")
        require(axis in _axes_of(shape, axes), "the batch has no such axis")
        found = function(**args, axis=1)
        each = decision_of(found).answer
        values = [each[i] for i in _pattern(shape, len(each)).ravel().tolist()]
        whole = {"shape": shape, "values": values}
        return replace(found, answer=whole) if isinstance(found, Decision) else {"values": values}

    def inputs(source: Source) -> Args:
        rows = source.size("batch", 0, sizes=_BATCH_SIZES)
        # With one or two elements, most slips give the right value all the same.
        elements = source.integer(3, 5) if rows else source.elements
        args = single.inputs(replace(source, large=False, elements=elements))
        # An axis as long as the vector hides a wrong axis from a check of shapes.
        lengths = [1, 2, 3, 4, *[min(len(args[first]), 6)] * 2]
        shape = [source.choice(lengths) for _ in range(source.integer(1, axes - 1))]
        if rows:
            shape = source.shuffled([-(-rows // math.prod(shape[1:])), *shape[1:]])
        distinct = _rows_like(args[first], _DISTINCT, source)
        axis = source.choice(_axes_of(shape, axes))
        return {**args, first: distinct, "shape": shape, "axis": axis}

    def send(args: Args) -> Args:
        sent = matrix.send({key: args[key] for key in single.arguments} | {"axis": 1})
        batch = np.array(sent[first])[_pattern(args["shape"], len(sent[first]))]
        return {**sent, first: np.moveaxis(batch, -1, args["axis"]).tolist(), "axis": args["axis"]}

    layout: Fields = {"shape": Listed(Whole(1, _MOST_ROWS), "axes"), "axis": Whole(-axes, axes - 1)}
    return replace(
        matrix,
        name=f"{single.name}_batch",
        arguments={**single.arguments, first: matrix.arguments[first], **layout},
        result=kinds.Record({"shape": Listed(Whole()), "values": Listed(REAL)}),
        reference=partial(spread, matrix.reference),
        bound=matrix.bound and replace(matrix.bound, units=partial(spread, matrix.bound.units)),
        inputs=inputs,
        fixed_cases=lambda _: (),
        habits=[
            _spread(habit, single, partial(over_batches, axes=axes)) for habit in single.habits
        ],
        send=send,
        receive=_flattened,
    )


def _spread(habit: Habit, single: Operation, twin: Callable[[Operation], Operation]) -> Habit:
    return replace(habit, change=lambda _: twin(habit.change(single)))


def _rows_like(row: Sequence[float], count: int, source: Source) -> list[Sequence[float]]:
    others = ([v * source.uniform(0.5, 1) for v in source.shuffled(row)] for _ in range(count - 1))
    return [row, *others]


def _axes_of(shape: Sequence[int], axes: int) -> range:
    """Code for matrices is asked for axis 0 or 1, and other code for negative ones too."""
    return range(0 if axes == 2 else -len(shape) - 1, len(shape) + 1)


def _pattern(shape: Sequence[int], distinct: int) -> Any:
    """Which of the distinct rows is at each place. The pattern has no period within a batch."""
    places = np.arange(math.prod(shape)).reshape(shape)
    return (places + places**3 % 65_521 // 11) % distinct


def _flattened(result: Json) -> Json:
    """Nested lists as their shape, and their items row by row."""
    array = np.array(result, dtype=object)
    return {"shape": list(array.shape), "values": array.ravel().tolist()}


def _joined(rows: Sequence[Any]) -> Decision:
    """The rows' answers, which cannot be judged if rounding could decide any one of them."""
    each = list(map(decision_of, rows))
    return Decision([row.answer for row in each], unsafe_from=min(row.unsafe_from for row in each))


def _twice(vector: Vector, first: str, axis: int) -> Vector:
    row = vector.args[first]
    args = {**vector.args, first: [row, [v / 2 for v in reversed(row)]], "axis": axis}
    return Vector(f"{vector.name}-axis{axis}", vector.comment, ("axis",), args)
