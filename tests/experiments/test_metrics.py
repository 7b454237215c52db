import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn import metrics as peer
from sklearn.model_selection import PredefinedSplit, cross_val_score

from choquet_ref import builtin_dataset, dataset, evaluate, fit, predict
from choquet_ref.classifiers.prediction import predict_proba, predict_scores
from choquet_ref.datasets.dataset import select_rows
from choquet_ref.experiments import stratified_folds
from choquet_ref.experiments.cross_validation import stratified_splits
from choquet_ref.sklearn import ChoquetRuleClassifier

RANDOM = np.random.default_rng(0)
Y = RANDOM.choice(3, 120, p=[0.5, 0.3, 0.2])
X = RANDOM.normal(size=(120, 3)) + Y[:, None]
SOIL = [[row[0], "uv"[i % 2]] for i, row in enumerate(X.tolist())]
PLANE = {"ridge": 0.1, "starts": 1, "probabilities": True}


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
@pytest.mark.parametrize(
    ("data", "method", "options"),
    [
        (builtin_dataset("balance"), "ac", {}),
        (dataset(X, Y), "max", {"labels": 7}),
        (dataset(X, Y), "hyperplane", PLANE),
        (dataset(SOIL, Y, classes=[2, 0, 1], nominal=[1]), "hyperplane", PLANE),
    ],
)
def test_the_metrics_are_scikit_learns(data, method, options):
    y, said, aucs = [], [], []
    for split in stratified_splits(data, 3, 0):
        train, test = select_rows(data, ~split.is_test), select_rows(data, split.is_test)
        model = fit(train, method, seed=split.seed, **options)
        y += test.y.tolist()
        said += [(*data.classes, None).index(label) for label in predict(model, test)]
        scores = (predict_proba if method == "hyperplane" else predict_scores)(model, test)
        scores = scores[:, list(map(model.classes.index, data.classes))]
        aucs.append(peer.roc_auc_score(test.y, scores, multi_class="ovr", average=None))
    found = evaluate(data, method, folds=3, metrics=True, **options).metrics
    by_class = peer.precision_recall_fscore_support(y, said, labels=[0, 1, 2], zero_division=np.nan)
    assert (
        np.array(found.confusion).tolist()
        == peer.confusion_matrix(y, said, labels=range(4))[:3].tolist()
    )
    assert np.array([found.precision, found.recall], float) == pytest.approx(
        np.array(by_class[:2]), nan_ok=True
    )
    assert found.balanced_accuracy == pytest.approx(peer.balanced_accuracy_score(y, said))
    assert (*found.class_auc, found.auc) == pytest.approx((*np.mean(aucs, axis=0), np.mean(aucs)))


def test_two_classes_have_the_auc_of_the_estimator():
    y = np.sign(Y)
    folds, rules = PredefinedSplit(stratified_folds(y, 3, 0)), ChoquetRuleClassifier("ac")
    expected = cross_val_score(rules, X, y, cv=folds, scoring="roc_auc").mean()
    found = evaluate(dataset(X, y), "ac", folds=3, metrics=True).metrics
    assert found.class_auc[0] == found.class_auc[1] == found.auc == pytest.approx(expected)


def test_metrics_change_nothing_else_and_no_executor_changes_them():
    plain, full = (evaluate(dataset(X, Y), "ac", metrics=m) for m in (False, True))
    assert (plain.folds, plain.metrics) == (full.folds, None)
    assert str(full) == f"{plain}\n\n{full.metrics}"
    with ThreadPoolExecutor(2) as executor:
        assert evaluate(dataset(X, Y), "ac", metrics=True, executor=executor) == full


def test_what_is_undefined_is_null_and_has_a_reason():
    data = dataset([[0], [0], [1], [1], [0]], list("aabbc"), classes=list("abcd"))
    text = evaluate(data, "max", folds=5, metrics=True).to_json()
    found = json.loads(text, parse_constant=pytest.fail)["metrics"]
    assert found["confusion"] == [[0, 0, 0, 0, 2], [0, 2, 0, 0, 0], [1, 0, 0, 0, 0], [0] * 5]
    assert (found["precision"], found["recall"]) == ([0, 1, None, None], [0, 1, 0, None])
    assert (found["balanced_accuracy"], found["auc"]) == (1 / 3, None)
    assert len(found["undefined"]) == 2 + 4
    assert "The precision of c is undefined: no row was predicted" in "".join(found["undefined"])


@pytest.mark.parametrize("classes", [{}, {"nominal": [0]}])
def test_a_class_that_a_fold_never_trained_on_ranks_no_row(classes):
    data = dataset([[0]] * 4 + [[1]] * 5, list("aaaabbbbc"), **classes)
    found = evaluate(data, "hyperplane", folds=2, metrics=True, **PLANE).metrics
    assert found.class_auc[2] == 0.5
