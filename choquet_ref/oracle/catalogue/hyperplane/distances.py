"""Clauses 7.9 to 7.13: the signed distances that the 2010 paper maximises."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, Final

from choquet_ref._core.arithmetic import Number, magnitude, sum_of
from choquet_ref.hyperplane import (
    default_penalty,
    multiclass_distance,
    penalised_distance,
    signed_distance,
    total_distance,
)
from choquet_ref.measures import measure_norm
from choquet_ref.oracle.catalogue.hyperplane.distance_laws import (
    PENALISED,
    PENALISED_LAWS,
    SIDES,
    TOTAL_LAWS,
)
from choquet_ref.oracle.catalogue.hyperplane.signed_measures import squarable_measure
from choquet_ref.oracle.declaring import inputs
from choquet_ref.oracle.declaring.kinds import (
    REAL,
    SIGNED_MEASURE,
    WHOLE,
    Args,
    Listed,
    Values,
)
from choquet_ref.oracle.declaring.operation import (
    Bound,
    Habit,
    Operation,
    instead,
    mistake,
)
from choquet_ref.oracle.declaring.source import COUNT_SIZES, SLOW_SIZES, Source


def _units(points: Values, threshold: Number, measure: Values, copies: Number = 1) -> Number:
    size = copies * sum_of([abs(y) for y in points]) + len(points) * magnitude(threshold)
    return (len(measure) + len(points) + 8) * size / measure_norm(measure)


def _sides_units(
    upper: Values, lower: Values, threshold: Fraction, measure: Values, penalty: Number = 1
) -> Number:
    return penalty * _units([*upper, *lower], threshold, measure)


def _multiclass_units(
    projections: Values, thresholds: Values, measure: Values, penalties: Values, **_: object
) -> Number:
    """The bound is linear in |B| and in the points, so one call serves all the thresholds."""
    cuts = sum(c * abs(cut) for cut, c in zip(thresholds, penalties, strict=True))
    return len(thresholds) * _units(projections, cuts, measure, sum(penalties))


def _point_inputs(source: Source) -> Args:
    projected, threshold = inputs.reals(source, 2)
    return {"projected": projected, "threshold": threshold, "measure": squarable_measure(source)}


def _sides_inputs(source: Source) -> Args:
    n = inputs.length(source, dimension="rows")
    is_long = source.stretched == "rows"  # and then on both sides
    threshold, *points = inputs.reals(source, 1 + n + n * is_long)
    cut = n if is_long else source.integer(0, n)
    sides = {"upper": points[:cut], "lower": points[cut:]}
    return {**sides, "threshold": threshold, "measure": squarable_measure(source)}


def _penalty(source: Source) -> float:
    return source.choice([1, 2, source.integer(1, 200), source.uniform(1, 10)])


def _multiclass_inputs(source: Source) -> Args:
    cuts = source.size("classes", source.integer(1, 4), sizes=SLOW_SIZES)
    rows = inputs.length(source, dimension="rows")
    if source.stretched == "classes":
        classes = [
            *inputs.late_pair(source, cuts + 1),
            *(source.integer(0, cuts) for _ in range(6)),
        ]
        line = inputs.grid(source, cuts + len(classes), -4, 4)
    else:
        line = inputs.reals(source, cuts + rows)
        classes = [source.integer(0, cuts) for _ in range(rows)]
    return {
        "projections": line[cuts:],
        "classes": classes,
        "thresholds": sorted(line[:cuts]),
        "measure": squarable_measure(source),
        "penalties": [_penalty(source) for _ in range(cuts)],
    }


def _norm_missing(distance: Callable[..., Any]) -> Habit:
    return mistake(
        "norm-missing",
        "it does not divide by the norm of the measure",
        instead(lambda **args: distance(**args) * measure_norm(args["measure"])),
    )


def _penalising(upper_side: int, lower_side: int) -> Callable[..., Number]:
    """D_c with the penalty on points whose distance has the given sign; 0 penalises none."""

    def distance(
        upper: Values, lower: Values, threshold: Fraction, measure: Values, penalty: Fraction
    ) -> Number:
        terms = [(y - threshold, upper_side) for y in upper]
        terms += [(threshold - y, lower_side) for y in lower]
        return sum(d * (penalty if d * side > 0 else 1) for d, side in terms) / measure_norm(
            measure
        )

    return distance


OPERATIONS: Final = (
    Operation(
        name="signed_distance",
        clause="7.9",
        summary="The signed distance of a projection from the threshold, for a point of class A.",
        arguments={"projected": REAL, "threshold": REAL, "measure": SIGNED_MEASURE},
        result=REAL,
        reference=signed_distance,
        bound=Bound(
            "(2^n + 9)·(|ϒ| + |B|) / ‖μ‖", lambda projected, **rest: _units([projected], **rest)
        ),
        inputs=_point_inputs,
        habits=[_norm_missing(signed_distance)],
    ),
    Operation(
        name="total_distance",
        clause="7.10",
        summary="D of Equation 2, from the projections of class A (`upper`) and A′ (`lower`).",
        arguments=SIDES,
        result=REAL,
        reference=total_distance,
        bound=Bound("(2^n + l + 8)·Σ (|ϒ_j| + |B|) / ‖μ‖, over all l points", _sides_units),
        inputs=_sides_inputs,
        laws=TOTAL_LAWS,
        habits=[_norm_missing(total_distance)],
    ),
    Operation(
        name="default_penalty",
        clause="7.11",
        summary="The paper's penalty c, from the sizes of the two classes.",
        arguments={"upper_count": WHOLE, "lower_count": WHOLE},
        result=WHOLE,
        reference=default_penalty,
        inputs=lambda source: {
            f"{side}_count": source.size(side, source.integer(0, 300), sizes=COUNT_SIZES)
            for side in ("upper", "lower")
        },
    ),
    Operation(
        name="penalised_distance",
        clause="7.12",
        summary="D_c of Equation 3.",
        arguments=PENALISED,
        result=REAL,
        reference=penalised_distance,
        bound=Bound("c times that of total_distance", _sides_units),
        inputs=lambda source: {**_sides_inputs(source), "penalty": _penalty(source)},
        laws=PENALISED_LAWS,
        habits=[
            _norm_missing(penalised_distance),
            mistake(
                "penalty-on-right-side",
                "it penalises the points that are classified correctly",
                instead(_penalising(1, 1)),
            ),
            mistake(
                "one-penalty-test",
                "it penalises ϒ < B in both classes, where class A′ is wrong at ϒ > B",
                instead(_penalising(-1, 1)),
            ),
            mistake(
                "one-class-penalised",
                "it penalises class A alone",
                instead(_penalising(-1, 0)),
            ),
        ],
    ),
    Operation(
        name="multiclass_distance",
        clause="7.13",
        summary="The sum of D_c over the thresholds between ordered classes.",
        arguments={
            "projections": Listed(REAL, "rows"),
            "classes": Listed(WHOLE, "rows"),
            "thresholds": Listed(REAL, "thresholds"),
            "measure": SIGNED_MEASURE,
            "penalties": Listed(REAL, "thresholds"),
        },
        result=REAL,
        reference=multiclass_distance,
        bound=Bound("(k − 1)·Σ that of penalised_distance at each threshold", _multiclass_units),
        inputs=_multiclass_inputs,
    ),
)
