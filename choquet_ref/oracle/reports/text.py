"""A check's report for people to read, with inputs and replies of any size cut short."""

import math
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Final, TypeAlias

from choquet_ref._core.text import printable
from choquet_ref.datasets.notes import counted
from choquet_ref.oracle.checking.attempt import Exchange, Outcome
from choquet_ref.oracle.checking.diagnosis import Diagnosis, diagnosis_of
from choquet_ref.oracle.checking.expectation import brief
from choquet_ref.oracle.checking.investigation import Defect, Failure
from choquet_ref.oracle.checking.selection import FEWEST_CASES, NOT_SELECTED
from choquet_ref.oracle.declaring.kinds import Json
from choquet_ref.oracle.reports import tallies
from choquet_ref.oracle.reports.tallies import ROUNDING, OperationReport, Report

Rerun: TypeAlias = Callable[[Sequence[str]], str]
"""Says how to run just the cases that some patterns select."""

_FAULTS_SHOWN: Final = 8
_LAWS_SHOWN: Final = 3
_NAMES_SHOWN: Final = 5
_INDENT: Final = " " * 6

_WIDEST: Final = 600
_DEEPEST: Final = 8


def operation_text(report: OperationReport, rerun: Rerun) -> str:
    """A line for the operation, then the smallest failure of each fault. Empty if unsupported."""
    title = f"{report.operation.name} (clause {report.operation.clause})"
    if not tallies.checked_count(report):
        is_left_out = report.reasons and not tallies.counts(report)["unsupported"]
        return f"none  {title}: no case is left to judge" if is_left_out else ""
    mark = "FAIL" if report.defects or not report.finished else "few" if report.too_few else "ok"
    lines = [f"{mark:4}  {title}: {_tally(report)}", *map(_paragraph, _notes(report))]
    for block in _fault_blocks(report, rerun):
        lines += ["", block]
    if report.diagnoses:
        lines += ["", *(_paragraph(_diagnosis_text(found)) for found in report.diagnoses)]
    return "\n".join([*lines, ""] if report.defects else lines)


def summary_text(report: Report) -> str:
    checked = [op for op in report.operations if tallies.checked_count(op)]
    emptied = [
        op for op in report.operations if not tallies.checked_count(op) and not _declines(op)
    ]
    lines = [
        f"Known failure {entry} now passes: remove it." for entry in tallies.stale_entries(report)
    ]
    for name in dict.fromkeys(report.settings.conventions):
        if idle := [op.operation.name for op in checked if name in op.idle_conventions]:
            lines.append(f"The convention {name} had no effect on {_listed(idle)}.")
    cases = tallies.left_out_cases(*checked, *emptied)
    left_out = [*_reasons(Counter(report.left_out.values()), "operation"), *_reasons(cases, "case")]
    if left_out:
        lines.append(f"Left out: {'; '.join(left_out)}.")
    if few := [op.operation.name for op in checked if op.too_few and not op.defects]:
        lines.append(f"Too few cases of {_listed(few)} were answered. That is not a pass.")
    if report.stopped:
        lines.append(f"Stopped early: {report.stopped}.")
    if tallies.verdict(report) == "nothing checked" and not checked:
        lines.append("Nothing checked: no selected case was answered. That is not a pass.")
    else:
        unsupported = sum(map(_declines, report.operations))
        others = "other is" if unsupported == 1 else "others are"
        lines.append(
            f"{tallies.verdict(report).capitalize()}: {_tally(*checked)} in "
            + counted(len(checked), "operation")
            + (f"; {unsupported} {others} unsupported." if unsupported else ".")
        )
    return printable("\n".join(lines), keep="\n")


def report_text(report: Report, rerun: Rerun) -> str:
    parts = (operation_text(operation, rerun) for operation in report.operations)
    return "\n".join([*filter(None, parts), summary_text(report)])


