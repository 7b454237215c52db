"""The fitness of FARC-HD's stage 3 (clause 14.9), for many chromosomes at once.

Two shortcuts save time, and neither changes the course of a search:

- Most children are worse than every parent, and are dropped whatever their exact fitness. So the
  rows that were often wrong come first, and a child is given up once it has lost too many.
- Sums of products are first found in single precision, whose error is bounded. Only the rows that
  this leaves in doubt are scored again.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np

from choquet_ref._core.arithmetic import ROUNDING
from choquet_ref._core.arrays import Floats, Ints
from choquet_ref.batch.exponent_fitness import gene_exponents
from choquet_ref.batch.farc_hd import scoring
from choquet_ref.batch.frm import soundness_degrees
from choquet_ref.batch.norms import array_function
from choquet_ref.batch.rule_base import Reasoning, RuleBase, largest_class
from choquet_ref.batch.rules import ArrayTNorm, positions
from choquet_ref.ga.chc_driver import Contest
from choquet_ref.ga.population import Individual
from choquet_ref.variants.methods import AC

_BLOCK: Final = 8192  # chromosomes × rows that are scored at once
_MEMORY: Final = 0.9  # the share of a row's hardness that outlasts a generation
_TIED: Final = float(1 - ROUNDING)
_SINGLE_ROUNDING: Final = 2.0**-24
_SINGLE_DEPTH: Final = 4  # a longer product could underflow in single precision


class _Precision(NamedTuple):
    dtype: type
    excess: float  # is added to each membership, so that none which is positive rounds to 0
    error: float  # of the difference between two scores


_DOUBLE: Final = _Precision(np.float64, 0, 0)


@dataclass(frozen=True, eq=False)
class TuningProblem:
    """A chromosome is a gene for each tuned label, perhaps one for each class, and the switches."""

    reasoning: Reasoning  # with exponents only if they are given, and so are no genes
    tnorm: ArrayTNorm
    columns: Ints  # for each item that a rule uses: its row of `positions`,
    labels: Ints  # its label,
    genes: Ints  # and its gene, or −1 if it is not tuned
    itemsets: Ints  # rules by conditions: indices of items, and then −1
    weights: Floats
    is_of_class: Floats  # rules by classes
    has_rows: Floats  # 1 for each class that has any
    positions: Floats  # attributes by distinct rows
    y: Ints
    repeats: Floats  # the votes of all the copies of each distinct row
    rows_per_vote: float
    precision: _Precision  # of the first try
    size_penalty: float
    coverage_penalty: float


class _Generation(NamedTuple):
    """Chromosomes decoded, without the rules that none selects. The longest rules come first."""

    columns: Ints
    peaks: Floats  # labels by chromosomes
    steps: list[Ints]  # as `matching_degrees` takes them
    members: list[Ints]  # each class's rules, in the order of the rule base
    weights: list[Floats]  # each class's rules by chromosomes, and 0 where one is switched off
    exponents: Floats  # classes by chromosomes, if the method has them
    scratch: Floats  # fresh arrays of this size would cost more than the arithmetic does


def tuning_problem(
    base: RuleBase,
    reasoning: Reasoning,
    x: Floats,
    y: Ints,
    tuned: Sequence[tuple[int, int]],
    penalties: tuple[float, float],
    votes: Floats | None = None,
) -> TuningProblem:
    """`tuned` is the (attribute, label) of each lateral gene."""
    itemsets = [[(i, k) for i, k in enumerate(r.antecedent) if k is not None] for r in base.rules]
    items = {item: j for j, item in enumerate(sorted({item for s in itemsets for item in s}))}
    gene_of, depth = {item: g for g, item in enumerate(tuned)}, max(map(len, itemsets))
    used, columns = np.unique([i for i, _ in items], return_inverse=True)
    t = positions(x[:, used], [base.partitions[i] for i in used])
    rows = np.column_stack([y, t])
    distinct, first, copies = np.unique(rows, axis=0, return_index=True, return_counts=True)
    repeats: Floats = np.multiply(copies, 1 if votes is None else votes[first], dtype=float)
    tnorm = array_function(base.tnorm)
    is_plain = reasoning.method is AC and tnorm is np.multiply and depth <= _SINGLE_DEPTH
    return TuningProblem(
        reasoning,
        tnorm,
        columns,
        np.array([k for _, k in items]),
        np.array([gene_of.get(item, -1) for item in items]),
        np.array([[items[item] for item in s] + [-1] * (depth - len(s)) for s in itemsets]),
        np.array([rule.weight for rule in base.rules], dtype=float),
        np.eye(base.classes)[[rule.consequent for rule in base.rules]],
        np.sign(np.bincount(y, minlength=base.classes), dtype=float),
        np.ascontiguousarray(distinct[:, 1:].T),
        distinct[:, 0].astype(np.intp),
        repeats,
        len(y) / repeats.sum(),
        _single_precision(base, depth) if is_plain else _DOUBLE,
        *penalties,
    )


def fitnesses(problem: TuningProblem, chromosomes: Sequence[Floats]) -> list[float]:
    return _fitnesses(problem, np.array(chromosomes), np.arange(len(problem.y)), -np.inf)[0]


def contest_for(problem: TuningProblem) -> Contest:
    """As `fitnesses`, but only an upper bound for a child that cannot beat the last individual."""
    hardness = np.zeros(len(problem.y))  # it orders the rows, and so affects nothing but speed

    def contest(parents: Sequence[Individual[Floats]], children: Sequence[Floats]) -> list[float]:
        nonlocal hardness
        # Small whole numbers sort many times faster than floats.
        rows = np.argsort(~(255 * np.sqrt(hardness)).astype(np.uint8), kind="stable")
        fitness, missed = _fitnesses(problem, np.array(children), rows, parents[-1].fitness)
        hardness = _MEMORY * hardness + (1 - _MEMORY) * missed
        return fitness

    return contest


def _single_precision(base: RuleBase, depth: int) -> _Precision:
    """A position and a peak are below L, so rounding moves a membership by less than 2L + 4 units.

    With the excess that is twice as much. It adds up over a rule's conditions and a class's r
    rules, whose sum is rounded r times. The bound is for two scores, with a little to spare.
    """
    excess = (2 * max(p.labels for p in base.partitions) + 4) * _SINGLE_ROUNDING
    r = largest_class(base)
    return _Precision(
        np.float32, excess, 2.1 * r * (2 * depth * excess + (r + 7) * _SINGLE_ROUNDING)
    )


def _fitnesses(
    problem: TuningProblem, genes: Floats, rows: Ints, floor: float
) -> tuple[list[float], Floats]:
    """Also, for each row, the share of the chromosomes tried on it that got it wrong."""
    R, N, generation = len(problem.weights), problem.repeats.sum(), _decoded(problem, genes)
    ruleless = (genes[:, -R:] @ problem.is_of_class == 0) @ problem.has_rows
    size_cost = problem.size_penalty * (R / (R - genes[:, -R:].sum(axis=1) + 1))
    # Each chromosome's counts of wrong and uncovered rows, and the part to be counted again.
    lost, unsettled = np.zeros((2, 2, len(genes)))
    alive, missed, doubtful = np.arange(len(genes)), np.zeros(len(rows)), rows[:0]
    precision = problem.precision
    while True:
        left_out = problem.coverage_penalty * (lost[1] * problem.rows_per_vote + ruleless)
        fitness = 100 * (N - lost[0]) / N - size_cost - left_out
        alive = alive[fitness[alive] > floor]
        if not len(rows) and len(doubtful):
            rows, doubtful, precision = doubtful, rows, _DOUBLE
            lost[:, alive] -= unsettled[:, alive]
        if not (len(alive) and len(rows)):
            return fitness.tolist(), missed
        size = max(1, _BLOCK // len(alive))
        block, rows = rows[:size], rows[size:]
        scores = _scores(problem, generation, alive, block, precision)
        losses, close = _losses(scores, problem.y[block], precision.error)
        lost[:, alive] += losses @ problem.repeats[block]
        missed[block] = np.full(len(alive), 1 / len(alive)) @ losses[0]
        if len(close):
            doubtful = np.concatenate([doubtful, block[close]])
            unsettled[:, alive] += losses[..., close] @ problem.repeats[block[close]]


def _decoded(problem: TuningProblem, genes: Floats) -> _Generation:
    R, K = len(problem.weights), len(problem.has_rows)
    weights = (genes[:, -R:] * problem.weights).T
    chosen = np.flatnonzero(weights.any(axis=1))
    order = scoring.longest_first(problem.itemsets[chosen])
    steps = scoring.steps_of(problem.itemsets[chosen[order]])
    items = np.flatnonzero(np.bincount(np.concatenate(steps)))
    shifts = (genes[:, problem.genes[items]] - 0.5) * (problem.genes[items] >= 0)
    place, of_class = np.argsort(order), problem.is_of_class[chosen].T > 0
    given = np.tile(problem.reasoning.exponents, (len(genes), 1))
    return _Generation(
        problem.columns[items],
        (problem.labels[items] + shifts).T,
        [np.searchsorted(items, step) for step in steps],
        [place[own] for own in of_class],
        [weights[chosen[own]] for own in of_class],
        (given if given.size else gene_exponents(genes[:, -K - R : -R])).T,
        np.empty((len(items) + 2 * len(chosen)) * max(_BLOCK, len(genes))),
    )


def _scores(
    problem: TuningProblem, generation: _Generation, alive: Ints, rows: Ints, precision: _Precision
) -> Floats:
    """Classes by chromosomes by rows."""
    reasoning, shape = problem.reasoning, (len(alive), len(rows))
    labels, rules = len(generation.peaks), len(generation.steps[0])
    scratch: Floats = np.ndarray((labels + 2 * rules, *shape), precision.dtype, generation.scratch)
    t, peaks = problem.positions.take(rows, axis=1)[generation.columns], generation.peaks[:, alive]
    mu = scoring.shifted_memberships(t, peaks, precision.excess, scratch[:labels])
    degrees = scoring.matching_degrees(mu, generation.steps, problem.tnorm, scratch[labels:])
    scores = np.zeros((len(problem.has_rows), *shape), scratch.dtype)
    for k, members in enumerate(generation.members):
        if not len(members):
            continue
        b = degrees.take(members, 0, scratch[labels + rules :][: len(members)], mode="clip")
        weights = generation.weights[k][:, alive].astype(b.dtype)
        if reasoning.method is AC:
            np.matmul(weights.T[:, None], b.swapaxes(0, 1), out=scores[k][:, None])
            continue
        b *= weights[..., None]
        if reasoning.method.reads_q:
            scores[k] = scoring.power_scores(b, generation.exponents[k, alive], reasoning.integral)
        else:
            how = reasoning.method, 1.0, np.array(reasoning.weights), reasoning.integral
            scores[k] = soundness_degrees(b.reshape(len(b), -1), *how).reshape(shape)
    return scores


def _losses(scores: Floats, y: Ints, error: float) -> tuple[Floats, Ints]:
    """Where a row is surely wrong and surely uncovered, and the rows that `error` leaves open."""
    best, k = scores.max(axis=0), np.arange(len(scores))[:, None, None]
    tied, uncovered = scores >= best * _TIED - error, best == 0
    own = tied & (k == y).repeat(len(best), axis=1)
    right = own.any(axis=0) > uncovered
    shared = right & (tied ^ own).any(axis=0)
    close = np.flatnonzero(shared.any(axis=0))
    if len(close) and not error:
        right, close = right & ~(tied & (k < y)).any(axis=0), close[:0]
    return np.array([~right, uncovered]).astype(float), close
