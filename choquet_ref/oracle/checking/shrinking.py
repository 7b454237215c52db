"""Making a failing input smaller: fewer elements first, then rounder numbers."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import islice
from typing import Final, TypeAlias

from choquet_ref.oracle.checking.conditions import axis_sizes
from choquet_ref.oracle.declaring import kinds
from choquet_ref.oracle.declaring.families import FINE_STEPS, Family, is_inside, moved_inside
from choquet_ref.oracle.declaring.kinds import MAX_ELEMENTS, Args, Json, Kind, Record, as_doubles

_Steps: TypeAlias = Callable[[Record, Args], Iterator[Args]]

MOST_NUMBERS_READ: Final = 120
"""In a larger input no reader looks at single numbers, so they are not simplified one by one."""

_MOST_CUTS: Final = 8  # of one width, in a long list
_GRIDS: Final = (8, 64, FINE_STEPS)


def shrunk(
    arguments: Mapping[str, Kind],
    args: Args,
    still_fails: Callable[[Args], bool | None],
    family: Family | None = None,
) -> Args:
    """The simplest input reached by steps that keep it failing.

    `still_fails` is false of invalid input, and returns None to end the search. A step that takes
    a measure out of `family` is also tried with the measure moved back.
    """
    kind, tried = Record(arguments), set()
    start: Args | None = None
    while start is not args:
        start = args
        cuts: list[_Steps] = [partial(_shorter, axis=axis) for axis in axis_sizes(arguments, args)]
        bold: list[_Steps] = [partial(_within, family, step) for step in (*cuts, _rounder)]
        for steps in [*bold, _plainer]:
            # After a step that works, go on from the same place: the ones before it have failed.
            place, limit, candidates = 0, complexity(args), steps(kind, args)
            while (candidate := next(candidates, None)) is not None:
                text = repr(candidate)
                if text not in tried and complexity(candidate) < limit:
                    tried.add(text)
                    if (verdict := still_fails(candidate)) is None:
                        return args
                    if verdict:
                        args, limit = candidate, complexity(candidate)
                        candidates = islice(steps(kind, args), place, None)
                        continue
                place += 1
    return args


def number_count(value: Json) -> int:
    """The first measure of `complexity`, which is quicker to find."""
    if isinstance(value, list | dict):
        return 1 + sum(map(number_count, value.values() if isinstance(value, dict) else value))
    return 1


def complexity(value: Json) -> tuple[int, int, float]:
    """How hard a value is to read: its count of numbers, then their digits, then their sizes."""
    if isinstance(value, list | dict):
        parts = map(complexity, value.values() if isinstance(value, dict) else value)
        count, digits, size = map(sum, zip((1, 0, 0), *parts, strict=True))
        return count, digits, size
    if isinstance(value, str):
        return 1, len(value) if value.isdecimal() else 0, 0
    number = as_doubles(value or 0)
    digits = 1 + isinstance(number, int) if number in (0, 1) else 1 + len(repr(number))
    return 1, digits, abs(number)


def _within(family: Family | None, steps: _Steps, kind: Record, args: Args) -> Iterator[Args]:
    for candidate in steps(kind, args):
        yield candidate
        if family and not is_inside(family, kind.fields, candidate):
            yield from (moved_inside(family, kind.fields, candidate, grid) for grid in _GRIDS)


def _shorter(kind: Record, args: Args, axis: str) -> Iterator[Args]:
    """Without half of the axis, then a quarter, and so on down to single elements."""
    count = axis_sizes(kind.fields, args).get(axis, 0)
    tables = (field for field in kind.fields.values() if isinstance(field, kinds.SubsetTable))
    if count == 1 and any(table.axis == axis for table in tables):
        return  # a table needs an element, and a law may take min x before any call refuses it
    for width in (max(count >> halvings, 1) for halvings in range(1, max(count.bit_length(), 2))):
        starts = range(count - width, -1, -width)
        is_long = count > 4 * _MOST_CUTS
        for start in starts[:: -(-len(starts) // _MOST_CUTS)] if is_long else starts:
            # A table can lose elements in two ways: as if never there, or as if always there.
            for keep_present in (False, True)[: 1 + (count <= MAX_ELEMENTS)]:
                yield _without(kind, args, axis, range(start, start + width), keep_present)


def _rounder(kind: Record, args: Args) -> Iterator[Args]:
    return (_rounded(kind, args, digits) for digits in (0, 1, 2))


def _plainer(kind: Record, args: Args) -> Iterator[Args]:
    return _simpler(kind, args, number_count(args) <= MOST_NUMBERS_READ)


def _without(kind: Kind, value: Json, axis: str, dropped: range, keep_present: bool) -> Json:
    match kind:
        case kinds.Whole(index_of=index_of) if index_of == axis:
            return max(0, value - sum(i < value for i in dropped))
        case kinds.Listed(item, own_axis, leading, copies):
            places = [*[-1] * leading, *[*range((len(value) - leading) // copies)] * copies]
            kept = (
                v
                for i, v in zip(places, value, strict=False)
                if own_axis != axis or i not in dropped
            )
            return [_without(item, v, axis, dropped, keep_present) for v in kept]
        case kinds.Weights(own_axis) if own_axis == axis:
            return _summing_to_one([w for i, w in enumerate(value) if i not in dropped])
        case kinds.SubsetTable(role, own_axis) if own_axis == axis:
            mask = sum(1 << i for i in dropped)
            table = [v for a, v in enumerate(value) if a & mask == mask * keep_present]
            if role == "fuzzy measure":
                return [value[0], *table[1:-1], value[-1]]
            return [value[0], *table[1:]] if role == "signed measure" else table
        case Record(fields):
            return {
                k: _without(f, value[k], axis, dropped, keep_present) for k, f in fields.items()
            }
        case kinds.Nullable(present) if value is not None:
            return _without(present, value, axis, dropped, keep_present)
    return value


def _rounded(kind: Kind, value: Json, digits: int) -> Json:
    """Every number at once, which keeps order and so keeps a measure monotone."""
    match kind:
        case kinds.Real():
            return round(value, digits)
        case kinds.Listed(item):
            return [_rounded(item, v, digits) for v in value]
        case kinds.SubsetTable():
            return [round(v, digits) for v in value]
        case kinds.Weights():
            return _summing_to_one([round(w, digits) for w in value])
        case Record(fields):
            return {key: _rounded(field, value[key], digits) for key, field in fields.items()}
    return value


def _simpler(kind: Kind, value: Json, by_item: bool = True) -> Iterator[Json]:
    """`value` with one part made simpler."""
    match kind:
        case kinds.Real():
            yield from (0.0, 1.0, 0.5, *(round(value, digits) for digits in (0, 1, 2)))
            yield from (float(f"{value:.{digits}g}") for digits in (1, 2, 4, 8, 12))
            yield from (type(value)(value // 2), abs(value))
        case kinds.Whole(low):
            yield from (
                low,
                *(value + (low - value >> k) for k in range(1, value.bit_length() + 1)),
            )
        case kinds.Word():
            yield from ("0", "1", value[: len(value) // 2], value[:-1])
        case kinds.Listed() | kinds.SubsetTable() | kinds.Weights():
            yield from (_rounded(kind, value, digits) for digits in (0, 1, 2, 4))
            item = kind.item if isinstance(kind, kinds.Listed) else kinds.REAL
            if isinstance(kind, kinds.Listed) and isinstance(item, kinds.Real):
                yield _ranked(value)
            # A measure stays 0 on the empty set, even where the reference takes any table.
            first = int(isinstance(kind, kinds.SubsetTable) and kind.role != "set function")
            for i in range(first, len(value) if by_item else 0):
                yield from ([*value[:i], v, *value[i + 1 :]] for v in _simpler(item, value[i]))
        case Record(fields):
            for key, field in fields.items():
                yield from ({**value, key: v} for v in _simpler(field, value[key], by_item))
        case kinds.Nullable(present) if value is not None:
            yield None
            yield from _simpler(present, value)


def _ranked(values: list[float]) -> list[float]:
    """Plain numbers in the same order, with the same ties, signs and zeros."""
    ranks = {size: rank for rank, size in enumerate(sorted({0, *map(abs, values)}))}
    return [math.copysign(round(ranks[abs(v)] / max(len(ranks) - 1, 1), 3), v) for v in values]


def _summing_to_one(weights: list[float]) -> list[float]:
    return [*weights[:-1], round(1.0 - sum(weights[:-1]), 15)] if weights else []
