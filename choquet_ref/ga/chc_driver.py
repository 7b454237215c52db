"""The CHC driver: Barrenechea et al. 2013, Sections 2.3, 3.2 and 4.2 (clause 6.9).

It runs on any `Encoding`. That of real genes is here, and `mixed` has one with bits as well.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Final, NamedTuple, TypeAlias

from choquet_ref._core.checks import InputError, whole
from choquet_ref.ga.chc_operators import (
    MAX_GRAY_BITS,
    Chromosome,
    between,
    initial_threshold,
    joint_gray_code,
    may_cross,
    pcblx_child,
    require_genes,
)
from choquet_ref.ga.population import Fitness, Individual, fittest, generations, scored
from choquet_ref.ga.stream import permutation, uniforms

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
class ChcState:
    """All that CHC carries from one generation to the next."""

    population: tuple[Individual[Any], ...]  # best first
    stream: int
    threshold: float
    evaluations: int
    generation: int = 0
    restarts: int = 0


@dataclass(frozen=True)
class ChcRecord:
    """A generation's best individual, and the counters after it."""

    generation: int
    evaluations: int
    threshold: float
    restarts: int
    fitness: float
    genes: Chromosome


@dataclass(frozen=True)
class ChcResult:
    """The best chromosome that `chc` found, its fitness, and a record of each generation."""

    genes: Chromosome
    fitness: float
    history: tuple[ChcRecord, ...]


class Encoding(NamedTuple):
    """What the driver needs of a kind of chromosome. The last int is always the stream."""

    first: Any
    random: Callable[[int, int], tuple[Sequence[Any], int]]  # of a count
    children: Callable[[Sequence[Any], float, int], tuple[Sequence[Any], int]]  # of parents, and Th
    threshold: float  # at the start
    threshold_step: int
    population: int
    evaluations: int


Contest: TypeAlias = Callable[[Sequence[Individual[Any]], Sequence[Any]], Sequence[float]]
"""The fitness of children, given the population. One that cannot beat the last may get any score
that does not, so its evaluation can stop early."""


def chc(fitness: Fitness[Chromosome], settings: ChcSettings, seed: int = 0) -> ChcResult:
    """Maximise `fitness`, which scores a sequence of chromosomes at a time."""
    history = tuple(map(record_of, chc_states(fitness, _real_encoding(settings), seed)))
    return ChcResult(history[-1].genes, history[-1].fitness, history)


def chc_start(fitness: Fitness[Chromosome], settings: ChcSettings, seed: int = 0) -> ChcState:
    """Generation 0: the all-ones individual, and random ones."""
    return _start(fitness, _real_encoding(settings), seed)


def chc_step(state: ChcState, fitness: Fitness[Chromosome], settings: ChcSettings) -> ChcState:
    """One generation: cross unrelated pairs, keep the best, and restart when that stalls."""
    return _step(state, fitness, _real_encoding(settings))


def chc_states(
    fitness: Fitness[Any], encoding: Encoding, seed: int, contest: Contest | None = None
) -> Iterator[ChcState]:
    """The state after each generation of a whole run."""
    return generations(
        _start(fitness, encoding, seed),
        step=lambda state: _step(state, fitness, encoding, contest),
        finished=lambda state: state.evaluations >= encoding.evaluations,
    )


def check_search(population: int, evaluations: int, bits: int) -> None:
    whole("population", population, 2, MAX_POPULATION)
    whole("bits", bits, 1, MAX_GRAY_BITS)
    if whole("evaluations", evaluations, 1) < population:
        raise InputError(f"evaluations ({evaluations}) must cover the population ({population})")


def _start(fitness: Fitness[Any], encoding: Encoding, seed: int) -> ChcState:
    others, stream = encoding.random(encoding.population - 1, seed)
    population = fittest(scored([encoding.first, *others], fitness), encoding.population)
    return ChcState(population, stream, encoding.threshold, evaluations=encoding.population)


def _step(
    state: ChcState, fitness: Fitness[Any], encoding: Encoding, contest: Contest | None = None
) -> ChcState:
    draws, stream = uniforms(state.stream, encoding.population - 1)
    parents = [state.population[i].genes for i in permutation(draws)]
    children, stream = encoding.children(parents, state.threshold, stream)
    offspring = scored(
        children[: _evaluations_left(state, encoding)],
        partial(contest, state.population) if contest else fitness,
    )
    # Parents win ties, so a child survives only by beating the worst of them.
    stalled = all(child.fitness <= state.population[-1].fitness for child in offspring)
    state = ChcState(
        population=fittest(state.population + offspring, encoding.population),
        stream=stream,
        threshold=state.threshold - encoding.threshold_step if stalled else state.threshold,
        evaluations=state.evaluations + len(offspring),
        generation=state.generation + 1,
        restarts=state.restarts,
    )
    if state.threshold < 0 and _evaluations_left(state, encoding):
        return _restart(state, fitness, encoding)
    return state


def _restart(state: ChcState, fitness: Fitness[Any], encoding: Encoding) -> ChcState:
    count = min(encoding.population - 1, _evaluations_left(state, encoding))
    fresh, stream = encoding.random(count, state.stream)
    kept = state.population[: encoding.population - count]
    return replace(
        state,
        population=fittest(kept + scored(fresh, fitness), encoding.population),
        stream=stream,
        threshold=encoding.threshold,
        evaluations=state.evaluations + count,
        restarts=state.restarts + 1,
    )


def _evaluations_left(state: ChcState, encoding: Encoding) -> int:
    return max(0, encoding.evaluations - state.evaluations)


def record_of(state: ChcState) -> ChcRecord:
    genes, fitness = state.population[0]
    return ChcRecord(
        state.generation,
        state.evaluations,
        state.threshold,
        state.restarts,
        fitness,
        tuple(map(float, genes)),
    )


def _real_encoding(settings: ChcSettings) -> Encoding:
    return Encoding(
        first=(float(settings.start),) * settings.genes,
        random=partial(_random_chromosomes, settings),
        children=partial(_children, settings),
        threshold=initial_threshold(settings.genes, settings.bits),
        threshold_step=settings.bits,
        population=settings.population,
        evaluations=settings.evaluations,
    )


def _children(
    settings: ChcSettings, parents: Sequence[Chromosome], threshold: float, stream: int
) -> tuple[Sequence[Chromosome], int]:
    low, high = settings.low, settings.high
    codes = [joint_gray_code(genes, low, high, settings.bits) for genes in parents]
    centres_and_mates = [
        pair
        for i in range(0, len(parents) - 1, 2)
        if may_cross((codes[i] ^ codes[i + 1]).bit_count(), threshold)
        for pair in ((parents[i], parents[i + 1]), (parents[i + 1], parents[i]))
    ]
    rows, stream = _draw_rows(stream, len(centres_and_mates), settings.genes)
    return [
        pcblx_child(centre, mate, low, high, row)
        for (centre, mate), row in zip(centres_and_mates, rows, strict=True)
    ], stream


def _random_chromosomes(
    settings: ChcSettings, count: int, stream: int
) -> tuple[Sequence[Chromosome], int]:
    rows, stream = _draw_rows(stream, count, settings.genes)
    return [tuple([between(settings.low, settings.high, u) for u in row]) for row in rows], stream


def _draw_rows(stream: int, rows: int, length: int) -> tuple[Sequence[Sequence[float]], int]:
    draws, stream = uniforms(stream, rows * length)
    return [draws[i : i + length] for i in range(0, len(draws), length)], stream
