"""`fit_measure`: from what users give to a problem, and from its optimum to a result."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import InputError, one_of, require, same_length, sequence, whole
from choquet_ref._core.subsets import Measure, MobiusMeasure, Subsets, checked_subsets
from choquet_ref.datasets.frames import column_names
from choquet_ref.datasets.notes import naming
from choquet_ref.datasets.statements import (
    FORMS,
    MAX_CONSTRAINTS,
    Names,
    Statements,
    constraint_of,
    places_of,
)
from choquet_ref.fitting.conflicts import Trial, conflict_error
from choquet_ref.fitting.monotonicity import (
    MAX_CRITERIA,
    MAX_TANGLED,
    MAX_UNKNOWNS,
    family,
    largest_k,
)
from choquet_ref.fitting.optimum import fitting_measures, optimum
from choquet_ref.fitting.problem import (
    LEAST_SQUARES,
    NEAREST,
    OBJECTIVES,
    VARIANCE,
    Objective,
    Problem,
    as_mobius,
    require_needs,
)
from choquet_ref.fitting.result import MeasureFit, row_names, value_array
from choquet_ref.fitting.search import daqp_solver
from choquet_ref.measures import k_additive_subsets


def fit_measure(
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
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

    Alternatives and criteria are given by name, or by index from 0. An order with no threshold is
    strict: it asks for a thousandth of the range of x, or for 0.001 of an index. An equality with
    none is exact. Raises `ConflictError` if no measure meets the constraints.

    Args:
        x: one row per alternative, one column per criterion, all on one scale.
        y: the score of each row, for least squares.
        objective: "least_squares", "variance", "margin" or "nearest". By default it is the first
            if y is given, the last if a target is, and otherwise "variance".
        k: the most criteria in a subset that has a Möbius coefficient; by default all.
        subsets: in place of k, the subsets that have one.
        target: the measure to be nearest to.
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
    goal = _objective(objective, y, target)
    if x is None and criteria is None and isinstance(target, MeasureFit):
        criteria = target.criteria
    rows, columns = _table(x, criteria, target)
    names = row_names(x, alternatives, len(rows))
    criterion = Names("criterion", len(columns), places_of(columns))
    alternative = Names("alternative", len(rows), places_of(names), _ambiguity(x, names))
    measures = family(len(columns), _subsets(k, subsets, criterion))
    given = (preferences, indifferences, shapley_order, shapley_equal, shapley_between)
    stated = _stated((*given, interaction_order, interaction_equal, interaction_between))
    score_range = (float(np.ptp(rows)) if rows.size else 0) or 1.0
    constraints = []
    for (argument, i), statement in stated.items():
        with naming(f"{argument}[{i}]"):
            form = FORMS[argument]
            constraints.append(constraint_of(form, statement, alternative, criterion, score_range))
    problem = Problem(
        rows, measures, tuple(constraints), _scores(y, x, rows), _target(target, columns)
    )
    require_needs(problem, goal)

    solver = daqp_solver()
    best = optimum(problem, goal, solver)
    if isinstance(best, Trial):
        raise conflict_error(problem, best, list(stated), names, columns, solver)
    fitting = fitting_measures(best, solver, optimal_only=goal is LEAST_SQUARES)
    is_open = fitting.basis.size > 0
    return MeasureFit(best.measure, columns, goal.name, best.value, best.gap, is_open, fitting)


def _objective(name: str | None, y: object, target: object) -> Objective:
    usual = LEAST_SQUARES if y is not None else VARIANCE if target is None else NEAREST
    return usual if name is None else OBJECTIVES[one_of("objective", name, OBJECTIVES)]


def _table(x: Any, criteria: Any, target: Any) -> tuple[Floats, tuple[str, ...]]:
    """The rows, and the names of their columns."""
    own = column_names(x)
    names = own if criteria is None else sequence("criteria", criteria)
    require(all(isinstance(name, str) for name in names), "criteria must be names")
    for name, place in places_of(names).items():
        require(place >= 0, f"more than one criterion is named {name!r}")
        require(not own or name in own, f"x has no column {name!r}")
    if x is None:
        require(names or target is not None, "give x, or the names of the criteria")
        rows = np.zeros((0, len(names) or _as_mobius(target).n))
    else:
        rows = value_array("x", x[list(names)] if own and names != own else x, 2)
        require(len(rows), "x needs at least one row")
    n = whole("the number of criteria", rows.shape[1], 2, MAX_CRITERIA)
    require(len(names) in (0, n), f"x has {n} columns, but there are {len(names)} criteria")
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
    n = criterion.count
    if subsets is None:
        k = n if k is None else min(whole("k", k, 1), n)
        if k > (most := largest_k(n)):
            raise InputError(
                f"k = {k} on {n} criteria is past the limits, which are {MAX_UNKNOWNS:,} "
                f"coefficients, and {MAX_TANGLED + 1} criteria for k above 2; "
                f"take k <= {most}, or list the subsets"
            )
        return k_additive_subsets(n, k)
    require(k is None, "give k or subsets, not both")
    listed = sequence("subsets", subsets)
    whole("the number of subsets", len(listed), 1, MAX_UNKNOWNS)
    each = (sorted(s, key=str) if isinstance(s, set | frozenset) else s for s in listed)
    return checked_subsets(n, [map(criterion.index, sequence("a subset", s)) for s in each])


def _stated(arguments: Sequence[Any]) -> Mapping[tuple[str, int], Any]:
    """Each constraint as it was given, by its argument and its place there."""
    listed = {name: sequence(name, given) for name, given in zip(FORMS, arguments, strict=True)}
    whole("the number of constraints", sum(map(len, listed.values())), 0, MAX_CONSTRAINTS)
    return {(name, i): item for name, items in listed.items() for i, item in enumerate(items)}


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
    m = _as_mobius(target)
    subsets = m.subsets
    if isinstance(target, MeasureFit):
        for name in target.criteria:
            require(name in criteria, f"the target has the criterion {name!r}, which x lacks")
        for name in criteria:
            require(name in target.criteria, f"the target lacks the criterion {name!r}")
        subsets = tuple(tuple(criteria.index(target.criteria[i]) for i in s) for s in subsets)
    require(m.n == len(criteria), f"the target is over {m.n} criteria, not {len(criteria)}")
    return MobiusMeasure(m.n, subsets, tuple(value_array("target", m.coefficients, 1).tolist()))


def _as_mobius(target: Any) -> MobiusMeasure:
    return as_mobius(target.measure if isinstance(target, MeasureFit) else target)
