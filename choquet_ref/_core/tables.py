"""Tables as aligned text, CSV or LaTeX. In each, users' text stays text.

The first row names the columns. A float or a fraction is written with two decimals.
"""

import math
import re
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import Final, TypeAlias

from choquet_ref._core.text import printable

Grid: TypeAlias = Sequence[Sequence[object]]

_STARTS_FORMULA: Final = re.compile(r"['\s]*[=+\-@]")
_HARMLESS: Final = re.compile(r"[+-]+|[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")

_PAGE_LINES: Final = 38
_PAGE_WIDTH: Final = 68  # in digits, of which the space between columns takes 3
_NAME_WIDTH: Final = 24
_WAITING_TABLES: Final = 12  # LaTeX stops if too many are waiting for a page

_COMMANDS: Final = (
    {c: f"\\{c}" for c in "#$%&_{}"}
    | {c: f"{{{c}}}" for c in "[]*`"}  # these would be options of \\, or part of a ligature
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}"}
    | {"≤": r"$\le$", "≥": r"$\ge$", "−": "$-$", "∞": r"$\infty$", "µ": r"$\mu$"}
)
_LATIN: Final = "ßæÆøØœŒłŁı±×·°–—‘’“”"  # what the standard fonts hold, beside accented letters
_ACCENTS: Final = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_GREEK: Final = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"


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


def latex_tables(sections: Iterable[tuple[str, Grid]]) -> str:
    """They need no package, and are split so that each fits on a page of `article`."""
    tables = (table for title, rows in sections for table in _tables(title, rows))
    return "\n\n".join(
        table + "\n\\clearpage" * (count % _WAITING_TABLES == 0)
        for count, table in enumerate(tables, 1)
    )


def _tables(title: str, rows: Grid) -> Iterator[str]:
    """Each repeats the first row and the first column. A long name goes on in the rows below."""
    head, *body = (
        [part, *(table_text(cell) * (i == 0) for cell in cells)]
        for name, *cells in rows
        for i, part in enumerate(textwrap.wrap(_spelt(table_text(name)), _NAME_WIDTH) or [""])
    )
    first, *widths = (max(map(len, column)) + 3 for column in zip(head, *body, strict=True))
    across = max(1, (_PAGE_WIDTH - first) // max(widths))
    down = math.ceil(len(body) / math.ceil(len(body) / _PAGE_LINES))
    for left, top in product(range(1, len(head), across), range(0, len(body), down)):
        titles, *lines = (
            " & ".join(map(_escaped, [row[0], *row[left : left + across]])) + r" \\"
            for row in [head, *body[top : top + down]]
        )
        caption = _escaped(_spelt(table_text(title))) + " (continued)" * (left + top > 1)
        yield "\n".join(
            [
                r"\begin{table}",
                rf"\caption{{{caption}}}",
                rf"\begin{{tabular}}{{l{'r' * len(head[left : left + across])}}}",
                *(r"\hline", titles, r"\hline", *lines, r"\hline"),
                r"\end{tabular}",
                r"\end{table}",
            ]
        )


def _spelt(text: str) -> str:
    """With its code point for each character that the standard fonts lack."""
    composed = unicodedata.normalize("NFC", text)
    return "".join(c if _command(c) else f"<U+{ord(c):04X}>" for c in composed)


def _escaped(text: str) -> str:
    return re.sub(r"([-'])(?=[-'–])", r"\1{}", "".join(map(_command, text)))


def _command(c: str) -> str:
    if c in _COMMANDS or c.isascii() or c in _LATIN:
        return _COMMANDS.get(c, c)
    if c in _GREEK:
        name = unicodedata.name(c).split()[-1].lower().replace("lamda", "lambda")
        return f"$\\{name.title() if c.isupper() else name}$"
    letter, *accents = list(unicodedata.normalize("NFD", c))
    is_latin = letter.isascii() and len(accents) == 1 and accents[0] in _ACCENTS
    return f"\\{_ACCENTS[accents[0]]}{{{letter}}}" if is_latin else ""
