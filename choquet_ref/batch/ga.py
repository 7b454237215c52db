"""Twins of the genetic algorithms, which breed a whole generation as arrays.

They take the operators' floating-point steps, so a seed gives the same run as in `ga`.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Final

import numpy as np
from numpy.typing import NDArray

from choquet_ref._core.arrays import Floats
from choquet_ref.ga import binary, chc_operators
from choquet_ref.ga.binary import BinaryChromosome, BinaryResult, BinarySettings, BinaryState
from choquet_ref.ga.chc_driver import ChcResult, chc_run
from choquet_ref.ga.chc_operators import ChcSettings, Chromosome, Encoding, MixedSettings
from choquet_ref.ga.population import Fitness
from choquet_ref.ga.stream import uniform_array

_DRAWS_AT_ONCE: Final = 1 << 16


def binary_ga(
    fitness: Fitness[BinaryChromosome], settings: BinarySettings, seed: int = 0
) -> BinaryResult:
    """The run of `choquet_ref.ga.binary_ga` (clause 8.8)."""
    return binary.binary_run(fitness, settings, seed, _binary_children)


def chc(
    fitness: Fitness[Chromosome], settings: ChcSettings | MixedSettings, seed: int = 0
) -> ChcResult:
    """The run of `choquet_ref.ga.chc` (clause 6.9), or of `mixed_chc` (clause 14.11)."""

    def of_arrays(chromosomes: Sequence[Floats]) -> Sequence[float]:
        return fitness([tuple(genes.tolist()) for genes in chromosomes])

    return chc_run(of_arrays, array_encoding(settings), seed)


def array_encoding(settings: ChcSettings | MixedSettings) -> Encoding:
    """Each chromosome is an array."""
    encoding = chc_operators.encoding_of(settings)
    return encoding._replace(first=np.array(encoding.first), random=_random, children=_children)


def _binary_children(
    state: BinaryState, settings: BinarySettings
) -> tuple[Sequence[BinaryChromosome], int]:
    parents = np.array([one.genes for one in state.population], dtype=np.int64)
    probabilities = binary.selection_probabilities([one.fitness for one in state.population])
    # The population is sorted, so those with no chance come last.
    wheel = np.array(list(accumulate(p for p in probabilities if p > 0)))
    pairs, per_pair = (settings.population + 1) // 2, 4 + 2 * settings.genes * settings.bits
    batch = max(1, _DRAWS_AT_ONCE // per_pair)
    children: list[BinaryChromosome] = []
    stream = state.stream
    for done in range(0, pairs, batch):
        draws, stream = uniform_array(stream, min(batch, pairs - done) * per_pair)
        bred = _bred(parents, wheel, draws.reshape(-1, per_pair), settings)
        children += map(tuple, bred.tolist())
    return children[: settings.population], stream


def _bred(
    parents: NDArray[np.int64], wheel: Floats, draws: Floats, settings: BinarySettings
) -> NDArray[np.int64]:
    """Two children for each row of draws: two parents, the switch, λ, then the bits to flip."""
    chosen = np.minimum(np.searchsorted(wheel, draws[:, :2], side="right"), len(wheel) - 1)
    x, y = parents[chosen[:, 0]], parents[chosen[:, 1]]
    crosses = draws[:, 2:3] < float(settings.crossover)
    steps = np.where(crosses, 2 * draws[:, 3:4] - 0.5, 0.0) * (y - x)
    crossed = np.floor(np.stack([x + steps, y - steps], axis=1) + 0.5)
    children = np.clip(crossed, 0, 2.0**settings.bits - 1).astype(np.int64)
    flips = (draws[:, 4:] < float(settings.mutation)).reshape(*children.shape, settings.bits)
    mutated: NDArray[np.int64] = children ^ flips @ (1 << np.arange(settings.bits)[::-1])
    return mutated.reshape(-1, settings.genes)


def _random(space: MixedSettings, count: int, stream: int) -> tuple[Sequence[Floats], int]:
    low, high = np.array(space.low), np.array(space.high)
    draws, stream = uniform_array(stream, count * (len(low) + space.switches))
    for_genes, for_switches = np.hsplit(draws.reshape(count, -1), [len(low)])
    return list(np.hstack([_between(low, high, for_genes), for_switches >= 0.5])), stream


def _children(
    space: MixedSettings, parents: Sequence[Floats], threshold: float, stream: int
) -> tuple[Sequence[Floats], int]:
    low, high = np.array(space.low), np.array(space.high)
    n, length = len(low), len(parents[0])
    pairs = np.array(parents[: len(parents) // 2 * 2]).reshape(-1, 2, length)
    pairs = pairs[_distances(pairs, low, high, space.bits) / 2 > threshold]
    if not len(pairs):
        return [], stream
    draws, stream = uniform_array(stream, len(pairs) * (n + length))
    draws = draws.reshape(len(pairs), -1)
    genes = _pcblx(pairs[..., :n], low, high, draws[:, : 2 * n].reshape(len(pairs), 2, n))
    switches = _hux(pairs[..., n:], draws[:, 2 * n :]) if space.switches else pairs[..., n:]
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
