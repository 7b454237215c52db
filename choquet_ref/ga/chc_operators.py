"""The operators of CHC, and the chromosomes that they breed.

They follow Barrenechea et al. 2013, Sections 2.3 and 3.2. FARC-HD adds switches (clause 14.11).
Floating-point operations are done in the order written, so that runs replay in other languages.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Final, NamedTuple, TypeAlias

from choquet_ref._core.checks import (
    InputError,
    number,
    numbers,
    require,
    same_length,
    sequence,
    shown,
    whole,
)
from choquet_ref.ga.stream import require_uniform, uniforms

Chromosome: TypeAlias = tuple[float, ...]
"""The real genes of one individual of CHC."""


MAX_GRAY_BITS: Final = 48


def gray_code(gene: float, low: float, high: float, bits: int = 30) -> int:
    """The Gray code of the nearest of 2^bits evenly spaced levels (clause 6.5)."""
    require_genes([gene], low, high)
    top = (1 << whole("bits", bits, 1, MAX_GRAY_BITS)) - 1
    level = math.floor(((gene - low) / (high - low) * top * 2 + 1) / 2)
    return level ^ level >> 1


def hamming_distance(
    x: Sequence[float], y: Sequence[float], low: float, high: float, bits: int = 30
) -> int:
    """The number of bits in which the Gray codes of two chromosomes differ (clause 6.6)."""
    x, y = sequence("x", x), sequence("y", y)
    same_length(x=x, y=y)
    return sum(
        (gray_code(x_i, low, high, bits) ^ gray_code(y_i, low, high, bits)).bit_count()
        for x_i, y_i in zip(x, y, strict=True)
    )


def initial_threshold(genes: int, bits: int = 30) -> float:
    """Section 2.3 (clause 6.7): Th = #Genes · BITSGENE / 4."""
    return whole("genes", genes, 1) * whole("bits", bits, 1) / 4


def may_cross(distance: int, threshold: float) -> bool:
    """Incest prevention (clause 6.7): half the Hamming distance must exceed the threshold."""
    return whole("distance", distance, 0) / 2 > number("threshold", threshold)


def pcblx(
    x: Sequence[float], y: Sequence[float], low: float, high: float, draws: Sequence[float]
) -> tuple[Chromosome, Chromosome]:
    """Parent-centric BLX crossover: one child around x, and one around y.

    Section 3.2 (clause 6.8): o_i is uniform on [max(a, x_i − I_i), min(b, x_i + I_i)], with
    I_i = |x_i − y_i|.

    Args:
        draws: 2n uniform numbers: the first child's, then the second's.
    """
    x, y, draws = sequence("x", x), sequence("y", y), sequence("draws", draws)
    same_length(x=x, y=y)
    require(len(draws) == 2 * len(x), f"{len(x)} genes need {2 * len(x)} draws, not {len(draws)}")
    require_genes([*x, *y], low, high)
    require_uniform(draws)

    def around(x_i: float, y_i: float, u: float) -> float:
        return between(max(low, x_i - abs(x_i - y_i)), min(high, x_i + abs(x_i - y_i)), u)

    n = len(x)
    return tuple(map(around, x, y, draws[:n])), tuple(map(around, y, x, draws[n:]))


