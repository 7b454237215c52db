"""Every rule base that Chi's algorithm can learn when ties are settled in any way (clause 4.5).

A training row on a crossing may propose either label, so it has a box of regions and proposes one.
That changes which rules there are, but never a weight, which sums over all the rows.
"""

from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import product
from typing import Final, NamedTuple, TypeAlias

import numpy as np

from choquet_ref._core.arrays import Floats, Ints
from choquet_ref.batch.rules import chi_antecedents, positions
from choquet_ref.oracle.auditing import habits
from choquet_ref.oracle.auditing.grid import Grid
from choquet_ref.oracle.auditing.terms import NO_CLASS, Region
from choquet_ref.oracle.auditing.weights import Weights
from choquet_ref.rules import Rule

Outcomes: TypeAlias = Mapping[Region, int]
"""The class of each region's rule, or NO_CLASS for no rule. Other regions are left open."""

Served: TypeAlias = dict[int, tuple[Region, ...]]
"""For each tie, the regions whose rules its rows propose, a row each."""

MAX_BOX: Final = 4096
"""The most regions that are listed for one row."""


class Tie(NamedTuple):
    """The training rows of one class that have the same box."""

    low: Region
    high: Region
    consequent: int
    rows: list[int]

    @property
    def size(self) -> int:
        return 1 << (sum(self.high) - sum(self.low))


class Proposals:
    """A region's weights, ties and options are found when first asked for, and remembered."""

    def __init__(self, grid: Grid) -> None:
        self.grid, x, y = grid, grid.data.x, grid.data.y.tolist()
        t, best = positions(x, grid.partitions), chi_antecedents(x, grid.partitions)
        self.weights = Weights(grid, best)
        # A weight from a region's own rows would change with the ties, so those stay as they are.
        is_tied = np.abs(t % 1 - 0.5) <= grid.learning.slack
        is_tied &= habits.OWN_ROWS_ONLY not in grid.learning.habits
        low = np.where(is_tied, t.astype(np.intp), best)
        self.regions: list[Region] = list(map(tuple, best.tolist()))
        self.proposed: dict[Region, set[int]] = {}  # by the reference
        self.sure: dict[Region, dict[int, int]] = {}  # for each class, a row that has no tie
        boxes: dict[tuple[Region, Region, int], list[int]] = {}
        for row, has_tie in enumerate((is_tied.sum(axis=1) > 0).tolist()):
            self.proposed.setdefault(self.regions[row], set()).add(y[row])
            if has_tie:
                ends = tuple(low[row].tolist()), tuple((low[row] + is_tied[row]).tolist())
                boxes.setdefault((*ends, y[row]), []).append(row)
            else:
                self.sure.setdefault(self.regions[row], {}).setdefault(y[row], row)
        self.ties = [Tie(*box, rows) for box, rows in boxes.items()]
        corners = np.array([box[:2] for box in boxes], dtype=np.int16)
        self._boxes = corners.reshape(-1, 2, t.shape[1])
        self.ties_at, self.options = cache(self._ties_at), cache(self._options)

    def reference(self, regions: Collection[Region]) -> dict[Region, int]:
        """The outcomes when each tie goes to the first label or class."""
        return self.weights.heaviest({r: self.proposed.get(r, ()) for r in regions})

    def rules(self, outcomes: Outcomes) -> tuple[Rule, ...]:
        kept = sorted((r, k) for r, k in outcomes.items() if k != NO_CLASS)
        return tuple(Rule(r, k, self.weights.of_rule(r, k)) for r, k in kept)

    def _ties_at(self, region: Region) -> list[int]:
        is_inside = (self._boxes[:, 0] <= region) & (self._boxes[:, 1] >= region)
        return list(np.flatnonzero(is_inside.all(axis=1)).tolist())

    def _options(self, region: Region) -> list[int]:
        """The outcomes that the region could have, were there no others."""
        sure, weights = self.sure.get(region, {}), self.weights
        proposers = {*sure, *(self.ties[j].consequent for j in self.ties_at(region))}
        possible = (NO_CLASS, *sorted(k for k in proposers if weights.may_keep(region, k)))
        return [k for k in possible if all(weights.gives_way(region, rival, k) for rival in sure)]

    def doubtful_between(self, low: Ints, high: Ints) -> list[Region] | None:
        """The regions of a box that may have several outcomes, or None if they are too many."""
        lows, highs = np.maximum(self._boxes[:, 0], low), np.minimum(self._boxes[:, 1], high)
        meets = (lows <= highs).all(axis=1)
        contested = self._contested
        is_inside = ((low <= contested) & (contested <= high)).all(axis=1)
        found: set[Region] = set(map(tuple, contested[is_inside].tolist()))
        for first, last in zip(lows[meets].tolist(), highs[meets].tolist(), strict=True):
            if max(len(found), 1 << (sum(last) - sum(first))) > MAX_BOX:
                return None
            found.update(box(first, last))
        self.weights.find(found)
        return sorted(region for region in found if len(self.options(region)) > 1)

    def obstacles(self, outcomes: Outcomes) -> dict[Region, int | None]:
        """Why no way of settling the ties gives these outcomes, each one of its region's options.

        A region is listed with a tie whose rows have nowhere to go, or with None if no row is left
        to propose its rule. If nothing is listed, there is a way.
        """
        barred = Counter(
            j
            for region, k in outcomes.items()
            for j in self.ties_at(region)
            if not self.weights.gives_way(region, self.ties[j].consequent, k)
        )
        stuck = (j for j, count in barred.items() if count == self.ties[j].size)
        found: dict[Region, int | None] = {self.regions[self.ties[j].rows[0]]: j for j in stuck}
        return dict.fromkeys(self._matching(outcomes)[1]) | found

    def admitted(self, outcomes: Outcomes, last: Region, served: Served) -> Served | None:
        """`served` for one more outcome, or None if that is the first to bring an obstacle."""
        k = outcomes[last]
        for tie in (self.ties[j] for j in self.ties_at(last)):
            is_barred = not self.weights.gives_way(last, tie.consequent, k)
            if is_barred and next(self.open_to(tie, outcomes), None) is None:
                return None
        return self._serving(last, k, served)

    def completed(self, outcomes: Outcomes) -> dict[Region, int]:
        """The whole rule base of one way to get outcomes that have no obstacle."""
        proposed = {region: set(classes) for region, classes in self.sure.items()}
        taken = self._matching(outcomes)[0]
        for j, tie in enumerate(self.ties):
            regions = taken.get(j, ())
            if len(regions) < len(tie.rows):
                regions = (*regions, next(self.open_to(tie, outcomes)))
            for region in regions:
                proposed.setdefault(region, set()).add(tie.consequent)
        return self.weights.heaviest(proposed) | dict(outcomes)

    def open_to(self, tie: Tie, outcomes: Outcomes) -> Iterator[Region]:
        """The regions that the tie's rows could propose, and leave these outcomes as they are."""
        return (
            region
            for region in box(tie.low, tie.high)
            if region not in outcomes
            or self.weights.gives_way(region, tie.consequent, outcomes[region])
        )

    def tie_text(self, j: int) -> str:
        tie, data = self.ties[j], self.grid.data
        tied = [i for i, label in enumerate(tie.low) if label < tie.high[i]]
        cells = [
            f"{data.attributes[i]} = {data.x[tie.rows[0], i]:.10g} ties L_{tie.low[i]} with "
            f"L_{tie.high[i]}"
            for i in tied[:2]
        ]
        more = f", with {len(tied) - 2} more such ties" * (len(tied) > 2)
        return f"training row {tie.rows[0] + 1}, where {' and '.join(cells)}{more}"

    def trace(self, region: Region, k: int) -> str:
        """The tie by which a region has this outcome in place of the reference's."""
        ours, name = self.reference([region])[region], self.grid.class_text
        rule = f"the rule {self.grid.antecedent_text(region)}"
        tied_of = {self.ties[j].consequent: j for j in reversed(self.ties_at(region))}
        if k != NO_CLASS and k not in self.proposed.get(region, ()):
            return f"{rule} for {name(k)} may be proposed by {self.tie_text(tied_of[k])}"
        if ours != NO_CLASS and not self.weights.gives_way(region, ours, k):
            source = self.tie_text(tied_of[ours])
            return f"{rule} for {name(ours)} is proposed only by rows with a tie: {source}"
        if ours == NO_CLASS:
            return f"{rule} for {name(k)} weighs 0, which rounding may make positive"
        return f"{rule} weighs the same for {name(k)} as for {name(ours)}"

    @cached_property
    def _contested(self) -> Ints:
        """The regions where rows with no tie leave a doubt: equal weights, or a weight of 0."""
        self.weights.find(self.sure)
        regions = [r for r, classes in self.sure.items() if self.weights.is_close(r, classes)]
        return np.array(regions, dtype=np.intp).reshape(-1, len(self.grid.partitions))

    def _matching(self, outcomes: Outcomes) -> tuple[Served, list[Region]]:
        """A row of its own for each rule, and the regions that are left without one."""
        served: Served = {}
        unserved = []
        for region, k in outcomes.items():
            if (more := self._serving(region, k, served)) is None:
                unserved.append(region)
            else:
                served = more
        return served, unserved

    def _serving(self, start: Region, k: int, served: Served) -> Served | None:
        """`served` with a row for one more rule. Others make room along an augmenting path."""
        if k == NO_CLASS or k in self.sure.get(start, ()):
            return served
        came: dict[int, tuple[Region, int | None]] = {}  # who wants each tie, and leaves which
        queue: deque[tuple[Region, int | None]] = deque([(start, None)])
        while queue:
            region, holder = queue.popleft()
            for j in self.ties_at(region):
                if j not in came and self.ties[j].consequent == k:
                    came[j] = region, holder
                    if len(served.get(j, ())) < len(self.ties[j].rows):
                        return _passed_along(j, came, served)
                    queue.extend((other, j) for other in served[j])
        return None


