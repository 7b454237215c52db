"""The whole suite as one parametrised pytest function."""

import inspect
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import hypothesis
import pytest

from choquet_ref._core.checks import require
from choquet_ref.oracle.checking.attempt import Outcome, attempt
from choquet_ref.oracle.checking.cases import Case, law_case_count
from choquet_ref.oracle.checking.checker import (
    FunctionCheck,
    Implementation,
    function_check,
    verdict_on,
)
from choquet_ref.oracle.checking.functions import FORMS, Functions
from choquet_ref.oracle.checking.investigation import investigated
from choquet_ref.oracle.checking.options import Options, is_selected, matches
from choquet_ref.oracle.checking.selection import NOT_SELECTED, Plan, laws_of, reason_to_drop
from choquet_ref.oracle.declaring.kinds import Args
from choquet_ref.oracle.declaring.operation import Law
from choquet_ref.oracle.declaring.precision import PRECISIONS
from choquet_ref.oracle.reports.text import outcome_text
from choquet_ref.testing.strategies import generated


def conformance_tests(
    functions: Implementation,
    *,
    batched: Implementation | None = None,
    forms: Sequence[str] = FORMS,
    **options: Any,
) -> Callable[..., None]:
    """A test for each operation, and a hypothesis test for each of its laws.

    Assign the result to a name that starts with `test_`, in a module or a test class. The
    arguments are those of `choquet_ref.oracle.check_functions`.
    """
    job = function_check(functions, batched or {}, forms, options)
    require(
        not all(plan.left_out for plan in job.plans),
        "no operation is selected, so nothing would be checked",
    )
    named = dict(test for plan in job.plans for test in _tests(plan, job))

    def test(*given: Any, **keywords: Any) -> None:
        __tracebackhide__ = True
        named[keywords["name"] if "name" in keywords else given[-1]]()

    # pytest fills the first parameter with the instance in a class, and elsewhere with a fixture.
    vars(test)["__signature__"] = inspect.signature(lambda request, name: None)
    pytest.mark.parametrize("name", named)(test)
    return test


def _tests(plan: Plan, job: FunctionCheck) -> Iterator[tuple[str, Callable[[], None]]]:
    operation, settings = plan.operation, job.settings
    if plan.left_out:
        yield operation.name, partial(_left_out, plan.left_out)
        return
    yield operation.name, partial(_conforms, job._replace(plans=[plan]))
    base = Case("", operation, {}, PRECISIONS[settings.precision], job.forms[0])
    for law in laws_of(plan) if settings.cases else ():
        name = f"{operation.name}/law-{law.name}"
        if not is_selected(f"{name}-1", settings):
            yield name, partial(_left_out, NOT_SELECTED)
        elif any(matches(f"{name}-1", entry) for entry in settings.known_failures):
            yield name, partial(_left_out, "the known failures")
        elif reason := reason_to_drop(plan, law):
            yield name, partial(_left_out, reason)
        else:
            case = replace(base, id=name, law=law, comment=law.statement)
            yield name, partial(_obeys, case, law, job.functions[operation.name], settings)


def _left_out(reason: str) -> None:
    pytest.skip(f"left out by {reason}")


def _conforms(job: FunctionCheck) -> None:
    verdict = verdict_on(job)
    if not verdict:
        pytest.fail(str(verdict), pytrace=False)
    print(verdict)  # its counts are kept with the test, and `pytest -rP` shows them
    for entry in verdict.report["stale_known_failures"]:
        warnings.warn(f"known failure {entry} now passes: remove it", stacklevel=1)


def _obeys(case: Case, law: Law, function: Callable[..., Any], settings: Options) -> None:
    subject = Functions({case.operation.name: function})
    outcomes: list[Outcome] = []

    # The oracle shrinks a failure itself, since hypothesis would not keep to the user's limits.
    @hypothesis.seed(settings.seed)
    @hypothesis.settings(
        max_examples=law_case_count(settings),
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(generated(law.inputs))
    def draw(args: Args) -> None:
        if not outcomes or not outcomes[-1].fault:
            outcomes.append(attempt(replace(case, args=args), subject))

    draw()
    if outcomes[-1].fault:
        _, (defect,) = investigated(outcomes[-1:], [case], subject, settings)
        pytest.fail(outcome_text(defect.failures[0].smallest), pytrace=False)
    seen = Counter(f"left out by {o.reason}" if o.reason else o.status for o in outcomes)
    tally = ", ".join(f"{count} {what}" for what, count in seen.items())
    if not seen["passed"]:
        pytest.skip(f"no case was judged: {tally}")
    print(tally)
