"""The scores of the method `sparse_rules`, which is ours: short rules as a Choquet integral."""

from collections.abc import Sequence
from typing import TypeAlias

from choquet_ref._core.arithmetic import Number, like
from choquet_ref._core.checks import non_negative, numbers, require, same_length, sequence, whole
from choquet_ref._core.subsets import MobiusMeasure
from choquet_ref.integrals import mobius_choquet
from choquet_ref.partitions import Partition, span_membership
from choquet_ref.rules import Rule, checked_example

Condition: TypeAlias = tuple[int, int, int]
"""An attribute, and the first and last label of a span."""


def sparse_scores(
    example: Sequence[Number],
    rules: Sequence[Rule],
    partitions: Sequence[Partition],
    constants: Sequence[Number],
) -> tuple[Number, ...]:
    """The score of each class: its constant, plus the Choquet integral of the row's memberships.

    Clause 16.1: s_k(x) = b_k + Σ w(A) · min(μ_c(x) | c in A), over the rules of class k. A rule is
    a set A of conditions, and its weight w(A) >= 0 is a Möbius coefficient of the class's measure.
    """
    x, b = checked_example(example, partitions), numbers("constants", constants)
    sets = condition_sets(rules, len(x), len(b))
    elements = sorted({c for A in sets for c in A})
    mu = [span_membership(x[i], partitions[i], first, last) for i, first, last in elements]

    def integral(k: int) -> Number:
        w = {A: rule.weight for A, rule in zip(sets, rules, strict=True) if rule.consequent == k}
        if not w:
            return like(0, *x)
        subsets = tuple(tuple(map(elements.index, A)) for A in w)
        return mobius_choquet(mu, MobiusMeasure(len(elements), subsets, tuple(w.values())))

    return numbers("scores", [b_k + integral(k) for k, b_k in enumerate(b)])


def conditions_of(rule: Rule) -> tuple[Condition, ...]:
    """A rule with no `last_labels` has spans of one label."""
    spans = enumerate(zip(rule.antecedent, rule.last_labels or rule.antecedent, strict=True))
    return tuple(
        (i, first, whole("a last label", last, 0))
        for i, (first, last) in spans
        if first is not None
    )


def condition_sets(
    rules: Sequence[Rule], attributes: int, classes: int
) -> list[tuple[Condition, ...]]:
    """Each rule's conditions, once the rules are known to be the terms of measures."""
    for rule in sequence("rules", rules):
        require(isinstance(rule, Rule), "each rule must be a Rule")
        whole("the class of a rule", rule.consequent, 0, classes - 1)
        lasts = rule.last_labels or rule.antecedent
        same_length(attributes=range(attributes), antecedent=rule.antecedent, last_labels=lasts)
    non_negative("the weights of the rules", [0, *(rule.weight for rule in rules)])
    sets = list(map(conditions_of, rules))
    require(all(sets), "each rule needs a condition")
    require(len(set(sets)) == len(sets), "no two rules may have the same conditions")
    return sets
