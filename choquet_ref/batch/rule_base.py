"""A rule base: how strongly its rules fire, and its class scores, a block of rows at a time.

No degree is lost to underflow (clause 13.6). A row with a degree too small for a double is deep.
Its degrees are found as logarithms, and lifted by one power of ten, which keeps its class.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np

from choquet_ref._core.arithmetic import ROUNDING
from choquet_ref._core.arrays import Floats, Ints
from choquet_ref.batch.frm import soundness_degrees, winning_classes
from choquet_ref.batch.norms import (
    DECADE,
    FLOOR,
    array_function,
    log_function,
    may_underflow,
    squeezed,
)
from choquet_ref.batch.rules import least_log_matching, matching_blocks
from choquet_ref.integrals import choquet
from choquet_ref.norms import TNorm
from choquet_ref.partitions import Partition
from choquet_ref.rules import Rule, label_row
from choquet_ref.variants.integrals import Integral
from choquet_ref.variants.methods import Method

_LEAST_MEMBERSHIP: Final = float(ROUNDING) / 2  # clause 3.4 turns anything less into 0
_LEAST_SHIFTED_MEMBERSHIP: Final = 1e-25
_HIGHER_FLOOR: Final = FLOOR + 20 * DECADE
_FURTHER_LIFT: Final = 100


@dataclass(frozen=True)
class RuleBase:
    """Rules over the labels of `partitions`, for `classes` classes, however they were learned."""

    partitions: tuple[Partition, ...]
    rules: tuple[Rule, ...]
    classes: int
    tnorm: TNorm  # from `reasoning_tnorm`


def antecedent_table(base: RuleBase) -> Ints:
    """Rules by attributes, with −1 where a rule leaves an attribute out."""
    rows = list(map(label_row, base.rules))
    return np.array(rows, dtype=np.intp).reshape(-1, len(base.partitions))


def matching_degrees(
    base: RuleBase, x: Floats, antecedents: Ints | None = None
) -> Iterator[tuple[slice, Floats]]:
    """Equation 2 for a block of rows at a time, as rules by rows, in doubles that may underflow."""
    table = antecedent_table(base) if antecedents is None else antecedents
    return matching_blocks(x, table, base.partitions, array_function(base.tnorm), base.classes)


def largest_class(base: RuleBase) -> int:
    """The most rules of one class that can fire."""
    return max(Counter(rule.consequent for rule in base.rules).values(), default=1)


@dataclass(frozen=True, eq=False)
class Associations:
    """Equation 3 for a block of rows."""

    block: slice
    degrees: Floats  # rules by rows, as doubles
    deep: Ints  # the rows of the block in which those underflow
    logs: Floats  # rules by deep rows


def exact_associations(base: RuleBase, x: Floats) -> Iterator[Associations]:
    weights = np.array([rule.weight for rule in base.rules], dtype=float)[:, None]
    weakest, on_logs = weights[weights > 0].min(initial=1), log_function(base.tnorm)
    antecedents = antecedent_table(base)
    conditions = int((antecedents >= 0).sum(axis=1).max(initial=0))
    is_shifted = any(partition.shifts for partition in base.partitions)
    least = _LEAST_SHIFTED_MEMBERSHIP if is_shifted else _LEAST_MEMBERSHIP
    is_at_risk = may_underflow(on_logs, least, conditions, weakest)
    for block, degrees in matching_degrees(base, x, antecedents):
        degrees *= weights
        deep, logs = np.empty(0, dtype=np.intp), degrees[:, :0]
        if is_at_risk:
            bounds = least_log_matching(x[block], base.partitions, on_logs)
            deep = np.flatnonzero(bounds + np.log(weakest) < FLOOR)
        if len(deep):
            rows = x[block][deep]
            parts = matching_blocks(rows, antecedents, base.partitions, on_logs, in_logs=True)
            with np.errstate(divide="ignore"):
                logs = np.hstack([part for _, part in parts]) + np.log(weights)
                is_lost = (logs < FLOOR) & (logs > -np.inf)
                logs = np.where(is_lost, logs, np.log(degrees[:, deep]))
            deep, logs = deep[is_lost.any(axis=0)], logs[:, is_lost.any(axis=0)]
        yield Associations(block, degrees, deep, logs)


def association_blocks(
    base: RuleBase, x: Floats, integral: Integral = choquet
) -> Iterator[tuple[slice, list[Floats]]]:
    """Each class's associations, as rules by rows, with the deep rows lifted for `integral`."""
    members = class_members(base)
    for found in exact_associations(base, x):
        if len(found.deep):
            lifts = first_lifts(found.logs, integral)
            found.degrees[:, found.deep] = lifted(found.logs, lifts, integral)
        yield found.block, [found.degrees[own] for own in members]


