"""The fitness of `card_ga`: the training accuracy of a whole CHC population at once.

A class's score depends on one gene only, so it can be bounded between the points of a grid of
genes: by its values there if the terms rise with m, and by interval arithmetic otherwise. The
bounds settle nearly every row of a chromosome, and only the rest are integrated. So it is exact.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import partial
from itertools import pairwise
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from choquet_ref._core.arrays import Floats, Ints, read_only, row_blocks
from choquet_ref._core.checks import require
from choquet_ref.batch import rule_base
from choquet_ref.batch.choquet_form import (
    CHOQUET,
    Levels,
    fired_levels,
    gains_and_losses,
    level_scores,
)
from choquet_ref.batch.intervals import Interval, interval
from choquet_ref.batch.rule_base import Reasoning, RuleBase, decisions
from choquet_ref.batch.user_functions import require_unmixed
from choquet_ref.frm import GENE_RANGE, gene_exponent
from choquet_ref.ga.chc_operators import Chromosome
from choquet_ref.ga.population import Fitness
from choquet_ref.integrals import choquet
from choquet_ref.variants.integrals import ChoquetLike, Integral
from choquet_ref.variants.user_functions import UserFunction, unwrapped

# The positive ones of the rows that q may decide; for an integral that has no terms, all of them.
MAX_DEGREES: Final = 50_000_000

_MAX_BOUNDS: Final = 1 << 22  # grid intervals × classes × rows
_MAX_INTERVALS: Final = 512
_EVALUATIONS_PER_INTERVAL: Final = 40  # a finer grid would cost more than it saves

# Ties go to the earlier class, and are 1e-9 wide. These lie on either side of that width.
_CLEARLY_ABOVE: Final = 1 + 1e-6
_AT_LEAST_TIED: Final = 1 - 1e-13

_UNBOUNDED: Final = 1e300


_Blocks: TypeAlias = Iterable[tuple[slice, Sequence[Floats]]]  # as from `association_blocks`


@dataclass(frozen=True, eq=False)
class IntegralProblem:
    """The training rows whose outcome may depend on q, and a count of those always right."""

    integral: ChoquetLike
    levels: Levels  # one integral for each row of class 0, then of class 1, …
    y: Ints  # ascending
    grid: Floats
    own: tuple[Floats, ...]  # for each class: intervals by (lower, upper) by its own rows
    rival: Floats  # classes by intervals by (lower, upper) by rows: what the own score must pass
    fallback: int | None
    always_right: int
    rows: int
    votes: Floats  # what each of y counts for, in both counts too


def integral_problem(
    blocks: _Blocks,
    y: Ints,
    fallback: int | None,
    integral: Integral,
    evaluations: int,
    votes: Floats | None = None,
) -> IntegralProblem:
    terms = integral if isinstance(integral, ChoquetLike) else CHOQUET
    classes, levels, rows, right = _open_rows(blocks, y, fallback, terms)
    room = _MAX_BOUNDS // max(1, len(levels.counts))
    affordable = min(evaluations // _EVALUATIONS_PER_INTERVAL, room)
    grid = np.linspace(*GENE_RANGE, 1 + min(max(affordable, 1), _MAX_INTERVALS))
    bounds = _bounds(terms, levels, grid, classes)
    counted = np.ones(len(y)) if votes is None else votes
    return IntegralProblem(
        integral=terms,
        levels=levels,
        y=y[rows],
        grid=grid,
        own=tuple(np.compress(y[rows] == k, bounds[k], axis=-1) for k in range(classes)),
        rival=_rival_bounds(bounds, y[rows], fallback),
        fallback=fallback,
        always_right=int(counted[right].sum()),
        rows=int(counted.sum()),
        votes=counted[rows],
    )


def integral_accuracies(
    problem: IntegralProblem, population: Sequence[Sequence[float]]
) -> list[float]:
    """The share of training rows that each chromosome classifies correctly."""
    genes = np.array(population)
    blocks = row_blocks(len(genes), 2 * len(problem.y))
    right = np.concatenate([_right_counts(problem, genes[block]) for block in blocks])
    return list(((problem.always_right + right) / problem.rows).tolist())


def _right_counts(problem: IntegralProblem, genes: Floats) -> Floats:
    intervals = np.searchsorted(problem.grid[1:-1], genes).T
    own = np.concatenate([b.take(i, 0) for b, i in zip(problem.own, intervals, strict=True)], -1)
    rival = problem.rival[0].take(intervals[0], 0)
    for bounds, chosen in zip(problem.rival[1:], intervals[1:], strict=True):
        np.maximum(rival, bounds.take(chosen, 0), out=rival)
    right, wrong = _verdicts(own, rival)
    chromosome, row = np.divmod(np.flatnonzero(right == wrong), max(1, len(problem.y)))
    q = gene_exponents(genes)
    for block in row_blocks(len(row), len(problem.levels.value) // max(1, len(problem.y))):
        winners = decisions(_scores(problem, row[block], q[chromosome[block]]), problem.fallback)
        right[chromosome[block], row[block]] = winners == problem.y[row[block]]
    return np.asarray(right @ problem.votes)


def _scores(problem: IntegralProblem, rows: Ints, q: Floats) -> Floats:
    """Rows by classes, each row with its own exponents."""
    chosen = rows[:, None] + np.arange(q.shape[1]) * len(problem.y)
    levels = _chosen_levels(problem.levels, chosen.ravel())
    m = levels.share ** np.repeat(q.ravel(), levels.counts)
    # The classes of a row are compared next, which is quicker by columns.
    return np.asfortranarray(level_scores(problem.integral, levels, m).reshape(q.shape))


def _verdicts(own: Floats, rival: Floats) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which rows are surely right and surely wrong, from (lower, upper) bounds by rows."""
    return own[..., 0, :] > rival[..., 1, :], own[..., 1, :] <= rival[..., 0, :]


