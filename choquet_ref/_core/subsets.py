"""Subsets of N = {0, …, n − 1}, and the ways to give a set function on them (clause 1.1)."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import chain
from operator import le
from typing import Any, Final, TypeAlias

from choquet_ref._core import checks
from choquet_ref._core.arithmetic import Number, in_common_units, like
from choquet_ref._core.checks import InputError, require, shown

MAX_TABLE_ELEMENTS: Final = 24
MAX_SUBSETS: Final = 1 << 16

Subset: TypeAlias = Set[int]
"""A set of elements, which are counted from 0."""

Subsets: TypeAlias = tuple[tuple[int, ...], ...]
"""Several subsets, each as an ascending tuple of elements."""

Table: TypeAlias = tuple[Number, ...]
"""The 2^n values of a set function: bit i of the index stands for element i."""


@dataclass(frozen=True)
class SetFunction:
    """A function of the subsets of n elements, for when a table of 2^n values is too large.

    `value` is given a frozenset of indices.
    """

    n: int
    value: Callable[[frozenset[int]], Number]

    def __call__(self, subset: Subset) -> Number:
        return self.value(frozenset(subset))


@dataclass(frozen=True)
class BuiltInMeasure(SetFunction):
    """One of the package's own. Its `value` takes any set, so an integral need not copy n sets."""

    value: Callable[[Subset], Number]
    is_symmetric: bool = False  # then n + 1 values say all

    def __call__(self, subset: Subset) -> Number:
        return self.value(subset)


@dataclass(frozen=True)
class MobiusMeasure:
    """A signed measure on n elements, given by Möbius coefficients on some subsets, 0 on the rest.

    Clause 7.3: μ(A) = Σ m(S) over the listed subsets S of A.
    """

    n: int
    subsets: Subsets
    coefficients: tuple[Number, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "subsets", checked_subsets(self.n, self.subsets))
        object.__setattr__(self, "coefficients", checks.numbers("coefficients", self.coefficients))
        checks.same_length(subsets=self.subsets, coefficients=self.coefficients)

    @property
    def terms(self) -> Iterator[tuple[tuple[int, ...], Number]]:
        """Each listed subset with its coefficient."""
        return zip(self.subsets, self.coefficients, strict=True)

    def __call__(self, subset: Subset) -> Number:
        zero = like(0, self.coefficients[0])
        return sum((m for s, m in self.terms if all(i in subset for i in s)), zero)


Measure: TypeAlias = Sequence[Number] | Callable[[frozenset[int]], Number]
"""A table in bit-mask order, a `SetFunction`, a `MobiusMeasure`, or a function of a frozenset."""


def known_symmetric(measure: object) -> bool:
    return isinstance(measure, BuiltInMeasure) and measure.is_symmetric


def subset_of(mask: int) -> frozenset[int]:
    return frozenset(i for i in range(mask.bit_length()) if mask >> i & 1)


def mask_of(subset: Iterable[int]) -> int:
    return sum(1 << i for i in subset)


def subset_text(subset: Iterable[int]) -> str:
    return "{" + ", ".join(map(str, sorted(subset))) + "}"


def table_length(n: int) -> int:
    """2^n, refusing a table too large to build."""
    if checks.whole("n", n, 1) > MAX_TABLE_ELEMENTS:
        raise InputError(
            f"this needs a table over {shown(int(n))} elements, which is past the limit of "
            f"{MAX_TABLE_ELEMENTS}; an integral needs none if its measure is a function"
        )
    return 1 << int(n)


def element_count(length: int) -> int:
    """The n of a table with `length` values."""
    n = length.bit_length() - 1
    if n < 1 or length != 1 << n:
        raise InputError(f"a table must hold 2^n values with n >= 1, not {length}")
    table_length(n)
    return n


def tabulate(measure: Measure) -> Table:
    """All 2^n values of a measure: bit i of the index stands for element i."""
    if isinstance(measure, MobiusMeasure):
        a, unit = in_common_units(coefficient_table(measure))
        for smaller, larger in covering_pairs(len(a)):
            a[larger] += a[smaller]
        return checks.numbers("measure", [unit * value for value in a])
    if isinstance(measure, SetFunction):
        masks = range(table_length(measure.n))
        if not known_symmetric(measure):
            return checks.numbers("measure", [measure(subset_of(mask)) for mask in masks])
        sizes = range(measure.n + 1)
        by_size = checks.numbers("measure", [measure(frozenset(range(k))) for k in sizes])
        return tuple(by_size[mask.bit_count()] for mask in masks)
    if callable(measure):
        raise InputError("a bare function does not say what n is; pass SetFunction(n, function)")
    values = checks.sequence("measure", measure)
    element_count(len(values))
    return checks.numbers("measure", values)


