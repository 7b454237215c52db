"""Data frames, extreme scales and very long numbers give the right value or a named refusal."""

from fractions import Fraction as F

import pytest

from choquet_ref import InputError, dataset, ga, hyperplane, measures
from choquet_ref.experiments import rank_tests as statistics
from choquet_ref.integrals import choquet, signed_choquet

LONG = F(1, 3) ** 10000


def test_a_frame_is_read_by_its_values():
    pd = pytest.importorskip("pandas")
    with pytest.raises(InputError, match=r"x\[0\] must be a finite number"):
        choquet(pd.DataFrame([[0.2, 0.6]]), [0, 0.3, 0.5, 1])
    results = pd.DataFrame([[90, 80, 70], [60, 66, 54]], columns=list("abc"))
    assert statistics.mean_aligned_ranks(results) == (F(9, 4), F(11, 4), F(11, 2))
    kinds = pd.DataFrame({"kind": ["u", "v"]})
    assert dataset(results, kinds).labels == dataset(results, kinds.values).labels == ("u", "v")
    with pytest.raises(InputError, match="y must be one column"):
        dataset(results, results)
    assert ga.survivors(pd.Series([1.0, 2.0], index=[1, 0]), 1) == (1,)


@pytest.mark.parametrize("scale", [1e-300, 1e-10, 1.0, 1e8, 1e300])
def test_properties_do_not_depend_on_the_scale(scale):
    def scaled(*table):
        return [scale * value for value in table]

    additive, convex = scaled(0, 1 / 3, 1 / 7, 10 / 21), scaled(0, 1, 1, 9)
    assert (measures.is_additive(additive), measures.is_additive(convex)) == (True, False)
    assert (measures.additivity_order(additive), measures.additivity_order(convex)) == (1, 2)
    assert (measures.is_submodular(additive), measures.is_submodular(convex)) == (True, False)
    assert measures.is_supermodular(additive)
    assert not measures.is_supermodular(scaled(0, 1, 1, 1))
    assert measures.is_symmetric(scaled(0, 0.3, 0.1 + 0.2, 1))
    assert not measures.is_symmetric(additive)
    assert measures.is_signed_measure(scaled(1e-16, 1))
    assert not measures.is_signed_measure(scaled(1, 1))


def test_one_huge_data_set_does_not_tie_the_others():
    rows = [[-(100 + i) / 1000, -(200 + 3 * i) / 1000, -(300 + 7 * i) / 1000] for i in range(11)]
    results = [*rows, [-2.1e9, -2e9, -2.3e9]]
    assert all(a < b < c for a, b, c in statistics.aligned_ranks(results)[:11])
    p = statistics.chi_square_tail(statistics.aligned_ranks_statistic(results), 2)
    assert p == pytest.approx(3.66e-5, rel=2e-3)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_centres_of_any_size(unit):
    assert hyperplane.class_order([[0, 0], [2 * unit, 0], [unit, 0]]) == (0, 2, 1)
    distance = hyperplane.centre_distance([[3 * unit, 4 * unit]], [[0, 0]])
    assert distance / unit == pytest.approx(5)


@pytest.mark.parametrize(
    "call",
    [
        lambda: signed_choquet([1e308, -1e308], [0, 0, 0, 1]),
        lambda: hyperplane.signed_distance(1e308, -1e308, [0, 1]),
        lambda: hyperplane.total_distance([1e308] * 2, [], 0, [0, 1]),
        lambda: hyperplane.penalised_distance([-1e308], [], 0, [0, 1], 2),
        lambda: hyperplane.centre_distance([[1e308]], [[-1e308]]),
        lambda: measures.measure_norm([0, 1.5e308, 1.5e308, 0]),
        lambda: measures.measure_norm(measures.MobiusMeasure(2000, [[0]], [1.0])),
    ],
)
def test_overflow_is_refused(call):
    with pytest.raises(InputError, match="overflows"):
        call()


def test_a_long_number_is_a_number():
    assert hyperplane.penalised_distance([-1], [], 0, [0, 1], 1 + LONG) == -1 - LONG
    assert not measures.is_additive([0, LONG, LONG, 1])
    assert ga.gray_code(1, LONG, 1, 1) == 1
    assert statistics.chi_square_tail(1 / LONG, 3) == 0


@pytest.mark.parametrize(
    "call",
    [
        lambda: choquet([-LONG], [0, 1]),
        lambda: choquet([1], [0, LONG]),
        lambda: choquet([1], lambda _: LONG),
        lambda: signed_choquet([1], [LONG, LONG]),
        lambda: measures.power_measure(2, -LONG),
        lambda: measures.cardinality_measure(-(10**5000)),
        lambda: measures.owa_measure([LONG]),
        lambda: measures.lambda_measure([1 + LONG]),
        lambda: hyperplane.interval_class(0, [LONG, 0]),
        lambda: ga.permutation([1 + LONG]),
    ],
)
def test_a_long_number_is_refused_in_few_digits(call):
    with pytest.raises(InputError, match="about "):
        call()
