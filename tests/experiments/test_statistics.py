from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from choquet_ref._core.checks import InputError
from choquet_ref.experiments.papers.published import SHAPES, published_accuracy
from choquet_ref.experiments.rank_tests import (
    aligned_ranks,
    aligned_ranks_statistic,
    chi_square_tail,
    control_p_values,
    holm,
    ranking,
)
from choquet_ref.frm import RULE_METHODS

TABLE_3 = [[published_accuracy(name, m).test for m in RULE_METHODS] for name in SHAPES]

tables = st.integers(2, 4).flatmap(
    lambda k: st.lists(st.lists(st.integers(0, 6), min_size=k, max_size=k), min_size=1, max_size=5)
)


@pytest.mark.parametrize("kind", [F, float])
def test_the_papers_own_figures(kind):
    result = ranking([list(map(kind, row)) for row in TABLE_3], RULE_METHODS)
    ranks = [49.68, 42.06, 72.44, 87.32, 72.18, 72.85, 23.47]
    assert list(result.mean_ranks.values()) == pytest.approx(ranks, abs=0.005)
    assert result.statistic == pytest.approx(40.81, abs=0.005)  # 40.86 if rounding splits ties
    assert f"{result.p_value:.1e}" == "3.2e-07"
    assert result.best == "card_ga"
    adjusted = [f"{p:.1e}" for p in result.adjusted_p_values.values()]
    assert adjusted == ["5.4e-02", "1.2e-01", "1.5e-04", "4.1e-07", "1.5e-04", "1.5e-04"]


def test_the_printed_p_value_follows_from_a_misplaced_division():
    ranks, n, k = aligned_ranks(TABLE_3), 17, 7
    columns = sum(sum(column) ** 2 for column in zip(*ranks, strict=True))
    rows = sum(sum(row) ** 2 for row in ranks)
    above = (k - 1) * (columns / k - F(k * n**2 * (k * n + 1) ** 2, 4))
    below = F(k * n * (k * n + 1) * (2 * k * n + 1), 6) - rows
    assert round(chi_square_tail(above / below, k - 1), 2) == 0.02


@given(tables)
def test_ranks_agree_with_scipy(table):
    stats = pytest.importorskip("scipy.stats")
    negated_leads = [sum(row) - len(row) * x for row in table for x in row]
    assert [r for row in aligned_ranks(table) for r in row] == list(stats.rankdata(negated_leads))


@given(tables, st.integers(-50, 50))
def test_a_data_sets_difficulty_and_the_unit_do_not_matter(table, shift):
    moved = [[(x + i * shift) / 10 for x in row] for i, row in enumerate(table)]
    assert aligned_ranks(moved) == aligned_ranks(table)


def test_equal_methods():
    assert aligned_ranks_statistic([[1, 1], [2, 2]]) == 0
    assert control_p_values([[1, 1], [2, 2]], 0) == (1,)


@given(st.floats(0, 2000), st.integers(1, 300))
def test_chi_square_tail_agrees_with_scipy(x, freedom):
    expected = pytest.importorskip("scipy.stats").chi2.sf(x, freedom)
    assert chi_square_tail(x, freedom) == pytest.approx(expected, rel=1e-10, abs=1e-300)


@given(st.lists(st.fractions(0, 1, max_denominator=40), min_size=1, max_size=6))
def test_holm_is_the_least_level_at_which_the_step_down_procedure_rejects(p):
    def rejected(alpha):
        order = sorted(range(len(p)), key=p.__getitem__)
        stop = next((i for i, j in enumerate(order) if p[j] * (len(p) - i) > alpha), len(p))
        return order[:stop]

    for j, adjusted in enumerate(holm(p)):
        assert adjusted == 1 or j in rejected(adjusted)
        assert j not in rejected(adjusted - F(1, 10**6))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: aligned_ranks([]), "at least one data set"),
        (lambda: aligned_ranks([[1]]), "two methods"),
        (lambda: aligned_ranks([[1, 2], [1, 2, 3]]), "same length"),
        (lambda: aligned_ranks([[1, float("nan")]]), r"results\[0\]\[1\]"),
        (lambda: control_p_values([[1, 2]], 2), "control"),
        (lambda: chi_square_tail(-1, 2), "negative"),
        (lambda: holm([1.5]), r"p_values\[0\]"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()
