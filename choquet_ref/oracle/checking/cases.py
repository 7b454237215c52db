"""Which cases a check runs: vectors, generated inputs, laws, other containers, and aimed cases.

A series is a name, and the inputs that are numbered under it from 1. Each input has its own seed,
so a case keeps its arguments whatever else is asked for.
"""

import re
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, product
from typing import Final, TypeAlias

from choquet_ref.ga.stream import derived_seed, splitmix64
from choquet_ref.oracle.catalogue.measures.lambda_measures import through_lambda
from choquet_ref.oracle.checking.expectation import is_valid
from choquet_ref.oracle.checking.forms import REUSED, in_bytes, is_bytes, is_listed, precision_of
from choquet_ref.oracle.checking.options import USUAL_ELEMENTS, Options
from choquet_ref.oracle.declaring import families
from choquet_ref.oracle.declaring.families import LAMBDA, NARROW, Family
from choquet_ref.oracle.declaring.kinds import Args, Kind, Name
from choquet_ref.oracle.declaring.operation import Inputs, Law, Operation, never_large
from choquet_ref.oracle.declaring.precision import PRECISIONS, Precision
from choquet_ref.oracle.declaring.source import Sizes, Source, seeded_integers

Variant: TypeAlias = tuple[tuple[str, str], ...]
"""Some enumerated arguments, each with a value."""

_LARGE_EVERY: Final = 33
_REPEAT_EVERY: Final = 5
_PROBES: Final = 4
_ORDINARY: Final = 2  # cases of each variant in a round
_EDGES: Final = 4
_FAMILY_SIZES: Final = (3, 4, 5, 4, 3, 4, 5, 6, 4, 8)  # the n of each case in the first round
_MOST_COMBINED: Final = 64
_PATIENCE: Final = 20  # draws for each variant, after which the missing ones are taken not to occur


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

    @property
    def is_plain(self) -> bool:
        """Whether it asks for one value: it is no law, and expects no refusal."""
        return not self.law and "invalid" not in self.flags


