"""A file of alternatives: a row for each, with its name and its value on each criterion."""

import argparse
from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import InputError, require
from choquet_ref._core.tables import unguarded
from choquet_ref.cli.arguments import add_reading_arguments, read_options
from choquet_ref.datasets.dataset import PANDAS_INDEX
from choquet_ref.datasets.notes import counted, listed, warn
from choquet_ref.datasets.readers.cells import parsed_rows, readings
from choquet_ref.datasets.readers.doubts import numbers_the_rows
from choquet_ref.datasets.readers.opening import open_sheet
from choquet_ref.datasets.readers.sheet import ReadOptions, Sheet, column_index, matching_columns


@dataclass(frozen=True, eq=False)
class Alternatives:
    names: tuple[str, ...]  # without a column of names, the rows' numbers from 1
    lines: tuple[int, ...]
    columns: tuple[str, ...]
    values: Floats  # NaN where a cell is missing


def add_alternatives_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", metavar="DATA", help="a file with a row for each alternative, or - for stdin")
    add(
        "--names",
        metavar="COLUMN",
        help="the column that names the alternatives (default: the first, if it holds text)",
    )
    add_reading_arguments(parser, classes=False)


def alternatives_to_fit(args: argparse.Namespace, *, has_scores: bool) -> Alternatives:
    """Every column that is not ignored. That of the scores comes last."""
    options = ReadOptions(**read_options(args))
    with open_sheet(args.data, options) as sheet:
        kept = _kept(sheet, options)
        label = _label_column(sheet, args.names, kept, options)
        columns = [i for i in kept if i != label and not _is_padding(sheet, i)]
        if options.target is not None:
            target = column_index(sheet.names, options.target, "--target")
            columns = [*(i for i in columns if i != target), target]
        require(
            len(columns) - has_scores >= 2,
            f"two or more criteria are needed{' beside the scores' * has_scores}, but the columns "
            f"are {listed(sheet.names)}",
        )
        for i in columns:
            require(sheet.names[i], f"column {i + 1} has no name; name it, or use --ignore {i + 1}")
        for name, count in Counter(sheet.names[i] for i in columns).items():
            require(count == 1, f"{count} columns are named {name!r}; rename or --ignore by number")
        found = _read(sheet, label, columns, options, args.names is None)
    for name, values in zip(found.columns, found.values.T, strict=True):
        if numbers_the_rows(name, values):
            warn(sheet.source, f"{name!r} looks like a row's number; see --names and --ignore")
    return found


def alternatives_to_score(args: argparse.Namespace, criteria: Sequence[str]) -> Alternatives:
    """The columns of these criteria, found by name if the file has a header."""
    options = ReadOptions(**read_options(args))
    with open_sheet(args.data, options, criteria) as sheet:
        kept = _kept(sheet, options)
        columns = [_criterion_column(sheet, name) for name in criteria] if sheet.named else []
        label = _label_column(sheet, args.names, [i for i in kept if i not in columns], options)
        if not sheet.named:
            columns = [i for i in kept if i != label]
            require(
                len(columns) == len(criteria),
                f"with no header, {counted(len(columns), 'column')} cannot be matched to the "
                f"{len(criteria)} criteria; see --names, --ignore and --header",
            )
            warn(sheet.source, f"no header, so the columns are taken as {listed(criteria)}")
        require(len(set(columns)) == len(columns), f"the columns must be just {listed(criteria)}")
        return _read(sheet, label, columns, options, args.names is None)


def _kept(sheet: Sheet, options: ReadOptions) -> list[int]:
    ignored = {column_index(sheet.names, name, "--ignore") for name in options.ignore}
    return [i for i in range(len(sheet.names)) if i not in ignored]


def _criterion_column(sheet: Sheet, name: str) -> int:
    found = matching_columns(sheet.names, name)
    require(
        found, f"the measure needs the column {name!r}, but the columns are {listed(sheet.names)}"
    )
    require(len(found) == 1, f"{len(found)} columns are named {name!r}")
    return found[0]


def _label_column(
    sheet: Sheet, wanted: str | None, free: Sequence[int], options: ReadOptions
) -> int | None:
    """The first column of text, or else the row labels that pandas and R write first."""
    if wanted is not None:
        return column_index(sheet.names, wanted, "--names")
    labels = [i for i in free if not _is_padding(sheet, i) and _is_text(sheet, i, options)]
    return next(iter(labels + [i for i in free if _is_index(sheet, i)]), None)


def _is_text(sheet: Sheet, i: int, options: ReadOptions) -> bool:
    """A few names may be numbers, and a few numbers may be mistyped, so the majority decides."""
    column = sheet.columns[i]
    filled = [cells[i] for _, cells in sheet.sample if cells[i].lower() not in options.markers]
    if not sheet.delimiter:
        return column.is_text or not all(map(readings, column.values or ()))
    return 2 * sum(not readings(cell) for cell in filled) > len(filled)


def _is_index(sheet: Sheet, i: int) -> bool:
    return (i == 0 and not sheet.names[i]) or PANDAS_INDEX.fullmatch(sheet.names[i]) is not None


def _is_padding(sheet: Sheet, i: int) -> bool:
    is_empty = not sheet.names[i] and not any(cells[i] for _, cells in sheet.sample)
    return is_empty or (
        _is_index(sheet, i) and all(readings(c[i]) for _, c in sheet.sample if c[i])
    )


def _read(
    sheet: Sheet, label: int | None, columns: list[int], options: ReadOptions, is_guessed: bool
) -> Alternatives:
    for i in columns:
        if _is_text(sheet, i, options):
            raise InputError(
                f"the column {sheet.names[i]!r} holds text, where numbers are needed; "
                f"mend it, or leave it out with --ignore {i + 1}"
            )
    names, lines, values = [], [], array("d")
    filled = replace(sheet, rows=(row for row in sheet.rows if any(row[1])))
    for (line, cells), numbers in parsed_rows(filled, columns, options, {}):
        lines.append(line)
        names.append(str(len(lines)) if label is None else unguarded(cells[label]))
        values.extend(numbers)
    require(lines, "there are no rows below the header")
    rows = np.array(values).reshape(len(lines), len(columns))
    if label and is_guessed:
        warn(sheet.source, f"the alternatives are named by {sheet.names[label]!r}; see --names")
    if _ends_with_total(rows):
        warn(
            sheet.source,
            f"line {lines[-1]} is the sum of the rows above; remove it if it is a total",
        )
    return Alternatives(tuple(names), tuple(lines), tuple(sheet.names[i] for i in columns), rows)


def _ends_with_total(rows: Floats) -> bool:
    with np.errstate(over="ignore", invalid="ignore"):
        is_sum = np.allclose(rows[-1], np.nansum(rows[:-1], axis=0), rtol=1e-3, atol=0)
    return len(rows) > 3 and bool(rows[-1].any()) and is_sum
