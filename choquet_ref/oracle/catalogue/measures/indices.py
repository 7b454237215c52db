"""Clauses 9.9 to 9.14: importance, interaction, orness and entropy."""

from collections.abc import Callable, Sequence
from typing import Any, Final

from choquet_ref._core.arithmetic import Number, log
from choquet_ref._core.checks import require
from choquet_ref._core.subsets import element_count, mask_of, subset_of
from choquet_ref.indices import (
    banzhaf,
    banzhaf_interaction_indices,
    entropy,
    interaction_indices,
    orness,
    pairwise_interactions,
    shapley,
)
from choquet_ref.oracle.catalogue.measures.table_orders import MOBIUS_ARGUMENT
from choquet_ref.oracle.catalogue.measures.tables import (
    any_table,
    cancellation_units,
    table_law,
    table_size,
)
from choquet_ref.oracle.declaring import inputs
from choquet_ref.oracle.declaring.claims import Claim, at_most, equal
from choquet_ref.oracle.declaring.kinds import (
    FUZZY_MEASURE,
    REAL,
    SET_FUNCTION,
    SIGNED_MEASURE,
    Args,
    Listed,
    Values,
)
from choquet_ref.oracle.declaring.operation import (
    Bound,
    Habit,
    Inputs,
    Law,
    Operation,
    convention,
    instead,
    mistake,
    never_large,
)
from choquet_ref.oracle.declaring.source import Source
from choquet_ref.properties import dual_measure, mobius

_BOUND: Final = Bound("4(n + 4)·3^n·max|m|", cancellation_units)


def _other_weights(reference: Callable[..., Any]) -> Habit:
    description = "it takes Banzhaf's weights for Shapley's, or the reverse"
    return mistake("other-weights", description, instead(reference))


def _index(name: str, clause: str, summary: str, comment: str, **rest: Any) -> Operation:
    return Operation(
        name=name,
        clause=clause,
        summary=summary,
        arguments={"measure": SIGNED_MEASURE},
        bound=_BOUND,
        **rest,
    )


def _any_inputs(source: Source) -> Args:
    return {"measure": any_table(source)}


def _fuzzy_inputs(least: int) -> Inputs:
    def draw(source: Source) -> Args:
        # On a grid, a large table has few different steps, and so few logarithms.
        table = inputs.grid_measure if source.stretched else inputs.fuzzy_measure
        return {"measure": table(source, table_size(source, least))}

    return draw


def _relabelling(f: Callable[..., Any], measure: Values) -> list[Claim]:
    n = element_count(len(measure))
    reverse = [measure[mask_of(n - 1 - i for i in subset_of(a))] for a in range(len(measure))]
    return [equal(f(reverse), f(measure)[::-1])]


def _null_element(f: Callable[..., Any], measure: Values) -> list[Claim]:
    return [equal(f([*measure, *measure]), [*f(measure), 0])]


def _singletons_are(values: Callable[[Values], Sequence[Number]], name: str) -> Law:
    def claims(f: Callable[..., Any], measure: Values) -> list[Claim]:
        index = f(measure)
        return [equal(index[1 << i], value) for i, value in enumerate(values(measure))]

    return table_law("singletons", f"The index of a single element is its {name} value.", claims)


def _symmetric_matrix(f: Callable[..., Any], measure: Values) -> list[Claim]:
    index = f(measure)
    return [
        equal(index, list(zip(*index, strict=True))),
        *(equal(row[i], 0) for i, row in enumerate(index)),
    ]


def _opposite_in_dual(f: Callable[..., Any], measure: Values) -> list[Claim]:
    return [equal(f(dual_measure(measure)), [[-1 * v for v in row] for row in f(measure)])]


def _pairs_of(
    index: Callable[[Values], Sequence[Number]], diagonal: bool = False
) -> Callable[..., Any]:
    """The matrix of the pairs in a table of all sets. Its diagonal is that of single elements."""

    def matrix(measure: Values) -> list[list[Number]]:
        table, elements = index(measure), range(element_count(len(measure)))
        return [[table[1 << i | 1 << j] * (i != j or diagonal) for j in elements] for i in elements]

    return matrix


def _between(low: Number, value: Any, high: Number) -> list[Claim]:
    return [at_most(low, value), at_most(value, high)]


def _summing_to_one(measure: Values) -> list[Number]:
    values = banzhaf(measure)
    require(min(values) >= 0 < sum(values), "the convention is for values that are not negative")
    return [value / sum(values) for value in values]


def _over_log_n(measure: Values) -> Number:
    require(len(measure) > 2, "the convention divides by ln n, which is 0")
    return entropy(measure) / log(element_count(len(measure)))


_VALUE_LAWS: Final = (
    table_law("relabelling", "Reversing the elements reverses the values.", _relabelling),
    table_law(
        "null-element", "An element that adds nothing gets 0, and changes no other.", _null_element
    ),
    table_law(
        "dual",
        "The dual has the same values.",
        lambda f, measure: [equal(f(dual_measure(measure)), f(measure))],
    ),
)

