"""Clauses 9.15 and 9.16: Sugeno's λ-measure."""

import math
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any, Final

from choquet_ref._core.arithmetic import Number, irrational, magnitude
from choquet_ref._core.checks import whole
from choquet_ref._core.subsets import SetFunction
from choquet_ref.measures import lambda_measure, sugeno_lambda
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.measures.tables import monotone_claims, table_size
from choquet_ref.oracle.declaring import Args, Claim, Source, Values, inputs
from choquet_ref.oracle.declaring.families import lambda_cancellation

_HALF_THE_DIGITS: Final = 2**27
"""Beside the root 0 that the equation always has, another is found only to about √u."""

_USUAL_STOP: Final = Fraction(1, 2**43)
"""As a unit roundoff, this covers a search for λ that stops within 2·10^−12, as SciPy's does."""

_root: Final = lru_cache(maxsize=1)(sugeno_lambda)  # a bound needs the root that was just found


def _slope(root: Decimal, *g: Decimal) -> Decimal:
    """P′(λ) − 1, by the rule for a product."""
    value, slope = Decimal(1), Decimal(0)
    for g_i in g:
        value, slope = value * (1 + root * g_i), slope * (1 + root * g_i) + value * g_i
    return slope - 1


def _root_units(densities: Values) -> Number:
    """The rounding of Π (1 + λ g_i) − 1 − λ, over its slope at the root."""
    g, root = densities, _root(densities)
    pairs = (sum(g) ** 2 - sum(g_i**2 for g_i in g)) / Fraction(2)
    if not pairs:
        return 0
    slope = irrational(_slope, root, *g, cancelling=False)
    steepness = max(magnitude(slope), pairs / _HALF_THE_DIGITS) if root else pairs
    return 16 * len(g) * (1 + magnitude(root)) / steepness


def _table_units(densities: Values) -> Number:
    """(Π (1 + λ g_i) − 1) / λ cancels as λ nears 0."""
    root = _root(densities)
    return 64 * len(densities) * (1 + (min(1 / magnitude(root), _HALF_THE_DIGITS) if root else 0))


def _table(densities: Values) -> SetFunction:
    whole("the number of densities", len(densities), 1, d.MAX_ELEMENTS)
    return lambda_measure(densities)


def _inputs(source: Source) -> Args:
    n = table_size(source, least=2)
    g = [source.uniform(0.05, 0.95) for _ in range(n)]
    match source.integer(0, 7):
        case 0:
            g = inputs.grid_weights(source, n)
        case 1:
            factor = 10.0 ** -source.integer(1, 6)
            g = [g_i * factor for g_i in g]
        case 2:
            total = 1 + source.choice([-1, 1]) * 10.0 ** -source.integer(2, 5)
            g = [g_i * total / inputs.total(g) for g_i in g]
        case 3:
            g[0] = source.choice([1, 1 - 10.0 ** -source.integer(2, 12)])
        case 4:
            g = [g_i / n for g_i in g]
        case 5:
            g = [source.integer(int(i < 2), 9) / 10 for i in range(n)]
    return {"densities": source.shuffled(g)}


def _root_inputs(source: Source) -> Args:
    """The root needs no table, so there may be many densities. Their sum stays near 1."""
    if n := source.size("length", 0, sizes=d.SLOW_SIZES):
        factor = source.choice([0.5, 4]) / 2 ** (n.bit_length() - 1)
        return {"densities": [factor * source.integer(16, 255) / 256 for _ in range(n)]}
    return _inputs(source)


_law: Final = d.law_with({"densities": d.VECTOR}, d.never_large(_inputs))


def _sign(f: Callable[..., Any], densities: Values) -> list[Claim]:
    """λ ≥ −1, and it has the sign of 1 − Σ g_i."""
    root = f(densities)
    return [d.at_most(-1, root), d.at_most(root, 0) if sum(densities) > 1 else d.at_most(0, root)]


def _extends(f: Callable[..., Any], densities: Values) -> list[Claim]:
    """It is a fuzzy measure with the given densities."""
    m = f(densities)
    return [
        *(d.equal(m[0], 0), d.equal(m[-1], 1)),
        *(d.equal(m[1 << i], g_i) for i, g_i in enumerate(densities)),
        *monotone_claims(m),
    ]


def _loosened(operation: d.Operation) -> d.Operation:
    exact = operation.bound
    assert exact

    def units(densities: Values) -> Number:
        scale = len(densities) ** 2 + magnitude(_root(densities))
        return Fraction(exact.units(densities=densities)) + _HALF_THE_DIGITS * scale

    return replace(operation, bound=d.Bound(exact.formula, units))


_SOLVER_TOLERANCE: Final = d.convention(
    "solver-tolerance", "its search for λ stops at about 8 digits", _loosened
)


def through_lambda(operation: d.Operation, stop: Fraction = _USUAL_STOP) -> d.Operation:
    """For code that finds λ on its way: its search stops somewhere, and its formula cancels."""

    def roundoff(own: Fraction, args: Args) -> Fraction:
        cancelled = own * lambda_cancellation(operation.arguments, args)
        return Fraction(1, math.ceil(1 / max(stop, cancelled)))

    solver = replace(_SOLVER_TOLERANCE, change=partial(through_lambda, stop=stop * 2**11))
    others = (habit for habit in operation.habits if habit.name != solver.name)
    return replace(operation, roundoff=roundoff, habits=(*others, solver))


OPERATIONS: Final = (
    d.operation_of(
        sugeno_lambda,
        arguments={"densities": d.VECTOR},
        reference=lambda densities: _root(densities),
        bound=d.Bound(
            "16n(1 + |λ|) / max(|P′(λ) − 1|, e / 2^27), or 16n / e at λ = 0, "
            "with P(λ) = Π(1 + λg_i) and e = Σ g_i·g_j over i < j",
            _root_units,
        ),
        inputs=_root_inputs,
        laws=[_law(_sign)],
        habits=[_SOLVER_TOLERANCE],
    ),
    d.operation_of(
        lambda_measure,
        arguments={"densities": d.VECTOR},
        result=d.FUZZY_MEASURE,
        reference=_table,
        bound=d.Bound("64n(1 + min(1/|λ|, 2^27)), or 64n at λ = 0", _table_units),
        inputs=d.never_large(_inputs),
        laws=[_law(_extends)],
        habits=[_SOLVER_TOLERANCE],
    ),
)
