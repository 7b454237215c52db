"""The options of a check, and the patterns by which they name cases."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from fnmatch import fnmatchcase
from typing import Any, Final

from choquet_ref._core.checks import one_of, positive, require, whole
from choquet_ref.oracle.declaring.kinds import MAX_ELEMENTS
from choquet_ref.oracle.declaring.operation import Operation
from choquet_ref.oracle.declaring.precision import PRECISIONS
from choquet_ref.oracle.declaring.rows import MAX_AXES

MAX_CASES: Final = 1_000_000
USUAL_ELEMENTS: Final = 12
"""The most elements of a table that a check sends, unless it is asked for more."""

_AIMED: Final = re.compile(r"(?<=/)((each|edge|large|family)-.+|reused|u?int8)-\d+$")


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of a check. docs/checking.md describes each."""

    seed: int = 0
    cases: int = 100
    precision: str = "double"
    strict: bool = False
    conventions: Sequence[str] = ()
    only: Sequence[str] = ()
    skip: Sequence[str] = ()
    known_failures: Sequence[str] = ()
    max_elements: int = USUAL_ELEMENTS
    max_axes: int = MAX_AXES
    gradients: bool = False
    with_respect_to: Sequence[str] = ()
    where: Sequence[str] = ()
    domain: Sequence[str] = ()
    shrink_requests: int = 2500
    shrink_seconds: float = 10

    def __post_init__(self) -> None:
        whole("seed", self.seed, 0, 2**64 - 1)
        whole("cases", self.cases, 0, MAX_CASES)
        whole("max_elements", self.max_elements, USUAL_ELEMENTS, MAX_ELEMENTS)
        whole("max_axes", self.max_axes, 2, MAX_AXES)
        require(isinstance(self.gradients, bool), "gradients must be True or False for a command")
        one_of("precision", self.precision, PRECISIONS)
        for name in ("conventions", "only", "skip", "known_failures", "with_respect_to"):
            is_text = isinstance(getattr(self, name), str)
            require(not is_text, f"{name} must be a list of names, not one string")
        whole("shrink_requests", self.shrink_requests, 0)
        positive("shrink_seconds", self.shrink_seconds)
        for name in ("where", "domain"):
            require(
                isinstance(getattr(self, name), list | tuple),
                f'{name} must be a list of conditions, such as ["k<=n"]',
            )


def options_of(given: Mapping[str, Any]) -> Options:
    known = [field.name for field in fields(Options)]
    for name in given:
        require(name in known, f"there is no option {name!r}; there are {', '.join(known)}")
    return Options(**given)


def matches(case_id: str, pattern: str) -> bool:
    """A pattern is the name of an operation or the id of a case, with * for any text."""
    if "/" in pattern:
        return fnmatchcase(case_id, pattern)
    return is_named(case_id.partition("/")[0], pattern)


def is_named(operation: str, pattern: str) -> bool:
    """The name of an operation stands for its gradient too."""
    names = (operation, operation.removesuffix("_gradient"))
    return any(fnmatchcase(name, pattern) for name in names)


def is_selected(case_id: str, settings: Options) -> bool:
    wanted = not settings.only or any(matches(case_id, pattern) for pattern in settings.only)
    return wanted and not any(matches(case_id, pattern) for pattern in settings.skip)


def known_failure_entries(text: str) -> tuple[str, ...]:
    """One case id or pattern a line, with # for comments."""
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
