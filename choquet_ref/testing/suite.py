"""Tests of a user's functions: one law at a time, or the whole suite for pytest."""

import inspect
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from types import MappingProxyType
from typing import Any, Final, Literal
from unittest import SkipTest

import hypothesis
import pytest
from hypothesis import strategies as st

from choquet_ref._core.checks import require
from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.checking import checker, selection
from choquet_ref.oracle.checking.attempt import Outcome, attempt
from choquet_ref.oracle.checking.cases import Case, law_case_count
from choquet_ref.oracle.checking.checker import FunctionCheck, Implementation
from choquet_ref.oracle.checking.forms import FORMS, precision_of
from choquet_ref.oracle.checking.functions import Functions
from choquet_ref.oracle.checking.investigation import investigated
from choquet_ref.oracle.checking.options import is_selected, matches
from choquet_ref.oracle.checking.selection import NOT_SELECTED, Plan, unknown
from choquet_ref.oracle.declaring.kinds import Args, decoded_fields
from choquet_ref.oracle.declaring.operation import Law, Operation
from choquet_ref.oracle.declaring.precision import DOUBLE_PRECISION, EXACT_PRECISION, PRECISIONS
from choquet_ref.oracle.reports.text import outcome_text
from choquet_ref.testing.strategies import generated

_DECLARED: Final = {
    f"{op.name}/{law.name}": (op, law) for op in OPERATIONS.values() for law in op.laws
}

LAWS: Final[Mapping[str, str]] = MappingProxyType(
    {name: law.statement for name, (_, law) in _DECLARED.items()}
)
"""The statement of each law, by a name such as "choquet/monotone"."""


def law_arguments(law: str) -> st.SearchStrategy[Args]:
    """What `assert_law` needs to try the law once."""
    return generated(_declared(law)[1].inputs)


def assert_law(law: str, function: Callable[..., Any], args: Args, *, exact: bool = False) -> None:
    """Raise AssertionError, showing each call, if `function` breaks the law at `args`.

    The function gets float64 arrays. If `exact`, it gets lists of Fractions and may not round.
    If it raises NotImplementedError, the test is skipped.
    """
    __tracebackhide__ = True
    operation, declared = _declared(law)
    decoded_fields(declared.arguments, args)
    precision, form = (EXACT_PRECISION, "fractions") if exact else (DOUBLE_PRECISION, "float64")
    case = Case(law, operation, args, precision, form, declared, declared.statement)
    outcome = attempt(case, Functions({operation.name: function}))
    if outcome.fault:
        raise AssertionError(outcome_text(outcome))
    if outcome.status == "unsupported":
        raise SkipTest(f"{law} is not checked, since the function does not support this input")


def _declared(law: str) -> tuple[Operation, Law]:
    require(isinstance(law, str), 'law must be a name from LAWS, such as "choquet/monotone"')
    if law not in _DECLARED:
        raise unknown("law", law, _DECLARED)
    return _DECLARED[law]


def conformance_tests(
    functions: Implementation,
    *,
    batched: Implementation | None = None,
    forms: Sequence[str] = FORMS,
    gradients: Implementation | Literal["auto"] | None = None,
    **options: Any,
) -> Callable[..., None]:
    """A test for each operation, and a hypothesis test for each of its laws.

    Assign the result to a name that starts with `test_`, in a module or a test class. The
    arguments are those of `choquet_ref.oracle.check_functions`.
    """
    job = checker.function_check(functions, batched or {}, forms, gradients, options)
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
    precision = precision_of(job.forms[0], PRECISIONS[settings.precision])
    base = Case("", operation, {}, precision, job.forms[0])
    for law in selection.laws_of(plan) if settings.cases else ():
        name = f"{operation.name}/law-{law.name}"
        if not is_selected(f"{name}-1", settings):
            yield name, partial(_left_out, NOT_SELECTED)
        elif any(matches(f"{name}-1", entry) for entry in settings.known_failures):
            yield name, partial(_left_out, "the known failures")
        elif reason := selection.reason_to_drop(plan, law):
            yield name, partial(_left_out, reason)
        else:
            case = replace(base, id=name, law=law, comment=law.statement)
            yield name, partial(_obeys, plan, case, law, job)


def _left_out(reason: str) -> None:
    pytest.skip(f"left out by {reason}")


def _conforms(job: FunctionCheck) -> None:
    verdict = checker.verdict_on(job)
    if not verdict:
        pytest.fail(str(verdict), pytrace=False)
    print(verdict)  # its counts are kept with the test, and `pytest -rP` shows them
    for entry in verdict.report["stale_known_failures"]:
        warnings.warn(f"known failure {entry} now passes: remove it", stacklevel=1)


def _obeys(plan: Plan, case: Case, law: Law, job: FunctionCheck) -> None:
    subject, settings = Functions(job.functions), job.settings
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
            outcomes.append(selection.planned_outcome(plan, replace(case, args=args), subject)[0])

    draw()
    if outcomes[-1].fault:
        _, (defect,) = investigated(outcomes[-1:], [case], subject, settings)
        pytest.fail(outcome_text(defect.failures[0].smallest), pytrace=False)
    seen = Counter(f"left out by {o.reason}" if o.reason else o.status for o in outcomes)
    tally = ", ".join(f"{count} {what}" for what, count in seen.items())
    if not seen["passed"]:
        pytest.skip(f"no case was judged: {tally}")
    print(tally)
