"""Triangular Ruspini partitions: Barrenechea et al. 2013, Section 2.2.2."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise

from choquet_ref._core.arithmetic import (
    ROUNDING,
    Number,
    clamp,
    exactly,
    has_float,
    like,
    magnitude,
)
from choquet_ref._core.checks import InputError, number, numbers, require, shown, whole


@dataclass(frozen=True)
class Partition:
    """`labels` triangles whose peaks are evenly spaced from `low` to `high`.

    `shifts`, if given, moves each triangle by up to half the distance between two peaks.
    `peaks`, if given, are the peaks in place of even ones, and rise from `low` to `high`.
    """

    low: Number
    high: Number
    labels: int = 3
    shifts: tuple[Number, ...] = field(default=(), repr=False)
    peaks: tuple[Number, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        low, high = number("low", self.low), number("high", self.high)
        if low > high:
            raise InputError(f"a partition needs low <= high, not [{shown(low)}, {shown(high)}]")
        if has_float((low, high)) and high - low == math.inf:
            raise InputError(f"the width of [{shown(low)}, {shown(high)}] overflows")
        object.__setattr__(self, "low", low)
        object.__setattr__(self, "high", high)
        object.__setattr__(self, "labels", whole("labels", self.labels, 2))
        shifts = numbers("shifts", self.shifts, allow_empty=True)
        require(
            len(shifts) in (0, self.labels) and all(2 * magnitude(s) <= 1 for s in shifts),
            "shifts must hold a number from -1/2 to 1/2 for each label",
        )
        object.__setattr__(self, "shifts", shifts)
        if peaks := numbers("peaks", self.peaks, allow_empty=True):
            require(
                (len(peaks), peaks[0], peaks[-1]) == (self.labels, low, high)
                and all(a < b for a, b in pairwise(peaks)),
                "peaks must hold a number for each label, rising from low to high",
            )
        object.__setattr__(self, "peaks", peaks)


def memberships(x: Number, partition: Partition) -> tuple[Number, ...]:
    """The membership of x in each label. Without shifts they sum to 1.

    Clause 3.3: μ_k(x) = max(0, 1 − |t − k|), where t is the position of x.
    """
    return _triangles(position(x, partition), partition)


def fuzzify(x: Number, partition: Partition) -> tuple[Number, ...]:
    """The memberships that rules see: a value within rounding of a peak or a crossing is on it.

    Clause 3.4. Otherwise rounding would decide which rules fire and which label wins.
    """
    t = position(x, partition)
    landmark = like(Fraction(round(t * 2), 2), t)
    return _triangles(landmark if magnitude(t - landmark) <= ROUNDING else t, partition)


def best_label(x: Number, partition: Partition) -> int:
    """The label, from 0, in which x has the greatest membership; the lower one on a tie.

    Section 2.2.2 step 2.2, clause 3.5.
    """
    degrees = fuzzify(x, partition)
    return degrees.index(max(degrees))


def span_membership(x: Number, partition: Partition, first: int, last: int) -> Number:
    """The membership of x in "from label `first` to label `last`".

    Clause 3.3: Σ μ_k(x) over those labels. "At least k" ends at the highest label, and "at most k"
    starts at label 0.
    """
    mu = fuzzify(x, partition)
    require(not partition.shifts, "a span of labels needs a partition with no shifts")
    last = whole("last", last, 0, len(mu) - 1)
    return sum(mu[whole("first", first, 0, last) : last + 1])


def position(x: Number, partition: Partition) -> Number:
    """Where x lies on a scale with the peak of label k at k. A constant domain is all at 0."""
    require(isinstance(partition, Partition), "a partition must be a Partition(low, high, labels)")
    x, low, high = number("x", x), partition.low, partition.high
    if low == high:
        return like(0, x, low, high)
    if peaks := partition.peaks:
        k = bisect_right(peaks[1:-1], x)
        return k + (clamp(x, low, high) - peaks[k]) / (peaks[k + 1] - peaks[k])
    return (clamp(x, low, high) - low) / (high - low) * (partition.labels - 1)


def _triangles(t: Number, partition: Partition) -> tuple[Number, ...]:
    shifts, below = partition.shifts, math.floor(t)
    mu = [like(0, t, *shifts[:1])] * partition.labels
    if not shifts:  # only the two triangles around t reach it
        mu[below : below + 2] = below + 1 - t, t - below
        return tuple(mu[: partition.labels])
    for k in range(below - 1, below + 3):
        if 0 <= k < partition.labels:
            peak = k + shifts[k]
            # Written as two sides, not 1 − |t − k|, which in floats loses a tiny t altogether.
            mu[k] = clamp(min(t - (peak - 1), (peak + 1) - t), 0, 1)
    return tuple(mu)


def trapezoidal_membership(x: Number, corners: Sequence[Number]) -> Number:
    """The membership of x in the trapezoid with corners a <= b <= c <= d.

    Clause 11.19: it rises from a to b, is 1 from b to c inclusive, and falls from c to d.
    """
    x, corners = number("x", x), numbers("corners", corners)
    require(
        len(corners) == 4 and list(corners) == sorted(corners),
        f"corners must be four numbers a <= b <= c <= d, not [{', '.join(map(shown, corners))}]",
    )
    return exactly(_trapezoid, x, *corners)


def _trapezoid(x: Fraction, a: Fraction, b: Fraction, c: Fraction, d: Fraction) -> Number:
    if a < x < b:
        return (x - a) / (b - a)
    if c < x < d:
        return (d - x) / (d - c)
    return 1 if b <= x <= c else 0
