"""What the checker needs of an implementation, be it a command or Python functions."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final, Protocol, TypeAlias

from choquet_ref.oracle.checking.expectation import Fault
from choquet_ref.oracle.declaring.kinds import Args, Json
from choquet_ref.oracle.declaring.operation import Operation


@dataclass(frozen=True)
class Answer:
    result: Json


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


class Mute:
    """Answers nothing, which shows whether a case would be put at all."""

    def ask(self, operation: Operation, args: Args, form: str) -> Reply:
        return Unsupported()

    def restart(self) -> None:
        pass


class Rationed:
    """Passes on a limited number of requests, and waits a limited time for them in all."""

    def __init__(self, subject: Subject, requests: int, seconds: float) -> None:
        self._subject, self.requests, self.seconds = subject, requests, seconds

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

    def restart(self) -> None:
        self._subject.restart()


class Remembering:
    """Asks nothing twice, and nothing whose reply it is given."""

    def __init__(self, subject: Subject, known: Iterable[tuple[Args, str, Reply]]) -> None:
        self._subject = subject
        self._replies = {(repr(args), form): reply for args, form, reply in known}

    def ask(self, operation: Operation, args: Args, form: str) -> Reply:
        if (key := (repr(args), form)) not in self._replies:
            self._replies[key] = self._subject.ask(operation, args, form)
        return self._replies[key]

    def restart(self) -> None:
        self._subject.restart()
