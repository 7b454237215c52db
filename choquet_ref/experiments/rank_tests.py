"""Friedman aligned ranks and Holm (Barrenechea et al. 2013, Section 4.3), and Wilcoxon's test.

A table of results has a row for each data set and a column for each method. Higher is better.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any, Final, NamedTuple, TypeAlias

import numpy as np

from choquet_ref._core import checks
from choquet_ref._core.arithmetic import ROUNDING, Number
from choquet_ref._core.checks import require

Results: TypeAlias = Sequence[Sequence[Number]]
"""A row for each data set and a column for each method. Higher is better."""


MAX_FREEDOM: Final = 10**6
MAX_PAIRS: Final = 500
"""Wilcoxon's exact distribution takes about n³ steps."""


class SignedRanks(NamedTuple):
    """Wilcoxon's rank sums for the first and the second of two methods, and its p-value."""

    plus: Fraction
    minus: Fraction
    p_value: Fraction


@dataclass(frozen=True)
class Ranking:
    """The aligned-ranks test, and Holm's test of the best-ranked label against each other."""

    mean_ranks: Mapping[str, float]
    statistic: float
    p_value: float
    best: str
    adjusted_p_values: Mapping[str, float]


def aligned_ranks(results: Results) -> tuple[tuple[Fraction, ...], ...]:
    """The rank of each cell's lead over its row's mean, 1 being the greatest (clause 12.3)."""
    table = _table(results)
    means = [Fraction(sum(row), len(row)) for row in table]
    leads = [x - mean for row, mean in zip(table, means, strict=True) for x in row]
    k = len(table[0])
    ties = [tie for row in table for tie in [ROUNDING * max(map(abs, row))] * k]
    ranks = _descending_ranks(leads, ties)
    return tuple(tuple(ranks[i : i + k]) for i in range(0, len(ranks), k))


def mean_aligned_ranks(results: Results) -> tuple[Fraction, ...]:
    """Each method's mean rank. The lowest is the best."""
    ranks = aligned_ranks(results)
    return tuple(Fraction(sum(column), len(ranks)) for column in zip(*ranks, strict=True))


def aligned_ranks_statistic(results: Results) -> Fraction:
    """T, which is about chi-square with k − 1 degrees of freedom (clause 12.4)."""
    ranks = aligned_ranks(results)
    n, k = len(ranks), len(ranks[0])
    method_squares = sum(sum(column) ** 2 for column in zip(*ranks, strict=True))
    set_squares = sum(sum(row) ** 2 for row in ranks)
    between = method_squares - Fraction(k * n**2 * (k * n + 1) ** 2, 4)
    within = Fraction(k * n * (k * n + 1) * (2 * k * n + 1), 6) - Fraction(set_squares, k)
    return (k - 1) * between / within


