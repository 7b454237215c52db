"""The public batch functions, against the definitions and at full size."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from choquet_ref import batch, indices, properties
from choquet_ref._core.checks import InputError
from choquet_ref._core.subsets import SetFunction
from choquet_ref.ga.stream import uniforms
from choquet_ref.integrals import choquet, sugeno
from choquet_ref.measures import measure_from_draws, power_measure
from tests.strategies import fuzzy_measures, tables, vectors

TWINS = [
    (batch.mobius, properties.mobius),
    (batch.zeta, properties.zeta),
    (batch.shapley, indices.shapley),
    (batch.banzhaf, indices.banzhaf),
    (batch.interaction_indices, indices.interaction_indices),
    (batch.banzhaf_interaction_indices, indices.banzhaf_interaction_indices),
]
M = [0, 0.3, 0.5, 1]

# Ties, values that single precision cannot tell apart, and values outside its range.
awkward = st.sampled_from([0.0, -0.0, 1e-300, 2e-300, 0.3, 1, 1 + 1e-12, 1 + 1e-6, 1e300, 2e300])


@given(tables(largest=5))
def test_transforms_and_indices(m):
    table = np.array(m, dtype=float)
    for twin, definition in TWINS:
        assert twin(table).tolist() == pytest.approx(definition(m), abs=1e-12)
        assert table.tolist() == m


@given(fuzzy_measures(), st.data())
def test_integrals(m, data):
    row = vectors(len(m).bit_length() - 1, awkward | st.floats(0, 2, allow_subnormal=False))
    x, m = data.draw(st.lists(row, min_size=1, max_size=4)), [float(v) for v in m]
    for twin, definition in ((batch.choquet, choquet), (batch.sugeno, sugeno)):
        assert twin(x, m).tolist() == pytest.approx([definition(r, m) for r in x], rel=1e-15, abs=0)


@pytest.mark.parametrize("spread", [1, 1e-9])
def test_many_rows_and_elements(spread):
    n, rng = 17, np.random.default_rng(0)
    x, m = 1 + spread * rng.random((5000, n)), batch.random_measure(n)
    order = np.argsort(-x, axis=1)
    weights = np.diff(m[np.cumsum(1 << order, axis=1)], axis=1, prepend=0)
    expected = (np.take_along_axis(x, order, axis=1) * weights).sum(axis=1)
    np.testing.assert_allclose(batch.choquet(x, m), expected, rtol=1e-14)


@pytest.mark.parametrize("axis", [0, 1, 2, -1, -3])
def test_any_axis_of_a_strided_array(axis):
    x = np.random.default_rng(1).random((4, 3, 4))[::2, :, ::-1]
    m = batch.random_measure(x.shape[axis])
    for twin, definition in ((batch.choquet, choquet), (batch.sugeno, sugeno)):
        expected = np.apply_along_axis(definition, axis, x, m)
        np.testing.assert_allclose(twin(x, m, axis), expected, rtol=1e-15)


def test_inputs_that_published_packages_misread():
    assert batch.choquet(np.array([1, 0]), M) == batch.sugeno(np.float32([1, 0]), M) == 0.3
    assert batch.choquet([0.2, 0.6], np.column_stack([M, M])[:, 0]) == pytest.approx(0.4)
    assert batch.sugeno([[0.2, 0.2], [0.9, 0.9]], power_measure(2, 1), axis=0).tolist() == [0.5] * 2
    assert batch.choquet(np.empty((0, 2)), M).shape == (0,)


@pytest.mark.parametrize("n", [1, 2, 3, 7])
def test_a_random_measure_is_a_fuzzy_measure_of_the_streams_numbers(n):
    m = tuple(batch.random_measure(n, 5))
    assert sorted(m[1:-1]) == sorted(uniforms(5, 2**n - 2)[0])
    assert measure_from_draws(m[1:-1]) == m


@pytest.mark.parametrize("n", [3, 5])
def test_a_random_measure_favours_no_element(n):
    singletons = np.array([batch.random_measure(n, s)[1 << np.arange(n)] for s in range(3000)])
    error = singletons.std() / 3000**0.5
    assert np.abs(singletons.mean(axis=0) - singletons.mean()).max() < 4 * error


def test_22_elements():
    # m(A) = (Σ w_i)² has a({i}) = w_i², a({i, j}) = 2 w_i w_j, and so φ_i = w_i Σ w.
    w, singles = np.arange(1.0, 23), 1 << np.arange(22)
    sums, a = np.zeros(1), np.zeros(2**22)
    for w_i in w:
        sums = np.concatenate([sums, sums + w_i])
    a[singles[:, None] | singles] = np.outer(w, w) * (2 - np.eye(22))
    m = sums**2
    assert np.array_equal(batch.mobius(m), a)
    assert np.array_equal(batch.zeta(a), m)
    np.testing.assert_allclose(batch.shapley(m), w * w.sum(), rtol=1e-13)
    np.testing.assert_allclose(batch.banzhaf(m), w * w.sum(), rtol=1e-13)


@pytest.mark.parametrize(
    "table",
    [np.broadcast_to(np.int8(0), 2**25), range(2**25), SetFunction(25, len)],
    ids=["array", "range", "function"],
)
def test_a_table_past_the_limit_is_refused_before_it_is_built(table):
    calls = [twin for twin, _ in TWINS]
    calls += [lambda _: batch.random_measure(25)]
    calls += [] if callable(table) else [lambda m: batch.choquet([0], m)]
    tracemalloc.start()
    try:
        for call in calls:
            with pytest.raises(InputError, match="past the limit of 24"):
                call(table)
        assert tracemalloc.get_traced_memory()[1] < 1 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: batch.choquet([[0, 1], [1, -1]], M), r"x\[1, 1\] must not be negative"),
        (lambda: batch.choquet([[0, np.nan]], M), r"x\[0, 1\] must be finite"),
        (lambda: batch.choquet([[0, 1, 2]], M), "x has 3 values along axis -1"),
        (lambda: batch.choquet([[0, 1]], M, axis=2), "axis must be"),
        (lambda: batch.choquet(1, M), "not a single number"),
        (lambda: batch.choquet([0, 1], [0, 0.3, 0.5, 0.9]), r"m\(N\) must be 1"),
        (
            lambda: batch.sugeno([0, 1, 1], [0, 0, 0, 0, 0.6, 0.7, 0.5, 1]),
            r"m\(\{2}\) = 0.6 is more than m\(\{1, 2}\) = 0.5",
        ),
        (lambda: batch.mobius([0, 1, 2]), "2\\^n values"),
        (lambda: batch.mobius(np.zeros((2, 2))), "must be flat"),
        (lambda: batch.mobius(3), "dimension"),
        (lambda: batch.zeta([0, np.inf]), "must be finite"),
        (lambda: batch.mobius([-1e308, 1e308]), "overflows"),
        (lambda: batch.shapley([-1e308, 1e308]), "overflows"),
        (lambda: batch.random_measure(2, -1), "seed"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()
