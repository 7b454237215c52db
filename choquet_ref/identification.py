"""What is asked of a fitted measure: objectives and constraints (chapter 15)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Final

from choquet_ref._core.arithmetic import Number
from choquet_ref._core.checks import number, numbers, one_of, require, same_length, sequence, whole
from choquet_ref._core.subsets import Measure, MobiusMeasure, as_function, element_count, tabulate
from choquet_ref.indices import mean_squared_gain, pairwise_interactions, shapley
from choquet_ref.integrals import mobius_choquet, signed_choquet
from choquet_ref.properties import signed_table

QUANTITIES: Final = {"score": 1, "shapley": 1, "interaction": 2}
"""What a constraint can be about, and how many indices pick one out."""


@dataclass(frozen=True)
class Constraint:
    """low <= q(first) − q(second) <= high, where None is no bound (clause 15.4).

    The quantity q is the "score" of an alternative, the "shapley" value of a criterion, or the
    "interaction" of two criteria. `first` and `second` hold their indices, and q(()) is 0.
    """

    quantity: str
    first: tuple[int, ...]
    second: tuple[int, ...]
    low: Number | None
    high: Number | None

    def __post_init__(self) -> None:
        # Whether `second` is empty is asked by its truth, and the array [0] is false.
        object.__setattr__(self, "first", sequence("first", self.first))
        object.__setattr__(self, "second", sequence("second", self.second))


def squared_error(x: Sequence[Sequence[Number]], y: Sequence[Number], measure: Measure) -> Number:
    """How far the integrals of the rows are from their scores.

    Clause 15.1: Σ (C(x_r) − y_r)² over the rows r.
    """
    x, y, integral = sequence("x", x), numbers("y", y), _integral_under(measure)
    same_length(x=x, y=y)
    errors = [integral(x_r) - y_r for x_r, y_r in zip(x, y, strict=True)]
    return number("the squared error", sum(error * error for error in errors))


def preference_margin(
    x: Sequence[Sequence[Number]], preferences: Sequence[tuple[int, int, Number]], measure: Measure
) -> Number:
    """The least amount by which a preference (i, j, δ) is exceeded.

    Clause 15.2: min (C(x_i) − C(x_j) − δ) over the preferences.
    """
    score, preferences = _score_of(x, measure), sequence("preferences", preferences)
    require(preferences, "a margin needs at least one preference")
    margins = [score(i) - score(j) - number("a threshold", delta) for i, j, delta in preferences]
    return number("the margin", min(margins))


def squared_distance(measure: Measure, other: Measure) -> Number:
    """How differently two measures weigh the inputs, on average over their orders.

    Clause 15.3: V(m − m'), where V is the mean squared gain of clause 15.7.
    """
    if isinstance(measure, MobiusMeasure) and isinstance(other, MobiusMeasure):
        require(measure.n == other.n, f"the measures are over {measure.n} and {other.n} elements")
        a, b = dict(measure.terms), dict(other.terms)
        difference = {s: a.get(s, 0) - b.get(s, 0) for s in a | b}
        return mean_squared_gain(MobiusMeasure(measure.n, (*difference,), (*difference.values(),)))
    m, m_other = signed_table(measure), signed_table(other)
    same_length(measure=m, other=m_other)
    return mean_squared_gain([p - q for p, q in zip(m, m_other, strict=True)])


def shortfalls(
    x: Sequence[Sequence[Number]], constraints: Sequence[Constraint], measure: Measure
) -> tuple[Number, ...]:
    """How far the measure is from meeting each constraint, which is 0 if it does.

    Clause 15.4: max(0, low − d, d − high), where d = q(first) − q(second).
    """
    missed = [
        max(0, 0 if c.low is None else c.low - d, 0 if c.high is None else d - c.high)
        for c, d in zip(constraints, differences(x, constraints, measure), strict=True)
    ]
    return numbers("the shortfalls", missed, allow_empty=True)


def differences(
    x: Sequence[Sequence[Number]], constraints: Sequence[Constraint], measure: Measure
) -> list[Number]:
    """q(first) − q(second), for each constraint."""
    n = measure.n if isinstance(measure, MobiusMeasure) else element_count(len(tabulate(measure)))
    for c in sequence("constraints", constraints):
        require_constraint(c, len(x), n)
    phi, index = cache(lambda: shapley(measure)), cache(lambda: pairwise_interactions(measure))
    q: dict[str, Callable[..., Number]] = {
        "score": _score_of(x, measure),
        "shapley": lambda i: phi()[i],
        "interaction": lambda i, j: index()[i][j],
    }
    return [
        q[c.quantity](*c.first) - (q[c.quantity](*c.second) if c.second else 0) for c in constraints
    ]


def require_constraint(c: Constraint, alternatives: int, n: int) -> None:
    """Refuse a constraint that clause 15.4 gives no meaning."""
    require(isinstance(c, Constraint), f"a constraint must be a Constraint, not {type(c).__name__}")
    size = QUANTITIES[one_of("the quantity", c.quantity, QUANTITIES)]
    for indices in (c.first, c.second) if c.second else (c.first,):
        require(
            len(indices) == len(set(indices)) == size,
            f"the {c.quantity} needs {'two different criteria' if size == 2 else 'one index'}",
        )
        for i in indices:
            whole("an index", i, 0, (alternatives if c.quantity == "score" else n) - 1)
    ends = [number("a bound", end) for end in (c.low, c.high) if end is not None]
    require(ends, "a constraint needs a low or a high bound")
    require(ends[0] <= ends[-1], "the low bound must not be above the high one")


def _score_of(x: Sequence[Sequence[Number]], measure: Measure) -> Callable[[int], Number]:
    rows, integral = sequence("x", x), _integral_under(measure)
    return cache(lambda i: integral(rows[whole("an alternative", i, 0, len(rows) - 1)]))


def _integral_under(measure: Measure) -> Callable[[Sequence[Number]], Number]:
    """C of clause 7.5, which clause 10.3 gives in fewer steps from Möbius coefficients."""
    if isinstance(measure, MobiusMeasure):
        return lambda x: mobius_choquet(x, measure)
    if not callable(measure):  # a table is checked once, not for each row
        table = signed_table(measure)
        measure = as_function(table, element_count(len(table)))
    return lambda x: signed_choquet(x, measure)