OPERATIONS: Final = (
    _index(
        "shapley",
        "9.9",
        "The Shapley value of each element.",
        "φ_0 = 0.3 / 2 + (1 − 0.5) / 2.",
        result=Listed(REAL),
        reference=shapley,
        inputs=_any_inputs,
        laws=[
            table_law(
                "efficient",
                "The values sum to m(N) − m(∅).",
                lambda f, measure: [equal(sum(f(measure)), measure[-1] - measure[0])],
                SIGNED_MEASURE,
            ),
            *_VALUE_LAWS,
        ],
        habits=[MOBIUS_ARGUMENT, _other_weights(banzhaf)],
    ),
    _index(
        "banzhaf",
        "9.10",
        "The Banzhaf value of each element, not scaled.",
        "β_0 = (0.3 + (1 − 0.5)) / 2.",
        result=Listed(REAL),
        reference=banzhaf,
        inputs=_any_inputs,
        laws=_VALUE_LAWS,
        habits=[
            MOBIUS_ARGUMENT,
            convention(
                "banzhaf-normalised",
                "Banzhaf values are scaled to sum to 1",
                instead(_summing_to_one),
            ),
            _other_weights(shapley),
        ],
    ),
    _index(
        "interaction_indices",
        "9.11",
        "The Shapley interaction index of every set, the empty one too.",
        "I(∅) = 0.3 / 2 + 0.5 / 2 + 0.2 / 3.",
        result=SET_FUNCTION,
        reference=interaction_indices,
        inputs=never_large(_any_inputs),
        laws=[_singletons_are(shapley, "Shapley")],
        habits=[MOBIUS_ARGUMENT, _other_weights(banzhaf_interaction_indices)],
    ),
    _index(
        "pairwise_interactions",
        "9.19",
        "The Shapley interaction index of each pair, as n rows of n with 0 on the diagonal.",
        "I({0, 1}) = 1 − 0.3 − 0.5.",
        result=Listed(Listed(REAL)),
        reference=pairwise_interactions,
        inputs=never_large(_any_inputs),
        laws=[
            table_law("symmetric", "It is symmetric, with 0 on the diagonal.", _symmetric_matrix),
            table_law("dual", "The dual has the opposite indices.", _opposite_in_dual),
        ],
        habits=[
            MOBIUS_ARGUMENT,
            convention(
                "shapley-on-diagonal",
                "the diagonal of the matrix of interactions holds the Shapley values, not 0",
                instead(_pairs_of(interaction_indices, diagonal=True)),
            ),
            _other_weights(_pairs_of(banzhaf_interaction_indices)),
            mistake(
                "mobius-for-interaction",
                "it gives the Möbius coefficient of each pair, which is right only up to order 2",
                instead(_pairs_of(mobius)),
            ),
        ],
    ),
    _index(
        "banzhaf_interaction_indices",
        "9.12",
        "The Banzhaf interaction index of every set, the empty one too.",
        "J(∅) is the mean of the table.",
        result=SET_FUNCTION,
        reference=banzhaf_interaction_indices,
        inputs=never_large(_any_inputs),
        laws=[_singletons_are(banzhaf, "Banzhaf")],
        habits=[MOBIUS_ARGUMENT, _other_weights(interaction_indices)],
    ),
    Operation(
        name="orness",
        clause="9.13",
        summary="Where the Choquet integral lies on average, from the minimum (0) to the maximum.",
        arguments={"measure": FUZZY_MEASURE},
        result=REAL,
        reference=orness,
        bound=_BOUND,
        inputs=_fuzzy_inputs(least=2),
        laws=[
            table_law(
                "dual",
                "The orness of m and that of its dual sum to 1.",
                lambda f, measure: [equal(f(measure) + f(dual_measure(measure)), 1)],
                least=2,
            ),
            table_law(
                "range",
                "It lies in [0, 1].",
                lambda f, measure: _between(0, f(measure), 1),
                least=2,
            ),
        ],
        habits=[
            MOBIUS_ARGUMENT,
            mistake("andness", "it gives 1 − orness", instead(lambda measure: 1 - orness(measure))),
        ],
    ),
    Operation(
        name="entropy",
        clause="9.14",
        summary="How evenly the Choquet integral uses its inputs, from 0 to ln n.",
        arguments={"measure": FUZZY_MEASURE},
        result=REAL,
        reference=entropy,
        # An error δ in t moves t ln t by up to δ |ln δ|, which is 37 δ at the roundoff.
        bound=Bound("40(n + 4)·3^n", lambda measure: 10 * cancellation_units(measure)),
        inputs=never_large(_fuzzy_inputs(least=1)),
        laws=[
            table_law(
                "dual",
                "The dual has the same entropy.",
                lambda f, measure: [equal(f(dual_measure(measure)), f(measure))],
            ),
            table_law(
                "range",
                "It lies in [0, ln n].",
                lambda f, measure: _between(0, f(measure), log(element_count(len(measure)))),
            ),
        ],
        habits=[
            MOBIUS_ARGUMENT,
            convention(
                "entropy-normalised",
                "entropy is divided by ln n, as in kappalab",
                instead(_over_log_n),
            ),
            convention(
                "entropy-in-bits",
                "entropy takes logarithms to base 2",
                instead(lambda measure: entropy(measure) / log(2)),
            ),
        ],
    ),
)
