"""FARC-HD: Alcalá-Fdez, Alcalá and Herrera 2011, as KEEL computes it (chapter 14).

`matching` is always one antecedent's matching degree with each training example, `classes` the
class of each example, and `consequent` the rule's class.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from typing import Final, NamedTuple, TypeAlias

from choquet_ref._core.arithmetic import ROUNDING, Number, like, sum_of
from choquet_ref._core.checks import degree, degrees, require, same_length, sequence, whole, within
from choquet_ref.norms import TNorm, product_tnorm
from choquet_ref.partitions import Partition
from choquet_ref.rules import Rule, checked_classes, fuzzified

Itemset: TypeAlias = tuple[tuple[int, int], ...]
"""Conditions as (attribute, label), in the order of the attributes."""


@dataclass(frozen=True)
class CandidateSearch:
    """What makes an antecedent a candidate, and worth extending (clause 14.3)."""

    depth: int = 3  # the most conditions
    min_support: Number = Fraction(1, 20)  # as a share of the class's examples
    min_confidence: Number = Fraction(2, 5)
    max_confidence: Number = Fraction(4, 5)  # an antecedent above it is not extended

    def __post_init__(self) -> None:
        whole("depth", self.depth, 1)
        for name in ("min_support", "min_confidence", "max_confidence"):
            object.__setattr__(self, name, degree(name, getattr(self, name)))
        require(self.min_support > 0, "min_support must be above 0")


_KEELS_SEARCH: Final = CandidateSearch()


class Examined(NamedTuple):
    rule: Rule  # its weight is its confidence
    relative_support: Number  # its support, over its class's share of the examples


def fuzzy_support(matching: Sequence[Number], classes: Sequence[int], consequent: int) -> Number:
    """How much of the training set a rule describes rightly.

    Clause 14.1: support = Σ_{own class} μ / N.
    """
    mu, own = _checked_matching(matching, classes, consequent)
    return like(sum_of([mu[p] for p in own]), mu[0]) / len(mu)


def fuzzy_confidence(matching: Sequence[Number], classes: Sequence[int], consequent: int) -> Number:
    """The share of a rule's matching that falls on its class, and 0 if it matches nothing.

    Clause 14.2: confidence = Σ_{own class} μ / Σ μ.
    """
    mu, own = _checked_matching(matching, classes, consequent)
    return sum_of([mu[p] for p in own]) / sum_of(mu) if any(mu) else like(0, *mu)


def candidate_rules(
    examples: Sequence[Sequence[Number]],
    classes: Sequence[int],
    partitions: Sequence[Partition],
    consequent: int,
    search: CandidateSearch = _KEELS_SEARCH,
    tnorm: TNorm = product_tnorm,
) -> tuple[Rule, ...]:
    """Stage 1: the short rules for one class that have enough support and confidence.

    Clause 14.3. A rule's weight is its confidence, and their order settles ties in stage 2.
    """
    examined = examined_rules(examples, classes, partitions, consequent, search, tnorm)
    return tuple(one.rule for one in examined if is_candidate(one, search))


def examined_rules(
    examples: Sequence[Sequence[Number]],
    classes: Sequence[int],
    partitions: Sequence[Partition],
    consequent: int,
    search: CandidateSearch,
    tnorm: TNorm,
) -> Iterator[Examined]:
    """Every rule that the search of clause 14.3 weighs, in the order in which it does."""
    partitions, y = sequence("partitions", partitions), checked_classes(classes)
    rows = [fuzzified(x, partitions) for x in sequence("examples", examples)]
    same_length(examples=rows, classes=y)
    require(rows, "examples must not be empty")
    require(isinstance(search, CandidateSearch), "search must be a CandidateSearch")
    p_c = Fraction(y.count(whole("consequent", consequent, 0)), len(y))

    def examine(A: Itemset) -> Examined:
        mu = [reduce(tnorm, (row[i][k] for i, k in A)) for row in rows]
        antecedent = tuple(map(dict(A).get, range(len(partitions))))
        rule = Rule(antecedent, consequent, fuzzy_confidence(mu, y, consequent))
        return Examined(rule, fuzzy_support(mu, y, consequent) / p_c)

    def visit(itemsets: Sequence[Itemset]) -> Iterator[Examined]:
        examined = {A: examine(A) for A in itemsets}
        yield from reversed(examined.values())
        kept = [A for A in itemsets if is_extended(examined[A], search) and len(A) < search.depth]
        for A in kept:
            yield from visit([(*A, B[-1]) for B in kept if B[-1][0] > A[-1][0]])

    return visit([(item,) for item in items_of(partitions)] if p_c else [])


def is_frequent(examined: Examined, search: CandidateSearch) -> bool:
    return examined.relative_support >= search.min_support * (1 - ROUNDING)


def is_candidate(examined: Examined, search: CandidateSearch) -> bool:
    return is_frequent(examined, search) and examined.rule.weight > search.min_confidence + ROUNDING


def is_extended(examined: Examined, search: CandidateSearch) -> bool:
    is_sure = examined.rule.weight > search.max_confidence + ROUNDING
    return is_frequent(examined, search) and not is_sure


def items_of(partitions: Sequence[Partition]) -> tuple[tuple[int, int], ...]:
    """Every (attribute, label). An attribute that has only one value tells nothing."""
    return tuple(
        (i, k) for i, p in enumerate(partitions) if p.low < p.high for k in range(p.labels)
    )


def example_weight(count: int, coverings: int = 2) -> Fraction:
    """The weight in stage 2 of an example that `count` of the picked rules cover.

    Clause 14.4: w = 1 / (count + 1) if count < k_t, else 0. `coverings` is k_t.
    """
    count, coverings = whole("count", count, 0), whole("coverings", coverings, 1)
    return Fraction(1, count + 1) if count < coverings else Fraction(0)


def weighted_relative_accuracy(
    matching: Sequence[Number], classes: Sequence[int], consequent: int, weights: Sequence[Number]
) -> Number:
    """A candidate's score in stage 2, where each example has a weight w.

    Clause 14.5: (T_c / W_c) · (T_c / T − p_c), or −1 if T_c = 0. T sums μ · confidence · w; T_c
    is its part in the rule's class. W_c sums w over that class, and p_c is the class's share.
    """
    mu, own = _checked_matching(matching, classes, consequent)
    w = degrees("weights", weights)
    same_length(matching=mu, weights=w)
    confidence = fuzzy_confidence(mu, classes, consequent)
    t = [mu_p * confidence * w_p for mu_p, w_p in zip(mu, w, strict=True)]
    T, T_c, W_c = sum_of(t), sum_of([t[p] for p in own]), sum_of([w[p] for p in own])
    return T_c / W_c * (T_c / T - Fraction(len(own), len(mu))) if T_c else like(-1, *t)


def prescreen(
    matchings: Sequence[Sequence[Number]],
    classes: Sequence[int],
    consequent: int,
    coverings: int = 2,
) -> tuple[int, ...]:
    """Stage 2: the indices of the candidates that are kept, in the order in which they are picked.

    Clause 14.6: the best-scoring one is picked, and the examples that it covers lose weight, until
    no candidate covers an example of the class that still has any.

    Args:
        matchings: the `matching` of each of the class's candidates.
    """
    return tuple(pick for pick, _ in prescreening_rounds(matchings, classes, consequent, coverings))


def prescreening_rounds(
    matchings: Sequence[Sequence[Number]], classes: Sequence[int], consequent: int, coverings: int
) -> Iterator[tuple[int, dict[int, Number]]]:
    """Each pick of clause 14.6, with the scores of the candidates that were left to pick from."""
    mu = [degrees("a matching", one) for one in sequence("matchings", matchings)]
    y, c = checked_classes(classes), whole("consequent", consequent, 0)
    left, counts = list(range(len(mu))), [0] * len(y)
    while True:
        w = [example_weight(count, coverings) for count in counts]
        score = {j: weighted_relative_accuracy(mu[j], y, c, w) for j in left}
        best = max(score.values(), default=-1)
        if best == -1:
            return
        pick = next(j for j in left if score[j] >= best - ROUNDING)
        yield pick, score
        left = [j for j in left if j != pick]
        counts = [count + (mu_p > 0) for count, mu_p in zip(counts, mu[pick], strict=True)]


def shifted_partition(partition: Partition, genes: Sequence[Number]) -> Partition:
    """Lateral tuning: the partition with each label moved by its gene in [0, 1].

    Clause 14.7: label k moves by genes[k] − 1/2 of the distance between two peaks.
    """
    require(isinstance(partition, Partition), "a partition must be a Partition(low, high, labels)")
    g = degrees("genes", genes)
    require(len(g) == partition.labels, f"{partition.labels} labels need as many genes")
    return replace(partition, shifts=tuple(g_k - Fraction(1, 2) for g_k in g))


def selected_rules(rules: Sequence[Rule], switches: Sequence[int]) -> tuple[Rule, ...]:
    """Rule selection (clause 14.8): the rules whose switch is 1, in their own order."""
    rules, switches = sequence("rules", rules), sequence("switches", switches)
    same_length(rules=rules, switches=switches)
    return tuple(r for r, on in zip(rules, switches, strict=True) if whole("a switch", on, 0, 1))


def selection_fitness(
    predictions: Sequence[int | None],
    classes: Sequence[int],
    consequents: Sequence[int],
    switches: Sequence[int],
    size_penalty: Number = Fraction(3, 20),
    coverage_penalty: Number = 5,
) -> Number:
    """What stage 3 maximises, when S of R rules are selected.

    Clause 14.9: 100 · hits / N − α · R / (R − S + 1) − β · (uncovered examples + classes that have
    examples and no selected rule). α is `size_penalty`, and β `coverage_penalty`.

    Args:
        predictions: each example's class under the selected rules, or None if it gets none.
        consequents: the class of each of the R rules.
    """
    predicted, y = sequence("predictions", predictions), checked_classes(classes)
    same_length(predictions=predicted, classes=y)
    require(y, "classes must not be empty")
    checked_classes([k for k in predicted if k is not None])
    alpha, beta = checked_penalties(size_penalty, coverage_penalty)
    selected = selected_rules([Rule((), k, 1) for k in checked_classes(consequents)], switches)
    hits = sum(k == y_p for k, y_p in zip(predicted, y, strict=True))
    N, R, S = len(y), len(switches), len(selected)
    left_out = predicted.count(None) + len(set(y) - {rule.consequent for rule in selected})
    return Fraction(100 * hits, N) - alpha * Fraction(R, R - S + 1) - beta * left_out


def checked_penalties(size_penalty: Number, coverage_penalty: Number) -> tuple[Number, Number]:
    alpha = within("size_penalty", size_penalty, 0, 100)
    beta = within("coverage_penalty", coverage_penalty, 0, 100)
    return alpha, beta


def _checked_matching(
    matching: Sequence[Number], classes: Sequence[int], consequent: int
) -> tuple[tuple[Number, ...], list[int]]:
    """The degrees, and the indices of the examples of the rule's class."""
    mu, y = degrees("matching", matching), checked_classes(classes)
    same_length(matching=mu, classes=y)
    whole("consequent", consequent, 0)
    return mu, [p for p, k in enumerate(y) if k == consequent]
