"""scikit-learn estimators (extra `sklearn`)."""

from choquet_ref.classifiers.class_weights import ClassWeight
from choquet_ref.classifiers.formats import pickles  # noqa: F401  (for what estimators hold)
from choquet_ref.classifiers.hyperplane.problem import SubsetChoice
from choquet_ref.sklearn.classifiers import ChoquetHyperplaneClassifier, ChoquetRuleClassifier
from choquet_ref.sklearn.fusion import ChoquetFusionClassifier
from choquet_ref.sklearn.regressor import ChoquetRegressor

__all__ = [
    "ChoquetFusionClassifier",
    "ChoquetHyperplaneClassifier",
    "ChoquetRegressor",
    "ChoquetRuleClassifier",
    "ClassWeight",
    "SubsetChoice",
]

# A pickle names a class by its `__module__`.
for _estimator in (globals()[name] for name in __all__ if name.startswith("Choquet")):
    _estimator.__module__ = __name__
