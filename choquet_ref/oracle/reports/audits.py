"""The report of an audit as text, JSON and JUnit XML, in the forms that `check` has."""

import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Final

from choquet_ref._core.text import printable_lines
from choquet_ref.oracle.auditing.explanations import Change, Explanation
from choquet_ref.oracle.auditing.judgement import Judgement
from choquet_ref.oracle.auditing.terms import STAGES, Finding, Stage, is_of_learning
from choquet_ref.oracle.declaring.kinds import Json
from choquet_ref.oracle.reports.documents import (
    STATUSES,
    Entry,
    Suite,
    document,
    junit_xml,
    verdict_suite,
)

_SHOWN: Final = 5  # of each status in each part; the JSON lists all
_WORDS: Final = {
    "passed": "agree",
    "acceptable": "acceptable",
    "failed": "differ",
    "skipped": "not judged",
}


@dataclass(frozen=True)
class Audit:
    settings: Mapping[str, Json]  # the flags in force, by their names
    judgement: Judgement
    explanations: Sequence[Explanation]
    knows_rules: bool
    notes: Sequence[str] = ()

    @property
    def verdict(self) -> str:
        rows = [f.status for f in self.judgement.findings if not is_of_learning(f.stage)]
        if self.judgement.failures:
            return "does not conform"
        return "conforms" if set(rows) - {"skipped"} else "nothing checked"

    @property
    def first_stage(self) -> Stage | None:
        """A diagnosis may show more than the files do: other ranges appear as other rules."""
        stages = {changes[0].stage for changes, left in self.explanations if not left}
        return stages.pop() if len(stages) == 1 else self.judgement.first_stage


def audit_text(audit: Audit) -> str:
    flags = " ".join(_flag(name, value) for name, value in audit.settings.items() if value)
    parts = (line for name, own in _parts(audit).items() for line in _part_lines(audit, name, own))
    return printable_lines([f"Judged as {flags}", *parts, *_summary_lines(audit)])


def audit_document(audit: Audit) -> dict[str, Json]:
    diagnoses = [
        {
            "name": " + ".join(change.name for change in explanation.changes),
            "kind": explanation.changes[0].kind,
            "description": "; ".join(change.description for change in explanation.changes),
            "complete": not explanation.left,
            "stage": explanation.changes[0].stage,
        }
        for explanation in audit.explanations
    ]
    parts = _parts(audit)
    first = next((name for name, own in parts.items() if _with(own, "failed")), None)
    operations = [
        {
            "operation": name,
            "clause": _clause(audit, name),
            "counts": {status: len(_with(own, status)) for status in STATUSES},
            "finished": True,
            "diagnoses": diagnoses if name == first else [],
            "failures": list(map(_finding_document, _with(own, "failed"))),
            "acceptable": list(map(_finding_document, _with(own, "acceptable"))),
        }
        for name, own in parts.items()
    ]
    notes = [*audit.judgement.notes, *audit.notes]
    fields = {"operations": operations, "first_stage": audit.first_stage, "notes": notes}
    return document(audit.settings, audit.verdict, **fields)


def audit_junit(audit: Audit) -> str:
    def entry(finding: Finding) -> Entry:
        if finding.status == "failed":
            return Entry(finding.subject, "failure", f"{finding.stage}: {finding.detail}")
        is_skipped = finding.status == "skipped"
        return Entry(finding.subject, "skipped" if is_skipped else "passed", finding.detail)

    suites = [
        Suite(name, list(map(entry, own)), output=printable_lines(_part_lines(audit, name, own)))
        for name, own in _parts(audit).items()
    ]
    summary = printable_lines(_summary_lines(audit))
    return junit_xml([*suites, verdict_suite(audit.verdict == "conforms", summary, {})])


def _parts(audit: Audit) -> dict[str, list[Finding]]:
    parts: dict[str, list[Finding]] = {}
    for finding in audit.judgement.findings:
        name = f"{finding.stage}s" if is_of_learning(finding.stage) else "predictions"
        parts.setdefault(name, []).append(finding)
    return parts


def _clause(audit: Audit, part: str) -> str:
    if "learner" not in audit.settings:
        return "7.15"
    is_chi = audit.settings["learner"] == "chi"
    clauses = ("3.3", "4.5", "4.3") if is_chi else ("14.7", "14.6", "14.2")
    return dict(zip(("partitions", "rules", "weights"), clauses, strict=True)).get(part, "5.5")


def _with(findings: Sequence[Finding], status: str) -> list[Finding]:
    return [finding for finding in findings if finding.status == status]


def _tally(findings: Sequence[Finding]) -> str:
    count = Counter[str](finding.status for finding in findings)
    words = _WORDS | {s: f"{_WORDS[s]}s" for s in ("passed", "failed") if count[s] == 1}
    return ", ".join(f"{count[status]:,} {word}" for status, word in words.items() if count[status])


def _part_lines(audit: Audit, name: str, findings: Sequence[Finding]) -> Iterator[str]:
    failed = _with(findings, "failed")
    mark = "FAIL" if failed else "ok"
    yield f"{mark:6}{name} (clause {_clause(audit, name)}): {_tally(findings)}"
    # Beside a failure, what passed by a tie would only distract.
    others = [*_with(findings, "skipped"), *_with(findings, "acceptable")]
    shown = failed or ([] if audit.judgement.failures else others)
    for finding in shown[:_SHOWN]:
        yield f"      {finding.subject}: {finding.detail}"
    if len(shown) > _SHOWN:
        yield f"      and {len(shown) - _SHOWN:,} more; --json lists them"


def _summary_lines(audit: Audit) -> Iterator[str]:
    yield from (*audit.judgement.notes, *audit.notes)
    if stage := audit.first_stage:
        is_open = not audit.knows_rules and not any(not e.left for e in audit.explanations)
        earlier = ", or earlier; --rules would tell" * (is_open and stage != STAGES[0])
        yield f"They first part at the {stage} stage{earlier}."
        yield from _diagnosis_lines(audit)
    yield f"{audit.verdict.capitalize()}: {_tally(audit.judgement.findings)}."


def _diagnosis_lines(audit: Audit) -> Iterator[str]:
    if not audit.explanations and "learner" in audit.settings:
        yield "No setting, convention or mistake that is known here explains it."
    for j, (changes, left) in enumerate(audit.explanations):
        names = " and ".join(map(_change_text, changes))
        texts = "; ".join(change.description for change in changes)
        if left:
            yield f"Diagnosis: with {names} ({texts}), the differences fall to {left:,}."
        else:
            yield f"{'Or:' if j else 'Diagnosis:'} it matches {names} ({texts})."


def _change_text(change: Change) -> str:
    if change.kind == "mistake":
        return f"the mistake {change.name}"
    return f"--convention {change.name}" if change.kind == "convention" else change.name


def _flag(name: str, value: Json) -> str:
    items = value if isinstance(value, list) else [value]
    text = ",".join(map(str, items[:8])) + ",..." * (len(items) > 8)
    flag = "convention" if name == "conventions" else name.replace("_", "-")
    return f"--{flag} {shlex.quote(text)}"


def _finding_document(finding: Finding) -> Json:
    return {
        "id": finding.subject,
        "symptom": finding.stage,
        "detail": finding.detail,
        "expected": finding.expected,
        "actual": finding.actual,
    }
