"""The fuzzy reasoning method: Barrenechea et al. 2013, Equations 2 to 5, 7 and 8."""

from collections.abc import Callable, Sequence
from typing import Final

from choquet_ref._core.arithmetic import ROUNDING, Number, like
from choquet_ref._core.checks import degree, degrees, non_negative, number, require, shown, whole
from choquet_ref._core.subsets import Measure
from choquet_ref.integrals import choquet
from choquet_ref.norms import TNorm, product_tnorm
from choquet_ref.partitions import Partition
from choquet_ref.rules import Rule, fuzzified, joint_degree
from choquet_ref.variants.integrals import Integral as Integral
from choquet_ref.variants.methods import RULE_METHODS as RULE_METHODS
from choquet_ref.variants.methods import Aggregation as Aggregation
from choquet_ref.variants.methods import named_method


def association_degree(matching: Number, weight: Number) -> Number:
    """How strongly one rule ties an example to the rule's class.

    Equation 3 (clause 5.1): b = μ_A(x) · RW.
    """
    return degree("matching", matching) * degree("weight", weight)


def soundness_degree(associations: Sequence[Number], aggregation: Aggregation) -> Number:
    """The score of one class, from the association degrees of its rules; 0 if none fires.

    Equation 4 (clause 5.2): Y = M(b_j | b_j > 0).
    """
    b = degrees("associations", associations, allow_empty=True)
    fired = tuple(b_j for b_j in b if b_j > 0)
    return aggregation(fired) if fired else like(0, *b)


def choquet_aggregation(
    measure_for: Callable[[int], Measure], integral: Integral = choquet
) -> Aggregation:
    """The aggregation that turns Equation 4 into Equation 7.

    Equation 7 (clause 5.3): Y = C_m(b_j | b_j > 0).

    Args:
        measure_for: gives the measure on n elements, n being the number of rules that fire.
        integral: the Choquet integral, or another of the same form.
    """
    return lambda fired: integral(fired, measure_for(len(fired)))


def method_aggregation(
    method: str, *, q: Number = 1, weights: Sequence[Number] = (), integral: Integral = choquet
) -> Aggregation:
    """The aggregation of one of the seven methods of Table 2 (clause 5.3).

    Args:
        method: max, ac, card, dirac, wmean, owa or card_ga.
        q: the exponent of card_ga.
        weights: for wmean and owa. When n rules fire, the first n are scaled to sum to 1.
        integral: the Choquet integral, or another of the same form.
    """
    return named_method(method).aggregation_for(q, weights, integral)


def winning_class(scores: Sequence[Number]) -> int | None:
    """The class with the highest score: the first on a tie, and None if every score is 0.

    Equation 5 (clause 5.4): F(Y_1, …, Y_M) = argmax Y_k.
    """
    y = non_negative("scores", scores)
    tied_with_best = max(y) * (1 - ROUNDING)
    return next((k for k, y_k in enumerate(y) if y_k > 0 and y_k >= tied_with_best), None)


def class_scores(
    example: Sequence[Number],
    rules: Sequence[Rule],
    partitions: Sequence[Partition],
    aggregations: Sequence[Aggregation],
    tnorm: TNorm = product_tnorm,
) -> tuple[Number, ...]:
    """The score of each class: Equations 2, 3 and 4 in turn (clause 5.5).

    Args:
        aggregations: one for each class, in class order.
    """
    memberships = fuzzified(example, partitions)
    for rule in rules:
        whole("the class of a rule", rule.consequent, 0, len(aggregations) - 1)
        require(not rule.last_labels, "Equation 2 takes one label for each attribute, not a span")

    def association(rule: Rule) -> Number:
        matching = joint_degree(memberships, rule.antecedent, tnorm)
        return association_degree(matching, rule.weight)

    scores = tuple(
        soundness_degree([association(r) for r in rules if r.consequent == k], aggregation)
        for k, aggregation in enumerate(aggregations)
    )
    return non_negative("scores", scores)


def classify(
    example: Sequence[Number],
    rules: Sequence[Rule],
    partitions: Sequence[Partition],
    aggregations: Sequence[Aggregation],
    tnorm: TNorm = product_tnorm,
) -> int | None:
    """The class of an example, or None if no rule fires. The arguments are those of `class_scores`.

    Equations 2 to 5 in turn (clause 5.5).
    """
    return winning_class(class_scores(example, rules, partitions, aggregations, tnorm))


GENE_RANGE: Final = (0.01, 1.99)
"""The interval in which CHC searches for each gene (Section 3.2)."""


def gene_exponent(gene: Number) -> Number:
    """The exponent q of the power measure that a gene in (0, 2) stands for.

    Equation 8 (clause 5.6): q = G if G <= 1, else 1 / (2 − G).
    """
    g = number("gene", gene)
    require(0 < g < 2, f"gene must be in (0, 2), not {shown(g)}")
    return g if g <= 1 else 1 / (2 - g)
