"""Users keep their model files, so v1/ is never rewritten. If a test fails, mend the code."""

import doctest
import json
import re
from pathlib import Path

import numpy as np
import pytest

from choquet_ref.classifiers.formats.model_json import load_model, model_from_json, model_to_json
from choquet_ref.classifiers.prediction import explain, predict
from tests.conftest import ROOT
from tests.stored.reader import classified, holds

FOLDER = Path(__file__).parent / "v1"
EXPECTED = json.loads((FOLDER / "expected.json").read_bytes())
ROWS, ANSWERS = EXPECTED["rows"], EXPECTED["models"]
SPEC = (ROOT / "spec" / "models.md").read_text(encoding="utf-8")


def document(name):
    return json.loads((FOLDER / name).read_bytes())


def assert_frozen(name, classes, values):
    assert repr(list(classes)) == repr(ANSWERS[name]["classes"])  # True is not 1
    assert np.array(values) == pytest.approx(np.array(ANSWERS[name]["values"]), 1e-11, 1e-14)


@pytest.mark.parametrize("name", ANSWERS)
def test_a_stored_model_predicts_as_it_always_did(name):
    model = load_model(FOLDER / name)
    reasons = [explain(model, row) for row in ROWS]
    is_rules = document(name)["kind"] == "rules"
    values = [why.scores if is_rules else [why.projection] for why in reasons]
    assert_frozen(name, predict(model, ROWS), values)


@pytest.mark.parametrize("name", ANSWERS)
def test_the_specification_gives_the_same(name):
    assert_frozen(name, *zip(*(classified(document(name), row) for row in ROWS), strict=True))


@pytest.mark.parametrize("name", ANSWERS)
def test_it_is_written_again_with_every_field(name):
    written = json.loads(model_to_json(load_model(FOLDER / name)))
    assert holds(written, document(name) | {"version": 3})


@pytest.mark.parametrize("kind", ["rules", "hyperplane"])
def test_the_specifications_example(kind):
    section = SPEC.split(f"## Kind `{kind}`")[1].split("\n## ")[0]
    text = re.search(r"```json\n(.*?)```", section, re.DOTALL)[1]
    names = {"model": model_from_json(text), "explain": explain, "predict": predict}
    session = doctest.DocTestParser().get_doctest(section, names, kind, "models.md", 0)
    assert tuple(doctest.DocTestRunner(verbose=False).run(session)) == (0, 2)
    for field in json.loads(text):
        assert f"`{field}`" in SPEC.split("## Versions")[0] + section
