"""Users' own functions, called so that a fault is reported with the input that shows it."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from choquet_ref._core.arithmetic import Number
from choquet_ref._core.checks import InputError, number, shown
from choquet_ref._core.subsets import SetFunction


@dataclass(frozen=True)
class UserFunction:
    """A function that must give one finite number, and the name that messages call it by."""

    name: str
    function: Callable[..., Any]

    def __call__(self, *arguments: Any) -> Number:
        try:
            result = self.function(*arguments)
        except Exception as error:
            raise self.fault(arguments, f"raised {type(error).__name__}: {error}") from error
        try:
            # numpy's functions give numbers as arrays with no dimension.
            return number("it", result.item() if getattr(result, "shape", 0) == () else result)
        except InputError:
            raise self.fault(arguments, f"gave {result!r}, not a finite number") from None

    def fault(self, arguments: tuple[Any, ...], what: str) -> InputError:
        return InputError(f"{self.name}, called with {', '.join(map(_text, arguments))}, {what}")


class UserTerm(UserFunction):
    """The term of an integral. It gets Fractions if it can take them, and floats otherwise."""

    def __call__(self, *arguments: Number) -> Number:
        if not any(isinstance(argument, float) for argument in arguments):
            try:
                return super().__call__(*arguments)
            except InputError:
                pass  # np.sqrt, for one, takes no Fraction
        return super().__call__(*map(float, arguments))


def name_of(function: object) -> str:
    """What messages call a t-norm or an integral, given as a function or by its name."""
    if isinstance(function, str):
        return function
    name = getattr(function, "name", None) or getattr(function, "__name__", None)
    return name if isinstance(name, str) else type(function).__name__


def unwrapped(given: Any) -> Any:
    """The function itself, if `given` only lends it a name."""
    return given.function if isinstance(given, UserFunction) else given


def _text(argument: Any) -> str:
    if isinstance(argument, SetFunction):
        sizes = range(1, argument.n + 1)
        values = ", ".join(f"{float(argument(frozenset(range(k)))):g}" for k in sizes)
        return f"a measure whose values on {{0}}, {{0, 1}} and so on are {values}"
    return shown(argument) if isinstance(argument, Fraction) else str(argument)
