"""Twins of the Choquet and Sugeno integrals, for every row of an array at once."""

from collections.abc import Callable
from functools import partial
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from choquet_ref._core import subsets
from choquet_ref._core.arithmetic import ROUNDING
from choquet_ref._core.arrays import Floats, Ints, finite_array, require_cells, row_blocks
from choquet_ref._core.checks import numbers, require, whole
from choquet_ref._core.subsets import Measure, MobiusMeasure, SetFunction
from choquet_ref.batch.transforms import Tabular, fuzzy_table_array
from choquet_ref.integrals import require_fuzzy_chain

_INDEX_BITS: Final = (1 << subsets.MAX_TABLE_ELEMENTS.bit_length()) - 1
_VALUE_BITS: Final = np.iinfo(np.int32).max - _INDEX_BITS  # without the sign, which −0.0 has
_WORKING_ARRAYS: Final = 4

_Levels: TypeAlias = Callable[[Floats], tuple[Floats, Floats]]
"""From rows to x_(i) and m(A_(i)), each as i by rows."""


def choquet(x: ArrayLike, measure: Tabular, axis: int = -1) -> Floats:
    """The Choquet integral (clause 2.1) of x >= 0 along one axis, which the result lacks.

    Args:
        x: an array of any numeric type and layout, with n values along `axis`.
        measure: a fuzzy measure, in any form. A table is checked whole, and a function at least
            on the sets that x visits.
    """
    return along(_choquet, x, measure, axis)


def sugeno(x: ArrayLike, measure: Tabular, axis: int = -1) -> Floats:
    """The Sugeno integral (clause 10.1) along one axis. The arguments are those of `choquet`."""
    return along(_sugeno, x, measure, axis)


def _choquet(ascending: Floats, m: Floats) -> Floats:
    steps = ascending[1:] - ascending[:-1]
    return np.asarray(ascending[0] * m[0] + np.einsum("ir,ir->r", steps, m[1:]))


def _sugeno(ascending: Floats, m: Floats) -> Floats:
    return np.asarray(np.minimum(ascending, m).max(axis=0))


def along(
    integral: Callable[[Floats, Floats], Floats], x: ArrayLike, measure: Tabular, axis: int
) -> Floats:
    """`integral` takes x_(i) and m(A_(i)), each as i by rows. Equal values keep their order."""
    x = finite_array("x", x)
    require(x.ndim > 0, "x must be an array, not a single number")
    require_cells("x", x, x >= 0, "must not be negative")
    x = np.moveaxis(x, whole("axis", axis, -x.ndim, x.ndim - 1), -1)
    n, levels = _levels_under(measure, x)
    require(
        x.shape[-1] == n,
        f"the measure is over {n} elements, but x has {x.shape[-1]} values along axis {axis}",
    )
    rows = x.reshape(-1, whole("the number of values along the axis", n, 1))
    result = np.empty(len(rows))
    for block in row_blocks(len(rows), _WORKING_ARRAYS * n):
        result[block] = integral(*levels(np.ascontiguousarray(rows[block])))
    return result.reshape(x.shape[:-1])


def _levels_under(measure: Tabular, x: Floats) -> tuple[int, _Levels]:
    """The n of a measure, and its levels. A function is tabulated only if that saves calls."""
    if callable(measure):
        n = measure.n if isinstance(measure, SetFunction | MobiusMeasure) else x.shape[-1]
        if subsets.known_symmetric(measure) or n > subsets.MAX_TABLE_ELEMENTS or x.size < 1 << n:
            return n, partial(_function_levels, measure)
        measure = measure if isinstance(measure, MobiusMeasure) else subsets.as_function(measure, n)
    table = fuzzy_table_array(measure)
    return subsets.element_count(len(table)), partial(_table_levels, table)


def _table_levels(table: Floats, rows: Floats) -> tuple[Floats, Floats]:
    ascending, order = _sorted(rows)
    masks = np.left_shift(1, order, out=order)
    for i in reversed(range(len(masks) - 1)):
        masks[i] |= masks[i + 1]
    # Every index is in range, and "clip" is the mode that spends least on making sure.
    return ascending, table.take(masks, mode="clip")


def _function_levels(measure: Measure, rows: Floats) -> tuple[Floats, Floats]:
    orders = rows.argsort(axis=1, kind="stable")
    m = _chains(measure, orders)
    # Rows that may break Definition 4 are left to the definition's own check.
    ends = np.maximum(np.abs(m[:, 0] - 1), np.abs(m[:, -1]))
    for row in np.flatnonzero(~(np.maximum(ends, np.diff(m).max(axis=1)) <= float(ROUNDING))):
        sets = (*subsets.upper_sets(orders[row].tolist()), frozenset[int]())
        require_fuzzy_chain(sets, numbers("measure", m[row]))
    return np.take_along_axis(rows, orders, axis=1).T.copy(), m[:, :-1].T.copy()


def _chains(measure: Measure, orders: Ints) -> Floats:
    """For each order, m(A_(1)), …, m(A_(n)) and m(∅)."""
    count, n = orders.shape
    if isinstance(measure, MobiusMeasure):
        # A subset lies in the upper sets up to that of its smallest value.
        places, a = orders.argsort(axis=1), np.zeros((count, n + 1))
        coefficients = finite_array("coefficients", measure.coefficients)
        for subset, coefficient in zip(measure.subsets, coefficients, strict=True):
            a[np.arange(count), places[:, subset].min(axis=1)] += coefficient
        return a[:, ::-1].cumsum(axis=1)[:, ::-1]
    m = subsets.as_function(measure, n)
    distinct = orders[:1] if subsets.known_symmetric(m) else orders
    chains = [
        numbers("measure", [*map(m, subsets.upper_sets(order)), m(frozenset())])
        for order in distinct.tolist()
    ]
    return np.broadcast_to(finite_array("measure", np.array(chains)), (count, n + 1))


def _sorted(rows: Floats) -> tuple[Floats, NDArray[np.int32]]:
    """Each row's ascending values and their indices, as i by rows.

    This is faster than argsort. Non-negative floats sort as their bits do, so a value in single
    precision can carry its index in its last bits. Rows too fine for that are sorted again.
    """
    count, n = rows.shape
    with np.errstate(over="ignore", under="ignore"):
        keys = rows.astype(np.float32).view(np.int32)
    keys &= _VALUE_BITS
    keys |= np.arange(n, dtype=np.int32)
    keys.sort(axis=1)
    order = np.ascontiguousarray(keys.T)
    order &= _INDEX_BITS
    ascending = rows.take(order + np.arange(0, count * n, n), mode="clip")
    if (falls := ascending[1:] < ascending[:-1]).any():
        again = np.flatnonzero(falls.any(axis=0))
        order[:, again] = rows[again].argsort(axis=1, kind="stable").T
        ascending[:, again] = rows[again, order[:, again]]
    return ascending, order
