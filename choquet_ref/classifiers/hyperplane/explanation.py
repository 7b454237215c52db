"""Why a hyperplane classifier gave one row its class."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from choquet_ref._core.arrays import Floats
from choquet_ref._core.text import printable_lines
from choquet_ref.classifiers.hyperplane.importance import (
    Importance,
    change_indices,
    importance_lines,
    largest_first,
)
from choquet_ref.classifiers.hyperplane.model import (
    HyperplaneModel,
    class_intervals,
    column_values,
    hyperplane_projections,
    integrands,
)
from choquet_ref.classifiers.numeric_tables import column_spans
from choquet_ref.datasets.dataset import Label
from choquet_ref.hyperplane import interval_class
from choquet_ref.integrals import mobius_choquet


@dataclass(frozen=True)
class HyperplaneExplanation:
    """A row's projection among the thresholds, and each attribute's share in it.

    The shares are Shapley values, and add up to the projection less that of a typical row. That
    row has the training means or, in a model that does not hold them, the middles of the ranges.
    """

    prediction: Label
    projection: float
    thresholds: tuple[float, ...]
    intervals: tuple[str, ...]  # which projections get each class, from the bottom up
    inputs: tuple[float, ...]  # a + b·f, the values that are integrated
    b: tuple[float, ...]
    importance: Importance
    attributes: tuple[str, ...] = ()
    shares: tuple[float, ...] = ()  # one for each of `attributes`
    typical: float = 0.0  # the projection of the typical row
    top_class: Label = ""  # the class toward which a positive share or effect moves a row

    def __str__(self) -> str:
        return printable_lines(_description(self))


def explain_hyperplane(model: HyperplaneModel, row: Floats) -> HyperplaneExplanation:
    projected = float(hyperplane_projections(model, row[None, :])[0])
    typical = integrands(model, np.array(model.fills or [a / 2 + b / 2 for a, b in model.ranges]))
    inputs = integrands(model, column_values(model, row[None, :])[0])
    shares = change_indices(model.measure, typical.tolist(), inputs.tolist(), 1)
    spans = column_spans(model.attributes, model.categories)
    return HyperplaneExplanation(
        prediction=model.classes[model.order[interval_class(projected, model.thresholds)]],
        projection=projected,
        thresholds=model.thresholds,
        intervals=tuple(class_intervals(model)),
        inputs=tuple(inputs.tolist()),
        b=model.b,
        importance=model.importance,
        attributes=model.attributes,
        shares=tuple(sum(shares[i,] for i in span) for span in spans),
        typical=float(mobius_choquet(typical.tolist(), model.measure)),
        top_class=model.classes[model.order[-1]],
    )


def _description(why: HyperplaneExplanation) -> Iterator[str]:
    yield f"Prediction: {why.prediction}"
    yield f"Projection: {why.projection:.6g}"
    yield from why.intervals
    yield f"A typical row projects to {why.typical:.6g}. To that, this row's values add:"
    yield f"{'share':>11}  attribute"
    yield from largest_first(why.shares, why.attributes)
    yield from importance_lines(why.importance, why.top_class)
