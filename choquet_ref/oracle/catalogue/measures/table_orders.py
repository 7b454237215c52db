"""Other ways to write a table. The orders apply to every operation that has one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, Final, TypeAlias

from choquet_ref._core.checks import require
from choquet_ref._core.subsets import element_count
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.declaring import Args, Json
from choquet_ref.properties import mobius, to_cardinality_order

_Order: TypeAlias = Callable[[int], Sequence[int]]
"""For n elements, the bit mask of the subset at each place of the table."""


def _by_size(n: int) -> list[int]:
    return list(map(int, to_cardinality_order(range(1 << n))))


def _reversed_bits(n: int) -> list[int]:
    return [int(f"{a:0{n}b}"[::-1], 2) for a in range(1 << n)]


def _reordered(kind: d.Kind, value: Json, order: _Order) -> Json:
    """`value` with each of its tables in another order. It may be an error bound of that shape."""
    if isinstance(kind, d.SubsetTable) and isinstance(value, list | tuple):
        return [value[a] for a in order(element_count(len(value)))]
    if isinstance(kind, d.Record) and isinstance(value, dict):
        return {key: _reordered(kind.fields[key], item, order) for key, item in value.items()}
    return value


def _has_table(kind: d.Kind) -> bool:
    fields = kind.fields.values() if isinstance(kind, d.Record) else ()
    return isinstance(kind, d.SubsetTable) or any(map(_has_table, fields))


def _listing(order: _Order) -> Callable[[d.Operation], d.Operation]:
    def change(op: d.Operation) -> d.Operation:
        def send(args: Args) -> Json:
            return _reordered(d.Record(op.arguments), dict(op.send(args)), order)

        def reference(**args: Any) -> Json:
            return _reordered(op.result, d.encoded(op.result, op.reference(**args)), order)

        def units(**args: Any) -> Json:
            return _reordered(op.result, op.bound.units(**args), order) if op.bound else 0

        if not _has_table(op.result):
            return replace(op, send=send)
        return replace(op, send=send, reference=reference, bound=d.Bound("", units), laws=())

    return change


def _without_empty_set(op: d.Operation) -> d.Operation:
    def checked(args: Args) -> Args:
        tables = (args[name] for name, k in op.arguments.items() if isinstance(k, d.SubsetTable))
        require(not any(m and m[0] for m in tables), "the convention takes m(∅) to be 0")
        return args

    return _listing(lambda n: range(1, 1 << n))(d.sending(checked)(op))


def _as_mobius(args: Args) -> Args:
    return {**args, "measure": list(mobius(list(map(Fraction, args["measure"]))))}


MOBIUS_ARGUMENT: Final = d.convention(
    "mobius-argument",
    "a measure is given by its Möbius coefficients, not by its values",
    d.sending(_as_mobius),
)
_ORDERS: Final = (
    d.convention(
        "subsets-by-size",
        "the subset order of a table is by size and then lexical, not by bit mask",
        _listing(_by_size),
    ),
    d.convention(
        "reversed-bits",
        "in the subset order of a table, the highest bit stands for element 0",
        _listing(_reversed_bits),
    ),
)
_NO_EMPTY_SET: Final = d.convention(
    "no-empty-set", "a table leaves out the empty set, and has 2^n − 1 values", _without_empty_set
)


def with_table_orders(operation: d.Operation) -> d.Operation:
    if _has_table(operation.result) or _has_table(d.Record(operation.arguments)):
        # The entry is dropped last, since every other habit works on whole tables.
        return replace(operation, habits=(*_ORDERS, *operation.habits, _NO_EMPTY_SET))
    return operation
