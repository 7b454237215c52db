"""The one declaration of an operation, from which checks, vectors and `serve` all derive."""

import inspect
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, partial
from operator import is_
from typing import Any, Final, TypeAlias, TypeVar

from choquet_ref._core.arithmetic import Number
from choquet_ref.oracle.declaring import kinds
from choquet_ref.oracle.declaring.claims import Claim
from choquet_ref.oracle.declaring.kinds import Args, Fields, Json, Kind
from choquet_ref.oracle.declaring.source import Source
from choquet_ref.oracle.declaring.vectors import Vector, stored_vectors

_Result = TypeVar("_Result")

Inputs: TypeAlias = Callable[[Source], Args]
Claims: TypeAlias = Callable[..., Sequence[Claim]]

_RESULTS: Final[Mapping[Any, Kind]] = {
    Number: kinds.REAL,
    int: kinds.WHOLE,
    bool: kinds.TRUTH,
    tuple[Number, ...]: kinds.Listed(kinds.REAL),
    tuple[int, ...]: kinds.Listed(kinds.WHOLE),
}
_CLAUSE: Final = r"[Cc]lause\s+(\d+\.\d+)"


@dataclass(frozen=True)
class Decision:
    """An answer that hangs on a comparison, which rounding may settle another way.

    Closeness is stated as the unit roundoff that would be enough to change the outcome.
    """

    answer: Any
    rivals: Sequence[tuple[Any, Number]] = ()  # acceptable from that roundoff upwards
    unsafe_from: Number = math.inf  # from this roundoff upwards, the case cannot be judged


@dataclass(frozen=True)
class Bound:
    """A forward error bound, in units of the roundoff u."""

    formula: str
    units: Callable[..., Any]  # of the arguments by name: one number, or one per result value


@dataclass(frozen=True)
class Law:
    """A property of one function. `claims(f, **args)` calls f and says what must hold."""

    name: str
    statement: str
    arguments: Mapping[str, Kind] = field(repr=False)
    inputs: Inputs = field(repr=False)
    claims: Claims = field(repr=False)


@dataclass(frozen=True)
class Habit:
    """A known way to differ from the spec: another convention, or a classic mistake."""

    name: str
    description: str
    change: Callable[["Operation"], "Operation"]
    is_convention: bool
    excuses: bool = False  # it gives no other answer, and leaves the cases that it affects unjudged


@dataclass(frozen=True, kw_only=True)
class Operation:
    name: str
    clause: str
    summary: str
    arguments: Mapping[str, Kind]
    result: Kind
    reference: Callable[..., Any]  # of the exact arguments by name; may return a Decision
    bound: Bound | None = None  # None: the result needs no arithmetic that rounds
    # For a result that need not be unique. It takes the reply, the reference's result, the
    # precision and the exact arguments by name, and gives a Fault or None.
    judge: Callable[..., Any] | None = None
    inputs: Inputs
    fixed_cases: Callable[[str], Sequence[Vector]] = stored_vectors  # of the operation's name
    laws: Sequence[Law] = ()
    habits: Sequence[Habit] = ()
    defaults: Args = field(default_factory=dict)  # what `serve` assumes; `check` sends everything
    also_served: Fields = field(default_factory=dict)  # wider kinds, which `check` never sends
    # The unit roundoff of the tolerance, from that of the precision and the exact arguments.
    roundoff: Callable[[Fraction, Args], Fraction] = lambda own, args: own
    replays_doubles: bool = False  # defined on doubles, so not checked in single precision
    gradient_of: "Operation | None" = None  # the operation whose gradient it is, if any
    # Conventions use these two to rewrite a request before it is sent, and a reply once received.
    send: Callable[[Args], Args] = dict
    receive: Callable[[Json], Json] = lambda result: result

    @cached_property
    def vectors(self) -> Sequence[Vector]:
        return self.fixed_cases(self.name)


def decision_of(found: Any) -> Decision:
    """What a reference gave, be it a plain answer or not."""
    return found if isinstance(found, Decision) else Decision(found)


