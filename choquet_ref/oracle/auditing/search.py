"""The search for one way of settling Chi's ties that gives a program's predictions.

It is a depth-first search over the outcomes of the doubtful regions. Bounds on the scores cut it
short, and `Proposals.admitted` keeps it to outcomes that the training rows can produce together.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Final, NamedTuple

import numpy as np

from choquet_ref._core.arrays import Floats
from choquet_ref.batch.rule_base import association_blocks
from choquet_ref.oracle.auditing.proposals import Outcomes, Proposals, Region, Served, firing_box
from choquet_ref.oracle.auditing.reasoner import Reasoner
from choquet_ref.oracle.auditing.run import NO_CLASS
from choquet_ref.rules import Rule, label_row

ROW_STEPS: Final = 500
"""The most outcomes that are tried for one row on its own."""


class Demand:
    """That one test row gets the program's class."""

    def __init__(
        self,
        proposals: Proposals,
        reasoner: Reasoner,
        reference: Sequence[Rule],
        readings: Floats,
        answer: int,
        doubtful: Sequence[Region],
    ) -> None:
        self._reasoner, self._answers = reasoner, np.full(len(readings), answer)
        open_regions = set(doubtful)
        rules = [rule for rule in reference if rule.antecedent not in open_regions]
        for region in doubtful:
            classes = (k for k in proposals.options(region) if k != NO_CLASS)
            rules += [Rule(region, k, proposals.weights.of_rule(region, k)) for k in classes]
        rules.sort(key=label_row)
        blocks = association_blocks(reasoner.base(rules), readings, reasoner.reasoning.integral)
        strength: dict[Region, float] = {}
        self._classes: dict[int, tuple[Floats, list[Region | None]]] = {}
        for k, parts in enumerate(zip(*(by_class for _, by_class in blocks), strict=True)):
            degrees = np.hstack(parts)
            own = [label_row(rule) for rule in rules if rule.consequent == k]
            if len(fired := np.flatnonzero(degrees.any(axis=1))):
                regions = [own[j] if own[j] in open_regions else None for j in fired]
                self._classes[k] = degrees[fired], regions
                for r, row in zip(regions, np.abs(degrees[fired]), strict=True):
                    if r:
                        strength[r] = max(strength.get(r, 0), row.max())
        self.regions = sorted(strength, key=lambda region: -strength[region])
        self.region_set = frozenset(strength)
        self._ranges: dict[tuple[int, tuple[bool | None, ...]], Floats] = {}

    def is_met(self, outcomes: Outcomes) -> bool | None:
        """None while it depends on the regions that are left open."""
        low, high = np.zeros((2, len(self._answers), len(self._reasoner.table.data.classes)))
        for k in self._classes:
            low[:, k], high[:, k] = self._range(k, outcomes)
        if not self._reasoner.may_get(self._answers, low, high).any():
            return False
        return True if self._reasoner.may_get(self._answers, high, low).any() else None

    def _range(self, k: int, outcomes: Outcomes) -> Floats:
        degrees, regions = self._classes[k]
        states = tuple(r is None or (outcomes[r] == k if r in outcomes else None) for r in regions)
        if (k, states) not in self._ranges:
            on, maybe = (np.array([s is wanted for s in states]) for wanted in (True, None))
            ranges = [self._reasoner.score_range(k, column, on, maybe) for column in degrees.T]
            self._ranges[k, states] = np.array(ranges).T
        return self._ranges[k, states]


class Found(NamedTuple):
    outcomes: dict[Region, int] | None
    steps_left: int

    @property
    def is_refuted(self) -> bool:
        return self.outcomes is None and self.steps_left > 0


def demand_of(
    proposals: Proposals, reasoner: Reasoner, reference: Sequence[Rule], row: Floats, answer: int
) -> Demand | bool:
    """False if no tie bears on the row, and True if too many do to be listed."""
    readings = reasoner.readings(row)
    low, high = firing_box(proposals.table, readings)
    doubtful = proposals.doubtful_between(low, high)
    if not doubtful:
        return doubtful is None
    labels = np.array([rule.antecedent for rule in reference]).reshape(-1, len(low))
    fired = list(compress(reference, ((low <= labels) & (labels <= high)).all(axis=1).flat))
    return Demand(proposals, reasoner, fired, readings, answer, doubtful)


def searched(proposals: Proposals, demands: Mapping[int, Demand], steps: int) -> Found:
    """Outcomes that meet every demand, with the reference's tried first."""
    setbacks: Counter[int] = Counter()  # a row that often fails is looked at first
    stack: list[tuple[dict[Region, int], list[int], Region | None, int, Served]]
    stack = [({}, list(demands), None, -1, {})]
    while stack and steps > 0:
        outcomes, rows, last, chooser, before = stack.pop()
        steps -= 1
        if (served := proposals.admitted(outcomes, last, before) if last else before) is None:
            setbacks[chooser] += 1
            continue
        states = {
            row: demands[row].is_met(outcomes)
            for row in rows
            if last is None or last in demands[row].region_set
        }
        if failed := [row for row, state in states.items() if state is False]:
            setbacks.update(failed)
            continue
        if not (rows := [row for row in rows if not states.get(row)]):
            return Found(outcomes, steps)
        row = max(rows, key=lambda row: (setbacks[row], row == chooser))
        region = next(region for region in demands[row].regions if region not in outcomes)
        ours = proposals.reference([region])[region]
        for k in sorted(proposals.options(region), key=lambda k: k == ours):
            stack.append((outcomes | {region: k}, rows, region, row, served))
    return Found(None, 0 if stack else max(steps, 1))


def fewest_changes(proposals: Proposals, demand: Demand, outcomes: Outcomes) -> dict[Region, int]:
    """Those of the outcomes that differ from the reference's."""
    ours = proposals.reference(demand.regions)
    return {r: outcomes[r] for r in demand.regions if outcomes.get(r, ours[r]) != ours[r]}
