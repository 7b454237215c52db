"""Learning each class's exponent by CHC: Barrenechea et al. 2013, Section 3.2."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from choquet_ref._core.arrays import Floats, Ints
from choquet_ref.batch.exponent_fitness import integral_accuracies, integral_problem
from choquet_ref.batch.reasoning import Reasoning, block_scores, decisions
from choquet_ref.batch.rule_base import RuleBase, association_blocks
from choquet_ref.classifiers.rules.power_fitness import (
    power_accuracies,
    power_problem,
    require_room,
)
from choquet_ref.datasets.dataset import Dataset
from choquet_ref.frm import gene_exponent
from choquet_ref.ga.chc_operators import Chromosome
from choquet_ref.ga.population import Fitness
from choquet_ref.integrals import choquet
from choquet_ref.variants.choquet_form import ChoquetLike


def training_accuracies(
    base: RuleBase,
    reasoning: Reasoning,
    data: Dataset,
    evaluations: int,
    votes: Floats | None = None,
) -> Fitness[Chromosome]:
    """The fitness, in the fastest form that the integral allows."""
    integral = reasoning.integral
    blocks = association_blocks(base, data.x, integral)
    if integral is choquet:
        return partial(power_accuracies, power_problem(blocks, data.y, reasoning.fallback, votes))
    if isinstance(integral, ChoquetLike):
        problem = integral_problem(blocks, data.y, reasoning.fallback, integral, evaluations, votes)
        return partial(integral_accuracies, problem)
    require_room(len(base.rules) * len(data.y))
    return partial(_plain_accuracies, reasoning, tuple(blocks), data.y, votes)


def _plain_accuracies(
    reasoning: Reasoning,
    blocks: Iterable[tuple[slice, Sequence[Floats]]],
    y: Ints,
    votes: Floats | None,
    population: Sequence[Chromosome],
) -> list[float]:
    def accuracy(genes: Chromosome) -> float:
        tuned = with_genes(reasoning, genes)
        scores = np.vstack([block_scores(tuned, associations) for _, associations in blocks])
        return float(np.average(decisions(scores, reasoning.fallback) == y, weights=votes))

    return list(map(accuracy, population))


def with_genes(reasoning: Reasoning, genes: Chromosome) -> Reasoning:
    return replace(reasoning, exponents=tuple(float(gene_exponent(gene)) for gene in genes))
