"""Clauses 5.1 to 5.3: from the rules that fire to the score of a class."""

import math
import statistics
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, Final, TypeAlias

from choquet_ref._core.arithmetic import Number, magnitude
from choquet_ref._core.checks import degrees, positive
from choquet_ref.frm import (
    RULE_METHODS,
    Aggregation,
    association_degree,
    method_aggregation,
    soundness_degree,
)
from choquet_ref.oracle.catalogue.measures.constructors import ASCENDING_OWA, LOWER_MEDIAN
from choquet_ref.oracle.declaring import inputs
from choquet_ref.oracle.declaring.claims import Claim, at_most, equal
from choquet_ref.oracle.declaring.kinds import (
    REAL,
    VECTOR,
    Args,
    Fields,
    Listed,
    Name,
    Values,
)
from choquet_ref.oracle.declaring.operation import (
    Bound,
    Operation,
    convention,
    instead,
    law_with,
    mistake,
    setting,
)
from choquet_ref.oracle.declaring.source import Source
from choquet_ref.variants.methods import named_method

Deviation: TypeAlias = Callable[[Sequence[Any], Values], Any]
"""Another reading of one method, as a function of the degrees that fire and the weights."""

METHOD: Final = Name(RULE_METHODS)
WEIGHT_LIST: Final = Listed(REAL, "weights")

_PARAMETERS: Final[Fields] = {"method": METHOD, "q": REAL, "weights": WEIGHT_LIST}
_DEFAULTS: Final = {"q": 1, "weights": []}


def aggregation_for(
    method: str, q: Number, weights: Values, **deviations: Deviation
) -> Aggregation:
    if named_method(method).reads_q:
        positive("q", q)  # the measure checks it too, but only once a rule fires
    if method in deviations:
        return lambda fired: deviations[method](fired, weights)
    return method_aggregation(method, q=q, weights=weights)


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
    return method_aggregation("wmean", weights=weights)(sorted(fired))


METHOD_HABITS: Final = (
    convention(*LOWER_MEDIAN, setting(dirac=lambda fired, _: statistics.median_low(fired))),
    convention(*ASCENDING_OWA, setting(owa=_ascending_owa)),
    mistake(
        "mean-median",
        "of an even number of values, it takes the mean of the middle two",
        setting(dirac=lambda fired, _: statistics.median(fired)),
    ),
)


def _soundness(
    associations: Values, method: str, q: Fraction, weights: Values, **deviations: Deviation
) -> Number:
    return soundness_degree(associations, aggregation_for(method, q, weights, **deviations))


def _aggregate(
    values: Values, method: str, q: Fraction, weights: Values, **deviations: Deviation
) -> Number:
    positive("the least of values", min(degrees("values", values)))
    return aggregation_for(method, q, weights, **deviations)(values)


def _zeros_counted(associations: Values, method: str, q: Fraction, weights: Values) -> Number:
    return aggregation_for(method, q, weights)(associations) if associations else 0


def _bound(name: str) -> Bound:
    return Bound(
        "8(n + 1)(1 + q)·max b",
        lambda q, **args: aggregation_units(len(args[name]), q) * max(args[name], default=0),
    )


def _method_inputs(source: Source, name: str, values: list[float]) -> Args:
    method = source.choice(RULE_METHODS)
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
    scores = [f(values, "card_ga", q), f(values, "card"), f(values, "dirac")]
    return [claim for y in scores for claim in (at_most(min(values), y), at_most(y, max(values)))]


def _tends_to_max(f: Callable[..., Any], values: Values, q: Fraction) -> list[Claim]:
    """(1/n)^q ≥ 1 − q·ln n, and the largest value has at least that weight."""
    small, winning_rule = Fraction(1, 2**20), f(values, "max")
    shortfall = small * Fraction(math.log(len(values)) + 1)
    score = f(values, "card_ga", small)
    return [at_most(winning_rule * (1 - shortfall), score), at_most(score, winning_rule)]


_law: Final = law_with({"values": VECTOR, "q": REAL}, _law_inputs)

OPERATIONS: Final = (
    Operation(
        name="association_degree",
        clause="5.1",
        summary="A rule's matching degree times its weight.",
        arguments={"matching": REAL, "weight": REAL},
        result=REAL,
        reference=association_degree,
        bound=Bound("μ·RW", lambda matching, weight: matching * weight),
        inputs=lambda source: {"matching": inputs.degree(source), "weight": inputs.degree(source)},
    ),
    Operation(
        name="soundness_degree",
        clause="5.2",
        summary="The score of one class from its rules' association degrees, zeros included.",
        arguments={"associations": VECTOR, **_PARAMETERS},
        defaults=_DEFAULTS,
        result=REAL,
        reference=_soundness,
        bound=_bound("associations"),
        inputs=lambda source: _method_inputs(
            source,
            "associations",
            with_silent_rules(source, inputs.degrees(source, inputs.length(source, 0)), 3),
        ),
        habits=[
            *METHOD_HABITS,
            mistake(
                "zeros-counted", "rules that do not fire count towards n", instead(_zeros_counted)
            ),
        ],
    ),
    Operation(
        name="aggregate",
        clause="5.3",
        summary="One of the seven methods, on degrees that all fire. "
        "Only card_ga reads q, and only wmean and owa read weights.",
        arguments={"values": VECTOR, **_PARAMETERS},
        defaults=_DEFAULTS,
        result=REAL,
        reference=_aggregate,
        bound=_bound("values"),
        inputs=lambda source: _method_inputs(source, "values", _fired(source)),
        laws=[
            _law(
                "averaging",
                "A Choquet score lies between the least and the greatest degree.",
                _averaging,
            ),
            _law(
                "card-at-one",
                "card_ga with q = 1 is card.",
                lambda f, values, q: [equal(f(values, "card_ga", 1), f(values, "card"))],
            ),
            _law(
                "falls-with-q",
                "Doubling q cannot raise the score.",
                lambda f, values, q: [
                    at_most(f(values, "card_ga", 2 * q), f(values, "card_ga", q))
                ],
            ),
            _law(
                "tends-to-max", "card_ga tends to the winning rule as q tends to 0.", _tends_to_max
            ),
            _law(
                "owa-as-max",
                "All the weight on the largest value gives the winning rule.",
                lambda f, values, q: [
                    equal(f(values, "owa", 1, [1] + [0] * len(values)), f(values, "max"))
                ],
            ),
        ],
        habits=METHOD_HABITS,
    ),
)
