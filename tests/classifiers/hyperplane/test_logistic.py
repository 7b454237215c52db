"""Class weights, the scale of the log odds, and progress."""

import math

import numpy as np
import pytest

from choquet_ref import InputError, dataset, fit
from choquet_ref.classifiers.hyperplane.logistic import LogisticOptions, fit_hyperplane
from choquet_ref.classifiers.hyperplane.model import hyperplane_projections

RNG = np.random.default_rng(6)
X, NOISE = RNG.normal(size=(300, 20)) * RNG.uniform(0.1, 50, 20), RNG.logistic(size=300)
Z = (X - X.mean(axis=0)) / X.std(axis=0)
Y = np.where(Z[:, 0] - Z[:, 1] + NOISE > 1.5, "rare", "usual")


def log_odds(data, **options):
    """Thresholds by rows."""
    model = fit_hyperplane(data, 0, LogisticOptions(**options))
    scale = model.scale
    return scale * (hyperplane_projections(model, data.x) - np.array(model.thresholds)[:, None])


@pytest.mark.parametrize("class_weight", [None, "balanced", {"rare": 7}])
@pytest.mark.parametrize(("n", "subsets", "ridge"), [(3, 1, 1e-6), (20, "screened", 10)])
def test_an_additive_fit_is_scikit_learns_weighted_logistic_regression(
    class_weight, n, subsets, ridge
):
    linear = pytest.importorskip("sklearn.linear_model")
    weights = pytest.importorskip("sklearn.utils").compute_sample_weight(class_weight, Y)
    # Two classes of total weights u and v hold the information u·v / (u + v), as without weights.
    held, plain = (
        1 / (1 / w[Y == "rare"].sum() + 1 / w[Y != "rare"].sum()) for w in (weights, weights**0)
    )
    peer = linear.LogisticRegression(
        C=plain / held / ridge, class_weight=class_weight, tol=1e-8, max_iter=1000
    )
    options = {"subsets": subsets, "ridge": ridge, "starts": 1, "class_weight": class_weight}
    (ours,) = log_odds(dataset(X[:, :n], Y), **options)
    assert ours == pytest.approx(peer.fit(Z[:, :n], Y).decision_function(Z[:, :n]), abs=0.01)


def test_the_scale_holds_for_pairs_three_classes_and_a_constant_column():
    # At a minimum of the loss, the probabilities above a threshold add up to the rows above it.
    y = np.digitize(3 * Z[:, :2].min(axis=1) + NOISE, [-3, 0])
    data = dataset(np.c_[X[:, :2], np.ones(300)], y)
    above = 1 / (1 + np.exp(-log_odds(data, starts=2, class_order=[0, 1, 2])))
    assert above.sum(axis=1) == pytest.approx([(y > 0).sum(), (y > 1).sum()], abs=0.5)


@pytest.mark.parametrize(
    ("rows", "cuts", "class_weight"), [(5000, [3.7], "balanced"), (2000, [0, 4], {2: 50})]
)
def test_class_weights_do_not_make_a_fit_overfit(rows, cuts, class_weight):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows, 8))
    truth = 0.7 * x[:, :4].sum(axis=1)
    data = dataset(x, np.digitize(truth + rng.logistic(size=rows), cuts))
    model = fit(data, "hyperplane", class_weight=class_weight, starts=1)
    assert model.ridge >= 100
    assert np.corrcoef(hyperplane_projections(model, x), truth)[0, 1] > 0.95


def test_only_the_ratios_of_the_weights_matter():
    data = dataset(X, Y)
    heavy = {"rare": 1024, "usual": 1024}
    assert fit(data, "hyperplane", class_weight=heavy) == fit(data, "hyperplane")


@pytest.mark.parametrize(
    ("class_weight", "cause"),
    [
        ("even", "'balanced' or map classes"),
        ([1, 2], "'balanced' or map classes"),
        ({"odd": 2}, "'odd' is not in"),
        ({"rare": 0}, "class_weight of 'rare' must be from 1e-06"),
        ({"rare": 10**400}, "class_weight of 'rare' must be from 1e-06"),
        ({"rare": math.nan}, "class_weight of 'rare' must be a finite number"),
    ],
)
def test_bad_weights_are_named(class_weight, cause):
    with pytest.raises(InputError, match=cause):
        fit(dataset(X, Y), "hyperplane", class_weight=class_weight)


@pytest.mark.filterwarnings("ignore:hyperplane_ga ended on")
@pytest.mark.parametrize(
    ("method", "n", "options"),
    [
        ("hyperplane", 2, {"starts": 1, "ridge": 10}),
        ("hyperplane", 20, {}),
        ("hyperplane_ga", 2, {"generations": 4, "restarts": 2, "population": 10}),
    ],
)
def test_progress_rises_to_the_end_and_changes_nothing(method, n, options):
    data, calls = dataset(X[:, :n], np.digitize(abs(Z[:, 0] - Z[:, 1]), [0.5, 1.4])), []
    model = fit(data, method, progress=lambda *call: calls.append(call), **options)
    done, totals = zip(*calls, strict=True)
    assert list(done) == sorted(done)
    assert len(set(done)) > 5
    assert set(totals) == {done[-1]}
    assert model == fit(data, method, **options)
