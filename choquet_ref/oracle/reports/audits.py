"""The report of an audit as text, JSON and JUnit XML, in the forms that `check` has."""

import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Final

from choquet_ref._core.text import printable_lines
from choquet_ref.classifiers.rules.chi import CHI
from choquet_ref.classifiers.rules.farc_hd import FARC_HD
from choquet_ref.classifiers.rules.learner import Learner
from choquet_ref.oracle.auditing.explanations import Explanation
from choquet_ref.oracle.auditing.judgement import Judgement
from choquet_ref.oracle.auditing.terms import OF_LEARNING, STAGES, Ruling, Stage
from choquet_ref.oracle.declaring.kinds import Json
from choquet_ref.oracle.reports.documents import STATUSES, Entry, document, junit_xml, suite

_SHOWN: Final = 5  # of each status in each part; the JSON lists all
_CLAUSES: Final = {
    CHI: {"partitions": "3.3", "rules": "4.5", "weights": "4.3", "predictions": "5.5"},
    FARC_HD: {"partitions": "14.7", "rules": "14.6", "weights": "14.2", "predictions": "5.5"},
    None: {"predictions": "7.15"},
}
_WORDS: Final = {
    "passed": "agree",
    "acceptable": "acceptable",
    "failed": "differ",
    "skipped": "not judged",
}


@dataclass(frozen=True)
class Audit:
    settings: Mapping[str, Json]  # the flags in force, by their names
    learner: Learner | None  # None for a hyperplane
    judgement: Judgement
    explanations: Sequence[Explanation]
    knows_rules: bool
    notes: Sequence[str] = ()

    @property
    def verdict(self) -> str:
        rows = [f.status for f in self.judgement.rulings if f.stage not in OF_LEARNING]
        if self.judgement.failures:
            return "does not conform"
        return "conforms" if set(rows) - {"skipped"} else "nothing checked"

    @property
    def first_stage(self) -> Stage | None:
        """A diagnosis may show more than the files do: other ranges appear as other rules."""
        stages = {changes[0].stage for changes, left in self.explanations if not left}
        seen = min((f.stage for f in self.judgement.failures), key=STAGES.index, default=None)
        return stages.pop() if len(stages) == 1 else seen


def audit_text(audit: Audit) -> str:
    flags = " ".join(_flag(name, value) for name, value in audit.settings.items() if value)
    parts = (line for name, own in _parts(audit).items() for line in _part_lines(audit, name, own))
    return printable_lines([f"Judged as {flags}", *parts, *_summary_lines(audit)])


def audit_document(audit: Audit) -> dict[str, Json]:
    diagnoses = [
        {
            "name": " + ".join(change.name for change in explanation.changes),
            "kind": str(explanation.changes[0].kind),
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
            "clause": _CLAUSES[audit.learner][name],
            "counts": {status: len(_with(own, status)) for status in STATUSES},
            "finished": True,
            "diagnoses": diagnoses if name == first else [],
            "failures": list(map(_ruling_document, _with(own, "failed"))),
            "acceptable": list(map(_ruling_document, _with(own, "acceptable"))),
        }
        for name, own in parts.items()
    ]
    notes = [*audit.judgement.notes, *audit.notes]
    fields = {"operations": operations, "first_stage": audit.first_stage, "notes": notes}
    return document(audit.settings, audit.verdict, **fields)


def audit_junit(audit: Audit) -> str:
    def entry(ruling: Ruling) -> Entry:
        if ruling.status == "failed":
            return Entry(ruling.subject, "failure", f"{ruling.stage}: {ruling.detail}")
        is_skipped = ruling.status == "skipped"
        return Entry(ruling.subject, "skipped" if is_skipped else "passed", ruling.detail)

    suites = [
        suite(name, list(map(entry, own)), {}, printable_lines(_part_lines(audit, name, own)))
        for name, own in _parts(audit).items()
    ]
    summary = printable_lines(_summary_lines(audit))
    return junit_xml(suites, audit.verdict == "conforms", summary, {})


def _parts(audit: Audit) -> dict[str, list[Ruling]]:
    parts: dict[str, list[Ruling]] = {}
    for ruling in audit.judgement.rulings:
        name = f"{ruling.stage}s" if ruling.stage in OF_LEARNING else "predictions"
        parts.setdefault(name, []).append(ruling)
    return parts


def _with(rulings: Sequence[Ruling], status: str) -> list[Ruling]:
    return [ruling for ruling in rulings if ruling.status == status]


def _tally(rulings: Sequence[Ruling]) -> str:
    count = Counter[str](ruling.status for ruling in rulings)
    words = _WORDS | {s: f"{_WORDS[s]}s" for s in ("passed", "failed") if count[s] == 1}
    return ", ".join(f"{count[status]:,} {word}" for status, word in words.items() if count[status])


def _part_lines(audit: Audit, name: str, rulings: Sequence[Ruling]) -> Iterator[str]:
    failed = _with(rulings, "failed")
    mark = "FAIL" if failed else "ok"
    yield f"{mark:6}{name} (clause {_CLAUSES[audit.learner][name]}): {_tally(rulings)}"
    # Beside a failure, what passed by a tie would only distract.
    others = [*_with(rulings, "skipped"), *_with(rulings, "acceptable")]
    shown = failed or ([] if audit.judgement.failures else others)
    for ruling in shown[:_SHOWN]:
        yield f"      {ruling.subject}: {ruling.detail}"
    if len(shown) > _SHOWN:
        yield f"      and {len(shown) - _SHOWN:,} more; --json lists them"


def _summary_lines(audit: Audit) -> Iterator[str]:
    yield from (*audit.judgement.notes, *audit.notes)
    if stage := audit.first_stage:
        is_open = not audit.knows_rules and not any(not e.left for e in audit.explanations)
        earlier = ", or earlier; --rules would tell" * (is_open and stage != STAGES[0])
        yield f"They first part at the {stage} stage{earlier}."
        yield from _diagnosis_lines(audit)
    yield f"{audit.verdict.capitalize()}: {_tally(audit.judgement.rulings)}."


def _diagnosis_lines(audit: Audit) -> Iterator[str]:
    if not audit.explanations and audit.learner:
        yield "No setting, convention or mistake that is known here explains it."
    for j, (changes, left) in enumerate(audit.explanations):
        names = " and ".join(change.kind.value + change.name for change in changes)
        texts = "; ".join(change.description for change in changes)
        if left:
            yield f"Diagnosis: with {names} ({texts}), the differences fall to {left:,}."
        else:
            yield f"{'Or:' if j else 'Diagnosis:'} it matches {names} ({texts})."


def _flag(name: str, value: Json) -> str:
    items = value if isinstance(value, list) else [value]
    text = ",".join(map(str, items[:8])) + ",..." * (len(items) > 8)
    flag = "convention" if name == "conventions" else name.replace("_", "-")
    return f"--{flag} {shlex.quote(text)}"


def _ruling_document(ruling: Ruling) -> Json:
    return {
        "id": ruling.subject,
        "symptom": ruling.stage,
        "detail": ruling.detail,
        "expected": ruling.expected,
        "actual": ruling.actual,
    }
