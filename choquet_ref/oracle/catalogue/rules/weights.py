"""Clause 4.3: the weight of a rule."""

from collections.abc import Callable
from typing import Any, Final

from choquet_ref.oracle.declaring import inputs
from choquet_ref.oracle.declaring.claims import Claim, at_most, equal
from choquet_ref.oracle.declaring.kinds import REAL, WHOLE, Args, Fields, Listed
from choquet_ref.oracle.declaring.operation import (
    Bound,
    Operation,
    convention,
    instead,
    law_with,
)
from choquet_ref.oracle.declaring.source import Source
from choquet_ref.rules import certainty_factor, penalised_certainty_factor

CF_FOR_PCF: Final = (
    "cf-for-pcf",
    "it weighs a rule by the plain certainty factor CF, where the spec has the penalised PCF",
)
WEIGHT_ARGUMENTS: Final[Fields] = {
    "matching": Listed(REAL, "examples"),
    "classes": Listed(WHOLE, "examples"),
    "consequent": WHOLE,
}
WEIGHT_BOUND: Final = Bound("4m, for m examples", lambda matching, **_: 4 * len(matching))


def weight_inputs(source: Source) -> Args:
    count, classes = inputs.length(source), source.integer(1, 4)
    if many := source.size("classes", 0):
        matching = [source.uniform(0.01, 1) for _ in range(many)]
        own = inputs.late(source, many)
        return {"matching": matching, "classes": source.shuffled(range(many)), "consequent": own}
    classes += bool(source.stretched)  # under a single class, no example would matter
    matching = inputs.degrees(source, count)
    return {
        "matching": matching if any(matching) else [*matching[1:], 0.5],
        "classes": [source.integer(0, classes - 1) for _ in range(count)],
        "consequent": source.integer(0, classes - 1),
    }


def _in_range(f: Callable[..., Any], **args: Any) -> list[Claim]:
    weight = f(*args.values())
    return [at_most(-1, weight), at_most(weight, 1)]


def _opposite(f: Callable[..., Any], matching: Any, classes: Any, consequent: int) -> list[Claim]:
    own = [int(k == consequent) for k in classes]
    return [equal(f(matching, own, 0) + f(matching, own, 1), 0)]


weight_law: Final = law_with(WEIGHT_ARGUMENTS, weight_inputs)

OPERATIONS: Final = (
    Operation(
        name="penalised_certainty_factor",
        clause="4.3",
        summary="The weight of a rule, from its matching degree with each classified example.",
        arguments=WEIGHT_ARGUMENTS,
        result=REAL,
        reference=penalised_certainty_factor,
        bound=WEIGHT_BOUND,
        inputs=weight_inputs,
        laws=[
            weight_law("range", "It lies in [−1, 1].", _in_range),
            weight_law("opposite", "Of two classes, the weights sum to 0.", _opposite),
        ],
        habits=[convention(*CF_FOR_PCF, instead(certainty_factor))],
    ),
)
