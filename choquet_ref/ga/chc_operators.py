"""The operators of CHC: Barrenechea et al. 2013, Sections 2.3 and 3.2.

Floating-point operations are done in the order written, so that runs replay in other languages.
"""

import math
from collections.abc import Sequence
from typing import Final, TypeAlias

from choquet_ref._core.checks import (
    InputError,
    number,
    require,
    same_length,
    sequence,
    shown,
    whole,
)
from choquet_ref.ga.stream import require_uniform

Chromosome: TypeAlias = tuple[float, ...]
"""The real genes of one individual of CHC."""


MAX_GRAY_BITS: Final = 48


def gray_code(gene: float, low: float, high: float, bits: int = 30) -> int:
    """The Gray code of the nearest of 2^bits evenly spaced levels (clause 6.5)."""
    require_genes([gene], low, high)
    top = (1 << whole("bits", bits, 1, MAX_GRAY_BITS)) - 1
    level = math.floor(((gene - low) / (high - low) * top * 2 + 1) / 2)
    return level ^ level >> 1


def hamming_distance(
    x: Sequence[float], y: Sequence[float], low: float, high: float, bits: int = 30
) -> int:
    """The number of bits in which the Gray codes of two chromosomes differ (clause 6.6)."""
    x, y = sequence("x", x), sequence("y", y)
    same_length(x=x, y=y)
    return sum(
        (gray_code(x_i, low, high, bits) ^ gray_code(y_i, low, high, bits)).bit_count()
        for x_i, y_i in zip(x, y, strict=True)
    )


def initial_threshold(genes: int, bits: int = 30) -> float:
    """Section 2.3 (clause 6.7): Th = #Genes · BITSGENE / 4."""
    return whole("genes", genes, 1) * whole("bits", bits, 1) / 4


def may_cross(distance: int, threshold: float) -> bool:
    """Incest prevention (clause 6.7): half the Hamming distance must exceed the threshold."""
    return whole("distance", distance, 0) / 2 > number("threshold", threshold)


def pcblx(
    x: Sequence[float], y: Sequence[float], low: float, high: float, draws: Sequence[float]
) -> tuple[Chromosome, Chromosome]:
    """Parent-centric BLX crossover: one child around x, and one around y.

    Section 3.2 (clause 6.8): o_i is uniform on [max(a, x_i − I_i), min(b, x_i + I_i)], with
    I_i = |x_i − y_i|.

    Args:
        draws: 2n uniform numbers: the first child's, then the second's.
    """
    x, y, draws = sequence("x", x), sequence("y", y), sequence("draws", draws)
    same_length(x=x, y=y)
    require(len(draws) == 2 * len(x), f"{len(x)} genes need {2 * len(x)} draws, not {len(draws)}")
    require_genes([*x, *y], low, high)
    require_uniform(draws)

    def around(x_i: float, y_i: float, u: float) -> float:
        return between(max(low, x_i - abs(x_i - y_i)), min(high, x_i + abs(x_i - y_i)), u)

    n = len(x)
    return tuple(map(around, x, y, draws[:n])), tuple(map(around, y, x, draws[n:]))


def hux(
    x: Sequence[int], y: Sequence[int], draws: Sequence[float]
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Half-uniform crossover: x and y, with half of the bits in which they differ exchanged.

    Clause 14.10: of the d places where they differ, the ⌊d / 2⌋ with the smallest draws.

    Args:
        draws: a uniform number for each place. Of equal ones, the earlier counts as smaller.
    """
    x, y = ([whole("a bit", bit, 0, 1) for bit in sequence("bits", bits)] for bits in (x, y))
    draws = sequence("draws", draws)
    same_length(x=x, y=y, draws=draws)
    require_uniform(draws)
    differing = sorted((i for i in range(len(x)) if x[i] != y[i]), key=draws.__getitem__)
    exchanged = set(differing[: len(differing) // 2])
    return (
        tuple(y[i] if i in exchanged else x[i] for i in range(len(x))),
        tuple(x[i] if i in exchanged else y[i] for i in range(len(x))),
    )


def between(low: float, high: float, u: float) -> float:
    return min(high, low + u * (high - low))


def require_genes(genes: Sequence[float], low: float, high: float) -> None:
    if not 0 < number("high", high) - number("low", low) < math.inf:
        raise InputError(f"low must be below high, not [{shown(low)}, {shown(high)}]")
    for gene in genes:
        if not low <= number("a gene", gene) <= high:
            raise InputError(f"a gene must be in [{shown(low)}, {shown(high)}], not {shown(gene)}")
