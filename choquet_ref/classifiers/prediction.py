"""What any model gives for rows: classes, explanations, scores and probabilities (12.13, 12.14)."""

import warnings
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from choquet_ref._core.arrays import Floats, Ints
from choquet_ref._core.checks import InputError
from choquet_ref.batch.sparse_rules.scores import softmax
from choquet_ref.classifiers.hyperplane.explanation import HyperplaneExplanation, explain_hyperplane
from choquet_ref.classifiers.hyperplane.model import (
    HyperplaneModel,
    hyperplane_class_indices,
    hyperplane_projections,
)
from choquet_ref.classifiers.rules.explanation import RuleExplanation, explain_rules
from choquet_ref.classifiers.rules.model import (
    SPARSE_RULES,
    RuleModel,
    rule_class_indices,
    rule_scores,
)
from choquet_ref.datasets.coding import CodedRows, coded_row, coded_rows, unseen_values
from choquet_ref.datasets.dataset import Dataset, Label
from choquet_ref.datasets.notes import DataWarning

Model: TypeAlias = RuleModel | HyperplaneModel
"""What `fit` gives."""

Explanation: TypeAlias = RuleExplanation | HyperplaneExplanation
"""What `explain` gives."""


def predict(model: Model, x: Dataset | ArrayLike) -> tuple[Label | None, ...]:
    """The class of each row, or None where no rule fires.

    The columns of a data set or a data frame are matched by name, and others by position. A
    nominal cell is the value itself, and one that was not met in training counts as missing.
    """
    labels = (*require_model(model).classes, None)
    return tuple(map(labels.__getitem__, class_indices(model, x).tolist()))


def explain(model: Model, row: ArrayLike) -> Explanation:
    """How one row gets its class. `str()` of the result is readable.

    A row of a data frame is matched by name, as in `predict`, and any other by position.
    """
    coded = coded_row(row, require_model(model))
    return explain_coded(model, _accepted(model, "row", coded)[0])


def explain_coded(model: Model, row: Floats) -> Explanation:
    if isinstance(model, HyperplaneModel):
        return explain_hyperplane(model, row)
    return explain_rules(model, row)


def require_model(model: object) -> Model:
    if isinstance(model, RuleModel | HyperplaneModel):
        return model
    hint = "the estimator's model_" if hasattr(model, "get_params") else "what fit returns"
    raise InputError(f"model must be a fitted model, not a {type(model).__name__}; pass {hint}")


def class_indices(model: Model, x: Dataset | ArrayLike) -> Ints:
    """Indices into the model's classes, with −1 for no class."""
    return coded_class_indices(model, rows_for(model, x))


def coded_class_indices(model: Model, rows: Floats) -> Ints:
    """`class_indices` of rows that are already in the model's terms, as from `rows_for`."""
    if isinstance(model, HyperplaneModel):
        return hyperplane_class_indices(model, rows)
    return rule_class_indices(model, rows)


def unpredicted_classes(model: Model, table: Dataset) -> list[int]:
    """The classes of which the model gets no training row right."""
    wanted = np.unique(table.y)
    # A few rows of each class nearly always settle it, so the rest are seldom classified.
    few = np.concatenate([np.flatnonzero(table.y == k)[:8] for k in wanted])
    for rows in (few, np.arange(len(table.y))):
        rows = rows[np.isin(table.y[rows], wanted)]
        if len(rows):
            is_right = coded_class_indices(model, table.x[rows]) == table.y[rows]
            wanted = np.setdiff1d(wanted, table.y[rows[is_right]])
    return list(wanted.tolist())


def rows_for(model: Model, x: Dataset | ArrayLike) -> Floats:
    """Rows over the model's attributes: a nominal cell is an index or `UNSEEN`, NaN if missing."""
    return _accepted(model, "x", coded_rows(x, model))


