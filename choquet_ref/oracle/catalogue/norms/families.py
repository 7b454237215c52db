"""Clauses 11.5 to 11.8 and 11.15 to 11.18: the Hamacher, Frank, Yager and Dombi families.

At an ordinary parameter a bound covers the textbook formula, and its dual. It stops growing where
the parameter becomes extreme, so that there a safe form is needed.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Final

from choquet_ref import norms
from choquet_ref._core.arithmetic import Number
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.norms.plain import dual_operator, norm_inputs, norm_laws
from choquet_ref.oracle.declaring import Args, Source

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
