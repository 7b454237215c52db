"""Möbius and zeta transforms, duals and subset orders, each against a second formula."""

from fractions import Fraction as F

import pytest
from hypothesis import given

from choquet_ref._core.checks import InputError
from choquet_ref._core.subsets import subset_of
from choquet_ref.indices import (
    shapley,
)
from choquet_ref.integrals import choquet
from choquet_ref.properties import (
    dual_measure,
    from_cardinality_order,
    mobius,
    to_cardinality_order,
    zeta,
)
from tests.set_functions import difference, inside, size
from tests.strategies import fuzzy_measures, tables


@given(tables())
def test_mobius_and_zeta_are_their_sums_and_inverses(m):
    assert list(mobius(m)) == [difference(m, s, 0) for s in range(len(m))]
    assert list(zeta(m)) == [sum(m[b] for b in inside(a)) for a in range(len(m))]
    assert list(zeta(mobius(m))) == m


@given(fuzzy_measures())
def test_dual(m):
    dual, x = dual_measure(m), [F(i * 5 % 7, 7) for i in range(size(m))]
    assert list(dual_measure(dual)) == m
    assert choquet(x, dual) == 1 - choquet([1 - v for v in x], m)
    assert shapley(dual) == shapley(m)


@given(tables(largest=5))
def test_subset_orders(m):
    masks = sorted(range(len(m)), key=lambda a: (a.bit_count(), sorted(subset_of(a))))
    assert list(to_cardinality_order(m)) == [m[a] for a in masks]
    assert list(from_cardinality_order(to_cardinality_order(m))) == m


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mobius([0, 1, 2]), "2\\^n values"),
        (lambda: mobius([-1e308, 1e308]), "finite"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()
