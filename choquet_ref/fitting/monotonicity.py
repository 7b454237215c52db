"""The monotonicity inequalities that some coefficients break, found without listing them all.

Joining a set A, criterion i gains the coefficient of each subset S ∪ {i} with S ⊆ A. Of the
n · 2^(n − 1) such gains, none may be negative.
"""

from dataclasses import dataclass
from math import comb
from typing import Final

import numpy as np

from choquet_ref._core.arrays import Floats, Ints
from choquet_ref._core.checks import require
from choquet_ref._core.subsets import Subsets
from choquet_ref.batch.transforms import zeta
from choquet_ref.measures import k_additive_subsets

MAX_CRITERIA: Final = 256
MAX_UNKNOWNS: Final = 1024
MAX_TANGLED: Final = 15
"""The most criteria with which one criterion may share subsets of three or more."""


@dataclass(frozen=True, eq=False)
class Gains:
    """The subsets that hold one criterion. Partners in three or more are tangled with it."""

    tangled: int  # how many such partners it has
    within: Ints  # the subsets whose other elements are all tangled
    masks: Ints  # those elements
    lone: Ints  # the pairs with any other partner


@dataclass(frozen=True, eq=False)
class Family:
    """The fuzzy measures whose Möbius coefficients are on some subsets."""

    n: int
    subsets: Subsets
    gains: tuple[Gains, ...]
    sizes: Floats  # no coefficient of such a measure is larger than this, in size


def family(n: int, subsets: Subsets) -> Family:
    return Family(n, subsets, tuple(_gains(i, subsets) for i in range(n)), _sizes(subsets))


def largest_k(n: int) -> int:
    orders = range(1, n + 1 if n <= MAX_TANGLED + 1 else 3)
    return max(k for k in orders if sum(comb(n, j + 1) for j in range(k)) <= MAX_UNKNOWNS)


def subsets_up_to(n: int, k: int) -> Subsets:
    require(
        min(k, n) <= largest_k(n),
        f"k = {min(k, n)} on {n} criteria is past the limits, which are {MAX_UNKNOWNS:,} "
        f"coefficients, and {MAX_TANGLED + 1} criteria for k above 2; "
        f"take k <= {largest_k(n)}, or list the subsets",
    )
    return k_additive_subsets(n, k)


def broken_rows(measures: Family, a: Floats, allowed: float) -> Floats:
    """The rows of the lowest gains below −allowed. There are none if no gain is that low."""
    rows = []
    for gains in measures.gains:
        # A lone partner is taken if it harms. The tangled ones are tried in every way.
        harmful = gains.lone[a[gains.lone] < 0]
        table = np.zeros(1 << gains.tangled)
        table[gains.masks] = a[gains.within]
        sums = (zeta(table) if gains.tangled else table) + a[harmful].sum()
        broken = np.flatnonzero(sums < -allowed)
        # A round of cuts is worth about one row for each coefficient.
        for chosen in broken[sums[broken].argsort(kind="stable")[: len(gains.within) // 2 + 1]]:
            row = np.zeros(len(a))
            row[harmful] = 1
            row[gains.within[gains.masks & ~chosen == 0]] = 1
            rows.append(row)
    return np.reshape(rows, (len(rows), len(a)))


def _gains(i: int, subsets: Subsets) -> Gains:
    others = {t: set(subset) - {i} for t, subset in enumerate(subsets) if i in subset}
    tangled = sorted({j for rest in others.values() if len(rest) > 1 for j in rest})
    require(
        len(tangled) <= MAX_TANGLED,
        f"subsets of three or more join a criterion with {len(tangled)} others, past the limit of "
        f"{MAX_TANGLED}; take k = 2, or list fewer subsets",
    )
    within = [t for t, rest in others.items() if rest.issubset(tangled)]
    masks = [sum(1 << tangled.index(j) for j in others[t]) for t in within]
    lone = sorted(others.keys() - within)
    return Gains(len(tangled), *(np.array(v, dtype=np.intp) for v in (within, masks, lone)))


def _sizes(subsets: Subsets) -> Floats:
    """a(T) is an alternating sum of 2^(|T| − 1) gains in [0, 1]. It is also m(T) less the
    coefficients within T, which is the better bound where few of those are listed."""
    sizes: dict[frozenset[int], float] = {}
    for t in sorted(map(frozenset, subsets), key=len):
        inner = sum(size for s, size in sizes.items() if s < t) if len(t) > 2 else 0
        sizes[t] = min(2.0 ** max(len(t) - 2, 0), 1 + inner)
    return np.array([sizes[frozenset(subset)] for subset in subsets])
