"""Warnings for useless models, progress, and the memory of `predict`."""

import tracemalloc
import warnings

import numpy as np
import pytest

from choquet_ref import builtin_dataset, dataset, evaluate, fit, predict, read_dataset
from choquet_ref.classifiers.rules.fit import ModelWarning


def test_rules_that_each_fit_one_row_are_warned_of():
    x = np.random.default_rng(0).integers(0, 2, (60, 30))
    with pytest.warns(ModelWarning, match="--learner farc_hd"):
        fit(dataset(x, x[:, 0]), "max")


def test_scores_that_tie_at_the_cap_are_warned_of(shared):
    with pytest.warns(ModelWarning, match="best classes tie.*--integral"):
        fit(read_dataset(shared / "data" / "wine.dat"), "card", integral="cf:na2")


def test_ties_at_the_cap_on_overlapping_classes():
    x = np.random.default_rng(0).random((200, 4))
    with pytest.warns(ModelWarning, match="best classes tie"):
        fit(dataset(x, x[:, 0] > 0.5), "card", integral="cf:na2")


def test_no_rules_are_warned_of():
    with pytest.warns(ModelWarning, match="no rule was learned"):
        fit(dataset([[0], [0]], ["a", "b"]), "max")


def test_a_useful_model_is_not():
    x = np.random.default_rng(0).integers(0, 2, (30, 30))
    uniform = np.random.default_rng(0).random((200, 4))
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        fit(dataset(uniform, uniform[:, 0] > 0.5), "card", integral="cc:minimum")
        fit(dataset(np.tile(x, (2, 1)), np.tile(x[:, 0], 2)), "max")  # a twin covers each row


@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("max", {}),
        ("hyperplane", {"ridge": 1000, "starts": 1}),
        ("card_ga", {"evaluations": 200}),
        ("ac", {"learner": "farc_hd", "evaluations": 200, "depth": 1}),
    ],
)
def test_progress_rises_and_changes_nothing(method, options):
    data, calls = builtin_dataset("balance"), []
    model = fit(data, method, progress=lambda *call: calls.append(call), **options)
    assert model == fit(data, method, **options)
    assert calls == sorted(calls) and 0 < calls[-1][0] <= calls[-1][1]


def test_progress_over_the_fits_of_an_evaluation():
    calls = []
    data = builtin_dataset("balance")
    evaluate(data, "card_ga", folds=2, evaluations=200, fit_progress=lambda *c: calls.append(c))
    assert len(set(calls)) > 4 and calls == sorted(calls) and calls[-1][0] == calls[-1][1]


def test_predict_holds_only_a_block_of_scores():
    model = fit(dataset([[0], [1]], [0, 1], classes=range(1000)), "max")
    rows = np.linspace(0, 1, 10_000)[:, None]
    tracemalloc.start()
    try:
        predict(model, rows)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 20e6  # all the scores would take 80e6


def test_a_class_with_no_rule_is_named_with_its_cure():
    balance = builtin_dataset("balance")
    with pytest.warns(ModelWarning, match="no training row of 'B'.*--class-weight balanced"):
        model = fit(balance, "ac", learner="farc_hd", evaluations=200)
    assert "B" not in predict(model, balance)


@pytest.mark.parametrize(("method", "options"), [("card_ga", {"evaluations": 200}), ("max", {})])
def test_a_rare_class_that_is_never_predicted_is_named_and_the_cure_works(method, options):
    rng = np.random.default_rng(0)
    x = rng.random((1000, 3))
    data = dataset(x, np.where(rng.random(1000) < 0.06 * x[:, 0], "rare", "usual"))
    with pytest.warns(ModelWarning, match="no training row of 'rare'"):
        assert "rare" not in predict(fit(data, method, **options), data)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert "rare" in predict(fit(data, method, class_weight="balanced", **options), data)
