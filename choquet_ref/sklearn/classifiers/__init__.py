"""The package's two classifiers as estimators."""

from choquet_ref.sklearn.classifiers.hyperplane import ChoquetHyperplaneClassifier
from choquet_ref.sklearn.classifiers.rules import ChoquetRuleClassifier

__all__ = ["ChoquetHyperplaneClassifier", "ChoquetRuleClassifier"]
