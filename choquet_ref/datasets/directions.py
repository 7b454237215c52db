"""The direction of a criterion: 1 if more of it is better, and −1 if less is."""

from collections.abc import Sequence
from numbers import Integral
from statistics import NormalDist
from typing import Final, TypeAlias

import numpy as np

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import sequence, whole
from choquet_ref._core.text import comma_separated
from choquet_ref.datasets.notes import listed
from choquet_ref.datasets.readers.choice import column_index

Minimise: TypeAlias = Sequence[str | int] | str
"""The criteria of which less is better, by name or by index from 0."""

_FALSE_ALARMS: Final = 0.01
"""The chance that any of a table's criteria seems contradicted, if none has an effect."""


def directions_of(names: Sequence[str], minimise: Minimise) -> tuple[int, ...]:
    """Text names a column as on the command line, so it may be a number from 1, or a list a,b."""
    costs: set[int] = set()
    for wanted in [minimise] if isinstance(minimise, str) else sequence("minimise", minimise):
        if isinstance(wanted, Integral):
            costs.add(whole("an index in minimise", wanted, 0, len(names) - 1))
        else:
            texts = [wanted] if wanted in names else comma_separated(str(wanted))
            costs.update(column_index(names, text, "minimise (--minimise)") for text in texts)
    return tuple(-1 if i in costs else 1 for i in range(len(names)))


def contradicted(x: Floats, y: Floats, directions: Sequence[int]) -> list[int]:
    """The columns with which y goes the wrong way, by more than chance, when the others are held.

    The others are held because a dear car is often a good one, though its price counts against it.
    The test is Fisher's, of the partial correlation.
    """
    varying = np.flatnonzero(np.ptp(x, axis=0))
    freedom = len(y) - len(varying) - 2
    if freedom < 1 or not len(varying) or not np.ptp(y):
        return []
    table = np.column_stack([(x * directions)[:, varying], y])
    correlations = np.corrcoef((table - table.min(axis=0)) / np.ptp(table, axis=0), rowvar=False)
    inverse = np.linalg.inv(correlations + 1e-9 * np.eye(len(correlations)))
    partial = -inverse[-1, :-1] / np.sqrt(inverse.diagonal()[:-1] * inverse[-1, -1])
    limit = np.tanh(NormalDist().inv_cdf(_FALSE_ALARMS / len(varying)) / np.sqrt(freedom))
    return list(map(int, varying[partial < limit]))


def contradiction(
    names: Sequence[str], directions: Sequence[int], columns: Sequence[int], outcome: str
) -> str:
    """What to tell the user of the `contradicted` columns. It is empty if there is none."""
    advice = {
        1: "falls as {} rise{}; if less is better, name it in minimise (--minimise)",
        -1: "rises with {}; if more is better, take it out of minimise (--minimise)",
    }
    return ". And ".join(
        f"in these rows {outcome} {text.format(listed(against), 's' * (len(against) == 1))}"
        for direction, text in advice.items()
        if (against := [names[i] for i in columns if directions[i] == direction])
    )
