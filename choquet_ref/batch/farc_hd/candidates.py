"""Stage 1, the twin of `candidate_rules`: all the extensions of a list of itemsets at once.

Matrix products round differently on different machines, but far within the `ROUNDING` that each
comparison allows, and no number from here goes into a model.
"""

from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

import numpy as np

from choquet_ref._core.arithmetic import ROUNDING
from choquet_ref._core.arrays import Floats, Ints, row_blocks
from choquet_ref._core.checks import InputError
from choquet_ref.batch.rules import ArrayTNorm
from choquet_ref.farc_hd import CandidateSearch

MAX_CANDIDATES: Final = 2_000_000
"""Candidates of one class, which are all held at once."""

MAX_ITEMSETS: Final = 100_000_000
"""Antecedents whose support is computed. This limit is on the sum over the classes."""

MAX_PAIRED: Final = 3000
"""Labels in one list, whose pairs are all held at once."""


class Candidates(NamedTuple):
    """Candidates of one class, in the order of the search."""

    itemsets: Ints  # candidates by conditions: indices of items, and then −1
    confidence: Floats


class _Search(NamedTuple):
    attributes: Ints  # of each item
    tnorm: ArrayTNorm
    depth: int
    least_sum: float  # of the degrees of the class's rows
    min_confidence: float
    max_confidence: float
    is_weighted: bool


def memberships_of(positions: Floats, items: Ints) -> Floats:
    """Items by rows, from positions as attributes by rows, and items as (attribute, label)."""
    t, k = positions[items[:, 0]], items[:, 1:]
    return np.maximum(np.minimum(t - (k - 1), (k + 1) - t), 0)


def frequent_items(positions: Floats, y: Ints, items: Ints, min_support: float) -> Ints:
    """The items that have enough support in some class. No other can be in a candidate."""
    sums, rows = np.zeros((len(items), y.max() + 1)), np.bincount(y)
    for k in np.flatnonzero(rows):
        own = positions[:, y == k]
        for block in row_blocks(rows[k], len(items)):
            sums[:, k] += memberships_of(own[:, block], items).sum(axis=1)
    return items[(sums > rows * min_support * float(1 - 2 * ROUNDING)).any(axis=1)]


def candidates_by_class(
    memberships: Floats,
    attributes: Ints,
    y: Ints,
    search: CandidateSearch,
    tnorm: ArrayTNorm,
    class_weights: Floats | None = None,
) -> Iterator[tuple[int, Candidates]]:
    """For memberships as items by rows, and the attribute of each item."""
    itemsets = 0
    for k in np.unique(y).tolist():
        limits = _Search(
            attributes,
            tnorm,
            min(search.depth, max(1, len(np.unique(attributes)))),
            np.count_nonzero(y == k) * float(search.min_support * (1 - ROUNDING)),
            float(search.min_confidence + ROUNDING),
            float(search.max_confidence + ROUNDING),
            class_weights is not None,
        )
        rival = (y != k) * (1.0 if class_weights is None else class_weights[y] / class_weights[k])
        parts, candidates = [], 0
        for part, examined in _singles(limits, memberships, rival):
            candidates, itemsets = candidates + len(part.confidence), itemsets + examined
            if candidates > MAX_CANDIDATES:
                raise _refusal(f"finds over {MAX_CANDIDATES:,} candidate rules in a class", limits)
            if itemsets > MAX_ITEMSETS:
                raise _refusal(f"would try over {MAX_ITEMSETS:,} antecedents", limits)
            parts.append(part)
        yield k, _joined(parts)


def _singles(
    search: _Search, memberships: Floats, rival: Floats
) -> Iterator[tuple[Candidates, int]]:
    """Candidates a few at a time, each time with the number of itemsets examined.

    `rival` is 0 in the class's rows, and elsewhere what a row weighs beside one of those.
    """
    items = np.arange(len(memberships))
    inside = memberships @ (rival == 0)
    confidence = _confidence(search, inside, inside + memberships @ rival)
    last = np.flatnonzero(confidence > search.min_confidence)[::-1]
    yield Candidates(last[:, None], confidence[last]), len(items)
    unsure = confidence <= search.max_confidence
    if search.depth > 1 and unsure.any():
        yield from _extensions(search, (), items[unsure], memberships[unsure], None, rival)


