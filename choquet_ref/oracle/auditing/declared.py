"""The settings of an audit: the user's options, and then what the program's own files state."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from functools import reduce
from typing import Any, Final

from choquet_ref._core import checks
from choquet_ref._core.checks import InputError, one_of, require, whole
from choquet_ref.batch.choquet_form import array_integral
from choquet_ref.classifiers.rules.chi import CHI, RULE_WEIGHTS
from choquet_ref.classifiers.rules.fit import LEARNERS, rule_option_names
from choquet_ref.classifiers.rules.learner import MAX_ATTRIBUTES, MAX_LABELS, Learner
from choquet_ref.classifiers.rules.model import RuleModel
from choquet_ref.datasets.dataset import Dataset, Label
from choquet_ref.datasets.notes import listed
from choquet_ref.farc_hd import CandidateSearch
from choquet_ref.ga.stream import uniforms
from choquet_ref.oracle.auditing import terms
from choquet_ref.oracle.auditing.habits import ALL, OWN_CONVENTIONS, has_effect
from choquet_ref.oracle.auditing.predictions_file import class_finder
from choquet_ref.oracle.auditing.terms import Learning, Named, Run, Settings, changed
from choquet_ref.oracle.catalogue import CONVENTIONS
from choquet_ref.oracle.declaring.kinds import Json
from choquet_ref.variants.methods import Method
from choquet_ref.variants.names import reasoning_tnorm, stored_integral, stored_tnorm

_SEARCH: Final = tuple(field.name for field in fields(CandidateSearch))
FIT_OPTIONS: Final = (
    *("learner", "labels", "tnorm", "rule_weight", "integral", "fallback", "weights"),
    *(*_SEARCH, "coverings", "evaluations"),
)
"""The options of `fit` that an audit reads."""

_OTHER_FORMS: Final = {
    "cf": ("cf_bare", {"uncapped", "first-term-bare"}),
    "cf1f2": ("cf1f2_uncapped", {"uncapped"}),
}
"""For a kind of integral, the kind that it becomes under some conventions of `check`."""


def tnorm_of(given: Any) -> Named[Any]:
    return Named(stored := stored_tnorm(given), reasoning_tnorm(stored))


def integral_of(given: Any) -> Named[Any]:
    return Named(stored := stored_integral(given), array_integral(stored))


def options_in(model: RuleModel, method: Method) -> dict[str, Any]:
    """The options that a model states, and that `method` has."""
    stated: dict[str, Any] = {
        "learner": model.learner,
        "tnorm": model.tnorm,
        "rule_weight": model.rule_weight,
        "integral": model.integral,
        "fallback": "none" if model.fallback is None else model.classes[model.fallback],
        "weights": model.weights,
        "exponents": dict(zip(model.classes, model.exponents, strict=False)),
    }
    categories = model.categories or [None] * len(model.partitions)
    numeric = (p.labels for p, own in zip(model.partitions, categories, strict=True) if not own)
    stated["labels"] = max(numeric, default=None)
    allowed = _option_names(method, LEARNERS.get(model.learner, CHI))
    return {n: v for n, v in stated.items() if n in allowed and v is not None and v not in ((), {})}


def check_options(method: Method, options: Mapping[str, Any], learner: Learner) -> None:
    allowed = _option_names(method, learner)
    for name in options:
        require(
            name in allowed,
            f"an audit of {method.name} with the learner {learner.name} has no option {name}; "
            f"it takes {', '.join(allowed)}",
        )


def settings_for(
    run: Run, method: Method, options: Mapping[str, Any], precision: Named[float]
) -> Settings:
    learner = options["learner"]
    whole("the number of attributes", len(run.train.attributes), 1, MAX_ATTRIBUTES)
    is_chi, tnorm = learner is CHI, tnorm_of(options.get("tnorm", "product"))
    integral = integral_of(options.get("integral", "choquet"))
    weight = one_of("rule_weight", options.get("rule_weight", "pcf"), RULE_WEIGHTS)
    learning = Learning(
        learner=learner,
        labels=whole("labels", options.get("labels", 3 if is_chi else 5), 2, MAX_LABELS),
        tnorm=tnorm,
        rule_weight=Named(weight, RULE_WEIGHTS[weight]),
        search=CandidateSearch(**{name: options[name] for name in _SEARCH if name in options}),
        coverings=whole("coverings", options.get("coverings", 2), 1, 100),
        is_tuned=not is_chi and whole("evaluations", options.get("evaluations", 1), 0) > 0,
        precision=precision,
    )
    is_nominal = bool(run.train.categories) and all(run.train.categories)
    require(
        not learning.is_tuned or (run.stated and (run.stated.triangles or is_nominal)),
        "FARC-HD selects its rules and shifts its labels at random, so the audit needs both: give "
        "--rules with the model's JSON, or twice, with KEEL's rule base and its data base. For the "
        "untuned rules of stage 2, give --evaluations 0",
    )
    return Settings(
        learning=learning,
        method=method,
        integral=integral,
        fallback=_fallback(run.train, options.get("fallback", "none" if is_chi else "majority")),
        exponents=_exponents(run, options.get("exponents")) if method.reads_q else (),
        weights=_weights(run, method, options) if method.reads_weights else (),
    )


def with_conventions(
    run: Run, settings: Settings, names: Sequence[str]
) -> tuple[Settings, list[str]]:
    """The settings, and those of the conventions that have no effect on them."""
    for name in names:
        require(
            name in OWN_CONVENTIONS or name in CONVENTIONS,
            f"{name!r} is not a convention; an audit knows {', '.join(OWN_CONVENTIONS)}",
        )
    known = (habit for habit in ALL if habit.name in names and habit.name in OWN_CONVENTIONS)
    held = [habit for habit in known if has_effect(habit, run, settings)]
    settings, used = reduce(changed, held, settings), {habit.name for habit in held}
    kind, _, functions = str(settings.integral.given).partition(":")
    other, needed = _OTHER_FORMS.get(kind, ("", set()))
    if other and needed <= set(names):
        settings = replace(settings, integral=integral_of(f"{other}:{functions}"))
        used |= needed
    return settings, [name for name in dict.fromkeys(names) if name not in used]


def described(run: Run, settings: Settings) -> dict[str, Json]:
    """The settings by the names of their flags. None stands for one that plays no part."""
    learning, method, classes = settings.learning, settings.method, run.train.classes
    named: dict[int | None, Label | None] = {terms.MAJORITY: "majority", None: None}
    fallback = (named | dict(enumerate(map(str, classes))))[settings.fallback]
    q = dict(zip(classes, settings.exponents, strict=False))
    return {
        "method": method.name,
        "learner": learning.learner.name,
        "labels": learning.labels,
        "tnorm": str(learning.tnorm),
        "rule_weight": str(learning.rule_weight) if learning.is_chi else None,
        "integral": str(settings.integral) if method.measure else None,
        "fallback": fallback,
        "exponents": [q[label] for label in run.read_order if q],
        "precision": None if learning.precision is terms.DOUBLE else str(learning.precision),
        "conventions": sorted({habit.name for habit in settings.habits | learning.habits}),
    }


def _option_names(method: Method, learner: Learner) -> list[str]:
    names = [name for name in rule_option_names(method.name, learner.name) if name in FIT_OPTIONS]
    if learner is CHI and "evaluations" in names:
        names.remove("evaluations")
    return [*names, *["exponents"] * method.reads_q, *["seed"] * method.reads_weights]


def _fallback(train: Dataset, given: object) -> int | None:
    if given in train.classes:
        return train.classes.index(given)
    if given in ("majority", "none"):
        return terms.MAJORITY if given == "majority" else None
    if (k := class_finder(train.classes)(str(given))) is not None and k >= 0:
        return k
    raise InputError(
        f"fallback must be majority, none or one of {listed(train.classes)}; not {given!r}"
    )


def _exponents(run: Run, given: Any) -> tuple[float, ...]:
    """A class that has no training row has no rule, and so needs no exponent."""
    classes, order = run.train.classes, run.read_order
    require(
        given is not None,
        "card_ga learns its exponents at random, so the audit needs the program's: give "
        f"--exponents with one for each of {listed(order)}, or --rules with a file that has them",
    )
    present = {classes[k] for k in set(run.train.y.tolist())}
    if not isinstance(given, Mapping):
        values = checks.sequence("exponents", given)
        named = [label for label in order if len(values) == len(order) or label in present]
        require(len(values) == len(named), f"exponents needs a value for each of {listed(order)}")
        given = dict(zip(named, values, strict=True))
    find = class_finder(classes)
    q = {
        find(str(label)): float(checks.positive("an exponent", value))
        for label, value in given.items()
    }
    lacking = [label for k, label in enumerate(classes) if label in present and k not in q]
    require(not lacking, f"exponents has no value for {listed(lacking)}")
    return tuple(q.get(k, 1.0) for k in range(len(classes)))


def _weights(run: Run, method: Method, options: Mapping[str, Any]) -> tuple[float, ...]:
    if "seed" in options:
        seed, most = whole("seed", options["seed"], 0, 2**64 - 1), len(run.train.y)
        return tuple(1 - u for u in uniforms(seed, most * options.get("coverings", 2))[0])
    require(
        "weights" in options,
        f"{method.name} draws its weights at random, so the audit needs the program's: give "
        "--weights, or --seed if it draws them as fit does, or --rules with the model's JSON",
    )
    weights = tuple(map(float, checks.non_negative("weights", options["weights"])))
    require(weights[0] > 0, "the first of the weights must be positive")
    require(sum(weights) < float("inf"), "the sum of the weights overflows")
    return weights
