"""T-norms, the t-conorm S(x, y) = 1 − T(1 − x, 1 − y) of each, and fusion functions.

Barrenechea et al. 2013 use the product and the minimum (Definition 2 and Section 2.2.2). A fusion
function is no t-norm, but takes the product's place in the C_F- and C_F1F2-integrals.

In floats the other formulas cancel, overflow and underflow. So floats too are evaluated exactly or
in `decimal`, and only the result is rounded. `batch.norms` has forms that are safe in doubles.
"""

from collections.abc import Callable
from decimal import Decimal, getcontext, localcontext
from fractions import Fraction
from typing import TypeAlias

from choquet_ref._core.arithmetic import GUARD_DIGITS, Number, exactly, irrational, like
from choquet_ref._core.checks import degree, number, positive, require, shown

TNorm: TypeAlias = Callable[[Number, Number], Number]
"""A conjunction of two degrees in [0, 1]."""


def product_tnorm(x: Number, y: Number) -> Number:
    """Clause 3.1: T(x, y) = x · y."""
    x, y = degree("x", x), degree("y", y)
    return x * y


def minimum_tnorm(x: Number, y: Number) -> Number:
    """Clause 3.2: T(x, y) = min(x, y)."""
    x, y = degree("x", x), degree("y", y)
    return like(min(x, y), x, y)


def lukasiewicz_tnorm(x: Number, y: Number) -> Number:
    """Clause 11.1: T(x, y) = max(0, x + y − 1)."""
    return exactly(lambda x, y: max(0, x + y - 1), *_degrees(x, y))


def drastic_tnorm(x: Number, y: Number) -> Number:
    """Clause 11.2: T(x, y) = min(x, y) if x or y is 1, else 0."""
    x, y = _degrees(x, y)
    return like(min(x, y) if max(x, y) == 1 else 0, x, y)


def nilpotent_minimum_tnorm(x: Number, y: Number) -> Number:
    """Clause 11.3: T(x, y) = min(x, y) if x + y > 1, else 0."""
    x, y = _degrees(x, y)
    # A rounded sum puts 0.1 and 0.9 on the line, as meant, but would also put 1e-20 and 1 there.
    return like(min(x, y) if x + y > 1 or max(x, y) == 1 else 0, x, y)


def einstein_tnorm(x: Number, y: Number) -> Number:
    """Clause 11.4: T(x, y) = x y / (2 − (x + y − x y))."""
    return exactly(lambda x, y: x * y / (2 - (x + y - x * y)), *_degrees(x, y))


def hamacher_tnorm(x: Number, y: Number, p: Number) -> Number:
    """Clause 11.5: T(x, y) = x y / (p + (1 − p)(x + y − x y)), with p >= 0."""
    return exactly(_hamacher, *_degrees(x, y), _hamacher_parameter(p))


def frank_tnorm(x: Number, y: Number, p: Number) -> Number:
    """Clause 11.6: T(x, y) = log_p(1 + (p^x − 1)(p^y − 1) / (p − 1)), with p > 0."""
    return _tnorm(_frank, x, y, p)


def yager_tnorm(x: Number, y: Number, p: Number) -> Number:
    """Clause 11.7: T(x, y) = max(0, 1 − ((1 − x)^p + (1 − y)^p)^(1/p)), with p > 0."""
    return _tnorm(_yager, x, y, p)


def dombi_tnorm(x: Number, y: Number, p: Number) -> Number:
    """Clause 11.8: T(x, y) = 1 / (1 + ((1/x − 1)^p + (1/y − 1)^p)^(1/p)), with p > 0."""
    return _tnorm(_dombi, x, y, p)


def maximum_tconorm(x: Number, y: Number) -> Number:
    """The dual of the minimum. Clause 11.9: S(x, y) = max(x, y)."""
    return exactly(max, *_degrees(x, y))


def probabilistic_tconorm(x: Number, y: Number) -> Number:
    """The dual of the product. Clause 11.10: S(x, y) = x + y − x y."""
    return exactly(lambda x, y: x + y - x * y, *_degrees(x, y))


def lukasiewicz_tconorm(x: Number, y: Number) -> Number:
    """The bounded sum. Clause 11.11: S(x, y) = min(1, x + y)."""
    return exactly(lambda x, y: min(1, x + y), *_degrees(x, y))


def drastic_tconorm(x: Number, y: Number) -> Number:
    """Clause 11.12: S(x, y) = max(x, y) if x or y is 0, else 1."""
    x, y = _degrees(x, y)
    return like(max(x, y) if min(x, y) == 0 else 1, x, y)


def nilpotent_maximum_tconorm(x: Number, y: Number) -> Number:
    """Clause 11.13: S(x, y) = max(x, y) if x + y < 1, else 1."""
    x, y = _degrees(x, y)
    return like(max(x, y) if x + y < 1 else 1, x, y)


