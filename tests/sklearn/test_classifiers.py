import pickle
from inspect import signature

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    check_estimator,
)

from choquet_ref._core.checks import InputError
from choquet_ref.classifiers.formats.model_json import model_from_json, model_to_json
from choquet_ref.classifiers.hyperplane.model import HyperplaneModel
from choquet_ref.classifiers.methods import METHODS, fit, option_names
from choquet_ref.datasets.dataset import dataset
from choquet_ref.frm import RULE_METHODS
from choquet_ref.sklearn import ChoquetHyperplaneClassifier, ChoquetRuleClassifier

pytestmark = pytest.mark.filterwarnings(
    "ignore:hyperplane_ga ended on a flat projection", "ignore:class_weight is ignored"
)

X, Y = load_iris(return_X_y=True, as_frame=True)
QUICK = {
    "card_ga": {"population": 10, "evaluations": 40},
    "hyperplane_ga": {"population": 20, "generations": 5},
    "hyperplane": {"ridge": 0.1, "starts": 2},
}
NEEDS_AN_ORDER = {
    "check_classifiers_classes": "the classes 'one' and 'two' have no plain order",
    "check_classifiers_train": "the median class is predicted, which may not be the likeliest",
}
# The rules are "low then a, with weight 1/3" and "high then b, with weight 1". None fires at 2.
LINE = [[0], [1], [2], [3], [4]], list("ababb")


def estimator(method, **more):
    has_rules = method in (*RULE_METHODS, "sparse_rules")
    kind = ChoquetRuleClassifier if has_rules else ChoquetHyperplaneClassifier
    return kind(method, **QUICK.get(method, {}), **more)


@pytest.mark.parametrize("method", METHODS)
def test_check_estimator(method):
    excused = NEEDS_AN_ORDER if method == "choquistic" else None
    check_estimator(estimator(method), on_skip=None, expected_failed_checks=excused)
    check_dataframe_column_names_consistency(method, estimator(method))


@pytest.mark.parametrize("method", METHODS)
def test_the_model_is_the_one_that_fit_gives(method):
    model = estimator(method, random_state=7).fit(X, Y).model_
    fallback = {"fallback": "majority"} if method in RULE_METHODS else {}
    assert model == fit(dataset(X, Y), method, seed=7, **fallback, **QUICK.get(method, {}))
    assert model.attributes == tuple(X.columns)
    assert model_from_json(model_to_json(model)) == model


@pytest.mark.parametrize("method", METHODS)
def test_every_option_is_a_parameter(method):
    assert set(option_names(method)) <= set(signature(type(estimator(method))).parameters)


def test_a_monotone_estimator_takes_costs_and_the_order_of_its_classes():
    grades, costs = np.array(["poor", "fair", "good"])[2 - Y], list(X.columns.delete(1))
    monotone = estimator("choquistic", minimise=costs, class_order=["poor", "fair", "good"])
    assert cross_val_score(monotone, X, grades, cv=2).min() > 0.9
    assert monotone.fit(X, grades).model_.directions == (-1, 1, -1, -1)
    assert (monotone.classes_[monotone.predict_proba(X).argmax(axis=1)] == grades).mean() > 0.9


def test_options_reach_the_model():
    rules = estimator("card", labels=5, tnorm="minimum", ranges=[(-4, 4)], fallback="a").fit(*LINE)
    (partition,) = rules.model_.partitions
    assert (partition.low, partition.high, partition.labels) == (-4, 4, 5)
    assert (rules.model_.tnorm, rules.model_.fallback) == ("minimum", 0)
    plane = estimator("hyperplane", subsets=[[X.columns[3]]], class_order=[2, 1, 0]).fit(X, Y)
    assert (plane.model_.subsets, plane.model_.order) == (((3,),), (2, 1, 0))


def test_a_search_over_methods_in_a_pipeline():
    # max takes neither population nor evaluations.
    pipeline = make_pipeline(StandardScaler(), estimator("card_ga"))
    grid = {"choquetruleclassifier__method": ["max", "card_ga"]}
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(X, Y)
    assert min(search.cv_results_["mean_test_score"]) > 0.85
    assert (pickle.loads(pickle.dumps(search)).predict(X) == search.predict(X)).all()


