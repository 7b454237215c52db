"""Twins of `partitions` and `rules` for many rows. Callers have checked the arguments."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from typing import Final, TypeAlias

import numpy as np

from choquet_ref._core.arithmetic import ROUNDING
from choquet_ref._core.arrays import Floats, Ints, row_blocks
from choquet_ref._core.checks import require
from choquet_ref.partitions import Partition
from choquet_ref.rules import Rule

ArrayTNorm: TypeAlias = Callable[[Floats, Floats], Floats]
ArrayRuleWeight: TypeAlias = Callable[[Floats, Floats], Floats]
"""Rule weights from the support of each rule's own class, and of all classes."""

MAX_REGIONS: Final = 100_000
MAX_MATCHING_STEPS: Final = 10**11

_SCORES_PER_CELL: Final = 4  # each class costs a call for each block, so few blocks are quicker


def positions(x: Floats, partitions: Sequence[Partition]) -> Floats:
    """The position of every cell, moved onto a peak or crossing as in `fuzzify`."""
    low, high, labels = np.array([(p.low, p.high, p.labels) for p in partitions], dtype=float).T
    t = (np.clip(x, low, high) - low) / np.where(high > low, high - low, 1) * (labels - 1)
    for i, p in enumerate(partitions):
        if p.peaks:
            peaks, column = np.array(p.peaks, dtype=float), np.clip(x[:, i], low[i], high[i])
            k = np.searchsorted(peaks[1:-1], column, side="right")
            t[:, i] = k + (column - peaks[k]) / np.diff(peaks)[k]
    landmark = np.rint(2 * t) / 2
    np.copyto(t, landmark, where=np.abs(t - landmark) <= float(ROUNDING))
    return np.asarray(t)


def chi_antecedents(x: Floats, partitions: Sequence[Partition]) -> Ints:
    return np.ceil(positions(x, partitions) - 0.5).astype(np.intp)


def matching_blocks(
    x: Floats,
    antecedents: Ints,
    partitions: Sequence[Partition],
    tnorm: ArrayTNorm,
    classes: int = 1,
    in_logs: bool = False,
) -> Iterator[tuple[slice, Floats]]:
    """Equation 2 for a block of rows at a time, as an array of rules by rows.

    Neighbouring antecedents that begin alike share that part of the t-norm's fold, so sorted
    rules cost far less than rules × attributes steps a row. −1 leaves an attribute out. A block
    also has room for a score of each of `classes` in each row. If `in_logs`, the degrees are
    logarithms, and `tnorm` is from `norms.log_function`.
    """
    if (antecedents < 0).any():
        matching = partial(_short_matching, _condition_steps(antecedents), len(antecedents))
    else:
        matching = partial(_full_matching, _prefix_steps(antecedents))
    for block, memberships in _membership_blocks(x, partitions, len(antecedents), classes):
        if in_logs:
            with np.errstate(divide="ignore"):
                logs = np.log(memberships)
            # A rule with no condition is given 1, whose logarithm is 0.
            yield block, np.minimum(matching(logs, tnorm), 0)
        else:
            yield block, matching(memberships, tnorm)


def least_log_matching(x: Floats, partitions: Sequence[Partition], on_logs: ArrayTNorm) -> Floats:
    """For each row, the logarithm of the least positive degree that any rule could have."""
    blocks = (mu for _, mu in _membership_blocks(x, partitions, 1))
    least = np.hstack([(mu + (mu == 0)).min(axis=1) for mu in blocks])
    return log_fold(on_logs, np.log(least))


def log_fold(on_logs: ArrayTNorm, logs: Floats) -> Floats:
    """The t-norm down each column."""
    return np.asarray(logs.sum(axis=0) if on_logs is np.add else reduce(on_logs, logs))


def penalised_certainty_factors(own: Floats, total: Floats) -> Floats:
    return (own - (total - own)) / total


def certainty_factors(own: Floats, total: Floats) -> Floats:
    return own / total


def chi_rules(
    x: Floats,
    y: Ints,
    partitions: Sequence[Partition],
    tnorm: ArrayTNorm = np.multiply,
    rule_weight: ArrayRuleWeight = penalised_certainty_factors,
    on_logs: ArrayTNorm | None = None,
    progress: Callable[[int], None] | None = None,
    class_weights: Floats | None = None,
) -> tuple[Rule, ...]:
    """With `on_logs`, the t-norm on logarithms, no weight is lost to underflow.

    `progress` is called with the number of rows done.
    """
    regions, region_of_row = _distinct_rows(chi_antecedents(x, partitions))
    require_few_regions(regions, x)
    classes, in_logs = int(y.max()) + 1, on_logs is not None
    blocks = matching_blocks(x, regions, partitions, on_logs or tnorm, classes, in_logs)
    support = class_supports(blocks, y, (len(regions), classes), in_logs, progress)
    if class_weights is not None:
        support *= class_weights[:classes]
    total = support.sum(axis=1)
    proposed = np.zeros(support.shape, dtype=bool)
    proposed[region_of_row, y] = True
    region, consequent = np.nonzero(proposed & (total > 0)[:, None])
    weights = rule_weight(support[region, consequent], total[region])
    kept = heaviest_proposals(region, weights)
    antecedents = map(tuple, regions[region[kept]].tolist())
    return tuple(map(Rule, antecedents, consequent[kept].tolist(), weights[kept].tolist()))


