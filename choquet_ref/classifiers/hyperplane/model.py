"""A fitted hyperplane classifier, and its predictions."""

from collections import Counter
from collections.abc import Iterator, Sequence, Sized
from dataclasses import dataclass, field
from math import comb
from typing import Any, Final

import numpy as np

from choquet_ref._core import checks
from choquet_ref._core.arithmetic import ROUNDING, magnitude
from choquet_ref._core.arrays import Floats, Ints, row_blocks
from choquet_ref._core.checks import InputError, require
from choquet_ref._core.subsets import MobiusMeasure, Subsets, checked_subsets
from choquet_ref._core.text import printable_lines
from choquet_ref.batch.choquistic import as_terms
from choquet_ref.batch.hyperplane import Hyperplanes, interval_classes, projections
from choquet_ref.classifiers import numeric_tables
from choquet_ref.classifiers.history import History
from choquet_ref.classifiers.hyperplane.importance import (
    Importance,
    importance_lines,
    importance_of,
    subset_name,
)
from choquet_ref.datasets.dataset import Label, Range, attribute_names, checked_range, class_labels
from choquet_ref.datasets.nominal import Categories
from choquet_ref.hyperplane import ascending

HYPERPLANE_METHODS: Final = ("hyperplane_ga", "hyperplane")
MAX_ATTRIBUTES: Final = 500
"""The norm of a measure sums over 2^n subsets, which must not overflow."""
MAX_TABLE_ATTRIBUTES: Final = 10
MAX_COEFFICIENTS: Final = 2**MAX_TABLE_ATTRIBUTES - 1

_LARGEST_PARAMETER: Final = 1e100  # so that no sum or product overflows
_OWN_FIELDS: Final = {
    "hyperplane_ga": (),
    "hyperplane": ("scale",),
    "choquistic": ("scale", "directions"),
}
PROJECTING_METHODS: Final = tuple(_OWN_FIELDS)
"""All whose model is a hyperplane. `HYPERPLANE_METHODS` are the two with the paper's measure."""


