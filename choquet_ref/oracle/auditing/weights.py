"""The weight that any region has for any class, and which of its proposals clause 4.4 keeps."""

from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Final

import numpy as np

from choquet_ref._core.arithmetic import ROUNDING
from choquet_ref._core.arrays import Floats, Ints
from choquet_ref._core.checks import require
from choquet_ref.batch.norms import array_function
from choquet_ref.batch.rules import (
    MAX_MATCHING_STEPS,
    MAX_REGIONS,
    log_matching_blocks,
    matching_blocks,
)
from choquet_ref.batch.underflow import log_function, may_underflow
from choquet_ref.classifiers.rules.chi import RULE_WEIGHTS
from choquet_ref.oracle.auditing.grid import Table
from choquet_ref.oracle.auditing.terms import NO_CLASS
from choquet_ref.oracle.catalogue.rules.domains import is_exact
from choquet_ref.variants.names import reasoning_tnorm

_Region = tuple[int, ...]

_EPSILON: Final = float(ROUNDING)
_CRUMB: Final = 2.0**-53  # what rounding leaves of a weight of 0


class Weights:
    def __init__(self, table: Table, own_regions: Ints) -> None:
        self._table, self._own_regions = table, own_regions
        self._habits, self._slack = table.learning.habits, table.learning.slack
        self._known: dict[_Region, Floats] = {}
        self._least = _EPSILON  # a rule must weigh more than this
        if self._habits & {"negative-rules-kept", "negative-rules-at-zero"}:
            self._least = -np.inf
        elif "zero-rules-kept" in self._habits:
            self._least = -_EPSILON

    def find(self, regions: Iterable[_Region]) -> None:
        """Weigh these regions in one pass over the training rows."""
        if new := sorted({region for region in regions if region not in self._known}):
            support = self._support(np.array(new, dtype=np.intp))
            name = "cf" if "cf-for-pcf" in self._habits else self._table.learning.rule_weight
            with np.errstate(invalid="ignore"):  # NaN, for no match, fails every comparison
                found = RULE_WEIGHTS[name](support, support.sum(axis=1, keepdims=True))
            if "no-weights" in self._habits:
                found = np.ones(found.shape)
            self._known.update(zip(new, found, strict=True))

    def exact(self, region: _Region, k: int) -> float:
        return float(self._known[region][k])

    def of_rule(self, region: _Region, k: int) -> float:
        """The weight of the rule, given that it is kept."""
        weight = self.exact(region, k)
        if abs(weight) <= _EPSILON:
            return _CRUMB if self._least > 0 else 0.0
        return max(weight, 0) if "negative-rules-at-zero" in self._habits else weight

    def heaviest(self, region: _Region, classes: Collection[int]) -> int:
        """Clause 4.4, for the classes that propose a region."""
        weights = {k: self.exact(region, k) for k in sorted(classes)}
        top = max(weights.values(), default=0)
        k = next((k for k, weight in weights.items() if weight >= top - _EPSILON), NO_CLASS)
        return k if k != NO_CLASS and weights[k] > self._least else NO_CLASS

    def may_keep(self, region: _Region, k: int) -> bool:
        weight = self.exact(region, k)
        return weight > self._least or (abs(weight) <= self._slack and self._may_round)

    def gives_way(self, region: _Region, rival: int, outcome: int) -> bool:
        """Whether the region can have this outcome although the class `rival` proposes it."""
        weight = self.exact(region, rival)
        if outcome == NO_CLASS:
            return not weight > (self._slack if self._least > 0 else self._least)
        return not weight > self.exact(region, outcome) + self._slack

    def is_close(self, region: _Region, classes: Collection[int]) -> bool:
        """Whether the heaviest of these classes ties with another, or with 0."""
        *others, top = sorted(self.exact(region, k) for k in classes)
        return any(abs(top - weight) <= self._slack for weight in (0, *others))

    @cached_property
    def _may_round(self) -> bool:
        """Whether some membership is inexact. If none is, a weight of 0 is 0 in any program."""
        table = self._table
        return not all(
            is_exact(value, partition)
            for column, partition, code in zip(
                table.data.x.T, table.partitions, table.codes, strict=True
            )
            if code is None
            for value in np.unique(column).tolist()
        )

    def _support(self, regions: Ints) -> Floats:
        """Regions by classes: the sum of the matching degrees, in a unit of the region's own."""
        data = self._table.data
        require(
            len(regions) <= MAX_REGIONS and len(regions) * data.x.size <= MAX_MATCHING_STEPS,
            f"{len(data.x):,} rows in {len(regions):,} fuzzy regions are past the limit of "
            f"{MAX_REGIONS:,} regions and {MAX_MATCHING_STEPS:.0e} rows × regions × attributes",
        )
        partitions, offsets = self._table.matched_partitions()
        tnorm, is_class = reasoning_tnorm(self._table.learning.tnorm), np.eye(len(data.classes))
        is_faint = may_underflow(log_function(tnorm), 0.5, len(partitions))
        blocks = log_matching_blocks if is_faint else matching_blocks
        join = log_function(tnorm) if is_faint else array_function(tnorm)
        # Most rows are far from a few regions, and are passed over.
        reach = np.abs(self._own_regions - np.clip(self._own_regions, *_ends(regions))).max(axis=1)
        near = np.flatnonzero(reach <= 1)
        homes = self._homes(regions)[near] if "own-rows-only" in self._habits else None
        support, units = np.zeros((len(regions), len(is_class))), np.full((len(regions), 1), -1e300)
        for block, mu in blocks(data.x[near], regions + offsets, partitions, join, len(is_class)):
            if homes is not None:
                is_home = np.arange(len(regions))[:, None] == homes[block]
                mu = np.where(is_home, mu, -np.inf if is_faint else 0)
            if is_faint:
                before, units = units, np.maximum(units, mu.max(axis=1, keepdims=True))
                support, mu = support * np.exp(before - units), np.exp(mu - units)
            support += mu @ is_class[data.y[near[block]]]
        return support

    def _homes(self, regions: Ints) -> Ints:
        """For each training row, the index of its best region among these, or −1."""
        place = {tuple(region): j for j, region in enumerate(regions.tolist())}
        return np.array([place.get(tuple(region), -1) for region in self._own_regions.tolist()])


def _ends(regions: Ints) -> tuple[Ints, Ints]:
    return regions.min(axis=0), regions.max(axis=0)
