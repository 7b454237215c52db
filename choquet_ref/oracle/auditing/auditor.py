"""Auditing a program from its files."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import InputError, one_of, require, sequence
from choquet_ref._core.files import FilePath
from choquet_ref.classifiers.formats.functions import ROLES
from choquet_ref.classifiers.formats.model_json import read_model
from choquet_ref.classifiers.hyperplane.model import PROJECTING_METHODS, HyperplaneModel
from choquet_ref.classifiers.methods import MAX_CLASSES, METHODS
from choquet_ref.classifiers.prediction import Model
from choquet_ref.classifiers.rules.chi import CHI
from choquet_ref.classifiers.rules.fit import LEARNERS
from choquet_ref.classifiers.rules.model import SPARSE_RULES, RuleModel
from choquet_ref.datasets.coding import coded_rows
from choquet_ref.datasets.dataset import Dataset, Label, select_rows, with_classes
from choquet_ref.datasets.notes import listed, naming
from choquet_ref.datasets.readers.opening import read_text
from choquet_ref.oracle.auditing import declared, predictions_file
from choquet_ref.oracle.auditing.explanations import explanations
from choquet_ref.oracle.auditing.judgement import judged, judged_hyperplane, learned_from
from choquet_ref.oracle.auditing.predictions_file import Prediction, class_finder, predictions_in
from choquet_ref.oracle.auditing.rules_file import rules_in, rules_of
from choquet_ref.oracle.auditing.terms import SLACKS, Run, Stated, is_incomplete
from choquet_ref.oracle.checking.checker import Verdict
from choquet_ref.oracle.reports.audits import Audit, audit_document, audit_text
from choquet_ref.variants.methods import Method, named_method

GivenRules: TypeAlias = Model | Mapping[str, str] | None
"""A model, or KEEL's texts by file name."""


def audit(
    train: Dataset,
    test: Dataset | ArrayLike,
    predictions: FilePath | Sequence[Label | None],
    method: str,
    *,
    rules: Model | FilePath | Sequence[FilePath] | None = None,
    conventions: Sequence[str] = (),
    precision: str = "double",
    class_order: Sequence[Label] | None = None,
    keep_incomplete: bool | None = None,
    **options: Any,
) -> Verdict:
    """Judge a whole program by its predictions, and by its rules if they are given.

    Args:
        train: the rows that the program learned from. If it used ids, read them with `keep_ids`.
        test: the rows that it classified, as for `predict`.
        predictions: its class or None for each row, or the file that it wrote them to.
        rules: its model, or the file of its model or of KEEL's rules, or several files of KEEL's.
        class_order: the program's order of the classes, if it numbers them or lists exponents.
        keep_incomplete: whether it fills in missing values. By default it passes over such rows,
            as KEEL does, unless its model says otherwise.
        options: those of `fit` that the program used, and the `exponents` that it learned.
    """
    require(isinstance(train, Dataset), "train must be a Dataset: build one with dataset(x, y)")
    given = rules if isinstance(rules, RuleModel | HyperplaneModel) else read_rules(rules, options)
    keeps = program_keeps_incomplete(keep_incomplete, given)
    train = replace(select_rows(train, keeps | ~is_incomplete(train.x)), keeps_incomplete=keeps)
    terms = given if isinstance(given, HyperplaneModel) else train
    x = coded_rows(test, terms).x
    truths = list(map(str, test.labels)) if isinstance(test, Dataset) else None
    found = audited(
        *(train, x, lambda: truths, predictions, method, given, options),
        conventions=conventions,
        precision=precision,
        class_order=class_order,
    )
    return Verdict(found.verdict == "conforms", audit_text(found), audit_document(found))


def program_keeps_incomplete(stated: bool | None, rules: GivenRules) -> bool:
    return bool(getattr(rules, "keeps_incomplete", False) if stated is None else stated)


def read_rules(paths: Any, options: Mapping[str, Any], encoding: str = "utf-8") -> GivenRules:
    if paths is None:
        return None
    files = [paths] if isinstance(paths, str | os.PathLike) else sequence("rules", paths)
    require(
        files and all(isinstance(path, str | os.PathLike) for path in files),
        "rules must be a model, a path, or a list of paths",
    )
    texts = {os.fspath(path): read_text(path, encoding) for path in files}
    for source, text in texts.items():
        if text.lstrip().startswith(("{", "[")):
            require(len(texts) == 1, f"{source} is a whole model, so --rules takes no other file")
            functions = {role: options[role] for role in ROLES if callable(options.get(role))}
            with naming(source):
                return read_model(text, functions, needs_functions=True)
    return texts


