"""Values on numpy, against the exact definitions."""

import numpy as np
import pytest

import choquet_ref
from choquet_ref import InputError, batch, tensors
from choquet_ref.variants.names import named_integral
from tests.tensors.conftest import KINDS, NAMES, drawn, map_of

RNG = np.random.default_rng(0)
ROWS = np.vstack([RNG.random((6, 4)), RNG.integers(0, 5, (10, 4)) / 4, np.zeros(4), np.ones(4)])
TABLES = np.stack([batch.random_measure(4, 1), np.round(4 * batch.random_measure(4, 2)) / 4])


@pytest.mark.parametrize("name", NAMES)
def test_each_integral_is_its_definition_at_ties_and_ends_too(name):
    exact = [[named_integral(name)(x, m) for m in TABLES.tolist()] for x in ROWS.tolist()]
    integral = tensors.named_integral(name)
    np.testing.assert_allclose(integral(ROWS[:, None], TABLES), exact, rtol=0, atol=1e-13)
    single = integral(ROWS[:, None].astype(np.float32), TABLES)
    assert single.dtype == np.float32
    np.testing.assert_allclose(single, exact, rtol=0, atol=1e-5)


@pytest.mark.parametrize("family", ["hamacher", "frank", "yager", "dombi"])
@pytest.mark.parametrize("p", ["1e-300", "1e300"])
def test_a_parameter_may_be_past_the_range_of_the_type(family, p):
    name = f"ct:{family}:{p}"
    exact = [named_integral(name)(x, TABLES[0].tolist()) for x in ROWS[5:].tolist()]
    found = tensors.named_integral(name)(ROWS[5:].astype(np.float32), TABLES[0])
    np.testing.assert_allclose(found, exact, rtol=0, atol=1e-5)


def test_choquet_takes_signed_values_and_measures():
    x, mu = RNG.normal(size=(9, 3)), [0, *RNG.normal(size=7)]
    exact = [choquet_ref.signed_choquet(row, mu) for row in x.tolist()]
    np.testing.assert_allclose(tensors.choquet(x, mu), exact)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("rows", "many"),
    [
        *(((), ()), ((5,), ()), ((), (4,)), ((4,), (4,)), ((5, 1), (4,)), ((2, 5, 1), (4,))),
        *(((5, 4), (4,)), ((5, 1, 1), (2, 4)), ((4,), (2, 1)), ((0,), ()), ((0, 1), (4,))),
        *(((5, 1), (0,)), ((5, 1), (1,))),
    ],
)
def test_any_axis_broadcasts_with_many_measures(kind, rows, many):
    x, measure = np.round(RNG.random((*rows, 3)), 1), drawn(kind, 3, *many)
    shape = np.broadcast_shapes(rows, many)
    each_x = np.broadcast_to(x, (*shape, 3)).reshape(-1, 3).tolist()
    each_m = np.broadcast_to(tensors.tabulate(measure), (*shape, 8)).reshape(-1, 8).tolist()
    for name in ("choquet", "sugeno", "cf1f2:gm,bpc"):
        exact = np.reshape(list(map(named_integral(name), each_x, each_m)), shape)
        for axis in range(-x.ndim, x.ndim):
            found = tensors.named_integral(name)(np.moveaxis(x, -1, axis), measure, axis=axis)
            assert found.shape == shape
            np.testing.assert_allclose(found, exact, rtol=0, atol=1e-13)


def test_300_elements_need_no_table():
    n = 300
    x = RNG.random(n)
    a = drawn("2-additive", n)
    minima = a.singletons @ x + (a.pairs * np.minimum.outer(x, x)).sum()
    assert tensors.choquet(x, a) == pytest.approx(minima, abs=1e-12)
    power = choquet_ref.power_measure(n, 2.5)
    assert tensors.sugeno(x, tensors.power_measure(np.log(2.5), n)) == pytest.approx(
        choquet_ref.sugeno(x.tolist(), power), abs=1e-12
    )
    shares, t = measure = drawn("lambda", n)
    by_densities = choquet_ref.lambda_measure((np.expm1(t * shares) / np.expm1(t)).tolist())
    assert tensors.choquet(x, measure) == pytest.approx(
        choquet_ref.choquet(x.tolist(), by_densities), abs=1e-12
    )


