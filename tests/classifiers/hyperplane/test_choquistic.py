"""The monotone classifier: its promise, its optimum, and what it asks of the user."""

import json
from dataclasses import replace

import numpy as np
import pytest

from choquet_ref import (
    InputError,
    ModelWarning,
    dataset,
    evaluate,
    explain,
    fit,
    is_fuzzy_measure,
    model_from_json,
    model_to_json,
    predict,
    predict_proba,
    predict_scores,
    read_dataset,
    tabulate,
)
from choquet_ref.classifiers.hyperplane.model import hyperplane_projections

NAMES, GRADES = ["price", "comfort", "safety"], ["poor", "fair", "good"]
SIGNS, UNITS = np.array([-1, 1, 1]), np.array([30_000, 10, 5])


def cars(rows=150, seed=0, missing=0.0):
    """Cheapness and comfort make up for each other, and comfort and safety do not."""
    rng = np.random.default_rng(seed)
    z = rng.random((rows, 3))
    merit = 0.6 * z[:, :2].max(axis=1) + 0.4 * z[:, 1:].min(axis=1)
    grades = np.array(GRADES)[np.digitize(merit + rng.logistic(size=rows) / 30, [0.45, 0.65])]
    x = np.where(rng.random(z.shape) < missing, np.nan, ((SIGNS < 0) + SIGNS * z) * UNITS)
    return dataset(x, grades, attributes=NAMES)


def fitted(data, **options):
    return fit(data, "choquistic", **{"minimise": ["price"], "class_order": GRADES} | options)


CARS = cars()
MODEL = fitted(CARS)


