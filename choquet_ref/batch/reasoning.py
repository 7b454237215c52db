"""The class scores and the classes that any rule base gives, a block of rows at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np

from choquet_ref._core.arrays import Floats, Ints
from choquet_ref.batch.frm import soundness_degrees, winning_classes
from choquet_ref.batch.norms import DECADE, FLOOR
from choquet_ref.batch.rule_base import (
    RuleBase,
    class_members,
    exact_associations,
    first_lifts,
    lifted,
)
from choquet_ref.integrals import choquet
from choquet_ref.variants.choquet_form import Integral
from choquet_ref.variants.methods import Method

_HIGHER_FLOOR: Final = FLOOR + 20 * DECADE
_FURTHER_LIFT: Final = 100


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
