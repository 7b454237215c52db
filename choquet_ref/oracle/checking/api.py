"""Checking a command or Python functions from Python."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeAlias

from choquet_ref._core.checks import one_of, positive, require, sequence
from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.checking.checker import check
from choquet_ref.oracle.checking.command import Command
from choquet_ref.oracle.checking.functions import ALL_FORMS, FORMS, Functions
from choquet_ref.oracle.checking.options import Options, options_of
from choquet_ref.oracle.checking.selection import Plan, operation_named, plans
from choquet_ref.oracle.declaring.kinds import Json
from choquet_ref.oracle.reports.files import report_document
from choquet_ref.oracle.reports.report import OperationReport, Report, verdict
from choquet_ref.oracle.reports.text import Rerun, report_text

Implementation: TypeAlias = Mapping[str, Callable[..., Any]]
"""The user's function for each operation, by the operation's name."""


@dataclass(frozen=True)
class Verdict:
    """The outcome of a check. It is true if the implementation conforms; `str()` is the report."""

    conforms: bool
    text: str = field(repr=False)
    report: Mapping[str, Json] = field(repr=False)  # as `check --json` writes it

    def __bool__(self) -> bool:
        return self.conforms

    def __str__(self) -> str:
        return self.text


def check_functions(
    functions: Implementation,
    *,
    batched: Implementation | None = None,
    forms: Sequence[str] = FORMS,
    **options: Any,
) -> Verdict:
    """Judge Python functions.

    Args:
        functions: by operation name. Each takes that operation's arguments, in order.
        batched: functions of a matrix, the other arguments, and the keyword `axis`.
        forms: the containers to try. The first is used for most cases.
        options: seed, cases, precision, strict, conventions, only, skip, where, domain,
            known_failures, max_elements, shrink_requests, shrink_seconds.
    """
    settings, forms = options_of(options), checked_forms(forms)
    planned, callables = function_plans(functions, batched or {}, settings)
    return verdict_on(callables, planned, settings, forms)


def check_command(command: Sequence[str], *, timeout: float = 10, **options: Any) -> Verdict:
    """Judge a command that speaks the protocol. The options are those of `check_functions`."""
    settings = options_of(options)
    words = [str(word) for word in sequence("command", command)]
    return _verdict(
        command_report(words, timeout, settings), command_rerun(words, timeout, settings)
    )


def command_report(
    words: Sequence[str],
    timeout: float,
    settings: Options,
    progress: Callable[[OperationReport], None] = lambda report: None,
) -> Report:
    require(words, "name the command to check after --, as in: choquet-ref check -- node mine.js")
    subject = Command(words, float(positive("timeout", timeout)))
    try:
        return check(
            subject, plans(list(OPERATIONS.values()), settings), settings, progress=progress
        )
    finally:
        subject.restart()


def command_rerun(words: Sequence[str], timeout: float, settings: Options) -> Rerun:
    usual = Options()
    flags = [
        *(["--seed", str(settings.seed)] if settings.seed != usual.seed else []),
        *(["--cases", str(settings.cases)] if settings.cases > usual.cases else []),
        *(["--precision", settings.precision] if settings.precision != usual.precision else []),
        *(["--convention", ",".join(settings.conventions)] if settings.conventions else []),
        *(word for text in settings.where for word in ("--where", text)),
        *(word for text in settings.domain for word in ("--domain", text)),
        *(["--strict"] if settings.strict else []),
        *(
            word
            for name in ("max_elements", "shrink_requests", "shrink_seconds")
            if getattr(settings, name) != getattr(usual, name)
            for word in (f"--{name.replace('_', '-')}", str(getattr(settings, name)))
        ),
        *(["--timeout", f"{timeout:g}"] if timeout != 10 else []),
    ]
    return lambda patterns: shlex.join(
        ["choquet-ref", "check", "--only", ",".join(patterns), *flags, "--", *words]
    )


def verdict_on(
    functions: Implementation, planned: Sequence[Plan], settings: Options, forms: Sequence[str]
) -> Verdict:
    report = check(Functions(functions), planned, settings, forms)
    return _verdict(report, lambda only: f"with only={list(only)}, seed={settings.seed}")


def checked_forms(forms: Sequence[str]) -> list[str]:
    checked = [one_of("a form", form, ALL_FORMS) for form in sequence("forms", forms)]
    require(checked, "forms must not be empty")
    return checked


def function_plans(
    functions: Implementation, batched: Implementation, settings: Options
) -> tuple[list[Plan], Implementation]:
    """A plan for each operation that the functions stand for, and its function."""
    require(isinstance(functions, Mapping), 'functions must be a dict, such as {"choquet": mine}')
    for name, function in (*functions.items(), *batched.items()):
        operation_named(name)
        require(callable(function), f"what is given for {name} is not a function")
    twins = {f"{name}_rows": partial(_with_axis, function) for name, function in batched.items()}
    singles, spread = ([OPERATIONS[name] for name in given] for given in (functions, batched))
    return plans(singles, settings, spread), {**functions, **twins}


def _with_axis(function: Callable[..., Any], *arguments: Any) -> Any:
    return function(*arguments[:-1], axis=arguments[-1])


def _verdict(report: Report, rerun: Rerun) -> Verdict:
    text, document = report_text(report, rerun), report_document(report, rerun)
    return Verdict(verdict(report) == "conforms", text, document)
