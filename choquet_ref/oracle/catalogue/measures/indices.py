"""Clauses 9.9 to 9.14: importance, interaction, orness and entropy."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Final

from choquet_ref import indices
from choquet_ref._core.arithmetic import Number, log
from choquet_ref._core.checks import require
from choquet_ref._core.subsets import element_count, mask_of, subset_of
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.measures import tables
from choquet_ref.oracle.declaring import Args, Claim, Source, Values, inputs
from choquet_ref.properties import dual_measure, mobius

_BOUND: Final = d.Bound("4(n + 4)·3^n·max|m|", tables.cancellation_units)


def _other_weights(reference: Callable[..., Any]) -> d.Habit:
    description = "it takes Banzhaf's weights for Shapley's, or the reverse"
    return d.mistake("other-weights", description, d.instead(reference))


def _index(function: Callable[..., Any], **rest: Any) -> d.Operation:
    return d.operation_of(function, arguments={"measure": d.SIGNED_MEASURE}, bound=_BOUND, **rest)


def _any_inputs(source: Source) -> Args:
    return {"measure": tables.any_table(source)}


def _fuzzy_inputs(least: int) -> d.Inputs:
    def draw(source: Source) -> Args:
        # On a grid, a large table has few different steps, and so few logarithms.
        table = inputs.grid_measure if source.stretched else inputs.fuzzy_measure
        return {"measure": table(source, tables.table_size(source, least))}

    return draw


def _entropy_inputs(source: Source) -> Args:
    """A family's table is on no coarse grid, and each of its n·2^(n−1) steps takes a logarithm."""
    return _fuzzy_inputs(least=1)(replace(source, large=False, elements=min(source.elements, 5)))


def _relabelling(f: Callable[..., Any], measure: Values) -> list[Claim]:
    n = element_count(len(measure))
    reverse = [measure[mask_of(n - 1 - i for i in subset_of(a))] for a in range(len(measure))]
    return [d.equal(f(reverse), f(measure)[::-1])]


def _null_element(f: Callable[..., Any], measure: Values) -> list[Claim]:
    return [d.equal(f([*measure, *measure]), [*f(measure), 0])]


def _singletons_are(values: Callable[[Values], Sequence[Number]], name: str) -> d.Law:
    def claims(f: Callable[..., Any], measure: Values) -> list[Claim]:
        index = f(measure)
        return [d.equal(index[1 << i], value) for i, value in enumerate(values(measure))]

    return tables.table_law(
        "singletons", f"The index of a single element is its {name} value.", claims
    )


def _symmetric_matrix(f: Callable[..., Any], measure: Values) -> list[Claim]:
    index = f(measure)
    return [
        d.equal(index, list(zip(*index, strict=True))),
        *(d.equal(row[i], 0) for i, row in enumerate(index)),
    ]


def _opposite_in_dual(f: Callable[..., Any], measure: Values) -> list[Claim]:
    return [d.equal(f(dual_measure(measure)), [[-1 * v for v in row] for row in f(measure)])]


def _same_in_dual(f: Callable[..., Any], measure: Values) -> list[Claim]:
    return [d.equal(f(dual_measure(measure)), f(measure))]


def _pairs_of(
    index: Callable[[Values], Sequence[Number]], diagonal: bool = False
) -> Callable[..., Any]:
    """The matrix of the pairs in a table of all sets. Its diagonal is that of single elements."""

    def matrix(measure: Values) -> list[list[Number]]:
        table, elements = index(measure), range(element_count(len(measure)))
        return [[table[1 << i | 1 << j] * (i != j or diagonal) for j in elements] for i in elements]

    return matrix


def _summing_to_one(measure: Values) -> list[Number]:
    values = indices.banzhaf(measure)
    require(min(values) >= 0 < sum(values), "the convention is for values that are not negative")
    return [value / sum(values) for value in values]


def _entropy_normalised(measure: Values) -> Number:
    """Entropy is divided by ln n, as in kappalab."""
    require(len(measure) > 2, "the convention divides by ln n, which is 0")
    return indices.entropy(measure) / log(element_count(len(measure)))


_VALUE_LAWS: Final = (
    tables.table_law("relabelling", "Reversing the elements reverses the values.", _relabelling),
    tables.table_law(
        "null-element", "An element that adds nothing gets 0, and changes no other.", _null_element
    ),
    tables.table_law("dual", "The dual has the same values.", _same_in_dual),
)

