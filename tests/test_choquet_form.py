"""Users' integrals on one example, and what follows from a declaration."""

from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from choquet_ref import (
    InputError,
    Partition,
    batch,
    cardinality_measure,
    choquet_like,
    d_choquet_integral,
    integrals,
    matching_degree,
    memberships,
    named_function,
    named_integral,
    power_measure,
)
from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.variants.integrals import INTEGRALS
from choquet_ref.variants.operators import FUSIONS
from tests.strategies import cases

PAIR = [0, 0.3, 0.5, 1]
SQUARES = choquet_like(lambda previous, value, m: (value - previous) ** 2 * m)


def test_a_term_gives_an_integral_that_is_exact_on_fractions():
    assert SQUARES([0.2, 0.6], PAIR) == pytest.approx(0.04 + 0.16 * 0.5)
    assert SQUARES([3, 1], cardinality_measure(2)) == F(3)


def test_a_term_may_use_numpy_on_any_numbers():
    roots = choquet_like(lambda previous, value, m: np.where(m < 1, np.sqrt(m), 0) * value)
    assert roots([1, 3], power_measure(2, 2)) == 1.5
    assert roots([1.0, 3.0], power_measure(2, 2)) == 1.5


@pytest.mark.parametrize(
    ("term", "message"),
    [
        (lambda previous, value, m: value / previous, "0.0, 0.2, 1.0, raised ZeroDivisionError"),
        (lambda previous, value, m: [value], r"0.0, 0.2, 1.0, gave \[0.2\]"),
        (lambda previous, value, m: m if m == 1 else np.nan, "0.2, 0.6, 0.5, gave nan"),
    ],
)
def test_a_fault_of_a_term_is_reported_with_its_input(term, message):
    with pytest.raises(InputError, match=message):
        choquet_like(term)([0.2, 0.6], PAIR)


# What the published code of Marsala, Petturiti and Vantaggi gives (clause 10.14).
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("absolute", [0.49, 0.34, 0.517]),
        ("square", [0.147, 0.106, 0.16447]),
        ("root", [0.9277581287683457, 0.6957010852370433, 0.9322498999199199]),
        ("of_roots", [0.6631311210134297, 0.5507551751186637, 0.69]),
        ("of_squares", [0.335, 0.154, 0.35413]),
        ("square_of_roots", [0.26268168478525245, 0.19167184270002524, 0.303]),
    ],
)
def test_d_choquet_agrees_with_its_source(name, values):
    rows = [[0.2, 0.9, 0.6], [0.5, 0.5, 0.1], [1, 0.25, 0.64]]
    table = [0, 0.2, 0.3, 0.6, 0.1, 0.5, 0.5, 1]
    expected = pytest.approx(values, abs=1e-14)
    assert [d_choquet_integral(x, table, named_function(name)) for x in rows] == expected
    assert batch.integrate(rows, table, f"d_choquet:{name}").tolist() == expected


@pytest.mark.parametrize("kind", INTEGRALS.values(), ids=INTEGRALS)
@given(case=cases(), number=st.sampled_from([F, float]), data=st.data())
def test_a_declaration_gives_the_value_of_its_formula(kind, case, number, data):
    measure, x, _ = case
    x = list(map(number, x))
    plain = ([f for f in slot.choices.values() if not f.takes_p] for slot in kind.slots)
    functions = [data.draw(st.sampled_from(choices)) for choices in plain]
    formula = getattr(integrals, f"{kind.kind}_integral" if kind.slots else kind.kind)
    declared, defined = kind.of(*functions)(x, measure), formula(x, measure, *functions)
    assert declared == (defined if number is F else pytest.approx(defined, abs=1e-15))
    assert type(declared) is type(defined) is number


def test_every_declaration_has_an_operation():
    clauses = {operation.clause for operation in OPERATIONS.values()}
    assert {kind.clause for kind in INTEGRALS.values()} <= clauses
    assert {operator.function.__name__ for operator in FUSIONS.values()} <= set(OPERATIONS)


def first_minus_last(x, measure):
    return (x[0] - x[-1]) * measure({0})


@pytest.mark.parametrize("axis", [0, 1, -1])
@pytest.mark.parametrize(
    "integral",
    [
        *("choquet", "sugeno", "ct:nilpotent_minimum", "cc:yager:2", "cf:na2", "cf1f2:gm,bpc"),
        *(SQUARES, first_minus_last),
    ],
)
def test_any_integral_along_any_axis(integral, axis):
    x = np.random.default_rng(0).integers(0, 5, (3, 4, 5)) / 4  # with ties and zeros
    table = batch.random_measure(x.shape[axis], 1).tolist()
    exact = named_integral(integral) if isinstance(integral, str) else integral
    expected = np.apply_along_axis(
        lambda row: exact(row.tolist(), lambda a: table[sum(1 << i for i in a)]), axis, x
    )
    assert batch.integrate(x, table, integral, axis) == pytest.approx(expected, abs=1e-14)


def test_a_shift_moves_the_whole_triangle():
    shifted = Partition(0, 4, 3, [F(1, 4), F(-1, 2), 0])  # peaks at 1/2, 1 and 4
    assert memberships(1, shifted) == (F(3, 4), 1, 0)
    assert memberships(0, shifted) == (F(3, 4), F(1, 2), 0)
    with pytest.raises(InputError, match="shifts"):
        Partition(0, 4, 3, [0, 0.6, 0])


def test_a_rule_may_leave_attributes_out():
    partitions = [Partition(0, 4)] * 3
    assert matching_degree([1, 0, 3], [0, None, 2], partitions) == F(1, 4)
    assert matching_degree([1, 0, 3], [None] * 3, partitions) == 1
