"""Clauses 4.3 and 11.20: the weight of a rule."""

from collections.abc import Callable
from functools import partial
from typing import Any, Final

from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.declaring import Args, Claim, Source, inputs
from choquet_ref.rules import certainty_factor, penalised_certainty_factor

CF_FOR_PCF: Final = (
    "cf-for-pcf",
    "it weighs a rule by the plain certainty factor CF, where the spec has the penalised PCF",
)
WEIGHT_ARGUMENTS: Final[d.Fields] = {
    "matching": d.Listed(d.REAL, "examples"),
    "classes": d.Listed(d.WHOLE, "examples"),
    "consequent": d.WHOLE,
}
_BOUND: Final = d.Bound("4m, for m examples", lambda matching, **_: 4 * len(matching))


def _inputs(source: Source) -> Args:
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


def _range(f: Callable[..., Any], **args: Any) -> list[Claim]:
    """It lies in [−1, 1]."""
    return d.between(-1, f(*args.values()), 1)


def _opposite(f: Callable[..., Any], matching: Any, classes: Any, consequent: int) -> list[Claim]:
    """Of two classes, the weights sum to 0."""
    own = [int(k == consequent) for k in classes]
    return [d.equal(f(matching, own, 0) + f(matching, own, 1), 0)]


def _shares(f: Callable[..., Any], matching: Any, classes: Any, consequent: int) -> list[Claim]:
    """Over the classes it sums to 1."""
    return [d.equal(sum(f(matching, classes, k) for k in sorted({consequent, *classes})), 1)]


of_matching: Final = partial(
    d.operation_of, arguments=WEIGHT_ARGUMENTS, result=d.REAL, bound=_BOUND, inputs=_inputs
)
"""The operation of a function of a rule's matching degrees, the classes and its own class."""

OPERATIONS: Final = (
    of_matching(
        penalised_certainty_factor,
        summary="The weight of a rule, from its matching degree with each classified example.",
        laws=[_range, _opposite],
        habits=[d.convention(*CF_FOR_PCF, d.instead(certainty_factor))],
    ),
    of_matching(
        certainty_factor,
        summary="The share of a rule's matching degrees that belongs to its own class.",
        laws=[_shares],
        habits=[
            d.mistake(
                "pcf-for-cf",
                "it gives the penalised certainty factor for the plain one",
                d.instead(penalised_certainty_factor),
            )
        ],
    ),
)