def hux(
    x: Sequence[int], y: Sequence[int], draws: Sequence[float]
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Half-uniform crossover: x and y, with half of the bits in which they differ exchanged.

    Clause 14.10: of the d places where they differ, the ⌊d / 2⌋ with the smallest draws.

    Args:
        draws: a uniform number for each place. Of equal ones, the earlier counts as smaller.
    """
    x, y = ([whole("a bit", bit, 0, 1) for bit in sequence("bits", bits)] for bits in (x, y))
    draws = sequence("draws", draws)
    same_length(x=x, y=y, draws=draws)
    require_uniform(draws)
    differing = sorted((i for i in range(len(x)) if x[i] != y[i]), key=draws.__getitem__)
    exchanged = set(differing[: len(differing) // 2])
    return (
        tuple(y[i] if i in exchanged else x[i] for i in range(len(x))),
        tuple(x[i] if i in exchanged else y[i] for i in range(len(x))),
    )


def between(low: float, high: float, u: float) -> float:
    return min(high, low + u * (high - low))


def require_genes(genes: Sequence[float], low: float, high: float) -> None:
    if not 0 < number("high", high) - number("low", low) < math.inf:
        raise InputError(f"low must be below high, not [{shown(low)}, {shown(high)}]")
    for gene in genes:
        if not low <= number("a gene", gene) <= high:
            raise InputError(f"a gene must be in [{shown(low)}, {shown(high)}], not {shown(gene)}")


MAX_POPULATION: Final = 100_000


@dataclass(frozen=True)
class ChcSettings:
    """The search space, `genes` numbers in [low, high], and the paper's parameters."""

    genes: int
    low: float = 0.01
    high: float = 1.99
    population: int = 50
    evaluations: int = 20_000
    bits: int = 30
    start: float = 1.0  # every gene of the first individual

    def __post_init__(self) -> None:
        whole("genes", self.genes, 1)
        check_search(self.population, self.evaluations, self.bits)
        require_genes([self.start], self.low, self.high)


@dataclass(frozen=True)
class MixedSettings:
    """The search space: real gene i in [low[i], high[i]], and then `switches` genes of 0 or 1."""

    low: tuple[float, ...]
    high: tuple[float, ...]
    start: tuple[float, ...]  # the real genes of the first individual, whose switches are all 1
    switches: int
    population: int = 50
    evaluations: int = 15_000
    bits: int = 30  # of a real gene's Gray code

    def __post_init__(self) -> None:
        for name in ("low", "high", "start"):
            values = numbers(name, getattr(self, name), allow_empty=True)
            object.__setattr__(self, name, tuple(map(float, values)))
        same_length(low=self.low, high=self.high, start=self.start)
        for low, high, start in zip(self.low, self.high, self.start, strict=True):
            require_genes([start], low, high)
        require(whole("switches", self.switches, 0) or self.start, "a chromosome needs a gene")
        check_search(self.population, self.evaluations, self.bits)


class Encoding(NamedTuple):
    """What the driver needs of a kind of chromosome. The last int is always the stream."""

    space: MixedSettings
    first: Any
    random: Callable[[MixedSettings, int, int], tuple[Sequence[Any], int]]  # of a count
    children: Callable[..., tuple[Sequence[Any], int]]  # of the space, parents, Th and the stream
    threshold: float  # at the start
    threshold_step: int


def encoding_of(s: ChcSettings | MixedSettings) -> Encoding:
    """The threshold falls by one gene's bits, or by one bit if the settings are mixed."""
    if isinstance(s, ChcSettings):
        low, high, start = ((value,) * s.genes for value in (s.low, s.high, s.start))
        space = MixedSettings(low, high, start, 0, s.population, s.evaluations, s.bits)
        return encoding_of(space)._replace(threshold_step=s.bits)
    threshold = initial_threshold(len(s.start) * s.bits + s.switches, bits=1)
    return Encoding(s, s.start + (1.0,) * s.switches, _random, _children, threshold, 1)


def check_search(population: int, evaluations: int, bits: int) -> None:
    whole("population", population, 2, MAX_POPULATION)
    whole("bits", bits, 1, MAX_GRAY_BITS)
    if whole("evaluations", evaluations, 1) < population:
        raise InputError(f"evaluations ({evaluations}) must cover the population ({population})")


def _random(space: MixedSettings, count: int, stream: int) -> tuple[list[Chromosome], int]:
    n, chromosomes = len(space.low), []
    for _ in range(count):
        draws, stream = uniforms(stream, n + space.switches)
        genes = map(between, space.low, space.high, draws[:n])
        chromosomes.append((*genes, *(float(u >= 0.5) for u in draws[n:])))
    return chromosomes, stream


def _children(
    space: MixedSettings, parents: Sequence[Chromosome], threshold: float, stream: int
) -> tuple[list[Chromosome], int]:
    children: list[Chromosome] = []
    for x, y in zip(parents[::2], parents[1::2], strict=False):
        if may_cross(_distance(space, x, y), threshold):
            draws, stream = uniforms(stream, 2 * len(space.low) + space.switches)
            children += _crossed(space, x, y, draws)
    return children, stream


def _distance(space: MixedSettings, x: Chromosome, y: Chromosome) -> int:
    n, ranges = len(space.low), enumerate(zip(space.low, space.high, strict=True))
    in_genes = sum(hamming_distance([x[i]], [y[i]], *ends, space.bits) for i, ends in ranges)
    return in_genes + sum(x[i] != y[i] for i in range(n, len(x)))


def _crossed(
    space: MixedSettings, x: Chromosome, y: Chromosome, draws: Sequence[float]
) -> list[Chromosome]:
    """PCBLX on each real gene, within its own range, and HUX on the switches."""
    n, ranges = len(space.low), enumerate(zip(space.low, space.high, strict=True))
    parts = [pcblx([x[i]], [y[i]], *ends, [draws[i], draws[n + i]]) for i, ends in ranges]
    parts.append(hux([*map(int, x[n:])], [*map(int, y[n:])], draws[2 * n :]))
    return [tuple(float(gene) for part in parts for gene in part[child]) for child in (0, 1)]
