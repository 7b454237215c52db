"""The order of classes whose centres coincide."""

import numpy as np
import pytest

from choquet_ref import dataset, fit, predict
from choquet_ref.classifiers.hyperplane.screening import rival_order


def uniform(seed, n):
    return np.random.default_rng(seed).random((500, n))


def bands(x):
    return np.digitize(abs(x[:, 0] - x[:, 1]), [0.15, 0.4])


def levels(values, count):
    return np.argsort(np.argsort(values)) * count // len(values)


@pytest.mark.parametrize("seed", range(6))
def test_three_bands_round_the_diagonal(seed):
    x = uniform(seed, 2)
    data = dataset(x, bands(x))
    model = fit(data, "hyperplane", subsets="screened" if seed else "auto")
    assert model.order[1] == 1
    assert np.mean(predict(model, data) == data.y) > 0.99


@pytest.mark.parametrize(
    ("n", "count", "height"),
    [
        (2, 8, lambda x: abs(x[:, 0] + x[:, 1] - 1)),
        (2, 4, lambda x: np.hypot(*(x - 0.5).T)),
        (3, 6, lambda x: np.ptp(x, axis=1)),
        (30, 5, lambda x: abs(x[:, 4] - x[:, 22])),
    ],
)
def test_bands_and_rings_of_many_classes(n, count, height):
    x, names = uniform(0, n), [*range(1, count, 2), *range(0, count, 2)]
    found = rival_order(x, np.array(names)[levels(height(x), count)], None, 0)
    assert found.tolist() in (names, names[::-1])


def test_a_good_order_has_no_rival_and_a_given_one_is_obeyed():
    x = uniform(0, 2)
    assert rival_order(x, levels(x.sum(axis=1), 5), None, 0) is None
    assert rival_order(x, bands(x), None, 0) is None
    given = fit(dataset(x, bands(x)), "hyperplane", class_order=[1, 0, 2], ridge=100, starts=1)
    assert given.order == (1, 0, 2)
