from fractions import Fraction as F

import pytest

from choquet_ref._core.checks import InputError
from choquet_ref.frm import (
    RULE_METHODS,
    association_degree,
    class_scores,
    classify,
    gene_exponent,
    method_aggregation,
    soundness_degree,
    winning_class,
)
from choquet_ref.norms import minimum_tnorm
from choquet_ref.partitions import Partition
from choquet_ref.rules import Rule

WEIGHTS = [4, 3, 2, 1, 50]


def aggregation(method):
    return method_aggregation(method, q=2, weights=WEIGHTS)


def test_association_degree():
    assert association_degree(F(2, 5), F(3, 4)) == F(3, 10)


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("max", "0.8"),
        ("ac", "1.5"),
        ("card", "0.375"),
        ("dirac", "0.4"),
        ("wmean", "0.38"),  # 0.08 + 0.24 + 0.02 + 0.04
        ("owa", "0.49"),  # 0.32 + 0.12 + 0.04 + 0.01
        ("card_ga", "0.23125"),  # 0.1 + 0.1 · 9/16 + 0.2 · 4/16 + 0.4 · 1/16
    ],
)
def test_only_the_rules_that_fire_are_aggregated(method, expected):
    associations = [F(tenths, 10) for tenths in (0, 2, 8, 0, 0, 1, 4)]
    assert soundness_degree(associations, aggregation(method)) == F(expected)


@pytest.mark.parametrize("method", RULE_METHODS)
def test_none_or_one_rule(method):
    assert soundness_degree([], aggregation(method)) == 0
    assert repr(soundness_degree([0.0, 0.0], aggregation(method))) == "0.0"
    assert soundness_degree([0.0, 1e-300], aggregation(method)) == 1e-300


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ([0.1, 0.7, 0.3], 1),
        ([0.1, 0.7, 0.7], 1),
        ([0.0, 0.0], None),
        ([0.0, 5e-324], 1),
        ([1 - F(1, 10**9), 1], 0),
        ([1 - F(2, 10**9), 1], 1),
        ([1e-20, 1.00001e-20], 1),
        ([1e20, 1.0000000001e20], 0),
    ],
)
def test_winning_class(scores, expected):
    assert winning_class(scores) == expected


def test_each_class_has_its_own_aggregation():
    partitions = [Partition(0, 4, 2)] * 2
    rules = [Rule((0, 0), 2, 1), Rule((0, 1), 0, 1), Rule((1, 0), 0, 1), Rule((1, 1), 2, F(1, 2))]
    aggregations = [aggregation("ac"), aggregation("max"), aggregation("card")]
    # The memberships are (3/4, 1/4) and (1/2, 1/2).
    assert class_scores([1, 2], rules, partitions, aggregations) == (F(1, 2), 0, F(7, 32))
    under_minimum = class_scores([1, 2], rules, partitions, aggregations, minimum_tnorm)
    assert under_minimum == (F(3, 4), 0, F(5, 16))


def test_classify_follows_the_aggregation_and_the_tnorm():
    # At (1, 1) the first two labels of each attribute are 1/2: the product is 1/4, the minimum 1/2.
    partitions = [Partition(0, 4)] * 2
    rules = [Rule((0, None), 0, F(3, 5)), Rule((0, 0), 1, 1), Rule((1, 1), 1, F(1, 2))]
    assert classify([1, 1], rules, partitions, [max, max]) == 0  # 3/10 against 1/4
    assert classify([1, 1], rules, partitions, [sum, sum]) == 1  # 3/10 against 3/8
    assert classify([1, 1], rules, partitions, [max, max], minimum_tnorm) == 1  # against 1/2
    assert classify([4, 4], rules, partitions, [max, max]) is None


def test_a_conjunction_that_is_not_0_at_0_is_still_applied():
    rules, partitions = [Rule((0, 2), 0, 1)], [Partition(0, 4)] * 2
    assert class_scores([0, 0], rules, partitions, [max], lambda x, y: (x + y) / 2) == (F(1, 2),)


def test_gene_exponent():
    genes = ["0.01", "0.5", "1", "1.2", "1.75", "1.99"]
    assert [gene_exponent(F(g)) for g in genes] == [F(1, 100), F(1, 2), 1, F(5, 4), 4, 100]


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (association_degree, [0.5, -0.1], r"weight must be in \[0, 1\]"),
        (association_degree, [2, 1], r"matching must be in \[0, 1\]"),
        (soundness_degree, [[0.5, float("nan")], max], r"associations\[1\]"),
        (soundness_degree, [[1] * 6, aggregation("owa")], "6 rules fire, but .* only 5 weights"),
        (soundness_degree, [[1], method_aggregation("wmean", weights=[0, 1])], "first weight"),
        (soundness_degree, [[1], method_aggregation("card_ga", q=0)], "q must be positive"),
        (method_aggregation, ["mean"], "method must be one of max, ac"),
        (winning_class, [[]], "scores must not be empty"),
        (winning_class, [[1, -1]], r"scores\[1\] must not be negative"),
        (class_scores, [[1], [Rule((0,), 1, 1)], [Partition(0, 4)], [max]], "class of a rule"),
        (class_scores, [[float("nan")], [], [Partition(0, 4)], [max]], r"example\[0\]"),
        (class_scores, [[1, 2], [], [Partition(0, 4)], [max]], "lengths must agree"),
        (class_scores, [[1], [Rule((0,), 0, 1, (1,))], [Partition(0, 4)], [max]], "not a span"),
        (gene_exponent, [0], r"gene must be in \(0, 2\)"),
        (gene_exponent, [2], r"gene must be in \(0, 2\)"),
    ],
)
def test_bad_input(function, arguments, message):
    with pytest.raises(InputError, match=message):
        function(*arguments)
