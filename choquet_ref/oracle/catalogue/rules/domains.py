"""Partitions as the oracle sees them: how to draw one, and how much rounding it allows."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Final

from choquet_ref._core.arithmetic import ROUNDING, Number
from choquet_ref._core.checks import require
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.ties import is_coarse, is_power_of_two, roundoff_to_close
from choquet_ref.oracle.declaring import Json, Source, inputs
from choquet_ref.partitions import Partition, position

PARTITION: Final = d.Record({"low": d.REAL, "high": d.REAL, "labels": d.Whole(2, 1000)}, Partition)
PARTITIONS: Final = d.Listed(PARTITION, "n")
EXAMPLES: Final = d.matrix(d.REAL, "example", "attribute", "examples", "n")

_NEAR: Final = 2 * ROUNDING

OUTER_LABELS_FALL: Final = (
    "outer-labels-fall",
    "outside the range the outer labels fall to 0, as in KEEL, where the spec clamps the value",
)
OTHER_TIE_BREAK: Final = (
    "other-tie-break",
    "a tie between labels or classes does not always go to the first",
)


def span(low: float, high: float, labels: int = 3) -> Json:
    return {"low": low, "high": high, "labels": labels}


def position_units(partition: Partition) -> Number:
    """κ: the error of a position, however its peaks are computed."""
    (a, b), (c, e) = partition.low.as_integer_ratio(), partition.high.as_integer_ratio()
    low, high = a * e, c * b  # over one denominator, which cancels
    width = high - low
    return Fraction(8 * partition.labels * (width + max(-low, high)), width) if width else 0


def is_exact(x: Number, partition: Partition) -> bool:
    """Whether every usual formula finds the position of x without rounding."""
    low, high = partition.low, partition.high
    is_binary = is_power_of_two(partition.labels - 1) and is_coarse([x, low, high])
    return low == high or (is_binary and is_power_of_two(high - low))


def is_on_grid(cells: Iterable[tuple[Number, Partition]]) -> bool:
    """Whether every membership is found exactly, and is a multiple of 1/8."""
    return all(is_exact(x, p) and is_coarse([position(x, p)], 8) for x, p in cells)


def roundoff_to_landmark(x: Number, partition: Partition, offset: Number) -> Number:
    """The roundoff that could carry x across a peak (offset 0) or a crossing (offset 1/2)."""
    if is_exact(x, partition):
        return math.inf
    t = position(x, partition) - offset
    return roundoff_to_close(t - round(t), position_units(partition))


def snap_distance(x: Number, partition: Partition) -> Number:
    """How far x is from the nearest peak or crossing."""
    above, below = position(x, partition).as_integer_ratio()
    past = 2 * above % below  # a landmark, in steps of 1 / (2 · below)
    return Fraction(min(past, below - past), 2 * below)


def is_unmoved(example: Sequence[Number], partitions: Sequence[Partition]) -> bool:
    """Whether clause 3.4 moves no value by more than a double's rounding."""
    return all(
        is_exact(x, p) or not _NEAR >= snap_distance(x, p) > position_units(p) / 2**54
        for x, p in zip(example, partitions, strict=True)
    )


def widened(partition: Partition) -> Partition:
    """One more label at each end. The labels between them then fall to 0 outside the range."""
    low, high, labels = partition.low, partition.high, partition.labels
    require(low < high, "the convention does not say what a constant range does")
    step = (high - low) / (labels - 1)
    return Partition(low - step, high + step, labels + 2)


def exact_partition(source: Source) -> Json:
    low = source.integer(-4, 4)
    return span(low, low + source.choice([1, 2, 4, 8]), source.choice([2, 3, 3, 3, 5]))


def label_count(source: Source) -> int:
    """0 unless labels are stretched. With 2^k + 1 of them, a crossing is an exact tie."""
    return source.size("labels", 0, sizes={17: 2, 36: 1, 65: 2, 263: 1})


def any_partition(source: Source) -> Json:
    if many := label_count(source):
        first = source.integer(-4, 4)
        return span(first, first + (many - 1) * source.choice([1, 2]), many)
    labels = source.choice([3, 3, 3, 2, 4, 5, 7, 12])
    match source.integer(0, 7):
        case 0:
            return exact_partition(source)
        case 1:
            factor = inputs.scale(source)
            return span(source.uniform(-1, 0.5) * factor, source.uniform(1, 2) * factor, labels)
        case 2 | 3:
            tenths = source.integer(-50, 50)
            return span(tenths / 10, (tenths + source.integer(1, 80)) / 10, labels)
        case 4:
            start = source.integer(-20, 20)
            return span(start, start + source.integer(0, 12), labels)
    low = source.uniform(-10, 10)
    return span(low, low + source.uniform(0.5, 20), labels)


def at(partition: Json, t: float) -> float:
    """The value at position t. A whole one is written as an integer if the range is."""
    low, high = partition["low"], partition["high"]
    x: float = low + (high - low) * t / (partition["labels"] - 1)
    return int(x) if type(low) is int and x.is_integer() else x


def inner_value(source: Source, partition: Json) -> float:
    last = partition["labels"] - 1
    return at(partition, source.uniform(last - 3 if source.stretched == "labels" else 0, last))


def grid_value(source: Source, partition: Json, margin: int = 0) -> float:
    """A peak, a crossing, or a point halfway between those."""
    return at(partition, source.integer(-margin, 4 * (partition["labels"] - 1) + margin) / 4)


def any_value(source: Source, partition: Json) -> float:
    last = partition["labels"] - 1
    if source.stretched == "labels":
        share = source.uniform() if source.turn % 2 else 0.5
        return at(partition, inputs.late(source, last) + share)
    match source.integer(0, 7):
        case 0 | 1:
            return at(partition, source.integer(0, 2 * last) / 2)
        case 2:
            nudge = source.choice([-1, 1]) * source.choice([1e-4, 1e-6, 1e-7])
            return at(partition, source.integer(0, 2 * last) / 2 + nudge)
        case 3:
            return at(
                partition, source.choice([-source.uniform(0, 2), last + source.uniform(0, 2)])
            )
    return inner_value(source, partition)
