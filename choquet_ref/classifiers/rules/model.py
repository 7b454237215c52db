"""A fitted rule classifier, and its predictions."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Final

import numpy as np

from choquet_ref._core.arithmetic import Number
from choquet_ref._core.arrays import Floats, Ints
from choquet_ref._core.checks import degree, numbers, one_of, require, same_length
from choquet_ref._core.subsets import MobiusMeasure
from choquet_ref._core.text import printable_lines
from choquet_ref.batch.choquet_form import array_integral
from choquet_ref.batch.rule_base import Reasoning, RuleBase, Scores, decisions, score_blocks
from choquet_ref.batch.sparse_rules.scores import sparse_score_blocks
from choquet_ref.classifiers.formats.functions import Fingerprint
from choquet_ref.classifiers.history import History
from choquet_ref.classifiers.numeric_tables import check_table_fields, each, filled
from choquet_ref.classifiers.rules.chi import CHI, RULE_WEIGHTS
from choquet_ref.classifiers.rules.learner import check_reasoning, check_rule_base
from choquet_ref.classifiers.rules.wording import peak_texts, span_text
from choquet_ref.datasets.dataset import Label, attribute_names, class_labels
from choquet_ref.datasets.nominal import Categories
from choquet_ref.datasets.notes import counted
from choquet_ref.encoding import nominal_partition
from choquet_ref.indices import shapley
from choquet_ref.norms import TNorm
from choquet_ref.partitions import Partition
from choquet_ref.rules import Rule
from choquet_ref.sparse_rules import condition_sets, conditions_of
from choquet_ref.variants.integrals import Integral
from choquet_ref.variants.methods import named_method
from choquet_ref.variants.names import reasoning_tnorm, stored_integral, stored_tnorm
from choquet_ref.variants.user_functions import name_of

SPARSE_RULES: Final = "sparse_rules"
NO_ROWS: Final = -1000.0  # its constant for a class with no training row, whose probability is 0

_LARGEST: Final = 1e100  # so that no score overflows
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
    fills: tuple[float, ...] = field(default=(), repr=False)  # for a missing value in each column
    keeps_incomplete: bool = False  # whether a row with a missing value gets a class
    constants: tuple[float, ...] = field(default=(), repr=False)  # sparse_rules: for each class
    fingerprints: tuple[Fingerprint, ...] = field(default=(), repr=False, compare=False)
    missing: tuple[str, ...] = field(default=(), repr=False)  # texts that marked a missing value
    decimal: str | None = field(default=None, repr=False)  # the decimal mark, if one was given
    id_columns: tuple[int, ...] = field(default=(), repr=False)  # as in `Dataset`

    def __post_init__(self) -> None:
        object.__setattr__(self, "tnorm", stored_tnorm(self.tnorm))
        object.__setattr__(self, "integral", stored_integral(self.integral))
        require(isinstance(self.learner, str), "learner must be a name")
        require(len(class_labels(self.classes)) >= 2, "a model needs at least two classes")
        same_length(attributes=attribute_names(self.attributes), partitions=self.partitions)
        check_rule_base(self.rule_base)
        _check_encoding(self)
        (_check_sparse if self.method == SPARSE_RULES else _check_published)(self)
        require(
            all(callable(getattr(self, mark.role)) for mark in self.fingerprints),
            "only a user's own function has a fingerprint",
        )

    @property
    def rule_base(self) -> RuleBase:
        return RuleBase(self.partitions, self.rules, len(self.classes), reasoning_tnorm(self.tnorm))

    @property
    def reasoning(self) -> Reasoning:
        method, integral = named_method(self.method), array_integral(self.integral)
        return Reasoning(method, integral, self.fallback, self.exponents, self.weights)

    def __reduce__(self) -> tuple[Any, ...]:
        from choquet_ref.classifiers.formats.pickles import reduced_model  # which imports this

        return reduced_model(self)

    def __str__(self) -> str:
        describe = _sparse_description if self.method == SPARSE_RULES else _description
        return printable_lines(describe(self))


def rule_scores(model: RuleModel, x: Floats) -> Floats:
    """The score of each class, as rows by classes. Scores compare only within a row (13.6)."""
    scores = np.empty((len(x), len(model.classes)))
    for block, part, _ in rule_score_blocks(model, x):
        scores[block] = part
    return scores


def rule_class_indices(model: RuleModel, x: Floats) -> Ints:
    winners, is_sparse = np.empty(len(x), dtype=np.intp), model.method == SPARSE_RULES
    for block, scores, _ in rule_score_blocks(model, x):
        winners[block] = scores.argmax(axis=1) if is_sparse else decisions(scores, model.fallback)
    return winners


def rule_score_blocks(model: RuleModel, x: Floats) -> Iterator[Scores]:
    x = filled(x, model.categories, model.fills)
    if model.method == SPARSE_RULES:
        blocks = sparse_score_blocks(model.rule_base, model.constants, x)
        return (Scores(block, part, np.zeros(len(part), np.intp)) for block, part in blocks)
    return score_blocks(model.rule_base, model.reasoning, x)


def label_name(label: int, labels: int) -> str:
    return _LABEL_NAMES[labels][label] if labels in _LABEL_NAMES else f"level {label + 1}"


def condition_name(model: RuleModel, attribute: int, label: int) -> str:
    """What a label of an attribute is called: its nominal value, or a word such as "low"."""
    if values := each(model.categories, model.attributes)[attribute]:
        return values[label] if label < len(values) else f"not {values[0]}"
    p = model.partitions[attribute]
    are_integers = p.low % 1 == 0 and p.high - p.low == p.labels - 1
    if are_integers and model.learner != CHI.name:
        return f"about {int(p.low) + label}"  # FARC-HD gives each of a few integers its own label
    return label_name(label, p.labels)


def _span_name(model: RuleModel, attribute: int, first: int, last: int) -> str:
    if model.method == SPARSE_RULES and not each(model.categories, model.attributes)[attribute]:
        return span_text(model.partitions[attribute], first, last)
    return " or ".join(condition_name(model, attribute, k) for k in range(first, last + 1))


def rule_text(model: RuleModel, index: int) -> str:
    rule = model.rules[index]
    conditions = " and ".join(
        f"{model.attributes[i]} is {_span_name(model, i, first, last)}"
        for i, first, last in conditions_of(rule)
    )
    conclusion = f"{model.classes[rule.consequent]} with weight {float(rule.weight):.4g}"
    return f"R{index + 1}: if {conditions or 'anything'} then {conclusion}"


def attribute_measure(model: RuleModel) -> MobiusMeasure:
    """Clause 16.3: each set of attributes has its rules' share of the weight of all rules."""
    total = sum(rule.weight for rule in model.rules) or 1
    shares: dict[tuple[int, ...], Number] = defaultdict(float, {(0,): 0.0})
    for rule in model.rules:
        shares[tuple(i for i, _, _ in conditions_of(rule))] += rule.weight / total
    return MobiusMeasure(len(model.attributes), tuple(shares), tuple(shares.values()))


