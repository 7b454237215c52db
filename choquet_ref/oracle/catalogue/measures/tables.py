"""What the operations on a whole table share: inputs, and the form of a law."""

from collections.abc import Callable, Sequence

from choquet_ref._core.arithmetic import Number
from choquet_ref._core.subsets import covering_pairs, element_count
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.ties import predicate
from choquet_ref.oracle.declaring import Args, Claim, Decision, Source, Values, inputs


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
