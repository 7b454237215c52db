"""Clauses 7.1 to 7.4 and 7.8: signed measures, their sparse form, and their norm."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Final

from choquet_ref._core.arithmetic import Number, magnitude
from choquet_ref._core.subsets import MobiusMeasure, subset_of
from choquet_ref.hyperplane import normalised_hyperplane
from choquet_ref.measures import k_additive_subsets, measure_norm
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.measures.classes import ORDER_EXACTLY_K
from choquet_ref.oracle.catalogue.ties import predicate
from choquet_ref.oracle.declaring import Args, Decision, Source, Values, inputs
from choquet_ref.properties import is_regular, is_signed_measure, signed_table

SPARSE: Final[d.Fields] = {
    "subsets": d.matrix(d.Whole(index_of="n"), "listed subset", "of its elements", "subsets"),
    "coefficients": d.Listed(d.REAL, "subsets"),
}


def subset_count(source: Source) -> int:
    """0 unless subsets are stretched. Nine elements have enough of them."""
    return source.size("subsets", 0, sizes=d.SLOW_SIZES)


def sparse_inputs(source: Source, n: int) -> Args:
    drawn = [
        source.shuffled(range(n))[: source.integer(1, min(n, 4))]
        for _ in range(source.integer(1, 8))
    ]
    if source.stretched:
        last, most = [n - 1], source.shuffled(range(n))[1:]
        masks = source.shuffled(range(1, 1 << min(n, 9)))[: subset_count(source)]
        drawn = [*drawn, last, most, *(sorted(subset_of(mask)) for mask in masks)]
    subsets = list({frozenset(subset): subset for subset in drawn}.values())
    return {"subsets": subsets, "coefficients": inputs.reals(source, len(subsets))}


def squarable_measure(source: Source) -> list[float]:
    """A signed measure that is not 0, and whose squares neither overflow nor underflow."""
    table = inputs.signed_measure(replace(source, decades=source.decades // 2), inputs.size(source))
    return table if any(table) else [*table[:-1], 1]


def _regular(measure: Values) -> Decision:
    violation = max(abs(measure[0]), abs(max(map(abs, measure)) - 1))
    return predicate(is_regular(measure), violation, 1)


def _maybe_regular(source: Source) -> Args:
    table = [0, *inputs.moderate(source, 2 ** inputs.size(source) - 1)]
    if source.stretched:
        # The last sets decide: one of them reaches 1, or in every second case passes it.
        table = [value / 8 for value in table]
        table[inputs.late(source, len(table))] = source.choice([-1, 1]) * (
            1 if source.turn % 2 else 1.5
        )
        return {"measure": table}
    largest = max(map(abs, table)) or 1
    if not source.one_in(3):
        table = [value / largest for value in table]
    if source.one_in(3):
        table[0] = source.choice([1, -1, 0.5, 1e-5, -1e-5])
    return {"measure": table}


def _table_inputs(source: Source) -> Args:
    n = 9 if subset_count(source) else inputs.size(source)
    return {"n": n, **sparse_inputs(source, n)}


def _regular_coefficients(n: int, **sparse: Any) -> Sequence[Number]:
    regular = normalised_hyperplane(MobiusMeasure(n, **sparse), [0] * n, [1] * n, [0]).measure
    assert isinstance(regular, MobiusMeasure)
    return regular.coefficients


def _regular_units(**args: Any) -> list[Number]:
    """M is a sum of coefficients, whose error each result takes on in proportion."""
    regular = list(map(magnitude, _regular_coefficients(**args)))
    growth = 4 * (args["n"] + len(regular)) * sum(regular)
    return [growth * value for value in regular]


def _regular_inputs(source: Source) -> Args:
    """Half have too many elements for a table."""
    n = source.integer(17, 24) if source.one_in(2) else source.integer(1, 4)
    n = 20 if subset_count(source) else source.size("length", n, sizes={36: 1, 263: 1})
    n = min(source.elements, 6) or n  # M takes a whole table
    return {"n": n, **sparse_inputs(source, n)}


def _subsets_inputs(source: Source) -> Args:
    """A long list comes from a high k, or from many elements."""
    n, k = inputs.size(source), source.integer(1, 4)
    if many := source.size("length", 0, sizes=d.SLOW_SIZES):
        return {"n": many, "k": 2 if many < 100 else 1}
    return {"n": n, "k": 1 + inputs.late(source, n) if source.stretched else k}


def _of_exactly_k(n: int, k: int) -> list[tuple[int, ...]]:
    return [subset for subset in k_additive_subsets(n, k) if len(subset) == k]


OPERATIONS: Final = (
    d.operation_of(
        is_signed_measure,
        summary="Whether a table is a signed measure.",
        arguments={"measure": d.SET_FUNCTION},
        reference=lambda measure: predicate(is_signed_measure(measure), abs(measure[0]), 1),
        inputs=_maybe_regular,
    ),
    d.operation_of(
        is_regular,
        summary="Whether a table is a signed measure whose largest magnitude is 1.",
        arguments={"measure": d.SET_FUNCTION},
        reference=_regular,
        inputs=_maybe_regular,
    ),
    d.Operation(
        name="sparse_table",
        clause="7.3",
        summary="The table of the measure with these Möbius coefficients on n elements.",
        arguments={"n": d.SIZE, **SPARSE},
        result=d.SIGNED_MEASURE,
        reference=lambda **measure: signed_table(MobiusMeasure(**measure)),
        bound=d.Bound(
            "(n + k)·Σ|m(S)|, over the k listed subsets",
            lambda n, subsets, coefficients: (n + len(subsets)) * sum(map(abs, coefficients)),
        ),
        inputs=_table_inputs,
    ),
    d.Operation(
        name="regular_coefficients",
        clause="7.16",
        summary="Möbius coefficients on listed subsets, divided by M. Past 16 elements, M is the "
        "greater of the sum of the positive ones and minus the sum of the negative ones.",
        arguments={"n": d.Whole(1, 1 << 16), **SPARSE},
        result=d.Listed(d.REAL),
        reference=_regular_coefficients,
        bound=d.Bound("4(n + k)·|m*(S)|·Σ|m*|, over the k listed subsets", _regular_units),
        inputs=_regular_inputs,
    ),
    d.operation_of(
        k_additive_subsets,
        arguments={"n": d.Whole(1, 1 << 16), "k": d.Whole(1)},
        result=d.matrix(d.WHOLE, "subset", "of its elements"),
        inputs=_subsets_inputs,
        habits=[d.convention(*ORDER_EXACTLY_K, d.instead(_of_exactly_k))],
    ),
    d.operation_of(
        measure_norm,
        summary="The Euclidean norm of a signed measure's table.",
        arguments={"measure": d.SIGNED_MEASURE},
        bound=d.Bound("2^n·‖μ‖", lambda measure: len(measure) * measure_norm(measure)),
        inputs=lambda source: {"measure": squarable_measure(source)},
        habits=[
            d.mistake(
                "root-missing",
                "it leaves out the square root",
                d.instead(lambda measure: sum(value * value for value in measure)),
            )
        ],
    ),
)
