"""The integrals that have a name (clause 10.12), each declared by a term that also takes arrays.

`choquet_ref.integrals` has their definitions, and the tests hold these to them.
"""

from dataclasses import replace
from fractions import Fraction
from typing import Any, Final

from choquet_ref._core.arithmetic import sqrt
from choquet_ref.variants.choquet_form import ChoquetLike, Slot
from choquet_ref.variants.operators import FUSIONS, TNORMS, Operator, by_family

SUGENO: Final = ChoquetLike(
    "sugeno",
    clause="10.1",
    term=lambda previous, value, m: _smaller(value, m),
    takes_maximum=True,
    needs_degrees=False,
    rises_with_m=True,
)

CT: Final = ChoquetLike(
    "ct",
    clause="10.4",
    slots=(Slot("tnorm", "the t-norm", TNORMS),),
    term=lambda previous, value, m, t: t(value - previous, m),
    rises_with_m=True,
)

CC: Final = ChoquetLike(
    "cc",
    clause="10.5",
    slots=(Slot("copula", "the copula", TNORMS, needs_copula=True),),
    term=lambda previous, value, m, c: c(value, m) - c(previous, m),
    rises_with_m=True,
)

CF: Final = ChoquetLike(
    "cf",
    clause="10.6",
    slots=(Slot("f", "a function", FUSIONS),),
    term=lambda previous, value, m, f: f(value - previous, m),
    is_capped=True,
    rises_with_m=True,
)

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

CF_BARE: Final = replace(CF, kind="cf_bare", clause="10.15", starts_bare=True, is_capped=False)

CF1F2_UNCAPPED: Final = replace(CF1F2, kind="cf1f2_uncapped", clause="10.16", is_capped=False)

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

INTEGRALS: Final = {
    kind.kind: kind for kind in (SUGENO, CT, CC, CF, CF1F2, D_CHOQUET, CF_BARE, CF1F2_UNCAPPED)
}


def _smaller(a: Any, b: Any) -> Any:
    """min(a, b), for numbers or arrays."""
    return a.clip(max=b) if hasattr(a, "clip") else min(a, b)


def _root(a: Any) -> Any:
    """√a, for numbers or arrays."""
    return sqrt(a) if isinstance(a, Fraction) else a**0.5
