"""`fit_measure`: from what users give to a problem, and from its optimum to a result."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import one_of, require, same_length, sequence, whole
from choquet_ref._core.subsets import Measure, MobiusMeasure, Subsets, checked_subsets
from choquet_ref.datasets.columns import column_names
from choquet_ref.datasets.directions import directions_of
from choquet_ref.datasets.ids import holds_ids
from choquet_ref.datasets.statements import Names, Statements, constraint_text, constraints_of
from choquet_ref.fitting.conflicts import Trial, conflict_error
from choquet_ref.fitting.line import is_plainly_apart, needs_line
from choquet_ref.fitting.monotonicity import MAX_CRITERIA, MAX_UNKNOWNS, family, subsets_up_to
from choquet_ref.fitting.optimum import broken_constraints, fitting_measures, least_squares
from choquet_ref.fitting.problem import OBJECTIVES, Problem, as_mobius, require_needs
from choquet_ref.fitting.result import Broken, MeasureFit, row_names, value_array
from choquet_ref.fitting.scales import Scales, marks, scales_of
from choquet_ref.fitting.search import daqp_solver
from choquet_ref.fitting.solving import question_directions, question_fit, solved


def fit_measure(
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    scale: str | None = None,
    minimise: Sequence[str | int] = (),
    rescale: bool | None = None,
    relax: bool = False,
    objective: str | None = None,
    k: int | None = None,
    subsets: Sequence[Sequence[int | str]] | None = None,
    target: Measure | MeasureFit | None = None,
    preferences: Statements = (),
    indifferences: Statements = (),
    shapley_order: Statements = (),
    shapley_equal: Statements = (),
    shapley_between: Statements = (),
    interaction_order: Statements = (),
    interaction_equal: Statements = (),
    interaction_between: Statements = (),
    criteria: Sequence[str] | None = None,
    alternatives: Sequence[str] | None = None,
) -> MeasureFit:
    """The fuzzy measure that best fits scores or preferences, checked to be valid and optimal.

    Alternatives and criteria are given by name, or by index from 0. A threshold on scores is in the
    units of `score`. An order with no threshold is strict: it asks for a thousandth of the range of
    the marks, or of y if there is a line, or for 0.001 of an index. An equality with none is exact.

    Args:
        x: one row per alternative, one column per criterion.
        y: the score of each row, for least squares.
        scale: "range" maps each criterion's range to [0, 1], and "none" takes the values as they
            are. The default is "none", but it refuses criteria on plainly different scales.
        minimise: the criteria of which less is better.
        rescale: whether y is a rising line of the integral, which is fitted too. By default it is
            under "range", and where the scores are plainly not on the criteria's scale.
        relax: whether constraints that conflict give the measure that violates them least, in
            place of a `ConflictError`.
        objective: "least_squares", "variance", "margin" or "nearest". By default it is the first
            if y is given, the last if a target is, and otherwise "variance".
        k: the most criteria in a subset that has a Möbius coefficient; by default all.
        subsets: in place of k, the subsets that have one.
        target: the measure to be nearest to. A fitted one gives the default scale and minimise.
        preferences: each (a, b, δ) asks C(a) − C(b) >= δ.
        indifferences: each (a, b, δ) asks |C(a) − C(b)| <= δ.
        shapley_order: each (i, j, δ) asks φ_i − φ_j >= δ.
        shapley_equal: each (i, j, δ) asks |φ_i − φ_j| <= δ.
        shapley_between: each (i, low, high) bounds φ_i. A bound may be None.
        interaction_order: each (i, j, k, l, δ) asks I_ij − I_kl >= δ.
        interaction_equal: each (i, j, k, l, δ) asks |I_ij − I_kl| <= δ.
        interaction_between: each (i, j, low, high) bounds I_ij.
        criteria: the columns' names; by default those of a data frame, else x1, x2, …
        alternatives: the rows' names; by default the index of a data frame, if that is text.
    """
    usual = "least_squares" if y is not None else "variance" if target is None else "nearest"
    goal = OBJECTIVES[one_of("objective", usual if objective is None else objective, OBJECTIVES)]
    if x is None and criteria is None and isinstance(target, MeasureFit):
        criteria = target.criteria
    values, columns = _table(x, criteria, target)
    nearest_to = _target(target, columns)
    scales = _scales(values, columns, scale, minimise, target)
    rows = marks(scales, values)
    names = row_names(x, alternatives, len(rows))
    criterion = Names("criterion", columns)
    alternative = Names("alternative", names or [None] * len(rows), _ambiguity(x, names))
    flat = {i for i, (a, b) in enumerate(scales.ranges) if a == b and scales.scale == "range"}
    measures = family(len(columns), tuple(filter(flat.isdisjoint, _subsets(k, subsets, criterion))))
    require(measures.subsets, "every row is the same in the criteria that may have a weight")
    given: tuple[Statements, ...] = (preferences, indifferences, shapley_order, shapley_equal)
    given += (shapley_between, interaction_order, interaction_equal, interaction_between)
    stated = partial(constraints_of, given, alternative, criterion)
    places, constraints = stated(rows)
    problem = Problem(rows, measures, constraints, _scores(y, x, rows), nearest_to, frozenset(flat))
    require_needs(problem, goal)
    require(rescale in (None, False) or y is not None, "rescale needs the scores")
    require(rescale in (None, True, False), "rescale must be True, False or None")
    require(relax in (True, False), "relax must be True or False")
    require(
        not relax or goal is not OBJECTIVES["margin"],
        "a conflict has no margin; relax another objective",
    )
    question_directions(problem, columns, scales.directions)

    solver, plain = daqp_solver(), None
    if rescale is None and problem.y is not None:
        rescale = scales.scale == "range" or is_plainly_apart(rows, problem.y)
        if not rescale:
            plain = least_squares(rows, problem.y, measures.subsets)
            rescale = needs_line(replace(problem, constraints=()), plain.value, solver)
    if rescale and problem.y is not None:
        problem = replace(problem, constraints=stated(problem.y)[1])
    posed, line, best = (
        (problem, None, plain)
        if plain and not (rescale or places)
        else solved(problem, goal, solver, has_line=bool(rescale), relax=relax)
    )
    if isinstance(best, Trial):
        raise conflict_error(posed, best, places, names, columns, solver)
    if problem.y is not None:
        question_fit(problem.y, best.value, len(columns), has_line=bool(line))
    fitting = fitting_measures(best, solver, optimal_only=y is not None)
    broken = tuple(
        Broken(*places[i], constraint_text(posed.constraints[i], names, columns), shortfall)
        for i, shortfall in (broken_constraints(posed, best.measure) if relax else ())
    )
    return MeasureFit(
        *(best.measure, columns, goal.name, best.value, best.gap, fitting.basis.size > 0, fitting),
        scales=scales,
        line=(line.intercept, line.slope) if line else None,
        broken=broken,
    )


def _scales(
    x: Floats,
    criteria: tuple[str, ...],
    scale: str | None,
    minimise: Sequence[str | int],
    target: Any,
) -> Scales:
    """A measure means something only with its scales, so a fitted target lends its own."""
    directions = directions_of(criteria, minimise)
    if isinstance(target, MeasureFit) and target.scales.ranges:
        order = [target.criteria.index(name) for name in criteria]
        if -1 not in directions:
            directions = tuple(target.scales.directions[i] for i in order)
        x = x if len(x) else np.transpose(target.scales.ranges)[:, order]
        scale = scale or ("range" if target.scales.scale == "range" else None)
    return scales_of(x, criteria, scale, directions)


def _table(x: Any, criteria: Any, target: Any) -> tuple[Floats, tuple[str, ...]]:
    """The rows, and the names of their columns."""
    own = column_names(x)
    names = own if criteria is None else sequence("criteria", criteria)
    require(all(isinstance(name, str) for name in names), "criteria must be names")
    for name, count in Counter(names).items():
        require(count == 1, f"more than one criterion is named {name!r}")
        require(not own or name in own, f"x has no column {name!r}")
    if x is None:
        require(names or target is not None, "give x, or the names of the criteria")
        rows = np.zeros((0, len(names) or as_mobius(target).n))
    else:
        rows = value_array("x", x[list(names)] if own and names != own else x, 2)
        require(len(rows), "x needs at least one row")
    n = whole("the number of criteria", rows.shape[1], 2, MAX_CRITERIA)
    require(len(names) in (0, n), f"x has {n} columns, but there are {len(names)} criteria")
    for name, column in zip(own if criteria is None else (), rows.T, strict=False):
        require(
            not holds_ids(name, column),
            f"{name!r} seems only to number the rows; drop it, or list the criteria",
        )
    return rows, tuple(map(str, names)) or tuple(f"x{i + 1}" for i in range(n))


def _ambiguity(x: Any, names: Sequence[str]) -> str:
    index = getattr(x, "index", None) if hasattr(x, "columns") and not names else None
    if index is None or index.dtype.kind not in "iu" or np.array_equal(index, range(len(index))):
        return ""
    return (
        "a number could be a row's position or its label in the frame's index; "
        "name the rows with text, or pass x.reset_index(drop=True)"
    )


def _subsets(k: Any, subsets: Any, criterion: Names) -> Subsets:
    n = len(criterion.names)
    if subsets is None:
        return subsets_up_to(n, n if k is None else whole("k", k, 1))
    require(k is None, "give k or subsets, not both")
    listed = sequence("subsets", subsets)
    whole("the number of subsets", len(listed), 1, MAX_UNKNOWNS)
    each = (sorted(s, key=str) if isinstance(s, set | frozenset) else s for s in listed)
    return checked_subsets(n, [map(criterion.index, sequence("a subset", s)) for s in each])


def _scores(y: Any, x: Any, rows: Floats) -> Floats | None:
    if y is None:
        return None
    is_column = getattr(y, "shape", ())[1:] == (1,)
    scores = value_array("y", y, 1 + is_column).ravel()
    require(len(rows), "scores need the rows x that they belong to")
    same_length(x=rows, y=scores)
    if hasattr(x, "columns") and hasattr(y, "iloc") and not x.index.equals(y.index):
        require(
            set(x.index) != set(y.index),
            "y lists the rows of x in another order; pass y.loc[x.index], or y.to_numpy()",
        )
    return scores


def _target(target: Any, criteria: tuple[str, ...]) -> MobiusMeasure | None:
    if target is None:
        return None
    m = as_mobius(target.measure if isinstance(target, MeasureFit) else target)
    subsets = m.subsets
    if isinstance(target, MeasureFit):
        odd = sorted({*criteria} ^ {*target.criteria})
        require(not odd, f"x and the target need the same criteria, but only one has {odd}")
        subsets = tuple(tuple(criteria.index(target.criteria[i]) for i in s) for s in subsets)
    require(m.n == len(criteria), f"the target is over {m.n} criteria, not {len(criteria)}")
    return MobiusMeasure(m.n, subsets, tuple(value_array("target", m.coefficients, 1).tolist()))
