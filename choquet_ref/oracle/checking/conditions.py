"""Conditions on arguments, such as method=owa and k<=n. docs/checking.md gives their grammar."""

import json
import operator
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import reduce
from typing import Final

from choquet_ref._core.checks import require
from choquet_ref.oracle.checking.parts import (
    Part,
    axis_sizes,
    has_axis,
    item_kind,
    named_items,
    named_kinds,
    named_values,
)
from choquet_ref.oracle.declaring import kinds
from choquet_ref.oracle.declaring.kinds import Args, Fields, Json, Record
from choquet_ref.oracle.declaring.operation import Operation

SHORTHANDS: Final = {
    "in-range": ("low<=x<=high", "low<=example<=high", "low<=examples<=high"),
    "one-label-count": ("labels=max(labels)",),
}

_TESTS: Final = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "=": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
}
_SPELLINGS: Final = {"≤": "<=", "≥": ">=", "≠": "!=", "==": "="}
_MIRRORED: Final = str.maketrans("<>", "><")
_NUMBER: Final = re.compile(r"[-+]?(\d{1,30}\.?\d*|\.\d+)([eE][-+]?\d{1,3})?")
_TERM: Final = re.compile(r"(?:(len|min|max)\((?=\w+\)$))?(\w+)(?(1)\))")


@dataclass(frozen=True)
class Comparison:
    """`term sign other`. After = and !=, `other` may give alternatives with | between them."""

    term: str
    sign: str
    other: str


@dataclass(frozen=True)
class Condition:
    text: str  # as the user wrote it
    operations: str  # a pattern for the names of those that it is meant for
    comparisons: tuple[Comparison, ...]


def parsed_conditions(text: str) -> list[Condition]:
    """One condition, or the several that a shorthand stands for."""
    require(isinstance(text, str), f'a condition is text, such as "method=owa", not {text!r}')
    plain = reduce(lambda t, s: t.replace(*s), _SPELLINGS.items(), "".join(text.split()))
    scope = re.match(r"([\w*]+):", plain)
    body = plain[scope.end() :] if scope else plain
    return [
        Condition(text, scope[1] if scope else "*", _comparisons(each, text))
        for each in SHORTHANDS.get(body, [body])
    ]


def is_meant_for(condition: Condition, operation: Operation) -> bool:
    names = (operation.name, operation.name.removesuffix("_rows"))
    return any(fnmatchcase(name, condition.operations) for name in names)


def applies(condition: Condition, operation: Operation) -> bool:
    """Whether the operation has all that the condition compares."""
    return is_meant_for(condition, operation) and all(
        _is_comparable(comparison, operation.arguments) for comparison in condition.comparisons
    )


def listed_words(condition: Condition, operation: Operation) -> Iterator[tuple[str, kinds.Name]]:
    """Each word that the condition compares an enumerated argument with, and that argument."""
    for comparison in condition.comparisons:
        if kind := _enumerated(comparison.term, operation.arguments):
            yield from ((word, kind) for word in comparison.other.split("|"))


def holds(condition: Condition, arguments: Fields, args: Args) -> bool:
    return not any(any(_breaches(c, arguments, args)) for c in condition.comparisons)


def moved_into(conditions: Sequence[Condition], arguments: Fields, args: Args) -> Args:
    """`args` with each number that is past a bound put on it. Sizes and words stay as they are."""
    moved, named = json.loads(json.dumps(args)), named_kinds(arguments)
    for comparison in (c for condition in conditions for c in condition.comparisons):
        if comparison.term in named and comparison.sign in ("=", "<=", ">="):
            for part, bound in list(_breaches(comparison, arguments, moved)):
                _put(moved, part, bound)
    if {"antecedent", "labels"} <= named.keys():
        # A rule may name a label that its partition has just lost.
        for part, labels in list(
            _breaches(Comparison("antecedent", "<", "labels"), arguments, moved)
        ):
            _put(moved, part, part.value % max(labels, 1))
    return dict(moved)


