"""Which columns of a training file are nominal, and the values that they hold."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Final, NamedTuple

from choquet_ref._core.checks import InputError, require
from choquet_ref._core.tables import unguarded
from choquet_ref.datasets import nominal
from choquet_ref.datasets.columns import checked_values
from choquet_ref.datasets.notes import excerpt, listed, warn
from choquet_ref.datasets.readers.cells import Coder, marked_numbers, number_in, readings
from choquet_ref.datasets.readers.choice import column_index
from choquet_ref.datasets.readers.sheet import NONE, Sheet

_ADVICE: Final = "leave it out with --ignore, or name it with --nominal or --target"


class TextColumn(NamedTuple):
    code: Coder
    # Once every row is read: the values, and each code's index among them. None for numbers.
    result: Callable[[], tuple[tuple[str, ...], Sequence[int]] | None]


def text_columns(sheet: Sheet, inputs: Sequence[int]) -> dict[int, TextColumn]:
    """A reader for each input that is nominal, or may turn out so."""
    found, options = {}, sheet.options
    asked = {column_index(sheet.names, name, "--nominal") for name in options.nominal}
    for i in inputs:
        column = sheet.columns[i]
        if column.values is not None:
            if i in asked or any(number_in(v) is None for v in options.declared(column.values)):
                found[i] = _declared(sheet, column.name, column.values)
        elif i in asked or (sheet.delimiter and not is_mostly_numbers(sheet, i)):
            found[i] = _undeclared(sheet, column.name, i in asked)
        else:
            require(
                not column.is_text,
                f"the attribute {column.name!r} is of the type {column.type}; {_ADVICE}",
            )
    return found


def is_mostly_numbers(sheet: Sheet, column: int) -> bool:
    """Judged by the first cells. It decides only which cell of a mixed column is called bad."""
    markers = sheet.markers
    cells = (row[column] for _, row in sheet.sample if row[column] != NONE)
    filled = list(islice((cell for cell in cells if cell.lower() not in markers), 5))
    return bool(filled) and 2 * sum(bool(readings(cell)) for cell in filled) >= len(filled)


def _declared(sheet: Sheet, name: str, declared: tuple[str, ...]) -> TextColumn:
    values = checked_values(name, sheet.options.declared(declared))
    find, markers = nominal.value_finder(values), sheet.markers

    def code(line: int, cell: str) -> float:
        if (index := find(cell)) != nominal.UNSEEN:
            return index
        if cell.lower() in markers:
            return math.nan
        raise InputError(
            f"line {line}: {name!r} holds {excerpt(cell)}, but declares {listed(declared)}"
        )

    return TextColumn(code, lambda: (values, range(len(values))))


def _undeclared(sheet: Sheet, name: str, is_asked: bool) -> TextColumn:
    """Codes count the values as they are met. Unless it is asked for, the first may be a number."""
    codes: dict[str, int] = {}
    counts: Counter[str] = Counter()
    blanks: set[str] = set()
    markers, marked = sheet.markers, marked_numbers(sheet)
    first_line, is_numeric = 0, False

    def code(line: int, cell: str) -> float | None:
        nonlocal first_line, is_numeric
        if is_numeric:
            return None
        if cell not in codes:
            if cell.lower() in markers or number_in(cell) in marked:
                blanks.add(cell)
                return math.nan
            if not is_asked and (readings(cell) or nominal.looks_numeric(cell)):
                if codes:
                    raise InputError(
                        f"line {first_line}: the column {name!r} holds {excerpt(next(iter(codes)))}"
                        f", but line {line} has the number {excerpt(cell)}; mend one, mark it as "
                        "no value with --missing, or name the column with --nominal"
                    )
                is_numeric = True
                return None
            if len(codes) == nominal.MAX_VALUES:
                raise InputError(
                    f"the column {name!r} looks like ids or free text, with more values than the "
                    f"limit of {nominal.MAX_VALUES:,} by line {line}; leave it out with --ignore"
                )
            codes[cell], first_line = len(codes), first_line or line
        counts[cell] += 1
        return codes[cell]

    def result() -> tuple[tuple[str, ...], Sequence[int]] | None:
        if not codes:
            return None
        if not is_asked:
            nominal.refuse_ids(name, counts, _ADVICE)
        for word in sorted(filter(str.isalpha, blanks)):
            warn(
                sheet.source,
                f"{word!r} counts as no value of {name!r}; if it is one, use --missing '?'",
            )
        texts = [unguarded(cell) if sheet.delimiter else cell for cell in codes]
        values = nominal.in_order(texts)
        return values, list(map(nominal.value_finder(values), texts))

    return TextColumn(code, result)
