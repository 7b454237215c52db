"""Chapter 7, in exact arithmetic."""

import math
from fractions import Fraction as F

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from choquet_ref._core.checks import InputError
from choquet_ref._core.subsets import MobiusMeasure
from choquet_ref.hyperplane import (
    centre_distance,
    class_order,
    default_penalty,
    in_upper_class,
    interval_class,
    multiclass_distance,
    normalised_hyperplane,
    penalised_distance,
    projection,
    signed_distance,
    total_distance,
)
from choquet_ref.integrals import choquet, signed_choquet, weighted_choquet
from choquet_ref.measures import k_additive_subsets, measure_norm
from choquet_ref.properties import is_regular, is_signed_measure, signed_table
from tests.strategies import cases, real, vectors

NORM_3 = [0, 1, -2, 2]
sizes = st.shared(st.integers(1, 4), key="n")
rows = sizes.flatmap(lambda n: vectors(n, real))
tables = sizes.flatmap(lambda n: vectors(2**n - 1, real)).map(lambda values: [0, *values])
sides = st.lists(real, min_size=1, max_size=6)
penalties = st.integers(4, 40).map(lambda k: F(k, 4))
factors = st.integers(1, 30).map(lambda k: F(k, 7))


@st.composite
def sparse_measures(draw):
    n = draw(sizes)
    subsets = draw(st.lists(st.sampled_from(k_additive_subsets(n, n)), min_size=1, unique=True))
    return MobiusMeasure(n, subsets, draw(vectors(len(subsets), real)))


measures = tables | sparse_measures()


def test_values_worked_by_hand():
    mu = [0, F("0.6"), F("0.2"), F("0.15")]
    assert signed_choquet([-3, -1], mu) == -3 * F("0.15") + 2 * F("0.2")
    assert weighted_choquet([8, 4], [F(1, 4), F(3, 4)], mu) == 2 * F("0.15") + F("0.2")
    assert projection([1, 2], mu, a=[1, 0], b=[2, -1]) == -2 * F("0.15") + 5 * F("0.6")
    assert signed_distance(7, 1, NORM_3) == 2
    assert total_distance([4, -1], [2, -6], 1, NORM_3) == F(3 - 2 - 1 + 7, 3)
    assert penalised_distance([4, -1], [2, -6], 1, NORM_3, 5) == F(3 - 10 - 5 + 7, 3)
    assert multiclass_distance([5, 0], [0, 2], [1, 2], NORM_3, [2, 10]) == F(-10 - 50, 3)
    assert default_penalty(60, 140) == 81
    assert centre_distance([[0, 0], [2, 0]], [[6, 12]]) == 13
    assert class_order([[5], [0], [9], [3]]) == (1, 3, 0, 2)


def test_signed_and_regular():
    assert is_signed_measure([0, -5])
    assert not is_signed_measure([F(1, 10**12), 1])
    assert is_regular([0, -1, F(1, 2), 0])
    assert not any(map(is_regular, ([0, -2, 1, 1], [0, F(1, 2)], [1, 1])))


@given(cases())
def test_it_is_the_2013_integral_on_fuzzy_measures(case):
    m, x, _ = case
    assert signed_choquet(x, m) == choquet(x, m)


@given(rows, tables, tables, real, real)
def test_linear_in_the_measure(x, mu, nu, s, t):
    mixed = [s * p + t * q for p, q in zip(mu, nu, strict=True)]
    assert signed_choquet(x, mixed) == s * signed_choquet(x, mu) + t * signed_choquet(x, nu)


@given(rows, tables, real, factors)
def test_translation_and_positive_scaling(x, mu, t, k):
    assert signed_choquet([k * v + t for v in x], mu) == k * signed_choquet(x, mu) + t * mu[-1]


@given(rows, sparse_measures())
def test_the_two_forms_of_a_measure_agree(x, mu):
    table = signed_table(mu)
    terms = zip(mu.subsets, mu.coefficients, strict=True)
    expected = sum(m * min(x[i] for i in subset) for subset, m in terms)
    assert signed_choquet(x, mu) == signed_choquet(x, table) == expected
    for form in (mu, table):
        assert abs(measure_norm(form) ** 2 - sum(v * v for v in table)) < F(1, 10**50)


def test_a_sparse_measure_needs_no_table():
    mu = MobiusMeasure(60, [[0, 59]], [3])
    assert signed_choquet(range(2, 62), mu) == 6
    assert measure_norm(mu) == 3 * 2**29


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_the_norm_neither_underflows_nor_overflows(scale):
    assert measure_norm([v * scale for v in NORM_3]) == pytest.approx(3 * scale, rel=1e-14, abs=0)


@given(sides, sides, real)
def test_d_sums_the_signed_distances(upper, lower, b):
    above, below = (sum(signed_distance(y, b, NORM_3) for y in side) for side in (upper, lower))
    assert total_distance(upper, lower, b, NORM_3) == above - below


