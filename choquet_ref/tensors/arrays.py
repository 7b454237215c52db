"""Arguments as floats of one array library, whose array API functions are called `xp`."""

from typing import Any, TypeAlias

import numpy as np

from choquet_ref._core.checks import InputError, imports_of_extra, require

with imports_of_extra("tensors"):
    from array_api_compat import array_namespace, is_array_api_obj, is_torch_array

Tensor: TypeAlias = Any
"""An array of numpy, PyTorch or JAX."""


def floats(**named: Any) -> tuple[Any, ...]:
    """xp, a function that gives a result the type of the first floats, and each value in that type.

    16-bit numbers are widened to 32 bits, since a long sum of them overflows or stops growing.
    Lists and numpy's arrays go to the library and device of the other values.
    """
    arrays = {name: _array(name, value) for name, value in named.items()}
    leaders = [a for a in arrays.values() if not isinstance(a, np.ndarray)] or [*arrays.values()]
    xp, *others = {array_namespace(a) for a in leaders}
    require(not others, "the arrays are of two libraries")
    types = [a.dtype for a in leaders if xp.isdtype(a.dtype, "real floating")]
    dtype = types[0] if types else xp.asarray(0.0).dtype
    wide = dtype if dtype.itemsize > 2 else xp.float32
    found = (_converted(xp, name, a, leaders[0], wide) for name, a in arrays.items())
    return xp, lambda result: result if wide is dtype else xp.astype(result, dtype), *found


def _array(name: str, value: Any) -> Tensor:
    try:
        return value if is_array_api_obj(value) else np.asarray(value, dtype=np.float64)
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"{name} must be a rectangular array of numbers: {error}") from None


def _converted(xp: Any, name: str, value: Tensor, like: Tensor, dtype: Any) -> Tensor:
    if type(value) is type(like) and value.dtype == dtype:
        return value
    if not array_namespace(value).isdtype(value.dtype, ("bool", "integral", "real floating")):
        raise InputError(f"{name} must hold real numbers, but its type is {value.dtype}")
    is_numpy = isinstance(value, np.ndarray)
    return beside(xp, value.astype(float), like, dtype) if is_numpy else xp.astype(value, dtype)


def length(name: str, values: Tensor) -> int:
    """The length of the last axis."""
    require(values.ndim > 0, f"{name} must be an array, not a single number")
    return int(values.shape[-1])


def beside(xp: Any, values: Any, like: Tensor, dtype: Any = None) -> Tensor:
    """Constants, on the device of `like`. JAX moves them by itself, even to many devices."""
    if is_torch_array(like):  # here and below, PyTorch's own call saves much of its time
        return xp.from_numpy(values).to(like.device, dtype)
    return xp.asarray(values, dtype=dtype)


def logistic(xp: Any, z: Tensor) -> Tensor:
    """1 / (1 + e^−z)."""
    return z.sigmoid() if is_torch_array(z) else 0.5 + 0.5 * xp.tanh(z / 2)


def descending(xp: Any, x: Tensor, stable: bool) -> tuple[Tensor, Tensor, Tensor]:
    """The indices of the values from the largest down, those values, and the next of each, or 0."""
    if is_torch_array(x) and not stable:
        values, order = x.sort(descending=True)
        return order, values, xp.constant_pad_nd(values, (-1, 1))
    order = xp.flip(xp.argsort(x, axis=-1, stable=stable), axis=-1)
    values = picked(xp, x, order)
    return order, values, xp.concat([values[..., 1:], xp.zeros_like(x[..., :1])], axis=-1)


def taken(xp: Any, values: Tensor, indices: Tensor) -> Tensor:
    """values[..., indices]."""
    if not is_torch_array(values):
        return xp.take(values, indices, axis=-1)
    found = values.index_select(-1, indices.ravel())
    return found if indices.ndim == 1 else found.view(*values.shape[:-1], *indices.shape)


def least(xp: Any, values: Tensor, indices: Tensor) -> Tensor:
    """The minimum of the values at each column of indices."""
    if not is_torch_array(values):
        return xp.min(taken(xp, values, indices), axis=-2)
    rows = taken(xp, values.detach(), indices).min(-2).indices
    return values.gather(-1, indices.gather(0, rows.view(-1, rows.shape[-1])).view_as(rows))


def parts(xp: Any, values: Tensor, lengths: list[int]) -> Any:
    """The last axis, cut into these lengths."""
    if is_torch_array(values):
        return values.split_with_sizes(lengths, -1)
    return xp.split(values, np.cumsum(lengths[:-1], dtype=int), axis=-1)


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
    starts = beside(xp, np.arange(0, flat.shape[0], width), values)
    return taken(xp, flat, indices + xp.reshape(starts, (*batch, 1)))
