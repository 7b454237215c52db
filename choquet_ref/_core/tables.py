"""Lines of CSV in which text stays text: an apostrophe keeps a cell from running as a formula."""

import re
from collections.abc import Iterable
from typing import Final

_STARTS_FORMULA: Final = re.compile(r"['\s]*[=+\-@]")
_HARMLESS: Final = re.compile(r"[+-]+|[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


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
