"""Clauses 6.1 to 6.4: the random stream, and what both genetic algorithms do with it."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, Final

from choquet_ref.ga.population import survivors
from choquet_ref.ga.stream import derived_seed, permutation, splitmix64, uniforms
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.ties import roundoff_to_close
from choquet_ref.oracle.declaring import Args, Claim, Decision, Source, inputs

DRAWS: Final = d.Listed(d.DOUBLE, "draws")


def roundoff_to_floor(product: Fraction) -> Fraction | float:
    """The roundoff that could carry a product of doubles across a whole number."""
    difference = product - round(product)
    return roundoff_to_close(difference, 4 * product, band=0) if difference else math.inf


def _drawing(function: Callable[..., Any], field: str, kind: d.Kind, **rest: Any) -> d.Operation:
    """The operation of a function that gives a list, under the name `field`, and a state."""

    def continues(f: Callable[..., Any], seed: int, count: int) -> list[Claim]:
        """Drawing from the returned state carries on the same stream."""
        first = f(seed, count)
        joined = first[field] + f(first["state"], 2)[field]
        return [d.equal(joined, f(seed, count + 2)[field])]

    return d.operation_of(
        function,
        arguments={"seed": d.WORD, "count": d.Whole(0, 100_000)},
        result=d.Record({field: d.Listed(kind), "state": d.WORD}),
        reference=lambda seed, count: dict(
            zip((field, "state"), function(seed, count), strict=True)
        ),
        inputs=lambda source: {"seed": inputs.word(source), "count": inputs.length(source, 0)},
        laws=[continues],
        **rest,
    )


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


def _later_wins_ties(scores: Sequence[float], count: int) -> list[int]:
    """It reverses an ascending sort, so the later of equals wins."""
    return [len(scores) - 1 - i for i in survivors(scores[::-1], count)]


OPERATIONS: Final = (
    _drawing(splitmix64, "outputs", d.WORD, clause="6.1"),
    _drawing(uniforms, "draws", d.DOUBLE, clause="6.2", replays_doubles=True),
    d.operation_of(
        derived_seed,
        clause="6.2",
        arguments={"seed": d.WORD, "index": d.WHOLE},
        result=d.WORD,
        inputs=lambda source: {
            "seed": inputs.word(source),
            "index": source.size("index", source.integer(0, 300), sizes=d.COUNT_SIZES),
        },
    ),
    d.operation_of(
        permutation,
        arguments={"draws": DRAWS},
        result=d.Listed(d.WHOLE),
        reference=_shuffle,
        inputs=lambda source: {"draws": inputs.draws(source, inputs.length(source, 0))},
    ),
    d.operation_of(
        survivors,
        arguments={"scores": d.Listed(d.DOUBLE, "n"), "count": d.Whole(1)},
        result=d.Listed(d.WHOLE),
        inputs=_survivor_inputs,
        habits=[d.mistake_of(_later_wins_ties)],
    ),
)
