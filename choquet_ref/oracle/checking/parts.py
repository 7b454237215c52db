"""The named parts of an input: its numbers and words, and the sizes of its axes."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from choquet_ref.oracle.declaring import kinds
from choquet_ref.oracle.declaring.kinds import Args, Fields, Json, Kind, Record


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
