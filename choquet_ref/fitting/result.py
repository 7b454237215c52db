"""A fitted measure, and what can be asked of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from itertools import combinations
from typing import Any, Final

import numpy as np
from numpy.typing import ArrayLike

from choquet_ref._core.arithmetic import ROUNDING
from choquet_ref._core.arrays import Floats, Ints, finite_array, require_cells
from choquet_ref._core.checks import InputError, require, sequence
from choquet_ref._core.subsets import MobiusMeasure
from choquet_ref._core.text import printable
from choquet_ref.datasets.frames import column_names
from choquet_ref.fitting.linear import difference_unit, index_row, membership, minima, scores
from choquet_ref.fitting.monotonicity import family
from choquet_ref.fitting.optimum import lowest_of, never_below
from choquet_ref.fitting.problem import OBJECTIVES
from choquet_ref.fitting.program import Program
from choquet_ref.fitting.search import daqp_solver
from choquet_ref.indices import favor, pairwise_interactions, shapley, variance, veto

MAX_VALUE: Final = 1e100
MAX_COMPARED: Final = 100

_MOST_PAIRS_SHOWN: Final = 15


@dataclass(frozen=True)
class MeasureFit:
    """What `fit_measure` gives. `str()` of it shows importance and interaction by name."""

    measure: MobiusMeasure
    criteria: tuple[str, ...]
    objective: str
    optimum: float
    gap: float  # no measure that meets the constraints beats the optimum by more than this
    is_open: bool  # whether other measures fit the data too
    _fitting: Any = field(default=None, repr=False, compare=False)  # the Program of those

    def __reduce__(self) -> tuple[Any, ...]:
        """Its file, and the program as plain arrays."""
        from choquet_ref.fitting.files import measure_from_json, measure_to_json  # imports this

        fitting = self._fitting
        if isinstance(fitting, Program):
            fitting = {f.name: getattr(fitting, f.name) for f in fields(fitting)[1:]}
        return measure_from_json, (measure_to_json(self),), {"_fitting": fitting}

    def __str__(self) -> str:
        return summary(self)


def score(found: MeasureFit, x: ArrayLike) -> Floats:
    """The Choquet integral of each row of x under a fitted measure.

    The columns of a data frame are matched by name, and others by position.
    """
    return scores(_rows(found, x), found.measure)


def rank(found: MeasureFit, x: ArrayLike) -> Ints:
    """The place of each row by its `score`, from 1 for the highest.

    Scores that differ only by rounding share a place, as in 1, 2, 2, 4.
    """
    rows = _rows(found, x)
    values = scores(rows, found.measure)
    order = np.argsort(-values, kind="stable")
    allowed = 2 * float(ROUNDING) * difference_unit(rows[order[:-1]], rows[order[1:]])
    falls = -np.diff(values[order]) > allowed
    places = np.ones(len(rows), dtype=np.intp)
    places[order[1:]] = np.maximum.accumulate(np.where(falls, np.arange(2, len(rows) + 1), 1))
    return places


def shapley_ranges(found: MeasureFit) -> dict[str, tuple[float, float]]:
    """The least and greatest Shapley value of each criterion, over every measure that fits.

    A measure fits if it meets the constraints and, for least squares, has the least error.
    """
    lowest = lowest_of(_fitting_measures(found), daqp_solver())
    holds = membership(found.measure.n, found.measure.subsets)
    ranges = {}
    for i, name in enumerate(found.criteria):
        row = index_row(holds, (i,))
        ends = np.clip([row @ lowest(sign * row) for sign in (1, -1)], 0, 1)
        ranges[name] = (float(ends.min()), float(ends.max()))
    return ranges


def necessary_preferences(
    found: MeasureFit, x: ArrayLike, alternatives: Sequence[str] | None = None
) -> tuple[tuple[str | int, str | int], ...]:
    """The pairs (a, b) of rows of x for which every measure that fits scores a no lower than b.

    Rows are named by `alternatives`, or by a data frame's index of names, or else by position.
    """
    fitting, rows = _fitting_measures(found), _rows(found, x)
    require(
        1 <= len(rows) <= MAX_COMPARED,
        f"from 1 to {MAX_COMPARED} alternatives can be compared in pairs, not {len(rows):,}",
    )
    names: Sequence[str | int] = row_names(x, alternatives, len(rows)) or range(len(rows))
    pairs = never_below(fitting, rows, minima(rows, found.measure.subsets), daqp_solver())
    return tuple((names[i], names[j]) for i, j in pairs)


def summary(found: MeasureFit) -> str:
    m, names = found.measure, [printable(name) for name in found.criteria]
    width, index = max(map(len, [*names, "criterion"])), pairwise_interactions(m)
    lines = [
        f"{OBJECTIVES[found.objective].title.capitalize()} {found.optimum:.6g}, "
        f"proved to be within {found.gap:.1g} of the best.",
        "The data leave the measure open: others fit them too."
        if found.is_open
        else "The data settle the measure: no other on these subsets fits them.",
        "",
        f"{'criterion':{width}}  importance   veto  favor",
    ]
    for name, *values in zip(names, shapley(m), veto(m), favor(m), strict=True):
        lines.append("{:{}}  {:z10.3f}  {:z.3f}  {:z.3f}".format(name, width, *map(float, values)))
    strength = {(i, j): round(float(index[i][j]), 3) for i, j in combinations(range(m.n), 2)}
    pairs = sorted(filter(strength.get, strength), key=lambda pair: -abs(strength[pair]))
    lines += ["", "interaction  pair" if pairs else "No two criteria interact."]
    lines += [
        f"{strength[i, j]:+11.3f}  {names[i]} and {names[j]}" for i, j in pairs[:_MOST_PAIRS_SHOWN]
    ]
    if len(pairs) > _MOST_PAIRS_SHOWN:
        lines.append(f"{'':11}  and {len(pairs) - _MOST_PAIRS_SHOWN} weaker pairs")
    if found.objective != "variance":
        lines += ["", f"The measure's variance is {float(variance(m)):.3f}."]
    return "\n".join(lines)


def require_fit(found: object) -> MeasureFit:
    if isinstance(found, MeasureFit):
        return found
    raise InputError(f"found must be what fit_measure returns, not a {type(found).__name__}")


def value_array(name: str, values: Any, dimensions: int) -> Floats:
    array = finite_array(name, values, dimensions)
    require_cells(name, array, np.abs(array) <= MAX_VALUE, f"must be at most {MAX_VALUE} in size")
    return array


def row_names(x: Any, given: Sequence[str] | None, count: int) -> tuple[str, ...]:
    """The names of the alternatives: those given, or a data frame's, or none."""
    if given is None:
        index = getattr(x, "index", ()) if hasattr(x, "columns") else ()
        return tuple(index) if all(isinstance(name, str) for name in index) else ()
    names = sequence("alternatives", given)
    require(all(isinstance(name, str) for name in names), "alternatives must be names")
    require(len(names) == count, f"x has {count} rows, but there are {len(names)} alternatives")
    return tuple(map(str, names))


def _rows(found: MeasureFit, x: Any) -> Floats:
    criteria, names = require_fit(found).criteria, column_names(x)
    if names:
        for name in criteria:
            require(name in names, f"the measure needs the column {name!r}, which x does not have")
            require(names.count(name) == 1, f"x has more than one column named {name!r}")
        x = x[list(criteria)]
    rows = value_array("x", x, 2)
    require(
        rows.shape[1] == len(criteria),
        f"the measure has {len(criteria)} criteria, but a row has {rows.shape[1]} values",
    )
    return rows


def _fitting_measures(found: MeasureFit) -> Program:
    fitting = require_fit(found)._fitting
    if isinstance(fitting, dict):  # from a pickle
        return Program(family(found.measure.n, found.measure.subsets), **fitting)
    if not isinstance(fitting, Program):
        raise InputError("a saved measure does not hold the data that this needs; fit it again")
    return fitting
