"""Clauses 3.3 to 3.5: triangular partitions."""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Any, Final

from choquet_ref._core.arithmetic import ROUNDING, Number, magnitude
from choquet_ref.oracle.catalogue.rules import domains
from choquet_ref.oracle.catalogue.rules.domains import PARTITION, position_units
from choquet_ref.oracle.declaring.claims import Claim, at_most, equal
from choquet_ref.oracle.declaring.kinds import REAL, WHOLE, Args, Fields, Listed
from choquet_ref.oracle.declaring.operation import (
    Bound,
    Decision,
    Law,
    Operation,
    convention,
    instead,
    setting,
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
        habits=[convention(*domains.OTHER_TIE_BREAK, setting(any_tie=True))],
    ),
)