def box(low: Sequence[int], high: Sequence[int]) -> Iterator[Region]:
    return product(*(range(a, b + 1) for a, b in zip(low, high, strict=True)))


def firing_box(grid: Grid, x: Floats) -> tuple[Ints, Ints]:
    """The least and greatest label of each attribute that any of these rows is in."""
    t = positions(x, grid.partitions)
    return np.floor(t.min(axis=0)).astype(np.intp), np.ceil(t.max(axis=0)).astype(np.intp)


def firing(grid: Grid, regions: Iterable[Region], x: Floats) -> list[Region]:
    """Those of the regions that some row is in."""
    listed = list(regions)
    labels, fires = np.array(listed, dtype=np.int16), np.zeros(len(listed), dtype=bool)
    for t in positions(x, grid.partitions):
        low, high = np.floor(t).astype(np.int16), np.ceil(t).astype(np.int16)
        fires |= ((low <= labels) & (labels <= high)).all(axis=1)
    return [listed[j] for j in np.flatnonzero(fires)]


def _passed_along(
    j: int | None, came: Mapping[int, tuple[Region, int | None]], before: Served
) -> Served:
    served = dict(before)
    while j is not None:
        region, holder = came[j]
        served[j] = (*served.get(j, ()), region)
        if holder is not None:
            served[holder] = tuple(other for other in served[holder] if other != region)
        j = holder
    return served