@dataclass(frozen=True, kw_only=True)
class HyperplaneModel:
    """A normalised Choquet hyperplane over scaled attributes. `str(model)` spells it out.

    The ranges, a, b, subsets, fills and directions are over `columns`.
    """

    method: str
    attributes: tuple[str, ...]
    classes: tuple[Label, ...]
    target: str
    ranges: tuple[Range, ...]  # what is scaled to [0, 1]
    a: tuple[float, ...]
    b: tuple[float, ...]
    subsets: Subsets = field(repr=False)
    coefficients: tuple[float, ...] = field(repr=False)  # Möbius, one for each subset
    order: tuple[int, ...]  # indices of the classes that had training rows, from the bottom up
    thresholds: tuple[float, ...]
    ridge: float | None = None  # hyperplane: the regularisation that was used
    history: History = field(default=History(), repr=False)
    categories: Categories = ()  # each attribute's nominal values or None; () if all are numeric
    fills: tuple[float, ...] = field(default=(), repr=False)  # for a missing value in each column
    keeps_incomplete: bool = False  # whether a row with a missing value gets a class
    scale: float | None = None  # log odds for each unit of the projection, if it has probabilities
    directions: tuple[int, ...] = field(default=(), repr=False)  # choquistic: 1, or −1 for a cost
    missing: tuple[str, ...] = field(default=(), repr=False)  # texts that marked a missing value
    decimal: str | None = field(default=None, repr=False)  # the decimal mark, if one was given
    id_columns: tuple[int, ...] = field(default=(), repr=False)  # as in `Dataset`

    def __post_init__(self) -> None:
        own_fields = _OWN_FIELDS[checks.one_of("method", self.method, _OWN_FIELDS)]
        numeric_tables.check_table_fields(self, len(self.ranges))
        names = attribute_names(self.columns)
        checks.whole("the number of attributes", len(names), 1, MAX_ATTRIBUTES)
        checks.same_length(attributes=names, ranges=self.ranges, a=self.a, b=self.b)
        for name, ends in zip(names, self.ranges, strict=True):
            checked_range(name, ends)
        checks.whole("the number of subsets", len(self.subsets), 1, MAX_COEFFICIENTS)
        checks.same_length(
            subsets=checked_subsets(len(names), self.subsets), coefficients=self.coefficients
        )
        for name in ("a", "b", "coefficients", "thresholds"):
            for value in checks.numbers(name, getattr(self, name)):
                checks.within(name, value, -_LARGEST_PARAMETER, _LARGEST_PARAMETER)
        count = len(class_labels(self.classes))
        for k in self.order:
            checks.whole("a class in order", k, 0, count - 1)
        require(
            len(set(self.order)) == len(self.order) == len(ascending(self.thresholds)) + 1,
            "order must list distinct classes, one more than there are thresholds",
        )
        if self.ridge is not None:
            checks.within("ridge", checks.positive("ridge", self.ridge), 0, _LARGEST_PARAMETER)
        if self.scale is not None:
            require("scale" in own_fields, f"{self.method} has no probabilities, so no scale")
            checks.within("scale", checks.positive("scale", self.scale), 0, _LARGEST_PARAMETER)
        require(
            len(self.directions) == (len(names) if "directions" in own_fields else 0)
            and all(d in (1, -1) and d * self.b[i] >= 0 for i, d in enumerate(self.directions)),
            "directions must hold the sign of each b under choquistic, and otherwise be empty",
        )
        if self.directions:
            _require_monotone(self.measure, names)

    @property
    def columns(self) -> tuple[str, ...]:
        """The attributes, with a name such as `soil=clay` for each value of a nominal one."""
        return numeric_tables.column_titles(self.attributes, self.categories)

    @property
    def measure(self) -> MobiusMeasure:
        """μ, as a function of a set of indices into `columns`."""
        return MobiusMeasure(len(self.ranges), self.subsets, self.coefficients)

    @property
    def importance(self) -> Importance:
        """The effect on the class of each of `columns`, and of each pair."""
        low, high = integrands(self, np.array(self.ranges, dtype=float).T).tolist()
        return importance_of(self.columns, self.measure, low, high)

    def __reduce__(self) -> tuple[Any, ...]:
        from choquet_ref.classifiers.formats.pickles import reduced_model  # which imports this

        return reduced_model(self)

    def __str__(self) -> str:
        return printable_lines(_description(self))


def _require_monotone(measure: MobiusMeasure, names: Sequence[str]) -> None:
    require(max(map(len, measure.subsets)) <= 2, "the subsets of choquistic hold 1 or 2 columns")
    gains = as_terms(measure)[1][: measure.n]
    require(
        gains.min() >= -ROUNDING * max(map(magnitude, measure.coefficients)),
        f"the coefficients of choquistic must be monotone, but {names[int(gains.argmin())]!r} "
        f"can lower the measure by {-gains.min():.3g}",
    )


def hyperplane_projections(model: HyperplaneModel, x: Floats) -> Floats:
    """Where each row lies on the line that the thresholds cut."""
    parameters = (model.coefficients, model.a, model.b, model.thresholds)
    plane = Hyperplanes(model.subsets, *(np.array([p], dtype=float) for p in parameters))
    projected = np.empty(len(x))
    monotone = as_terms(model.measure) if model.directions else None
    with np.errstate(over="ignore", invalid="ignore"):
        for block in row_blocks(len(x), len(model.ranges)):
            columns = column_values(model, x[block])
            if monotone:
                terms, weights = monotone
                projected[block] = terms.integrals(integrands(model, columns), weights)
            else:
                projected[block] = projections(plane, scaled(columns, model.ranges))[0]
    if not np.isfinite(projected).all():
        row = column_values(model, x[[np.isfinite(projected).argmin()]])[0]
        with np.errstate(over="ignore"):
            i = int(np.abs(scaled(row, model.ranges)).argmax())
        raise InputError(
            f"{model.columns[i]} = {row[i]} is so far outside its training range "
            f"{model.ranges[i]} that the projection overflows"
        )
    return projected


