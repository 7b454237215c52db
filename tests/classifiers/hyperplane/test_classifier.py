"""Both methods through `fit`, `predict`, `explain` and model files."""

import json
import math
import warnings
from dataclasses import replace
from itertools import combinations
from statistics import median

import numpy as np
import pytest

from choquet_ref._core.checks import InputError
from choquet_ref.classifiers.formats.model_json import model_from_json, model_to_json
from choquet_ref.classifiers.hyperplane.ga import FlatProjectionWarning
from choquet_ref.classifiers.hyperplane.ladder import WEAKEST_RIDGE
from choquet_ref.classifiers.hyperplane.model import HYPERPLANE_METHODS, HyperplaneModel
from choquet_ref.classifiers.methods import fit
from choquet_ref.classifiers.prediction import class_indices, explain, predict
from choquet_ref.datasets import read_dataset
from choquet_ref.datasets.dataset import dataset, select_rows
from choquet_ref.experiments.cross_validation import evaluate
from choquet_ref.experiments.papers.hyperplane_runs import (
    SCENARIOS,
    boundary_sample,
    random_boundary,
)
from choquet_ref.hyperplane import interval_class, penalised_distance, projection
from choquet_ref.indices import interaction_indices, shapley
from choquet_ref.properties import is_regular, signed_table

pytestmark = pytest.mark.filterwarnings("ignore:hyperplane_ga ended on")
both_methods = pytest.mark.parametrize("method", HYPERPLANE_METHODS)

QUICK = {"hyperplane_ga": {"generations": 40}, "hyperplane": {"starts": 2, "ridge": 0.1}}
FIXED = {"a": (0, 0), "b": (1, 1)}
A, B = (boundary_sample(SCENARIOS[name]) for name in "ab")


def three_bands(rows=90):
    x = np.random.default_rng(0).random((rows, 3))
    bands = np.digitize(x[:, 0] + x[:, 1:].min(axis=1), [0.6, 1.0])
    return dataset(x * [1, 50, 1e-3] + [0, -7, 3], np.array(["low", "mid", "high"])[bands])


BANDS = three_bands()
BY_HAND = HyperplaneModel(
    method="hyperplane",
    attributes=("u", "v"),
    classes=("no", "unseen", "yes"),
    target="class",
    ranges=((0.0, 4.0), (10.0, 12.0)),
    a=(0.0, 0.5),
    b=(1.0, -0.5),
    subsets=((0,), (0, 1)),
    coefficients=(0.25, 0.75),
    order=(2, 0),
    thresholds=(0.3125,),
)


def errors(model, data):
    return int((class_indices(model, data) != data.y).sum())


def quick(data, method, **options):
    return fit(data, method, **(QUICK[method] | options))


@pytest.fixture(scope="module", params=HYPERPLANE_METHODS)
def model(request):
    return quick(BANDS, request.param, subsets=3 if request.param == "hyperplane" else None)


def test_a_model_worked_by_hand():
    # The rows project to 0.3125, 0.25 and, as nothing is clamped, 0.875.
    assert predict(BY_HAND, [[2, 11], [1, 11], [8, 10]]) == ("no", "yes", "no")
    why = explain(BY_HAND, [2, 11])
    assert (why.prediction, why.projection, why.inputs) == ("no", 0.3125, (0.5, 0.25))
    assert why.importance.shapley == (0.625, 0.375)
    assert why.importance.interactions == ((0, 0.75), (0.75, 0))
    for line in ("no if 0.3125 <= projection", "0.4375  u", "0.3750  {u, v}"):
        assert line in str(why)
    assert "1.0000     0.7500  {u, v}" in str(BY_HAND)
    with pytest.raises(InputError, match=r"u = 1e\+300 is so far outside"):
        predict(replace(BY_HAND, b=(1e50, 1.0)), [[1e300, 11]])


def test_a_fitted_model_is_normalised_and_predicts_by_the_definitions(model):
    assert is_regular(model.measure)
    assert (min(model.a), max(map(abs, model.b))) == (0, 1)
    f = (BANDS.x - BANDS.x.min(axis=0)) / np.ptp(BANDS.x, axis=0)
    y = [projection(row, model.measure, model.a, model.b) for row in f]
    places = [interval_class(value, model.thresholds) for value in y]
    assert predict(model, BANDS) == tuple(model.classes[model.order[i]] for i in places)
    assert model.classes[model.order[1]] == "mid"
    assert errors(model, BANDS) < 90 - np.bincount(BANDS.y).max()


