"""Models of version 3 and a measure of version 2, with their answers. They are never rewritten."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest

from choquet_ref import load_model, predict, predict_proba
from choquet_ref.fitting import load_measure, score

FOLDER = Path(__file__).parent / "v3"
EXPECTED = json.loads((FOLDER / "expected.json").read_bytes())


@pytest.mark.parametrize("name", EXPECTED["models"])
def test_a_stored_model_and_its_pickle_answer_as_they_did(name):
    model, expected = load_model(FOLDER / f"{name}.json"), EXPECTED["models"][name]
    assert pickle.loads((FOLDER / f"{name}.pickle").read_bytes()) == model
    assert list(predict(model, EXPECTED["rows"])) == expected["classes"]
    frozen = np.array(expected["probabilities"])
    assert predict_proba(model, EXPECTED["rows"]) == pytest.approx(frozen, abs=1e-11)


def test_a_stored_measure_keeps_its_scales_and_its_line():
    found = load_measure(FOLDER / "measure.json")
    assert score(found, [[9000, 550], [20000, 210]]) == pytest.approx(EXPECTED["scores"])
