"""Calling a user's function in the way that it takes its arguments, and how far to trust it.

It has no error bound, so its rounding is measured.
"""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise, product
from math import comb, isqrt
from statistics import median_low
from typing import Any, Final, TypeAlias

import numpy as np

from choquet_ref._core.arithmetic import Number, clamp, magnitude
from choquet_ref._core.checks import InputError, number
from choquet_ref._core.subsets import SetFunction, element_count, mask_of
from choquet_ref.oracle.declaring.precision import DOUBLE_PRECISION
from choquet_ref.oracle.surveying.findings import Call

Point: TypeAlias = tuple[Any, ...]
"""The arguments of one call, in Fractions: x and a measure's table, or two degrees."""

_LARGEST: Final = 10**300
_WRONG_TYPE: Final = ("raised TypeError", "raised AttributeError")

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
class _TableAndFunction(SetFunction, Sequence[Any]):
    """A measure for code that calls it on a set, and for code that indexes it as a table."""

    table: Any

    def __call__(self, subset: Any) -> Number:
        return self.value(frozenset(map(int, subset)))

    def __getitem__(self, index: Any) -> Any:
        return self(index) if isinstance(index, Set) else self.table[index]

    def __len__(self) -> int:
        return len(self.table)


@dataclass(frozen=True)
class Caller:
    """A function, and one way to hold its arguments."""

    function: Callable[..., Any]
    takes_fractions: bool
    takes_arrays: bool = False
    takes_bare_table: bool = False

    def __call__(self, point: Point) -> Call:
        call = self._evaluated(point if self.takes_fractions else mapped(float, point))
        # Only a rare branch may hold a step that takes no Fraction, such as np.sqrt.
        if self.takes_fractions and call.error.startswith(_WRONG_TYPE):
            return self.in_floats()(point)
        return call

    def in_floats(self) -> "Caller":
        return replace(self, takes_fractions=False)

    def _evaluated(self, point: Point) -> Call:
        try:
            with np.errstate(all="ignore"):
                result = self.function(*self._held(point))
        except (Exception, SystemExit) as error:
            return Call(point, None, _one_line(f"raised {type(error).__name__}: {error}"))
        try:
            is_boxed = getattr(result, "shape", None) in ((), (1,))
            value = number("it", result.item() if is_boxed else result)
        except InputError:
            return Call(point, None, _one_line(f"gave {result!r}, not a finite number"))
        if magnitude(value) > _LARGEST:
            return Call(point, None, "gave a value past 1e300, which is too large to judge")
        return Call(point, value)

    def _held(self, point: Point) -> Sequence[Any]:
        """Fresh containers, so that a function that sorts x in place does no harm."""
        if not isinstance(point[0], tuple):
            return [np.array([degree]) for degree in point] if self.takes_arrays else point
        hold: Callable[[Any], Any] = np.array if self.takes_arrays else list
        x, table = map(hold, point)
        if self.takes_bare_table:
            return x, table
        return x, _TableAndFunction(element_count(len(table)), lambda a: table[mask_of(a)], table)


def _best_caller(function: Callable[..., Any], points: Sequence[Point]) -> Caller:
    """The first way that works on the most points, or else fails for a reason of its own."""
    merits = []
    for fractions, bare_table, arrays in product((True, False), (False, True), (False, True)):
        caller = Caller(function, fractions, arrays, bare_table)
        errors = [call.error for call in map(caller, points) if call.error]
        if not errors:
            return caller
        merits.append((len(errors), sum(error.startswith(_WRONG_TYPE) for error in errors), caller))
    return min(merits, key=lambda merit: merit[:2])[2]


def is_exact(call: Call) -> bool:
    return isinstance(call.value, Fraction) and isinstance(numbers_in(call.arguments)[0], Fraction)


def numbers_in(point: Point) -> tuple[Any, ...]:
    return (*point[0], *point[1]) if isinstance(point[0], tuple) else point


def mapped(change: Callable[[Any], Any], point: Point) -> Point:
    return tuple(tuple(map(change, a)) if isinstance(a, tuple) else change(a) for a in point)


def _one_line(text: str) -> str:
    return " ".join(text.split())


@dataclass(frozen=True)
class Gauge:
    """A way to call a function, and the error that its floats have at ordinary points."""

    call: Caller
    float_error: Fraction

    def usual_error(self, call: Call) -> Fraction:
        error = _IRRATIONAL_ERROR if is_exact(call) else self.float_error
        return error * _scale(Fraction(call.value or 0))

    def local_error(self, call: Call, doubts_jumps: bool) -> Fraction:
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


def gauged(function: Callable[..., Any], points: Sequence[Point]) -> Gauge:
    """Fractions are kept only if they come back, and have not been through floats on the way."""
    caller = _best_caller(function, points)
    calls = [call for call in map(caller, points) if not call.error]
    if all(map(is_exact, calls)) and all(_noise(caller, p, _EXACT_STEP) < _SMOOTH for p in points):
        return Gauge(caller, _LEAST_ERROR)
    caller = caller.in_floats()
    return Gauge(caller, max(_LEAST_ERROR, *(_noise_bound(caller, point) for point in points)))


def shows_no_rounding(calls: Sequence[Call]) -> bool:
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

    The path is curved, to leave any jump where a sum or a difference equals another number.
    """

    def move(v: Fraction) -> Fraction:
        if v < 0:
            return -move(-v)
        return v if v in (0, 1) else Fraction(clamp(v + step * (1 - 4 * v + v * v) / 4, 0, 1))

    moves = {v: move(v) for v in set(numbers_in(point))}
    return mapped(moves.__getitem__, point)
