"""What a law says about results that are each known only to within a tolerance."""

import sys
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from choquet_ref._core.arithmetic import Number


@dataclass(frozen=True)
class Approximate:
    """value ± error. Sums and multiples carry the error along."""

    value: Fraction
    error: Fraction = Fraction(0)

    def __add__(self, other: "Approximate | Number") -> "Approximate":
        addend = approximate(other)
        return Approximate(self.value + addend.value, self.error + addend.error)

    def __sub__(self, other: "Approximate | Number") -> "Approximate":
        return self + approximate(other) * -1

    def __rsub__(self, other: Number) -> "Approximate":
        return approximate(other) - self

    def __mul__(self, factor: Number) -> "Approximate":
        return Approximate(self.value * Fraction(factor), self.error * abs(Fraction(factor)))

    __radd__ = __add__
    __rmul__ = __mul__


@dataclass(frozen=True)
class Claim:
    holds: bool
    text: str


def approximate(value: Approximate | Number) -> Approximate:
    return value if isinstance(value, Approximate) else Approximate(Fraction(value))


def equal(left: Any, right: Any) -> Claim:
    """Numbers agree within their errors, lists item by item, and anything else exactly."""
    return Claim(_agree(left, right), f"{_text(left)} should equal {_text(right)}")


def at_most(left: Approximate | Number, right: Approximate | Number) -> Claim:
    excess = approximate(left) - right
    return Claim(excess.value <= excess.error, f"{_text(left)} should be at most {_text(right)}")


def between(
    low: Approximate | Number, value: Approximate | Number, high: Approximate | Number
) -> list[Claim]:
    return [at_most(low, value), at_most(value, high)]


def _agree(left: Any, right: Any) -> bool:
    if isinstance(left, list | tuple):
        return len(left) == len(right) and all(map(_agree, left, right))
    if isinstance(left, dict):
        return all(_agree(value, right[key]) for key, value in left.items())
    if isinstance(left, Approximate) or isinstance(right, Approximate):
        difference = approximate(left) - right
        return bool(abs(difference.value) <= difference.error)
    return bool(left == right)


def _text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_text, value)) + "]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, Approximate | Fraction):
        number = approximate(value).value
        if abs(number) > sys.float_info.max:
            return f"a number {'above' if number > 0 else 'below'} the range of a double"
        return repr(float(number))
    return repr(value)
