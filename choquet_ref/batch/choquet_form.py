"""The twin of `ChoquetLike`: many integrals at once, and class scores under one (clause 10.13).

As in `batch.frm`, `associations` is one class's association degrees, as rules by rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from choquet_ref._core.arithmetic import ROUNDING, Number
from choquet_ref._core.arrays import Floats, Ints, finite_array, require_cells
from choquet_ref._core.checks import InputError, require, whole
from choquet_ref._core.subsets import as_function
from choquet_ref.batch.integrals import along
from choquet_ref.batch.integrals import choquet as choquet_along
from choquet_ref.batch.norms import array_function
from choquet_ref.batch.user_functions import term_on_arrays
from choquet_ref.integrals import choquet
from choquet_ref.variants.integrals import ChoquetLike, Integral
from choquet_ref.variants.names import integral_form, integral_of, reasoning_integral
from choquet_ref.variants.user_functions import UserFunction

CHOQUET: Final = ChoquetLike(
    "choquet", term=lambda previous, value, m: (value - previous) * m, rises_with_m=True
)


@dataclass(frozen=True, eq=False)
class Levels:
    """The ascending values of many integrals, end to end. One with no value holds a single 0."""

    previous: Floats  # x_(i−1)
    value: Floats  # x_(i)
    share: Floats  # |A_(i)| / n
    counts: Ints  # the n of each integral

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.counts) - self.counts

    def totals(self, operation: np.ufunc, terms: Floats) -> Floats:
        """The sum or the maximum of each integral's terms."""
        return np.asarray(operation.reduceat(terms, self.starts))

    def values_of(self, integral: int) -> Floats:
        return self.value[self.starts[integral] :][: self.counts[integral]]

    def sizes(self) -> tuple[Ints, Ints]:
        """|A_(i)| and n at each level."""
        n = np.repeat(self.counts, self.counts)
        return np.rint(self.share * n).astype(np.intp), n


def integrate(x: ArrayLike, measure: Any, integral: str | Integral, axis: int = -1) -> Floats:
    """Any integral of x along one axis, which the result lacks.

    Args:
        x: an array with n values along `axis`.
        measure: a fuzzy measure on n elements, in any form.
        integral: a name such as `cc:minimum`, the result of `choquet_like`, or any function of
            (x, measure). The last is called for each row, with the measure as a function of a set.
    """
    function = integral_of(integral)
    if function is choquet:
        return choquet_along(x, measure, axis)
    x = finite_array("x", x)
    if isinstance(function, ChoquetLike):
        if function.needs_degrees:
            require_cells("x", x, x <= 1, "must be in [0, 1]")
        return along(partial(_of_columns, _on_arrays(function)), x, measure, axis)
    require(x.ndim > 0, "x must be an array, not a single number")
    x = np.moveaxis(x, whole("axis", axis, -x.ndim, x.ndim - 1), -1)
    m = as_function(measure, x.shape[-1])
    values = (function(tuple(row.tolist()), m) for row in x.reshape(-1, m.n))
    return np.fromiter(values, float).reshape(x.shape[:-1])


def array_integral(given: str | Integral) -> Integral:
    """The integral as the rule classifier uses it, ready for `soundness_degrees`."""
    integral = reasoning_integral(given)
    if not isinstance(integral, ChoquetLike):
        return integral
    on_arrays = _on_arrays(integral)
    if integral.minus:
        _require_dominance(on_arrays)
    return on_arrays


def gains_and_losses(integral: ChoquetLike, levels: Levels, m: Floats) -> tuple[Floats, Floats]:
    """The totals of `term` and of `minus` in each integral, given m(A_(i)) at each level."""
    arguments = (levels.previous, levels.value, m, *integral.functions)
    if isinstance(integral.term, UserFunction):
        gains = term_on_arrays(integral.term, levels.previous, levels.value, m)
        require(abs(gains).max(initial=0) < 1e290, f"the terms of {integral.kind} would overflow")
    else:
        gains = integral.term(*arguments)
    losses = integral.minus(*arguments) if integral.minus else None
    if integral.starts_bare:
        gains, starts = gains.copy(), levels.starts
        gains[starts] = levels.value[starts] + (0 if losses is None else losses[starts])
    totals = levels.totals(np.maximum if integral.takes_maximum else np.add, gains)
    return totals, np.zeros_like(totals) if losses is None else levels.totals(np.add, losses)


