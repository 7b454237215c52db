"""The maps from free parameters, the transforms and the Shapley value, on numpy."""

from itertools import combinations

import numpy as np
import pytest

import choquet_ref
from choquet_ref import InputError, batch, measures, tensors
from tests.tensors.conftest import KINDS, drawn, map_of

IS_OF_KIND = {
    "full": measures.is_fuzzy_measure,
    "2-additive": lambda m: measures.is_k_additive(m, 2),
    "power": measures.is_symmetric,
    "lambda": lambda m: np.allclose(
        m, measures.tabulate(measures.lambda_measure([m[1], m[2], m[4], m[8]]))
    ),
}


def extremes(shape, dtype):
    big = np.finfo(dtype).max
    values = np.array([-big, -1e4, -90, -10, -1e-30, 0, 1e-3, 1, 10, 90, 1e4, big], dtype=dtype)
    return np.random.default_rng(0).choice(values, (200, *shape))


@pytest.mark.parametrize("kind", KINDS)
def test_a_map_gives_its_kind(kind):
    for table in tensors.tabulate(drawn(kind, 4, 5)).tolist():
        assert measures.is_fuzzy_measure(table)
        assert IS_OF_KIND[kind](table)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("n", range(1, 8))
def test_zeros_give_the_mean(kind, n):
    found = tensors.tabulate(drawn(kind, n, scale=0))
    np.testing.assert_allclose(found, [a.bit_count() / n for a in range(2**n)], atol=1e-15)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("n", [1, 2, 5, 6])
@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_any_real_numbers_give_a_fuzzy_measure(kind, n, dtype):
    measure_of, shape = map_of(kind, n)
    m = tensors.tabulate(measure_of(extremes(shape, dtype)))
    allowed = 0 if kind in ("full", "power") else 4 * np.finfo(dtype).eps
    assert m.dtype == dtype
    assert (m[:, 0] == 0).all()
    assert (np.abs(m[:, -1] - 1) <= allowed).all()
    for i in range(n):
        assert (m[:, np.arange(2**n) | 1 << i] >= m - allowed).all()


def raw_of(m, n):
    """The inverse of `fuzzy_measure`, set by set, from the formula in its docstring."""
    k = (n + 1) // 2

    def fraction(m, a):
        if a.bit_count() == k:
            return 1 - m[a]
        if a.bit_count() < k:
            return m[a] / min(m[a | 1 << i] for i in range(n) if not a >> i & 1)
        return (1 - m[a]) / min(1 - m[a ^ 1 << i] for i in range(n) if a >> i & 1)

    mean = [a.bit_count() / n for a in range(2**n)]
    sets = sorted(range(1, 2**n - 1), key=lambda a: abs(a.bit_count() - k))
    fractions = np.array([[fraction(table, a) for a in sets] for table in (m, mean)])
    logits = np.log(fractions / (1 - fractions))
    return logits[0] - logits[1]


@pytest.mark.parametrize("n", range(2, 9))
def test_every_fuzzy_measure_is_reached_or_neared(n):
    m, mean = batch.random_measure(n, n), np.array([a.bit_count() / n for a in range(2**n)])
    np.testing.assert_allclose(tensors.fuzzy_measure(raw_of(m, n)), m, atol=1e-12)
    for edge in (np.round(m), np.floor(mean), np.ceil(mean)):
        near = tensors.fuzzy_measure(raw_of(edge + 1e-7 * (mean - edge), n))
        np.testing.assert_allclose(near, edge, atol=2e-7)


@pytest.mark.parametrize("seed", range(5))
def test_every_two_additive_measure_is_reached_or_neared(seed):
    """Each is made from the inequalities a_i + Σ min(a_ij, 0) >= 0, some of them tight."""
    rng, n = np.random.default_rng(seed), 5
    pairs = np.triu(rng.integers(-2, 3, (n, n)), 1)
    spare = rng.integers(0, 2, n)
    singletons = spare + np.maximum(-pairs - pairs.T, 0).sum(axis=1)
    total = singletons.sum() + pairs.sum()
    weights = np.diag(spare) + np.maximum(pairs, 0) + np.maximum(-pairs, 0).T
    found = tensors.two_additive_measure(np.log(weights + 1e-12))
    a = np.zeros(2**n)
    a[1 << np.arange(n)] = singletons / total
    for i, j in combinations(range(n), 2):
        a[1 << i | 1 << j] = pairs[i, j] / total
    np.testing.assert_allclose(tensors.mobius(found), a, atol=1e-10)


@pytest.mark.parametrize(
    "g", [[0.1, 0.2, 0.3], [0.9, 0.8, 0.7], [1e-6, 1e-7, 0], [0.2, 0.3, 0.500001], [1, 0.4, 0.6]]
)
def test_every_lambda_measure_is_reached_or_neared(g):
    near = np.clip(g, 1e-20, 1 - 1e-9)
    lambda_ = choquet_ref.sugeno_lambda(near.tolist())
    logs = np.log1p(lambda_ * near)
    found = tensors.lambda_measure([*np.log(np.abs(logs)), logs.sum()])
    exact = measures.tabulate(measures.lambda_measure(list(map(float, g))))
    np.testing.assert_allclose(tensors.tabulate(found), exact, atol=1e-8)


@pytest.mark.parametrize("q", [1e-6, 0.5, 3.0, 1e6])
def test_every_power_measure_is_reached(q):
    exact = measures.tabulate(measures.power_measure(5, q))
    np.testing.assert_allclose(tensors.tabulate(tensors.power_measure(np.log(q), 5)), exact)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("n", [1, 2, 5, 6])
def test_transforms_and_shapley_values_are_their_definitions(kind, n):
    measure = drawn(kind, n, 2, 3, scale=4)
    tables = tensors.tabulate(measure)
    for name in ("mobius", "zeta", "shapley"):
        exact = [[getattr(choquet_ref, name)(m) for m in row] for row in tables.tolist()]
        np.testing.assert_allclose(getattr(tensors, name)(measure), exact, rtol=0, atol=1e-12)


@pytest.mark.parametrize("kind", KINDS[1:])
@pytest.mark.parametrize("seed", range(3))
def test_shapley_values_of_300_elements_are_the_mean_gains_over_orders(kind, seed):
    n, rng = 300, np.random.default_rng(seed)
    measure = drawn(kind, n, seed=seed, scale=3)
    phi = tensors.shapley(measure)
    x = rng.random((100, n))
    top = phi.argmax()
    raised = x + 1e-7 * (np.arange(n) == top)
    gains = (tensors.choquet(raised, measure) - tensors.choquet(x, measure)) / 1e-7
    assert phi.sum() == pytest.approx(1, abs=1e-10)
    assert phi[top] == pytest.approx(gains.mean(), abs=0.5 * gains.std() + 1 / n)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: tensors.fuzzy_measure(np.ones(8)), r"2\^n − 2 values along its last axis, not 8"),
        (lambda: tensors.fuzzy_measure(1.0), "raw must be an array"),
        (lambda: tensors.two_additive_measure(np.ones(9)), r"two axes of n values.* \(9,\)"),
        (lambda: tensors.two_additive_measure(np.ones((2, 3))), "two axes of n values"),
        (lambda: tensors.lambda_measure([1]), r"n \+ 1 values"),
        (lambda: tensors.power_measure(0, 0), "n must be a whole number"),
        (lambda: tensors.mobius(np.ones(6)), r"2\^n values"),
        (lambda: tensors.tabulate(tensors.power_measure(0, 60)), "24"),
    ],
)
def test_bad_shapes_are_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
