"""Clauses 5.1 to 5.3 and 5.6: from the rules that fire to the score of a class."""

import math
import statistics
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, Final, TypeAlias

from choquet_ref import frm
from choquet_ref._core.arithmetic import Number, magnitude
from choquet_ref._core.checks import degrees, positive, require
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.measures.constructors import ASCENDING_OWA, LOWER_MEDIAN
from choquet_ref.oracle.declaring import Args, Claim, Source, Values, inputs
from choquet_ref.variants.methods import named_method

Deviation: TypeAlias = Callable[[Sequence[Any], Values], Any]
"""Another reading of one method, as a function of the degrees that fire and the weights."""

METHOD: Final = d.Name(frm.RULE_METHODS)
WEIGHT_LIST: Final = d.Listed(d.REAL, "weights")

_PARAMETERS: Final[d.Fields] = {"method": METHOD, "q": d.REAL, "weights": WEIGHT_LIST}
_DEFAULTS: Final = {"q": 1, "weights": []}


def aggregation_for(
    method: str, q: Number, weights: Values, **deviations: Deviation
) -> frm.Aggregation:
    if named_method(method).reads_q:
        positive("q", q)  # the measure checks it too, but only once a rule fires
    if method in deviations:
        return lambda fired: deviations[method](fired, weights)
    return frm.method_aggregation(method, q=q, weights=weights)


def aggregation_units(n: int, q: Number) -> Number:
    return 8 * (n + 1) * (1 + magnitude(q))


def method_exponent(source: Source, method: str) -> float:
    return inputs.exponent(source) if named_method(method).reads_q else 1


def method_weights(source: Source, method: str, count: int) -> list[float]:
    if not named_method(method).reads_weights:
        return []
    length = max(count, 1) + source.integer(0, 2)
    if source.one_in(4) and source.turn != 1:
        return [source.integer(int(i == 0), 4) for i in range(length)]
    return [source.uniform(0.01, 1) for _ in range(length)]


def _ascending_owa(fired: Sequence[Fraction], weights: Values) -> Number:
    return frm.method_aggregation("wmean", weights=weights)(sorted(fired))


METHOD_HABITS: Final = (
    d.convention(*LOWER_MEDIAN, d.setting(dirac=lambda fired, _: statistics.median_low(fired))),
    d.convention(*ASCENDING_OWA, d.setting(owa=_ascending_owa)),
    d.mistake(
        "mean-median",
        "of an even number of values, it takes the mean of the middle two",
        d.setting(dirac=lambda fired, _: statistics.median(fired)),
    ),
)


def _soundness(
    associations: Values, method: str, q: Fraction, weights: Values, **deviations: Deviation
) -> Number:
    return frm.soundness_degree(associations, aggregation_for(method, q, weights, **deviations))


def _aggregate(
    values: Values, method: str, q: Fraction, weights: Values, **deviations: Deviation
) -> Number:
    positive("the least of values", min(degrees("values", values)))
    return aggregation_for(method, q, weights, **deviations)(values)


def _zeros_counted(associations: Values, method: str, q: Fraction, weights: Values) -> Number:
    """Rules that do not fire count towards n."""
    return aggregation_for(method, q, weights)(associations) if associations else 0


def _bound(name: str) -> d.Bound:
    return d.Bound(
        "8(n + 1)(1 + q)·max b",
        lambda q, **args: aggregation_units(len(args[name]), q) * max(args[name], default=0),
    )


def _method_inputs(source: Source, name: str, values: list[float]) -> Args:
    method = source.choice(frm.RULE_METHODS)
    return {
        name: values,
        "method": method,
        "q": method_exponent(source, method),
        "weights": method_weights(source, method, len(values)),
    }


def _fired(source: Source) -> list[float]:
    return [value or 0.5 for value in inputs.degrees(source, inputs.length(source))]


def with_silent_rules(source: Source, values: list[float], odds: int) -> list[float]:
    """Zeros take the place of some values. In a large case they come between, so all still fire."""
    if source.stretched:
        return [b for value in values for b in [0] * source.one_in(odds) + [value]]
    return [value * (not source.one_in(odds)) for value in values]


def _law_inputs(source: Source) -> Args:
    return {"values": _fired(source), "q": inputs.exponent(source)}


def _averaging(f: Callable[..., Any], values: Values, q: Fraction) -> list[Claim]:
    """A Choquet score lies between the least and the greatest degree."""
    scores = [f(values, "card_ga", q), f(values, "card"), f(values, "dirac")]
    return [claim for y in scores for claim in d.between(min(values), y, max(values))]


