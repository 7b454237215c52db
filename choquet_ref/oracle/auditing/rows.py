"""The last two stages: a program's class for each test row.

If its rules are not known, one way of settling Chi's ties must give all its predictions. The search
for it is depth-first, over the outcomes of the doubtful regions. Bounds on the scores cut it short,
and `Proposals.admitted` keeps it to outcomes that the training rows can produce together.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Final, NamedTuple

import numpy as np

from choquet_ref._core.arrays import Floats, Ints
from choquet_ref.batch.rule_base import association_blocks
from choquet_ref.datasets.notes import counted
from choquet_ref.oracle.auditing import habits
from choquet_ref.oracle.auditing.proposals import MAX_BOX, Outcomes, Proposals, Served, firing_box
from choquet_ref.oracle.auditing.reasoner import Reasoner, Standings
from choquet_ref.oracle.auditing.rules import JudgedRules
from choquet_ref.oracle.auditing.terms import NO_CLASS, Region, Ruling, Stage, Status
from choquet_ref.rules import Rule, label_row

ROW_STEPS: Final = 500
"""The most outcomes that are tried for one row on its own."""

_ALL_ROWS_STEPS: Final = 10_000  # for the rows one by one, and as many again for them together
_LEAST_ROW_STEPS: Final = 20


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
        low, high = np.zeros((2, len(self._answers), len(self._reasoner.grid.data.classes)))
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


class JudgedRows(NamedTuple):
    rulings: dict[int, Ruling]  # by row, of those that do not simply agree
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Rows:
    """Some complete test rows, and the program's class for each."""

    reasoner: Reasoner
    numbers: Ints  # from 0, among all the test rows
    answers: Ints

    def standings(self, rules: Sequence[Rule]) -> Standings:
        x = self.reasoner.grid.x[self.numbers]
        found = self.reasoner.standings(rules, x, self.answers)
        if habits.is_unsnapped(self.reasoner.settings):
            doubted = np.flatnonzero(~found.is_allowed)
            readings = [self.reasoner.readings(x[j]) for j in doubted]
            if len(owners := np.repeat(doubted, [len(r) for r in readings])):
                others = self.reasoner.standings(rules, np.vstack(readings), self.answers[owners])
                found.is_allowed[owners[others.is_allowed]] = True
        return found

    def ruling(self, j: int, found: Standings, status: Status, reason: str = "") -> Ruling:
        grid, given, winner = self.reasoner.grid, int(self.answers[j]), int(found.winners[j])
        name, labels = grid.class_text, (*grid.data.classes, None)
        is_decision = found.best[j] <= 0 or given == NO_CLASS or found.is_tied[j]
        stage: Stage = "decision" if is_decision else "score"
        scores = f"{name(winner)} scores {found.best[j]:.6g}"
        if found.best[j] <= 0:
            scores = "no rule fires"
        elif given != NO_CLASS and given != winner:
            scores += f", and {name(given)} {found.own[j]:.6g}"
        detail = f"{name(given)}, not {name(winner)}: {scores}{'; ' * bool(reason)}{reason}"
        subject = f"row {self.numbers[j] + 1}"
        return Ruling(stage, subject, status, detail, labels[winner], labels[given])

    def plain_rulings(self, found: Standings) -> dict[int, Ruling]:
        """By the place in these rows, as if the rules were beyond doubt."""
        rulings = {}
        for j in np.flatnonzero(self.answers != found.winners).tolist():
            if not found.is_allowed[j]:
                rulings[j] = self.ruling(j, found, "failed")
            else:
                reason = "the classes tie" if found.is_tied[j] else "a value lies on a peak"
                rulings[j] = self.ruling(j, found, "acceptable", reason)
        return rulings


def by_own_rules(rows: Rows, rules: JudgedRules, printed: Sequence[Rule]) -> JudgedRows:
    """A program may reason with its weights in full, or with all of them as it prints them."""
    exact, statuses = rules.exact, {ruling.status for ruling in rules.rulings}
    found, notes = rows.standings(exact), []
    is_rounded = not found.is_allowed.all() and tuple(printed) != tuple(exact)
    if is_rounded and (rounded := rows.standings(printed)).is_allowed.all():
        found, notes = rounded, ["The predictions follow from the weights as they are printed."]
    rulings = rows.plain_rulings(found)
    if "acceptable" in statuses and "failed" not in statuses:
        ours = rows.standings(rules.reference)
        reason = "its own rules give that, and differ from the reference's by a tie"
        for j in np.flatnonzero(rows.answers != ours.winners).tolist():
            if j not in rulings:
                rulings[j] = rows.ruling(j, ours, "acceptable", reason)
    return JudgedRows(rulings, tuple(notes))


