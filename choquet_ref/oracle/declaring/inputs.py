"""Generators of the values that many operations take, aimed at where faults live."""

from collections.abc import Iterable
from itertools import accumulate, pairwise

from choquet_ref.oracle.declaring.source import LIST_SIZES, TABLE_SIZES, Sizes, Source


def few(source: Source, least: int = 1) -> int:
    """A count that is small, or just above 10."""
    return source.integer(11, 12) if source.large else source.integer(least, 6)


def size(source: Source, least: int = 1) -> int:
    """The n of a table."""
    return source.size("elements", few(source, least), sizes=TABLE_SIZES)


def length(
    source: Source,
    least: int = 1,
    usual_most: int = 200,
    dimension: str = "length",
    sizes: Sizes = LIST_SIZES,
) -> int:
    """The n of a list. Sorting routines change their method on longer ones."""
    if source.large:
        n = source.integer(40, 200)
    else:
        n = source.integer(11, 20) if source.one_in(6) else source.integer(least, 6)
    return source.size(dimension, min(n, usual_most), sizes=sizes)


def late(source: Source, n: int) -> int:
    """One of the last three of n indices."""
    return source.integer(max(0, n - 3), n - 1)


def late_pair(source: Source, n: int) -> tuple[int, int]:
    """Two large indices, in order. From n = 13 on, they are in the opposite order as text."""
    second = late(source, n)
    return late(source, 10 ** (len(str(second)) - 1)), second


def total(values: Iterable[float]) -> float:
    """The sum from left to right. The built-in one rounds differently from Python 3.12 on."""
    return list(accumulate(values, initial=0.0))[-1]


