"""Python functions as an implementation, with their arguments in several kinds of container."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, Final

import numpy as np

from choquet_ref._core.arithmetic import ROUNDING
from choquet_ref.oracle.checking.attempt import Answer, Refusal, Reply, Unsupported
from choquet_ref.oracle.checking.expectation import Fault, brief
from choquet_ref.oracle.declaring import kinds
from choquet_ref.oracle.declaring.kinds import Args, Json, Kind, Record, decoded, field_of
from choquet_ref.oracle.declaring.operation import Operation

FORMS: Final = ("float64", "lists", "integers", "float32", "strided")
ALL_FORMS: Final = (*FORMS, "fractions")

_STRIDE_FILLER: Final = 0.4375  # plausible, so that code that ignores strides is quietly wrong
_DEEPEST: Final = 8
_MOST_BITS: Final = 10_000  # Python refuses to write an integer of over 4,300 digits
_LONGEST_TEXT: Final = 300


@dataclass(frozen=True)
class _Foreign:
    """Stands for a value that JSON has no type for."""

    text: str

    def __repr__(self) -> str:
        return self.text


class Functions:
    """Calls each function with its operation's arguments, by position."""

    def __init__(self, functions: Mapping[str, Callable[..., Any]]) -> None:
        self._functions = functions

    def ask(self, operation: Operation, args: Args, form: str) -> Reply:
        values = {name: held(kind, args[name], form) for name, kind in operation.arguments.items()}
        before = deepcopy(values)
        try:
            result = self._functions[operation.name](*values.values())
        except NotImplementedError:
            return Unsupported()
        except (Exception, SystemExit) as error:
            return Refusal(f"{type(error).__name__}: {_text_of(error, str)}")
        for name, value in values.items():
            if (now := _plain(value)) != _plain(before[name]):
                return Fault("changed argument", f"it changed {name} to {brief(now, 200)}")
        try:
            return Answer(_plain(_as_json(operation.result, result)))
        except Exception:  # an object of the user's may fail in any way when it is read
            return Answer(_Foreign(_text_of(result, repr)))

    def restart(self) -> None:
        """A function's own state is out of reach."""


def held(kind: Kind, value: Json, form: str) -> Any:
    """The Python value that a function is given."""
    match kind:
        case kinds.Real(exact):
            return _number(value, form if exact else "float64")
        case kinds.Word():
            return int(value)
        case kinds.Weights() if form == "fractions" and abs(sum(value) - 1) < ROUNDING:
            return list(decoded(kind, value, "weights"))
        case kinds.Weights() | kinds.SubsetTable():
            return held(kinds.Listed(kinds.REAL), value, form)
        case kinds.Listed(item):
            items = [held(item, v, form) for v in value]
            is_numeric = isinstance(
                item.item if isinstance(item, kinds.Listed) else item, kinds.Real | kinds.Whole
            )
            is_ragged = len({len(v) for v in value if isinstance(v, list)}) > 1
            if form in ("lists", "fractions") or not is_numeric or is_ragged:
                return items
            return _array(items, form)
        case Record(fields):
            return {key: held(field, value[key], form) for key, field in fields.items()}
        case kinds.Nullable(present) if value is not None:
            return held(present, value, form)
    return value


def _number(value: Json, form: str) -> Any:
    if form == "fractions":
        return Fraction(value)
    if form == "integers" and value == int(value) and abs(value) < 2**31:
        return int(value)
    return np.float32(value) if form == "float32" else float(value)


def _array(items: list[Any], form: str) -> Any:
    array = np.array(items)
    if form != "strided":
        return array
    wider = np.full((*array.shape, 2), _STRIDE_FILLER).astype(array.dtype)
    wider[..., 0] = array
    return wider[..., 0]


def _as_json(kind: Kind, result: Any) -> Json:
    """The result in the shape of a reply. What does not fit is left for the judge to name."""
    value = result.tolist() if isinstance(result, np.ndarray | np.generic) else result
    match kind:
        case kinds.Word() if type(value) is int:
            return str(value)
        case kinds.Listed(item) if isinstance(value, list | tuple):
            return [_as_json(item, v) for v in value]
        case kinds.Weights() | kinds.SubsetTable():
            return _as_json(kinds.Listed(kinds.REAL), value)
        case Record(fields):
            try:
                return {k: _as_json(field, field_of(value, k)) for k, field in fields.items()}
            except (AttributeError, KeyError):
                return value
        case kinds.Nullable(present):
            return _as_json(present, value)
        case kinds.Real() if isinstance(value, Decimal):
            return (
                Fraction(value)
                if value.is_finite() and abs(value.adjusted()) < 1000
                else float(value)
            )
        case kinds.Real() if isinstance(value, float | np.floating):
            return float(value)
    return value


def _plain(value: Any, depth: int = 0) -> Json:
    """`value` in types that can be compared and printed without running the user's code."""
    if type(value) in (float, bool, str, Fraction) or value is None:
        return value
    if type(value) is int:
        is_printable = value.bit_length() <= _MOST_BITS
        return value if is_printable else _Foreign(f"an integer of {value.bit_length():,} bits")
    if depth < _DEEPEST:
        if isinstance(value, np.ndarray | np.generic):
            return _plain(value.tolist(), depth + 1)
        if isinstance(value, list | tuple):
            return [_plain(item, depth + 1) for item in value]
        if isinstance(value, dict):
            return {_text_of(key, str): _plain(item, depth + 1) for key, item in value.items()}
    return _Foreign(_text_of(value, repr))


def _text_of(value: Any, write: Callable[[Any], str]) -> str:
    try:
        return write(value)[:_LONGEST_TEXT]
    except Exception:
        return f"a {type(value).__name__} that cannot be shown"
