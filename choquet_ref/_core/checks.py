"""Checks of arguments, so that a definition's body can be its equation, and of extras."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Set, Sized
from contextlib import contextmanager
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from functools import wraps
from numbers import Integral, Rational, Real
from typing import Any, Final, ParamSpec

from choquet_ref._core.arithmetic import Number, magnitude, slack, sum_of

_Arguments = ParamSpec("_Arguments")

_MOST_BITS_SHOWN: Final = 1024


class InputError(ValueError):
    """Bad input. The message names the argument, file, line or column at fault."""

    __module__ = "choquet_ref"  # so that a traceback shows the public name


def require(condition: object, message: str) -> None:
    if not condition:
        raise InputError(message)


def shown(value: object) -> str:
    """`value` for a message. Python refuses to print very long integers, so those are rounded."""
    if isinstance(value, int | Fraction):
        if max(abs(value.numerator), value.denominator).bit_length() <= _MOST_BITS_SHOWN:
            return str(value)
        context = Context(prec=17, Emin=MIN_EMIN, Emax=MAX_EMAX)
        return f"about {context.divide(value.numerator, value.denominator).normalize(context):g}"
    try:
        return str(value) if isinstance(value, float) else repr(value)
    except ValueError:
        return f"a {type(value).__name__} that holds a very long number"


def refusing_overflow(definition: Callable[_Arguments, Number]) -> Callable[_Arguments, Number]:
    """The definition, with a refusal where floats would give infinity or NaN."""

    @wraps(definition)
    def checked(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> Number:
        try:
            result = definition(*args, **kwargs)
            if not isinstance(result, float) or math.isfinite(result):
                return result
        except OverflowError:
            pass
        raise InputError(f"{definition.__name__} overflows: scale the values, or pass Fractions")

    return checked


def number(name: str, value: object) -> Number:
    """`value` as a finite float, or as a Fraction when its type is exact."""
    if type(value) is Fraction or (type(value) is float and math.isfinite(value)):
        return value
    if type(value) is int:
        return Fraction(value)
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, Decimal) and value.is_finite():
        return Fraction(value)
    if isinstance(value, Real) and math.isfinite(value):
        return float(value)
    raise InputError(f"{name} must be a finite number, not {shown(value)}")


def numbers(name: str, values: Any, *, allow_empty: bool = False) -> tuple[Number, ...]:
    """`values` as all Fractions or, if any is a float, all floats."""
    checked = sequence(name, values)
    types = set(map(type, checked))
    if types == {Fraction} or (types == {float} and all(map(math.isfinite, checked))):
        return checked
    checked = tuple(number(f"{name}[{i}]", v) for i, v in enumerate(checked))
    require(checked or allow_empty, f"{name} must not be empty")
    if any(type(value) is float for value in checked):
        try:
            return tuple(map(float, checked))
        except OverflowError:
            raise InputError(f"{name} holds a number too large for a float") from None
    return checked


def sequence(name: str, values: Any) -> tuple[Any, ...]:
    if type(values) in (tuple, list):
        return tuple(values)
    if hasattr(values, "columns") and hasattr(values, "to_numpy"):
        return tuple(values.to_numpy())  # iterating a data frame gives its labels
    # Sets and mappings iterate, but not in an order that the caller chose.
    if not isinstance(values, str | bytes | Set | Mapping):
        try:
            return tuple(values)
        except TypeError:
            pass
    raise InputError(f"{name} must be a sequence, not {shown(values)}")


def non_negative(name: str, values: Any) -> tuple[Number, ...]:
    checked = numbers(name, values)
    for i, value in enumerate(checked):
        if (value if isinstance(value, float) else value.numerator) < 0:  # see `degree`
            raise InputError(f"{name}[{i}] must not be negative, but is {shown(value)}")
    return checked


def positive(name: str, value: object) -> Number:
    checked = number(name, value)
    if checked <= 0:
        raise InputError(f"{name} must be positive, not {shown(checked)}")
    return checked


def within(name: str, value: object, low: float, high: float) -> Number:
    checked = number(name, value)
    if not low <= checked <= high:
        raise InputError(f"{name} must be from {low:g} to {high:g}, not {shown(checked)}")
    return checked


def degree(name: str, value: object) -> Number:
    """A number in [0, 1]."""
    checked = number(name, value)
    numerator, denominator = checked.as_integer_ratio()  # far quicker to compare than a Fraction
    if not 0 <= numerator <= denominator:
        raise InputError(f"{name} must be in [0, 1], not {shown(checked)}")
    return checked


def degrees(name: str, values: Any, *, allow_empty: bool = False) -> tuple[Number, ...]:
    checked = numbers(name, values, allow_empty=allow_empty)
    for i, value in enumerate(checked):
        numerator, denominator = value.as_integer_ratio()
        if not 0 <= numerator <= denominator:
            degree(f"{name}[{i}]", value)
    return checked


def weight_vector(name: str, values: Any) -> tuple[Number, ...]:
    """Non-negative numbers that sum to 1."""
    checked = non_negative(name, values)
    total = sum_of(checked)
    if magnitude(total - 1) > slack(checked):
        raise InputError(f"{name} must sum to 1, not {shown(total)}")
    return checked


def whole(name: str, value: object, low: int, high: int | None = None) -> int:
    """An integer from `low` to `high`, both included."""
    if type(value) is int or (isinstance(value, Integral) and not isinstance(value, bool)):
        checked = int(value)
        if checked >= low and (high is None or checked <= high):
            return checked
    span = f"of at least {low}" if high is None else f"from {low} to {high}"
    raise InputError(f"{name} must be a whole number {span}, not {shown(value)}")


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    if isinstance(value, str) and value in choices:
        return value
    raise InputError(f"{name} must be one of {', '.join(choices)}; not {shown(value)}")


def same_length(**sequences: Sized) -> None:
    if len(set(map(len, sequences.values()))) > 1:
        lengths = ", ".join(f"{name} has {len(values)}" for name, values in sequences.items())
        raise InputError(f"lengths must agree: {lengths}")


@contextmanager
def imports_of_extra(extra: str) -> Iterator[None]:
    """Adds the command that mends it to the failed import of an optional dependency."""
    try:
        yield
    except ImportError as error:
        hint = f'run pip install ".[{extra}]" in the choquet-ref checkout'
        raise type(error)(f"{error}: {hint}", name=error.name) from None
