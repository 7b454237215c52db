"""Clauses 6.5 to 6.8: the operators of CHC."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, Final

from choquet_ref.ga.chc_operators import (
    MAX_GRAY_BITS,
    gray_code,
    hamming_distance,
    initial_threshold,
    may_cross,
    pcblx,
)
from choquet_ref.oracle.catalogue.ties import is_coarse, is_power_of_two, roundoff_to_close
from choquet_ref.oracle.declaring import inputs
from choquet_ref.oracle.declaring.claims import Claim, at_most
from choquet_ref.oracle.declaring.kinds import (
    DOUBLE,
    TRUTH,
    WHOLE,
    Args,
    Fields,
    Json,
    Listed,
    Whole,
)
from choquet_ref.oracle.declaring.operation import (
    Bound,
    Decision,
    Law,
    Operation,
    invalid,
    vector,
    vector_with,
)
from choquet_ref.oracle.declaring.source import COUNT_SIZES, SLOW_SIZES, Source

GENES: Final = Listed(DOUBLE, "n")
RANGE: Final[Fields] = {"low": DOUBLE, "high": DOUBLE}
BITS: Final = Whole(1, MAX_GRAY_BITS)
_CROSSING: Final[Fields] = {
    "x": GENES,
    "y": GENES,
    **RANGE,
    "draws": Listed(DOUBLE, "n", copies=2),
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
    code = gray_code(gene, low, high, bits)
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
    distance = hamming_distance(x, y, low, high, bits)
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
    space, n = (
        search_space(source),
        inputs.length(source, usual_most=20, dimension="genes", sizes=SLOW_SIZES),
    )
    x, y = _genes(source, n, **space), _genes(source, n, **space)
    return {"x": x, "y": [a if source.one_in(6) else b for a, b in zip(x, y, strict=True)], **space}


def _crossing_inputs(source: Source) -> Args:
    parents = _parents(source)
    return {**parents, "draws": inputs.draws(source, 2 * len(parents["x"]))}


def _incest_inputs(source: Source) -> Args:
    distance = source.size("distance", source.integer(0, 120), sizes=COUNT_SIZES)
    return {
        "distance": distance,
        "threshold": (2 * distance + source.integer(-3, 3) * source.choice([1, 20])) / 4,
    }


def _stays_in_range(f: Callable[..., Any], **args: Any) -> list[Claim]:
    genes = [gene for child in f(*args.values()) for gene in child]
    return [c for g in genes for c in (at_most(args["low"], g), at_most(g, args["high"]))]


_coarse: Final = vector_with(low=0, high=2, bits=4)
_as_in_paper: Final = vector_with(**PAPER_RANGE, bits=30)

OPERATIONS: Final = (
    Operation(
        name="gray_code",
        clause="6.5",
        summary="The Gray code of a gene, as an integer.",
        arguments={"gene": DOUBLE, **RANGE, "bits": BITS},
        result=WHOLE,
        reference=_gray,
        inputs=_gray_inputs,
        vectors=[
            _as_in_paper("low", "The low end is level 0.", "boundary", gene=0.01),
            _as_in_paper("high", "The high end is level 2^bits − 1.", "boundary", gene=1.99),
            _coarse("halfway", "Level 7.5 rounds up.", "tie integers", gene=1),
            _coarse("halfway-even", "Level 0.5 rounds up too, not to even.", "tie", gene=1, bits=1),
            _coarse(
                "inner", "Level 9.75 rounds to 10, whose code is 15.", "wrong-formula", gene=1.3
            ),
            _as_in_paper(
                "forty-bits", "The code needs more than 32 bits.", "wide-integer", gene=1.7, bits=40
            ),
            _as_in_paper("outside", "The gene must be in range.", "invalid", gene=2.5),
        ],
    ),
    Operation(
        name="hamming_distance",
        clause="6.6",
        summary="The number of bits in which the Gray codes of two chromosomes differ.",
        arguments={"x": GENES, "y": GENES, **RANGE, "bits": BITS},
        result=WHOLE,
        reference=_hamming,
        inputs=lambda source: {**_parents(source), "bits": _bits(source)},
        vectors=[
            _coarse(
                "two-genes", "2 bits and 1 bit differ.", "integers", x=[0, 8], y=[8, 15], high=15
            ),
            _coarse(
                "neighbours", "Levels 7 and 8 differ in one bit.", "wrong-formula", x=[0.9], y=[1.1]
            ),
            _as_in_paper("equal", "Equal parents.", "tie", x=[0.35, 1.51], y=[0.35, 1.51]),
            _as_in_paper(
                "wrong-length", "The parents have one length.", "invalid", x=[0.3], y=[0.3, 1.2]
            ),
        ],
    ),
    Operation(
        name="initial_threshold",
        clause="6.7",
        summary="The threshold of incest prevention at the start.",
        arguments={"genes": Whole(1), "bits": BITS},
        result=DOUBLE,
        reference=initial_threshold,
        inputs=lambda source: {
            "genes": source.size("genes", source.integer(1, 30), sizes=COUNT_SIZES),
            "bits": _bits(source),
        },
        vectors=[
            vector("fraction", "90 / 4 is not rounded.", "integers", genes=3, bits=30),
            vector("whole", "Two classes at the paper's setting.", genes=2, bits=30),
        ],
    ),
    Operation(
        name="may_cross",
        clause="6.7",
        summary="Whether parents at a Hamming distance may cross.",
        arguments={"distance": WHOLE, "threshold": DOUBLE},
        result=TRUTH,
        reference=may_cross,
        inputs=_incest_inputs,
        vectors=[
            vector("equal", "Equality does not cross.", "tie", distance=45, threshold=22.5),
            vector("odd", "31 / 2 is 15.5, not 15.", "integers", distance=31, threshold=15),
            vector(
                "halved",
                "The distance is halved first.",
                "wrong-formula",
                distance=30,
                threshold=22.5,
            ),
            vector("twins", "Equal parents do not cross at 0.", "zero", distance=0, threshold=0),
        ],
    ),
    Operation(
        name="pcblx",
        clause="6.8",
        summary="The two children of x and y, from 2n draws.",
        arguments=_CROSSING,
        result=Listed(Listed(DOUBLE)),
        reference=pcblx,
        bound=Bound("16·max(|low|, |high|)", lambda low, high, **_: 16 * max(-low, high)),
        inputs=_crossing_inputs,
        vectors=[
            vector(
                "cut",
                "Each interval is cut to the range before the draw.",
                "boundary",
                x=[0.5],
                y=[1.5],
                low=0,
                high=2,
                draws=[0.5, 0.25],
            ),
            vector(
                "two-genes",
                "The first child takes the first two draws.",
                "order wrong-formula",
                x=[1.0, 0.75],
                y=[1.25, 0.5],
                low=0,
                high=2,
                draws=[0.1, 0.2, 0.3, 0.4],
            ),
            vector(
                "equal",
                "Where the parents agree, so do the children.",
                "tie",
                x=[0.7],
                y=[0.7],
                **PAPER_RANGE,
                draws=[0.3, 0.9],
            ),
            invalid(
                "few-draws",
                "One gene needs two draws.",
                x=[0.5],
                y=[1.5],
                low=0,
                high=2,
                draws=[0.5],
            ),
        ],
        laws=[
            Law(
                "in-range",
                "The children stay in range.",
                _CROSSING,
                _crossing_inputs,
                _stays_in_range,
            )
        ],
    ),
)
