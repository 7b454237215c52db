"""The laws of the Choquet integral. Each is stated over f(x, measure), so others can share them."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, Final, TypeAlias

from choquet_ref._core.checks import require, same_length
from choquet_ref._core.subsets import element_count, mask_of, subset_of
from choquet_ref.measures import dirac_measure, order_statistic_measure, weighted_mean_measure
from choquet_ref.oracle.declaring import inputs
from choquet_ref.oracle.declaring.claims import Approximate, Claim, at_most, equal
from choquet_ref.oracle.declaring.kinds import (
    FUZZY_MEASURE,
    REAL,
    VECTOR,
    Args,
    Kind,
    Values,
    Weights,
    Whole,
)
from choquet_ref.oracle.declaring.operation import Law
from choquet_ref.oracle.declaring.source import Source

Integral: TypeAlias = Callable[[Sequence[Any], Any], Approximate]

_KINDS: Final[dict[str, Kind]] = {
    "x": VECTOR,
    "y": VECTOR,
    "measure": FUZZY_MEASURE,
    "other": FUZZY_MEASURE,
    "weights": Weights(),
    "c": REAL,
    "i": Whole(index_of="n"),
}


def _law(name: str, statement: str, arguments: str, claims: Callable[..., list[Claim]]) -> Law:
    def draw(source: Source) -> Args:
        n = source.integer(1, 5)
        makers: dict[str, Callable[[], Any]] = {
            "x": lambda: inputs.grid(source, n),
            "y": lambda: inputs.grid(source, n),
            "measure": lambda: inputs.fuzzy_measure(source, n),
            "other": lambda: inputs.fuzzy_measure(source, n),
            "weights": lambda: inputs.grid_weights(source, n),
            "c": lambda: inputs.grid(source, 1)[0],
            "i": lambda: source.integer(0, n - 1),
        }
        return {argument: makers[argument]() for argument in arguments.split()}

    return Law(name, statement, {a: _KINDS[a] for a in arguments.split()}, draw, claims)


def _monotone(f: Integral, x: Values, y: Values, measure: Values) -> list[Claim]:
    return [at_most(f(x, measure), f(list(map(max, x, y)), measure))]


def _monotone_in_measure(f: Integral, x: Values, measure: Values, other: Values) -> list[Claim]:
    return [at_most(f(x, measure), f(x, list(map(max, measure, other))))]


def _boundary(f: Integral, measure: Values) -> list[Claim]:
    n = element_count(len(measure))
    return [equal(f([0] * n, measure), 0), equal(f([1] * n, measure), 1)]


def _indicator(f: Integral, x: Values, measure: Values) -> list[Claim]:
    members = [2 * value > 1 for value in x]
    integral = f(members, measure)
    return [equal(integral, measure[mask_of(i for i, member in enumerate(members) if member)])]


def _idempotent(f: Integral, c: Fraction, measure: Values) -> list[Claim]:
    return [equal(f([c] * element_count(len(measure)), measure), c)]


def _averaging(f: Integral, x: Values, measure: Values) -> list[Claim]:
    integral = f(x, measure)
    return [at_most(min(x), integral), at_most(integral, max(x))]


def _homogeneous(f: Integral, x: Values, c: Fraction, measure: Values) -> list[Claim]:
    return [equal(f([c * value for value in x], measure), f(x, measure) * c)]


def _comonotone_additive(f: Integral, x: Values, y: Values, measure: Values) -> list[Claim]:
    same_length(x=x, y=y)
    z = [sorted(y)[sum(other < value for other in x)] for value in x]
    total = [a + b for a, b in zip(x, z, strict=True)]
    return [equal(f(total, measure), f(x, measure) + f(z, measure))]


def _tie_order(f: Integral, x: Values, measure: Values) -> list[Claim]:
    """Reversing the elements makes any stable sort break each tie the other way."""
    tied, n = [Fraction(round(2 * value), 2) for value in x], len(x)
    forwards = f(tied, measure)
    reverse = [measure[mask_of(n - 1 - i for i in subset_of(a))] for a in range(len(measure))]
    return [equal(f(tied[::-1], reverse), forwards)]


def _weighted_mean(f: Integral, x: Values, weights: Values) -> list[Claim]:
    integral = f(x, weighted_mean_measure(weights))
    return [equal(integral, sum(w * value for w, value in zip(weights, x, strict=True)))]


def _dirac(f: Integral, x: Values, i: int) -> list[Claim]:
    return [equal(f(x, dirac_measure(len(x), i)), x[i])]


def _order_statistic(f: Integral, x: Values, i: int) -> list[Claim]:
    return [equal(f(x, order_statistic_measure(len(x), i + 1)), sorted(x)[i])]


def _maximum(f: Integral, x: Values) -> list[Claim]:
    require(x, "x must not be empty")
    return [equal(f(x, order_statistic_measure(len(x), len(x))), max(x))]


MONOTONE: Final = _law("monotone", "Raising x cannot lower it.", "x y measure", _monotone)
MONOTONE_IN_MEASURE: Final = _law(
    "monotone-in-measure",
    "Raising the measure cannot lower it.",
    "x measure other",
    _monotone_in_measure,
)
BOUNDARY: Final = _law("boundary", "All zeros give 0, and all ones give 1.", "measure", _boundary)
INDICATOR: Final = _law("indicator", "The indicator of A gives m(A).", "x measure", _indicator)
IDEMPOTENT: Final = _law("idempotent", "Equal values give that value.", "c measure", _idempotent)
AVERAGING: Final = _law("averaging", "It lies between min x and max x.", "x measure", _averaging)
HOMOGENEOUS: Final = _law(
    "homogeneous", "Scaling x by c ≥ 0 scales it by c.", "x c measure", _homogeneous
)
COMONOTONE_ADDITIVE: Final = _law(
    "comonotone-additive",
    "It adds over vectors that sort alike.",
    "x y measure",
    _comonotone_additive,
)
TIE_ORDER: Final = _law(
    "tie-order", "The order of equal values does not matter.", "x measure", _tie_order
)
WEIGHTED_MEAN: Final = _law(
    "weighted-mean", "An additive measure gives the weighted mean.", "x weights", _weighted_mean
)
DIRAC: Final = _law("dirac", "The Dirac measure on element i gives x_i.", "x i", _dirac)
ORDER_STATISTIC: Final = _law(
    "order-statistic", "The measure of 1.7 gives the i-th smallest value.", "x i", _order_statistic
)
MAXIMUM: Final = _law("maximum", "The measure of 1.7 with i = n gives the maximum.", "x", _maximum)

CHOQUET_LAWS: Final = (
    *(MONOTONE, MONOTONE_IN_MEASURE, BOUNDARY, INDICATOR, IDEMPOTENT, AVERAGING, HOMOGENEOUS),
    *(COMONOTONE_ADDITIVE, TIE_ORDER, WEIGHTED_MEAN, DIRAC, ORDER_STATISTIC, MAXIMUM),
)
