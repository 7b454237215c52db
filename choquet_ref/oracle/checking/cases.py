"""Which cases a check runs: vectors, generated inputs, laws, other containers, and aimed cases."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from itertools import chain
from typing import Final

from choquet_ref._core.checks import InputError, one_of, whole
from choquet_ref.oracle.checking.families import (
    USUAL_ELEMENTS,
    case_source,
    large_inputs,
    variant_inputs,
)
from choquet_ref.oracle.declaring.kinds import MAX_ELEMENTS, Args, Kind, decoded_fields
from choquet_ref.oracle.declaring.operation import Inputs, Law, Operation
from choquet_ref.oracle.declaring.precision import PRECISIONS, SINGLE_PRECISION, Precision
from choquet_ref.oracle.declaring.source import Source

MAX_CASES: Final = 1_000_000

_LARGE_EVERY: Final = 33
_REPEAT_EVERY: Final = 5


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options of a check. docs/checking.md describes each."""

    seed: int = 0
    cases: int = 100
    precision: str = "double"
    strict: bool = False
    conventions: Sequence[str] = ()
    only: Sequence[str] = ()
    skip: Sequence[str] = ()
    known_failures: Sequence[str] = ()
    max_elements: int = USUAL_ELEMENTS

    def __post_init__(self) -> None:
        whole("seed", self.seed, 0, 2**64 - 1)
        whole("cases", self.cases, 0, MAX_CASES)
        whole("max_elements", self.max_elements, USUAL_ELEMENTS, MAX_ELEMENTS)
        one_of("precision", self.precision, PRECISIONS)
        for name in ("conventions", "only", "skip", "known_failures"):
            if isinstance(getattr(self, name), str):
                raise InputError(f"{name} must be a list of names, not one string")


@dataclass(frozen=True)
class Case:
    id: str
    operation: Operation
    args: Args
    precision: Precision
    form: str = ""
    law: Law | None = None
    comment: str = ""
    flags: tuple[str, ...] = ()

    @property
    def arguments(self) -> Mapping[str, Kind]:
        return (self.law or self.operation).arguments


def matches(case_id: str, pattern: str) -> bool:
    """A pattern is the name of an operation or the id of a case, with * for any text."""
    return fnmatchcase(case_id, pattern if "/" in pattern else pattern + "/*")


def is_selected(case_id: str, settings: Settings) -> bool:
    wanted = not settings.only or any(matches(case_id, pattern) for pattern in settings.only)
    return wanted and not any(matches(case_id, pattern) for pattern in settings.skip)


def law_case_count(settings: Settings) -> int:
    return -(-settings.cases // 5)


def vector_cases(operation: Operation, settings: Settings, form: str) -> Iterator[Case]:
    precision = PRECISIONS[settings.precision]
    for v in operation.vectors:
        if settings.strict or "invalid" not in v.flags:
            case_id = f"{operation.name}/{v.name}"
            yield Case(case_id, operation, v.args, precision, form, None, v.comment, v.flags)


def drawn_cases(operation: Operation, settings: Settings, forms: Sequence[str]) -> Iterator[Case]:
    """The first form holds the arguments of the main cases. The others get a sample each."""
    precision, few = PRECISIONS[settings.precision], law_case_count(settings)
    base = Case("", operation, {}, precision, forms[0])
    yield from _generated(base, "generated", operation.inputs, settings.cases, settings.seed)
    for law in operation.laws:
        lawful = replace(base, law=law, comment=law.statement)
        yield from _generated(lawful, f"law-{law.name}", law.inputs, few, settings.seed)
    for form in forms[1:]:
        held = replace(
            base, form=form, precision=SINGLE_PRECISION if form == "float32" else precision
        )
        for case in vector_cases(operation, replace(settings, strict=False), form):
            yield replace(held, id=case.id.replace("/", f"/{form}-"), args=case.args)
        yield from _generated(held, form, operation.inputs, few, settings.seed)
    yield from aimed_cases(operation, settings, forms[0])


def aimed_cases(operation: Operation, settings: Settings, form: str) -> Iterator[Case]:
    """The cases of each variant, and the large ones: a round for each 100 cases, to the nearest."""
    precision = PRECISIONS[settings.precision]
    drawing = (settings.cases + 50) // 100, settings.seed, precision.decades
    for name, args in chain(
        variant_inputs(operation, *drawing),
        large_inputs(operation, *drawing, settings.max_elements),
    ):
        yield Case(f"{operation.name}/{name}", operation, args, precision, form)


def _generated(base: Case, family: str, inputs: Inputs, count: int, seed: int) -> Iterator[Case]:
    prefix = f"{base.operation.name}/{family}"
    args: Args = {}
    for number in range(1, count + 1):
        source = case_source(prefix, number, seed, base.precision.decades)
        source = replace(source, large=True) if number % _LARGE_EVERY == 0 else source
        repeats = number % _REPEAT_EVERY == 0 and not base.law and not source.large
        args = _nearly_repeated(base.operation, args, source) if repeats else inputs(source)
        yield replace(base, id=f"{prefix}-{number}", args=args)


def _nearly_repeated(operation: Operation, previous: Args, source: Source) -> Args:
    """The previous input with one argument changed, which a stale cache would answer wrongly."""
    for _ in range(12):
        fresh, name = operation.inputs(source), source.choice(list(previous))
        mixed = {**previous, name: fresh[name]}
        if mixed != previous and _shape(mixed[name]) == _shape(previous[name]):
            try:
                operation.reference(**decoded_fields(operation.arguments, mixed))
            except InputError:
                continue
            return mixed
    return fresh


def _shape(value: object) -> int:
    return len(value) if isinstance(value, list) else 0
