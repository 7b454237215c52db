"""Least squares under a fuzzy measure, as a regressor (extras `sklearn`, `fitting`)."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Final, Self

import numpy as np
from numpy.typing import ArrayLike

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import InputError, require, whole
from choquet_ref._core.extras import imports_of_extra
from choquet_ref._core.subsets import MobiusMeasure
from choquet_ref.encoding import is_rounding_noise
from choquet_ref.fitting.linear import scores
from choquet_ref.fitting.request import fit_measure
from choquet_ref.fitting.result import MeasureFit, value_array

with imports_of_extra("sklearn"):
    from sklearn.base import BaseEstimator, RegressorMixin
    from sklearn.utils.validation import check_is_fitted, validate_data

_SHRINKAGES: Final = (2.0**-3, 2.0**-7, 2.0**-11, 2.0**-15, 2.0**-19, 2.0**-23)
_WIDEST_GAP: Final = 1e-4  # of R², below the best that there is
_WIDEST_RATIO: Final = 1e7  # of the range of X to that of a column
_UNEVEN: Final = (
    "the columns of X are on scales too far apart to find the best fit; bring them to one "
    "scale, as MinMaxScaler or QuantileTransformer does"
)
_ALONE: Final = MobiusMeasure(1, ((0,),), (1.0,))


@dataclass(eq=False, repr=False)
class ChoquetRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Predicts `intercept_` + `slope_` · (the Choquet integral of a row under `measure_`).

    The columns must share one scale, on which more is better: no prediction falls as one rises.

    Args:
        k: the most columns in a subset that has a Möbius coefficient, or None for all.
        subsets: in place of k, the subsets that have one, by name or by index.
        rescale: whether to fit the intercept and a slope >= 0 too. Otherwise they are 0 and 1.

    Attributes:
        result_: what `fit_measure` gave, to print or save. It is None for a single column.
    """

    k: int | None = 2
    _: KW_ONLY
    subsets: Sequence[Sequence[int | str]] | None = None
    rescale: bool = True

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find the least squared error."""
        require(isinstance(self.rescale, bool | np.bool_), "rescale must be True or False")
        k = None if self.k is None or self.subsets is not None else whole("k", self.k, 1)
        given = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        x, target = value_array("X", given[0], 2), value_array("y", given[1], 1)
        names = getattr(self, "feature_names_in_", None)

        def best(values: Floats | None) -> MeasureFit | None:
            if x.shape[1] == 1:
                return None
            return fit_measure(x, values, k=k, subsets=self.subsets, criteria=names)

        intercept, slope = 0.0, 1.0
        if self.rescale:
            even = best(None)  # it also checks the subsets, in the user's own terms
            intercept, slope = _line(x, target, even.measure if even else _ALONE)
            self.result_ = best((target - intercept) / slope) if slope else even
            if slope and self.result_:
                _require_close(self.result_, target / slope)
        else:
            self.result_ = best(target)
        self.measure_ = self.result_.measure if self.result_ else _ALONE
        self.intercept_, self.slope_ = intercept, slope
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """The prediction for each row."""
        check_is_fitted(self, "measure_")
        x = value_array("X", validate_data(self, X, reset=False, dtype=np.float64), 2)
        return self.intercept_ + self.slope_ * scores(x, self.measure_)


def _line(x: Floats, y: Floats, family: MobiusMeasure) -> tuple[float, float]:
    """The a and b >= 0 of the least squares of y − a − b · C(x), over measures on these subsets.

    Add two criteria that are always −1 and 1. An integral over them all is a + b · C(x), for any
    |a| + b <= 1. If both get some weight, that bound is slack, and so the optimum is the free one.
    Otherwise y is shrunk further.
    """
    x_mean, y_mean, x_range, y_range = x.mean(), y.mean(), np.ptp(x), np.ptp(y)
    ends = zip(x.min(axis=0).tolist(), x.max(axis=0).tolist(), strict=True)
    ranges = [high - low for low, high in ends if not is_rounding_noise(low, high)]
    if not (y_range and ranges):
        return float(y_mean), 0.0
    # The shift and the shrinking below would round a much narrower column away.
    require(x_range <= _WIDEST_RATIO * min(ranges), _UNEVEN)
    n = family.n
    wider = np.hstack([(x - x_mean) / x_range, np.broadcast_to([-1.0, 1.0], (len(x), 2))])
    for shrinkage in _SHRINKAGES:
        unit = y_range / shrinkage
        found = fit_measure(wider, (y - y_mean) / unit, subsets=[*family.subsets, (n,), (n + 1,)])
        _require_close(found, y / unit)
        low, high = found.measure({n}), found.measure({n + 1})
        if min(low, high) > 1e-3:
            b = float(found.measure(set(range(n))))
            slope = b * unit / x_range if b > 1e-9 * shrinkage else 0.0
            return float(y_mean + (high - low) * unit - slope * x_mean), float(slope)
    raise InputError(_UNEVEN)


def _require_close(found: MeasureFit, y: Floats) -> None:
    """`fit_measure` bounds its gap by the scale of x, in which a shrunken y could be lost."""
    require(found.gap <= _WIDEST_GAP * len(y) * y.var(), _UNEVEN)
