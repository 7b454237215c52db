"""Which columns of numbers only number the rows (spec/data-files.md, "Columns of ids").

Values alone cannot tell ids from years or ranks, so the less a name says, the more they must show.
"""

import re
from typing import Final
from unicodedata import normalize

import numpy as np

from choquet_ref._core.arrays import Floats

_WORD: Final = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|#")
_NUMBERING: Final = re.compile(
    "#|n[or]|num(ber)?|index|idx|key|serial|seq|row(s|num|names?)?|line|record|entry|item|case|"
    "obs(ervation)?|instance|sample|subject|patient|participant|respondent|alternatives?|[a-z]+id"
)
_QUANTITY: Final = re.compile(
    "(year|month|week|day|date|hour|minute|second|time|t|step|age|rank|position|level|dose|size|"
    "length|depth|height|distance|temperature)s?"
)

_FEWEST_NAMED: Final = 4
_FEWEST_UNNAMED: Final = 20
_TELLING_TIES: Final = 7
"""Where chance would give this many equal pairs, it gives none once in a thousand times."""


def holds_ids(name: str, column: Floats) -> bool:
    """Whether a column only numbers the rows, which may have been shuffled or sampled."""
    words, values = _words(name), column[~np.isnan(column)]
    if not len(values) or (values % 1).any():
        return False
    if "id" in (words[0], words[-1]):
        return 5 * len(np.unique(values)) >= 4 * len(values)  # a record may be there twice
    if any(map(_QUANTITY.fullmatch, words)):
        return False
    if _NUMBERING.fullmatch(words[-1]):
        return _never_ties(values) or _counts_from_the_start(values, _FEWEST_NAMED)
    return _counts_from_the_start(values, _FEWEST_UNNAMED)


def may_hold_ids(name: str, column: Floats) -> bool:
    """Whether a column looks like ids, but could be a code, a rank or a setting."""
    words, values = _words(name), column[~np.isnan(column)]
    if (values % 1).any() or any(map(_QUANTITY.fullmatch, words)):
        return False
    return "id" in (words[0], words[-1]) or _never_ties(values)


def _words(name: str) -> list[str]:
    name = "index" if name == "level_0" else name  # as pandas names a second one
    plain = re.sub("[\u0300-\u036f]", "", normalize("NFD", name))  # an accent splits no word
    return [word.lower() for word in _WORD.findall(plain)] or [""]


def _never_ties(values: Floats) -> bool:
    """Whether whole numbers all differ, though they lie too close for that to be chance."""
    n = len(values)
    span = float(values.max()) - float(values.min()) + 1 if n else 1
    return n * (n - 1) / 2 >= _TELLING_TIES * span and len(np.unique(values)) == n


def _counts_from_the_start(values: Floats, fewest: int) -> bool:
    """Whether they rise, mostly by 1, from 0 or 1. A fold skips rows, and so may start later."""
    with np.errstate(over="ignore"):
        steps = np.diff(values)
    if len(values) < fewest or (steps <= 0).any() or 2 * (steps == 1).sum() < len(values):
        return False
    return bool(0 <= values[0] <= (len(values) / 4 if (steps > 1).any() else 1))
