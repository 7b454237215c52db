"""Arguments as floats of one array library, whose array API functions are called `xp`."""

from itertools import accumulate, pairwise
from typing import Any, TypeAlias

import numpy as np

from choquet_ref._core.checks import InputError, imports_of_extra, require

with imports_of_extra("tensors"):
    from array_api_compat import array_namespace, is_array_api_obj, is_torch_array

Tensor: TypeAlias = Any
"""An array of numpy, PyTorch or JAX."""


def floats(**named: Any) -> tuple[Any, ...]:
    """xp, and then each value in the type of the first that has floats.

    Lists and numpy's arrays go to the library and device of the other values.
    """
    arrays = [_array(name, value) for name, value in named.items()]
    leaders = [a for a in arrays if not isinstance(a, np.ndarray)] or arrays
    xp, like = array_namespace(leaders[0]), leaders[0]
    require(all(array_namespace(a) is xp for a in leaders), "the arrays are of two libraries")
    types = [a.dtype for a in leaders if xp.isdtype(a.dtype, "real floating")]
    dtype = types[0] if types else xp.asarray(0.0).dtype
    moved = (beside(xp, a.copy(), like, dtype) if isinstance(a, np.ndarray) else a for a in arrays)
    return xp, *(xp.astype(a, dtype, copy=False) for a in moved)


def _array(name: str, value: Any) -> Tensor:
    try:
        if not is_array_api_obj(value):
            return np.asarray(value, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a rectangular array of numbers: {error}") from None
    if not array_namespace(value).isdtype(value.dtype, ("bool", "integral", "real floating")):
        raise InputError(f"{name} must hold real numbers, but its type is {value.dtype}")
    return value


def length(name: str, values: Tensor) -> int:
    """The length of the last axis."""
    require(values.ndim > 0, f"{name} must be an array, not a single number")
    return int(values.shape[-1])


def beside(xp: Any, values: Any, like: Tensor, dtype: Any = None) -> Tensor:
    """Constants, on the device of `like`."""
    return xp.asarray(values, dtype=dtype, device=_device(like))


def _device(like: Tensor) -> Any:
    """JAX moves an array that has no device to where it is needed, even on many devices."""
    return like.device if is_torch_array(like) else None


def preceded(xp: Any, first: float, *values: Tensor) -> Tensor:
    """`first`, and then the values, along the last axis."""
    like = values[0]
    column = xp.full((*like.shape[:-1], 1), first, dtype=like.dtype, device=_device(like))
    return xp.concat([column, *values], axis=-1)


def taken(xp: Any, values: Tensor, indices: Tensor) -> Tensor:
    """values[..., indices]. Here and below, PyTorch's own call saves much of its time."""
    flat = beside(xp, indices.reshape(-1), values)
    found = values.index_select(-1, flat) if is_torch_array(values) else values[..., flat]
    return found if indices.ndim == 1 else found.reshape(*values.shape[:-1], *indices.shape)


def parts(values: Tensor, lengths: list[int]) -> Any:
    """The last axis, cut into these lengths."""
    if is_torch_array(values):
        return values.split(lengths, -1)
    return [values[..., start:end] for start, end in pairwise(accumulate(lengths, initial=0))]


def picked(xp: Any, values: Tensor, indices: Tensor) -> Tensor:
    """values[..., i] for each i in indices[..., :], where the leading axes broadcast.

    `take_along_axis` would do, but its gradient has a copy of the values for each row of indices.
    """
    *batch, width = values.shape
    if values.shape == indices.shape and is_torch_array(values):
        return values.gather(-1, indices)
    if len(batch) == 1 and indices.shape[-2:-1] == (1,):  # every row under each of the values
        return xp.moveaxis(taken(xp, values, indices[..., 0, :]), 0, -2)
    flat = xp.reshape(values, (-1,))
    starts = xp.arange(0, flat.shape[0], width, device=_device(values))
    return taken(xp, flat, indices + xp.reshape(starts, (*batch, 1)))
