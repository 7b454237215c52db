"""Clauses 7.5 to 7.7: the integral under a signed measure, and the projection."""

from fractions import Fraction
from typing import Final

from choquet_ref._core.subsets import MobiusMeasure
from choquet_ref.hyperplane import projection
from choquet_ref.integrals import choquet, signed_choquet, weighted_choquet
from choquet_ref.oracle.catalogue.hyperplane.signed_measures import (
    SPARSE,
    sparse_inputs,
    subset_count,
)
from choquet_ref.oracle.catalogue.integrals.choquet import INTEGRAL_BOUND, integral_units
from choquet_ref.oracle.catalogue.integrals.choquet_laws import (
    COMONOTONE_ADDITIVE,
    HOMOGENEOUS,
    TIE_ORDER,
    Integral,
)
from choquet_ref.oracle.catalogue.measures.table_orders import MOBIUS_ARGUMENT
from choquet_ref.oracle.declaring import inputs
from choquet_ref.oracle.declaring.claims import Claim, equal
from choquet_ref.oracle.declaring.kinds import (
    FUZZY_MEASURE,
    REAL,
    SIGNED_MEASURE,
    VECTOR,
    Args,
    Values,
    Weights,
)
from choquet_ref.oracle.declaring.operation import (
    Bound,
    Law,
    Operation,
    convention,
    instead,
    mistake,
)
from choquet_ref.oracle.declaring.source import SLOW_SIZES, Source


def _integral_inputs(source: Source) -> Args:
    n = inputs.size(source)
    return {"x": inputs.reals(source, n), "measure": inputs.signed_measure(source, n)}


def _sparse_inputs(source: Source) -> Args:
    n = 9 if subset_count(source) else inputs.length(source, usual_most=60, sizes=SLOW_SIZES)
    return {"x": inputs.reals(source, n), **sparse_inputs(source, n)}


def _weighted_inputs(source: Source) -> Args:
    n = inputs.size(source)
    return {
        "x": inputs.magnitudes(source, n),
        "weights": inputs.weights(source, n),
        "measure": [0, *inputs.moderate(source, 2**n - 1)],
    }


def _projection_inputs(source: Source) -> Args:
    n = inputs.size(source)
    return {
        "x": inputs.reals(source, n),
        "measure": [0, *inputs.moderate(source, 2**n - 1)],
        "a": [0] * n if source.one_in(4) else inputs.moderate(source, n),
        "b": inputs.moderate(source, n),
    }


def _products(x: Values, y: Values) -> list[Fraction]:
    return [p * q for p, q in zip(x, y, strict=True)]


def _projection_units(x: Values, measure: Values, a: Values, b: Values) -> Fraction:
    """The integral's own error, and that of its inputs: each moves it by 2·max|μ| times as much."""
    scaled = _products(b, x)
    shifted = [p + q for p, q in zip(a, scaled, strict=True)]
    moved = 8 * max(map(abs, measure)) * sum(map(abs, [*a, *scaled]))
    return integral_units(shifted, measure) + moved


def _symmetric(x: Values, measure: Values) -> object:
    gains, losses = [max(v, Fraction()) for v in x], [max(-v, Fraction()) for v in x]
    return signed_choquet(gains, measure) - signed_choquet(losses, measure)


def _grid_inputs(source: Source) -> Args:
    n = source.integer(1, 5)
    return {
        "x": inputs.grid(source, n, -2, 2),
        "c": inputs.grid(source, 1, -2, 2)[0],
        "measure": inputs.grid_signed_measure(source, n),
        "other": inputs.grid_signed_measure(source, n),
    }


def _fuzzy_inputs(source: Source) -> Args:
    n = source.integer(1, 5)
    return {"x": inputs.grid(source, n), "measure": inputs.grid_measure(source, n)}


def _extends(f: Integral, x: Values, measure: Values) -> list[Claim]:
    return [equal(f(x, measure), choquet(x, measure))]


def _linear(f: Integral, x: Values, c: Fraction, measure: Values, other: Values) -> list[Claim]:
    parts = f(x, measure) + f(x, other) * c
    return [equal(f(x, [p + c * q for p, q in zip(measure, other, strict=True)]), parts)]


