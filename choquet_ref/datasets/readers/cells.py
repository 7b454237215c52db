"""Numbers from text cells."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Final, TypeAlias

from choquet_ref._core.checks import InputError
from choquet_ref.datasets.nominal import NUMBER
from choquet_ref.datasets.notes import counted, excerpt, listed, warn
from choquet_ref.datasets.readers.sheet import NONE, Row, Sheet

Coder: TypeAlias = Callable[[int, str], float | None]
"""From a line's number and a cell to the cell's code, or to None if it is read as a number."""

_GROUPED: Final = re.compile(r"[+-]?[1-9]\d{0,2}([,' \u00a0\u202f’]\d{3})+(\.\d*)?")
_SWAP_MARKS: Final = str.maketrans(",.", ".,")
_NAME_THE_MARK: Final = "give the decimal mark with --decimal . or --decimal ,"


def number_in(cell: str, decimal: str = ".", *, grouped: bool = False) -> float | None:
    """The number that `cell` spells, if any. `grouped` allows separators of thousands."""
    text = (cell.translate(_SWAP_MARKS) if decimal == "," else cell).replace("−", "-")
    if grouped and _GROUPED.fullmatch(text):
        text = re.sub(r"[^\d.+-]", "", text)
    return float(text) if NUMBER.fullmatch(text) else None


def readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark that makes it a number."""
    values = {mark: number_in(cell, mark, grouped=True) for mark in ".,"}
    return {mark: value for mark, value in values.items() if value is not None}


def marked_numbers(sheet: Sheet) -> set[float]:
    """The markers such as -999, which stand for no value in any spelling."""
    return {value for marker in sheet.markers if (value := number_in(marker)) is not None}


def parsed_rows(
    sheet: Sheet, columns: Sequence[int], coders: Mapping[int, Coder]
) -> Iterator[tuple[Row, list[float]]]:
    """Each row with the values of `columns`: a code if the column has a coder, else a number.

    A missing value is NaN. The decimal mark is that of the first cell to hold one. If that cell
    may group thousands, as 1,234 may, some later cell must bear the mark out.
    """
    decimal = sheet.options.decimal or (None if sheet.delimiter else ".")
    doubt, is_stated = None, sheet.options.decimal is not None
    markers, marked = sheet.markers, marked_numbers(sheet)
    may_hide_missing = any(map(readings, markers))
    numeric = [i for i in columns if i not in coders]
    coded = [(place, i) for place, i in enumerate(columns) if i in coders]

    def number(row: Row, column: int) -> float:
        nonlocal decimal, doubt
        cell = row[1][column]
        if cell.lower() in markers or cell == NONE:
            return math.nan
        values = readings(cell)
        is_clear = len(set(values.values())) == 1
        if len(values) == 1 and decimal in (None, *values):
            decimal, doubt = next(iter(values)), None
        elif values and not is_clear and decimal is None:
            decimal = "," if "," in cell else "."
            # A point is in doubt only in the semicolon files of decimal-comma countries.
            if decimal == "," or sheet.delimiter == ";":
                doubt = f"line {row[0]}: {cell!r} may be {values['.']:g} or {values[',']:g}"
        # 1,234.5 can be read in only one way, but 1,234 as a thousand needs the user's word.
        value = number_in(cell, decimal or ".", grouped=is_clear or is_stated)
        if value is None and values and doubt:
            raise InputError(f"{doubt}; {_NAME_THE_MARK}")
        if value is None or math.isinf(value):
            raise InputError(f"line {row[0]}: {_complaint(sheet, row[1], column)}")
        return math.nan if value in marked else value

    has_lists = any(sheet.columns[i].values for i in numeric)
    for row in _noting_undeclared(sheet, numeric) if has_lists else sheet.rows:
        line, cells = row
        values = None
        if not doubt and not may_hide_missing:
            values = _plain_numbers([cells[i] for i in numeric], decimal)
        values = values or [number(row, i) for i in numeric]
        for place, i in coded:
            code = coders[i](line, cells[i])
            values.insert(place, number(row, i) if code is None else code)
        yield row, values
    if doubt:
        raise InputError(f"{doubt}; {_NAME_THE_MARK}")


def filled_rows(sheet: Sheet, columns: Sequence[int]) -> Iterator[tuple[Row, list[float]]]:
    """`parsed_rows` for columns of numbers, without the rows that are empty."""
    return (parsed for parsed in parsed_rows(sheet, columns, {}) if any(parsed[0][1]))


def _plain_numbers(cells: list[str], decimal: str | None) -> list[float] | None:
    """The quick path, for a row with nothing unusual. `float` alone would accept 1_0 and inf."""
    joined = "".join(cells)
    if "_" in joined or (decimal != "." and "." in joined):
        return None
    try:
        values = list(map(float, [c.replace(",", ".") for c in cells] if decimal == "," else cells))
    except ValueError:
        return None
    return values if math.isfinite(sum(values)) else None


def _noting_undeclared(sheet: Sheet, numeric: Sequence[int]) -> Iterable[Row]:
    """The rows, with a note on numbers such as 7 in an attribute that is declared {0, 1}."""
    declared = {i: set(given) for i in numeric if (given := sheet.columns[i].values)}
    numbers = {i: set(map(number_in, values)) for i, values in declared.items()}
    strays: dict[int, tuple[int, str, int]] = {}
    markers = sheet.markers
    for line, cells in sheet.rows:
        for i, values in declared.items():
            cell = cells[i]
            if cell in values or cell.lower() in markers or number_in(cell) in numbers[i]:
                continue
            first_line, first_cell, count = strays.get(i, (line, cell, 0))
            strays[i] = first_line, first_cell, count + 1
        yield line, cells
    for i, (line, cell, count) in strays.items():
        column = sheet.columns[i]
        warn(
            sheet.source,
            f"line {line}: {column.name!r} holds {excerpt(cell)}, but declares "
            f"{listed(column.values or ())}; {counted(count, 'such cell')} read as a number",
        )


def _complaint(sheet: Sheet, cells: list[str], column: int) -> str:
    name, cell = sheet.columns[column].name, cells[column]
    found = f"the column {name!r} holds {excerpt(cell)}"
    values = readings(cell).values()
    if cell.lower().lstrip("+-") in ("inf", "infinity", "nan") or any(map(math.isinf, values)):
        return f"{found}, but a value must be finite; --missing can mark it as no value"
    if values and sheet.options.decimal:
        return f"{found}, which is not a number with --decimal {sheet.options.decimal}"
    if len(set(values)) > 1:
        return f"{found}, which may be {min(values):g} or {max(values):g}; {_NAME_THE_MARK}"
    if values:
        return f"{found}, whose decimal mark is unlike that of other numbers; {_NAME_THE_MARK}"
    others_have_several = any(sum(map(bool, map(readings, row))) > 1 for _, row in sheet.sample)
    if others_have_several and not any(map(readings, cells)):
        return f"{found}, and the line has no numbers; remove it, or see --skip-lines and --missing"
    return (
        f"{found}, which is not a number; mend it, or mark it as no value with --missing "
        "(to fit a column of names, use --nominal)"
    )
