"""Clauses 7.1 to 7.4 and 7.8: signed measures, their sparse form, and their norm."""

from dataclasses import replace
from typing import Final

from choquet_ref._core.subsets import MobiusMeasure, subset_of
from choquet_ref.measures import k_additive_subsets, measure_norm
from choquet_ref.oracle.catalogue.measures.classes import ORDER_EXACTLY_K
from choquet_ref.oracle.catalogue.ties import predicate
from choquet_ref.oracle.declaring import inputs
from choquet_ref.oracle.declaring.kinds import (
    REAL,
    SET_FUNCTION,
    SIGNED_MEASURE,
    SIZE,
    TRUTH,
    WHOLE,
    Args,
    Fields,
    Listed,
    Values,
    Whole,
)
from choquet_ref.oracle.declaring.operation import (
    Bound,
    Decision,
    Operation,
    convention,
    instead,
    mistake,
)
from choquet_ref.oracle.declaring.source import SLOW_SIZES, Source
from choquet_ref.properties import is_regular, is_signed_measure, signed_table

SPARSE: Final[Fields] = {
    "subsets": Listed(Listed(Whole(index_of="n")), "subsets"),
    "coefficients": Listed(REAL, "subsets"),
}


def subset_count(source: Source) -> int:
    """0 unless subsets are stretched. Nine elements have enough of them."""
    return source.size("subsets", 0, sizes=SLOW_SIZES)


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


def _signed(measure: Values) -> Decision:
    return predicate(is_signed_measure(measure), abs(measure[0]), 1)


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


def _subsets_inputs(source: Source) -> Args:
    """A long list comes from a high k, or from many elements."""
    n, k = inputs.size(source), source.integer(1, 4)
    if many := source.size("length", 0, sizes=SLOW_SIZES):
        return {"n": many, "k": 2 if many < 100 else 1}
    return {"n": n, "k": 1 + inputs.late(source, n) if source.stretched else k}


def _of_exactly_k(n: int, k: int) -> list[tuple[int, ...]]:
    return [subset for subset in k_additive_subsets(n, k) if len(subset) == k]


OPERATIONS: Final = (
    Operation(
        name="is_signed_measure",
        clause="7.1",
        summary="Whether a table is a signed measure.",
        arguments={"measure": SET_FUNCTION},
        result=TRUTH,
        reference=_signed,
        inputs=_maybe_regular,
    ),
    Operation(
        name="is_regular",
        clause="7.2",
        summary="Whether a table is a signed measure whose largest magnitude is 1.",
        arguments={"measure": SET_FUNCTION},
        result=TRUTH,
        reference=_regular,
        inputs=_maybe_regular,
    ),
    Operation(
        name="sparse_table",
        clause="7.3",
        summary="The table of the measure with these Möbius coefficients on n elements.",
        arguments={"n": SIZE, **SPARSE},
        result=SIGNED_MEASURE,
        reference=lambda **measure: signed_table(MobiusMeasure(**measure)),
        bound=Bound(
            "(n + k)·Σ|m(S)|, over the k listed subsets",
            lambda n, subsets, coefficients: (n + len(subsets)) * sum(map(abs, coefficients)),
        ),
        inputs=_table_inputs,
        reach={"subsets[]": 10},  # of the elements of the table
    ),
    Operation(
        name="k_additive_subsets",
        clause="7.4",
        summary="The subsets of 1 to k elements, in the paper's order.",
        arguments={"n": Whole(1, 1 << 16), "k": Whole(1)},
        result=Listed(Listed(WHOLE)),
        reference=k_additive_subsets,
        inputs=_subsets_inputs,
        reach={"k": 9},  # the result doubles with each step
        habits=[convention(*ORDER_EXACTLY_K, instead(_of_exactly_k))],
    ),
    Operation(
        name="measure_norm",
        clause="7.8",
        summary="The Euclidean norm of a signed measure's table.",
        arguments={"measure": SIGNED_MEASURE},
        result=REAL,
        reference=measure_norm,
        bound=Bound("2^n·‖μ‖", lambda measure: len(measure) * measure_norm(measure)),
        inputs=lambda source: {"measure": squarable_measure(source)},
        habits=[
            mistake(
                "root-missing",
                "it leaves out the square root",
                instead(lambda measure: sum(value * value for value in measure)),
            )
        ],
    ),
)
