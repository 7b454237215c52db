"""Examples and rule bases at the sizes that users bring, in which the large part decides.

Values lie on a binary grid, so that rounding decides nothing and exact arithmetic stays quick.
"""

from itertools import product
from typing import Final, NamedTuple

from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.rules.domains import at, exact_partition, label_count, span
from choquet_ref.oracle.declaring import Json, Source, inputs

SAME_DIGITS: Final = ([1, 11], [11, 1])
"""Two regions that are one, if their labels are run together as a key."""

_ROWS: Final = {**d.SLOW_SIZES, 256: 1, 521: 1}
"""A plain implementation weighs each row against every other, and must still reply in time."""
_DECADES: Final = {7: 2, 20: 2, 50: 1, 140: 1}
"""Degrees of 10^−7 and below: past the usual thresholds, and then past the least float32."""
_DECADES_EACH: Final = 7  # one membership any smaller would be near the ε of clause 3.4


class Scene(NamedTuple):
    """One example, and the antecedent, class and weight of each rule."""

    example: list[float]
    partitions: list[Json]
    rules: list[tuple[list[int], int, float]]
    classes: int = 3


class Training(NamedTuple):
    examples: list[list[float]]
    classes: list[int]
    partitions: list[Json]


def scene(source: Source) -> Scene | None:
    """None unless the source stretches one of these dimensions."""
    if n := source.size("attributes", 0, sizes=d.SLOW_SIZES):
        return _wide_scene(source, n)
    if decades := source.size("decades", 0, sizes=_DECADES):
        return _faint_scene(source, min(decades, source.decades))
    return None


def crowded_scene(source: Source) -> Scene | None:
    """The same for the dimensions of a whole rule base."""
    if count := source.size("rules", 0):
        return _many_rules(source, count)
    if classes := source.size("classes", 0):
        return _many_classes(source, classes)
    return scene(source)


