"""The CHC driver: Barrenechea et al. 2013, Sections 2.3, 3.2 and 4.2 (clause 6.9).

It runs on an `Encoding`: that of `chc_operators`, or its twin in `batch`.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias

from choquet_ref.ga import chc_operators
from choquet_ref.ga.chc_operators import ChcSettings, Chromosome, Encoding, MixedSettings
from choquet_ref.ga.population import Fitness, Individual, fittest, scored
from choquet_ref.ga.stream import permutation, uniforms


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


Contest: TypeAlias = Callable[[Sequence[Individual[Any]], Sequence[Any]], Sequence[float]]
"""The fitness of children, given the population. One that cannot beat the last may get any score
that does not, so its evaluation can stop early."""


def chc(fitness: Fitness[Chromosome], settings: ChcSettings, seed: int = 0) -> ChcResult:
    """Maximise `fitness`, which scores a sequence of chromosomes at a time."""
    return chc_run(fitness, chc_operators.encoding_of(settings), seed)


def mixed_chc(fitness: Fitness[Chromosome], settings: MixedSettings, seed: int = 0) -> ChcResult:
    """Maximise `fitness` over real genes followed by switches, each of which is 0.0 or 1.0."""
    return chc_run(fitness, chc_operators.encoding_of(settings), seed)


def chc_start(fitness: Fitness[Chromosome], settings: ChcSettings, seed: int = 0) -> ChcState:
    """Generation 0: the all-ones individual, and random ones."""
    return _start(fitness, chc_operators.encoding_of(settings), seed)


def chc_step(state: ChcState, fitness: Fitness[Chromosome], settings: ChcSettings) -> ChcState:
    """One generation: cross unrelated pairs, keep the best, and restart when that stalls."""
    return _step(state, fitness, chc_operators.encoding_of(settings))


def chc_run(fitness: Fitness[Any], encoding: Encoding, seed: int) -> ChcResult:
    history = tuple(map(_record, chc_states(fitness, encoding, seed)))
    return ChcResult(history[-1].genes, history[-1].fitness, history)


def chc_states(
    fitness: Fitness[Any], encoding: Encoding, seed: int, contest: Contest | None = None
) -> Iterator[ChcState]:
    """The state after each generation of a whole run."""
    state = _start(fitness, encoding, seed)
    yield state
    while _evaluations_left(state, encoding):
        state = _step(state, fitness, encoding, contest)
        yield state


def _start(fitness: Fitness[Any], encoding: Encoding, seed: int) -> ChcState:
    size = encoding.space.population
    others, stream = encoding.random(encoding.space, size - 1, seed)
    population = fittest(scored([encoding.first, *others], fitness), size)
    return ChcState(population, stream, encoding.threshold, evaluations=size)


def _step(
    state: ChcState, fitness: Fitness[Any], encoding: Encoding, contest: Contest | None = None
) -> ChcState:
    draws, stream = uniforms(state.stream, encoding.space.population - 1)
    parents = [state.population[i].genes for i in permutation(draws)]
    children, stream = encoding.children(encoding.space, parents, state.threshold, stream)
    offspring = scored(
        children[: _evaluations_left(state, encoding)],
        partial(contest, state.population) if contest else fitness,
    )
    # Parents win ties, so a child survives only by beating the worst of them.
    stalled = all(child.fitness <= state.population[-1].fitness for child in offspring)
    state = ChcState(
        population=fittest(state.population + offspring, encoding.space.population),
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
    count = min(encoding.space.population - 1, _evaluations_left(state, encoding))
    fresh, stream = encoding.random(encoding.space, count, state.stream)
    kept = state.population[: encoding.space.population - count]
    return replace(
        state,
        population=fittest(kept + scored(fresh, fitness), encoding.space.population),
        stream=stream,
        threshold=encoding.threshold,
        evaluations=state.evaluations + count,
        restarts=state.restarts + 1,
    )


def _evaluations_left(state: ChcState, encoding: Encoding) -> int:
    return max(0, encoding.space.evaluations - state.evaluations)


def _record(state: ChcState) -> ChcRecord:
    genes, fitness = state.population[0]
    return ChcRecord(
        state.generation,
        state.evaluations,
        state.threshold,
        state.restarts,
        fitness,
        tuple(map(float, genes)),
    )