def coefficient_table(measure: MobiusMeasure) -> Table:
    """The Möbius coefficients of all 2^n sets."""
    a = [like(0, measure.coefficients[0])] * table_length(measure.n)
    for subset, coefficient in measure.terms:
        a[mask_of(subset)] = coefficient
    return tuple(a)


def as_function(measure: Measure, n: int) -> SetFunction:
    """Any form of a measure, as a function of the subsets of n elements."""
    if isinstance(measure, SetFunction):
        function = measure
    elif isinstance(measure, MobiusMeasure):
        function = BuiltInMeasure(measure.n, measure)
    elif callable(measure):
        function = SetFunction(n, measure)
    else:
        table = tabulate(measure)
        function = BuiltInMeasure(element_count(len(table)), lambda a: table[mask_of(a)])
    require(function.n == n, f"the measure is over {function.n} elements, but there are {n} values")
    return function


def checked_subsets(n: int, subsets: Any) -> Subsets:
    """Distinct non-empty subsets of 0, …, n − 1, each as an ascending tuple."""
    n = checks.whole("n", n, 1)
    checked = tuple(_checked_subset(n, subset) for subset in checks.sequence("subsets", subsets))
    checks.whole("the number of subsets", len(checked), 1, MAX_SUBSETS)
    for subset, count in Counter(checked).items():
        if count > 1:
            raise InputError(f"the subset {subset_text(subset)} is listed {count} times")
    return checked


def _checked_subset(n: int, subset: Any) -> tuple[int, ...]:
    if isinstance(subset, str) or not isinstance(subset, Iterable):
        raise InputError(f"a subset must be a list of indices, not {shown(subset)}")
    elements = sorted(checks.whole("an element of a subset", i, 0, n - 1) for i in subset)
    if not elements or len(set(elements)) < len(elements):
        raise InputError(f"a subset must hold one or more distinct elements, not {elements}")
    return tuple(elements)


def covering_pairs(length: int) -> Iterator[tuple[int, int]]:
    """The indices of every A and A ∪ {i} in a table: all those of element 0, then of 1, …"""
    return chain.from_iterable(pairs_adding(i, length) for i in range(element_count(length)))


def pairs_adding(i: int, length: int) -> Iterator[tuple[int, int]]:
    """The indices of A and A ∪ {i} in a table, for every A without i."""
    bit = 1 << i
    return ((a, a | bit) for a in range(length) if not a & bit)


def never_falls(table: Sequence[Number]) -> bool:
    """Whether m(A) <= m(A ∪ {i}) for all A and i, without a step of Python for each pair."""
    m = list(table)
    for _ in range(element_count(len(m))):
        without, with_i = m[::2], m[1::2]
        if not all(map(le, without, with_i)):
            return False
        m = without + with_i  # the next element is now the lowest bit
    return True


def upper_sets(order: Sequence[int]) -> tuple[Subset, ...]:
    """For each i, the set of order[i:]. All n together take O(n) time and memory."""
    rank = {element: i for i, element in enumerate(order)}
    return tuple(_UpperSet(order, rank, start) for start in range(len(order)))


@dataclass(frozen=True, eq=False, repr=False)
class _UpperSet(Set[int]):
    """The set of order[start:], without a copy."""

    order: Sequence[int]
    rank: dict[int, int]
    start: int

    def __len__(self) -> int:
        return len(self.order) - self.start

    def __iter__(self) -> Iterator[int]:
        return iter(self.order[self.start :])

    def __contains__(self, element: Any) -> bool:
        return self.rank.get(element, -1) >= self.start

    def __hash__(self) -> int:
        return hash(frozenset(self))

    def __repr__(self) -> str:
        return subset_text(self)

    @classmethod
    def _from_iterable(cls, elements: Iterable[Any]) -> frozenset[Any]:
        return frozenset(elements)
