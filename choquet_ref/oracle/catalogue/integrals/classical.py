"""Clauses 10.1 to 10.3: the Sugeno and Šipoš integrals, and the Möbius form of Choquet's."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Any, Final

from choquet_ref._core.arithmetic import Number
from choquet_ref._core.checks import same_length
from choquet_ref._core.subsets import element_count
from choquet_ref.integrals import levels, mobius_choquet, sipos, sugeno
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.integrals import choquet
from choquet_ref.oracle.catalogue.integrals import choquet_laws as laws
from choquet_ref.oracle.catalogue.measures.tables import MOBIUS_ARGUMENT, any_table, table_size
from choquet_ref.oracle.declaring import Args, Claim, Source, Values, inputs
from choquet_ref.properties import mobius

AVERAGING_LAWS: Final = (laws.boundary, laws.idempotent, laws.averaging, laws.tie_order)


def _sugeno_inputs(source: Source) -> Args:
    """Mostly in [0, 1], where the values and the measure both matter."""
    n = 11 if source.large else table_size(source)
    values = inputs.magnitudes if source.one_in(8) else inputs.degrees
    return {"x": values(source, n), "measure": inputs.fuzzy_measure(source, n)}


def _sipos_inputs(source: Source) -> Args:
    n = table_size(source)
    return {"x": inputs.reals(source, n), "measure": inputs.fuzzy_measure(source, n)}


def _mobius_inputs(source: Source) -> Args:
    a = any_table(source)
    return {"x": inputs.reals(source, element_count(len(a))), "coefficients": a}


def _sugeno_lower_sets(x: Values, measure: Values) -> Number:
    """It pairs each value with the set of those below it, as after a descending sort."""
    return max(min(-level.value, level.measure) for level in levels([-v for v in x], measure))


def _sipos_units(x: Values, measure: Values) -> Fraction:
    parts = ([max(sign * value, Fraction()) for value in x] for sign in (1, -1))
    return sum((choquet.integral_units(part, measure) for part in parts), Fraction())


def _mobius_units(x: Values, coefficients: Values) -> Fraction:
    total = Fraction(sum(abs(float(a)) for a in coefficients))
    return 4 * (len(coefficients) + len(x)) * total * max(map(abs, x))


def _comonotone_maxitive(f: laws.Integral, x: Values, y: Values, measure: Values) -> list[Claim]:
    same_length(x=x, y=y)
    z = [sorted(y)[sum(other < value for other in x)] for value in x]
    greater = max(f(x, measure), f(z, measure), key=lambda result: result.value)
    return [d.equal(f(list(map(max, x, z)), measure), greater)]


def _odd(f: laws.Integral, x: Values, y: Values, measure: Values) -> list[Claim]:
    same_length(x=x, y=y)
    z = [a - b for a, b in zip(x, y, strict=True)]
    return [d.equal(f(z, measure) + f([-value for value in z], measure), 0)]


def _of_two_vectors(name: str, statement: str, claims: Callable[..., list[Claim]]) -> d.Law:
    return replace(laws.monotone, name=name, statement=statement, claims=claims)


def _through_mobius(law: d.Law) -> d.Law:
    def claims(f: laws.Integral, **args: Any) -> Any:
        return law.claims(lambda x, measure: f(x, mobius(measure)), **args)

    return replace(law, claims=claims)


OPERATIONS: Final = (
    d.operation_of(
        sugeno,
        arguments={"x": d.VECTOR, "measure": d.FUZZY_MEASURE},
        # Nothing rounds unless the measure is summed from its Möbius coefficients.
        bound=d.Bound("(n + 4)·3^n", lambda x, measure: (len(x) + 4) * 3 ** len(x)),
        inputs=_sugeno_inputs,
        laws=[
            *(*AVERAGING_LAWS, laws.monotone, laws.monotone_in_measure, laws.indicator),
            laws.order_statistic,
            _of_two_vectors(
                "comonotone-maxitive",
                "It commutes with the maximum of vectors that sort alike.",
                _comonotone_maxitive,
            ),
        ],
        habits=[
            MOBIUS_ARGUMENT,
            d.mistake_of(_sugeno_lower_sets),
            d.mistake(
                *choquet.SORTED_POSITIONS,
                d.instead(lambda x, measure: sugeno(sorted(x), measure)),
            ),
        ],
    ),
    choquet.by_size(sugeno, inputs.degrees, habits=[choquet.LARGEST_SET_FIRST]),
    d.operation_of(
        sipos,
        arguments={"x": d.VECTOR, "measure": d.FUZZY_MEASURE},
        bound=d.Bound("that of `choquet` for x⁺, plus that for x⁻", _sipos_units),
        inputs=_sipos_inputs,
        laws=[
            *(*AVERAGING_LAWS, laws.monotone, laws.homogeneous),
            _of_two_vectors("odd", "Negating x negates it.", _odd),
        ],
        habits=[
            MOBIUS_ARGUMENT,
            d.convention(
                "asymmetric-integral",
                "negative inputs get the asymmetric integral, not Šipoš's symmetric one",
                d.instead(lambda x, measure: mobius_choquet(x, mobius(measure))),
            ),
        ],
    ),
    d.operation_of(
        mobius_choquet,
        arguments={"x": d.VECTOR, "coefficients": d.SubsetTable("signed measure", is_mobius=True)},
        bound=d.Bound("4(2^n + n)·Σ|a|·max|x|", _mobius_units),
        inputs=_mobius_inputs,
        laws=list(map(_through_mobius, (laws.indicator, laws.comonotone_additive, laws.tie_order))),
    ),
)
