"""A file of alternatives: a row for each, with its name and its value on each criterion."""

import re
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import require
from choquet_ref._core.files import FilePath
from choquet_ref._core.tables import unguarded
from choquet_ref.datasets.nominal import ID_NAME
from choquet_ref.datasets.notes import counted, listed, warn
from choquet_ref.datasets.readers import choice
from choquet_ref.datasets.readers.cells import filled_rows, readings
from choquet_ref.datasets.readers.opening import open_sheet
from choquet_ref.datasets.readers.sheet import ReadOptions, Sheet

_NAMES_THE_ROWS: Final = re.compile(r"alternatives?|alt|option|candidate|name|no|nr|index|#", re.I)
_ABOUT_CRITERIA: Final = re.compile(
    r"(criteri(a|on)[ _]?)?(weight|type|direction|impact|unit|total|sum|mean|average)s?:?", re.I
)
_EXTREMES: Final = {"min": np.fmin, "minimum": np.fmin, "max": np.fmax, "maximum": np.fmax}
_LEAST_COUNT: Final = 4  # fewer marks may well be 1, 2, 3


@dataclass(frozen=True, eq=False)
class Alternatives:
    names: tuple[str, ...]  # without a column of names, the rows' numbers from 1
    lines: tuple[int, ...]
    columns: tuple[str, ...]
    values: Floats  # NaN where a cell is missing


def alternatives_to_fit(
    path: FilePath, options: ReadOptions, names: str | None, *, has_scores: bool
) -> Alternatives:
    """Every column but those ignored and that of the `names`. That of the scores comes last."""
    with open_sheet(path, options) as sheet:
        target = choice.target_column(sheet)
        free = [i for i in choice.kept_columns(sheet) if i != target]
        label = _label_column(sheet, names, free)
        columns = [i for i in free if i != label and not _is_padding(sheet, i)]
        if numbering := [i for i in columns if names != "none" and _is_numbering(sheet, i)]:
            left_out = listed([sheet.names[i] for i in numbering])
            warn(sheet.source, f"left out {left_out}, which only numbers the alternatives")
        columns = [i for i in columns if i not in numbering] + ([] if target is None else [target])
        require(
            len(columns) - has_scores >= 2,
            f"two or more criteria are needed{' beside the scores' * has_scores}, but the columns "
            f"are {listed(sheet.names)}",
        )
        for i in columns:
            require(sheet.names[i], f"column {i + 1} has no name; name it, or use --ignore {i + 1}")
        choice.require_distinct(sheet, columns)
        return _read(sheet, label, columns, names is None)


def alternatives_to_score(
    path: FilePath, options: ReadOptions, names: str | None, criteria: Sequence[str]
) -> Alternatives:
    """The columns of these criteria, found by name if the file has a header."""
    with open_sheet(path, options, criteria) as sheet:
        kept = choice.kept_columns(sheet)
        columns = choice.needed_columns(sheet.names, criteria, "measure") if sheet.named else []
        label = _label_column(sheet, names, [i for i in kept if i not in columns])
        if not sheet.named:
            columns = [i for i in kept if i != label]
            require(
                len(columns) == len(criteria),
                f"with no header, {counted(len(columns), 'column')} cannot be matched to the "
                f"{len(criteria)} criteria; see --names, --ignore and --header",
            )
            warn(sheet.source, f"no header, so the columns are taken as {listed(criteria)}")
        return _read(sheet, label, columns, names is None)


def complete_rows(source: str, table: Alternatives) -> tuple[list[str], Floats]:
    """The names and values of the alternatives that have every value."""
    complete = ~np.isnan(table.values.max(axis=1))
    emptiest = table.columns[int(np.isnan(table.values).sum(axis=0).argmax())]
    require(
        complete.any(),
        f"{source}: every row has a missing value, most of all in {emptiest!r}; see --ignore",
    )
    if lines := [line for line, kept in zip(table.lines, complete, strict=True) if not kept]:
        rows = counted(len(lines), "row")
        warn(source, f"left out {rows} with a missing value: line {listed(lines, 5)}")
    return [table.names[i] for i in np.flatnonzero(complete)], table.values[complete]


