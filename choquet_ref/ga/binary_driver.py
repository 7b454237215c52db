"""The binary GA's driver: Fang et al. 2010, Sections 4 and 5 (clause 8.8)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Final, TypeAlias

from choquet_ref._core.checks import degree, number, require, whole
from choquet_ref.ga.binary_operators import (
    MAX_BITS,
    BinaryChromosome,
    flip_bits,
    improves,
    line_crossover,
    roulette,
    selection_probabilities,
)
from choquet_ref.ga.population import Fitness, Individual, fittest, generations, scored
from choquet_ref.ga.stream import uniforms

MAX_POPULATION_GENES: Final = 5_000_000
"""The most genes in a population, over all its chromosomes."""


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


Breeding: TypeAlias = Callable[
    [BinaryState, BinarySettings], tuple[Sequence[BinaryChromosome], int]
]
"""The children of a generation, and the stream after them."""


def binary_ga(
    fitness: Fitness[BinaryChromosome], settings: BinarySettings, seed: int = 0
) -> BinaryResult:
    """Maximise `fitness`, which scores a sequence of chromosomes at a time."""
    return binary_run(fitness, settings, seed, _children)


def binary_start(
    fitness: Fitness[BinaryChromosome], settings: BinarySettings, seed: int = 0
) -> BinaryState:
    """Generation 0: random chromosomes, from one draw a gene."""
    n, levels = settings.genes, 2.0**settings.bits
    draws, stream = uniforms(seed, settings.population * n)
    genes = [int(u * levels) for u in draws]
    chromosomes = [tuple(genes[i : i + n]) for i in range(0, len(genes), n)]
    return BinaryState(fittest(scored(chromosomes, fitness), settings.population), stream)


def binary_step(
    state: BinaryState, fitness: Fitness[BinaryChromosome], settings: BinarySettings
) -> BinaryState:
    """One generation, steps 3 to 7: p children join p parents, and the best p stay."""
    return _step(state, fitness, settings, _children)


def binary_run(
    fitness: Fitness[BinaryChromosome], settings: BinarySettings, seed: int, breed: Breeding
) -> BinaryResult:
    states = generations(
        binary_start(fitness, settings, seed),
        step=lambda state: _step(state, fitness, settings, breed),
        finished=lambda state: (
            state.stalled >= settings.patience or state.generation >= settings.generations
        ),
    )
    history = tuple(map(_record, states))
    return BinaryResult(history[-1].genes, history[-1].fitness, history)


def _step(
    state: BinaryState,
    fitness: Fitness[BinaryChromosome],
    settings: BinarySettings,
    breed: Breeding,
) -> BinaryState:
    children, stream = breed(state, settings)
    population = fittest(state.population + scored(children, fitness), settings.population)
    better = improves(state.population[0].fitness, population[0].fitness, settings.tolerance)
    return BinaryState(population, stream, state.generation + 1, 0 if better else state.stalled + 1)


def _children(state: BinaryState, settings: BinarySettings) -> tuple[list[BinaryChromosome], int]:
    """Steps 4 and 5: choose two parents, perhaps cross them, and mutate both children."""
    p = selection_probabilities([one.fitness for one in state.population])
    children: list[BinaryChromosome] = []
    stream = state.stream
    while len(children) < settings.population:
        (first, second, switch, u), stream = uniforms(stream, 4)
        x, y = (state.population[roulette(p, draw)].genes for draw in (first, second))
        crosses = switch < float(settings.crossover)
        for child in line_crossover(x, y, settings.bits, u) if crosses else (x, y):
            draws, stream = uniforms(stream, settings.genes * settings.bits)
            children.append(flip_bits(child, settings.bits, float(settings.mutation), draws))
    return children[: settings.population], stream


def _record(state: BinaryState) -> BinaryRecord:
    genes, fitness = state.population[0]
    return BinaryRecord(state.generation, state.stalled, fitness, genes)
