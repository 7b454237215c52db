"""The weight that any region has for any class, and which of its proposals clause 4.4 keeps."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import Final

import numpy as np

from choquet_ref._core.arithmetic import ROUNDING
from choquet_ref._core.arrays import Floats, Ints
from choquet_ref.batch import rules
from choquet_ref.batch.norms import array_function, log_function, may_underflow
from choquet_ref.oracle.auditing import habits
from choquet_ref.oracle.auditing.grid import Grid
from choquet_ref.oracle.auditing.terms import CF, NO_CLASS, Region
from choquet_ref.oracle.catalogue.rules.domains import is_exact

_EPSILON: Final = float(ROUNDING)
_CRUMB: Final = 2.0**-53  # what rounding leaves of a weight of 0


class Weights:
    def __init__(self, grid: Grid, own_regions: Ints) -> None:
        self._grid, self._own_regions = grid, own_regions
        self._habits, self._slack = grid.learning.habits, grid.learning.slack
        self._known: dict[Region, Floats] = {}
        self._least = _EPSILON  # a rule must weigh more than this
        if self._habits & {habits.NEGATIVE_RULES_KEPT, habits.NEGATIVE_RULES_AT_ZERO}:
            self._least = -np.inf
        elif habits.ZERO_RULES_KEPT in self._habits:
            self._least = -_EPSILON

    def find(self, regions: Iterable[Region]) -> None:
        """Weigh these regions in one pass over the training rows."""
        if new := sorted({region for region in regions if region not in self._known}):
            support = self._support(np.array(new, dtype=np.intp))
            weigh = CF if habits.CF_FOR_PCF in self._habits else self._grid.learning.rule_weight
            with np.errstate(invalid="ignore"):  # NaN, for no match, fails every comparison
                found = weigh.value(support, support.sum(axis=1, keepdims=True))
            if habits.NO_WEIGHTS in self._habits:
                found = np.ones(found.shape)
            self._known.update(zip(new, found, strict=True))

    def exact(self, region: Region, k: int) -> float:
        return float(self._known[region][k])

    def of_rule(self, region: Region, k: int) -> float:
        """The weight of the rule, given that it is kept."""
        weight = self.exact(region, k)
        if abs(weight) <= _EPSILON:
            return _CRUMB if self._least > 0 else 0.0
        return max(weight, 0) if habits.NEGATIVE_RULES_AT_ZERO in self._habits else weight

    def heaviest(self, proposed: Mapping[Region, Collection[int]]) -> dict[Region, int]:
        """Clause 4.4: the outcome of each region, given the classes that propose it."""
        self.find(proposed)
        regions = list(proposed)
        pairs = [(j, k) for j, region in enumerate(regions) for k in sorted(proposed[region])]
        weights = np.array([self._known[regions[j]][k] for j, k in pairs])
        places = np.array([j for j, _ in pairs], dtype=np.intp)
        kept = rules.heaviest_proposals(places, np.fmax(weights, -np.inf), self._least)  # NaN loses
        return dict.fromkeys(regions, NO_CLASS) | {regions[pairs[i][0]]: pairs[i][1] for i in kept}

    def may_keep(self, region: Region, k: int) -> bool:
        weight = self.exact(region, k)
        return weight > self._least or (abs(weight) <= self._slack and self._may_round)

    def gives_way(self, region: Region, rival: int, outcome: int) -> bool:
        """Whether the region can have this outcome although the class `rival` proposes it."""
        weight = self.exact(region, rival)
        if outcome == NO_CLASS:
            return not weight > (self._slack if self._least > 0 else self._least)
        return not weight > self.exact(region, outcome) + self._slack

    def is_close(self, region: Region, classes: Collection[int]) -> bool:
        """Whether the heaviest of these classes ties with another, or with 0."""
        *others, top = sorted(self.exact(region, k) for k in classes)
        return any(abs(top - weight) <= self._slack for weight in (0, *others))

    @cached_property
    def _may_round(self) -> bool:
        """Whether some membership is inexact. If none is, a weight of 0 is 0 in any program."""
        grid = self._grid
        columns = zip(grid.data.x.T, grid.partitions, grid.codes, strict=True)
        numeric = ((np.unique(column).tolist(), p) for column, p, code in columns if code is None)
        return not all(is_exact(value, p) for values, p in numeric for value in values)

    def _support(self, regions: Ints) -> Floats:
        """Regions by classes: the sum of the matching degrees, in a unit of the region's own."""
        data = self._grid.data
        rules.require_few_regions(regions, data.x)
        partitions, offsets = self._grid.matched_partitions()
        tnorm, classes = self._grid.learning.tnorm.value, len(data.classes)
        is_faint = may_underflow(log_function(tnorm), 0.5, len(partitions))
        join = log_function(tnorm) if is_faint else array_function(tnorm)
        # Most rows are far from a few regions, and are passed over.
        nearest = np.clip(self._own_regions, regions.min(axis=0), regions.max(axis=0))
        near = np.flatnonzero(np.abs(self._own_regions - nearest).max(axis=1) <= 1)
        x, shifted = data.x[near], regions + offsets
        blocks = rules.matching_blocks(x, shifted, partitions, join, classes, in_logs=is_faint)
        if habits.OWN_ROWS_ONLY in self._habits:
            place = {tuple(region): j for j, region in enumerate(regions.tolist())}
            homes = np.array([place.get(tuple(r), -1) for r in self._own_regions[near].tolist()])
            each, nothing = np.arange(len(regions))[:, None], -np.inf if is_faint else 0
            blocks = ((rows, np.where(each == homes[rows], mu, nothing)) for rows, mu in blocks)
        return rules.class_supports(blocks, data.y[near], (len(regions), classes), is_faint)
