"""Four identities of the Choquet integral. The numbers are Fractions, so equality is exact."""

from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from choquet_ref import (
    choquet,
    choquet_aggregation,
    dirac_measure,
    method_aggregation,
    order_statistic_measure,
    soundness_degree,
)

thoroughly = settings(max_examples=300)

degrees = st.integers(0, 60).map(lambda k: Fraction(k, 60))  # coarse, so that values often tie
vectors = st.lists(degrees, min_size=1, max_size=5)


def fuzzy_measure(data, n):
    """Any fuzzy measure, as a table: a set takes the largest value drawn for a subset of it."""
    drawn = [0, *(data.draw(degrees) for _ in range(2**n - 2)), 1]
    return [max(drawn[b] for b in range(a + 1) if b & a == b) for a in range(2**n)]


@thoroughly
@given(vectors, st.data())
def test_monotonicity(x, data):
    """Raising values never lowers the integral, and nor does raising the measure."""
    m, other = fuzzy_measure(data, len(x)), fuzzy_measure(data, len(x))
    higher_x = [max(x_i, data.draw(degrees)) for x_i in x]
    higher_m = list(map(max, m, other))
    assert choquet(x, m) <= choquet(higher_x, m)
    assert choquet(x, m) <= choquet(x, higher_m)


@thoroughly
@given(vectors, st.data())
def test_boundary(x, data):
    """All zeros give 0, all ones give 1, and any x gives something between its extremes."""
    m = fuzzy_measure(data, len(x))
    assert choquet([0] * len(x), m) == 0
    assert choquet([1] * len(x), m) == 1
    assert min(x) <= choquet(x, m) <= max(x)


@thoroughly
@given(vectors)
def test_dirac_as_an_order_statistic(x):
    """All the mass on the element that holds the i-th smallest value gives that value."""
    n = len(x)
    for i, element in enumerate(sorted(range(n), key=lambda element: x[element]), start=1):
        assert choquet(x, dirac_measure(n, element)) == sorted(x)[i - 1]
        assert choquet(x, order_statistic_measure(n, i)) == sorted(x)[i - 1]


@thoroughly
@given(vectors)
def test_equivalence_with_the_maximum(x):
    """If every non-empty set measures 1, the integral is the maximum: the winning rule's method."""

    def greatest_measure(n):
        return [0] + [1] * (2**n - 1)

    assert choquet(x, greatest_measure(len(x))) == max(x)
    by_integral = soundness_degree(x, choquet_aggregation(greatest_measure))
    assert by_integral == soundness_degree(x, method_aggregation("max")) == max(x)
