"""Clauses 12.5 to 12.8: p-values, Holm's adjustment of them, and Wilcoxon's test."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Any, Final

from choquet_ref._core.arithmetic import DIGITS, GUARD_DIGITS, ROUNDING, Number, magnitude
from choquet_ref._core.checks import degrees, non_negative, whole
from choquet_ref.experiments import rank_tests
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.experiments import folds_and_ranks
from choquet_ref.oracle.declaring import Args, Claim, Decision, Source, Values, inputs

_NEGLIGIBLE: Final = 1000
"""A tail below e^−1000 is 0 in every precision."""


def precise_tail(x: Fraction, freedom: int) -> Fraction:
    """The chi-square tail to `DIGITS` digits, where `chi_square_tail` has only a double's.

    It is 1 less the terms that clause 12.5 leaves out, from a = ν/2 upwards, which needs no erfc.
    """
    non_negative("x", [x])
    decay = _decay(x, freedom)
    if decay > _NEGLIGIBLE:
        return Fraction(0)
    digits = DIGITS + GUARD_DIGITS + int(decay / 2)  # the subtraction cancels the last of these
    with localcontext(Context(digits, Emin=-(10**12), Emax=10**12)):
        h, a = Decimal(x.numerator) / x.denominator / 2, Decimal(freedom % 2) / 2
        term = (-h).exp() * (2 * (h / _pi(digits)).sqrt() if a else 1)
        left_out = Decimal(0)
        while 2 * a <= freedom or left_out + term > left_out:
            left_out += term if 2 * a >= freedom else 0
            a += 1
            term *= h / a
        return Fraction(1 - left_out)


def _decay(x: Fraction, freedom: int) -> float:
    """Chernoff's bound: the tail is at most e to the minus this."""
    return float((x - freedom) / 2) - freedom / 2 * math.log(x / freedom) if x > freedom else 0


@lru_cache(maxsize=16)
def _pi(digits: int) -> Decimal:
    """2 · (1 + 1/3 + 1·2/(3·5) + …), in the current context, which has that many digits."""
    total, term, j = Decimal(0), Decimal(2), 0
    while total + term > total:
        total, j = total + term, j + 1
        term = term * j / (2 * j + 1)
    return total


def _tail_slope(x: Fraction, freedom: int) -> Fraction:
    """The size of the exponent of a term, whose error becomes the term's relative error.

    The 256 leaves room for libraries' incomplete gamma functions, which lose about two digits.
    """
    return 256 * (4 + x + freedom * Fraction(math.log(2 + freedom + x)))


def _tail_inputs(source: Source) -> Args:
    freedom = source.integer(40, 200) if source.large else source.integer(1, 12)
    if many := source.size("freedom", 0):
        # Just below the mean, a series takes longest to converge.
        deviations = source.uniform(-0.25, 0) if source.turn == 1 else source.uniform(-2, 4)
        return {"x": many + deviations * math.sqrt(2 * many), "freedom": many}
    spread = source.choice([freedom / 100, 3 * freedom, 3 * freedom, 300])
    x = source.integer(0, 40) if source.one_in(5) else source.uniform(0, spread)
    return {"x": x, "freedom": freedom}


@d.shared
def _squared_scores(results: folds_and_ranks.Results, control: int) -> Sequence[Fraction]:
    """z² of each other method."""
    ranks = [*rank_tests.mean_aligned_ranks(results)]
    n, k = len(results), len(ranks)
    own = ranks.pop(whole("control", control, 0, k - 1))
    return [(rank - own) ** 2 / Fraction(k * (n * k + 1), 6) for rank in ranks]


@d.shared
def _tails(results: folds_and_ranks.Results, control: int) -> Sequence[Fraction]:
    """erfc(z / √2) is the chi-square tail at z², with one degree of freedom."""
    return [precise_tail(square, 1) for square in _squared_scores(results, control)]


def _control_p_values(results: folds_and_ranks.Results, control: int, sides: int = 2) -> Decision:
    return folds_and_ranks.of_ranks(
        [tail * sides / 2 for tail in _tails(results, control)], results
    )


def _control_slopes(results: folds_and_ranks.Results, control: int) -> list[Fraction]:
    return [16 * len(results) * (4 + square) for square in _squared_scores(results, control)]


def _control_units(results: folds_and_ranks.Results, control: int) -> list[Fraction]:
    pairs = zip(_control_slopes(results, control), _tails(results, control), strict=True)
    return [slope * tail for slope, tail in pairs]


def _control_inputs(source: Source) -> Args:
    args = folds_and_ranks.results_inputs(source)
    k = len(args["results"][0])
    return {
        **args,
        "control": inputs.late(source, k) if source.turn == 1 else source.integer(0, k - 1),
    }


def _one_minus_cdf(bound: d.Bound) -> d.Habit:
    return d.convention(
        "one-minus-cdf",
        "a p-value is 1 less a distribution function, so a small one has few right digits",
        lambda operation: replace(operation, bound=bound),
    )


def _places(p_values: Sequence[Number]) -> list[tuple[int, Number]]:
    """Each value with its factor m − j + 1. Of equal values, the earlier comes first."""
    p = degrees("p_values", p_values)
    ascending = sorted(range(len(p)), key=p.__getitem__)
    return [(len(p) - ascending.index(j), value) for j, value in enumerate(p)]


