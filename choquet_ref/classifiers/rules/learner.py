"""What a learner of rules is, the steps that learners share, and the checks of what one gives."""

from collections.abc import Callable
from dataclasses import replace
from operator import contains
from typing import Final, NamedTuple

import numpy as np

from choquet_ref._core.checks import non_negative, positive, require, whole
from choquet_ref.batch.rule_base import Reasoning, RuleBase, largest_class
from choquet_ref.classifiers.history import History, Progress
from choquet_ref.classifiers.numeric_tables import each
from choquet_ref.datasets.dataset import Dataset, training_ranges
from choquet_ref.encoding import nominal_partition
from choquet_ref.ga.stream import uniforms
from choquet_ref.norms import TNorm
from choquet_ref.partitions import Partition
from choquet_ref.variants.methods import Method

MAX_LABELS: Final = 1000
MAX_ATTRIBUTES: Final = 500


class Task(NamedTuple):
    """What every learner is given."""

    data: Dataset
    tnorm: TNorm
    reasoning: Reasoning  # its exponents and weights may still be empty
    seed: int
    progress: Progress


class Learned(NamedTuple):
    base: RuleBase
    reasoning: Reasoning
    rule_weight: str  # how the weights were found
    history: History = History()


class Learner(NamedTuple):
    name: str
    learn: Callable[..., Learned]  # of a task, and its own options by keyword
    option_names: Callable[[Method], tuple[str, ...]]
    cure: str  # the option to try if it learns no rule


def training_partitions(data: Dataset, labels: int) -> tuple[Partition, ...]:
    """`labels` triangles over each numeric attribute's range, and one for each nominal value."""
    categories = each(data.categories, data.attributes)
    declared_ranges = [ends for ends in data.ranges if ends]
    ranges = declared_ranges if all(data.ranges) else training_ranges(data)
    return tuple(
        nominal_partition(len(values)) if values else Partition(*(declared or observed), labels)
        for values, declared, observed in zip(categories, data.ranges, ranges, strict=True)
    )


def check_rule_base(base: RuleBase) -> None:
    whole("the number of attributes", len(base.partitions), 1, MAX_ATTRIBUTES)
    counts = [whole("labels", p.labels, 2, MAX_LABELS) for p in base.partitions]
    choices = {count: {None, *range(count)} for count in set(counts)}
    allowed = [choices[count] for count in counts]
    for number, rule in enumerate(base.rules, 1):
        labels = rule.antecedent
        require(
            len(labels) == len(counts)
            and set(map(type, labels)) <= {int, type(None)}
            and all(map(contains, allowed, labels)),
            f"rule {number} must name one existing label, or none, for each attribute",
        )
        whole(f"the class of rule {number}", rule.consequent, 0, base.classes - 1)
        spans = zip(labels, rule.last_labels, counts, strict=False)
        require(
            not rule.last_labels
            or (
                len(rule.last_labels) == len(counts)
                and all(b is None if a is None else b in range(a, count) for a, b, count in spans)
            ),
            f"rule {number} must end each span of labels at an existing one, not before its first",
        )


def completed(reasoning: Reasoning, base: RuleBase, seed: int) -> Reasoning:
    """With exponents of 1 and seeded weights, where the method reads them and none are given."""
    if reasoning.method.reads_q and not reasoning.exponents:
        return replace(reasoning, exponents=(1.0,) * base.classes)
    if reasoning.method.reads_weights and not reasoning.weights:
        # 1 − u is never 0, so any leading part can be scaled to sum to 1.
        draws, _ = uniforms(seed, largest_class(base))
        return replace(reasoning, weights=tuple(1 - u for u in draws))
    return reasoning


def check_reasoning(reasoning: Reasoning, base: RuleBase) -> None:
    method = reasoning.method
    if reasoning.fallback is not None:
        whole("fallback", reasoning.fallback, 0, base.classes - 1)
    if method.reads_q:
        require(
            len(reasoning.exponents) == base.classes,
            f"exponents needs a value for each of {base.classes} classes",
        )
    else:
        require(not reasoning.exponents, f"{method.name} has no exponents")
    for q in reasoning.exponents:
        positive("an exponent", q)
    if not method.reads_weights:
        require(not reasoning.weights, f"{method.name} has no weights")
        return
    checked, needed = non_negative("weights", reasoning.weights), largest_class(base)
    require(checked[0] > 0, "the first of the weights must be positive")
    require(sum(checked) < np.inf, "the sum of the weights overflows")
    require(
        len(checked) >= needed,
        f"weights needs {needed} values, one for each rule of the largest class, "
        f"but has {len(checked)}",
    )
