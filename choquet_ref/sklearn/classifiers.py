"""Both classifiers as scikit-learn estimators (extra `sklearn`)."""

import numbers
import warnings
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from choquet_ref._core.arrays import Floats, Ints
from choquet_ref._core.checks import one_of, require, sequence
from choquet_ref._core.extras import imports_of_extra
from choquet_ref.classifiers.class_weights import ClassWeight
from choquet_ref.classifiers.hyperplane.model import HYPERPLANE_METHODS, HyperplaneModel
from choquet_ref.classifiers.hyperplane.problem import SubsetChoice
from choquet_ref.classifiers.methods import NO_CLASS_WEIGHT, fit, option_names
from choquet_ref.classifiers.prediction import (
    coded_class_indices,
    coded_probabilities,
    coded_scores,
    rows_for,
    shares,
)
from choquet_ref.classifiers.rules.model import RuleModel, rule_scores
from choquet_ref.datasets.columns import cell_array, is_gap
from choquet_ref.datasets.dataset import Label, Range, dataset
from choquet_ref.frm import RULE_METHODS
from choquet_ref.norms import TNorm
from choquet_ref.variants.choquet_form import Integral

with imports_of_extra("sklearn"):
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.metaestimators import available_if
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import (
        check_is_fitted,
        check_random_state,
        column_or_1d,
        validate_data,
    )


class _Classifier(ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]
    # Class attributes serve an estimator that was pickled without these parameters.
    nominal: Sequence[str | int] = ()
    keep_incomplete = False
    class_weight: ClassWeight = None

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
            X, y = validate_data(self, X, y, ensure_all_finite=_finiteness(self.keep_incomplete))
        check_classification_targets(y)
        classes, names = np.unique(y), getattr(self, "feature_names_in_", None)
        data = dataset(
            X,
            y,
            attributes=names,
            classes=classes.tolist(),
            ranges=ranges,
            nominal=nominal,
            keep_incomplete=self.keep_incomplete,
        )
        options = {
            name: fixed.get(name, getattr(self, name))
            for name in option_names(self.method, getattr(self, "learner", "chi"))
        }
        given = {name: value for name, value in options.items() if value is not None}
        self.model_: Any = fit(data, self.method, seed=_seed(self.random_state), **given)
        self.classes_ = classes
        return self

    def _rows(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "model_")
        if self.model_.categories or _is_table(X):
            validate_data(self, X, reset=False, skip_check_array=True)
            return rows_for(self.model_, cell_array("X", X))
        finite = _finiteness(self.model_.keeps_incomplete)
        rows: Floats = validate_data(
            self, X, reset=False, dtype=np.float64, ensure_all_finite=finite
        )
        return rows

    def _places(self) -> Ints:
        """Where each of the model's classes is in `classes_`, which sorts "10" before "2"."""
        place = {label: k for k, label in enumerate(self.classes_.tolist())}
        return np.array([place[label] for label in self.model_.classes])


