"""The types of the protocol's values, and how JSON becomes exact Python values and back."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from operator import truediv
from typing import Any, Final, Literal, TypeAlias

from choquet_ref._core.arithmetic import sum_of
from choquet_ref._core.checks import InputError, one_of, require, weight_vector, whole
from choquet_ref._core.subsets import covering_pairs, element_count, never_falls, tabulate
from choquet_ref.properties import require_fuzzy

Json: TypeAlias = Any
"""Any value that JSON can hold."""

Args: TypeAlias = Mapping[str, Json]
"""The arguments of one call of an operation, by name."""

Values: TypeAlias = Sequence[Fraction]

MAX_ELEMENTS: Final = 16
"""Exact arithmetic on a larger table would take minutes."""

_PLAIN: Final = frozenset({float, int, str, bool})


@dataclass(frozen=True)
class Real:
    """A double, read as the Fraction that it is, or kept as a float if not `exact`."""

    exact: bool = True


@dataclass(frozen=True)
class Whole:
    low: int = 0
    high: int = 2**53
    index_of: str = ""  # the axis that it points into, if any


@dataclass(frozen=True)
class Word:
    """A 64-bit value. It travels as decimal text, since a double cannot hold it."""


@dataclass(frozen=True)
class Truth:
    pass


@dataclass(frozen=True)
class Name:
    choices: tuple[str, ...]


@dataclass(frozen=True)
class Listed:
    """A list. Lists that name the same axis have one length, and shrink together."""

    item: "Kind"
    axis: str = ""
    leading: int = 0  # items that come before the axis begins
    copies: int = 1  # times that it runs through the axis
    layout: str = field(default="", compare=False)  # of a list of lists: which axis is which


@dataclass(frozen=True)
class Weights:
    """Non-negative numbers that sum to 1."""

    axis: str = "n"


@dataclass(frozen=True)
class SubsetTable:
    """2^n numbers in bit-mask order."""

    role: Literal["fuzzy measure", "signed measure", "set function"]
    axis: str = "n"
    is_mobius: bool = False  # it holds the Möbius coefficients of the measure, not its values


@dataclass(frozen=True)
class Record:
    fields: Mapping[str, "Kind"]
    build: Callable[..., Any] = dict


@dataclass(frozen=True)
class Nullable:
    present: "Kind"


Kind: TypeAlias = (
    Real | Whole | Word | Truth | Name | Listed | Weights | SubsetTable | Record | Nullable
)

Fields: TypeAlias = Mapping[str, Kind]

REAL: Final = Real()
DOUBLE: Final = Real(exact=False)
WHOLE: Final = Whole()
WORD: Final = Word()
TRUTH: Final = Truth()
VECTOR: Final = Listed(REAL, "n")
SIZE: Final = Whole(1, MAX_ELEMENTS)
FUZZY_MEASURE: Final = SubsetTable("fuzzy measure")
SIGNED_MEASURE: Final = SubsetTable("signed measure")
SET_FUNCTION: Final = SubsetTable("set function")


def matrix(item: Kind, row: str, column: str, rows: str = "", columns: str = "") -> Listed:
    """A list for each `row`, of an item for each `column`. The last two name their axes."""
    layout = f"a list for each {row}, with an item for each {column}"
    return Listed(Listed(item, columns), rows, layout=layout)


def kind_text(kind: Kind) -> str:
    match kind:
        case Real():
            return "number"
        case Whole():
            return "integer"
        case Word():
            return "word"
        case Truth():
            return "boolean"
        case Name(choices):
            return " or ".join(f'"{choice}"' for choice in choices)
        case Listed(item):
            return f"[{kind_text(item)}]"
        case Weights():
            return "weights"
        case SubsetTable(role):
            return "table" if role == "set function" else f"table of a {role}"
        case Record(fields):
            return "{" + ", ".join(f"{k}: {kind_text(v)}" for k, v in fields.items()) + "}"
        case Nullable(present):
            return f"{kind_text(present)} or null"


def decoded(kind: Kind, value: Json, name: str) -> Any:
    """The Python value that `value` stands for, refusing one of another kind."""
    match kind:
        case Real():
            return _real(value, name) if kind.exact else float(_real(value, name))
        case Whole():
            is_whole = isinstance(value, float) and value.is_integer()
            return whole(name, int(value) if is_whole else value, kind.low, kind.high)
        case Listed(item):
            require(isinstance(value, list), f"{name} must be a list")
            if isinstance(item, Real) and _are_doubles(value):
                return tuple(map(_fraction if item.exact else float, value))
            if isinstance(item, Whole) and all(
                type(v) is int and item.low <= v <= item.high for v in value
            ):
                return tuple(value)
            return tuple(decoded(item, v, f"{name}[{i}]") for i, v in enumerate(value))
        case Word():
            is_word = isinstance(value, str) and value.isdecimal() and len(value) <= 20
            require(is_word, f'{name} must be a 64-bit number as text, such as "42"')
            return whole(name, int(value), 0, 2**64 - 1)
        case Truth():
            require(isinstance(value, bool), f"{name} must be true or false")
            return value
        case Name(choices):
            return one_of(name, value, choices)
        case Weights():
            weights = decoded(VECTOR, value, name)
            weight_vector(name, tuple(map(float, weights)))
            total = sum_of(weights)
            return weights if total == 1 else tuple(w / total for w in weights)
        case SubsetTable(role):
            table = decoded(VECTOR, value, name)
            whole(f"the n of {name}", element_count(len(table)), 1, MAX_ELEMENTS)
            return _exact_fuzzy_table(table, value) if role == "fuzzy measure" else table
        case Record(fields, build):
            return build(**decoded_fields(fields, value, f"{name}."))
        case Nullable(present):
            return None if value is None else decoded(present, value, name)


def decoded_fields(fields: Mapping[str, Kind], value: Json, prefix: str = "") -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"{prefix[:-1] or 'args'} must be an object")
    if fields.keys() != value.keys():
        key = min(fields.keys() ^ value.keys())
        problem = "is missing" if key in fields else f"is not one of {', '.join(fields)}"
        raise InputError(f"{prefix}{key} {problem}")
    return {key: decoded(kind, value[key], prefix + key) for key, kind in fields.items()}


def encoded(kind: Kind, value: Any) -> Json:
    """`value` in the shape of its JSON, with every real number as an exact Fraction."""
    match kind:
        case Real():
            return _exact(value)
        case Whole():
            return int(value)
        case Word():
            return str(value)
        case Truth():
            return bool(value)
        case Name():
            return value
        case Listed(Real()) | Weights() | SubsetTable():
            return list(map(_exact, tabulate(value) if callable(value) else value))
        case Listed(item):
            return [encoded(item, v) for v in value]
        case Record(fields):
            return {key: encoded(part, field_of(value, key)) for key, part in fields.items()}
        case Nullable(present):
            return None if value is None else encoded(present, value)


def field_of(record: Any, key: str) -> Any:
    return record[key] if isinstance(record, Mapping) else getattr(record, key)


def as_doubles(value: Json) -> Json:
    """`value` with each Fraction rounded to the nearest double."""
    if type(value) in _PLAIN:
        return value
    if type(value) is Fraction:
        return truediv(*value.as_integer_ratio())
    if isinstance(value, list | tuple):
        return [item if type(item) in _PLAIN else as_doubles(item) for item in value]
    if isinstance(value, Mapping):
        return {key: as_doubles(item) for key, item in value.items()}
    return value


def _are_doubles(values: list[Json]) -> bool:
    wholes = [value for value in values if type(value) is not float]
    is_exact = all(type(value) is int and abs(value) <= 2**53 for value in wholes)
    return is_exact and all(map(math.isfinite, values))


@lru_cache(maxsize=1 << 12)
def _fraction(double: float) -> Fraction:
    """Twice as quick as Fraction(double). Values recur, within a case and from one to the next."""
    return Fraction(*double.as_integer_ratio())


def _exact(value: Any) -> Fraction:
    if type(value) is Fraction:
        return value
    return _fraction(value) if type(value) is float else Fraction(value)


def _real(value: Json, name: str) -> Fraction:
    if type(value) is Fraction:
        return value
    if type(value) is float and math.isfinite(value):
        return _fraction(value)
    if type(value) is int and value.bit_length() < 1024:
        return _fraction(float(value))
    raise InputError(f"{name} must be a finite number, not {value!r:.40}")


def _exact_fuzzy_table(table: tuple[Fraction, ...], given: list[Json]) -> tuple[Fraction, ...]:
    """Doubles may miss Definition 4 by rounding. This is the least exact measure above them."""
    doubles = tuple(map(float, given))
    if doubles[0] == 0 and doubles[-1] == 1 and never_falls(doubles):
        return (Fraction(0), *table[1:-1], Fraction(1))
    require_fuzzy(doubles)
    source = list(range(len(table)))
    for smaller, larger in covering_pairs(len(table)):
        if doubles[source[smaller]] > doubles[source[larger]]:
            source[larger] = source[smaller]
    zero, one = Fraction(0), Fraction(1)
    inner = (table[a] if 0 <= doubles[a] <= 1 else one * (doubles[a] > 1) for a in source[1:-1])
    return (zero, *inner, one)
