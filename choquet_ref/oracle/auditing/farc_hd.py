"""The second and third stages for FARC-HD: its rules are among those that prescreening keeps.

Prescreening gives a tie to the earliest candidate. So it is run again on the candidates in other
orders, mostly with the program's rules first, until one run keeps them all.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import product
from typing import Final

import numpy as np

from choquet_ref._core.arithmetic import ROUNDING
from choquet_ref._core.arrays import Floats, Ints
from choquet_ref.batch.farc_hd import candidates
from choquet_ref.batch.farc_hd.candidates import Candidates, candidates_by_class
from choquet_ref.batch.farc_hd.prescreening import prescreen
from choquet_ref.batch.norms import array_function
from choquet_ref.batch.rule_base import matching_degrees
from choquet_ref.batch.rules import positions
from choquet_ref.farc_hd import CandidateSearch, items_of
from choquet_ref.ga.stream import splitmix64
from choquet_ref.oracle.auditing import habits
from choquet_ref.oracle.auditing.grid import Grid
from choquet_ref.oracle.auditing.rules import JudgedRules, judged_weights
from choquet_ref.oracle.auditing.terms import Digits, Ruling, Truths
from choquet_ref.rules import Rule

_Antecedent = tuple[int | None, ...]

_MOST_ORDERS: Final = 200
_MOST_STEPS: Final = 10**9  # orders × candidates × rows, for one class
_AFFORDABLE_ROWS: Final = 20  # left uncovered, they cost as much fitness as accuracy can give


class Prescreening:
    """Stages 1 and 2 on a grid whose labels are not shifted."""

    def __init__(self, grid: Grid, *, as_declared: bool = False) -> None:
        """`as_declared` takes nominal values in the file's order, as KEEL does, and not sorted."""
        self.grid, search = grid, grid.learning.search
        t = np.ascontiguousarray(positions(grid.data.x, grid.partitions).T)
        listed = list(items_of(grid.partitions))
        if as_declared:
            orders = [None if code is None else code.tolist() for code in grid.codes]
            listed.sort(key=lambda c: (c[0], own.index(c[1]) if (own := orders[c[0]]) else c[1]))
        items = np.array(listed, dtype=np.intp).reshape(-1, 2)
        items = candidates.frequent_items(t, grid.data.y, items, float(search.min_support))
        for i in grid.flat if habits.CONSTANT_LABELS in grid.learning.habits else ():
            own_labels = [(i, k) for k in range(grid.learning.labels)]
            items = np.insert(items, np.searchsorted(items[:, 0], i), own_labels, axis=0)
        self._items = items
        self._index: dict[object, int] = {tuple(item): j for j, item in enumerate(items.tolist())}
        is_flat = np.isin(items[:, :1], grid.flat)
        self._reaches = [
            np.maximum(candidates.memberships_of(reading, items), is_flat)
            for reading in (*_unsnapped(grid, t), t)
        ]
        self._memberships = self._reaches[-1]
        self._tnorm = array_function(grid.learning.tnorm.value)
        self._candidates = cache(self._searched)
        self.kept = {
            k: self._kept(k, found, np.arange(len(found.confidence)), 0)
            for k, found in self._candidates(search).items()
        }

    def rules(self) -> tuple[Rule, ...]:
        kept = [Rule(antecedent, k, 1) for k, own in self.kept.items() for antecedent in own]
        weights = self.confidences(kept)
        return tuple(replace(rule, weight=w) for rule, w in zip(kept, weights, strict=True))

    def confidences(self, rules: Sequence[Rule]) -> list[float]:
        """Clause 14.2, and NaN for a rule that matches nothing."""
        data, sums = self.grid.data, np.zeros((2, len(rules)))
        consequents = np.array([rule.consequent for rule in rules])[:, None]
        for block, mu in matching_degrees(self.grid.base(rules), data.x) if rules else ():
            sums += (mu * (data.y[block] == consequents)).sum(axis=1), mu.sum(axis=1)
        return [own / total if total else math.nan for own, total in sums.T.tolist()]

    def other_ways(self, k: int, wanted: Sequence[_Antecedent]) -> Iterator[list[_Antecedent]]:
        """What is kept of class k under other ways of settling ties, if there are any."""
        if k in self.kept and any(self.grid.data.categories):
            yield self._as_declared.kept[k]
        sizes = set()
        searches = _nudged(self.grid.learning.search) if k in self.kept else ()
        for search, reading in product(searches, range(len(self._reaches))):
            found = self._candidates(search)[k]
            count, is_wanted = len(found.confidence), self._among(found, wanted)
            if (count, reading) in sizes:
                continue
            sizes.add((count, reading))
            orders = min(_MOST_ORDERS, _MOST_STEPS // max(1, count * len(self.grid.data.y)))
            forwards, kept = np.arange(count), partial(self._kept, k, found, reading=reading)
            yield (plain := kept(forwards))
            yield (first := kept(np.lexsort([forwards, ~is_wanted])))
            yield (last := kept(np.lexsort([-forwards, ~is_wanted])))
            # The order matters if some tie goes two ways in these runs.
            yield (backwards := kept(forwards[::-1]))
            for seed in range(orders if not first == last == backwards == plain else 0):
                # A wanted rule may have to lose a tie, so that another can be picked later.
                shuffled = splitmix64(seed, count)[0]
                yield kept(np.lexsort([shuffled, ~is_wanted & (seed % 2 == 1)]))

    def is_candidate(self, rule: Rule) -> bool:
        searches = _nudged(self.grid.learning.search) if rule.consequent in self.kept else ()
        found = (self._candidates(search)[rule.consequent] for search in searches)
        return any(self._among(own, [rule.antecedent]).any() for own in found)

    @cached_property
    def _as_declared(self) -> "Prescreening":
        return Prescreening(self.grid, as_declared=True)

    def _searched(self, search: CandidateSearch) -> dict[int, Candidates]:
        y, attributes = self.grid.data.y, self._items[:, 0]
        return dict(candidates_by_class(self._memberships, attributes, y, search, self._tnorm))

    def _kept(self, k: int, found: Candidates, order: Ints, reading: int) -> list[_Antecedent]:
        ordered = Candidates(found.itemsets[order], found.confidence[order])
        own, coverings = (self.grid.data.y == k).astype(np.intp), self.grid.learning.coverings
        reach = self._reaches[reading]
        picked = prescreen(self._memberships, ordered, own, coverings, self._tnorm, reach=reach)
        itemsets = found.itemsets[np.sort(order[picked])]
        labels = (dict(self._items[itemset[itemset >= 0]].tolist()) for itemset in itemsets)
        return [tuple(map(of.get, range(len(self.grid.partitions)))) for of in labels]

    def _among(self, found: Candidates, antecedents: Sequence[_Antecedent]) -> Truths:
        is_among, width = np.zeros(len(found.confidence), dtype=bool), found.itemsets.shape[1]
        for antecedent in antecedents:
            items = [self._index.get(c, -2) for c in enumerate(antecedent) if c[1] is not None]
            if len(items) <= width:
                is_among |= (found.itemsets == items + [-1] * (width - len(items))).all(axis=1)
        return is_among


def judged_farc_rules(
    stage: Prescreening, shifted: Grid, rules: Sequence[Rule], digits: Digits
) -> JudgedRules:
    grid, rulings = stage.grid, dict[int, Ruling]()
    absent: list[str] = []
    for k in range(len(grid.data.classes)):
        own = {j: rule.antecedent for j, rule in enumerate(rules) if rule.consequent == k}
        ours = stage.kept.get(k, [])
        foreign = [j for j in own if own[j] not in ours and not stage.is_candidate(rules[j])]
        wanted = [antecedent for j, antecedent in own.items() if j not in foreign]
        kept, tried = _nearest(stage, k, wanted)
        for j, antecedent in own.items():
            subject = f"rule {j + 1}"
            name = grid.rule_text(antecedent, k)
            if (first := next(i for i in own if own[i] == antecedent)) != j:
                rulings[j] = Ruling("rule", subject, "failed", f"it repeats rule {first + 1}")
            elif j in foreign:
                detail = f"{name} is not among the candidates of stage 1"
                rulings[j] = Ruling("rule", subject, "failed", detail)
            elif antecedent not in kept:
                detail = f"{name} is a candidate, but stage 2 does not keep it"
                rivals = f" beside the class's other rules, in {tried} ways of settling its ties"
                rulings[j] = Ruling("rule", subject, "failed", detail + rivals * (tried > 6))
            elif antecedent in ours:
                rulings[j] = Ruling("rule", subject)
            else:
                detail = f"stage 2 keeps {name} if a tie between candidates goes another way"
                rulings[j] = Ruling("rule", subject, "acceptable", detail)
        if not grid.learning.is_tuned:
            absent += [grid.rule_text(a, k) for a in kept if a not in wanted]
    details = (f"stage 2 keeps {name}, and only stage 3 drops rules" for name in absent)
    lacking = [Ruling("rule", f"absent rule {j}", "failed", d) for j, d in enumerate(details, 1)]
    if grid.learning.is_tuned:
        lacking += _judged_selection(_covered(grid, stage.rules()), _covered(shifted, rules))
    weighed, exact = judged_weights(grid, rules, stage.confidences(rules), digits)
    count = sum(map(len, stage.kept.values()))
    note = f"The program has {len(rules):,} rules, and the reference's stage 2 keeps {count:,}."
    listed = (rulings[j] for j in range(len(rules)))
    return JudgedRules((*listed, *lacking, *weighed), exact, exact, (note,))


def _covered(grid: Grid, rules: Sequence[Rule]) -> int:
    """The number of training rows on which some rule fires."""
    blocks = matching_degrees(grid.base(rules), grid.data.x) if rules else ()
    return sum(int(mu.any(axis=0).sum()) for _, mu in blocks)


def _judged_selection(before: int, after: int) -> Iterator[Ruling]:
    """Stage 3 starts from all the rules and keeps its best, so it cannot give up most rows."""
    if before - after > before / 2 + _AFFORDABLE_ROWS or before > after == 0:
        detail = f"they cover {after:,} training rows, and those of stage 2 cover {before:,}"
        yield Ruling("rule", "the selected rules", "failed", detail, before, after)


def _nearest(
    stage: Prescreening, k: int, wanted: Sequence[_Antecedent]
) -> tuple[list[_Antecedent], int]:
    """The outcome of stage 2 that is nearest to the program's rules, and how many were tried."""

    def distance(kept: Sequence[_Antecedent]) -> int:
        is_tuned = stage.grid.learning.is_tuned
        return len(set(wanted) - set(kept) if is_tuned else set(wanted) ^ set(kept))

    best, tried, others = stage.kept.get(k, []), 1, stage.other_ways(k, wanted)
    while distance(best) and (kept := next(others, None)) is not None:
        best, tried = min(best, kept, key=distance), tried + 1
    return best, tried


def _unsnapped(grid: Grid, t: Floats) -> list[Floats]:
    """Under unsnapped-peaks, the positions `t`, each on the side of its peak that doubles give.

    KEEL compares a value with the corners, and other programs divide it by the width.
    """
    if habits.UNSNAPPED_COVERING not in grid.learning.habits:
        return []
    bounds = np.array([(p.low, p.high, p.labels - 1) for p in grid.partitions], dtype=float)
    low, high, last = bounds.T[:, :, None]
    x, width = grid.data.x.T.clip(low, high), np.where(high > low, high - low, 1) / last
    sides = (x - (low + width * t)) * (t < last), (x - low) / width - t
    return [t + 1e-12 * np.sign(side) * (t % 1 == 0) for side in sides]


def _nudged(search: CandidateSearch) -> Iterator[CandidateSearch]:
    """The search, and those in which a support or confidence on a threshold is past it."""
    yield search
    nudge = 2 * ROUNDING
    yield replace(search, min_confidence=max(search.min_confidence - nudge, Fraction(0)))
    yield replace(search, max_confidence=max(search.max_confidence - nudge, Fraction(0)))
    yield replace(search, min_support=min(search.min_support * (1 + nudge), Fraction(1)))
