import math
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import brentq, minimize
from sklearn.base import clone
from sklearn.datasets import load_wine
from sklearn.ensemble import VotingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import GridSearchCV, GroupKFold, StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

from choquet_ref import InputError, shapley, tabulate
from choquet_ref.sklearn import ChoquetFusionClassifier, ChoquetHyperplaneClassifier
from choquet_ref.sklearn.fusion import fused, held_out_densities

X, Y = load_wine(return_X_y=True)
X = X[:, :4]
MEMBERS = [
    ("bayes", GaussianNB()),
    ("tree", DecisionTreeClassifier(max_depth=2, random_state=0)),
    ("near", KNeighborsClassifier(3)),
]


@pytest.fixture(scope="module")
def held_out():
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    each = [cross_val_predict(m, X, Y, cv=folds, method="predict_proba") for _, m in MEMBERS]
    return np.stack(each, axis=-1)


@pytest.mark.parametrize(
    "more", [{}, {"integral": "sugeno", "measure": "lambda", "per_class": True}]
)
def test_check_estimator(more):
    fusion = ChoquetFusionClassifier(MEMBERS[:2], cv=2, **more)
    check_estimator(fusion, on_skip=None)
    check_dataframe_column_names_consistency("fusion", fusion)


def by_recursion(h, g, integral):
    """From the greatest probability down, with m(A + i) = g_i + m(A) + λ g_i m(A)."""
    lambda_ = brentq(lambda t: math.prod(1 + t * g) - 1 - t, -1, -1e-6, xtol=1e-15)
    m, terms = 0, []
    for i in np.argsort(-h):
        before, m = m, g[i] + m + lambda_ * g[i] * m
        terms.append(h[i] * (m - before) if integral == "choquet" else min(h[i], m))
    return sum(terms) if integral == "choquet" else max(terms)


@pytest.mark.parametrize("integral", ["choquet", "sugeno"])
@pytest.mark.parametrize("per_class", [False, True])
def test_lambda_fusion_by_a_second_formula(held_out, integral, per_class):
    options = {"integral": integral, "measure": "lambda", "per_class": per_class, "cv": 3}
    fusion = pickle.loads(pickle.dumps(ChoquetFusionClassifier(MEMBERS, **options).fit(X, Y)))
    said = held_out.argmax(axis=1).T
    g = [f1_score(Y, s, average=None) if per_class else [accuracy_score(Y, s)] * 3 for s in said]
    g = np.transpose(g)
    assert fusion.densities_ == pytest.approx(g)
    p = np.stack([clone(m).fit(X, Y).predict_proba(X[::6]) for _, m in MEMBERS], axis=-1)
    values = np.array([[by_recursion(row[c], g[c], integral) for c in range(3)] for row in p])
    assert fusion.predict_proba(X[::6]) == pytest.approx(values / values.sum(axis=1)[:, None])


def least_squares_table(p, target):
    """A full measure on three classifiers, by scipy, over the differences of sorted values."""
    order, rows = np.argsort(-p, axis=1), np.arange(len(p))[:, None]
    design = np.zeros((len(p), 8))
    design[rows, np.cumsum(1 << order, axis=1)] = -np.diff(p[rows, order], append=0)
    gains = np.array(
        [np.eye(8)[a | i] - np.eye(8)[a] for a in range(8) for i in (1, 2, 4) if ~a & i]
    )
    found = minimize(
        lambda m: np.mean((design @ [0, *m, 1] - target) ** 2),
        np.full(6, 0.5),
        constraints={"type": "ineq", "fun": lambda m: gains @ [0, *m, 1]},
        tol=1e-15,
    )
    return design, found.fun


@pytest.mark.parametrize("per_class", [False, True])
def test_a_fitted_measure_has_the_least_held_out_error(held_out, per_class):
    fusion = ChoquetFusionClassifier(MEMBERS, k=None, per_class=per_class, cv=3).fit(X, Y)
    for c, measure in enumerate(fusion.measures_):
        own = [c] if per_class else [0, 1, 2]
        target = np.eye(3)[Y][:, own].ravel()
        design, least = least_squares_table(held_out[:, own].reshape(-1, 3), target)
        assert np.mean((design @ tabulate(measure) - target) ** 2) == pytest.approx(least, abs=1e-9)


def test_densities_that_sum_to_one_give_soft_voting():
    weights = [0.5, 0.125, 0.375]
    fusion = ChoquetFusionClassifier(MEMBERS, measure="lambda", densities=weights).fit(X, Y)
    voting = VotingClassifier(MEMBERS, voting="soft", weights=weights).fit(X, Y)
    assert fusion.predict_proba(X) == pytest.approx(voting.predict_proba(X))


def test_a_class_that_at_most_one_classifier_finds_still_has_a_measure():
    said = np.eye(3)[[[0, 0], [1, 0], [1, 0]]].transpose(0, 2, 1)
    g = held_out_densities(said, np.array([0, 1, 2]), per_class=True)
    assert g.tolist() == [[1, 0.5], [1, 0], [0.5, 0.5]]


