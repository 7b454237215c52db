"""`fit`: its methods, each declared once as a value, and its options as users type them."""

import warnings
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import partial
from typing import Any, Final, TypeAlias

import numpy as np

from choquet_ref._core.checks import InputError, one_of, require, whole
from choquet_ref._core.text import comma_separated, numbers
from choquet_ref.classifiers.history import Progress, silent
from choquet_ref.classifiers.hyperplane.choquistic import ChoquisticOptions, fit_choquistic
from choquet_ref.classifiers.hyperplane.ga import GaOptions, fit_hyperplane_ga
from choquet_ref.classifiers.hyperplane.logistic import LogisticOptions, fit_hyperplane
from choquet_ref.classifiers.hyperplane.problem import column_options
from choquet_ref.classifiers.numeric_tables import hyperplane_table, training_table
from choquet_ref.classifiers.prediction import Model, unpredicted_classes
from choquet_ref.classifiers.rules.fit import LEARNERS, ModelWarning, fit_rules, rule_option_names
from choquet_ref.classifiers.rules.model import SPARSE_RULES
from choquet_ref.classifiers.rules.sparse import SPARSE_OPTIONS, fit_sparse_rules
from choquet_ref.datasets.dataset import Dataset, Label
from choquet_ref.datasets.readers.choice import column_index
from choquet_ref.frm import RULE_METHODS
from choquet_ref.variants.names import INTEGRAL_FORMS

MAX_CLASSES: Final = 1000

_Fitted: TypeAlias = tuple[Model, tuple[float, ...], Warning | None]  # with its fills and a doubt


@dataclass(frozen=True)
class FitMethod:
    """A way to learn a model. To add one, declare it in `FIT_METHODS`."""

    fit: Callable[..., _Fitted]  # of the data, seed and progress, and its options by keyword
    option_names: Callable[[str], tuple[str, ...]]  # under the learner of this name
    refusals: Mapping[str, str] = field(default_factory=dict)  # why it lacks an expected option


def _hyperplane_method(search: Callable[..., Any], options_type: Any, **refusals: str) -> FitMethod:
    def fitted(table: Dataset, seed: int, progress: Progress, **options: Any) -> _Fitted:
        chosen = options_type(**column_options(table, options))
        complete, fills = hyperplane_table(table)
        model, doubt = search(complete, seed, chosen, progress)
        return model, fills, doubt

    return FitMethod(fitted, lambda _: tuple(f.name for f in fields(options_type)), refusals)


FIT_METHODS: Final = {
    SPARSE_RULES: FitMethod(fit_sparse_rules, lambda _: SPARSE_OPTIONS),
    **{m: FitMethod(partial(fit_rules, m), partial(rule_option_names, m)) for m in RULE_METHODS},
    "hyperplane_ga": _hyperplane_method(
        fit_hyperplane_ga,
        GaOptions,
        class_weight="hyperplane_ga has no option class_weight (--class-weight): its fitness is "
        "the paper's sum of distances, whose penalty is set for unweighted classes; use the "
        "method hyperplane",
    ),
    "hyperplane": _hyperplane_method(lambda *task: (fit_hyperplane(*task), None), LogisticOptions),
    "choquistic": FitMethod(fit_choquistic, lambda _: tuple(ChoquisticOptions.__annotations__)),
}

METHODS: Final = tuple(FIT_METHODS)
"""The names that `fit` takes: those of the rule classifiers, and then those of hyperplanes."""


_PUBLISHED_OPTIONS: Final = {
    name for m in RULE_METHODS for learner in LEARNERS for name in rule_option_names(m, learner)
} - {"class_weight", "depth"}


def default_method(options: Collection[str]) -> str:
    """The method when none is named: an option of the published rule classifiers asks for them."""
    is_published = "max_rules" not in options and not _PUBLISHED_OPTIONS.isdisjoint(options)
    return "card_ga" if is_published else SPARSE_RULES


