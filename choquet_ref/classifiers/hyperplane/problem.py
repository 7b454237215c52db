"""What the two hyperplane methods share: from a data set to a problem, and back to a model."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import comb
from numbers import Integral
from typing import Any, Final, TypeAlias

import numpy as np

from choquet_ref._core.arithmetic import magnitude
from choquet_ref._core.arrays import Floats, Ints
from choquet_ref._core.checks import InputError, numbers, require, sequence, shown, whole, within
from choquet_ref._core.subsets import MobiusMeasure, Subsets, checked_subsets, mask_of
from choquet_ref.batch.hyperplane import Hyperplanes, shared_supersets
from choquet_ref.batch.transforms import mobius
from choquet_ref.classifiers.hyperplane.model import (
    MAX_ATTRIBUTES,
    MAX_COEFFICIENTS,
    MAX_TABLE_ATTRIBUTES,
    HyperplaneModel,
    scaled,
)
from choquet_ref.classifiers.numeric_tables import column_spans
from choquet_ref.datasets.dataset import Dataset, Label, class_labels, training_ranges
from choquet_ref.hyperplane import Hyperplane, class_order, normalised_hyperplane
from choquet_ref.measures import k_additive_subsets

SubsetChoice: TypeAlias = int | Sequence[Iterable[int | str]] | None
"""k for a k-additive measure; subsets of attributes, by name or index; or None for all subsets.

