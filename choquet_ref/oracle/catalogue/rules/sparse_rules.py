"""Clause 16.1: the scores of a `sparse_rules` model."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any, Final

from choquet_ref._core.arithmetic import Number
from choquet_ref._core.checks import require
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.declaring import Args, Json, Source, Values, inputs
from choquet_ref.partitions import Partition
from choquet_ref.rules import Rule
from choquet_ref.sparse_rules import sparse_scores

_LABELS: Final = d.Listed(d.Nullable(d.WHOLE), "n")
_RULE: Final = d.Record(
    {"antecedent": _LABELS, "last_labels": _LABELS, "consequent": d.WHOLE, "weight": d.REAL}, Rule
)


def _scores(
    example: Values, rules: Sequence[Rule], peaks: Sequence[Values], constants: Values
) -> Sequence[Number]:
    require(all(len(p) > 1 for p in peaks), "each attribute needs at least two peaks")
    partitions = [Partition(p[0], p[-1], len(p), peaks=tuple(p)) for p in peaks]
    return sparse_scores(example, rules, partitions, constants)


def _units(
    rules: Sequence[Rule], peaks: Sequence[Values], constants: Values, **_: Any
) -> list[Number]:
    kappa = 8 * max(len(p) + max(-p[0], p[-1]) / min(b - a for a, b in pairwise(p)) for p in peaks)
    weights = [[r.weight for r in rules if r.consequent == k] for k in range(len(constants))]
    return [
        kappa * sum(w) + 2 * (len(w) + 1) * (abs(b) + sum(w))
        for b, w in zip(constants, weights, strict=True)
    ]


def _inputs(source: Source) -> Args:
    n = source.size("attributes", source.integer(1, 4), sizes=d.SLOW_SIZES)
    labels = source.size("labels", source.integer(2, 5), sizes=d.SLOW_SIZES)
    classes = source.size("classes", source.integer(2, 3), sizes=d.SLOW_SIZES)
    count = source.size("rules", source.integer(1, 6), sizes=d.SLOW_SIZES)
    length = source.size("conditions", source.integer(1, 3), sizes={13: 1, 36: 1})
    n, labels, length = (
        (12, 6, 3) if source.stretched == "rules" else (max(n, length), labels, length)
    )
    unit = inputs.scale(source) if source.one_in(4) else source.choice([1, 0.1])
    steps = [[source.choice([1, 2, 3, 10]) for _ in range(labels - 1)] for _ in range(n)]
    peaks = [[unit * p for p in accumulate(s, initial=source.integer(-9, 9))] for s in steps]
    below = [inputs.late(source, labels - 1) for _ in range(n)]

    def value(p: Sequence[float], k: int) -> float:
        """A whole number of hundredths of a step, so that clause 3.4 moves nothing."""
        share = source.choice([0, 50, -30, 130]) if source.one_in(4) else source.integer(1, 99)
        return p[k] + (p[k + 1] - p[k]) * share / 100

    def span(k: int) -> tuple[int, int]:
        """Most spans hold one of the two labels around the value, or few rules would fire."""
        held = inputs.late(source, labels) if source.one_in(8) else k + source.integer(0, 1)
        first, last = source.integer(0, held), source.integer(held, labels - 1)
        return source.choice([held, first]), source.choice([held, last])

    def rule() -> Json:
        named = source.shuffled(range(n)[-max(length, 12) :])[:length]
        spans = [span(k) if i in named else (None, None) for i, k in enumerate(below)]
        firsts, lasts = map(list, zip(*spans, strict=True))
        outcome = {"consequent": inputs.late(source, classes), "weight": source.uniform(0, 4)}
        return {"antecedent": firsts, "last_labels": lasts, **outcome}

    drawn = (rule() for _ in range(2 * count))
    distinct = {(*r["antecedent"], *r["last_labels"]): r for r in drawn}
    return {
        "example": list(map(value, peaks, below)),
        "rules": list(distinct.values())[:count],
        "peaks": peaks,
        "constants": [source.uniform(-3, 3) for _ in range(classes)],
    }


OPERATIONS: Final = (
    d.operation_of(
        sparse_scores,
        arguments={
            "example": d.VECTOR,
            "rules": d.Listed(_RULE),
            "peaks": d.matrix(d.REAL, "attribute", "label", "n"),
            "constants": d.Listed(d.REAL),
        },
        reference=_scores,
        bound=d.Bound("κ·W + 2·(m + 1)·(|b| + W), for a class's m rules of total weight W", _units),
        inputs=_inputs,
    ),
)
