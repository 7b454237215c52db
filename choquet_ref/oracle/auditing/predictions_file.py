"""A program's class for each test row, from KEEL's result file, CSV, or a class a line."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import takewhile
from typing import Final, NamedTuple, TypeAlias

import numpy as np

from choquet_ref._core.arrays import Ints
from choquet_ref._core.checks import InputError, require
from choquet_ref._core.tables import unguarded
from choquet_ref._core.text import printable
from choquet_ref.datasets.dataset import Dataset, Label
from choquet_ref.datasets.nominal import UNSEEN, meaning, value_finder
from choquet_ref.datasets.notes import counted, excerpt, listed
from choquet_ref.datasets.readers.csv_file import csv_sheet
from choquet_ref.datasets.readers.sheet import ReadOptions, Row
from choquet_ref.oracle.auditing.terms import NO_CLASS, Truths

ClassFinder: TypeAlias = Callable[[str], int | None]
"""From a cell to the index of its class, NO_CLASS, or None if it names nothing."""

_NO_CLASS: Final = ("", "?", "<null>", "unclassified", "none", "null", "na", "n/a", "nan")
_NO_HEADER: Final = ReadOptions(header=False)
_MOST_TITLES: Final = 20
_HEADER: Final = re.compile(r'(^|[,;|\t]) *"?(y_?)?pred(icted|iction)?"? *($|[,;|\t])', re.I)
_SEPARATOR: Final = re.compile(r"[,;|\s]")
_PREDICTED: Final = re.compile(r"pred|y_?hat|^output$", re.I)
_TRUE: Final = re.compile(r"true|truth|actual|^(class|label|target|y|y_test)$", re.I)


class Prediction(NamedTuple):
    where: str  # its line, or its place in a list
    cell: str
    truth: str | None = None  # the true class, if the file gives it


def class_finder(classes: Sequence[Label]) -> ClassFinder:
    """A class is also known in quotes, as `predict` writes it, and in another letter case."""
    names = list(map(str, classes))
    find, folded = value_finder(names), [name.casefold() for name in names]
    escaped = {printable(name): k for k, name in enumerate(names)}

    def found(cell: str) -> int | None:
        quote = cell[:1] if cell[:1] in ("'", '"') and len(cell) > 1 and cell[-1] == cell[0] else ""
        bare = cell[1:-1].replace(2 * quote, quote) if quote else cell
        for text in (cell, unguarded(bare)):
            if (k := escaped.get(text, find(text))) != UNSEEN:
                return k
        if folded.count(bare.casefold()) == 1:
            return folded.index(bare.casefold())
        return NO_CLASS if bare.lower() in _NO_CLASS else None

    return found


def predictions_in(name: str, text: str, data: Dataset, order: Sequence[Label]) -> list[Prediction]:
    """Blank lines in a single column are rows with no class, even at the end."""
    lines = [line.strip() for line in text.removesuffix("\n").split("\n")]
    require(text, "there are no predictions")
    find = _answer_finder(data.classes, order)
    if any(line.lower().rstrip(",;") == "@data" for line in lines):
        return _keel(lines, find)
    first = _first_line(lines, find)
    top = lines[first]
    # `predict` writes this header, even if a class has the same name.
    has_header = top == "prediction" or (find(top) is None and lines.count(top) == 1)
    start = first + 1 if has_header else 0
    unknown = (line for line in set(lines[start:]) if find(line) is None)
    if not any(map(_SEPARATOR.search, unknown)):
        return [Prediction(f"line {j}", line) for j, line in enumerate(lines[start:], start + 1)]
    try:
        table = csv_sheet(name, iter(text.splitlines(True)[first:]), first + 1, _NO_HEADER, ())
        rows = list(table.rows)
    except InputError as error:  # the flags that it suggests are for the data
        raise InputError(str(error).partition("; ")[0]) from None
    return _table(rows, find, data.target)


def _first_line(lines: Sequence[str], find: ClassFinder) -> int:
    """The first that is not blank, or else a header that has only titles above it."""
    filled = [j for j, line in enumerate(lines[:_MOST_TITLES]) if line] or [0]
    titles = takewhile(lambda j: find(lines[j]) is None, filled)
    headers = (j for j in titles if _HEADER.search(lines[j]))
    return next(headers, filled[0])


def _keel(lines: Sequence[str], find: ClassFinder) -> list[Prediction]:
    """After @data, each line has the true class and then the prediction."""
    start = next(j for j, line in enumerate(lines, 1) if line.lower().rstrip(",;") == "@data")
    found = []
    for number, line in enumerate(lines[start:], start + 1):
        if not line or line.startswith("%"):
            continue
        # A class may have spaces in it, so each cut is tried.
        cuts = [(line[: m.start()], line[m.end() :]) for m in re.finditer(r"[,\s]+", line)]
        known = [cut for cut in cuts if all(find(cell) is not None for cell in cut)]
        if not known and find(line) is not None:
            known = [(line, "")]
        if len(known or cuts) != 1:
            raise InputError(
                f"line {number} must hold the true class and the prediction, not {excerpt(line)}"
            )
        truth, cell = (known or cuts)[0]
        found.append(Prediction(f"line {number}", cell, truth))
    return found


def _table(rows: Sequence[Row], find: ClassFinder, target: str) -> list[Prediction]:
    names = rows[0][1]
    # A class may be called "predator".
    others = ["" if find(name) is not None else name for name in names]
    column, truth = _named_columns(others, target)
    if column is not None or not any(cell and find(cell) is not None for cell in names):
        rows = rows[1:]
    if column is None:
        column, truth = _unnamed_columns(names, [cells for _, cells in rows], find)
    return [
        Prediction(f"line {line}", cells[column], None if truth is None else cells[truth] or None)
        for line, cells in rows
    ]


def _named_columns(names: Sequence[str], target: str) -> tuple[int | None, int | None]:
    exact = [i for i, name in enumerate(names) if name.lower() == "prediction"]
    found = exact or [i for i, name in enumerate(names) if _PREDICTED.search(name)]
    require(len(found) < 2, f"of {listed(names)}, name the one column to judge 'prediction'")
    truths = (i for i, name in enumerate(names) if name == target or _TRUE.search(name))
    return next(iter(found), None), next((i for i in truths if i not in found), None)


def _unnamed_columns(
    names: Sequence[str], rows: Sequence[Sequence[str]], find: ClassFinder
) -> tuple[int, int | None]:
    """The one column of classes, or two of which the first is the truth, as in KEEL."""
    cells = [set(column) for column in zip(*rows, strict=True)]
    full = [i for i, own in enumerate(cells) if any(own) and None not in map(find, own)]
    if len(names) == 1 or (len(full) == 1 and full[0] == len(names) - 1):
        return len(names) - 1, None
    if len(full) == 2:
        return full[1], full[0]
    # With a wrong cell, a column no longer holds only classes. The caller names its line.
    require(
        len(names) == 2 and len(full) < 2,
        f"no column is named 'prediction', and the first row is {listed(names)}",
    )
    return 1, None


def _answer_finder(classes: Sequence[Label], order: Sequence[Label]) -> ClassFinder:
    """A class by its number from 0 in the program's `order`, or else by its name."""
    by_name, by_number = class_finder(classes), class_finder(range(len(order)))

    def find(cell: str) -> int | None:
        k = by_number(cell)
        return by_name(cell) if k is None or k < 0 else classes.index(order[k])

    return cache(find)


