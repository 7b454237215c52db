"""Lists of known failures: one case id or pattern a line, with # for comments."""

import re
from typing import Final

from choquet_ref._core.checks import require
from choquet_ref.oracle.checking.cases import matches
from choquet_ref.oracle.declaring.operation import Operation

_AIMED: Final = re.compile(r"(?<=/)(each|edge|large)-.+-\d+$")


def known_failure_entries(text: str) -> tuple[str, ...]:
    entries = tuple(filter(None, (line.partition("#")[0].strip() for line in text.splitlines())))
    for entry in entries:
        require(len(entry.split()) == 1, f"a known failure is one id a line, not {entry!r}")
    return entries


def covers(entry: str, case_id: str) -> bool:
    """`generated-*` means every seeded input, so it covers those aimed at a size or a value too."""
    is_general = entry.endswith("/generated-*")
    return matches(_AIMED.sub("generated-1", case_id) if is_general else case_id, entry)


def entry_for(case_id: str, operation: Operation) -> str:
    """An entry that covers this case, and a drawn one under any seed."""
    family, _, number = case_id.rpartition("-")
    is_vector = any(case_id == f"{operation.name}/{vector.name}" for vector in operation.vectors)
    return f"{family}-*" if number.isdecimal() and not is_vector else case_id
