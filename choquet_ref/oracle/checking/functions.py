"""Python functions as an implementation: calling one, and reading what it returns."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, Final

import numpy as np

from choquet_ref.oracle.checking.attempt import Answer, Refusal, Reply, Unsupported
from choquet_ref.oracle.checking.expectation import Fault, brief
from choquet_ref.oracle.checking.forms import FLOAT_TYPES, REUSED, framework_name, held_arguments
from choquet_ref.oracle.checking.frameworks import is_tensor
from choquet_ref.oracle.declaring import kinds
from choquet_ref.oracle.declaring.kinds import Args, Json, Kind, Record, field_of
from choquet_ref.oracle.declaring.operation import Operation
from choquet_ref.oracle.declaring.precision import Precision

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
        function, earlier = self._functions[operation.name], None
        values = held_arguments(operation.arguments, args, form.removeprefix(REUSED))
        before = _plain(values)
        if form.startswith(REUSED):
            decoy = {name: _decoy(operation.arguments[name], args[name]) for name in args}
            used = held_arguments(operation.arguments, decoy, form.removeprefix(REUSED))
            with suppress(Exception, SystemExit):  # the decoy is not judged, and may be invalid
                earlier = function(*used.values())
            values = _overwritten(used, values)
        intact = _read(operation.result, earlier)
        try:
            result = function(*values.values())
        except NotImplementedError:
            return Unsupported()
        except (Exception, SystemExit) as error:
            return Refusal(f"{type(error).__name__}: {_text_of(error, str)}")
        for name, value in values.items():
            if (now := _plain(value)) != before[name]:
                return Fault("changed argument", f"it changed {name} to {brief(now, 200)}")
        if repr(now := _read(operation.result, earlier)) != repr(intact):
            change = f"from {brief(intact)} to {brief(now)}"
            return Fault("changed result", f"this call changed an earlier result {change}")
        names_a_type = framework_name(form) and "-" in form
        coarsest = max(_precisions(result), key=lambda found: found.roundoff, default=None)
        return Answer(_read(operation.result, result), None if names_a_type else coarsest)

    def restart(self) -> None:
        """A function's own state is out of reach."""


def _decoy(kind: Kind, value: Json) -> Json:
    """Another value of the same shape: the elements in reverse order, or half of a number."""
    match kind:
        case kinds.Real() | kinds.Listed() if isinstance(value, list):
            item = kind.item if isinstance(kind, kinds.Listed) else kind
            if isinstance(kind, kinds.Listed) and kind.leading:
                return [v * v for v in value]  # a measure by size must still rise from 0 to 1
            return [_decoy(item, v) if isinstance(v, list) else v for v in reversed(value)]
        case kinds.Weights():
            return value[::-1]
        case kinds.SubsetTable():
            return np.reshape(value, [2] * (len(value).bit_length() - 1)).T.ravel().tolist()
        case kinds.Real():
            return value / 2
    return value


def _overwritten(old: Any, new: Any) -> Any:
    """The containers of `old` with the contents of `new`, except JAX's, which never change."""
    if isinstance(old, dict):
        old.update({key: _overwritten(old[key], item) for key, item in new.items()})
    elif isinstance(old, list):
        old[:] = new
    elif is_tensor(old) and not isinstance(old, np.generic) and not hasattr(old, "at"):
        old[...] = new
    else:
        return new
    return old


def _precisions(result: Any, depth: int = 0) -> Iterator[Precision]:
    """That of each tensor in a result that is coarser than doubles. Numpy's arrays have none."""
    if is_tensor(result) and not isinstance(result, np.ndarray | np.generic):
        if (name := str(result.dtype).rpartition(".")[2]) in FLOAT_TYPES.keys() - {"float64"}:
            yield FLOAT_TYPES[name]
    elif type(result) in (list, tuple, dict) and depth < 2:
        for item in result.values() if isinstance(result, dict) else result:
            yield from _precisions(item, depth + 1)


def _read(kind: Kind, result: Any) -> Json:
    try:
        return _plain(_as_json(kind, result))
    except Exception:  # an object of the user's may fail in any way when it is read
        return _Foreign(_text_of(result, repr))


def _as_json(kind: Kind, result: Any) -> Json:
    """The result in the shape of a reply. What does not fit is left for the judge to name."""
    value = result.tolist() if is_tensor(result) else result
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
        if is_tensor(value):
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
