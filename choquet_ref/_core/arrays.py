"""Array types, array checks, and the block size that bounds memory."""

from collections.abc import Iterator, Sequence
from typing import Any, Final, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from choquet_ref._core.arithmetic import Number
from choquet_ref._core.checks import InputError, require

Floats: TypeAlias = NDArray[np.float64]
"""An array of float64."""

Ints: TypeAlias = NDArray[np.intp]
"""An array of indices or counts."""


_Array = TypeVar("_Array", bound=NDArray[Any])

BLOCK_CELLS: Final = 1 << 17
"""Cells in a working array: few enough to stay in cache."""


def finite_array(
    name: str, values: ArrayLike | Sequence[Number], dimensions: int | None = None
) -> Floats:
    """`values` as float64, refusing NaN, infinity and the wrong number of dimensions."""
    try:
        given = np.asarray(values)
        if given.dtype.kind not in "biufO":
            raise TypeError(f"its type is {given.dtype.name}")
        array = given.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must be a rectangular array of numbers: {error}") from None
    require(
        dimensions in (None, array.ndim),
        f"{name} must have {dimensions} dimension(s), but its shape is {array.shape}",
    )
    require(not np.ma.is_masked(values), f"{name} has masked cells")
    require_cells(name, array, np.isfinite(array), "must be finite")
    return array


def require_cells(name: str, array: Floats, good: NDArray[np.bool_], rule: str) -> None:
    """Refuse the first cell of `array` that is not `good`."""
    if not good.all():
        where = np.unravel_index(np.argmin(good), good.shape)
        raise InputError(f"{name}[{', '.join(map(str, where))}] {rule}, but is {array[where]}")


def read_only(array: _Array) -> _Array:
    """A copy that nobody can change."""
    copy = array.copy()
    copy.setflags(write=False)
    return copy


def blocks(count: int, size: int) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, count, size))


def row_blocks(rows: int, cells_per_row: int) -> Iterator[slice]:
    return blocks(rows, max(16, BLOCK_CELLS // max(1, cells_per_row)))
