"""The laws of D and D_c, stated over f(upper, lower, threshold, measure[, penalty])."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, Final, TypeAlias

from choquet_ref._core.checks import require
from choquet_ref.hyperplane import default_penalty, total_distance
from choquet_ref.measures import measure_norm
from choquet_ref.oracle.declaring import inputs
from choquet_ref.oracle.declaring.claims import Approximate, Claim, at_most, equal
from choquet_ref.oracle.declaring.kinds import REAL, SIGNED_MEASURE, Args, Fields, Listed, Values
from choquet_ref.oracle.declaring.operation import Law
from choquet_ref.oracle.declaring.source import Source

_Distance: TypeAlias = Callable[..., Approximate]

SIDES: Final[Fields] = {
    "upper": Listed(REAL, "upper"),
    "lower": Listed(REAL, "lower"),
    "threshold": REAL,
    "measure": SIGNED_MEASURE,
}
PENALISED: Final[Fields] = {**SIDES, "penalty": REAL}


def _law(name: str, statement: str, arguments: Fields, claims: Callable[..., list[Claim]]) -> Law:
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

    return Law(name, statement, arguments, draw, claims)


def _scale_free(
    f: _Distance, upper: Values, lower: Values, threshold: Fraction, measure: Values, **rest: Any
) -> list[Claim]:
    above, below, tripled = ([3 * v for v in values] for values in (upper, lower, measure))
    scaled = f(above, below, 3 * threshold, tripled, *rest.values())
    return [equal(scaled, f(upper, lower, threshold, measure, *rest.values()))]


def _unbounded(
    f: _Distance, upper: Values, lower: Values, threshold: Fraction, measure: Values
) -> list[Claim]:
    rise = f(upper, lower, threshold + 1024, measure) - f(upper, lower, threshold, measure)
    return [equal(rise, 1024 * (len(lower) - len(upper)) / measure_norm(measure))]


def _no_penalty(f: _Distance, **sides: Any) -> list[Claim]:
    return [equal(f(*sides.values(), 1), total_distance(**sides))]


def _nothing_wrong(
    f: _Distance,
    upper: Values,
    lower: Values,
    threshold: Fraction,
    measure: Values,
    penalty: Fraction,
) -> list[Claim]:
    above, below = [y for y in upper if y >= threshold], [y for y in lower if y <= threshold]
    sides = (above, below, threshold, measure)
    return [equal(f(*sides, penalty), f(*sides, 1))]


def _below_total(f: _Distance, penalty: Fraction, **sides: Any) -> list[Claim]:
    return [at_most(f(*sides.values(), penalty), f(*sides.values(), 1))]


def _bounded(f: _Distance, upper: Values, lower: Values, measure: Values) -> list[Claim]:
    require(upper and lower, "the law needs both classes")
    c, points = default_penalty(len(upper), len(lower)), [*upper, *lower]
    return [
        at_most(f(upper, lower, end + away, measure, c), f(upper, lower, end, measure, c))
        for end, away in ((min(points), -1024), (max(points), 1024))
    ]


_SCALE_FREE: Final = "scale-free", "Scaling the measure, the projections and B changes nothing."

TOTAL_LAWS: Final = (
    _law(*_SCALE_FREE, SIDES, _scale_free),
    _law("unbounded", "It has the slope (l′ − l) / ‖μ‖ in B, however far.", SIDES, _unbounded),
)
PENALISED_LAWS: Final = (
    _law(*_SCALE_FREE, PENALISED, _scale_free),
    _law("no-penalty", "With c = 1 it is D.", SIDES, _no_penalty),
    _law("nothing-wrong", "With no point misclassified it is D.", PENALISED, _nothing_wrong),
    _law("below-total", "It is at most D.", PENALISED, _below_total),
    _law(
        "bounded",
        "With the c of 7.11, it does not rise as B leaves the data.",
        {name: kind for name, kind in SIDES.items() if name != "threshold"},
        _bounded,
    ),
)