OPERATIONS: Final = (
    _index(
        indices.shapley,
        inputs=_any_inputs,
        laws=[
            tables.table_law(
                "efficient",
                "The values sum to m(N) − m(∅).",
                lambda f, measure: [d.equal(sum(f(measure)), measure[-1] - measure[0])],
                d.SIGNED_MEASURE,
            ),
            *_VALUE_LAWS,
        ],
        habits=[tables.MOBIUS_ARGUMENT, _other_weights(indices.banzhaf)],
    ),
    _index(
        indices.banzhaf,
        summary="The Banzhaf value of each element, not scaled.",
        inputs=_any_inputs,
        laws=_VALUE_LAWS,
        habits=[
            tables.MOBIUS_ARGUMENT,
            d.convention(
                "banzhaf-normalised",
                "Banzhaf values are scaled to sum to 1",
                d.instead(_summing_to_one),
            ),
            _other_weights(indices.shapley),
        ],
    ),
    _index(
        indices.interaction_indices,
        result=d.SET_FUNCTION,
        inputs=d.never_large(_any_inputs),
        laws=[_singletons_are(indices.shapley, "Shapley")],
        habits=[tables.MOBIUS_ARGUMENT, _other_weights(indices.banzhaf_interaction_indices)],
    ),
    _index(
        indices.pairwise_interactions,
        clause="9.19",
        result=d.matrix(d.REAL, "element", "element"),
        inputs=d.never_large(_any_inputs),
        laws=[
            tables.table_law(
                "symmetric", "It is symmetric, with 0 on the diagonal.", _symmetric_matrix
            ),
            tables.table_law("dual", "The dual has the opposite indices.", _opposite_in_dual),
        ],
        habits=[
            tables.MOBIUS_ARGUMENT,
            d.convention(
                "shapley-on-diagonal",
                "the diagonal of the matrix of interactions holds the Shapley values, not 0",
                d.instead(_pairs_of(indices.interaction_indices, diagonal=True)),
            ),
            _other_weights(_pairs_of(indices.banzhaf_interaction_indices)),
            d.mistake(
                "mobius-for-interaction",
                "it gives the Möbius coefficient of each pair, which is right only up to order 2",
                d.instead(_pairs_of(mobius)),
            ),
        ],
    ),
    _index(
        indices.banzhaf_interaction_indices,
        result=d.SET_FUNCTION,
        inputs=d.never_large(_any_inputs),
        laws=[_singletons_are(indices.banzhaf, "Banzhaf")],
        habits=[tables.MOBIUS_ARGUMENT, _other_weights(indices.interaction_indices)],
    ),
    d.operation_of(
        indices.orness,
        arguments={"measure": d.FUZZY_MEASURE},
        bound=_BOUND,
        inputs=_fuzzy_inputs(least=2),
        laws=[
            tables.table_law(
                "dual",
                "The orness of m and that of its dual sum to 1.",
                lambda f, measure: [d.equal(f(measure) + f(dual_measure(measure)), 1)],
                least=2,
            ),
            tables.table_law(
                "range",
                "It lies in [0, 1].",
                lambda f, measure: d.between(0, f(measure), 1),
                least=2,
            ),
        ],
        habits=[
            tables.MOBIUS_ARGUMENT,
            d.mistake(
                "andness",
                "it gives 1 − orness",
                d.instead(lambda measure: 1 - indices.orness(measure)),
            ),
        ],
    ),
    d.operation_of(
        indices.entropy,
        arguments={"measure": d.FUZZY_MEASURE},
        # An error δ in t moves t ln t by up to δ |ln δ|, which is 37 δ at the roundoff.
        bound=d.Bound("40(n + 4)·3^n", lambda measure: 10 * tables.cancellation_units(measure)),
        inputs=_entropy_inputs,
        laws=[
            tables.table_law("dual", "The dual has the same entropy.", _same_in_dual),
            tables.table_law(
                "range",
                "It lies in [0, ln n].",
                lambda f, measure: d.between(0, f(measure), log(element_count(len(measure)))),
            ),
        ],
        habits=[
            tables.MOBIUS_ARGUMENT,
            d.convention_of(_entropy_normalised),
            d.convention(
                "entropy-in-bits",
                "entropy takes logarithms to base 2",
                d.instead(lambda measure: indices.entropy(measure) / log(2)),
            ),
        ],
    ),
)
