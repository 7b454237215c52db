"""Clauses 11.1 to 11.4 and 11.9 to 11.14: the t-norms and t-conorms that have no parameter."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, Final

from choquet_ref import norms
from choquet_ref._core.arithmetic import Number
from choquet_ref.oracle.catalogue.norms.common import norm_laws, on_unit_square
from choquet_ref.oracle.declaring.operation import (
    Bound,
    Decision,
    Habit,
    Operation,
    instead,
    mistake,
)

_NEAR_ONE: Final = Bound("8", lambda x, y: 8)
"""For a formula that adds or subtracts numbers near 1, as does 1 − T(1 − x, 1 − y)."""


def dual_operator(function: Callable[..., Number]) -> Habit:
    def dual(x: Number, y: Number, **parameter: Number) -> Number:
        return 1 - function(1 - x, 1 - y, **parameter)

    description = "it gives the t-conorm for the t-norm, or the reverse"
    return mistake("dual-operator", description, instead(dual))


def _norm(
    function: Callable[..., Number],
    clause: str,
    summary: str,
    bound: Bound | None = _NEAR_ONE,
    habits: Sequence[Habit] = (),
) -> Operation:
    laws = norm_laws(neutral=int(function.__name__.endswith("_tnorm")))
    habits = [*habits, dual_operator(function)]
    return on_unit_square(function, clause, summary, bound, laws, habits)


def _jumping(operation: Operation, sides: Callable[..., Sequence[Number]]) -> Operation:
    """Beside the line x + y = 1, a rounded sum may fall on either side of the jump."""

    def reference(x: Fraction, y: Fraction) -> Decision:
        closeness = abs(x + y - 1) / 2 or math.inf
        return Decision(operation.reference(x, y), [(side, closeness) for side in sides(x, y)])

    return replace(operation, reference=reference)


def _drastic_tconorm(x: Fraction, y: Fraction) -> Decision:
    """The dual of 11.2 sees 1 − x as 1 when x is below the roundoff."""
    return Decision(norms.drastic_tconorm(x, y), unsafe_from=min(x, y) or math.inf)


def _hamacher_for_einstein(hamacher: Callable[..., Number]) -> Habit:
    description = "it gives Hamacher's operator (p = 0) for Einstein's (p = 2)"
    return mistake("hamacher-for-einstein", description, instead(lambda x, y: hamacher(x, y, 0)))


def _no_neutral_element(constant: int) -> Habit:
    def reference(x: Number, y: Number) -> Any:
        return constant

    description = "the drastic operator is constant, even where an argument is the neutral element"
    return mistake("no-neutral-element", description, instead(reference))


def _line_on_the_other_side(on_line: Callable[..., Any]) -> Habit:
    def change(operation: Operation) -> Operation:
        def reference(x: Number, y: Number) -> Any:
            return on_line(x, y) if x + y == 1 else operation.reference(x, y)

        return instead(reference)(operation)

    return mistake("line-on-other-side", "it puts x + y = 1 on the wrong side of the jump", change)


OPERATIONS: Final = (
    _norm(norms.lukasiewicz_tnorm, "11.1", "max(0, x + y − 1)."),
    _norm(
        norms.drastic_tnorm,
        "11.2",
        "min(x, y) if x or y is 1, else 0.",
        bound=None,
        habits=[
            _no_neutral_element(0),
            mistake(
                "branches-added",
                "it adds the branches for x = 1 and y = 1, which both hold at (1, 1)",
                instead(lambda x, y: y * (x == 1) + x * (y == 1)),
            ),
        ],
    ),
    _jumping(
        _norm(
            norms.nilpotent_minimum_tnorm,
            "11.3",
            "min(x, y) if x + y > 1, else 0.",
            bound=None,
            habits=[_line_on_the_other_side(min)],
        ),
        lambda x, y: (0, min(x, y)),
    ),
    _norm(
        norms.einstein_tnorm,
        "11.4",
        "x·y / (2 − (x + y − x·y)).",
        Bound("16·x·y", lambda x, y: 16 * x * y),
        habits=[_hamacher_for_einstein(norms.hamacher_tnorm)],
    ),
    _norm(norms.maximum_tconorm, "11.9", "max(x, y)."),
    _norm(norms.probabilistic_tconorm, "11.10", "x + y − x·y."),
    _norm(norms.lukasiewicz_tconorm, "11.11", "min(1, x + y)."),
    replace(
        _norm(
            norms.drastic_tconorm,
            "11.12",
            "max(x, y) if x or y is 0, else 1.",
            habits=[_no_neutral_element(1)],
        ),
        reference=_drastic_tconorm,
    ),
    _jumping(
        _norm(
            norms.nilpotent_maximum_tconorm,
            "11.13",
            "max(x, y) if x + y < 1, else 1.",
            habits=[_line_on_the_other_side(max)],
        ),
        lambda x, y: (1, max(x, y)),
    ),
    _norm(
        norms.einstein_tconorm,
        "11.14",
        "(x + y) / (1 + x·y).",
        habits=[_hamacher_for_einstein(norms.hamacher_tconorm)],
    ),
)
