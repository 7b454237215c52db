"""Where generated inputs get their choices: the seeded stream, or hypothesis."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Final, TypeAlias, TypeVar

from choquet_ref.ga.stream import splitmix64

_Item = TypeVar("_Item")

Sizes: TypeAlias = Mapping[int, int]
"""The sizes at which a dimension is tried, each with its number of cases in a default check."""

LIST_SIZES: Final[Sizes] = {13: 2, 36: 2, 67: 2, 256: 1, 263: 2, 1030: 1}
"""Past two digits, 32 and 64 bits, a byte and a block of 1024; and a whole number of blocks."""
SLOW_SIZES: Final[Sizes] = {13: 2, 36: 2, 67: 1, 263: 1}
"""For a reference whose work grows faster than the dimension."""
TABLE_SIZES: Final[Sizes] = {7: 1, 9: 2, 11: 1}
"""The n of a table: past 64, 256 and 1024 entries."""
COUNT_SIZES: Final[Sizes] = {263: 1, 1030: 1, 70_001: 1, 100_000: 1}
"""For a count that comes without its items, and so can pass 16 bits at no cost."""


@dataclass(frozen=True)
class Source:
    integer: Callable[[int, int], int]  # draws from low to high, both included
    large: bool = False  # asks for a costly case, such as a table with n above 10
    decades: int = 150  # scales run from 10^−decades to 10^decades
    stretched: str = ""  # the one dimension that is large in this case, if any
    length: int = 0  # its size
    turn: int = 0  # which case of that size this is, from 1
    elements: int = 0  # in a family's case, which is otherwise ordinary, the n of its measure
    edge: int = 0  # from 1 to 4, asks for a case on a boundary
    note: Callable[[str, Sizes], object] | None = None  # is told of each dimension

    def size(
        self, dimension: str, small: int, most: int | None = None, sizes: Sizes = LIST_SIZES
    ) -> int:
        """A count that can grow: `small`, unless this case stretches the dimension."""
        if self.note:
            self.note(dimension, {n: count for n, count in sizes.items() if n <= (most or n)})
        if dimension == "elements" and self.elements:
            return self.elements
        return self.length if dimension == self.stretched else small

    def uniform(self, low: float = 0.0, high: float = 1.0) -> float:
        """On a boundary it is a multiple of 1/8, so that values tie."""
        value = low + (high - low) * (self.integer(0, 2**53 - 1) / 2**53)
        eighths = round(8 * value, 0) / 8 if self.edge else value
        return eighths if low <= eighths < high else value

    def choice(self, items: Sequence[_Item]) -> _Item:
        return items[self.integer(0, len(items) - 1)]

    def one_in(self, odds: int) -> bool:
        return self.integer(1, odds) == odds

    def shuffled(self, items: Sequence[_Item]) -> list[_Item]:
        left = list(items)
        return [left.pop(self.integer(0, len(left) - 1)) for _ in items]


def seeded_integers(seed: int) -> Callable[[int, int], int]:
    words = _words(seed)
    return lambda low, high: low + (next(words) * (high - low + 1) >> 64)


def _words(state: int) -> Iterator[int]:
    while True:
        block, state = splitmix64(state, 128)
        yield from block.tolist()
