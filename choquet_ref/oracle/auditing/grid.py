"""The rows on the grid of labels, under the declared conventions, and the stage that judges it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from choquet_ref._core.arrays import Floats, Ints
from choquet_ref.batch.rule_base import RuleBase
from choquet_ref.classifiers.numeric_tables import each, filled, rule_table, training_table
from choquet_ref.classifiers.rules.farc_hd import farc_partitions
from choquet_ref.classifiers.rules.learner import training_partitions
from choquet_ref.datasets.dataset import Dataset
from choquet_ref.datasets.nominal import UNSEEN
from choquet_ref.oracle.auditing import habits, terms
from choquet_ref.oracle.auditing.terms import NO_CLASS, Learning, Ruling, Run, Stated
from choquet_ref.oracle.catalogue.rules.domains import widened
from choquet_ref.partitions import Partition
from choquet_ref.rules import Rule


@dataclass(frozen=True, eq=False)
class Grid:
    learning: Learning
    data: Dataset  # with no missing values
    x: Floats  # the test rows, with a missing value only where the row gets no class
    partitions: tuple[Partition, ...]
    tuned: frozenset[int]  # the attributes whose labels may be shifted
    codes: tuple[Ints | None, ...]  # of a nominal attribute: the label of each declared value
    flat: tuple[int, ...]  # FARC-HD's attributes that have one value, and labels that all hold

    def base(self, rules: Iterable[Rule]) -> RuleBase:
        """What matches rows as these rules do. An outer label falls if it gets a neighbour."""
        partitions, offsets = self.matched_partitions()
        if any(offsets) or self.flat:
            rules = (_moved(rule, offsets, self.flat) for rule in rules)
        return RuleBase(partitions, tuple(rules), len(self.data.classes), self.learning.tnorm.value)

    def matched_partitions(self) -> tuple[tuple[Partition, ...], list[int]]:
        """The partitions to match by, and what to add to each attribute's label."""
        falls = habits.OUTER_LABELS_FALL in self.learning.habits
        offsets = [
            int(falls and code is None and p.low < p.high)
            for p, code in zip(self.partitions, self.codes, strict=True)
        ]
        partitions = (
            replace(widened(p), shifts=p.shifts and (0, *p.shifts, 0)) if offset else p
            for p, offset in zip(self.partitions, offsets, strict=True)
        )
        return tuple(partitions), offsets

    def rule_text(self, antecedent: Sequence[int | None], k: int) -> str:
        return f"{self.antecedent_text(antecedent)} for {self.class_text(k)}"

    def antecedent_text(self, antecedent: Sequence[int | None]) -> str:
        """A long one is only its labels, in the order of the attributes."""
        values = each(self.data.categories, self.data.attributes)
        labels = ((i, k, values[i]) for i, k in enumerate(antecedent) if k is not None)
        named = [(i, own[k] if own and k >= 0 else f"L_{k}") for i, k, own in labels]
        if len(named) == len(antecedent) > 3:
            return f"({' '.join(label for _, label in named)})"
        return f"({' and '.join(f'{self.data.attributes[i]} is {label}' for i, label in named)})"

    def class_text(self, k: int) -> str:
        return "no class" if k == NO_CLASS else repr(self.data.classes[k])


def grid_for(run: Run, learning: Learning) -> Grid:
    train, held = run.train, learning.habits
    declared = each(train.categories, train.attributes)
    is_nominal = np.array([values is not None for values in declared])
    data = training_table(train)
    if held & {habits.DECLARED_VALUES, habits.NOMINAL_AS_NUMBERS}:
        data = replace(data, x=np.where(is_nominal, train.x, data.x), categories=train.categories)
    codes = tuple(map(_codes, declared, each(data.categories, data.attributes)))
    x = run.x.copy()
    for column, code in zip(x.T, codes, strict=True):
        if code is not None:
            known = column >= 0
            column[known] = code[column[known].astype(np.intp)]
    data, fills = rule_table(data)
    is_classified = train.keeps_incomplete | ~terms.is_incomplete(x)
    x[is_classified] = filled(x[is_classified], data.categories, fills)

    ranges = list(data.ranges)
    if habits.OBSERVED_RANGES in held:
        ranges = [None] * len(ranges)
    if habits.RANGES_WITH_TEST_ROWS in held:
        both = np.vstack([data.x, x[is_classified]])
        ranges = list(zip(both.min(axis=0).tolist(), both.max(axis=0).tolist(), strict=True))
    if habits.NOMINAL_AS_NUMBERS in held:
        ranges = [(0, len(v) - 1) if v else r for v, r in zip(declared, ranges, strict=True)]
        data, codes = replace(data, categories=()), (None,) * len(codes)
    data = replace(data, ranges=tuple(ranges))

    if learning.is_chi:
        partitions, tuned = training_partitions(data, learning.labels), frozenset[int]()
    else:
        partitions, movable = farc_partitions(data, learning.labels)
        tuned = frozenset(i for i, _ in movable if learning.is_tuned)
    counts = run.stated.label_counts if run.stated else {}
    constant = (i for i, p in enumerate(partitions) if p.low == p.high and not learning.is_chi)
    flat = tuple(i for i in constant if counts.get(i, 2) > 1 and not declared[i])
    return Grid(learning, data, x, partitions, tuned, codes, flat)


