"""Labelled rows, as both classifiers take them."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Final, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from choquet_ref._core.arrays import Floats, Ints, finite_array, read_only
from choquet_ref._core.checks import InputError, numbers, require, same_length, sequence, shown
from choquet_ref.datasets import columns
from choquet_ref.datasets.ids import holds_ids, may_hold_ids
from choquet_ref.datasets.nominal import Categories, meaning
from choquet_ref.datasets.notes import counted, listed, warn

Label: TypeAlias = str | int | float
"""The name of a class."""

Range: TypeAlias = tuple[float, float]
"""The low and high ends of an attribute."""

PANDAS_INDEX: Final = re.compile(r"Unnamed: 0(\.\d+)*|__index_level_\d+__")
"""The names that the index of pandas has once it has been through a CSV file, or through Arrow."""

_FEW_CLASSES: Final = 12
"""Up to this many distinct values, a column can pass for the class however few the rows."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows and their classes. Build one with `dataset` or `read_dataset`."""

    x: Floats  # a nominal cell is its value's index, and a missing cell is NaN
    y: Ints  # indices into `classes`
    attributes: tuple[str, ...]
    classes: tuple[Label, ...]
    ranges: tuple[Range | None, ...]  # None where no range is declared
    target: str = "class"  # the name of the class column
    left_out: int = 0  # rows of the file that are not among these
    categories: Categories = ()  # each attribute's nominal values or None; () if all are numeric
    integers: tuple[bool, ...] = ()  # whether each is declared an integer; () if none is
    keeps_incomplete: bool = False  # only then may a cell be missing
    missing: tuple[str, ...] = ()  # the texts that the user named as marks of a missing value
    decimal: str | None = None  # the decimal mark, if the user named one
    id_columns: tuple[int, ...] = ()  # where columns of ids stood among the attributes, from 0

    @property
    def labels(self) -> tuple[Label, ...]:
        """The class of each row."""
        return tuple(self.classes[k] for k in self.y)


def dataset(
    x: ArrayLike,
    y: Sequence[Label] | ArrayLike,
    *,
    attributes: Sequence[str] | None = None,
    classes: Sequence[Label] | None = None,
    ranges: Sequence[Range | None] | None = None,
    nominal: Sequence[str | int] = (),
    keep_incomplete: bool = True,
    keep_ids: bool = False,
) -> Dataset:
    """A data set from rows and their labels.

    Args:
        x: one row per example, one column per attribute. A column of text is nominal.
        y: a label per row, text or a number, as a sequence or a single column. A row whose label
            is "" or "?" is left out, unless that is among `classes`.
        attributes: column names; by default those of a data frame, else x1, x2, …
        classes: the labels in the order that settles ties; by default sorted.
        ranges: each attribute's (low, high), or None to use the training range.
        nominal: more columns to take as nominal, by name or by index from 0.
        keep_incomplete: whether a cell may be missing: None, NaN, "" or "?".
        keep_ids: whether to learn from a column that only numbers the rows. A bare matrix
            keeps every column.
    """
    rows = columns.cell_array("x", x)
    require(rows.size, f"x needs at least one row and one column, but its shape is {rows.shape}")
    labels = tuple(_label(f"y[{i}]", label) for i, label in enumerate(_column(y)))
    same_length(x=rows, y=labels)
    is_named = attributes is not None or hasattr(x, "columns") or bool(columns.column_names(x))
    blank = [label for label in set(labels) if columns.is_missing(label)]
    if attributes is None:
        attributes = columns.column_names(x) or [f"x{i + 1}" for i in range(rows.shape[1])]
    if classes is None:
        classes = sorted({*labels} - {*blank}, key=lambda label: (isinstance(label, str), label))
    if ranges is None:
        ranges = [None] * rows.shape[1]
    names, order = attribute_names(attributes), class_labels(classes)
    ranges = sequence("ranges", ranges)
    same_length(columns=rows[0], attributes=names, ranges=ranges)
    index = dict.fromkeys(blank, -1) | {label: k for k, label in enumerate(order)}
    for label in dict.fromkeys(labels):
        if label not in index:
            raise InputError(f"the label {shown(label)} is not among the classes {list(order)}")
    categories = columns.found_categories(x, rows, names, _named_columns(nominal, names))
    coded = columns.coded_cells("x", rows, names, categories)
    if not keep_incomplete and np.isnan(coded).any():
        row, i = np.argwhere(np.isnan(coded))[0]
        raise InputError(
            f"x[{row}, {i}] must be finite, but is missing or masked; see keep_incomplete"
        )
    for name, values, given in zip(names, categories, ranges, strict=False):
        require(values is None or given is None, f"{name} is nominal, so its range must be None")
    data = Dataset(
        x=read_only(coded),
        y=read_only(np.array([index[label] for label in labels], dtype=np.intp)),
        attributes=names,
        classes=order,
        ranges=tuple(
            None if given is None else checked_range(name, given)
            for name, given in zip(names, ranges, strict=True)
        ),
        categories=categories,
        keeps_incomplete=bool(keep_incomplete),
    )
    if left_out := int((data.y < 0).sum()):
        require(left_out < len(labels), "no row has a class")
        warn("y", f"left out {counted(left_out, 'row')} whose class is {listed(sorted(blank))}")
        data = replace(select_rows(data, data.y >= 0), left_out=left_out)
    if has_too_many_classes(data.y):
        warn("y", f"{len(set(labels)):,} classes in {counted(len(labels), 'row')}; is it a class?")
    return without_ids(data, "x", keep_ids=keep_ids, is_named=is_named)


