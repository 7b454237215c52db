"""A user's t-norm or integral in a model file: its name and a few values, and never its code."""

import math
from collections.abc import Callable
from typing import Any, Final, NoReturn

import numpy as np

from choquet_ref._core.checks import InputError, require
from choquet_ref.batch.norms import array_function
from choquet_ref.measures import power_measure
from choquet_ref.variants.names import integral_of, reasoning_tnorm
from choquet_ref.variants.user_functions import UserFunction, name_of

ROLES: Final = ("tnorm", "integral")

_PAIRS: Final = ((0.3125, 0.8125), (0.6875, 0.5625), (0.1875, 0.0625))
_ROWS: Final = ((0.4375,), (0.8125, 0.15625), (0.0625, 0.90625, 0.34375, 0.5625))


class Absent(UserFunction):
    """Stands in for a function where a model is only described."""


def described(role: str, given: Any) -> Any:
    """The value of the field `tnorm` or `integral`."""
    if isinstance(given, str):
        return given
    return {"user": name_of(given), "probes": _probes(role, given)}


def restored(role: str, stored: Any, given: Any, *, is_needed: bool) -> Any:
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
        return refuse() if is_needed else Absent(stored["user"], refuse)
    require(callable(given), f"{role} must be the function {stored['user']!r}, not {given!r}")
    found, expected = _probes(role, given), stored["probes"]
    require(
        len(found) == len(expected)
        and all(math.isclose(a, b, abs_tol=1e-12) for a, b in zip(found, expected, strict=True)),
        f"{name_of(given)} is not the {role} {stored['user']!r} that the model was fitted with: "
        f"on the probes it gives {found}, not {list(expected)}",
    )
    return given


def _probes(role: str, function: Callable[..., Any]) -> list[float]:
    if role == "tnorm":
        return list(map(float, array_function(reasoning_tnorm(function))(*np.array(_PAIRS).T)))
    return [float(integral_of(function)(x, power_measure(len(x), 2.0))) for x in _ROWS]
