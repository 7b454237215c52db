"""From rules to the classes that a row may get, under the declared conventions."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Final, NamedTuple

import numpy as np

from choquet_ref._core.arithmetic import Number
from choquet_ref._core.arrays import Floats, Ints
from choquet_ref._core.subsets import Measure
from choquet_ref.batch import rule_base
from choquet_ref.batch.frm import soundness_degrees
from choquet_ref.batch.rule_base import Reasoning, RuleBase, block_scores, decisions
from choquet_ref.batch.rules import positions
from choquet_ref.integrals import choquet
from choquet_ref.measures import order_statistic_measure, owa_measure
from choquet_ref.oracle.auditing import habits
from choquet_ref.oracle.auditing.grid import Grid
from choquet_ref.oracle.auditing.terms import MAJORITY, NO_CLASS, Settings, Truths
from choquet_ref.oracle.catalogue.rules.domains import is_exact
from choquet_ref.rules import Rule, label_row
from choquet_ref.variants.methods import AC, DIRAC, OWA, WMEAN, Method

_MOST_SUBSETS: Final = 10  # doubtful rules of one class, whose subsets are then all scored
_MOST_READINGS: Final = 3**5
_OFF_PEAK: Final = 2e-9  # of a label: just past what clause 3.4 moves back


class Standings(NamedTuple):
    """For each row: the reference's class, and how the program's class stands."""

    winners: Ints
    is_allowed: Truths
    best: Floats  # the highest score
    own: Floats  # the score of the program's class
    is_tied: Truths  # whether two classes share the highest


@dataclass(frozen=True, eq=False)
class Reasoner:
    grid: Grid
    settings: Settings
    reasoning: Reasoning

    def base(self, rules: Sequence[Rule]) -> RuleBase:
        held, method = self.settings.habits, self.settings.method
        if self.grid.learning.is_chi and habits.ANY_RULE_ORDER not in held:
            rules = sorted(rules, key=label_row)
        if habits.WEIGHTS_UNUSED in held:
            rules = [replace(rule, weight=1) for rule in rules]
        # Only a sum can take a negative weight into account.
        least = -1 if method is AC and habits.PROBABILISTIC_SUM not in held else 0
        return self.grid.base(
            r if least <= r.weight <= 1 else replace(r, weight=min(max(r.weight, least), 1))
            for r in rules
        )

    def standings(self, rules: Sequence[Rule], x: Floats, answers: Ints) -> Standings:
        parts = []
        for block, scores in self._scores(self.base(rules), x):
            given, best = answers[block], scores.max(axis=1)
            own = np.where(given >= 0, scores[np.arange(len(given)), given], 0)
            winners = decisions(scores, self.reasoning.fallback)
            is_tied = self._leaders(scores, best).sum(axis=1) > 1
            parts.append((winners, self.may_get(given, scores, scores), best, own, is_tied))
        return Standings(*map(np.concatenate, zip(*parts, strict=True)))

    def may_get(self, answers: Ints, low: Floats, high: Floats) -> Truths:
        """Clause 5.4, with ties open, for scores anywhere from `low` to `high`.

        With the two exchanged, it says whether the answer is allowed whatever the scores are.
        """
        is_own = np.arange(low.shape[1]) == answers[:, None]
        wins = (is_own & self._leaders(high, np.where(is_own, 0, low).max(axis=1))).any(axis=1)
        is_undecided = low.max(axis=1) <= 0
        if habits.TIES_TO_FALLBACK in self.settings.habits:
            is_undecided |= self._leaders(high, low.max(axis=1)).sum(axis=1) > 1
        fallback = NO_CLASS if self.reasoning.fallback is None else self.reasoning.fallback
        return np.asarray(wins | (is_undecided & (answers == fallback)))

    def score_range(
        self, k: int, degrees: Floats, on: Truths, maybe: Truths
    ) -> tuple[float, float]:
        """The least and greatest score of class k, if any of the rules `maybe` join those `on`."""
        doubtful = np.flatnonzero(maybe & (degrees != 0))
        count, reasoning = len(doubtful), self.reasoning
        if reasoning.integral is choquet and reasoning.method is not WMEAN:
            # Such a score rises with each degree and ignores their order. So of each number of
            # doubtful rules, the weakest give the least and the strongest the most.
            doubtful = doubtful[np.argsort(degrees[doubtful])]
            weakest = np.arange(count)[:, None] < np.arange(count + 1)
            joins = np.hstack([weakest, weakest[::-1]])
        elif count <= _MOST_SUBSETS:
            joins = (np.arange(1 << count) >> np.arange(count)[:, None] & 1).astype(bool)
        else:
            return 0, math.inf
        columns = np.repeat((degrees * on)[:, None], joins.shape[1], axis=1)
        columns[doubtful] = degrees[doubtful, None] * joins
        q = reasoning.exponents[k] if reasoning.exponents else 1.0
        weights = self._weights(len(degrees))
        scores = soundness_degrees(columns, reasoning.method, q, weights, reasoning.integral)
        return float(scores.min()), float(scores.max())

    def readings(self, row: Floats) -> Floats:
        """The row, and under unsnapped-peaks each way in which rounding may take it off a peak."""
        if not habits.is_unsnapped(self.settings):
            return row[None]
        grid, choices = self.grid, []
        t = positions(row[None], grid.partitions)[0]
        for x, at, p, code in zip(row.tolist(), t, grid.partitions, grid.codes, strict=True):
            rounds = code is None and at % 1 == 0 and p.low < x <= p.high and not is_exact(x, p)
            nudge = _OFF_PEAK * float(p.high - p.low) / (p.labels - 1)
            choices.append((x, x - nudge, x + nudge)[: 1 + rounds * (1 + (x < p.high))])
        return np.array(list(islice(product(*choices), _MOST_READINGS)))

    def _leaders(self, scores: Floats, best: Floats) -> Truths:
        return (scores > 0) & (scores >= best[:, None] * (1 - 2 * self.grid.learning.slack))

    def _weights(self, count: int) -> Floats:
        """Rules beyond the given weights get none."""
        given = self.reasoning.weights
        return np.array(given + (0.0,) * (count - len(given)) if given else (), dtype=float)

    def _scores(self, base: RuleBase, x: Floats) -> Iterator[tuple[slice, Floats]]:
        weights = tuple(self._weights(len(base.rules)).tolist())
        reasoning = replace(self.reasoning, weights=weights)
        if habits.ZEROS_COUNTED not in self.settings.habits:
            for block, scores, _ in rule_base.score_blocks(base, reasoning, x):
                yield block, scores
            return
        for block, by_class in rule_base.association_blocks(base, x, reasoning.integral):
            scores = block_scores(reasoning, [np.maximum(own, 1e-300) for own in by_class])
            yield block, np.where(scores > 1e-290, scores, 0)


def reasoner_for(
    grid: Grid, settings: Settings, rules: Sequence[Rule], x: Floats, answers: Ints
) -> Reasoner:
    """Where the fallback may be one of several classes, it is the one that the program gives."""
    integral = settings.integral.value
    reasoning = Reasoning(_method(settings), integral, None, settings.exponents, settings.weights)
    reasoner, sizes = Reasoner(grid, settings, reasoning), np.bincount(grid.data.y)
    if habits.FALLBACK_CLASS in settings.habits:
        choices = np.argsort(-sizes, kind="stable").tolist()
    elif settings.fallback == MAJORITY:
        choices = np.flatnonzero(sizes == sizes.max()).tolist()
    else:
        choices = [settings.fallback]
    if len(choices) > 1 and len(x):
        found = reasoner.standings(rules, x, answers)
        given = answers[(found.winners == NO_CLASS) | (found.is_tied & ~found.is_allowed)].tolist()
        choices.sort(key=given.count, reverse=True)
    return replace(reasoner, reasoning=replace(reasoning, fallback=choices[0]))


def _method(settings: Settings) -> Method:
    """The library's method, unless a habit puts another in its place."""
    method, held = settings.method, settings.habits
    if habits.PROBABILISTIC_SUM in held:
        return Method("probabilistic sum", aggregation=_probabilistic_sum)
    if method is DIRAC and habits.LOWER_MEDIAN in held:
        return replace(method, measure=lambda n: order_statistic_measure(n, (n + 1) // 2))
    if method is DIRAC and habits.MEAN_MEDIAN in held:
        return Method(method.name, aggregation=lambda fired: float(np.median(np.array(fired))))
    if method is OWA and habits.ASCENDING_OWA in held:
        return replace(method, measure=_ascending_owa)
    return method


def _probabilistic_sum(fired: Sequence[Number]) -> float:
    return 1 if max(fired) >= 1 else -math.expm1(sum(math.log1p(-b) for b in fired))


def _ascending_owa(n: int, weights: Sequence[float]) -> Measure:
    total = sum(weights[:n])
    return owa_measure([weight / total for weight in reversed(weights[:n])])