def _hochberg(p_values: Sequence[Number]) -> list[Number]:
    """It takes Hochberg's running minimum from the largest p-value down."""
    places = _places(p_values)
    return [min(factor * q for factor, q in places if q >= p) for _, p in places]


def _holm_inputs(source: Source) -> Args:
    shrink = source.choice([1, 10, 100])
    values = inputs.degrees(source, inputs.length(source))
    shrink = len(values) if source.stretched else shrink  # or nearly all would be cut to 1
    return {"p_values": values if shrink == 1 else [p / shrink for p in values]}


def _between(f: Callable[..., Any], p_values: Sequence[Fraction]) -> list[Claim]:
    """Each lies between its p-value and Bonferroni's."""
    pairs = list(zip(p_values, f(p_values), strict=True))
    return [
        *(d.at_most(p, adjusted) for p, adjusted in pairs),
        *(d.at_most(adjusted, min(len(pairs) * p, Fraction(1))) for p, adjusted in pairs),
    ]


def _any_order(f: Callable[..., Any], p_values: Sequence[Fraction]) -> list[Claim]:
    """Reversing the input reverses the result."""
    return [d.equal(f(p_values[::-1])[::-1], f(p_values))]


_wilcoxon: Final = d.shared(rank_tests.wilcoxon)


def _signed_rank_test(x: Values, y: Values) -> Decision:
    """A case is judged unless rounding could carry two differences across the edge of a tie."""
    answer = _wilcoxon(x, y)._asdict()
    scales = [max(magnitude(a), magnitude(b)) for a, b in zip(x, y, strict=True)]
    narrowest, widest = ROUNDING * min(scales), ROUNDING * max(scales)
    sizes = sorted([0, *(magnitude(a - b) for a, b in zip(x, y, strict=True))])
    margin = min(max(narrowest - (b - a), b - a - widest, 0) for a, b in pairwise(sizes))
    return Decision(answer, unsafe_from=margin / (8 * max(scales)) if widest else math.inf)


def _zeros_dropped(x: Values, y: Values) -> Decision:
    """Pairs of equal results are dropped before ranking, as Wilcoxon did."""
    kept = [(a, b) for a, b in zip(x, y, strict=True) if a != b]
    return _signed_rank_test(*zip(*kept, strict=True)) if kept else Decision({}, unsafe_from=0)


def _pair_inputs(source: Source) -> Args:
    n = source.size("pairs", source.integer(1, 20), sizes=d.SLOW_SIZES)
    spread = source.choice([3, 10**6])
    return {key: [50 + source.integer(0, spread) / 4 for _ in range(n)] for key in "xy"}


def _wilcoxon_units(x: Values, y: Values) -> Args:
    return {"plus": 0, "minus": 0, "p_value": 16 * len(x) * _wilcoxon(x, y).p_value}


OPERATIONS: Final = (
    d.operation_of(
        rank_tests.chi_square_tail,
        arguments={"x": d.REAL, "freedom": d.Whole(1, rank_tests.MAX_FREEDOM)},
        result=d.REAL,
        reference=precise_tail,
        bound=d.Bound(
            "256·(4 + x + ν·ln(2 + ν + x)) · the result",
            lambda x, freedom: _tail_slope(x, freedom) * precise_tail(x, freedom),
        ),
        inputs=_tail_inputs,
        habits=[_one_minus_cdf(d.Bound("256·(4 + x + ν·ln(2 + ν + x))", _tail_slope))],
    ),
    d.operation_of(
        rank_tests.control_p_values,
        arguments={**folds_and_ranks.RESULTS, "control": d.Whole(index_of="methods")},
        result=d.Listed(d.REAL),
        reference=_control_p_values,
        bound=d.Bound("16·n·(4 + z²) · the result", _control_units),
        inputs=_control_inputs,
        habits=[
            folds_and_ranks.LOWER_IS_BETTER,
            _one_minus_cdf(d.Bound("16·n·(4 + z²)", _control_slopes)),
            d.mistake(
                "one-sided",
                "it gives one tail of the normal distribution, not both",
                d.instead(lambda results, control: _control_p_values(results, control, sides=1)),
            ),
        ],
    ),
    d.operation_of(
        rank_tests.holm,
        arguments={"p_values": d.VECTOR},
        bound=d.Bound("the result", rank_tests.holm),
        inputs=_holm_inputs,
        laws=[_between, _any_order],
        habits=[
            d.mistake(
                "no-running-maximum",
                "it scales each p-value, but does not raise it to those before it",
                d.instead(lambda p_values: [min(1, m * p) for m, p in _places(p_values)]),
            ),
            d.mistake_of(_hochberg),
        ],
    ),
    d.operation_of(
        rank_tests.wilcoxon,
        summary="The rank sums for and against x, and the exact two-sided p-value.",
        arguments={"x": d.VECTOR, "y": d.VECTOR},
        result=d.Record({"plus": d.REAL, "minus": d.REAL, "p_value": d.REAL}),
        reference=_signed_rank_test,
        bound=d.Bound("16n · p for the p-value; the rank sums are exact", _wilcoxon_units),
        inputs=_pair_inputs,
        habits=[d.convention_of(_zeros_dropped)],
    ),
)
