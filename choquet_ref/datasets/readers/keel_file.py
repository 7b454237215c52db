"""A KEEL file, or the ARFF file that it extends: its header, and then the cells of its lines.

KEEL splits a line at commas, so a bare value may hold a space or a %. Weka splits it into words,
for which a comma is white space and % opens a comment. A row is read in the way that fits the
header, and in KEEL's if both do.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Final, TypeAlias

from choquet_ref._core.checks import InputError, require
from choquet_ref.datasets.dataset import Range
from choquet_ref.datasets.notes import counted, excerpt, warn
from choquet_ref.datasets.readers.cells import number_in
from choquet_ref.datasets.readers.choice import column_index
from choquet_ref.datasets.readers.sheet import SAMPLE_ROWS, Column, ReadOptions, Row, Sheet

_Content: TypeAlias = Iterator[tuple[int, str]]

QUOTED: Final = r"""'(?:[^'\\]|\\.|'')*+'|"(?:[^"\\]|\\.|"")*+\""""
_KEYWORD: Final = re.compile(r"@([A-Za-z]+)[\s,]*(.*)")
_NAME: Final = re.compile(rf"({QUOTED}|[^\s{{]*[^\s{{,])[\s,]*(.*)")
_WEKA_NAME: Final = re.compile(r"([^\s,]+),[\s,]*(.*)")
_TYPE: Final = re.compile(
    r"""['"]?(real|integer|numeric|string|date|relational)\b['"]?(.*)""", re.I
)
_RANGE: Final = re.compile(r"\[(.*?),(.*?)\]")
_NOMINAL: Final = re.compile(rf"\{{((?:{QUOTED}|[^}}])*+)\}}")

_WHOLLY_QUOTED: Final = re.compile(QUOTED)
_CELL: Final = re.compile(
    rf"""\s*+(?:({QUOTED})|(?!['"])((?:[^,\s%]++%*|\s++(?![%,]))*+))\s*+(,|%.*|$)"""
)
_WORD: Final = re.compile(rf"{QUOTED}|%.*|[{{}}]|[^\s,%{{}}]+")
_SPACED: Final = re.compile(rf"{QUOTED}|%.*|\S+")
_UNUSUAL: Final = re.compile(r"""['"%{@]""")
_ESCAPES: Final = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))


def is_comment(line: str) -> bool:
    return line.lstrip()[:1] in ("", "%")


def opens_keel(line: str) -> bool:
    return re.match(r"\s*@(relation|attribute)\b", line, re.I) is not None


def keel_sheet(source: str, lines: Iterator[str], start: int, options: ReadOptions) -> Sheet:
    """The table in `lines`, the first of which has the number `start`."""
    content: _Content = (
        (n, line.strip())
        for n, line in enumerate(lines, start)
        if not is_comment(line.lstrip(", \t"))
    )
    columns: list[Column] = []
    relations: list[int] = []
    roles: dict[str, list[tuple[int, str]]] = {"input": [], "output": []}
    for line, text in content:
        keyword, rest = _keyword(line, text)
        if keyword == "data":
            break
        if keyword == "attribute":
            columns.append(_column(source, line, rest))
            if columns[-1].type == "relational":
                _pass_over_relation(line, content)
        elif keyword.removesuffix("s") in roles:
            roles[keyword.removesuffix("s")] += [(line, name) for name in _listed(line, rest)]
        else:
            require(keyword == "relation", f"line {line}: @{keyword} is not a known keyword")
            relations.append(line)
    else:
        raise InputError("there is no @data line")
    require(columns, "there is no @attribute line")
    names = [column.name for column in columns]
    if len(relations) > 1 and len(set(names)) < len(names):
        raise InputError(second_header(relations[1]))
    inputs, outputs = (
        [column_index(names, name, f"line {line}: @{role}s") for line, name in named]
        for role, named in roles.items()
    )
    content = content if is_comment(rest) else chain([(line, rest)], content)
    head = list(islice(content, SAMPLE_ROWS))
    try:
        sample = tuple(keel_rows(iter(head), columns))
    except InputError:
        if len(relations) > 1:
            raise InputError(second_header(relations[1])) from None
        raise
    columns = [_as_used(column, i, sample) for i, column in enumerate(columns)]
    return Sheet(
        source=source,
        options=options,
        columns=tuple(columns),
        rows=keel_rows(chain(head, content), columns, source),
        sample=sample,
        inputs=tuple(sorted(set(inputs))) or None,
        outputs=tuple(outputs),
    )


