"""The t-norms and t-conorms: axioms, literal values, and accuracy at extreme parameters."""

from decimal import Context, Decimal, localcontext
from fractions import Fraction as F
from functools import partial
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from choquet_ref import norms
from choquet_ref._core.arithmetic import power
from choquet_ref._core.checks import InputError
from choquet_ref.batch.norms import array_function
from choquet_ref.partitions import trapezoidal_membership
from choquet_ref.rules import certainty_factor, penalised_certainty_factor
from choquet_ref.variants.names import named_function, named_tnorm, reasoning_tnorm
from tests.strategies import unit

CONORMS = {
    "minimum": norms.maximum_tconorm,
    "product": norms.probabilistic_tconorm,
    "lukasiewicz": norms.lukasiewicz_tconorm,
    "drastic": norms.drastic_tconorm,
    "nilpotent_minimum": norms.nilpotent_maximum_tconorm,
    "einstein": norms.einstein_tconorm,
    **{
        f"{family}:{p}": partial(getattr(norms, f"{family}_tconorm"), p=F(p))
        for family in ("hamacher", "frank", "yager", "dombi")
        for p in ("0.5", "3")
    },
    "hamacher:0": partial(norms.hamacher_tconorm, p=0),
}
EDGES = [0.0, 1e-300, 1e-17, 1e-9, 0.3, 0.5, 0.7, 1 - 1e-9, 1 - 2**-53, 1.0]
EXTREMES = [
    "1e-300",
    "1e-12",
    "1e-3",
    "0.999999999999",
    "1",
    "1.000000000001",
    "1e3",
    "1e6",
    "1e300",
]


def array_tnorm(name):
    return array_function(reasoning_tnorm(name))


@pytest.mark.parametrize("name", CONORMS)
@settings(max_examples=25)
@given(x=unit, y=unit, z=unit)
def test_axioms_and_duality(name, x, y, z):
    t, s = named_tnorm(name), CONORMS[name]
    error = F(1, 10**28) if name[:5] in ("frank", "yager", "dombi") else 0
    assert (t(x, 1), t(x, 0), s(x, 0), s(x, 1)) == (x, 0, x, 1)
    assert abs(s(x, y) - (1 - t(1 - x, 1 - y))) <= error
    assert norms.drastic_tnorm(x, y) <= t(x, y) <= min(x, y)
    for f in (t, s):
        assert type(f(x, y)) is F
        assert f(x, y) == f(y, x)
        assert f(x, min(y, z)) <= f(x, max(y, z))
        assert abs(f(x, f(y, z)) - f(f(x, y), z)) <= error


@pytest.mark.parametrize("name", [name for name in CONORMS if name != "minimum"])
def test_only_the_minimum_is_idempotent(name):
    assert named_tnorm(name)(F(1, 2), F(1, 2)) < F(1, 2) < CONORMS[name](F(1, 2), F(1, 2))


def test_drastic_and_nilpotent_minimum_are_not_continuous():
    tiny = F(1, 10**30)
    assert [norms.drastic_tnorm(F(1, 2), y) for y in (1 - tiny, 1)] == [0, F(1, 2)]
    assert [norms.nilpotent_minimum_tnorm(F(1, 4), F(3, 4) + d) for d in (0, tiny)] == [0, F(1, 4)]


@given(x=unit, y=unit)
def test_where_the_families_meet(x, y):
    assert norms.hamacher_tnorm(x, y, 1) == x * y
    assert norms.hamacher_tnorm(x, y, 2) == norms.einstein_tnorm(x, y)
    for value, expected in [
        (norms.yager_tnorm(x, y, 1), max(0, x + y - 1)),
        (norms.dombi_tnorm(x, y, 1), norms.hamacher_tnorm(x, y, 0)),
        (norms.frank_tnorm(x, y, 1), x * y),
        (norms.frank_tnorm(x, y, 7) + norms.frank_tconorm(x, y, 7), x + y),  # Frank's equation
    ]:
        assert abs(value - expected) <= expected / 10**58


