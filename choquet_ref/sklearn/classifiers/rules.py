"""The rule classifier as a scikit-learn estimator."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import one_of, require
from choquet_ref.classifiers.class_weights import ClassWeight
from choquet_ref.classifiers.prediction import (
    shares,
)
from choquet_ref.classifiers.rules.model import RuleModel, rule_scores
from choquet_ref.datasets.dataset import Label, Range
from choquet_ref.frm import RULE_METHODS
from choquet_ref.norms import TNorm
from choquet_ref.sklearn.classifiers.base import Classifier
from choquet_ref.variants.choquet_form import Integral


@dataclass(eq=False, repr=False)
class ChoquetRuleClassifier(Classifier):
    """The fuzzy rule classifier of Barrenechea et al. 2013. The fitted model is `model_`.

    The arguments are the options of `fit`, and `ranges`, `nominal`, `keep_incomplete` and
    `keep_ids` are those of `dataset`. None stands for the default, and a method or learner passes
    over the options that it does not take.
    """

    method: str = "card_ga"
    _: KW_ONLY
    labels: int | None = None
    tnorm: str | TNorm | None = None
    rule_weight: str | None = None
    integral: str | Integral | None = None
    fallback: Label = "majority"
    weights: Sequence[float] | None = None
    q: float | Mapping[Label, float] | None = None
    population: int | None = None
    evaluations: int | None = None
    bits: int | None = None
    ranges: Sequence[Range | None] | None = None
    random_state: int | np.random.RandomState | None = 0
    learner: str = "chi"
    depth: int | None = None
    min_support: float | None = None
    min_confidence: float | None = None
    max_confidence: float | None = None
    coverings: int | None = None
    size_penalty: float | None = None
    coverage_penalty: float | None = None
    nominal: Sequence[str | int] = ()
    keep_incomplete: bool = True
    keep_ids: bool = False
    class_weight: ClassWeight = None
    model_: RuleModel = field(init=False)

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
