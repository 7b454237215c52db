"""How far each column, and each pair of columns, moves a hyperplane's projection."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from math import comb, prod
from typing import Final

from choquet_ref._core.subsets import MobiusMeasure
from choquet_ref.indices import pairwise_interactions, shapley

_PAIRS_SHOWN: Final = 15


@dataclass(frozen=True)
class Importance:
    """What each attribute, and each pair, does to the class. It is the same for every row.

    An effect is the attribute's share of the projection's rise as all attributes go from the low
    ends of their ranges to the high ends. It is positive if more of it raises the class. A joint
    effect is positive if both must favour a higher class, and negative if either will do.
    `shapley` and `interactions` describe only the measure, which weighs a + b·f.
    """

    attributes: tuple[str, ...]  # the model's columns: one for each value of a nominal attribute
    shapley: tuple[float, ...]
    interactions: tuple[tuple[float, ...], ...]  # symmetric, with 0 on the diagonal
    effects: tuple[float, ...] = ()
    joint_effects: tuple[tuple[float, ...], ...] = ()  # laid out as `interactions` is


def importance_of(
    names: tuple[str, ...], measure: MobiusMeasure, low: Sequence[float], high: Sequence[float]
) -> Importance:
    """`low` and `high` hold a + b·f at the two ends of each column's range."""
    singles, pairs = (change_indices(measure, low, high, size) for size in (1, 2))
    effects = tuple(singles[i,] for i in range(len(names)))
    signs = list(enumerate(-1 if effect < 0 else 1 for effect in effects))
    return Importance(
        attributes=names,
        shapley=tuple(map(float, shapley(measure))),
        interactions=tuple(tuple(map(float, row)) for row in pairwise_interactions(measure)),
        effects=effects,
        joint_effects=tuple(
            tuple(s * t * pairs[min(i, j), max(i, j)] + 0.0 for j, t in signs) for i, s in signs
        ),
    )


def change_indices(
    measure: MobiusMeasure, start: Sequence[float], end: Sequence[float], size: int
) -> dict[tuple[int, ...], float]:
    """Shapley's index (clause 9.11) of each set of `size` inputs, in a change of the integral.

    A set is worth the integral with its inputs at `end` and the others at `start`. A minimum
    reaches a level just if the p inputs that rise past it have moved, and the q that fall have
    not. In that game, with p and q counted outside the set, the index is ± p! q! / (p + q + 1)!.
    """
    indices: dict[tuple[int, ...], float] = defaultdict(float)
    for subset, m in measure.terms:
        top = min(max(start[i], end[i]) for i in subset)
        bottoms = {i: min(start[i], end[i]) for i in sorted(subset)}
        signs = {i: 1 if start[i] < end[i] else -1 for i in subset}
        for level, above in pairwise([*sorted(v for v in bottoms.values() if v < top), top]):
            crossing = [i for i, bottom in bottoms.items() if bottom <= level]
            rising, others = sum(signs[i] > 0 for i in crossing), len(crossing) - size
            for members in combinations(crossing, size):
                p = rising - sum(signs[i] > 0 for i in members)
                index = prod(signs[i] for i in members) / ((others + 1) * comb(others, p))
                indices[members] += float(m) * (above - level) * index
    return indices


def subset_name(attributes: Sequence[str], subset: Sequence[int]) -> str:
    return "{" + ", ".join(attributes[i] for i in subset) + "}"


def largest_first(figures: Iterable[float], names: Iterable[str]) -> list[str]:
    ranked = sorted(zip(figures, names, strict=True), key=lambda line: -abs(line[0]))
    return [f"{figure:z11.4f}  {name}" for figure, name in ranked]


def importance_lines(found: Importance, top_class: object) -> Iterator[str]:
    names, joint = found.attributes, found.joint_effects
    yield f"For all rows, more of what has a positive effect favours class {top_class}."
    yield f"{'effect':>11}  attribute"
    yield from largest_first(found.effects, names)
    pairs = [(i, j) for i, j in combinations(range(len(names)), 2) if joint[i][j]]
    if not pairs:
        yield "No attributes interact."
        return
    yield "Where two interact positively, both must favour that class; where negatively, either."
    yield "interaction  pair"
    titles = (subset_name(names, pair) for pair in pairs)
    yield from largest_first((joint[i][j] for i, j in pairs), titles)[:_PAIRS_SHOWN]
    if len(pairs) > _PAIRS_SHOWN:
        yield f"and {len(pairs) - _PAIRS_SHOWN} weaker pairs"
