"""Nominal values: how they are spelt, ordered and matched, and which columns of text hold them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Final, TypeAlias

from choquet_ref._core.checks import require

Categories: TypeAlias = tuple[tuple[str, ...] | None, ...]
"""For each attribute, its nominal values, or None if it is numeric. Empty if all are numeric."""

UNSEEN: Final = -1
"""In place of an index: a nominal value that the model has not met."""

MAX_VALUES: Final = 1000
MAX_VALUES_UNASKED: Final = 100
_FEW_VALUES: Final = 3

NUMBER: Final = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?")
_AMOUNT: Final = re.compile(r"[-+−]?[$€£¥]?\s?[-+−]?[.,]?\d[\d.,'’\s]*[%$€£¥]?")
ID_NAME: Final = re.compile(r"(.*[ _.])?id", re.I)
TRUTH_VALUES: Final = {"false": 0.0, "true": 1.0}


def meaning(value: str) -> tuple[int, float, str]:
    """Equal for the spellings that tools exchange: 1 and 1.0, TRUE and True, two codings of é."""
    if NUMBER.fullmatch(value):
        # A float cannot tell long codes apart.
        return 0, float(value), value if abs(float(value)) >= 2**53 else ""
    return (
        1,
        0,
        value.lower() if value.lower() in TRUTH_VALUES else unicodedata.normalize("NFC", value),
    )


def in_order(values: Iterable[str]) -> tuple[str, ...]:
    """Numbers by value, and then text by code point.

    Of TRUE and True one is kept. Of 1.1 and 1.10 both are, since they may be different codes.
    """
    spelt = {
        (meaning(value), value if NUMBER.fullmatch(value) else ""): value
        for value in sorted(values, reverse=True)
    }
    return tuple(spelt[key] for key in sorted(spelt))


def value_finder(values: Sequence[str]) -> Callable[[str], int]:
    """A function from a cell's text to its index in `values`, or to `UNSEEN`."""
    exact = {value: k for k, value in enumerate(values)}
    alike = {meaning(value): k for value, k in reversed(exact.items())}
    if all(value.lower() in TRUTH_VALUES for value in values):
        # A matrix, or a frame with no text, holds booleans as 0 and 1.
        alike |= {meaning(str(TRUTH_VALUES[value.lower()])): k for value, k in exact.items()}
    return lambda text: exact[text] if text in exact else alike.get(meaning(text), UNSEEN)


def looks_numeric(text: str) -> bool:
    """Whether `text` is a number in some notation, such as 1,5 or 20% or $3."""
    return _AMOUNT.fullmatch(text) is not None


def refuse_ids(name: str, counts: Counter[str], advice: str) -> None:
    """Refuse a column with these counts of its values, if it holds ids or free text."""
    alone = sum(count == 1 for count in counts.values())
    mostly_alone = len(counts) > _FEW_VALUES and 2 * alone > counts.total()
    require(
        not (mostly_alone or len(counts) > MAX_VALUES_UNASKED or ID_NAME.fullmatch(name)),
        f"the column {name!r} looks like ids or free text, with {len(counts):,} different values "
        f"in {counts.total():,} rows; {advice}",
    )
