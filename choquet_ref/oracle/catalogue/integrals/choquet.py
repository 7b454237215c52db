"""Chapter 2: the Choquet integral."""

from collections.abc import Callable
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any, Final

from choquet_ref._core.checks import require
from choquet_ref._core.subsets import Measure, mask_of
from choquet_ref.integrals import choquet, levels
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.integrals.choquet_laws import CHOQUET_LAWS
from choquet_ref.oracle.catalogue.measures.tables import MOBIUS_ARGUMENT
from choquet_ref.oracle.declaring import Args, Source, Values, inputs


def integral_units(x: Values, measure: Values) -> Fraction:
    """Wide enough for the Möbius form, which cancels the most. See spec/tolerances.md."""
    n, largest = len(x), max(measure, key=lambda value: abs(float(value)))
    terms = (2 * 3 ** (n - i) * abs(value) for i, value in enumerate(sorted(x), 1))
    return (n + 4) * abs(largest) * sum(terms)


INTEGRAL_BOUND: Final = d.Bound("(n + 4)·max|m|·Σ 2·3^(n−i)·|x_(i)|", integral_units)


def _inputs(source: Source) -> Args:
    n = inputs.size(source)
    return {"x": inputs.magnitudes(source, n), "measure": inputs.fuzzy_measure(source, n)}


def _summed(x: Values, measure: Values, order: list[int], sets: list[int]) -> Fraction:
    """Σ step · measure, as a program gets it that has the wrong order or the wrong sets."""
    steps = enumerate(pairwise([Fraction(0), *(x[i] for i in order)]))
    return sum(((b - a) * measure[mask_of(sets[i:])] for i, (a, b) in steps), Fraction())


def _descending(x: Values, measure: Values) -> Fraction:
    order = sorted(range(len(x)), key=lambda i: -x[i])
    return _summed(x, measure, order, order)


def _lower_sets(x: Values, measure: Values) -> Fraction:
    """Each set holds the smallest values, as after a descending sort of the indices."""
    order = sorted(range(len(x)), key=lambda i: x[i])
    return _summed(x, measure, order, order[::-1])


def _placed_by_order(x: Values) -> list[Fraction]:
    """The vector whose sorting permutation is the inverse of that of x."""
    return [sorted(x)[i] for i in sorted(range(len(x)), key=lambda i: x[i])]


def _measure_of_sizes(by_size: Values, n: int) -> Measure:
    """Doubles may miss 0, 1 or a neighbour by rounding. This is the exact measure beside them."""
    require(len(by_size) == n + 1, f"{n} values need {n + 1} in the measure")
    levels([0.0] * n, lambda subset: float(by_size[len(subset)]), fuzzy=True)
    capped = (min(m, Fraction(1)) for m in by_size[1:-1])
    exact = [*accumulate(capped, lambda a, b: max(a, b), initial=Fraction(0)), Fraction(1)]
    return lambda subset: exact[len(subset)]


def by_size(
    integral: Callable[..., Any], values: Callable[[Source, int], list[float]], **rest: Any
) -> d.Operation:
    def draw(source: Source) -> Args:
        n = inputs.length(source)
        return {"x": values(source, n), "measure": inputs.measure_by_size(source, n)}

    return d.operation_of(
        integral,
        name=f"{integral.__name__}_by_size",
        summary="The same under a symmetric measure, given as its n + 1 values for sizes 0 to n.",
        arguments={"x": d.VECTOR, "measure": d.Listed(d.REAL, "n", leading=1)},
        reference=lambda x, measure: integral(x, _measure_of_sizes(measure, len(x))),
        inputs=draw,
        **rest,
    )


LARGEST_SET_FIRST: Final = d.convention(
    "largest-set-first",
    "a symmetric measure is listed from the largest set down",
    d.sending(lambda args: {**args, "measure": args["measure"][::-1]}),
)
SORTED_POSITIONS: Final = (
    "sorted-positions",
    "it looks the measure up by position after sorting, not by original index",
)
_DESCENDING_SORT: Final = (
    "descending-sort",
    "it uses a descending sort where the formula needs an ascending one, "
    "or it integrates under the dual measure",
)

OPERATIONS: Final = (
    d.operation_of(
        choquet,
        arguments={"x": d.VECTOR, "measure": d.FUZZY_MEASURE},
        bound=INTEGRAL_BOUND,
        inputs=_inputs,
        laws=CHOQUET_LAWS,
        habits=[
            MOBIUS_ARGUMENT,
            d.mistake(*_DESCENDING_SORT, d.instead(_descending)),
            d.mistake_of(_lower_sets),
            d.mistake(
                *SORTED_POSITIONS,
                d.instead(lambda x, measure: choquet(sorted(x), measure)),
            ),
            d.mistake(
                "ranks-for-order",
                "it takes the ranks of x for the sorting permutation, which is their inverse",
                d.instead(lambda x, measure: choquet(_placed_by_order(x), measure)),
            ),
            d.mistake(
                "first-term-missing",
                "it leaves out the first term, x_(1) · m(N)",
                d.instead(lambda x, measure: choquet(x, measure) - min(x)),
            ),
        ],
    ),
    by_size(
        choquet,
        bound=d.Bound("4(n + 1)·max x", lambda x, measure: 4 * len(measure) * max(x)),
        values=inputs.magnitudes,
        habits=[
            LARGEST_SET_FIRST,
            d.mistake(
                *_DESCENDING_SORT,
                d.instead(
                    lambda x, measure: sum(
                        (b - a) * m
                        for (a, b), m in zip(
                            pairwise([0, *sorted(x)[::-1]]), measure[::-1], strict=False
                        )
                    )
                ),
            ),
        ],
    ),
)
