"""The measure that `hyperplane` chooses for many attributes."""

import numpy as np
import pytest

from choquet_ref import InputError, dataset, fit, predict
from choquet_ref.classifiers.hyperplane import screening
from choquet_ref.classifiers.hyperplane.logistic import LogisticOptions, _settled
from choquet_ref.classifiers.hyperplane.model import measure_name
from choquet_ref.measures import k_additive_subsets

X = np.random.default_rng(5).normal(size=(1400, 60))
CORNER = np.minimum(X[:, 7], -X[:, 19]) + X[:, 2] / 2 > -0.5


def fitted(n, y, rows=400, **options):
    return fit(dataset(X[:rows, :n], y[:rows]), "hyperplane", **options)


def fresh_accuracy(model, y):
    return np.mean(predict(model, X[400:, : len(model.a)]) == y[400:])


def pairs_of(model):
    return [subset for subset in model.subsets if len(subset) == 2]


def test_the_default_finds_one_pair_among_sixty_attributes_and_turns_it_round():
    model = fitted(60, CORNER)
    assert (7, 19) in pairs_of(model)
    assert len(pairs_of(model)) <= 5
    assert model.b[7] * model.b[19] < 0
    assert fresh_accuracy(model, CORNER) > 0.93


@pytest.mark.parametrize("signal", [0, 1])
def test_no_pair_is_taken_by_chance(signal):
    assert pairs_of(fitted(30, signal * X[:, :5].sum(axis=1) + X[:, 59] > 0)) == []


def test_many_weak_pairs_are_taken_up_to_the_limit(monkeypatch):
    monkeypatch.setattr(screening, "MAX_PAIRS", 40)
    y = np.arange(1400) % 2
    x = X[:, :20] * (1 + y[:, None])  # one class is a shell round the other
    model = fit(dataset(x[:400], y[:400]), "hyperplane")
    assert len(pairs_of(model)) == 40
    assert np.mean(predict(model, x[400:]) == y[400:]) > 0.85


def test_the_widest_table_with_nominal_columns():
    rng = np.random.default_rng(0)
    cells = rng.permuted(np.tile(np.array(list("abcd")), (125, 10)), axis=1).T
    data = dataset(cells.tolist(), cells[:, 3] == "b", nominal=range(125))
    model = fit(data, "hyperplane")
    assert len(model.columns) == 500
    assert model.columns[np.abs(model.coefficients).argmax()] == "x4=b"


def test_the_default_depends_only_on_the_width():
    y, quick = X[:, 0] > 0, {"ridge": 1000, "starts": 1}
    assert fitted(2, y, 40, ridge=1000) == fitted(2, y, 40, ridge=1000, subsets=2, starts=8)
    assert _settled(LogisticOptions(), 19).subsets == 2
    assert fitted(20, y, 40) == fitted(20, y, 40, subsets="screened")
    for steering in ({"ridge": 10}, {"starts": 1}, {"b": np.ones(30)}):
        assert _settled(LogisticOptions(**steering), 30).subsets == "screened"
    assert fitted(30, CORNER, ridge=10).subsets == fitted(30, CORNER).subsets
    assert fitted(45, y, 40, **quick) == fitted(45, y, 40, subsets="screened", **quick)
    with pytest.raises(InputError, match=r"subsets .*screened"):
        fitted(2, y, subsets="pairs")


def test_a_ridge_changes_the_fit_but_not_the_pairs():
    chosen = fitted(20, CORNER, 200)
    same, strong = (
        fitted(20, CORNER, 200, subsets="screened", ridge=ridge) for ridge in (chosen.ridge, 1e4)
    )
    assert same == chosen
    assert (strong.subsets, strong.ridge) == (chosen.subsets, 1e4)
    assert abs(strong.coefficients[-1]) < abs(chosen.coefficients[-1]) / 10


def test_fixed_values_stay_fixed():
    b = np.where(np.arange(50) == 19, -1.0, 1.0)
    model = fitted(50, CORNER, b=b)
    assert model.b == pytest.approx(b)
    assert (7, 19) in pairs_of(model)
    assert fitted(50, CORNER, a=np.ones(50)).a == pytest.approx(np.zeros(50))


def test_the_order_in_which_two_classes_are_declared_does_not_matter():
    y = np.where(CORNER, "p", "q")[:200]
    one, other = (
        fit(dataset(X[:200, :20], y, classes=list(c)), "hyperplane") for c in ("pq", "qp")
    )
    assert one.coefficients == pytest.approx([-m for m in other.coefficients])


def test_a_score_is_the_gain_in_a_regression_of_ones_on_the_rows_gradients():
    z, slopes, candidates = X[:50, :4].T + 0.3, X[:50, 4], screening.all_pairs(4)

    def explained(*columns):
        design = np.column_stack(columns) * slopes[:, None]
        return 50 - np.linalg.lstsq(design, np.ones(50), rcond=None)[1][0]

    expected = [
        explained(np.ones(50), z[i], z[j], np.minimum(z[i], sign * z[j]))
        - explained(np.ones(50), z[i], z[j])
        for i, j, sign in candidates
    ]
    assert len(expected) == 12
    assert screening.score_statistics(z, slopes, candidates) == pytest.approx(expected, rel=1e-6)


def test_a_gap_that_is_linear_scores_nothing():
    indicator = (X[:50, 0] > 0) * 1.0
    z = np.array([indicator, 1 - indicator, indicator, np.zeros(50)])
    assert screening.score_statistics(z, X[:50, 1], screening.all_pairs(4)).max() < 1e-9


def test_many_pairs_are_judged_on_a_seeded_sample_of_the_rows():
    few, many = screening.all_pairs(20), screening.all_pairs(200)
    assert screening.sampled_rows(5000, few, 0).tolist() == list(range(5000))
    one, other = (set(screening.sampled_rows(5000, many, seed).tolist()) for seed in (0, 1))
    assert len(one) == len(other) == 2000 > len(one & other)


@pytest.mark.parametrize(
    ("subsets", "name"),
    [
        (k_additive_subsets(4, 1), "additive"),
        (k_additive_subsets(4, 3), "3-additive"),
        (k_additive_subsets(4, 2)[:6], "additive plus 2 of the 6 pairs"),
        (k_additive_subsets(4, 2)[1:], "on 9 listed subsets"),
        ([(0, 1)], "on 1 listed subset"),
    ],
)
def test_a_measure_is_named(subsets, name):
    assert measure_name(4, subsets) == name
