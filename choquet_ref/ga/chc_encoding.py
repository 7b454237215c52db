"""The chromosomes of CHC: real genes (clause 6.9), perhaps followed by bits (clause 14.11)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Final, NamedTuple

from choquet_ref._core.checks import InputError, numbers, require, same_length, whole
from choquet_ref.ga.chc_operators import (
    MAX_GRAY_BITS,
    Chromosome,
    between,
    hamming_distance,
    hux,
    initial_threshold,
    may_cross,
    pcblx,
    require_genes,
)
from choquet_ref.ga.stream import uniforms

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