def test_importance_is_that_of_the_whole_table(model):
    table, found = signed_table(model.measure), model.importance
    assert found.shapley == pytest.approx(shapley(table))
    for i, j in combinations(range(3), 2):
        expected = interaction_indices(table)[2**i + 2**j]
        assert found.interactions[i][j] == found.interactions[j][i] == pytest.approx(expected)


def test_a_model_survives_json(model):
    assert model_from_json(model_to_json(model)) == model


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("a", [0], "a has 1"),
        ("b", [1, math.nan], r"b\[1\]"),
        ("subsets", [[0], [2]], "element of a subset"),
        ("coefficients", [1, 1e300], "coefficients"),
        ("order", [0, 0], "distinct classes"),
        ("order", [0, 3], "a class in order"),
        ("thresholds", [1, 0], "ascend"),
        ("ranges", [[0, 1], [1, 0]], "range of v"),
        ("method", "card", "method"),
        ("ridge", -1, "ridge"),
    ],
)
def test_a_damaged_model_is_refused(field, value, cause):
    with pytest.raises(InputError, match=f"damaged model: .*{cause}"):
        model_from_json(json.dumps(json.loads(model_to_json(BY_HAND)) | {field: value}))


@both_methods
def test_the_seed_decides_the_model(method):
    first, again, other = (quick(B, method, seed=seed) for seed in (1, 1, 2))
    assert first == again != other


@both_methods
def test_a_constant_column_and_a_class_with_no_rows(method):
    x = np.c_[A.x[:, 1], np.full(200, 7.0)]
    data = dataset(x, np.where(x[:, 0] > 0.4, "up", "down"), classes=["up", "none", "down"])
    found = quick(data, method)
    assert errors(found, data) <= 5
    assert predict(found, x + np.array([0, 100])) == predict(found, x)


@both_methods
def test_rows_that_are_all_alike(method):
    data = dataset([[1, 2]] * 5, list("aabbb"))
    assert len(set(predict(quick(data, method), [[1, 2], [5, 0]]))) == 1


@both_methods
def test_class_order_and_named_subsets(method):
    order = ["high", "mid", "low"]
    found = quick(BANDS, method, class_order=order, subsets=[["x1"], ["x3", 1]])
    assert [found.classes[k] for k in found.order] == order
    assert found.subsets == ((0,), (1, 2))


@both_methods
def test_fixed_a_and_b_change_only_by_normalising(method):
    found = quick(B, method, a=[0.2, 0.85], b=[0.85, -0.6])
    assert found.a == pytest.approx([0, 0.65 / 0.85])
    assert found.b == pytest.approx([1, -0.6 / 0.85])
    assert quick(B, method, b=[4, -2]).b == pytest.approx([1, -0.5])
    assert quick(B, method, a=[3, 3]).a == pytest.approx([0, 0])


@pytest.mark.parametrize("fixed", [{"a": (0, 0)}, {"b": (1, 1)}, FIXED])
def test_the_logistic_fit_learns_what_is_left_free(fixed):
    assert errors(fit(A, "hyperplane", ridge=1e-3, **fixed), A) <= 3


@both_methods
def test_thirty_attributes_need_a_sparse_measure(method):
    x = np.random.default_rng(1).random((150, 30))
    data = dataset(x, x[:, [0, 29]].min(axis=1) > 0.3)
    with pytest.raises(InputError, match=r"full table over 30 .* use subsets=2"):
        fit(data, method, subsets=None)
    found = fit(data, method, subsets=[[0, 29]])
    assert found.importance.shapley[1:29] == (0,) * 28
    assert errors(found, data) <= 15


def test_the_history_has_the_columns_of_tables_1_and_2():
    found = fit(A, "hyperplane_ga", **FIXED)
    last = dict(zip(found.history.columns, found.history.rows[-1], strict=True))
    counts = ["generation", "correct A", "correct A'"]
    assert list(last) == [*counts, "mu1", "mu2", "mu1_2", "B", "a1", "a2", "b1", "b2", "D"]
    assert last["correct A"] + last["correct A'"] == 200 - errors(found, A)
    mu = [0, last["mu1"], last["mu2"], last["mu1_2"]]
    f = (A.x - A.x.min(axis=0)) / np.ptp(A.x, axis=0)
    upper, lower = ([projection(row, mu, **FIXED) for row in f[A.y == k]] for k in (1, 0))
    c = len(upper) - len(lower) + 1
    assert last["D"] == pytest.approx(penalised_distance(upper, lower, last["B"], mu, c))
    gains = np.diff(found.history.column("D"))
    tolerance = 1e-4 * np.linalg.norm(f[A.y == 1].mean(axis=0) - f[A.y == 0].mean(axis=0))
    assert gains.min() >= 0
    assert gains[-10:].max() < tolerance <= gains[-11]


