"""Running a whole check, of a command or of Python functions."""

import gc
import shlex
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product
from typing import Any, Final, Literal, NamedTuple, TypeAlias

from choquet_ref._core.checks import positive, require, sequence
from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.checking import selection
from choquet_ref.oracle.checking.attempt import Answer, Outcome, Reply, Subject, Unsupported
from choquet_ref.oracle.checking.cases import Case, drawn_cases, form_cases, vector_cases
from choquet_ref.oracle.checking.command import Command
from choquet_ref.oracle.checking.expectation import Fault
from choquet_ref.oracle.checking.forms import FORMS, checked_forms, framework_name, is_bytes
from choquet_ref.oracle.checking.functions import Functions, auto_gradient, own_gradient
from choquet_ref.oracle.checking.investigation import investigated
from choquet_ref.oracle.checking.options import Options, covers, is_selected, options_of
from choquet_ref.oracle.checking.selection import NOT_SELECTED, Plan, plans
from choquet_ref.oracle.declaring.kinds import Args, Json
from choquet_ref.oracle.declaring.operation import Operation
from choquet_ref.oracle.gradients.twins import DIFFERENTIABLE
from choquet_ref.oracle.reports.documents import report_document
from choquet_ref.oracle.reports.tallies import OperationReport, Report, verdict
from choquet_ref.oracle.reports.text import Rerun, report_text

Implementation: TypeAlias = Mapping[str, Callable[..., Any]]
"""The user's function for each operation, by the operation's name."""

_BREAKDOWNS: Final = ("crash", "timeout", "flood", "noise", "wrong id", "bad reply")
_BREAKDOWNS_PER_OPERATION: Final = 3
_TIMEOUTS_IN_ALL: Final = 2
_BREAKDOWNS_BEFORE_ANY_REPLY: Final = 9
_GIVEN_UP: Final = "breakdowns"
_RERUN_OPTIONS: Final = (
    *("seed", "cases", "precision", "where", "domain", "strict", "gradients", "with_respect_to"),
    *("max_elements", "shrink_requests", "shrink_seconds"),
)
_NO_GRADIENT: Final = Fault("missing gradient", "it gives the value, but no gradient")
_REPLIES_KEPT: Final = 400  # of passed cases, so that a diagnosis need not ask for them again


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


class FunctionCheck(NamedTuple):
    plans: Sequence[Plan]
    functions: Implementation  # by the name of each plan's operation
    settings: Options
    forms: Sequence[str]


def check_functions(
    functions: Implementation,
    *,
    batched: Implementation | None = None,
    forms: Sequence[str] = FORMS,
    gradients: Implementation | Literal["auto"] | None = None,
    **options: Any,
) -> Verdict:
    """Judge Python functions.

    Args:
        functions: by operation name. Each takes that operation's arguments, in order.
        batched: functions of a batch of vectors, the other arguments, and the keyword `axis`.
        forms: the containers to try. The first is used for most cases.
        gradients: "auto" for those of PyTorch or JAX, or by operation name a function of the
            same arguments that gives the gradient with respect to each.
        options: seed, cases, precision, strict, conventions, only, skip, where, domain,
            known_failures, max_elements, max_axes, with_respect_to,
            shrink_requests, shrink_seconds.
    """
    return verdict_on(function_check(functions, batched or {}, forms, gradients, options))


def check_command(command: Sequence[str], *, timeout: float = 10, **options: Any) -> Verdict:
    """Judge a command that speaks the protocol. The options are those of `check_functions`."""
    settings = options_of(options)
    words = [str(word) for word in sequence("command", command)]
    report = command_report(words, timeout, settings)
    return _verdict(report, command_rerun(words, timeout, settings))


def command_report(
    words: Sequence[str],
    timeout: float,
    settings: Options,
    progress: Callable[[OperationReport], None] = lambda report: None,
) -> Report:
    require(words, "name the command to check after --, as in: choquet-ref check -- node mine.js")
    subject = Command(words, float(positive("timeout", timeout)))
    differentiated = DIFFERENTIABLE if settings.gradients else ()
    planned = plans(list(OPERATIONS.values()), settings, (), differentiated)
    usual = gc.get_threshold()
    try:
        gc.set_threshold(100_000)  # a check makes millions of Fractions, and hardly a cycle
        return check(subject, planned, settings, progress=progress)
    finally:
        gc.set_threshold(*usual)
        subject.restart()


