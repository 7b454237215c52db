"""Columns of numbers and of nominal values, from arrays, lists of rows and data frames."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from choquet_ref._core.arrays import Floats, require_cells
from choquet_ref._core.checks import InputError, require, shown
from choquet_ref.datasets import nominal
from choquet_ref.datasets.notes import listed, warn

Cells: TypeAlias = NDArray[Any]
"""An array of numbers, or of objects if any cell is something else."""

_NO_VALUE: Final = ("", "?")  # pandas turns the other usual markers into NaN


def column_names(x: Any) -> tuple[str, ...]:
    """The column names of a data frame; empty for anything else."""
    fields = x.dtype.names if isinstance(x, np.ndarray) else getattr(x, "column_names", None)
    names = tuple(fields or getattr(x, "columns", ()))
    return names if all(isinstance(name, str) for name in names) else ()


def plain_rows(x: Any) -> Any:
    """`x` in a form that numpy takes for rows and columns, with no value changed."""
    if isinstance(x, np.ndarray) and x.dtype.names:
        return x.tolist()
    if hasattr(x, "column_names"):
        return np.array([column.to_pylist() for column in x.columns], dtype=object).T
    return x


def declared_categories(x: Any) -> dict[int, Any]:
    """The values of each categorical column of pandas. Those of polars span other columns too."""
    types = x.dtypes if hasattr(x, "columns") and hasattr(x, "dtypes") else ()
    return {i: kind.categories for i, kind in enumerate(types) if hasattr(kind, "ordered")}


def cell_array(name: str, x: Any) -> Cells:
    """The rows of `x`, in which each cell keeps its type and a masked cell is None."""
    try:
        with np.errstate(invalid="ignore"):  # numpy 1.24 warns of a NaN beside text
            cells = np.asarray(rows := plain_rows(x))
        if cells.dtype.kind in "SUT":
            cells = np.asarray(rows, dtype=object)
        if cells.dtype.kind == "O" and bytes in set(map(type, cells.flat)):
            cells = np.frompyfunc(decoded, 1, 1)(cells)
        if cells.dtype.kind not in "biufO":
            raise TypeError(f"its type is {cells.dtype.name}")
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{name} must be a rectangular array of numbers or text: {error}"
        ) from None
    require(cells.ndim == 2, f"{name} must have 2 dimension(s), but its shape is {cells.shape}")
    if np.ma.is_masked(x):
        return np.where(np.ma.getmaskarray(x), np.array(None), cells)
    return cells


def decoded(cell: Any) -> Any:
    """SciPy reads ARFF's nominal values as bytes."""
    return cell.decode() if isinstance(cell, bytes) else cell


def without_marked(cells: Cells, markers: Sequence[str]) -> Cells:
    """The cells, with no value in place of each marker, such as -999, in any spelling."""
    if not markers:
        return cells
    texts = {marker.strip().lower() for marker in markers}
    numbers = [float(text) for text in texts if nominal.NUMBER.fullmatch(text)]
    if cells.dtype.kind != "O":
        marked = np.array(numbers, dtype=cells.dtype if cells.dtype.kind == "f" else float)
        return np.where(np.isin(cells, marked), np.nan, cells)

    def unmarked(cell: object) -> object:
        is_number = not isinstance(cell, bool | np.bool_) and _number(cell) in numbers
        return None if is_number or value_text(cell).lower() in texts else cell

    return np.asarray(np.frompyfunc(unmarked, 1, 1)(cells))


def is_missing(cell: object) -> bool:
    if isinstance(cell, str | bytes):
        return value_text(cell) in _NO_VALUE
    if isinstance(cell, float | np.floating):
        return math.isnan(cell)
    return cell is None or type(cell).__name__ in ("NAType", "NaTType")  # those of pandas


def value_text(cell: object) -> str:
    """A nominal value as text. pandas holds whole numbers as floats beside a missing value."""
    if isinstance(cell, float | np.floating) and float(cell).is_integer():
        return str(int(cell))
    return str(decoded(cell)).strip()


