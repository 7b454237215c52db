"""Sorting failures into groups, by the traits that set them apart from the cases that passed.

A rule is a few traits that hold together. The grouping that is chosen is the one under which
it takes the fewest bits to say which cases failed, counting the bits that name the rules.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

from choquet_ref.oracle.checking.traits import Traits

_LONGEST_RULE: Final = 3
_BITS_PER_TRAIT: Final = 7  # there are about a hundred to choose from
_BITS_PER_GROUP: Final = 8  # one fault is likelier than two
_MOST_BOUNDS: Final = 40


class Trait(NamedTuple):
    """A trait by its name, or a bound on the count of that name."""

    name: str
    sign: str = ""
    bound: int = 0

    def __str__(self) -> str:
        return f"{self.name}{self.sign}{self.bound}" if self.sign else self.name

    def is_in(self, traits: Traits) -> bool:
        if not self.sign:
            return self.name in traits.plain or self.name in traits.edges
        count = traits.counts.get(self.name, 0)
        return count > self.bound if self.sign == ">" else count == self.bound


@dataclass(frozen=True)
class Group:
    members: tuple[int, ...]  # places in the list of failures
    shared: tuple[Trait, ...]  # empty if nothing sets them apart
    passed_alike: int  # passed cases that have these traits too


class _Rule(NamedTuple):
    """With the cases that it covers, as bit masks."""

    traits: tuple[Trait, ...]
    failed: int
    passed: int


def groups(failed: Sequence[Traits], passed: Sequence[Traits], *, split: bool) -> list[Group]:
    singles = [_Rule((t,), _mask(t, failed), _mask(t, passed)) for t in _candidates(failed, passed)]
    everything = _Rule((), (1 << len(failed)) - 1, (1 << len(passed)) - 1)
    rules = _cheapest(everything, singles) if split else [_covering(everything, singles)]
    return [
        Group(
            tuple(i for i in range(len(failed)) if rule.failed >> i & 1),
            rule.traits,
            rule.passed.bit_count(),
        )
        for rule in rules
    ]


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


def _cheapest(left: _Rule, singles: Sequence[_Rule]) -> list[_Rule]:
    """Peel off the most telling rule for as long as there is one, and stop where it costs least."""
    peeled: list[_Rule] = []
    choices = [[_covering(left, singles)]]
    while (rule := _telling(left, singles)).failed != left.failed:
        peeled.append(rule)
        left = left._replace(failed=left.failed & ~rule.failed)
        choices.append([*peeled, _covering(left, singles)])
    return min(choices, key=lambda rules: sum(_BITS_PER_GROUP + _bits(rule) for rule in rules))


def _covering(rule: _Rule, singles: Sequence[_Rule]) -> _Rule:
    """`rule` with the traits added that all its failures have, while they pay their way."""
    shared = [single for single in singles if single.failed & rule.failed == rule.failed]
    for _ in range(_LONGEST_RULE):
        rule = min([rule, *(_both(rule, single) for single in shared)], key=_bits)
    return rule


def _telling(left: _Rule, singles: Sequence[_Rule]) -> _Rule:
    """The rule under which some of these failures are most surely expected."""

    def gain(rule: _Rule) -> float:
        count = rule.failed.bit_count()
        saved = count * math.log2(_failure_rate(rule) / _failure_rate(left)) if count else -math.inf
        return saved - _BITS_PER_TRAIT / 2 * len(rule.traits)

    rule = left
    for _ in range(_LONGEST_RULE):
        rule = max([rule, *(_both(rule, single) for single in singles)], key=gain)
    return rule


def _both(rule: _Rule, other: _Rule) -> _Rule:
    return _Rule(rule.traits + other.traits, rule.failed & other.failed, rule.passed & other.passed)


def _failure_rate(rule: _Rule) -> float:
    return rule.failed.bit_count() / (rule.failed.bit_count() + rule.passed.bit_count())


def _bits(rule: _Rule) -> float:
    failed, passed = rule.failed.bit_count(), rule.passed.bit_count()
    ways = math.lgamma(failed + passed + 1) - math.lgamma(failed + 1) - math.lgamma(passed + 1)
    return ways / math.log(2) + _BITS_PER_TRAIT * len(rule.traits)