def _translation(f: Integral, x: Values, c: Fraction, measure: Values) -> list[Claim]:
    return [equal(f([value + c for value in x], measure), f(x, measure) + c * measure[-1])]


_LAWS: Final = (
    Law(
        "extends-choquet",
        "On a fuzzy measure and x ≥ 0 it is the integral of 2.1.",
        {"x": VECTOR, "measure": FUZZY_MEASURE},
        _fuzzy_inputs,
        _extends,
    ),
    Law(
        "linear-in-measure",
        "It is linear in the measure.",
        {"x": VECTOR, "c": REAL, "measure": SIGNED_MEASURE, "other": SIGNED_MEASURE},
        _grid_inputs,
        _linear,
    ),
    Law(
        "translation",
        "Adding c to every value adds c · μ(N).",
        {"x": VECTOR, "c": REAL, "measure": SIGNED_MEASURE},
        lambda source: {k: v for k, v in _grid_inputs(source).items() if k != "other"},
        _translation,
    ),
    *(HOMOGENEOUS, COMONOTONE_ADDITIVE, TIE_ORDER),
)

OPERATIONS: Final = (
    Operation(
        name="signed_choquet",
        clause="7.5",
        summary="The Choquet integral of any real x under a signed measure.",
        arguments={"x": VECTOR, "measure": SIGNED_MEASURE},
        result=REAL,
        reference=signed_choquet,
        bound=INTEGRAL_BOUND,
        inputs=_integral_inputs,
        laws=_LAWS,
        habits=[
            MOBIUS_ARGUMENT,
            convention(
                "symmetric-integral",
                "negative inputs get Šipoš's symmetric integral, not the asymmetric one",
                instead(_symmetric),
            ),
            mistake(
                "negatives-clipped",
                "it integrates from 0 upwards only, so negative inputs count as 0",
                instead(lambda x, measure: signed_choquet([max(v, 0) for v in x], measure)),
            ),
            mistake(
                "whole-set-is-one",
                "it takes μ(N) to be 1, as for a fuzzy measure",
                instead(lambda x, measure: signed_choquet(x, [*measure[:-1], 1])),
            ),
        ],
    ),
    Operation(
        name="sparse_choquet",
        clause="7.5",
        summary="The same under Möbius coefficients on listed subsets (7.3).",
        arguments={"x": VECTOR, **SPARSE},
        result=REAL,
        reference=lambda x, **sparse: signed_choquet(x, MobiusMeasure(len(x), **sparse)),
        bound=Bound(
            "4(n + k)·Σ|m(S)|·Σ|x_i|, over the k listed subsets",
            lambda x, subsets, coefficients: (
                4 * (len(x) + len(subsets)) * sum(map(abs, coefficients)) * sum(map(abs, x))
            ),
        ),
        inputs=_sparse_inputs,
    ),
    Operation(
        name="weighted_choquet",
        clause="7.6",
        summary="The signed integral of the products of x ≥ 0 and its weights.",
        arguments={"x": VECTOR, "weights": Weights(), "measure": SIGNED_MEASURE},
        result=REAL,
        reference=weighted_choquet,
        bound=Bound(
            "twice that of signed_choquet on the products",
            lambda x, weights, measure: 2 * integral_units(_products(x, weights), measure),
        ),
        inputs=_weighted_inputs,
    ),
    Operation(
        name="projection",
        clause="7.7",
        summary="The signed integral of a + b·x.",
        arguments={"x": VECTOR, "measure": SIGNED_MEASURE, "a": VECTOR, "b": VECTOR},
        result=REAL,
        reference=projection,
        bound=Bound(
            "that of signed_choquet on a + b·x, plus 8·max|μ|·Σ (|a_i| + |b_i·x_i|)",
            _projection_units,
        ),
        inputs=_projection_inputs,
        habits=[
            mistake(
                "shift-before-scale",
                "it integrates b·(a + x), not a + b·x",
                instead(lambda x, measure, a, b: projection(x, measure, _products(a, b), b)),
            )
        ],
    ),
)
