"""The binary GA, its operators and then its driver: Fang et al. 2010, Sections 4 and 5.

A gene is a string of `bits` bits, held as the whole number that it spells. Floating-point
operations are done in the order written, so that runs replay in other languages.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from typing import Final, TypeAlias

from choquet_ref._core import checks
from choquet_ref._core.arithmetic import Number, like
from choquet_ref._core.checks import require
from choquet_ref.ga.population import Fitness, Individual, fittest, scored
from choquet_ref.ga.stream import require_uniform, uniforms

BinaryChromosome: TypeAlias = tuple[int, ...]
"""Each gene as the whole number that its bits spell."""


MAX_BITS: Final = 30


def decode_gene(gene: int, bits: int = 10) -> Fraction:
    """Step 1 (clause 8.1): u = 2 (g − 0.5), where g = gene / 2^bits. So u is in [−1, 1)."""
    (gene,) = _genes([gene], bits)
    return 2 * (Fraction(gene, 2 ** int(bits)) - Fraction(1, 2))


def relative_fitness(scores: Sequence[Number]) -> tuple[Number, ...]:
    """Equation 4 (clause 8.2): F = (D_c − D_min) / (D_max − D_min), or 1 if that is 0 / 0.

    A score of −inf marks a chromosome that has no D_c. It gets F = 0, unless all are so.
    """
    given = checks.sequence("scores", scores)
    require(given, "scores must not be empty")
    defined = checks.numbers("scores", [d for d in given if d != -math.inf], allow_empty=True)
    if not defined:
        return (1.0,) * len(given)
    low, high = min(defined), max(defined)
    require(high - low < math.inf, "the range of the scores overflows")
    relative = ((d - low) / (high - low) if high > low else like(1, d) for d in defined)
    return tuple(like(0, low) if d == -math.inf else next(relative) for d in given)


def selection_probabilities(scores: Sequence[Number]) -> tuple[Number, ...]:
    """Step 4 (clause 8.3): p_k = F(k) / Σ F, where F is the relative fitness of the scores."""
    fitness = relative_fitness(scores)
    *_, total = accumulate(fitness)  # `sum` compensates for rounding from Python 3.12 on
    return tuple(f / total for f in fitness)


def roulette(probabilities: Sequence[Number], draw: float) -> int:
    """Step 4 (clause 8.4): the first k with draw < p_0 + … + p_k.

    If rounding leaves the whole sum at or below the draw, it is the last k with p_k > 0.
    """
    p = checks.non_negative("probabilities", probabilities)
    require(any(p), "some probability must be positive")
    u = _draw(draw)
    last = max(k for k in range(len(p)) if p[k] > 0)
    return next((k for k, total in enumerate(accumulate(p)) if u < total), last)


def line_crossover(
    x: Sequence[int], y: Sequence[int], bits: int, draw: float
) -> tuple[BinaryChromosome, BinaryChromosome]:
    """Step 5 (clause 8.5): the children x + λ(y − x) and y − λ(y − x), with λ in [−0.5, 1.5).

    Each gene is rounded to the nearest that `bits` bits can spell.
    """
    x, y = _genes(x, bits), _genes(y, bits)
    checks.same_length(x=x, y=y)
    lambda_ = 2 * _draw(draw) - 0.5
    steps = [lambda_ * (y_i - x_i) for x_i, y_i in zip(x, y, strict=True)]
    return (
        tuple(_nearest(x_i + step, bits) for x_i, step in zip(x, steps, strict=True)),
        tuple(_nearest(y_i - step, bits) for y_i, step in zip(y, steps, strict=True)),
    )


def flip_bits(
    genes: Sequence[int], bits: int, rate: float, draws: Sequence[float]
) -> BinaryChromosome:
    """Step 5 (clause 8.6): mutation flips each bit whose draw is below `rate`.

    Args:
        draws: one for each bit: gene by gene, and in a gene from the highest bit to the lowest.
    """
    genes, below = _genes(genes, bits), checks.degree("rate", rate)
    flips = [_draw(u) < below for u in checks.sequence("draws", draws)]
    needed = len(genes) * bits
    require(len(flips) == needed, f"{needed} bits need {needed} draws, not {len(flips)}")
    return tuple(
        gene ^ sum(flips[i * bits + j] << (bits - 1 - j) for j in range(bits))
        for i, gene in enumerate(genes)
    )


def improves(before: Number, after: Number, tolerance: Number) -> bool:
    """Step 7 (clause 8.7): whether the best score rose, and by no less than the tolerance."""
    return after > before and after - before >= tolerance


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
        checks.whole("bits", self.bits, 1, MAX_BITS)
        checks.whole("patience", self.patience, 1)
        checks.whole("generations", self.generations, 0)
        require(checks.number("tolerance", self.tolerance) >= 0, "tolerance must not be negative")
        checks.degree("crossover", self.crossover)
        checks.degree("mutation", self.mutation)
        require(
            checks.whole("population", self.population, 2) * checks.whole("genes", self.genes, 1)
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
    state = binary_start(fitness, settings, seed)
    history = [_record(state)]
    while state.stalled < settings.patience and state.generation < settings.generations:
        state = _step(state, fitness, settings, breed)
        history.append(_record(state))
    return BinaryResult(history[-1].genes, history[-1].fitness, tuple(history))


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


def _nearest(value: float, bits: int) -> int:
    return min(max(math.floor(value + 0.5), 0), (1 << int(bits)) - 1)


def _draw(draw: float) -> float:
    u = float(checks.number("a draw", draw))
    require_uniform([u])
    return u


def _genes(genes: Sequence[int], bits: int) -> BinaryChromosome:
    top = (1 << checks.whole("bits", bits, 1, MAX_BITS)) - 1
    genes = checks.sequence("genes", genes)
    require(genes, "a chromosome needs at least one gene")
    return tuple(checks.whole("a gene", gene, 0, top) for gene in genes)
