"""The functions of two degrees that have a name (clause 10.12), each declared once."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Final

from choquet_ref import norms
from choquet_ref._core.arithmetic import ROUNDING, Number, like

Span = tuple[float, float]

_ALWAYS: Final[Span] = (0, math.inf)


@dataclass(frozen=True)
class Operator:
    """A function from [0, 1]² to [0, 1], or a family of them with a parameter P."""

    family: str
    function: Callable[..., Number]
    takes_p: bool = False
    allows_zero_p: bool = False
    copula_span: Span | None = None  # the P for which it is a copula
    remainder: Callable[..., Number] | None = None  # a difference that decides whether it is 0
    p: Fraction | None = None
    is_settled: bool = False  # a remainder within rounding counts as 0 (clause 10.13)

    @property
    def name(self) -> str:
        return self.family if self.p is None else f"{self.family}:{float(self.p)!r}"

    @property
    def is_copula(self) -> bool:
        span = self.copula_span
        return span is not None and span[0] <= (self.p or 0) <= span[1]

    def __call__(self, x: Number, y: Number) -> Number:
        arguments = (x, y) if self.p is None else (x, y, self.p)
        value = self.function(*arguments)
        if (
            self.is_settled
            and self.remainder
            and self.remainder(*arguments) <= ROUNDING * min(x, y)
        ):
            return like(0, x, y)
        return value

    def settled(self) -> "Operator":
        """The same, but 0 where only rounding would make it positive, and so make a rule fire."""
        return replace(self, is_settled=True)


def by_family(*operators: Operator) -> Mapping[str, Operator]:
    return {operator.family: operator for operator in operators}


TNORMS: Final = by_family(
    Operator("product", norms.product_tnorm, copula_span=_ALWAYS),
    Operator("minimum", norms.minimum_tnorm, copula_span=_ALWAYS),
    Operator(
        "lukasiewicz",
        norms.lukasiewicz_tnorm,
        copula_span=_ALWAYS,
        remainder=norms.lukasiewicz_tnorm,
    ),
    Operator("drastic", norms.drastic_tnorm),
    Operator("nilpotent_minimum", norms.nilpotent_minimum_tnorm, remainder=norms.lukasiewicz_tnorm),
    Operator("einstein", norms.einstein_tnorm, copula_span=_ALWAYS),
    Operator(
        "hamacher", norms.hamacher_tnorm, takes_p=True, allows_zero_p=True, copula_span=(0, 2)
    ),
    Operator("frank", norms.frank_tnorm, takes_p=True, copula_span=_ALWAYS),
    Operator(
        "yager",
        norms.yager_tnorm,
        takes_p=True,
        copula_span=(1, math.inf),
        remainder=norms.yager_tnorm,
    ),
    Operator("dombi", norms.dombi_tnorm, takes_p=True, copula_span=(1, math.inf)),
)

FUSIONS: Final = by_family(
    *TNORMS.values(),
    Operator("na", norms.na_fusion),
    Operator("na2", norms.na2_fusion),
    Operator("gm", norms.gm_fusion),
    Operator("bpc", norms.bpc_fusion),
)
