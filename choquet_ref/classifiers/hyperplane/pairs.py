"""Which pairs of attributes interact, judged without fitting a model for each.

min(u, v) = (u + v − |u − v|) / 2, so all that a pair adds to an additive measure is the gap
|u − v|. A negative b turns an attribute round, so the gap |u + v| is a candidate too. A pair is a
row (i, j, sign), and its gap is |z_i − sign · z_j|.
"""

from collections.abc import Callable
from itertools import combinations
from typing import Final

import numpy as np

from choquet_ref._core.arrays import Floats, Ints
from choquet_ref._core.subsets import Subsets
from choquet_ref.ga.stream import uniform_array

_CELLS: Final = 1 << 15
"""Pairs times rows in a working array."""

_MOST_GAPS: Final = 1 << 25
"""Pairs are judged on a sample of the rows if pairs times rows is more than this."""

_FEWEST_ROWS: Final = 2000


def all_pairs(n: int) -> Ints:
    i, j = np.triu_indices(n, 1)
    return np.stack([np.repeat(i, 2), np.repeat(j, 2), np.resize([1, -1], 2 * len(i))], axis=1)


def pairs_within(subsets: Subsets) -> Ints:
    ends = sorted({pair for subset in subsets for pair in combinations(subset, 2)})
    return np.array([(i, j, sign) for i, j in ends for sign in (1, -1)], np.intp).reshape(-1, 3)


def gaps(z: Floats, pairs: Ints) -> Floats:
    """Pairs by rows, where z is attributes by rows."""
    result: Floats = np.abs(z[pairs[:, 0]] - pairs[:, 2:] * z[pairs[:, 1]])
    return result


def sampled_rows(rows: int, pairs: Ints, seed: int) -> Ints:
    count = max(_FEWEST_ROWS, _MOST_GAPS // max(1, len(pairs)))
    return np.sort(np.argsort(uniform_array(seed, rows)[0], kind="stable")[:count])


def in_blocks(score: Callable[[Ints], Floats], pairs: Ints, rows: int) -> Floats:
    """The score of every pair, in bounded memory."""
    size = max(1, _CELLS // rows)
    scores = [score(pairs[start : start + size]) for start in range(0, len(pairs), size)]
    return np.concatenate([np.zeros(0), *scores])


def score_statistics(z: Floats, slopes: Floats, pairs: Ints) -> Floats:
    """For each pair, about twice the loss that its gap would save: χ² with one degree, by chance.

    It is (Σ g)² / Σ g², where g is each row's slope times the part of its gap that is not linear
    in the two attributes.
    """
    level = _unit(slopes[None])
    singles = _unit(_without(z * slopes, level))

    def score(some: Ints) -> Floats:
        first, g = singles[some[:, 0]], gaps(z, some) * slopes
        second = _unit(_without(singles[some[:, 1]], first), floor=1e-9)
        # A gap that is linear in its attributes leaves only rounding, which must score nothing.
        floor = 1e-9 * _dots(g, g) + 1e-300
        g = _without(_without(_without(g, level), first), second)
        result: Floats = g.sum(axis=1) ** 2 / (_dots(g, g) + floor)
        return result

    return in_blocks(score, pairs, len(slopes))


def _dots(u: Floats, v: Floats) -> Floats:
    result: Floats = np.einsum("...r,...r->...", u, v)
    return result


def _unit(vectors: Floats, floor: float = 1e-300) -> Floats:
    return vectors / np.sqrt(_dots(vectors, vectors) + floor)[:, None]


def _without(vectors: Floats, units: Floats) -> Floats:
    return vectors - _dots(vectors, units)[:, None] * units
