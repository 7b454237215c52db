"""Clauses 4.4 and 4.5: which candidate rules are kept, and what Chi's algorithm learns."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import groupby
from typing import Final, TypeAlias

from choquet_ref import rules as chi
from choquet_ref._core.arithmetic import Number
from choquet_ref._core.checks import require
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.rules import domains, large
from choquet_ref.oracle.catalogue.rules.domains import PARTITIONS
from choquet_ref.oracle.catalogue.rules.matching import RULES, TNORM, TNORMS, matching_units, rule
from choquet_ref.oracle.catalogue.rules.weights import CF_FOR_PCF
from choquet_ref.oracle.catalogue.ties import roundoff_to_close
from choquet_ref.oracle.declaring import Args, Decision, Json, Source, inputs
from choquet_ref.partitions import Partition, fuzzify, position

Keep: TypeAlias = Callable[[chi.Rule], chi.Rule | None]
"""What becomes of an antecedent's heaviest rule, for those who do not follow clause 4.4."""


def _rivalries(candidates: Sequence[chi.Rule]) -> Iterator[list[chi.Rule]]:
    """The rules of each antecedent, heaviest first."""
    ordered = sorted(candidates, key=lambda r: (r.antecedent, -r.weight, r.consequent))
    return (list(group) for _, group in groupby(ordered, key=lambda r: r.antecedent))


def kept_rules(candidates: Sequence[chi.Rule], keep: Keep | None) -> Sequence[chi.Rule]:
    if keep is None:
        return chi.resolve_conflicts(candidates)
    return list(filter(None, (keep(rivals[0]) for rivals in _rivalries(candidates))))


def roundoff_to_rival(
    candidates: Sequence[chi.Rule], units: Number, exact: bool, all_kept: bool
) -> Number:
    """The roundoff that could change which rules are kept."""
    differences = []
    for best, *others in _rivalries(candidates):
        differences.append(best.weight)
        if best.weight > 0 or all_kept:
            differences += [
                best.weight - r.weight for r in others if r.consequent != best.consequent
            ]
    return min(
        (roundoff_to_close(g, units) for g in differences if g or not exact), default=math.inf
    )


def _resolved(candidates: Sequence[chi.Rule], keep: Keep | None = None) -> Decision:
    require(len({len(r.antecedent) for r in candidates}) <= 1, "antecedents differ in length")
    require(all(r.antecedent for r in candidates), "an antecedent needs a label")
    closeness = roundoff_to_rival(candidates, 4, exact=True, all_kept=keep is not None)
    return Decision(kept_rules(candidates, keep), unsafe_from=closeness)