def test_the_search_options_take_effect():
    def history(**options):
        return fit(B, "hyperplane_ga", **({"generations": 3} | options)).history

    assert history().column("generation") == (0, 1, 2, 3)
    assert set(history(bits=1).column("mu1")) <= {-1, 0}
    assert history(population=10) != history()
    best = [[history(seed=s, restarts=r).column("D")[-1] for r in (1, 2, 5)] for s in range(4)]
    assert np.diff(best).min() >= 0 < np.diff(best).max()
    assert len(history(generations=99, patience=1).rows) < len(history(generations=99).rows)


def test_the_search_needs_its_penalty():
    samples = [boundary_sample(SCENARIOS["a"], seed) for seed in range(7)]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert median(errors(fit(d, "hyperplane_ga", **FIXED), d) for d in samples) <= 2
    with pytest.warns(FlatProjectionWarning, match="no better than naming the largest class"):
        fit(A, "hyperplane_ga", penalty=1, **FIXED)


def test_equal_classes_still_get_a_threshold():
    data = dataset(np.arange(20.0)[:, None], [0] * 10 + [1] * 10)
    assert errors(fit(data, "hyperplane_ga"), data) <= 1


def test_the_search_warns_of_a_flat_projection_on_noise():
    with pytest.warns(FlatProjectionWarning, match="flat projection") as caught:
        fit(dataset(A.x, np.arange(200) % 4 == 0), "hyperplane_ga")
    assert caught[0].filename == __file__


@pytest.mark.parametrize("data", [A, B])
def test_the_weakest_ridge_separates_the_scenarios(data):
    assert errors(fit(data, "hyperplane", ridge=WEAKEST_RIDGE), data) == 0


def test_the_default_fit_generalises():
    wrong = [
        errors(fit(boundary_sample(boundary), "hyperplane"), boundary_sample(boundary, 1, 2000))
        for boundary in (*SCENARIOS.values(), random_boundary(0), random_boundary(1))
    ]
    assert np.mean(wrong) <= 0.03 * 2000


def test_the_ridge_follows_the_noise_and_can_be_given_back():
    noise = dataset(B.x, (B.x[:, 0] > 0.5) ^ (np.arange(200) % 4 == 0))
    noisy, clean = (fit(data, "hyperplane", starts=2) for data in (noise, B))
    assert noisy.ridge >= 1 > 0.01 > clean.ridge
    assert fit(noise, "hyperplane", starts=2, ridge=noisy.ridge) == noisy


def test_iris(shared):
    iris = read_dataset(shared / "data" / "iris.dat")
    assert evaluate(iris, "hyperplane").test >= 95
    assert errors(fit(iris, "hyperplane_ga", subsets=2, population=800, generations=50), iris) <= 8


@pytest.mark.parametrize(
    ("method", "options", "cause"),
    [
        ("hyperplane", {"ridge": 0}, "ridge must be from 1e-08"),
        ("hyperplane", {"ridge": math.nan}, "ridge"),
        ("hyperplane", {"starts": 0}, "starts"),
        ("hyperplane", {"penalty": 2}, "has no option penalty"),
        ("hyperplane", {"subsets": 0}, "subsets"),
        ("hyperplane", {"subsets": True}, "subsets"),
        ("hyperplane", {"subsets": [0, 1]}, "list of attributes"),
        ("hyperplane", {"subsets": [["x9"]]}, "no attribute is 'x9'"),
        ("hyperplane", {"class_order": ["A"]}, "lacks the class"),
        ("hyperplane", {"class_order": ["A", "Z"]}, "'Z' is not in"),
        ("hyperplane_ga", {"a": [0]}, "a needs 2 values"),
        ("hyperplane_ga", {"b": [0, 0]}, "flat"),
        ("hyperplane_ga", {"penalty": 0.5}, "penalty must be from 1 to"),
        ("hyperplane_ga", {"penalty": 1e300}, "penalty"),
        ("hyperplane_ga", {"restarts": 0}, "restarts"),
        ("hyperplane_ga", {"population": 10**9}, "past the limit"),
    ],
)
def test_bad_options_are_named(method, options, cause):
    with pytest.raises(InputError, match=cause):
        fit(A, method, **options)


@both_methods
def test_one_class_or_too_many(method):
    with pytest.raises(InputError, match="only one class"):
        fit(select_rows(A, A.y == 0), method)
    with pytest.raises(InputError, match="200 classes"):
        fit(dataset(A.x, range(200)), method)
