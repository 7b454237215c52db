"""Clauses 12.13 to 12.16: scores, probabilities, class weights and fusion."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Final

from choquet_ref.integrals import choquet
from choquet_ref.oracle.catalogue.integrals.choquet import integral_units
from choquet_ref.oracle.declaring import inputs
from choquet_ref.oracle.declaring.kinds import (
    FUZZY_MEASURE,
    REAL,
    VECTOR,
    WHOLE,
    Args,
    Listed,
    Values,
)
from choquet_ref.oracle.declaring.operation import Bound, Operation
from choquet_ref.oracle.declaring.source import SLOW_SIZES, Source
from choquet_ref.scores import (
    fused_probabilities,
    interval_probabilities,
    score_shares,
    weighted_penalised_factor,
)


def _line(source: Source) -> Args:
    count = source.size("thresholds", source.integer(1, 4), sizes=SLOW_SIZES)
    projection, *thresholds = inputs.grid(source, count + 1, -2, 2)
    scale = source.choice((0.25, 1, 3, 40, 5000))
    return {"projection": projection, "thresholds": sorted(thresholds), "scale": scale}


def _line_units(projection: Fraction, thresholds: Values, scale: Fraction) -> Fraction:
    return 16 + 2 * scale * (abs(projection) + max(map(abs, thresholds)))


def _rule(source: Source) -> Args:
    count = source.size("classes", source.integer(2, 4), sizes=SLOW_SIZES)
    rows = max(source.size("rows", source.integer(1, 9)), count)
    classes = [source.integer(0, count - 1) for _ in range(rows)]
    return {
        "matching": [*inputs.grid(source, rows - 1), 0.5],
        "classes": classes,
        "consequent": source.choice(classes),
        "class_weights": [source.integer(1, 40) / 4 for _ in range(count)],
    }


def _votes(source: Source) -> Args:
    n, classes = inputs.size(source), source.size("classes", source.integer(1, 4), sizes=SLOW_SIZES)
    return {
        "probabilities": [inputs.grid(source, n) for _ in range(classes)],
        "measure": inputs.grid_measure(source, n),
    }


def _fusion_units(probabilities: Sequence[Values], measure: Values) -> Fraction:
    total = Fraction(sum(choquet(p, measure) for p in probabilities))
    errors = sum(integral_units(p, measure) for p in probabilities)
    return len(probabilities) + 2 + (2 * errors / total if total else Fraction(0))


OPERATIONS: Final = (
    Operation(
        name="score_shares",
        clause="12.13",
        summary="Each class's share of a row's class scores.",
        arguments={"scores": VECTOR},
        result=VECTOR,
        reference=score_shares,
        bound=Bound("n + 2", lambda scores: len(scores) + 2),
        inputs=lambda source: {"scores": inputs.degrees(source, inputs.length(source))},
    ),
    Operation(
        name="interval_probabilities",
        clause="12.14",
        summary="The probability of each interval between the thresholds, from the bottom up.",
        arguments={"projection": REAL, "thresholds": VECTOR, "scale": REAL},
        result=Listed(REAL),
        reference=interval_probabilities,
        bound=Bound("16 + 2s·(|ϒ| + max|B|)", _line_units),
        inputs=_line,
    ),
    Operation(
        name="weighted_penalised_factor",
        clause="12.15",
        summary="A rule's penalised certainty factor under class weights.",
        arguments={
            "matching": VECTOR,
            "classes": Listed(WHOLE, "n"),
            "consequent": WHOLE,
            "class_weights": Listed(REAL),
        },
        result=REAL,
        reference=weighted_penalised_factor,
        bound=Bound("4(n + 3)", lambda matching, **_: 4 * (len(matching) + 3)),
        inputs=_rule,
        reach={"consequent": 13, "classes[]": 67},
    ),
    Operation(
        name="fused_probabilities",
        clause="12.16",
        summary="Each class's share of the Choquet integrals of n classifiers' probabilities.",
        arguments={"probabilities": Listed(VECTOR), "measure": FUZZY_MEASURE},
        result=Listed(REAL),
        reference=fused_probabilities,
        bound=Bound("K + 2 + 2·Σ(the bound of each integral) / Σ(the integrals)", _fusion_units),
        inputs=_votes,
        reach={"probabilities[]": 11},
    ),
)
