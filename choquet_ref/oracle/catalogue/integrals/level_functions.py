"""Clauses 10.8 to 10.11, and what rounding does to any function in the product's place."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Final

from choquet_ref._core.arithmetic import Number, magnitude
from choquet_ref._core.subsets import mask_of
from choquet_ref.integrals import Level
from choquet_ref.norms import bpc_fusion, gm_fusion, na2_fusion, na_fusion
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.norms import on_unit_square
from choquet_ref.oracle.catalogue.ties import is_coarse
from choquet_ref.oracle.declaring import Source, inputs

COPULAS: Final = (
    *("product", "minimum", "lukasiewicz", "einstein"),
    *("hamacher:0", "hamacher:0.5", "frank:2", "yager:2", "dombi:2"),
)
TNORMS: Final = (*COPULAS, "drastic", "nilpotent_minimum")
FUSIONS: Final = (*TNORMS, "na", "na2", "gm", "bpc")

TERM_UNITS: Final = 128

_SCALING: Final = ("product", "minimum", "einstein", "hamacher", "drastic", "na", "bpc")
SCALE_TEXT: Final = f"s = max x if every function is one of {', '.join(_SCALING)}, else 1"


def error_scale(x: Sequence[Number], functions: Sequence[str]) -> Number:
    """The other functions add or subtract numbers near 1, however small x is."""
    is_scaling = all(name.partition(":")[0] in _SCALING for name in functions)
    return max(x, default=0) if is_scaling else 1


def edge_values(source: Source, upper: Sequence[float]) -> list[float]:
    """Ascending positive values on the boundary that `source.edge` names, given each m(A_(i)).

    The boundaries are: a step equal to its measure m; a step of 1 − m; values so high that a cap
    binds; and two values that differ by less than ε.
    """
    n = len(upper)
    if source.edge == 3:
        return sorted(value / 16 for value in source.shuffled(range(8, 17))[:n])
    if source.edge == 4:
        low = source.integer(2, 5) / 8
        return [low * (1 - 3e-10), low, *(low + i / 32 for i in range(1, n - 1))][:n]
    inner = [i for i, m in enumerate(upper) if 0 < m < 1]
    if not inner:
        return [1.0] * n
    i = source.choice(inner)
    step = upper[i] if source.edge == 1 else 1 - upper[i]
    low = (1 - step) / source.choice([1, 2])
    return [low] * i + [low + step] * (n - i)


def table_on_edge(source: Source) -> dict[str, list[float]]:
    """x and a fuzzy measure on one of those boundaries."""
    n = source.integer(3, 4)
    measure = inputs.grid_measure(replace(source, turn=1), n)
    order = source.shuffled(range(n))
    values = edge_values(source, [measure[mask_of(order[i:])] for i in range(n)])
    return {"x": [values[order.index(i)] for i in range(n)], "measure": measure}


_DISTANCE_TO_JUMP: Final[dict[str, Callable[[Number, Number], Number]]] = {
    "drastic": lambda step, m: 1 - step,
    "nilpotent_minimum": lambda step, m: magnitude(step + m - 1),
    **dict.fromkeys(("na", "na2"), lambda step, m: magnitude(step - m) / max(step, m)),
}


def roundoff_to_jump(function: str, found: Sequence[Level], measure_units: Number = 0) -> Number:
    """The roundoff that could carry some step and its measure across a jump of the function."""

    def roundoff(level: Level) -> Number:
        step, m = level.value - level.previous, level.measure
        if not step or not m or (not measure_units and is_coarse(level[:3])):
            return math.inf
        return _DISTANCE_TO_JUMP[function](step, m) / (4 + measure_units)

    return min(map(roundoff, found if function in _DISTANCE_TO_JUMP else ()), default=math.inf)


_BOUNDARY: Final = d.Law(
    "boundary",
    "F(0, y) = 0 and F(1, 1) = 1, as an integral needs.",
    {"y": d.REAL},
    lambda source: {"y": inputs.degree(source)},
    lambda f, y: [d.equal(f(0, y), 0), d.equal(f(1, 1), 1)],
)


def _fusion(function: Callable[[Number, Number], Number], **rest: Any) -> d.Operation:
    return on_unit_square(function, laws=[_BOUNDARY], **rest)


def _swapped(function: Callable[[Number, Number], Number]) -> d.Habit:
    description = "it takes the measure first and the value second"
    return d.mistake("arguments-swapped", description, d.instead(lambda x, y: function(y, x)))


def _strict(function: Callable[[Number, Number], Number]) -> d.Habit:
    return d.mistake(
        "strict-comparison",
        "it tests x < y where the formula has x ≤ y, so that F(1, 1) is 1/2",
        d.instead(lambda x, y: x / 2 if x == y else function(x, y)),
    )


def _root_units(x: Number, y: Number) -> Number:
    """Wide enough for exp((ln x + ln y) / 2)."""
    root = math.sqrt(x) * math.sqrt(y)
    return 4 * (1 - math.log(root)) * root if root else 0


OPERATIONS: Final = (
    _fusion(na_fusion, habits=[_swapped(na_fusion), _strict(na_fusion)]),
    _fusion(na2_fusion, habits=[_swapped(na2_fusion), _strict(na2_fusion)]),
    _fusion(gm_fusion, bound=d.Bound("4(1 − ln F)·F", _root_units)),
    _fusion(
        bpc_fusion, bound=d.Bound("2F", lambda x, y: 2 * x * y * y), habits=[_swapped(bpc_fusion)]
    ),
)