def _label_column(sheet: Sheet, wanted: str | None, free: Sequence[int]) -> int | None:
    """The first column of text, or else of the row labels that pandas and R write, or numbers."""
    if wanted == "none" and wanted not in sheet.names:
        return None
    if wanted is not None:
        return choice.column_index(sheet.names, wanted, "--names")
    texts = (i for i in free if _is_text(sheet, i))
    labels = sorted(texts, key=lambda i: choice.is_remark(sheet.names[i]))
    numbers = [i for i in free if _is_numbering(sheet, i) or choice.is_index(sheet.names[i], i)]
    return next(iter(labels + numbers), None)


def _is_numbering(sheet: Sheet, i: int) -> bool:
    """Whether a column is named so and has distinct whole numbers, or is first and counts rows."""
    cells, name = [row[i] for _, row in sheet.sample if any(row)], sheet.names[i].rstrip(".")
    if ID_NAME.fullmatch(name) or _NAMES_THE_ROWS.fullmatch(name):
        return len(set(cells)) == len(cells) and all(map(str.isdecimal, cells))
    counts = ([str(first + row) for row in range(len(cells))] for first in (0, 1))
    return i == 0 and len(cells) >= _LEAST_COUNT and cells in counts


def _is_text(sheet: Sheet, i: int) -> bool:
    """A few names may be numbers, and a few numbers may be mistyped, so the majority decides."""
    if not sheet.delimiter:
        return sheet.columns[i].is_text or not all(map(readings, sheet.columns[i].values or ()))
    filled = [row[i] for _, row in sheet.sample if row[i].lower() not in sheet.markers]
    return 2 * sum(not readings(cell) for cell in filled) > len(filled)


def _is_padding(sheet: Sheet, i: int) -> bool:
    name, cells = sheet.names[i], [row[i] for _, row in sheet.sample if row[i]]
    if choice.is_remark(name):  # a note may also be a mark
        return not cells or _is_text(sheet, i)
    return not (name or cells) or (choice.is_index(name, i) and all(map(readings, cells)))


def _read(sheet: Sheet, label: int | None, columns: list[int], is_guessed: bool) -> Alternatives:
    for i in columns:
        require(
            not _is_text(sheet, i),
            f"the column {sheet.names[i]!r} holds text, where numbers are needed; "
            f"mend it, or leave it out with --ignore {i + 1}",
        )
    names, lines, values = [], [], array("d")
    for (line, cells), numbers in filled_rows(sheet, columns):
        lines.append(line)
        names.append(str(len(lines)) if label is None else unguarded(cells[label]))
        values.extend(numbers)
    require(lines, "there are no rows below the header")
    rows = np.array(values).reshape(len(lines), len(columns))
    about = [name for i, name in enumerate(names) if _is_about_criteria(name, rows, i)]
    require(
        not about,
        f"the rows named {listed(about)} are about the criteria; remove them, or rename any that "
        "is an alternative. Give directions by --minimise, and importances in --preferences",
    )
    if label is not None and is_guessed and (label or not _is_text(sheet, label)):
        warn(sheet.source, f"the alternatives are named by {sheet.names[label]!r}; see --names")
    if _ends_with_total(rows):
        warn(
            sheet.source,
            f"line {lines[-1]} is the sum of the rows above; remove it if it is a total",
        )
    return Alternatives(tuple(names), tuple(lines), tuple(sheet.names[i] for i in columns), rows)


def _is_about_criteria(name: str, rows: Floats, i: int) -> bool:
    if extreme := _EXTREMES.get(name.lower()):  # Max may be a person
        return len(rows) > 2 and bool((rows[i] == extreme.reduce(np.delete(rows, i, 0))).all())
    return bool(_ABOUT_CRITERIA.fullmatch(name))


def _ends_with_total(rows: Floats) -> bool:
    with np.errstate(over="ignore", invalid="ignore"):
        is_sum = np.allclose(rows[-1], np.nansum(rows[:-1], axis=0), rtol=1e-3, atol=0)
    return len(rows) > 3 and bool(rows[-1].any()) and is_sum
