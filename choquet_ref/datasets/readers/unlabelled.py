"""The rows of a file as a fitted model needs them, a block at a time."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Final

import numpy as np

from choquet_ref._core.arrays import BLOCK_CELLS, Floats
from choquet_ref._core.checks import require
from choquet_ref._core.files import FilePath
from choquet_ref._core.tables import unguarded
from choquet_ref.datasets.coding import Terms, unseen_values
from choquet_ref.datasets.ids import holds_ids
from choquet_ref.datasets.nominal import TRUTH_VALUES, UNSEEN, value_finder
from choquet_ref.datasets.notes import counted, listed, warn
from choquet_ref.datasets.readers.cells import Coder, number_in, parsed_rows, readings
from choquet_ref.datasets.readers.choice import kept_columns, needed_columns, target_column
from choquet_ref.datasets.readers.opening import open_sheet
from choquet_ref.datasets.readers.sheet import ReadOptions, Row, Sheet

_MOST_LISTED: Final = 100
"""Values not met in training that are remembered for each column, so that memory is bounded."""


def row_blocks_for(model: Terms, path: FilePath, options: ReadOptions) -> Iterator[Floats]:
    """Every row in order, with the model's columns.

    A missing cell is NaN. A nominal cell is the index of its value in the model, or `UNSEEN`.
    """
    with open_sheet(path, options, model.attributes) as sheet:
        columns = columns_by_name(sheet.names, model) if sheet.named else _by_position(sheet, model)
        unseen: dict[str, dict[str, int]] = {}
        coders = _coders(sheet, model, columns, unseen)
        sheet = as_in_training(sheet, model, columns)
        rows = parsed_rows(replace(sheet, rows=_without_empty_end(sheet)), columns, coders)
        size = max(1, BLOCK_CELLS // len(columns))
        while block := [values for _, values in islice(rows, size)]:
            yield np.array(block, dtype=np.float64)
        if unseen:
            line = min(min(lines.values()) for lines in unseen.values())
            found = unseen_values({name: list(lines) for name, lines in unseen.items()})
            warn(sheet.source, f"{found}; each is treated as missing (first on line {line})")


def as_in_training(sheet: Sheet, model: Terms, columns: Sequence[int]) -> Sheet:
    """With the model's markers too, and its decimal mark unless the file shows another."""
    options, mark = sheet.options, model.decimal
    cells = [row[i] for _, row in sheet.sample for i in columns] if mark else []
    is_plain = sheet.delimiter in (None, ",") and not any("," in cell for cell in cells)
    if is_plain or any(found and mark not in found for found in map(readings, cells)):
        mark = None
    missing, decimal = (*options.missing, *model.missing), options.decimal or mark
    return replace(sheet, options=replace(options, missing=missing, decimal=decimal))


def columns_by_name(names: Sequence[str], model: Terms) -> list[int]:
    advice = "; to match a CSV file by position, use --no-header --skip-lines 1"
    return needed_columns(names, model.attributes, "model", advice)


def _coders(
    sheet: Sheet, model: Terms, columns: Sequence[int], unseen: dict[str, dict[str, int]]
) -> dict[int, Coder]:
    """They record in `unseen`, by attribute, the first line of each value that the model lacks."""
    markers = sheet.markers | {marker.strip().lower() for marker in model.missing}

    def nominal(name: str, values: Sequence[str]) -> Coder:
        find, known = value_finder(values), frozenset(sheet.options.declared(values))

        def code(line: int, cell: str) -> float:
            if cell not in known and cell.lower() in markers:
                return math.nan
            index = find(unguarded(cell) if sheet.delimiter else cell)
            if index == UNSEEN and len(unseen.setdefault(name, {})) < _MOST_LISTED:
                unseen[name].setdefault(cell, line)
            return index

        return code

    coders: dict[int, Coder] = {}
    categories = model.categories or [None] * len(columns)
    for i, name, values in zip(columns, model.attributes, categories, strict=True):
        if values:
            coders[i] = nominal(name, values)
        elif not any(readings(cells[i]) for _, cells in sheet.sample):
            # A data frame's booleans may have been fitted as 0 and 1.
            coders[i] = lambda _, cell: TRUTH_VALUES.get(cell.lower())
    return coders


def _by_position(sheet: Sheet, model: Terms) -> list[int]:
    """The file may also have the class, and the ids that the training file had."""
    names, needed, chosen = sheet.names, len(model.attributes), target_column(sheet)
    columns = [i for i in kept_columns(sheet) if i != chosen]
    layouts = [columns]
    if len(columns) > needed and chosen is None:
        # A model that was fitted with no header knows its class column by position.
        target = names.index(model.target) if model.target in names else columns[-1]
        if target in columns and _holds_classes(sheet, target, model):
            layouts.append([i for i in columns if i != target])
    for layout in [own for own in layouts if needed < len(own) == needed + len(model.id_columns)]:
        ids = [layout[place] for place in model.id_columns]
        if all(_could_be_ids(sheet, i) for i in ids):
            layouts.append([i for i in layout if i not in ids])
    fitting = [layout for layout in layouts if len(layout) == needed]
    require(
        len(fitting) == 1,
        f"with no header, {counted(len(columns), 'column')} cannot be matched to the model's "
        f"{counted(needed, 'attribute')}; see --target, --ignore and --header",
    )
    if sheet.options.header is None:
        warn(sheet.source, f"no header, so the columns are taken as {listed(model.attributes)}")
    return fitting[0]


def _could_be_ids(sheet: Sheet, column: int) -> bool:
    return holds_ids("id", np.array([number_in(row[column]) for _, row in sheet.sample], float))


def _holds_classes(sheet: Sheet, column: int, model: Terms) -> bool:
    """Whether no cell, classes apart, is a number or a nominal value, as an attribute's are."""
    cells = {unguarded(cells[column]) for _, cells in sheet.sample} - sheet.markers
    others = cells - set(map(str, model.classes))
    values = {value for values in model.categories for value in values or ()}
    return not any(map(readings, others)) and others.isdisjoint(values)


def _without_empty_end(sheet: Sheet) -> Iterator[Row]:
    """Empty rows keep their place between others, but at the end they are only padding."""
    waiting = 0
    for line, cells in sheet.rows:
        if not any(cells):
            waiting += 1
            continue
        for _ in range(waiting):
            yield line, [""] * len(cells)
        waiting = 0
        yield line, cells
    if waiting:
        warn(sheet.source, f"passed over {counted(waiting, 'empty row')} at the end")
