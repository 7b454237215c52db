"""Effects that have the sign of their pull on the class, and each attribute's share in a row."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from choquet_ref import (
    MobiusMeasure,
    dataset,
    explain,
    fit,
    k_additive_subsets,
    pairwise_interactions,
    read_dataset,
    shapley,
    signed_choquet,
)
from choquet_ref.classifiers.hyperplane.importance import change_indices
from tests.classifiers.hyperplane.test_classifier import BY_HAND


@pytest.mark.parametrize("seed", range(12))
def test_the_indices_are_those_of_the_whole_game(seed):
    rng, subsets = np.random.default_rng(seed), k_additive_subsets(4, 4)
    measure = MobiusMeasure(4, [s[::-1] for s in subsets], rng.normal(size=15).tolist())
    start, end = rng.integers(0, 3 + seed, (2, 4)) / 4
    moved = [[mask >> i & 1 for i in range(4)] for mask in range(16)]
    game = np.array([signed_choquet(np.where(m, end, start).tolist(), measure) for m in moved])
    game = (game - game[0]).tolist()
    singles, pairs = (change_indices(measure, start, end, size) for size in (1, 2))
    assert [singles[i,] for i in range(4)] == pytest.approx(shapley(game))
    for i, j in combinations(range(4), 2):
        assert pairs[i, j] == pytest.approx(pairwise_interactions(game)[i][j])


def test_a_model_worked_by_hand():
    # At the corners (low, low), (high, low), (low, high), (high, high): 0, 5/8, 0 and 1/4.
    found = BY_HAND.importance
    assert found.effects == (7 / 16, -3 / 16)
    assert found.joint_effects == ((0, 3 / 8), (3 / 8, 0))  # u must be high, and v low
    # The middle row gives 5/16. With u = 4 it gives 7/16, with v = 12 1/8, and with both 1/4.
    why = explain(BY_HAND, [4, 12])
    assert (why.typical, why.shares) == (5 / 16, (1 / 8, -3 / 16))
    assert "share  attribute\n    -0.1875  v\n     0.1250  u" in str(why)
    for text in map(str, (why, BY_HAND)):
        assert "favours class no.\n     effect  attribute\n     0.4375  u\n    -0.1875  v" in text


def test_other_parameters_of_the_same_projection_give_the_same_effects():
    # min(p, q) is −max(−p, −q), and max(p, q) is p + q − min(p, q).
    mirrored = replace(
        BY_HAND,
        a=(0.0, -0.5),
        b=(-1.0, 0.5),
        subsets=((0,), (1,), (0, 1)),
        coefficients=(-1, -0.75, 0.75),
    )
    assert explain(mirrored, [3, 10.5]).shares == explain(BY_HAND, [3, 10.5]).shares
    assert mirrored.importance.effects == BY_HAND.importance.effects
    assert mirrored.importance.joint_effects == BY_HAND.importance.joint_effects


@pytest.mark.parametrize("seed", range(3))
def test_a_fit_has_the_true_signs_under_any_seed(seed):
    x = np.random.default_rng(0).random((200, 3))
    y = np.minimum(x[:, 0], 1 - x[:, 1]) + x[:, 2] / 2 > 0.6
    found = fit(dataset(x, y), "hyperplane", seed=seed, starts=2, ridge=0.1).importance
    assert np.sign(found.effects).tolist() == [1, -1, 1]
    assert found.joint_effects[0][1] > 0.2


def test_lighter_and_newer_cars_go_further(shared):
    cars = read_dataset(shared / "sorting" / "mpg.csv")
    turned = dataset(cars.x * [-1, -1, -1, -1, 1, 1, 1], cars.labels)
    found = fit(turned, "hyperplane", b=[-1, 1, -1, -1, 1, -1, 1], starts=1, ridge=10).importance
    assert max(found.shapley[i] for i in (2, 3, 5)) < 0
    assert min(found.effects[i] for i in (2, 3, 5)) > 0.1


def test_a_nominal_attribute_has_one_share_and_a_missing_value_none():
    rows = [[soil, depth] for soil in ("clay", "loam", "sand") for depth in range(10)]
    labels = [depth + 4 * (soil == "loam") > 6 for soil, depth in rows]
    model = fit(
        dataset(rows, labels, nominal=[0], keep_incomplete=True), "hyperplane", starts=1, ridge=1
    )
    why = explain(model, ["loam", None])
    assert why.attributes == ("x1", "x2")
    assert why.shares == pytest.approx((why.projection - why.typical, 0))
    assert why.shares[0] > 0 > explain(model, ["sand", None]).shares[0]
