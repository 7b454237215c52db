"""Clauses 7.9 to 7.13: the signed distances that the 2010 paper maximises."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, Final, TypeAlias

from choquet_ref import hyperplane
from choquet_ref._core.arithmetic import Number, magnitude, sum_of
from choquet_ref._core.checks import require
from choquet_ref.measures import measure_norm
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.hyperplane.signed_measures import squarable_measure
from choquet_ref.oracle.declaring import Args, Claim, Source, Values, inputs

_Distance: TypeAlias = Callable[..., d.Approximate]

SIDES: Final[d.Fields] = {
    "upper": d.Listed(d.REAL, "upper"),
    "lower": d.Listed(d.REAL, "lower"),
    "threshold": d.REAL,
    "measure": d.SIGNED_MEASURE,
}
PENALISED: Final[d.Fields] = {**SIDES, "penalty": d.REAL}


def _law(claims: d.Claims, arguments: d.Fields) -> d.Law:
    def draw(source: Source) -> Args:
        measure = inputs.grid_signed_measure(source, source.integer(1, 3))
        drawn = {
            "upper": inputs.grid(source, source.integer(1, 6), -2, 2),
            "lower": inputs.grid(source, source.integer(1, 6), -2, 2),
            "threshold": inputs.grid(source, 1, -2, 2)[0],
            "measure": measure if any(measure) else [0, 1],
            "penalty": inputs.grid(source, 1, 1, 8)[0],
        }
        return {argument: drawn[argument] for argument in arguments}

    return d.law_of(claims, arguments, draw)


def _scale_free(
    f: _Distance, upper: Values, lower: Values, threshold: Fraction, measure: Values, **rest: Any
) -> list[Claim]:
    """Scaling the measure, the projections and B changes nothing."""
    above, below, tripled = ([3 * v for v in values] for values in (upper, lower, measure))
    scaled = f(above, below, 3 * threshold, tripled, *rest.values())
    return [d.equal(scaled, f(upper, lower, threshold, measure, *rest.values()))]


def _unbounded(
    f: _Distance, upper: Values, lower: Values, threshold: Fraction, measure: Values
) -> list[Claim]:
    """It has the slope (l′ − l) / ‖μ‖ in B, however far."""
    rise = f(upper, lower, threshold + 1024, measure) - f(upper, lower, threshold, measure)
    return [d.equal(rise, 1024 * (len(lower) - len(upper)) / measure_norm(measure))]


def _no_penalty(f: _Distance, **sides: Any) -> list[Claim]:
    """With c = 1 it is D."""
    return [d.equal(f(*sides.values(), 1), hyperplane.total_distance(**sides))]


def _nothing_wrong(
    f: _Distance,
    upper: Values,
    lower: Values,
    threshold: Fraction,
    measure: Values,
    penalty: Fraction,
) -> list[Claim]:
    """With no point misclassified it is D."""
    above, below = [y for y in upper if y >= threshold], [y for y in lower if y <= threshold]
    sides = (above, below, threshold, measure)
    return [d.equal(f(*sides, penalty), f(*sides, 1))]


def _below_total(f: _Distance, penalty: Fraction, **sides: Any) -> list[Claim]:
    """It is at most D."""
    return [d.at_most(f(*sides.values(), penalty), f(*sides.values(), 1))]


def _bounded(f: _Distance, upper: Values, lower: Values, measure: Values) -> list[Claim]:
    """With the c of 7.11, it does not rise as B leaves the data."""
    require(upper and lower, "the law needs both classes")
    c, points = hyperplane.default_penalty(len(upper), len(lower)), [*upper, *lower]
    return [
        d.at_most(f(upper, lower, end + away, measure, c), f(upper, lower, end, measure, c))
        for end, away in ((min(points), -1024), (max(points), 1024))
    ]


TOTAL_LAWS: Final = (_law(_scale_free, SIDES), _law(_unbounded, SIDES))
PENALISED_LAWS: Final = (
    _law(_scale_free, PENALISED),
    _law(_no_penalty, SIDES),
    _law(_nothing_wrong, PENALISED),
    _law(_below_total, PENALISED),
    _law(_bounded, {name: kind for name, kind in SIDES.items() if name != "threshold"}),
)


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
    cuts = source.size("classes", source.integer(1, 4), sizes=d.SLOW_SIZES)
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


def _norm_missing(distance: Callable[..., Any]) -> d.Habit:
    return d.mistake(
        "norm-missing",
        "it does not divide by the norm of the measure",
        d.instead(lambda **args: distance(**args) * measure_norm(args["measure"])),
    )


def _penalising(upper_side: int, lower_side: int) -> Callable[..., Number]:
    """D_c with the penalty on points whose distance has the given sign; 0 penalises none."""

    def distance(
        upper: Values, lower: Values, threshold: Fraction, measure: Values, penalty: Fraction
    ) -> Number:
        terms = [(y - threshold, upper_side) for y in upper]
        terms += [(threshold - y, lower_side) for y in lower]
        return sum(v * (penalty if v * side > 0 else 1) for v, side in terms) / measure_norm(
            measure
        )

    return distance


OPERATIONS: Final = (
    d.operation_of(
        hyperplane.signed_distance,
        arguments={"projected": d.REAL, "threshold": d.REAL, "measure": d.SIGNED_MEASURE},
        bound=d.Bound(
            "(2^n + 9)·(|ϒ| + |B|) / ‖μ‖", lambda projected, **rest: _units([projected], **rest)
        ),
        inputs=_point_inputs,
        habits=[_norm_missing(hyperplane.signed_distance)],
    ),
    d.operation_of(
        hyperplane.total_distance,
        summary="D of Equation 2, from the projections of class A (`upper`) and A′ (`lower`).",
        arguments=SIDES,
        bound=d.Bound("(2^n + l + 8)·Σ (|ϒ_j| + |B|) / ‖μ‖, over all l points", _sides_units),
        inputs=_sides_inputs,
        laws=TOTAL_LAWS,
        habits=[_norm_missing(hyperplane.total_distance)],
    ),
    d.operation_of(
        hyperplane.default_penalty,
        arguments={"upper_count": d.WHOLE, "lower_count": d.WHOLE},
        inputs=lambda source: {
            f"{side}_count": source.size(side, source.integer(0, 300), sizes=d.COUNT_SIZES)
            for side in ("upper", "lower")
        },
    ),
    d.operation_of(
        hyperplane.penalised_distance,
        arguments=PENALISED,
        bound=d.Bound("c times that of total_distance", _sides_units),
        inputs=lambda source: {**_sides_inputs(source), "penalty": _penalty(source)},
        laws=PENALISED_LAWS,
        habits=[
            _norm_missing(hyperplane.penalised_distance),
            d.mistake(
                "penalty-on-right-side",
                "it penalises the points that are classified correctly",
                d.instead(_penalising(1, 1)),
            ),
            d.mistake(
                "one-penalty-test",
                "it penalises ϒ < B in both classes, where class A′ is wrong at ϒ > B",
                d.instead(_penalising(-1, 1)),
            ),
            d.mistake(
                "one-class-penalised",
                "it penalises class A alone",
                d.instead(_penalising(-1, 0)),
            ),
        ],
    ),
    d.operation_of(
        hyperplane.multiclass_distance,
        summary="The sum of D_c over the thresholds between ordered classes.",
        arguments={
            "projections": d.Listed(d.REAL, "rows"),
            "classes": d.Listed(d.WHOLE, "rows"),
            "thresholds": d.Listed(d.REAL, "thresholds"),
            "measure": d.SIGNED_MEASURE,
            "penalties": d.Listed(d.REAL, "thresholds"),
        },
        bound=d.Bound("(k − 1)·Σ that of penalised_distance at each threshold", _multiclass_units),
        inputs=_multiclass_inputs,
    ),
)