def test_values_that_published_packages_get_wrong():
    assert norms.drastic_tnorm(1.0, 0.5) == 0.5
    assert norms.drastic_tnorm(1.0, 1.0) == 1
    assert norms.einstein_tconorm(0.5, 0.5) == 0.8
    assert norms.hamacher_tnorm(0.0, 0.0, 0) == 0
    assert norms.hamacher_tconorm(1.0, 1.0, 0) == 1
    for tnorm in (norms.yager_tnorm, norms.dombi_tnorm, norms.frank_tnorm):
        assert tnorm(0.7, 1.0, 1000) == 0.7
    assert norms.yager_tnorm(0.7, 0.9, 1000) == norms.dombi_tnorm(0.7, 0.9, 1000) == 0.7
    assert trapezoidal_membership(-1e-5, [0, 0, 1e-5, 2e-5]) == 0


def test_floats_on_the_line_of_the_nilpotent_minimum():
    assert [norms.nilpotent_minimum_tnorm(k / 100, (100 - k) / 100) for k in range(101)] == [
        0
    ] * 101
    assert {norms.nilpotent_maximum_tconorm(k / 100, (100 - k) / 100) for k in range(101)} == {1}
    assert norms.nilpotent_minimum_tnorm(1e-20, 1.0) == 1e-20


def generated(family, x, y, p):
    """The t-norm from its additive generator, with no care but 400 digits."""
    with localcontext(Context(prec=400, Emin=-(10**17), Emax=10**17)):
        x, y, p = (Decimal(v.numerator) / v.denominator for v in (x, y, p))
        if family == "frank":
            total = -((p**x - 1) / (p - 1)).ln() - ((p**y - 1) / (p - 1)).ln()
            value = (1 + (p - 1) * (-total).exp()).ln() / p.ln()
        elif family == "yager":
            value = max(Decimal(0), 1 - ((1 - x) ** p + (1 - y) ** p) ** (1 / p))
        else:
            value = 1 / (1 + (((1 - x) / x) ** p + ((1 - y) / y) ** p) ** (1 / p))
    return F(value) if value > Decimal("1e-1000") else F(0)


@pytest.mark.parametrize("family", ["frank", "yager", "dombi"])
@pytest.mark.parametrize("p", ["1e-12", "0.01", "1.000000000001", "2", "1e6", "1e12"])
def test_fractions_get_55_digits(family, p):
    p, tiny = F(p), F(1, 10**40)
    pairs = [(F(1, 3), F(5, 7)), (tiny, tiny), (1 - tiny, 1 - tiny), (tiny, 1 - tiny)]
    for x, y in [*pairs, (F(2, 5), F(1, 5) + tiny)]:
        expected = generated(family, x, y, p)
        assert abs(getattr(norms, f"{family}_tnorm")(x, y, p) - expected) <= expected / 10**55
        conorm = getattr(norms, f"{family}_tconorm")(1 - x, 1 - y, p)
        assert abs(conorm - (1 - expected)) <= (1 - expected) / 10**55


def test_limits_of_the_parameter():
    tiny, huge = 1e-300, 1e300
    assert norms.yager_tnorm(0.3, 0.8, huge) == norms.dombi_tnorm(0.3, 0.8, huge) == 0.3
    assert norms.yager_tnorm(0.3, 0.8, tiny) == norms.dombi_tnorm(0.3, 0.8, tiny) == 0
    assert norms.frank_tnorm(0.3, 0.8, tiny) == 0.3
    assert norms.frank_tnorm(0.5, 0.75, huge) == 0.25
    assert norms.hamacher_tnorm(0.5, 0.5, huge) == pytest.approx(1e-300, rel=1e-15, abs=0)
    assert norms.yager_tnorm(F(8, 13), F(1, 13), 2) == 0  # 5² + 12² = 13²
    assert power(F(1, 2), F(10**15)) == 0


