"""How far a function's values can be trusted. It has no error bound, so that is measured."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import comb, isqrt
from statistics import median_low
from typing import Final

from choquet_ref._core.arithmetic import clamp
from choquet_ref.oracle.declaring.precision import DOUBLE_PRECISION
from choquet_ref.oracle.surveying.calling import Caller, Point, is_exact, mapped, numbers_in
from choquet_ref.oracle.surveying.findings import Evaluation

_IRRATIONAL_ERROR: Final = Fraction(1, 10**40)  # the library's roots and logarithms have 60 digits
_MARGIN: Final = 32
_LEAST_ERROR: Final = _MARGIN * DOUBLE_PRECISION.roundoff
_MOST_ERROR: Final = Fraction(1, 10**4)  # anything rougher is the function's shape, not rounding
_ORDER: Final = 6
_STEPS: Final = 20  # so that one corner or jump touches fewer than half of the differences
_FLOAT_STEP: Final = Fraction(1, 9973)
_EXACT_STEP: Final = Fraction(1, 9_999_991)
_SMOOTH: Final = Fraction(1, 10**30)


@dataclass(frozen=True)
class Gauge:
    """A way to call a function, and the error that its floats have at ordinary points."""

    call: Caller
    float_error: Fraction

    def usual_error(self, call: Evaluation) -> Fraction:
        error = _IRRATIONAL_ERROR if is_exact(call) else self.float_error
        return error * _scale(Fraction(call.value or 0))

    def local_error(self, call: Evaluation, doubts_jumps: bool) -> Fraction:
        """With the noise near this point, and what a slip of that size in its input would do."""
        point, value = mapped(Fraction, call.arguments), Fraction(call.value or 0)
        in_floats = self.call.in_floats()
        noises = (_noise_bound(in_floats, p) for p in {point, _off_the_border(point)})
        error = max(self.usual_error(call), max(noises) * _scale(value))

        def change(
            move: Callable[[Point, Fraction], Point], slip: Fraction, jumps: bool
        ) -> Fraction:
            values = (in_floats(move(point, k * slip)).value for k in (8, 128))
            near, far = (abs(Fraction(value if v is None else v) - value) for v in values)
            is_jump = far < near * Fraction(101, 100)
            return near if jumps or not is_jump else Fraction(0)

        changes = (change(_moved, slip, doubts_jumps) for slip in (-error, error))
        return error + 2 * max(*changes, change(_past_one, error, False))


def gauged(caller: Caller, points: Sequence[Point]) -> Gauge:
    """Fractions are kept only if they come back, and have not been through floats on the way."""
    calls = [call for call in map(caller, points) if not call.error]
    if all(map(is_exact, calls)) and all(_noise(caller, p, _EXACT_STEP) < _SMOOTH for p in points):
        return Gauge(caller, _LEAST_ERROR)
    caller = caller.in_floats()
    return Gauge(caller, max(_LEAST_ERROR, *(_noise_bound(caller, point) for point in points)))


def shows_no_rounding(calls: Sequence[Evaluation]) -> bool:
    """Whether every number in and out has few bits. Then a value right on a jump is believed."""
    seen = (v for call in calls for v in (*numbers_in(call.arguments), call.value or 0))
    return all(2**16 % Fraction(v).denominator == 0 for v in seen)


def _noise_bound(caller: Caller, point: Point) -> Fraction:
    return min(_MARGIN * _noise(caller, point, _FLOAT_STEP), _MOST_ERROR)


def _noise(caller: Caller, point: Point, step: Fraction) -> Fraction:
    """The typical rounding near a point. High differences of a smooth function leave only that."""
    values = [caller(_moved(point, k * step)).value for k in range(1, _STEPS + 1)]
    if None in values:
        return Fraction(0)
    differences = [Fraction(value or 0) for value in values]
    scale = _scale(differences[0])
    for _ in range(_ORDER):
        differences = [b - a for a, b in pairwise(differences)]
    return median_low(map(abs, differences)) / isqrt(comb(2 * _ORDER, _ORDER)) / scale


def _scale(value: Fraction) -> int:
    """Errors are absolute up to 1, and relative above it."""
    return max(1, abs(int(value)))


def _off_the_border(point: Point) -> Point:
    """A corner has no neighbours with the same zeros and ones, but rounds as those inside do."""
    return _with_values({0: _EXACT_STEP, 1: 1 - _EXACT_STEP}, point)


def _past_one(point: Point, step: Fraction) -> Point:
    """In (1 + y^7 − 1)^(1/7), rounding loses a small y. Only a step outwards shows that."""
    return _with_values({1: 1 + step}, point)


def _with_values(replacements: Mapping[int, Fraction], point: Point) -> Point:
    """Some values of x, or some degrees, replaced. A measure stays as it is."""
    changed = mapped(lambda v: replacements.get(v, v), point)
    return (changed[0], point[1]) if isinstance(point[0], tuple) else changed


def _moved(point: Point, step: Fraction) -> Point:
    """A nearby point with the same order, ties, zeros and ones, so that a measure stays one.

    The path is curved, so that it leaves any jump where a sum or a gap equals another number.
    """

    def move(v: Fraction) -> Fraction:
        if v < 0:
            return -move(-v)
        return v if v in (0, 1) else Fraction(clamp(v + step * (1 - 4 * v + v * v) / 4, 0, 1))

    moves = {v: move(v) for v in set(numbers_in(point))}
    return mapped(moves.__getitem__, point)
