"""Clause 4.4: which of the candidate rules are kept."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Final, TypeAlias

from choquet_ref._core.arithmetic import Number
from choquet_ref._core.checks import require
from choquet_ref.oracle.catalogue.rules import large
from choquet_ref.oracle.catalogue.rules.matching import RULES, rule
from choquet_ref.oracle.catalogue.ties import roundoff_to_close
from choquet_ref.oracle.declaring import inputs
from choquet_ref.oracle.declaring.kinds import Args, Json
from choquet_ref.oracle.declaring.operation import (
    Decision,
    Operation,
    convention,
    mistake,
    setting,
)
from choquet_ref.oracle.declaring.source import Source
from choquet_ref.rules import Rule, resolve_conflicts

Keep: TypeAlias = Callable[[Rule], Rule | None]
"""What becomes of an antecedent's heaviest rule, for those who do not follow clause 4.4."""


def _rivalries(candidates: Sequence[Rule]) -> Iterator[list[Rule]]:
    """The rules of each antecedent, heaviest first."""
    ordered = sorted(candidates, key=lambda r: (r.antecedent, -r.weight, r.consequent))
    return (list(group) for _, group in groupby(ordered, key=lambda r: r.antecedent))


def kept_rules(candidates: Sequence[Rule], keep: Keep | None) -> Sequence[Rule]:
    if keep is None:
        return resolve_conflicts(candidates)
    return list(filter(None, (keep(rivals[0]) for rivals in _rivalries(candidates))))


def roundoff_to_rival(
    candidates: Sequence[Rule], units: Number, exact: bool, all_kept: bool
) -> Number:
    """The roundoff that could change which rules are kept."""
    gaps = []
    for best, *others in _rivalries(candidates):
        gaps.append(best.weight)
        if best.weight > 0 or all_kept:
            gaps += [best.weight - r.weight for r in others if r.consequent != best.consequent]
    return min((roundoff_to_close(g, units) for g in gaps if g or not exact), default=math.inf)


def _resolved(candidates: Sequence[Rule], keep: Keep | None = None) -> Decision:
    require(len({len(r.antecedent) for r in candidates}) <= 1, "antecedents differ in length")
    require(all(r.antecedent for r in candidates), "an antecedent needs a label")
    closeness = roundoff_to_rival(candidates, 4, exact=True, all_kept=keep is not None)
    return Decision(kept_rules(candidates, keep), unsafe_from=closeness)


def _many_candidates(source: Source) -> list[Json]:
    """Each antecedent has two classes. They tie for the first, and then for one in four."""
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
    convention(
        "any-rule-order",
        "it lists the same rules in another order, which only wmean can tell",
        lambda operation: replace(operation, receive=_in_rule_order),
    ),
    convention(
        "negative-rules-kept",
        "it keeps the rules whose weight is 0 or negative",
        setting(keep=lambda r: r),
    ),
    convention(
        "negative-rules-at-zero",
        "negative rules are kept, with weight 0",
        setting(keep=lambda r: replace(r, weight=max(r.weight, 0))),
    ),
    mistake(
        "zero-rules-kept",
        "it keeps a rule whose weight is exactly 0",
        setting(keep=lambda r: r if r.weight >= 0 else None),
    ),
)

OPERATIONS: Final = (
    Operation(
        name="resolve_conflicts",
        clause="4.4",
        summary="The heaviest rule of each antecedent, if its weight is positive, in rule order.",
        arguments={"candidates": RULES},
        result=RULES,
        reference=_resolved,
        inputs=_candidate_inputs,
        habits=KEEPING_HABITS,
    ),
)
