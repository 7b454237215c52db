"""The laws of the Choquet integral. Each is stated over f(x, measure), so others can share them."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from inspect import signature
from typing import Any, Final, TypeAlias

from choquet_ref._core.checks import require, same_length
from choquet_ref._core.subsets import element_count, mask_of, subset_of
from choquet_ref.measures import dirac_measure, order_statistic_measure, weighted_mean_measure
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.declaring import Args, Claim, Source, Values, inputs

Integral: TypeAlias = Callable[[Sequence[Any], Any], d.Approximate]

_KINDS: Final[dict[str, d.Kind]] = {
    "x": d.VECTOR,
    "y": d.VECTOR,
    "measure": d.FUZZY_MEASURE,
    "other": d.FUZZY_MEASURE,
    "weights": d.Weights(),
    "c": d.REAL,
    "i": d.Whole(index_of="n"),
}


def _law(claims: d.Claims) -> d.Law:
    """The names of its arguments say how they are drawn."""
    _, *arguments = signature(claims).parameters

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
        return {argument: makers[argument]() for argument in arguments}

    return d.law_of(claims, {a: _KINDS[a] for a in arguments}, draw)


@_law
def monotone(f: Integral, x: Values, y: Values, measure: Values) -> list[Claim]:
    """Raising x cannot lower it."""
    return [d.at_most(f(x, measure), f(list(map(max, x, y)), measure))]


@_law
def monotone_in_measure(f: Integral, x: Values, measure: Values, other: Values) -> list[Claim]:
    """Raising the measure cannot lower it."""
    return [d.at_most(f(x, measure), f(x, list(map(max, measure, other))))]


@_law
def boundary(f: Integral, measure: Values) -> list[Claim]:
    """All zeros give 0, and all ones give 1."""
    n = element_count(len(measure))
    return [d.equal(f([0] * n, measure), 0), d.equal(f([1] * n, measure), 1)]


@_law
def indicator(f: Integral, x: Values, measure: Values) -> list[Claim]:
    """The indicator of A gives m(A)."""
    members = [2 * value > 1 for value in x]
    integral = f(members, measure)
    return [d.equal(integral, measure[mask_of(i for i, member in enumerate(members) if member)])]


@_law
def idempotent(f: Integral, c: Fraction, measure: Values) -> list[Claim]:
    """Equal values give that value."""
    return [d.equal(f([c] * element_count(len(measure)), measure), c)]


@_law
def averaging(f: Integral, x: Values, measure: Values) -> list[Claim]:
    """It lies between min x and max x."""
    return d.between(min(x), f(x, measure), max(x))


@_law
def homogeneous(f: Integral, x: Values, c: Fraction, measure: Values) -> list[Claim]:
    """Scaling x by c ≥ 0 scales it by c."""
    return [d.equal(f([c * value for value in x], measure), f(x, measure) * c)]


@_law
def comonotone_additive(f: Integral, x: Values, y: Values, measure: Values) -> list[Claim]:
    """It adds over vectors that sort alike."""
    same_length(x=x, y=y)
    z = [sorted(y)[sum(other < value for other in x)] for value in x]
    total = [a + b for a, b in zip(x, z, strict=True)]
    return [d.equal(f(total, measure), f(x, measure) + f(z, measure))]


@_law
def tie_order(f: Integral, x: Values, measure: Values) -> list[Claim]:
    """The order of equal values does not matter.

    Reversing the elements makes any stable sort break each tie the other way.
    """
    tied, n = [Fraction(round(2 * value), 2) for value in x], len(x)
    forwards = f(tied, measure)
    reverse = [measure[mask_of(n - 1 - i for i in subset_of(a))] for a in range(len(measure))]
    return [d.equal(f(tied[::-1], reverse), forwards)]


@_law
def weighted_mean(f: Integral, x: Values, weights: Values) -> list[Claim]:
    """An additive measure gives the weighted mean."""
    integral = f(x, weighted_mean_measure(weights))
    return [d.equal(integral, sum(w * value for w, value in zip(weights, x, strict=True)))]


@_law
def dirac(f: Integral, x: Values, i: int) -> list[Claim]:
    """The Dirac measure on element i gives x_i."""
    return [d.equal(f(x, dirac_measure(len(x), i)), x[i])]


@_law
def order_statistic(f: Integral, x: Values, i: int) -> list[Claim]:
    """The measure of 1.7 gives the i-th smallest value."""
    return [d.equal(f(x, order_statistic_measure(len(x), i + 1)), sorted(x)[i])]


@_law
def maximum(f: Integral, x: Values) -> list[Claim]:
    """The measure of 1.7 with i = n gives the maximum."""
    require(x, "x must not be empty")
    return [d.equal(f(x, order_statistic_measure(len(x), len(x))), max(x))]


CHOQUET_LAWS: Final = (
    *(monotone, monotone_in_measure, boundary, indicator, idempotent, averaging, homogeneous),
    *(comonotone_additive, tie_order, weighted_mean, dirac, order_statistic, maximum),
)
