"""Importance, interaction, orness and entropy, each against a second formula."""

import math
from fractions import Fraction as F
from itertools import permutations

import pytest
from hypothesis import given

from choquet_ref._core.checks import InputError
from choquet_ref._core.subsets import SetFunction
from choquet_ref.indices import (
    banzhaf,
    banzhaf_interaction_indices,
    entropy,
    interaction_indices,
    orness,
    shapley,
)
from choquet_ref.integrals import choquet
from choquet_ref.measures import (
    cardinality_measure,
)
from choquet_ref.properties import mobius
from tests.set_functions import difference, inside, size
from tests.strategies import fuzzy_measures, tables


def chains(m):
    """For each order of the elements, what each adds when it joins."""
    for order in permutations(range(size(m))):
        masks = [sum(1 << i for i in order[:k]) for k in range(len(order) + 1)]
        yield {i: m[masks[k + 1]] - m[masks[k]] for k, i in enumerate(order)}


@given(tables())
def test_shapley_and_banzhaf(m):
    n, a, joins = size(m), mobius(m), list(chains(m))
    assert list(shapley(m)) == [sum(adds[i] for adds in joins) / len(joins) for i in range(n)]
    assert sum(shapley(m)) == m[-1] - m[0]
    assert list(banzhaf(m)) == [
        sum(a[s] / 2 ** (s.bit_count() - 1) for s in range(len(m)) if s >> i & 1) for i in range(n)
    ]


@given(tables())
def test_interactions_are_mean_differences(m):
    n, index, banzhaf_index = size(m), interaction_indices(m), banzhaf_interaction_indices(m)
    for s in range(len(m)):
        others, free = inside(len(m) - 1 - s), n - s.bit_count()
        assert banzhaf_index[s] == sum(difference(m, s, a) for a in others) / len(others)
        assert index[s] == sum(
            difference(m, s, a) / ((free + 1) * math.comb(free, a.bit_count())) for a in others
        )


@given(fuzzy_measures(smallest=2))
def test_orness_places_the_mean_integral(m):
    # The sorted values of a uniform point are on average 1/(n+1), …, n/(n+1).
    n = size(m)
    values = [choquet([F(k + 1, n + 1) for k in order], m) for order in permutations(range(n))]
    assert orness(m) == (sum(values) / len(values) - F(1, n + 1)) / F(n - 1, n + 1)


@given(fuzzy_measures())
def test_entropy_is_the_mean_over_chains(m):
    each = [-sum(p * math.log(p) for p in adds.values() if p) for adds in chains(m)]
    for table in (m, [float(v) for v in m]):
        assert entropy(table) == pytest.approx(sum(each) / len(each), abs=1e-14)
        assert type(entropy(table)) is type(table[0])


def test_entropy_digits():
    ln_2 = F("0.693147180559945309417232121458176568075500134360255254120680")
    assert abs(entropy(cardinality_measure(4)) - 2 * ln_2) < F(1, 10**58)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: shapley([-1e308, 1e308]), "finite"),
        (lambda: shapley(SetFunction(25, len)), "past the limit of 24"),
        (lambda: orness([0, 1]), "at least two elements"),
        (lambda: entropy([0, 2, 0, 1]), "not a fuzzy measure"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()
