"""The rule classifier as a scikit-learn estimator."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import imports_of_extra, one_of, require
from choquet_ref.classifiers.class_weights import ClassWeight
from choquet_ref.classifiers.methods import FLAGS, checked_method, default_method
from choquet_ref.classifiers.prediction import coded_probabilities, shares
from choquet_ref.classifiers.rules.model import SPARSE_RULES, RuleModel, rule_scores
from choquet_ref.datasets.dataset import Label, Range
from choquet_ref.frm import RULE_METHODS
from choquet_ref.norms import TNorm
from choquet_ref.sklearn.classifiers.base import Classifier
from choquet_ref.variants.integrals import Integral

with imports_of_extra("sklearn"):
    from sklearn.utils.metaestimators import available_if


@dataclass(eq=False, repr=False)
class ChoquetRuleClassifier(Classifier):
    """Fuzzy rules: `sparse_rules`, or those of Barrenechea et al. 2013. The model is `model_`.

    The arguments are the options of `fit`, and `ranges`, `nominal`, `keep_incomplete` and
    `keep_ids` are those of `dataset`. None stands for the default, as in `fit`. The published
    methods and learners pass over each other's options.
    """

    method: str | None = None
    _: KW_ONLY
    max_rules: int | None = None
    labels: int | None = None
    tnorm: str | TNorm | None = None
    rule_weight: str | None = None
    integral: str | Integral | None = None
    fallback: Label | None = None
    weights: Sequence[float] | None = None
    q: float | Mapping[Label, float] | None = None
    population: int | None = None
    evaluations: int | None = None
    bits: int | None = None
    ranges: Sequence[Range | None] | None = None
    random_state: int | np.random.RandomState | None = 0
    learner: str | None = None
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
        """Learn the rules and their weights, and under `card_ga` the exponents."""
        method = one_of("method", self._method(), (SPARSE_RULES, *RULE_METHODS))
        if method == SPARSE_RULES or self.max_rules is not None:
            checked_method(method, self._options())
            require(self.ranges is None, f"{method} takes no ranges: its labels follow the data")
        # scikit-learn needs a class for every row.
        fallback = "majority" if self.fallback is None else self.fallback
        learner = "chi" if self.learner is None else self.learner
        return self._fit(X, y, self.ranges, method=method, learner=learner, fallback=fallback)

    def _options(self) -> dict[str, Any]:
        given = self.get_params(deep=False)
        return {name: given[name] for name in FLAGS if given.get(name) is not None}

    def _method(self) -> str:
        # `ranges` says where the published methods' labels lie, so it counts as `labels` does.
        names = [*self._options(), *([] if self.ranges is None else ["labels"])]
        return default_method(names) if self.method is None else self.method

    def _has_probabilities(self) -> bool:
        return (self.model_.method if hasattr(self, "model_") else self._method()) == SPARSE_RULES

    @available_if(_has_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: ArrayLike) -> Floats:
        """The probability of each of `classes_`, for each row. Only `sparse_rules` has them."""
        rows = self._rows(X)
        return coded_probabilities(self.model_, rows)[:, np.argsort(self._places())]

    def _scores(self, rows: Floats) -> Floats:
        """The published methods' scores compare only within a row, so they are given as shares."""
        scores = rule_scores(self.model_, rows)
        return scores if self._has_probabilities() else shares(scores, if_all_zero=0)
