"""The options of a check."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from choquet_ref._core.checks import positive, require, whole
from choquet_ref.oracle.checking.cases import Settings


@dataclass(frozen=True, kw_only=True)
class Options(Settings):
    """What `Settings` says of the cases to draw, and which of them to run and how far to shrink."""

    where: Sequence[str] = ()
    domain: Sequence[str] = ()
    shrink_requests: int = 2500
    shrink_seconds: float = 10

    def __post_init__(self) -> None:
        super().__post_init__()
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