def command_rerun(words: Sequence[str], timeout: float, settings: Options) -> Rerun:
    usual, flags = Options(), []
    for name in _RERUN_OPTIONS:
        flag, value = f"--{name.replace('_', '-')}", getattr(settings, name)
        if isinstance(value, list | tuple):
            flags += [word for item in value for word in (flag, item)]
        elif value != getattr(usual, name) and (name != "cases" or value > usual.cases):
            flags += [flag] if value is True else [flag, str(value)]
    flags += ["--convention", ",".join(settings.conventions)] if settings.conventions else []
    flags += ["--timeout", f"{timeout:g}"] if timeout != 10 else []
    return lambda patterns: shlex.join(
        ["choquet-ref", "check", "--only", ",".join(patterns), *flags, "--", *words]
    )


def verdict_on(job: FunctionCheck) -> Verdict:
    report = check(Functions(job.functions), job.plans, job.settings, job.forms)
    return _verdict(report, lambda only: f"with only={list(only)}, seed={job.settings.seed}")


def function_check(
    functions: Implementation,
    batched: Implementation,
    forms: Sequence[str],
    gradients: Implementation | str | None,
    options: Any,
) -> FunctionCheck:
    """A plan for each operation that the functions stand for, from the user's arguments."""
    settings = replace(options_of(options), gradients=bool(gradients))
    forms = checked_forms(forms, settings.precision)
    require(isinstance(functions, Mapping), 'functions must be a dict, such as {"choquet": mine}')
    own = gradients if isinstance(gradients, Mapping) else {}
    is_known = gradients in (None, "auto", own)
    require(is_known, 'gradients must be "auto" or a dict, such as {"choquet": mine}')
    tensors = tuple(form for form in forms if framework_name(form) and not is_bytes(form))
    require(
        gradients != "auto" or tensors,
        'gradients="auto" needs a form of tensors, as in forms=["torch"] or forms=["jax"]',
    )
    for name, function in (*functions.items(), *batched.items(), *own.items()):
        if name not in OPERATIONS:
            raise selection.unknown("operation", str(name), OPERATIONS)
        require(callable(function), f"what is given for {name} is not a function")
    for name in own:
        require(name in DIFFERENTIABLE, f"{name} has no gradient that can be checked")
        require(name in functions, f"{name} has a gradient, but no entry in functions")
    named = dict(functions)
    for name, twin in product(batched, ("rows", "batch")):
        named[f"{name}_{twin}"] = partial(_with_axis, batched[name])
    every = [*DIFFERENTIABLE, *(f"{name}_batch" for name in DIFFERENTIABLE)]
    singles, spread = ([OPERATIONS[name] for name in given] for given in (functions, batched))
    planned = plans(singles, settings, spread, every if gradients == "auto" else own)
    for i, plan in enumerate(planned):
        if (plain := plan.plain.gradient_of) and own:
            named[plan.plain.name] = own_gradient(own[plain.name], plan.plain)
        elif plain:
            named[plan.plain.name] = auto_gradient(named[plain.name], plan.plain)
            planned[i] = replace(plan, forms=tensors)
    is_judged = any(plan.plain.gradient_of for plan in planned)
    require(is_judged or not gradients, "none of these operations has such a gradient to check")
    return FunctionCheck(planned, named, settings, forms)


def _with_axis(function: Callable[..., Any], *arguments: Any) -> Any:
    return function(*arguments[:-1], axis=arguments[-1])


def _verdict(report: Report, rerun: Rerun) -> Verdict:
    text, document = report_text(report, rerun), report_document(report, rerun)
    return Verdict(verdict(report) == "conforms", text, document)


def check(
    subject: Subject,
    plans: Sequence[Plan],
    options: Options,
    forms: Sequence[str] = ("",),
    progress: Callable[[OperationReport], None] = lambda report: None,
) -> Report:
    """Judge `subject` on the cases that the plans select."""
    watched, reports, stopped = _Watched(subject), [], ""
    left_out = {plan.operation.name: plan.left_out for plan in plans if plan.left_out}
    for plan in (plan for plan in plans if not plan.left_out):
        if stopped := watched.reason_to_stop():
            left_out[plan.operation.name] = _GIVEN_UP
        else:
            reports.append(_checked(plan, watched, options, forms))
            progress(reports[-1])
    return Report(options, tuple(reports), stopped, left_out)


