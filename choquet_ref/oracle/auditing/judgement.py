"""The stages of an audit, in order."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np

from choquet_ref._core.arrays import Ints
from choquet_ref.batch.hyperplane import interval_classes
from choquet_ref.classifiers.hyperplane.model import HyperplaneModel, hyperplane_projections
from choquet_ref.oracle.auditing import habits, terms
from choquet_ref.oracle.auditing.farc_hd import Prescreening, judged_farc_rules
from choquet_ref.oracle.auditing.grid import Grid, grid_for, judged_partitions, recoded
from choquet_ref.oracle.auditing.proposals import Proposals, firing
from choquet_ref.oracle.auditing.reasoner import reasoner_for
from choquet_ref.oracle.auditing.rows import JudgedRows, Rows, by_any_rules, by_own_rules
from choquet_ref.oracle.auditing.rules import JudgedRules, judged_chi_rules
from choquet_ref.oracle.auditing.terms import NO_CLASS, Learning, Ruling, Run, Settings
from choquet_ref.rules import Rule


@dataclass(frozen=True, eq=False)
class Judgement:
    rulings: tuple[Ruling, ...]
    notes: tuple[str, ...] = ()

    @cached_property
    def failures(self) -> list[Ruling]:
        return [ruling for ruling in self.rulings if ruling.status == "failed"]


@dataclass(frozen=True, eq=False)
class Learned:
    """All that does not depend on the reasoning."""

    grid: Grid
    rulings: tuple[Ruling, ...] = ()
    proposals: Proposals | None = None  # for Chi's learner, if the program's rules are not known
    rules: JudgedRules | None = None
    printed: tuple[Rule, ...] = ()


def judged(
    run: Run, settings: Settings, learned: Learned, sample: Ints | None = None, rough: bool = False
) -> Judgement:
    """`sample` lists the test rows to judge, by default all.

    A rough judgement does not search for ties among the training rows.
    """
    if learned.proposals is None and learned.rules is None:
        note = "The later stages are not judged, since they rest on the partitions."
        return Judgement(learned.rulings, (note,))
    grid = learned.grid
    answers = np.array([*settings.meant, NO_CLASS])[run.answers] if settings.meant else run.answers
    numbers = np.arange(len(answers)) if sample is None else sample
    is_unclassified = terms.is_incomplete(grid.x[numbers])
    found = {
        row: incomplete_ruling(row, grid.data.classes[answers[row]])
        for row in numbers[is_unclassified & (answers[numbers] != NO_CLASS)].tolist()
    }
    notes = learned.rules.notes if learned.rules else ()
    if len(complete := numbers[~is_unclassified]):
        rows = _judged_rows(settings, learned, complete, answers[complete], sample is None, rough)
        found |= {int(complete[j]): ruling for j, ruling in rows.rulings.items()}
        notes += rows.notes
    listed = (found.get(row) or Ruling("score", f"row {row + 1}") for row in numbers.tolist())
    return Judgement((*learned.rulings, *listed), notes)


def incomplete_ruling(row: int, given: object) -> Ruling:
    detail = f"{given!r}, not no class: it has a missing value; see --keep-incomplete"
    return Ruling("decision", f"row {row + 1}", "failed", detail, None, given)


def learned_from(run: Run, learning: Learning) -> Learned:
    grid, stated = grid_for(run, learning), run.stated
    if stated is None and learning.is_chi:
        return Learned(grid, proposals=Proposals(grid))
    if stated is None:
        rules = Prescreening(grid).rules()
        note = "These are the reference's rules; --rules would allow for a tie in stage 2."
        return Learned(grid, rules=JudgedRules((), rules, rules, (note,)), printed=rules)
    shifted, rulings = judged_partitions(grid, stated)
    if Judgement(rulings).failures:
        return Learned(grid, rulings)
    printed = tuple(recoded(grid, rule) for rule in stated.rules)
    if learning.is_chi:
        found = judged_chi_rules(Proposals(grid), printed, stated.weight_digits)
    else:
        found = judged_farc_rules(Prescreening(grid), shifted, printed, stated.weight_digits)
    return Learned(shifted, rulings + found.rulings, rules=found, printed=printed)


def _judged_rows(
    settings: Settings, learned: Learned, numbers: Ints, answers: Ints, is_all: bool, rough: bool
) -> JudgedRows:
    grid, proposals, x = learned.grid, learned.proposals, learned.grid.x[numbers]
    if proposals:
        is_enough = rough and not is_all and habits.ZEROS_COUNTED not in settings.habits
        regions = firing(grid, proposals.proposed, x) if is_enough else proposals.proposed
        rules = proposals.rules(proposals.reference(regions))
    else:
        own = cast(JudgedRules, learned.rules)
        rules = own.exact
    most = max(Counter(rule.consequent for rule in rules).values(), default=0)
    rows = Rows(reasoner_for(grid, settings, rules, x, answers), numbers, answers)
    # The search takes it that a rule which does not fire plays no part.
    if rough or (proposals and habits.ZEROS_COUNTED in settings.habits):
        return JudgedRows(rows.plain_rulings(rows.standings(rules)))
    if proposals:
        found = by_any_rules(rows, proposals, rules)
    else:
        found = by_own_rules(rows, own, learned.printed)
    if 0 < (count := len(settings.weights)) < most:
        note = f"A class has {most:,} rules, so the weights after the first {count:,} count as 0."
        return JudgedRows(found.rulings, (*found.notes, note))
    return found


def judged_hyperplane(run: Run, model: HyperplaneModel, slack: float) -> Judgement:
    """The run has the model's classes first, and its coding. A row on a threshold is a tie."""
    labels, thresholds = (*run.train.classes, None), np.array(model.thresholds, dtype=float)
    is_complete = ~terms.is_incomplete(run.x) | model.keeps_incomplete
    projections = np.zeros(len(run.x))
    if is_complete.any():
        projections[is_complete] = hyperplane_projections(model, run.x[is_complete])
    margin = slack * np.maximum(np.abs(projections), 1)
    places = (interval_classes(projections + side * margin, thresholds) for side in (-1, 0, 1))

    def ruling(row: int, given: int, first: int, place: int, last: int) -> Ruling:
        subject, ours = f"row {row + 1}", model.order[place] if is_complete[row] else NO_CLASS
        if given == ours:
            return Ruling("score", subject)
        if not is_complete[row]:
            return incomplete_ruling(row, labels[given])
        is_tie = given in model.order[first : last + 1]
        status: terms.Status = "acceptable" if is_tie else "failed"
        detail = (
            f"{'no class' if given == NO_CLASS else repr(labels[given])}, not {labels[ours]!r}: "
            f"its projection is {projections[row]:.10g}{', on a threshold' * is_tie}"
        )
        return Ruling("score", subject, status, detail, labels[ours], labels[given])

    columns = (run.answers.tolist(), *(column.tolist() for column in places))
    rulings = tuple(map(ruling, range(len(run.x)), *columns))
    return Judgement(rulings, ("Only the predictions are judged, and not the model's fit.",))
