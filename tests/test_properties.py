"""k-additivity and modularity, each against a second formula."""

from fractions import Fraction as F
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from choquet_ref._core.checks import InputError
from choquet_ref.measures import (
    weighted_mean_measure,
)
from choquet_ref.properties import (
    additivity_order,
    dual_measure,
    is_k_additive,
    is_submodular,
    is_supermodular,
    submodularity_violation,
    supermodularity_violation,
    zeta,
)
from tests.set_functions import size
from tests.strategies import fuzzy_measures, tables


@given(tables(), st.integers(1, 4))
def test_k_additivity(coefficients, k):
    k = min(k, size(coefficients))
    a = [v if s.bit_count() <= k else 0 for s, v in enumerate(coefficients)]
    a[2**k - 1] = F(1, 3)
    for m in (zeta(a), [float(v) for v in zeta(a)]):
        assert additivity_order(m) == k
        assert [is_k_additive(m, j) for j in range(1, 6)] == [j >= k for j in range(1, 6)]


@given(fuzzy_measures(largest=3) | tables(largest=3))
def test_modularity_on_every_two_sets(m):
    excess = [m[a | b] + m[a & b] - m[a] - m[b] for a, b in product(range(len(m)), repeat=2)]
    assert is_submodular(m) == (max(excess) <= 0) == is_supermodular(dual_measure(m))
    assert is_supermodular(m) == (min(excess) >= 0)


def test_modularity_names_overlapping_sets_and_allows_rounding():
    m = [0, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 1]
    assert submodularity_violation(m).sets == ({0, 1}, {0, 2}, {0, 1, 2}, {0})
    assert supermodularity_violation(m).sets == ({0}, {1}, {0, 1}, set())
    additive = weighted_mean_measure([0.1, 0.2, 0.3, 0.4])
    assert is_submodular(additive)
    assert is_supermodular(additive)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: is_k_additive([0, 1], 0), "k must be"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()
