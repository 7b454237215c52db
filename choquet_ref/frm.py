"""The fuzzy reasoning method: Barrenechea et al. 2013, Equations 3 to 5, 7 and 8."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Final, TypeAlias

from choquet_ref._core.arithmetic import ROUNDING, Number, like, sum_of
from choquet_ref._core.checks import (
    degree,
    degrees,
    non_negative,
    number,
    one_of,
    require,
    shown,
    whole,
)
from choquet_ref._core.subsets import Measure
from choquet_ref.integrals import choquet
from choquet_ref.measures import (
    cardinality_measure,
    median_position,
    order_statistic_measure,
    owa_measure,
    power_measure,
    weighted_mean_measure,
)
from choquet_ref.norms import TNorm, product_tnorm
from choquet_ref.partitions import Partition
from choquet_ref.rules import Rule, checked_example, matching_degree
from choquet_ref.variants.choquet_form import Integral

__all__ = [
    "GENE_RANGE",
    "RULE_METHODS",
    "Aggregation",
    "Integral",
    "association_degree",
    "choquet_aggregation",
    "class_scores",
    "classify",
    "gene_exponent",
    "method_aggregation",
    "soundness_degree",
    "winning_class",
]

Aggregation: TypeAlias = Callable[[Sequence[Number]], Number]
"""A class's score from the positive association degrees of its rules."""

GENE_RANGE: Final = (0.01, 1.99)
"""The interval in which CHC searches for each gene (Section 3.2)."""


@dataclass(frozen=True)
class Method:
    """A reasoning method of Table 2: a plain aggregation, or a measure for an integral."""

    name: str
    aggregation: Aggregation | None = None
    measure: Callable[..., Measure] | None = None  # of n, and of `q` or `weights` if it reads them
    reads_q: bool = False
    reads_weights: bool = False

    def aggregation_for(
        self, q: Number, weights: Sequence[Number], integral: Integral
    ) -> Aggregation:
        if self.measure is None:
            assert self.aggregation is not None
            return self.aggregation
        measure = self.measure
        read = (q,) if self.reads_q else (weights,) if self.reads_weights else ()
        return choquet_aggregation(lambda n: measure(n, *read), integral)


MAX: Final = Method("max", aggregation=max)
AC: Final = Method("ac", aggregation=sum)
CARD: Final = Method("card", measure=cardinality_measure)
DIRAC: Final = Method("dirac", measure=lambda n: order_statistic_measure(n, median_position(n)))
WMEAN: Final = Method(
    "wmean", measure=lambda n, w: weighted_mean_measure(_leading_weights(w, n)), reads_weights=True
)
OWA: Final = Method(
    "owa", measure=lambda n, w: owa_measure(_leading_weights(w, n)), reads_weights=True
)
CARD_GA: Final = Method("card_ga", measure=power_measure, reads_q=True)

_METHODS: Final = {m.name: m for m in (MAX, AC, CARD, DIRAC, WMEAN, OWA, CARD_GA)}
RULE_METHODS: Final = tuple(_METHODS)
"""The names of the reasoning methods."""


def named_method(name: str) -> Method:
    return _METHODS[one_of("method", name, _METHODS)]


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
    example = checked_example(example, partitions)
    for rule in rules:
        whole("the class of a rule", rule.consequent, 0, len(aggregations) - 1)

    def association(rule: Rule) -> Number:
        matching = matching_degree(example, rule.antecedent, partitions, tnorm)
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


def gene_exponent(gene: Number) -> Number:
    """The exponent q of the power measure that a gene in (0, 2) stands for.

    Equation 8 (clause 5.6): q = G if G <= 1, else 1 / (2 − G).
    """
    g = number("gene", gene)
    require(0 < g < 2, f"gene must be in (0, 2), not {shown(g)}")
    return g if g <= 1 else 1 / (2 - g)


def _leading_weights(weights: Sequence[Number], n: int) -> tuple[Number, ...]:
    require(len(weights) >= n, f"{n} rules fire, but there are only {len(weights)} weights")
    leading = non_negative("weights", weights[:n])
    require(leading[0] > 0, "the first weight must be positive")
    total = sum_of(leading)
    return tuple(w / total for w in leading)
