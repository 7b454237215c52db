"""Twins of `frm` and `scores` for many rows. Callers have checked the arguments.

`associations` is always one class's association degrees, as an array of rules by rows.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Final

import numpy as np
from numpy.typing import NDArray

from choquet_ref._core.arithmetic import ROUNDING, Number
from choquet_ref._core.arrays import Floats, Ints
from choquet_ref._core.subsets import Measure
from choquet_ref.batch import choquet_form
from choquet_ref.batch.choquet_form import Levels
from choquet_ref.integrals import choquet
from choquet_ref.variants.integrals import ChoquetLike, Integral
from choquet_ref.variants.methods import AC, CARD, CARD_GA, DIRAC, MAX, OWA, WMEAN, Method
from choquet_ref.variants.user_functions import name_of


def fired_descending(associations: Floats) -> tuple[Floats, Ints]:
    """Each row's positive degrees from the largest down, padded with 0, and how many there are."""
    rows = np.array(associations.T, order="C")
    rows.sort(axis=1)
    fired = np.count_nonzero(rows, axis=1)
    return rows[:, ::-1][:, : fired.max(initial=1)], fired


def soundness_degrees(
    associations: Floats, method: Method, q: float, weights: Floats, integral: Integral
) -> Floats:
    """Equations 4 and 7: the class's score in each row. `integral` is from `array_integral`.

    What has no faster form here is computed by its definition, a row at a time.
    """
    if not len(associations):
        return np.zeros(associations.shape[1])
    if integral is choquet and method in _CLOSED_FORMS:
        return _CLOSED_FORMS[method](associations, q, weights)
    if isinstance(integral, ChoquetLike) and method in _LEVEL_MEASURES:
        levels = choquet_form.fired_levels(associations)
        m = _LEVEL_MEASURES[method](levels, associations, q, weights)
        return choquet_form.level_scores(integral, levels, m)
    aggregation = method.aggregation_for(q, weights.tolist(), partial(_score, integral))
    fired = (tuple(b for b in row if b > 0) for row in associations.T.tolist())
    return np.array([aggregation(b) if b else 0 for b in fired], dtype=float)


def _score(integral: Integral, x: Sequence[Number], measure: Measure) -> Number:
    score = integral(x, measure)
    if score < -ROUNDING:
        raise choquet_form.negative_score(name_of(integral), score, x)
    return max(score, 0)


def _mean(associations: Floats, *_: object) -> Floats:
    return np.asarray(associations.sum(axis=0) / np.maximum((associations > 0).sum(axis=0), 1))


def _median(associations: Floats, *_: object) -> Floats:
    b, fired = fired_descending(associations)
    return np.asarray(b[np.arange(len(b)), (np.maximum(fired, 1) - 1) // 2])


def _weighted_mean(associations: Floats, q: float, weights: Floats) -> Floats:
    place = np.maximum(np.cumsum(associations > 0, axis=0) - 1, 0)
    return np.asarray((associations * weights[place]).sum(axis=0) / np.cumsum(weights)[place[-1]])


def _owa(associations: Floats, q: float, weights: Floats) -> Floats:
    b, fired = fired_descending(associations)
    totals = np.cumsum(weights)[np.maximum(fired, 1) - 1]
    return np.asarray((b * weights[: b.shape[1]]).sum(axis=1) / totals)


def _power_choquet(associations: Floats, q: float, weights: Floats) -> Floats:
    b, fired = fired_descending(associations)
    counts, count_of_row = np.unique(np.maximum(fired, 1), return_inverse=True)
    measure = np.minimum(np.arange(1, b.shape[1] + 1) / counts[:, None], 1) ** q
    steps = b.copy()  # x_(i) − x_(i−1); column j belongs to the set of j + 1 rules
    steps[:, :-1] -= b[:, 1:]
    return np.asarray((steps * measure[count_of_row]).sum(axis=1))


def _median_measure(levels: Levels, *_: object) -> Floats:
    size, n = levels.sizes()
    return (size > (n - 1) // 2).astype(np.float64)


def _owa_measure(levels: Levels, associations: Floats, q: float, weights: Floats) -> Floats:
    size, n = levels.sizes()
    return np.asarray(np.cumsum(weights)[size - 1] / np.cumsum(weights)[n - 1])


def _weighted_measure(levels: Levels, associations: Floats, q: float, weights: Floats) -> Floats:
    """The j-th rule that fires has the j-th weight."""
    rows = associations.T
    place = np.maximum(np.cumsum(rows > 0, axis=1) - 1, 0)
    order = np.argsort(rows, axis=1, kind="stable")
    kept = choquet_form.kept_levels(np.take_along_axis(rows, order, axis=1))
    w = np.take_along_axis(weights[place], order, axis=1) * kept
    upper_sums = np.cumsum(w[:, ::-1], axis=1)[:, ::-1]
    return np.asarray((upper_sums / upper_sums[:, :1])[kept])


_CLOSED_FORMS: Final[Mapping[Method, Callable[..., Floats]]] = {
    MAX: lambda associations, *_: associations.max(axis=0),
    AC: lambda associations, *_: associations.sum(axis=0),
    CARD: _mean,
    DIRAC: _median,
    WMEAN: _weighted_mean,
    OWA: _owa,
    CARD_GA: _power_choquet,
}
"""The score under Choquet's own integral, from the associations, q and the weights."""

_LEVEL_MEASURES: Final[Mapping[Method, Callable[..., Floats]]] = {
    CARD: lambda levels, *_: levels.share,
    DIRAC: _median_measure,
    WMEAN: _weighted_measure,
    OWA: _owa_measure,
    CARD_GA: lambda levels, associations, q, *_: levels.share**q,
}
"""m(A_(i)) at each level, for any other integral."""


def winning_classes(scores: Floats) -> Ints:
    """Equation 5 over the last axis, with −1 where every score is 0."""
    best = scores.max(axis=-1, keepdims=True)
    first = np.argmax(scores >= best * float(1 - ROUNDING), axis=-1)
    return np.where(best[..., 0] > 0, first, -1)


def class_auc(scores: Floats, is_positive: NDArray[np.bool_]) -> Fraction | None:
    """Clause 12.12, by sorting the rows in place of listing their pairs."""
    own, others = scores[is_positive], scores[~is_positive]
    if not (len(own) and len(others)):
        return None
    others.sort()
    below, not_above = (np.searchsorted(others, own, side) for side in ("left", "right"))
    return Fraction(int(below.sum() + not_above.sum()), 2 * len(own) * len(others))