def by_any_rules(rows: Rows, proposals: Proposals, reference: Sequence[Rule]) -> JudgedRows:
    """Each row that differs is searched on its own. If all pass, they are searched together."""
    found = rows.standings(reference)
    rulings, demands = rows.plain_rulings(found), {}
    steps, bounded, skipped = _ALL_ROWS_STEPS, 0, 0
    for j in np.flatnonzero(~found.is_allowed).tolist():
        demand = _demand(rows, proposals, reference, j)
        if demand is True:
            reason = f"over {MAX_BOX:,} regions with a tie bear on it"
            rulings[j], skipped = rows.ruling(j, found, "skipped", reason), skipped + 1
        elif demand is not False:
            allowed = max(min(steps, ROW_STEPS), _LEAST_ROW_STEPS)
            alone = searched(proposals, {j: demand}, allowed)
            steps -= allowed - alone.steps_left
            if alone.outcomes is not None:
                ours = proposals.reference(demand.regions)
                theirs = ours | alone.outcomes
                changes = [(r, theirs[r]) for r in demand.regions if theirs[r] != ours[r]]
                traces = [proposals.trace(*change) for change in changes[:2]]
                more = [f"and {counted(len(changes) - 2, 'more such rule')}"] * (len(changes) > 2)
                rulings[j] = rows.ruling(j, found, "acceptable", "; ".join(traces + more))
            elif not alone.is_refuted:
                reason = "the bounds on the scores allow it, and the search was cut short"
                rulings[j], bounded = rows.ruling(j, found, "acceptable", reason), bounded + 1
            if not alone.is_refuted:
                demands[j] = demand
    notes = [f"{counted(bounded, 'row')} passed on bounds alone."] * bool(bounded)
    if demands and not any(ruling.status == "failed" for ruling in rulings.values()):
        clash = _clash(rows, proposals, reference, demands)
        if clash is None:
            notes.append("The search for one way of settling the ties for all rows was cut short.")
        elif not clash and not skipped:
            notes.append("One way of settling the ties gives every prediction.")
        for j in (j for j in clash or () if not found.is_allowed[j]):
            others = ", ".join(str(rows.numbers[i] + 1) for i in sorted(clash or ()) if i != j)
            reason = f"a tie could give it, but not together with the classes of the rows {others}"
            rulings[j] = rows.ruling(j, found, "failed", reason)
    return JudgedRows(rulings, tuple(notes))


def _demand(rows: Rows, proposals: Proposals, reference: Sequence[Rule], j: int) -> Demand | bool:
    """False if no tie bears on the row, and True if too many do to be listed."""
    readings = rows.reasoner.readings(rows.reasoner.grid.x[rows.numbers[j]])
    low, high = firing_box(proposals.grid, readings)
    doubtful = proposals.doubtful_between(low, high)
    if not doubtful:
        return doubtful is None
    labels = np.array([rule.antecedent for rule in reference]).reshape(-1, len(low))
    fired = list(compress(reference, ((low <= labels) & (labels <= high)).all(axis=1).flat))
    return Demand(proposals, rows.reasoner, fired, readings, int(rows.answers[j]), doubtful)


def _clash(
    rows: Rows, proposals: Proposals, reference: Sequence[Rule], demands: dict[int, Demand]
) -> list[int] | None:
    """Rows that no one rule base classifies as the program does, or None if that is not known.

    The rule base that suits the demands so far is tried on all rows, and those it misses join them.
    """
    steps, demands = _ALL_ROWS_STEPS, dict(demands)
    while (found := searched(proposals, demands, steps)).outcomes is not None:
        steps = found.steps_left
        rules = proposals.rules(proposals.completed(found.outcomes))
        missed = ~rows.standings(rules).is_allowed
        new = {
            j: demand
            for j in np.flatnonzero(missed).tolist()
            if j not in demands
            and isinstance(demand := _demand(rows, proposals, reference, j), Demand)
        }
        if not new:
            return None if missed.any() else []
        demands = new | demands
    if not found.is_refuted:
        return None
    for j in list(demands)[:50]:
        fewer = {i: demand for i, demand in demands.items() if i != j}
        if searched(proposals, fewer, ROW_STEPS).is_refuted:
            demands = fewer
    return list(demands)
