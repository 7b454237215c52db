"""The discrete Choquet integral (Barrenechea et al. 2013, Definition 6), and its relatives.

x_(i) is the i-th smallest value, x_(0) = 0, and A_(i) = {(i), …, (n)}. In a term, `previous` is
x_(i−1), `value` is x_(i), and `m` is m(A_(i)).
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

from choquet_ref._core import checks
from choquet_ref._core.arithmetic import Number, clamp, in_common_units, like, magnitude, slack
from choquet_ref._core.checks import InputError, refusing_overflow, require, shown
from choquet_ref._core.subsets import (
    Measure,
    MobiusMeasure,
    Subset,
    as_function,
    subset_of,
    subset_text,
    tabulate,
    upper_sets,
)
from choquet_ref.norms import TNorm
from choquet_ref.properties import checked_signed, fuzzy_table, signed_table

Fusion: TypeAlias = Callable[[Number, Number], Number]
"""A function from [0, 1]² to [0, 1]."""


@refusing_overflow
def choquet(x: Sequence[Number], measure: Measure) -> Number:
    """The Choquet integral of x >= 0 with respect to a fuzzy measure.

    Definition 6 (clause 2.1): C_m(x) = Σ (x_(i) − x_(i−1)) · m(A_(i)).

    Args:
        x: n non-negative values.
        measure: a table of 2^n values in bit-mask order, or a function of a set of indices.
    """
    x = checks.non_negative("x", x)
    order = sorted(range(len(x)), key=lambda element: x[element])  # (1), …, (n)
    x_ = (0, *(x[element] for element in order))  # x_(0), …, x_(n)
    m_A = dict(enumerate(_fuzzy_values(measure, upper_sets(order)), 1))  # m(A_(1)), …, m(A_(n))
    return sum((x_[i] - x_[i - 1]) * m_A[i] for i in range(1, len(x) + 1))


def sipos(x: Sequence[Number], measure: Measure) -> Number:
    """The Šipoš, or symmetric Choquet, integral of real values.

    Clause 10.2: C_m(x⁺) − C_m(x⁻), where x⁺ = max(x, 0) and x⁻ = max(−x, 0).
    """
    x = checks.numbers("x", x)
    gains, losses = [max(x_i, 0) for x_i in x], [max(-x_i, 0) for x_i in x]
    return like(choquet(gains, measure) - choquet(losses, measure), *x)


@refusing_overflow
def mobius_choquet(x: Sequence[Number], coefficients: Measure) -> Number:
    """The Choquet integral of real values, from the Möbius coefficients of any set function.

    Clause 10.3: C(x) = Σ a(A) · min(x_i | i in A) over A ≠ ∅. A `MobiusMeasure` gives its own
    coefficients.
    """
    x, unit = in_common_units(checks.numbers("x", x))
    terms = _mobius_terms(coefficients, len(x))
    return unit * sum(a * min(x[i] for i in subset) for subset, a in terms)


@refusing_overflow
def signed_choquet(x: Sequence[Number], measure: Measure) -> Number:
    """The Choquet integral of any real x with respect to a signed measure.

    Fang et al. 2010, Section 2 (clause 7.5): with the values in ascending order and f(x'_0) = 0,
    (c)∫ f dμ = Σ (f(x'_j) − f(x'_(j−1))) · μ({x'_j, …, x'_n}).
    """
    found = levels(x, measure if callable(measure) else signed_table(measure))
    if callable(measure):
        checked_signed(
            checks.numbers("measure", [measure(frozenset()), *(level.measure for level in found)])
        )
    return sum((value - previous) * m for previous, value, m, _ in found)


def weighted_choquet(x: Sequence[Number], weights: Sequence[Number], measure: Measure) -> Number:
    """Fang et al. 2010, Section 2 (clause 7.6): (c)∫ ω·f dμ, for f >= 0 and ω that sums to 1."""
    f, omega = checks.non_negative("x", x), checks.weight_vector("weights", weights)
    checks.same_length(x=f, weights=omega)
    return signed_choquet([w * value for w, value in zip(omega, f, strict=True)], measure)


def sugeno(x: Sequence[Number], measure: Measure) -> Number:
    """The Sugeno integral of x >= 0 with respect to a fuzzy measure.

    Clause 10.1: S_m(x) = max min(x_(i), m(A_(i))).
    """
    found = unit_levels(checks.non_negative("x", x), measure)
    return like_levels(max(min(value, m) for _, value, m, _ in found), found)


def ct_integral(x: Sequence[Number], measure: Measure, tnorm: TNorm) -> Number:
    """The C_T-integral of x in [0, 1]: Choquet's, with a t-norm for the product.

    Clause 10.4: Σ T(x_(i) − x_(i−1), m(A_(i))).
    """
    found = unit_levels(checks.degrees("x", x), measure)
    total = sum(tnorm(value - previous, m) for previous, value, m, _ in found)
    return like_levels(total, found)


def cc_integral(x: Sequence[Number], measure: Measure, copula: Fusion) -> Number:
    """The CC-integral of x in [0, 1]: Choquet's multiplied out, with a copula for the product.

    Clause 10.5: Σ C(x_(i), m(A_(i))) − C(x_(i−1), m(A_(i))).
    """
    found = unit_levels(checks.degrees("x", x), measure)
    total = sum(copula(value, m) - copula(previous, m) for previous, value, m, _ in found)
    return like_levels(total, found)


def cf_integral(x: Sequence[Number], measure: Measure, f: Fusion) -> Number:
    """The C_F-integral of x in [0, 1]: Choquet's, with any function F for the product.

    Clause 10.6: min(1, Σ F(x_(i) − x_(i−1), m(A_(i)))).
    """
    total = ct_integral(x, measure, f)
    return like(min(1, total), total)


def cf1f2_integral(x: Sequence[Number], measure: Measure, f1: Fusion, f2: Fusion) -> Number:
    """The C_F1F2-integral of x in [0, 1]. Equal values are taken in the order of their indices.

    Clause 10.7: min(1, x_(1) + Σ F1(x_(i), m(A_(i))) − F2(x_(i−1), m(A_(i))) over i >= 2).
    """
    total = cf1f2_uncapped_integral(x, measure, f1, f2)
    return like(min(1, total), total)


def cf_bare_integral(x: Sequence[Number], measure: Measure, f: Fusion) -> Number:
    """C_F as Lucca's program computes it: the first term is bare, and the total has no cap.

    Clause 10.15: x_(1) + Σ F(x_(i) − x_(i−1), m(A_(i))) over i >= 2.
    """
    found = unit_levels(checks.degrees("x", x), measure)
    terms = (f(value - previous, m) for previous, value, m, _ in found[1:])
    return like_levels(sum(terms, found[0].value), found)


def cf1f2_uncapped_integral(
    x: Sequence[Number], measure: Measure, f1: Fusion, f2: Fusion
) -> Number:
    """C_F1F2 as Lucca's program computes it: the total has no cap.

    Clause 10.16: x_(1) + Σ F1(x_(i), m(A_(i))) − F2(x_(i−1), m(A_(i))) over i >= 2.
    """
    found = unit_levels(checks.degrees("x", x), measure)
    terms = (f1(value, m) - f2(previous, m) for previous, value, m, _ in found[1:])
    return like_levels(sum(terms, found[0].value), found)


def d_choquet_integral(x: Sequence[Number], measure: Measure, dissimilarity: Fusion) -> Number:
    """The d-Choquet integral of x in [0, 1]: Choquet's, with a dissimilarity for the difference.

    Clause 10.14: Σ δ(x_(i), x_(i−1)) · m(A_(i)).
    """
    found = unit_levels(checks.degrees("x", x), measure)
    total = sum(dissimilarity(value, previous) * m for previous, value, m, _ in found)
    return like_levels(total, found)


class Level(NamedTuple):
    """One term of an integral over the values in ascending order."""

    previous: Number  # x_(i−1), with x_(0) = 0
    value: Number  # x_(i)
    measure: Number  # m(A_(i))
    subset: Subset  # A_(i) = {(i), …, (n)}


def levels(x: Sequence[Number], measure: Measure, *, fuzzy: bool = False) -> tuple[Level, ...]:
    """The levels of x under any set function, or a `fuzzy` one. Equal values keep their order."""
    x = checks.numbers("x", x)
    order = sorted(range(len(x)), key=lambda element: x[element])
    x_, A = (like(0, x[0]), *(x[element] for element in order)), upper_sets(order)
    return tuple(map(Level, x_, x_[1:], (_fuzzy_values if fuzzy else _values)(measure, A), A))


def unit_levels(x: Sequence[Number], measure: Measure) -> tuple[Level, ...]:
    """The levels of x, with the rounding that a float measure may have taken out of its ends."""
    first, *rest = levels(x, measure, fuzzy=True)
    return (
        first._replace(measure=like(1, first.measure)),
        *(level._replace(measure=clamp(level.measure, 0, 1)) for level in rest),
    )


def like_levels(total: Number, found: Sequence[Level]) -> Number:
    """`total` as a float if it, x or the measure has one, else as a Fraction."""
    return like(total, total, found[0].value, *(level.measure for level in found))


def require_fuzzy_chain(sets: Sequence[Subset], m: Sequence[Number]) -> None:
    """Refuse the measures `m` of nested `sets`, from N down to ∅, unless they fall from 1 to 0."""
    allowed = slack(m)
    if magnitude(m[0] - 1) > allowed or magnitude(m[-1]) > allowed:
        raise InputError(
            "not a fuzzy measure: m(N) must be 1 and m({}) must be 0, "
            f"not {shown(m[0])} and {shown(m[-1])}"
        )
    for i in range(len(m) - 1):
        if m[i + 1] > m[i] + allowed:
            raise InputError(
                f"not a fuzzy measure: m({subset_text(sets[i + 1])}) = {shown(m[i + 1])} is more "
                f"than m({subset_text(sets[i])}) = {shown(m[i])}"
            )


def _values(measure: Measure, sets: Sequence[Subset]) -> list[Number]:
    m = as_function(measure, len(sets[0]))
    return [checks.number("a value of the measure", m(subset)) for subset in sets]


def _fuzzy_values(measure: Measure, sets: Sequence[Subset]) -> list[Number]:
    """The measure of each of n nested sets, refusing one that is seen to break Definition 4.

    A table is checked whole. A function may have too many subsets, so it is checked only on these.
    """
    chain = (*sets, frozenset[int]())
    values = _values(measure if callable(measure) else fuzzy_table(measure), chain)
    require_fuzzy_chain(chain, checks.numbers("measure", values))
    return values[:-1]


def _mobius_terms(coefficients: Measure, n: int) -> Iterable[tuple[Iterable[int], Number]]:
    function = as_function(coefficients, n)
    if isinstance(coefficients, MobiusMeasure):
        return coefficients.terms
    a = tabulate(function)
    require(a[0] == 0, f"the coefficient of the empty set must be 0, not {shown(a[0])}")
    return ((subset_of(s), a[s]) for s in range(1, len(a)))
