"""The header of a KEEL file, or of the ARFF file that it extends."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Final, TypeAlias

from choquet_ref._core.checks import InputError, require
from choquet_ref.datasets.dataset import Range
from choquet_ref.datasets.notes import excerpt, warn
from choquet_ref.datasets.readers.cells import number_in
from choquet_ref.datasets.readers.choice import column_index
from choquet_ref.datasets.readers.keel_cells import (
    QUOTED,
    comma_tokens,
    keel_rows,
    second_header,
    unquoted,
    weka_tokens,
)
from choquet_ref.datasets.readers.sheet import SAMPLE_ROWS, Column, ReadOptions, Row, Sheet

_Content: TypeAlias = Iterator[tuple[int, str]]

_KEYWORD: Final = re.compile(r"@([A-Za-z]+)[\s,]*(.*)")
_NAME: Final = re.compile(rf"({QUOTED}|[^\s{{]*[^\s{{,])[\s,]*(.*)")
_WEKA_NAME: Final = re.compile(r"([^\s,]+),[\s,]*(.*)")
_TYPE: Final = re.compile(
    r"""['"]?(real|integer|numeric|string|date|relational)\b['"]?(.*)""", re.I
)
_RANGE: Final = re.compile(r"\[(.*?),(.*?)\]")
_NOMINAL: Final = re.compile(rf"\{{((?:{QUOTED}|[^}}])*+)\}}")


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
