"""What the two classifiers share as scikit-learn estimators: how they take X and y."""

import numbers
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from choquet_ref._core.arrays import Floats, Ints
from choquet_ref._core.checks import imports_of_extra, sequence
from choquet_ref.classifiers.methods import fit, option_names
from choquet_ref.classifiers.prediction import coded_class_indices, rows_for
from choquet_ref.datasets.columns import cell_array, is_missing, plain_rows
from choquet_ref.datasets.dataset import Label, Range, dataset

with imports_of_extra("sklearn"):
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import (
        check_is_fitted,
        check_random_state,
        column_or_1d,
        validate_data,
    )


class Classifier(ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]
    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class of each row."""
        rows = self._rows(X)
        labels: NDArray[Any] = self.classes_[self._places()[coded_class_indices(self.model_, rows)]]
        return labels

    def decision_function(self, X: ArrayLike) -> Floats:
        """A score for each row and class. With two classes, one that is positive for the second."""
        rows = self._rows(X)
        scores, winners = self._scores(rows), coded_class_indices(self.model_, rows)
        # scikit-learn takes the greatest score for the prediction, so ties must fall its way.
        scores[np.arange(len(rows)), winners] = np.nextafter(scores.max(axis=1), np.inf)
        scores = scores[:, np.argsort(self._places())]
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = bool(self.keep_incomplete)
        return tags

    @abstractmethod
    def _scores(self, rows: Floats) -> Floats:
        """Rows by the model's classes."""

    def _fit(
        self, X: ArrayLike, y: ArrayLike, ranges: Sequence[Range | None] | None, **fixed: Any
    ) -> Self:
        nominal = () if self.nominal is None else sequence("nominal", self.nominal)
        if _is_table(X) or nominal:
            X, y = validate_data(self, X, y, skip_check_array=True)
            y = column_or_1d(y, warn=True)
        else:
            rows, y = validate_data(self, X, y, ensure_all_finite=_finiteness(self.keep_incomplete))
            X = X if hasattr(X, "columns") else rows
        check_classification_targets(y)
        classes = np.unique(y)
        data = dataset(
            X,
            y,
            classes=classes.tolist(),
            ranges=ranges,
            nominal=nominal,
            keep_incomplete=self.keep_incomplete,
            keep_ids=self.keep_ids,
        )
        method, learner = str(fixed.get("method") or self.method), fixed.get("learner", "chi")
        options = {n: fixed.get(n, getattr(self, n)) for n in option_names(method, learner)}
        given = {name: value for name, value in options.items() if value is not None}
        given = _for_classes(given, data.classes)
        self.model_: Any = fit(data, method, seed=_seed(self.random_state), **given)
        self.classes_ = classes
        return self

    def _rows(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "model_")
        if self.model_.id_columns and np.shape(X)[1:] == (len(self.model_.attributes),):
            return rows_for(self.model_, X)  # scikit-learn's checks would ask for the ids
        if self.model_.categories or _is_table(X):
            validate_data(self, X, reset=False, skip_check_array=True)
            return rows_for(self.model_, cell_array("X", X))
        finite = _finiteness(self.model_.keeps_incomplete)
        rows = validate_data(self, X, reset=False, dtype=np.float64, ensure_all_finite=finite)
        return rows_for(self.model_, rows)

    def _places(self) -> Ints:
        """Where each of the model's classes is in `classes_`. A stored model may sort them."""
        place = {label: k for k, label in enumerate(self.classes_.tolist())}
        return np.array([place[label] for label in self.model_.classes])


def _for_classes(options: dict[str, Any], classes: Sequence[Label]) -> dict[str, Any]:
    """The options, without the classes that a fold lacks.

    As in scikit-learn, a weight for another class is a slip unless each of these has its own.
    """
    kept, weights = dict(options), options.get("class_weight")
    if isinstance(weights, Mapping) and all(label in weights for label in classes):
        kept["class_weight"] = {label: weights[label] for label in classes}
    if "class_order" in options:
        order = sequence("class_order", options["class_order"])
        kept["class_order"] = [label for label in order if label in classes]
    return kept


def _is_table(X: Any) -> bool:
    """Whether X holds more than a matrix of numbers, which scikit-learn's own checks cover."""
    cells = np.asarray(plain_rows(X))
    if cells.dtype.kind == "O":
        return any(isinstance(cell, str | bytes) or is_missing(cell) for cell in cells.flat)
    return cells.dtype.kind in "SUT"


def _finiteness(keeps_incomplete: bool) -> bool | str:
    return "allow-nan" if keeps_incomplete else True


def _seed(random_state: Any) -> int:
    """A whole number is the seed itself, so that the model is the one that `fit` gives."""
    if isinstance(random_state, numbers.Integral):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31 - 1))