def chi_square_tail(x: Number, freedom: int) -> float:
    """P(X ≥ x) for a chi-square variable X (clause 12.5)."""
    h = float(min(checks.non_negative("x", [x])[0], 1e308)) / 2
    odd = checks.whole("freedom", freedom, 1, MAX_FREEDOM) % 2
    if h == 0:
        return 1.0
    powers = (j + odd / 2 for j in range(freedom // 2))
    terms = (math.exp(a * math.log(h) - h - math.lgamma(a + 1)) for a in powers)
    return min(1.0, odd * math.erfc(math.sqrt(h)) + math.fsum(terms))


def control_p_values(results: Results, control: int) -> tuple[float, ...]:
    """Two-sided p-values of each other method against `control`, in order (clause 12.6)."""
    ranks = mean_aligned_ranks(results)
    n, k = len(results), len(ranks)
    control = checks.whole("control", control, 0, k - 1)
    standard_error = math.sqrt(k * (n * k + 1) / 6)
    z = [abs(rank - ranks[control]) / standard_error for rank in ranks]
    return tuple(math.erfc(z[j] / math.sqrt(2)) for j in range(k) if j != control)


def holm(p_values: Sequence[Number]) -> tuple[Number, ...]:
    """Holm's adjusted p-values, in the order given (clause 12.7)."""
    p = checks.degrees("p_values", p_values)
    ascending = sorted(range(len(p)), key=lambda j: p[j])
    scaled = (min((len(p) - i) * p[j], type(p[j])(1)) for i, j in enumerate(ascending))
    adjusted = dict(zip(ascending, accumulate(scaled, max), strict=True))
    return tuple(adjusted[j] for j in range(len(p)))


def ranking(results: Results, labels: Sequence[str]) -> Ranking:
    ranks, statistic = mean_aligned_ranks(results), aligned_ranks_statistic(results)
    best = ranks.index(min(ranks))
    others = [label for j, label in enumerate(labels) if j != best]
    adjusted = map(float, holm(control_p_values(results, best)))
    return Ranking(
        mean_ranks=dict(zip(labels, map(float, ranks), strict=True)),
        statistic=float(statistic),
        p_value=chi_square_tail(statistic, len(labels) - 1),
        best=labels[best],
        adjusted_p_values=dict(zip(others, adjusted, strict=True)),
    )


def wilcoxon(x: Sequence[Number], y: Sequence[Number]) -> SignedRanks:
    """Wilcoxon's signed-rank test of two methods' results on the same sets (clause 12.8).

    The differences x − y are ranked by size. Those that are 0 give half their rank to each side.
    The p-value is two-sided and exact, with ties too.
    """
    return signed_ranks(x, y, object)


def signed_ranks(x: Sequence[Number], y: Sequence[Number], dtype: type) -> SignedRanks:
    """Counting in `float` is far quicker: exact up to 53 pairs, and then right to 13 digits."""
    x, y = checks.numbers("x", x), checks.numbers("y", y)
    checks.same_length(x=x, y=y)
    checks.whole("the number of pairs", len(x), 1, MAX_PAIRS)
    pairs = [(Fraction(a), Fraction(b)) for a, b in zip(x, y, strict=True)]
    ties = [ROUNDING * max(abs(a), abs(b)) for a, b in pairs]
    d = [
        a - b if abs(a - b) > tie else Fraction(0) for (a, b), tie in zip(pairs, ties, strict=True)
    ]
    ranks = _descending_ranks([-abs(d_i) for d_i in d], ties)
    wins = [r for r, d_i in zip(ranks, d, strict=True) if d_i > 0]
    losses = [r for r, d_i in zip(ranks, d, strict=True) if d_i < 0]
    shared = Fraction(sum(ranks) - sum(wins) - sum(losses), 2)
    tail = _share_of_signs(wins + losses, min(sum(wins), sum(losses)), dtype)
    return SignedRanks(sum(wins) + shared, sum(losses) + shared, min(2 * tail, Fraction(1)))


def _share_of_signs(ranks: Sequence[Fraction], at_most: Fraction | int, dtype: type) -> Fraction:
    """The share of the subsets of `ranks` whose sum is at most `at_most`."""
    # By twice the sum, since a rank may end in a half.
    counts: Any = np.array([1] + [0] * int(2 * at_most), dtype)
    for step in (int(2 * rank) for rank in ranks):
        counts[step:] = counts[step:] + counts[:-step]
    return Fraction(int(counts.sum()), 2 ** len(ranks))


def _table(results: Results) -> list[list[Fraction]]:
    rows = enumerate(checks.sequence("results", results))
    table = [[Fraction(x) for x in checks.numbers(f"results[{i}]", row)] for i, row in rows]
    require(table and len(table[0]) >= 2, "results needs at least one data set and two methods")
    require(len(set(map(len, table))) == 1, "every row of results must have the same length")
    return table


def _descending_ranks(values: Sequence[Fraction], ties: Sequence[Fraction]) -> list[Fraction]:
    """Neighbours within the wider of their `ties` share the mean of their places."""
    order = sorted(range(len(values)), key=lambda i: -values[i])
    apart = (values[a] - values[b] > max(ties[a], ties[b]) for a, b in pairwise(order))
    breaks = [place for place, is_apart in enumerate(apart, 1) if is_apart]
    rank = {
        i: Fraction(start + 1 + stop, 2)
        for start, stop in pairwise([0, *breaks, len(order)])
        for i in order[start:stop]
    }
    return [rank[i] for i in range(len(values))]
