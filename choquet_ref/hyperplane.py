"""The Choquet hyperplane and its distances: Fang et al. 2010, Sections 2 and 3.

Class A lies above the threshold B, and class A′ below it. With several classes, class 0 is lowest.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, pairwise
from typing import Final, NamedTuple

from choquet_ref._core.arithmetic import (
    Number,
    at_unit_scale,
    in_common_units,
    like,
    log_one_plus_exp,
    magnitude,
    scale_of,
    sqrt,
    sum_of,
)
from choquet_ref._core.checks import (
    InputError,
    number,
    numbers,
    positive,
    refusing_overflow,
    require,
    same_length,
    sequence,
    shown,
    whole,
)
from choquet_ref._core.subsets import Measure, MobiusMeasure, as_function
from choquet_ref.integrals import signed_choquet
from choquet_ref.measures import measure_norm
from choquet_ref.properties import signed_table

MAX_REGULAR_ELEMENTS: Final = 16
"""Past this n, normalising a Möbius measure bounds max |μ(A)| instead of searching every subset."""


class Hyperplane(NamedTuple):
    """The parameters of Equation 1, with one threshold between each two classes."""

    measure: Measure
    a: tuple[Number, ...]
    b: tuple[Number, ...]
    thresholds: tuple[Number, ...]


@refusing_overflow
def projection(
    x: Sequence[Number], measure: Measure, a: Sequence[Number], b: Sequence[Number]
) -> Number:
    """Section 2 (clause 7.7): ϒ = (c)∫ (a + b·f) dμ, where f is the row x."""
    f, a, b = numbers("x", x), numbers("a", a), numbers("b", b)
    same_length(x=f, a=a, b=b)
    return signed_choquet([a[i] + b[i] * f[i] for i in range(len(f))], measure)


@refusing_overflow
def signed_distance(projected: Number, threshold: Number, measure: Measure) -> Number:
    """Section 3 (clause 7.9): d = (ϒ − B) / ‖μ‖ for a point of A. A point of A′ has d′ = −d."""
    return (number("projected", projected) - number("threshold", threshold)) / _norm(measure)


@refusing_overflow
def total_distance(
    upper: Sequence[Number], lower: Sequence[Number], threshold: Number, measure: Measure
) -> Number:
    """Equation 2 (clause 7.10): D = (Σ (ϒ_j − B) − Σ (ϒ′_j − B)) / ‖μ‖.

    Args:
        upper: the projections ϒ_j of class A.
        lower: the projections ϒ′_j of class A′.
    """
    upper, lower, threshold = _sides(upper, lower, threshold)
    return (sum(y - threshold for y in upper) - sum(y - threshold for y in lower)) / _norm(measure)


def default_penalty(upper_count: int, lower_count: int) -> int:
    """Section 3 (clause 7.11): c = |l − l′| + 1, from the sizes of the two classes."""
    return abs(whole("upper_count", upper_count, 0) - whole("lower_count", lower_count, 0)) + 1


@refusing_overflow
def penalised_distance(
    upper: Sequence[Number],
    lower: Sequence[Number],
    threshold: Number,
    measure: Measure,
    penalty: Number,
) -> Number:
    """Equation 3 (clause 7.12): D_c = (Σ c_j (ϒ_j − B) − Σ c′_j (ϒ′_j − B)) / ‖μ‖.

    c_j is the penalty c for a point on the wrong side of B, and 1 otherwise.
    """
    upper, lower, threshold = _sides(upper, lower, threshold)
    return _penalised_sum(upper, lower, threshold, checked_penalty(penalty)) / _norm(measure)


def _penalised_sum(
    upper: Sequence[Number], lower: Sequence[Number], threshold: Number, c: Number
) -> Number:
    above = sum((c if y < threshold else 1) * (y - threshold) for y in upper)
    below = sum((c if y > threshold else 1) * (y - threshold) for y in lower)
    return above - below


@refusing_overflow
def multiclass_distance(
    projections: Sequence[Number],
    classes: Sequence[int],
    thresholds: Sequence[Number],
    measure: Measure,
    penalties: Sequence[Number],
) -> Number:
    """Clause 7.13: the sum of D_c over the thresholds, each with its own penalty.

    At threshold t, counted from 0, class A is all the classes above t and class A′ is the rest.
    """
    y, thresholds = numbers("projections", projections), ascending(thresholds)
    ranks = [whole("a class", k, 0, len(thresholds)) for k in sequence("classes", classes)]
    penalties = numbers("penalties", penalties)
    same_length(projections=y, classes=ranks)
    same_length(thresholds=thresholds, penalties=penalties)
    norm = _norm(measure)
    return sum(
        _penalised_sum(
            [y_j for y_j, k in zip(y, ranks, strict=True) if k > t],
            [y_j for y_j, k in zip(y, ranks, strict=True) if k <= t],
            thresholds[t],
            checked_penalty(penalties[t]),
        )
        / norm
        for t in range(len(thresholds))
    )


def in_upper_class(projected: Number, threshold: Number) -> bool:
    """Section 3 (clause 7.14): a point is in class A if ϒ >= B, and otherwise in A′."""
    return number("projected", projected) >= number("threshold", threshold)


def interval_class(projected: Number, thresholds: Sequence[Number]) -> int:
    """Section 3 (clause 7.15): the class i, from 0, with B_(i−1) <= ϒ < B_i."""
    return sum(in_upper_class(projected, threshold) for threshold in ascending(thresholds))


def normalised_hyperplane(
    measure: Measure, a: Sequence[Number], b: Sequence[Number], thresholds: Sequence[Number]
) -> Hyperplane:
    """The same classifier with max |μ(A)| = 1, min a_i = 0 and max |b_i| = 1.

    Section 2 (clause 7.16). Shifting a by s moves every projection by s·μ(N), and scaling a and b
    together, or μ, scales it. The thresholds follow.
    """
    a, b, thresholds = numbers("a", a), numbers("b", b), ascending(thresholds)
    same_length(a=a, b=b)
    shift, stretch = min(a), scale_of(b)
    mu, size = _regular(measure, len(a))
    moved = signed_choquet([shift] * len(a), measure)
    return Hyperplane(
        measure=mu,
        a=numbers("the normalised a", [(a_i - shift) / stretch for a_i in a]),
        b=tuple(b_i / stretch for b_i in b),
        thresholds=numbers(
            "the normalised thresholds", [(t - moved) / stretch / size for t in thresholds]
        ),
    )


@refusing_overflow
def centre_distance(upper: Sequence[Sequence[Number]], lower: Sequence[Sequence[Number]]) -> Number:
    """Section 4, step 7 (clause 7.17): d(A, A′), the Euclidean distance between the mean rows."""
    upper, lower = _rows("upper", upper), _rows("lower", lower)
    same_length(upper=upper[0], lower=lower[0])
    rows = _squarable((*upper, *lower))
    line = _difference(_centre(rows[: len(upper)]), _centre(rows[len(upper) :]))
    return like(sqrt(_dot(line, line)), *upper[0], *lower[0])


def class_order(centres: Sequence[Sequence[Number]]) -> tuple[int, ...]:
    """Clause 7.18: the classes in their order along the line through the two farthest centres."""
    points = _rescaled(_squarable(_rows("centres", centres)))
    pairs = combinations(points, 2)
    lines = (_difference(second, first) for first, second in pairs)
    longest = max(lines, key=lambda line: _dot(line, line), default=points[0])
    return tuple(sorted(range(len(points)), key=lambda k: _dot(points[k], longest)))


@refusing_overflow
def logistic_loss(
    projections: Sequence[Number],
    classes: Sequence[int],
    thresholds: Sequence[Number],
    scale: Number,
) -> Number:
    """How improbable the rows' sides of the thresholds are, if the log odds are s·(ϒ − B).

    Clause 7.19: Σ ln(1 + exp(−y·s·(ϒ − B))) over the rows and thresholds, where y is 1 if the row's
    class lies above B, and otherwise −1.
    """
    projected, B = numbers("projections", projections), ascending(thresholds)
    s = positive("scale", scale)
    ranks = [whole("a class", k, 0, len(B)) for k in sequence("classes", classes)]
    same_length(projections=projected, classes=ranks)
    losses = [
        log_one_plus_exp(-(1 if k > t else -1) * s * (value - B[t]))
        for value, k in zip(projected, ranks, strict=True)
        for t in range(len(B))
    ]
    return number("the loss", sum_of(losses))


def ascending(thresholds: Sequence[Number]) -> tuple[Number, ...]:
    checked = numbers("thresholds", thresholds)
    for low, high in pairwise(checked):
        if low > high:
            raise InputError(f"thresholds must ascend, but {shown(low)} comes before {shown(high)}")
    return checked


def checked_penalty(penalty: Number) -> Number:
    c = number("penalty", penalty)
    if c < 1:
        raise InputError(f"penalty must be at least 1, not {shown(c)}")
    return c


def _norm(measure: Measure) -> Number:
    norm = measure_norm(measure)
    require(norm > 0, "the measure is 0 on every set, so no distance is defined")
    return norm


def _sides(
    upper: Sequence[Number], lower: Sequence[Number], threshold: Number
) -> tuple[tuple[Number, ...], tuple[Number, ...], Number]:
    return (
        numbers("upper", upper, allow_empty=True),
        numbers("lower", lower, allow_empty=True),
        number("threshold", threshold),
    )


def _regular(measure: Measure, n: int) -> tuple[Measure, Number]:
    """μ divided by its largest magnitude, and that divisor."""
    function = as_function(measure, n)
    if not isinstance(measure, MobiusMeasure):
        table = signed_table(function if callable(measure) else measure)
        return at_unit_scale(table), scale_of(table)
    m = measure.coefficients
    if n <= MAX_REGULAR_ELEMENTS:
        size = max(map(magnitude, signed_table(measure)))
    else:
        size = max(sum(v for v in m if v > 0), -sum(v for v in m if v < 0))
    size = size or like(1, m[0])
    return replace(measure, coefficients=tuple(v / size for v in m)), size


def _rows(name: str, rows: Sequence[Sequence[Number]]) -> tuple[tuple[Number, ...], ...]:
    checked = tuple(numbers(f"{name}[{j}]", row) for j, row in enumerate(sequence(name, rows)))
    require(len(set(map(len, checked))) == 1, f"{name} needs one or more rows, all of one length")
    return checked


def _squarable(rows: Sequence[Sequence[Number]]) -> Sequence[Sequence[Number]]:
    """The rows, made exact if their products as floats could overflow or underflow."""
    if not any(isinstance(value, float) for row in rows for value in row):
        return rows
    if all(1e-135 < magnitude(value) < 1e150 for row in rows for value in row if value):
        return rows
    return [[Fraction(value) for value in row] for row in rows]


def _rescaled(rows: Sequence[Sequence[Number]]) -> Sequence[Sequence[Number]]:
    """The rows in one common unit, in which exact values are whole and so multiply sooner."""
    values, _ = in_common_units([value for row in rows for value in row])
    return [values[start : start + len(rows[0])] for start in range(0, len(values), len(rows[0]))]


def _centre(rows: Sequence[Sequence[Number]]) -> tuple[Number, ...]:
    return tuple(sum(column) / len(column) for column in zip(*rows, strict=True))


def _difference(p: Sequence[Number], q: Sequence[Number]) -> tuple[Number, ...]:
    return tuple(p_i - q_i for p_i, q_i in zip(p, q, strict=True))


def _dot(p: Sequence[Number], q: Sequence[Number]) -> Number:
    return sum(p_i * q_i for p_i, q_i in zip(p, q, strict=True))
