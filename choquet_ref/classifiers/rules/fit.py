"""Fitting a rule classifier: names become values, and a learner does the rest."""

from collections.abc import Callable, Sequence
from typing import Any, Final

import numpy as np

from choquet_ref._core.arrays import finite_array
from choquet_ref._core.checks import InputError, non_negative, one_of, shown, whole
from choquet_ref.batch.choquet_form import array_integral
from choquet_ref.batch.reasoning import Reasoning
from choquet_ref.classifiers.rules.chi import CHI
from choquet_ref.classifiers.rules.farc_hd import FARC_HD
from choquet_ref.classifiers.rules.learner import MAX_ATTRIBUTES, Task
from choquet_ref.classifiers.rules.model import RuleModel
from choquet_ref.datasets.dataset import Dataset, Label
from choquet_ref.norms import TNorm
from choquet_ref.variants.choquet_form import Integral
from choquet_ref.variants.methods import named_method
from choquet_ref.variants.names import reasoning_tnorm

LEARNERS: Final = {learner.name: learner for learner in (CHI, FARC_HD)}


def rule_option_names(method: str, learner: str = "chi") -> tuple[str, ...]:
    chosen = named_method(method)
    return (
        *("learner", "tnorm", "fallback"),
        *(["integral"] if chosen.measure else []),
        *(["weights"] if chosen.reads_weights else []),
        *LEARNERS[one_of("learner", learner, LEARNERS)].option_names(chosen),
    )


def fit_rules(
    data: Dataset,
    method: str,
    seed: int,
    *,
    learner: str = "chi",
    tnorm: str | TNorm = "product",
    integral: str | Integral = "choquet",
    fallback: Label | None = None,
    weights: Sequence[float] | None = None,
    progress: Callable[[int, int], None] | None = None,
    **learner_options: Any,
) -> RuleModel:
    whole("the number of attributes", len(data.attributes), 1, MAX_ATTRIBUTES)
    reasoning = Reasoning(
        method=named_method(method),
        integral=array_integral(integral),
        fallback=_fallback_index(data, fallback),
        weights=() if weights is None else _checked_weights(weights),
    )
    task = Task(data, reasoning_tnorm(tnorm), reasoning, seed, progress)
    base, reasoning, rule_weight, history = LEARNERS[learner].learn(task, **learner_options)
    return RuleModel(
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
    )


def _checked_weights(weights: Sequence[float]) -> tuple[float, ...]:
    return tuple(finite_array("weights", non_negative("weights", weights)).tolist())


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