def test_a_search_over_numpy_values():
    grid = {"subsets": np.arange(1, 3), "ridge": np.logspace(-1, 0, 2)}
    search = GridSearchCV(estimator("hyperplane"), grid, cv=2, error_score="raise").fit(X, Y)
    assert search.best_score_ > 0.85


@pytest.mark.parametrize("method", ["card", "hyperplane"])
def test_scores_serve_roc_curves_and_calibration(method):
    x, y = X[Y > 0], Y[Y > 0]
    assert cross_val_score(estimator(method), x, y, scoring="roc_auc", cv=2).min() > 0.9
    calibrated = CalibratedClassifierCV(estimator(method), cv=2).fit(X, Y)
    assert (calibrated.predict_proba(X).argmax(axis=1) == Y).mean() > 0.85


@pytest.mark.parametrize("dtype", ["category", "string", object])
def test_text_labels_from_pandas(dtype):
    fitted = estimator("card").fit(pd.DataFrame(LINE[0]), pd.Series(LINE[1], dtype=dtype))
    assert fitted.predict(pd.DataFrame([[0], [4]])).tolist() == ["a", "b"]


@pytest.mark.parametrize(("fallback", "label"), [("majority", "b"), ("a", "a")])
def test_a_row_that_fires_no_rule_gets_the_fallback(fallback, label):
    fitted = estimator("card", fallback=fallback).fit(*LINE)
    assert fitted.predict([[0], [2], [4]]).tolist() == ["a", label, "b"]
    scores = fitted.decision_function([[0], [2], [4]])
    assert scores == pytest.approx([-1, 0, 1])
    assert (scores[1] > 0) == (label == "b")


def test_rule_scores_are_shares_and_a_tie_goes_to_the_first_class():
    fitted = estimator("max").fit([[0], [2], [4]], list("abc"))
    scores = fitted.decision_function([[0.5], [1 + 1e-12]])
    assert scores == pytest.approx(np.array([[0.75, 0.25, 0], [0.5, 0.5, 0]]))
    assert scores.argmax(axis=1).tolist() == [0, 0]


def test_hyperplane_scores_are_depths_in_the_intervals():
    fitted = estimator("hyperplane").fit([[0], [5], [10]], list("bca"))
    fitted.model_ = HyperplaneModel(
        method="hyperplane",
        attributes=("x1",),
        classes=tuple("abc"),
        target="y",
        ranges=((0, 10),),
        a=(0,),
        b=(1,),
        subsets=((0,),),
        coefficients=(1,),
        order=(1, 2, 0),
        thresholds=(0.25, 0.75),
    )
    scores = fitted.decision_function([[1], [6], [7.5]])
    assert scores == pytest.approx(
        np.array([[-0.65, 0.15, -0.15], [-0.15, -0.35, 0.15], [0, -0.5, 0]])
    )
    assert fitted.predict([[1], [6], [7.5]]).tolist() == list("bca")
    assert scores.argmax(axis=1).tolist() == [1, 2, 0]


def test_a_generator_gives_the_seed():
    def weights(seed):
        fitted = estimator("owa", random_state=np.random.RandomState(seed)).fit(*LINE)
        return fitted.model_.weights

    assert weights(1) == weights(1) != weights(2)


@pytest.mark.parametrize(
    ("unfitted", "message"),
    [
        (ChoquetRuleClassifier("hyperplane"), "method must be one of sparse_rules, max"),
        (ChoquetHyperplaneClassifier("card"), "method must be one of hyperplane"),
        (ChoquetRuleClassifier("sparse_rules", integral="sugeno"), "has no option integral"),
        (ChoquetRuleClassifier("ac", max_rules=3), "has no option max_rules"),
        (ChoquetRuleClassifier(labels=1), "labels"),
        (ChoquetRuleClassifier(random_state=-1), "seed"),
    ],
)
def test_bad_parameters_are_named(unfitted, message):
    with pytest.raises(InputError, match=message):
        unfitted.fit(*LINE)
