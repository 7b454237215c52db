"""Clauses 6.1 to 6.4, 8.2 to 8.4 and 8.7: the random stream, selection, and stalling."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Any, Final, TypeAlias

from choquet_ref._core.arithmetic import Number
from choquet_ref.ga.binary import improves, relative_fitness, roulette, selection_probabilities
from choquet_ref.ga.population import survivors
from choquet_ref.ga.stream import derived_seed, permutation, splitmix64, uniforms
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.ties import is_coarse, roundoff_to_close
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


_Scores: TypeAlias = Sequence[Fraction | None]

_SCORES: Final[d.Fields] = {"scores": d.Listed(d.Nullable(d.REAL), "n")}


def _with_infinities(scores: _Scores) -> list[Number]:
    return [-math.inf if score is None else score for score in scores]


def _fitness_units(scores: _Scores) -> Number:
    defined = [score for score in scores if score is not None] or [Fraction()]
    spread = max(defined) - min(defined)
    return 8 * max(map(abs, defined)) / spread if spread else 1


def _score_inputs(source: Source) -> Args:
    scores, has_nulls = inputs.reals(source, inputs.length(source)), source.one_in(4)
    return {"scores": [None if has_nulls and source.one_in(3) else score for score in scores]}


def _affine(f: Callable[..., Any], scores: Sequence[Fraction]) -> list[Claim]:
    """Shifting and stretching the scores changes nothing."""
    return [d.equal(f([3 * score - 5 for score in scores]), f(scores))]


def _sums_to_one(f: Callable[..., Any], scores: Sequence[Fraction]) -> list[Claim]:
    """The probabilities sum to 1."""
    return [d.equal(sum(f(scores)), 1)]


def _grid_scores(source: Source) -> Args:
    return {"scores": inputs.grid(source, source.integer(1, 8), -4, 4)}


_law: Final = d.law_with({"scores": d.VECTOR}, _grid_scores)
_AFFINE: Final = _law(_affine)


def _pick(probabilities: Sequence[Fraction], draw: float) -> Decision:
    pick = roulette(probabilities, draw)
    if is_coarse([*probabilities, draw]):
        return Decision(pick)
    units = 4 * len(probabilities) * sum(probabilities)
    differences = (total - Fraction(draw) for total in accumulate(probabilities) if total)
    return Decision(
        pick,
        unsafe_from=min(roundoff_to_close(difference, units, band=0) for difference in differences),
    )


def _wheel_inputs(source: Source) -> Args:
    n = inputs.length(source)
    if source.stretched:
        # One of the last slots is picked. In every second case, the draw is on its very edge.
        slots = [source.integer(1, 3) for _ in range(n)]
        if source.turn % 2 == 0:
            slots = [int(i % 4 == 0 or i >= n - 3) for i in range(n)]
        steps = 2 ** sum(slots).bit_length()
        draw = sum(slots[: inputs.late(source, n)]) + source.turn % 2 / 2
        slots[-1] += steps - sum(slots)
        return {"probabilities": [slot / steps for slot in slots], "draw": draw / steps}
    if source.one_in(2):
        return {"probabilities": inputs.grid_weights(source, n), "draw": source.integer(0, 7) / 8}
    return {"probabilities": inputs.weights(source, n), "draw": inputs.draws(source, 1)[0]}


def _improves(before: Fraction, after: Fraction, tolerance: Fraction) -> Decision:
    answer = improves(before, after, tolerance)
    if after <= before or is_coarse([before, after, tolerance]):
        return Decision(answer)
    units = 4 * (abs(before) + abs(after) + tolerance)
    closeness = roundoff_to_close(after - before - tolerance, units, band=0)
    return Decision(answer, [(not answer, closeness)])


def _improvement_inputs(source: Source) -> Args:
    before, after, tolerance = inputs.moderate(source, 3)
    return {"before": before, "after": after, "tolerance": abs(tolerance) / source.choice([1, 8])}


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
        reference=_shuffle,
        inputs=lambda source: {"draws": inputs.draws(source, inputs.length(source, 0))},
    ),
    d.operation_of(
        survivors,
        arguments={"scores": d.Listed(d.DOUBLE, "n"), "count": d.Whole(1)},
        inputs=_survivor_inputs,
        habits=[d.mistake_of(_later_wins_ties)],
    ),
    d.operation_of(
        relative_fitness,
        summary="Equation 4 for each score. A score of null stands for −∞.",
        arguments=_SCORES,
        reference=lambda scores: relative_fitness(_with_infinities(scores)),
        bound=d.Bound("8·max|D| / (D_max − D_min)", _fitness_units),
        inputs=_score_inputs,
        laws=[_AFFINE],
    ),
    d.operation_of(
        selection_probabilities,
        summary="Each chromosome's chance of being picked, from the scores. null stands for −∞.",
        arguments=_SCORES,
        reference=lambda scores: selection_probabilities(_with_infinities(scores)),
        bound=d.Bound(
            "(n + 1) times that of relative_fitness",
            lambda scores: (len(scores) + 1) * _fitness_units(scores),
        ),
        inputs=_score_inputs,
        laws=[_AFFINE, _law(_sums_to_one)],
        habits=[
            d.mistake(
                "raw-scores",
                "it divides the scores by their sum, without Equation 4",
                d.instead(
                    lambda scores: [(v or 0) / (sum(filter(None, scores)) or 1) for v in scores]
                ),
            )
        ],
    ),
    d.operation_of(
        roulette,
        arguments={"probabilities": d.VECTOR, "draw": d.DOUBLE},
        reference=_pick,
        inputs=_wheel_inputs,
    ),
    d.operation_of(
        improves,
        summary="Whether a finite best score is significantly above the one before.",
        arguments={"before": d.REAL, "after": d.REAL, "tolerance": d.REAL},
        reference=_improves,
        inputs=_improvement_inputs,
    ),
)
