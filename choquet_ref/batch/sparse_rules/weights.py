"""The weights of given rules: those of least log loss, with a penalty (clause 16.4).

It is √(1 + w²). Under w², near copies of a strong rule would pay, by sharing out its weight.
"""

from dataclasses import dataclass, replace
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from choquet_ref._core.arrays import Floats, Ints, row_blocks
from choquet_ref.batch.newton import Derivatives, minimise

Singles: TypeAlias = NDArray[np.float32]

_TOLERANCE: Final = 0.05


@dataclass(frozen=True, eq=False)
class Terms:
    """The terms of the scores. The first are the classes' constants, which have no condition."""

    conditions: tuple[tuple[int, ...], ...]
    classes: Ints
    degrees: Singles  # terms by rows
    weights: Floats

    @property
    def lengths(self) -> Ints:
        return np.array(list(map(len, self.conditions)))


@dataclass(frozen=True, eq=False)
class Fit:
    terms: Terms
    probabilities: Floats  # classes by rows
    loss: float  # without the penalty
    inverse: Floats  # of the Hessian, with the penalty


def constant_terms(y: Ints) -> Terms:
    counts = np.bincount(y)
    ones = np.ones((len(counts), len(y)), np.float32)
    return Terms(((),) * len(counts), np.arange(len(counts)), ones, np.log(counts / counts[0]))


def fitted(terms: Terms, y: Ints) -> Fit:
    """Newton's method, from the weights that the terms have."""
    is_rule, classes = terms.lengths > 0, terms.classes
    is_own = np.arange(classes.max() + 1)[:, None] == classes
    # Only the constants' differences matter, so a penalty on the first just holds it at 0.
    penalty = np.where(is_rule, 1, 1e-9)
    penalty[0] = 1
    blocks = list(row_blocks(len(y), min(len(classes), 256)))
    p = np.empty((len(is_own), len(y)))

    def value(w: Floats) -> float:
        loss = penalty @ np.hypot(1, w)
        for block in blocks:
            scores = (is_own * w) @ terms.degrees[:, block]
            scores -= scores.max(axis=0)
            totals = np.exp(scores, out=p[:, block]).sum(axis=0)
            p[:, block] /= totals
            loss += np.log(totals).sum() - scores[y[block], np.arange(len(totals))].sum()
        return float(loss)

    def derivatives(w: Floats) -> Derivatives:
        root, is_same = np.hypot(1, w), is_own[classes]
        gradient, hessian = penalty * w / root, np.diag(penalty / root**3)
        for block in blocks:
            degrees = terms.degrees[:, block].astype(float)
            expected = degrees * p[classes, block]
            gradient += expected.sum(axis=1) - (degrees * (classes[:, None] == y[block])).sum(
                axis=1
            )
            hessian += is_same * (expected @ degrees.T) - expected @ expected.T
        return gradient, lambda movable: hessian[movable][:, movable]

    with np.errstate(under="ignore"):
        w = minimise(value, derivatives, terms.weights, is_rule, _TOLERANCE)
        loss = value(w) - penalty @ np.hypot(1, w)
        inverse = np.linalg.inv(derivatives(w)[1](np.arange(len(w))))
    return Fit(replace(terms, weights=w), p, float(loss), inverse.astype(float))
