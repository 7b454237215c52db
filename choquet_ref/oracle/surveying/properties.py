"""A kind of function to survey: its laws, and cases that hold the arguments of them all.

The laws share a case so that they share its calls.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final

from choquet_ref.oracle.declaring.claims import Claim
from choquet_ref.oracle.declaring.kinds import Args, Fields
from choquet_ref.oracle.declaring.operation import Law
from choquet_ref.oracle.declaring.source import Source
from choquet_ref.oracle.surveying.calling import Point

PLACES: Final = 14
"""Distinct numbers of a case, and their sums, stay distinct as doubles."""


@dataclass(frozen=True)
class Property:
    statement: str
    arguments: Fields
    claims: Callable[..., Sequence[Claim]]
    keys: Mapping[str, str] = field(default_factory=dict)  # an argument's name in a case
    # For a law that says that it rises along a step: the first and second halves of that step.
    halves: Callable[[Args], tuple[Args, Args]] | None = None

    def args_in(self, case: Args) -> Args:
        return {name: case[self.keys.get(name, name)] for name in self.arguments}


@dataclass(frozen=True)
class LawSet:
    """A kind of function to survey."""

    domain: str
    properties: Mapping[str, Property]
    signature: Fields
    cases: Callable[[Source, int], Iterator[Args]]  # about so many, the smallest first
    samples: Callable[[Source], list[Args]]  # arguments of ordinary calls, with no ties
    admits: Callable[[Point], bool]
    validate: Callable[[Args], object] = lambda args: None  # refuses what shrinking has spoilt
    leads: Callable[[Sequence[Point]], Iterator[Args]] = lambda points: iter(())


def property_of(law: Law, statement: str = "", **keys: str) -> Property:
    return Property(statement or law.statement, law.arguments, law.claims, keys)


def shortened(values: Sequence[float]) -> list[float]:
    return [round(float(value), PLACES) for value in values]
