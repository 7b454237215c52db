from fractions import Fraction as F

import pytest

from choquet_ref._core.checks import InputError
from choquet_ref.norms import minimum_tnorm
from choquet_ref.partitions import Partition
from choquet_ref.rules import (
    Rule,
    chi_antecedent,
    chi_rules,
    matching_degree,
    penalised_certainty_factor,
    resolve_conflicts,
)

ONE, TWO = [Partition(0, 4, 2)], [Partition(0, 4, 2)] * 2


def test_matching_folds_over_every_attribute():
    partitions = [Partition(0, 4, 2), Partition(0, 10, 3), Partition(-1, 1, 2)]
    x = [1, 7, 0]  # memberships (3/4, 1/4), (0, 3/5, 2/5) and (1/2, 1/2)
    assert matching_degree(x, [0, 2, 1], partitions) == F(3, 20)
    assert matching_degree(x, [0, 2, 1], partitions, minimum_tnorm) == F(2, 5)
    assert matching_degree(x, [0, 0, 1], partitions) == 0
    assert chi_antecedent(x, partitions) == (0, 1, 0)


@pytest.mark.parametrize(("consequent", "expected"), [(0, F(1, 4)), (1, F(-1, 2)), (3, -1)])
def test_penalised_certainty_factor(consequent, expected):
    matching = [1, F(1, 2), F(1, 4), F(1, 4)]
    assert penalised_certainty_factor(matching, [0, 1, 2, 0], consequent) == expected


def test_conflicts():
    heavy, light = Rule((10, 0), 1, 0.5), Rule((10, 0), 0, 0.4)
    first, nearly_tied = Rule((2, 7), 0, 0.3), Rule((2, 7), 1, 0.1 + 0.2)
    weightless = [Rule((0, 0), 0, -0.5), Rule((0, 1), 0, 0), Rule((0, 2), 0, F(1, 10**9))]
    candidates = [light, heavy, heavy, nearly_tied, first, *weightless]
    assert resolve_conflicts(candidates) == (first, heavy)
    assert resolve_conflicts(candidates[::-1]) == (first, heavy)
    assert resolve_conflicts([]) == ()


def test_chi_rules_under_each_tnorm():
    examples, classes = [[0, 0], [1, 1], [4, 3]], [0, 1, 1]
    # Region (0, 0) matches 1, 9/16 and 0; region (1, 1) matches 0, 1/16 and 3/4.
    assert chi_rules(examples, classes, TWO) == (Rule((0, 0), 0, F(7, 25)), Rule((1, 1), 1, 1))
    # Under the minimum, region (0, 0) matches 1, 3/4 and 0.
    assert chi_rules(examples, classes, TWO, minimum_tnorm)[0] == Rule((0, 0), 0, F(1, 7))


def test_repeated_examples_all_weigh():
    assert chi_rules([[0]] * 4, [1, 0, 1, 1], ONE) == (Rule((0,), 1, F(1, 2)),)


def test_a_class_that_proposes_another_region_is_no_candidate():
    # Class 1 has 5/4 of region 0's support and class 0 has 1, but only class 0 proposes it.
    rules = chi_rules([[0]] + [[3]] * 5, [0] + [1] * 5, ONE)
    assert rules == (Rule((1,), 1, 1),)


def test_a_weight_of_zero_does_not_survive_by_rounding():
    matching, classes = [0.1, 0.2, 0.3], [0, 0, 1]
    weight = penalised_certainty_factor(matching, classes, 0)
    assert weight > 0
    assert resolve_conflicts([Rule((0,), 0, weight)]) == ()


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (matching_degree, [[1], [0, 0], ONE], "example has 1, antecedent has 2"),
        (matching_degree, [[1], [2], ONE], "a label .* from 0 to 1"),
        (matching_degree, [[1], [-1], ONE], "a label"),
        (matching_degree, [[1], 0, ONE], "antecedent must be a sequence"),
        (matching_degree, [[1], [0], ONE[0]], "partitions must be a sequence"),
        (matching_degree, [[1], [0], [(0, 4, 2)]], "must be a Partition"),
        (matching_degree, [[], [], []], "example must not be empty"),
        (chi_antecedent, [[1, float("inf")], TWO], r"example\[1\] must be a finite number"),
        (chi_antecedent, [[1, 2], ONE], "lengths must agree"),
        (penalised_certainty_factor, [[0, 0], [0, 1], 0], "matches no example"),
        (penalised_certainty_factor, [[2], [0], 0], r"matching\[0\] must be in \[0, 1\]"),
        (penalised_certainty_factor, [[1], [0, 1], 0], "lengths must agree"),
        (penalised_certainty_factor, [[1], ["0"], 0], "a class must be a whole number"),
        (penalised_certainty_factor, [[1], [0], "0"], "consequent must be a whole number"),
        (resolve_conflicts, [[Rule((0,), 0, float("nan"))]], "rule weights"),
        (chi_rules, [[], [], ONE], "examples must not be empty"),
        (chi_rules, [[[1]], [0, 1], ONE], "examples has 1, classes has 2"),
        (chi_rules, [[[1]], [-1], ONE], "a class must be a whole number"),
        (chi_rules, [[[1], [1, 2]], [0, 1], ONE], "lengths must agree"),
    ],
)
def test_bad_input(function, arguments, message):
    with pytest.raises(InputError, match=message):
        function(*arguments)


def test_a_users_function_meets_a_membership_of_zero_itself():
    """It is 0 at (0, 1) and at (1, 0), as a t-norm is, but not at (0, 1/2)."""
    halves = [Partition(0, 1, 2)] * 2
    assert matching_degree([0, 0.5], (1, 1), halves, lambda x, y: y * (1 - y)) == 0.25