class ChoquetRuleClassifier(_Classifier):
    """The fuzzy rule classifier of Barrenechea et al. 2013. The fitted model is `model_`.

    The arguments are the options of `fit`, and `ranges`, `nominal` and `keep_incomplete` are those
    of `dataset`. None stands for the default, and a method or learner passes over the options that
    it does not take.
    """

    model_: RuleModel
    learner = "chi"
    depth: int | None = None
    min_support: float | None = None
    min_confidence: float | None = None
    max_confidence: float | None = None
    coverings: int | None = None
    size_penalty: float | None = None
    coverage_penalty: float | None = None

    def __init__(
        self,
        method: str = "card_ga",
        *,
        labels: int | None = None,
        tnorm: str | TNorm | None = None,
        rule_weight: str | None = None,
        integral: str | Integral | None = None,
        fallback: Label = "majority",
        weights: Sequence[float] | None = None,
        population: int | None = None,
        evaluations: int | None = None,
        bits: int | None = None,
        ranges: Sequence[Range | None] | None = None,
        random_state: int | np.random.RandomState | None = 0,
        learner: str = "chi",
        depth: int | None = None,
        min_support: float | None = None,
        min_confidence: float | None = None,
        max_confidence: float | None = None,
        coverings: int | None = None,
        size_penalty: float | None = None,
        coverage_penalty: float | None = None,
        nominal: Sequence[str | int] = (),
        keep_incomplete: bool = False,
        class_weight: ClassWeight = None,
    ) -> None:
        self.method = method
        self.learner = learner
        self.labels = labels
        self.tnorm = tnorm
        self.rule_weight = rule_weight
        self.integral = integral
        self.fallback = fallback
        self.weights = weights
        self.population = population
        self.evaluations = evaluations
        self.bits = bits
        self.depth = depth
        self.min_support = min_support
        self.min_confidence = min_confidence
        self.max_confidence = max_confidence
        self.coverings = coverings
        self.size_penalty = size_penalty
        self.coverage_penalty = coverage_penalty
        self.nominal = nominal
        self.keep_incomplete = keep_incomplete
        self.class_weight = class_weight
        self.ranges = ranges
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn the rules, and under `card_ga` the exponents."""
        one_of("method", self.method, RULE_METHODS)
        require(
            self.fallback is not None,
            "scikit-learn needs a class for every row, so fallback must be 'majority' or a class",
        )
        return self._fit(X, y, self.ranges)

    def _scores(self, rows: Floats) -> Floats:
        """Each class's share of the row's scores, since these compare only within a row."""
        return shares(rule_scores(self.model_, rows), if_all_zero=0)


class ChoquetHyperplaneClassifier(_Classifier):
    """The signed-measure classifier of Fang et al. 2010. The fitted model is `model_`.

    The arguments are the options of `fit`, and `nominal` and `keep_incomplete` are those of
    `dataset`. None stands for the default, and a method passes over the options that it does not
    take. `predict_proba` needs no option: `probabilities` says whether `model_` has them too.
    """

    model_: HyperplaneModel
    probabilities = False

    def __init__(
        self,
        method: str = "hyperplane",
        *,
        subsets: SubsetChoice = None,
        a: Sequence[float] | None = None,
        b: Sequence[float] | None = None,
        class_order: Sequence[Label] | None = None,
        ridge: float | None = None,
        starts: int | None = None,
        population: int | None = None,
        bits: int | None = None,
        patience: int | None = None,
        generations: int | None = None,
        penalty: float | None = None,
        restarts: int | None = None,
        random_state: int | np.random.RandomState | None = 0,
        class_weight: ClassWeight = None,
        nominal: Sequence[str | int] = (),
        keep_incomplete: bool = False,
        probabilities: bool = False,
    ) -> None:
        self.method = method
        self.probabilities = probabilities
        self.subsets = subsets
        self.a = a
        self.b = b
        self.class_order = class_order
        self.ridge = ridge
        self.starts = starts
        self.population = population
        self.bits = bits
        self.patience = patience
        self.generations = generations
        self.penalty = penalty
        self.restarts = restarts
        self.class_weight = class_weight
        self.nominal = nominal
        self.keep_incomplete = keep_incomplete
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn the measure, a, b and the thresholds."""
        one_of("method", self.method, HYPERPLANE_METHODS)
        if self.method == "hyperplane_ga" and self.class_weight is not None:
            warnings.warn(f"class_weight is ignored. {NO_CLASS_WEIGHT}", stacklevel=2)
        self._fit(X, y, None, probabilities=True)
        self.scale_ = self.model_.scale
        if not self.probabilities:
            self.model_ = replace(self.model_, scale=None)  # so that version 1 can hold it
        return self

    def _has_probabilities(self) -> bool:
        if hasattr(self, "model_"):
            return getattr(self, "scale_", None) is not None
        return self.method == "hyperplane"

    @available_if(_has_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: ArrayLike) -> Floats:
        """The probability of each of `classes_`, for each row. `hyperplane_ga` has none."""
        rows = self._rows(X)
        found = coded_probabilities(replace(self.model_, scale=self.scale_), rows)
        return found[:, np.argsort(self._places())]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        # The published search gets under 83% on the three blobs of scikit-learn's own check.
        tags.classifier_tags.poor_score = self.method == "hyperplane_ga"
        return tags

    def _scores(self, rows: Floats) -> Floats:
        """How far the projection lies inside each class's interval; negative outside it."""
        return coded_scores(self.model_, rows)


def _is_table(X: Any) -> bool:
    """Whether X holds more than a matrix of numbers, which scikit-learn's own checks cover."""
    if hasattr(X, "columns") and any(hasattr(kind, "categories") for kind in X.dtypes):
        return True
    cells = np.asarray(X)
    if cells.dtype.kind == "O":
        return any(isinstance(cell, str) or is_gap(cell) for cell in cells.flat)
    return cells.dtype.kind in "UT"


def _finiteness(keeps_incomplete: bool) -> bool | str:
    return "allow-nan" if keeps_incomplete else True


def _seed(random_state: Any) -> int:
    """A whole number is the seed itself, so that the model is the one that `fit` gives."""
    if isinstance(random_state, numbers.Integral):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31 - 1))
