"""The stages of an audit, in order."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Literal

import numpy as np

from choquet_ref._core.arrays import Ints
from choquet_ref.batch.hyperplane import interval_classes
from choquet_ref.classifiers.hyperplane.model import HyperplaneModel, hyperplane_projections
from choquet_ref.oracle.auditing.farc_hd import Prescreening, judged_farc_rules
from choquet_ref.oracle.auditing.grid import Table, judged_partitions, recoded, table_for
from choquet_ref.oracle.auditing.proposals import Proposals, firing
from choquet_ref.oracle.auditing.reasoner import reasoner_for
from choquet_ref.oracle.auditing.rows import JudgedRows, Rows, by_any_rules, by_own_rules
from choquet_ref.oracle.auditing.rules import JudgedRules, judged_chi_rules
from choquet_ref.oracle.auditing.terms import (
    NO_CLASS,
    STAGES,
    Finding,
    Learning,
    Run,
    Settings,
    Stage,
    Status,
    failures,
    has_gap,
)
from choquet_ref.rules import Rule

Effort = Literal["rough", "full"]
"""A rough judgement does not search for ties among the training rows."""


@dataclass(frozen=True, eq=False)
class Judgement:
    findings: tuple[Finding, ...]
    notes: tuple[str, ...] = ()

    @cached_property
    def failures(self) -> list[Finding]:
        return failures(self.findings)

    @property
    def first_stage(self) -> Stage | None:
        return min((f.stage for f in self.failures), key=STAGES.index, default=None)


@dataclass(frozen=True, eq=False)
class Learned:
    """All that does not depend on the reasoning."""

    table: Table
    findings: tuple[Finding, ...] = ()
    proposals: Proposals | None = None  # for Chi's learner, if the program's rules are not known
    rules: JudgedRules | None = None
    printed: tuple[Rule, ...] = ()


def learner_for(run: Run) -> Callable[[Learning], Learned]:
    """It remembers its last few answers, since a diagnosis asks for them again."""
    return lru_cache(maxsize=4)(partial(_learned, run))


def judged(
    run: Run,
    settings: Settings,
    learned: Learned,
    sample: Ints | None = None,
    effort: Effort = "full",
) -> Judgement:
    """`sample` lists the test rows to judge, by default all."""
    if learned.proposals is None and learned.rules is None:
        note = "The later stages are not judged, since they rest on the partitions."
        return Judgement(learned.findings, (note,))
    table = learned.table
    answers = np.array([*settings.meant, NO_CLASS])[run.answers] if settings.meant else run.answers
    numbers = np.arange(len(answers)) if sample is None else sample
    is_unclassified = has_gap(table.x[numbers])
    found = {
        row: gap_finding(row, table.data.classes[answers[row]])
        for row in numbers[is_unclassified & (answers[numbers] != NO_CLASS)].tolist()
    }
    notes = learned.rules.notes if learned.rules else ()
    if len(complete := numbers[~is_unclassified]):
        rows = _judged_rows(settings, learned, complete, answers[complete], sample is None, effort)
        found |= {int(complete[j]): finding for j, finding in rows.findings.items()}
        notes += rows.notes
    listed = (found.get(row) or Finding("score", f"row {row + 1}") for row in numbers.tolist())
    return Judgement((*learned.findings, *listed), notes)


def gap_finding(row: int, given: object) -> Finding:
    detail = f"{given!r}, not no class: it has a missing value; see --keep-incomplete"
    return Finding("decision", f"row {row + 1}", "failed", detail, None, given)


def _learned(run: Run, learning: Learning) -> Learned:
    table, stated = table_for(run, learning), run.stated
    if stated is None and learning.learner == "chi":
        return Learned(table, proposals=Proposals(table))
    if stated is None:
        rules = Prescreening(table).rules()
        note = "These are the reference's rules; --rules would allow for a tie in stage 2."
        return Learned(table, rules=JudgedRules((), rules, rules, (note,)), printed=rules)
    shifted, findings = judged_partitions(table, stated)
    if failures(findings):
        return Learned(table, findings)
    printed = tuple(recoded(table, rule) for rule in stated.rules)
    if learning.learner == "chi":
        found = judged_chi_rules(Proposals(table), printed, stated.weight_digits)
    else:
        found = judged_farc_rules(Prescreening(table), printed, stated.weight_digits)
    return Learned(shifted, findings + found.findings, rules=found, printed=printed)


def _judged_rows(
    settings: Settings, learned: Learned, numbers: Ints, answers: Ints, is_all: bool, effort: Effort
) -> JudgedRows:
    table, proposals, x = learned.table, learned.proposals, learned.table.x[numbers]
    if proposals:
        is_enough = effort == "rough" and not is_all and "zeros-counted" not in settings.habits
        regions = firing(table, proposals.proposed, x) if is_enough else proposals.proposed
        rules = proposals.rules(proposals.reference(regions))
    else:
        assert learned.rules
        rules = learned.rules.exact
    most = max(Counter(rule.consequent for rule in rules).values(), default=0)
    rows = Rows(reasoner_for(table, settings, rules, x, answers), numbers, answers)
    # The search takes it that a rule which does not fire plays no part.
    if effort == "rough" or (proposals and "zeros-counted" in settings.habits):
        return JudgedRows(rows.plain_findings(rows.standings(rules)))
    found = by_any_rules(rows, proposals, rules) if proposals else _by_own_rules(rows, learned)
    if 0 < (count := len(settings.weights)) < most:
        note = f"A class has {most:,} rules, so the weights after the first {count:,} count as 0."
        return JudgedRows(found.findings, (*found.notes, note))
    return found


def _by_own_rules(rows: Rows, learned: Learned) -> JudgedRows:
    assert learned.rules
    statuses = {finding.status for finding in learned.findings}
    is_by_ties = "acceptable" in statuses and "failed" not in statuses
    reference = learned.rules.reference if is_by_ties else None
    return by_own_rules(rows, learned.rules.exact, learned.printed, reference)


def judged_hyperplane(run: Run, model: HyperplaneModel, slack: float) -> Judgement:
    """The run has the model's classes first, and its coding. A row on a threshold is a tie."""
    labels, thresholds = (*run.train.classes, None), np.array(model.thresholds, dtype=float)
    is_complete = ~has_gap(run.x) | model.keeps_incomplete
    projections = np.zeros(len(run.x))
    if is_complete.any():
        projections[is_complete] = hyperplane_projections(model, run.x[is_complete])
    margin = slack * np.maximum(np.abs(projections), 1)
    places = (interval_classes(projections + side * margin, thresholds) for side in (-1, 0, 1))

    def finding(row: int, given: int, first: int, place: int, last: int) -> Finding:
        subject, ours = f"row {row + 1}", model.order[place] if is_complete[row] else NO_CLASS
        if given == ours:
            return Finding("score", subject)
        if not is_complete[row]:
            return gap_finding(row, labels[given])
        is_tie = given in model.order[first : last + 1]
        status: Status = "acceptable" if is_tie else "failed"
        detail = (
            f"{'no class' if given == NO_CLASS else repr(labels[given])}, not {labels[ours]!r}: "
            f"its projection is {projections[row]:.10g}{', on a threshold' * is_tie}"
        )
        return Finding("score", subject, status, detail, labels[ours], labels[given])

    columns = (run.answers.tolist(), *(column.tolist() for column in places))
    findings = tuple(map(finding, range(len(run.x)), *columns))
    return Judgement(findings, ("Only the predictions are judged, and not the model's fit.",))