def checked_method(
    method: str | None, options: Mapping[str, Any], spelt: Callable[[str], str] = str
) -> str:
    """The method that is named, or the default one, once it is known to take these options."""
    method = default_method(options) if method is None else method
    allowed = option_names(method, options.get("learner", "chi"))
    subject = method
    if "learner" in options and "learner" in allowed:
        subject += f" with {spelt('learner')} {options['learner']}"
    for name in (name for name in options if name not in allowed):
        others = [f"{spelt('learner')} {n}" for n in LEARNERS if name in option_names(method, n)]
        takers = [f"{spelt('method')} {m}" for m in METHODS if name in option_names(m)]
        raise InputError(
            FIT_METHODS[method].refusals.get(name)
            or f"{subject} has no option {spelt(name)}; it takes {', '.join(map(spelt, allowed))}"
            + "".join(f". That one needs {n}" for n in others or takers * (len(takers) == 1))
        )
    return method


def fit(
    data: Dataset,
    method: str | None = None,
    *,
    seed: int = 0,
    progress: Progress | None = None,
    **options: Any,
) -> Model:
    """Learn a model. The same data, method, seed and options give the same model.

    Args:
        data: from `dataset(x, y)` or `read_dataset(path)`.
        method: one of `METHODS`. By default it is `sparse_rules`, or `card_ga` if an option of the
            published rule classifiers is given, such as `learner`, `integral` or `labels`.
        progress: called now and then with the work done, and the most that there can be.
        options: those of the method; the manual lists them.
    """
    model, doubt = doubted_fit(data, method, seed=seed, progress=progress, **options)
    if doubt:
        warnings.warn(doubt, stacklevel=2)
    return model


def doubted_fit(
    data: Dataset,
    method: str | None,
    *,
    seed: int,
    progress: Progress | None = None,
    **options: Any,
) -> tuple[Model, Warning | None]:
    """`fit`, with its warning as a value, which a worker can hand back."""
    require(isinstance(data, Dataset), "data must be a Dataset: build one with dataset(x, y)")
    method = checked_method(method, options)
    require(progress is None or callable(progress), "progress must be a function of (done, total)")
    seed = whole("seed", seed, 0, 2**64 - 1)
    require(len(np.unique(data.y)) > 1, "the training rows hold only one class; two are needed")
    require(
        len(data.classes) <= MAX_CLASSES,
        f"{data.target} has {len(data.classes):,} classes, past the limit of {MAX_CLASSES:,}; "
        "is it the right column?",
    )
    table = training_table(data)
    model, fills, doubt = FIT_METHODS[method].fit(table, seed, progress or silent, **options)
    model = replace(
        model,
        attributes=table.attributes,
        categories=table.categories,
        fills=fills,
        keeps_incomplete=table.keeps_incomplete,
        missing=table.missing,
        decimal=table.decimal,
        id_columns=table.id_columns,
    )
    return model, doubt or _doubt_about_classes(model, table)


def _doubt_about_classes(model: Model, table: Dataset) -> Warning | None:
    # The message holds no figure, so that the folds of one evaluation give one warning.
    names = ", ".join(repr(model.classes[k]) for k in unpredicted_classes(model, table))
    if not names:
        return None
    method = "" if "class_weight" in option_names(model.method) else "--method hyperplane and "
    return ModelWarning(
        f"the model gives no training row of {names} its own class, so it may never predict that "
        f"class; weigh it more, as with {method}--class-weight balanced (class_weight='balanced')"
    )


def option_names(method: str, learner: str = "chi") -> tuple[str, ...]:
    return FIT_METHODS[one_of("method", method, METHODS)].option_names(learner)


