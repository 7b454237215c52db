"""The option `class_weight`: how much each training row counts (clause 12.15).

A rule classifier's fitness counts each row's votes. They are whole numbers, so their sums are exact
in any order, and a seeded search takes the same course on every machine.
"""

from collections.abc import Mapping
from typing import Final, Literal, TypeAlias

import numpy as np

from choquet_ref._core.arrays import Floats, Ints
from choquet_ref._core.checks import InputError, require, shown, within
from choquet_ref.datasets.dataset import Dataset, Label, class_labels

ClassWeight: TypeAlias = Literal["balanced"] | Mapping[Label, float] | None
"""None for equal rows, "balanced" for equal classes, or weights, with 1 for a class left out."""

_LIGHTEST: Final = 1e-6
_HEAVIEST: Final = 1e6

_LEAST_VOTES: Final = 1_000_000


def row_weights(data: Dataset, class_weight: ClassWeight) -> Floats:
    """The weight of each row. Their mean is 1."""
    if isinstance(class_weight, str) and class_weight == "balanced":
        weights = 1 / np.bincount(data.y)[data.y]
    else:
        weights = _listed(data, {} if class_weight is None else class_weight)[data.y]
    return np.asarray(weights / weights.mean())


def as_evidence(weights: Floats, places: Ints) -> Floats:
    """Row weights, scaled so that a logistic loss does not take a heavy row for many rows.

    If nothing predicts the classes' places, the loss's slope in a parameter has a variance of
    Σ w²·d², where d is a row's place less the mean. A likelihood's would be its curvature, Σ w·d².
    """
    curvatures = weights * (places - np.average(places, weights=weights)) ** 2
    return np.asarray(weights * (curvatures.sum() / (weights * curvatures).sum()))


def _listed(data: Dataset, given: object) -> Floats:
    if not isinstance(given, Mapping):
        raise InputError(
            f"class_weight must be 'balanced' or map classes to weights, not {shown(given)}"
        )
    weights = np.ones(len(data.classes))
    for label, weight in zip(class_labels(list(given)), given.values(), strict=True):
        require(label in data.classes, f"class_weight: {label!r} is not in {list(data.classes)}")
        name = f"the class_weight of {label!r}"
        weights[data.classes.index(label)] = within(name, weight, _LIGHTEST, _HEAVIEST)
    return weights


def relative_weights(data: Dataset, class_weight: ClassWeight) -> Floats | None:
    """Each class's weight over that of the lightest class with rows, or None if all are equal."""
    if class_weight is None:
        return None
    of_rows, weights = row_weights(data, class_weight), np.ones(len(data.classes))
    weights[data.y] = of_rows / of_rows.min()
    return weights if weights.max() > 1 else None


def row_votes(y: Ints, weights: Floats | None) -> Floats | None:
    """None stands for one vote each."""
    if weights is None:
        return None
    votes: Floats = np.rint(_LEAST_VOTES * weights)[y]
    require(
        votes.sum() < 2**53,
        f"class_weight makes the rows weigh {weights[y].sum():.3g} times the lightest one, past "
        f"the search's limit of {2**53 / _LEAST_VOTES:.0e}; bring the weights closer together",
    )
    return votes
