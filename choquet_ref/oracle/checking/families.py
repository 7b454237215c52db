"""The inputs that every operation gets from its declaration: large ones, and each variant's.

A family is a name, and the inputs that are numbered under it from 1. Each input has its own seed,
so a case keeps its arguments whatever else is asked for.
"""

import re
import zlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import Final, TypeAlias

from choquet_ref.ga.stream import derived_seed, splitmix64
from choquet_ref.oracle.declaring.kinds import Args, Name
from choquet_ref.oracle.declaring.operation import Operation
from choquet_ref.oracle.declaring.source import Sizes, Source, seeded_integers

USUAL_ELEMENTS: Final = 12
"""The most elements of a table that a check sends, unless it is asked for more."""

Variant: TypeAlias = tuple[tuple[str, str], ...]
"""Some enumerated arguments, each with a value."""

_PROBES: Final = 4
_ORDINARY: Final = 2  # cases of each variant in a round
_EDGES: Final = 4
_MOST_COMBINED: Final = 64
_PATIENCE: Final = 20  # draws for each variant, after which the missing ones are taken not to occur


@lru_cache(maxsize=1)
def _case_seeds(name: str, seed: int, count: int) -> list[int]:
    """`derived_seed` of the family's seed and each number below `count`."""
    outputs, _ = splitmix64(derived_seed(seed, zlib.crc32(name.encode())), count)
    return list(outputs.tolist())


def case_source(name: str, number: int, seed: int, decades: int) -> Source:
    """The source of case `number` in the family `name`, which starts with the operation's."""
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
    for family, count in (("each", _ORDINARY), ("edge", _EDGES)):
        for number in range(1, count * rounds + 1):
            source = case_source(f"{operation.name}/{family}", number, seed, decades)
            edge = 1 + (number - 1) % _EDGES if family == "edge" else 0
            found = _one_of_each(operation, replace(source, edge=edge), variants)
            variants = [variant for variant in variants if variant in found]
            for variant in variants:
                words = [value for _, value in variant] if is_combined else variant[0]
                yield _slug([family, *words, str(number)]), found[variant]


def large_inputs(
    operation: Operation, rounds: int, seed: int, decades: int, elements: int
) -> Iterator[tuple[str, Args]]:
    """Inputs in which one dimension at a time is large. A table has up to `elements`."""
    for dimension, usual in dimensions(operation).items() if rounds else ():
        asked_for = range(USUAL_ELEMENTS + 1, elements + 1) if dimension == "elements" else ()
        sizes = {**usual, **dict.fromkeys(asked_for, 1)}
        for size, count in sizes.items():
            family = f"large-{dimension}-{size}"
            for number in range(1, count * rounds + 1):
                source = case_source(f"{operation.name}/{family}", number, seed, decades)
                source = replace(source, stretched=dimension, length=size, turn=number)
                yield f"{family}-{number}", (args := operation.inputs(source))
                if number == 1 and size == _size_for_each_value(dimension, usual):
                    others = _with_other_values(operation, source, args)
                    yield from ((f"{family}-each-{i}", one) for i, one in enumerate(others, 1))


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
