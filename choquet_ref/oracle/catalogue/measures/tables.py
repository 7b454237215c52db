"""What the operations on a whole table share: inputs, laws, and other ways to write a table."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, Final, TypeAlias

from choquet_ref._core.arithmetic import Number
from choquet_ref._core.checks import require
from choquet_ref._core.subsets import covering_pairs, element_count
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.ties import predicate
from choquet_ref.oracle.declaring import Args, Claim, Decision, Json, Source, Values, inputs
from choquet_ref.properties import mobius, to_cardinality_order


def table_size(source: Source, least: int = 1) -> int:
    """The n of a table whose every entry goes through exact arithmetic, which is slow."""
    if source.large and source.one_in(2):
        return 11
    small = 5 if source.one_in(8) else source.integer(least, 4)
    return source.size("elements", small, sizes=d.TABLE_SIZES)


def any_table(source: Source) -> list[float]:
    """A fuzzy measure, or else a signed one of any scale."""
    if source.large:
        return inputs.grid_signed_measure(source, 11)
    n = table_size(source)
    if source.turn == 1:
        return inputs.grid_signed_measure(source, n)
    return (inputs.signed_measure if source.one_in(3) else inputs.fuzzy_measure)(source, n)


def largest(table: Values) -> float:
    return max(abs(float(value)) for value in table)


def to_scale(answer: bool, violation: Number, table: Values, terms: int = 1) -> Decision:
    """Whether a property holds, where ε is relative to the table's largest value."""
    return predicate(answer, violation / (largest(table) or 1), terms)


def cancellation_units(measure: Values) -> float:
    """The error of a mean of the table's values that is taken through Möbius coefficients."""
    n = element_count(len(measure))
    return 4 * (n + 4) * 3.0**n * largest(measure)


def monotone_claims(m: Sequence[d.Approximate]) -> list[Claim]:
    """Wherever a table falls, that it does so by no more than rounding."""
    return [d.at_most(m[a], m[b]) for a, b in covering_pairs(len(m)) if m[a].value > m[b].value]


def table_law(
    name: str,
    statement: str,
    claims: Callable[..., list[Claim]],
    kind: d.Kind = d.FUZZY_MEASURE,
    least: int = 1,
) -> d.Law:
    """A law of `f` and `measure`, on tables whose sums and differences are exact."""

    def draw(source: Source) -> Args:
        table = inputs.grid_measure if kind == d.FUZZY_MEASURE else inputs.grid_signed_measure
        return {"measure": table(source, source.integer(least, 4))}

    return d.Law(name, statement, {"measure": kind}, draw, claims)


_Order: TypeAlias = Callable[[int], Sequence[int]]
"""For n elements, the bit mask of the subset at each place of the table."""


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
        _listing(lambda n: list(map(int, to_cardinality_order(range(1 << n))))),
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
