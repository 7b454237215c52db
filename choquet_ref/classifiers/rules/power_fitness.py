"""The training accuracy of a whole CHC population at once.

Under the power measure a class's score is Σ_j gap_j · j^q / n^q. The gaps do not depend on q, so
they are found once, and a population then costs one matrix product per class.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np

from choquet_ref._core.arithmetic import ROUNDING
from choquet_ref._core.arrays import Floats, Ints
from choquet_ref._core.checks import require
from choquet_ref.batch.exponent_fitness import gene_exponents, tally, vote_counts
from choquet_ref.batch.frm import fired_descending, gaps
from choquet_ref.frm import GENE_RANGE

MAX_GAPS: Final = 50_000_000

_SCORE_CELLS: Final = 1 << 22  # classes × rows × chromosomes that are scored at once
_MARGIN: Final = 1e-6  # far beyond both rounding and the width of a class tie


@dataclass(frozen=True, eq=False)
class ClassGaps:
    gaps: Floats  # rows by set size
    fired: Ints


@dataclass(frozen=True, eq=False)
class PowerProblem:
    """The training rows whose outcome q can change, and a count of those always right."""

    classes: tuple[ClassGaps, ...]
    y: Ints
    always_right: int
    rows: int
    votes: Floats | None = None  # what each of y counts for, in both counts too; by default 1


def power_problem(
    blocks: Iterable[tuple[slice, Sequence[Floats]]],
    y: Ints,
    fallback: int | None,
    votes: Floats | None = None,
) -> PowerProblem:
    parts, kept, is_right, cells = [], [], np.zeros(len(y), dtype=bool), 0
    for block, associations in blocks:
        # Only a row's ratios matter, and degrees near 1 do not underflow when q is 100.
        strongest = np.max([own.max(axis=0, initial=0) for own in associations], axis=0)
        classes = [_class_gaps(own / np.where(strongest > 0, strongest, 1)) for own in associations]
        is_right[block], undecided = _outcomes(classes, y[block], fallback)
        parts.append([ClassGaps(c.gaps[undecided], c.fired[undecided]) for c in classes])
        kept.append(block.start + undecided)
        cells += sum(c.gaps.size for c in parts[-1])
        require_room(cells)
    joined = tuple(map(_joined, zip(*parts, strict=True)))
    rows = np.concatenate(kept)
    return PowerProblem(joined, y[rows], *vote_counts(is_right, rows, votes))


def require_room(degrees: int) -> None:
    require(
        degrees <= MAX_GAPS,
        f"card_ga would hold over {MAX_GAPS:,} association degrees; "
        "train it on a sample of the rows",
    )


def power_accuracies(problem: PowerProblem, population: Sequence[Sequence[float]]) -> list[float]:
    """The share of training rows that each chromosome classifies correctly."""
    q = gene_exponents(np.array(population)).T
    size = max(1, _SCORE_CELLS // max(1, len(q) * len(problem.y)))
    parts = (q[:, start : start + size] for start in range(0, len(population), size))
    return [accuracy for part in parts for accuracy in _accuracies(problem, part)]


def _accuracies(problem: PowerProblem, q: Floats) -> Floats:
    """For exponents as classes by chromosomes."""
    scores = np.stack([_scores(own, q_k) for own, q_k in zip(problem.classes, q, strict=True)])
    tied_with_best = scores >= scores.max(axis=0) * float(1 - ROUNDING)
    is_earlier = np.arange(len(scores))[:, None, None] < problem.y[:, None]
    right = tied_with_best[problem.y, np.arange(len(problem.y))]
    right &= ~(tied_with_best & is_earlier).any(axis=0)
    return np.asarray((problem.always_right + tally(right.T, problem.votes)) / problem.rows)


def _class_gaps(associations: Floats) -> ClassGaps:
    if not len(associations):
        associations = np.zeros((1, associations.shape[1]))
    descending, fired = fired_descending(associations)
    return ClassGaps(gaps(descending), np.maximum(fired, 1))


def _scores(own: ClassGaps, q: Floats) -> Floats:
    """Rows by exponents."""
    width = own.gaps.shape[1]
    # Centring j on √width keeps j^100 within the range of a double.
    powers = np.exp(np.log(np.arange(1, width + 1) / np.sqrt(width))[:, None] * q)
    scores: Floats = own.gaps @ powers
    scores /= powers[own.fired - 1]
    return scores


def _outcomes(classes: Sequence[ClassGaps], y: Ints, fallback: int | None) -> tuple[Ints, Ints]:
    """Which rows are right for every q, and the indices of those that depend on q.

    A score falls as q rises, so its values at the two ends of the gene range bound it.
    """
    ends = gene_exponents(np.array(GENE_RANGE))
    highest, lowest = np.stack([_scores(own, ends) for own in classes]).transpose(2, 0, 1)
    is_own = np.arange(len(classes))[:, None] == y
    own_highest, rival_highest = (highest * is_own).max(axis=0), (highest * ~is_own).max(axis=0)
    own_lowest, rival_lowest = (lowest * is_own).max(axis=0), (lowest * ~is_own).max(axis=0)
    right = own_lowest > rival_highest * (1 + _MARGIN)
    wrong = own_highest * (1 + _MARGIN) <= rival_lowest
    right_by_fallback = (highest.max(axis=0) == 0) & (y == (-1 if fallback is None else fallback))
    return right | right_by_fallback, np.flatnonzero(~right & ~wrong)


def _joined(parts: Sequence[ClassGaps]) -> ClassGaps:
    fired = np.concatenate([part.fired for part in parts])
    width = int(fired.max(initial=1))
    trimmed = [part.gaps[:, :width] for part in parts]
    padded = [np.pad(part, ((0, 0), (0, width - part.shape[1]))) for part in trimmed]
    return ClassGaps(np.concatenate(padded), fired)