def _accepted(model: Model, name: str, rows: CodedRows) -> Floats:
    if not model.keeps_incomplete and np.isnan(rows.x).any():
        row, i = np.argwhere(np.isnan(rows.x))[0]
        raise InputError(
            f"{name}[{f'{row}, ' if name == 'x' else ''}{i}] must be finite, but is missing, and "
            "the model holds nothing to stand for it; fit it again, with keep_incomplete=True"
        )
    if rows.unseen:
        message = f"{unseen_values(rows.unseen)}; such a value is treated as missing"
        warnings.warn(message, DataWarning, stacklevel=4)
    return rows.x


def predict_scores(model: Model, x: Dataset | ArrayLike) -> Floats:
    """A score for each row of x and each of `model.classes`, by which rows can be ranked.

    `sparse_rules` gives its probabilities. Another rule model gives each class's share of the
    row's class scores, and equal shares where no rule fires. A hyperplane gives how far the
    projection lies inside the class's interval: negative outside it, and −inf for a class that had
    no training row. Neither of those is a probability.
    """
    return coded_scores(require_model(model), rows_for(model, x))


def predict_proba(model: Model, x: Dataset | ArrayLike) -> Floats:
    """The probability of each of `model.classes`, for each row of x.

    The methods that are fitted by a logistic loss have them. In a hyperplane with three or more
    classes, `predict` gives the median class along the line, which may not be the likeliest.
    """
    require_probabilities(require_model(model))
    return coded_probabilities(model, rows_for(model, x))


def coded_scores(model: Model, rows: Floats) -> Floats:
    if not isinstance(model, HyperplaneModel):
        scores, equal = rule_scores(model, rows), 1 / len(model.classes)
        is_sparse = model.method == SPARSE_RULES
        return softmax(scores) if is_sparse else shares(scores, if_all_zero=equal)
    above_low, above_high = _heights(model, rows)
    return _by_class(model, np.minimum(above_low, 0 - above_high), absent=-np.inf)


def coded_probabilities(model: Model, rows: Floats) -> Floats:
    """σ(u) − σ(v), as σ(u) · σ(−v) · (1 − e^(v − u)), which keeps its digits in both tails."""
    if isinstance(model, RuleModel):
        return coded_scores(model, rows)
    assert model.scale is not None
    with np.errstate(over="ignore", under="ignore"):
        u, v = (model.scale * heights for heights in _heights(model, rows))
        inside = np.exp(-np.logaddexp(0, -u) - np.logaddexp(0, v))
        inside[:, 1:-1] *= np.abs(np.expm1(-model.scale * np.diff(model.thresholds)))
    return _by_class(model, inside, absent=0)


def require_probabilities(model: Model) -> None:
    if model.method == SPARSE_RULES or getattr(model, "scale", None) is not None:
        return
    if model.method == "hyperplane":
        raise InputError(
            "this model was fitted without probabilities; a new fit has them by default"
        )
    raise InputError(
        f"{model.method} gives scores, not probabilities: use predict_scores (--scores), or fit "
        "the method sparse_rules or hyperplane"
    )


def shares(scores: Floats, *, if_all_zero: float) -> Floats:
    """Each score's share of its row."""
    totals = scores.sum(axis=1, keepdims=True)
    result: Floats = np.full(scores.shape, float(if_all_zero))
    np.divide(scores, totals, out=result, where=totals > 0)
    return result


def _heights(model: HyperplaneModel, rows: Floats) -> tuple[Floats, Floats]:
    """How far each projection lies above the low end of each interval, and above the high end."""
    ends = np.array([-np.inf, *model.thresholds, np.inf])
    heights = hyperplane_projections(model, rows)[:, None] - ends
    return heights[:, :-1], heights[:, 1:]


def _by_class(model: HyperplaneModel, by_interval: Floats, absent: float) -> Floats:
    result = np.full((len(by_interval), len(model.classes)), float(absent))
    result[:, model.order] = by_interval
    return result
