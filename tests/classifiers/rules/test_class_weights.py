"""Clause 12.15: a whole weight acts as that many copies of each row of its class."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score, recall_score
from sklearn.utils.class_weight import compute_sample_weight

from choquet_ref import InputError, dataset, fit, matching_degree, predict

pytestmark = pytest.mark.filterwarnings("ignore::choquet_ref.ModelWarning")

RANDOM = np.random.default_rng(0)
Y = RANDOM.choice(3, 150, p=[0.7, 0.2, 0.1])
X = RANDOM.normal(size=(150, 3)) + np.eye(3)[Y] * 1.5
DATA, COPIES = dataset(X, Y), np.array([1, 3, 7])
SEARCH = {"population": 10, "evaluations": 150}
FARC = {"learner": "farc_hd", "labels": 3, **SEARCH}


def own_integral(x, measure):
    return max(x) * measure({0})


@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("max", {}),
        ("ac", {"rule_weight": "cf", "tnorm": "minimum"}),
        ("card_ga", SEARCH),
        ("card_ga", {"integral": "sugeno", **SEARCH}),
        ("card_ga", {"integral": own_integral, "population": 2, "evaluations": 4}),
        ("ac", {**FARC, "coverage_penalty": 0}),
        ("card_ga", {**FARC, "coverage_penalty": 0, "tnorm": "minimum"}),
    ],
)
def test_a_whole_weight_is_so_many_copies(method, options):
    copied = dataset(X.repeat(COPIES[Y], axis=0), Y.repeat(COPIES[Y]))
    expected = fit(copied, method, fallback=0, **options)
    found = fit(DATA, method, fallback=0, class_weight={0: 0.5, 1: 1.5, 2: 3.5}, **options)
    assert [r.weight for r in found.rules] == pytest.approx([r.weight for r in expected.rules])
    assert [replace(r, weight=1) for r in found.rules] == [
        replace(r, weight=1) for r in expected.rules
    ]
    assert replace(found, rules=(), fills=expected.fills) == replace(expected, rules=())
    assert found.rules != fit(DATA, method, fallback=0, **options).rules


def test_balanced_weights_are_scikit_learns():
    model = fit(DATA, "card_ga", class_weight="balanced", fallback=0, **SEARCH)
    w = compute_sample_weight("balanced", Y)
    for rule in model.rules[::4]:
        mu = w * [matching_degree(x, rule.antecedent, model.partitions) for x in X.tolist()]
        assert rule.weight == pytest.approx(
            2 * mu[rule.consequent == Y].sum() / mu.sum() - 1, 1e-12
        )
    found = balanced_accuracy_score(Y, predict(model, X))
    assert model.history.rows[-1][-1] == pytest.approx(found, abs=1e-6)


def test_the_fitness_of_farc_hd_weighs_hits_and_uncovered_rows():
    options = {"min_confidence": 0.9, "max_confidence": 1, "size_penalty": 0, "labels": 5}
    model = fit(DATA, "ac", class_weight="balanced", **FARC | options)
    said = np.array(predict(replace(model, fallback=None), X), dtype=float)
    w, left_out = compute_sample_weight("balanced", Y), 3 - len({r.consequent for r in model.rules})
    assert np.isnan(said).any()
    fitness = 100 * np.average(said == Y, weights=w) - 5 * (w[np.isnan(said)].sum() + left_out)
    assert model.history.rows[-1][-2] == pytest.approx(fitness, 1e-5)


@pytest.mark.parametrize("options", [{}, FARC])
def test_balancing_finds_more_of_a_rare_class_in_other_rows(options):
    y = np.arange(300) % 3
    x = np.random.default_rng(1).normal(size=(300, 3)) + np.eye(3)[y] * 1.5
    plain, balanced = (
        recall_score(
            y, predict(fit(DATA, "ac", fallback=0, class_weight=w, **options), x), average=None
        )
        for w in (None, "balanced")
    )
    assert balanced[2] > plain[2] + 0.05


def test_equal_weights_and_a_class_with_no_rows_change_nothing():
    data = dataset(X, Y, classes=[0, 1, 2, 3])
    weights = {0: 2, 1: 2, 2: 2, 3: 9}
    assert fit(data, "card_ga", class_weight=weights, **SEARCH) == fit(data, "card_ga", **SEARCH)


@pytest.mark.parametrize(
    ("weights", "message"),
    [({7: 2}, "7 is not in"), ({0: 0}, "must be from"), ({0: 1e6, 1: 1e-6}, "closer together")],
)
def test_bad_weights_are_named(weights, message):
    with pytest.raises(InputError, match=message):
        fit(DATA, "card_ga", class_weight=weights)
