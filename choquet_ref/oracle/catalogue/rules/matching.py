"""Clauses 4.1 and 4.2: matching an example with an antecedent."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import Final

from choquet_ref._core.arithmetic import Number, sum_of
from choquet_ref.norms import minimum_tnorm, product_tnorm
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.rules import domains, large
from choquet_ref.oracle.catalogue.rules.domains import PARTITIONS, position_units
from choquet_ref.oracle.catalogue.rules.partitions import label_decision
from choquet_ref.oracle.declaring import Args, Decision, Json, Source, inputs
from choquet_ref.partitions import Partition, fuzzify
from choquet_ref.rules import Rule, chi_antecedent, matching_degree

TNORMS: Final = {"product": product_tnorm, "minimum": minimum_tnorm}
TNORM: Final = d.Name(tuple(TNORMS))
ANTECEDENT: Final = d.Listed(d.WHOLE, "n")
SHORT_ANTECEDENT: Final = d.Listed(d.Nullable(d.WHOLE), "n")
RULES, SHORT_RULES = (
    d.Listed(
        d.Record({"antecedent": labels, "consequent": d.WHOLE, "weight": d.REAL}, Rule), "rules"
    )
    for labels in (ANTECEDENT, SHORT_ANTECEDENT)
)

FAINT: Final = Fraction(1, 2**64)
"""Below this, an absolute tolerance would let any value pass for a degree, 0 included."""

_MOST_NEAR_TIES: Final = 6


def rule(antecedent: list[int], consequent: int, weight: float) -> Json:
    return {"antecedent": antecedent, "consequent": consequent, "weight": weight}


def matching_units(partitions: Sequence[Partition]) -> Number:
    """K: the error of a matching degree."""
    return sum_of([position_units(partition) for partition in partitions]) + len(partitions)


def relative_units(example: Sequence[Number], partitions: Sequence[Partition]) -> Number:
    """ρ: the error of a product of positive memberships, as a share of that product."""
    least = (min(filter(None, degrees)) for degrees in map(fuzzify, example, partitions))
    return 2 * math.fsum(
        (position_units(p) + 1) / mu for p, mu in zip(partitions, least, strict=True)
    )


def near_labels(source: Source, example: list[float], partitions: list[Json]) -> list[int]:
    """An antecedent that usually fires: mostly a label on one side or the other of each value."""

    def label(x: float, partition: Json) -> int:
        low, high, last = partition["low"], partition["high"], partition["labels"] - 1
        if low == high or (not source.stretched and source.one_in(4 * len(example))):
            return source.integer(0, last) * source.one_in(2)
        t = (x - low) / (high - low) * last
        return int(min(max(source.choice([math.floor, math.ceil])(t), 0), last))

    return list(map(label, example, partitions))


def _example(source: Source) -> Args:
    n = inputs.length(
        source,
        usual_most=3 if domains.label_count(source) else 24,
        dimension="attributes",
        sizes=d.SLOW_SIZES,
    )
    if source.stretched == "attributes":
        partitions = [domains.exact_partition(source) for _ in range(n)]
        return {
            "example": [domains.grid_value(source, p, 2) for p in partitions],
            "partitions": partitions,
        }
    partitions = [domains.any_partition(source) for _ in range(n)]
    return {"example": [domains.any_value(source, p) for p in partitions], "partitions": partitions}


def _matching_inputs(source: Source) -> Args:
    if scene := large.scene(source):
        example, partitions, antecedent = scene.example, scene.partitions, scene.rules[0][0]
    else:
        example, partitions = _example(source).values()
        antecedent = near_labels(source, example, partitions)
    return {
        "example": example,
        "antecedent": antecedent,
        "partitions": partitions,
        "tnorm": source.choice(TNORM.choices),
    }


def _short_inputs(source: Source) -> Args:
    args, odds = _matching_inputs(source), source.integer(2, 4)
    return {**args, "antecedent": [None if source.one_in(odds) else k for k in args["antecedent"]]}


def _matching(
    example: Sequence[Number],
    antecedent: Sequence[int | None],
    partitions: Sequence[Partition],
    tnorm: str,
    falls: bool = False,
) -> Decision:
    if falls:
        antecedent = [None if k is None else k + 1 for k in antecedent]
        partitions = list(map(domains.widened, partitions))
    degree = matching_degree(example, antecedent, partitions, TNORMS[tnorm])
    if not domains.is_unmoved(example, partitions):
        return Decision(degree, unsafe_from=0)
    if 0 < degree < FAINT:
        return Decision(degree, unsafe_from=1 / relative_units(example, partitions))
    return Decision(degree)


def _degree_units(
    example: Sequence[Number],
    antecedent: Sequence[int],
    partitions: Sequence[Partition],
    tnorm: str,
) -> Number:
    degree = matching_degree(example, antecedent, partitions, TNORMS[tnorm])
    if 0 < degree < FAINT:
        return Fraction(relative_units(example, partitions)) * degree
    return matching_units(partitions)


def _antecedent(
    example: Sequence[Number], partitions: Sequence[Partition], any_tie: bool = False
) -> Decision:
    """Each attribute that is nearest to a crossing may go either way."""
    answer = chi_antecedent(example, partitions)
    decisions = [label_decision(x, p, any_tie) for x, p in zip(example, partitions, strict=True)]
    closeness = sorted(decision.rivals[0][1] for decision in decisions)
    cutoff = min([*closeness[_MOST_NEAR_TIES:], Fraction(1, 2**20)])
    options = (
        [(one.answer, 0), *((k, c) for k, c in one.rivals if k != one.answer and c < cutoff)]
        for one in decisions
    )
    rivals = [([k for k, _ in one], max(c for _, c in one)) for one in product(*options)]
    return Decision(answer, rivals, unsafe_from=cutoff)


_MATCHING: Final = d.operation_of(
    matching_degree,
    arguments={
        "example": d.VECTOR,
        "antecedent": ANTECEDENT,
        "partitions": PARTITIONS,
        "tnorm": TNORM,
    },
    defaults={"tnorm": "product"},
    also_served={"antecedent": SHORT_ANTECEDENT},
    reference=_matching,
    bound=d.Bound("K, or ρ·μ if 0 < μ < 2^−64", _degree_units),
    inputs=_matching_inputs,
    habits=[d.convention(*domains.OUTER_LABELS_FALL, d.setting(falls=True))],
)

OPERATIONS: Final = (
    _MATCHING,
    # An operation of its own, so that code whose rules name every attribute never gets a null.
    replace(
        _MATCHING,
        name="short_matching_degree",
        summary="The same for a short rule, in which a null label leaves its attribute out.",
        arguments={**_MATCHING.arguments, **_MATCHING.also_served},
        also_served={},
        inputs=d.never_large(_short_inputs),
    ),
    d.operation_of(
        chi_antecedent,
        arguments={"example": d.VECTOR, "partitions": PARTITIONS},
        result=ANTECEDENT,
        reference=_antecedent,
        inputs=_example,
        habits=[d.convention(*domains.OTHER_TIE_BREAK, d.setting(any_tie=True))],
    ),
)
