"""The two kinds of number: floats stay floats, and Fractions stay exact.

An irrational value of exact arguments is computed in `decimal` and returned as a Fraction.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, InvalidOperation, localcontext
from fractions import Fraction
from functools import cache
from itertools import accumulate, repeat
from typing import Final, TypeAlias

Number: TypeAlias = Fraction | float
"""Integers and Fractions give exact results, and any float gives a float."""


DIGITS: Final = 60
"""Significant digits of an irrational reference value."""

ROUNDING: Final = Fraction(1, 10**9)
"""Quantities this close are equal wherever a decision must not hang on rounding."""

GUARD_DIGITS: Final = 20
"""Digits that `irrational` carries beyond what it needs, to absorb the rounding of each step."""

_LARGEST_EXACT_EXPONENT: Final = 1000
_ZERO_AND_ONE: Final[dict[Number, Fraction]] = {0: Fraction(0), 1: Fraction(1)}  # slow to make
_LOGS_KEPT: Final = 4096


def has_float(values: Iterable[object]) -> bool:
    return any(map(isinstance, values, repeat(float)))


def slack(values: Iterable[Number]) -> Number:
    """How far an equation between `values` of size 1 may be off: not at all unless floats."""
    return float(ROUNDING) if has_float(values) else 0


def like(value: Number, *inputs: Number) -> Number:
    """`value` as a float if any of `inputs` is one, else as a Fraction."""
    for x in inputs:
        if isinstance(x, float):
            return float(value)
    if type(value) is Fraction:
        return value
    return _ZERO_AND_ONE[value] if value in _ZERO_AND_ONE else Fraction(value)


def magnitude(value: Number) -> Number:
    """abs(value), which mypy cannot type for a union."""
    return abs(value)  # type: ignore[return-value]


def scale_of(values: Sequence[Number]) -> Number:
    """The largest magnitude among `values`, or 1 if all are 0."""
    multiples, unit = in_common_units(values)
    return unit * max(max(multiples), -min(multiples)) or like(1, values[0])


def sum_of(values: Sequence[Number]) -> Number:
    """sum(values). Exact ones go over one denominator, which spares reducing each partial sum."""
    if has_float(values):
        return sum(values)
    ratios = [value.as_integer_ratio() for value in values]
    common = math.lcm(*{below for _, below in ratios})
    return Fraction(sum(above * (common // below) for above, below in ratios), common)


def in_common_units(values: Sequence[Number]) -> tuple[list[Number], Number]:
    """`values` as multiples of a unit, and that unit.

    Exact values with a common denominator not much longer than their own, as doubles have, become
    whole numbers, which add and compare many times sooner. Others stay as they are, with unit 1.
    """
    if set(map(type, values)) == {Fraction}:
        ratios = [value.as_integer_ratio() for value in values]
        denominators = {below for _, below in ratios}
        limit = max(denominators) << 64
        if all(multiple < limit for multiple in accumulate(denominators, math.lcm)):
            common = math.lcm(*denominators)
            return [above * (common // below) for above, below in ratios], Fraction(1, common)
    return list(values), 1


def at_unit_scale(values: Sequence[Number]) -> tuple[Number, ...]:
    """`values` over their scale, so that `slack` suits them and their sums cannot overflow."""
    scale = scale_of(values)
    return tuple(value / scale for value in values)


def clamp(value: Number, low: Number, high: Number) -> Number:
    return like(min(max(value, low), high), value)


def power(base: Number, exponent: Number) -> Number:
    """base ** exponent, for base >= 0."""
    if isinstance(base, float) or isinstance(exponent, float):
        return math.pow(base, exponent)
    if exponent.denominator == 1 and abs(exponent) <= _LARGEST_EXACT_EXPONENT:
        return Fraction(base) ** int(exponent)
    if 0 < base < 1 and base.denominator <= _LOGS_KEPT:  # such as |A| / n, whose logarithm recurs
        with localcontext(_context(), prec=DIGITS + GUARD_DIGITS):
            logarithm = _whole_log(base.numerator) - _whole_log(base.denominator)
            return Fraction(_context().exp(logarithm * exponent.numerator / exponent.denominator))
    return Fraction(_context().power(_decimal(base), _decimal(exponent)))


def sqrt(value: Number) -> Number:
    if isinstance(value, float):
        return math.sqrt(value)
    return Fraction(_context().sqrt(_decimal(value)))


def log(value: Number) -> Number:
    """The natural logarithm of value > 0."""
    return math.log(value) if isinstance(value, float) else irrational(Decimal.ln, value)


def log_one_plus_exp(t: Number) -> Number:
    """ln(1 + e^t), with neither overflow nor a small e^t lost beside the 1."""
    if isinstance(t, float):
        return max(t, 0) + math.log1p(math.exp(-abs(t)))
    small = irrational(Decimal.exp, -magnitude(t), cancelling=False)
    return (t if t > 0 else 0) + (small if small * 10**DIGITS < 1 else log(1 + small))


def exactly(formula: Callable[..., Number], *arguments: Number) -> Number:
    """A rational formula without rounding. For floats, only the result is rounded."""
    return like(formula(*(Fraction(a) for a in arguments)), *arguments)


def irrational(
    formula: Callable[..., Decimal], *arguments: Number, cancelling: bool = True
) -> Number:
    """A formula over Decimals, to `DIGITS` digits. A result below 10^−1000 is 0.

    Subtraction can cancel about as many digits as the arguments hold, so that many more are
    carried, unless the formula is known not to be `cancelling`. Overflow gives infinity.
    """
    exact = [Fraction(a) for a in arguments]
    bits = sum(max(abs(a.numerator), a.denominator).bit_length() for a in exact)
    digits = DIGITS + GUARD_DIGITS + (bits // 3 if cancelling else 0)
    with localcontext(Context(digits, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[InvalidOperation])):
        value = formula(*(Decimal(a.numerator) / a.denominator for a in exact))
    return like(0 if value.adjusted() < -1000 else Fraction(_context().plus(value)), *arguments)


@cache
def _whole_log(k: int) -> Decimal:
    return Context(DIGITS + GUARD_DIGITS).ln(k)


def _context() -> Context:
    # Far smaller values underflow to 0: as Fractions they would fill the memory.
    return Context(prec=DIGITS, Emin=-100_000, Emax=MAX_EMAX)


def _decimal(value: Fraction) -> Decimal:
    return _context().divide(value.numerator, value.denominator)
