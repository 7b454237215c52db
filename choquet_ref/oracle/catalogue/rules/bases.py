"""Clause 4.5: the rule base that Chi's algorithm learns."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from typing import Final, TypeAlias

from choquet_ref._core.arithmetic import Number
from choquet_ref._core.checks import require, same_length
from choquet_ref.oracle.catalogue.rules import domains, large
from choquet_ref.oracle.catalogue.rules.conflicts import (
    KEEPING_HABITS,
    Keep,
    kept_rules,
    roundoff_to_rival,
)
from choquet_ref.oracle.catalogue.rules.domains import PARTITIONS
from choquet_ref.oracle.catalogue.rules.matching import RULES, TNORM, joined, matching_units
from choquet_ref.oracle.catalogue.rules.weights import CF_FOR_PCF
from choquet_ref.oracle.catalogue.ties import is_coarse
from choquet_ref.oracle.declaring.kinds import VECTOR, WHOLE, Args, Listed
from choquet_ref.oracle.declaring.operation import (
    Bound,
    Decision,
    Operation,
    convention,
    excuse,
    setting,
)
from choquet_ref.oracle.declaring.source import Source
from choquet_ref.partitions import Partition, best_label, fuzzify, position
from choquet_ref.rules import (
    Rule,
    RuleWeight,
    certainty_factor,
    checked_example,
    penalised_certainty_factor,
)

_Examples: TypeAlias = Sequence[Sequence[Number]]

_EXACT_ATTRIBUTES: Final = 4  # beyond this, products of eighths may round in single precision
_NARROW: Final = 12  # attributes


def _weight_units(examples: _Examples, partitions: Sequence[Partition], **_: object) -> Number:
    """An example matches its own rule by at least 2^−n, which bounds the denominator.

    With many attributes that says nothing, and the least such match is taken as it is.
    """
    growth: Number = 1 << min(len(partitions), _NARROW)
    if len(partitions) > _NARROW:
        matches = (math.prod(map(max, map(fuzzify, example, partitions))) for example in examples)
        growth = max(growth, 1 / Fraction(min(matches)))
    return 4 * len(examples) * (1 + growth * matching_units(partitions))


def _learned(
    examples: _Examples,
    classes: Sequence[int],
    partitions: Sequence[Partition],
    tnorm: str,
    weigh: RuleWeight = penalised_certainty_factor,
    keep: Keep | None = None,
    own_rows_only: bool = False,
    skip_ties: bool = False,
    falls: bool = False,
) -> Decision:
    """The steps of `chi_rules`, kept apart so that each can be measured, or done another way."""
    same_length(examples=examples, classes=classes)
    require(examples, "examples must not be empty")
    candidates = _candidates(examples, classes, partitions, tnorm, weigh, own_rows_only, falls)
    rules = kept_rules(candidates, keep)
    cells = {(x, p) for example in examples for x, p in zip(example, partitions, strict=True)}
    exact = len(partitions) <= _EXACT_ATTRIBUTES and all(
        domains.is_exact(x, p) and is_coarse([position(x, p)], 8) for x, p in cells
    )
    units = _weight_units(examples, partitions)
    closeness = min(
        roundoff_to_rival(candidates, units, exact and not skip_ties, all_kept=keep is not None),
        *(domains.roundoff_to_landmark(x, p, Fraction(1, 2)) for x, p in cells),
    )
    is_moot = not all(domains.is_unmoved([x], [p]) for x, p in cells) or (
        skip_ties and any(position(x, p) % 1 == Fraction(1, 2) for x, p in cells)
    )
    return Decision(rules, unsafe_from=0 if is_moot else closeness)


def _falling(x: Number, partition: Partition) -> Sequence[Number]:
    degrees = fuzzify(x, domains.widened(partition))[1:-1]
    require(2 * max(degrees) >= 1, "the error bound needs each example to match its own rule")
    return degrees


def _candidates(
    examples: _Examples,
    classes: Sequence[int],
    partitions: Sequence[Partition],
    tnorm: str,
    weigh: RuleWeight,
    own_rows_only: bool,
    falls: bool,
) -> list[Rule]:
    """The proposals of clause 4.5, with their weights, before conflicts are resolved."""
    rows = [checked_example(example, partitions) for example in examples]
    # Real columns repeat their values, so each different value is looked up once.
    label, fuzzy = cache(best_label), cache(_falling if falls else fuzzify)
    regions = [tuple(map(label, row, partitions)) for row in rows]
    degrees = [list(map(fuzzy, row, partitions)) for row in rows]

    firing = [[{k for k, mu in enumerate(cell) if mu} for cell in row] for row in degrees]

    def proposals(region: tuple[int, ...]) -> Iterator[Rule]:
        fired = [p for p, labels in enumerate(firing) if all(map(set.__contains__, labels, region))]
        own = [p for p in fired if regions[p] == region]
        counted = own if own_rows_only else fired
        matching = [joined(degrees[p], region, tnorm) for p in counted]
        seen = [classes[p] for p in counted]
        return (Rule(region, k, weigh(matching, seen, k)) for k in {classes[p] for p in own})

    return [rule for region in set(regions) for rule in proposals(region)]


def _training_inputs(source: Source) -> Args:
    if training := large.training(source):
        return {**training._asdict(), "tnorm": source.choice(TNORM.choices)}
    n = source.integer(11, 12) if source.large else source.integer(1, 3)
    on_grid = source.one_in(2) and not source.large
    partitions = [
        (domains.exact_partition if on_grid else domains.any_partition)(source) for _ in range(n)
    ]
    value = domains.grid_value if on_grid else domains.inner_value
    examples: list[list[float]] = []
    for _ in range(source.integer(1, 4 if source.large else 9)):
        is_repeat = examples and source.one_in(6)
        examples.append(
            source.choice(examples) if is_repeat else [value(source, p) for p in partitions]
        )
    last_class = source.integer(1, 2)
    return {
        "examples": examples,
        "classes": [source.integer(0, last_class) for _ in examples],
        "partitions": partitions,
        "tnorm": source.choice(TNORM.choices),
    }


OPERATIONS: Final = (
    Operation(
        name="chi_rules",
        clause="4.5",
        summary="The rule base that Chi's algorithm learns from examples and their classes.",
        arguments={
            "examples": Listed(VECTOR, "examples"),
            "classes": Listed(WHOLE, "examples"),
            "partitions": PARTITIONS,
            "tnorm": TNORM,
        },
        defaults={"tnorm": "product"},
        result=RULES,
        reference=_learned,
        bound=Bound(
            "4m(1 + G·K), for m examples, with G = 2^n, or above 12 attributes the greater of 2^12 "
            "and 1 / the least product of an example's best memberships",
            _weight_units,
        ),
        inputs=_training_inputs,
        habits=[
            *KEEPING_HABITS,
            convention(*CF_FOR_PCF, setting(weigh=certainty_factor)),
            convention(
                "own-rows-only",
                "it weighs a rule only on the examples whose best region is that rule's",
                setting(own_rows_only=True),
            ),
            excuse(*domains.OTHER_TIE_BREAK, setting(skip_ties=True)),
            convention(*domains.OUTER_LABELS_FALL, setting(falls=True)),
        ],
    ),
)
