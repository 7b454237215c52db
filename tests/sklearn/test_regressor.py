from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from sklearn.linear_model import LinearRegression
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

from choquet_ref import DataWarning, InputError, choquet, tabulate
from choquet_ref.fitting import fit_measure, score
from choquet_ref.sklearn import ChoquetRegressor

TABLE = [0, 0.1, 0.3, 0.7, 0.2, 0.25, 0.6, 1]
X = np.random.default_rng(0).random((60, 3))
Y = np.array([choquet(row, TABLE) for row in X.tolist()])
NOISE = np.random.default_rng(1).normal(size=60)


@pytest.mark.filterwarnings("ignore::choquet_ref.DataWarning")
@pytest.mark.parametrize("options", [{}, {"rescale": False}, {"scale": "range"}])
def test_check_estimator(options):
    check_estimator(ChoquetRegressor(**options), on_skip=None)
    check_dataframe_column_names_consistency("regressor", ChoquetRegressor(**options))


def test_units_and_costs_are_the_regressors_own_business():
    x = np.vstack([X, [0, 0, 0], [1, 1, 1]])
    frame = pd.DataFrame(x * [-900, 60, 1] + [1500, 30, 0], columns=["rent", "size", "view"])
    y = 20 + 50 * np.append(Y, [0, 1])
    with pytest.raises(InputError, match=r"different scales.*scale='range'"):
        ChoquetRegressor().fit(frame, y)
    with pytest.warns(DataWarning, match="falls as 'rent' rises"):
        ChoquetRegressor(scale="range").fit(frame, y)
    found = ChoquetRegressor(None, scale="range", minimise=["rent"]).fit(frame, y)
    assert tabulate(found.measure_) == pytest.approx(TABLE, abs=1e-6)
    assert found.predict(frame) == pytest.approx(y) == score(found.result_, frame)
    with pytest.warns(DataWarning, match=r"'size' holds .* far outside"):
        assert (found.predict(frame * [1, 100, 1]) > y).all()


@pytest.mark.parametrize(("a", "b", "shift"), [(0, 1, 0), (-5e6, 3e5, -7), (1e-6, 1e-6, 1000)])
def test_a_known_model_is_recovered_in_any_units(a, b, shift):
    found = ChoquetRegressor(None).fit(X + shift, a + b * (Y + shift))
    assert tabulate(found.measure_) == pytest.approx(TABLE, abs=1e-6)
    assert found.slope_ == pytest.approx(b, rel=1e-6)
    assert (found.predict(X + shift) - a) / b - shift == pytest.approx(Y, abs=1e-6)


def test_without_rescaling_it_is_fit_measure():
    found = ChoquetRegressor(rescale=False).fit(X, Y + NOISE / 10)
    assert (found.predict(X) == score(fit_measure(X, Y + NOISE / 10, k=2), X)).all()


@pytest.mark.parametrize("units", [(1, 1, 1), (1e-3, 1, 1), (1, 1e3, 1), (1, 1e6, 100)])
def test_an_additive_measure_gives_least_squares_with_positive_coefficients(units):
    y = X @ [3, -1, 0.5] + NOISE / 5
    peer = LinearRegression(positive=True).fit(X * units, y)
    found = ChoquetRegressor(1, scale="none").fit(X * units, y)
    assert found.predict(X * units) == pytest.approx(peer.predict(X * units), abs=1e-5)


@pytest.mark.parametrize("unit", [1e8, 1e12])
def test_a_fit_that_rounding_would_spoil_is_refused(unit):
    with pytest.raises(InputError, match="bring them to one scale"):
        ChoquetRegressor(1, scale="none").fit(X * [1, unit, 1], X @ [3, -1, 0.5] + NOISE / 5)


def test_a_second_solver_finds_the_same_predictions():
    y, pairs = 4 * Y - X[:, 0] + NOISE / 3, list(combinations(range(3), 2))
    terms = np.column_stack([np.ones(60), X, *(X[:, pair].min(axis=1) for pair in pairs)])
    gains = [
        [0, *np.eye(3)[i], *(i in pair and on for pair, on in zip(pairs, chosen, strict=True))]
        for i, chosen in product(range(3), product([0, 1], repeat=3))
    ]
    gains = np.unique(gains, axis=0)
    peer = minimize(
        lambda c: np.mean((terms @ c - y) ** 2),
        np.zeros(7),
        constraints={"type": "ineq", "fun": lambda c: gains @ c},
        tol=1e-14,
    )
    assert (gains @ peer.x).min() < 1e-9  # monotonicity matters here
    assert ChoquetRegressor().fit(X, y).predict(X) == pytest.approx(terms @ peer.x, abs=1e-5)


@pytest.mark.parametrize("y", [-X.sum(axis=1), np.full(60, 7.0)])
def test_a_target_that_never_rises_gets_its_mean(y):
    with pytest.warns(DataWarning) as doubts:
        found = ChoquetRegressor(1).fit(X, y)
    assert "explains nothing" in str(doubts[-1].message)
    assert "minimise" in str(doubts[-1].message)
    assert found.result_ is None
    assert (found.slope_, found.intercept_) == (0, pytest.approx(y.mean()))


def test_one_column_is_a_line():
    found = ChoquetRegressor().fit([[0], [1], [2]], [1, 2, 6])
    assert (found.intercept_, found.slope_) == pytest.approx((0.5, 2.5))
    cost = ChoquetRegressor(minimise=[0]).fit([[2], [1], [0]], [1, 2, 6])
    assert cost.predict([[2], [0]]) == pytest.approx([0.5, 5.5])


def test_subsets_and_results_use_the_names_of_a_frame():
    frame = pd.DataFrame(X, columns=["rent", "size", "view"])
    found = ChoquetRegressor(subsets=[["rent"], ["size", "view"]]).fit(frame, Y)
    assert found.measure_.subsets == ((0,), (1, 2))
    assert found.result_.criteria == ("rent", "size", "view")
    with pytest.raises(InputError, match="noise"):
        ChoquetRegressor(subsets=[["noise"]]).fit(frame, Y)
