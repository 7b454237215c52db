"""Clauses 10.8 to 10.11: functions that take the product's place, and are not t-norms."""

import math
from collections.abc import Callable, Sequence
from typing import Final

from choquet_ref._core.arithmetic import Number
from choquet_ref.norms import bpc_fusion, gm_fusion, na2_fusion, na_fusion
from choquet_ref.oracle.catalogue.norms.common import on_unit_square
from choquet_ref.oracle.declaring import inputs
from choquet_ref.oracle.declaring.claims import equal
from choquet_ref.oracle.declaring.kinds import REAL
from choquet_ref.oracle.declaring.operation import (
    Bound,
    Habit,
    Law,
    Operation,
    instead,
    mistake,
)

_BOUNDARY: Final = Law(
    "boundary",
    "F(0, y) = 0 and F(1, 1) = 1, as an integral needs.",
    {"y": REAL},
    lambda source: {"y": inputs.degree(source)},
    lambda f, y: [equal(f(0, y), 0), equal(f(1, 1), 1)],
)


def _fusion(
    function: Callable[[Number, Number], Number],
    clause: str,
    summary: str,
    bound: Bound | None = None,
    habits: Sequence[Habit] = (),
) -> Operation:
    return on_unit_square(function, clause, summary, bound, [_BOUNDARY], habits)


def _swapped(function: Callable[[Number, Number], Number]) -> Habit:
    description = "it takes the measure first and the value second"
    return mistake("arguments-swapped", description, instead(lambda x, y: function(y, x)))


def _strict(function: Callable[[Number, Number], Number]) -> Habit:
    return mistake(
        "strict-comparison",
        "it tests x < y where the formula has x ≤ y, so that F(1, 1) is 1/2",
        instead(lambda x, y: x / 2 if x == y else function(x, y)),
    )


def _root_units(x: Number, y: Number) -> Number:
    """Wide enough for exp((ln x + ln y) / 2)."""
    root = math.sqrt(x) * math.sqrt(y)
    return 4 * (1 - math.log(root)) * root if root else 0


OPERATIONS: Final = (
    _fusion(
        na_fusion,
        "10.8",
        "x if x ≤ y, else min(x / 2, y).",
        habits=[_swapped(na_fusion), _strict(na_fusion)],
    ),
    _fusion(
        na2_fusion,
        "10.9",
        "(x + y) / 2 if 0 < x ≤ y, else min(x / 2, y).",
        habits=[_swapped(na2_fusion), _strict(na2_fusion)],
    ),
    _fusion(gm_fusion, "10.10", "√(x·y).", Bound("4(1 − ln F)·F", _root_units)),
    _fusion(
        bpc_fusion,
        "10.11",
        "x·y².",
        Bound("2F", lambda x, y: 2 * x * y * y),
        [_swapped(bpc_fusion)],
    ),
)