@pytest.mark.parametrize("family", ["hamacher", "frank", "yager", "dombi"])
@pytest.mark.parametrize("p", EXTREMES)
def test_array_families_at_extreme_parameters(family, p):
    tnorm = getattr(norms, f"{family}_tnorm")
    pairs = [(x, y) for x, y in product(EDGES, EDGES) if x <= y and (x != 1e-300 or y in (0.5, 1))]
    x, y = np.array(pairs).T
    expected = [tnorm(a, b, float(p)) for a, b in pairs]
    absolute = 1e-290
    if family == "yager":  # a difference: its error is absolute, and clause 10.13 drops a residue
        absolute, expected = (
            3e-16,
            [t if t > a * 1e-9 else 0 for t, a in zip(expected, x, strict=True)],
        )
    twin = array_tnorm(f"{family}:{p}")
    assert twin(x, y).tolist() == pytest.approx(expected, rel=1e-12, abs=absolute)
    assert twin(y, x).tolist() == twin(x, y).tolist()
    assert twin(x, np.ones_like(x)).tolist() == x.tolist()


@pytest.mark.parametrize("name", [*CONORMS, "na", "na2", "gm", "bpc"])
def test_array_twins(name):
    x, y = np.array(list(product([0, 1e-20, 0.125, 0.25, 0.3, 0.5, 0.75, 0.8, 1], repeat=2))).T
    if name in CONORMS:
        definition, twin = named_tnorm(name), array_tnorm(name)
    else:
        definition, twin = getattr(norms, f"{name}_fusion"), array_function(named_function(name))
    assert twin(x, y).tolist() == pytest.approx(list(map(definition, x, y)), abs=1e-15)


@pytest.mark.parametrize("name", ["lukasiewicz", "nilpotent_minimum", "yager:1"])
def test_rounding_does_not_make_a_rule_fire(name):
    assert array_tnorm(name)(np.array([0.1 * 3]), np.array([0.7 + 2e-16])) == 0
    assert (
        reasoning_tnorm(name)(0.1 * 3, 0.7 + 2e-16) == 0 < named_tnorm(name)(0.1 * 3, 0.7 + 2e-16)
    )
    assert reasoning_tnorm(name)(0.3, 0.8) == named_tnorm(name)(0.3, 0.8)


@given(corners=st.lists(unit, min_size=4, max_size=4).map(sorted), x=unit, scale=st.integers(-9, 9))
def test_trapezoid(corners, x, scale):
    a, b, c, d = corners
    rising = (x - a) / (b - a) if a < b else int(x >= a)
    falling = (d - x) / (d - c) if c < d else int(x <= d)
    mu = trapezoidal_membership(x, corners)
    assert mu == max(0, min(rising, 1, falling))
    assert mu == trapezoidal_membership(x * F(10) ** scale, [v * F(10) ** scale for v in corners])


def test_trapezoid_wider_than_a_double():
    assert trapezoidal_membership(0.0, [-1e308, 1e308, 1e308, 1e308]) == 0.5


@given(st.lists(st.tuples(unit, st.integers(0, 2)), min_size=1).filter(lambda rows: rows[0][0]))
def test_certainty_factor_is_the_penalised_one_rescaled(rows):
    matching, classes = zip(*rows, strict=True)
    cf = certainty_factor(matching, classes, 0)
    assert 0 <= cf <= 1
    assert 2 * cf - 1 == penalised_certainty_factor(matching, classes, 0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: norms.yager_tnorm(0.5, 1, 0), "p must be positive"),
        (lambda: norms.frank_tconorm(0.5, 0.5, float("inf")), "p must be a finite"),
        (lambda: norms.hamacher_tnorm(0.5, 0.5, -1), "p must not be negative"),
        (lambda: norms.einstein_tnorm(1.5, 0.5), r"x must be in \[0, 1\]"),
        (lambda: norms.dombi_tnorm(0.5, float("nan"), 2), "y must be a finite"),
        (lambda: trapezoidal_membership(0, [0, 2, 1, 3]), "a <= b <= c <= d"),
        (lambda: trapezoidal_membership(0, [0, 1, 2]), "four numbers"),
        (lambda: certainty_factor([0, 0], [0, 1], 0), "matches no example"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()