def found_categories(
    x: Any, cells: Cells, names: Sequence[str], asked: Collection[int]
) -> nominal.Categories:
    """The values of each column that is `asked` for, or is nominal by the rules of the manual."""
    declared = declared_categories(x)
    worded = [i for i in range(len(names)) if _has_words(cells[:, i])]
    worded += [i for i, given in declared.items() if any(_number(v) is None for v in given)]
    chosen = {*asked, *worded}
    if worded:  # a table without words is a matrix, in which True is 1
        chosen |= {*declared, *(i for i in range(len(names)) if _is_boolean(cells[:, i]))}
    elif as_numbers := [names[i] for i in declared if i not in asked]:
        warn("x", f"the categories of {listed(as_numbers)} are read as numbers; see nominal=")
    categories: list[tuple[str, ...] | None] = [None] * len(names)
    for i in sorted(chosen):
        if i in declared:
            values = tuple(dict.fromkeys(value_text(v) for v in declared[i] if not is_missing(v)))
        else:
            counts = Counter(value_text(cell) for cell in cells[:, i] if not is_missing(cell))
            if i not in asked:
                _require_nominal(cells[:, i], i, names[i], counts)
            values = nominal.in_order(counts)
        categories[i] = checked_values(names[i], values)
    if judged := [names[i] for i in sorted(chosen) if i not in asked and i not in declared]:
        warn("x", f"taken as nominal: {listed(judged, 40)}")
    return tuple(categories) if chosen else ()


def checked_values(name: str, values: tuple[str, ...]) -> tuple[str, ...]:
    require(values, f"the column {name!r} has no value in any row; leave it out")
    require(
        len(values) <= nominal.MAX_VALUES,
        f"the column {name!r} has {len(values):,} values, past the limit of {nominal.MAX_VALUES:,} "
        "for a nominal attribute; leave it out",
    )
    return values


def coded_cells(
    name: str, cells: Cells, names: Sequence[str], categories: nominal.Categories
) -> Floats:
    """Numbers, and the indices of nominal values. A missing cell is NaN, a new value `UNSEEN`."""
    if cells.dtype.kind != "O" and not any(categories):
        rows = cells.astype(np.float64, copy=False)
    else:
        rows = np.empty(cells.shape)
        for i, values in enumerate(categories or [None] * len(names)):
            column = cells[:, i]
            rows[:, i] = _indices(column, values) if values else _numbers(name, column, i, names[i])
    require_cells(name, rows, ~np.isinf(rows), "must be finite")
    return rows


def _indices(column: Cells, values: Sequence[str]) -> list[float]:
    find = nominal.value_finder(values)

    def index(cell: object) -> float:
        return math.nan if is_missing(cell) else find(value_text(cell))

    known = {value: k for k, value in enumerate(values)}
    return [known[c] if isinstance(c, str) and c in known else index(c) for c in column.tolist()]


def _numbers(name: str, column: Cells, i: int, attribute: str) -> Floats:
    try:
        return column.astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        numbers = [_number(cell) for cell in column]
    if None in numbers:
        row = numbers.index(None)
        raise InputError(
            f"{name}[{row}, {i}] is {shown(column[row])}, but {attribute!r} needs a number"
        )
    return np.array(numbers)


def _number(cell: Any) -> float | None:
    if is_missing(cell):
        return math.nan
    try:
        return float(cell)
    except (TypeError, ValueError, OverflowError):
        return None


def _has_words(column: Cells) -> bool:
    if column.dtype.kind != "O":
        return False
    return any(_number(text) is None for text in {c for c in column if isinstance(c, str)})


def _is_boolean(column: Cells) -> bool:
    filled = (cell for cell in column if not is_missing(cell))
    return isinstance(next(filled, None), bool | np.bool_) and all(
        isinstance(cell, bool | np.bool_) for cell in filled
    )


def _require_nominal(column: Cells, i: int, name: str, counts: Counter[str]) -> None:
    """Refuse text that the user has not called nominal, if it is numbers, ids or free text."""
    advice = f"or name it in nominal=[{name!r}]"
    for row, cell in enumerate(column):
        if not isinstance(cell, str | bool | np.bool_) and _number(cell) is None:
            raise InputError(f"x[{row}, {i}] must be a number or text, not {shown(cell)}")
    if any(_number(text) is not None or nominal.looks_numeric(text) for text in counts):
        row = next(row for row, cell in enumerate(column) if _number(cell) is None)
        raise InputError(
            f"x[{row}, {i}] is {shown(column[row])}, which is not a number, in a column of "
            f"numbers; mend {name!r}, {advice}"
        )
    nominal.refuse_ids(name, counts, f"leave it out, {advice}")