def class_members(base: RuleBase) -> list[Ints]:
    consequents = np.array([rule.consequent for rule in base.rules])
    return [np.flatnonzero(consequents == k) for k in range(base.classes)]


def first_lifts(logs: Floats, integral: Integral) -> Ints:
    """For each row, the power of ten that brings its strongest degree to the ceiling, or to 1."""
    room = min(_ceiling(integral), 0) - logs.max(axis=0)
    return np.asarray(np.maximum(room // DECADE, 0), dtype=np.intp)


def lifted(logs: Floats, lifts: Ints, integral: Integral, floor: float = FLOOR) -> Floats:
    """Degrees times 10^lifts. Below the floor and above the ceiling, only their order is kept."""
    return np.exp(np.maximum(logs, squeezed(logs + lifts * DECADE, _ceiling(integral), floor)))


def _ceiling(integral: Integral) -> float:
    """Choquet's integral has no scale. Under others, a tiny degree must stay far below any m(A)."""
    return (250 if integral is choquet else -120) * DECADE


@dataclass(frozen=True)
class Reasoning:
    """A method, with all that it reads."""

    method: Method
    integral: Integral  # from `array_integral`
    fallback: int | None = None  # the class given when every score is 0
    exponents: tuple[float, ...] = ()  # the q of each class
    weights: tuple[float, ...] = ()


def block_scores(reasoning: Reasoning, associations: Sequence[Floats]) -> Floats:
    """Rows by classes, from each class's associations."""
    exponents = reasoning.exponents or (1.0,) * len(associations)
    weights = np.array(reasoning.weights, dtype=float)
    return np.column_stack(
        [
            soundness_degrees(own, reasoning.method, q, weights, reasoning.integral)
            for own, q in zip(associations, exponents, strict=True)
        ]
    )


def decisions(scores: Floats, fallback: int | None) -> Ints:
    """The winning class or the fallback, and −1 for no class."""
    winners = winning_classes(scores)
    return winners if fallback is None else np.where(winners < 0, fallback, winners)


class Scores(NamedTuple):
    block: slice
    scores: Floats  # rows by classes
    lifts: Ints  # a row's scores are those of its degrees times 10^lift, and lift is mostly 0


def score_blocks(base: RuleBase, reasoning: Reasoning, x: Floats) -> Iterator[Scores]:
    members = class_members(base)
    for found in exact_associations(base, x):
        found.degrees[:, found.deep] = 0
        scores = block_scores(reasoning, [found.degrees[own] for own in members])
        lifts = np.zeros(len(scores), dtype=np.intp)
        if len(found.deep):
            scores[found.deep], lifts[found.deep] = _deep_scores(reasoning, members, found.logs)
        yield Scores(found.block, scores, lifts)


def _deep_scores(
    reasoning: Reasoning, members: Sequence[Ints], logs: Floats
) -> tuple[Floats, Ints]:
    """A row is lifted until its best score does not depend on where the floor is.

    One lift is enough unless the strongest rules do not count, as under the median.
    """
    integral, lifts = reasoning.integral, first_lifts(logs, reasoning.integral)
    scores, rows = np.empty((len(lifts), len(members))), np.arange(len(lifts))
    while len(rows):
        low, high = (
            block_scores(
                reasoning,
                [lifted(logs[own][:, rows], lifts[rows], integral, floor) for own in members],
            )
            for floor in (FLOOR, _HIGHER_FLOOR)
        )
        scores[rows] = np.where(np.isclose(low, high, rtol=1e-10, atol=0), low, 0)
        rows = rows[scores[rows].max(axis=1) < low.max(axis=1)]
        lifts[rows] += _FURTHER_LIFT
    if integral is choquet:
        # These scores are proportional to the degrees, so the lift is undone where a double allows.
        with np.errstate(divide="ignore"):
            true_logs = np.log(scores) - lifts[:, None] * DECADE
        fits = true_logs.max(axis=1) > FLOOR
        scores[fits], lifts[fits] = np.exp(true_logs[fits]), 0
    return scores, lifts
