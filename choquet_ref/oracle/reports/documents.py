"""Reports for programs to read: JSON, and JUnit XML as junit-10.xsd of Jenkins has it."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Final, Literal
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from choquet_ref import __version__
from choquet_ref._core.text import printable
from choquet_ref.oracle.checking.attempt import Exchange
from choquet_ref.oracle.checking.investigation import Defect, Failure
from choquet_ref.oracle.declaring.kinds import Json, as_doubles
from choquet_ref.oracle.reports import tallies, text
from choquet_ref.oracle.reports.tallies import ROUNDING, OperationReport, Report
from choquet_ref.oracle.reports.text import Rerun, summary_text, writable

_OF_DIAGNOSIS: Final = ("name", "kind", "description", "complete")
_COUNTED: Final = {"tests": "testcase", "failures": "failure", "errors": "error"}

STATUSES: Final = ("passed", "acceptable", "failed", "known", "unsupported", "skipped")


@dataclass(frozen=True)
class Entry:
    name: str
    result: Literal["passed", "failure", "skipped"] = "passed"
    message: str = ""
    text: str = ""


def junit_xml(
    suites: Sequence[Element], conforms: bool, summary: str, properties: Mapping[str, object]
) -> str:
    """Every report ends with a suite for the verdict, so that a run that judged nothing fails."""
    entry = Entry("conforms") if conforms else Entry("conforms", "failure", summary)
    root = Element("testsuites", name="choquet-ref")
    root.extend([*suites, suite("verdict", [entry], properties, summary)])
    _count(root, _COUNTED)
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"


def suite(
    name: str, entries: Sequence[Entry], properties: Mapping[str, object], output: str
) -> Element:
    element = Element("testsuite", name=printable(name))
    if properties:
        listed = _added(element, "properties")
        for key, value in properties.items():
            _added(listed, "property", name=key, value=str(value))
    for entry in entries:
        case = _added(element, "testcase", classname=name, name=entry.name)
        if entry.result != "passed":
            _added(case, entry.result, entry.text, message=entry.message)
    if output:
        _added(element, "system-out", output)
    _count(element, _COUNTED | {"skipped": "skipped"})
    return element


def _added(parent: Element, tag: str, body: str = "", **attributes: str) -> Element:
    """What a program wrote must not break the file, so its control characters are escaped."""
    safe = {key: printable(value, keep="\n") for key, value in attributes.items()}
    child = ElementTree.SubElement(parent, tag, safe)
    child.text = printable(body, keep="\n") or None
    return child


def _count(element: Element, tags: Mapping[str, str]) -> None:
    for attribute, tag in tags.items():
        element.set(attribute, str(len(list(element.iter(tag)))))


def document(settings: Mapping[str, Json], conclusion: str, **fields: Json) -> dict[str, Json]:
    """The fields that every JSON report has, and then `fields`. spec/reports.md lists them."""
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
        tallies.verdict(report),
        stopped=report.stopped or None,
        stale_known_failures=tallies.stale_entries(report),
        operations=[_operation_document(op, rerun) for op in report.operations],
        left_out_operations=dict(report.left_out),
    )


def report_junit(report: Report, rerun: Rerun) -> str:
    """A suite for each operation that has a case judged or left out, and one for the verdict."""
    suites = [
        _operation_suite(op, rerun)
        for op in report.operations
        if tallies.checked_count(op) or op.reasons
    ]
    reasons = Counter(report.left_out.values())
    left_out = {f"operations left out by {reason}": n for reason, n in reasons.items()}
    conforms = tallies.verdict(report) == "conforms"
    return junit_xml(suites, conforms, summary_text(report), left_out)


def _operation_suite(report: OperationReport, rerun: Rerun) -> Element:
    failures = {failure.found.case.id: failure for failure in report.failures}

    def entry(case_id: str, status: str) -> Entry:
        if status == "failed":
            body = text.failure_text(failures[case_id], rerun)
            message = f"clause {report.operation.clause}: {body.splitlines()[0]}"
            return Entry(case_id, "failure", message, body)
        if status == "skipped":
            reason = report.reasons.get(case_id, ROUNDING)
            return Entry(case_id, "skipped", status, f"left out by {reason}")
        is_fine = status in ("passed", "acceptable")
        return Entry(case_id) if is_fine else Entry(case_id, "skipped", status)

    properties = {
        **{
            f"cases left out by {reason}": n for reason, n in tallies.left_out_cases(report).items()
        },
        "cases moved into the domain": report.moved,
        "too few cases": report.too_few,
        "conventions without effect": ", ".join(report.idle_conventions),
    }
    entries = [entry(*pair) for pair in tallies.case_statuses(report).items()]
    given = {name: value for name, value in properties.items() if value}
    return suite(report.operation.name, entries, given, text.operation_text(report, rerun))


def _operation_document(report: OperationReport, rerun: Rerun) -> Json:
    tally = tallies.counts(report)
    return {
        "operation": report.operation.name,
        "clause": report.operation.clause,
        "counts": {status: tally[status] for status in STATUSES},
        "left_out": dict(tallies.left_out_cases(report)),
        "moved": report.moved,
        "result_types": list(report.result_types),
        "too_few_cases": report.too_few or None,
        "conventions_without_effect": list(report.idle_conventions),
        "finished": report.finished,
        "diagnoses": [{key: getattr(d, key) for key in _OF_DIAGNOSIS} for d in report.diagnoses],
        "faults": list(map(_defect_document, report.defects)),
        "failures": [_failure_document(failure, rerun) for failure in report.failures],
    }


def _defect_document(defect: Defect) -> Json:
    return {
        "cases": [failure.found.case.id for failure in defect.failures],
        "shared": list(map(str, defect.shared)),
        "passed_alike": defect.passed_alike if defect.shared else None,
        "matches": [habit.name for habit in defect.habits],
        "cut_short": defect.cut_short,
    }


def _failure_document(failure: Failure, rerun: Rerun) -> Json:
    case, fault = failure.found.case, failure.smallest.fault
    assert fault
    *earlier_calls, last_call = map(_call_document, failure.smallest.calls)
    return {
        "id": case.id,
        "comment": case.comment,
        "flags": list(case.flags),
        "form": case.form or None,
        **asdict(fault),
        **last_call,
        "earlier_calls": earlier_calls,
        "shrunk": failure.smallest is not failure.found,
        "after": None if failure.after is None else [earlier.id for earlier in failure.after],
        "rerun": rerun(text.rerun_patterns(failure)),
    }


def _call_document(call: Exchange) -> Json:
    expected = call.expected
    return {
        "input": as_doubles(call.args),
        "expected": as_doubles(expected.result) if expected else None,
        "tolerance": as_doubles(expected.tolerance) if expected else None,
        "acceptable": as_doubles(expected.acceptable) if expected else [],
        "actual": writable(call.answer.result) if call.answer else None,
    }
