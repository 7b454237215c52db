"""The fields that version 3 adds, on the specification's examples."""

import json
import pickle
import re
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from choquet_ref import (
    Fingerprint,
    InputError,
    Partition,
    fit,
    memberships,
    model_from_json,
    model_to_json,
    predict,
    span_membership,
)
from tests.classifiers.rules.test_classifier import LINE
from tests.conftest import ROOT

SECTION = (ROOT / "spec" / "models.md").read_text(encoding="utf-8").split("## Version 3")[1]
SPARSE, CHOQUISTIC = map(json.loads, re.findall(r"```json(.*?)```", SECTION, re.DOTALL))
PUBLISHED = json.loads(model_to_json(fit(LINE, "max")))
UNEVEN = Partition(0, 100, 4, peaks=(0, 1, 10, 100))


def loaded(document):
    return model_from_json(json.dumps(document))


def changed(document, field, **change):
    return document | {field: [document[field][0] | change, *document[field][1:]]}


@pytest.mark.parametrize("document", [SPARSE, CHOQUISTIC])
def test_every_field_survives_a_file_and_a_pickle(document):
    assert json.loads(model_to_json(pickle.loads(pickle.dumps(loaded(document))))) == document


def test_spans_are_shown_in_words():
    text = str(loaded(SPARSE))
    assert "if age is at least 35 (partly if above 20) then ill" in text
    assert "if age is at most 35 (partly if below 90) then well" in text


def test_a_cost_lowers_the_class():
    assert predict(loaded(CHOQUISTIC), [[10, 9], [90, 9]]) == ("buy", "pass")


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (SPARSE | {"constants": [1]}, "constants"),
        (SPARSE | {"tnorm": "product"}, "minimum"),
        (SPARSE | {"fallback": 0}, "fallback"),
        (SPARSE | {"decimal": ";"}, "decimal"),
        (SPARSE | {"missing": [-999]}, "missing"),
        (SPARSE | {"version": 2}, "is not a field"),
        (changed(SPARSE, "rules", weight=-1), "weights"),
        (changed(SPARSE, "rules", last_labels=[0]), "span"),
        (changed(SPARSE, "rules", last_labels=[3]), "span"),
        (changed(SPARSE, "rules", last_labels=[None]), "span"),
        (changed(SPARSE, "partitions", peaks=[20, 90, 90]), "peaks"),
        (changed(SPARSE, "partitions", peaks=[20, 90]), "peaks"),
        (PUBLISHED | {"constants": [0, 0]}, "max has no constants"),
        (changed(PUBLISHED, "rules", last_labels=[2]), "max has no constants, last_labels"),
        (CHOQUISTIC | {"directions": [1, 1]}, "directions"),
        (CHOQUISTIC | {"directions": []}, "directions"),
        (CHOQUISTIC | {"method": "hyperplane"}, "directions"),
    ],
)
def test_a_broken_rule_is_named(document, words):
    with pytest.raises(InputError, match=words):
        loaded(document)


def test_a_fingerprint_tells_apart_functions_that_agree_on_the_probes():
    def other(a, b):
        return np.minimum(a, b) * (a > 0.01)

    model = fit(LINE, "max", tnorm=np.fmin)
    model = replace(model, fingerprints=(Fingerprint("tnorm", ((0.005, 0.5),), (0.005,)),))
    assert model_from_json(model_to_json(model), tnorm=np.fmin) == model
    with pytest.raises(InputError, match=r"at \(0.005, 0.5\) it gives 0.0, not 0.005"):
        model_from_json(model_to_json(model), tnorm=other)


def test_uneven_labels():
    assert memberships(4, UNEVEN) == (0, Fraction(2, 3), Fraction(1, 3), 0)
    assert [memberships(x, UNEVEN).index(1) for x in (-5, 0, 1, 10, 100, 200)] == [0, 0, 1, 2, 3, 3]


@pytest.mark.parametrize("x", [-1, 0.25, 1, 4, 10, 55, 101])
def test_at_least_and_at_most_are_ramps(x):
    assert span_membership(x, UNEVEN, 2, 3) == pytest.approx(np.interp(x, [1, 10], [0, 1]))
    assert span_membership(x, UNEVEN, 0, 2) == pytest.approx(np.interp(x, [10, 100], [1, 0]))
