"""The metrics of a cross-validation's held-out rows, as values, as text and as plain data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from choquet_ref._core.arrays import Floats, Ints
from choquet_ref._core.tables import aligned
from choquet_ref._core.text import printable
from choquet_ref.batch.frm import class_auc
from choquet_ref.datasets.dataset import Label
from choquet_ref.scores import (
    balanced_accuracy,
    class_precisions,
    class_recalls,
    confusion_matrix,
    defined_mean,
)


@dataclass(frozen=True)
class Metrics:
    """How the held-out rows were classified. `str()` gives the tables.

    Each metric is from 0 to 1, or None if it is undefined. The counts are pooled over the folds.
    An AUC is a mean over folds, since the scores of different models do not compare.

    Attributes:
        confusion: for each true class, how many rows got each class, and then how many got none.
        precision: for each class, the share of the rows predicted to be of it that are.
        recall: for each class, the share of its rows that are predicted to be of it.
        class_auc: for each class, the area under its ROC curve against all other classes.
        balanced_accuracy: the mean of `recall`.
        auc: the mean of `class_auc`.
        undefined: a sentence for each metric that is None, which says why.
    """

    classes: tuple[Label, ...]
    confusion: tuple[tuple[int, ...], ...]
    precision: tuple[float | None, ...]
    recall: tuple[float | None, ...]
    class_auc: tuple[float | None, ...]
    balanced_accuracy: float | None
    auc: float | None
    undefined: tuple[str, ...]

    def __str__(self) -> str:
        names = list(map(str, self.classes))
        figures = zip(self.precision, self.recall, self.class_auc, strict=True)
        by_class = [
            [name, sum(counts), *map(_figure, own)]
            for name, counts, own in zip(names, self.confusion, figures, strict=True)
        ]
        counted = [[name, *counts] for name, counts in zip(names, self.confusion, strict=True)]
        return "\n".join(
            [
                f"balanced accuracy {_figure(self.balanced_accuracy)}, AUC {_figure(self.auc)}",
                "",
                *aligned([["class", "rows", "precision", "recall", "AUC"], *by_class]),
                "",
                *aligned([["true \\ predicted", *names, "no class"], *counted]),
                *[""] * bool(self.undefined),
                *map(printable, self.undefined),
            ]
        )


class HeldOut(NamedTuple):
    """What the metrics need of one fold. Classes are indices into those of the data."""

    classes: Ints
    predictions: Ints  # −1 for no class
    aucs: dict[int, Fraction | None]  # of the classes that the fold has


def held_out(classes: Ints, predictions: Ints, scores: Floats, scored: Sequence[int]) -> HeldOut:
    """`scored` is the class of each column of `scores`. Any other class has one score for all."""
    if len(scored) == 2:
        # One ranking serves both classes, so that rounding cannot give them different areas.
        scores = scores - scores[:, ::-1]
    column, constant = dict(zip(scored, scores.T, strict=True)), np.zeros(len(classes))
    present = np.unique(classes).tolist()
    aucs = {k: class_auc(column.get(k, constant), classes == k) for k in present}
    return HeldOut(classes, predictions, aucs)


def pooled_metrics(labels: tuple[Label, ...], folds: Sequence[HeldOut]) -> Metrics:
    y = [k for fold in folds for k in fold.classes.tolist()]
    predicted = [k if k >= 0 else None for fold in folds for k in fold.predictions.tolist()]
    confusion = confusion_matrix(y, predicted, len(labels))
    precision, recall = class_precisions(confusion), class_recalls(confusion)
    aucs = [defined_mean([fold.aucs.get(k) for fold in folds]) for k in range(len(labels))]
    return Metrics(
        classes=labels,
        confusion=confusion,
        precision=tuple(map(_double, precision)),
        recall=tuple(map(_double, recall)),
        class_auc=tuple(map(_double, aucs)),
        balanced_accuracy=_double(balanced_accuracy(confusion)),
        auc=_double(defined_mean(aucs)),
        undefined=tuple(_undefined(labels, precision, recall, aucs)),
    )


def _undefined(labels: Sequence[Label], *by_class: Sequence[Fraction | None]) -> Iterator[str]:
    for label, precision, recall, auc in zip(labels, *by_class, strict=True):
        if precision is None:
            yield f"The precision of {label} is undefined: no row was predicted to be of it."
        if recall is None:
            yield f"The recall and AUC of {label} are undefined: it has no row. The means omit it."
        elif auc is None:
            yield (
                f"The AUC of {label} is undefined: no fold holds both it and another class. "
                "Use fewer folds."
            )


def _double(value: Fraction | None) -> float | None:
    return None if value is None else float(value)


def _figure(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.4f}"
