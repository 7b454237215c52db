"""The seven reasoning methods of Barrenechea et al. 2013, Table 2 (clause 5.3)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Final, TypeAlias

from choquet_ref._core.arithmetic import Number, sum_of
from choquet_ref._core.checks import non_negative, one_of, require
from choquet_ref._core.subsets import Measure
from choquet_ref.measures import (
    cardinality_measure,
    median_position,
    order_statistic_measure,
    owa_measure,
    power_measure,
    weighted_mean_measure,
)
from choquet_ref.variants.integrals import Integral

Aggregation: TypeAlias = Callable[[Sequence[Number]], Number]
"""A class's score from the positive association degrees of its rules."""


@dataclass(frozen=True)
class Method:
    """A reasoning method of Table 2: a plain aggregation, or a measure for an integral."""

    name: str
    aggregation: Aggregation | None = None
    measure: Callable[..., Measure] | None = None  # of n, and of `q` or `weights` if it reads them
    reads_q: bool = False
    reads_weights: bool = False

    def aggregation_for(
        self, q: Number, weights: Sequence[Number], integral: Integral
    ) -> Aggregation:
        if self.measure is None:
            assert self.aggregation is not None
            return self.aggregation
        measure = self.measure
        read = (q,) if self.reads_q else (weights,) if self.reads_weights else ()
        return lambda fired: integral(fired, measure(len(fired), *read))


MAX: Final = Method("max", aggregation=max)
AC: Final = Method("ac", aggregation=sum)
CARD: Final = Method("card", measure=cardinality_measure)
DIRAC: Final = Method("dirac", measure=lambda n: order_statistic_measure(n, median_position(n)))
WMEAN: Final = Method(
    "wmean", measure=lambda n, w: weighted_mean_measure(_leading_weights(w, n)), reads_weights=True
)
OWA: Final = Method(
    "owa", measure=lambda n, w: owa_measure(_leading_weights(w, n)), reads_weights=True
)
CARD_GA: Final = Method("card_ga", measure=power_measure, reads_q=True)

_METHODS: Final = {m.name: m for m in (MAX, AC, CARD, DIRAC, WMEAN, OWA, CARD_GA)}
RULE_METHODS: Final = tuple(_METHODS)
"""The names of the reasoning methods."""


def named_method(name: str) -> Method:
    return _METHODS[one_of("method", name, _METHODS)]


def _leading_weights(weights: Sequence[Number], n: int) -> tuple[Number, ...]:
    require(len(weights) >= n, f"{n} rules fire, but there are only {len(weights)} weights")
    leading = non_negative("weights", weights[:n])
    require(leading[0] > 0, "the first weight must be positive")
    total = sum_of(leading)
    return tuple(w / total for w in leading)
