"""A report for programs to read: JSON, and JUnit XML."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from typing import Final

from choquet_ref import __version__
from choquet_ref.oracle.checking.attempt import Call, Outcome
from choquet_ref.oracle.checking.diagnosis import Diagnosis
from choquet_ref.oracle.checking.investigation import Failure, Finding
from choquet_ref.oracle.declaring.kinds import Json, as_doubles
from choquet_ref.oracle.reports.junit import Entry, Suite, junit_xml, verdict_suite
from choquet_ref.oracle.reports.report import (
    ROUNDING,
    OperationReport,
    Report,
    case_statuses,
    checked_count,
    counts,
    left_out_cases,
    stale_entries,
    verdict,
)
from choquet_ref.oracle.reports.text import (
    Rerun,
    failure_text,
    operation_text,
    rerun_patterns,
    summary_text,
)
from choquet_ref.oracle.reports.values import writable

STATUSES: Final = ("passed", "acceptable", "failed", "known", "unsupported", "skipped")


def document(settings: Mapping[str, Json], conclusion: str, **fields: Json) -> dict[str, Json]:
    """The fields that every JSON report has, and then `fields`. docs/checking.md lists them."""
    return {
        "format": "choquet-ref report",
        "version": 1,
        "checker": __version__,
        "settings": as_doubles(settings),
        "verdict": conclusion,
        "stopped": None,
        "stale_known_failures": [],
        "operations": [],
        **fields,
    }


def json_text(written: Mapping[str, Json]) -> str:
    return json.dumps(written, allow_nan=False) + "\n"


def report_document(report: Report, rerun: Rerun) -> dict[str, Json]:
    return document(
        asdict(report.settings),
        verdict(report),
        stopped=report.stopped or None,
        stale_known_failures=stale_entries(report),
        operations=[_operation_document(op, rerun) for op in report.operations],
        left_out_operations=dict(report.left_out),
    )


def report_junit(report: Report, rerun: Rerun) -> str:
    """A suite for each operation that has a case judged or left out, and one for the verdict."""
    suites = [_suite(op, rerun) for op in report.operations if checked_count(op) or op.reasons]
    left_out = {
        f"operations left out by {k}": n for k, n in Counter(report.left_out.values()).items()
    }
    conforms = verdict(report) == "conforms"
    return junit_xml([*suites, verdict_suite(conforms, summary_text(report), left_out)])


def diagnosis_document(diagnosis: Diagnosis) -> Json:
    return {key: getattr(diagnosis, key) for key in ("name", "kind", "description", "complete")}


def _suite(report: OperationReport, rerun: Rerun) -> Suite:
    failures = {failure.found.case.id: failure for failure in report.failures}

    def entry(case_id: str, status: str) -> Entry:
        if status == "failed":
            text = failure_text(failures[case_id], rerun)
            message = f"clause {report.operation.clause}: {text.splitlines()[0]}"
            return Entry(case_id, "failure", message, text)
        if status == "skipped":
            reason = report.reasons.get(case_id, ROUNDING)
            return Entry(case_id, "skipped", status, f"left out by {reason}")
        is_fine = status in ("passed", "acceptable")
        return Entry(case_id) if is_fine else Entry(case_id, "skipped", status)

    properties = {
        **{f"cases left out by {reason}": n for reason, n in left_out_cases(report).items()},
        "cases moved into the domain": report.moved,
        "conventions without effect": ", ".join(report.idle_conventions),
    }
    entries = [entry(*pair) for pair in case_statuses(report).items()]
    given = {name: value for name, value in properties.items() if value}
    return Suite(report.operation.name, entries, given, operation_text(report, rerun))


def _operation_document(report: OperationReport, rerun: Rerun) -> Json:
    tally = counts(report)
    return {
        "operation": report.operation.name,
        "clause": report.operation.clause,
        "counts": {status: tally[status] for status in STATUSES},
        "left_out": dict(left_out_cases(report)),
        "moved": report.moved,
        "conventions_without_effect": list(report.idle_conventions),
        "finished": report.finished,
        "diagnoses": list(map(diagnosis_document, report.diagnoses)),
        "faults": list(map(_finding_document, report.findings)),
        "failures": [_failure_document(failure, rerun) for failure in report.failures],
    }


def _finding_document(finding: Finding) -> Json:
    return {
        "cases": [failure.found.case.id for failure in finding.failures],
        "shared": list(map(str, finding.shared)),
        "passed_alike": finding.passed_alike if finding.shared else None,
        "matches": [habit.name for habit in finding.habits],
        "cut_short": finding.cut_short,
    }


def _failure_document(failure: Failure, rerun: Rerun) -> Json:
    case = failure.found.case
    return {
        "id": case.id,
        "comment": case.comment,
        "flags": list(case.flags),
        "form": case.form or None,
        **_outcome_document(failure.smallest),
        "shrunk": failure.smallest is not failure.found,
        "after": None if failure.after is None else [earlier.id for earlier in failure.after],
        "rerun": rerun(rerun_patterns(failure)),
    }


def _outcome_document(outcome: Outcome) -> Json:
    assert outcome.fault
    calls = list(map(_call_document, outcome.calls))
    return {**asdict(outcome.fault), **calls[-1], "earlier_calls": calls[:-1]}


def _call_document(call: Call) -> Json:
    expected = call.expected
    return {
        "input": as_doubles(call.args),
        "expected": as_doubles(expected.result) if expected else None,
        "tolerance": as_doubles(expected.tolerance) if expected else None,
        "acceptable": as_doubles(expected.acceptable) if expected else [],
        "actual": writable(call.answer.result) if call.answer else None,
    }
