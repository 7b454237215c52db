"""Stage 2, the twin of `prescreen`.

No table of candidates by rows is held. Each candidate's sums are corrected on the rows whose weight
changes, which happens to a row at most `coverings` times.
"""

import numpy as np

from choquet_ref._core.arithmetic import ROUNDING
from choquet_ref._core.arrays import BLOCK_CELLS, Floats, Ints, row_blocks
from choquet_ref.batch.farc_hd.candidates import Candidates
from choquet_ref.batch.farc_hd.scoring import longest_first, matching_degrees, steps_of
from choquet_ref.batch.rules import ArrayTNorm


def prescreen(
    memberships: Floats,
    candidates: Candidates,
    own: Ints,
    coverings: int,
    tnorm: ArrayTNorm,
    worth: Floats | float = 1.0,
    reach: Floats | None = None,
) -> list[int]:
    """For memberships as items by rows. `own` is 1 in the rows of the class, and 0 elsewhere.

    `worth` is the weight of each row's class (clause 12.15). An audit may give `reach`: a program's
    rounded memberships, which then decide the rows that a picked rule covers.
    """
    order = longest_first(candidates.itemsets)
    itemsets, confidence = candidates.itemsets[order], candidates.confidence[order]
    counts, weights = np.zeros(len(own), dtype=np.intp), worth * np.ones(len(own))
    start, share = weights.copy(), (weights * own).sum() / weights.sum()
    total, inside, covered = _sums(memberships, itemsets, own, weights, own, tnorm)
    picked: list[int] = []
    reach = memberships if reach is None else reach
    while covered.max(initial=0) > 0:
        purity = np.clip(inside / np.maximum(total, 1e-300), 0, 1)
        score = confidence * inside / (weights * own).sum() * (purity - share)
        score[covered <= 0] = -np.inf
        tied = np.flatnonzero(score >= score.max() - float(ROUNDING))
        best = tied[order[tied].argmin()]
        picked.append(int(order[best]))
        mu = matching_degrees(reach, steps_of(itemsets[[best]]), tnorm)[0]
        rows = np.flatnonzero((mu > 0) & (weights > 0))
        counts[rows] += 1
        left = start[rows] * (counts[rows] < coverings) / (counts[rows] + 1)
        changed = memberships.take(rows, axis=1), itemsets, own[rows], weights[rows] - left
        lost = _sums(*changed, own[rows] * (left == 0), tnorm)
        total, inside, covered = total - lost[0], inside - lost[1], covered - lost[2]
        covered[best], weights[rows] = 0, left
    return picked


def _sums(
    memberships: Floats, itemsets: Ints, own: Ints, w: Floats, counted: Ints, tnorm: ArrayTNorm
) -> Floats:
    """For each itemset: Σ μ·w, that over the class, and how many counted rows it covers.

    The last is a whole number, and so tells exactly when nothing is left of the second.
    """
    sums, both = np.zeros((3, len(itemsets))), np.column_stack([w, w * own])
    scratch = np.empty((2 * min(len(itemsets), max(16, BLOCK_CELLS // len(own))), len(own)))
    for block in row_blocks(len(itemsets), 2 * len(own)):
        degrees = matching_degrees(memberships, steps_of(itemsets[block]), tnorm, scratch)
        sums[:2, block] = (degrees @ both).T
        if counted.any():
            # The ceiling of a degree is whether it is positive.
            sums[2, block] = np.ceil(degrees, out=degrees) @ counted.astype(float)
    return sums