The method `hyperplane` also takes the words "auto" and "screened".
"""

MAX_ORDERED_CLASSES: Final = 100
LARGEST_OPTION: Final = 1e12


@dataclass(frozen=True, kw_only=True)
class HyperplaneOptions:
    subsets: SubsetChoice = None
    a: Sequence[float] | None = None
    b: Sequence[float] | None = None
    class_order: Sequence[Label] | None = None


@dataclass(frozen=True, eq=False)
class HyperplaneProblem:
    """Scaled rows, and the parameters that a fit has to find."""

    x: Floats
    classes: Ints  # from 0 at the bottom of the line, with none left out
    subsets: Subsets | None  # None for a whole table
    a: Floats | None = None  # None unless fixed
    b: Floats | None = None

    @property
    def sizes(self) -> tuple[int, int, int, int]:
        """How many free parameters the measure, a, b and the thresholds have."""
        n = self.x.shape[1]
        return (
            2**n - 1 if self.subsets is None else len(self.subsets),
            n if self.a is None else 0,
            n if self.b is None else 0,
            int(self.classes.max()),
        )

    @cached_property
    def shared(self) -> Floats | None:
        return None if self.subsets is None else shared_supersets(self.x.shape[1], self.subsets)


def hyperplane_problem(
    data: Dataset, options: HyperplaneOptions
) -> tuple[HyperplaneProblem, tuple[int, ...]]:
    """The scaled problem, and the indices of its classes from the bottom of the line up."""
    n = whole("the number of attributes", len(data.attributes), 1, MAX_ATTRIBUTES)
    subsets = _subsets(data.attributes, options.subsets)
    a, b = _fixed("a", options.a, n), _fixed("b", options.b, n)
    x = scaled(data.x, training_ranges(data))
    order = _order(data, x, options.class_order)
    place = np.zeros(len(data.classes), dtype=np.intp)
    place[list(order)] = range(len(order))
    return HyperplaneProblem(x, place[data.y], subsets, a, b), order


def normalised_model(
    data: Dataset, method: str, order: tuple[int, ...], plane: Hyperplanes, **fields: Any
) -> HyperplaneModel:
    """The model of one hyperplane, in the form of Section 2 (clause 7.16)."""
    n, ranges = len(data.attributes), training_ranges(data)
    subsets, coefficients = plane.subsets, plane.measures[0]
    if subsets is None:
        subsets = k_additive_subsets(n, n)
        coefficients = mobius(coefficients)[list(map(mask_of, subsets))]
    # The b of a constant attribute multiplies 0, and must not set the scale of the others.
    b = np.where([high > low for low, high in ranges], plane.b[0], 0.0)
    normal = normalised_hyperplane(
        MobiusMeasure(n, subsets, coefficients.tolist()),
        plane.a[0].tolist(),
        b.tolist(),
        plane.thresholds[0].tolist(),
    )
    return plane_model(data, method, order, normal, **fields)


def plane_model(
    data: Dataset, method: str, order: tuple[int, ...], plane: Hyperplane, **fields: Any
) -> HyperplaneModel:
    assert isinstance(plane.measure, MobiusMeasure)
    return HyperplaneModel(
        method=method,
        attributes=data.attributes,
        classes=data.classes,
        target=data.target,
        ranges=training_ranges(data),
        a=tuple(map(float, plane.a)),
        b=tuple(map(float, plane.b)),
        subsets=plane.measure.subsets,
        coefficients=tuple(map(float, plane.measure.coefficients)),
        order=order,
        thresholds=tuple(map(float, plane.thresholds)),
        **fields,
    )


def _subsets(attributes: Sequence[str], choice: Any) -> Subsets | None:
    n = len(attributes)
    if choice is not None and not isinstance(choice, Integral):
        listed = sequence("subsets, if not a whole number,", choice)
        whole("the number of subsets", len(listed), 1, MAX_COEFFICIENTS)
        return checked_subsets(n, [_indices(attributes, subset) for subset in listed])
    k = n if choice is None else min(whole("subsets", choice, 1), n)
    if _subset_count(n, k) > MAX_COEFFICIENTS:
        smaller = 2 if _subset_count(n, 2) <= MAX_COEFFICIENTS else 1
        kind = "a full table" if k == n else f"a {k}-additive measure"
        raise InputError(
            f"{kind} over {n} attributes is past the limit of {MAX_COEFFICIENTS:,} values (a full "
            f"table over {MAX_TABLE_ATTRIBUTES}); use subsets={smaller} (--subsets {smaller}) for "
            f"a {smaller}-additive measure, or list the subsets"
        )
    return None if choice is None else k_additive_subsets(n, k)


def _subset_count(n: int, k: int) -> int:
    return sum(comb(n, size) for size in range(1, k + 1))


def _indices(attributes: Sequence[str], subset: Any) -> list[Any]:
    require(
        isinstance(subset, Iterable) and not isinstance(subset, str),
        f"a subset must be a list of attributes, not {subset!r}",
    )
    members = list(subset)
    known = {*range(len(attributes)), *attributes}
    for i in members:
        require(
            isinstance(i, Integral | str) and i in known, f"subsets: no attribute is {shown(i)}"
        )
    return [attributes.index(i) if isinstance(i, str) else i for i in members]


def _fixed(name: str, given: Sequence[float] | None, n: int) -> Floats | None:
    if given is None:
        return None
    checked = [within(name, v, -LARGEST_OPTION, LARGEST_OPTION) for v in numbers(name, given)]
    require(len(checked) == n, f"{name} needs {n} values, one an attribute, not {len(checked)}")
    require(
        name == "a" or max(map(magnitude, checked)) >= 1 / LARGEST_OPTION,
        f"b needs a value of at least {1 / LARGEST_OPTION:g} in size, or the projection is flat",
    )
    return np.array(checked, dtype=float)


def _order(data: Dataset, x: Floats, given: Sequence[Label] | None) -> tuple[int, ...]:
    present: list[int] = np.unique(data.y).tolist()
    require(
        len(present) <= MAX_ORDERED_CLASSES,
        f"{data.target} has {len(present):,} classes, past the limit of {MAX_ORDERED_CLASSES} "
        "on one projection; is it the right column?",
    )
    if given is None:
        centres = [x[data.y == k].mean(axis=0).tolist() for k in present]
        return tuple(present[i] for i in class_order(centres))
    labels = class_labels(sequence("class_order", given))
    for label in labels:
        require(label in data.classes, f"class_order: {label!r} is not in {list(data.classes)}")
    for k in present:
        require(data.classes[k] in labels, f"class_order lacks the class {data.classes[k]!r}")
    return tuple(k for k in map(data.classes.index, labels) if k in present)


def column_options(data: Dataset, options: Mapping[str, Any]) -> dict[str, Any]:
    """An attribute's a and b hold for each of its columns, and a subset for each choice of them."""
    restated = dict(options)
    if not any(data.categories):
        return restated
    spans = column_spans(data.attributes, data.categories)
    widths = list(map(len, spans))
    require(
        sum(widths) <= MAX_ATTRIBUTES,
        f"with a column for each nominal value there are {sum(widths):,}, past the limit of "
        f"{MAX_ATTRIBUTES}; leave out {data.attributes[widths.index(max(widths))]!r}, which has "
        "the most, or use a rule classifier",
    )
    for name in ("a", "b"):
        if options.get(name) is not None:
            given = sequence(name, options[name])
            require(
                len(given) == len(spans),
                f"{name} needs {len(spans)} values, one an attribute, not {len(given)}",
            )
            restated[name] = [v for v, span in zip(given, spans, strict=True) for _ in span]
    subsets = options.get("subsets")
    if subsets is not None and not isinstance(subsets, Integral | str):
        listed = [_indices(data.attributes, subset) for subset in sequence("subsets", subsets)]
        choices = [[spans[i] for i in members] for members in listed]
        require(
            sum(math.prod(map(len, choice)) for choice in choices) <= MAX_COEFFICIENTS,
            f"over the nominal values, the subsets are past the limit of {MAX_COEFFICIENTS:,}",
        )
        restated["subsets"] = [subset for choice in choices for subset in product(*choice)]
    return restated