def _codes(declared: Sequence[str] | None, kept: Sequence[str] | None) -> Ints | None:
    place = {value: k for k, value in enumerate(kept or ())}
    return np.array([place.get(value, UNSEEN) for value in declared]) if declared else None


def _moved(rule: Rule, offsets: Sequence[int], flat: Sequence[int]) -> Rule:
    labels = enumerate(rule.antecedent)
    moved = (None if k is None or i in flat else k + offsets[i] for i, k in labels)
    return replace(rule, antecedent=tuple(moved))


def triangles_of(p: Partition) -> tuple[terms.Triangle, ...]:
    low, step = float(p.low), float(p.high - p.low) / (p.labels - 1)
    peaks = (k + float(shift) for k, shift in enumerate(p.shifts or [0] * p.labels))
    return tuple((low + (t - 1) * step, low + t * step, low + (t + 1) * step) for t in peaks)


def judged_partitions(grid: Grid, stated: Stated) -> tuple[Grid, tuple[Ruling, ...]]:
    """The grid with the program's shifts, and a ruling for each attribute."""
    judged = [_judged(grid, stated, i) for i in range(len(grid.partitions))]
    partitions = tuple(partition for partition, _ in judged)
    return replace(grid, partitions=partitions), tuple(ruling for _, ruling in judged)


def recoded(grid: Grid, rule: Rule) -> Rule:
    """A stated rule in the grid's labels, once its partitions have passed."""
    labels = (
        label if label is None or code is None else int(code[label])
        for label, code in zip(rule.antecedent, grid.codes, strict=True)
    )
    return replace(rule, antecedent=tuple(labels))


def _judged(grid: Grid, stated: Stated, i: int) -> tuple[Partition, Ruling]:
    p, code = grid.partitions[i], grid.codes[i]
    subject = f"attribute {grid.data.attributes[i]}"

    def differs(detail: str, expected: object, actual: object) -> tuple[Partition, Ruling]:
        return p, Ruling("partition", subject, "failed", detail, expected, actual)

    count = p.labels if code is None else len(code)
    kind = "" if code is None else ", one for each nominal value"
    given = stated.label_counts.get(i, count)
    if given != count and (code is not None or p.low < p.high):
        return differs(f"it has {given} labels, not {count}{kind}", count, given)
    for number, rule in enumerate(stated.rules, 1):
        label = rule.antecedent[i]
        if label is not None and label >= count:
            detail = f"rule {number} names L_{label}, but there are {count} labels{kind}"
            return differs(detail, count, label + 1)
        if label is not None and code is not None and code[label] < 0:
            return differs(f"rule {number} names a value that no training row has", None, label)
    if i not in stated.triangles or p.low == p.high:
        return p, Ruling("partition", subject)

    plain = p if code is None else Partition(0, count - 1, count)
    ours, theirs = np.array(triangles_of(plain)), np.array(stated.triangles[i])
    step, size = float(plain.high - plain.low) / (count - 1), float(np.abs(ours).max())
    printing = stated.corner_digits.margin(size + step)
    margin = printing + grid.learning.slack * step + 1e-14 * size
    if grid.learning.precision is terms.SINGLE:
        margin += 1e-6 * size
    moves = (theirs - ours)[:, 1] if i in grid.tuned else np.zeros(count)
    for k, move in enumerate(moves.tolist()):
        actual, expected = theirs[k].tolist(), ours[k].tolist()
        if np.abs(theirs[k] - ours[k] - move).max() > margin * (1 + (i in grid.tuned)):
            moved = "a shift of " * (i in grid.tuned)
            detail = f"L_{k} is {_text(actual)}, not {moved}{_text(expected)}"
            return differs(detail, expected, actual)
        if abs(move) > step / 2 + margin:
            detail = f"L_{k} is shifted by {move / step:.6g} of a label, and 0.5 is the most"
            return differs(detail, expected, actual)
    shifts = np.where(np.abs(moves) > margin, moves / step, 0).clip(-0.5, 0.5)
    shifted = replace(p, shifts=tuple(shifts.tolist())) if shifts.any() else p
    return shifted, Ruling("partition", subject)


def _text(corners: list[float]) -> str:
    return f"({', '.join(f'{corner:.10g}' for corner in corners)})"