def _keyword(line: int, text: str) -> tuple[str, str]:
    match = _KEYWORD.fullmatch(text)
    if not match:
        raise InputError(f"line {line}: expected @attribute or @data, not {excerpt(text)}")
    return match[1].lower(), match[2]


def _column(source: str, line: int, declaration: str) -> Column:
    match = _NAME.fullmatch(declaration)
    if not (match and (match[2].startswith("{") or _TYPE.match(match[2]))):
        match = _WEKA_NAME.fullmatch(declaration) or match  # in which a comma is white space
    if not match or not match[2]:
        raise InputError(f"line {line}: @attribute needs a name and a type")
    name, kind = unquoted(match[1]), match[2]
    if kind.startswith("{"):
        nominal = _NOMINAL.match(kind)
        if not nominal:
            raise InputError(f"line {line}: the values of {name!r} need a }} on the same line")
        words = _values(weka_tokens(nominal[1]))
        tokens = comma_tokens(nominal[1])
        require(
            tokens or words, f"line {line}: a quote is unclosed or misplaced in {excerpt(kind)}"
        )
        return Column(name, "nominal", _values(tokens) or words, words)
    if known := _TYPE.match(kind):
        type_name = known[1].lower()
        column = Column(name, type_name)
        return column if column.is_text else replace(column, range=_range(source, line, known[2]))
    is_split_name = any(_TYPE.match(word) or word == "{" for word in weka_tokens(kind)[1:])
    raise InputError(
        f"line {line}: the type of {name!r} must be real, integer, numeric, string, date, "
        f"relational or {{values}}, not {excerpt(kind)}"
        + ("; a name with spaces needs quotes" if is_split_name else "")
    )


def _range(source: str, line: int, text: str) -> Range | None:
    """KEEL's [low, high]. Weka passes over whatever follows the type."""
    text = text.partition("%")[0].strip(", \t")
    if match := _RANGE.match(text):
        low, high = (number_in(end.strip()) for end in match.groups())
        if low is not None and high is not None and 0 <= high - low < math.inf:
            return low, high
    if text:
        warn(source, f"line {line}: {excerpt(text)} is not a range [low, high], and is passed over")
    return None


def _values(tokens: Sequence[str]) -> tuple[str, ...]:
    """A bare ? or <null> is no value, even where it is declared."""
    values = (unquoted(token).strip() for token in tokens if token not in ("?", "<null>"))
    return tuple(dict.fromkeys(filter(None, values)))


def _as_used(column: Column, i: int, sample: Sequence[Row]) -> Column:
    """{a b, c} has two values for KEEL and three for Weka. The rows show which is meant."""
    only_words = set(column.words) - set(column.values or ())
    if only_words and any(cells[i] in only_words for _, cells in sample):
        return replace(column, values=column.words)
    return column


def _listed(line: int, text: str) -> list[str]:
    tokens = comma_tokens(text)
    require(tokens, f"line {line}: a quote is unclosed or misplaced in {excerpt(text)}")
    return [unquoted(token).strip() for token in tokens if token]


def _pass_over_relation(start: int, content: _Content) -> None:
    """The attributes inside a relational one describe the text of its single cell."""
    depth = 1
    for line, text in content:
        keyword, rest = _keyword(line, text)
        if keyword == "data":
            break
        depth += [word.lower() for word in weka_tokens(rest)[1:2]] == ["relational"]
        depth -= keyword == "end"
        if not depth:
            return
    raise InputError(f"line {start}: a relational attribute needs its @end line")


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
