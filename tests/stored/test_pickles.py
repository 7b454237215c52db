"""Pickles that release 1.0.0 made under numpy 2, with its answers. They are never rewritten."""

import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from choquet_ref import (
    MobiusMeasure,
    Rule,
    fit,
    load_model,
    model_from_json,
    predict,
    read_old_pickle,
    save_model,
    shapley,
)

FOLDER = Path(__file__).parent / "v1" / "pickles"
EXPECTED = json.loads((FOLDER / "expected.json").read_bytes())
ROWS = EXPECTED["rows"]


def loaded(name):
    return read_old_pickle(FOLDER / f"{name}.pickle")


@pytest.mark.parametrize("name", EXPECTED["models"])
def test_a_model_predicts_the_same_and_is_that_of_its_file(name, tmp_path):
    expected = EXPECTED["models"][name]
    if name.endswith("estimator"):
        pytest.importorskip("sklearn")
        estimator = loaded(name)
        assert estimator.predict(ROWS).tolist() == expected["classes"]
        assert estimator.decision_function(ROWS) == pytest.approx(np.array(expected["scores"]))
        if name == "rule_estimator":  # it keeps what were the defaults when it was pickled
            assert (estimator.method, estimator.fallback) == ("card_ga", "majority")
            estimator.set_params(method=None, fallback=None)
        assert repr(estimator) == expected["repr"]  # which reads every parameter
        model = estimator.model_
    else:
        model = loaded(name)
    assert list(predict(model, ROWS)) == expected["classes"]
    save_model(model, tmp_path / "model.json")
    assert (
        load_model(tmp_path / "model.json")
        == model
        == model_from_json(json.dumps(expected["file"]))
    )


def test_a_data_set_gives_the_same_rules():
    assert fit(loaded("dataset"), "max", tnorm="hamacher:0").rules == tuple(
        Rule(rule.antecedent, rule.consequent, pytest.approx(rule.weight))
        for rule in loaded("rule_model").rules
    )


def test_a_mobius_measure():
    tenths = [Fraction(k, 10) for k in (3, 5, 2)]
    assert loaded("mobius_measure") == MobiusMeasure(2, ((0,), (1,), (0, 1)), tenths)
    assert shapley(loaded("mobius_measure")) == (Fraction(2, 5), Fraction(3, 5))