def _bounds(integral: ChoquetLike, levels: Levels, grid: Floats, classes: int) -> Floats:
    """The scores between grid points: classes by intervals by (lower, upper) by rows."""
    shares = np.unique(levels.share)
    share_of_level = np.searchsorted(shares, levels.share)
    measures = ((shares**q)[share_of_level] for q in gene_exponents(grid))
    bounds = np.empty((classes, len(grid) - 1, 2, len(levels.counts) // classes))
    if integral.rises_with_m:
        # m falls as the gene rises.
        steps = pairwise(gains_and_losses(integral, levels, m) for m in measures)
        found = ((g_1 - l_0, g_0 - l_1) for (g_0, l_0), (g_1, l_1) in steps)
    else:
        found = (_interval_bounds(integral, levels, Interval(b, a)) for a, b in pairwise(measures))
    for i, (low, high) in enumerate(found):
        bounds[:, i, 0], bounds[:, i, 1] = low.reshape(classes, -1), high.reshape(classes, -1)
    return np.clip(bounds, 0, 1 if integral.is_capped else _UNBOUNDED, out=bounds)


def _interval_bounds(integral: ChoquetLike, levels: Levels, m: Interval) -> tuple[Floats, Floats]:
    starts = levels.starts
    low, high = np.full((2, len(starts)), np.nan)
    if not (integral.minus or integral.takes_maximum or integral.starts_bare):
        if isinstance(integral.term, UserFunction):
            require_unmixed(integral.term, levels.previous, levels.value, m.high)
        # A term that uses more than intervals offer gets no bounds, and every row is integrated.
        with np.errstate(all="ignore"), suppress(Exception):
            previous, value = read_only(levels.previous), read_only(levels.value)
            terms = interval(unwrapped(integral.term)(previous, value, m, *integral.functions))
            low, high = (np.add.reduceat(t, starts, dtype=float) for t in (terms.low, terms.high))
    # A score that is surely negative, or may not be a number, is left for the search to report.
    known, fires = (low > -np.inf) & (high >= 0) & (high < np.inf), levels.value[starts] > 0
    return np.where(known & fires, low, 0), np.where(known, high, _UNBOUNDED) * fires


def _rival_bounds(bounds: Floats, y: Ints, fallback: int | None) -> Floats:
    """Bounds on the score that a row's own class needs to beat each other class, in place."""
    k = np.arange(len(bounds))[:, None]
    lower = np.select([k < y, k > y], [1 / _AT_LEAST_TIED, 1 / _CLEARLY_ABOVE])
    upper = np.select([k < y, k > y], [_CLEARLY_ABOVE, _AT_LEAST_TIED])
    bounds *= np.stack([lower, upper], axis=1)[:, None]
    if fallback is not None:
        # The fallback class wins even with a score of 0, if no other has more.
        bounds[:, :, 0][(bounds[:, :, 0] == 0) & (y == fallback)] = -1
    return bounds


def _open_rows(
    blocks: _Blocks, y: Ints, fallback: int | None, integral: ChoquetLike
) -> tuple[int, Levels, Ints, NDArray[np.bool_]]:
    """The number of classes; the rows that q may decide, by class; and which are always right."""
    parts, owners, is_right, held = [], [], np.zeros(len(y), dtype=bool), 0
    for block, associations in blocks:
        classes, own, rows = len(associations), y[block], np.arange(len(y))[block]
        levels = _joined([fired_levels(b, settles=integral is not CHOQUET) for b in associations])
        ends = _bounds(integral, levels, np.array(GENE_RANGE), classes)
        rival = _rival_bounds(ends.copy(), own, fallback).max(axis=0)[0]
        right, wrong = _verdicts(ends[own, 0, :, np.arange(len(own))].T, rival)
        if fallback is not None:
            right |= (own == fallback) & (ends[:, 0, 1].max(axis=0) == 0)
        is_right[block], kept = right, np.flatnonzero(~right & ~wrong)
        chosen = kept[:, None] + np.arange(classes) * len(own)
        parts.append(_chosen_levels(levels, chosen.ravel()))
        owners.append(rows[kept])
        held += len(parts[-1].value)
        _require_room(held)
    rows, levels = np.concatenate(owners), _joined(parts)
    parts.clear()
    order = np.argsort(y[rows], kind="stable")
    chosen = (np.arange(classes)[:, None] + order * classes).ravel()
    return classes, _chosen_levels(levels, chosen), rows[order], is_right


def _require_room(degrees: int) -> None:
    require(
        degrees <= MAX_DEGREES,
        f"card_ga would hold over {MAX_DEGREES:,} association degrees; "
        "train it on a sample of the rows",
    )


def _joined(parts: Sequence[Levels]) -> Levels:
    columns = ([getattr(part, field.name) for part in parts] for field in fields(Levels))
    return Levels(*map(np.concatenate, columns))


def _chosen_levels(levels: Levels, chosen: Ints) -> Levels:
    counts = levels.counts[chosen]
    offsets = levels.starts[chosen] - (np.cumsum(counts) - counts)
    index = np.repeat(offsets, counts) + np.arange(counts.sum())
    return Levels(levels.previous[index], levels.value[index], levels.share[index], counts)


def gene_exponents(genes: Floats) -> Floats:
    return np.where(genes <= 1, genes, 1 / (2 - genes))


def training_accuracies(
    base: RuleBase,
    reasoning: Reasoning,
    x: Floats,
    y: Ints,
    evaluations: int,
    votes: Floats | None = None,
) -> Fitness[Chromosome]:
    """The fitness, in the fastest form that the integral allows."""
    integral = reasoning.integral
    blocks = rule_base.association_blocks(base, x, integral)
    if integral is choquet or isinstance(integral, ChoquetLike):
        problem = integral_problem(blocks, y, reasoning.fallback, integral, evaluations, votes)
        return partial(integral_accuracies, problem)
    _require_room(len(base.rules) * len(y))
    held = [associations for _, associations in blocks]

    def accuracy(genes: Chromosome) -> float:
        tuned = with_genes(reasoning, genes)
        scores = np.vstack([rule_base.block_scores(tuned, associations) for associations in held])
        return float(np.average(decisions(scores, reasoning.fallback) == y, weights=votes))

    return lambda population: list(map(accuracy, population))


def with_genes(reasoning: Reasoning, genes: Chromosome) -> Reasoning:
    return replace(reasoning, exponents=tuple(float(gene_exponent(gene)) for gene in genes))
