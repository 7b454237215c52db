"""Clauses 9.1 to 9.5: other ways to write a table."""

from collections.abc import Callable
from typing import Any, Final

from choquet_ref._core.subsets import element_count
from choquet_ref.oracle.catalogue.measures.tables import (
    any_table,
    largest,
    table_law,
    table_size,
)
from choquet_ref.oracle.declaring import inputs
from choquet_ref.oracle.declaring.claims import Claim, equal
from choquet_ref.oracle.declaring.kinds import FUZZY_MEASURE, REAL, SET_FUNCTION, Listed, Values
from choquet_ref.oracle.declaring.operation import (
    Bound,
    Habit,
    Operation,
    convention,
    instead,
    mistake,
    never_large,
)
from choquet_ref.properties import (
    dual_measure,
    from_cardinality_order,
    mobius,
    to_cardinality_order,
    zeta,
)


def _subset_sum_units(table: Values) -> list[float]:
    """2^|A| terms, each added to a sum of at most as many."""
    scale = 4 * largest(table)
    return [4 ** a.bit_count() * scale for a in range(len(table))]


def _inverse_transform(function: Callable[..., Any]) -> Habit:
    description = "it gives the inverse transform, as when the signs are lost or misplaced"
    return mistake(
        "inverse-transform", description, instead(lambda **args: function(*args.values()))
    )


def _signed_by_subset(measure: Values) -> list[Any]:
    return [-value if a.bit_count() % 2 else value for a, value in enumerate(mobius(measure))]


def _twice(f: Callable[..., Any], measure: Values) -> list[Claim]:
    return [equal(f(dual_measure(measure)), measure)]


def _reordering(
    name: str, clause: str, summary: str, order: Callable[..., Any], inverse: Callable[..., Any]
) -> Operation:
    """Its lists are not tables to the checker, since no convention may change their order."""

    def by_mask(values: Values) -> list[Any]:
        element_count(len(values))
        masks = sorted(range(len(values)), key=int.bit_count)
        if order is from_cardinality_order:
            masks = sorted(range(len(values)), key=masks.__getitem__)
        return [values[a] for a in masks]

    return Operation(
        name=name,
        clause=clause,
        summary=summary,
        arguments={"values": Listed(REAL, "entries")},
        result=Listed(REAL),
        reference=lambda values: order(values),
        inputs=lambda source: {"values": any_table(source)},
        habits=[
            convention(
                "sizes-by-mask",
                "sets of one size are listed by their bit masks, not lexically",
                instead(by_mask),
            ),
            _inverse_transform(inverse),
        ],
    )


OPERATIONS: Final = (
    Operation(
        name="mobius",
        clause="9.1",
        summary="The Möbius coefficients of a table.",
        arguments={"measure": SET_FUNCTION},
        result=SET_FUNCTION,
        reference=mobius,
        bound=Bound("4^(|A|+1)·max|m|", lambda measure: _subset_sum_units(measure)),
        inputs=lambda source: {"measure": any_table(source)},
        laws=[
            table_law(
                "inverse",
                "It undoes the zeta transform.",
                lambda f, measure: [equal(f(zeta(measure)), measure)],
                SET_FUNCTION,
            ),
            table_law(
                "total",
                "The coefficients sum to m(N).",
                lambda f, measure: [equal(sum(f(measure)), measure[-1])],
            ),
        ],
        habits=[
            _inverse_transform(zeta),
            mistake(
                "sign-of-subset",
                "the sign of a term is (−1)^|B|, not (−1)^(|A| − |B|)",
                instead(_signed_by_subset),
            ),
        ],
    ),
    Operation(
        name="zeta",
        clause="9.2",
        summary="The table that has the given Möbius coefficients.",
        arguments={"coefficients": SET_FUNCTION},
        result=SET_FUNCTION,
        reference=zeta,
        bound=Bound("4^(|A|+1)·max|a|", lambda coefficients: _subset_sum_units(coefficients)),
        inputs=lambda source: {"coefficients": any_table(source)},
        laws=[
            table_law(
                "inverse",
                "It undoes the Möbius transform.",
                lambda f, measure: [equal(f(mobius(measure)), measure)],
            )
        ],
        habits=[_inverse_transform(mobius)],
    ),
    Operation(
        name="dual_measure",
        clause="9.3",
        summary="1 − m(N ∖ A), for a fuzzy measure.",
        arguments={"measure": FUZZY_MEASURE},
        result=FUZZY_MEASURE,
        reference=dual_measure,
        bound=Bound("2^(n+2)", lambda measure: 4 * len(measure)),
        inputs=lambda source: {"measure": inputs.fuzzy_measure(source, table_size(source))},
        laws=[table_law("involution", "The dual of the dual is m.", _twice)],
        habits=[
            mistake(
                "complement-missing",
                "it gives 1 − m(A), without taking the complement of A",
                instead(lambda measure: [1 - value for value in measure]),
            )
        ],
    ),
    Operation(
        name="dual_set_function",
        clause="9.3",
        summary="m(N) − m(N ∖ A), for any table.",
        arguments={"measure": SET_FUNCTION},
        result=SET_FUNCTION,
        reference=dual_measure,
        bound=Bound("2^(n+2)·max|m|", lambda measure: 4 * len(measure) * largest(measure)),
        inputs=never_large(lambda source: {"measure": any_table(source)}),
        laws=[table_law("involution", "The dual of the dual is m, if m(∅) = 0.", _twice)],
    ),
    _reordering(
        "to_cardinality_order",
        "9.4",
        "2^n values in bit-mask order, listed by the size of the set and then lexically.",
        to_cardinality_order,
        from_cardinality_order,
    ),
    _reordering(
        "from_cardinality_order",
        "9.5",
        "2^n values listed by size and then lexically, put in bit-mask order.",
        from_cardinality_order,
        to_cardinality_order,
    ),
)
