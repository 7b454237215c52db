"""The definitions of chapter 15 as rows and matrices over the Möbius coefficients."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np

from choquet_ref._core.arrays import Floats, Ints, blocks, row_blocks
from choquet_ref._core.subsets import MobiusMeasure, Subsets
from choquet_ref.identification import Constraint

_BLOCK_ROWS: Final = 512
_LEAST_UNIT: Final = 1e-4


@dataclass(frozen=True, eq=False)
class Inequalities:
    """rows · a >= floors, each in a unit in which its numbers are at most about 1."""

    rows: Floats
    floors: Floats
    units: Floats  # what each was divided by
    owners: Ints  # the constraint that each comes from

    def of(self, constraints: Sequence[int]) -> "Inequalities":
        kept = np.isin(self.owners, constraints)
        return Inequalities(self.rows[kept], self.floors[kept], self.units[kept], self.owners[kept])


def membership(n: int, subsets: Subsets) -> Floats:
    """For each subset, 1 at its elements and 0 at the others."""
    holds = np.zeros((len(subsets), n))
    for row, subset in zip(holds, subsets, strict=True):
        row[list(subset)] = 1
    return holds


def minima(x: Floats, subsets: Subsets) -> Floats:
    """The row of each alternative's score: its least value on each subset (clause 10.3)."""
    columns, least = np.ascontiguousarray(x.T), np.empty((len(subsets), len(x)))
    place = {subset: t for t, subset in enumerate(subsets)}
    for t, subset in enumerate(subsets):
        if (shorter := place.get(subset[:-1], t)) < t:
            np.minimum(least[shorter], columns[subset[-1]], out=least[t])
        else:
            least[t] = columns[list(subset)].min(axis=0)
    return least.T


def scores(x: Floats, measure: MobiusMeasure) -> Floats:
    """The Choquet integral of each row. Equal rows get equal scores, wherever they stand."""
    a, result = np.array(measure.coefficients, dtype=float), np.empty(len(x))
    for block in row_blocks(len(x), max(len(a) // 8, measure.n)):
        middle = x[block].min(axis=1) / 2 + x[block].max(axis=1) / 2
        terms = minima(x[block] - middle[:, None], measure.subsets) * a
        result[block] = middle + terms.cumsum(axis=1)[:, -1]
    return result


def index_row(holds: Floats, criteria: tuple[int, ...]) -> Floats:
    """The row of a Shapley value (clause 9.9) or an interaction index (clause 9.11)."""
    others = np.maximum(holds.sum(axis=1) - len(criteria), 0)
    return np.asarray(holds[:, list(criteria)].prod(axis=1) / (others + 1))


def overlaps(holds: Floats, other: Floats) -> Floats:
    """|S ∩ T| / |S ∪ T|, the matrix of the mean squared gain (clause 15.7)."""
    common = holds @ other.T
    return np.asarray(common / (holds.sum(axis=1)[:, None] + other.sum(axis=1) - common))


def compressed(x: Floats, y: Floats, subsets: Subsets) -> tuple[Floats, Floats, float]:
    """R, c and u such that the squared error is u² |R·a − c|². R has few rows.

    The coefficients sum to 1, so a row and its score may be shifted together. That keeps a large
    offset from swallowing the digits that matter. Normal equations would lose half of them.
    """
    middles = np.median(x, axis=1)
    unit = float(max(np.ptp(x, axis=1).max(), np.abs(y - middles).max())) or 1.0
    triangle = _triangle((x - middles[:, None]) / unit, (y - middles) / unit, subsets, ones=0)
    return triangle[:, :-1], triangle[:, -1], unit


def centred(x: Floats, y: Floats, subsets: Subsets) -> tuple[Floats, Floats, Floats]:
    """R, c and the mean row, such that under the best intercept the squared error is |R·a − c|²."""
    triangle = _triangle(x, y - y.mean(), subsets, ones=1)
    return triangle[1:, 1:-1], triangle[1:, -1], triangle[0, 1:-1] / triangle[0, 0]


def _triangle(x: Floats, y: Floats, subsets: Subsets, *, ones: int) -> Floats:
    """R of the QR decomposition of so many columns of ones, the rows of the scores, and y."""
    triangle = np.zeros((0, ones + len(subsets) + 1))
    step = max(_BLOCK_ROWS, 4 * len(subsets))  # the triangle is reduced again with each block
    for block in blocks(len(x), step):
        least = minima(x[block], subsets)
        rows = np.column_stack([np.ones((len(least), ones)), least, y[block]])
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, rows]), mode="r"))
    return triangle


def narrow_ranges(x: Floats, noise: float) -> tuple[float, float]:
    """The range of a middling row, or of the closest two criteria together if that is less, and
    the least range of any row or criterion. Ranges within the noise do not count."""
    low, high = x.min(axis=0), x.max(axis=0)
    spans = np.maximum.outer(high, high) - np.minimum.outer(low, low)
    every = np.ptp(x, axis=1), spans[np.triu_indices(len(low), 1)], high - low
    rows, pairs, criteria = (ranges[ranges > noise] for ranges in every)
    if not len(rows):
        return 0.0, 0.0
    return float(pairs.min(initial=np.median(rows))), float(criteria.min(initial=rows.min()))


def inequalities(x: Floats, constraints: Sequence[Constraint], subsets: Subsets) -> Inequalities:
    """One for each bound of each constraint (clause 15.4)."""
    holds = membership(x.shape[1], subsets)
    named = sorted({i for c in constraints if c.quantity == "score" for i in c.first + c.second})
    least = dict(zip(named, minima(x[named], subsets), strict=True))

    def row_of(c: Constraint, indices: tuple[int, ...]) -> Floats:
        if not indices:
            return np.zeros(len(subsets))
        return least[indices[0]] if c.quantity == "score" else index_row(holds, indices)

    rows, floors, units, owners = [], [], [], []
    for owner, c in enumerate(constraints):
        row = row_of(c, c.first) - row_of(c, c.second)
        for sign, bound in ((1, c.low), (-1, c.high)):
            if bound is not None:
                unit = max(constraint_unit(x, c), abs(float(bound))) or 1.0
                rows.append(sign * row / unit)
                floors.append(sign * float(bound) / unit)
                units.append(unit)
                owners.append(owner)
    return Inequalities(
        np.reshape(rows, (len(rows), len(subsets))),
        np.array(floors),
        np.array(units),
        np.array(owners, dtype=np.intp),
    )


def constraint_unit(x: Floats, c: Constraint) -> float:
    """The most that the quantity of a constraint can be, in size."""
    if c.quantity != "score":
        return 1.0
    first = x[c.first[0]]
    return float(difference_unit(first, x[c.second[0]]) if c.second else np.abs(first).max())


def difference_unit(one: Floats, other: Floats) -> Floats:
    """The most that two rows' scores can differ, so a large value that they share hides nothing.

    It has a floor, lest a difference that is only rounding be magnified.
    """
    span = np.maximum(one, other).max(axis=-1) - np.minimum(one, other).min(axis=-1)
    return np.asarray(np.maximum(np.abs(one - other).max(axis=-1), _LEAST_UNIT * span))
