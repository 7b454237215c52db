"""The definitions at the edge of their domains, their defaults, and their words of refusal."""

from fractions import Fraction as F

import pytest

from choquet_ref._core.checks import InputError
from choquet_ref._core.subsets import MobiusMeasure, table_length, tabulate
from choquet_ref.frm import method_aggregation
from choquet_ref.ga.binary import decode_gene, relative_fitness
from choquet_ref.ga.chc_operators import gray_code, hamming_distance
from choquet_ref.ga.stream import derived_seed, uniforms
from choquet_ref.hyperplane import default_penalty, normalised_hyperplane, total_distance
from choquet_ref.integrals import choquet, ct_integral, mobius_choquet
from choquet_ref.measures import (
    dirac_measure,
    k_additive_subsets,
    lambda_measure,
    measure_norm,
    power_measure,
    sugeno_lambda,
)
from choquet_ref.norms import dombi_tnorm, product_tnorm
from choquet_ref.properties import submodularity_violation, supermodularity_violation
from choquet_ref.rules import Rule, resolve_conflicts
from choquet_ref.variants.names import named_tnorm, reasoning_integral, reasoning_tnorm

EPSILON, HALF = F(1, 10**9), F(1, 2)


@pytest.mark.parametrize(
    ("function", "arguments", "words"),
    [
        (sugeno_lambda, ([],), "densities must not be empty"),
        (derived_seed, (2**64, 0), "seed must be"),
        (gray_code, (0.0, -1e308, 1e308), "low must be below high"),
        (relative_fitness, ([-1e308, 1e308],), "overflows"),
        (k_additive_subsets, (362, 2), "more than 65,536"),  # 362 singletons and 65,341 pairs
        (MobiusMeasure, (2, [1], [1]), "must be a list of indices"),
        (table_length, (25,), "limit of 24"),
        (mobius_choquet, ([1], [3, 7]), "must be 0, not 3"),
        (choquet, ([1, 2], lambda subset: len(subset) + 5), "not 7 and 5"),
        (named_tnorm, ("frank",), "product, minimum, .* einstein, hamacher:P, frank:P"),
        *((named_tnorm, (f"frank:{p}",), "decimal number") for p in ("1_0", "+2", " 2", "two")),
    ],
)
def test_a_refusal_names_its_cause(function, arguments, words):
    with pytest.raises(InputError, match=words):
        function(*arguments)


def test_the_ends_of_a_domain_are_in_it():
    assert table_length(24) == 2**24
    assert tabulate(dirac_measure(1, 0)) == (0, 1)
    assert gray_code(0.25, 0.0, 0.25, 2) == 0b10
    assert len(k_additive_subsets(2**16, 1)) == 2**16
    assert default_penalty(0, 0) == 1
    assert total_distance([], [1], 3, [0, 1]) == 2
    assert relative_fitness([1e308, 1.5e308]) == (0, 1)
    assert measure_norm(MobiusMeasure(1, [[0]], [0])) == 0


def test_defaults_are_the_papers():
    assert method_aggregation("card_ga")([F(1, 5), F(3, 5)]) == F(2, 5)
    assert decode_gene(512) == 0
    # A third of the way up is the level 0101…01, whose Gray code is 29 ones.
    assert hamming_distance([0.0], [1.0], 0.0, 3.0) == 29


@pytest.mark.parametrize(
    ("n", "coefficients", "divisor"),
    [
        (16, [2, -2, F(1, 2)], 2),  # the largest |μ(A)|
        (17, [2, -2, F(1, 2)], F(5, 2)),  # past 16 elements, a bound on it
        (17, [1, -3, F(1, 2)], 3),
        (17, [0], 1),
    ],
)
def test_the_divisor_of_a_sparse_measure(n, coefficients, divisor):
    subsets = [[0], [1], [0, 1]][: len(coefficients)]
    measure = MobiusMeasure(n, subsets, list(map(float, coefficients)))
    assert normalised_hyperplane(measure, [0] * n, [1] * n, [30]).thresholds == (30 / divisor,)


def test_a_weight_exactly_epsilon_below_the_heaviest_is_tied_with_it():
    rules = [Rule((0,), 1, HALF), Rule((0,), 0, HALF - EPSILON)]
    assert resolve_conflicts(rules) == (rules[1],)


def test_an_irrational_value_below_1e_minus_1000_is_0():
    """At (1/2, 1/2), Dombi's t-norm is 1 / (1 + 2^(1/p)), and 2^3322 is just above 10^1000."""
    assert dombi_tnorm(HALF, HALF, F(1, 3321)) > 0
    assert dombi_tnorm(HALF, HALF, F(1, 3322)) == 0


def test_a_float_measure_just_above_1_counts_as_1():
    assert ct_integral([0.0, 1.0], [0, 0.3, 1 + 1e-10, 1], product_tnorm) == 1


@pytest.mark.parametrize("seed", range(20))
def test_rounding_moves_no_lambda_measure_off_1(seed):
    densities = [u / 2 for u in uniforms(seed, 3)[0]]
    assert lambda_measure([*densities, 0.0])({0, 1, 2}) == 1


def test_rounding_lifts_no_set_of_a_lambda_measure_above_1():
    """In doubles, the recurrence of 9.16 passes 1 on the first three."""
    assert max(tabulate(lambda_measure([0.01, 0.02, 0.04, 1e-20]))) == 1


def test_a_whole_power_is_exact_up_to_1000():
    assert power_measure(3, 1000)({0}) == F(1, 3**1000)


def test_a_modularity_violation_says_which_way_it_fails():
    assert "not measure more" in submodularity_violation([0, 0, 0, 1]).reason
    assert "not measure less" in supermodularity_violation([0, 1, 1, 1]).reason


@pytest.mark.parametrize(
    ("name", "x", "y", "clear"),
    [
        ("lukasiewicz", F(1, 4), F(3, 4), F(1, 10**6)),
        ("nilpotent_minimum", F(1, 4), F(3, 4), F(1, 4) + F(1, 10**6)),
        ("yager:2", F(1, 5), F(2, 5), F(8, 10**7)),
    ],
)
def test_reasoning_takes_a_remainder_for_0(name, x, y, clear):
    """(x, y) is where the t-norm leaves 0 (clause 10.13)."""
    tnorm = reasoning_tnorm(name)
    assert tnorm(x + EPSILON / 10, y) == 0 < named_tnorm(name)(x + EPSILON / 10, y)
    assert tnorm(x + EPSILON, y) == named_tnorm(name)(x + EPSILON, y)
    assert float(tnorm(x + F(1, 10**6), y)) == pytest.approx(float(clear), rel=1e-4)


def test_the_bands_of_reasoning_include_their_edges():
    assert reasoning_tnorm("lukasiewicz")(F(1, 4), F(3, 4) + EPSILON / 4) == 0
    low = HALF * (1 - EPSILON)
    assert reasoning_integral("cf:na2")([low, HALF], [0, HALF, HALF, 1]) == (low + 1) / 2


def test_a_reasoning_integral_keeps_its_first_term_and_its_cap():
    assert reasoning_integral("cf1f2:gm,bpc")([F(1, 4)], [0, 1]) == F(1, 4)
    assert reasoning_integral("cf:na2")([F(1, 5), F(3, 5)], [0, HALF, HALF, 1]) == 1