@given(sides, sides, real, penalties)
def test_the_penalty_costs_just_when_a_point_is_on_the_wrong_side(upper, lower, b, c):
    d, d_c = total_distance(upper, lower, b, NORM_3), penalised_distance(upper, lower, b, NORM_3, c)
    assert d_c <= d
    assert (d_c == d) == (c == 1 or max(lower) <= b <= min(upper))
    assert penalised_distance(upper, lower, b, NORM_3, 1) == d
    right = [b + abs(y) for y in upper], [b - abs(y) for y in lower], b, NORM_3
    assert penalised_distance(*right, c) == total_distance(*right)


@given(st.lists(rows, min_size=2, max_size=5), tables, rows, rows, real, penalties, factors)
def test_scaling_the_measure_and_b_together_changes_nothing(points, mu, a, b, threshold, c, k):
    assume(any(mu))

    def distances(scale):
        scaled = [scale * value for value in mu]
        y = [projection(x, scaled, a, b) for x in points]
        arguments = y[::2], y[1::2], scale * threshold, scaled
        return total_distance(*arguments), penalised_distance(*arguments, c)

    assert distances(k) == distances(1)


@given(sides, sides)
def test_d_is_unbounded_in_b_and_d_c_is_not(upper, lower):
    assume(len(upper) != len(lower))
    away = 10**9 * (len(lower) - len(upper))
    assert total_distance(upper, lower, away, NORM_3) > 10**8
    c = default_penalty(len(upper), len(lower))
    best = max(penalised_distance(upper, lower, b, NORM_3, c) for b in upper + lower)
    for b in (away, -away, 4, -4):
        assert penalised_distance(upper, lower, b, NORM_3, c) <= best


@given(st.lists(st.integers(-99, 99), min_size=3, max_size=20, unique=True), st.data())
def test_the_best_b_matches_the_class_counts_however_many_are_wrong(projected, data):
    count = data.draw(st.integers(1, len(projected) - 1))
    upper, lower = projected[:count], projected[count:]
    assume(len(upper) != len(lower))
    c = default_penalty(len(upper), len(lower))
    best = max(projected, key=lambda b: penalised_distance(upper, lower, b, NORM_3, c))
    assert abs(sum(y >= best for y in projected) - len(upper)) <= 2


@given(sides, sides, real, penalties)
def test_two_classes_are_a_case_of_several(upper, lower, b, c):
    classes = [1] * len(upper) + [0] * len(lower)
    several = multiclass_distance(upper + lower, classes, [b], NORM_3, [c])
    assert several == penalised_distance(upper, lower, b, NORM_3, c)
    assert interval_class(upper[0], [b]) == in_upper_class(upper[0], b) == (upper[0] >= b)


@given(rows, measures, rows, rows, sides)
def test_normalising_keeps_predictions(x, mu, a, b, thresholds):
    y = projection(x, mu, a, b)
    thresholds = sorted([*thresholds, y])  # one row lies on a boundary
    normal = normalised_hyperplane(mu, a, b, thresholds)
    for row in (x, a, b):
        before = interval_class(projection(row, mu, a, b), thresholds)
        assert interval_class(projection(row, *normal[:3]), normal.thresholds) == before
    assert min(normal.a) == 0
    assert max(map(abs, normal.b)) == any(b)
    assert is_regular(normal.measure) == any(signed_table(mu))


def test_normalising_past_sixteen_elements_bounds_the_measure():
    mu = MobiusMeasure(30, [[0], [29], [0, 29]], [3, 1, -2])
    normal = normalised_hyperplane(mu, [1] * 30, [2] * 30, [10])
    assert normal.measure.coefficients == (F(3, 4), F(1, 4), F(-1, 2))
    assert normal.thresholds == (1,)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: signed_choquet([1], [1, 1]), "must be 0"),
        (lambda: signed_choquet([math.nan], [0, 1]), "finite"),
        (lambda: signed_choquet([1], MobiusMeasure(2, [[0]], [1])), "over 2 elements"),
        (lambda: weighted_choquet([1, 1], [1, 1], NORM_3), "sum to 1"),
        (lambda: projection([1, 2], NORM_3, [0], [1, 1]), "a has 1"),
        (lambda: total_distance([1], [0], 0, [0, 0]), "0 on every set"),
        (lambda: penalised_distance([1], [0], 0, NORM_3, 0.5), "at least 1"),
        (lambda: multiclass_distance([1], [2], [0], NORM_3, [1]), "a class"),
        (lambda: interval_class(0, [2, 1]), "ascend"),
        (lambda: MobiusMeasure(2, [[0, 1], [1, 0]], [1, 1]), "listed 2 times"),
        (lambda: MobiusMeasure(2, [[]], [1]), "one or more"),
        (lambda: MobiusMeasure(2, [[2]], [1]), "from 0 to 1"),
        (lambda: k_additive_subsets(100, 50), "65,536"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
