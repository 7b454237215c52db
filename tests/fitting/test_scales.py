"""Units, directions, and scores on a scale of their own."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize

from choquet_ref import DataWarning, InputError, batch, shapley, tabulate
from choquet_ref.fitting import (
    ConflictError,
    fit_measure,
    necessary_preferences,
    rank,
    score,
    shapley_ranges,
)
from tests.fitting.peer import Peer

pytestmark = pytest.mark.filterwarnings("ignore::choquet_ref.DataWarning")
SEEDS = st.integers(0, 2**32)
FEW = settings(max_examples=25)


def judged(seed, count=30, n=3):
    """A generator, rows from 0 to 1, their integrals, and the measure."""
    random, truth = np.random.default_rng(seed), batch.random_measure(n, seed)
    x = random.random((count, n))
    return random, x, batch.choquet(x, truth), truth


@FEW
@given(SEEDS, st.sampled_from(["scores", "preferences"]))
def test_no_unit_or_flip_changes_a_ranking(seed, kind):
    random, x, y, _ = judged(seed)
    y += random.normal(size=30) / 20
    pairs = [(i, i + 1)[:: 1 if y[i] > y[i + 1] else -1] for i in range(12)]
    asked = {"y": 40 * y} if kind == "scores" else {"preferences": pairs, "relax": True}
    units = random.choice([-1, 1], 3) * 10.0 ** random.integers(-6, 7, 3)
    shifts, new = random.normal(size=3) * 10, np.vstack([x, random.uniform(-1, 2, (20, 3))])
    plain = fit_measure(x, scale="range", **asked)
    costs = np.flatnonzero(units < 0).tolist()
    other = fit_measure((x + shifts) * units, scale="range", minimise=costs, **asked)
    assert score(other, (new + shifts) * units) == pytest.approx(score(plain, new), abs=1e-6)
    assert rank(other, (new + shifts) * units).tolist() == rank(plain, new).tolist()


@FEW
@given(SEEDS, st.sampled_from(["range", "none"]))
def test_no_improvement_lowers_a_score_even_outside_the_ranges(seed, scale):
    random, x, y, _ = judged(seed)
    directions = np.array([1, -1, 1])
    found = fit_measure(
        x * directions, y + random.normal(size=30) / 10, scale=scale, minimise=["x2"], rescale=True
    )
    before = random.uniform(-1.5, 1.5, (200, 3))
    after = before + random.random((200, 3)) * random.integers(2, size=(200, 3))
    assert (score(found, after * directions) >= score(found, before * directions) - 1e-9).all()


@FEW
@given(SEEDS, st.sampled_from([1e-6, 0.4, 0.98, 1, 10, 1e6]), st.sampled_from([-30, 0, 0.01, 500]))
def test_a_measure_is_recovered_from_scores_on_any_rising_line(seed, slope, shift):
    _, x, y, truth = judged(seed, 80)
    found = fit_measure(x, slope * (y + shift))
    assert tabulate(found.measure) == pytest.approx(truth, abs=1e-6)
    assert score(found, x) / slope - shift == pytest.approx(y, abs=1e-6)
    assert (found.line is None) == (slope == 1 and shift == 0)


@pytest.mark.parametrize("k", [1, 2, 4])
def test_scores_on_the_criterias_scale_get_no_line(k):
    for seed in range(4):
        random, x, y, _ = judged(seed, 40, 4)
        for scores in (y, x.min(axis=1), y + random.normal(size=40) / 10, random.random(40)):
            assert fit_measure(x, scores, k=k) == fit_measure(x, scores, k=k, rescale=False)


def test_one_to_five_stars_are_not_taken_for_marks_out_of_ten():
    _, x, y, truth = judged(0, 40)
    found = fit_measure(10 * x, (1 + 4 * y).round())
    assert found.line == pytest.approx((1, 0.4), abs=0.25)
    assert shapley(found.measure) == pytest.approx(batch.shapley(truth), abs=0.08)


def test_the_line_and_the_constraints_are_fitted_together():
    random, x, y, _ = judged(1)
    y = 100 * y + 5 * random.normal(size=30)
    better, worse = np.argsort(y)[[12, 16]].tolist()
    asked = {"preferences": [(better, worse, 3)], "shapley_between": [(0, 0.5, 0.6)]}
    found, peer = fit_measure(x, y, **asked), Peer(x, objective="variance")
    terms = np.array([peer.score(row) for row in x])
    phi, lead = peer.shapley(0), terms[better] - terms[worse]
    rows, floors = np.vstack([peer.gains, phi - 0.5, 0.6 - phi, lead]), [0] * 14 + [0.03]
    second = minimize(
        lambda c: np.var(terms @ c - y / 100),
        np.zeros(7),
        constraints={"type": "ineq", "fun": lambda c: rows @ c - floors},
        tol=1e-15,
    )
    assert found.optimum == pytest.approx(30e4 * second.fun, rel=1e-6)
    assert found.optimum == pytest.approx(np.square(score(found, x) - y).sum())
    assert found.gap < 1e-6 * found.optimum
    assert np.subtract(*score(found, x[[better, worse]])) == pytest.approx(3)
    assert pickle.loads(pickle.dumps(found)) == found


def test_what_is_open_allows_for_other_lines():
    # With m({a}) = p and m({b}) = q, the scores ask only that p be 2q.
    x = [[1, 0], [0, 1], [0, 0]]
    found = fit_measure(x, [60, 30, 0])
    assert found.is_open
    assert shapley_ranges(found)["x1"] == pytest.approx((0.5, 0.75), abs=1e-6)
    assert not fit_measure([*x, [1, 1]], [60, 30, 0, 100]).is_open


def test_a_threshold_is_in_the_units_of_the_score():
    x = [[20000, 9], [10000, 1]]
    found = fit_measure(x, scale="range", minimise=[0], preferences=[(1, 0, 0.3)])
    assert score(found, x) == pytest.approx([0.35, 0.65])
    marked = fit_measure([[9, 9], [1, 1]], minimise=[0], preferences=[(1, 0, 2.4)])
    assert score(marked, [[9, 9], [1, 1]]) == pytest.approx([3.8, 6.2])
    assert fit_measure(target=found).scales == found.scales


@pytest.mark.parametrize(
    "x",
    [
        [[18000, 7], [25000, 9]],
        [[80, 7], [35, 9], [60, 2], [95, 4]],
        [[2019, 1200], [2023, 1500], [2015, 1100], [2020, 1350]],
    ],
)
def test_unlike_scales_need_the_users_word(x):
    with pytest.raises(InputError, match=r"--scale range .* --minimise .* --scale none"):
        fit_measure(x)
    assert score(fit_measure(x, scale="none"), x) == pytest.approx(np.mean(x, axis=1))


@pytest.mark.parametrize("k", [1, 2, None])
def test_a_criterion_with_no_range_gets_no_weight(k):
    x = [[0, 5, 0], [10, 5, 0], [0, 5, 2], [10, 5, 2], [5, 5, 1]]
    found = fit_measure(x, [0, 30, 70, 100, 50], scale="range", minimise=[1], k=k)
    assert shapley(found.measure) == pytest.approx([0.3, 0, 0.7])
    assert not found.is_open
    assert score(pickle.loads(pickle.dumps(found)), [[5, 900, 2]]) == pytest.approx([85])
    assert shapley(fit_measure(x, scale="range", k=k).measure) == pytest.approx([0.5, 0, 0.5])
    with pytest.raises(InputError, match="every row is the same"):
        fit_measure([[1, 5], [1, 5]], scale="range")


@pytest.mark.parametrize(
    ("scale", "x", "far", "near"),
    [
        (None, [[0.2, 0.9], [0.8, 0.4]], [[21000, 0.5]], [[0, 1.5]]),
        (None, [[7, 8], [8, 7]], [[70, 80]], [[0, 10]]),
        ("range", [[18000, 3], [42000, 9]], [[21.5, 5]], [[0, 0], [90000, 10]]),
        ("range", [[18000, 3], [42000, 9]], [[20000, 5], [3e6, 5]], [[9000, 1]]),
        ("range", [[18000, 3], [42000, 9]], [[20000, 5], [21.5, 5]], [[20000, 5], [0, 5]]),
        ("range", [[500, 3], [90000, 9]], [[2, 5], [4, 5]], [[2, 5], [20000, 5]]),
    ],
)
def test_other_units_are_not_scored(scale, x, far, near):
    found = fit_measure(x, scale=scale)
    assert np.isfinite(score(found, near)).all()
    for use in (score, rank, necessary_preferences):
        with pytest.raises(InputError, match=r"'x1' holds .* far outside"):
            use(found, far)


def test_a_direction_that_the_data_contradict_is_pointed_out():
    _, x, _, _ = judged(2, 60)
    y = x @ [1, -1, 1]
    pairs = [(i, i + 1)[:: 1 if y[i] > y[i + 1] else -1] for i in range(59)]
    for asked in ({"y": y}, {"preferences": pairs, "relax": True}):
        with pytest.warns(DataWarning, match="falls as 'x2' rises"):
            fit_measure(x, **asked)
    with pytest.warns(DataWarning, match="rises with 'x1'"):
        fit_measure(x, y, minimise=[0, 1])
    with pytest.raises(ConflictError, match="direction would: 'x1' "):
        fit_measure([[2, 5], [8, 5]], preferences=[(0, 1)])


def test_a_fit_that_explains_nothing_says_so():
    _, x, _, _ = judged(3)
    with pytest.raises(InputError, match=r"explains nothing.*minimise"):
        fit_measure(x, 100 - 20 * x.sum(axis=1))
    with pytest.warns(DataWarning) as doubts:
        fit_measure(x, 1 - x.mean(axis=1))
    assert "explains nothing" in str(doubts[-1].message)