def answers_of(
    predictions: Sequence[Prediction],
    classes: Sequence[Label],
    order: Sequence[Label],
    is_classified: Truths,
    truths: Callable[[], Sequence[str] | None],
) -> Ints:
    """A program may leave out the rows that a missing value leaves with no class.

    Its cells are read as numbers in `order` only if they are not all the names of classes.
    """
    by_name = cache(class_finder(classes))
    are_names = all(by_name(prediction.cell) is not None for prediction in predictions)
    find = by_name if are_names else _answer_finder(classes, order)
    rows, filled = np.arange(len(is_classified)), len(predictions)
    while filled and not predictions[filled - 1].cell and not predictions[filled - 1].truth:
        filled -= 1
    if not filled <= len(rows) <= len(predictions):
        rows = rows[is_classified]
    if not filled <= len(rows) <= len(predictions):
        has_empty = any(not p.cell for p in predictions[:filled])
        places = f" ({predictions[0].where} to {predictions[filled - 1].where})" if filled else ""
        raise InputError(
            f"there {'is' if filled == 1 else 'are'} {counted(filled, 'prediction')}{places}, "
            f"but {counted(len(is_classified), 'test row')}{'; an empty one is a row' * has_empty}"
        )
    answers = np.full(len(is_classified), NO_CLASS)
    actual = truths() if any(p.truth is not None for p in predictions) else None
    for row, (where, cell, truth) in zip(rows.tolist(), predictions, strict=False):
        if (k := find(cell)) is None:
            hint = "; if it numbers them from 0, give --class-order" * cell.isdecimal()
            raise InputError(
                f"{where}: {excerpt(cell)} is not among the classes {listed(classes)}{hint}"
            )
        if actual and truth is not None and not _is_same(truth, actual[row], find, by_name):
            raise InputError(
                f"{where} gives the true class {excerpt(truth)}, but test row {row + 1} has "
                f"{excerpt(actual[row])}; these are not the predictions for these rows"
            )
        answers[row] = k
    return answers


def _is_same(given: str, actual: str, find: ClassFinder, by_name: ClassFinder) -> bool:
    k = find(given)
    return meaning(given) == meaning(actual) if k is None else k == by_name(actual)
