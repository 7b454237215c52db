"""The discrete Choquet integral (Barrenechea et al. 2013, Definition 6), and its relatives.

x_(i) is the i-th smallest value, x_(0) = 0, and A_(i) = {(i), …, (n)}. In a term, `previous` is
x_(i−1), `value` is x_(i), and `m` is m(A_(i)).
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, Final, TypeAlias

from choquet_ref._core.arithmetic import Number, like, sqrt
from choquet_ref._core.checks import (
    non_negative,
    number,
    numbers,
    refusing_overflow,
    require,
    shown,
)
from choquet_ref._core.subsets import (
    Measure,
    MobiusMeasure,
    Subset,
    as_function,
    subset_of,
    tabulate,
    upper_sets,
)
from choquet_ref.levels import require_fuzzy_chain
from choquet_ref.measures import fuzzy_table
from choquet_ref.norms import TNorm
from choquet_ref.variants.choquet_form import ChoquetLike, Slot
from choquet_ref.variants.operators import FUSIONS, TNORMS, Operator, by_family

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
    x = non_negative("x", x)
    order = sorted(range(len(x)), key=lambda element: x[element])  # (1), …, (n)
    x_ = (0, *(x[element] for element in order))  # x_(0), …, x_(n)
    m_A = dict(enumerate(_fuzzy_values(measure, upper_sets(order)), 1))  # m(A_(1)), …, m(A_(n))
    return sum((x_[i] - x_[i - 1]) * m_A[i] for i in range(1, len(x) + 1))


def sipos(x: Sequence[Number], measure: Measure) -> Number:
    """The Šipoš, or symmetric Choquet, integral of real values.

    Clause 10.2: C_m(x⁺) − C_m(x⁻), where x⁺ = max(x, 0) and x⁻ = max(−x, 0).
    """
    x = numbers("x", x)
    gains, losses = [max(x_i, 0) for x_i in x], [max(-x_i, 0) for x_i in x]
    return like(choquet(gains, measure) - choquet(losses, measure), *x)


@refusing_overflow
def mobius_choquet(x: Sequence[Number], coefficients: Measure) -> Number:
    """The Choquet integral of real values, from the Möbius coefficients of any set function.

    Clause 10.3: C(x) = Σ a(A) · min(x_i | i in A) over A ≠ ∅. A `MobiusMeasure` gives its own
    coefficients.
    """
    x = numbers("x", x)
    terms = _mobius_terms(coefficients, len(x))
    return sum(a * min(x[i] for i in subset) for subset, a in terms)


SUGENO: Final = ChoquetLike(
    "sugeno",
    clause="10.1",
    term=lambda previous, value, m: _smaller(value, m),
    takes_maximum=True,
    needs_degrees=False,
    rises_with_m=True,
)


def sugeno(x: Sequence[Number], measure: Measure) -> Number:
    """The Sugeno integral of x >= 0 with respect to a fuzzy measure.

    Clause 10.1: S_m(x) = max min(x_(i), m(A_(i))).
    """
    return SUGENO(x, measure)


CT: Final = ChoquetLike(
    "ct",
    clause="10.4",
    slots=(Slot("tnorm", "the t-norm", TNORMS),),
    term=lambda previous, value, m, t: t(value - previous, m),
    rises_with_m=True,
)


def ct_integral(x: Sequence[Number], measure: Measure, tnorm: TNorm) -> Number:
    """The C_T-integral of x in [0, 1]: Choquet's, with a t-norm for the product.

    Clause 10.4: Σ T(x_(i) − x_(i−1), m(A_(i))).
    """
    return CT.of(tnorm)(x, measure)


CC: Final = ChoquetLike(
    "cc",
    clause="10.5",
    slots=(Slot("copula", "the copula", TNORMS, needs_copula=True),),
    term=lambda previous, value, m, c: c(value, m) - c(previous, m),
    rises_with_m=True,
)


def cc_integral(x: Sequence[Number], measure: Measure, copula: Fusion) -> Number:
    """The CC-integral of x in [0, 1]: Choquet's multiplied out, with a copula for the product.

    Clause 10.5: Σ C(x_(i), m(A_(i))) − C(x_(i−1), m(A_(i))).
    """
    return CC.of(copula)(x, measure)


CF: Final = ChoquetLike(
    "cf",
    clause="10.6",
    slots=(Slot("f", "a function", FUSIONS),),
    term=lambda previous, value, m, f: f(value - previous, m),
    is_capped=True,
    rises_with_m=True,
)


def cf_integral(x: Sequence[Number], measure: Measure, f: Fusion) -> Number:
    """The C_F-integral of x in [0, 1]: Choquet's, with any function F for the product.

    Clause 10.6: min(1, Σ F(x_(i) − x_(i−1), m(A_(i)))).
    """
    return CF.of(f)(x, measure)


CF1F2: Final = ChoquetLike(
    "cf1f2",
    clause="10.7",
    slots=(Slot("f1", "a function", FUSIONS), Slot("f2", "a function", FUSIONS)),
    term=lambda previous, value, m, f1, f2: f1(value, m),
    minus=lambda previous, value, m, f1, f2: f2(previous, m),
    starts_bare=True,
    is_capped=True,
    rises_with_m=True,
)


def cf1f2_integral(x: Sequence[Number], measure: Measure, f1: Fusion, f2: Fusion) -> Number:
    """The C_F1F2-integral of x in [0, 1]. Equal values are taken in the order of their indices.

    Clause 10.7: min(1, x_(1) + Σ F1(x_(i), m(A_(i))) − F2(x_(i−1), m(A_(i))) over i >= 2).
    """
    return CF1F2.of(f1, f2)(x, measure)


CF_BARE: Final = replace(CF, kind="cf_bare", clause="10.15", starts_bare=True, is_capped=False)


def cf_bare_integral(x: Sequence[Number], measure: Measure, f: Fusion) -> Number:
    """C_F as Lucca's program computes it: the first term is bare, and the total has no cap.

    Clause 10.15: x_(1) + Σ F(x_(i) − x_(i−1), m(A_(i))) over i >= 2.
    """
    return CF_BARE.of(f)(x, measure)


CF1F2_UNCAPPED: Final = replace(CF1F2, kind="cf1f2_uncapped", clause="10.16", is_capped=False)


def cf1f2_uncapped_integral(
    x: Sequence[Number], measure: Measure, f1: Fusion, f2: Fusion
) -> Number:
    """C_F1F2 as Lucca's program computes it: the total has no cap.

    Clause 10.16: x_(1) + Σ F1(x_(i), m(A_(i))) − F2(x_(i−1), m(A_(i))) over i >= 2.
    """
    return CF1F2_UNCAPPED.of(f1, f2)(x, measure)


DISSIMILARITIES: Final = by_family(
    Operator("absolute", lambda x, y: abs(x - y)),
    Operator("square", lambda x, y: (x - y) ** 2),
    Operator("root", lambda x, y: _root(abs(x - y))),
    Operator("of_roots", lambda x, y: abs(_root(x) - _root(y))),
    Operator("of_squares", lambda x, y: abs(x**2 - y**2)),
    Operator("square_of_roots", lambda x, y: (_root(x) - _root(y)) ** 2),
)

D_CHOQUET: Final = ChoquetLike(
    "d_choquet",
    clause="10.14",
    slots=(Slot("dissimilarity", "the dissimilarity", DISSIMILARITIES),),
    term=lambda previous, value, m, delta: delta(value, previous) * m,
    rises_with_m=True,
)


def d_choquet_integral(x: Sequence[Number], measure: Measure, dissimilarity: Fusion) -> Number:
    """The d-Choquet integral of x in [0, 1]: Choquet's, with a dissimilarity for the difference.

    Clause 10.14: Σ δ(x_(i), x_(i−1)) · m(A_(i)).
    """
    return D_CHOQUET.of(dissimilarity)(x, measure)


INTEGRALS: Final = {
    kind.kind: kind for kind in (SUGENO, CT, CC, CF, CF1F2, D_CHOQUET, CF_BARE, CF1F2_UNCAPPED)
}


def _fuzzy_values(measure: Measure, sets: Sequence[Subset]) -> list[Number]:
    """The measure of each of n nested sets. A table is checked whole, and a function on these."""
    m = as_function(measure if callable(measure) else fuzzy_table(measure), len(sets))
    chain = (*sets, frozenset[int]())
    values = [number("a value of the measure", m(a)) for a in chain]
    require_fuzzy_chain(chain, numbers("measure", values))
    return values[:-1]


def _mobius_terms(coefficients: Measure, n: int) -> Iterable[tuple[Iterable[int], Number]]:
    function = as_function(coefficients, n)
    if isinstance(coefficients, MobiusMeasure):
        return coefficients.terms
    a = tabulate(function)
    require(a[0] == 0, f"the coefficient of the empty set must be 0, not {shown(a[0])}")
    return ((subset_of(s), a[s]) for s in range(1, len(a)))


def _smaller(a: Any, b: Any) -> Any:
    """min(a, b), for numbers or arrays."""
    return a.clip(max=b) if hasattr(a, "clip") else min(a, b)


def _root(a: Any) -> Any:
    """√a, for numbers or arrays."""
    return sqrt(a) if isinstance(a, Fraction) else a**0.5
