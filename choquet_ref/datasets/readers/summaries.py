"""Which lines of a table of results are computed from the others, as a mean or a count of wins is.

A line is a row, or a column of the transposed table.
"""

import math
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Final

import numpy as np

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import InputError, require
from choquet_ref.datasets.notes import warn

SURE: Final = 1e-6
LIKELY: Final = 0.1
"""A line is surely, or likely, a summary if data would fit a formula with less than this chance."""

_MOST_SUMMARIES: Final = 10
_SUMMARY: Final = re.compile(r"(mean|average|avg|median|total)( ranks?| acc\S*)?")
_CURE: Final = "leave it out with --ignore, or test it with --include"
_NOUNS: Final = ("data set", "method")


def without_summaries(
    source: str,
    cells: Mapping[tuple[str, str], float],
    names: list[list[str]],
    include: Collection[str],
) -> list[list[str]]:
    """The names of the data sets and of the methods. A line that is in doubt is refused."""
    names, doubts = list(names), []
    for axis in (0, 1, 0):  # a summary of the methods can hide one of the data sets
        require(all(names), "there are no results")
        table = np.array([[cells.get((n, m), math.nan) for m in names[1]] for n in names[0]])
        with np.errstate(all="ignore"):
            chances = _summary_chances(table.T if axis else table)
        for i, name in enumerate(names[axis]):
            chance = math.inf if name in include else chances.get(i, math.inf)
            # No data set is called "mean", but a method may be.
            may_be = chance <= 1 or (axis == 0 and name not in include)
            if chance < SURE or (may_be and _SUMMARY.fullmatch(words(name))):
                warn(source, f"{name!r} is not a {_NOUNS[axis]}, and is left out")
                names[axis] = [other for other in names[axis] if other != name]
            elif chance < LIKELY:
                doubts.append((name, axis))
    for name, axis in (doubt for doubt in doubts if doubt[0] in names[doubt[1]]):
        raise InputError(f"{name!r} seems to be computed from the other {_NOUNS[axis]}s; {_CURE}")
    return names


def require_one_scale(figures: Mapping[str, Mapping[str, float]], include: Collection[str]) -> None:
    """Where most figures are of one size, a line of another holds p-values, counts or the like."""
    table = abs(np.array([list(row.values()) for row in figures.values()]))
    usual = np.sort(table, axis=None)[table.size // 2]
    if not usual or np.mean((usual / 2 <= table) & (table <= usual * 2)) < 0.5:
        return
    # Such a row stands first or last. Any other is a hard data set.
    rows = list(zip(figures, table, strict=True))
    for name, line in [*zip(figures[rows[0][0]], table.T, strict=True), rows[0], rows[-1]]:
        is_alike = name in include or usual / 5 <= np.median(line) <= usual * 5
        require(is_alike, f"{name!r} is on another scale than the other figures; {_CURE}")


def words(title: object) -> str:
    return " ".join(re.findall(r"[^\W_]+|±", str(title).lower()))


def _summary_chances(table: Floats) -> dict[int, float]:
    """The lines that fit a formula, each with the chance that data would. NaN is an empty cell."""
    size = len(table)
    for end in range(max(2, size - _MOST_SUMMARIES), size):
        chances = dict(enumerate(_chances(table[end:], table[:end]), end))
        own = [i for i in chances if chances[i] <= 1 and not _proves_little(table[i], table[:i])]
        starts = end in own or (chances[end] <= 1 and len(own) + 1 == len(chances))
        if starts and math.prod(chances[i] for i in own) < SURE:
            # What stands among summaries is likely one too, by a formula not known here.
            return {i: 0 if i in own else SURE for i in chances}
        if max(chances.values()) <= 1:
            return {i: max(chance, SURE) for i, chance in chances.items()}
    if size < 3:
        return {}
    # Any other place is unusual, so only the line nearest the mean is tried.
    i = int(np.nansum(abs(table - table.mean(axis=0)), axis=1).argmin())
    others = np.delete(table, i, axis=0)
    is_sure = size * next(_chances(table[i : i + 1], others)) < SURE
    return {i: SURE} if is_sure and not _proves_little(table[i], others) else {}


def _proves_little(line: Floats, others: Floats) -> bool:
    """A copy may be a method's twin, and a level line a data set on which all are perfect."""
    return bool((others == line).all(axis=1).any() or (line == line[0]).all())


def _chances(lines: Floats, body: Floats) -> Iterator[float]:
    """Each cell's miss, over the spread of its neighbours. It is infinite if no formula fits."""
    computed, step = np.vstack(list(_formulas(body))), _last_digit(body)
    for line in lines:
        misses, rounding = abs(computed - line), 0.51 * _last_digit(line)
        misses = misses[(~np.isnan(misses)).sum(axis=1) > max(1, len(line) / 2)]
        worst = np.nanmax(misses, axis=1)
        leads = np.vstack([body, line]) - line
        # A mean of figures with more digits fits only loosely. So does any line of middling level,
        # so for a loose fit the levels are taken out of the spread.
        levelled = leads - leads.mean(axis=1, keepdims=True)
        spreads = 2 * np.where(worst[:, None] > rounding, levelled.std(axis=0), leads.std(axis=0))
        shares = np.minimum(np.maximum(4 * misses, step) / spreads, 1)
        # Cells with the same leads repeat one coincidence, so they count once.
        distinct = np.unique(leads.round(9), axis=1, return_index=True)[1]
        chances = np.nanprod(shares[:, distinct], axis=1)
        yield float(chances[worst <= rounding + step / 2].min(initial=math.inf))


def _last_digit(figures: Floats) -> float:
    """Its place, such as 0.01."""
    is_lost = (abs(figures.round(d) - figures) > 1e-13 * abs(figures) for d in range(12))
    return 10.0 ** -next((d for d, lost in enumerate(is_lost) if not lost.any()), 12)


def _formulas(body: Floats) -> Iterator[Floats]:
    """What people compute for each column of `body`, whether more or less is better."""
    yield from (f(body, axis=0) for f in (np.mean, np.median, np.sum, np.min, np.max, np.ptp))
    yield from (body.std(axis=0), body.std(axis=0, ddof=1), np.exp(np.log(body).mean(axis=0)))
    for signed in (body, -body):
        yield signed[-1] - signed[[0, -2]]
        ranks, leads = _ranks(signed), signed - signed.mean(axis=1, keepdims=True)
        aligned = _ranks(leads.round(9).ravel()).reshape(body.shape)
        yield from (ranks.mean(axis=0), ranks.sum(axis=0), aligned.mean(axis=0))
        yield from (_ranks(signed.mean(axis=0)), _ranks(ranks.mean(axis=0)))
        yield from ((ranks == 1).sum(axis=0), (signed.min(axis=1) == signed.T).sum(axis=1))


def _ranks(values: Floats) -> Floats:
    """Along the last axis, from 1. Ties share their mean: the two sorts break them alike."""
    up, down = (signed.argsort(kind="stable").argsort() for signed in (values, -values))
    return np.asarray((up - down + values.shape[-1] + 1) / 2)
