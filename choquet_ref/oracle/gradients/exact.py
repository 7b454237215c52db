"""The gradient of any exact function, by differences of Fractions (spec/gradients.md).

The steps are so small that a difference quotient is the derivative, to more digits than a double
has. No operation has a formula of its own.
"""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Final, NamedTuple, TypeAlias

from choquet_ref._core.checks import InputError, require
from choquet_ref.oracle.declaring import kinds
from choquet_ref.oracle.declaring.kinds import Fields, Kind

Point: TypeAlias = Sequence[Fraction]
"""All the real numbers among the arguments, in order."""

Direction: TypeAlias = Mapping[int, Fraction]
"""How fast each number of a point moves, by its index. The others stay."""

MOST_NUMBERS: Final = 600

_WIDEST: Final = 2**30  # sizes stay within this factor of 1, so the steps are small beside them
_INWARD: Final = Fraction(1, 2**100)  # takes a point off every tie, kink and boundary
_STEP: Final = Fraction(1, 2**135)  # too short to reach any of them again
_NOISE: Final = Fraction(1, 2**60)  # what 60 digits leave of a quotient, relative to the value
_SECANTS_APART: Final = 2**20


class Entry(NamedTuple):
    """One real number among the arguments."""

    name: str
    path: tuple[int, ...]
    value: Fraction
    inside: Fraction | None  # its value at a point well inside the domain; None if it is fixed

    def __str__(self) -> str:
        return self.name + "".join(f"[{i}]" for i in self.path)


@dataclass(frozen=True)
class Landscape:
    """A function that gives one exact number, around one input."""

    function: Callable[..., Fraction]  # of the arguments by name
    arguments: Fields  # those that are made of real numbers
    values: Mapping[str, Any]

    @cached_property
    def entries(self) -> list[Entry]:
        found: list[Entry] = []
        for name, kind in self.arguments.items():
            for path, value, inside in _leaves(kind, self.values[name]):
                # Later entries go higher, so equal values are taken in the order of their indices.
                usual = Fraction(4_194_301 + 27_191 * len(found) + len(found) ** 2, 2**25)
                found.append(Entry(name, path, value, usual if inside is ... else inside))
        require(len(found) <= MOST_NUMBERS, f"a gradient takes at most {MOST_NUMBERS} numbers")
        require(
            all(not e.value or 1 / _WIDEST <= abs(e.value) <= _WIDEST for e in found),
            "a gradient takes numbers that are 0, or from 2^-30 to 2^30 in size",
        )
        return found

    @property
    def point(self) -> Point:
        return [entry.value for entry in self.entries]

    def arguments_at(self, point: Sequence[Any]) -> dict[str, Any]:
        """The real arguments, with the items of `point` in place of their numbers."""
        items = iter(point)
        return {name: _refilled(self.values[name], items) for name in self.arguments}

    def at(self, point: Point) -> Fraction:
        return self.function(**{**self.values, **self.arguments_at(point)})

    def axis(self, index: int, point: Point) -> Direction:
        """The direction in which one entry grows. The other weights shrink, to keep their sum."""
        name = self.entries[index].name
        if not isinstance(self.arguments[name], kinds.Weights):
            return {index: Fraction(1)}
        return {i: (i == index) - point[i] for i, e in enumerate(self.entries) if e.name == name}

    def inward(self, point: Point) -> Direction:
        pairs = enumerate(zip(self.entries, point, strict=True))
        return {i: entry.inside - v for i, (entry, v) in pairs if entry.inside is not None}

    def allows(self, direction: Direction, step: Fraction) -> bool:
        """Whether the point stays in the domain when it moves either way."""
        try:
            self.at(moved(self.point, direction, step))
            self.at(moved(self.point, direction, -step))
        except InputError:
            return False
        return True

    def is_steep(self, point: Point, direction: Direction) -> bool:
        """Whether the function jumps there, or has no finite slope: its secants keep growing."""
        start, steps = self.at(point), (_INWARD, _INWARD * _SECANTS_APART)
        near, far = (abs(self.at(moved(point, direction, h)) - start) / h for h in steps)
        return near > far * Fraction(101, 100) + abs(start) * _NOISE

    def gradient(self, point: Point, only: Container[int] | None = None) -> list[Fraction | None]:
        """That of a neighbour inside the domain, which is its own wherever it has one."""
        inward = self.inward(point)
        require(not self.is_steep(point, inward), "the function jumps or is infinitely steep here")
        neighbour = moved(point, inward, _INWARD)
        value = self.at(neighbour)
        slopes = {
            i: (self.at(moved(neighbour, self.axis(i, neighbour), _STEP)) - value) / _STEP
            for i in inward
            if only is None or i in only
        }
        noise = _NOISE * max(Fraction(1), abs(value))
        return [
            slope if (slope := slopes.get(i)) is None or abs(slope) > noise else Fraction(0)
            for i in range(len(point))
        ]


def is_table(kind: Kind) -> bool:
    """Whether it holds a measure: on every subset, or on one of each size."""
    return isinstance(kind, kinds.SubsetTable) or getattr(kind, "leading", 0) == 1


def moved(point: Point, direction: Direction, step: Fraction) -> Point:
    return [v + step * direction[i] if i in direction else v for i, v in enumerate(point)]


def _leaves(kind: Kind, value: Any) -> Iterator[tuple[tuple[int, ...], Fraction, Any]]:
    """Each number with its path, and a value inside the domain, or ... if any in (0, 1) is."""
    match kind:
        case kinds.Real():
            yield (), value, ...
        case kinds.Weights():
            yield from (((i,), w, Fraction(1, len(value))) for i, w in enumerate(value))
        case kinds.SubsetTable("fuzzy measure") | kinds.Listed(leading=1):
            size = int.bit_count if isinstance(kind, kinds.SubsetTable) else int
            shares = (Fraction(size(a), size(len(value) - 1)) for a in range(len(value)))
            for a, share in enumerate(shares):
                yield (a,), value[a], share if 0 < share < 1 else None
        case kinds.SubsetTable(role):
            is_fixed = role == "signed measure"
            yield from (((a,), v, None if is_fixed and not a else ...) for a, v in enumerate(value))
        case kinds.Listed(item):
            for i, inner in enumerate(value):
                yield from (((i, *path), v, inside) for path, v, inside in _leaves(item, inner))


def _refilled(value: Any, items: Iterator[Any]) -> Any:
    return tuple(_refilled(v, items) for v in value) if isinstance(value, tuple) else next(items)
