"""Tables as aligned text or CSV. In each, users' text stays text.

The first row names the columns. A float or a fraction is written with two decimals.
"""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Final, TypeAlias

from choquet_ref._core.text import printable

Grid: TypeAlias = Sequence[Sequence[object]]

_STARTS_FORMULA: Final = re.compile(r"['\s]*[=+\-@]")
_HARMLESS: Final = re.compile(r"[+-]+|[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


def aligned(rows: Grid, left: int = 1) -> list[str]:
    """A line for each row. The first `left` columns are flush left, and the others flush right."""
    texts = [[table_text(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    padded = (
        [*map(str.ljust, row[:left], widths), *map(str.rjust, row[left:], widths[left:])]
        for row in texts
    )
    return ["  ".join(row).rstrip() for row in padded]


def text_table(title: str, rows: Grid, left: int = 1) -> str:
    return "\n".join([title, *aligned(rows, left)])


def csv_table(rows: Grid) -> str:
    return "\n".join(csv_line(map(table_text, row)) for row in rows)


def table_text(cell: object) -> str:
    return f"{float(cell):.2f}" if isinstance(cell, float | Fraction) else printable(str(cell))


def csv_line(cells: Iterable[object], *, guard: bool = True) -> str:
    texts = (guarded(str(cell)) if guard else str(cell) for cell in cells)
    # An empty line would read as no row at all.
    return ",".join(map(_quoted, texts)) or '""'


def _quoted(text: str) -> str:
    # Beyond what the csv module quotes: a spreadsheet may also split at a semicolon or a tab.
    return '"' + text.replace('"', '""') + '"' if re.search(r'[,;"\t\r\n]', text) else text


def guarded(text: str) -> str:
    """`text`, after an apostrophe if it could be a formula. Numbers and bare signs are not."""
    return f"'{text}" if _needs_guard(text) else text


def unguarded(text: str) -> str:
    """The inverse of `guarded`."""
    return text[1:] if text.startswith("'") and _needs_guard(text[1:]) else text


def _needs_guard(text: str) -> bool:
    return bool(_STARTS_FORMULA.match(text)) and not _HARMLESS.fullmatch(text.lstrip("'"))
