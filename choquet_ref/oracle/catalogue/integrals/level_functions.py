"""The functions that take the product's place in an integral, and what rounding does to them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Final

from choquet_ref._core.arithmetic import Number, magnitude
from choquet_ref._core.subsets import mask_of
from choquet_ref.integrals import Level
from choquet_ref.oracle.catalogue.ties import is_coarse
from choquet_ref.oracle.declaring import inputs
from choquet_ref.oracle.declaring.source import Source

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

    The boundaries are: a gap equal to its measure m; a gap of 1 − m; values so high that a cap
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
    gap = upper[i] if source.edge == 1 else 1 - upper[i]
    low = (1 - gap) / source.choice([1, 2])
    return [low] * i + [low + gap] * (n - i)


def table_on_edge(source: Source) -> dict[str, list[float]]:
    """x and a fuzzy measure on one of those boundaries."""
    n = source.integer(3, 4)
    measure = inputs.grid_measure(replace(source, turn=1), n)
    order = source.shuffled(range(n))
    values = edge_values(source, [measure[mask_of(order[i:])] for i in range(n)])
    return {"x": [values[order.index(i)] for i in range(n)], "measure": measure}


def roundoff_to_jump(function: str, found: Sequence[Level], measure_units: Number = 0) -> Number:
    """The roundoff that could carry some gap and its measure across a jump of the function."""

    def roundoff(level: Level) -> Number:
        gap, m = level.value - level.previous, level.measure
        if not gap or not m or (not measure_units and is_coarse(level[:3])):
            return math.inf
        distances = {
            "drastic": 1 - gap,
            "nilpotent_minimum": magnitude(gap + m - 1),
            "na": magnitude(gap - m) / max(gap, m),
            "na2": magnitude(gap - m) / max(gap, m),
        }
        return distances.get(function, math.inf) / (4 + measure_units)

    return min(map(roundoff, found), default=math.inf)
