"""The method `hyperplane_ga`: Fang et al. 2010, Section 4 (spec chapter 8)."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import count
from typing import Final

import numpy as np

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import whole, within
from choquet_ref._core.subsets import subset_of
from choquet_ref.batch.ga import binary_ga
from choquet_ref.batch.hyperplane import (
    Hyperplanes,
    interval_classes,
    measure_norms,
    penalised_totals,
    projections,
)
from choquet_ref.classifiers.history import History, Progress, part, silent
from choquet_ref.classifiers.hyperplane.model import MAX_TABLE_ATTRIBUTES, HyperplaneModel
from choquet_ref.classifiers.hyperplane.problem import (
    LARGEST_OPTION,
    HyperplaneOptions,
    HyperplaneProblem,
    hyperplane_problem,
    normalised_model,
)
from choquet_ref.datasets.dataset import Dataset
from choquet_ref.ga.binary import BinaryChromosome, BinaryResult, BinarySettings
from choquet_ref.ga.population import Fitness
from choquet_ref.ga.stream import derived_seed
from choquet_ref.hyperplane import centre_distance, default_penalty

SIGNIFICANT: Final = 1e-4
"""Step 7: an improvement counts from this share of the distance between the class centres."""

FLAT: Final = 0.02
"""A projection is flat if its range over the training rows is below this share of the measure."""


class FlatProjectionWarning(UserWarning):
    """The search ended on a flat projection, or on one no better than naming the largest class."""


@dataclass(frozen=True, kw_only=True)
class GaOptions(HyperplaneOptions):
    population: int = 100
    bits: int = 10
    patience: int = 10
    generations: int = 1000
    penalty: float | None = None
    restarts: int = 1


def fit_hyperplane_ga(
    data: Dataset, seed: int, options: GaOptions, progress: Progress = silent
) -> tuple[HyperplaneModel, Warning | None]:
    """The best model of the restarts, and what is wrong with its projection, if anything."""
    problem, order = hyperplane_problem(data, options)
    settings = BinarySettings(
        genes=sum(problem.sizes),
        bits=options.bits,
        population=options.population,
        patience=options.patience,
        generations=options.generations,
        tolerance=stopping_tolerance(problem),
    )
    fitness = partial(
        penalised_distances, problem, threshold_penalties(problem, options.penalty), settings.bits
    )
    restarts = whole("restarts", options.restarts, 1)
    runs = (
        _search(fitness, settings, derived_seed(seed, run), part(progress, run, restarts))
        for run in range(restarts)
    )
    best = max(runs, key=lambda run: run.fitness)
    plane = decoded(problem, [best.genes], settings.bits)
    columns = tuple(_columns(problem, [str(data.classes[k]) for k in order]))
    history = History(columns, _rows(problem, best, settings.bits))
    model = normalised_model(data, "hyperplane_ga", order, plane, history=history)
    fault = _fault(problem, plane)
    message = f"hyperplane_ga ended on {fault}; try more restarts, or the method hyperplane"
    return model, FlatProjectionWarning(message) if fault else None


def threshold_penalties(problem: HyperplaneProblem, penalty: float | None) -> Floats:
    """The c of each threshold. It is at least 2 by default, since D_1 cannot place a threshold."""
    rows, thresholds = len(problem.classes), range(problem.sizes[-1])
    if penalty is not None:
        return np.full(len(thresholds), float(within("penalty", penalty, 1, LARGEST_OPTION)))
    above = (int((problem.classes > t).sum()) for t in thresholds)
    return np.array([max(2, default_penalty(size, rows - size)) for size in above], dtype=float)


def stopping_tolerance(problem: HyperplaneProblem) -> float:
    def centre(rows: Floats) -> list[list[float]]:
        return [rows.mean(axis=0).tolist()]

    x, classes = problem.x, problem.classes
    distance = min(
        centre_distance(centre(x[classes > t]), centre(x[classes <= t]))
        for t in range(problem.sizes[-1])
    )
    # D_c halves with every two attributes, as the norm doubles. Past the sizes that the paper's
    # tables reach, every improvement would look too small.
    return SIGNIFICANT * float(distance) / math.sqrt(2 ** max(0, x.shape[1] - MAX_TABLE_ATTRIBUTES))


def _search(
    fitness: Fitness[BinaryChromosome], settings: BinarySettings, seed: int, progress: Progress
) -> BinaryResult:
    """`binary_ga`, which scores one generation at a time, with each reported against the cap."""
    generations = count()

    def reporting(chromosomes: Sequence[BinaryChromosome]) -> Sequence[float]:
        progress(next(generations), settings.generations + 1)
        return fitness(chromosomes)

    result = binary_ga(reporting, settings, seed)
    progress(1, 1)
    return result


def _fault(problem: HyperplaneProblem, plane: Hyperplanes) -> str | None:
    projected = projections(plane, problem.x)[0]
    stretch = 1.0 if problem.b is None else np.abs(problem.b).max()
    if np.ptp(projected) <= FLAT * stretch * np.abs(plane.measures).max():
        return "a flat projection, which scores D_c near 0 however many rows are wrong"
    # This also catches a projection that is flat over just one class, at its threshold.
    correct = (interval_classes(projected, plane.thresholds[0]) == problem.classes).sum()
    if correct <= np.bincount(problem.classes).max():
        return "a projection that does no better than naming the largest class"
    return None


def _columns(problem: HyperplaneProblem, labels: list[str]) -> Iterator[str]:
    """Those of the paper's Tables 1 and 2. As there, attributes count from 1 and A comes first."""
    n = problem.x.shape[1]
    yield "generation"
    yield from (f"correct {label}" for label in reversed(labels))
    symbol, subsets = "m", problem.subsets
    if subsets is None:
        symbol, subsets = "mu", tuple(tuple(sorted(subset_of(mask))) for mask in range(1, 2**n))
    yield from (symbol + "_".join(str(i + 1) for i in subset) for subset in subsets)
    yield from ["B"] if len(labels) == 2 else (f"B{t}" for t in range(1, len(labels)))
    yield from (f"{vector}{i + 1}" for vector in "ab" for i in range(n))
    yield "D"


