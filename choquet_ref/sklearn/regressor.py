"""Least squares under a fuzzy measure, as a regressor (extras `sklearn`, `fitting`)."""

import warnings
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import imports_of_extra, whole
from choquet_ref._core.subsets import MobiusMeasure
from choquet_ref.datasets.directions import directions_of
from choquet_ref.datasets.notes import DataWarning
from choquet_ref.fitting.linear import scores
from choquet_ref.fitting.request import fit_measure
from choquet_ref.fitting.result import MeasureFit, value_array
from choquet_ref.fitting.scales import Scales, far_outside, marks
from choquet_ref.fitting.solving import NoRiseError

with imports_of_extra("sklearn"):
    from sklearn.base import BaseEstimator, RegressorMixin
    from sklearn.utils.validation import check_is_fitted, validate_data


@dataclass(eq=False, repr=False)
class ChoquetRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Predicts `intercept_` + `slope_` · (the Choquet integral of a row's marks under `measure_`).

    No prediction falls as a column improves.

    Args:
        k: the most columns in a subset that has a Möbius coefficient, or None for all.
        subsets: in place of k, the subsets that have one, by name or by index.
        rescale: whether to fit the intercept and a slope >= 0 too. Otherwise they are 0 and 1.
        scale: as in `fit_measure`; "range" is for columns in different units.
        minimise: the columns of which less is better, by name or by index.

    Attributes:
        result_: what `fit_measure` gave, to print or save. It is None for a single column, or if
            the slope is 0.
    """

    k: int | None = 2
    _: KW_ONLY
    subsets: Sequence[Sequence[int | str]] | None = None
    rescale: bool = True
    scale: str | None = None
    minimise: Sequence[str | int] = ()

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find the least squared error."""
        k = None if self.k is None or self.subsets is not None else whole("k", self.k, 1)
        least = 1 + (self.scale == "range")
        x, y = validate_data(self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=least)
        names, subsets, is_alone = self._names(), self.subsets, x.shape[1] == 1
        costs = np.flatnonzero(np.less(directions_of(names, self.minimise), 0)).tolist()
        if is_alone:  # a measure needs two criteria, so the second is a copy that has no weight
            x, names, k, subsets = x[:, [0, 0]], [*names, f"{names[0]} again"], None, [[0]]
            costs = [0, 1] if costs else []
        fit = partial(
            fit_measure, x, k=k, subsets=subsets, criteria=names, scale=self.scale, minimise=costs
        )
        self.result_: MeasureFit | None = None
        try:
            found = fit(y, rescale=self.rescale)
            self.intercept_, self.slope_ = found.line or (0.0, 1.0)
            self.result_ = None if is_alone else found
        except NoRiseError as error:
            warnings.warn(f"every prediction is the mean: {error}", DataWarning, stacklevel=2)
            found, self.intercept_, self.slope_ = fit(), float(np.asarray(y).mean()), 0.0
        n, m, scales = self.n_features_in_, found.measure, found.scales
        self.measure_ = MobiusMeasure(n, m.subsets, m.coefficients)
        self.scales_ = Scales(scales.scale, scales.ranges[:n], scales.directions[:n])
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """The prediction for each row. Values far outside the training ranges get a warning."""
        check_is_fitted(self, "measure_")
        x = value_array("X", validate_data(self, X, reset=False, dtype=np.float64), 2)
        scales = getattr(self, "scales_", Scales())  # an older pickle has none
        if reason := far_outside(scales, x, self._names()):
            warnings.warn(reason, DataWarning, stacklevel=2)
        return self.intercept_ + self.slope_ * scores(marks(scales, x), self.measure_)

    def _names(self) -> list[str]:
        numbered = (f"x{i + 1}" for i in range(self.n_features_in_))
        return list(getattr(self, "feature_names_in_", numbered))
