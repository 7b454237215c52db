"""Clauses 3.3 to 3.5: triangular partitions."""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Any, Final

from choquet_ref._core.arithmetic import ROUNDING, Number, magnitude
from choquet_ref.oracle.catalogue.rules import domains
from choquet_ref.oracle.catalogue.rules.domains import PARTITION, position_units, span
from choquet_ref.oracle.declaring.claims import Claim, at_most, equal
from choquet_ref.oracle.declaring.kinds import REAL, WHOLE, Args, Fields, Listed
from choquet_ref.oracle.declaring.operation import (
    Bound,
    Decision,
    Law,
    Operation,
    convention,
    instead,
    invalid,
    setting,
    vector,
    vector_with,
)
from choquet_ref.oracle.declaring.source import Source
from choquet_ref.partitions import Partition, best_label, fuzzify, memberships, position

_ARGUMENTS: Final[Fields] = {"x": REAL, "partition": PARTITION}
_BOUND: Final = Bound("κ", lambda x, partition: position_units(partition))


def _inputs(source: Source) -> Args:
    partition = domains.any_partition(source)
    return {"x": domains.any_value(source, partition), "partition": partition}


def _near_landmark(source: Source) -> Args:
    if source.stretched or not source.one_in(4):
        return _inputs(source)
    partition = domains.exact_partition(source)
    x = domains.grid_value(source, partition) + source.choice([-1, 1]) * 1e-11
    return {"x": x, "partition": partition}


def _fuzzify(x: Fraction, partition: Partition, falls: bool = False) -> Decision:
    """Only at the very edge of the band can rounding decide whether x is moved."""
    if falls:
        wider = _fuzzify(x, domains.widened(partition))
        return replace(wider, answer=wider.answer[1:-1])
    edge, units = (
        magnitude(domains.snap_distance(x, partition) - ROUNDING),
        position_units(partition),
    )
    is_moot = edge <= units / 2**53
    return Decision(fuzzify(x, partition), unsafe_from=0 if is_moot else math.inf)


def label_decision(x: Number, partition: Partition, any_tie: bool = False) -> Decision:
    label, t = best_label(x, partition), position(x, partition)
    closeness = domains.roundoff_to_landmark(x, partition, Fraction(1, 2))
    if any_tie and t % 1 == Fraction(1, 2):
        closeness = 0
    return Decision(label, [(math.floor(t), closeness), (math.ceil(t), closeness)])


def _sums_to_one(f: Callable[..., Any], x: Fraction, partition: Partition) -> list[Claim]:
    degrees = f(x, partition)
    return [equal(sum(degrees), 1), *(at_most(0, degree) for degree in degrees)]


_RUSPINI: Final = Law(
    "sums-to-one",
    "The memberships are not negative, and sum to 1.",
    _ARGUMENTS,
    _inputs,
    _sums_to_one,
)
_FALLING: Final = convention(
    *domains.OUTER_LABELS_FALL,
    instead(lambda x, partition: memberships(x, domains.widened(partition))[1:-1]),
)
_from_0_to_1: Final = vector_with(partition=span(0.0, 1.0))
_from_0_to_2: Final = vector_with(partition=span(0.0, 2.0))
_VECTORS: Final = (
    vector(
        "between",
        "24 is 0.4 of the way from the middle peak to the last.",
        "integers",
        x=24,
        partition=span(10, 30),
    ),
    _from_0_to_1("low-end", "The first peak.", "boundary", x=0.0),
    _from_0_to_1("high-end", "The last peak.", "boundary", x=1.0),
    _from_0_to_1("middle-peak", "Both sides of a triangle meet.", "boundary", x=0.5),
    _from_0_to_1("crossing", "Labels 0 and 1 are equal.", "tie", x=0.25),
    _from_0_to_1("upper-crossing", "Labels 1 and 2 are equal.", "tie", x=0.75),
    vector(
        "decimal-crossing",
        "A crossing in decimal, but not in binary.",
        "near-tie",
        x=0.4,
        partition=span(0.1, 1.3),
    ),
    _from_0_to_1(
        "below", "A value below the range counts as its low end.", "out-of-range negative", x=-0.2
    ),
    _from_0_to_1("above", "A value above the range counts as its high end.", "out-of-range", x=7.0),
    vector(
        "constant",
        "A range of no width is all label 0.",
        "constant zero-over-zero",
        x=5.0,
        partition=span(5.0, 5.0),
    ),
    vector("two-labels", "The fewest labels.", "boundary", x=0.3, partition=span(0.0, 1.0, 2)),
    vector("twelve-labels", "More than ten labels.", "large-n", x=10.2, partition=span(0, 11, 12)),
    vector(
        "narrow",
        "A tiny range works like any other.",
        "tiny absolute-epsilon",
        x=1.4e-12,
        partition=span(0.0, 2e-12),
    ),
    invalid("reversed", "low must not be above high.", x=0.5, partition=span(1.0, 0.0)),
    invalid("one-label", "There are at least two labels.", x=0.5, partition=span(0.0, 1.0, 1)),
)

OPERATIONS: Final = (
    Operation(
        name="memberships",
        clause="3.3",
        summary="The membership of x in each label of a partition.",
        arguments=_ARGUMENTS,
        result=Listed(REAL),
        reference=memberships,
        bound=_BOUND,
        inputs=_inputs,
        vectors=_VECTORS,
        laws=[_RUSPINI],
        habits=[_FALLING],
    ),
    Operation(
        name="fuzzify",
        clause="3.4",
        summary="The same, after a value within ε of a peak or a crossing is moved onto it.",
        arguments=_ARGUMENTS,
        result=Listed(REAL),
        reference=_fuzzify,
        bound=_BOUND,
        inputs=_near_landmark,
        vectors=[
            *_VECTORS,
            _from_0_to_2("beside-peak", "1e-10 from a peak is on it.", "near-tie", x=1.0000000001),
            _from_0_to_2(
                "beside-crossing", "1e-10 from a crossing is on it.", "near-tie", x=0.5000000001
            ),
            _from_0_to_2("past-the-band", "1e-8 from a peak is not.", "near-tie", x=1.00000001),
        ],
        laws=[_RUSPINI],
        habits=[convention(*domains.OUTER_LABELS_FALL, setting(falls=True))],
    ),
    Operation(
        name="best_label",
        clause="3.5",
        summary="The label, from 0, in which x has the greatest membership.",
        arguments=_ARGUMENTS,
        result=WHOLE,
        reference=label_decision,
        inputs=_inputs,
        vectors=_VECTORS,
        habits=[convention(*domains.OTHER_TIE_BREAK, setting(any_tie=True))],
    ),
)
