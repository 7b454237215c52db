"""Clauses 7.5 to 7.7: the integral under a signed measure, and the projection."""

from fractions import Fraction
from typing import Final

from choquet_ref._core.subsets import MobiusMeasure
from choquet_ref.hyperplane import projection
from choquet_ref.integrals import choquet, signed_choquet, weighted_choquet
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.hyperplane.signed_measures import (
    SPARSE,
    sparse_inputs,
    subset_count,
)
from choquet_ref.oracle.catalogue.integrals import choquet_laws
from choquet_ref.oracle.catalogue.integrals.choquet import INTEGRAL_BOUND, integral_units
from choquet_ref.oracle.catalogue.measures.tables import MOBIUS_ARGUMENT
from choquet_ref.oracle.declaring import Args, Claim, Source, Values, inputs


def _integral_inputs(source: Source) -> Args:
    n = inputs.size(source)
    return {"x": inputs.reals(source, n), "measure": inputs.signed_measure(source, n)}


def _sparse_inputs(source: Source) -> Args:
    n = 9 if subset_count(source) else inputs.length(source, usual_most=60, sizes=d.SLOW_SIZES)
    n = source.elements or n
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


def _symmetric_integral(x: Values, measure: Values) -> object:
    """Negative inputs get Šipoš's symmetric integral, not the asymmetric one."""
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


def _extends_choquet(f: choquet_laws.Integral, x: Values, measure: Values) -> list[Claim]:
    """On a fuzzy measure and x ≥ 0 it is the integral of 2.1."""
    return [d.equal(f(x, measure), choquet(x, measure))]


def _linear_in_measure(
    f: choquet_laws.Integral, x: Values, c: Fraction, measure: Values, other: Values
) -> list[Claim]:
    """It is linear in the measure."""
    parts = f(x, measure) + f(x, other) * c
    return [d.equal(f(x, [p + c * q for p, q in zip(measure, other, strict=True)]), parts)]


def _translation(f: choquet_laws.Integral, x: Values, c: Fraction, measure: Values) -> list[Claim]:
    """Adding c to every value adds c · μ(N)."""
    return [d.equal(f([value + c for value in x], measure), f(x, measure) + c * measure[-1])]


_LAWS: Final = (
    d.law_of(_extends_choquet, {"x": d.VECTOR, "measure": d.FUZZY_MEASURE}, _fuzzy_inputs),
    d.law_of(
        _linear_in_measure,
        {"x": d.VECTOR, "c": d.REAL, "measure": d.SIGNED_MEASURE, "other": d.SIGNED_MEASURE},
        _grid_inputs,
    ),
    d.law_of(
        _translation,
        {"x": d.VECTOR, "c": d.REAL, "measure": d.SIGNED_MEASURE},
        lambda source: {k: v for k, v in _grid_inputs(source).items() if k != "other"},
    ),
    *(choquet_laws.homogeneous, choquet_laws.comonotone_additive, choquet_laws.tie_order),
)

OPERATIONS: Final = (
    d.operation_of(
        signed_choquet,
        arguments={"x": d.VECTOR, "measure": d.SIGNED_MEASURE},
        bound=INTEGRAL_BOUND,
        inputs=_integral_inputs,
        laws=_LAWS,
        habits=[
            MOBIUS_ARGUMENT,
            d.convention_of(_symmetric_integral),
            d.mistake(
                "negatives-clipped",
                "it integrates from 0 upwards only, so negative inputs count as 0",
                d.instead(lambda x, measure: signed_choquet([max(v, 0) for v in x], measure)),
            ),
            d.mistake(
                "whole-set-is-one",
                "it takes μ(N) to be 1, as for a fuzzy measure",
                d.instead(lambda x, measure: signed_choquet(x, [*measure[:-1], 1])),
            ),
        ],
    ),
    d.Operation(
        name="sparse_choquet",
        clause="7.5",
        summary="The same under Möbius coefficients on listed subsets (7.3).",
        arguments={"x": d.VECTOR, **SPARSE},
        result=d.REAL,
        reference=lambda x, **sparse: signed_choquet(x, MobiusMeasure(len(x), **sparse)),
        bound=d.Bound(
            "4(n + k)·Σ|m(S)|·Σ|x_i|, over the k listed subsets",
            lambda x, subsets, coefficients: (
                4 * (len(x) + len(subsets)) * sum(map(abs, coefficients)) * sum(map(abs, x))
            ),
        ),
        inputs=_sparse_inputs,
    ),
    d.operation_of(
        weighted_choquet,
        arguments={"x": d.VECTOR, "weights": d.Weights(), "measure": d.SIGNED_MEASURE},
        bound=d.Bound(
            "twice that of signed_choquet on the products",
            lambda x, weights, measure: 2 * integral_units(_products(x, weights), measure),
        ),
        inputs=_weighted_inputs,
    ),
    d.operation_of(
        projection,
        arguments={"x": d.VECTOR, "measure": d.SIGNED_MEASURE, "a": d.VECTOR, "b": d.VECTOR},
        bound=d.Bound(
            "that of signed_choquet on a + b·x, plus 8·max|μ|·Σ (|a_i| + |b_i·x_i|)",
            _projection_units,
        ),
        inputs=_projection_inputs,
        habits=[
            d.mistake(
                "shift-before-scale",
                "it integrates b·(a + x), not a + b·x",
                d.instead(lambda x, measure, a, b: projection(x, measure, _products(a, b), b)),
            )
        ],
    ),
)