def has_too_many_classes(y: Ints) -> bool:
    """Whether the labels are more like scores or ids than classes."""
    return len(np.unique(y)) > max(_FEW_CLASSES, len(y) // 2)


def select_rows(data: Dataset, rows: ArrayLike) -> Dataset:
    """The rows picked by indices or a mask."""
    picked = np.asarray(rows)
    return replace(data, x=read_only(data.x[picked]), y=read_only(data.y[picked]))


def with_classes(data: Dataset, first: Sequence[Label]) -> Dataset:
    """`data` with these of its classes first, in this order."""
    classes = tuple(dict.fromkeys([*first, *data.classes]))
    place = np.array([classes.index(label) for label in data.classes])
    return replace(data, y=read_only(place[data.y]), classes=classes)


def with_sorted_classes(data: Dataset) -> Dataset:
    return with_classes(data, sorted(data.classes, key=lambda label: meaning(str(label))))


def without_ids(data: Dataset, source: str, *, keep_ids: bool, is_named: bool = True) -> Dataset:
    """`data` without the columns that only number its rows, unless nothing else would be left."""
    ids = []
    for i, (name, column) in enumerate(zip(data.attributes, data.x.T, strict=True)):
        is_judged = not (keep_ids or (data.categories and data.categories[i]))
        if PANDAS_INDEX.fullmatch(name) or (is_judged and is_named and holds_ids(name, column)):
            ids.append(i)
        elif is_judged and may_hold_ids(name, column) and len(data.attributes) > 1:
            warn(source, f"{name!r} is learned from, but may hold ids; if so, leave it out")
    if len(ids) == len(data.attributes):
        return data
    for name in (data.attributes[i] for i in ids):
        if PANDAS_INDEX.fullmatch(name):
            warn(source, f"{name!r} is pandas' index, and is left out")
        else:
            cure = "--keep-ids (keep_ids=True) learns from it"
            warn(source, f"{name!r} only numbers the rows, and is left out; {cure}")
    return without_columns(data, ids)


def without_columns(data: Dataset, ids: Sequence[int]) -> Dataset:
    """`data` without the columns of ids at these places."""
    if not ids:
        return data

    def rest(values: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(value for i, value in enumerate(values) if i not in ids)

    categories, integers = rest(data.categories), rest(data.integers)
    return replace(
        data,
        x=read_only(data.x[:, rest(range(len(data.attributes)))]),
        attributes=rest(data.attributes),
        ranges=rest(data.ranges),
        categories=categories if any(categories) else (),
        integers=integers if any(integers) else (),
        id_columns=tuple(ids),
    )


def training_ranges(data: Dataset) -> tuple[Range, ...]:
    """Each column's smallest and largest value."""
    return tuple(
        checked_range(name, (column.min(), column.max()))
        for name, column in zip(data.attributes, data.x.T, strict=True)
    )


def attribute_names(values: Any) -> tuple[str, ...]:
    names = sequence("attributes", values)
    require(names and all(isinstance(name, str) for name in names), "attributes must be names")
    _require_distinct("attribute", names)
    return tuple(map(str, names))


def class_labels(values: Any) -> tuple[Label, ...]:
    labels = tuple(_label("a class", label) for label in sequence("classes", values))
    _require_distinct("class", labels)
    return labels


def checked_range(name: str, given: Any) -> Range:
    ends = finite_array(f"the range of {name}", numbers(f"the range of {name}", given)).tolist()
    require(
        len(ends) == 2 and 0 <= ends[1] - ends[0] < math.inf,
        f"the range of {name} must be (low, high) with a finite width, not {tuple(ends)}",
    )
    return ends[0], ends[1]


def _named_columns(nominal: Any, names: Sequence[str]) -> set[int]:
    found = set()
    for wanted in sequence("nominal", nominal):
        is_index = isinstance(wanted, int | np.integer) and not isinstance(wanted, bool)
        require(
            0 <= wanted < len(names) if is_index else isinstance(wanted, str) and wanted in names,
            f"nominal must list names of columns or indices from 0 to {len(names) - 1}, "
            f"but holds {shown(wanted)}",
        )
        found.add(int(wanted) if is_index else names.index(wanted))
    return found


def _column(y: Any) -> tuple[Any, ...]:
    shape: tuple[int, ...] = getattr(y, "shape", ())
    if len(shape) != 2:
        return sequence("y", y.to_pylist() if hasattr(y, "to_pylist") else y)
    require(shape[1] == 1, f"y must be one column of labels, but its shape is {shape}")
    return tuple(np.asarray(y)[:, 0])


def _label(name: str, value: object) -> Label:
    plain = columns.decoded(value.item() if isinstance(value, np.generic) else value)
    if isinstance(plain, str | int) or (isinstance(plain, float) and math.isfinite(plain)):
        return plain
    raise InputError(f"{name} must be text or a finite number, not {shown(value)}")


def _require_distinct(kind: str, values: Sequence[Label]) -> None:
    for value, count in Counter(values).items():
        if count > 1:
            raise InputError(f"the {kind} {shown(value)} is listed {count} times")