@pytest.mark.parametrize("dtype", [np.uint8, np.int8, bool])
def test_whole_numbers_become_floats(dtype):
    x = np.array([100, 0], dtype=dtype)
    assert tensors.choquet(x, [0, 0.25, 0.5, 1]) == 0.25 * x[0]
    assert tensors.choquet(x, np.array([0, 0.25, 0.5, 1], np.float32)).dtype == np.float32


@pytest.mark.parametrize("name", ["ct:drastic", "ct:yager:0.5", "cf:gm", "d_choquet:root"])
def test_a_row_outside_the_domain_gets_no_number(name):
    x = [[0.5, 1.5], [-0.5, 0.5], [np.nan, 0.5], [0, 1]]
    found = tensors.named_integral(name)(x, [0, 0.25, 0.5, 1])
    assert np.isnan(found).tolist() == [True, True, True, False]


@pytest.mark.parametrize("name", ["sugeno", "cc:minimum", "cf:gm", "ct:drastic"])
def test_a_measure_outside_the_domain_gets_no_number(name):
    tables = [[0, 2, 3, 4], [0, 0.2, 0.3, 0.4], [0, 0.2, np.nan, 1], [0, 0.2, -1, 1], [0, 0, 1, 1]]
    found = tensors.named_integral(name)([0.5, 0.7], tables)
    assert np.isnan(found).tolist() == [True, True, True, True, False]


@pytest.mark.parametrize(("kind", "n"), [("2-additive", 300), ("lambda", 3000), ("power", 3000)])
def test_long_sums_of_16_bit_numbers_are_right(kind, n):
    measure_of, shape = map_of(kind, n)
    x, measure = np.linspace(0, 1, n, dtype=np.float16), measure_of(np.zeros(shape, np.float16))
    found = tensors.choquet(x, measure)
    assert (found, found.dtype) == (pytest.approx(0.5, abs=2e-3), np.float16)  # by symmetry


def test_whole_numbers_may_be_past_the_range_of_the_measures_type():
    assert tensors.choquet(np.array([2**17, 0]), np.array([0, 0.25, 0.5, 1], np.float16)) == 2**15


def test_shares_count_only_in_proportion():
    measure = tensors.LambdaMeasure([0.1, 0.3], [1.0])
    np.testing.assert_allclose(tensors.shapley(measure), tensors.shapley(tensors.tabulate(measure)))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((np.ones((5, 3)), np.ones(16)), "over 4 elements, but x has 3 values along axis -1"),
        ((np.ones((5, 3)), np.ones(7)), r"2\^n values"),
        ((np.ones((5, 3)), np.ones((4, 8))), r"\(5,\), do not broadcast .* \(4,\).*None"),
        ((np.ones((5, 3)), np.ones(8), 2), "axis must be a whole number from -2 to 1"),
        ((1.0, np.ones(2)), "x must be an array"),
        (([1], 1.0), "measure must be an array"),
        (([[1], [1, 2]], np.ones(2)), "x must be a rectangular array"),
        ((np.array(["a"]), np.ones(2)), "x must"),
        ((np.array([1j]), np.ones(2)), "x must"),
        (([1, 2], choquet_ref.power_measure(2, 2)), "tabulate"),
        (([1, 2], tensors.TwoAdditiveMeasure([0.5, 0.5], [0])), r"pairs .* \(2, 2\), not \(1,\)"),
        (([1, 2], tensors.LambdaMeasure([0.5, 0.5], 0)), r"log1p_lambda .* \(1,\), not \(\)"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(InputError, match=cause):
        tensors.choquet(*arguments)