def scale(source: Source) -> float:
    """A power of ten, tiny or huge."""
    decades = source.choice([5, 12, source.decades])
    return 10.0 ** (source.choice([-1, 1]) * source.integer(decades // 2, decades))


def degree(source: Source) -> float:
    """A number in [0, 1], often at or near an end."""
    match source.integer(0, 9):
        case 0:
            return source.choice([0, 1, 0.0, 1.0])
        case 1:
            return source.integer(0, 8) / 8
        case 2:
            return source.integer(0, 10) / 10
        case 3:
            return source.uniform() * 10.0 ** -source.integer(
                3, source.choice([15, source.decades])
            )
        case 4:
            return 1 - source.uniform() * 10.0 ** -source.integer(3, 15)
    return source.uniform()


def degrees(source: Source, n: int) -> list[float]:
    """n numbers in [0, 1], with ties, near ties and zeros."""
    if source.turn in (1, 2) and n:
        return _decided_late(source, n)
    match source.integer(0, 8):
        case 0:
            return [source.integer(0, 10) / 10 for _ in range(n)]
        case 1:
            pool = [source.uniform() for _ in range(1 + n // 3)]
            return [source.choice(pool) for _ in range(n)]
        case 2:
            base, step = source.uniform(0.1, 0.9), 10.0 ** -source.integer(5, 16)
            return [base + source.integer(0, 5) * step for _ in range(n)]
        case 3:
            return [0.0 if source.one_in(2) else source.uniform() for _ in range(n)]
        case 4:
            return [source.integer(0, 1) for _ in range(n)]
        case 5:
            return [degree(source) for _ in range(n)]
        case 6:
            small = min(factor := scale(source), 1 / factor)
            return [source.uniform() * small for _ in range(n)]
    return [source.uniform() for _ in range(n)]


def _decided_late(source: Source, n: int) -> list[float]:
    """The greatest comes near the end. Others tie, and in the second case of a size so does it."""
    has_ties = source.turn == 2
    # In the first case only the lowest third tie, which leaves the median unlike its neighbours.
    values = [
        source.integer(1, 7) / 64 if has_ties or i % 3 == 0 else source.uniform(0.125, 0.95)
        for i in range(n)
    ]
    top = source.uniform(0.96, 1)
    for i in late_pair(source, n) if has_ties else [late(source, n)]:
        values[i] = top
    return values


def magnitudes(source: Source, n: int) -> list[float]:
    """n non-negative numbers of any scale."""
    if source.turn in (1, 2):
        return degrees(source, n)
    match source.integer(0, 5):
        case 0:
            return [source.integer(0, 12) for _ in range(n)]
        case 1:
            factor = scale(source)
            return [source.uniform() * factor for _ in range(n)]
        case 2:
            return [value * 100 for value in degrees(source, n)]
    return degrees(source, n)


def reals(source: Source, n: int) -> list[float]:
    """n numbers of any scale and sign."""
    all_negative = source.one_in(6)
    return [-v if v and (all_negative or source.one_in(2)) else v for v in magnitudes(source, n)]


def grid(source: Source, n: int, low: int = 0, high: int = 1) -> list[float]:
    """n multiples of 1/8 or 1/256, on which a law's own sums and products are exact."""
    steps = source.choice([8, 256])
    return [source.integer(low * steps, high * steps) / steps for _ in range(n)]


def moderate(source: Source, n: int) -> list[float]:
    """n numbers of any sign and of ordinary size, to multiply with values of any scale."""
    match source.integer(0, 3):
        case 0:
            return [source.integer(-4, 4) for _ in range(n)]
        case 1:
            return grid(source, n, -1, 1)
    return [source.uniform(-1, 1) for _ in range(n)]


def grid_weights(source: Source, n: int) -> list[float]:
    """n weights whose sum is exactly 1."""
    return [b - a for a, b in pairwise([0.0, *sorted(grid(source, n - 1)), 1.0])]


def weights(source: Source, n: int) -> list[float]:
    if source.one_in(3):
        return grid_weights(source, n)
    raw = [source.uniform(0.01, 1) for _ in range(n)]
    whole = total(raw)
    return [w / whole for w in raw]


def exponent(source: Source) -> float:
    """A q from the paper's range, [0.01, 100]."""
    if source.one_in(3):
        return source.choice([1, 2, 3, 0.5, 0.01, 100])
    return 10.0 ** source.uniform(-2, 2) if source.one_in(2) else source.uniform(0.1, 4)


def measure_by_size(source: Source, n: int) -> list[float]:
    """The n + 1 values of a symmetric fuzzy measure, from the empty set up."""
    return [0, *sorted(degrees(source, n - 1)), 1]


def additive_table(weights: list[float]) -> list[float]:
    table = [0.0]
    for weight in weights:
        table += [value + weight for value in table]
    return table


def symmetric_table(by_size: list[float]) -> list[float]:
    return [by_size[a.bit_count()] for a in range(1 << len(by_size) - 1)]


def fuzzy_measure(source: Source, n: int) -> list[float]:
    """A table that meets Definition 4 exactly. Most are neither additive nor symmetric."""
    if source.elements:  # a family's case, which brings its own table
        return [0.0] * (2**n - 1) + [1.0]
    style = 5 if source.turn == 1 else source.integer(0, 9)
    if style == 8 and not source.large:
        return additive_table(grid_weights(source, n))
    if style == 9 and not source.large:
        return symmetric_table(measure_by_size(source, n))
    table, bits = [0.0], [1 << i for i in range(n)]
    for a in range(1, 1 << n):
        below = max([table[a ^ bit] for bit in bits if a & bit])
        table.append(below if style == 7 and source.one_in(2) else below + source.uniform(0.01, 1))
    inner = [value / (table[-1] or 1) for value in table[1:-1]]
    if style < 2:
        return [0, *(round(value, 1 + style) for value in inner), 1]
    if style == 6:
        return [0, *map(round, inner), 1]
    return [0.0, *inner, 1.0]


def grid_measure(source: Source, n: int) -> list[float]:
    """A fuzzy measure on multiples of 1/64."""
    return [round(value * 64) / 64 for value in fuzzy_measure(source, n)]


def signed_measure(source: Source, n: int) -> list[float]:
    """A table that is 0 on the empty set, and otherwise free."""
    return [0, *reals(source, (1 << n) - 1)]


def grid_signed_measure(source: Source, n: int) -> list[float]:
    return [0, *grid(source, (1 << n) - 1, -1, 1)]


def word(source: Source) -> str:
    """A 64-bit seed, often where narrower or signed integers go wrong."""
    edges = [0, 1, 2**31, 2**32, 2**53 + 1, 2**63 - 1, 2**63, 2**64 - 1]
    return str(source.choice(edges) if source.one_in(4) else source.integer(0, 2**64 - 1))


def draws(source: Source, count: int) -> list[float]:
    """Uniform numbers in [0, 1), now and then at an end."""
    ends = [0.0, 1 - 2**-20]
    return [source.choice(ends) if source.one_in(12) else source.uniform() for _ in range(count)]


def bits(source: Source, count: int) -> list[int]:
    return [source.integer(0, 1) for _ in range(count)]
