"""Forms: the containers and types of number in which a Python function gets its arguments.

A form is a name such as `lists` or `uint8`, a framework, or both, as in `torch-float16`.
"""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from importlib import import_module
from itertools import product
from typing import Any, Final

import numpy as np

from choquet_ref._core.arithmetic import ROUNDING
from choquet_ref._core.checks import InputError, one_of, require, sequence
from choquet_ref.oracle.checking.conditions import item_kind
from choquet_ref.oracle.checking.expectation import is_valid
from choquet_ref.oracle.declaring import kinds
from choquet_ref.oracle.declaring.kinds import Args, Fields, Json, Kind, Record, decoded
from choquet_ref.oracle.declaring.operation import Inputs, Operation
from choquet_ref.oracle.declaring.precision import DOUBLE_PRECISION, FLOAT_TYPES, Precision
from choquet_ref.oracle.declaring.source import Source

_PLAIN: Final = {"lists": float, "fractions": Fraction}
_FRAMEWORKS: Final = ("torch", "jax")
_BYTE_TYPES: Final = {"uint8": range(256), "int8": range(-128, 128)}

FORMS: Final = ("float64", "lists", "integers", "float32", "strided", *_BYTE_TYPES)
ALL_FORMS: Final = (
    *(*FORMS, "fractions", "float16", *_FRAMEWORKS),
    *map("-".join, product(_FRAMEWORKS, [*FLOAT_TYPES, *_BYTE_TYPES])),
)

REUSED: Final = "reused "
"""Before a form, it asks for containers that held other numbers in the call before."""

_STRIDE_FILLER: Final = 0.4375  # plausible, so that code that ignores strides is quietly wrong


def checked_forms(forms: Sequence[str], precision: str) -> list[str]:
    found = [one_of("a form", form, ALL_FORMS) for form in sequence("forms", forms)]
    require(found, "forms must not be empty")
    for form in found:
        framework(framework_name(form) or "numpy")
        is_held = _float_type(form) == "float64" or not form.endswith("-float64")
        require(is_held, f'the form {form} needs jax.config.update("jax_enable_x64", True)')
    is_single = precision == "single"
    return [f"{form}-float32" if is_single and form in _FRAMEWORKS else form for form in found]


def framework(name: str) -> Any:
    """PyTorch and JAX are imported here alone, and only when a form names one."""
    try:
        return import_module(name)
    except ImportError as error:
        raise InputError(f"the form {name} needs that package: {error}") from None


def is_tensor(value: Any) -> bool:
    """Whether it is an array of any library, or one of numpy's numbers."""
    return isinstance(value, np.generic) or hasattr(type(value), "__dlpack__")


def framework_name(form: str) -> str:
    """Empty for a form of numpy or of plain Python."""
    return next((name for name in _FRAMEWORKS if name in form), "")


def is_bytes(form: str) -> bool:
    return _type_name(form) in _BYTE_TYPES


def precision_of(form: str, asked: Precision) -> Precision:
    """The precision that the user asked for, unless the form's numbers are coarser."""
    own = FLOAT_TYPES[_float_type(form)]
    return own if own.roundoff > max(asked.roundoff, DOUBLE_PRECISION.roundoff) else asked


def _type_name(form: str) -> str:
    return form.removeprefix(REUSED).rpartition("-")[2]


def _float_type(form: str) -> str:
    has_doubles = "jax" not in form or framework("jax").config.jax_enable_x64
    widest = "float64" if has_doubles else "float32"
    return _type_name(form) if _type_name(form) in FLOAT_TYPES.keys() - {"float64"} else widest


def is_listed(kind: Kind) -> bool:
    return isinstance(kind, kinds.Listed | kinds.SubsetTable | kinds.Weights)


def in_bytes(operation: Operation, form: str) -> Inputs | None:
    """Inputs whose first argument spans a form's bytes if its domain allows, or else is rounded."""
    (first, kind), *_ = operation.arguments.items()
    span = _BYTE_TYPES.get(_type_name(form))
    if not (span and is_listed(kind) and item_kind(kind) == kinds.REAL) or operation.gradient_of:
        return None

    def draw(source: Source) -> Args:
        args = operation.inputs(source)
        with suppress(ValueError):  # it is ragged or empty
            values = np.array(args[first], dtype=float)
            shares = (values - values.min()) / (np.ptp(values) or 1)
            for wanted in (span[0] + shares * (len(span) - 1), shares * span[-1], values):
                whole = {**args, first: wanted.round().clip(span[0], span[-1]).astype(int).tolist()}
                if is_valid(operation, whole):
                    return whole
        return args

    return draw


def held_arguments(arguments: Fields, args: Args, form: str) -> dict[str, Any]:
    """What a function is given. Only the first argument, its data, is held in bytes."""
    first, *_ = arguments
    others = framework_name(form) or "float64" if is_bytes(form) else form
    return {
        name: held(kind, args[name], form if name == first else others)
        for name, kind in arguments.items()
        if name in args
    }


def held(kind: Kind, value: Json, form: str) -> Any:
    match kind:
        case kinds.Real() if isinstance(value, list):  # a batch has more axes than its kind
            return [held(kind, v, form) for v in value]
        case kinds.Real(exact):
            return _number(value, form if exact else "float64")
        case kinds.Word():
            return int(value)
        case kinds.Weights() if form == "fractions" and abs(sum(value) - 1) < ROUNDING:
            return list(decoded(kind, value, "weights"))
        case kinds.Weights() | kinds.SubsetTable():
            return held(kinds.Listed(kinds.REAL), value, form)
        case kinds.Listed(item):
            inner = item.item if isinstance(item, kinds.Listed) else item
            is_ragged = len({len(v) for v in value if isinstance(v, list)}) > 1
            is_numeric = isinstance(inner, kinds.Real | kinds.Whole)
            if form in _PLAIN or not is_numeric or is_ragged:
                return [held(item, v, form) for v in value]
            array = np.array(value, dtype=int if isinstance(inner, kinds.Whole) else float)
            return _array(array, form, keeps_type=inner != kinds.REAL)
        case Record(fields):
            return {key: held(field, value[key], form) for key, field in fields.items()}
        case kinds.Nullable(present) if value is not None:
            return held(present, value, form)
    return value


def _number(value: Json, form: str) -> Any:
    if form in _PLAIN:
        return _PLAIN[form](value)
    array = _array(np.array(float(value)), form)
    if framework_name(form):
        return array
    return array[()] if form in ("float32", "float16") else array.item()


def _array(array: Any, form: str, keeps_type: bool = False) -> Any:
    dtype = array.dtype.name if keeps_type else _type_for(array, form)
    if "torch" in form:
        return framework("torch").tensor(array, dtype=getattr(framework("torch"), dtype))
    if "jax" in form:
        return framework("jax").device_put(array.astype(getattr(framework("jax.numpy"), dtype)))
    if form != "strided":
        return array.astype(dtype)
    wider = np.full((*array.shape, 2), _STRIDE_FILLER).astype(dtype)
    wider[..., 0] = array
    return wider[..., 0]


def _type_for(array: Any, form: str) -> str:
    """The form's type of integer if it holds all the numbers, and else its type of float."""
    name = _type_name(form)
    span = range(1 - 2**31, 2**31) if name == "integers" else _BYTE_TYPES.get(name)
    if span and array.size and np.array_equal(array, array.round().clip(span[0], span[-1])):
        return "int64" if name == "integers" else name
    return _float_type(form)
