"""Clauses 10.12 and 10.13: integrals by name, and a class's score under one."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Final

from choquet_ref._core.arithmetic import ROUNDING, Number, magnitude
from choquet_ref._core.subsets import Measure
from choquet_ref.frm import RULE_METHODS, Integral, method_aggregation, soundness_degree
from choquet_ref.integrals import Level, levels
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.integrals.generalised import FORMS, in_form
from choquet_ref.oracle.catalogue.integrals.level_functions import (
    SCALE_TEXT,
    TERM_UNITS,
    edge_values,
    error_scale,
    roundoff_to_jump,
    table_on_edge,
)
from choquet_ref.oracle.catalogue.measures.tables import MOBIUS_ARGUMENT, table_size
from choquet_ref.oracle.catalogue.rules.aggregation import (
    WEIGHT_LIST,
    aggregation_units,
    with_silent_rules,
)
from choquet_ref.oracle.catalogue.ties import is_coarse, is_power_of_two
from choquet_ref.oracle.declaring import Args, Decision, Source, Values, inputs
from choquet_ref.variants.methods import named_method
from choquet_ref.variants.names import named_integral, reasoning_integral

_INTEGRAL: Final = d.Name(
    (
        *("choquet", "sugeno", "ct:minimum", "ct:lukasiewicz", "ct:hamacher:0"),
        *("cc:minimum", "cc:hamacher:0", "cf:na", "cf:na2", "cf:gm"),
        *("cf1f2:gm,bpc", "cf1f2:minimum,product"),
    )
)
_METHOD: Final = d.Name(tuple(method for method in RULE_METHODS if named_method(method).measure))


def _families(integral: str) -> list[str]:
    return [function.family for function in getattr(named_integral(integral), "functions", ())]


def _named(x: Values, measure: Values, integral: str, **form: bool) -> Decision:
    value = in_form(named_integral(integral), **form)(x, measure)
    closeness = roundoff_to_jump(integral.removeprefix("cf:"), levels(x, measure))
    return Decision(value, unsafe_from=closeness)


def _named_inputs(source: Source) -> Args:
    if source.edge:
        return {**table_on_edge(source), "integral": source.choice(_INTEGRAL.choices)}
    n = table_size(source)
    return {
        "x": inputs.degrees(source, n),
        "measure": inputs.fuzzy_measure(source, n),
        "integral": source.choice(_INTEGRAL.choices),
    }


def _score(
    associations: Values,
    method: str,
    q: Fraction,
    weights: Values,
    integral: str,
    by_name: Callable[[str], Integral] = reasoning_integral,
    **form: bool,
) -> Decision:
    """Here the measure is rounded too, and the band of a tie has an edge."""

    def score(function: Callable[..., Number]) -> Number:
        aggregation = method_aggregation(method, q=q, weights=weights, integral=function)
        return soundness_degree(associations, aggregation)

    def closeness(x: Values, measure: Measure) -> Number:
        found, units = levels(x, measure), aggregation_units(len(x), q)
        exact = _exact_levels(method, len(x), weights)
        rounded = [level for level in found[:exact] if not is_coarse(level[:3])] + [*found[exact:]]
        jump = roundoff_to_jump(integral.removeprefix("cf:"), rounded, units)
        return min(jump, *map(_roundoff_to_band_edge, found))

    value = score(in_form(by_name(integral), **form))
    return Decision(value, unsafe_from=score(closeness) if any(associations) else math.inf)


def _exact_levels(method: str, n: int, weights: Values) -> int:
    """On how many levels, from the first, every usual formula finds the measure exactly."""
    if named_method(method).reads_weights:
        return n * (is_coarse(weights[:n]) and is_power_of_two(sum(weights[:n])))
    if named_method(method).reads_q:
        return 1  # a power may go through a logarithm, which is exact only at 1
    return n * (method == "dirac" or is_power_of_two(n))


def _roundoff_to_band_edge(level: Level) -> Number:
    share = 1 - level.previous / level.value
    return magnitude(share - ROUNDING) / 4 if share else math.inf


def _score_units(associations: Values, q: Fraction, integral: str, **_: object) -> Number:
    scale = error_scale(associations, _families(integral))
    return TERM_UNITS * len(associations) * (1 + magnitude(q)) * scale


def _score_on_edge(source: Source) -> Args:
    n, method = 8 if source.edge == 3 else 4, source.choice(_METHOD.choices)
    weights = source.shuffled([1, 1, 2, 4] * (n // 4)) * named_method(method).reads_weights
    shares = {"owa": weights[::-1], "wmean": weights, "card": [1] * n}.get(method)
    # The measure of dirac is 0 or 1, and that of card_ga is exact only at 1.
    upper = [sum(shares[i:]) / sum(shares) for i in range(n)] if shares else [1.0] * n
    return {
        "associations": [*edge_values(source, upper), *[0] * (not weights)],
        "method": method,
        "q": source.choice([0.5, 1, 2]) if named_method(method).reads_q else 1,
        "weights": weights,
        "integral": source.choice(_INTEGRAL.choices),
    }


def _score_inputs(source: Source) -> Args:
    if source.edge:
        return _score_on_edge(source)
    n = inputs.length(source, usual_most=20, sizes=d.SLOW_SIZES)
    # The longest list has only one case, which must bring as many weights.
    method = source.choice(("wmean", "owa") if n == max(d.SLOW_SIZES) else _METHOD.choices)
    associations = with_silent_rules(source, inputs.degrees(source, n), 4)
    is_weighted = method in ("wmean", "owa")
    return {
        "associations": associations,
        "method": method,
        "q": inputs.exponent(source) if method == "card_ga" else 1,
        "weights": [source.uniform(0.1, 1) for _ in range(n * is_weighted)],
        "integral": source.choice(_INTEGRAL.choices),
    }


OPERATIONS: Final = (
    d.operation_of(
        named_integral,
        clause="10.12",
        summary="The integral that a model file names, of x in [0, 1].",
        arguments={"x": d.VECTOR, "measure": d.FUZZY_MEASURE, "integral": _INTEGRAL},
        result=d.REAL,
        reference=_named,
        bound=d.Bound(
            f"{TERM_UNITS}n·s, with {SCALE_TEXT}",
            lambda x, measure, integral: TERM_UNITS * len(x) * error_scale(x, _families(integral)),
        ),
        inputs=d.never_large(_named_inputs),
        habits=[MOBIUS_ARGUMENT, *FORMS],
    ),
    d.Operation(
        name="integral_score",
        clause="10.13",
        summary="The score of one class, as `soundness_degree`, under a named integral. "
        "Only card_ga reads q, and only wmean and owa read weights.",
        arguments={
            "associations": d.VECTOR,
            "method": _METHOD,
            "q": d.REAL,
            "weights": WEIGHT_LIST,
            "integral": _INTEGRAL,
        },
        defaults={"q": 1, "weights": []},
        result=d.REAL,
        reference=_score,
        bound=d.Bound(f"{TERM_UNITS}n(1 + q)·s, with {SCALE_TEXT}", _score_units),
        inputs=_score_inputs,
        habits=[
            d.convention(
                "exact-gaps",
                "association degrees that differ only by rounding are not taken as equal",
                d.setting(by_name=named_integral),
            ),
            *FORMS,
        ],
    ),
)
