"""Putting one case to an implementation, be it a command or Python functions."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any, Final, Literal, Protocol, TypeAlias

from choquet_ref._core.checks import InputError
from choquet_ref.oracle.checking.cases import Case
from choquet_ref.oracle.checking.expectation import (
    Expectation,
    Fault,
    brief,
    discrepancy,
    expectation,
    is_rounded,
)
from choquet_ref.oracle.declaring.claims import Approximate
from choquet_ref.oracle.declaring.kinds import Args, Json, Record, decoded_fields, encoded
from choquet_ref.oracle.declaring.operation import Law, Operation
from choquet_ref.oracle.declaring.precision import (
    DOUBLE_PRECISION,
    EXACT_PRECISION,
    Precision,
    representable,
)

Status: TypeAlias = Literal["passed", "acceptable", "failed", "unsupported", "skipped"]

_LONGEST_KEPT: Final = 200_000  # characters of a misshapen reply; hundreds of them may be held


@dataclass(frozen=True)
class Answer:
    result: Json
    precision: Precision | None = None  # of its type, if it came as a tensor


@dataclass(frozen=True)
class Refusal:
    reason: str


@dataclass(frozen=True)
class Unsupported:
    pass


Reply: TypeAlias = Answer | Refusal | Unsupported | Fault

NOT_ASKED: Final = Fault("not asked", "the limit on further requests is reached")


class Subject(Protocol):
    def ask(self, operation: Operation, args: Args, form: str) -> Reply:
        """`form` says which Python containers hold the arguments. A command ignores it."""

    def restart(self) -> None:
        """Forget every earlier request, as far as that can be done."""


class Rationed:
    """Passes on a limited number of requests, and waits a limited time for them in all."""

    def __init__(self, subject: Subject, requests: int, seconds: float) -> None:
        self._subject, self.requests, self.seconds = subject, requests, seconds
        self.restart = subject.restart

    @property
    def is_spent(self) -> bool:
        return self.requests <= 0 or self.seconds <= 0

    def ask(self, operation: Operation, args: Args, form: str) -> Reply:
        if self.is_spent:
            return NOT_ASKED
        start, reply = time.monotonic(), self._subject.ask(operation, args, form)
        self.requests = 0 if reply is NOT_ASKED else self.requests - 1  # a ration within a ration
        self.seconds -= time.monotonic() - start
        return reply


class Remembering:
    """Asks nothing twice, and nothing whose reply it is given."""

    def __init__(self, subject: Subject, known: Iterable[tuple[Args, str, Reply]]) -> None:
        self._subject, self.restart = subject, subject.restart
        self._replies = {(repr(args), form): reply for args, form, reply in known}

    def ask(self, operation: Operation, args: Args, form: str) -> Reply:
        if (key := (repr(args), form)) not in self._replies:
            self._replies[key] = self._subject.ask(operation, args, form)
        return self._replies[key]


@dataclass(frozen=True)
class Exchange:
    """One request as it was sent, and what came of it."""

    args: Args
    expected: Expectation | None  # None where a refusal is expected
    answer: Answer | None


@dataclass(frozen=True)
class Outcome:
    case: Case
    status: Status
    fault: Fault | None = None
    calls: tuple[Exchange, ...] = ()
    reason: str = ""  # the option that it was skipped for, if one is the cause


class LeftOut(Exception):
    """A request that the user's options rule out. Its text names the option."""


class _LawCutShort(Exception):
    """A call that a law made gave nothing that the law can use."""


def attempt(case: Case, subject: Subject) -> Outcome:
    """A case is skipped if it is invalid in this precision, or if rounding could decide it."""
    try:
        if "invalid" in case.flags:
            return _refusal_outcome(case, subject)
        if case.law:
            return _law_outcome(case, case.law, subject)
        return _value_outcome(case, case.args, subject)
    except LeftOut as reason:
        return Outcome(case, "skipped", reason=str(reason))


