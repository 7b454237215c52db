"""The metrics of a cross-validation's held-out rows, as values, as text and as plain data."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from statistics import fmean, geometric_mean
from typing import Final, NamedTuple

import numpy as np

from choquet_ref._core.arrays import Floats, Ints
from choquet_ref._core.tables import aligned
from choquet_ref._core.text import printable
from choquet_ref.batch.frm import class_auc
from choquet_ref.datasets.dataset import Label
from choquet_ref.scores import balanced_accuracy, class_precisions, class_recalls, defined_mean

METRICS: Final = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "geometric_mean": "geometric mean of recalls",
    "f1": "F1",
    "auc": "AUC",
}
"""What `compare` can test, with its title. All but the first are attributes of `Metrics`."""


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

    @property
    def geometric_mean(self) -> float:
        """The geometric mean of `recall`."""
        recalls = [recall for recall in self.recall if recall is not None]
        return geometric_mean(recalls) if all(recalls) else 0.0

    @property
    def f1(self) -> float:
        """The mean over the classes of 2 · hits / (rows of the class + rows predicted to be)."""
        C = self.confusion
        sizes = [sum(C[k]) + sum(row[k] for row in C) for k in range(len(C))]
        return fmean(2 * C[k][k] / size for k, size in enumerate(sizes) if size)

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
    """What the metrics need of one fold, as JSON holds it. Classes are indices into the data's."""

    counts: list[tuple[int, int, int]]  # a class, a prediction or −1 for none, and how many rows
    aucs: list[tuple[int, int, int]]  # a class that has one, its numerator and its denominator


def held_out(classes: Ints, predictions: Ints, scores: Floats) -> HeldOut:
    if scores.shape[1] == 2:
        # One ranking serves both classes, so that rounding cannot give them different areas.
        scores = scores - scores[:, ::-1]
    aucs = {k: class_auc(scores[:, k], classes == k) for k in np.unique(classes).tolist()}
    counts = Counter(zip(classes.tolist(), predictions.tolist(), strict=True))
    ratios = [(k, *auc.as_integer_ratio()) for k, auc in aucs.items() if auc is not None]
    return HeldOut([(*pair, count) for pair, count in counts.items()], ratios)


def pooled_metrics(labels: tuple[Label, ...], folds: Sequence[HeldOut]) -> Metrics:
    counts = np.zeros((len(labels), len(labels) + 1), dtype=np.intp)
    for j, k, count in (entry for fold in folds for entry in fold.counts):
        counts[j, k] += count
    confusion = tuple(map(tuple, counts.tolist()))
    precision, recall = class_precisions(confusion), class_recalls(confusion)
    areas = [{k: Fraction(a, b) for k, a, b in fold.aucs} for fold in folds]
    aucs = [defined_mean([own.get(k) for own in areas]) for k in range(len(labels))]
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
