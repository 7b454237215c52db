"""A user's t-norm or integral in a model file: its name and fingerprint, and never its code."""

import hashlib
import math
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from numbers import Number
from typing import Any, Final, NoReturn

import numpy as np

from choquet_ref import measures
from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import InputError, degrees, one_of, require, same_length
from choquet_ref.batch.norms import array_function
from choquet_ref.batch.rule_base import RuleBase, association_blocks
from choquet_ref.batch.rules import positions
from choquet_ref.classifiers.formats.ingredients import ingredients
from choquet_ref.variants.names import integral_of, reasoning_tnorm, stored_integral, stored_tnorm
from choquet_ref.variants.user_functions import UserFunction, name_of

ROLES: Final = ("tnorm", "integral")

_PROBES: Final[dict[str, Sequence[Sequence[float]]]] = {
    "tnorm": ((0.3125, 0.8125), (0.6875, 0.5625), (0.1875, 0.0625)),
    "integral": ((0.4375,), (0.8125, 0.15625), (0.0625, 0.90625, 0.34375, 0.5625)),
}
_PROBE_MEASURE: Final = partial(measures.power_measure, q=2.0)
_MEASURES: Final[Sequence[Callable[[int], Any]]] = (
    *(partial(measures.power_measure, q=q) for q in (1.0, 0.25, 4.0)),
    lambda n: measures.order_statistic_measure(n, measures.median_position(n)),
    lambda n: measures.weighted_mean_measure([2 * (i + 1) / (n * (n + 1)) for i in range(n)]),
)


@dataclass(frozen=True)
class Fingerprint:
    """What tells a user's function from others: its values on inputs from the training rows."""

    role: str  # "tnorm" or "integral"
    inputs: tuple[tuple[float, ...], ...]  # degrees; a t-norm's are pairs
    values: tuple[float | None, ...]  # None where it failed
    code: str | None = None  # a digest of the numbers that its code reads

    def __post_init__(self) -> None:
        one_of("a fingerprint's role", self.role, ROLES)
        same_length(inputs=self.inputs, values=self.values)
        sizes = {len(degrees("a fingerprint's input", x)) for x in self.inputs}
        require(self.role != "tnorm" or sizes == {2}, "a t-norm's inputs must be pairs")


def described(role: str, given: Any) -> Any:
    """The value of the field `tnorm` or `integral`."""
    if isinstance(given, str):
        return given
    return {"user": name_of(given), "probes": _probed(role, given)}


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
    require(len(stored["probes"]) == 3, f"damaged model: the {role} needs three probes")
    other = f"{name_of(given)} is not the {role} {stored['user']!r} that the model was fitted with"
    tried: list[Any] = [*zip(_PROBES[role], _probed(role, given), stored["probes"], strict=True)]
    for mark in marks:
        tried += zip(mark.inputs, _values(role, given, mark.inputs), mark.values, strict=True)
    for x, a, b in tried:
        if b is not None and (a is None or not math.isclose(a, b, abs_tol=1e-12)):
            raise InputError(
                f"{other}: at {x} it {'fails' if a is None else f'gives {a}'}, not {b}"
            )
    require(
        all(mark.code in (None, _code(given)) for mark in marks),
        f"{other}: it agrees on the inputs that were tried, but its code reads other numbers. If "
        'it is the same function, set "code" to null in the file',
    )
    if not marks:
        warnings.warn(
            f"the file is from an earlier release, and knows the {role} {stored['user']!r} by only "
            f"three values, which other functions share. If {name_of(given)} is that function, "
            "save the model again; if in doubt, fit it again",
            stacklevel=2,
        )
    return given


def fingerprint(role: str, function: Any, met: Sequence[Sequence[float]] = ()) -> Fingerprint:
    """On the inputs `met` in training, on small degrees, and around each number in its code."""
    _values(role, function, _PROBES[role])  # what it sets up when first called is part of it
    code, read = _code(function), [n if n <= 1 else 1 / n for n in _numbers(function) if n]
    near = (min(n * step, 1.0) for n in read[:20] for step in (1 - 1e-6, 1, 1 + 1e-6))
    points = dict.fromkeys([*(10.0**-k for k in range(10)), *near])
    inputs = [tuple(float(f"{degree:.3g}") for degree in x) for x in met]
    inputs += [x for point in points for x in ((point, 0.875), (0.875, point))]
    if role == "integral":  # a new row may fire more rules than any in training
        inputs += [tuple((i * 37 % 100 + 1) / 100 for i in range(n)) for n in (3, 5, 9, 33, 129)]
    values = tuple(_values(role, function, inputs))
    # One that changes its own numbers, as by keeping a log, is known by its values alone.
    return Fingerprint(role, tuple(inputs), values, code if code == _code(function) else None)


def training_fingerprints(
    base: RuleBase, x: Floats, tnorm: Any, integral: Any
) -> tuple[Fingerprint, ...]:
    """Of those that are the user's own, on degrees that the rules give to rows of `x`."""
    given = {"tnorm": stored_tnorm(tnorm), "integral": stored_integral(integral)}
    if not any(map(callable, given.values())):
        return ()
    rows = np.array(spread(x, 40))
    by_row = (row for _, classes in association_blocks(base, rows) for b in classes for row in b.T)
    fired = sorted((spread(row[row > 0], 64) for row in by_row if row.any()), key=len)
    memberships = (positions(rows, base.partitions) % 1).ravel()
    degrees = np.sort(np.concatenate([memberships, *fired]))
    pairs = list(zip(spread(degrees, 100), cycle(memberships[memberships > 0])))
    met: dict[str, Any] = {"tnorm": pairs, "integral": spread(fired, 60)}
    return tuple(fingerprint(r, given[r], met[r]) for r in ROLES if callable(given[r]))


def spread(items: Any, most: int) -> list[Any]:
    """Evenly spaced items, with the first and the last."""
    return [items[round(i)] for i in np.linspace(0, len(items) - 1, min(most, len(items)))]


def _numbers(function: Any) -> list[float]:
    named: list[Any] = [
        p for p, is_named in ingredients(function) if is_named and isinstance(p, Number)
    ]
    return sorted({float(abs(n)) for n in named if abs(n) < 1e300})


def _code(function: Any) -> str:
    """Whole numbers and halves are left out, since v / 2 may become 0.5 * v, or v**2 v * v."""
    fractions = sorted({f"{n:.12g}" for n in _numbers(function) if n % 0.5})
    return hashlib.sha256(" ".join(fractions).encode()).hexdigest()


def _probed(role: str, function: Any) -> list[float]:
    return [_value(role, function, x, _PROBE_MEASURE) for x in _PROBES[role]]


def _values(role: str, function: Any, inputs: Sequence[Sequence[float]]) -> list[float | None]:
    """None where it fails: the model may never call it so."""
    values: list[float | None] = [None] * len(inputs)
    for i, (x, measure) in enumerate(zip(inputs, cycle(_MEASURES))):
        with suppress(InputError), np.errstate(all="ignore"):
            values[i] = _value(role, function, x, measure)
    return values


def _value(role: str, function: Any, x: Sequence[float], measure: Callable[[int], Any]) -> float:
    if role == "tnorm":
        return float(array_function(reasoning_tnorm(function))(*np.array([x], dtype=float).T)[0])
    return float(integral_of(function)(x, measure(len(x))))
