"""The named parts of an input, and conditions on them, such as method=owa and k<=n.

The parts are its numbers and words, and the sizes of its axes. docs/checking.md has the grammar.
"""

import json
import operator
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import reduce
from typing import Final, NamedTuple

from choquet_ref._core.checks import require
from choquet_ref.oracle.declaring import families, kinds
from choquet_ref.oracle.declaring.families import Family
from choquet_ref.oracle.declaring.kinds import Args, Fields, Json, Kind, Record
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


class Part(NamedTuple):
    value: Json
    path: tuple[str | int, ...] = ()  # the keys and indices that lead to it
    place: Mapping[str, int] = {}  # its index on each axis that it lies along


def named_kinds(arguments: Fields) -> dict[str, Kind]:
    """The kind of each argument, and of each field of an object within one."""
    found = dict(arguments)
    for kind in arguments.values():
        if isinstance(inner := item_kind(kind), Record):
            found = named_kinds(inner.fields) | found
    return found


def item_kind(kind: Kind) -> Kind:
    """What is left inside every list."""
    match kind:
        case kinds.Listed(inner) | kinds.Nullable(inner):
            return item_kind(inner)
        case kinds.SubsetTable() | kinds.Weights():
            return kinds.REAL
    return kind


def named_values(arguments: Fields, args: Args, name: str) -> list[Part]:
    """The argument of this name, or else the field of this name in each object that has one."""
    return list(_fields(arguments, Part(args), name))


def named_items(arguments: Fields, args: Args, name: str) -> list[Part]:
    """The same, with every list opened."""
    kind = named_kinds(arguments)[name]
    return [item for part in named_values(arguments, args, name) for item in _items(kind, part)]


def axis_sizes(arguments: Fields, args: Args) -> dict[str, int]:
    return dict(_axes(Record(arguments), args))


def has_axis(kind: Kind, axis: str) -> bool:
    match kind:
        case kinds.Listed(item, own):
            return own == axis or has_axis(item, axis)
        case kinds.Weights(own) | kinds.SubsetTable(_, own):
            return own == axis
        case Record(fields):
            return any(has_axis(field, axis) for field in fields.values())
    return False


def _fields(fields: Fields, record: Part, name: str) -> Iterator[Part]:
    for key in [name] if name in fields else fields:
        field, inner = (
            Part(record.value[key], (*record.path, key), record.place),
            item_kind(fields[key]),
        )
        if key == name:
            yield field
        elif isinstance(inner, Record) and name in named_kinds(inner.fields):
            for item in _items(fields[key], field):
                yield from _fields(inner.fields, item, name)


def _items(kind: Kind, part: Part) -> Iterator[Part]:
    match kind:
        case kinds.Nullable(present):
            yield from () if part.value is None else _items(present, part)
        case kinds.Listed() | kinds.Weights() | kinds.SubsetTable():
            item = kind.item if isinstance(kind, kinds.Listed) else kinds.REAL
            axis = "" if isinstance(kind, kinds.SubsetTable) else kind.axis
            for i, value in enumerate(part.value):
                place = {**part.place, axis: i} if axis else part.place
                yield from _items(item, Part(value, (*part.path, i), place))
        case kinds.Word():
            yield part._replace(value=int(part.value) if str(part.value).isdecimal() else -1)
        case _:
            yield part


def _axes(kind: Kind, value: Json) -> Iterator[tuple[str, int]]:
    match kind:
        case kinds.Listed(item, axis, leading, copies):
            if axis:
                yield axis, (len(value) - leading) // copies
            for v in value[:1]:
                yield from _axes(item, v)
        case kinds.Weights(axis):
            yield axis, len(value)
        case kinds.SubsetTable(_, axis):
            yield axis, len(value).bit_length() - 1
        case Record(fields):
            for key, field in fields.items():
                yield from _axes(field, value[key])
        case kinds.Nullable(present) if value is not None:
            yield from _axes(present, value)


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
    family: Family | None = None  # to which each measure must belong


def parsed_conditions(text: str) -> list[Condition]:
    """One condition, or the several that a shorthand stands for."""
    require(isinstance(text, str), f'a condition is text, such as "method=owa", not {text!r}')
    plain = reduce(lambda t, s: t.replace(*s), _SPELLINGS.items(), "".join(text.split()))
    scope = re.match(r"([\w*]+):", plain)
    body = plain[scope.end() :] if scope else plain
    operations = scope[1] if scope else "*"
    if family := families.family_named(body):
        return [Condition(text, operations, (), family)]
    bodies = SHORTHANDS.get(body, [body])
    return [Condition(text, operations, _comparisons(each, text)) for each in bodies]


def family_in(conditions: Iterable[Condition]) -> Family | None:
    return families.common_family(c.family for c in conditions if c.family)


def is_meant_for(condition: Condition, operation: Operation) -> bool:
    names = (operation.name, re.sub("(_rows|_batch)?(_gradient)?$", "", operation.name))
    return any(fnmatchcase(name, condition.operations) for name in names)


def applies(condition: Condition, operation: Operation) -> bool:
    """Whether the operation has all that the condition compares."""
    if condition.family and not families.takes_a_measure(operation.arguments):
        return False
    return is_meant_for(condition, operation) and all(
        _is_comparable(comparison, operation.arguments) for comparison in condition.comparisons
    )


def listed_words(condition: Condition, operation: Operation) -> Iterator[tuple[str, kinds.Name]]:
    """Each word that the condition compares an enumerated argument with, and that argument."""
    for comparison in condition.comparisons:
        if kind := _enumerated(comparison.term, operation.arguments):
            yield from ((word, kind) for word in comparison.other.split("|"))


def holds(condition: Condition, arguments: Fields, args: Args) -> bool:
    if condition.family:
        return families.is_inside(condition.family, arguments, args)
    return not any(any(_breaches(c, arguments, args)) for c in condition.comparisons)


def moved_into(conditions: Sequence[Condition], arguments: Fields, args: Args) -> Args:
    """`args` with each number that is past a bound put on it, and each measure in the family.

    Sizes and words stay as they are.
    """
    if family := family_in(conditions):
        args = families.moved_inside(family, arguments, args)
    moved, named = json.loads(json.dumps(args)), named_kinds(arguments)
    for comparison in (c for condition in conditions for c in condition.comparisons):
        # The arguments of a law may lack what the condition compares.
        is_bound = comparison.term in named and comparison.sign in ("=", "<=", ">=")
        if is_bound and _is_comparable(comparison, arguments):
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
        f"or one of {', '.join([*SHORTHANDS, *families.FAMILIES])}",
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
