"""The binary GA's driver: Fang et al. 2010, Sections 4 and 5 (clause 8.8).

It applies the operators of `binary_operators` to many pairs at a time, with the same results: its
tests replay each generation with those operators.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Final

import numpy as np
from numpy.typing import NDArray

from choquet_ref._core.checks import degree, number, require, whole
from choquet_ref.ga.binary_operators import (
    MAX_BITS,
    BinaryChromosome,
    improves,
    selection_probabilities,
)
from choquet_ref.ga.population import Fitness, Individual, fittest, generations, scored
from choquet_ref.ga.stream import uniform_array

MAX_POPULATION_GENES: Final = 5_000_000
"""The most genes in a population, over all its chromosomes."""

_DRAWS_AT_ONCE: Final = 1 << 16


@dataclass(frozen=True)
class BinarySettings:
    """The search space, `genes` strings of `bits` bits, and the paper's parameters."""

    genes: int
    bits: int = 10
    population: int = 100
    patience: int = 10  # w
    generations: int = 1000  # the cap
    tolerance: float = 0.0  # a smaller improvement is not significant
    crossover: float = 0.9  # the chance that a pair crosses
    mutation: float = 0.01  # the chance that a bit flips

    def __post_init__(self) -> None:
        whole("bits", self.bits, 1, MAX_BITS)
        whole("patience", self.patience, 1)
        whole("generations", self.generations, 0)
        require(number("tolerance", self.tolerance) >= 0, "tolerance must not be negative")
        degree("crossover", self.crossover)
        degree("mutation", self.mutation)
        require(
            whole("population", self.population, 2) * whole("genes", self.genes, 1)
            <= MAX_POPULATION_GENES,
            f"a population of {self.population:,} with {self.genes:,} genes each is past the "
            f"limit of {MAX_POPULATION_GENES:,} genes in all",
        )


@dataclass(frozen=True)
class BinaryState:
    """All that the binary GA carries from one generation to the next."""

    population: tuple[Individual[BinaryChromosome], ...]  # best first
    stream: int
    generation: int = 0
    stalled: int = 0  # generations in a row with no significant improvement


@dataclass(frozen=True)
class BinaryRecord:
    """A generation's best individual, and the stopping counter after it."""

    generation: int
    stalled: int
    fitness: float
    genes: BinaryChromosome


@dataclass(frozen=True)
class BinaryResult:
    """The best chromosome that `binary_ga` found, its fitness, and a record of each generation."""

    genes: BinaryChromosome
    fitness: float
    history: tuple[BinaryRecord, ...]


def binary_ga(
    fitness: Fitness[BinaryChromosome], settings: BinarySettings, seed: int = 0
) -> BinaryResult:
    """Maximise `fitness`, which scores a sequence of chromosomes at a time."""
    states = generations(
        binary_start(fitness, settings, seed),
        step=lambda state: binary_step(state, fitness, settings),
        finished=lambda state: (
            state.stalled >= settings.patience or state.generation >= settings.generations
        ),
    )
    history = tuple(map(_record, states))
    return BinaryResult(history[-1].genes, history[-1].fitness, history)


def binary_start(
    fitness: Fitness[BinaryChromosome], settings: BinarySettings, seed: int = 0
) -> BinaryState:
    """Generation 0: random chromosomes, from one draw a gene."""
    draws, stream = uniform_array(seed, settings.population * settings.genes)
    genes = np.floor(draws * 2.0**settings.bits).astype(np.int64).reshape(-1, settings.genes)
    return BinaryState(fittest(scored(_chromosomes(genes), fitness), settings.population), stream)


def binary_step(
    state: BinaryState, fitness: Fitness[BinaryChromosome], settings: BinarySettings
) -> BinaryState:
    """One generation, steps 3 to 7: p children join p parents, and the best p stay."""
    children, stream = _children(state, settings)
    population = fittest(state.population + scored(children, fitness), settings.population)
    better = improves(state.population[0].fitness, population[0].fitness, settings.tolerance)
    return BinaryState(population, stream, state.generation + 1, 0 if better else state.stalled + 1)


def _children(
    state: BinaryState, settings: BinarySettings
) -> tuple[Sequence[BinaryChromosome], int]:
    parents = np.array([one.genes for one in state.population], dtype=np.int64)
    probabilities = selection_probabilities([one.fitness for one in state.population])
    # The population is sorted, so those with no chance come last.
    wheel = np.array(list(accumulate(p for p in probabilities if p > 0)))
    pairs, per_pair = (settings.population + 1) // 2, 4 + 2 * settings.genes * settings.bits
    batch = max(1, _DRAWS_AT_ONCE // per_pair)
    children: list[BinaryChromosome] = []
    stream = state.stream
    for done in range(0, pairs, batch):
        draws, stream = uniform_array(stream, min(batch, pairs - done) * per_pair)
        children += _chromosomes(_bred(parents, wheel, draws.reshape(-1, per_pair), settings))
    return children[: settings.population], stream


def _bred(
    parents: NDArray[np.int64],
    wheel: NDArray[np.float64],
    draws: NDArray[np.float64],
    settings: BinarySettings,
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


def _chromosomes(genes: NDArray[np.int64]) -> list[BinaryChromosome]:
    return list(map(tuple, genes.tolist()))


def _record(state: BinaryState) -> BinaryRecord:
    genes, fitness = state.population[0]
    return BinaryRecord(state.generation, state.stalled, fitness, genes)