# Each option's parser, placeholder and help. Defaults and checks belong to `fit`.
FLAGS: Final[dict[str, tuple[Callable[[str], Any], str, str]]] = {
    "max_rules": (int, "N", "the most rules; without it, their number follows from the data"),
    "labels": (int, "N", "fuzzy labels for each attribute"),
    "tnorm": (str, "NAME", "the conjunction, such as minimum, hamacher:0.5 or MODULE:NAME"),
    "rule_weight": (str, "NAME", "the rule weight: pcf or cf"),
    "integral": (str, "NAME", f"what aggregates a class's rules: {INTEGRAL_FORMS}, or MODULE:NAME"),
    "fallback": (str, "CLASS", "the class when no rule fires: a label, or majority"),
    "weights": (numbers, "W,W", "the weights, in place of seeded ones"),
    "q": (str, "Q|a=Q,b=Q", "the power measure's exponents, in place of learned ones"),
    "population": (int, "N", "individuals in the genetic search"),
    "evaluations": (int, "N", "fitness evaluations of CHC"),
    "bits": (int, "N", "bits for each gene"),
    "patience": (int, "N", "generations without progress before the search stops"),
    "generations": (int, "N", "the most generations"),
    "penalty": (float, "C", "the weight c of a misclassified row in D_c"),
    "a": (numbers, "A,A", "fix the shifts a; write --a=-1,0 for a leading minus"),
    "b": (numbers, "B,B", "fix the scales b"),
    "subsets": (str, "K|SETS", "K for a K-additive measure, screened, or sets as in 1,2,1+2"),
    "restarts": (int, "N", "independent searches, of which the best is kept"),
    "class_order": (comma_separated, "a,b", "the classes along the projection, the worst first"),
    "minimise": (str, "COLUMN", "a criterion of which less is better; repeat it for each"),
    "ridge": (float, "R", "the regularisation, in place of one chosen on the training rows"),
    "starts": (int, "N", "seeded starting points"),
    "class_weight": (str, "balanced|a=W,b=W", "weigh the rows of each class"),
    "probabilities": (bool, "", "keep the probabilities, which is the default"),
    "learner": (str, "NAME", f"where the rules come from: {', '.join(LEARNERS)}"),
    "depth": (int, "N", "the most conditions in a rule"),
    "min_support": (float, "S", "the share of its class that a candidate rule must match"),
    "min_confidence": (float, "C", "the confidence that a candidate rule must exceed"),
    "max_confidence": (float, "C", "the confidence above which a rule gets no more conditions"),
    "coverings": (int, "K", "the rules that must cover a row before prescreening retires it"),
    "size_penalty": (float, "A", "the weight of the number of rules in the fitness"),
    "coverage_penalty": (float, "B", "the cost in the fitness of a row or class with no rule"),
}


def options_for(data: Dataset, options: Mapping[str, Any]) -> dict[str, Any]:
    """The options, with the text that names attributes and classes read against the data."""
    by_text = {str(label): label for label in data.classes}

    def label(given: Any) -> Any:
        return by_text.get(given, given) if isinstance(given, str) else given

    read = dict(options)
    if isinstance(subsets := options.get("subsets"), str):
        read["subsets"] = _subsets(subsets, data)
    if isinstance(weights := options.get("class_weight"), str) and weights != "balanced":
        usage = "--class-weight takes balanced, or CLASS=WEIGHT for each class"
        read["class_weight"] = _by_class(weights, label, usage)
    if isinstance(q := options.get("q"), str):
        try:
            read["q"] = float(q)
        except ValueError:
            read["q"] = _by_class(q, label, "--q takes a number, or CLASS=Q for each class")
    if isinstance(order := options.get("class_order"), list):
        read["class_order"] = list(map(label, order))
    if "fallback" in options:
        read["fallback"] = label(options["fallback"])
    return read


def _by_class(text: str, label: Callable[[str], Label], usage: str) -> dict[Label, float]:
    found = {}
    for item in comma_separated(text):
        name, equals, value = (part.strip() for part in item.rpartition("="))
        require(label(name) not in found, f"{usage}, but names a class twice")
        with suppress(ValueError):
            found[label(name)] = float(value)
        require(equals and label(name) in found, f"{usage}; not {item!r}")
    return found


def _subsets(text: str, data: Dataset) -> int | str | list[list[int]]:
    if text in ("auto", "screened") and text not in data.attributes:
        return text
    if text.isdecimal():
        return int(text)
    return [
        [column_index(data.attributes, name.strip(), "--subsets") for name in subset.split("+")]
        for subset in comma_separated(text)
        if subset
    ]