def _sparse_description(model: RuleModel) -> Iterator[str]:
    yield f"Rule classifier {model.method}: {counted(len(model.rules), 'rule')}"
    yield "A rule adds its weight to its class's score, or a part of it if it holds only partly."
    yield from (rule_text(model, i) for i in range(len(model.rules)))
    starts = dict(zip(model.classes, map(float, model.constants), strict=True))
    seen = [f"{label} at {b:.4g}" for label, b in starts.items() if b != NO_ROWS]
    yield f"Scores start: {', '.join(seen)}"
    if absent := [str(label) for label, b in starts.items() if b == NO_ROWS]:
        yield f"Never predicted, for lack of a training row: {', '.join(absent)}"
    importances = np.array(shapley(attribute_measure(model)), dtype=float)
    used = np.argsort(-importances, kind="stable")[: np.count_nonzero(importances)].tolist()
    if used:
        yield "Importance of each attribute that a rule names:"
    yield from (f"{importances[i]:7.1%}  {_attribute_text(model, i)}" for i in used)


def _description(model: RuleModel) -> Iterator[str]:
    yield f"Rule classifier {model.method}: {len(model.rules)} rules, {name_of(model.tnorm)} t-norm"
    if model.learner != CHI.name:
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
        others = "a missing or any other value" if model.keeps_incomplete else "any other value"
        usual = condition_name(model, i, int(model.fills[i]))
        return f"{name}: {', '.join(values)}; {others} counts as {usual}"
    fill = f"; if missing, {float(model.fills[i]):g}" if model.keeps_incomplete else ""
    if p.peaks:
        return f"{name}: labels at {', '.join(peak_texts(p))}{fill}"
    shifts = f", shifted by {', '.join(f'{float(s):.3g}' for s in p.shifts)}" if p.shifts else ""
    return f"{name}: {p.labels} labels from {float(p.low):g} to {float(p.high):g}{shifts}{fill}"


def _check_published(model: RuleModel) -> None:
    one_of("rule_weight", model.rule_weight, RULE_WEIGHTS)
    require(
        model.integral == "choquet" or model.reasoning.method.measure,
        f"{model.method} uses no integral, so it cannot take {name_of(model.integral)!r}",
    )
    check_reasoning(model.reasoning, model.rule_base)
    for number, rule in enumerate(model.rules, 1):
        degree(f"the weight of rule {number}", rule.weight)
    spans, peaks = (r.last_labels for r in model.rules), (p.peaks for p in model.partitions)
    require(
        not any([model.constants, *spans, *peaks]),
        f"{model.method} has no constants, last_labels or peaks",
    )


def _check_sparse(model: RuleModel) -> None:
    same_length(classes=model.classes, constants=numbers("constants", model.constants))
    condition_sets(model.rules, len(model.attributes), len(model.classes))
    sizes = [*map(abs, model.constants), *(rule.weight for rule in model.rules)]
    require(max(sizes) <= _LARGEST, f"no constant or weight may exceed {_LARGEST:g} in size")
    require(
        (model.tnorm, model.integral, model.rule_weight) == ("minimum", "choquet", "fitted")
        and model.fallback is None
        and not any([model.exponents, model.weights, *(p.shifts for p in model.partitions)]),
        f"{model.method} has the tnorm minimum, the integral choquet and the rule_weight fitted, "
        "and no fallback, exponents, weights or shifts",
    )


def _check_encoding(model: RuleModel) -> None:
    check_table_fields(model, len(model.attributes))
    for i, values in enumerate(model.categories):
        if values:
            name, p = model.attributes[i], model.partitions[i]
            count = len(values) + (model.method == SPARSE_RULES and p.high == len(values) == 1)
            require(
                replace(p, shifts=()) == nominal_partition(count) and not any(p.shifts),
                f"the partition of {name!r} must have a label for each of its values, unshifted",
            )
            require(
                model.fills[i] in range(count),
                f"the fill of {name!r} must be the index of one of its values",
            )
