"""Integrals that have one term for each level, as Choquet's has: users' own, and those with a name.

`choquet_ref.integrals` defines the named ones (clause 10.12), and the tests hold these to it. Each
is declared by a term that also takes arrays.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Final, NamedTuple, TypeAlias

from choquet_ref._core.arithmetic import ROUNDING, Number, like, sqrt
from choquet_ref._core.checks import degrees, non_negative, require
from choquet_ref._core.subsets import Measure
from choquet_ref.integrals import Level, like_levels, unit_levels
from choquet_ref.variants.operators import FUSIONS, TNORMS, Operator, by_family
from choquet_ref.variants.user_functions import UserTerm, name_of

Integral: TypeAlias = Callable[[Sequence[Number], Measure], Number]
"""Any function of the values x and a measure."""

Term: TypeAlias = Callable[..., Any]
"""A function of x_(i−1), x_(i) and m(A_(i)), which are all numbers or all arrays of one shape."""


class Slot(NamedTuple):
    """A function that an integral takes, such as the copula of the CC-integral."""

    argument: str
    noun: str
    choices: Mapping[str, Operator]
    needs_copula: bool = False


@dataclass(frozen=True)
class ChoquetLike:
    """An integral, declared by its term. Call it with x and a measure; `choquet_like` makes one.

    Its exact form, its batch form, its name and its oracle operation all follow from these fields.
    """

    kind: str
    term: Term = field(repr=False)  # it also gets a function for each slot
    clause: str = ""
    slots: tuple[Slot, ...] = field(default=(), repr=False)
    minus: Term | None = field(default=None, repr=False)  # is subtracted from each term
    takes_maximum: bool = False  # of the terms, in place of their sum
    starts_bare: bool = False  # the first term is x_(1)
    is_capped: bool = False  # at 1
    needs_degrees: bool = True  # x is in [0, 1], and not just non-negative
    rises_with_m: bool = False  # neither `term` nor `minus` falls as m grows; a search uses that
    functions: tuple[Callable[..., Any], ...] = ()
    is_settled: bool = False  # values within rounding count as equal (clause 10.13)

    @property
    def name(self) -> str:
        return ":".join(filter(None, [self.kind, ",".join(map(name_of, self.functions))]))

    @property
    def is_users(self) -> bool:
        return isinstance(self.term, UserTerm)

    def of(self, *functions: Callable[..., Any]) -> "ChoquetLike":
        """The integral with these functions in its slots."""
        return replace(self, functions=functions)

    def __call__(self, x: Sequence[Number], measure: Measure) -> Number:
        x = degrees("x", x) if self.needs_degrees else non_negative("x", x)
        first, *rest = levels = unit_levels(x, measure)
        start = first.value if self.starts_bare else self._term(first)
        terms = [self._term(level) for level in rest]
        total = max([start, *terms]) if self.takes_maximum else sum(terms, start)
        return like_levels(like(min(1, total), total) if self.is_capped else total, levels)

    def _term(self, level: Level) -> Any:
        previous, value, m, _ = level
        if self.is_settled and previous >= (1 - ROUNDING) * value:
            previous = value
        term = self.term(previous, value, m, *self.functions)
        return term - self.minus(previous, value, m, *self.functions) if self.minus else term


def choquet_like(term: Term, name: str | None = None) -> ChoquetLike:
    """An integral of x >= 0 made from one term, for use wherever a built-in one can go.

    Clause 10.13: Σ term(x_(i−1), x_(i), m(A_(i))). Nothing is assumed of the term.

    Args:
        term: gets three numbers, or three arrays to combine element by element. So it uses
            arithmetic and numpy's functions, such as `np.minimum` and `np.where`, and no `if`.
        name: what messages and model files call the integral.
    """
    require(callable(term), "term must be a function of previous, value and m")
    name = name or f"choquet_like({name_of(term)})"
    return ChoquetLike(name, UserTerm(f"the term of {name}", term), needs_degrees=False)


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