def _value_outcome(case: Case, args: Args, subject: Subject) -> Outcome:
    operation = case.operation
    try:
        if case.law or case.precision is not DOUBLE_PRECISION:  # a case is drawn in doubles
            args = representable(Record(operation.arguments), args, case.precision)
        expected, sent = expectation(operation, args, case.precision), operation.send(args)
    except InputError:
        return Outcome(case, "skipped")
    reply = subject.ask(operation, sent, case.form)
    if isinstance(reply, Unsupported):
        return Outcome(case, "unsupported")
    if isinstance(reply, Refusal):
        reply = Fault("refusal", f"it refused valid input: {reply.reason}")
    if isinstance(reply, Fault):
        return Outcome(case, "failed", reply, (Exchange(sent, expected, None),))
    if reply.precision and reply.precision.roundoff > case.precision.roundoff:
        # The function rounds its input too, so it is asked again with input that its type holds.
        return _value_outcome(replace(case, precision=reply.precision), args, subject)
    actual = operation.receive(reply.result)
    calls = (Exchange(sent, expected, Answer(actual)),)
    if case.precision is not EXACT_PRECISION and is_rounded(expected.result, actual):
        return Outcome(case, "passed", None, calls)
    judge = expected.judge or partial(discrepancy, expected.result, expected.tolerance)
    fault = judge(actual)
    if fault is None:
        return Outcome(case, "passed", None, calls)
    if any(discrepancy(other, 0, actual) is None for other in expected.acceptable):
        return Outcome(case, "acceptable", None, calls)
    if fault.symptom != "wrong value" and len(brief(actual, _LONGEST_KEPT)) > _LONGEST_KEPT:
        calls = (Exchange(sent, expected, Answer(brief(actual))),)
    return Outcome(case, "failed", fault, calls)


def _refusal_outcome(case: Case, subject: Subject) -> Outcome:
    try:
        sent = case.operation.send(case.args)
    except InputError:
        return Outcome(case, "skipped")
    match subject.ask(case.operation, sent, case.form):
        case Unsupported():
            return Outcome(case, "unsupported")
        case Refusal():
            return Outcome(case, "passed")
        case Answer(result) as answer:
            fault = Fault("no refusal", f"it answered {brief(result)} to invalid input")
            return Outcome(case, "failed", fault, (Exchange(sent, None, answer),))
        case breakdown:
            return Outcome(case, "failed", breakdown, (Exchange(sent, None, None),))


def _law_outcome(case: Case, law: Law, subject: Subject) -> Outcome:
    arguments, outcomes = case.operation.arguments, []

    def function(*values: Any) -> Any:
        given = {**case.operation.defaults, **dict(zip(arguments, values, strict=False))}
        outcomes.append(outcome := _value_outcome(case, encoded(Record(arguments), given), subject))
        # A wrong value goes on to the law, which judges results only against each other.
        if not outcome.calls or (outcome.fault and outcome.fault.symptom != "wrong value"):
            raise _LawCutShort
        call = outcome.calls[0]
        assert call.expected and call.answer
        try:
            return _approximate(call.answer.result, call.expected.result, call.expected.tolerance)
        except (TypeError, ValueError, OverflowError, KeyError):
            raise _LawCutShort from None

    try:
        args = representable(Record(law.arguments), case.args, case.precision)
        claims = law.claims(function, **decoded_fields(law.arguments, args))
    except _LawCutShort:
        return outcomes[-1]
    except InputError:
        return Outcome(case, "skipped")
    except (ArithmeticError, LookupError, TypeError, ValueError):
        # The law could not go on with a wrong result, such as an index past the end of a list.
        if wrong := [outcome for outcome in outcomes if outcome.fault]:
            return wrong[0]
        raise
    broken = [claim for claim in claims if not claim.holds]
    # Where rounding settled a tie, the law need not hold.
    if not broken or any(outcome.status == "acceptable" for outcome in outcomes):
        return Outcome(case, "passed")
    calls = tuple(call for outcome in outcomes for call in outcome.calls)
    return Outcome(replace(case, args=args), "failed", Fault("broken law", broken[0].text), calls)


def _approximate(actual: Json, expected: Json, tolerance: Json) -> Any:
    if isinstance(expected, list):
        return [_approximate(*item) for item in zip(actual, expected, tolerance, strict=True)]
    if isinstance(expected, dict):
        return {key: _approximate(actual[key], e, tolerance[key]) for key, e in expected.items()}
    # A reply is judged up to its first fault, so what follows may be anything.
    if isinstance(actual, list | dict) or isinstance(actual, str) != isinstance(expected, str):
        raise TypeError
    return Approximate(Fraction(actual), tolerance) if isinstance(expected, Fraction) else actual