class _Watched:
    """Counts breakdowns, so that a command that keeps hanging cannot hold up the report."""

    def __init__(self, subject: Subject) -> None:
        self._subject, self.restart = subject, subject.restart
        self.replies = self.breakdowns = self.timeouts = 0

    def ask(self, operation: Operation, args: Args, form: str) -> Reply:
        if self.timeouts >= _TIMEOUTS_IN_ALL:
            return Fault("timeout", "not asked, since it keeps hanging")
        reply = self._subject.ask(operation, args, form)
        if isinstance(reply, Unsupported) and (plain := operation.gradient_of):
            value = self.ask(plain, {k: v for k, v in args.items() if k != "cotangent"}, form)
            reply = _NO_GRADIENT if isinstance(value, Answer) else reply
        symptom = reply.symptom if isinstance(reply, Fault) else ""
        self.replies += symptom not in _BREAKDOWNS
        self.breakdowns += symptom in _BREAKDOWNS
        self.timeouts += symptom == "timeout"
        return reply

    def reason_to_stop(self) -> str:
        if self.timeouts >= (_TIMEOUTS_IN_ALL if self.replies else 1):
            return "the command does not reply in time"
        if not self.replies and self.breakdowns >= _BREAKDOWNS_BEFORE_ANY_REPLY:
            return "the command has not given one valid reply"
        return ""


def _checked(
    plan: Plan, subject: _Watched, options: Options, forms: Sequence[str]
) -> OperationReport:
    def is_new_failure(outcome: Outcome) -> bool:
        return outcome.status == "failed" and not any(
            covers(entry, outcome.case.id) for entry in options.known_failures
        )

    outcomes: list[Outcome] = []
    not_run: Counter[str] = Counter()
    narrowed: set[str] = set()
    breakdowns = moved = 0
    for case in _cases(plan, options, forms, outcomes):
        if not is_selected(case.id, options):
            not_run[NOT_SELECTED] += 1
            continue
        if breakdowns >= _BREAKDOWNS_PER_OPERATION or subject.reason_to_stop():
            not_run[_GIVEN_UP] += 1
            continue
        outcome, is_moved = selection.planned_outcome(plan, case, subject)
        moved += is_moved
        narrowed |= {outcome.case.precision.name} - {case.precision.name}
        is_kept = outcome.fault or len(outcomes) < _REPLIES_KEPT
        outcomes.append(outcome if is_kept else replace(outcome, calls=()))
        if outcome.fault and outcome.fault.symptom in _BREAKDOWNS and is_new_failure(outcome):
            breakdowns += _BREAKDOWNS_PER_OPERATION if outcome.fault.symptom == "timeout" else 1
    asked = [outcome.case for outcome in outcomes]
    evidence = [o for o in outcomes if o.status != "failed" or is_new_failure(o)]
    is_sound = subject.replies > 0 and not subject.reason_to_stop()
    limits = options if is_sound else replace(options, shrink_requests=0)
    diagnoses, defects = investigated(evidence, asked, subject, limits)
    answered = [o.case for o in outcomes if o.status != "unsupported" and not o.reason]
    excused = [o.case for o in outcomes if o.reason.startswith("convention")]
    return OperationReport(
        plan.operation,
        statuses={outcome.case.id: outcome.status for outcome in outcomes},
        defects=defects,
        diagnoses=diagnoses,
        finished=_GIVEN_UP not in not_run,
        reasons={outcome.case.id: outcome.reason for outcome in outcomes if outcome.reason},
        not_run=not_run,
        moved=moved,
        result_types=tuple(sorted(narrowed)),
        too_few=selection.too_few(outcomes),
        idle_conventions=selection.idle_conventions(plan, options, answered + excused),
    )


def _cases(
    plan: Plan, options: Options, forms: Sequence[str], so_far: Sequence[Outcome]
) -> Iterator[Case]:
    """Nothing is generated for an operation whose vectors were all unsupported."""
    operation, forms = replace(plan.operation, laws=selection.laws_of(plan)), plan.forms or forms
    yield from vector_cases(operation, options, forms[0])
    if {outcome.status for outcome in so_far} - {"skipped"} != {"unsupported"}:
        yield from drawn_cases(operation, options, forms)
        yield from form_cases(operation, options, forms)
        yield from selection.further_cases(operation, options, forms[0], so_far)
