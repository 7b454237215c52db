"""Forms: the containers and types of number in which a Python function gets its arguments.

A form is a name such as `lists` or `uint8`, a framework, or both, as in `torch-float16`.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from typing import Any, Final

import numpy as np

from choquet_ref._core.arithmetic import ROUNDING
from choquet_ref._core.checks import one_of, require, sequence
from choquet_ref.oracle.checking.frameworks import FRAMEWORKS, framework
from choquet_ref.oracle.declaring import kinds
from choquet_ref.oracle.declaring.kinds import Args, Fields, Json, Kind, Record, decoded
from choquet_ref.oracle.declaring.precision import (
    BFLOAT16_PRECISION,
    DOUBLE_PRECISION,
    HALF_PRECISION,
    SINGLE_PRECISION,
    Precision,
)

FLOAT_TYPES: Final = {
    "float64": DOUBLE_PRECISION,
    "float32": SINGLE_PRECISION,
    "float16": HALF_PRECISION,
    "bfloat16": BFLOAT16_PRECISION,
}
BYTE_TYPES: Final = {"uint8": range(256), "int8": range(-128, 128)}

FORMS: Final = ("float64", "lists", "integers", "float32", "strided", *BYTE_TYPES)
ALL_FORMS: Final = (
    *(*FORMS, "fractions", "float16", *FRAMEWORKS),
    *map("-".join, product(FRAMEWORKS, [*FLOAT_TYPES, *BYTE_TYPES])),
)

REUSED: Final = "reused "
"""Before a form, it asks for containers that held other numbers in the call before."""

_STRIDE_FILLER: Final = 0.4375  # plausible, so that code that ignores strides is quietly wrong


def checked_forms(forms: Sequence[str], precision: str) -> list[str]:
    found = [one_of("a form", form, ALL_FORMS) for form in sequence("forms", forms)]
    require(found, "forms must not be empty")
    for form in found:
        require(
            _float_type(form) == "float64" or not form.endswith("-float64"),
            f'the form {form} needs jax.config.update("jax_enable_x64", True)',
        )
    is_single = precision == "single"
    return [f"{form}-float32" if is_single and form in FRAMEWORKS else form for form in found]


def framework_name(form: str) -> str:
    """Empty for a form of numpy or of plain Python."""
    name = form.removeprefix(REUSED).partition("-")[0]
    return name if name in FRAMEWORKS else ""


def type_name(form: str) -> str:
    return form.removeprefix(REUSED).rpartition("-")[2]


def is_differentiable(form: str) -> bool:
    return bool(framework_name(form)) and type_name(form) not in BYTE_TYPES


def precision_of(form: str, asked: Precision) -> Precision:
    """The precision that the user asked for, unless the form's numbers are coarser."""
    own = FLOAT_TYPES[_float_type(form)]
    return own if own.roundoff > max(asked.roundoff, DOUBLE_PRECISION.roundoff) else asked


def _float_type(form: str) -> str:
    name = framework_name(form)
    widest = "float32" if name and not framework(name).has_doubles() else "float64"
    return type_name(form) if type_name(form) in FLOAT_TYPES.keys() - {"float64"} else widest


def held_arguments(arguments: Fields, args: Args, form: str) -> dict[str, Any]:
    """What a function is given. Only the first argument, its data, is held in bytes."""
    first, *_ = arguments
    others = framework_name(form) or "float64" if type_name(form) in BYTE_TYPES else form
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
            if form in ("lists", "fractions") or not is_numeric or is_ragged:
                return [held(item, v, form) for v in value]
            if inner == kinds.REAL:
                return _array(np.array(value, dtype=float), form)
            return _array(
                np.array(value, dtype=float if inner == kinds.DOUBLE else int), form, True
            )
        case Record(fields):
            return {key: held(field, value[key], form) for key, field in fields.items()}
        case kinds.Nullable(present) if value is not None:
            return held(present, value, form)
    return value


def _number(value: Json, form: str) -> Any:
    if form == "fractions":
        return Fraction(value)
    if form == "lists":
        return float(value)
    array = _array(np.array(float(value)), form)
    if framework_name(form):
        return array
    return array[()] if form in ("float32", "float16") else array.item()


def _array(array: Any, form: str, keeps_type: bool = False) -> Any:
    dtype = array.dtype.name if keeps_type else _type_for(array, form)
    if name := framework_name(form):
        return framework(name).tensor(array, dtype)
    if form != "strided":
        return array.astype(dtype)
    wider = np.full((*array.shape, 2), _STRIDE_FILLER).astype(dtype)
    wider[..., 0] = array
    return wider[..., 0]


def _type_for(array: Any, form: str) -> str:
    """The form's type of integer if it holds all the numbers, and else its type of float."""
    name = type_name(form)
    span = range(1 - 2**31, 2**31) if name == "integers" else BYTE_TYPES.get(name)
    if span and array.size and np.array_equal(array, array.round().clip(span[0], span[-1])):
        return "int64" if name == "integers" else name
    return _float_type(form)