def require_few_regions(regions: Ints, x: Floats) -> None:
    require(
        len(regions) <= MAX_REGIONS and len(regions) * x.size <= MAX_MATCHING_STEPS,
        f"{len(x):,} rows in {len(regions):,} fuzzy regions are past the limit of "
        f"{MAX_REGIONS:,} regions and {MAX_MATCHING_STEPS:.0e} rows × regions × attributes; "
        "use fewer labels, attributes or rows",
    )


def class_supports(
    blocks: Iterator[tuple[slice, Floats]],
    y: Ints,
    shape: tuple[int, int],
    are_logs: bool,
    progress: Callable[[int], None] | None = None,
) -> Floats:
    """Regions by classes: the sums of the matching degrees in `blocks`."""
    is_class, support = np.eye(shape[1]), np.zeros(shape)
    # A weight is a ratio, so on logarithms each region's support is in units of its best match.
    units = np.full((shape[0], 1), -1e300)
    for block, degrees in blocks:
        if are_logs:
            before, units = units, np.maximum(units, degrees.max(axis=1, keepdims=True))
            support, degrees = support * np.exp(before - units), np.exp(degrees - units)
        support += degrees @ is_class[y[block]]
        if progress:
            progress(min(block.stop, len(y)))
    return support


def heaviest_proposals(region: Ints, weights: Floats, least: float = float(ROUNDING)) -> Ints:
    """Which proposals `resolve_conflicts` keeps, of those sorted by region and then class."""
    top = np.full(region.max(initial=0) + 1, -np.inf)
    np.maximum.at(top, region, weights)
    rivals = np.flatnonzero(weights >= top[region] - float(ROUNDING))
    first = rivals[np.unique(region[rivals], return_index=True)[1]]
    return np.asarray(first[weights[first] > least])


def _distinct_rows(table: Ints) -> tuple[Ints, Ints]:
    """np.unique(axis=0, return_inverse=True). Each row is one string of bytes, which is quicker."""
    rows = np.ascontiguousarray(table, dtype=">u2").view(f"V{2 * table.shape[1]}").ravel()
    _, first, inverse = np.unique(rows, return_index=True, return_inverse=True)
    return table[first], inverse


def _membership_blocks(
    x: Floats, partitions: Sequence[Partition], rules: int, classes: int = 1
) -> Iterator[tuple[slice, Floats]]:
    """Clause 3.4 for a block of rows at a time, as attributes by labels by rows."""
    k = _peaks(partitions)[:, :, None]
    for block in row_blocks(len(x), max(rules, k.size, classes // _SCORES_PER_CELL)):
        t = np.ascontiguousarray(positions(x[block], partitions).T)[:, None, :]
        yield block, np.maximum(np.minimum(t - (k - 1), (k + 1) - t), 0)


def _peaks(partitions: Sequence[Partition]) -> Floats:
    """The position of each label's peak, as attributes by labels."""
    peaks = np.tile(np.arange(max(p.labels for p in partitions), dtype=float), (len(partitions), 1))
    for row, partition in zip(peaks, partitions, strict=True):
        if partition.shifts:
            row[: partition.labels] += np.array(partition.shifts, dtype=float)
    return peaks


def _full_matching(
    steps: Sequence[tuple[Ints, Ints]], memberships: Floats, tnorm: ArrayTNorm
) -> Floats:
    degrees: Floats = memberships[0][steps[0][1]]
    for membership, (parents, labels) in zip(memberships[1:], steps[1:], strict=True):
        degrees, mu = degrees.take(parents, axis=0), membership.take(labels, axis=0)
        degrees = tnorm(degrees, mu, out=mu) if isinstance(tnorm, np.ufunc) else tnorm(degrees, mu)
    return degrees


def _short_matching(
    steps: Sequence[tuple[Ints, Ints, Ints]], count: int, memberships: Floats, tnorm: ArrayTNorm
) -> Floats:
    degrees = np.ones((count, memberships.shape[2]))
    for j, (rules, attributes, labels) in enumerate(steps):
        condition = memberships[attributes, labels]
        degrees[rules] = tnorm(degrees[rules], condition) if j else condition
    return degrees


def _condition_steps(antecedents: Ints) -> list[tuple[Ints, Ints, Ints]]:
    """For each j, the rules that have a j-th condition, and its attribute and label in each."""
    rules, attributes = np.nonzero(antecedents >= 0)
    place = np.arange(len(rules)) - np.searchsorted(rules, rules)
    chosen = (place == j for j in range(place.max(initial=-1) + 1))
    return [(rules[c], attributes[c], antecedents[rules[c], attributes[c]]) for c in chosen]


def _prefix_steps(antecedents: Ints) -> list[tuple[Ints, Ints]]:
    """For each attribute, the shorter prefix and the label that make up each distinct prefix."""
    starts = np.ones(antecedents.shape, dtype=bool)
    starts[1:, :-1] = np.logical_or.accumulate(antecedents[1:] != antecedents[:-1], axis=1)[:, :-1]
    prefix = np.cumsum(starts, axis=0) - 1
    return [
        (prefix[starts[:, i], i - 1], antecedents[starts[:, i], i])
        for i in range(antecedents.shape[1])
    ]
