"""Fitting a rule classifier: names become values, a learner does the rest, and faults are told."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Final, TypeAlias

import numpy as np

from choquet_ref._core.arithmetic import ROUNDING
from choquet_ref._core.arrays import Ints, finite_array
from choquet_ref._core.checks import InputError, non_negative, one_of, require, shown, whole, within
from choquet_ref.batch.choquet_form import array_integral
from choquet_ref.batch.rule_base import Reasoning, antecedent_table
from choquet_ref.batch.rules import chi_antecedents, positions
from choquet_ref.classifiers.formats.functions import training_fingerprints
from choquet_ref.classifiers.history import Progress
from choquet_ref.classifiers.numeric_tables import rule_table
from choquet_ref.classifiers.rules.chi import CHI
from choquet_ref.classifiers.rules.farc_hd import FARC_HD
from choquet_ref.classifiers.rules.learner import MAX_ATTRIBUTES, Task
from choquet_ref.classifiers.rules.model import RuleModel, rule_scores
from choquet_ref.datasets.dataset import Dataset, Label
from choquet_ref.norms import TNorm
from choquet_ref.variants.integrals import Integral
from choquet_ref.variants.methods import named_method
from choquet_ref.variants.names import reasoning_tnorm

LEARNERS: Final = {learner.name: learner for learner in (CHI, FARC_HD)}

Exponents: TypeAlias = float | Mapping[Label, float]
"""The exponent q of `card_ga`'s power measure: one for all classes, or one for each."""

_LEAST_Q, _MOST_Q = 0.01, 100  # what Equation 8 makes of the ends of a gene's range
_FEWEST_ROWS: Final = 20  # fewer are an illustration, and say little about other rows
_SAMPLE: Final = 100


def rule_option_names(method: str, learner: str = "chi") -> tuple[str, ...]:
    chosen = named_method(method)
    return (
        *("learner", "tnorm", "fallback"),
        *(["integral"] if chosen.measure else []),
        *(["weights"] if chosen.reads_weights else []),
        *(["q"] if chosen.reads_q else []),
        *LEARNERS[one_of("learner", learner, LEARNERS)].option_names(chosen),
    )


def fit_rules(
    method: str,
    table: Dataset,
    seed: int,
    progress: Progress,
    *,
    learner: str = "chi",
    tnorm: str | TNorm = "product",
    integral: str | Integral = "choquet",
    fallback: Label | None = None,
    weights: Sequence[float] | None = None,
    q: Exponents | None = None,
    **learner_options: Any,
) -> tuple[RuleModel, tuple[float, ...], Warning | None]:
    """The model, the fill of each attribute, and any doubt about the model."""
    data, fills = rule_table(table)
    whole("the number of attributes", len(data.attributes), 1, MAX_ATTRIBUTES)
    given = () if weights is None else non_negative("weights", weights)
    reasoning = Reasoning(
        method=named_method(method),
        integral=array_integral(integral),
        fallback=_fallback_index(data, fallback),
        exponents=() if q is None else _given_exponents(data, q),
        weights=tuple(finite_array("weights", given).tolist()),
    )
    task = Task(data, reasoning_tnorm(tnorm), reasoning, seed, progress)
    base, reasoning, rule_weight, history = LEARNERS[learner].learn(task, **learner_options)
    model = RuleModel(
        method=method,
        attributes=data.attributes,
        classes=data.classes,
        target=data.target,
        partitions=base.partitions,
        rules=base.rules,
        tnorm=tnorm,
        rule_weight=rule_weight,
        integral=integral,
        fallback=reasoning.fallback,
        exponents=reasoning.exponents,
        weights=reasoning.weights,
        history=history,
        learner=learner,
        fingerprints=training_fingerprints(base, data.x, tnorm, integral),
    )
    fault = _fault_of(model, data)
    return model, fills, ModelWarning(fault) if fault else None


def _given_exponents(data: Dataset, q: Exponents) -> tuple[float, ...]:
    if not isinstance(q, Mapping):
        require(np.isscalar(q), "q must be a number, or map each class to one")
        q = dict.fromkeys(data.classes, q)
    require(
        q.keys() >= set(data.classes),
        f"q needs a value for each of the classes {list(data.classes)}, but has {list(q)}",
    )
    return tuple(float(within("q", q[label], _LEAST_Q, _MOST_Q)) for label in data.classes)


def _fallback_index(data: Dataset, fallback: Label | None) -> int | None:
    if fallback is None:
        return None
    is_label = np.isscalar(fallback)
    if is_label and fallback in data.classes:
        return data.classes.index(fallback)
    if is_label and fallback == "majority":
        return int(np.bincount(data.y).argmax())
    raise InputError(
        f"fallback must be 'majority' or one of the classes {list(data.classes)}, "
        f"not {shown(fallback)}"
    )


class ModelWarning(UserWarning):
    """A model was fitted, but is unlikely to classify well. The message names the cure."""


def _fault_of(model: RuleModel, data: Dataset) -> str | None:
    """`data` holds the training rows as the learner had them."""
    # The messages hold no figure, so that the folds of one evaluation give one warning.
    if not model.rules:
        cure = LEARNERS[model.learner].cure
        return f"no rule was learned, so no row can fire one; try {cure} or another --tnorm"
    if len(data.y) < _FEWEST_ROWS:
        return None
    # Steps of the golden ratio spread the sample, whatever period the rows' order has.
    steps = np.arange(_SAMPLE) * (5**0.5 - 1) / 2 % 1
    sample = np.unique((steps * len(data.y)).astype(np.intp))
    if model.learner == CHI.name and _covers_only_own_rows(model, data, sample):
        return (
            "over a third of the training rows fire no rule but their own, so about as many new "
            "rows will fire none: Chi's rules name every attribute; use --learner farc_hd "
            "(learner='farc_hd') or --method sparse_rules, whose rules are short"
        )
    if model.integral == "choquet":
        return None
    second, best = np.sort(rule_scores(model, data.x[sample]), axis=1)[:, -2:].T
    if np.mean((best > 0) & (second >= best * float(1 - ROUNDING))) > 1 / 4:
        return (
            "in over a quarter of the training rows the best classes tie, and the first of them "
            "wins: this integral reaches its cap, or a level of the measure, when many rules fire; "
            "use another --integral, or --learner farc_hd (learner='farc_hd'), which has few rules"
        )
    return None


def _covers_only_own_rows(model: RuleModel, data: Dataset, sample: Ints) -> bool:
    """Whether over a third of the rows would fire no rule, had they been held out."""
    # Such a row has a rule to itself, of weight 1. Most rule bases have too few of those to look.
    if 3 * sum(rule.weight == 1 for rule in model.rules) <= len(data.y):
        return False
    # A rule needs a positive membership in each label, so each label gets a bit for each row.
    t, antecedents = positions(data.x[sample], model.partitions), antecedent_table(model.rule_base)
    labels = np.arange(antecedents.max() + 1)[:, None]
    bits = np.packbits(np.abs(t.T[:, None, :] - labels) < 1, axis=-1)
    fires = np.bitwise_and.reduce(bits[np.arange(len(bits)), antecedents], axis=1)
    alone = sample[np.unpackbits(fires, axis=1, count=len(sample)).sum(axis=0) <= 1]
    if 3 * len(alone) <= len(sample):
        return False
    regions = [region.tobytes() for region in chi_antecedents(data.x, model.partitions)]
    rows_in = Counter(regions)
    return 3 * sum(rows_in[regions[i]] == 1 for i in alone) > len(sample)
