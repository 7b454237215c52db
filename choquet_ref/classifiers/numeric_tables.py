"""From a table with nominal and missing values to the numbers that a classifier reads (chapter 13).

A rule classifier reads a column for each attribute. A hyperplane reads an indicator column for each
nominal value. Each column has a fill, which stands for a missing value or one not met in training.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from choquet_ref._core.arrays import Floats, read_only
from choquet_ref._core.checks import numbers, require, same_length
from choquet_ref.datasets.coding import with_seen_values
from choquet_ref.datasets.dataset import Dataset, attribute_names
from choquet_ref.datasets.nominal import MAX_VALUES, UNSEEN, Categories
from choquet_ref.encoding import is_rounding_noise


def training_table(data: Dataset) -> Dataset:
    """What is learned from: only the nominal values that occur, and no rounding noise."""
    data = with_seen_values(data)
    columns = np.ascontiguousarray(data.x.T)
    lows, highs = np.fmin.reduce(columns, axis=1), np.fmax.reduce(columns, axis=1)
    is_noise = [
        low < high and is_rounding_noise(low, high)
        for low, high in zip(lows.tolist(), highs.tolist(), strict=True)
    ]
    if not any(is_noise):
        return data
    return replace(data, x=read_only(np.where(is_noise & ~np.isnan(data.x), lows, data.x)))


def rule_table(data: Dataset) -> tuple[Dataset, tuple[float, ...]]:
    """`data` with no missing value, and the fill of each attribute (13.3)."""
    if not (any(data.categories) or data.keeps_incomplete):
        return data, ()
    fills = tuple(
        commonest(column) if values else _mean(column)
        for column, values in zip(data.x.T, each(data.categories, data.attributes), strict=True)
    )
    # An attribute with no value in training is constant, whatever range it declares.
    is_empty = np.asarray(np.isnan(data.x).all(axis=0))
    ranges = tuple(None if empty else r for empty, r in zip(is_empty, data.ranges, strict=True))
    x = read_only(filled(data.x, data.categories, fills))
    return replace(data, x=x, ranges=ranges, keeps_incomplete=False), fills


def hyperplane_table(data: Dataset) -> tuple[Dataset, tuple[float, ...]]:
    """`data` as numeric columns with no missing value, and the fill of each column (13.4)."""
    if not (any(data.categories) or data.keeps_incomplete):
        return data, ()
    x, names = indicators(data.x, data.categories), column_titles(data.attributes, data.categories)
    fills = tuple(map(_mean, x.T))
    x = read_only(filled(x, (), fills))
    return Dataset(x, data.y, names, data.classes, (None,) * len(names), data.target), fills


def filled(x: Floats, categories: Categories, fills: Sequence[float]) -> Floats:
    """Rows in which each value that is missing or was not met in training is its column's fill."""
    if not fills:
        return x
    is_unknown = np.isnan(x)
    if categories:
        is_unknown |= (x == UNSEEN) & np.array(list(map(bool, categories)))
    return np.where(is_unknown, np.array(fills, dtype=float), x) if is_unknown.any() else x


def indicators(x: Floats, categories: Categories) -> Floats:
    """Rows with a column of 0 and 1 for each nominal value, or NaN where the value is unknown."""
    if not categories:
        return x
    return np.hstack(
        [
            np.where(column >= 0, column == np.arange(len(values)), np.nan) if values else column
            for column, values in zip(x.T[:, :, None], categories, strict=True)
        ]
    )


def column_titles(attributes: Sequence[str], categories: Categories) -> tuple[str, ...]:
    """The names of the columns of `indicators`."""
    return tuple(
        title
        for name, values in zip(attributes, each(categories, attributes), strict=True)
        for title in ([f"{name}={value}" for value in values] if values else [name])
    )


def column_spans(attributes: Sequence[str], categories: Categories) -> list[range]:
    """Which columns of `indicators` belong to each attribute."""
    widths = (len(values) if values else 1 for values in each(categories, attributes))
    return [range(*ends) for ends in pairwise(accumulate(widths, initial=0))]


def each(categories: Categories, attributes: Sequence[str]) -> Categories:
    """An entry for each attribute, even if all are numeric."""
    return categories or (None,) * len(attributes)


def check_table_fields(model: Any, columns: int) -> None:
    """The fields that say how either kind of model reads a table."""
    attributes, categories = attribute_names(model.attributes), model.categories
    require(isinstance(model.target, str), "target must be a name")
    require(all(isinstance(marker, str) for marker in model.missing), "missing must hold texts")
    require(model.decimal in (None, ".", ","), "decimal must be a point, a comma or None")
    require(
        [*model.id_columns] == sorted({*model.id_columns})
        and all(i in range(len(attributes) + len(model.id_columns)) for i in model.id_columns),
        "id_columns must hold rising places among the attributes and the ids",
    )
    same_length(attributes=attributes, categories=each(categories, attributes))
    require(not categories or any(categories), "categories must be empty if all are numeric")
    for name, values in zip(attributes, categories, strict=False):
        require(
            values is None
            or (
                all(isinstance(value, str) for value in values)
                and 1 <= len(set(values)) == len(values) <= MAX_VALUES
            ),
            f"the categories of {name!r} must be 1 to {MAX_VALUES:,} distinct texts",
        )
    are_needed = categories or model.keeps_incomplete
    require(
        len(numbers("fills", model.fills, allow_empty=True)) == (columns if are_needed else 0),
        f"fills needs {columns} values if the model has categories or keeps incomplete rows, "
        "and otherwise none",
    )


def _mean(column: Floats) -> float:
    """Twin of `training_mean`. The sum is exact, so the order of the rows does not matter."""
    known = column[~np.isnan(column)]
    if not len(known):
        return 0.0
    # Dividing by a power of two is exact, and keeps the sum finite.
    unit = 2.0**64 if np.abs(known).max() > 1e280 else 1.0
    mean = math.fsum((known / unit).data) / len(known) * unit
    return float(min(max(mean, known.min()), known.max()))


def commonest(column: Floats) -> float:
    """Twin of `commonest_value`."""
    return float(np.bincount(column[~np.isnan(column)].astype(np.intp), minlength=1).argmax())