def test_a_known_measure_is_recovered():
    model = fitted(cars(6000))
    assert model.importance.shapley == pytest.approx([0.3, 0.5, 0.2], abs=0.02)
    assert model.importance.effects == pytest.approx(SIGNS * model.importance.shapley)
    joint = np.array(model.importance.joint_effects)
    assert joint[np.triu_indices(3, 1)] == pytest.approx([-0.6, 0, 0.4], abs=0.05)
    assert model.thresholds == pytest.approx([0.45, 0.65], abs=0.01)
    assert model.scale == pytest.approx(30, rel=0.07)
    assert is_fuzzy_measure(tabulate(model.measure))


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.filterwarnings("ignore::choquet_ref.ModelWarning")
def test_no_improvement_lowers_a_class_or_a_score(seed):
    rng, data = np.random.default_rng(seed), cars(60, seed, missing=0.1)
    if seed % 2:  # rows that follow no monotone rule
        data = replace(data, y=np.digitize(np.nan_to_num(data.x[:, 1]) % 4, [1, 2]))
    model = model_from_json(model_to_json(fitted(data, ridge=[None, 1e-4][seed // 4])))
    sizes = 10.0 ** rng.choice([0, 0, 0, 1, 8, 17, 100], (3000, 3))
    x = np.where(rng.random(sizes.shape) < 0.1, np.nan, rng.normal(0.5, 1, sizes.shape) * sizes)
    steps = 10.0 ** rng.choice([-16, -15, -1, 0, 18], x.shape) * (rng.random(x.shape) < 0.4)
    best_first = list(model.order[::-1])

    def results(rows):
        places = [GRADES.index(grade) for grade in predict(model, rows)]
        top_scores = predict_scores(model, rows)[:, best_first[0]]
        at_least = predict_proba(model, rows)[:, best_first].cumsum(axis=1)
        return np.c_[places, top_scores, hyperplane_projections(model, rows)], at_least

    (before, chances), (after, later) = results(x * UNITS), results((x + SIGNS * steps) * UNITS)
    assert (after >= before).all()
    assert (later >= chances - 1e-14).all()
    assert (after > before).any() or seed % 2


@pytest.mark.parametrize("seed", range(5))
def test_units_and_flipped_criteria_change_nothing(seed):
    rng, data, fresh = np.random.default_rng(seed), cars(80, seed, 0.05), 3 * cars(seed=9).x - 1
    factors = rng.choice([-1, 1], 3) * 10 ** rng.uniform(-6, 6, 3)
    offsets = factors * UNITS * rng.normal(size=3)
    other = dataset(data.x * factors + offsets, data.labels, attributes=NAMES)
    one, two = fitted(data), fitted(other, minimise=np.flatnonzero(SIGNS * factors < 0))
    assert two.coefficients == pytest.approx(one.coefficients, abs=1e-8)
    assert predict(two, fresh * factors + offsets) == predict(one, fresh)
    assert predict_proba(two, fresh * factors + offsets) == pytest.approx(predict_proba(one, fresh))


def test_neither_the_seed_nor_the_order_of_the_rows_matters():
    backwards = dataset(CARS.x[::-1], CARS.labels[::-1], attributes=NAMES)
    assert fitted(backwards, seed=5).coefficients == pytest.approx(MODEL.coefficients, abs=1e-9)


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_an_additive_fit_that_meets_no_bound_is_logistic_regression(class_weight):
    linear = pytest.importorskip("sklearn.linear_model")
    x, y = CARS.x / UNITS, np.array(CARS.labels) == "good"
    options = {"minimise": [0], "subsets": 1, "ridge": 1e-8, "class_weight": class_weight}
    peer = linear.LogisticRegression(C=1e9, class_weight=class_weight, tol=1e-10).fit(x, y)
    ours = predict_proba(fit(dataset(x, y), "choquistic", **options), x)
    assert ours == pytest.approx(peer.predict_proba(x), abs=1e-5)


def test_the_ridge_follows_the_evidence_for_interactions():
    rng = np.random.default_rng(0)
    x, noise = rng.random((400, 4)), rng.logistic(size=400)
    additive, joint = (
        fit(dataset(x, merit + noise > 0), "choquistic")
        for merit in (2 * x.sum(axis=1) - 4, 20 * x[:, :2].min(axis=1) - 6)
    )
    assert additive.ridge >= 10 > 1 >= joint.ridge
    again = fit(
        dataset(x, 20 * x[:, :2].min(axis=1) - 6 + noise > 0), "choquistic", ridge=joint.ridge
    )
    assert again.coefficients == pytest.approx(joint.coefficients, abs=1e-7)


@pytest.mark.parametrize("seed", range(6))
def test_a_few_rows_that_can_be_separated_do_not_pass_for_certainty(seed):
    model, fresh = fitted(cars(15, seed)), cars(300, 99)
    places = [model.classes.index(label) for label in fresh.labels]
    assert predict_proba(model, fresh)[range(300), places].min() > 1e-6


def test_equal_columns_under_the_weakest_ridge():
    x = np.c_[CARS.x[:, 1], CARS.x[:, 1]]
    model = fit(
        dataset(x, CARS.x[:, 2] + x[:, 0] > 8), "choquistic", ridge=1e-8, class_weight={False: 1e-6}
    )
    assert sum(model.importance.effects) == pytest.approx(1)


@pytest.mark.parametrize(
    "labels", [(2, 10), ("2", "10"), (-0.5, 0.25), (False, True), ("No", "YES"), ("FALSE", "TRUE")]
)
def test_a_plain_order_is_inferred(labels):
    data = dataset(CARS.x[:, 1:2], [labels[int(v > 5)] for v in CARS.x[:, 1]], classes=labels[::-1])
    assert predict(fit(data, "choquistic"), [[-100], [100]]) == labels


@pytest.mark.parametrize("labels", [("bad", "good"), ("1", "yes"), ("true", "yes"), ("1", "2+")])
def test_any_other_order_must_be_given(labels):
    with pytest.raises(InputError, match=r"worst to the best in class_order \(--class-order\)"):
        fit(dataset([[0], [5]], labels), "choquistic")


def test_a_contradicted_direction_is_pointed_out():
    with pytest.warns(ModelWarning, match="falls as 'price' rises; if less is better"):
        assert fitted(CARS, minimise=[]).importance.effects[0] < 0.05
    with pytest.warns(ModelWarning, match="rises with 'safety'; if more is better"):
        fitted(CARS, minimise=["price", "safety"])


def test_a_fit_that_explains_nothing_claims_no_importances():
    with pytest.warns(ModelWarning, match="from 'good' up to 'poor', rises with no improvement"):
        model = fitted(CARS, class_order=GRADES[::-1])
    assert model.importance.effects == (0, 0, 0)
    assert predict_proba(model, [[0, 0, 0]])[0] == pytest.approx(np.bincount(CARS.y) / 150)


def test_yes_is_more_than_no_and_other_nominal_values_are_refused():
    def with_column(values):
        rows = [[*row[:2], values[int(row[2] * len(values) / 5)]] for row in CARS.x.tolist()]
        return dataset(rows, CARS.labels, attributes=NAMES, nominal=["safety"])

    model, numeric = (
        fitted(with_column(["no", "Yes"])),
        fitted(replace(CARS, x=np.c_[CARS.x[:, :2], CARS.x[:, 2] > 2.5])),
    )
    found = predict_proba(model, [[9000, 8, answer] for answer in ("no", None, "Yes")])
    assert found == pytest.approx(predict_proba(numeric, [[9000, 8, v] for v in (0, None, 1)]))
    turned = fitted(with_column(["true", "false"]), minimise="price,safety")
    assert predict_proba(turned, [[9000, 8, "false"]])[0] == pytest.approx(found[2])
    for values in (["low", "high"], ["1", "2", "3"]):
        with pytest.raises(InputError, match=r"'safety' is nominal.*write them as numbers"):
            fitted(with_column(values))


def test_a_constant_or_empty_criterion_has_no_importance():
    x = np.c_[CARS.x, np.full(150, 7), np.full(150, np.nan)]
    model = fit(dataset(x, CARS.labels), "choquistic", minimise=[0, 3], class_order=GRADES)
    assert model.importance.effects == pytest.approx([*MODEL.importance.effects, 0, 0])


def test_listed_pairs_and_wide_tables():
    assert fitted(CARS, subsets=[["comfort", "price"]]).subsets == ((0,), (1,), (2,), (0, 1))
    x = np.random.default_rng(0).random((200, 45))
    model = fit(dataset(x, x[:, 7] > 0.5), "choquistic")
    assert (len(model.subsets), np.argmax(model.importance.effects)) == (45, 7)
    with pytest.raises(InputError, match="past the limit of 1,023"):
        fit(dataset(x, x[:, 7] > 0.5), "choquistic", subsets=2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"subsets": 3}, "at most two criteria interact"),
        ({"subsets": "screened"}, "subsets"),
        ({"minimise": ["cost"]}, "names 'cost', but the columns are"),
        ({"ridge": 0}, "ridge must be from"),
        ({"class_order": ["poor", "good"]}, "lacks the class 'fair'"),
        ({"b": [1, 1, 1]}, "has no option b"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(InputError, match=cause):
        fitted(CARS, **options)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (
            {"coefficients": [0.5, 0.9, 0.5, -0.3, -0.3, -0.3]},
            "'price' can lower the measure by 0.1",
        ),
        ({"coefficients": [0.6, 0.6, -0.2, 0, 0, 0]}, "'safety' can lower"),
        ({"subsets": [[0], [2, 1]], "coefficients": [2, -1]}, "must be monotone"),
        ({"subsets": [[0, 1, 2]], "coefficients": [1]}, "hold 1 or 2 columns"),
        ({"b": [1, 1, 1]}, "sign of each b"),
    ],
)
def test_a_file_that_is_not_monotone_is_refused(change, cause):
    with pytest.raises(InputError, match=f"damaged model: .*{cause}"):
        model_from_json(json.dumps(json.loads(model_to_json(MODEL)) | change))


def test_rounding_in_a_file_is_forgiven_and_does_no_harm():
    model = replace(MODEL, coefficients=(0.3, 0.5, 0.5, -0.1, -0.2, 0))
    low, high = (explain(model, [price, 1e300, 1e300]).projection for price in (0, -1e299))
    assert low == high == pytest.approx(0.5e299 + 0.5 * 2e299, rel=0.05)


def test_the_text_gives_directions_and_importances():
    assert "No improvement lowers the class" in str(MODEL)
    assert "but less is of price." in str(MODEL)
    assert f"{MODEL.importance.effects[0]:.4f}  price" in str(explain(MODEL, CARS.x[0]))


def test_the_right_directions_beat_the_wrong_ones_on_real_cars(shared):
    data = read_dataset(shared / "sorting" / "cev.csv")
    assert evaluate(data, "choquistic", folds=2, minimise=["c1", "c2"]).test > 83
    with pytest.warns(ModelWarning, match="falls as 'c1', 'c2' rise; if less"):
        assert evaluate(data, "choquistic", folds=2).test < 79


def test_a_fit_that_is_no_better_than_chance_says_so():
    """Each criterion goes with the class in 51 rows of 100."""
    rows = [[1, 1]] * 51 + [[0, 0]] * 49 + [[1, 1]] * 49 + [[0, 0]] * 51
    with pytest.warns(ModelWarning, match="no more than by chance"):
        fit(dataset(rows, [1] * 100 + [0] * 100), "choquistic")


def test_y_and_n_have_a_plain_order():
    model = fit(
        dataset([[i] for i in range(20)], ["Y"] * 10 + ["N"] * 10), "choquistic", minimise=[0]
    )
    assert predict(model, [[-5], [50]]) == ("Y", "N")


def test_no_other_method_passes_over_a_direction():
    estimators = pytest.importorskip("choquet_ref.sklearn")
    with pytest.raises(InputError, match="needs method choquistic"):
        estimators.ChoquetHyperplaneClassifier(minimise=[0]).fit(CARS.x, CARS.y)
    with pytest.raises(InputError, match="needs method choquistic"):
        fit(CARS, minimise=[0])
