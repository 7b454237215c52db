"""The models and estimators agree with the definitions of clauses 12.13 to 12.16."""

from dataclasses import replace

import numpy as np
import pytest

from choquet_ref import dataset, explain, fit, matching_degree
from choquet_ref.classifiers.prediction import predict_proba, predict_scores
from choquet_ref.scores import (
    fused_probabilities,
    interval_probabilities,
    score_shares,
    weighted_penalised_factor,
)
from choquet_ref.sklearn.fusion import fused

Y = np.arange(30) % 3
X = np.random.default_rng(0).normal(size=(30, 2)) + Y[:, None]


def test_rules():
    model = fit(dataset(X, Y), "ac", class_weight={1: 2.5, 2: 0.3})
    for rule in model.rules:
        mu = [matching_degree(x, rule.antecedent, model.partitions) for x in X]
        assert rule.weight == pytest.approx(
            weighted_penalised_factor(mu, Y, rule.consequent, [1, 2.5, 0.3])
        )
    model = replace(model, rules=model.rules[:2])
    expected = [score_shares(explain(model, x).scores) for x in X]
    assert (1 / 3,) * 3 in expected
    assert predict_scores(model, X) == pytest.approx(np.array(expected))


def test_probabilities():
    model = fit(dataset(X, Y), "hyperplane", probabilities=True, ridge=0.1, starts=1)
    line = model.thresholds, model.scale
    expected = [interval_probabilities(explain(model, x).projection, *line) for x in X]
    assert predict_proba(model, X)[:, model.order] == pytest.approx(np.array(expected))


def test_fusion():
    p, table = np.random.default_rng(0).random((9, 4, 2)), [0, 0.5, 0.25, 1]
    expected = [fused_probabilities(row, table) for row in p]
    assert fused(p, [table] * 4, "choquet") == pytest.approx(np.array(expected))


def test_huge_values_do_not_overflow():
    assert score_shares([1e308, 1e308]) == (0.5, 0.5)
    assert interval_probabilities(0.0, [-1e308, 1e308], 1e308) == (0, 1, 0)
