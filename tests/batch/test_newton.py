"""Newton's method with bounds, against every choice of the parameters that are at 0."""

from itertools import product

import numpy as np
import pytest

from choquet_ref.batch.newton import minimise


@pytest.mark.parametrize("seed", range(20))
def test_least_squares_ends_on_the_best_face(seed):
    random = np.random.default_rng(seed)
    a = random.normal(size=(9, 6)) + 2 * random.normal(size=(9, 1))
    b, is_bounded = random.normal(size=9), np.arange(6) > 0

    def value(w):
        return np.sum((a @ w - b) ** 2) / 2

    def on_face(kept):
        w = np.zeros(6)
        w[kept] = np.linalg.lstsq(a[:, kept], b, rcond=None)[0]
        return w

    faces = [on_face(np.array([True, *kept])) for kept in product([False, True], repeat=5)]
    best = min((w for w in faces if (w[1:] >= 0).all()), key=value)
    start = random.random(6) * (seed % 2)
    found = minimise(
        value, lambda w: (a.T @ (a @ w - b), lambda i: a[:, i].T @ a[:, i]), start, is_bounded
    )
    assert found == pytest.approx(best, abs=1e-9)
    assert ((found == 0) == (best == 0)).all()


def test_a_step_that_leaves_the_domain_is_shortened():
    """w − log w is least at 1, and Newton's first step from 10 ends at −80."""
    found = minimise(
        lambda w: w[0] - np.log(w[0]) if w[0] > 0 else np.inf,
        lambda w: (1 - 1 / w, lambda i: np.diag(1 / w**2)),
        np.array([10.0]),
        np.array([False]),
    )
    assert found == pytest.approx([1], abs=1e-9)
