"""The cells of a line of a KEEL or ARFF file.

KEEL splits a line at commas, so a bare value may hold a space or a %. Weka splits it into words,
for which a comma is white space and % opens a comment. A row is read in the way that fits the
header, and in KEEL's if both do.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Final

from choquet_ref._core.checks import InputError, require
from choquet_ref.datasets.notes import counted, excerpt, warn
from choquet_ref.datasets.readers.cells import number_in
from choquet_ref.datasets.readers.sheet import Column, Row

QUOTED: Final = r"""'(?:[^'\\]|\\.|'')*+'|"(?:[^"\\]|\\.|"")*+\""""
_WHOLLY_QUOTED: Final = re.compile(QUOTED)
_CELL: Final = re.compile(
    rf"""\s*+(?:({QUOTED})|(?!['"])((?:[^,\s%]++%*|\s++(?![%,]))*+))\s*+(,|%.*|$)"""
)
_WORD: Final = re.compile(rf"{QUOTED}|%.*|[{{}}]|[^\s,%{{}}]+")
_SPACED: Final = re.compile(rf"{QUOTED}|%.*|\S+")
_UNUSUAL: Final = re.compile(r"""['"%{@]""")
_ESCAPES: Final = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))


def comma_tokens(text: str) -> list[str]:
    """KEEL's split, with the quotes left on. Empty if a quote is unclosed or misplaced."""
    tokens, position = [], 0
    while match := _CELL.match(text, position):
        tokens.append((match[1] or match[2]).strip())
        if match[3] != ",":
            return tokens
        position = match.end()
    return []


def weka_tokens(text: str) -> list[str]:
    """Weka's split, with the quotes left on. Empty if a quote is unclosed."""
    tokens = [token for token in _WORD.findall(text) if token[0] != "%"]
    unclosed = any(token[0] in "'\"" and not _WHOLLY_QUOTED.fullmatch(token) for token in tokens)
    return [] if unclosed else tokens


def unquoted(token: str) -> str:
    if not _WHOLLY_QUOTED.fullmatch(token):
        return token
    if "\\" not in token:
        return token[1:-1].replace(token[0] * 2, token[0])
    escaped = rf"\\([0-3][0-7][0-7]|[0-7][0-7]?)|\\(.)|{token[0]}({token[0]})"
    return re.sub(
        escaped,
        lambda m: chr(int(m[1], 8)) if m[1] else m[3] or _ESCAPES.get(m[2], m[2]),
        token[1:-1],
    )


def keel_rows(
    content: Iterator[tuple[int, str]], columns: Sequence[Column], source: str | None = None
) -> Iterator[Row]:
    """Given the name of the `source`, it notes the first row that has a weight."""
    # Where ? is a declared value, only its quotes tell it from no value.
    asking = [i for i, column in enumerate(columns) if "?" in (column.values or ())]
    for line, text in content:
        if not asking and not _UNUSUAL.search(text):  # the quick path
            cells = [cell.strip() for cell in text.split(",")]
            if len(cells) == len(columns) and "" not in cells:
                yield line, cells
                continue
        if text[0] == "@" and re.match(r"@(relation|attribute|data)(\s|$)", text, re.I):
            raise InputError(second_header(line))
        tokens, weight = (_sparse if text[0] == "{" else _full)(line, text, columns)
        if weight != 1 and source is not None:
            warn(source, f"line {line} gives its row a weight, but every row counts once")
            source = None
        for i in asking:
            tokens[i] = "" if tokens[i] == "?" else tokens[i]
        yield line, [unquoted(token).strip() for token in tokens]


def second_header(line: int) -> str:
    return f"line {line} starts a second header, but a file holds one table; keep one header"


def _full(line: int, text: str, columns: Sequence[Column]) -> tuple[list[str], float]:
    """A token for each column, and the row's weight."""
    width = len(columns)
    if "," in text or width == 1:
        tokens = comma_tokens(text)
    else:
        tokens = [token for token in _SPACED.findall(text) if token[0] != "%"]
    if tokens[width:] == [""] and tokens[width - 1]:
        tokens.pop()  # a comma at the end of the line
    fits = len(tokens) == width
    if fits and not any(map(_needs_weka, tokens, columns)):
        return tokens, 1
    words, weight = _without_weight(weka_tokens(text))
    if len(words) == width and "{" not in words:
        return words, weight
    require(tokens, f"line {line}: a quote is unclosed or misplaced in {excerpt(text)}")
    require(
        fits,
        f"line {line} has {counted(len(tokens) if weight == 1 else len(words), 'cell')}, "
        f"but the header declares {counted(width, 'attribute')}",
    )
    return tokens, 1


def _needs_weka(token: str, column: Column) -> bool:
    """Whether KEEL's split has left a comment, a weight or two cells in the token."""
    if token[:1] in ("'", '"') or token in (column.values or ()):
        return False
    return bool(re.search(r"\{|%." if column.is_text else r"[{%\s]", token))


def _sparse(line: int, text: str, columns: Sequence[Column]) -> tuple[list[str], float]:
    """Of a row such as {1 5, 3 ash}. Any other cell is 0, or the first declared value."""
    words, weight = _without_weight(weka_tokens(text))
    places, given = words[1:-1:2], words[2:-1:2]
    indices = [int(place) for place in places if re.fullmatch(r"\d{1,9}", place)]
    require(
        words[-1:] == ["}"]
        and len(indices) == len(places) == len(given)
        and indices == sorted(set(indices))
        and max(indices, default=0) < len(columns),
        f"line {line}: a sparse row must be {{index value, …}}, with rising indices "
        f"from 0 to {len(columns) - 1}",
    )
    tokens = [_first_value(c.values) if c.values else "" if c.is_text else "0" for c in columns]
    for i, token in zip(indices, given, strict=True):
        tokens[i] = token
    return tokens, weight


def _first_value(values: Sequence[str]) -> str:
    return "'?'" if values[0] == "?" else values[0]


def _without_weight(words: list[str]) -> tuple[list[str], float]:
    if len(words) > 3 and (words[-3], words[-1]) == ("{", "}"):
        weight = number_in(words[-2])
        if weight is not None:
            return words[:-3], weight
    return words, 1