def _tends_to_max(f: Callable[..., Any], values: Values, q: Fraction) -> list[Claim]:
    """card_ga tends to the winning rule as q tends to 0.

    (1/n)^q ≥ 1 − q·ln n, and the largest value has at least that weight.
    """
    small, winning_rule = Fraction(1, 2**20), f(values, "max")
    shortfall = small * Fraction(math.log(len(values)) + 1)
    score = f(values, "card_ga", small)
    return d.between(winning_rule * (1 - shortfall), score, winning_rule)


def _card_at_one(f: Callable[..., Any], values: Values, q: Fraction) -> list[Claim]:
    """card_ga with q = 1 is card."""
    return [d.equal(f(values, "card_ga", 1), f(values, "card"))]


def _falls_with_q(f: Callable[..., Any], values: Values, q: Fraction) -> list[Claim]:
    """Doubling q cannot raise the score."""
    return [d.at_most(f(values, "card_ga", 2 * q), f(values, "card_ga", q))]


def _owa_as_max(f: Callable[..., Any], values: Values, q: Fraction) -> list[Claim]:
    """All the weight on the largest value gives the winning rule."""
    return [d.equal(f(values, "owa", 1, [1] + [0] * len(values)), f(values, "max"))]


_law: Final = d.law_with({"values": d.VECTOR, "q": d.REAL}, _law_inputs)


def _gene(source: Source) -> float:
    if source.one_in(4):
        return 1 + source.choice([-1, 1]) * 10.0 ** -source.integer(1, 7)
    return source.choice([0.01, 1, 1.5, 1.99]) if source.one_in(6) else source.uniform(0.01, 1.99)


def _range(f: Callable[..., Any], g: Fraction, h: Fraction) -> list[Claim]:
    """Genes in [0.01, 1.99] give q in [0.01, 100]."""
    require(frm.GENE_RANGE[0] <= g <= frm.GENE_RANGE[1], "the law is about genes in range")
    return d.between(0.01, f(g), 100)


def _continuous(f: Callable[..., Any], g: Fraction, h: Fraction) -> list[Claim]:
    """It has no jump at 1: a step of h ≤ 1/2 each way moves q by at most 3h."""
    require(0 < 2 * h <= 1, "the law is about small steps")
    return [d.at_most(f(1 + h) - f(1 - h), 3 * h)]


def _increasing(f: Callable[..., Any], g: Fraction, h: Fraction) -> list[Claim]:
    """A greater gene gives a greater q."""
    return [d.at_most(f(g / 2), f(g))]


def _gene_and_step(source: Source) -> Args:
    return {"g": source.integer(3, 508) / 256, "h": 2.0 ** -source.integer(1, 20)}


_gene_law: Final = d.law_with({"g": d.REAL, "h": d.REAL}, _gene_and_step)

OPERATIONS: Final = (
    d.operation_of(
        frm.association_degree,
        arguments={"matching": d.REAL, "weight": d.REAL},
        bound=d.Bound("μ·RW", lambda matching, weight: matching * weight),
        inputs=lambda source: {"matching": inputs.degree(source), "weight": inputs.degree(source)},
    ),
    d.operation_of(
        frm.soundness_degree,
        summary="The score of one class from its rules' association degrees, zeros included.",
        arguments={"associations": d.VECTOR, **_PARAMETERS},
        defaults=_DEFAULTS,
        reference=_soundness,
        bound=_bound("associations"),
        inputs=lambda source: _method_inputs(
            source,
            "associations",
            with_silent_rules(source, inputs.degrees(source, inputs.length(source, 0)), 3),
        ),
        habits=[
            *METHOD_HABITS,
            d.mistake_of(_zeros_counted),
        ],
    ),
    d.Operation(
        name="aggregate",
        clause="5.3",
        summary="One of the seven methods, on degrees that all fire. "
        "Only card_ga reads q, and only wmean and owa read weights.",
        arguments={"values": d.VECTOR, **_PARAMETERS},
        defaults=_DEFAULTS,
        result=d.REAL,
        reference=_aggregate,
        bound=_bound("values"),
        inputs=lambda source: _method_inputs(source, "values", _fired(source)),
        laws=[
            _law(_averaging),
            _law(_card_at_one),
            _law(_falls_with_q),
            _law(_tends_to_max),
            _law(_owa_as_max),
        ],
        habits=METHOD_HABITS,
    ),
    d.operation_of(
        frm.gene_exponent,
        arguments={"gene": d.REAL},
        bound=d.Bound("2q", lambda gene: 2 * frm.gene_exponent(gene)),
        inputs=lambda source: {"gene": _gene(source)},
        laws=[_gene_law(_range), _gene_law(_continuous), _gene_law(_increasing)],
    ),
)
