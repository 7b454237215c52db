"""Fuzzy rules, and how Chi's algorithm learns them: Barrenechea et al. 2013, Section 2.2."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import groupby
from typing import TypeAlias, cast

from choquet_ref._core.arithmetic import ROUNDING, Number, like, sum_of
from choquet_ref._core.checks import degrees, numbers, require, same_length, sequence, whole
from choquet_ref.norms import TNorm, minimum_tnorm, product_tnorm
from choquet_ref.partitions import Partition, best_label, fuzzify

RuleWeight: TypeAlias = Callable[[Sequence[Number], Sequence[int], int], Number]
"""A rule's weight, from its matching degrees, the examples' classes and its own class."""


@dataclass(frozen=True)
class Rule:
    """Equation 1: if each x_i is label antecedent[i], then class `consequent`, with `weight`.

    None in the antecedent leaves that attribute out of the rule. With `last_labels`, which only a
    `sparse_rules` model has, x_i is in the span of labels from antecedent[i] to last_labels[i].
    """

    antecedent: tuple[int | None, ...]
    consequent: int
    weight: Number
    last_labels: tuple[int | None, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        # Antecedents are compared and hashed, which a list or an array would not allow.
        object.__setattr__(self, "antecedent", sequence("antecedent", self.antecedent))
        object.__setattr__(self, "last_labels", sequence("last_labels", self.last_labels))


def matching_degree(
    example: Sequence[Number],
    antecedent: Sequence[int | None],
    partitions: Sequence[Partition],
    tnorm: TNorm = product_tnorm,
) -> Number:
    """How strongly an example activates the if-part of a rule.

    Equation 2 (clause 4.1): μ_A(x) = T(μ_A1(x_1), …, μ_An(x_n)), over the attributes that the rule
    names.
    """
    return joint_degree(fuzzified(example, partitions), antecedent, tnorm)


def joint_degree(
    memberships: Sequence[Sequence[Number]], antecedent: Sequence[int | None], tnorm: TNorm
) -> Number:
    """Equation 2, for an example that is `fuzzified` once for all the rules."""
    A = sequence("antecedent", antecedent)
    same_length(example=memberships, antecedent=A)
    mu = [
        mu_i[whole("a label", A_i, 0, len(mu_i) - 1)]
        for mu_i, A_i in zip(memberships, A, strict=True)
        if A_i is not None
    ]
    if not mu:
        return like(1, *(mu_i[0] for mu_i in memberships))
    # Most rules miss an example. These two then give 0, but a user's function may not.
    if not all(mu) and tnorm in (product_tnorm, minimum_tnorm):
        return like(0, *mu)
    return reduce(tnorm, mu)


def chi_antecedent(example: Sequence[Number], partitions: Sequence[Partition]) -> tuple[int, ...]:
    """The fuzzy region that an example matches best: its best label in each attribute.

    Section 2.2.2 steps 2.1 to 2.3, clause 4.2.
    """
    return tuple(map(best_label, checked_example(example, partitions), partitions))


def penalised_certainty_factor(
    matching: Sequence[Number], classes: Sequence[int], consequent: int
) -> Number:
    """The weight of a rule, in [−1, 1].

    Equation 6 (clause 4.3): PCF = (Σ_{own class} μ − Σ_{other classes} μ) / Σ μ.

    Args:
        matching: the rule's matching degree with every training example.
        classes: the class of each example.
        consequent: the rule's class.
    """
    own, others = class_support(matching, classes, consequent)
    return (own - others) / (own + others)


def certainty_factor(matching: Sequence[Number], classes: Sequence[int], consequent: int) -> Number:
    """The weight of a rule, in [0, 1]. The arguments are those of the penalised factor.

    Clause 11.20: CF = Σ_{own class} μ / Σ μ.
    """
    own, others = class_support(matching, classes, consequent)
    return own / (own + others)


def resolve_conflicts(candidates: Iterable[Rule]) -> tuple[Rule, ...]:
    """One rule for each antecedent, in lexicographic order, without those of weight <= 0.

    Section 2.2.2, clause 4.4: of rules that share an antecedent, the heaviest is kept.
    """
    ordered = sorted(candidates, key=lambda rule: (label_row(rule), rule.consequent))
    rivals = (tuple(group) for _, group in groupby(ordered, key=lambda rule: rule.antecedent))
    return tuple(rule for rule in map(_heaviest, rivals) if rule.weight > ROUNDING)


def chi_rules(
    examples: Sequence[Sequence[Number]],
    classes: Sequence[int],
    partitions: Sequence[Partition],
    tnorm: TNorm = product_tnorm,
    rule_weight: RuleWeight = penalised_certainty_factor,
) -> tuple[Rule, ...]:
    """The rule base that Chi's algorithm learns.

    Section 2.2.2, clause 4.5: each example proposes its best region with its own class; each
    proposal is weighed on all the examples; conflicts are then resolved.
    """
    return resolve_conflicts(chi_candidates(examples, classes, partitions, tnorm, rule_weight))


def chi_candidates(
    examples: Sequence[Sequence[Number]],
    classes: Sequence[int],
    partitions: Sequence[Partition],
    tnorm: TNorm = product_tnorm,
    rule_weight: RuleWeight = penalised_certainty_factor,
) -> tuple[Rule, ...]:
    """The weighed proposals of `chi_rules`, before their conflicts are resolved."""
    examples = sequence("examples", examples)
    classes = checked_classes(classes)
    same_length(examples=examples, classes=classes)
    require(examples, "examples must not be empty")
    proposals = {(chi_antecedent(x, partitions), k) for x, k in zip(examples, classes, strict=True)}
    memberships = [fuzzified(x, partitions) for x in examples]
    regions = {antecedent for antecedent, _ in proposals}
    matching = {A: [joint_degree(mu, A, tnorm) for mu in memberships] for A in regions}
    # Under a nilpotent t-norm a region may match no example at all, and so has no weight.
    return tuple(
        Rule(antecedent, k, rule_weight(matching[antecedent], classes, k))
        for antecedent, k in sorted(proposals)
        if any(matching[antecedent])
    )


def class_support(
    matching: Sequence[Number], classes: Sequence[int], consequent: int
) -> tuple[Number, Number]:
    """The total matching degree of the examples in the rule's class, and of the others."""
    mu, classes = degrees("matching", matching), checked_classes(classes)
    whole("consequent", consequent, 0)
    same_length(matching=mu, classes=classes)
    require(any(mu), "a rule that matches no example has no weight")
    own = sum_of([mu_p for mu_p, k in zip(mu, classes, strict=True) if k == consequent])
    others = sum_of([mu_p for mu_p, k in zip(mu, classes, strict=True) if k != consequent])
    return own, others


