"""Clauses 1.1 to 1.4: tables, and the properties that one may have."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, Final

from choquet_ref import measures
from choquet_ref._core.checks import require, whole
from choquet_ref._core.subsets import element_count, mask_of
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.measures.tables import largest, to_scale
from choquet_ref.oracle.catalogue.ties import LOOSE_TOLERANCE, predicate
from choquet_ref.oracle.declaring import Args, Decision, Source, inputs


def _value(measure: Sequence[Fraction], subset: Sequence[int]) -> Fraction:
    n = element_count(len(measure))
    require(len(set(subset)) == len(subset), "subset lists an element twice")
    return measure[mask_of(whole("an element", i, 0, n - 1) for i in subset)]


def _value_inputs(source: Source) -> Args:
    n = inputs.size(source)
    subset = source.shuffled(range(n))[: source.integer(n - 2 if source.turn == 1 else 0, n)]
    return {"measure": inputs.fuzzy_measure(source, n), "subset": subset}


def _judged(
    holds: Callable[[Sequence[float]], bool], differences: Callable[[Sequence[float]], list[float]]
) -> Callable[[Sequence[Fraction]], Decision]:
    def reference(measure: Sequence[Fraction]) -> Decision:
        m = list(map(float, measure))
        return to_scale(holds(m), max(differences(m)), measure)

    return reference


def _is_fuzzy(measure: Sequence[Fraction]) -> Decision:
    m = list(map(float, measure))
    bits = [1 << i for i in range(element_count(len(m)))]
    differences = [
        abs(m[0]),
        abs(m[-1] - 1),
        *(m[a] - m[a | b] for a in range(len(m)) for b in bits),
    ]
    return predicate(measures.is_fuzzy_measure(m), max(differences), largest(measure))


def _additivity_differences(m: Sequence[float]) -> list[float]:
    return [abs(math.fsum([m[a], -m[a & -a], -m[a & a - 1]])) for a in range(len(m))]


def _symmetry_differences(m: Sequence[float]) -> list[float]:
    return [abs(m[a] - m[(1 << a.bit_count()) - 1]) for a in range(len(m))]


def _nearly(table: Callable[[Source, int], list[float]]) -> d.Inputs:
    """Tables that have a property, half of them spoilt in one entry."""

    def draw(source: Source) -> Args:
        m = table(source, inputs.size(source))
        if source.stretched:
            # In every second case, a set that lacks one early element is spoilt.
            m[-1 - (1 << source.integer(0, 3))] += source.turn % 2 * 2**-10
        elif source.one_in(2):
            a = (
                source.choice([0, len(m) - 1])
                if source.one_in(6)
                else source.integer(0, len(m) - 1)
            )
            m[a] += source.choice([-1, 1]) * source.choice([0.5, 0.25, 0.125, 2**-10, 2**-17])
        return {"measure": m}

    return draw


def _nearly_fuzzy(source: Source) -> Args:
    """A large table falls in every second case, and only where the last element is added."""
    if not source.stretched:
        return _nearly(inputs.fuzzy_measure)(source)
    m = 2 * inputs.fuzzy_measure(source, inputs.size(source) - 1)
    m[-1 - (1 << source.integer(0, 3))] -= source.turn % 2 * 2**-17
    return {"measure": m}


def _property(function: Callable[..., bool], **rest: Any) -> d.Operation:
    table = {"measure": d.SET_FUNCTION}
    return d.operation_of(
        function, arguments=table, result=d.TRUTH, habits=[LOOSE_TOLERANCE], **rest
    )


OPERATIONS: Final = (
    d.Operation(
        name="measure_value",
        clause="1.1",
        summary="The entry of a table that belongs to a subset, given as a list of elements.",
        arguments={"measure": d.SET_FUNCTION, "subset": d.Listed(d.Whole(index_of="n"), "members")},
        result=d.REAL,
        reference=_value,
        inputs=_value_inputs,
        reach={"subset": 9},  # of the elements of the table
    ),
    _property(
        measures.is_fuzzy_measure,
        summary="Whether a table is 0 on the empty set, 1 on the whole set, and monotone.",
        reference=_is_fuzzy,
        inputs=_nearly_fuzzy,
    ),
    _property(
        measures.is_additive,
        summary="Whether the measures of disjoint sets add.",
        reference=_judged(measures.is_additive, _additivity_differences),
        inputs=_nearly(lambda source, n: inputs.additive_table(inputs.grid_weights(source, n))),
    ),
    _property(
        measures.is_symmetric,
        summary="Whether sets of one size have one measure.",
        reference=_judged(measures.is_symmetric, _symmetry_differences),
        inputs=_nearly(lambda source, n: inputs.symmetric_table(inputs.measure_by_size(source, n))),
    ),
)
