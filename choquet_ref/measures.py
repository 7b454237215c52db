"""Every way to build and to test a measure.

Sections and definitions are those of Barrenechea et al. 2013, except where Fang et al. 2010 are
named.
"""

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate, combinations
from math import comb, prod
from typing import Final

from choquet_ref._core import checks, subsets
from choquet_ref._core.arithmetic import (
    DIGITS,
    Number,
    at_unit_scale,
    in_common_units,
    irrational,
    like,
    power,
    scale_of,
    sqrt,
    sum_of,
)
from choquet_ref._core.checks import InputError, refusing_overflow, require, shown
from choquet_ref._core.subsets import BuiltInMeasure, Subset, Subsets
from choquet_ref._core.subsets import Measure as Measure
from choquet_ref._core.subsets import MobiusMeasure as MobiusMeasure
from choquet_ref._core.subsets import SetFunction as SetFunction
from choquet_ref._core.subsets import Table as Table
from choquet_ref._core.subsets import tabulate as tabulate
from choquet_ref.properties import Violation as Violation
from choquet_ref.properties import additivity_order as additivity_order
from choquet_ref.properties import additivity_violation as additivity_violation
from choquet_ref.properties import dual_measure as dual_measure
from choquet_ref.properties import from_cardinality_order as from_cardinality_order
from choquet_ref.properties import fuzzy_measure_violation as fuzzy_measure_violation
from choquet_ref.properties import fuzzy_table as fuzzy_table
from choquet_ref.properties import is_additive as is_additive
from choquet_ref.properties import is_fuzzy_measure as is_fuzzy_measure
from choquet_ref.properties import is_k_additive as is_k_additive
from choquet_ref.properties import is_regular as is_regular
from choquet_ref.properties import is_signed_measure as is_signed_measure
from choquet_ref.properties import is_submodular as is_submodular
from choquet_ref.properties import is_supermodular as is_supermodular
from choquet_ref.properties import is_symmetric as is_symmetric
from choquet_ref.properties import mobius as mobius
from choquet_ref.properties import signed_table as signed_table
from choquet_ref.properties import submodularity_violation as submodularity_violation
from choquet_ref.properties import supermodularity_violation as supermodularity_violation
from choquet_ref.properties import symmetry_violation as symmetry_violation
from choquet_ref.properties import to_cardinality_order as to_cardinality_order
from choquet_ref.properties import zeta as zeta

_LARGEST_LAMBDA: Final = 10**308
_LARGEST_EXACT_DENOMINATOR: Final = 10**24


def cardinality_measure(n: int) -> SetFunction:
    """The uniform measure, whose integral is the mean.

    Section 3.1 (1), clause 1.5: m(A) = |A| / n.
    """
    n = checks.whole("n", n, 1)
    return BuiltInMeasure(n, lambda a: Fraction(len(a), n), is_symmetric=True)


def dirac_measure(n: int, element: int) -> SetFunction:
    """All the mass on one element, counted from 0. The integral is x[element].

    Section 3.1 (2), clause 1.6: m(A) = 1 if the element is in A, else 0.
    """
    n = checks.whole("n", n, 1)
    element = checks.whole("element", element, 0, n - 1)
    return BuiltInMeasure(n, lambda a: Fraction(1 if element in a else 0))


def order_statistic_measure(n: int, position: int) -> SetFunction:
    """The measure whose integral is the i-th smallest value, with i = `position` from 1 to n.

    Section 3.1 (2) as the experiments use it, clause 1.7: m(A) = 1 if |A| > n − i, else 0.
    """
    n = checks.whole("n", n, 1)
    i = checks.whole("position", position, 1, n)
    return BuiltInMeasure(n, lambda a: Fraction(1 if len(a) > n - i else 0), is_symmetric=True)


def median_position(n: int) -> int:
    """The ascending position, from 1, of the upper median of n values.

    Section 4.2, clause 1.8: (n + 1) / 2 for odd n, and n / 2 + 1 for even n.
    """
    return checks.whole("n", n, 1) // 2 + 1