def _rows(
    problem: HyperplaneProblem, result: BinaryResult, bits: int
) -> tuple[tuple[float, ...], ...]:
    @lru_cache(maxsize=1)  # the best chromosome often stays for several generations
    def cells(genes: BinaryChromosome) -> tuple[float, ...]:
        plane = decoded(problem, [genes], bits)
        given = interval_classes(projections(plane, problem.x)[0], plane.thresholds[0])
        correct = np.bincount(given[given == problem.classes], minlength=problem.sizes[-1] + 1)
        measure = plane.measures[0, 0 if problem.subsets else 1 :]
        parameters = np.concatenate([measure, plane.thresholds[0], plane.a[0], plane.b[0]])
        return (*correct[::-1].tolist(), *parameters.tolist())

    # A generation in which every measure is 0 has no D_c, and so no row.
    return tuple(
        (r.generation, *cells(r.genes), r.fitness) for r in result.history if r.fitness > -math.inf
    )


def decoded(
    problem: HyperplaneProblem, chromosomes: Sequence[BinaryChromosome], bits: int
) -> Hyperplanes:
    """Clause 8.1 on every gene, in the order of `problem.sizes`."""
    values = 2 * (np.array(chromosomes, dtype=np.float64) / 2.0**bits - 0.5)
    measures, a, b, thresholds = np.split(values, np.cumsum(problem.sizes[:-1]), axis=1)
    shape = (len(values), problem.x.shape[1])
    return Hyperplanes(
        subsets=problem.subsets,
        measures=measures if problem.subsets else np.insert(measures, 0, 0, axis=1),
        a=a if problem.a is None else np.broadcast_to(problem.a, shape),
        b=b if problem.b is None else np.broadcast_to(problem.b, shape),
        thresholds=np.sort(thresholds, axis=1),
    )


def penalised_distances(
    problem: HyperplaneProblem,
    penalties: Floats,
    bits: int,
    chromosomes: Sequence[BinaryChromosome],
) -> list[float]:
    """Clause 7.13 for each chromosome, or −inf where its measure is 0."""
    planes = decoded(problem, chromosomes, bits)
    totals = penalised_totals(planes, problem.x, problem.classes, penalties)
    norms = measure_norms(planes.measures, problem.shared)
    return list(np.divide(totals, norms, out=np.full(len(norms), -np.inf), where=norms > 0))
