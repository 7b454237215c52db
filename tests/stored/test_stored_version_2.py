"""As test_stored_models.py, for the files that need version 2. v2/ is never rewritten either."""

import json
from pathlib import Path

import numpy as np
import pytest

from choquet_ref import InputError, choquet_like, explain, load_model, model_to_json, predict
from choquet_ref.classifiers.prediction import predict_proba
from tests.stored import reader

pytestmark = pytest.mark.filterwarnings("ignore:not met in training")

FOLDER = Path(__file__).parent / "v2"
EXPECTED = json.loads((FOLDER / "expected.json").read_bytes())
pytestmark = pytest.mark.filterwarnings("ignore:the file is from an earlier release")


def einstein(a, b):
    return a * b / (2 - (a + b - a * b))


squared_steps = choquet_like(lambda previous, value, m: (value - previous) ** 2 * m)
FUNCTIONS = {"own-functions.json": {"tnorm": einstein, "integral": squared_steps}}


def document(name):
    return json.loads((FOLDER / name).read_bytes())


def stored(name):
    return load_model(FOLDER / name, **FUNCTIONS.get(name, {}))


def assert_frozen(name, classes, values):
    assert repr(list(classes)) == repr(EXPECTED[name]["classes"])  # True is not 1
    assert np.array(values) == pytest.approx(np.array(EXPECTED[name]["values"]), 1e-11, 1e-14)


@pytest.mark.parametrize("name", EXPECTED)
def test_a_stored_model_predicts_as_it_always_did(name):
    model, rows = stored(name), EXPECTED[name]["rows"]
    reasons = [explain(model, row) for row in rows]
    is_rules = document(name)["kind"] == "rules"
    values = [why.scores if is_rules else [why.projection] for why in reasons]
    assert_frozen(name, predict(model, rows), values)


@pytest.mark.parametrize("name", EXPECTED)
def test_the_specification_gives_the_same(name):
    model, functions = document(name), FUNCTIONS.get(name, {})
    found = [reader.classified(model, row, **functions) for row in EXPECTED[name]["rows"]]
    assert_frozen(name, *zip(*found, strict=True))


@pytest.mark.parametrize("name", [name for name in EXPECTED if document(name).get("scale")])
def test_stored_probabilities(name):
    rows, frozen = EXPECTED[name]["rows"], np.array(EXPECTED[name]["probabilities"])
    assert predict_proba(stored(name), rows) == pytest.approx(frozen, abs=1e-11)
    found = [reader.probabilities(document(name), row) for row in rows]
    assert np.array(found) == pytest.approx(frozen, abs=1e-14)


@pytest.mark.parametrize("name", EXPECTED)
def test_it_is_written_again_with_every_field(name):
    assert document(name)["version"] == 2
    written = json.loads(model_to_json(stored(name)))
    for role in FUNCTIONS.get(name, {}):
        assert written[role].pop("probes") == pytest.approx(document(name)[role]["probes"], 1e-12)
        written[role]["probes"] = document(name)[role]["probes"]
    assert reader.holds(written, document(name) | {"version": 3})


def test_a_stored_model_knows_its_functions():
    with pytest.raises(InputError, match="is not the tnorm 'einstein'"):
        load_model(FOLDER / "own-functions.json", tnorm=np.minimum, integral=squared_steps)


def test_every_file_has_expected_answers():
    assert {path.name for path in FOLDER.glob("*.json")} == {
        *EXPECTED,
        "expected.json",
        "case_digests.json",
    }
