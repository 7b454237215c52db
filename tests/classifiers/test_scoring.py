from dataclasses import replace
from decimal import Decimal, localcontext

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from choquet_ref import HyperplaneModel, InputError, dataset, explain, fit, predict
from choquet_ref.classifiers.formats.model_json import model_from_json, model_to_json
from choquet_ref.classifiers.prediction import predict_proba, predict_scores
from choquet_ref.sklearn import ChoquetHyperplaneClassifier, ChoquetRuleClassifier

# The projection is x. The class d had no training row.
PLANE = HyperplaneModel(
    method="hyperplane",
    attributes=("x",),
    classes=tuple("abcd"),
    target="y",
    ranges=((0, 1),),
    a=(0,),
    b=(1,),
    subsets=((0,),),
    coefficients=(1,),
    order=(1, 2, 0),
    thresholds=(0.25, 0.75),
    scale=4,
)
RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(400, 2))
Y = (X @ [2, -1] + RANDOM.logistic(size=400) > 1).astype(int)
ADDITIVE = {"subsets": 1, "ridge": 1e-6, "starts": 1}


def test_a_hyperplanes_scores_are_depths():
    assert predict_scores(PLANE, [[0.375]]).tolist() == [[-0.375, -0.125, 0.125, -np.inf]]


def test_rule_scores_are_shares_and_equal_where_no_rule_fires():
    model = fit(dataset([[0], [2], [4]], list("abc")), "max")
    assert explain(model, [0.5]).scores == (0.75, 0.25, 0)
    halved = replace(model, rules=tuple(replace(r, weight=0.5) for r in model.rules[:2]))
    assert predict_scores(halved, [[0.5], [4]]).tolist() == [[0.75, 0.25, 0], [1 / 3] * 3]


@pytest.mark.parametrize("x", [-30, -0.5, 0.25, 0.4, 0.75, 3, 30])
def test_probabilities_keep_their_digits_in_both_tails(x):
    with localcontext(prec=100):
        low, high = (1 / (1 + (4 * (Decimal(b) - Decimal(x))).exp()) for b in PLANE.thresholds)
        expected = [float(p) for p in (high, 1 - low, low - high, 0)]
    assert predict_proba(PLANE, [[x]])[0] == pytest.approx(expected, rel=1e-13, abs=0)


def test_extreme_log_odds_and_tied_thresholds():
    steep = replace(PLANE, scale=1e100, thresholds=(0.5, 0.5))
    found = predict_proba(steep, [[-1e300], [0.5], [1e300]])
    assert found.tolist() == [[0, 1, 0, 0], [0.5, 0.5, 0, 0], [1, 0, 0, 0]]


@pytest.mark.parametrize("weights", [None, "balanced"])
def test_an_additive_hyperplane_has_the_probabilities_of_logistic_regression(weights):
    model = fit(dataset(X, Y), "hyperplane", class_weight=weights, **ADDITIVE)
    peer = LogisticRegression(C=1e9, class_weight=weights, tol=1e-9).fit(X, Y)
    assert predict_proba(model, X) == pytest.approx(peer.predict_proba(X), abs=1e-3)
    assert tuple(predict_proba(model, X).argmax(axis=1)) == predict(model, X)


def test_probabilities_add_only_a_scale():
    plain, kept = (
        fit(dataset(X, Y), "hyperplane", probabilities=p, **ADDITIVE) for p in (False, True)
    )
    assert replace(kept, scale=None) == plain
    assert fit(dataset(X, Y), "hyperplane", **ADDITIVE) == kept
    assert model_from_json(model_to_json(kept)) == kept


def test_a_model_without_probabilities_says_how_to_get_them():
    with pytest.raises(InputError, match="a new fit has them"):
        predict_proba(replace(PLANE, scale=None), [[0]])
    with pytest.raises(InputError, match=r"or fit .*hyperplane"):
        predict_proba(fit(dataset(X[:20], Y[:20]), "max"), X)


@pytest.mark.parametrize("change", [{"scale": 0}, {"scale": np.inf}, {"method": "hyperplane_ga"}])
def test_a_bad_scale_is_named(change):
    with pytest.raises(InputError, match="scale"):
        replace(PLANE, **change)


def test_the_estimator_has_probabilities_in_the_order_of_its_classes():
    frame, y = pd.DataFrame({"x": X[:, 0], "kind": ["u", "v"] * 200}), np.array(["2", "10"])[Y]
    plain, kept = (
        ChoquetHyperplaneClassifier(probabilities=p, nominal=["kind"], **ADDITIVE).fit(frame, y)
        for p in (False, True)
    )
    assert (plain.model_.scale, kept.model_.classes) == (None, ("10", "2"))
    assert (plain.predict_proba(frame) == predict_proba(kept.model_, frame)).all()
    del plain.scale_  # as in an estimator that was pickled by the first release
    assert not hasattr(plain, "predict_proba")


def test_other_estimators_have_no_predict_proba():
    assert hasattr(ChoquetHyperplaneClassifier(), "predict_proba")
    assert not hasattr(ChoquetHyperplaneClassifier("hyperplane_ga"), "predict_proba")
    assert not hasattr(ChoquetRuleClassifier("card_ga"), "predict_proba")


@pytest.mark.filterwarnings("ignore:hyperplane_ga ended")
def test_the_published_search_says_why_it_takes_no_class_weights():
    options = {"class_weight": "balanced", "population": 4, "generations": 1}
    with pytest.raises(InputError, match="penalty is set for unweighted classes"):
        fit(dataset(X, Y), "hyperplane_ga", **options)
    with pytest.warns(UserWarning, match="class_weight is ignored"):
        ChoquetHyperplaneClassifier("hyperplane_ga", **options).fit(X, Y)
