"""The operators of the binary GA: Fang et al. 2010, Section 4.

A gene is a string of `bits` bits, held as the whole number that it spells. Floating-point
operations are done in the order written, so that runs replay in other languages.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Final, TypeAlias

from choquet_ref._core.arithmetic import Number, like
from choquet_ref._core.checks import (
    degree,
    non_negative,
    number,
    numbers,
    require,
    same_length,
    sequence,
    whole,
)
from choquet_ref.ga.stream import require_uniform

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
    given = sequence("scores", scores)
    require(given, "scores must not be empty")
    defined = numbers("scores", [d for d in given if d != -math.inf], allow_empty=True)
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
    p = non_negative("probabilities", probabilities)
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
    same_length(x=x, y=y)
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
    genes, below = _genes(genes, bits), degree("rate", rate)
    flips = [_draw(u) < below for u in sequence("draws", draws)]
    needed = len(genes) * bits
    require(len(flips) == needed, f"{needed} bits need {needed} draws, not {len(flips)}")
    return tuple(
        gene ^ sum(flips[i * bits + j] << (bits - 1 - j) for j in range(bits))
        for i, gene in enumerate(genes)
    )


def improves(before: Number, after: Number, tolerance: Number) -> bool:
    """Step 7 (clause 8.7): whether the best score rose, and by no less than the tolerance."""
    return after > before and after - before >= tolerance


def _nearest(value: float, bits: int) -> int:
    return min(max(math.floor(value + 0.5), 0), (1 << int(bits)) - 1)


def _draw(draw: float) -> float:
    u = float(number("a draw", draw))
    require_uniform([u])
    return u


def _genes(genes: Sequence[int], bits: int) -> BinaryChromosome:
    top = (1 << whole("bits", bits, 1, MAX_BITS)) - 1
    checked = tuple(whole("a gene", gene, 0, top) for gene in sequence("genes", genes))
    require(checked, "a chromosome needs at least one gene")
    return checked