def training(source: Source) -> Training | None:
    """None unless the source stretches one of these dimensions."""
    if rows := source.size("rows", 0, sizes=_ROWS):
        partitions = [span(0, 4)] * (1 if rows > 100 else 2)
        regions = [[source.integer(0, 2) for _ in partitions] for _ in range(rows)]
        classes = [source.integer(0, 2) if source.one_in(8) else sum(r) % 3 for r in regions]
        return _training(source, regions, classes, partitions)
    if n := source.size("attributes", 0, sizes=d.SLOW_SIZES):
        partitions = [exact_partition(source) for _ in range(n)]
        region = [source.integer(0, p["labels"] - 1) for p in partitions]
        regions = [region, *twins(source, region)]
        return _training(source, regions, [k % 3 for k in range(len(regions))], partitions)
    if count := source.size("rules", 0, sizes={67: 1, 263: 1}):
        regions = source.shuffled([list(r) for r in product(range(7), repeat=3)])[:count]
        return _training(source, regions, [r[0] // 3 for r in regions], [span(0, 6, 7)] * 3)
    if count := source.size("classes", 0, sizes=d.SLOW_SIZES):
        regions = [list(region) for region in product(range(3), repeat=2)]
        classes = [
            *inputs.late_pair(source, count),
            *(source.integer(0, count - 1) for _ in range(7)),
        ]
        return _training(source, regions, source.shuffled(classes), [span(0, 4)] * 2)
    if labels := label_count(source):
        early, last = inputs.late_pair(source, labels)
        regions = [*SAME_DIGITS, [early, 0], [last, 0], [last - 1, 0], [labels - 1, 0]]
        return _training(source, regions, [0, 1, 1, 2, 1, 2], [span(0, labels - 1, labels)] * 2)
    if regions := colliding_regions(source):
        labels = source.length
        partitions = [span(0, labels - 1, labels)] * len(regions[0])
        return _training(source, regions, [0, 1, 2], partitions)
    if n := source.size("halves", 0, sizes={100: 1}):
        # Every membership is near 1/2, so that a weight's denominator is near 10^−27.
        halves = [[source.integer(28, 31) / 64 for _ in range(n)] for _ in range(3)]
        return Training(halves, [0, 0, 1], [span(0, 1, 2)] * n)
    if source.size("decades", 0, sizes={_DECADES_EACH: 2}):
        faint = [[_faint(source)], [1 - _faint(source)]]
        return Training([*faint, [source.uniform(0.6, 0.9)]], [0, 1, 1], [span(0, 1, 2)])
    return None


def twins(source: Source, region: list[int]) -> list[list[int]]:
    """Regions that differ from this one in a single attribute, which a packed key may confuse."""
    n = len(region)
    places = sorted({0, source.integer(0, n - 1), inputs.late(source, n), n - 1})
    return [[*region[:i], abs(region[i] - 1), *region[i + 1 :]] for i in places]


def colliding_regions(source: Source) -> list[list[int]]:
    """Three regions with one key, if labels are digits of an integer that has up to 64 bits.

    Where the number of labels is even, `twins` collide too. Empty unless this is stretched.
    """
    if not (labels := source.size("key-base", 0, sizes={3: 1, 5: 1, 7: 1})):
        return []
    digits = [2**64 // labels**i % labels for i in range(64) if labels**i <= 2**64]
    return [[0] * len(digits), digits, digits[::-1]]


def tied_classes(source: Source) -> Scene | None:
    """Each class fires two rules with the same two weights, so that only its exponent counts."""
    if not (classes := source.size("exponents", 0, sizes={13: 1})):
        return None
    n = (2 * classes).bit_length()
    regions = source.shuffled([list(region) for region in product(range(2), repeat=n)])
    rules = [(regions[j], j // 2, 1 if j % 2 else 0.25) for j in range(2 * classes)]
    return Scene([0.5] * n, [span(0, 1, 2)] * n, rules, classes)


def _training(
    source: Source, regions: list[list[int]], classes: list[int], partitions: list[Json]
) -> Training:
    """An example in each region. Where the regions differ, it overlaps a neighbour."""
    varied = [len(set(labels)) > 1 for labels in zip(*regions, strict=True)]

    def value(label: int, partition: Json, is_varied: bool) -> float:
        side = (
            1 if label == 0 else -1 if label == partition["labels"] - 1 else source.choice([-1, 1])
        )
        return at(partition, label + side * is_varied * source.integer(1, 12) / 64)

    return Training([list(map(value, r, partitions, varied)) for r in regions], classes, partitions)


def _weight(source: Source) -> float:
    return source.integer(16, 255) / 256


def _wide_scene(source: Source, n: int) -> Scene:
    """The heaviest rule is silenced by the last attribute alone."""
    partitions = [*(exact_partition(source) for _ in range(n - 1)), span(0, 4)]
    region = [*(source.integer(0, p["labels"] - 1) for p in partitions[:-1]), 0]
    others = twins(source, region)
    positions = [float(label) for label in region]
    for other in others:
        share = source.integer(1, 24) / 64
        positions = [t + share * (b - a) for t, a, b in zip(positions, region, other, strict=True)]
    firing = [(r, source.integer(0, 1), _weight(source) / 4) for r in [region, *others]]
    return Scene(
        list(map(at, partitions, positions)), partitions, [*firing, ([*region[:-1], 2], 2, 1)]
    )


def _faint(source: Source) -> float:
    return source.uniform(1, 9) * 10.0**-_DECADES_EACH


def _faint_scene(source: Source, decades: int) -> Scene:
    """Every rule fires faintly. In every second case, a strong one joins them."""
    n = -(-decades // _DECADES_EACH)
    example = [
        *(_faint(source) for _ in range(n)),
        source.uniform(0.2, 0.8),
        source.uniform(0.2, 0.8),
    ]
    ends = list(product(range(2), repeat=2))
    rules = [([1] * n + list(end), k % 3, _weight(source)) for k, end in enumerate(ends)]
    strong = [([0] * (n + 2), 0, _weight(source))] * (1 - source.turn % 2)
    return Scene(example, [span(0, 1, 2)] * (n + 2), rules + strong)


def _many_rules(source: Source, count: int) -> Scene:
    """They all fire, and all but three for one class.

    In every second case the last rule outweighs all the others together, and has its own class.
    """
    n, last_decides = count.bit_length(), source.turn % 2
    *others, last = (list(region) for region in product(range(2), repeat=n))
    rules = [
        (region, int(j < 2), _weight(source) / (2**n if last_decides else 1))
        for j, region in enumerate(source.shuffled(others)[: count - 1])
    ]
    example = [source.integer(33, 44) / 64 for _ in range(n)]
    return Scene(example, [span(0, 1, 2)] * n, [*rules, (last, 2 * last_decides, 1)])


def _many_classes(source: Source, classes: int) -> Scene:
    """At a crossing. Two late classes tie, or in every second case the later one wins."""
    first, second = inputs.late_pair(source, classes)
    a, b, *others = source.shuffled([list(region) for region in product(range(2), repeat=3)])
    rest = [k for k in range(classes) if k not in (first, second)]
    rules = [(region, source.choice(rest), source.integer(1, 16) / 256) for region in others]
    leaders = [(a, first, 1 if source.turn % 2 else 0.75), (b, second, 1.0)]
    return Scene([1, 1, 1], [span(0, 4)] * 3, [*rules, *leaders], classes)