def test_rounding_in_a_measure_gives_no_negative_probability():
    assert fused(np.eye(2)[None], [[0, -1e-21, 0.5, 1]] * 2, "choquet").tolist() == [[0, 1]]


def test_a_row_with_no_support_gets_equal_shares():
    assert fused(np.eye(2)[None], [[0, 0, 0, 1]] * 2, "choquet").tolist() == [[0.5, 0.5]]


@pytest.mark.filterwarnings("ignore:The least populated class", "ignore::choquet_ref.DataWarning")
def test_frames_of_text_reach_the_classifiers_and_a_rare_class_keeps_its_column():
    frame = pd.DataFrame({"soil": ["clay", "sand"] * 6 + ["peat"], "slope": np.arange(13.0)})
    y = ["wet", "dry"] * 6 + ["bog"]
    member = ChoquetHyperplaneClassifier(ridge=0.1, starts=1, subsets=1)
    fusion = ChoquetFusionClassifier([("only", member)], cv=2).fit(frame, y)
    assert fusion.predict_proba(frame) == pytest.approx(member.fit(frame, y).predict_proba(frame))


def test_frozen_classifiers_are_not_fitted_again():
    fitted = [clone(m).fit(X[::2], Y[::2]) for _, m in MEMBERS]
    frozen = [(f"m{i}", FrozenEstimator(m)) for i, m in enumerate(fitted)]
    fusion = ChoquetFusionClassifier(frozen, measure="lambda").fit(X[1::2], Y[1::2])
    assert fusion.densities_[0] == pytest.approx([m.score(X[1::2], Y[1::2]) for m in fitted])


def test_a_search_reaches_the_classifiers():
    grid = {"tree__max_depth": [1], "near": [GaussianNB()], "integral": ["sugeno"]}
    search = GridSearchCV(ChoquetFusionClassifier(MEMBERS, cv=2), grid, cv=2, error_score="raise")
    _, tree, near = search.fit(X, Y).best_estimator_.estimators_
    assert (tree.get_depth(), type(near), MEMBERS[1][1].max_depth) == (1, GaussianNB, 2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"estimators": [GaussianNB()]}, r"\(name, classifier\) pairs"),
        ({"estimators": MEMBERS[:1] * 2}, "distinct names"),
        ({"estimators": [("cv", GaussianNB())]}, "cannot be named 'cv'"),
        ({"estimators": [("svm", LinearSVC())]}, "svm has no predict_proba"),
        ({"measure": "mean"}, "measure must be one of"),
        ({"integral": "lebesgue"}, "lebesgue"),
        ({"k": 0}, "k must"),
        ({"cv": 1}, "cv must"),
        ({"densities": [0.5] * 3}, "measure='lambda'"),
        ({"measure": "lambda", "densities": [0.5]}, "densities needs 3 values"),
        ({"measure": "lambda", "densities": [0.5, 0.5, 2]}, "densities"),
    ],
)
def test_bad_parameters_are_named(options, message):
    with pytest.raises(InputError, match=message):
        ChoquetFusionClassifier(**{"estimators": MEMBERS} | options).fit(X, Y)


@pytest.mark.parametrize("period", [0.25, 0.1])
def test_rows_that_are_sorted_by_a_feature_give_the_same_importances(period):
    """Neighbours learn stripes perfectly, but not in a stretch of rows that was held out whole."""
    x = np.random.default_rng(0).random((600, 1))
    members = [("near", KNeighborsClassifier(3)), ("bayes", GaussianNB())]
    for rows in (x, np.sort(x, axis=0)):
        fusion = ChoquetFusionClassifier(members).fit(rows, rows[:, 0] % period < period / 2)
        assert shapley(fusion.measures_[0])[0] > 0.9


@pytest.mark.parametrize("cv", [3, GroupKFold(3)])
def test_a_group_is_held_out_whole(cv):
    """Each noisy row has three copies, so a nearest neighbour is right only through a leak."""
    rng, groups = np.random.default_rng(0), np.arange(600) % 200
    x, y = rng.random((200, 2))[groups], rng.integers(0, 2, 200)[groups]
    members = [("near", KNeighborsClassifier(1)), ("bayes", GaussianNB())]
    fusion = ChoquetFusionClassifier(members, measure="lambda", cv=cv)
    assert fusion.fit(x, y, groups=groups).densities_[0, 0] < 0.65
    assert fusion.set_params(cv=3).fit(x, y).densities_[0, 0] > 0.85


@pytest.mark.parametrize("densities", [None, [0.5, 0.9, 0.3]])
def test_a_dropped_classifier_is_as_one_never_listed(densities):
    options = {"measure": "lambda", "cv": 2}
    dropped = ChoquetFusionClassifier(MEMBERS, densities=densities, **options)
    two = ChoquetFusionClassifier(MEMBERS[::2], densities=densities and densities[::2], **options)
    dropped = clone(dropped.set_params(tree="drop"))
    assert (dropped.fit(X, Y).predict_proba(X) == two.fit(X, Y).predict_proba(X)).all()
    with pytest.raises(InputError, match="every classifier is dropped"):
        dropped.set_params(bayes="drop", near="drop").fit(X, Y)
