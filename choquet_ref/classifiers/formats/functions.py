"""A user's t-norm or integral in a model file: its name and a few values, and never its code."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Final, NoReturn

import numpy as np

from choquet_ref._core.checks import InputError, degrees, numbers, one_of, require, same_length
from choquet_ref.batch.norms import array_function
from choquet_ref.measures import power_measure
from choquet_ref.variants.names import integral_of, reasoning_tnorm
from choquet_ref.variants.user_functions import UserFunction, name_of

ROLES: Final = ("tnorm", "integral")

_PROBES: Final[dict[str, Sequence[Sequence[float]]]] = {
    "tnorm": ((0.3125, 0.8125), (0.6875, 0.5625), (0.1875, 0.0625)),
    "integral": ((0.4375,), (0.8125, 0.15625), (0.0625, 0.90625, 0.34375, 0.5625)),
}


@dataclass(frozen=True)
class Fingerprint:
    """What tells a user's function from others: its values on inputs from the training rows."""

    role: str  # "tnorm" or "integral"
    inputs: tuple[tuple[float, ...], ...]  # degrees; a t-norm's are pairs
    values: tuple[float, ...]
    code: str | None = None  # a digest of its code

    def __post_init__(self) -> None:
        one_of("a fingerprint's role", self.role, ROLES)
        same_length(inputs=self.inputs, values=numbers("values", self.values))
        sizes = {len(degrees("a fingerprint's input", x)) for x in self.inputs}
        require(self.role != "tnorm" or sizes == {2}, "a t-norm's inputs must be pairs")


def described(role: str, given: Any) -> Any:
    """The value of the field `tnorm` or `integral`."""
    if isinstance(given, str):
        return given
    return {"user": name_of(given), "probes": _values(role, given, _PROBES[role])}


def restored(
    role: str, stored: Any, given: Any, marks: Sequence[Fingerprint], *, is_needed: bool
) -> Any:
    """The name in the file, or the function that the user passed again if it is the same one."""
    if isinstance(stored, str):
        if given is not None:
            raise InputError(f"the model's {role} is the built-in {stored}, so pass no {role}")
        return stored

    def refuse(*_: object) -> NoReturn:
        raise InputError(
            f"the model was fitted with the {role} {stored['user']!r}, and a file holds no code; "
            f"pass the function again, as {role}= or --{role} MODULE:NAME"
        )

    if given is None:
        return refuse() if is_needed else UserFunction(stored["user"], refuse)
    require(callable(given), f"{role} must be the function {stored['user']!r}, not {given!r}")
    inputs = [*_PROBES[role], *(x for mark in marks for x in mark.inputs)]
    found = _values(role, given, inputs)
    expected = [*stored["probes"], *(value for mark in marks for value in mark.values)]
    require(len(found) == len(expected), f"damaged model: the {role} needs three probes")
    for x, a, b in zip(inputs, found, expected, strict=True):
        require(
            math.isclose(a, b, abs_tol=1e-12),
            f"{name_of(given)} is not the {role} {stored['user']!r} that the model was fitted "
            f"with: at {x} it gives {a}, not {b}",
        )
    return given


def _values(role: str, function: Any, inputs: Sequence[Sequence[float]]) -> list[float]:
    if role == "tnorm":
        return list(map(float, array_function(reasoning_tnorm(function))(*np.array(inputs).T)))
    return [float(integral_of(function)(x, power_measure(len(x), 2.0))) for x in inputs]
