"""Whether a reply is a legal gradient (spec/gradients.md).

It is compared along each direction that is judged. Where the function has a gradient, that alone
is legal. At a tie or a kink, so is any mix of the gradients at neighbouring points.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain, count, cycle, permutations, product
from typing import Final

import numpy as np
from numpy.linalg import norm

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import InputError
from choquet_ref.oracle.catalogue.fitting.active_set import shortest
from choquet_ref.oracle.checking.expectation import Fault
from choquet_ref.oracle.declaring.precision import Precision
from choquet_ref.oracle.declaring.source import Source, seeded_integers
from choquet_ref.oracle.gradients.exact import Direction, Landscape, is_table, moved

_MARGIN: Final = Fraction(1, 2**20)  # nearer than this to a boundary counts as on it
_NEAR: Final = Fraction(1, 2**56)  # how far the neighbours lie
_MOST_ORDERS: Final = 24  # of equal values
_DRAWS_AT_A_KINK: Final = 64

_MISPLACED: Final = "The numbers are right, but out of place: is a sort not undone, or done twice?"
_SCALED: Final = "Is a sign lost, a mean taken for a sum, or the upstream gradient ignored?"
_NOT_FINITE: Final = "Does a branch that `where` leaves out divide by 0, or take a root of 0?"


@dataclass(frozen=True)
class Judge:
    landscape: Landscape
    expected: Floats  # one legal gradient, with 0 for each fixed entry
    tolerance: float
    precision: Precision
    names: Collection[str]  # of the arguments that are judged
    splits_freely: bool  # only the sum over equal numbers is judged
    judges_zeros: bool  # of x. Elsewhere code must guard against them, or splits x by sign there
    family_ways: Mapping[str, Sequence[Sequence[float]]]  # for a table that is held in a family

    def fault(self, reply: Floats) -> Fault | None:
        entries = self.landscape.entries
        judged = [i for i, e in enumerate(entries) if e.name in self.names and e.inside is not None]
        if broken := [i for i in judged if not math.isfinite(reply[i])]:
            detail = f"the gradient for {entries[broken[0]]} is NaN or infinite. {_NOT_FINITE}"
            return None if self._is_beside_a_cliff() else Fault("not finite", detail)
        is_plain = norm((reply - self.expected)[judged]) <= self.tolerance
        if is_plain or not len(self._rows):
            return None
        given, legal = self._rows[:, judged] @ reply[judged], np.empty((0, len(self._rows)))
        for turn, gradient in enumerate(chain([self.expected], self._neighbours())):
            slopes = self._rows @ gradient
            if all(norm(legal - slopes, axis=1) > self.tolerance / 4):
                legal = np.vstack([legal, slopes])
                if norm(miss := _to_hull(given, legal)) <= self.tolerance:
                    return None
            # Each order of the equal values is tried. Other kinks show as further gradients.
            has_kinks = len(legal) > len(self._orders)
            if turn > len(self._orders) + (_DRAWS_AT_A_KINK if has_kinks else 4):
                break
        return self._described(reply, given, miss, legal)

    @cached_property
    def _zeros(self) -> set[int]:
        return {i for i, e in enumerate(self.landscape.entries) if e.name == "x" and not e.value}

    @cached_property
    def _linear(self) -> set[int]:
        """Entries of tables whose gradient is the same on every side, even of a boundary."""
        kinds, entries = self.landscape.arguments, enumerate(self.landscape.entries)
        tables = [k for k, kind in kinds.items() if is_table(kind) and not self.splits_freely]
        return {i for i, e in entries if e.name in tables and e.inside is not None}

    @cached_property
    def _ties(self) -> list[list[int]]:
        """The values of each vector x that are equal."""
        entries = enumerate(self.landscape.entries)
        judged = ((i, e) for i, e in entries if e.name == "x" and (e.value or self.judges_zeros))
        return [tie for tie in _grouped((i, (e.path[:-1], e.value)) for i, e in judged) if tie[1:]]

    @cached_property
    def _orders(self) -> list[Sequence[Sequence[int]]]:
        """Each way to order the ties, or one empty way if only their sums are judged."""
        ways = math.prod(math.factorial(len(tie)) for tie in self._ties)
        is_summed = self.splits_freely or ways > _MOST_ORDERS
        return [()] if is_summed else list(product(*map(permutations, self._ties)))

    @cached_property
    def _movable(self) -> list[Direction]:
        """Each entry, or each set of entries that move as one, that is judged."""
        landscape, point = self.landscape, self.landscape.point
        if self.splits_freely:
            groups = _grouped(enumerate(point))
        else:
            ties = [] if self._orders[0] else self._ties
            groups = [*ties, *([i] for i in range(len(point)) if not any(i in t for t in ties))]
        ways = (
            dict.fromkeys(group, Fraction(1)) if group[1:] else landscape.axis(group[0], point)
            for group in groups
            if self.judges_zeros or self._zeros.isdisjoint(group)
        )
        one_sided = self._zeros | self._linear
        return [way for way in ways if way.keys() <= one_sided or landscape.allows(way, _MARGIN)]

    @cached_property
    def _rows(self) -> Floats:
        """The directions that are judged, as rows of a matrix."""
        names = np.array([entry.name for entry in self.landscape.entries])
        rows = np.zeros((len(self._movable), len(names)))
        for row, way in zip(rows, self._movable, strict=True):
            row[list(way)] = list(way.values())
        for name, ways in self.family_ways.items():
            within = np.zeros((len(ways), len(names)))
            within[:, names == name] = np.reshape(ways, (len(ways), sum(names == name)))
            is_inner = ~rows[:, names != name].any(axis=1)
            # A way is judged if it is made of directions that are.
            parts = rows[is_inner] / norm(rows[is_inner], axis=1, keepdims=True)
            kept = within[np.isclose(within @ parts.T @ parts, within).all(axis=1)]
            rows = np.vstack([rows[~rows[:, names == name].any(axis=1)], kept])
        is_judged = rows.any(axis=1) & ~rows[:, ~np.isin(names, list(self.names))].any(axis=1)
        return rows[is_judged]

    def _neighbours(self) -> Iterator[Floats]:
        """The gradients at points on all sides, and at some that rounding could take it for."""
        source, landscape = Source(seeded_integers(0)), self.landscape
        varying = [i for i in range(len(self.expected)) if i not in self._linear]
        speeds: dict[int, Fraction] = {}
        for turn, order in zip(count(), cycle(self._orders)):
            # Every second neighbour faces the one before, so both sides of a kink are seen.
            speeds = {i: -speed for i, speed in speeds.items()} if turn % 2 else self._drawn(source)
            speeds |= {i: abs(speeds[i]) for i in self._zeros & speeds.keys()}
            for tie in order:
                tied = [i for i in tie if i in speeds]
                speeds |= dict(zip(tied, sorted(speeds[i] for i in tied), strict=True))
            is_rounded = turn > len(self._orders) + 1 and turn % 4 > 1
            radius = max(_NEAR, 8 * self.precision.roundoff * is_rounded)
            gradient = self.expected.copy()
            with suppress(InputError):
                found = landscape.gradient(moved(landscape.point, speeds, radius), varying)
                gradient[varying] = [found[i] or 0 for i in varying]
            yield gradient

    def _drawn(self, source: Source) -> dict[int, Fraction]:
        speeds: dict[int, Fraction] = defaultdict(Fraction)
        for way in (way for way in self._movable if self._linear.isdisjoint(way)):
            speed = Fraction(source.integer(-(2**20), 2**20), 2**20)
            for i, share in way.items():
                speeds[i] += speed * share
        return speeds

    def _is_beside_a_cliff(self) -> bool:
        """Whether slopes grow without limit near the point, as those of √(x·y) do near (0, 0)."""
        if self.splits_freely and not self.expected.any():
            return True  # a cap hides the slopes of the terms
        landscape, point = self.landscape, self.landscape.point
        inward = landscape.inward(point)
        for i, speed in inward.items():
            others = {j: inward[j] for j in inward if j != i}
            with suppress(InputError):
                if landscape.is_steep(moved(point, others, _MARGIN), {i: speed}):
                    return True
        return False

    def _described(self, reply: Floats, given: Floats, miss: Floats, legal: Floats) -> Fault:
        """The direction in which the reply is furthest off, and the slip that it looks like."""
        entries, worst = self.landscape.entries, int(np.abs(miss).argmax())
        row, right = self._rows[worst], round(given[worst] + miss[worst], 12) + 0.0
        moving = np.flatnonzero(row)
        terms = " ".join(f"{row[i]:+.3g}·{entries[i]}" for i in moving[:6])
        way = f"along {terms}{' ...' * (len(moving) > 6)}"
        where = way if len(moving) > 1 else f"for {entries[moving[0]]}"
        found = f"the gradient {where} is {given[worst]:.9g}, not {right:.9g}"
        name = entries[moving[0]].name
        own = [entry.name == name and entry.inside is not None for entry in entries]
        theirs, ours = reply[own], self.expected[own]
        factor = theirs @ ours / (ours @ ours or math.nan)
        if not theirs.any():
            symptom, slip = "missing gradient", f"Is {name} detached, or rebuilt from its numbers?"
        elif norm(np.sort(theirs) - np.sort(ours)) <= self.tolerance < norm(theirs - ours):
            symptom, slip = "misplaced gradient", _MISPLACED
        elif np.ptp(legal[:, worst]) > self.tolerance:
            symptom, slip = "wrong value", "At this tie or kink no mix of gradients comes nearer."
        elif norm(theirs - factor * ours) <= self.tolerance and (
            factor < 0 or len(set(np.abs(ours).round(6)) - {0}) > 1
        ):
            symptom, slip = "scaled gradient", f"All of it is {factor:.6g} times that. {_SCALED}"
        else:
            symptom, slip = "wrong value", f"It may be off by {self.tolerance:.2g}."
        return Fault(symptom, f"{found}. {slip}")


def _grouped(keys: Iterable[tuple[int, object]]) -> list[list[int]]:
    groups = defaultdict(list)
    for index, key in keys:
        groups[key].append(index)
    return list(groups.values())


def _to_hull(point: Floats, corners: Floats) -> Floats:
    """The shortest step from the point into the convex hull of the corners.

    It is u / |u|², for the shortest u whose product with each corner − point is at least 1.
    """
    steps = corners - point
    scale = norm(steps, axis=1).min()
    found = shortest(steps / scale, np.ones(len(steps)), point, 1e-9) if scale else None
    return 0 * point if found is None else scale * found[0] / (found[0] @ found[0])