def weighted_mean_measure(weights: Sequence[Number]) -> SetFunction:
    """The additive measure that gives element i the weight w_i. The weights sum to 1.

    Section 3.1 (3), clause 1.9: m(A) = Σ w_i over i in A.
    """
    w = checks.weight_vector("weights", weights)
    return SetFunction(len(w), lambda a: like(sum_of([w[i] for i in sorted(a)]), w[0]))


def owa_measure(weights: Sequence[Number]) -> SetFunction:
    """The symmetric measure that gives the j-th largest value the weight w_j. They sum to 1.

    Section 3.1 (4), clause 1.10: m(A) = w_1 + … + w_|A|.
    """
    w = checks.weight_vector("weights", weights)
    partial_sums = tuple(accumulate(w, initial=like(0, w[0])))
    return BuiltInMeasure(len(w), lambda a: partial_sums[len(a)], is_symmetric=True)


def power_measure(n: int, q: Number) -> SetFunction:
    """The paper's exponential cardinality measure.

    Section 3.1 (5), clause 1.11: m(A) = (|A| / n)^q, with q > 0.
    """
    n = checks.whole("n", n, 1)
    q = checks.positive("q", q)
    return BuiltInMeasure(n, lambda a: power(Fraction(len(a), n), q), is_symmetric=True)


def sugeno_lambda(densities: Sequence[Number]) -> Number:
    """The λ >= −1 with which the densities g_i = m({i}) extend to a measure with m(N) = 1.

    Clause 9.15: 1 + λ = Π (1 + λ g_i), with λ = 0 only when the densities sum to 1.
    """
    given = checks.degrees("densities", densities)
    g = [Fraction(g_i) for g_i in given if g_i > 0]
    if sum(g) == 1:
        return like(0, *given)
    require(len(g) >= 2, "no lambda gives m(N) = 1: two densities must be positive, or one be 1")
    if max(g) == 1:
        return like(-1, *given)
    root = Fraction(irrational(_lambda_root, 1 - sum(g), *g, cancelling=False))
    require(root <= _LARGEST_LAMBDA, "the densities are so small that lambda is above 1e308")
    if isinstance(given[0], float):
        return float(root)
    simple = root.limit_denominator(_LARGEST_EXACT_DENOMINATOR)
    return simple if _lambda_sum(g, simple) == 1 else root


def lambda_measure(densities: Sequence[Number]) -> SetFunction:
    """Sugeno's λ-measure with the given values on single elements.

    Clause 9.16: m(A ∪ B) = m(A) + m(B) + λ m(A) m(B) for disjoint A and B.
    """
    g = checks.degrees("densities", densities)
    lambda_ = sugeno_lambda(g)
    support = [i for i, g_i in enumerate(g) if g_i > 0]

    def m(a: Subset) -> Number:
        # λ is rounded, which must not move m(N) off 1 or lift another set above it.
        if all(i in a for i in support):
            return like(1, lambda_)
        return like(min(1, _lambda_sum((g[i] for i in sorted(a)), lambda_)), lambda_)

    return SetFunction(len(g), m)


def measure_from_draws(draws: Sequence[Number]) -> Table:
    """The fuzzy measure on n elements that 2^n − 2 numbers in [0, 1] give (clause 9.17).

    They fill the table between m(∅) = 0 and m(N) = 1, and are then sorted along each element.
    """
    u = checks.degrees("draws", draws, allow_empty=True)
    require((len(u) + 2).bit_count() == 1, f"there must be 2^n − 2 draws, not {len(u)}")
    m = [like(0, *u[:1]), *u, like(1, *u[:1])]
    for smaller, larger in subsets.covering_pairs(len(m)):
        if m[smaller] > m[larger]:
            m[smaller], m[larger] = m[larger], m[smaller]
    return tuple(m)


