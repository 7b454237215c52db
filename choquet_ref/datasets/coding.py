"""Any rows, in the terms of a fitted model: its attributes, and its nominal values."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np

from choquet_ref._core.arrays import Floats, read_only
from choquet_ref._core.checks import InputError, require
from choquet_ref.datasets import columns
from choquet_ref.datasets.columns import Cells
from choquet_ref.datasets.dataset import Dataset, Label
from choquet_ref.datasets.nominal import UNSEEN, Categories, meaning
from choquet_ref.datasets.notes import listed


@dataclass(frozen=True, eq=False)
class CodedRows:
    x: Floats  # a nominal cell is its value's index or `UNSEEN`, and a missing one is NaN
    unseen: Mapping[str, tuple[str, ...]]  # by attribute, the values that are `UNSEEN`


class Terms(Protocol):
    """What is read of a model here. A `Dataset` has it too."""

    @property
    def attributes(self) -> tuple[str, ...]: ...
    @property
    def categories(self) -> Categories: ...
    @property
    def classes(self) -> tuple[Label, ...]: ...
    @property
    def target(self) -> str: ...
    @property
    def missing(self) -> tuple[str, ...]: ...
    @property
    def decimal(self) -> str | None: ...
    @property
    def id_columns(self) -> tuple[int, ...]: ...


def coded_rows(x: Any, model: Terms) -> CodedRows:
    """The columns of a data set or a data frame are matched by name, and others by position.

    A nominal cell of `x` is the value itself, never its index, unless `x` is a `Dataset`.
    """
    attributes = model.attributes
    names = x.attributes if isinstance(x, Dataset) else columns.column_names(x)
    if names and names != tuple(attributes):
        advice = "; see keep_ids" if isinstance(x, Dataset) and x.id_columns else ""
        _require_columns(model, names, f"x does not have{advice}")
        if not isinstance(x, Dataset):
            x = x.select(list(attributes)) if hasattr(x, "column_names") else x[list(attributes)]
    cells = _dataset_cells(x, attributes) if isinstance(x, Dataset) else columns.cell_array("x", x)
    return _coded("x", cells, model)


def coded_row(row: Any, model: Terms) -> CodedRows:
    """One row, as a table of one. A row with names, such as a Series, is matched by name."""
    names = set(row.keys()) if hasattr(row, "keys") else set()
    if not names.isdisjoint(model.attributes):
        _require_columns(model, names, "the row does not have")
        row = [row[name] for name in model.attributes]
    cells: Cells = np.ma.asarray(row, dtype=object)
    if cells.ndim != 1:
        raise InputError(f"row must have 1 dimension(s), but its shape is {cells.shape}")
    return _coded("row", columns.cell_array("row", cells[None, :]), model)


def unseen_values(unseen: Mapping[str, Sequence[str]]) -> str:
    """The start of a note, to which the caller adds how such values are treated."""
    parts = [f"{listed(values, 3)} in {name!r}" for name, values in unseen.items()]
    more = f"; and others in {len(parts) - 5:,} more" if len(parts) > 5 else ""
    return f"not met in training: {'; '.join(parts[:5])}{more}"


def with_seen_values(data: Dataset) -> Dataset:
    """`data` with only the nominal values that its rows hold, in the order of `in_order`.

    What is learned from it cannot depend on what a file declares, or on rows that were held out.
    A column that holds only missing values keeps one value.
    """
    if not any(data.categories):
        return data
    x, categories = data.x.copy(), list(data.categories)
    for i, values in enumerate(data.categories):
        if values:
            filled = ~np.isnan(x[:, i])
            indices = x[filled, i].astype(np.intp)
            order = sorted(range(len(values)), key=[(meaning(v), v) for v in values].__getitem__)
            held = set(indices.tolist())
            seen = [k for k in order if k in held] or order[:1]
            place = np.zeros(len(values))
            place[seen] = range(len(seen))
            x[filled, i], categories[i] = place[indices], tuple(values[k] for k in seen)
    return replace(data, x=read_only(x), categories=tuple(categories))


def _require_columns(model: Terms, names: Collection[str], lack: str) -> None:
    for name in model.attributes:
        require(name in names, f"the model needs the column {name!r}, which {lack}")


def _coded(name: str, cells: Cells, model: Terms) -> CodedRows:
    attributes, categories = model.attributes, model.categories
    if model.id_columns and cells.shape[1] == len(attributes) + len(model.id_columns):
        cells = np.delete(cells, model.id_columns, axis=1)
    require(
        cells.shape[1] == len(attributes),
        f"the model has {len(attributes)} attributes, but a row has {cells.shape[1]} values",
    )
    cells = columns.without_marked(cells, model.missing)
    rows = columns.coded_cells(name, cells, attributes, categories)
    unseen = {
        attributes[i]: tuple(dict.fromkeys(map(columns.value_text, cells[rows[:, i] == UNSEEN, i])))
        for i, values in enumerate(categories)
        if values and UNSEEN in rows[:, i]
    }
    return CodedRows(rows, unseen)


def _dataset_cells(data: Dataset, attributes: Sequence[str]) -> Cells:
    place = {name: i for i, name in enumerate(data.attributes)}
    picked = [place[name] for name in attributes]
    rows = data.x if data.attributes == tuple(attributes) else data.x[:, picked]
    if not any(data.categories):
        return rows
    cells = rows.astype(object)
    for j, i in enumerate(picked):
        if values := data.categories[i]:
            indices = np.nan_to_num(rows[:, j], nan=len(values)).astype(np.intp)
            cells[:, j] = np.array([*values, None], dtype=object)[indices]
    return cells
