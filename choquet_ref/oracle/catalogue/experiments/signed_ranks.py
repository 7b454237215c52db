"""Clause 12.8: Wilcoxon's signed-rank test."""

import math
from itertools import pairwise
from typing import Final

from choquet_ref._core.arithmetic import ROUNDING, magnitude
from choquet_ref.experiments.statistics import wilcoxon
from choquet_ref.oracle.declaring.kinds import REAL, VECTOR, Args, Record, Values
from choquet_ref.oracle.declaring.operation import (
    Bound,
    Decision,
    Operation,
    convention,
    instead,
    shared,
)
from choquet_ref.oracle.declaring.source import SLOW_SIZES, Source

_wilcoxon: Final = shared(wilcoxon)


def _test(x: Values, y: Values) -> Decision:
    """A case is judged unless rounding could carry two differences across the edge of a tie."""
    answer = _wilcoxon(x, y)._asdict()
    scales = [max(magnitude(a), magnitude(b)) for a, b in zip(x, y, strict=True)]
    narrowest, widest = ROUNDING * min(scales), ROUNDING * max(scales)
    sizes = sorted([0, *(magnitude(a - b) for a, b in zip(x, y, strict=True))])
    margin = min(max(narrowest - (b - a), b - a - widest, 0) for a, b in pairwise(sizes))
    return Decision(answer, unsafe_from=margin / (8 * max(scales)) if widest else math.inf)


def _without_zeros(x: Values, y: Values) -> Decision:
    kept = [(a, b) for a, b in zip(x, y, strict=True) if a != b]
    return _test(*zip(*kept, strict=True)) if kept else Decision({}, unsafe_from=0)


def _inputs(source: Source) -> Args:
    n, spread = (
        source.size("pairs", source.integer(1, 20), sizes=SLOW_SIZES),
        source.choice([3, 10**6]),
    )
    return {key: [50 + source.integer(0, spread) / 4 for _ in range(n)] for key in "xy"}


def _units(x: Values, y: Values) -> Args:
    return {"plus": 0, "minus": 0, "p_value": 16 * len(x) * _wilcoxon(x, y).p_value}


OPERATIONS: Final = (
    Operation(
        name="wilcoxon",
        clause="12.8",
        summary="The rank sums for and against x, and the exact two-sided p-value.",
        arguments={"x": VECTOR, "y": VECTOR},
        result=Record({"plus": REAL, "minus": REAL, "p_value": REAL}),
        reference=_test,
        bound=Bound("16n · p for the p-value; the rank sums are exact", _units),
        inputs=_inputs,
        habits=[
            convention(
                "zeros-dropped",
                "pairs of equal results are dropped before ranking, as Wilcoxon did",
                instead(_without_zeros),
            )
        ],
    ),
)