def level_scores(integral: ChoquetLike, levels: Levels, m: Floats) -> Floats:
    """Equation 7 for each integral of `levels`, and 0 where no rule fires."""
    if integral.is_users and not (real := levels.value > 0).all():
        # A user's term need not be 0, or even defined, on the 0 that stands for no rule.
        fires, scores = real[levels.starts], np.zeros(len(levels.counts))
        if fires.any():
            parts = (levels.previous[real], levels.value[real], levels.share[real])
            scores[fires] = level_scores(integral, Levels(*parts, levels.counts[fires]), m[real])
        return scores
    scores = _totals(integral, levels, m)
    if scores.min(initial=0) < -float(ROUNDING):
        worst = int(scores.argmin())
        raise negative_score(integral.kind, scores[worst], levels.values_of(worst).tolist())
    return np.maximum(scores, 0)


def negative_score(name: str, score: Number, x: Sequence[Number]) -> InputError:
    return InputError(f"{name} gave {score} for x = {list(x)}; a class's score cannot be negative")


def fired_levels(associations: Floats, *, settles: bool = True) -> Levels:
    """The levels of each row's positive degrees. If `settles`, those within rounding are equal."""
    if not len(associations):
        associations = np.zeros((1, associations.shape[1]))
    ascending = np.sort(np.ascontiguousarray(associations.T), axis=1)
    kept = kept_levels(ascending)
    value, counts = ascending[kept], kept.sum(axis=1)
    ends = np.cumsum(counts)
    previous = np.roll(value, 1)
    previous[ends - counts] = 0
    size = np.repeat(ends, counts) - np.arange(len(value))
    previous = settled(previous, value) if settles else previous
    return Levels(previous, value, size / np.repeat(counts, counts), counts)


def settled(previous: Floats, value: Floats) -> Floats:
    """x_(i−1) after clause 10.13: some functions jump at a step of 0, so rounding leaves none."""
    is_tied = value - previous <= value * float(ROUNDING)
    return np.where(is_tied, value, previous) if is_tied.any() else previous


def kept_levels(ascending: Floats) -> NDArray[np.bool_]:
    kept = ascending > 0
    kept[:, -1] = True
    return kept


def _on_arrays(integral: ChoquetLike) -> ChoquetLike:
    return replace(integral, functions=tuple(map(array_function, integral.functions)))


def _totals(integral: ChoquetLike, levels: Levels, m: Floats) -> Floats:
    gains, losses = gains_and_losses(integral, levels, m)
    return np.minimum(gains - losses, 1) if integral.is_capped else gains - losses


def _of_columns(integral: ChoquetLike, ascending: Floats, m: Floats) -> Floats:
    """For x_(i) and m(A_(i)) as i by rows."""
    n, rows = ascending.shape
    previous = np.vstack([np.zeros(rows), ascending[:-1]])
    m = np.vstack([np.ones(rows), np.clip(m[1:], 0, 1)])
    share = np.tile(np.arange(n, 0, -1) / n, rows)
    levels = Levels(previous.T.ravel(), ascending.T.ravel(), share, np.full(rows, n))
    return _totals(integral, levels, m.T.ravel())


def _require_dominance(integral: ChoquetLike) -> None:
    """Refuse functions that are seen, on a grid, to give negative terms and so negative scores."""
    assert integral.minus is not None
    x, m = np.meshgrid(np.linspace(0, 1, 65), np.linspace(0, 1, 65))
    gains, losses = (f(x, x, m, *integral.functions) for f in (integral.term, integral.minus))
    require(
        (gains >= np.maximum.accumulate(losses, axis=1) - float(ROUNDING)).all(),
        f"integral {integral_form(integral)} needs F1(x, m) >= F2(x', m) whenever x >= x', "
        "or a class could get a negative score",
    )
