"""The course of a search: as it is reported on the way, and as a model keeps it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Final, TypeAlias

from choquet_ref._core.checks import numbers, require

Progress: TypeAlias = Callable[[int, int], None]
"""Called with the work done, such as a number of jobs, and the most that there can be."""

_UNITS: Final = 10**6


def silent(done: int, total: int) -> None:
    """Nobody listens."""


def part(progress: Progress, index: int, count: int) -> Progress:
    """For part `index`, from 0, of `count` equal parts of the work that `progress` follows."""
    return lambda done, total: progress(int((index + done / (total or 1)) / count * _UNITS), _UNITS)


@dataclass(frozen=True)
class History:
    """A table with a row per generation. The first column is `generation`."""

    columns: tuple[str, ...] = ()
    rows: tuple[tuple[float, ...], ...] = ()

    def __post_init__(self) -> None:
        require(all(isinstance(name, str) for name in self.columns), "history columns are names")
        for i, row in enumerate(self.rows):
            require(
                len(numbers(f"history row {i}", row)) == len(self.columns),
                f"history row {i} must have {len(self.columns)} values",
            )

    def column(self, name: str) -> tuple[float, ...]:
        require(name in self.columns, f"the history has no column {name!r}")
        return tuple(row[self.columns.index(name)] for row in self.rows)
