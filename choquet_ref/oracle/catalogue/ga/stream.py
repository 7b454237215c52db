"""Clauses 6.1 to 6.4: the random stream, and what both genetic algorithms do with it."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, Final

from choquet_ref.ga.population import survivors
from choquet_ref.ga.stream import derived_seed, permutation, splitmix64, uniforms
from choquet_ref.oracle.catalogue.ties import roundoff_to_close
from choquet_ref.oracle.declaring import inputs
from choquet_ref.oracle.declaring.claims import Claim, equal
from choquet_ref.oracle.declaring.kinds import (
    DOUBLE,
    WHOLE,
    WORD,
    Args,
    Fields,
    Listed,
    Record,
    Whole,
)
from choquet_ref.oracle.declaring.operation import (
    Decision,
    Law,
    Operation,
    instead,
    mistake,
)
from choquet_ref.oracle.declaring.source import COUNT_SIZES, Source

DRAWS: Final = Listed(DOUBLE, "draws")

_DRAWING: Final[Fields] = {"seed": WORD, "count": Whole(0, 100_000)}


def roundoff_to_floor(product: Fraction) -> Fraction | float:
    """The roundoff that could carry a product of doubles across a whole number."""
    gap = product - round(product)
    return roundoff_to_close(gap, 4 * product, band=0) if gap else math.inf


def _drawing_inputs(source: Source) -> Args:
    return {"seed": inputs.word(source), "count": inputs.length(source, 0)}


def _continues(field: str) -> Law:
    def claims(f: Callable[..., Any], seed: int, count: int) -> list[Claim]:
        first = f(seed, count)
        joined = first[field] + f(first["state"], 2)[field]
        return [equal(joined, f(seed, count + 2)[field])]

    statement = "Drawing from the returned state carries on the same stream."
    return Law("continues", statement, _DRAWING, _drawing_inputs, claims)


def _shuffle(draws: Sequence[float]) -> Decision:
    order = permutation(draws)
    products = (Fraction(u) * (len(order) - i) for i, u in enumerate(draws))
    return Decision(order, unsafe_from=min(map(roundoff_to_floor, products), default=math.inf))


def _survivor_inputs(source: Source) -> Args:
    scores = inputs.reals(source, inputs.length(source))
    return {
        "scores": scores,
        "count": source.integer(len(scores) - 3 if source.stretched else 1, len(scores)),
    }


def _later_wins(scores: Sequence[float], count: int) -> list[int]:
    return [len(scores) - 1 - i for i in survivors(scores[::-1], count)]


OPERATIONS: Final = (
    Operation(
        name="splitmix64",
        clause="6.1",
        summary="The next outputs of the stream, and its state after them.",
        arguments=_DRAWING,
        result=Record({"outputs": Listed(WORD), "state": WORD}),
        reference=lambda seed, count: dict(
            zip(("outputs", "state"), splitmix64(seed, count), strict=True)
        ),
        inputs=_drawing_inputs,
        laws=[_continues("outputs")],
    ),
    Operation(
        name="uniforms",
        clause="6.2",
        summary="The next draws in [0, 1), and the state after them.",
        arguments=_DRAWING,
        result=Record({"draws": Listed(DOUBLE), "state": WORD}),
        reference=lambda seed, count: dict(
            zip(("draws", "state"), uniforms(seed, count), strict=True)
        ),
        replays_doubles=True,
        inputs=_drawing_inputs,
        laws=[_continues("draws")],
    ),
    Operation(
        name="derived_seed",
        clause="6.2",
        summary="The seed of part number `index` of a job.",
        arguments={"seed": WORD, "index": WHOLE},
        result=WORD,
        reference=derived_seed,
        inputs=lambda source: {
            "seed": inputs.word(source),
            "index": source.size("index", source.integer(0, 300), sizes=COUNT_SIZES),
        },
    ),
    Operation(
        name="permutation",
        clause="6.3",
        summary="The shuffle of n items that n − 1 draws give.",
        arguments={"draws": DRAWS},
        result=Listed(WHOLE),
        reference=_shuffle,
        inputs=lambda source: {"draws": inputs.draws(source, inputs.length(source, 0))},
    ),
    Operation(
        name="survivors",
        clause="6.4",
        summary="The indices of the `count` highest scores, best first.",
        arguments={"scores": Listed(DOUBLE, "n"), "count": Whole(1)},
        result=Listed(WHOLE),
        reference=survivors,
        inputs=_survivor_inputs,
        habits=[
            mistake(
                "later-wins-ties",
                "it reverses an ascending sort, so the later of equals wins",
                instead(_later_wins),
            )
        ],
    ),
)
