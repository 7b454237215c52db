"""Clauses 3.1, 3.2, 11.1 to 11.4 and 11.9 to 11.14: the norms that have no parameter."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, Final

from choquet_ref import norms
from choquet_ref._core.arithmetic import Number
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.declaring import Args, Claim, Decision, Source, inputs

_Norm = Callable[..., d.Approximate]

_STEEPEST: Final = 64
"""How much the outer call of the associative law may magnify the inner call's error."""


def norm_inputs(source: Source) -> Args:
    x = inputs.degree(source)
    return {"x": x, "y": source.choice([x, 1 - x]) if source.one_in(6) else inputs.degree(source)}


def norm_laws(neutral: int, parameter: Mapping[str, Callable[[Source], float]] = {}) -> list[d.Law]:
    """Definition 2, for a t-norm (neutral 1) or a t-conorm (neutral 0), maybe with a parameter."""

    def law(name: str, statement: str, variables: str, claim: Callable[..., Claim]) -> d.Law:
        def draw(source: Source) -> Args:
            values = dict(zip(variables, inputs.grid(source, len(variables)), strict=True))
            return values | {key: maker(source) for key, maker in parameter.items()}

        def claims(f: Callable[..., Any], **args: Fraction) -> list[Claim]:
            fixed = [args[key] for key in parameter]
            return [claim(lambda x, y: f(x, y, *fixed), *(args[key] for key in variables))]

        return d.Law(name, statement, dict.fromkeys([*variables, *parameter], d.REAL), draw, claims)

    return [
        law("commutative", "f(x, y) = f(y, x).", "xy", lambda f, x, y: d.equal(f(x, y), f(y, x))),
        law("associative", "f(f(x, y), z) = f(x, f(y, z)).", "xyz", _associative),
        law(
            "increasing",
            "Raising y cannot lower it.",
            "xyz",
            lambda f, x, y, z: d.at_most(f(x, y), f(x, max(y, z))),
        ),
        law("neutral", f"f({neutral}, x) = x.", "x", lambda f, x: d.equal(f(neutral, x), x)),
    ]


def _associative(f: _Norm, x: Fraction, y: Fraction, z: Fraction) -> Claim:
    left, right = f(x, y), f(y, z)
    carried = d.Approximate(Fraction(0), _STEEPEST * (left.error + right.error))
    return d.equal(f(_in_range(left), z) + carried, f(x, _in_range(right)))


def _in_range(inner: d.Approximate) -> Fraction:
    return min(max(inner.value, Fraction(0)), Fraction(1))


def on_unit_square(function: Callable[[Number, Number], Number], **rest: Any) -> d.Operation:
    """The operation of a function of x and y in [0, 1]."""
    square = {"x": d.REAL, "y": d.REAL}
    return d.operation_of(function, arguments=square, result=d.REAL, inputs=norm_inputs, **rest)


_NEAR_ONE: Final = d.Bound("8", lambda x, y: 8)
"""For a formula that adds or subtracts numbers near 1, as does 1 − T(1 − x, 1 − y)."""


def dual_operator(function: Callable[..., Number]) -> d.Habit:
    def dual(x: Number, y: Number, **parameter: Number) -> Number:
        return 1 - function(1 - x, 1 - y, **parameter)

    description = "it gives the t-conorm for the t-norm, or the reverse"
    return d.mistake("dual-operator", description, d.instead(dual))


def _norm(
    function: Callable[..., Number],
    bound: d.Bound | None = _NEAR_ONE,
    habits: Sequence[d.Habit] = (),
) -> d.Operation:
    laws = norm_laws(neutral=int(function.__name__.endswith("_tnorm")))
    habits = [*habits, dual_operator(function)]
    return on_unit_square(function, bound=bound, laws=laws, habits=habits)


def _jumping(operation: d.Operation, sides: Callable[..., Sequence[Number]]) -> d.Operation:
    """Beside the line x + y = 1, a rounded sum may fall on either side of the jump."""

    def reference(x: Fraction, y: Fraction) -> Decision:
        closeness = abs(x + y - 1) / 2 or math.inf
        return Decision(operation.reference(x, y), [(side, closeness) for side in sides(x, y)])

    return replace(operation, reference=reference)


def _drastic_tconorm(x: Fraction, y: Fraction) -> Decision:
    """The dual of 11.2 sees 1 − x as 1 when x is below the roundoff."""
    return Decision(norms.drastic_tconorm(x, y), unsafe_from=min(x, y) or math.inf)


def _hamacher_for_einstein(hamacher: Callable[..., Number]) -> d.Habit:
    description = "it gives Hamacher's operator (p = 0) for Einstein's (p = 2)"
    return d.mistake(
        "hamacher-for-einstein", description, d.instead(lambda x, y: hamacher(x, y, 0))
    )


def _no_neutral_element(constant: int) -> d.Habit:
    description = "the drastic operator is constant, even where an argument is the neutral element"
    return d.mistake("no-neutral-element", description, d.instead(lambda x, y: constant))


def _line_on_the_other_side(on_line: Callable[..., Any]) -> d.Habit:
    def change(operation: d.Operation) -> d.Operation:
        def reference(x: Number, y: Number) -> Any:
            return on_line(x, y) if x + y == 1 else operation.reference(x, y)

        return d.instead(reference)(operation)

    return d.mistake(
        "line-on-other-side", "it puts x + y = 1 on the wrong side of the jump", change
    )


OPERATIONS: Final = (
    on_unit_square(
        norms.product_tnorm, bound=d.Bound("x·y", lambda x, y: x * y), laws=norm_laws(1)
    ),
    on_unit_square(norms.minimum_tnorm, laws=norm_laws(1)),
    _norm(norms.lukasiewicz_tnorm),
    _norm(
        norms.drastic_tnorm,
        bound=None,
        habits=[
            _no_neutral_element(0),
            d.mistake(
                "branches-added",
                "it adds the branches for x = 1 and y = 1, which both hold at (1, 1)",
                d.instead(lambda x, y: y * (x == 1) + x * (y == 1)),
            ),
        ],
    ),
    _jumping(
        _norm(norms.nilpotent_minimum_tnorm, bound=None, habits=[_line_on_the_other_side(min)]),
        lambda x, y: (0, min(x, y)),
    ),
    _norm(
        norms.einstein_tnorm,
        d.Bound("16·x·y", lambda x, y: 16 * x * y),
        habits=[_hamacher_for_einstein(norms.hamacher_tnorm)],
    ),
    _norm(norms.maximum_tconorm),
    _norm(norms.probabilistic_tconorm),
    _norm(norms.lukasiewicz_tconorm),
    replace(
        _norm(norms.drastic_tconorm, habits=[_no_neutral_element(1)]),
        reference=_drastic_tconorm,
    ),
    _jumping(
        _norm(norms.nilpotent_maximum_tconorm, habits=[_line_on_the_other_side(max)]),
        lambda x, y: (1, max(x, y)),
    ),
    _norm(norms.einstein_tconorm, habits=[_hamacher_for_einstein(norms.hamacher_tconorm)]),
)
