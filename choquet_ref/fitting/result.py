"""A fitted measure, and what can be asked of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from itertools import combinations
from typing import Any, Final

import numpy as np
from numpy.typing import ArrayLike

from choquet_ref._core.arithmetic import ROUNDING
from choquet_ref._core.arrays import Floats, Ints, finite_array, require_cells
from choquet_ref._core.checks import InputError, require, sequence
from choquet_ref._core.subsets import MobiusMeasure
from choquet_ref._core.tables import aligned, text_table
from choquet_ref.datasets.columns import column_names
from choquet_ref.fitting.linear import difference_unit, index_row, membership, minima, scores
from choquet_ref.fitting.monotonicity import family
from choquet_ref.fitting.optimum import lowest_of, never_below
from choquet_ref.fitting.problem import LEAST_SQUARES, OBJECTIVES, VARIANCE
from choquet_ref.fitting.program import Program
from choquet_ref.fitting.scales import Scales, far_outside, marks
from choquet_ref.fitting.search import daqp_solver
from choquet_ref.indices import favor, pairwise_interactions, shapley, variance, veto

MAX_VALUE: Final = 1e100
MAX_COMPARED: Final = 100

_MOST_PAIRS_SHOWN: Final = 15


@dataclass(frozen=True)
class Broken:
    """A constraint that a relaxed fit does not meet."""

    argument: str  # of `fit_measure`
    position: int  # in that argument
    text: str
    shortfall: float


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
    scales: Scales = field(default=Scales())
    line: tuple[float, float] | None = None  # the intercept and the slope, if they were fitted
    broken: tuple[Broken, ...] = ()

    def __reduce__(self) -> tuple[Any, ...]:
        """Its file, and the program as plain arrays."""
        from choquet_ref.fitting.files import measure_from_json, measure_to_json  # imports this

        fitting = self._fitting
        if isinstance(fitting, Program):
            fitting = {f.name: getattr(fitting, f.name) for f in fields(fitting)[1:]}
        return measure_from_json, (measure_to_json(self),), {"_fitting": fitting}

    def __str__(self) -> str:
        return "\n\n".join(summary(self))


def score(found: MeasureFit, x: ArrayLike) -> Floats:
    """The score of each row of x: the Choquet integral of its marks, on the fitted line if any.

    The columns of a data frame are matched by name, and others by position. Values far outside
    the scales of the fit are refused.
    """
    integrals, (intercept, slope) = scores(_rows(found, x), found.measure), found.line or (0, 1)
    return intercept + slope * integrals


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


def summary(found: MeasureFit, *, details: bool = False) -> Iterator[str]:
    """The paragraphs of the report. The details are veto, favor, and the proof of the optimum."""
    m, names, scales = found.measure, found.criteria, found.scales
    indices = {"importance": shapley} | ({"veto": veto, "favor": favor} if details else {})
    columns = [[title, *(f"{float(v):z.3f}" for v in f(m))] for title, f in indices.items()]
    if scales.scale == "range" or -1 in scales.directions:
        ends = [pair[::way] for pair, way in zip(scales.ranges, scales.directions, strict=True)]
        columns += [["worst", *(f"{a:g}" for a, _ in ends)], ["best", *(f"{b:g}" for _, b in ends)]]
    yield "\n".join(aligned([*zip(["criterion", *names], *columns, strict=True)]))
    yield _interactions(m, names)
    if found.broken:
        rows = [(f"{each.shortfall:.3g}", each.text) for each in found.broken]
        title = "The constraints conflict. This measure violates them least, and breaks these:"
        yield text_table(title, [("short by", "constraint"), *rows], left=2)
    lines = [
        "The data leave the measure open: others fit them too."
        if found.is_open
        else "The data settle the measure: no other on these subsets fits them."
    ]
    if found.line:
        lines.append("A score is {:z.6g} + {:.6g} times the integral.".format(*found.line))
    elif found.objective == LEAST_SQUARES.name:
        lines.append("A score is the integral itself, with no line.")
    if details:
        title = OBJECTIVES[found.objective].title.capitalize()
        lines.append(
            f"{title} {found.optimum:.6g}, proved to be within {found.gap:.1g} of the best."
        )
    if details and found.objective != VARIANCE.name:
        lines.append(f"The measure's variance is {float(variance(m)):.3f}.")
    yield "\n".join(lines)


def _interactions(m: MobiusMeasure, names: Sequence[str]) -> str:
    index = pairwise_interactions(m)
    strength = {(i, j): round(float(index[i][j]), 3) for i, j in combinations(range(m.n), 2)}
    pairs = sorted(filter(strength.get, strength), key=lambda pair: -abs(strength[pair]))
    rows = [(f"{names[i]} and {names[j]}", f"{strength[i, j]:+.3f}") for i, j in pairs]
    if len(rows) > _MOST_PAIRS_SHOWN:
        rows[_MOST_PAIRS_SHOWN:] = [(f"and {len(rows) - _MOST_PAIRS_SHOWN} weaker pairs", "")]
    if not rows:
        return "No two criteria interact."
    return "\n".join(aligned([("pair", "interaction"), *rows]))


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
    """The marks of x."""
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
    if reason := far_outside(found.scales, rows, criteria):
        raise InputError(reason)
    return marks(found.scales, rows)


def _fitting_measures(found: MeasureFit) -> Program:
    fitting = require_fit(found)._fitting
    if isinstance(fitting, dict):  # from a pickle
        return Program(family(found.measure.n, found.measure.subsets), **fitting)
    if not isinstance(fitting, Program):
        raise InputError("a saved measure does not hold the data that this needs; fit it again")
    return fitting
