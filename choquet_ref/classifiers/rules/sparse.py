"""Fitting the method `sparse_rules`: labels that follow the data, and a search (chapter 16)."""

from collections.abc import Sequence
from typing import Final

import numpy as np

from choquet_ref._core.arrays import Floats, Ints
from choquet_ref._core.checks import require, whole
from choquet_ref.batch.sparse_rules.search import conditions_on, searched_terms
from choquet_ref.classifiers.class_weights import ClassWeight, relative_weights
from choquet_ref.classifiers.history import Progress
from choquet_ref.classifiers.numeric_tables import commonest, each, filled
from choquet_ref.classifiers.rules.fit import ModelWarning
from choquet_ref.classifiers.rules.learner import MAX_ATTRIBUTES
from choquet_ref.classifiers.rules.model import NO_ROWS, SPARSE_RULES, RuleModel
from choquet_ref.classifiers.rules.wording import is_scale
from choquet_ref.datasets.dataset import Dataset, checked_range
from choquet_ref.encoding import nominal_partition
from choquet_ref.partitions import Partition
from choquet_ref.rules import Rule
from choquet_ref.sparse_rules import Condition

SPARSE_OPTIONS: Final = ("max_rules", "depth", "labels", "class_weight")

MAX_RULES: Final = 1000
MAX_CELLS: Final = 500_000_000

_CELLS_PER_CLASS: Final = 30  # its probabilities, and its rules' degrees
_FEWEST_ROWS: Final = 24
_SHORT_SCALE: Final = 7
_TAIL: Final = 0.005


def fit_sparse_rules(
    data: Dataset,
    _seed: int,
    progress: Progress,
    *,
    max_rules: int = MAX_RULES,
    depth: int = 3,
    labels: int = 5,
    class_weight: ClassWeight = None,
) -> tuple[RuleModel, tuple[float, ...], Warning | None]:
    """The model, the fill of each attribute, and any doubt about the model."""
    whole("the number of attributes", len(data.attributes), 1, MAX_ATTRIBUTES)
    max_rules, depth = whole("max_rules", max_rules, 1, MAX_RULES), whole("depth", depth, 1, 10)
    labels, weights = whole("labels", labels, 2, 100), relative_weights(data, class_weight)
    seen, y = np.unique(data.y, return_inverse=True)
    categories = each(data.categories, data.attributes)
    columns = zip(data.attributes, data.x.T, categories, strict=True)
    partitions, fills = zip(*(_encoding(*column, y, labels) for column in columns), strict=True)
    fills = fills if any(categories) or data.keeps_incomplete else ()
    require(
        len(y) * (sum(p.labels for p in partitions) + _CELLS_PER_CLASS * len(seen)) <= MAX_CELLS,
        f"{len(y):,} rows are past the limit of {MAX_CELLS:.0e} rows × (labels of all attributes + "
        f"{_CELLS_PER_CLASS} for each class); use a sample of them, or fewer attributes",
    )
    complete = filled(data.x, data.categories, fills)
    # The search meets the attributes by name and the rows by value, whatever order they came in.
    by_name = sorted(range(len(partitions)), key=data.attributes.__getitem__)
    rows = np.lexsort([*(complete[:, i] for i in by_name), y])
    # A handful of rows is an illustration. Taken once, they would be no evidence for any rule.
    rows = np.repeat(rows, max(_FEWEST_ROWS // len(y), 1))
    x, y = complete[rows[:, None], by_name], y[rows]
    spans = [
        (place, *span)
        for place, i in enumerate(by_name)
        for span in _spans(partitions[i], is_nominal=bool(categories[i]))
    ]
    pool = conditions_on(x, [partitions[i] for i in by_name], spans)
    terms = searched_terms(pool, y, max_rules, depth, progress)

    conditions = [(by_name[place], first, last) for place, first, last in spans]
    rules = [
        _rule([conditions[c] for c in own], int(seen[k]), float(w), len(partitions))
        for own, k, w in zip(terms.conditions, terms.classes, terms.weights, strict=True)
        if own
    ]
    # Weighing a class by w multiplies its odds by w, and changes no rule's evidence.
    found = terms.weights[: len(seen)] + (0 if weights is None else np.log(weights[seen]))
    constants = np.full(len(data.classes), NO_ROWS)
    constants[seen] = np.round(found - found.min(), 12)
    model = RuleModel(
        method=SPARSE_RULES,
        attributes=data.attributes,
        classes=data.classes,
        target=data.target,
        partitions=partitions,
        rules=tuple(sorted(rules, key=lambda rule: (rule.consequent, -rule.weight))),
        tnorm="minimum",
        rule_weight="fitted",
        learner=SPARSE_RULES,
        constants=tuple(constants.tolist()),
    )
    doubt = "no rule tells the classes apart better than chance, so every row gets the same class"
    return model, fills, None if rules else ModelWarning(doubt)


def _encoding(
    name: str, column: Floats, values: Sequence[str] | None, y: Ints, labels: int
) -> tuple[Partition, float]:
    """An attribute's labels, and what stands for a missing value (spec/algorithms.md)."""
    known = np.sort(column[~np.isnan(column)])
    if len(known) < len(column) and (len(values) == 1 if values else set(known) == {1}):
        return nominal_partition(2), float(bool(values))  # ticks, of which a blank is the lack
    if values:
        return nominal_partition(len(values)), commonest(column)
    median = float(known[(len(known) - 1) // 2]) if len(known) else 0.0
    return _partition(name, column, y, labels), median


def _partition(name: str, column: Floats, y: Ints, labels: int) -> Partition:
    """A peak at each value of a short scale, and otherwise at quantiles."""
    is_known = ~np.isnan(column)
    peaks, places = np.unique(column[is_known] + 0.0, return_inverse=True)
    if len(peaks) > max(labels, _SHORT_SCALE):
        # A rare class's rows count for more, so that there are labels where they lie.
        order = np.argsort(y[is_known], kind="stable")
        masses = np.bincount(places[order], np.bincount(y)[y[is_known][order]] ** -0.5)
        # A value that fills much of the column, as 0 often does, must not take every peak.
        masses = np.minimum(masses, (masses.sum() - masses.max()) / max(labels - 2, 1))
        shares = np.cumsum(masses) / masses.sum()
        chosen = np.unique(peaks[np.searchsorted(shares, np.linspace(_TAIL, 1 - _TAIL, labels))])
        # Peaks one apart are printed as the only values that there are, so the ends must be seen.
        peaks = np.union1d(chosen, peaks[[0, -1]]) if is_scale(chosen.tolist()) else chosen
    low, high = checked_range(name, peaks[[0, -1]] if len(peaks) else (0, 0))
    if low == high:
        return Partition(low, high, 2)
    return Partition(low, high, len(peaks), peaks=tuple(peaks.tolist()))


def _spans(partition: Partition, *, is_nominal: bool) -> list[tuple[int, int]]:
    """Each label alone and, on a scale, "at least" and "at most" each inner one."""
    if partition.low == partition.high:
        return []
    top = partition.labels - 1
    shoulders = [] if is_nominal else [span for k in range(1, top) for span in ((k, top), (0, k))]
    return [*shoulders, *((k, k) for k in range(top + 1))]


def _rule(conditions: Sequence[Condition], consequent: int, weight: float, n: int) -> Rule:
    spans = {i: (first, last) for i, first, last in conditions}
    firsts, lasts = zip(*(spans.get(i, (None, None)) for i in range(n)), strict=True)
    return Rule(firsts, consequent, weight, lasts)
