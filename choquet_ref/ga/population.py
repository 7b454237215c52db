"""What the two genetic algorithms share: scoring, and elitist survival."""

import math
from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from choquet_ref._core.checks import InputError, require, sequence, whole

Genes = TypeVar("Genes")

Fitness: TypeAlias = Callable[[Sequence[Genes]], Sequence[float]]
"""Scores many chromosomes in one call. Higher is better."""


class Individual(NamedTuple, Generic[Genes]):
    """A chromosome with its fitness."""

    genes: Genes
    fitness: float


def scored(chromosomes: Sequence[Genes], fitness: Fitness[Genes]) -> tuple[Individual[Genes], ...]:
    if not chromosomes:
        return ()
    scores = tuple(map(float, sequence("the fitness function's result", fitness(chromosomes))))
    require(
        len(scores) == len(chromosomes),
        f"the fitness function gave {len(scores)} scores for {len(chromosomes)} chromosomes",
    )
    return tuple(map(Individual, chromosomes, scores))


def survivors(scores: Sequence[float], count: int) -> tuple[int, ...]:
    """The indices of the `count` highest scores, best first; on a tie, the earlier (clause 6.4)."""
    scores = sequence("scores", scores)
    count = whole("count", count, 1, len(scores))
    if any(map(math.isnan, scores)):
        raise InputError("a fitness is NaN")
    return tuple(sorted(range(len(scores)), key=scores.__getitem__, reverse=True)[:count])


def fittest(individuals: Sequence[Individual[Genes]], count: int) -> tuple[Individual[Genes], ...]:
    return tuple(individuals[i] for i in survivors([one.fitness for one in individuals], count))
