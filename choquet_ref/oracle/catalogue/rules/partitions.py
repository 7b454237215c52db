"""Clauses 3.3 to 3.5 and 11.19: triangular partitions, and trapezoids."""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, Final

from choquet_ref import partitions
from choquet_ref._core.arithmetic import ROUNDING, Number, magnitude
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.rules import domains
from choquet_ref.oracle.catalogue.rules.domains import PARTITION, position_units
from choquet_ref.oracle.declaring import Args, Claim, Decision, Source, Values, inputs

_ARGUMENTS: Final[d.Fields] = {"x": d.REAL, "partition": PARTITION}
_BOUND: Final = d.Bound("κ", lambda x, partition: position_units(partition))


def _inputs(source: Source) -> Args:
    partition = domains.any_partition(source)
    return {"x": domains.any_value(source, partition), "partition": partition}


def _near_landmark(source: Source) -> Args:
    if source.stretched or not source.one_in(4):
        return _inputs(source)
    partition = domains.exact_partition(source)
    x = domains.grid_value(source, partition) + source.choice([-1, 1]) * 1e-11
    return {"x": x, "partition": partition}


def _fuzzify(x: Fraction, partition: partitions.Partition, falls: bool = False) -> Decision:
    """Only at the very edge of the band can rounding decide whether x is moved."""
    if falls:
        wider = _fuzzify(x, domains.widened(partition))
        return replace(wider, answer=wider.answer[1:-1])
    edge = magnitude(domains.snap_distance(x, partition) - ROUNDING)
    units = position_units(partition)
    is_moot = edge <= units / 2**53
    return Decision(partitions.fuzzify(x, partition), unsafe_from=0 if is_moot else math.inf)


def label_decision(x: Number, partition: partitions.Partition, any_tie: bool = False) -> Decision:
    label, t = partitions.best_label(x, partition), partitions.position(x, partition)
    closeness = domains.roundoff_to_landmark(x, partition, Fraction(1, 2))
    if any_tie and t % 1 == Fraction(1, 2):
        closeness = 0
    return Decision(label, [(math.floor(t), closeness), (math.ceil(t), closeness)])


def _sums_to_one(
    f: Callable[..., Any], x: Fraction, partition: partitions.Partition
) -> list[Claim]:
    """The memberships are not negative, and sum to 1."""
    degrees = f(x, partition)
    return [d.equal(sum(degrees), 1), *(d.at_most(0, degree) for degree in degrees)]


_RUSPINI: Final = d.law_of(_sums_to_one, _ARGUMENTS, _inputs)
_FALLING: Final = d.convention(
    *domains.OUTER_LABELS_FALL,
    d.instead(lambda x, partition: partitions.memberships(x, domains.widened(partition))[1:-1]),
)


_TRAPEZOID: Final[d.Fields] = {"x": d.REAL, "corners": d.Listed(d.REAL)}


def _trapezoid_units(x: Fraction, corners: Values) -> Fraction:
    """Wide enough for slope · x + intercept, which cancels on a narrow side far from 0."""
    sides = (
        max(-low, high) / (high - low) for low, high in (corners[:2], corners[2:]) if low < high
    )
    return 8 * max(sides, default=Fraction())


def _trapezoid_inputs(source: Source) -> Args:
    factor = inputs.scale(source) if source.one_in(4) else 1
    if source.one_in(2):
        corners: list[float] = sorted(source.integer(-3, 5) for _ in range(4))
    else:
        corners = sorted(source.uniform(-10, 10) for _ in range(4))
    match source.integer(0, 3):
        case 0:
            x = source.choice(corners)
        case 1:
            x = source.choice(corners) + source.choice([-1, 1]) * 10.0 ** -source.integer(3, 12)
        case _:
            x = source.uniform(corners[0] - 1, corners[3] + 1)
    return {"x": x * factor, "corners": [corner * factor for corner in corners]}


def _grid_trapezoid(source: Source) -> Args:
    x, *corners = (source.integer(-8, 8) / 4 for _ in range(5))
    return {"x": x, "corners": sorted(corners)}


def _unit_free(f: Callable[..., Any], x: Fraction, corners: Values) -> list[Claim]:
    """A change of unit changes nothing."""
    return [d.equal(f(x / 2**30, [corner / 2**30 for corner in corners]), f(x, corners))]


def _mirror(f: Callable[..., Any], x: Fraction, corners: Values) -> list[Claim]:
    """Negating x and the corners changes nothing."""
    return [d.equal(f(-x, [-corner for corner in reversed(corners)]), f(x, corners))]


def _shoulders(x: Fraction, corners: Values) -> Number:
    """Beyond a vertical side of a trapezoid the membership stays 1."""
    membership, (a, b, c, end) = partitions.trapezoidal_membership(x, corners), corners
    return 1 if x < a == b or c == end < x else membership


def _open_corners(x: Fraction, corners: Values) -> Number:
    """The corner of a trapezoid's vertical side has membership 0."""
    return partitions.trapezoidal_membership(x, corners) * (corners[0] < x < corners[3])


_trapezoid_law: Final = d.law_with(_TRAPEZOID, _grid_trapezoid)

_of_value: Final = partial(d.operation_of, arguments=_ARGUMENTS, inputs=_inputs)

OPERATIONS: Final = (
    _of_value(
        partitions.memberships,
        summary="The membership of x in each label of a partition.",
        bound=_BOUND,
        laws=[_RUSPINI],
        habits=[_FALLING],
    ),
    _of_value(
        partitions.fuzzify,
        reference=_fuzzify,
        bound=_BOUND,
        inputs=_near_landmark,
        laws=[_RUSPINI],
        habits=[d.convention(*domains.OUTER_LABELS_FALL, d.setting(falls=True))],
    ),
    _of_value(
        partitions.best_label,
        reference=label_decision,
        habits=[d.convention(*domains.OTHER_TIE_BREAK, d.setting(any_tie=True))],
    ),
    d.operation_of(
        partitions.trapezoidal_membership,
        arguments=_TRAPEZOID,
        bound=d.Bound("8·max(|end| / width) over the sloping sides", _trapezoid_units),
        inputs=_trapezoid_inputs,
        laws=[_trapezoid_law(_unit_free), _trapezoid_law(_mirror)],
        habits=[d.convention_of(_shoulders), d.mistake_of(_open_corners)],
    ),
)
