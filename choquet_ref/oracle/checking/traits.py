"""What can be said of an input in a few words, such as "method=owa" or "a tie in x"."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Final

from choquet_ref._core.checks import InputError
from choquet_ref.oracle.checking.cases import Case
from choquet_ref.oracle.checking.conditions import Comparison, Condition, holds
from choquet_ref.oracle.checking.parts import (
    axis_sizes,
    item_kind,
    named_items,
    named_kinds,
    named_values,
)
from choquet_ref.oracle.declaring.kinds import (
    Json,
    Listed,
    Name,
    Real,
    Record,
    SubsetTable,
    Weights,
    Whole,
    Word,
)
from choquet_ref.oracle.declaring.precision import representable

_LARGE: Final = (1, 1e3, 1e6, 1e12, 1e30)
_SMALL: Final = (1e-3, 1e-6, 1e-9, 1e-12, 1e-30)


@dataclass(frozen=True)
class Traits:
    plain: frozenset[str]  # its container, and the values of its enumerated arguments
    edges: frozenset[str]  # where programs often have a branch: ties, zeros, extremes
    counts: dict[str, int]  # its sizes, and the greatest of each integer argument


def traits_of(case: Case) -> Traits:
    with suppress(InputError):  # rounding to float32 can make a tie
        case = replace(case, args=representable(Record(case.arguments), case.args, case.precision))
    arguments, args, kinds = case.arguments, case.args, named_kinds(case.arguments)
    plain, edges, counts = {f"{case.form} arguments"} if case.form else set(), set(), {}
    if "n" in (sizes := axis_sizes(arguments, args)):
        counts["n"] = sizes["n"]
    for name, kind in kinds.items():
        item = item_kind(kind)
        if isinstance(kind, Listed | Weights) and kind.axis != "n":
            lists = named_values(arguments, args, name)
            counts[f"len({name})"] = max((len(part.value) for part in lists), default=0)
        if isinstance(item, Record):
            continue
        values = [part.value for part in named_items(arguments, args, name)]
        if isinstance(item, Name):
            plain |= {f"{name}={value}" for value in values}
            plain |= {f"{name}!={choice}" for choice in item.choices if choice not in values}
        elif isinstance(item, Whole | Word) and values:
            is_single = name in arguments and not isinstance(kind, Listed)
            counts[name if is_single else f"max({name})"] = max(values)
        elif isinstance(item, Real):
            edges |= _edges(name, values, is_table=isinstance(kind, SubsetTable))
    return Traits(frozenset(plain), frozenset(edges | _relations(case)), counts)


def _edges(name: str, values: list[Json], *, is_table: bool) -> set[str]:
    least = min((abs(value) for value in values if value), default=1)
    most = max(values, default=0)
    found = {
        f"{name}<0": min(values, default=0) < 0,
        **{f"{name}>{bound:g}": most > bound for bound in _LARGE},
        **{f"0<|{name}|<{bound:g}": least < bound for bound in _SMALL},
        # Nearly every table has these two.
        f"{name}=0": not is_table and 0 in values,
        f"a tie in {name}": not is_table and len(set(values)) < len(values),
    }
    return {text for text, is_so in found.items() if is_so}


def _relations(case: Case) -> set[str]:
    """How single numbers stand to each other, and values to their ranges."""
    kinds = named_kinds(case.arguments)
    singles = [n for n, k in kinds.items() if isinstance(k, Real) and n in case.arguments]
    opposites = {f"{a}={b}": [Comparison(a, "!=", b)] for a, b in combinations(singles, 2)}
    if {"low", "high"} <= kinds.keys():
        opposites["low=high"] = [Comparison("low", "!=", "high")]
        for name in kinds.keys() & {"x", "example", "examples"}:
            inside = [Comparison(name, ">=", "low"), Comparison(name, "<=", "high")]
            opposites[f"{name} outside its range"] = inside
    return {
        text
        for text, opposite in opposites.items()
        if not holds(Condition(text, "*", tuple(opposite)), case.arguments, case.args)
    }
