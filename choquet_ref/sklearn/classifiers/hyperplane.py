"""The hyperplane classifier as a scikit-learn estimator."""

import warnings
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import imports_of_extra, one_of
from choquet_ref.classifiers.class_weights import ClassWeight
from choquet_ref.classifiers.hyperplane.model import PROJECTING_METHODS, HyperplaneModel
from choquet_ref.classifiers.hyperplane.problem import SubsetChoice
from choquet_ref.classifiers.methods import FIT_METHODS, checked_method
from choquet_ref.classifiers.prediction import coded_probabilities, coded_scores
from choquet_ref.datasets.dataset import Label
from choquet_ref.sklearn.classifiers.base import Classifier

with imports_of_extra("sklearn"):
    from sklearn.utils.metaestimators import available_if


@dataclass(eq=False, repr=False)
class ChoquetHyperplaneClassifier(Classifier):
    """The classifier of Fang et al. 2010, or the monotone `choquistic`. The model is `model_`.

    The arguments are the options of `fit`, and `nominal`, `keep_incomplete` and `keep_ids` are
    those of `dataset`. None stands for the default, and a method passes over the options that it
    does not take, but refuses `minimise`. `probabilities=False` leaves them out of `model_` only.
    """

    method: str = "hyperplane"
    _: KW_ONLY
    subsets: SubsetChoice = None
    a: Sequence[float] | None = None
    b: Sequence[float] | None = None
    class_order: Sequence[Label] | None = None
    minimise: Sequence[str | int] | str | None = None
    ridge: float | None = None
    starts: int | None = None
    population: int | None = None
    bits: int | None = None
    patience: int | None = None
    generations: int | None = None
    penalty: float | None = None
    restarts: int | None = None
    random_state: int | np.random.RandomState | None = 0
    class_weight: ClassWeight = None
    nominal: Sequence[str | int] = ()
    keep_incomplete: bool = True
    keep_ids: bool = False
    probabilities: bool = True
    model_: HyperplaneModel = field(init=False)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn the measure, a, b and the thresholds."""
        one_of("method", self.method, PROJECTING_METHODS)
        if self.minimise is not None:  # to pass over it would break a promise in silence
            checked_method(self.method, {"minimise": self.minimise})
        for name, reason in FIT_METHODS[self.method].refusals.items():
            if getattr(self, name) is not None:
                warnings.warn(f"{name} is ignored. {reason}", stacklevel=2)
        self._fit(X, y, None, probabilities=True)
        self.scale_ = self.model_.scale
        if not self.probabilities and self.method == "hyperplane":
            self.model_ = replace(self.model_, scale=None)
        return self

    def _has_probabilities(self) -> bool:
        if hasattr(self, "model_"):
            return getattr(self, "scale_", None) is not None
        return self.method != "hyperplane_ga"

    @available_if(_has_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: ArrayLike) -> Floats:
        """The probability of each of `classes_`, for each row. `hyperplane_ga` has none."""
        rows = self._rows(X)
        found = coded_probabilities(replace(self.model_, scale=self.scale_), rows)
        return found[:, np.argsort(self._places())]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        # On scikit-learn's three blobs, the published search and a monotone model get under 83%.
        tags.classifier_tags.poor_score = self.method != "hyperplane"
        return tags

    def _scores(self, rows: Floats) -> Floats:
        """How far the projection lies inside each class's interval; negative outside it."""
        return coded_scores(self.model_, rows)
