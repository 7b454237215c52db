"""One `fit`, `predict` and `explain` for every method."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from numbers import Real
from typing import Any, Final, TypeAlias

import numpy as np

from choquet_ref._core.checks import one_of, require, sequence, whole
from choquet_ref.classifiers.hyperplane.ga import GaOptions, fit_hyperplane_ga
from choquet_ref.classifiers.hyperplane.logistic import LogisticOptions, fit_hyperplane
from choquet_ref.classifiers.hyperplane.model import (
    HYPERPLANE_METHODS,
    HyperplaneModel,
)
from choquet_ref.classifiers.hyperplane.problem import column_options
from choquet_ref.classifiers.numeric_tables import hyperplane_table, rule_table, training_table
from choquet_ref.classifiers.prediction import (
    Model,
)
from choquet_ref.classifiers.rules.fit import fit_rules, rule_option_names
from choquet_ref.classifiers.rules.usefulness import doubt_about
from choquet_ref.datasets.dataset import Dataset, Label, class_labels
from choquet_ref.frm import RULE_METHODS

METHODS: Final = (*RULE_METHODS, *HYPERPLANE_METHODS)
"""The names that `fit` takes: the rule classifier's seven, and the two hyperplane fits."""

MAX_CLASSES: Final = 1000

NO_CLASS_WEIGHT: Final = (
    "hyperplane_ga has no option class_weight (--class-weight): its fitness is the paper's sum of "
    "distances, whose penalty is set for unweighted classes; use the method hyperplane"
)

_HyperplaneFit: TypeAlias = Callable[..., tuple[HyperplaneModel, Warning | None]]
_HYPERPLANE_FITS: Final[dict[str, tuple[_HyperplaneFit, Any]]] = {
    "hyperplane_ga": (fit_hyperplane_ga, GaOptions),
    "hyperplane": (lambda *task: (fit_hyperplane(*task), None), LogisticOptions),
}


def fit(
    data: Dataset,
    method: str,
    *,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
    **options: Any,
) -> Model:
    """Learn a model. The same data, method, seed and options give the same model.

    Args:
        data: from `dataset(x, y)` or `read_dataset(path)`.
        method: one of `METHODS`.
        progress: called now and then with the work done, and the most that there can be.
        options: those of the method; the manual lists them.
    """
    model, doubt = doubted_fit(data, method, seed=seed, progress=progress, **options)
    if doubt:
        warnings.warn(doubt, stacklevel=2)
    return model


def doubted_fit(
    data: Dataset,
    method: str,
    *,
    seed: int,
    progress: Callable[[int, int], None] | None = None,
    **options: Any,
) -> tuple[Model, Warning | None]:
    """`fit`, with its warning as a value, which a worker can hand back."""
    require(isinstance(data, Dataset), "data must be a Dataset: build one with dataset(x, y)")
    allowed = option_names(method, options.get("learner", "chi"))
    refuse_unsound(method, options)
    for name in options:
        require(name in allowed, f"{method} has no option {name}; it takes {', '.join(allowed)}")
    require(progress is None or callable(progress), "progress must be a function of (done, total)")
    seed = whole("seed", seed, 0, 2**64 - 1)
    require(len(np.unique(data.y)) > 1, "the training rows hold only one class; two are needed")
    require(
        len(data.classes) <= MAX_CLASSES,
        f"{data.target} has {len(data.classes):,} classes, past the limit of {MAX_CLASSES:,}; "
        "is it the right column?",
    )
    # On numbers, Chi's rules and the hyperplanes keep the given order of the classes.
    table = training_table(data, always_sorts=options.get("learner", "chi") != "chi")
    options = _for_seen_classes(options, set(data.classes) - set(table.classes))
    model: Model
    doubt: Warning | None
    if method in RULE_METHODS:
        complete, fills = rule_table(table)
        model = fit_rules(complete, method, seed, progress=progress, **options)
        doubt = doubt_about(model, complete)
    else:
        fit_method, options_type = _HYPERPLANE_FITS[method]
        chosen = options_type(**column_options(table, options))
        complete, fills = hyperplane_table(table)
        model, doubt = fit_method(complete, seed, chosen, progress)
    if not fills:
        return model, doubt
    model = replace(
        model,
        attributes=table.attributes,
        categories=table.categories,
        fills=fills,
        keeps_incomplete=table.keeps_incomplete,
    )
    return model, doubt


def option_names(method: str, learner: str = "chi") -> tuple[str, ...]:
    if one_of("method", method, METHODS) in RULE_METHODS:
        return rule_option_names(method, learner)
    return tuple(option.name for option in fields(_HYPERPLANE_FITS[method][1]))


def refuse_unsound(method: str, options: Mapping[str, Any]) -> None:
    require(method != "hyperplane_ga" or "class_weight" not in options, NO_CLASS_WEIGHT)


def _for_seen_classes(options: dict[str, Any], absent: set[Label]) -> dict[str, Any]:
    """The options, without the classes that were left out for having no training row."""
    if not absent:
        return options
    kept = dict(options)
    if options.get("class_order") is not None:
        listed = class_labels(sequence("class_order", options["class_order"]))
        kept["class_order"] = [label for label in listed if label not in absent]
    if isinstance(weights := options.get("class_weight"), Mapping):
        kept["class_weight"] = {label: w for label, w in weights.items() if label not in absent}
    if isinstance(fallback := options.get("fallback"), str | Real):
        require(fallback not in absent, f"the fallback {fallback!r} has no training row")
    return kept
