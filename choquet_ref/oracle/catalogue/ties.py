"""Where rounding may settle a comparison either way (spec/tolerances.md)."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Final

from choquet_ref._core.arithmetic import ROUNDING, Number, like, magnitude
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.declaring import Decision

_PREDICATE_BAND: Final = 100 * ROUNDING
_PREDICATE_UNITS: Final = 64


def roundoff_to_close(difference: Number, units: Number, band: Number = 2 * ROUNDING) -> Number:
    """The unit roundoff at which an error of `units` takes a difference into the band around 0."""
    beyond = magnitude(like(difference)) - like(band)
    if beyond <= 0:
        return 0
    return beyond / like(units) if units else math.inf


def predicate(answer: bool, violation: Number, scale: Number) -> Decision:
    """Whether a property holds, given the most by which it fails. Only a slight failure is moot."""
    if violation <= 0:
        return Decision(answer)
    closeness = roundoff_to_close(violation, _PREDICATE_UNITS * scale, _PREDICATE_BAND)
    return Decision(answer, [(not answer, closeness)])


def _loosely(operation: d.Operation) -> d.Operation:
    def reference(**args: Any) -> Decision:
        found: Decision = operation.reference(**args)
        rivals = [(r, 0 if at * _PREDICATE_UNITS <= 1e-4 else at) for r, at in found.rivals]
        return replace(found, rivals=rivals)

    return replace(operation, reference=reference)


LOOSE_TOLERANCE: Final = d.convention(
    "loose-tolerance", "a property still holds if it is off by up to 1e-4, not ε", _loosely
)


def is_coarse(values: Iterable[Number], steps: int = 256) -> bool:
    """Whether all are small multiples of 1/steps, which add and multiply without rounding."""
    ratios = (value.as_integer_ratio() for value in values)
    return all(steps % below == 0 and abs(above) <= 1024 * below for above, below in ratios)


def is_power_of_two(value: Number) -> bool:
    return math.frexp(value)[0] == 0.5