def k_additive_subsets(n: int, k: int) -> Subsets:
    """The subsets of 1 to k elements, by size and then in dictionary order (clause 7.4)."""
    n = checks.whole("n", n, 1)
    sizes = range(1, min(checks.whole("k", k, 1), n) + 1)
    count = 0
    for size in sizes:
        count += comb(n, size)
        if count > subsets.MAX_SUBSETS:
            raise InputError(
                f"{shown(n)} elements have more than {subsets.MAX_SUBSETS:,} subsets of up to "
                f"{shown(int(k))}; choose smaller subsets, or list them"
            )
    return tuple(s for size in sizes for s in combinations(range(n), size))


@refusing_overflow
def measure_norm(measure: Measure) -> Number:
    """The denominator of Equations 2 and 3 of Fang et al. 2010.

    Clause 7.8: ‖μ‖ = sqrt(Σ μ(A)²) over all subsets.
    """
    if isinstance(measure, MobiusMeasure):
        return _mobius_norm(measure)
    return _root_of(lambda mu: sum_of([mu_a * mu_a for mu_a in mu]), signed_table(measure))


def _lambda_sum(g: Iterable[Number], lambda_: Number) -> Number:
    if isinstance(lambda_, Fraction) and lambda_:
        # (Π (1 + λ g_i) − 1) / λ would cancel in floats. On whole numbers it is far quicker.
        p, q = lambda_.as_integer_ratio()
        ratios = [g_i.as_integer_ratio() for g_i in g]
        above, below = prod(q * b + p * a for a, b in ratios), prod(q * b for _, b in ratios)
        return Fraction((above - below) * q, below * p)
    total: Number = 0
    for g_i in g:
        total += g_i + lambda_ * total * g_i
    return total


def _lambda_root(shortfall: Decimal, *g: Decimal) -> Decimal:
    """The λ at which m(N) − Σ g_i makes up the shortfall 1 − Σ g_i, by bisection on |λ|.

    In this form nothing cancels, however near to 1 the densities sum.
    """

    def gain(size: Decimal) -> Decimal:
        lambda_, total, gained = size.copy_sign(shortfall), Decimal(0), Decimal(0)
        for g_i in g:
            gained += size * total * g_i
            total += g_i + lambda_ * total * g_i
        return gained

    # While |λ| <= 1 / n the gain is below n² |λ|, and for λ > 0 it is above λ g_i g_j.
    low = min(abs(shortfall), Decimal(1)) / len(g) ** 2
    high = shortfall / min(g) ** 2 if shortfall > 0 else Decimal(1)
    while high - low > low.scaleb(-DIGITS // 3):
        middle = (low * high).sqrt() if high > 2 * low else (low + high) / 2
        low, high = (middle, high) if gain(middle) < abs(shortfall) else (low, middle)
    slope = (gain(high) - gain(low)) / (high - low)
    for _ in range(3):  # each step along the chord adds as many digits as the bisection found
        high -= (gain(high) - abs(shortfall)) / slope
    return high.copy_sign(shortfall)


def _mobius_norm(measure: MobiusMeasure) -> Number:
    """‖μ‖² = Σ Σ m(S) · m(T) · 2^(n − |S ∪ T|), since that many sets hold both S and T."""
    n, masks = measure.n, tuple(map(subsets.mask_of, measure.subsets))

    def square(coefficients: Table) -> Number:
        m = tuple(zip(masks, coefficients, strict=True))
        return sum(m_s * m_t * 2 ** (n - (s | t).bit_count()) for s, m_s in m for t, m_t in m)

    return _root_of(square, measure.coefficients)


def _root_of(square: Callable[[Table], Number], values: Table) -> Number:
    """√square(values), as c · √square(values / c), so that no float underflows or overflows."""
    c = scale_of(values)
    if isinstance(c, float):
        return c * sqrt(square(at_unit_scale(values)))
    multiples, unit = in_common_units(values)
    return c * sqrt(square(tuple(multiples)) * (unit / c) ** 2)
