"""CHC on real genes followed by bits, as FARC-HD uses it (clause 14.11).

Chromosomes are long here, so the operators of `chc_operators` are applied to a whole generation as
arrays, with the same floating-point steps.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import numbers, require, same_length, whole
from choquet_ref.ga.chc_driver import ChcResult, Encoding, chc_states, check_search, record_of
from choquet_ref.ga.chc_operators import Chromosome, require_genes
from choquet_ref.ga.population import Fitness
from choquet_ref.ga.stream import uniform_array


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


def mixed_chc(fitness: Fitness[Chromosome], settings: MixedSettings, seed: int = 0) -> ChcResult:
    """Maximise `fitness` over real genes followed by switches, each of which is 0.0 or 1.0."""

    def of_arrays(chromosomes: Sequence[Floats]) -> Sequence[float]:
        return fitness([tuple(genes.tolist()) for genes in chromosomes])

    history = tuple(map(record_of, chc_states(of_arrays, mixed_encoding(settings), seed)))
    return ChcResult(history[-1].genes, history[-1].fitness, history)


def mixed_encoding(settings: MixedSettings) -> Encoding:
    """Each chromosome is an array."""
    low, high = np.array(settings.low), np.array(settings.high)
    return Encoding(
        first=np.array(settings.start + (1.0,) * settings.switches),
        random=partial(_random_chromosomes, low, high, settings.switches),
        children=partial(_children, low, high, settings.bits),
        threshold=(len(low) * settings.bits + settings.switches) / 4,
        threshold_step=1,
        population=settings.population,
        evaluations=settings.evaluations,
    )


def _random_chromosomes(
    low: Floats, high: Floats, switches: int, count: int, stream: int
) -> tuple[Sequence[Floats], int]:
    draws, stream = uniform_array(stream, count * (len(low) + switches))
    for_genes, for_switches = np.hsplit(draws.reshape(count, -1), [len(low)])
    return list(np.hstack([_between(low, high, for_genes), for_switches >= 0.5])), stream


def _children(
    low: Floats, high: Floats, bits: int, parents: Sequence[Floats], threshold: float, stream: int
) -> tuple[Sequence[Floats], int]:
    n, length = len(low), len(parents[0])
    pairs = np.array(parents[: len(parents) // 2 * 2]).reshape(-1, 2, length)
    pairs = pairs[_distances(pairs, low, high, bits) / 2 > threshold]
    if not len(pairs):
        return [], stream
    draws, stream = uniform_array(stream, len(pairs) * (n + length))
    draws = draws.reshape(len(pairs), -1)
    genes = _pcblx(pairs[..., :n], low, high, draws[:, : 2 * n].reshape(len(pairs), 2, n))
    switches = _hux(pairs[..., n:], draws[:, 2 * n :])
    # A survivor that was a view would keep its whole generation in memory.
    children = np.concatenate([genes, switches], axis=-1).reshape(-1, length)
    return [child.copy() for child in children], stream


def _distances(pairs: Floats, low: Floats, high: Floats, bits: int) -> Floats:
    genes, switches = pairs[..., : len(low)], pairs[..., len(low) :]
    levels = (((genes - low) / (high - low) * (2**bits - 1) * 2 + 1) / 2).astype(np.int64)
    differing = levels[:, 0] ^ levels[:, 1]
    # The Gray code of an exclusive or is the exclusive or of the Gray codes.
    in_genes = [int.from_bytes(row.tobytes()).bit_count() for row in differing ^ differing >> 1]
    return np.asarray((switches[:, 0] != switches[:, 1]).sum(axis=1) + in_genes)


def _pcblx(pairs: Floats, low: Floats, high: Floats, draws: Floats) -> Floats:
    reach = np.abs(pairs[:, :1] - pairs[:, 1:])
    return _between(np.maximum(low, pairs - reach), np.minimum(high, pairs + reach), draws)


def _hux(pairs: Floats, draws: Floats) -> Floats:
    pair, place = np.nonzero(pairs[:, 0] != pairs[:, 1])
    place = place[np.lexsort((draws[pair, place], pair))]
    differing = np.bincount(pair, minlength=len(pairs))
    rank = np.arange(len(pair)) - (np.cumsum(differing) - differing)[pair]
    exchanged = rank < differing[pair] // 2
    children = pairs.copy()
    children[pair[exchanged], :, place[exchanged]] = pairs[pair[exchanged], ::-1, place[exchanged]]
    return children


def _between(low: Floats, high: Floats, u: Floats) -> Floats:
    return np.minimum(high, low + u * (high - low))