def audited(
    train: Dataset,
    x: Floats,
    truths: Callable[[], Sequence[str] | None],
    predictions: FilePath | Sequence[Label | None],
    method: str,
    rules: GivenRules,
    options: Mapping[str, Any],
    *,
    conventions: Sequence[str] = (),
    precision: str = "double",
    class_order: Sequence[Label] | None = None,
    encoding: str = "utf-8",
) -> Audit:
    """`x` has the nominal codes of `train`, or of a hyperplane model if that is given."""
    require(
        SPARSE_RULES not in (one_of("method", method, METHODS), getattr(rules, "method", None)),
        f"audit does not judge {SPARSE_RULES}, whose rules no paper prescribes; to judge a program "
        "that applies such a model, use check --only sparse_scores",
    )
    slack = SLACKS[one_of("precision", precision, SLACKS)]
    conventions = sequence("conventions", conventions)
    require(len(x), "there are no test rows")
    require(len(np.unique(train.y)) > 1, "the training rows hold only one class; two are needed")
    require(len(train.classes) <= MAX_CLASSES, f"there are over {MAX_CLASSES:,} classes")
    order = () if class_order is None else _known(class_order, train.classes, "class_order")

    def run_of(data: Dataset, stated: Stated | None = None) -> Run:
        is_classified = data.keeps_incomplete | ~is_incomplete(x)
        require(is_classified.any(), "every test row has a missing value; see --keep-incomplete")
        is_file = isinstance(predictions, str | os.PathLike)
        source = str(predictions) if is_file else "predictions"
        text = read_text(source, encoding) if is_file else ""
        with naming(source):
            given = predictions_in(source, text, data, order) if is_file else _listed(predictions)
            answers = predictions_file.answers_of(given, data.classes, order, is_classified, truths)
        return Run(data, x, answers, stated, order or train.classes)

    if method in PROJECTING_METHODS or isinstance(rules, HyperplaneModel):
        model = _hyperplane(method, rules, options)
        first = _known(model.classes, train.classes, "the model's classes")
        data = replace(with_classes(train, first), keeps_incomplete=model.keeps_incomplete)
        judgement = judged_hyperplane(run_of(data), model, slack.value)
        return Audit({"method": method}, None, judgement, (), True, _idle_notes(conventions))

    reasoning = named_method(method)
    stated, chosen = _rule_inputs(train, reasoning, rules, options)
    run = run_of(train, stated)
    settings = declared.settings_for(run, reasoning, chosen, slack)
    settings, idle = declared.with_conventions(run, settings, conventions)
    learn = lru_cache(maxsize=4)(partial(learned_from, run))  # a diagnosis asks for the same again
    judgement = judged(run, settings, learn(settings.learning))
    causes = explanations(run, settings, judgement, learn) if judgement.failures else []
    notes = [*_digit_notes(stated, slack.value), *_idle_notes(idle)]
    flags, learner = declared.described(run, settings), settings.learning.learner
    return Audit(flags, learner, judgement, causes, stated is not None, notes)


def _rule_inputs(
    train: Dataset, method: Method, rules: GivenRules, options: Mapping[str, Any]
) -> tuple[Stated | None, dict[str, Any]]:
    """The program's rules, and the options."""
    stated = rules_in(rules, train) if isinstance(rules, Mapping) else None
    own = dict(stated.options) if stated else {}
    if isinstance(rules, RuleModel):
        stated, own = rules_of(rules, train), declared.options_in(rules, method)
    learner = LEARNERS[one_of("learner", (own | dict(options)).get("learner", CHI.name), LEARNERS)]
    declared.check_options(method, options, learner)
    return stated, {**own, **options, "learner": learner}


def _hyperplane(method: str, rules: GivenRules, options: Mapping[str, Any]) -> HyperplaneModel:
    if not isinstance(rules, HyperplaneModel):
        raise InputError(
            f"{method} is fitted by a search, so the audit needs the program's hyperplane: give "
            "--rules with the JSON of a hyperplane model"
        )
    require(
        method in PROJECTING_METHODS, f"the model is a hyperplane; give --method {rules.method}"
    )
    require(not options, f"an audit of {method} has no option {', '.join(options)}")
    return rules


def _known(labels: Any, classes: Sequence[Label], name: str) -> tuple[Label, ...]:
    found = list(map(class_finder(classes), map(str, sequence(name, labels))))
    known = [classes[k] for k in found if k is not None and k >= 0]
    require(
        len(set(known)) == len(found) > 0,
        f"{name} must be different ones of {listed(classes)}; not {listed(tuple(labels))}",
    )
    return tuple(known)


def _listed(predictions: Any) -> list[Prediction]:
    cells = ("?" if label is None else str(label) for label in sequence("predictions", predictions))
    return [Prediction(f"item {j}", cell) for j, cell in enumerate(cells)]


def _digit_notes(stated: Stated | None, slack: float) -> list[str]:
    margin = stated.weight_digits.margin(0.5) if stated else 0
    return [f"The weights have few digits, and are held to within {margin:.0e}."] * (margin > slack)


def _idle_notes(conventions: Sequence[str]) -> list[str]:
    reasons = {"other-tie-break": ", since a tie may always go either way"}
    return [f"The convention {name} has no effect{reasons.get(name, '')}." for name in conventions]