def failure_text(failure: Failure, rerun: Rerun) -> str:
    lines = [outcome_text(failure.smallest, is_shrunk=failure.smallest is not failure.found)]
    if failure.after is not None:
        lines.append(_field("note", "it passes when asked alone, so an earlier request changes it"))
        lines += [_field("earlier", abridged(case.args)) for case in failure.after[-3:]]
    lines.append(_field("rerun", rerun(rerun_patterns(failure))))
    return printable("\n".join(lines), keep="\n")


def outcome_text(outcome: Outcome, *, is_shrunk: bool = False) -> str:
    case, fault = outcome.case, outcome.fault
    assert fault
    lines = [f"{'shrunk from ' * is_shrunk}{case.id}: {fault.detail}"]
    if case.comment and (case.law or not is_shrunk):
        lines.append(_field("law" if case.law else "about", case.comment))
    for call in outcome.calls:
        lines += _call_lines(call, is_of_law=case.law is not None)
    return printable("\n".join(lines), keep="\n")


def rerun_patterns(failure: Failure) -> list[str]:
    case, after = failure.found.case, failure.after or ()
    return [case.operation.name] if len(after) > 3 else [c.id for c in (*after, case)]


def _declines(report: OperationReport) -> bool:
    return not tallies.checked_count(report) and tallies.counts(report)["unsupported"] > 0


def _notes(report: OperationReport) -> Iterator[str]:
    if not report.finished:
        yield "Its other cases were not run, since the command keeps breaking down."
    # The summary counts these two, which say nothing about this operation.
    cases = {
        k: n for k, n in tallies.left_out_cases(report).items() if k not in (ROUNDING, NOT_SELECTED)
    }
    if cases:
        yield f"Left out: {'; '.join(_reasons(cases, 'case'))}."
    if report.too_few and not report.defects:
        yield (
            f"Too few cases: {report.too_few}, and a pass needs {FEWEST_CASES}. Say what the code "
            "takes with --domain, as in 2-additive or n<=2, or ask for more with --cases."
        )
    for name in report.result_types:
        yield f"Its results are narrower than its arguments, and are judged in {name} precision."
    if report.moved:
        yield f"Moved into the domain: {counted(report.moved, 'case')}."


def _fault_blocks(report: OperationReport, rerun: Rerun) -> Iterator[str]:
    """A law says nothing new beside a wrong value, so it is only counted there."""
    laws = [found for found in report.defects if found.is_of_law]
    values = [found for found in report.defects if not found.is_of_law]
    faults, most = (values, _FAULTS_SHOWN) if values else (laws, _LAWS_SHOWN)
    named = {diagnosis.name for diagnosis in report.diagnoses}
    for number, defect in enumerate(faults[:most], 1):
        title = f"Fault {number} of {len(faults)}: " * (len(faults) > 1)
        heading = [_paragraph(title + _sharing(defect))] if title or defect.shared else []
        lines = [failure_text(defect.failures[0], rerun)]
        if defect.cut_short:
            lines.append(_field("note", "shrinking met its limit, so a smaller input may fail too"))
        for habit in defect.habits:
            if habit.name not in named:
                words = _matching(diagnosis_of(habit, complete=False))
                lines.append(_field("matches", words))
            elif title:
                lines.append(_field("matches", habit.name))
        yield "\n".join([*heading, textwrap.indent("\n".join(lines), _INDENT)])
    if faults[most:]:
        yield _paragraph(f"The JSON report has {counted(len(faults[most:]), 'more fault')}.")
    if values and laws:
        count = sum(len(defect.failures) for defect in laws)
        yield _paragraph(f"Laws fail too, in {counted(count, 'case')}.")


def _sharing(defect: Defect) -> str:
    failures = counted(len(defect.failures), "failure")
    if not defect.shared:
        return f"{failures}."
    return (
        f"{failures}{', all' * (len(defect.failures) > 1)} with "
        f"{' and '.join(map(str, defect.shared))}. "
        f"That is so in {defect.passed_alike:,} of {defect.passed:,} cases that passed."
    )