def _extensions(
    search: _Search,
    prefix: tuple[int, ...],
    items: Ints,
    memberships: Floats,
    prefix_degrees: Floats | None,
    rival: Floats,
) -> Iterator[tuple[Candidates, int]]:
    """Step 5 of clause 14.3, for the list of `prefix` plus each of `items`."""
    if len(items) > MAX_PAIRED:
        raise InputError(
            f"farc_hd would pair {len(items):,} labels, past the limit of {MAX_PAIRED:,}; "
            "use fewer labels or attributes, raise min_support, or set depth to 1"
        )
    degrees = memberships if prefix_degrees is None else _and(search, prefix_degrees, memberships)
    later = search.attributes[items][:, None] < search.attributes[items]
    inside, total = _pair_sums(search, degrees, memberships, rival)
    confidence = _confidence(search, inside * later, total)

    def found(first: int, rows: Floats) -> Candidates:
        a, from_end = np.nonzero(rows[:, ::-1] > search.min_confidence)
        b = len(items) - 1 - from_end
        start = np.broadcast_to(np.array(prefix, dtype=np.intp), (len(a), len(prefix)))
        return Candidates(np.column_stack([start, items[first + a], items[b]]), rows[a, b])

    if len(prefix) + 2 == search.depth:
        yield found(0, confidence), int(later.sum())
        return
    for a, item in enumerate(items.tolist()):
        # Small lists cost as much as larger ones, so each counts for at least this many.
        yield found(a, confidence[a : a + 1]), max(int(later[a].sum()), 500)
        unsure = np.flatnonzero(confidence[a] <= search.max_confidence)
        if len(unsure) > 1:
            rows = np.flatnonzero(degrees[a])
            matched = memberships[unsure].take(rows, axis=1), degrees[a, rows], rival[rows]
            yield from _extensions(search, (*prefix, item), items[unsure], *matched)


def _pair_sums(
    search: _Search, degrees: Floats, memberships: Floats, rival: Floats
) -> tuple[Floats, Floats]:
    """Σ T(degrees[a], memberships[b]) for a < b, over the class's rows and over all."""
    own = rival == 0
    if search.tnorm is np.multiply:
        inside, others = degrees[:, own] @ memberships[:, own].T, degrees[:, ~own]
        if search.is_weighted:
            others *= rival[~own]
        return inside, inside + others @ memberships[:, ~own].T
    inside, outside = np.zeros((2, len(degrees), len(degrees)))
    for a, first in enumerate(degrees[:-1]):
        rows = np.flatnonzero(first)
        both = _and(search, first[rows], memberships[a + 1 :].take(rows, axis=1))
        inside[a, a + 1 :], outside[a, a + 1 :] = both @ own[rows], both @ rival[rows]
    return inside, inside + outside


def _and(search: _Search, degrees: Floats, memberships: Floats) -> Floats:
    return search.tnorm(np.broadcast_to(degrees, memberships.shape), memberships)


def _confidence(search: _Search, inside: Floats, total: Floats) -> Floats:
    """NaN, which fails every comparison, where the support is too small."""
    confidence = np.full(inside.shape, np.nan)
    frequent = (inside >= search.least_sum) & (inside > 0)
    return np.asarray(np.divide(inside, total, out=confidence, where=frequent))


def _joined(parts: Sequence[Candidates]) -> Candidates:
    ends = np.cumsum([len(part.confidence) for part in parts])
    itemsets = np.full((ends[-1], max(part.itemsets.shape[1] for part in parts)), -1, dtype=np.intp)
    for end, (own, _) in zip(ends, parts, strict=True):
        itemsets[end - len(own) : end, : own.shape[1]] = own
    return Candidates(itemsets, np.concatenate([part.confidence for part in parts]))


def _refusal(excess: str, search: _Search) -> InputError:
    shallower = f"lower depth from {search.depth}, " if search.depth > 1 else ""
    return InputError(f"farc_hd {excess}; {shallower}raise min_support, or use fewer attributes")
