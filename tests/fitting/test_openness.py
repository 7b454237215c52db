"""What the data leave open, against worked cases and a second solver."""

from itertools import permutations

import numpy as np
import pytest
from scipy.optimize import linprog

from choquet_ref import InputError, batch
from choquet_ref.fitting import fit_measure, necessary_preferences, shapley_ranges
from tests.fitting.peer import Peer


def test_one_score_fixes_one_singleton():
    found = fit_measure([[1, 0]], [0.3], criteria=["a", "b"])
    assert found.is_open
    assert "leave the measure open" in str(found)
    # φ_a = (0.3 + 1 − m({b})) / 2, and m({b}) may be anything.
    assert shapley_ranges(found)["a"] == pytest.approx((0.15, 0.65))
    rows, names = [[1, 0], [0, 1], [0.2, 0.2], [0.5, 0.5]], ["A", "B", "low", "high"]
    sure = {("A", "low"), ("high", "A"), ("high", "low")}
    assert set(necessary_preferences(found, rows, names)) == sure


@pytest.mark.parametrize(
    ("arguments", "is_open"),
    [
        ({"x": [[1, 0], [0, 1]], "y": [0.3, 0.5]}, False),
        ({"x": [[1, 0], [1, 0]], "y": [0.3, 0.5]}, True),
        ({"x": [[1, 0, 0]], "y": [1], "k": 1}, False),  # few rows, but nothing is left to share
        ({"x": [[1, 0, 0]], "y": [2], "k": 1}, False),
        ({"x": [[1, 0, 0]], "y": [0.99], "k": 1}, True),
        ({"x": [[1, 0]], "y": [0.3], "shapley_equal": [(0, 1)]}, False),
        ({"x": [[1, 0], [0, 1]], "preferences": [(0, 1, 0.5)]}, True),
        ({"x": [[1, 0], [0, 1]], "preferences": [(0, 1, 1)]}, False),
        ({"x": [[2, 2]], "y": [1]}, True),
    ],
)
def test_whether_the_measure_is_open(arguments, is_open):
    found = fit_measure(**arguments)
    assert found.is_open == is_open
    assert (max(high - low for low, high in shapley_ranges(found).values()) > 1e-6) == is_open


@pytest.mark.parametrize("objective", ["least_squares", "margin"])
def test_ranges_and_preferences_agree_with_a_second_solver(objective):
    random = np.random.default_rng(3)
    x = random.random((7, 4))
    scores = batch.choquet(x, batch.random_measure(4, 3))
    order = np.argsort(-scores).tolist()
    arguments = {"preferences": [(order[0], order[3], 0.01), (order[2], order[5], 0)], "k": 3}
    if objective == "least_squares":
        x[1], arguments["y"] = x[0], scores + 0.1 * random.normal(size=7)
    found, peer = (f(x, objective=objective, **arguments) for f in (fit_measure, Peer))
    rows, floors, _ = peer.inequalities()
    fixed = np.vstack([peer.table[-1], *(peer.scores if "y" in arguments else ())])
    values = fixed @ found.measure.coefficients

    def least(row):
        return linprog(row, -rows, -floors, fixed, values, bounds=(None, None)).fun

    ranges = [(least(peer.shapley(i)), -least(-peer.shapley(i))) for i in range(4)]
    assert np.array([*shapley_ranges(found).values()]) == pytest.approx(np.array(ranges), abs=1e-6)
    new = np.vstack([x[:4], random.random((3, 4))])
    scored = [peer.score(row) for row in new]
    sure = [(i, j) for i, j in permutations(range(7), 2) if least(scored[i] - scored[j]) > -1e-8]
    assert list(necessary_preferences(found, new)) == sure
    assert 0 < len(sure) < 22


def test_too_many_alternatives_are_refused():
    with pytest.raises(InputError, match="from 1 to 100"):
        necessary_preferences(fit_measure([[1, 0]]), np.zeros((101, 2)))


@pytest.mark.parametrize("n", [13, 22])
def test_ranges_and_preferences_on_many_criteria_agree_with_a_second_solver(n):
    """The peer has an unknown for how far each pair's coefficient may be below 0."""
    random = np.random.default_rng(n)
    x = random.integers(0, 11, (30, n)).astype(float)
    order = np.argsort(-x @ random.dirichlet(np.ones(n))).tolist()
    pairs = [(*pair, 0.01) for pair in zip(order, order[3:], strict=False)]
    found = fit_measure(x, k=2, preferences=pairs)
    subsets, count = found.measure.subsets, n * (n - 1) // 2
    holds = np.array([[i in s for s in subsets] for i in range(n)], dtype=float)
    terms = np.column_stack([x[:, s].min(axis=1) for s in subsets])
    leads = np.array([terms[i] - terms[j] for i, j, _ in pairs])
    rows = np.block(
        [
            [np.eye(n, n + count), -holds[:, n:]],
            [np.eye(count, n + count, n), np.eye(count)],
            [leads, np.zeros((len(leads), count))],
        ]
    )
    floors = np.append(np.zeros(n + count), np.full(len(leads), 0.01))
    whole, ends = [[1] * (n + count) + [0] * count], [(None, None)] * (n + count)

    def least(row):
        cost = np.pad(row, (0, count))
        return linprog(cost, -rows, -floors, whole, [1], ends + [(0, None)] * count).fun

    ranges = list(shapley_ranges(found).values())
    for ours, phi in zip(ranges[:4], holds / holds.sum(axis=0), strict=False):
        assert ours == pytest.approx((least(phi), -least(-phi)), abs=1e-6)
    some = order[:3] + order[-2:]
    sure = [p for p in permutations(range(5), 2) if least(np.subtract(*terms[some][[*p]])) > -1e-8]
    assert list(necessary_preferences(found, x[some])) == sure != []
