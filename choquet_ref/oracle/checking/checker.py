"""Running a whole check."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Final

from choquet_ref.oracle.checking.attempt import Outcome
from choquet_ref.oracle.checking.cases import Case, drawn_cases, is_selected, vector_cases
from choquet_ref.oracle.checking.expectation import Fault
from choquet_ref.oracle.checking.investigation import investigated
from choquet_ref.oracle.checking.known_failures import covers
from choquet_ref.oracle.checking.options import Options
from choquet_ref.oracle.checking.selection import (
    NOT_SELECTED,
    Plan,
    idle_conventions,
    laws_of,
    planned_outcome,
)
from choquet_ref.oracle.checking.subject import Reply, Subject
from choquet_ref.oracle.declaring.kinds import Args
from choquet_ref.oracle.declaring.operation import Operation
from choquet_ref.oracle.reports.report import OperationReport, Report

_BREAKDOWNS: Final = ("crash", "timeout", "flood", "noise", "wrong id", "bad reply")
_BREAKDOWNS_PER_OPERATION: Final = 3
_TIMEOUTS_IN_ALL: Final = 2
_BREAKDOWNS_BEFORE_ANY_REPLY: Final = 9
_GIVEN_UP: Final = "breakdowns"
_REPLIES_KEPT: Final = 400  # of passed cases, so that a diagnosis need not ask for them again


def check(
    subject: Subject,
    plans: Sequence[Plan],
    options: Options,
    forms: Sequence[str] = ("",),
    progress: Callable[[OperationReport], None] = lambda report: None,
) -> Report:
    """Judge `subject` on the cases that the plans select."""
    watched, reports, stopped = _Watched(subject), [], ""
    left_out = {plan.operation.name: plan.left_out for plan in plans if plan.left_out}
    for plan in (plan for plan in plans if not plan.left_out):
        if stopped := watched.reason_to_stop():
            left_out[plan.operation.name] = _GIVEN_UP
        else:
            reports.append(_checked(plan, watched, options, forms))
            progress(reports[-1])
    return Report(options, tuple(reports), stopped, left_out)


class _Watched:
    """Counts breakdowns, so that a command that keeps hanging cannot hold up the report."""

    def __init__(self, subject: Subject) -> None:
        self._subject, self.restart = subject, subject.restart
        self.replies = self.breakdowns = self.timeouts = 0

    def ask(self, operation: Operation, args: Args, form: str) -> Reply:
        if self.timeouts >= _TIMEOUTS_IN_ALL:
            return Fault("timeout", "not asked, since it keeps hanging")
        reply = self._subject.ask(operation, args, form)
        symptom = reply.symptom if isinstance(reply, Fault) else ""
        self.replies += symptom not in _BREAKDOWNS
        self.breakdowns += symptom in _BREAKDOWNS
        self.timeouts += symptom == "timeout"
        return reply

    def reason_to_stop(self) -> str:
        if self.timeouts >= (_TIMEOUTS_IN_ALL if self.replies else 1):
            return "the command does not reply in time"
        if not self.replies and self.breakdowns >= _BREAKDOWNS_BEFORE_ANY_REPLY:
            return "the command has not given one valid reply"
        return ""


def _checked(
    plan: Plan, subject: _Watched, options: Options, forms: Sequence[str]
) -> OperationReport:
    def is_new_failure(outcome: Outcome) -> bool:
        return outcome.status == "failed" and not any(
            covers(entry, outcome.case.id) for entry in options.known_failures
        )

    outcomes: list[Outcome] = []
    not_run: Counter[str] = Counter()
    breakdowns = moved = 0
    for case in _cases(plan, options, forms, outcomes):
        if not is_selected(case.id, options):
            not_run[NOT_SELECTED] += 1
            continue
        if breakdowns >= _BREAKDOWNS_PER_OPERATION or subject.reason_to_stop():
            not_run[_GIVEN_UP] += 1
            continue
        outcome, is_moved = planned_outcome(plan, case, subject)
        moved += is_moved
        is_kept = outcome.fault or len(outcomes) < _REPLIES_KEPT
        outcomes.append(outcome if is_kept else replace(outcome, calls=()))
        if outcome.fault and outcome.fault.symptom in _BREAKDOWNS and is_new_failure(outcome):
            breakdowns += _BREAKDOWNS_PER_OPERATION if outcome.fault.symptom == "timeout" else 1
    asked = [outcome.case for outcome in outcomes]
    evidence = [o for o in outcomes if o.status != "failed" or is_new_failure(o)]
    is_sound = subject.replies > 0 and not subject.reason_to_stop()
    limits = options if is_sound else replace(options, shrink_requests=0)
    diagnoses, findings = investigated(evidence, asked, subject, limits)
    answered = [o.case for o in outcomes if o.status != "unsupported" and not o.reason]
    excused = [o.case for o in outcomes if o.reason.startswith("convention")]
    return OperationReport(
        plan.operation,
        statuses={outcome.case.id: outcome.status for outcome in outcomes},
        findings=findings,
        diagnoses=diagnoses,
        finished=_GIVEN_UP not in not_run,
        reasons={outcome.case.id: outcome.reason for outcome in outcomes if outcome.reason},
        not_run=not_run,
        moved=moved,
        idle_conventions=idle_conventions(plan, options, answered + excused),
    )


def _cases(
    plan: Plan, options: Options, forms: Sequence[str], so_far: Sequence[Outcome]
) -> Iterator[Case]:
    """Nothing is generated for an operation whose vectors were all unsupported."""
    operation = replace(plan.operation, laws=laws_of(plan))
    yield from vector_cases(operation, options, forms[0])
    if {outcome.status for outcome in so_far} - {"skipped"} != {"unsupported"}:
        yield from drawn_cases(operation, options, forms)
