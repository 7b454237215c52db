"""Nominal attributes and gaps in both classifiers (chapter 13)."""

import json
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from choquet_ref import (
    DataWarning,
    InputError,
    dataset,
    evaluate,
    explain,
    fit,
    model_from_json,
    model_to_json,
    predict,
)
from choquet_ref.classifiers.numeric_tables import hyperplane_table, rule_table, training_table
from choquet_ref.encoding import nominal_indicators, nominal_label, training_mean

pytestmark = pytest.mark.filterwarnings("ignore:.*taken as nominal")

ROWS = [["sand", 1], ["clay", 2], ["clay", None], [None, 9], ["loam", 8], ["clay", 0]] * 2
CLASSES = ["dry", "wet", "wet", "dry", "dry", "wet"] * 2
METHODS = {"max": {}, "card_ga": {"evaluations": 100}, "wmean": {}, "hyperplane": {"starts": 1}}


def soils(**options):
    return dataset(ROWS, CLASSES, attributes=["soil", "slope"], keep_incomplete=True, **options)


def random_table(rows=60):
    rng = np.random.default_rng(5)
    kinds, size = rng.integers(0, 4, (rows, 2)), rng.random(rows)
    y = np.where((kinds[:, 0] % 2 + size + rng.random(rows)) > 1.5, "u", "v")
    x = np.column_stack([np.array(list("abcd"), dtype=object)[kinds], size])
    x[rng.random(x.shape) < 0.15] = None
    return dataset(x, y, keep_incomplete=True)


def test_a_rule_names_its_value():
    text = str(fit(soils(), "max"))
    assert "if soil is clay and slope is low then wet" in text
    assert "soil: clay, loam, sand; a missing or any other value counts as clay" in text
    assert "slope: 3 labels from 0 to 9; if missing, 4" in text


def test_the_fills_are_worked_by_hand():
    assert fit(soils(), "max").fills == (0, (1 + 2 + 9 + 8 + 0) / 5)
    model = fit(soils(), "hyperplane", starts=1)
    assert model.columns == ("soil=clay", "soil=loam", "soil=sand", "slope")
    assert model.fills == (3 / 5, 1 / 5, 1 / 5, 4)
    assert explain(model, ["clay", 1]).importance.attributes == model.columns


def test_the_tables_are_those_of_the_definitions():
    data = training_table(random_table())
    cells = [[None if np.isnan(v) else v for v in column] for column in data.x.T.tolist()]
    kinds = [[v if v is None else int(v) for v in column] for column in cells[:2]]
    mean = float(training_mean([v if v is None else Fraction(v) for v in cells[2]]))
    sizes = [mean if v is None else v for v in cells[2]]
    labels = [[nominal_label(v, column) for v in column] for column in kinds]
    assert rule_table(data)[0].x == pytest.approx(np.array([*labels, sizes]).T, rel=1e-15)
    hot = [np.array([nominal_indicators(v, column) for v in column], float) for column in kinds]
    assert hyperplane_table(data)[0].x == pytest.approx(np.column_stack([*hot, sizes]), rel=1e-15)


@pytest.mark.parametrize("method", METHODS)
def test_no_result_hangs_on_the_declared_values(method):
    data = random_table()
    x = data.x.copy()
    x[:, :2] = 4 - x[:, :2]
    declared = ("never", "d", "c", "b", "a")
    other = replace(data, x=x, categories=(declared, declared, None))
    model = fit(data, method, **METHODS[method])
    assert fit(other, method, **METHODS[method]) == model
    assert predict(model, other) == predict(model, data)
    assert model_from_json(model_to_json(model)) == model


