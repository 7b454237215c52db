"""A fitted rule classifier, and its predictions."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Final

import numpy as np

from choquet_ref._core.arrays import Floats, Ints
from choquet_ref._core.checks import one_of, require, same_length
from choquet_ref._core.text import printable_lines
from choquet_ref.batch.choquet_form import array_integral
from choquet_ref.batch.reasoning import Reasoning, Scores, decisions, score_blocks
from choquet_ref.batch.rule_base import RuleBase
from choquet_ref.classifiers.history import History
from choquet_ref.classifiers.numeric_tables import check_categories, check_fills, each, filled
from choquet_ref.classifiers.rules.chi import RULE_WEIGHTS
from choquet_ref.classifiers.rules.learner import check_reasoning, check_rule_base
from choquet_ref.datasets.dataset import Label, attribute_names, class_labels
from choquet_ref.datasets.nominal import Categories
from choquet_ref.encoding import nominal_partition
from choquet_ref.norms import TNorm
from choquet_ref.partitions import Partition
from choquet_ref.rules import Rule
from choquet_ref.variants.choquet_form import Integral
from choquet_ref.variants.methods import named_method
from choquet_ref.variants.names import reasoning_tnorm, stored_integral, stored_tnorm
from choquet_ref.variants.user_functions import name_of

_LABEL_NAMES: Final = {
    2: ("low", "high"),
    3: ("low", "medium", "high"),
    5: ("very low", "low", "medium", "high", "very high"),
}


@dataclass(frozen=True, kw_only=True)
class RuleModel:
    """A rule base and a reasoning method. `str(model)` lists the rules."""

    method: str
    attributes: tuple[str, ...]
    classes: tuple[Label, ...]
    target: str
    partitions: tuple[Partition, ...]
    rules: tuple[Rule, ...] = field(repr=False)
    tnorm: str | TNorm = "product"  # a name, or the user's function
    rule_weight: str = "pcf"
    integral: str | Integral = "choquet"  # likewise
    fallback: int | None = None  # the index of the class given when no rule fires
    exponents: tuple[float, ...] = ()  # card_ga: the q of each class
    weights: tuple[float, ...] = field(default=(), repr=False)  # wmean and owa
    history: History = field(default=History(), repr=False)
    learner: str = "chi"  # where the rules came from; prediction does not use it
    categories: Categories = ()  # each attribute's nominal values or None; () if all are numeric
    fills: tuple[float, ...] = field(default=(), repr=False)  # what stands for a gap in each column
    keeps_incomplete: bool = False  # whether a row with a gap gets a class

    def __post_init__(self) -> None:
        object.__setattr__(self, "tnorm", stored_tnorm(self.tnorm))
        object.__setattr__(self, "integral", stored_integral(self.integral))
        reasoning, base = self.reasoning, self.rule_base
        one_of("rule_weight", self.rule_weight, RULE_WEIGHTS)
        require(
            self.integral == "choquet" or reasoning.method.measure,
            f"{self.method} uses no integral, so it cannot take {name_of(self.integral)!r}",
        )
        require(isinstance(self.target, str), "target must be a name")
        require(isinstance(self.learner, str), "learner must be a name")
        require(len(class_labels(self.classes)) >= 2, "a model needs at least two classes")
        same_length(attributes=attribute_names(self.attributes), partitions=self.partitions)
        check_rule_base(base)
        _check_encoding(self)
        check_reasoning(reasoning, base)

    @property
    def rule_base(self) -> RuleBase:
        return RuleBase(self.partitions, self.rules, len(self.classes), reasoning_tnorm(self.tnorm))

    @property
    def reasoning(self) -> Reasoning:
        method, integral = named_method(self.method), array_integral(self.integral)
        return Reasoning(method, integral, self.fallback, self.exponents, self.weights)

    def __str__(self) -> str:
        return printable_lines(_description(self))


def rule_scores(model: RuleModel, x: Floats) -> Floats:
    """The score of each class, as rows by classes. Scores compare only within a row (13.6)."""
    scores = np.empty((len(x), len(model.classes)))
    for block, part, _ in rule_score_blocks(model, x):
        scores[block] = part
    return scores


def rule_class_indices(model: RuleModel, x: Floats) -> Ints:
    winners = np.empty(len(x), dtype=np.intp)
    for block, scores, _ in rule_score_blocks(model, x):
        winners[block] = decisions(scores, model.fallback)
    return winners


def rule_score_blocks(model: RuleModel, x: Floats) -> Iterator[Scores]:
    return score_blocks(model.rule_base, model.reasoning, filled(x, model.categories, model.fills))


def label_name(label: int, labels: int) -> str:
    return _LABEL_NAMES[labels][label] if labels in _LABEL_NAMES else f"level {label + 1}"


def label_names(model: RuleModel, attribute: int) -> tuple[str, ...]:
    """What each label of an attribute is called: its nominal value, or a word such as "low"."""
    count = model.partitions[attribute].labels
    return tuple(_condition_name(model, attribute, label) for label in range(count))


def _condition_name(model: RuleModel, attribute: int, label: int) -> str:
    values = model.categories[attribute] if model.categories else None
    if values is not None:
        return values[label] if label < len(values) else f"not {values[0]}"
    p = model.partitions[attribute]
    if model.learner != "chi" and p.low % 1 == 0 and p.high - p.low == p.labels - 1:
        return f"about {int(p.low) + label}"  # FARC-HD gives each of a few integers its own label
    return label_name(label, p.labels)


def rule_text(model: RuleModel, index: int) -> str:
    rule = model.rules[index]
    conditions = " and ".join(
        f"{model.attributes[i]} is {_condition_name(model, i, label)}"
        for i, label in enumerate(rule.antecedent)
        if label is not None
    )
    conclusion = f"{model.classes[rule.consequent]} with weight {float(rule.weight):.4g}"
    return f"R{index + 1}: if {conditions or 'anything'} then {conclusion}"


def _description(model: RuleModel) -> Iterator[str]:
    yield f"Rule classifier {model.method}: {len(model.rules)} rules, {name_of(model.tnorm)} t-norm"
    if model.learner != "chi":
        yield f"Learner: {model.learner}"
    if model.rule_weight != "pcf":
        yield f"Rule weight: {model.rule_weight}"
    if model.integral != "choquet":
        yield f"Integral: {name_of(model.integral)}"
    for label, q in zip(model.classes, model.exponents, strict=False):
        yield f"Power measure of {label}: q = {q:.4g}"
    fallback = "no class" if model.fallback is None else model.classes[model.fallback]
    yield f"When no rule fires: {fallback}"
    yield from (_attribute_text(model, i) for i in range(len(model.attributes)))
    yield from (rule_text(model, i) for i in range(len(model.rules)))


def _attribute_text(model: RuleModel, i: int) -> str:
    name, p = model.attributes[i], model.partitions[i]
    if values := each(model.categories, model.attributes)[i]:
        others = "a gap or any other value" if model.keeps_incomplete else "any other value"
        return f"{name}: {', '.join(values)}; {others} counts as {values[int(model.fills[i])]}"
    gap = f"; a gap counts as {float(model.fills[i]):g}" if model.keeps_incomplete else ""
    shifts = f", shifted by {', '.join(f'{float(s):.3g}' for s in p.shifts)}" if p.shifts else ""
    return f"{name}: {p.labels} labels from {float(p.low):g} to {float(p.high):g}{shifts}{gap}"


def _check_encoding(model: RuleModel) -> None:
    check_categories(model.attributes, model.categories)
    are_needed = bool(model.categories) or model.keeps_incomplete
    check_fills(model.fills, len(model.attributes), are_needed=are_needed)
    for i, values in enumerate(model.categories):
        if values:
            name, p = model.attributes[i], model.partitions[i]
            require(
                replace(p, shifts=()) == nominal_partition(len(values)) and not any(p.shifts),
                f"the partition of {name!r} must have a label for each of its values, unshifted",
            )
            require(
                model.fills[i] in range(len(values)),
                f"the fill of {name!r} must be the index of one of its values",
            )
