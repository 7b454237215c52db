"""The outcome of a check, and its verdict."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final

from choquet_ref.oracle.checking.attempt import Status
from choquet_ref.oracle.checking.diagnosis import Diagnosis
from choquet_ref.oracle.checking.investigation import Defect, Failure, reading_order
from choquet_ref.oracle.checking.options import Options, covers, entry_for
from choquet_ref.oracle.declaring.operation import Operation

ROUNDING: Final = "rounding"
"""Why a case is skipped that the precision cannot hold, or that is too near a tie to judge."""


@dataclass(frozen=True)
class OperationReport:
    operation: Operation
    statuses: Mapping[str, Status]  # by case id
    defects: tuple[Defect, ...]  # the failures that are not known, by fault
    diagnoses: tuple[Diagnosis, ...]
    finished: bool  # False: given up after breakdowns
    reasons: Mapping[str, str]  # by case id, the option that it was skipped for
    not_run: Mapping[str, int]  # by reason, how many cases have no status
    moved: int  # cases that were moved into the declared domain
    too_few: str  # why a pass would mean little, if so
    idle_conventions: tuple[str, ...]  # declared, and without effect here
    result_types: tuple[str, ...]  # precisions, coarser than their arguments', that results came in

    @property
    def failures(self) -> list[Failure]:
        """Smallest first."""
        return sorted((f for found in self.defects for f in found.failures), key=reading_order)


@dataclass(frozen=True)
class Report:
    settings: Options
    operations: tuple[OperationReport, ...]
    stopped: str  # why the check ended before its last operation, if it did
    left_out: Mapping[str, str]  # for each operation that was not run, why


def left_out_cases(*reports: OperationReport) -> Counter[str]:
    """How many cases were not judged, for each reason."""
    skipped = Counter(
        report.reasons.get(case_id, ROUNDING)
        for report in reports
        for case_id, status in report.statuses.items()
        if status == "skipped"
    )
    return sum((Counter(report.not_run) for report in reports), skipped)


def case_statuses(report: OperationReport) -> dict[str, str]:
    """The status of each case, with "known" for a failure that the user has listed."""
    new = {failure.found.case.id for found in report.defects for failure in found.failures}
    return {
        case_id: "known" if status == "failed" and case_id not in new else status
        for case_id, status in report.statuses.items()
    }


def counts(*reports: OperationReport) -> Counter[str]:
    return Counter(status for report in reports for status in case_statuses(report).values())


def checked_count(*reports: OperationReport) -> int:
    tally = counts(*reports)
    return tally.total() - tally["unsupported"] - tally["skipped"]


def verdict(report: Report) -> str:
    """One of "conforms", "does not conform", "nothing checked" and "too few cases"."""
    tally = counts(*report.operations)
    if tally["failed"] or report.stopped or not all(op.finished for op in report.operations):
        return "does not conform"
    if not tally["passed"] + tally["acceptable"]:
        return "nothing checked"
    return "too few cases" if any(op.too_few for op in report.operations) else "conforms"


def stale_entries(report: Report) -> list[str]:
    """The known failures whose cases ran and all passed."""
    statuses = {k: v for op in report.operations for k, v in op.statuses.items()}

    def is_stale(entry: str) -> bool:
        seen = {status for case_id, status in statuses.items() if covers(entry, case_id)}
        return "passed" in seen and "failed" not in seen

    return list(filter(is_stale, report.settings.known_failures))


def failure_entries(report: Report) -> list[str]:
    """A list of known failures that covers this run, and generated cases under any seed."""
    entries = (
        entry_for(case_id, op.operation)
        for op in report.operations
        for case_id, status in op.statuses.items()
        if status == "failed"
    )
    return list(dict.fromkeys(entries))
