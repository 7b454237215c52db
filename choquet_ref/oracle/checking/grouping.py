"""Sorting failures into groups, by the traits that set them apart from the cases that passed.

A trait is what can be said of an input in a few words, such as "method=owa" or "a tie in x".
A rule is a few traits that hold together. The grouping that is chosen is the one under which
it takes the fewest bits to say which cases failed, counting the bits that name the rules.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Final, NamedTuple

from choquet_ref._core.checks import InputError
from choquet_ref.oracle.checking import conditions
from choquet_ref.oracle.checking.cases import Case
from choquet_ref.oracle.checking.conditions import Comparison, Condition, holds
from choquet_ref.oracle.declaring import kinds
from choquet_ref.oracle.declaring.kinds import Json, Record
from choquet_ref.oracle.declaring.precision import representable

_LARGE: Final = (1, 1e3, 1e6, 1e12, 1e30)
_SMALL: Final = (1e-3, 1e-6, 1e-9, 1e-12, 1e-30)

_LONGEST_RULE: Final = 3
_BITS_PER_TRAIT: Final = 7  # there are about a hundred to choose from
_BITS_PER_GROUP: Final = 8  # one fault is likelier than two
_MOST_BOUNDS: Final = 40


@dataclass(frozen=True)
class Traits:
    form: str  # its container
    plain: frozenset[str]  # the values of its enumerated arguments
    edges: frozenset[str]  # where programs often have a branch: ties, zeros, extremes
    counts: dict[str, int]  # its sizes, and the greatest of each integer argument


def traits_of(case: Case) -> Traits:
    with suppress(InputError):  # rounding to float32 can make a tie
        case = replace(case, args=representable(Record(case.arguments), case.args, case.precision))
    arguments, args, named = case.arguments, case.args, conditions.named_kinds(case.arguments)
    plain, edges, counts = set(), set(), {}
    if "n" in (sizes := conditions.axis_sizes(arguments, args)):
        counts["n"] = sizes["n"]
    for name, kind in named.items():
        item = conditions.item_kind(kind)
        if isinstance(kind, kinds.Listed | kinds.Weights) and kind.axis != "n":
            lists = conditions.named_values(arguments, args, name)
            counts[f"len({name})"] = max((len(part.value) for part in lists), default=0)
        if isinstance(item, Record):
            continue
        values = [part.value for part in conditions.named_items(arguments, args, name)]
        if isinstance(item, kinds.Name):
            plain |= {f"{name}={value}" for value in values}
            plain |= {f"{name}!={choice}" for choice in item.choices if choice not in values}
        elif isinstance(item, kinds.Whole | kinds.Word) and values:
            is_single = name in arguments and not isinstance(kind, kinds.Listed)
            counts[name if is_single else f"max({name})"] = max(values)
        elif isinstance(item, kinds.Real):
            edges |= _edges(name, values, is_table=isinstance(kind, kinds.SubsetTable))
    return Traits(case.form, frozenset(plain), frozenset(edges | _relations(case)), counts)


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
    named = conditions.named_kinds(case.arguments)
    singles = [n for n, k in named.items() if isinstance(k, kinds.Real) and n in case.arguments]
    opposites = {f"{a}={b}": [Comparison(a, "!=", b)] for a, b in combinations(singles, 2)}
    if {"low", "high"} <= named.keys():
        opposites["low=high"] = [Comparison("low", "!=", "high")]
        for name in named.keys() & {"x", "example", "examples"}:
            inside = [Comparison(name, ">=", "low"), Comparison(name, "<=", "high")]
            opposites[f"{name} outside its range"] = inside
    return {
        text
        for text, opposite in opposites.items()
        if not holds(Condition(text, "*", tuple(opposite)), case.arguments, case.args)
    }


class Trait(NamedTuple):
    """A trait by its name, a bound on the count of that name, or one of some containers."""

    name: str
    sign: str = ""
    bound: int = 0
    forms: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.name}{self.sign}{self.bound}" if self.sign else self.name

    def is_in(self, traits: Traits) -> bool:
        if self.forms:
            return traits.form in self.forms
        if not self.sign:
            return self.name in traits.plain or self.name in traits.edges
        count = traits.counts.get(self.name, 0)
        return count > self.bound if self.sign == ">" else count == self.bound


class Group(NamedTuple):
    """A rule, with the cases that it covers as bit masks."""

    traits: tuple[Trait, ...]  # empty if nothing sets them apart
    failed: int
    passed: int


def groups(
    failed: Sequence[Traits],
    passed: Sequence[Traits],
    forms: Sequence[tuple[str, ...]],
    *,
    split: bool,
) -> list[Group]:
    """The containers in each item of `forms` fail alike, and are never told apart."""
    held = (Trait(f"{' or '.join(alike)} arguments", forms=alike) for alike in forms)
    traits = (*held, *_candidates(failed, passed))
    singles = [Group((t,), _mask(t, failed), _mask(t, passed)) for t in traits]
    everything = Group((), (1 << len(failed)) - 1, (1 << len(passed)) - 1)
    return _cheapest(everything, singles) if split else [_covering(everything, singles)]


def _candidates(failed: Sequence[Traits], passed: Sequence[Traits]) -> Iterator[Trait]:
    """Of traits that fit equally well, the first is taken, so the plainest come first."""
    for names in ({n for t in failed for n in t.plain}, {n for t in failed for n in t.edges}):
        yield from map(Trait, sorted(names, key=lambda name: ("!=" in name, len(name), name)))
    seen = defaultdict(set)
    for traits in (*failed, *passed):
        for name, count in traits.counts.items():
            seen[name].add(count)
    for name, counts in seen.items():
        ordered = sorted(counts)
        yield Trait(name, "=", ordered[0])
        yield from (Trait(name, ">", c) for c in ordered[:: 1 + len(ordered) // _MOST_BOUNDS])


def _mask(trait: Trait, cases: Sequence[Traits]) -> int:
    return sum(1 << i for i, traits in enumerate(cases) if trait.is_in(traits))


def _cheapest(left: Group, singles: Sequence[Group]) -> list[Group]:
    """Peel off the most telling rule for as long as there is one, and stop where it costs least."""
    peeled: list[Group] = []
    choices = [[_covering(left, singles)]]
    while (rule := _telling(left, singles)).failed != left.failed:
        peeled.append(rule)
        left = left._replace(failed=left.failed & ~rule.failed)
        choices.append([*peeled, _covering(left, singles)])
    return min(choices, key=lambda rules: sum(_BITS_PER_GROUP + _bits(rule) for rule in rules))


def _covering(rule: Group, singles: Sequence[Group]) -> Group:
    """`rule` with the traits added that all its failures have, while they pay their way."""
    shared = [single for single in singles if single.failed & rule.failed == rule.failed]
    for _ in range(_LONGEST_RULE):
        rule = min([rule, *(_both(rule, single) for single in shared)], key=_bits)
    return rule


def _telling(left: Group, singles: Sequence[Group]) -> Group:
    """The rule under which some of these failures are most surely expected."""

    def gain(rule: Group) -> float:
        count = rule.failed.bit_count()
        saved = count * math.log2(_failure_rate(rule) / _failure_rate(left)) if count else -math.inf
        return saved - _BITS_PER_TRAIT / 2 * len(rule.traits)

    rule = left
    for _ in range(_LONGEST_RULE):
        rule = max([rule, *(_both(rule, single) for single in singles)], key=gain)
    return rule


def _both(rule: Group, other: Group) -> Group:
    return Group(rule.traits + other.traits, rule.failed & other.failed, rule.passed & other.passed)


def _failure_rate(rule: Group) -> float:
    return rule.failed.bit_count() / (rule.failed.bit_count() + rule.passed.bit_count())


def _bits(rule: Group) -> float:
    failed, passed = rule.failed.bit_count(), rule.passed.bit_count()
    ways = math.lgamma(failed + passed + 1) - math.lgamma(failed + 1) - math.lgamma(passed + 1)
    return ways / math.log(2) + _BITS_PER_TRAIT * len(rule.traits)
