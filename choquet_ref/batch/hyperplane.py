"""Twins of the projection, D_c and the logistic loss (chapter 7), for many rows at once.

Nothing here calls BLAS, so no result depends on its thread count.
"""

from dataclasses import dataclass
from functools import reduce
from typing import Final

import numpy as np

from choquet_ref._core.arrays import Floats, Ints, blocks
from choquet_ref._core.subsets import Subsets, mask_of

_CELLS: Final = 1 << 14
"""Hyperplanes times rows in a working array."""


@dataclass(frozen=True, eq=False)
class Hyperplanes:
    """One hyperplane in each row of the arrays."""

    subsets: Subsets | None
    measures: Floats  # Möbius coefficients on `subsets` or, if that is None, whole tables
    a: Floats
    b: Floats
    thresholds: Floats

    def part(self, which: slice) -> "Hyperplanes":
        arrays = (self.measures, self.a, self.b, self.thresholds)
        return Hyperplanes(self.subsets, *(array[which] for array in arrays))


def projections(planes: Hyperplanes, x: Floats) -> Floats:
    """Clause 7.7, as hyperplanes by rows."""
    result = np.empty((len(planes.a), len(x)))
    for block in blocks(len(x), _CELLS):
        columns = np.ascontiguousarray(x[block].T)
        z = planes.a.T[:, :, None] + planes.b.T[:, :, None] * columns[:, None, :]
        result[:, block] = (
            _table_integrals(z, planes.measures)
            if planes.subsets is None
            else _mobius_integrals(z, planes.subsets, planes.measures)
        )
    return result


def interval_classes(projected: Floats, thresholds: Floats) -> Ints:
    """Clause 7.15, for the projections of one hyperplane."""
    return np.searchsorted(thresholds, projected, side="right")


def penalised_totals(planes: Hyperplanes, x: Floats, classes: Ints, penalties: Floats) -> Floats:
    """The numerator of clause 7.13, for each hyperplane."""
    totals = np.zeros(len(planes.a))
    for block in blocks(len(totals), max(1, _CELLS // len(x))):
        projected = projections(planes.part(block), x)
        for t, penalty in enumerate(penalties):
            margins = (projected - planes.thresholds[block, t, None]) * np.where(classes > t, 1, -1)
            # With c >= 1, c times a margin is the smaller just where the margin is negative.
            totals[block] += np.minimum(margins, penalty * margins).sum(axis=1)
    return totals


def threshold_margins(projected: Floats, classes: Ints, thresholds: Floats) -> Floats:
    """Thresholds by rows: how far the projection lies on the correct side."""
    return (projected - thresholds[:, None]) * _sides(classes, len(thresholds))


def weighted_loss(margins: Floats, weights: Floats) -> float:
    """Clause 7.19 at a scale of 1, with a weight for each row."""
    return float((weights * (np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0))).sum())


def slopes_and_bends(margins: Floats, classes: Ints, weights: Floats) -> tuple[Floats, Floats]:
    """The first and second derivatives of each margin's loss, in the projection."""
    tail = np.exp(-np.abs(margins))
    slopes = -_sides(classes, len(margins)) * np.where(margins < 0, 1, tail) / (1 + tail)
    return weights * slopes, weights * (tail / (1 + tail) ** 2 + 1e-100)


def _sides(classes: Ints, thresholds: int) -> Floats:
    return np.where(classes > np.arange(thresholds)[:, None], 1.0, -1.0)


def shared_supersets(n: int, subsets: Subsets) -> Floats:
    """For each two subsets, how many sets hold both."""
    masks = [mask_of(subset) for subset in subsets]
    return np.asarray(2.0 ** np.array([[n - (s | t).bit_count() for t in masks] for s in masks]))


def measure_norms(measures: Floats, shared: Floats | None) -> Floats:
    """Clause 7.8, for tables or, given their `shared_supersets`, for Möbius coefficients."""
    weighted = measures if shared is None else np.einsum("ps,st->pt", measures, shared)
    return np.asarray(np.sqrt((weighted * measures).sum(axis=1)))


def _mobius_integrals(z: Floats, subsets: Subsets, coefficients: Floats) -> Floats:
    """Σ m(S) · min of z over S, where z is attributes by hyperplanes by rows."""
    total = np.zeros(z.shape[1:])
    for subset, m in zip(subsets, coefficients.T, strict=True):
        total += m[:, None] * reduce(np.minimum, (z[i] for i in subset))
    return total


def _table_integrals(z: Floats, tables: Floats) -> Floats:
    """Σ z_i · (μ(A_i ∪ {i}) − μ(A_i)), where A_i is what follows i in ascending order.

    For the few attributes of a table, comparing every pair is faster than sorting.
    """
    following = np.zeros(z.shape, dtype=np.uint16)
    for j in range(len(z)):
        for i in range(j):
            j_follows = z[i] <= z[j]
            following[i] |= j_follows * np.uint16(1 << j)
            following[j] |= ~j_follows * np.uint16(1 << i)
    starts = np.arange(len(tables))[:, None] * tables.shape[1]
    total = np.zeros(z.shape[1:])
    for i in range(len(z)):
        place = starts + following[i]
        total += z[i] * (tables.take(place + (1 << i)) - tables.take(place))
    return total
