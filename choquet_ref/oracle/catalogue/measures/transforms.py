"""Clauses 9.1 to 9.5: other ways to write a table."""

from collections.abc import Callable
from typing import Any, Final

from choquet_ref import properties
from choquet_ref._core.subsets import element_count
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.measures import tables
from choquet_ref.oracle.declaring import Claim, Values, inputs

_COEFFICIENTS: Final = d.SubsetTable("set function", is_mobius=True)


def _subset_sum_units(table: Values) -> list[float]:
    """2^|A| terms, each added to a sum of at most as many."""
    scale = 4 * tables.largest(table)
    return [4 ** a.bit_count() * scale for a in range(len(table))]


def _inverse_transform(function: Callable[..., Any]) -> d.Habit:
    description = "it gives the inverse transform, as when the signs are lost or misplaced"
    return d.mistake(
        "inverse-transform", description, d.instead(lambda **args: function(*args.values()))
    )


def _sign_of_subset(measure: Values) -> list[Any]:
    """The sign of a term is (−1)^|B|, not (−1)^(|A| − |B|)."""
    return [
        -value if a.bit_count() % 2 else value for a, value in enumerate(properties.mobius(measure))
    ]


def _twice(f: Callable[..., Any], measure: Values) -> list[Claim]:
    return [d.equal(f(properties.dual_measure(measure)), measure)]


def _reordering(order: Callable[..., Any], inverse: Callable[..., Any]) -> d.Operation:
    """Its lists are not tables to the checker, since no convention may change their order."""

    def by_mask(values: Values) -> list[Any]:
        element_count(len(values))
        masks = sorted(range(len(values)), key=int.bit_count)
        if order is properties.from_cardinality_order:
            masks = sorted(range(len(values)), key=masks.__getitem__)
        return [values[a] for a in masks]

    return d.operation_of(
        order,
        arguments={"values": d.Listed(d.REAL, "entries")},
        result=d.Listed(d.REAL),
        reference=lambda values: order(values),
        inputs=lambda source: {"values": tables.any_table(source)},
        habits=[
            d.convention(
                "sizes-by-mask",
                "sets of one size are listed by their bit masks, not lexically",
                d.instead(by_mask),
            ),
            _inverse_transform(inverse),
        ],
    )


OPERATIONS: Final = (
    d.operation_of(
        properties.mobius,
        summary="The Möbius coefficients of a table.",
        arguments={"measure": d.SET_FUNCTION},
        result=d.SET_FUNCTION,
        bound=d.Bound("4^(|A|+1)·max|m|", lambda measure: _subset_sum_units(measure)),
        inputs=lambda source: {"measure": tables.any_table(source)},
        laws=[
            tables.table_law(
                "inverse",
                "It undoes the zeta transform.",
                lambda f, measure: [d.equal(f(properties.zeta(measure)), measure)],
                _COEFFICIENTS,
            ),
            tables.table_law(
                "total",
                "The coefficients sum to m(N).",
                lambda f, measure: [d.equal(sum(f(measure)), measure[-1])],
            ),
        ],
        habits=[_inverse_transform(properties.zeta), d.mistake_of(_sign_of_subset)],
    ),
    d.operation_of(
        properties.zeta,
        summary="The table that has the given Möbius coefficients.",
        arguments={"coefficients": _COEFFICIENTS},
        result=d.SET_FUNCTION,
        bound=d.Bound("4^(|A|+1)·max|a|", lambda coefficients: _subset_sum_units(coefficients)),
        inputs=lambda source: {"coefficients": tables.any_table(source)},
        laws=[
            tables.table_law(
                "inverse",
                "It undoes the Möbius transform.",
                lambda f, measure: [d.equal(f(properties.mobius(measure)), measure)],
            )
        ],
        habits=[_inverse_transform(properties.mobius)],
    ),
    d.operation_of(
        properties.dual_measure,
        summary="1 − m(N ∖ A), for a fuzzy measure.",
        arguments={"measure": d.FUZZY_MEASURE},
        result=d.FUZZY_MEASURE,
        bound=d.Bound("2^(n+2)", lambda measure: 4 * len(measure)),
        inputs=lambda source: {"measure": inputs.fuzzy_measure(source, tables.table_size(source))},
        laws=[tables.table_law("involution", "The dual of the dual is m.", _twice)],
        habits=[
            d.mistake(
                "complement-missing",
                "it gives 1 − m(A), without taking the complement of A",
                d.instead(lambda measure: [1 - value for value in measure]),
            )
        ],
    ),
    d.Operation(
        name="dual_set_function",
        clause="9.3",
        summary="m(N) − m(N ∖ A), for any table.",
        arguments={"measure": d.SET_FUNCTION},
        result=d.SET_FUNCTION,
        reference=properties.dual_measure,
        bound=d.Bound("2^(n+2)·max|m|", lambda measure: 4 * len(measure) * tables.largest(measure)),
        inputs=d.never_large(lambda source: {"measure": tables.any_table(source)}),
        laws=[tables.table_law("involution", "The dual of the dual is m, if m(∅) = 0.", _twice)],
    ),
    _reordering(properties.to_cardinality_order, properties.from_cardinality_order),
    _reordering(properties.from_cardinality_order, properties.to_cardinality_order),
)
