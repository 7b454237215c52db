"""A table of results from elsewhere: a figure for each data set and method, in a CSV file."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Final, TypeAlias

from choquet_ref._core.checks import InputError, number, require
from choquet_ref._core.files import FilePath
from choquet_ref._core.tables import unguarded
from choquet_ref.datasets.notes import warn
from choquet_ref.datasets.readers.cells import filled_rows, readings
from choquet_ref.datasets.readers.choice import column_index, is_index, kept_columns
from choquet_ref.datasets.readers.opening import open_sheet
from choquet_ref.datasets.readers.sheet import ReadOptions, Sheet

Figures: TypeAlias = dict[str, dict[str, float]]
"""For each data set, the figure of each method."""

_METHOD_COLUMN: Final = re.compile(r"variant|method", re.I)
_NAME_COLUMN: Final = re.compile(r"data[ _-]?sets?", re.I)
_SUMMARY_ROW: Final = re.compile(r"(mean|average|avg\.?|median|total)( ranks?| acc\S*)?:?", re.I)


def results_of(
    results: FilePath | Mapping[str, Mapping[str, float]], options: ReadOptions | None
) -> Figures:
    """From a file, a data frame or a mapping."""
    if hasattr(results, "columns"):  # a data frame, with a row for each data set
        frame: Any = results
        require(frame.index.is_unique, "results must have one row for each data set")
        results = dict(frame.to_dict("index"))
    if not isinstance(results, Mapping):
        return read_results(results, options=options)
    require(
        all(isinstance(row, Mapping) for row in results.values()),
        "results must map each data set to its methods' figures, as in {'iris': {'C4.5': 94.7}}",
    )
    methods = list(next(iter(results.values()), ()))
    require(
        methods and all(set(row) == set(methods) for row in results.values()),
        "results must give the same methods for every data set",
    )
    return {
        str(name): {str(m): float(number(f"the result of {m} on {name}", row[m])) for m in methods}
        for name, row in results.items()
    }


def read_results(
    path: FilePath, column: str = "test", options: ReadOptions | None = None
) -> Figures:
    """Either a line for each data set and method, or one for each set and a column a method.

    Args:
        column: in the first form, the column that holds the figures.
    """
    figures: Figures = {}
    options = replace(options or ReadOptions(), header=True)
    with open_sheet(path, options, ("dataset", column)) as sheet:
        for line, name, method, figure in _cells(sheet, column):
            row = figures.setdefault(name, {})
            require(method not in row, f"line {line} repeats {method!r} on {name!r}")
            row[method] = figure
        for name in [name for name in figures if _SUMMARY_ROW.fullmatch(name)]:
            warn(sheet.source, f"the row {name!r} is not a data set, and is left out")
            del figures[name]
        methods = dict.fromkeys(method for row in figures.values() for method in row)
        require(methods, "there are no results")
        require(
            not (all(map(readings, figures)) and any(not name.isdecimal() for name in figures)),
            "the first column holds figures; add one that names the data sets",
        )
        for name, row in figures.items():
            for method in methods:
                require(method in row, f"no line gives {method!r} on {name!r}")
    return {name: {method: row[method] for method in methods} for name, row in figures.items()}


def _cells(sheet: Sheet, column: str) -> Iterator[tuple[int, str, str, float]]:
    names = sheet.names
    method_column, named = (
        next((j for j, name in enumerate(names) if title.fullmatch(name)), None)
        for title in (_METHOD_COLUMN, _NAME_COLUMN)
    )
    require(
        named is not None or not names[0] or not all(map(readings, names[1:] or [""])),
        "the first row holds figures; add one that names the methods, or if these are their names, "
        "call the first column 'dataset'",
    )
    if method_column is None:
        name_column = named or 0
        columns = [j for j in kept_columns(sheet) if j != name_column and not _is_spare(sheet, j)]
    else:
        role = "a table of results"
        name_column = column_index(names, "dataset", role) if named is None else named
        columns = [column_index(names, column, role)]
    for (line, cells), figures in filled_rows(sheet, columns):
        for j, figure in zip(columns, figures, strict=True):
            if math.isnan(figure):
                raise InputError(f"line {line} has no value for {sheet.names[j]!r}")
            method = sheet.names[j] if method_column is None else cells[method_column]
            yield line, unguarded(cells[name_column]), unguarded(method), figure


def _is_spare(sheet: Sheet, column: int) -> bool:
    """Whether a column is no method's: it has no name, or is pandas' index."""
    if is_spare := is_index(sheet.names[column]):
        warn(sheet.source, f"column {column + 1} names no method, and is left out")
    return is_spare
