"""Chapter 1, and clauses 9.17 and 9.18: tables and their properties, and measures by name."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, Final

from choquet_ref import measures
from choquet_ref._core.checks import require, whole
from choquet_ref._core.subsets import element_count, mask_of
from choquet_ref.batch.transforms import random_measure
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.measures.tables import (
    largest,
    monotone_claims,
    table_law,
    table_size,
    to_scale,
)
from choquet_ref.oracle.catalogue.ties import LOOSE_TOLERANCE, predicate
from choquet_ref.oracle.declaring import Args, Claim, Decision, Source, Values, inputs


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


_SUM_OF_WEIGHTS: Final = d.Bound("4n", lambda weights: 4 * len(weights))


def _is_a_measure(arguments: dict[str, d.Kind], draw: d.Inputs) -> d.Law:
    def claims(f: Callable[..., Any], **args: Any) -> list[Claim]:
        m = f(*args.values())
        return [d.equal(m[0], 0), d.equal(m[-1], 1), *monotone_claims(m)]

    statement = "The result is a fuzzy measure (1.2)."
    return d.Law("fuzzy-measure", statement, arguments, d.never_large(draw), claims)


def _family(function: Callable[..., Any], arguments: dict[str, d.Kind], **rest: Any) -> d.Operation:
    laws = [_is_a_measure(arguments, rest["inputs"])]
    return d.operation_of(function, arguments=arguments, result=d.FUZZY_MEASURE, laws=laws, **rest)


def _size_and(name: str, first: int) -> d.Inputs:
    def draw(source: Source) -> Args:
        n = inputs.size(source)
        index = inputs.late(source, n) if source.turn == 1 else source.integer(0, n - 1)
        return {"n": n, name: first + index}

    return draw


def _weights(source: Source) -> Args:
    return {"weights": inputs.weights(source, inputs.size(source))}


LOWER_MEDIAN: Final = "lower-median", "of an even number of values, it takes the lower median"
ASCENDING_OWA: Final = "ascending-owa", "the first OWA weight goes to the smallest value"


def _keeps_a_measure(f: Callable[..., Any], measure: Values) -> list[Claim]:
    return [d.equal(f(measure[1:-1]), measure)]


OPERATIONS: Final = (
    d.Operation(
        name="measure_value",
        clause="1.1",
        summary="The entry of a table that belongs to a subset, given as a list of elements.",
        arguments={"measure": d.SET_FUNCTION, "subset": d.Listed(d.Whole(index_of="n"), "members")},
        result=d.REAL,
        reference=_value,
        inputs=_value_inputs,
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
    _family(
        measures.cardinality_measure,
        {"n": d.SIZE},
        bound=d.Bound("n", lambda n: n),
        inputs=lambda source: {"n": inputs.size(source)},
    ),
    _family(
        measures.dirac_measure,
        {"n": d.SIZE, "element": d.WHOLE},
        inputs=_size_and("element", 0),
    ),
    _family(
        measures.order_statistic_measure,
        {"n": d.SIZE, "position": d.WHOLE},
        inputs=_size_and("position", 1),
    ),
    d.operation_of(
        measures.median_position,
        arguments={"n": d.Whole(1)},
        inputs=lambda source: {
            "n": source.size("n", source.integer(1, source.choice([12, 5000])), sizes=d.COUNT_SIZES)
        },
        habits=[d.convention(*LOWER_MEDIAN, d.instead(lambda n: (n + 1) // 2))],
    ),
    _family(
        measures.weighted_mean_measure,
        {"weights": d.Weights()},
        bound=_SUM_OF_WEIGHTS,
        inputs=_weights,
    ),
    _family(
        measures.owa_measure,
        {"weights": d.Weights()},
        bound=_SUM_OF_WEIGHTS,
        inputs=_weights,
        habits=[d.convention(*ASCENDING_OWA, d.sending(lambda a: {"weights": a["weights"][::-1]}))],
    ),
    _family(
        measures.power_measure,
        {"n": d.SIZE, "q": d.REAL},
        summary="The table of (|A| / n)^q.",
        bound=d.Bound(
            "16(1 + q)·m(A)",
            lambda n, q: inputs.symmetric_table(
                [16 * (1 + q) * (k / n) ** float(q) for k in range(n + 1)]
            ),
        ),
        inputs=lambda source: {"n": inputs.size(source), "q": inputs.exponent(source)},
    ),
    d.operation_of(
        measures.measure_from_draws,
        arguments={"draws": d.Listed(d.REAL, "draws")},
        result=d.FUZZY_MEASURE,
        inputs=lambda source: {"draws": inputs.draws(source, (1 << table_size(source)) - 2)},
        laws=[table_law("onto", "The inner values of a measure give it back.", _keeps_a_measure)],
    ),
    d.Operation(
        name="random_measure",
        clause="9.18",
        summary="The same on a seed's stream, sorted along the elements in a drawn order.",
        arguments={"n": d.SIZE, "seed": d.WORD},
        result=d.FUZZY_MEASURE,
        reference=lambda n, seed: random_measure(n, seed).tolist(),
        inputs=d.never_large(lambda source: {"n": table_size(source), "seed": inputs.word(source)}),
        replays_doubles=True,
    ),
)
