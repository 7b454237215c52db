"""The table of laws in chapter 10: each that an integral keeps, and a case for each it loses."""

from fractions import Fraction as F
from itertools import product

import pytest
from hypothesis import given, settings

from choquet_ref._core.checks import InputError
from choquet_ref._core.subsets import mask_of, subset_of
from choquet_ref.integrals import choquet, mobius_choquet, sipos, sugeno
from choquet_ref.measures import power_measure
from choquet_ref.properties import dual_measure, mobius
from choquet_ref.variants.names import named_integral, named_tnorm
from tests.strategies import cases, real, unit

CT = ["ct:minimum", "ct:hamacher:0", "ct:lukasiewicz", "ct:drastic", "ct:nilpotent_minimum"]
CC = ["cc:minimum", "cc:lukasiewicz", "cc:hamacher:0", "cc:einstein"]
CF = ["cf:na", "cf:na2", "cf:bpc"]
CF1F2 = ["cf1f2:minimum,product", "cf1f2:product,bpc"]

H = F(1, 2)
M = [0, F("0.3"), H, 1]


def halves(n):
    return [0, *[H] * (2**n - 2), 1]


def ranked_like(x, y):
    """The values of y, in the order of x."""
    order = sorted(range(len(x)), key=x.__getitem__)
    return [sorted(y)[order.index(i)] for i in range(len(x))]


@pytest.mark.parametrize("name", ["sugeno", *CT, *CC, *CF, *CF1F2])
@settings(max_examples=25)
@given(case=cases())
def test_the_laws_that_each_keeps(name, case):
    m, x, y = case
    integral, n = named_integral(name), len(x)
    value = integral(x, m)
    assert type(value) is F
    assert 0 <= value <= 1
    assert (integral([0] * n, m), integral([1] * n, m)) == (0, 1)
    if name in CF1F2:
        return
    reversed_m = [m[mask_of(n - 1 - i for i in subset_of(a))] for a in range(len(m))]
    assert integral(x[::-1], reversed_m) == value
    assert integral([v + (1 - max(x)) * y[0] for v in x], m) >= value
    if name != "cf:na2":
        assert min(x) <= value <= max(x)
    if name in ("sugeno", *CC):
        assert integral(list(map(max, x, y)), m) >= value


@pytest.mark.parametrize("name", ["sugeno", "ct:minimum", "cc:minimum", "cf:minimum", CF1F2[0]])
def test_homogeneity_and_comonotone_additivity_are_lost(name):
    assert [named_integral(name)([0, v], M) for v in (H, 1)] == [H, H]


@pytest.mark.parametrize("name", ["ct:minimum", "cf:na"])
def test_monotonicity_is_lost(name):
    assert [named_integral(name)([0, v, 1], halves(3)) for v in (H, 1)] == [1, H]


@pytest.mark.parametrize("name", ["cf:na2", "cf1f2:minimum,product"])
def test_idempotence_and_the_upper_bound_are_lost(name):
    assert named_integral(name)([H, H], M) == F(3, 4)


def test_cf1f2_depends_on_tie_order_and_can_fall_when_all_values_rise():
    integral = named_integral("cf1f2:minimum,product")
    assert [integral([H, H], m) for m in (M, [0, H, F("0.3"), 1])] == [F(3, 4), F(13, 20)]
    assert integral([0, H, H, H], halves(4)) == 1
    assert integral([F(1, 4), F(3, 4), F(3, 4), F(3, 4)], halves(4)) == F(7, 8)


def test_cf1f2_by_hand():
    # 0.2 + √(0.5 · 0.5) − 0.2 · 0.5²
    assert named_integral("cf1f2:gm,bpc")([F("0.2"), H], M) == F("0.65")


@given(cases())
def test_special_cases(case):
    m, x, _ = case
    for name in ("ct:product", "cc:product", "cf:product", "cf1f2:product,product"):
        assert named_integral(name)(x, m) == choquet(x, m)
    assert named_integral("cc:minimum")(x, m) == sugeno(x, m)
    assert named_integral("cf1f2:einstein,einstein")(x, m) == named_integral("cc:einstein")(x, m)


@given(cases())
def test_sugeno_over_all_sets_and_on_comonotone_vectors(case):
    m, x, y = case
    assert sugeno(x, m) == max(min(m[a], *(x[i] for i in subset_of(a))) for a in range(1, len(m)))
    y = ranked_like(x, y)
    for f in (min, max):
        assert sugeno(list(map(f, x, y)), m) == f(sugeno(x, m), sugeno(y, m))


@given(cases(real), real)
def test_sipos(case, c):
    m, x, y = case
    a = mobius(m)
    sets = [(a[s], [x[i] for i in subset_of(s)]) for s in range(1, len(m))]
    assert sipos(x, m) == sum(k * (max(min(v), 0) + min(max(v), 0)) for k, v in sets)
    assert sipos([c * v for v in x], m) == c * sipos(x, m)
    assert min(x) <= sipos(x, m) <= sipos(list(map(max, x, y)), m) <= max(x + y)


def test_sipos_loses_comonotone_additivity():
    assert [sipos(x, M) for x in ([-1, 1], [1, 1], [0, 2])] == [F(1, 5), 1, 1]


@given(cases(real))
def test_the_mobius_form_is_the_asymmetric_integral(case):
    m, x, _ = case
    gains, losses = [max(v, 0) for v in x], [max(-v, 0) for v in x]
    assert mobius_choquet(x, mobius(m)) == choquet(gains, m) - choquet(losses, dual_measure(m))


@pytest.mark.parametrize(
    "name",
    [
        *("lukasiewicz", "drastic", "nilpotent_minimum", "frank:0.01", "frank:100"),
        *("hamacher:0", "hamacher:2", "hamacher:3", "yager:0.7", "yager:1", "dombi:0.7", "dombi:1"),
    ],
)
def test_cc_accepts_a_tnorm_just_when_it_is_a_copula(name):
    # A t-norm is a copula just when it is 1-Lipschitz.
    t, grid = named_tnorm(name), [F(k, 8) for k in (0, 1, 2, 4, 6, 7)]
    slopes = [8 * (t(x + F(1, 8), y) - t(x, y)) for x, y in product(grid, grid)]
    if max(slopes) <= 1 + 1e-12:
        assert named_integral(f"cc:{name}")([1, 1], M) == 1
    else:
        with pytest.raises(InputError, match="needs a copula"):
            named_integral(f"cc:{name}")


@pytest.mark.parametrize("name", ["sugeno", "ct:drastic", "cc:einstein", "cf:na", CF1F2[0]])
@pytest.mark.parametrize("top", [1 - 2**-53, 1 + 2**-52])
def test_a_float_measure_may_be_off_by_rounding(name, top):
    value = named_integral(name)([0.25, 0.5], [0, 0.5, -1e-17, top])
    assert type(value) is float
    assert value == pytest.approx(0.25)


@given(unit)
def test_a_measure_as_a_function_of_many_elements(v):
    assert sugeno([v] * 100 + [0] * 100, power_measure(200, 2)) == min(v, F(1, 4))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sugeno([-1, 0], M), "must not be negative"),
        (lambda: sipos([1, 2, 3], M), "over 2 elements"),
        (lambda: named_integral("ct:minimum")([0, 2], M), r"x\[1\] must be in \[0, 1\]"),
        (lambda: named_integral("cf:na")([0, 1], [0, 2, 0, 1]), "not a fuzzy measure"),
        (lambda: mobius_choquet([1], [1, 1]), "empty set must be 0"),
        (lambda: mobius_choquet([1e308], [0, 2]), "overflows"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()