def law_case_count(settings: Options) -> int:
    return -(-settings.cases // 5)


def round_count(settings: Options) -> int:
    """A round of aimed cases for each 100 cases, to the nearest."""
    return (settings.cases + 50) // 100


def vector_cases(operation: Operation, settings: Options, form: str) -> Iterator[Case]:
    precision = precision_of(form, PRECISIONS[settings.precision])
    for v in operation.vectors:
        if settings.strict or "invalid" not in v.flags:
            case_id = f"{operation.name}/{v.name}"
            yield Case(case_id, operation, v.args, precision, form, None, v.comment, v.flags)


def drawn_cases(operation: Operation, settings: Options, forms: Sequence[str]) -> Iterator[Case]:
    """The first form holds the arguments of the main cases. The others get a sample each."""
    precision, few = PRECISIONS[settings.precision], law_case_count(settings)
    base = Case("", operation, {}, precision_of(forms[0], precision), forms[0])
    yield from _generated(base, "generated", operation.inputs, settings.cases, settings.seed)
    for law in operation.laws:
        lawful = replace(base, law=law, comment=law.statement)
        yield from _generated(lawful, f"law-{law.name}", law.inputs, few, settings.seed)
    for form in (form for form in forms[1:] if not is_bytes(form)):
        held = replace(base, form=form, precision=precision_of(form, precision))
        for case in vector_cases(operation, replace(settings, strict=False), form):
            yield replace(held, id=case.id.replace("/", f"/{form}-"), args=case.args)
        yield from _generated(held, form, operation.inputs, few, settings.seed)
        # Whole numbers such as bit masks soon outgrow 16 bits, so those types get large cases too.
        rounds = round_count(settings) if held.precision.is_narrow else 0
        drawing = rounds, settings.seed, held.precision.decades
        for name, args in large_inputs(operation, *drawing, USUAL_ELEMENTS):
            yield replace(held, id=f"{operation.name}/{form}-{name}", args=args)
    yield from aimed_cases(operation, settings, forms[0])


def form_cases(operation: Operation, settings: Options, forms: Sequence[str]) -> Iterator[Case]:
    """Those that only a Python function gets: data in bytes, and containers that are used again."""
    series = {form: (form, in_bytes(operation, form)) for form in forms}
    if forms[0] and any(map(is_listed, (*operation.arguments.values(), operation.result))):
        series["reused"] = REUSED + forms[0], operation.inputs
    for name, (form, inputs) in series.items():
        base = Case("", operation, {}, precision_of(form, PRECISIONS[settings.precision]), form)
        if inputs:
            few = law_case_count(settings)
            yield from _generated(base, name, never_large(inputs), few, settings.seed)


def aimed_cases(operation: Operation, settings: Options, form: str) -> Iterator[Case]:
    """The cases of each variant, the large ones, and those of each family of measures."""
    precision = precision_of(form, PRECISIONS[settings.precision])
    drawing = round_count(settings), settings.seed, precision.decades
    for name, args in chain(
        variant_inputs(operation, *drawing),
        large_inputs(operation, *drawing, settings.max_elements),
    ):
        yield Case(f"{operation.name}/{name}", operation, args, precision, form)
    for family in NARROW:
        yield from family_cases(operation, settings, form, family, range(round_count(settings)))


def _generated(base: Case, series: str, inputs: Inputs, count: int, seed: int) -> Iterator[Case]:
    prefix = f"{base.operation.name}/{series}"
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
        is_alike = mixed != previous and _shape(mixed[name]) == _shape(previous[name])
        if is_alike and is_valid(operation, mixed):
            return mixed
    return fresh


def _shape(value: object) -> int:
    return len(value) if isinstance(value, list) else 0


@lru_cache(maxsize=1)
def _case_seeds(name: str, seed: int, count: int) -> list[int]:
    """`derived_seed` of the series' seed and each number below `count`."""
    outputs, _ = splitmix64(derived_seed(seed, zlib.crc32(name.encode())), count)
    return list(outputs.tolist())


def case_source(name: str, number: int, seed: int, decades: int) -> Source:
    """The source of case `number` in the series `name`, which starts with the operation's."""
    seeds = _case_seeds(name, seed, count=1 << max(7, number.bit_length()))
    return Source(seeded_integers(seeds[number]), decades=decades)


def dimensions(operation: Operation) -> dict[str, Sizes]:
    """What can grow in the input, found from the sizes that its generator asks for."""
    found: dict[str, Sizes] = {}
    for seed in range(_PROBES):
        operation.inputs(Source(seeded_integers(seed), note=found.setdefault))
    return found


def enumerated_values(operation: Operation) -> list[list[tuple[str, str]]]:
    """For each enumerated argument, its name with each of its values."""
    named = {name: kind for name, kind in operation.arguments.items() if isinstance(kind, Name)}
    return [[(name, value) for value in kind.choices] for name, kind in named.items()]


def variant_inputs(
    operation: Operation, rounds: int, seed: int, decades: int
) -> Iterator[tuple[str, Args]]:
    """Ordinary inputs and inputs on boundaries, for each combination of enumerated values."""
    values = enumerated_values(operation)
    variants: list[Variant] = list(product(*values)) if values else []
    is_combined = len(variants) <= _MOST_COMBINED
    if not is_combined:
        variants = [(pair,) for pairs in values for pair in pairs]
    for series, count in (("each", _ORDINARY), ("edge", _EDGES)):
        for number in range(1, count * rounds + 1):
            source = case_source(f"{operation.name}/{series}", number, seed, decades)
            edge = 1 + (number - 1) % _EDGES if series == "edge" else 0
            found = _one_of_each(operation, replace(source, edge=edge), variants)
            variants = [variant for variant in variants if variant in found]
            for variant in variants:
                words = [value for _, value in variant] if is_combined else variant[0]
                yield _slug([series, *words, str(number)]), found[variant]


def large_inputs(
    operation: Operation, rounds: int, seed: int, decades: int, elements: int
) -> Iterator[tuple[str, Args]]:
    """Inputs in which one dimension at a time is large. A table has up to `elements`."""
    for dimension, usual in dimensions(operation).items() if rounds else ():
        asked_for = range(USUAL_ELEMENTS + 1, elements + 1) if dimension == "elements" else ()
        sizes = {**usual, **dict.fromkeys(asked_for, 1)}
        for size, count in sizes.items():
            series = f"large-{dimension}-{size}"
            for number in range(1, count * rounds + 1):
                source = case_source(f"{operation.name}/{series}", number, seed, decades)
                source = replace(source, stretched=dimension, length=size, turn=number)
                yield f"{series}-{number}", (args := operation.inputs(source))
                if number == 1 and size == _size_for_each_value(dimension, usual):
                    others = _with_other_values(operation, source, args)
                    yield from ((f"{series}-each-{i}", one) for i, one in enumerate(others, 1))


def family_cases(
    operation: Operation, settings: Options, form: str, family: Family, rounds: range
) -> Iterator[Case]:
    """The operation's own inputs at several sizes, with members of the family for their measures.

    Every second round has one element more. Where any signed measure would do, every second
    one is a fuzzy measure all the same.
    """
    series = f"{operation.name}/family-{family.name}"
    precision = precision_of(form, PRECISIONS[settings.precision])
    operation = through_lambda(operation) if family == LAMBDA else operation
    sizes = [n for n in _FAMILY_SIZES if n > family.order]  # any table on k elements is k-additive
    is_taken = families.takes_a_measure(operation.arguments)
    every = [n + turn % 2 for turn in rounds for n in sizes if is_taken]
    for number, n in enumerate(every, 1 + rounds.start * len(sizes)):
        source = case_source(series, number, settings.seed, precision.decades)
        # The first turn avoids the plainest values, on which a large case would be wasted.
        args = operation.inputs(replace(source, elements=n, turn=int(n > 6)))
        within = family if number % 2 else replace(family, is_fuzzy=True)
        args = families.with_members(within, operation.arguments, args, f"{settings.seed} {number}")
        yield Case(f"{series}-{number}", operation, args, precision, form)


def _size_for_each_value(dimension: str, sizes: Sizes) -> int:
    """The largest size but one. A table is read alike by all variants, and gets the smallest."""
    return min(sizes) if dimension == "elements" else min(sorted(sizes)[-2:])


def _one_of_each(
    operation: Operation, source: Source, variants: Collection[Variant]
) -> dict[Variant, Args]:
    """The first input drawn that has each variant. Not every combination need be in the domain."""
    found: dict[Variant, Args] = {}
    missing, misses = list(variants), 0
    while missing and misses < _PATIENCE * len(variants):
        args, misses = operation.inputs(source), misses + 1
        for variant in missing:
            if all(args[name] == value for name, value in variant):
                found[variant], misses = args, 0
                missing.remove(variant)
                break
    return found


def _with_other_values(operation: Operation, source: Source, first: Args) -> Iterator[Args]:
    """Further inputs, each of which brings an enumerated value that those before it lack."""
    pairs = [pair for values in enumerated_values(operation) for pair in values]
    missing = {(name, value) for name, value in pairs if first[name] != value}
    for _ in range(_PATIENCE * len(pairs)):
        if not missing:
            return
        args = operation.inputs(source)
        if brought := {(name, value) for name, value in missing if args[name] == value}:
            missing -= brought
            yield args


def _slug(words: Sequence[str]) -> str:
    return re.sub("[^a-z0-9]+", "-", " ".join(words).lower())
