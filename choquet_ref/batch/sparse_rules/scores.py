"""The twin of `sparse_scores`, and the probabilities. Callers have checked the arguments."""

from collections.abc import Iterator, Sequence

import numpy as np

from choquet_ref._core.arrays import Floats, row_blocks
from choquet_ref.batch.rule_base import RuleBase
from choquet_ref.batch.rules import positions
from choquet_ref.sparse_rules import conditions_of


def span_matching(base: RuleBase, x: Floats) -> Iterator[tuple[slice, Floats]]:
    """The least membership among each rule's conditions, in blocks of rules by rows."""
    sets = list(map(conditions_of, base.rules))
    longest = max(map(len, sets), default=1)
    # Repeating a condition changes no minimum, and gives every rule the same length.
    table = np.array([(A * longest)[:longest] for A in sets], dtype=np.intp)
    attribute, first, last = table.reshape(-1, longest, 3).T
    for block in row_blocks(len(x), max(attribute.size, x.shape[1], base.classes)):
        t = positions(x[block], base.partitions).T[attribute]
        sides = np.minimum(t - (first[..., None] - 1), (last[..., None] + 1) - t)
        yield block, np.clip(sides.min(axis=0), 0, 1)


def sparse_score_blocks(
    base: RuleBase, constants: Sequence[float], x: Floats
) -> Iterator[tuple[slice, Floats]]:
    """Clause 16.1, in blocks of rows by classes. A row's sums do not depend on the other rows."""
    for block, degrees in span_matching(base, x):
        scores = np.repeat(np.array(constants, dtype=float)[:, None], degrees.shape[1], axis=1)
        for rule, degree in zip(base.rules, degrees, strict=True):
            scores[rule.consequent] += float(rule.weight) * degree
        yield block, scores.T


def softmax(scores: Floats) -> Floats:
    """Clause 16.2, along the last axis."""
    with np.errstate(under="ignore"):
        powers: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
        return np.asarray(powers / powers.sum(axis=-1, keepdims=True))