def column_values(model: HyperplaneModel, x: Floats) -> Floats:
    """Rows over the model's attributes, as rows over its columns (clause 13.4)."""
    return numeric_tables.filled(numeric_tables.indicators(x, model.categories), (), model.fills)


def integrands(model: HyperplaneModel, columns: Floats) -> Floats:
    """a + b·f, for one or more rows over the model's columns."""
    return np.asarray(np.array(model.a) + np.array(model.b) * scaled(columns, model.ranges))


def hyperplane_class_indices(model: HyperplaneModel, x: Floats) -> Ints:
    thresholds = np.array(model.thresholds, dtype=float)
    places = interval_classes(hyperplane_projections(model, x), thresholds)
    return np.array(model.order, dtype=np.intp)[places]


def scaled(x: Floats, ranges: Sequence[Range]) -> Floats:
    """Each range becomes [0, 1], with no clamping. A constant attribute becomes 0."""
    low, high = np.array(ranges, dtype=float).T
    return np.asarray(np.divide(x - low, high - low, out=np.zeros(x.shape), where=high > low))


def class_intervals(model: HyperplaneModel) -> Iterator[str]:
    """A line for each class, from the bottom up, that says which projections get it."""
    lows = ("", *(f"{threshold:.6g} <= " for threshold in model.thresholds))
    highs = (*(f" < {threshold:.6g}" for threshold in model.thresholds), "")
    for k, low, high in zip(model.order, lows, highs, strict=True):
        yield f"{model.classes[k]} if {low}projection{high}"


def _description(model: HyperplaneModel) -> Iterator[str]:
    ridge = "" if model.ridge is None else f", ridge {model.ridge:g}"
    yield f"Hyperplane classifier {model.method}{ridge}"
    yield from class_intervals(model)
    if model.directions:
        costs = [name for name, d in zip(model.columns, model.directions, strict=True) if d < 0]
        but = f", but less is of {', '.join(costs)}" if costs else ""
        yield f"No improvement lowers the class. More of each attribute is better{but}."
        yield "An attribute's importance is the size of its effect."
    yield from importance_lines(model.importance, model.classes[model.order[-1]])
    yield "The projection is the Choquet integral of a + b * f; f scales low..high to 0..1."
    if model.scale is not None:
        yield f"The log odds of lying above a threshold B are {model.scale:.6g} * (projection - B)."
    if model.categories:
        yield "A column name=value is 1 for that value, 0 for another, and its fill for an unknown."
    if model.keeps_incomplete:
        yield "A missing value counts as its column's fill."
    names, fills = model.columns, [f" {fill:10g}" for fill in model.fills]
    yield f"{'a':>10} {'b':>10} {'low':>10} {'high':>10}{'fill'.rjust(11) * bool(fills)}  attribute"
    for i, (name, a, b) in enumerate(zip(names, model.a, model.b, strict=True)):
        (low, high), fill = model.ranges[i], fills[i] if fills else ""
        yield f"{a:10.4f} {b:10.4f} {low:10g} {high:10g}{fill}  {name}"
    yield f"The measure is {measure_name(len(names), model.subsets)}."
    yield f"{'measure':>10} {'Möbius':>10}  subset"
    mu = model.measure
    for subset, m in zip(model.subsets, model.coefficients, strict=True):
        yield f"{mu(set(subset)):10.4f} {m:10.4f}  {subset_name(names, subset)}"


def measure_name(n: int, subsets: Sequence[Sized]) -> str:
    """For distinct subsets of n attributes, what completes "The measure is …"."""
    counts = Counter(map(len, subsets))
    k = max(counts)
    if all(counts[size] == comb(n, size) for size in range(1, k + 1)):
        return "additive" if k == 1 else f"{k}-additive"
    if k == 2 and counts[1] == n:
        return f"additive plus {counts[2]} of the {comb(n, 2):,} pairs"
    return f"on {len(subsets):,} listed subset{'s' * (len(subsets) > 1)}"
