"""Clauses 3.1 and 3.2, and what every t-norm and t-conorm shares."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any, Final

from choquet_ref._core.arithmetic import Number
from choquet_ref.norms import minimum_tnorm, product_tnorm
from choquet_ref.oracle.declaring import inputs
from choquet_ref.oracle.declaring.claims import Approximate, Claim, at_most, equal
from choquet_ref.oracle.declaring.kinds import REAL, Args
from choquet_ref.oracle.declaring.operation import (
    Bound,
    Habit,
    Law,
    Operation,
)
from choquet_ref.oracle.declaring.source import Source

_Norm = Callable[..., Approximate]

_STEEPEST: Final = 64
"""How much the outer call of the associative law may magnify the inner call's error."""


def norm_inputs(source: Source) -> Args:
    x = inputs.degree(source)
    return {"x": x, "y": source.choice([x, 1 - x]) if source.one_in(6) else inputs.degree(source)}


def norm_laws(neutral: int, parameter: Mapping[str, Callable[[Source], float]] = {}) -> list[Law]:
    """Definition 2, for a t-norm (neutral 1) or a t-conorm (neutral 0), maybe with a parameter."""

    def law(name: str, statement: str, variables: str, claim: Callable[..., Claim]) -> Law:
        def draw(source: Source) -> Args:
            values = dict(zip(variables, inputs.grid(source, len(variables)), strict=True))
            return values | {key: maker(source) for key, maker in parameter.items()}

        def claims(f: Callable[..., Any], **args: Fraction) -> list[Claim]:
            fixed = [args[key] for key in parameter]
            return [claim(lambda x, y: f(x, y, *fixed), *(args[key] for key in variables))]

        return Law(name, statement, dict.fromkeys([*variables, *parameter], REAL), draw, claims)

    return [
        law("commutative", "f(x, y) = f(y, x).", "xy", lambda f, x, y: equal(f(x, y), f(y, x))),
        law("associative", "f(f(x, y), z) = f(x, f(y, z)).", "xyz", _associative),
        law(
            "increasing",
            "Raising y cannot lower it.",
            "xyz",
            lambda f, x, y, z: at_most(f(x, y), f(x, max(y, z))),
        ),
        law("neutral", f"f({neutral}, x) = x.", "x", lambda f, x: equal(f(neutral, x), x)),
    ]


def _associative(f: _Norm, x: Fraction, y: Fraction, z: Fraction) -> Claim:
    left, right = f(x, y), f(y, z)
    carried = Approximate(Fraction(0), _STEEPEST * (left.error + right.error))
    return equal(f(_in_range(left), z) + carried, f(x, _in_range(right)))


def _in_range(inner: Approximate) -> Fraction:
    return min(max(inner.value, Fraction(0)), Fraction(1))


def on_unit_square(
    function: Callable[[Number, Number], Number],
    clause: str,
    summary: str,
    bound: Bound | None,
    laws: Sequence[Law],
    habits: Sequence[Habit] = (),
) -> Operation:
    """The operation of a function of x and y in [0, 1], under the function's own name."""
    return Operation(
        name=function.__name__,
        clause=clause,
        summary=summary,
        arguments={"x": REAL, "y": REAL},
        result=REAL,
        reference=function,
        bound=bound,
        inputs=norm_inputs,
        laws=laws,
        habits=habits,
    )


OPERATIONS: Final = (
    on_unit_square(product_tnorm, "3.1", "x · y.", Bound("x·y", lambda x, y: x * y), norm_laws(1)),
    on_unit_square(minimum_tnorm, "3.2", "min(x, y).", None, norm_laws(1)),
)
