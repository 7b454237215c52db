"""Clauses 3.1, 3.2 and 11.1 to 11.18: t-norms and t-conorms.

At an ordinary parameter, the bound of a family covers the textbook formula and its dual. It stops
growing where the parameter becomes extreme, so that there a safe form is needed.
"""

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


_MOST_MAGNIFIED: Final = 1000
_DECADES: Final = 15  # of x and y: at an ordinary p, their powers stay within a double


def _is_extreme(p: Number) -> bool:
    return p > 10 or 0 < p < 0.1 or 0 < abs(float(p) - 1) < 0.005


def _hamacher_tnorm_units(x: Fraction, y: Fraction, p: Number) -> Number:
    return 16 * (1 + min(float(p), _MOST_MAGNIFIED)) * norms.hamacher_tnorm(x, y, p)


def _hamacher_tconorm_units(x: Fraction, y: Fraction, p: Number) -> Number:
    denominator = 1 + (p - 1) * x * y
    return 16 * (1 + min(float(p), _MOST_MAGNIFIED)) / (min(1.0, float(denominator)) or 1)


def _frank_units(x: Fraction, y: Fraction, p: Number) -> Number:
    """The logarithm's argument is at least min(1, p), and the result is divided by ln p."""
    return 32 * (1 + 1 / max(min(1.0, float(p)) * abs(math.log(p)), 1 / _MOST_MAGNIFIED))


def _root_units(distance: Number, p: Number) -> Number:
    """A p-th root magnifies by 1/p. Below p = 1 it is also steep beside the neutral element."""
    steepness = math.pow(max(distance, 1e-300), min(0, p - 1)) if distance else 1
    return 32 * (1 + min(1 / p, _MOST_MAGNIFIED)) * steepness


def _excusing_extremes(operation: d.Operation) -> d.Operation:
    bound = operation.bound
    assert bound

    def units(x: Fraction, y: Fraction, p: Number) -> Number:
        return 2**64 if _is_extreme(p) else Fraction(bound.units(x=x, y=y, p=p))

    return replace(operation, bound=d.Bound(bound.formula, units))


_TEXTBOOK_FORMULA: Final = d.mistake(
    "textbook-formula",
    "it is wrong only at extreme parameters, where the textbook formula cancels, overflows or "
    "underflows; chapter 11 has safe forms",
    _excusing_extremes,
)


def _family(
    function: Callable[..., Number],
    bound: d.Bound,
    usual: Sequence[float],
    extreme: Sequence[float],
) -> d.Operation:
    neutral = int(function.__name__.endswith("_tnorm"))

    def parameter(source: Source) -> float:
        if source.one_in(4):
            return source.choice([*extreme, 10.0 ** source.integer(-20, 20)])
        return source.choice(usual) if source.one_in(2) else source.integer(2, 50) / 10

    def draw(source: Source) -> Args:
        return {**norm_inputs(replace(source, decades=_DECADES)), "p": parameter(source)}

    return d.operation_of(
        function,
        arguments={"x": d.REAL, "y": d.REAL, "p": d.REAL},
        result=d.REAL,
        bound=bound,
        inputs=draw,
        laws=norm_laws(neutral, {"p": lambda source: source.choice(usual)}),
        habits=[_TEXTBOOK_FORMULA, dual_operator(function)],
    )


# Each family's usual parameters, and its extreme ones.
_HAMACHER: Final = (0, 0.5, 1, 2), (1e20,)
_FRANK: Final = (9, 0.5, 1, 2), (1e-20, 1 + 2**-40, 1.0005, 1e300)
_POWERS: Final = (2, 0.5, 1, 3), (1e-4, 1000, 1e20)

_FRANK_BOUND: Final = d.Bound("32(1 + min(1 / (min(1, p)·|ln p|), 1000))", _frank_units)
_ROOT_FORMULA: Final = "32(1 + min(1/p, 1000))·d^min(0, p − 1), with d = {}, or 1 if that is 0"
_ROOT_TNORM_BOUND: Final = d.Bound(
    _ROOT_FORMULA.format("1 − max(x, y)"), lambda x, y, p: _root_units(1 - max(x, y), p)
)
_ROOT_TCONORM_BOUND: Final = d.Bound(
    _ROOT_FORMULA.format("min(x, y)"), lambda x, y, p: _root_units(min(x, y), p)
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
    _family(
        norms.hamacher_tnorm, d.Bound("16(1 + min(p, 1000))·T", _hamacher_tnorm_units), *_HAMACHER
    ),
    _family(norms.frank_tnorm, _FRANK_BOUND, *_FRANK),
    _family(norms.yager_tnorm, _ROOT_TNORM_BOUND, *_POWERS),
    _family(norms.dombi_tnorm, _ROOT_TNORM_BOUND, *_POWERS),
    _family(
        norms.hamacher_tconorm,
        d.Bound(
            "16(1 + min(p, 1000)) / min(1, D), with D the denominator, or 1 if that is 0",
            _hamacher_tconorm_units,
        ),
        *_HAMACHER,
    ),
    _family(norms.frank_tconorm, _FRANK_BOUND, *_FRANK),
    _family(norms.yager_tconorm, _ROOT_TCONORM_BOUND, *_POWERS),
    _family(norms.dombi_tconorm, _ROOT_TCONORM_BOUND, *_POWERS),
)