def label_row(rule: Rule) -> tuple[int, ...]:
    """The antecedent, with −1 for an attribute that is left out."""
    if None not in rule.antecedent:
        return cast(tuple[int, ...], rule.antecedent)
    return tuple(-1 if label is None else label for label in rule.antecedent)


def checked_example(
    example: Sequence[Number], partitions: Sequence[Partition]
) -> tuple[Number, ...]:
    x = numbers("example", example)
    same_length(example=x, partitions=sequence("partitions", partitions))
    return x


def fuzzified(
    example: Sequence[Number], partitions: Sequence[Partition]
) -> tuple[Sequence[Number], ...]:
    """For each attribute, the example's membership in each label."""
    partitions = sequence("partitions", partitions)
    x = checked_example(example, partitions)
    require(all(isinstance(p, Partition) for p in partitions), "each partition must be a Partition")
    return tuple(map(fuzzify, x, partitions))


def checked_classes(classes: Sequence[int]) -> tuple[int, ...]:
    return tuple(whole("a class", k, 0) for k in sequence("classes", classes))


def _heaviest(rivals: Sequence[Rule]) -> Rule:
    top = max(numbers("rule weights", [rule.weight for rule in rivals]))
    return next(rule for rule in rivals if rule.weight >= top - ROUNDING)
