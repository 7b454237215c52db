"""Clauses 6.5 to 6.8: the operators of CHC."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, Final

from choquet_ref.ga import chc_operators
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.ties import is_coarse, is_power_of_two, roundoff_to_close
from choquet_ref.oracle.declaring import Args, Claim, Decision, Json, Source, inputs

GENES: Final = d.Listed(d.DOUBLE, "n")
RANGE: Final[d.Fields] = {"low": d.DOUBLE, "high": d.DOUBLE}
BITS: Final = d.Whole(1, chc_operators.MAX_GRAY_BITS)
_CROSSING: Final[d.Fields] = {
    "x": GENES,
    "y": GENES,
    **RANGE,
    "draws": d.Listed(d.DOUBLE, "n", copies=2),
}
PAPER_RANGE: Final = {"low": 0.01, "high": 1.99}


def _level(gene: float, low: float, high: float, bits: int) -> tuple[Fraction, Fraction | float]:
    """The level before rounding, and the roundoff that could carry it across a half."""
    width = Fraction(high) - Fraction(low)
    level = (Fraction(gene) - Fraction(low)) / width * (2**bits - 1)
    # With more bits, the step between levels is not a binary fraction.
    if bits == 1 and is_power_of_two(high - low) and is_coarse([gene, low, high]):
        return level, math.inf
    units = 2 ** (bits + 3) * (1 + Fraction(max(-low, high)) / width)
    return level, roundoff_to_close(level % 1 - Fraction(1, 2), units, band=0)


def _gray(gene: float, low: float, high: float, bits: int) -> Decision:
    code = chc_operators.gray_code(gene, low, high, bits)
    level, closeness = _level(gene, low, high, bits)
    rivals = [(k ^ k >> 1, closeness) for k in (math.floor(level), math.ceil(level))]
    # With too many bits for the format, the level can be off by more than one.
    return Decision(
        code,
        rivals,
        unsafe_from=Fraction(high - low) / 2 ** (bits + 5) / Fraction(max(-low, high, high - low)),
    )


def _hamming(
    x: Sequence[float], y: Sequence[float], low: float, high: float, bits: int
) -> Decision:
    distance = chc_operators.hamming_distance(x, y, low, high, bits)
    closeness = (_level(gene, low, high, bits)[1] for gene in (*x, *y))
    return Decision(distance, unsafe_from=min(closeness, default=math.inf))


def search_space(source: Source) -> Json:
    return source.choice(
        [PAPER_RANGE, PAPER_RANGE, {"low": 0, "high": 2}, {"low": -3.0, "high": 0.5}]
    )


def _genes(source: Source, n: int, low: float, high: float) -> list[float]:
    return [
        source.choice([low, high]) if source.one_in(8) else source.uniform(low, high)
        for _ in range(n)
    ]


def _bits(source: Source) -> int:
    if source.stretched:
        return source.choice([30, 12])  # with more, one of so many genes would be near a half
    return source.choice([30, 30, 1, 3, 4, 8, 12, 32, 40])


def _gray_inputs(source: Source) -> Args:
    space = search_space(source)
    return {"gene": _genes(source, 1, **space)[0], **space, "bits": _bits(source)}


def _parents(source: Source) -> Json:
    space = search_space(source)
    n = inputs.length(source, usual_most=20, dimension="genes", sizes=d.SLOW_SIZES)
    x, y = _genes(source, n, **space), _genes(source, n, **space)
    return {"x": x, "y": [a if source.one_in(6) else b for a, b in zip(x, y, strict=True)], **space}


def _crossing_inputs(source: Source) -> Args:
    parents = _parents(source)
    return {**parents, "draws": inputs.draws(source, 2 * len(parents["x"]))}


def _incest_inputs(source: Source) -> Args:
    distance = source.size("distance", source.integer(0, 120), sizes=d.COUNT_SIZES)
    return {
        "distance": distance,
        "threshold": (2 * distance + source.integer(-3, 3) * source.choice([1, 20])) / 4,
    }


def _in_range(f: Callable[..., Any], **args: Any) -> list[Claim]:
    """The children stay in range."""
    genes = [gene for child in f(*args.values()) for gene in child]
    return [c for g in genes for c in d.between(args["low"], g, args["high"])]


OPERATIONS: Final = (
    d.operation_of(
        chc_operators.gray_code,
        arguments={"gene": d.DOUBLE, **RANGE, "bits": BITS},
        reference=_gray,
        inputs=_gray_inputs,
    ),
    d.operation_of(
        chc_operators.hamming_distance,
        arguments={"x": GENES, "y": GENES, **RANGE, "bits": BITS},
        reference=_hamming,
        inputs=lambda source: {**_parents(source), "bits": _bits(source)},
    ),
    d.operation_of(
        chc_operators.initial_threshold,
        arguments={"genes": d.Whole(1), "bits": BITS},
        result=d.DOUBLE,
        inputs=lambda source: {
            "genes": source.size("genes", source.integer(1, 30), sizes=d.COUNT_SIZES),
            "bits": _bits(source),
        },
    ),
    d.operation_of(
        chc_operators.may_cross,
        arguments={"distance": d.WHOLE, "threshold": d.DOUBLE},
        inputs=_incest_inputs,
    ),
    d.operation_of(
        chc_operators.pcblx,
        summary="The two children of x and y, from 2n draws.",
        arguments=_CROSSING,
        result=d.matrix(d.DOUBLE, "child", "gene"),
        bound=d.Bound("16·max(|low|, |high|)", lambda low, high, **_: 16 * max(-low, high)),
        inputs=_crossing_inputs,
        laws=[_in_range],
    ),
)