def operation_of(
    function: Callable[..., Any], /, *, laws: Sequence[Law | Claims] = (), **fields: Any
) -> Operation:
    """The operation of a library function, which gives it whatever `fields` leave out.

    That is its name, its reference, from the docstring its clause and summary, and from the
    return type a plain result. A plain function among the laws is tried on the operation's own
    arguments and inputs.
    """
    given: dict[str, Any] = {"name": function.__name__, "reference": function}
    given["summary"] = _summary(function)
    if result := _RESULTS.get(inspect.signature(function).return_annotation):
        given["result"] = result
    if cited := re.search(_CLAUSE, _docstring(function)):
        given["clause"] = cited[1]
    own = fields["arguments"], fields["inputs"]
    stated = [law if isinstance(law, Law) else law_of(law, *own) for law in laws]
    return Operation(**given | fields, laws=stated)


def law_of(claims: Claims, arguments: Fields, inputs: Inputs) -> Law:
    """The law that has a function's name, and that its docstring states."""
    return Law(_hyphenated(claims), _summary(claims), arguments, inputs, claims)


def law_with(arguments: Fields, inputs: Inputs) -> Callable[[Claims], Law]:
    """`law_of` for laws that share their arguments, and how those are drawn."""
    return lambda claims: law_of(claims, arguments, inputs)


def _hyphenated(function: Callable[..., Any]) -> str:
    return function.__name__.strip("_").replace("_", "-")


def _docstring(function: Callable[..., Any]) -> str:
    # Under `python -OO`, only the source has it.
    return function.__doc__ or inspect.getsource(function).split('"""')[1]


def _summary(function: Callable[..., Any]) -> str:
    """The docstring's first paragraph, without its reference to a clause."""
    first = " ".join(_docstring(function).split("\n\n")[0].split())
    return re.sub(rf" \({_CLAUSE}\)|{_CLAUSE}: ", "", first).replace(">=", "≥").replace("<=", "≤")


def shared(function: Callable[..., _Result]) -> Callable[..., _Result]:
    """For a step that a reference and its bound both take. A call with the very same immutable
    objects as the one before gets its result. `lru_cache` would hash each Fraction, which is slow.
    """
    last: tuple[tuple[Any, ...], _Result] | None = None

    def sharing(*args: Any) -> _Result:
        nonlocal last
        found = last
        if found is None or len(args) != len(found[0]) or not all(map(is_, args, found[0])):
            found = last = args, function(*args)
        return found[1]

    return sharing


def never_large(draw: Inputs) -> Inputs:
    """For a slow reference: only the cases that stretch a dimension are large."""
    return lambda source: draw(replace(source, large=False))


def convention(name: str, description: str, change: Callable[[Operation], Operation]) -> Habit:
    return Habit(name, description, change, is_convention=True)


def excuse(name: str, description: str, change: Callable[[Operation], Operation]) -> Habit:
    return Habit(name, description, change, is_convention=True, excuses=True)


def mistake(name: str, description: str, change: Callable[[Operation], Operation]) -> Habit:
    return Habit(name, description, change, is_convention=False)


def convention_of(reference: Callable[..., Any]) -> Habit:
    """The convention that a function follows. It has the function's name and description."""
    sentence = _summary(reference)
    description = sentence[0].lower() + sentence[1:].removesuffix(".")
    return convention(_hyphenated(reference), description, instead(reference))


def mistake_of(reference: Callable[..., Any]) -> Habit:
    return replace(convention_of(reference), is_convention=False)


def instead(reference: Callable[..., Any]) -> Callable[[Operation], Operation]:
    """A change to another function, of which the laws say nothing."""
    return lambda operation: replace(operation, reference=reference, laws=())


def setting(**keywords: Any) -> Callable[[Operation], Operation]:
    """A change to one step of a reference that takes it as a keyword. Such changes combine."""
    return lambda operation: instead(partial(operation.reference, **keywords))(operation)


def sending(rewrite: Callable[[Args], Args]) -> Callable[[Operation], Operation]:
    """A change to how the same input is written."""
    return lambda operation: replace(operation, send=lambda args: operation.send(rewrite(args)))