def _many_candidates(source: Source) -> list[Json]:
    """Each antecedent has two classes. They tie for the first, and then for one in four."""
    if regions := large.colliding_regions(source):
        return [rule(region, k, source.integer(1, 256) / 256) for k, region in enumerate(regions)]
    count = source.size("rules", 0)
    n = source.size("attributes", count.bit_length() or 3, most=263)
    labels, classes = source.size("labels", 3, most=263), source.size("classes", 3)
    if not source.stretched:
        return []
    region = [inputs.late(source, labels) for _ in range(n)]
    others = ([source.integer(0, labels - 1) for _ in range(n)] for _ in range(count // 2 or 3))
    candidates = []
    for antecedent in [region, *large.twins(source, region), *others]:
        first, second = inputs.late_pair(source, classes)
        weight = source.integer(1, 256) / 256
        rival = (
            weight if antecedent is region or source.one_in(4) else source.integer(-128, 256) / 256
        )
        candidates += [rule(antecedent, first, weight), rule(antecedent, second, rival)]
    return source.shuffled(candidates)[: count or None]


def _candidate_inputs(source: Source) -> Args:
    if candidates := _many_candidates(source):
        return {"candidates": candidates}
    n, labels = source.integer(1, 3), source.choice([[0, 1], [0, 1, 2], [1, 2, 10, 11]])

    def weight() -> float:
        return source.integer(-2, 4) / 4 if source.one_in(2) else source.uniform(-0.5, 1)

    return {
        "candidates": [
            rule([source.choice(labels) for _ in range(n)], source.integer(0, 2), weight())
            for _ in range(inputs.length(source, 0, dimension="rules"))
        ]
    }


def _in_rule_order(result: Json) -> Json:
    try:
        return sorted(result, key=lambda r: r["antecedent"]) if isinstance(result, list) else result
    except (KeyError, TypeError):
        return result


KEEPING_HABITS: Final = (
    d.convention(
        "any-rule-order",
        "it lists the same rules in another order, which only wmean can tell",
        lambda operation: replace(operation, receive=_in_rule_order),
    ),
    d.convention(
        "negative-rules-kept",
        "it keeps the rules whose weight is 0 or negative",
        d.setting(keep=lambda r: r),
    ),
    d.convention(
        "negative-rules-at-zero",
        "negative rules are kept, with weight 0",
        d.setting(keep=lambda r: replace(r, weight=max(r.weight, 0))),
    ),
    d.mistake(
        "zero-rules-kept",
        "it keeps a rule whose weight is exactly 0",
        d.setting(keep=lambda r: r if r.weight >= 0 else None),
    ),
)


_Examples: TypeAlias = Sequence[Sequence[Number]]
_Learn: TypeAlias = Callable[[_Examples, Sequence[int], Sequence[Partition]], Iterable[chi.Rule]]

_EXACT_ATTRIBUTES: Final = 4  # beyond this, products of eighths may round in single precision
_NARROW: Final = 12  # attributes


def _weight_units(examples: _Examples, partitions: Sequence[Partition], **_: object) -> Number:
    """An example matches its own rule by at least 2^−n, which bounds the denominator.

    With many attributes that says nothing, and the least such match is taken as it is. But exact
    memberships leave a match only a relative error, however small it is.
    """
    growth: Number = 1 << min(len(partitions), _NARROW)
    cells = (cell for example in examples for cell in zip(example, partitions, strict=True))
    if len(partitions) > _NARROW and not all(domains.is_exact(*cell) for cell in cells):
        matches = (math.prod(map(max, map(fuzzify, example, partitions))) for example in examples)
        growth = max(growth, 1 / Fraction(min(matches)))
    return 4 * len(examples) * (1 + growth * matching_units(partitions))


def _learned(
    examples: _Examples,
    classes: Sequence[int],
    partitions: Sequence[Partition],
    tnorm: str,
    weigh: chi.RuleWeight = chi.penalised_certainty_factor,
    keep: Keep | None = None,
    own_rows_only: bool = False,
    skip_ties: bool = False,
    falls: bool = False,
) -> Decision:
    """`chi_rules` is `resolve_conflicts` of the candidates, which show how close a call it was."""
    learn: _Learn = partial(chi.chi_candidates, tnorm=TNORMS[tnorm], rule_weight=weigh)
    learn = partial(_by_region, learn) if own_rows_only else learn
    learn = partial(_falling, learn) if falls else learn
    candidates = list(learn(examples, classes, partitions))
    rules = kept_rules(candidates, keep)
    cells = {(x, p) for example in examples for x, p in zip(example, partitions, strict=True)}
    exact = len(partitions) <= _EXACT_ATTRIBUTES and domains.is_on_grid(cells)
    units = _weight_units(examples, partitions)
    closeness = min(
        roundoff_to_rival(candidates, units, exact and not skip_ties, all_kept=keep is not None),
        *(domains.roundoff_to_landmark(x, p, Fraction(1, 2)) for x, p in cells),
    )
    is_moot = not all(domains.is_unmoved([x], [p]) for x, p in cells) or (
        skip_ties and any(position(x, p) % 1 == Fraction(1, 2) for x, p in cells)
    )
    return Decision(rules, unsafe_from=0 if is_moot else closeness)


def _by_region(
    learn: _Learn, examples: _Examples, classes: Sequence[int], partitions: Sequence[Partition]
) -> Iterator[chi.Rule]:
    """The examples of each best region are a training set of their own."""
    regions = [chi.chi_antecedent(example, partitions) for example in examples]
    for region in set(regions):
        own = [p for p, other in enumerate(regions) if other == region]
        yield from learn([examples[p] for p in own], [classes[p] for p in own], partitions)


def _falling(
    learn: _Learn, examples: _Examples, classes: Sequence[int], partitions: Sequence[Partition]
) -> Iterator[chi.Rule]:
    for candidate in learn(examples, classes, list(map(domains.widened, partitions))):
        labels = tuple(k - 1 for k in chi.label_row(candidate))
        is_inside = all(0 <= k < p.labels for k, p in zip(labels, partitions, strict=True))
        require(is_inside, "the error bound needs each example to match its own rule")
        yield replace(candidate, antecedent=labels)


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
    d.operation_of(
        chi.resolve_conflicts,
        arguments={"candidates": RULES},
        result=RULES,
        reference=_resolved,
        inputs=_candidate_inputs,
        habits=KEEPING_HABITS,
    ),
    d.operation_of(
        chi.chi_rules,
        arguments={
            "examples": domains.EXAMPLES,
            "classes": d.Listed(d.WHOLE, "examples"),
            "partitions": PARTITIONS,
            "tnorm": TNORM,
        },
        defaults={"tnorm": "product"},
        result=RULES,
        reference=_learned,
        bound=d.Bound(
            "4m(1 + G·K), for m examples, with G = 2^n, or above 12 attributes the greater of 2^12 "
            "and 1 / the least product of an example's best memberships, unless all are exact",
            _weight_units,
        ),
        inputs=_training_inputs,
        habits=[
            *KEEPING_HABITS,
            d.convention(*CF_FOR_PCF, d.setting(weigh=chi.certainty_factor)),
            d.convention(
                "own-rows-only",
                "it weighs a rule only on the examples whose best region is that rule's",
                d.setting(own_rows_only=True),
            ),
            d.excuse(*domains.OTHER_TIE_BREAK, d.setting(skip_ties=True)),
            d.convention(*domains.OUTER_LABELS_FALL, d.setting(falls=True)),
        ],
    ),
)
