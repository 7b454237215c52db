"""Python functions as an implementation: calling one, its gradient, and reading the result."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, Final

import numpy as np

from choquet_ref.oracle.checking.attempt import Answer, Refusal, Reply, Unsupported
from choquet_ref.oracle.checking.expectation import Fault, brief
from choquet_ref.oracle.checking.forms import REUSED, framework, held_arguments, is_tensor
from choquet_ref.oracle.declaring import kinds
from choquet_ref.oracle.declaring.kinds import Args, Json, Kind, Record, field_of
from choquet_ref.oracle.declaring.operation import Operation
from choquet_ref.oracle.declaring.precision import FLOAT_TYPES, Precision
from choquet_ref.oracle.gradients.twins import real_arguments

_UPSTREAM: Final = -2  # a backward pass that ignores the gradient from above is right for 1 alone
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
            values = {name: _overwritten(used[name], value) for name, value in values.items()}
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
        names_a_type = "-" in form  # as `torch-float64` does, which holds the result to it
        return Answer(_read(operation.result, result), None if names_a_type else _precision(result))

    def restart(self) -> None:
        """A function's own state is out of reach."""


def auto_gradient(function: Callable[..., Any], twin: Operation) -> Callable[..., Any]:
    """The function of the gradient operation `twin`, from that of the value."""
    assert isinstance(twin.result, kinds.Record)
    wanted = list(twin.result.fields)
    given = [name for name in twin.arguments if name != "shape"]  # a batch has it as its own shape

    def gradients(*values: Any) -> Any:
        args = dict(zip(given, values, strict=True))
        weights, reply = args.pop("cotangent", None), {}

        def total(*point: Any) -> Any:
            result = function(*(args | dict(zip(wanted, point, strict=True))).values())
            # A gradient has its argument's type, so only the value shows that it is narrower.
            reply["the value"] = result[0] if type(result) in (list, tuple) else result
            return _UPSTREAM * _weighted_sum(result, weights)

        found = _differentiated(total, [args[name] for name in wanted])
        reply |= {k: g if g is None else g / _UPSTREAM for k, g in zip(wanted, found, strict=True)}
        return reply

    return gradients


def _differentiated(function: Callable[..., Any], point: list[Any]) -> Any:
    """The gradient for each tensor of the point, or None where the result has no path to it."""
    if type(point[0]).__module__ != "torch":
        return framework("jax").grad(function, tuple(range(len(point))))(*point)
    torch, leaves = framework("torch"), [tensor.detach().requires_grad_() for tensor in point]
    with torch.enable_grad():
        total = function(*leaves)
    if not getattr(total, "requires_grad", False):
        return [None] * len(leaves)
    return torch.autograd.grad(total, leaves, allow_unused=True)


def _weighted_sum(result: Any, weights: Any) -> Any:
    if is_tensor(result):
        return (result if weights is None else result.reshape(-1) * weights).sum()
    if weights is None:
        return result
    parts = weights.reshape(len(result), -1)
    return sum(_weighted_sum(item, part) for item, part in zip(result, parts, strict=True))


def own_gradient(function: Callable[..., Any], twin: Operation) -> Callable[..., Any]:
    """The function of `twin`, from one that gives a gradient or None for each argument in turn."""
    assert twin.gradient_of
    real = list(real_arguments(twin.gradient_of))

    def gradients(*values: Any) -> Any:
        found = function(*values)
        if isinstance(found, Mapping):
            return dict(found)
        is_listed = isinstance(found, list | tuple)
        has_arrays = is_listed and any(item is None or np.ndim(item) for item in found)
        is_of_numbers = is_listed and twin.arguments[real[0]] == kinds.REAL
        # The gradient for the one real argument may come alone.
        if found is None or (len(real) == 1 and not has_arrays and not is_of_numbers):
            found = [found]
        return dict(zip(real if len(found) == len(real) else twin.arguments, found, strict=False))

    return gradients


def _decoy(kind: Kind, value: Json) -> Json:
    """Another value of the same shape: the elements in reverse order, or half of a number."""
    match kind:
        case kinds.Listed(leading=1):  # a measure by size must still rise from 0 to 1
            return [v * v for v in value]
        case kinds.Listed() | kinds.Weights():
            return value[::-1]
        case kinds.SubsetTable() if len(value) % 2:  # by convention it lacks the empty set
            return _decoy(kind, [0, *value])[1:]
        case kinds.SubsetTable():
            return np.reshape(value, [2] * (len(value).bit_length() - 1)).T.ravel().tolist()
    return value / 2 if kind == kinds.REAL else value


def _overwritten(old: Any, new: Any) -> Any:
    """The list or array `old` with the contents of `new`. JAX's arrays never change."""
    if not isinstance(old, list) and (np.ndim(old) == 0 or hasattr(old, "at")):
        return new
    old[:] = new
    return old


def _precision(result: Any) -> Precision | None:
    """That of a tensor, or of the coarsest in a list or dict, if it is coarser than doubles."""
    result = [*result.values()] if type(result) is dict else result
    parts = result if type(result) in (list, tuple) else [result]
    tensors = (p for p in parts if is_tensor(p) and not isinstance(p, np.ndarray | np.generic))
    types = {str(tensor.dtype).removeprefix("torch.") for tensor in tensors} - {"float64"}
    return next((FLOAT_TYPES[name] for name in reversed(FLOAT_TYPES) if name in types), None)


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
        case Record(fields):
            try:
                return {k: _as_json(field, field_of(value, k)) for k, field in fields.items()}
            except (AttributeError, KeyError):
                return value
        case kinds.Nullable(present):
            return _as_json(present, value)
    return value


def _plain(value: Any, depth: int = 0) -> Json:
    """`value` in types that can be compared and printed without running the user's code again."""
    if type(value) in (float, bool, str, Fraction) or value is None:
        return value
    if isinstance(value, Decimal) and value.is_finite() and abs(value.adjusted()) < 1000:
        return Fraction(value)
    if isinstance(value, float | np.floating | Decimal):
        return float(value)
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
