"""Memberships, matching degrees and class scores of short rules, for many chromosomes at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from choquet_ref._core.arrays import Floats, Ints
from choquet_ref.batch.choquet_form import CHOQUET, Levels, level_scores, settled
from choquet_ref.batch.frm import soundness_degrees
from choquet_ref.batch.rules import ArrayTNorm
from choquet_ref.integrals import choquet
from choquet_ref.variants.integrals import ChoquetLike, Integral
from choquet_ref.variants.methods import CARD_GA


def shifted_memberships(positions: Floats, peaks: Floats, excess: float, out: Floats) -> Floats:
    """max(0, 1 + excess − |t − peak|), as labels by chromosomes by rows.

    Args:
        positions: labels by rows.
        peaks: labels by chromosomes.
    """
    # 1 · t − peak · 1 is rounded once on any machine, and is thrice as fast as broadcasting.
    left = np.empty((*peaks.shape, 2), out.dtype)
    right = np.empty((len(out), 2, out.shape[2]), out.dtype)
    left[..., 0], left[..., 1], right[:, 0], right[:, 1] = 1, -peaks, positions, 1
    np.abs(np.matmul(left, right, out=out), out=out)
    return np.subtract(1 + excess, out.clip(0, 1 + excess, out=out), out=out)


def longest_first(itemsets: Ints) -> Ints:
    """The order that `matching_degrees` needs, for itemsets that are padded with −1."""
    return np.argsort((itemsets < 0).sum(axis=1), kind="stable")


def steps_of(itemsets: Ints) -> list[Ints]:
    """For each j, the j-th item of the itemsets that have one."""
    return [items[items >= 0] for items in itemsets.T]


def matching_degrees(
    memberships: Floats, steps: Sequence[Ints], tnorm: ArrayTNorm, scratch: Floats | None = None
) -> Floats:
    """Equation 2 for rules from the longest to the shortest. The first axis is labels, then rules.

    Args:
        steps: from `steps_of`.
        scratch: room for twice the result, which is its first half.
    """
    rules = len(steps[0])
    if scratch is None:
        scratch = np.empty((2 * rules, *memberships.shape[1:]))
    degrees = memberships.take(steps[0], axis=0, out=scratch[:rules], mode="clip")
    for labels in filter(len, steps[1:]):
        longer = degrees[: len(labels)]
        mu = memberships.take(labels, axis=0, out=scratch[rules:][: len(labels)], mode="clip")
        if isinstance(tnorm, np.ufunc):
            tnorm(longer, mu, out=longer)
        else:
            longer[...] = tnorm(longer, mu)
    return degrees


@dataclass(frozen=True, eq=False)
class _Layers(Levels):
    """Each integral's largest value, then each one's second largest, and so on.

    The integrals with the most values come first, so a layer belongs to the first few of them.
    The degrees change with every chromosome, so they must be sorted each time. Few rules fire at
    once, and numpy is slow on many short pieces, which is why the levels are laid out in layers.
    """

    lengths: list[int]

    @cached_property
    def offsets(self) -> Ints:
        return np.cumsum([0, *self.lengths[:-1]])

    @cached_property
    def starts(self) -> Ints:
        return self.offsets[self.counts - 1] + np.arange(len(self.counts))

    def totals(self, operation: np.ufunc, terms: Floats) -> Floats:
        totals = terms[: self.lengths[0]].copy()
        for offset, length in zip(self.offsets[1:].tolist(), self.lengths[1:], strict=True):
            operation(totals[:length], terms[offset : offset + length], out=totals[:length])
        return totals

    def values_of(self, integral: int) -> Floats:
        return self.value[self.offsets[: self.counts[integral]][::-1] + integral]


def power_scores(associations: Floats, q: Floats, integral: Integral) -> Floats:
    """A class's scores under the power measure, when each chromosome has its own exponent.

    They are chromosomes by rows, from the class's rules by chromosomes by rows.
    """
    rules, chromosomes, rows = associations.shape
    form = CHOQUET if integral is choquet else integral
    if not isinstance(form, ChoquetLike):
        each = zip(associations.swapaxes(0, 1), q.tolist(), strict=True)
        return np.array([soundness_degrees(b, CARD_GA, q_k, q[:0], integral) for b, q_k in each])
    flat, scores = associations.reshape(rules, -1), np.zeros(chromosomes * rows)
    fired = (flat > 0).view(np.uint8).sum(axis=0, dtype=np.min_scalar_type(rules))
    order = np.argsort(~fired, kind="stable")[: np.count_nonzero(fired)]
    if len(order):
        layers, exponents = _layers(flat, fired, order), q.repeat(rows)[order]
        m = layers.share ** np.concatenate([exponents[:length] for length in layers.lengths])
        scores[order] = level_scores(form, layers, m)
    return scores.reshape(chromosomes, rows)


def _layers(associations: Floats, fired: Ints, order: Ints) -> _Layers:
    """The levels of the columns in `order`, along which `fired`, the positive degrees, falls."""
    degrees = associations.T[order]
    degrees.sort(axis=1)
    counts, descending = fired[order].astype(np.intp), degrees.T[::-1]
    lengths: list[int] = np.cumsum(np.bincount(counts)[:0:-1])[::-1].tolist()
    values = [descending[j, :length] for j, length in enumerate(lengths)]
    zeros = np.zeros(len(order))
    value, n = np.concatenate(values), counts.astype(float)
    below = zip([*values[1:], zeros[:0]], lengths, strict=True)
    previous = np.concatenate([x for lower, k in below for x in (lower, zeros[len(lower) : k])])
    share = np.concatenate([size / n[:length] for size, length in enumerate(lengths, 1)])
    return _Layers(settled(previous, value), value, share, counts, lengths)
