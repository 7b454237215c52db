"""Clauses 11.19 and 11.20: trapezoids, and the plain certainty factor."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, Final

from choquet_ref._core.arithmetic import Number
from choquet_ref.oracle.catalogue.rules.weights import (
    WEIGHT_ARGUMENTS,
    WEIGHT_BOUND,
    weight_inputs,
    weight_law,
)
from choquet_ref.oracle.declaring import inputs
from choquet_ref.oracle.declaring.claims import Claim, equal
from choquet_ref.oracle.declaring.kinds import REAL, Args, Fields, Listed, Values
from choquet_ref.oracle.declaring.operation import (
    Bound,
    Operation,
    convention,
    instead,
    law_with,
    mistake,
)
from choquet_ref.oracle.declaring.source import Source
from choquet_ref.partitions import trapezoidal_membership
from choquet_ref.rules import certainty_factor, penalised_certainty_factor

_TRAPEZOID: Final[Fields] = {"x": REAL, "corners": Listed(REAL)}


def _trapezoid_units(x: Fraction, corners: Values) -> Fraction:
    """Wide enough for slope · x + intercept, which cancels on a narrow side far from 0."""
    sides = (
        max(-low, high) / (high - low) for low, high in (corners[:2], corners[2:]) if low < high
    )
    return 8 * max(sides, default=Fraction())


def _trapezoid_inputs(source: Source) -> Args:
    factor = inputs.scale(source) if source.one_in(4) else 1
    if source.one_in(2):
        corners: list[float] = sorted(source.integer(-3, 5) for _ in range(4))
    else:
        corners = sorted(source.uniform(-10, 10) for _ in range(4))
    match source.integer(0, 3):
        case 0:
            x = source.choice(corners)
        case 1:
            x = source.choice(corners) + source.choice([-1, 1]) * 10.0 ** -source.integer(3, 12)
        case _:
            x = source.uniform(corners[0] - 1, corners[3] + 1)
    return {"x": x * factor, "corners": [corner * factor for corner in corners]}


def _grid_trapezoid(source: Source) -> Args:
    x, *corners = (source.integer(-8, 8) / 4 for _ in range(5))
    return {"x": x, "corners": sorted(corners)}


def _unit_free(f: Callable[..., Any], x: Fraction, corners: Values) -> list[Claim]:
    return [equal(f(x / 2**30, [corner / 2**30 for corner in corners]), f(x, corners))]


def _mirror(f: Callable[..., Any], x: Fraction, corners: Values) -> list[Claim]:
    return [equal(f(-x, [-corner for corner in reversed(corners)]), f(x, corners))]


def _shouldered(x: Fraction, corners: Values) -> Number:
    membership, (a, b, c, d) = trapezoidal_membership(x, corners), corners
    return 1 if x < a == b or c == d < x else membership


def _open_corners(x: Fraction, corners: Values) -> Number:
    return trapezoidal_membership(x, corners) * (corners[0] < x < corners[3])


def _shares(f: Callable[..., Any], matching: Any, classes: Any, consequent: int) -> list[Claim]:
    return [equal(sum(f(matching, classes, k) for k in sorted({consequent, *classes})), 1)]


_trapezoid_law: Final = law_with(_TRAPEZOID, _grid_trapezoid)

OPERATIONS: Final = (
    Operation(
        name="trapezoidal_membership",
        clause="11.19",
        summary="The membership of x in the trapezoid with corners [a, b, c, d].",
        arguments=_TRAPEZOID,
        result=REAL,
        reference=trapezoidal_membership,
        bound=Bound("8·max(|end| / width) over the sloping sides", _trapezoid_units),
        inputs=_trapezoid_inputs,
        reach={"corners": 4},
        laws=[
            _trapezoid_law("unit-free", "A change of unit changes nothing.", _unit_free),
            _trapezoid_law("mirror", "Negating x and the corners changes nothing.", _mirror),
        ],
        habits=[
            convention(
                "shoulders",
                "beyond a vertical side of a trapezoid the membership stays 1",
                instead(_shouldered),
            ),
            mistake(
                "open-corners",
                "the corner of a trapezoid's vertical side has membership 0",
                instead(_open_corners),
            ),
        ],
    ),
    Operation(
        name="certainty_factor",
        clause="11.20",
        summary="The share of a rule's matching degrees that belongs to its own class.",
        arguments=WEIGHT_ARGUMENTS,
        result=REAL,
        reference=certainty_factor,
        bound=WEIGHT_BOUND,
        inputs=weight_inputs,
        laws=[weight_law("shares", "Over the classes it sums to 1.", _shares)],
        habits=[
            mistake(
                "pcf-for-cf",
                "it gives the penalised certainty factor for the plain one",
                instead(penalised_certainty_factor),
            )
        ],
    ),
)