def _call_lines(call: Exchange, *, is_of_law: bool) -> Iterator[str]:
    """A law compares the function's results with each other, so none of them is expected."""
    yield _field("input", abridged(call.args))
    if not is_of_law:
        results = (call.expected.result, *call.expected.acceptable) if call.expected else ()
        text = " or ".join(map(abridged, results[:_NAMES_SHOWN])) or "an error"
        is_one_of_many = call.expected is not None and call.expected.judge is not None
        yield _field("expected", text + ", or any that is as good" * is_one_of_many)
    actual = abridged(call.answer.result) if call.answer else "no result"
    yield _field("gives" if is_of_law else "actual", actual)


def _diagnosis_text(diagnosis: Diagnosis) -> str:
    if diagnosis.kind == "precision":
        return f"Diagnosis: {diagnosis.description}. Try --precision single."
    if diagnosis.kind == "domain":
        advice = f"If the code is for those alone, declare --domain {diagnosis.name}."
        return f"Diagnosis: {diagnosis.description}. {advice}"
    extent = "the" if diagnosis.complete else "most"
    return f"Diagnosis: {extent} failures match {_matching(diagnosis)}"


def _matching(diagnosis: Diagnosis) -> str:
    advice = f" If you mean it, declare --convention {diagnosis.name}."
    return (
        f"the {diagnosis.kind} {diagnosis.name}: "
        f"{diagnosis.description}.{advice * (diagnosis.kind == 'convention')}"
    )


def _tally(*reports: OperationReport) -> str:
    tally = tallies.counts(*reports)
    names = ("failed", "known", "passed", "acceptable", "unsupported")
    words = {"known": "known to fail"}
    return ", ".join(f"{tally[name]:,} {words.get(name, name)}" for name in names if tally[name])


def _reasons(tally: Mapping[str, int], noun: str) -> list[str]:
    return [f"{counted(count, noun)} ({reason})" for reason, count in tally.items()]


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + f" and {more} more" * (more > 0)


def _paragraph(text: str) -> str:
    filled = textwrap.fill(printable(text, keep="\n"), 94, break_on_hyphens=False)
    return textwrap.indent(filled, _INDENT)


def _field(name: str, value: str) -> str:
    return f"  {name:9}{value}"


def abridged(value: Json, width: int = _WIDEST) -> str:
    """`value` as JSON. If that is long, lists lose their ends, so that each argument shows."""
    for items in (width // 3, 32, 16, 8, 4, 2, 1):
        # The pieces come lazily, since a reply may hold millions of them, or itself.
        if len(text := "".join(islice(_pieces(value, items), width + 1))) <= width:
            return text
    return f"{text[:width]} ..."


def writable(value: Json, depth: int = 0) -> Json:
    """A reply as strict JSON, in which NaN and the like become text."""
    if isinstance(value, list | Mapping) and depth >= _DEEPEST:
        return "a value too deep to show"
    if isinstance(value, list):
        return [writable(item, depth + 1) for item in value]
    if isinstance(value, Mapping):
        return {str(key): writable(item, depth + 1) for key, item in value.items()}
    if value is None or isinstance(value, str | int):
        return value
    is_finite = isinstance(value, float) and math.isfinite(value)
    return value if is_finite else brief(value)


def _pieces(value: Json, count: int, depth: int = 0) -> Iterator[str]:
    if isinstance(value, list) and depth < _DEEPEST:
        yield "["
        for i, item in enumerate(value[:count]):
            yield from [", "][:i]
            yield from _pieces(item, count, depth + 1)
        yield f", ... {len(value):,} in all]" if len(value) > count else "]"
    elif isinstance(value, Mapping) and depth < _DEEPEST:
        yield "{"
        for i, (key, item) in enumerate(value.items()):
            yield f"{', ' if i else ''}{brief(key)}: "
            yield from _pieces(item, count, depth + 1)
        yield "}"
    else:
        yield brief(value, 100)
