"""Degrees too small for a double: t-norms on logarithms, and the way back (clause 13.6).

A product of 500 memberships can be 10^−4500. Such a rule still fires, and may decide the class.
"""

import math
from functools import partial
from typing import Final

import numpy as np

from choquet_ref import norms
from choquet_ref._core.arrays import Floats
from choquet_ref.batch.norms import array_function
from choquet_ref.batch.rules import ArrayTNorm, log_fold
from choquet_ref.norms import TNorm
from choquet_ref.variants.operators import Operator

DECADE: Final = math.log(10)
FLOOR: Final = -280 * DECADE
"""The logarithm of the least degree that is trusted to a double."""

_SMALL: Final = -150 * DECADE


def log_function(tnorm: TNorm) -> ArrayTNorm:
    """log T(a, b), as a function of log a and log b. Only a may be too small for a double."""
    if isinstance(tnorm, Operator) and tnorm.function is norms.product_tnorm:
        return np.add
    if isinstance(tnorm, Operator) and tnorm.function is norms.dombi_tnorm and tnorm.p:
        return partial(_log_dombi, float(tnorm.p))
    return partial(_log_proportional, array_function(tnorm))


def may_underflow(on_logs: ArrayTNorm, least: float, count: int, weight: float = 1.0) -> bool:
    """Whether `count` memberships of at least `least`, and a weight, can fall below the floor.

    A nilpotent t-norm, such as Łukasiewicz's, gives a true 0 long before that.
    """
    lowest = log_fold(on_logs, np.full((max(count, 1), 1), math.log(least)))[0]
    return bool(-np.inf < lowest + math.log(weight) < FLOOR or weight < 1e-200)


def squeezed(logs: Floats, ceiling: float, floor: float = FLOOR) -> Floats:
    """Logarithms squeezed towards [floor, ceiling]. They keep their order, and −∞ stays."""
    above, below = np.maximum(logs - ceiling, 0), np.maximum(floor - logs, 0)
    return np.asarray(np.clip(logs, floor, ceiling) + np.log1p(above) - np.log1p(below))


def _log_proportional(tnorm: ArrayTNorm, log_a: Floats, log_b: Floats) -> Floats:
    """For small a, T(a, b) is proportional to a. So a is raised, and the result lowered."""
    with np.errstate(divide="ignore"):
        raised = np.log(tnorm(np.exp(np.maximum(log_a, _SMALL)), np.exp(log_b)))
    return np.asarray(raised + np.minimum(log_a - _SMALL, 0))


def _log_dombi(p: float, log_a: Floats, log_b: Floats) -> Floats:
    """Dombi's t-norm is the p-norm of the odds against. For small p it is not proportional."""
    with np.errstate(all="ignore"):
        odds = [np.log(-np.expm1(log)) - log for log in (log_a, log_b)]
        apart = np.nan_to_num(np.abs(odds[0] - odds[1]), nan=np.inf, posinf=np.inf)
        norm = np.maximum(*odds) + np.log1p(np.exp(-p * apart)) / p
        return np.asarray(-np.logaddexp(0, norm))
