"""Inputs and replies of any size or kind, as short text and as strict JSON."""

import math
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Final

from choquet_ref._core.text import printable_lines
from choquet_ref.oracle.checking.expectation import brief
from choquet_ref.oracle.declaring.kinds import Json

_WIDEST: Final = 600
_DEEPEST: Final = 8


def abridged(value: Json, width: int = _WIDEST) -> str:
    """`value` as JSON. If that is long, lists lose their ends, so that each argument shows."""
    for items in (width // 3, 32, 16, 8, 4, 2, 1):
        # The pieces come lazily, since a reply may hold millions of them, or itself.
        if len(text := "".join(islice(_pieces(value, items), width + 1))) <= width:
            return text
    return f"{text[:width]} ..."


def writable(value: Json, depth: int = 0) -> Json:
    """A reply as strict JSON, in which NaN and the like become text."""
    if isinstance(value, list | Mapping) and depth >= _DEEPEST:
        return "a value too deep to show"
    if isinstance(value, list):
        return [writable(item, depth + 1) for item in value]
    if isinstance(value, Mapping):
        return {str(key): writable(item, depth + 1) for key, item in value.items()}
    if value is None or isinstance(value, str | int):
        return value
    is_finite = isinstance(value, float) and math.isfinite(value)
    return value if is_finite else brief(value)


def printable(text: str) -> str:
    """What a program wrote must not steer the terminal, or break an XML file."""
    return printable_lines(text.split("\n"))


def _pieces(value: Json, count: int, depth: int = 0) -> Iterator[str]:
    if isinstance(value, list) and depth < _DEEPEST:
        yield "["
        for i, item in enumerate(value[:count]):
            yield from [", "][:i]
            yield from _pieces(item, count, depth + 1)
        yield f", ... {len(value):,} in all]" if len(value) > count else "]"
    elif isinstance(value, Mapping) and depth < _DEEPEST:
        yield "{"
        for i, (key, item) in enumerate(value.items()):
            yield f"{', ' if i else ''}{brief(key)}: "
            yield from _pieces(item, count, depth + 1)
        yield "}"
    else:
        yield brief(value, 100)
