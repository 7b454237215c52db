"""Functions that have no twin, called on arrays and checked as `user_functions` checks numbers."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from choquet_ref._core.arrays import Floats
from choquet_ref.batch.intervals import Interval, interval
from choquet_ref.variants.operators import Operator
from choquet_ref.variants.user_functions import UserFunction, name_of


def term_on_arrays(term: UserFunction, *arrays: Floats) -> Floats:
    """A term must take arrays: a search would call it on numbers a billion times."""
    try:
        result = _called(term, arrays)
    except Exception as error:
        _one_at_a_time(term, arrays)  # names the input, if one alone is at fault
        raise term.fault(
            _leading(arrays),
            f"raised {type(error).__name__}: {error}. A term must work on arrays too: use "
            "np.minimum for min, np.where for if, and change no argument",
        ) from error
    return _checked(term, arrays, result)


def degrees_on_arrays(function: Callable[..., Any], x: Floats, y: Floats) -> Floats:
    """A function of two degrees. One that takes only numbers is called for each pair."""
    if isinstance(function, Operator) and function.p is None and not function.remainder:
        function = UserFunction(function.name, function.function)
    elif not isinstance(function, UserFunction):
        function = UserFunction(name_of(function), function)
    try:
        result = _called(function, (x, y))
    except Exception:
        degrees = _one_at_a_time(function, (x, y))
    else:
        degrees = _checked(function, (x, y), result)
    # Rounding may leave a right formula just outside.
    _require_cells(function, (x, y), degrees, abs(degrees - 0.5) <= 0.5 + 1e-9, "in [0, 1]")
    return np.clip(degrees, 0, 1)


def require_unmixed(function: UserFunction, *arrays: Floats) -> None:
    """Refuse a function whose value in one cell depends on other cells, as np.max([x, y]) does."""
    # An interval allows only what works element by element, so a function that takes one is sound.
    with suppress(Exception), np.errstate(all="ignore"):
        if isinstance(function.function(*[interval(0.5)] * len(arrays)), Interval):
            return
    flat = tuple(array.ravel() for array in arrays)
    values = _tried(function, flat)
    if values is None or not len(values):
        return
    # A NaN spoils any sum or extreme that takes it in, and the reversal shows a use of order.
    turned = _tried(function, tuple(np.append(a, np.nan)[::-1] for a in flat))
    others = values.copy() if turned is None else turned[:0:-1].copy()
    # Those that pass over a NaN show when a cell is alone.
    ends = [int(end(a)) for a in (*flat, values) for end in (np.argmin, np.argmax)]
    for i in {*ends, *range(0, len(values), len(values) // 8 + 1)}:
        alone = _tried(function, tuple(a[i : i + 1] for a in flat))
        others[i] = others[i] if alone is None else alone[0]
    is_same = np.isclose(values, others, rtol=1e-9, atol=1e-12, equal_nan=True)
    rule = (
        "what it gives beside other rows, so it mixes them. Work element by element: "
        "np.maximum(a, b), and not np.max([a, b])"
    )
    _require_cells(function, flat, values, is_same, rule)


def _tried(function: UserFunction, arrays: tuple[Floats, ...]) -> Floats | None:
    with suppress(Exception):
        return np.asarray(_called(function, arrays), dtype=float).reshape(arrays[0].shape)
    return None


def _called(function: UserFunction, arrays: tuple[Floats, ...]) -> Any:
    views = [np.broadcast_to(array, array.shape) for array in arrays]  # these are read-only
    with np.errstate(all="ignore"):  # np.where computes the branch that it drops, too
        return function.function(*views)


def _one_at_a_time(function: UserFunction, arrays: tuple[Floats, ...]) -> Floats:
    values = map(function, *(array.ravel().tolist() for array in arrays))
    with np.errstate(all="ignore"):
        return np.fromiter(values, float, arrays[0].size).reshape(arrays[0].shape)


def _checked(function: UserFunction, arrays: tuple[Floats, ...], result: Any) -> Floats:
    shape = arrays[0].shape
    if not (isinstance(result, np.ndarray) and result.shape == shape):
        found = f"shape {result.shape}" if isinstance(result, np.ndarray) else repr(result)[:80]
        raise function.fault(
            _leading(arrays), f"gave {found}, not an array of shape {shape} like its arguments"
        )
    if result.dtype.kind not in "biuf":
        return _one_at_a_time(function, arrays)
    values: Floats = result.astype(np.float64, copy=False)
    require_unmixed(function, *arrays)
    _require_cells(function, arrays, values, np.isfinite(values), "finite")
    return values


def _require_cells(
    function: UserFunction,
    arrays: tuple[Floats, ...],
    values: Floats,
    good: NDArray[np.bool_],
    rule: str,
) -> None:
    if not good.all():
        i = np.argmin(good)
        arguments = tuple(array.flat[i] for array in arrays)
        raise function.fault(arguments, f"gave {values.flat[i]}, which is not {rule}")


def _leading(arrays: tuple[Floats, ...]) -> tuple[str, ...]:
    return tuple(np.array2string(a.ravel(), threshold=4, edgeitems=2) for a in arrays)
