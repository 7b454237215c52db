"""Measures over classifiers, from their held-out probabilities, and fusion under them (12.16).

`probabilities` is always rows by classes by classifiers, and `y` each row's class as an index.
"""

from collections.abc import Sequence

import numpy as np

from choquet_ref._core.arithmetic import ROUNDING
from choquet_ref._core.arrays import Floats, Ints, require_cells
from choquet_ref._core.subsets import Measure, MobiusMeasure
from choquet_ref.batch.choquet_form import integrate
from choquet_ref.classifiers.prediction import shares
from choquet_ref.fitting.request import fit_measure
from choquet_ref.variants.choquet_form import Integral


def fused(probabilities: Floats, measures: Sequence[Measure], integral: str | Integral) -> Floats:
    """Each class's integral under its own measure, as a share of the row's total."""
    supports = np.column_stack(
        [integrate(probabilities[:, c], m, integral) for c, m in enumerate(measures)]
    )
    is_support = (supports >= -float(ROUNDING)) & (supports < np.inf)
    require_cells("the integral", supports, is_support, "must be finite and not negative")
    # A fitted measure's 0 may be rounded to just below it.
    return shares(supports.clip(0), if_all_zero=1 / len(measures))


def held_out_densities(probabilities: Floats, y: Ints, *, per_class: bool) -> Floats:
    """Classes by classifiers: each classifier's accuracy, or its F1 score in each class."""
    classes = np.arange(probabilities.shape[1])[:, None]
    is_said, is_true = probabilities.argmax(axis=1)[:, None] == classes, y[:, None, None] == classes
    hits = (is_said & is_true).sum(axis=0)
    if per_class:
        g = 2 * hits / np.maximum(is_said.sum(axis=0) + is_true.sum(axis=0), 1)
    else:
        g = np.tile(hits.sum(axis=0) / len(y), (len(classes), 1))
    # A λ-measure needs two positive densities, or one of 1.
    too_few = np.count_nonzero(g, axis=1) < 2
    g[too_few] = shares(g[too_few], if_all_zero=1 / g.shape[1])
    return np.asarray(g)


def fitted_measures(
    probabilities: Floats, y: Ints, k: int | None, *, per_class: bool
) -> tuple[MobiusMeasure, ...]:
    """For each class, the measure whose Choquet integral is nearest to 1 in its rows, else 0."""
    classes, n = map(int, probabilities.shape[1:])
    if n == 1:
        return (MobiusMeasure(1, ((0,),), (1.0,)),) * classes
    is_true = (y[:, None] == np.arange(classes)).astype(float)
    if not per_class:
        return (fit_measure(probabilities.reshape(-1, n), is_true.ravel(), k=k).measure,) * classes
    return tuple(
        fit_measure(probabilities[:, c], is_true[:, c], k=k).measure for c in range(classes)
    )
