import json

import numpy as np
import pytest

from choquet_ref._core.checks import InputError
from choquet_ref.classifiers.formats.model_json import model_from_json, model_to_json
from choquet_ref.classifiers.methods import fit
from choquet_ref.classifiers.prediction import predict
from choquet_ref.datasets.dataset import dataset
from choquet_ref.frm import RULE_METHODS
from tests.batch.test_rules import noisy_data
from tests.classifiers.rules.test_classifier import LINE, quick_fit

TEXT = model_to_json(fit(LINE, "card_ga", population=2, evaluations=3))


@pytest.mark.parametrize("method", RULE_METHODS)
def test_a_loaded_model_is_the_same(method):
    data = noisy_data(80)
    model = quick_fit(data, method, tnorm="minimum", fallback=1)
    loaded = model_from_json(model_to_json(model))
    assert loaded == model
    assert predict(loaded, data) == predict(model, data)
    assert model_to_json(loaded) == model_to_json(model)


@pytest.mark.parametrize("labels", [("1", 1), (False, True), (0.5, 2.0), ('é"\n', "</b>")])
def test_labels_keep_their_type(labels):
    loaded = model_from_json(model_to_json(fit(dataset([[0], [1]], labels), "max")))
    assert repr(predict(loaded, [[0], [1]])) == repr(labels)


def test_numpy_options_can_be_saved():
    model = fit(LINE, "owa", labels=np.int64(2), seed=np.uint8(1), weights=np.ones(2, np.float32))
    assert model_from_json(model_to_json(model)) == model


def with_value(path, value):
    document = parent = json.loads(TEXT)
    for key in path[:-1]:
        parent = parent[key]
    parent[path[-1]] = value
    return json.dumps(document)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "JSON is damaged"),
        (TEXT[: len(TEXT) // 2], "JSON is damaged"),
        (b"\x80\x04pickle", "JSON is damaged"),
        ("[" * 100_000, "JSON is damaged"),
        ("[]", "not a model"),
        (TEXT.replace('"rules":', '"roles":'), "roles|rules"),
        (with_value(["version"], 4), "version is 4"),
        (with_value(["kind"], "tree"), "kind"),
        (with_value(["method"], "mean"), "method"),
        (with_value(["classes"], ["a", "a"]), "'a' is listed 2 times"),
        (with_value(["exponents"], [1]), "exponents"),
        (with_value(["exponents", 0], 0), "exponent"),
        (with_value(["fallback"], 2), "fallback"),
        (with_value(["partitions"], []), "partitions"),
        (with_value(["partitions", 0, "low"], 5), "low <= high"),
        (with_value(["rules", 0, "weight"], float("nan")), "weight"),
        (with_value(["rules", 0, "weight"], 1.5), "weight of rule 1"),
        (with_value(["rules", 1, "consequent"], 2), "class of rule 2"),
        (with_value(["rules", 1, "antecedent"], [3]), "rule 2"),
        (with_value(["history", "rows", 0], [1]), "history row 0"),
        (with_value(["exponents", 0], 10**400), r"exponents\[0\] must be a finite"),
        (with_value(["rules", 0, "antecedent"], ["low"]), r"antecedent\[0\]"),
        (with_value(["integral"], "d_chocolate:root"), "integral must be one of"),
    ],
    ids=range(23),
)
def test_a_damaged_model_names_its_fault(text, message):
    with pytest.raises(InputError, match=message):
        model_from_json(text)


def paths(node, path=()):
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield (*path, key)
            yield from paths(node[key], (*path, key))


@pytest.mark.parametrize("junk", [None, "x", -1, 1e308, 10**30, True, [], {}, [[]]], ids=range(9))
def test_junk_in_any_field_is_refused_or_leaves_a_working_model(junk):
    for path in paths(json.loads(TEXT)):
        try:
            model = model_from_json(with_value(path, junk))
        except InputError:
            continue
        assert set(predict(model, LINE.x)) <= {*model.classes, None}, path
        assert str(model)