def _comparisons(body: str, text: str) -> tuple[Comparison, ...]:
    pieces = re.split(f"({'|'.join(_TESTS)})", body)
    require(
        len(pieces) in (3, 5) and all(pieces),
        f"cannot read the condition {text!r}: write one like method=owa, k<=n or 0<=x<=1, "
        f"or {' or '.join(SHORTHANDS)}",
    )
    first, sign, second, *rest = pieces
    if not rest and not _NUMBER.fullmatch(first):
        return (Comparison(first, sign, second),)
    mirrored = Comparison(second, sign.translate(_MIRRORED), first)
    return (mirrored, Comparison(second, *rest)) if rest else (mirrored,)


def _enumerated(term: str, arguments: Fields) -> kinds.Name | None:
    named = named_kinds(arguments)
    kind = item_kind(named[term]) if term in named else None
    return kind if isinstance(kind, kinds.Name) else None


def _is_comparable(comparison: Comparison, arguments: Fields) -> bool:
    term, is_equality = comparison.term, comparison.sign in ("=", "!=")
    if _enumerated(term, arguments):
        return is_equality
    others = comparison.other.split("|") if is_equality else [comparison.other]
    return _is_numeric(term, arguments) and (
        all(map(_NUMBER.fullmatch, others)) or _is_numeric(comparison.other, arguments)
    )


def _is_numeric(term: str, arguments: Fields) -> bool:
    named, found = named_kinds(arguments), _TERM.fullmatch(term)
    if not found or found[2] not in named:
        return term == "n" and has_axis(Record(arguments), "n")
    if found[1] == "len":
        return isinstance(named[found[2]], kinds.Listed | kinds.SubsetTable | kinds.Weights)
    return not isinstance(item_kind(named[found[2]]), kinds.Name | Record)


def _parts(term: str, arguments: Fields, args: Args) -> list[Part]:
    found = _TERM.fullmatch(term)
    assert found
    function, name = found.groups()
    if name not in named_kinds(arguments):
        return [Part(axis_sizes(arguments, args).get(name, 0))]
    if function == "len":
        return [Part(len(p.value), (), p.place) for p in named_values(arguments, args, name)]
    items = named_items(arguments, args, name)
    if function and items:
        return [Part((min if function == "min" else max)(item.value for item in items))]
    return items


def _breaches(comparison: Comparison, arguments: Fields, args: Args) -> Iterator[tuple[Part, Json]]:
    """Each part that fails the comparison, with a value that it fails against."""
    test, parts = _TESTS[comparison.sign], _parts(comparison.term, arguments, args)
    words = comparison.other.split("|")
    is_enumerated = _enumerated(comparison.term, arguments)
    if is_enumerated or _NUMBER.fullmatch(words[0]):
        given = words if is_enumerated else list(map(_number, words))
        enough = any if comparison.sign == "=" else all
        yield from ((p, given[0]) for p in parts if not enough(test(p.value, v) for v in given))
        return
    # Lists along one axis are compared item by item, so each value meets its own partition.
    others, facing = _parts(comparison.other, arguments, args), defaultdict(set)
    shared = sorted(parts[0].place.keys() & others[0].place.keys()) if parts and others else []
    for other in others:
        facing[tuple(other.place[axis] for axis in shared)].add(other.value)
    for part in parts:
        values = facing[tuple(part.place[axis] for axis in shared)]
        if failed := [value for value in values if not test(part.value, value)]:
            yield part, (min if "<" in comparison.sign else max)(failed)


def _number(text: str) -> float:
    return int(text) if text.lstrip("+-").isdecimal() else float(text)


def _put(args: Json, part: Part, value: Json) -> None:
    *way, last = part.path
    holder = reduce(operator.getitem, way, args)
    if not isinstance(holder[last], str):
        holder[last] = float(value) if isinstance(holder[last], float) else value