def einstein_tconorm(x: Number, y: Number) -> Number:
    """Clause 11.14: S(x, y) = (x + y) / (1 + x y)."""
    return exactly(lambda x, y: (x + y) / (1 + x * y), *_degrees(x, y))


def hamacher_tconorm(x: Number, y: Number, p: Number) -> Number:
    """Clause 11.15: S(x, y) = (x + y + (p − 2) x y) / (1 + (p − 1) x y), with p >= 0."""
    arguments = (*_degrees(x, y), _hamacher_parameter(p))
    return exactly(lambda x, y, p: 1 - _hamacher(1 - x, 1 - y, p), *arguments)


def frank_tconorm(x: Number, y: Number, p: Number) -> Number:
    """Clause 11.16: S(x, y) = 1 − T(1 − x, 1 − y), with Frank's T and p > 0."""
    return _tconorm(_frank, x, y, p)


def yager_tconorm(x: Number, y: Number, p: Number) -> Number:
    """Clause 11.17: S(x, y) = min(1, (x^p + y^p)^(1/p)), with p > 0."""
    return _tconorm(_yager, x, y, p)


def dombi_tconorm(x: Number, y: Number, p: Number) -> Number:
    """Clause 11.18: S(x, y) = 1 − T(1 − x, 1 − y), with Dombi's T and p > 0."""
    return _tconorm(_dombi, x, y, p)


def na_fusion(x: Number, y: Number) -> Number:
    """Clause 10.8: F_NA(x, y) = x if x <= y, else min(x / 2, y)."""
    x, y = degree("x", x), degree("y", y)
    return like(x if x <= y else min(x / 2, y), x, y)


def na2_fusion(x: Number, y: Number) -> Number:
    """Clause 10.9: F_NA2(x, y) = (x + y) / 2 if 0 < x <= y, else min(x / 2, y)."""
    x, y = degree("x", x), degree("y", y)
    return like((x + y) / 2 if 0 < x <= y else min(x / 2, y), x, y)


def gm_fusion(x: Number, y: Number) -> Number:
    """The geometric mean. Clause 10.10: GM(x, y) = √(x y)."""
    x, y = degree("x", x), degree("y", y)
    return irrational(lambda x, y: (x * y).sqrt(), x, y, cancelling=False)


def bpc_fusion(x: Number, y: Number) -> Number:
    """Clause 10.11: F_BPC(x, y) = x y²."""
    x, y = degree("x", x), degree("y", y)
    return x * y * y


_Family: TypeAlias = Callable[[Decimal, Decimal, Decimal], Decimal]


def _hamacher(x: Fraction, y: Fraction, p: Fraction) -> Fraction:
    return Fraction(0) if x == y == 0 else x * y / (p + (1 - p) * (x + y - x * y))


def _frank(x: Decimal, y: Decimal, p: Decimal) -> Decimal:
    if p == 1:
        return x * y
    ln_p = p.ln()
    p_x, p_y = (x * ln_p).exp(), (y * ln_p).exp()
    return (1 + (p_x - 1) * (p_y - 1) / (p - 1)).ln() / ln_p


def _yager(x: Decimal, y: Decimal, p: Decimal) -> Decimal:
    return max(Decimal(0), 1 - _p_norm(1 - x, 1 - y, p))


def _dombi(x: Decimal, y: Decimal, p: Decimal) -> Decimal:
    return 1 / (1 + _p_norm(1 / x - 1, 1 / y - 1, p))


def _p_norm(a: Decimal, b: Decimal, p: Decimal) -> Decimal:
    """(a^p + b^p)^(1/p), with the larger factored out so that the sum cannot underflow."""
    norm = max(a, b) * (1 + (min(a, b) / max(a, b)) ** p) ** (1 / p)
    # Without the guard digits, a norm that is truly 1 is exactly 1.
    with localcontext(prec=getcontext().prec - GUARD_DIGITS // 2):
        return +norm


def _tnorm(family: _Family, x: Number, y: Number, p: Number) -> Number:
    """A family's formula inside the unit square. On its border every t-norm is the minimum."""
    (x, y), p = _degrees(x, y), positive("p", p)
    inside = irrational(family, x, y, p) if 0 < x < 1 and 0 < y < 1 else 1
    return like(min(inside, x, y), x, y, p)


def _tconorm(family: _Family, x: Number, y: Number, p: Number) -> Number:
    """The dual of a family's formula. On the border every t-conorm is the maximum."""

    def dual(x: Decimal, y: Decimal, p: Decimal) -> Decimal:
        return 1 - family(1 - x, 1 - y, p)

    (x, y), p = _degrees(x, y), positive("p", p)
    inside = irrational(dual, x, y, p) if 0 < x < 1 and 0 < y < 1 else 0
    return like(max(inside, x, y), x, y, p)


def _degrees(x: Number, y: Number) -> tuple[Number, Number]:
    return degree("x", x), degree("y", y)


def _hamacher_parameter(p: Number) -> Number:
    p = number("p", p)
    require(p >= 0, f"p must not be negative, but is {shown(p)}")
    return p