@pytest.mark.parametrize("declared", ["ba", "bca"])
@pytest.mark.parametrize("cells", [(0, 1), ("u", "v"), (0, None)], ids=str)
@pytest.mark.parametrize(
    "options",
    [
        {"method": "max", "fallback": "majority"},
        {"method": "ac", "learner": "farc_hd", "evaluations": 0},
        {"method": "hyperplane", "ridge": 1, "starts": 1},
    ],
    ids=["chi", "farc_hd", "hyperplane"],
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_every_method_keeps_the_declared_classes(options, cells, declared):
    rows = [[size, cell] for size in (0, 1) for cell in cells for _ in "ab"]
    data = dataset(rows, list("ab") * 4, classes=list(declared))
    model = fit(data, **options)
    assert model.classes == tuple(declared)
    if options["method"] != "hyperplane":  # each row comes with both classes, so all is tied
        assert set(predict(model, data)) == {"b"}


def test_each_fold_is_filled_from_its_own_training_rows():
    # Held out, the one "rare" row is of a value that is not known, so it counts as "common".
    rows = [["common"]] * 6 + [["other"]] * 3 + [["rare"]]
    result = evaluate(dataset(rows, list("aaaaaabbba")), "max", folds=10)
    assert (result.test, sorted({fold.rules for fold in result.folds})) == (100, [2, 3])


@pytest.mark.parametrize("method", ["max", "hyperplane"])
def test_a_value_not_met_in_training_counts_as_missing(method):
    model = fit(soils(), method, **METHODS[method])
    with pytest.warns(DataWarning, match="'peat' in 'soil'.*treated as missing"):
        assert explain(model, ["peat", 1]) == explain(model, [None, 1])


def test_a_gap_needs_a_model_that_keeps_incomplete_rows():
    model = fit(dataset([["a", 0], ["b", 1]], ["u", "v"], keep_incomplete=False), "max")
    with pytest.raises(InputError, match=r"x\[0, 1\] must be finite.*keep_incomplete"):
        predict(model, [["a", None]])


@pytest.mark.parametrize("method", ["max", "hyperplane"])
def test_a_column_with_no_training_value_is_constant(method):
    data = dataset([["a", 5, 0], ["b", 6, 1]] * 3, list("uvuvuv"), keep_incomplete=True)
    empty = replace(data, x=np.where([True, True, False], np.nan, data.x))
    model = fit(empty, method, **METHODS[method])
    assert predict(model, [["a", 9, 0], [None, -9, 1]]) == ("u", "v")


def test_options_speak_of_attributes_and_not_of_columns():
    model = fit(soils(), "hyperplane", subsets=[[1], ["soil", "slope"]], starts=1)
    assert model.subsets == ((3,), (0, 3), (1, 3), (2, 3))
    with pytest.raises(InputError, match="b needs 2 values"):
        fit(soils(), "hyperplane", b=[1, 1, 1, 1])


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("categories", [["a", "a", "b"], None], "categories of 'soil'"),
        ("categories", [[], None], "categories"),
        ("categories", [["a", "b"], None], "partition of 'soil'"),
        ("categories", [["a", "b", "c"]], "categories has 1"),
        ("fills", [], "fills needs 2"),
        ("fills", [3, 0], "fill of 'soil'"),
        ("fills", [0.5, 0], "fill of 'soil'"),
        ("fills", [0, 10**400], r"fills\[1\]"),
        ("exponents", [10**400, 1], r"exponents\[0\]"),
        ("keeps_incomplete", 1, "keeps_incomplete"),
    ],
)
def test_a_damaged_field_is_named(field, value, message):
    document = json.loads(model_to_json(fit(soils(), "max"))) | {field: value}
    with pytest.raises(InputError, match=message):
        model_from_json(json.dumps(document))


@pytest.mark.parametrize("method", ["max", "hyperplane"])
def test_rounding_noise_is_a_constant_column(method):
    signal = np.r_[np.linspace(0, 0.2, 20), np.linspace(0.8, 1, 20)]
    y = ["a"] * 20 + ["b"] * 20
    noisy = np.column_stack([np.where(signal < 0.5, 0.3, 0.1 + 0.2), signal])
    model = fit(dataset(noisy, y), method, **METHODS[method])
    constant = np.column_stack([np.full(40, 0.3), signal])
    assert model == fit(dataset(constant, y), method, **METHODS[method])
    assert list(predict(model, noisy.astype(np.float32))) == y


@pytest.mark.parametrize("ends", [(1e15, 1e15 + 1), (1e9, 1e9 + 1e-3), (1e-300, 2e-300)])
def test_a_narrow_column_is_not_noise(ends):
    rows = [[ends[0]], [ends[1]]]
    assert predict(fit(dataset(rows, ["a", "b"]), "max"), rows) == ("a", "b")


@pytest.mark.filterwarnings("error::choquet_ref.DataWarning")
def test_a_boolean_attribute_takes_0_and_1():
    data = dataset([["FALSE"], ["TRUE"], ["TRUE"]], ["no", "yes", "yes"], nominal=[0])
    assert predict(fit(data, "max"), np.array([[0.0], [1.0]])) == ("no", "yes")
