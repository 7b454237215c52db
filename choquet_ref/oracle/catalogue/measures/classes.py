"""Clauses 9.6 to 9.8: k-additive, submodular and supermodular set functions."""

import math
from collections.abc import Callable, Sequence
from typing import Final

from choquet_ref._core.arithmetic import Number, magnitude
from choquet_ref._core.subsets import element_count, mask_of
from choquet_ref.oracle.catalogue.integrals.choquet import PAIR
from choquet_ref.oracle.catalogue.measures.tables import (
    UNEVEN,
    table_law,
    table_size,
    to_scale,
)
from choquet_ref.oracle.catalogue.ties import LOOSE_TOLERANCE, is_coarse
from choquet_ref.oracle.declaring import inputs
from choquet_ref.oracle.declaring.claims import equal
from choquet_ref.oracle.declaring.kinds import (
    SET_FUNCTION,
    TRUTH,
    WHOLE,
    Args,
    Json,
    Values,
    Whole,
    as_doubles,
)
from choquet_ref.oracle.declaring.operation import (
    Decision,
    Operation,
    Vector,
    convention,
    instead,
    invalid,
    mistake,
    never_large,
    vector,
)
from choquet_ref.oracle.declaring.source import Source
from choquet_ref.properties import (
    additivity_order,
    is_k_additive,
    is_submodular,
    is_supermodular,
    neighbours,
)
from choquet_ref.transforms import dual_measure, mobius, zeta

ORDER_EXACTLY_K: Final = (
    "order-exactly-k",
    "k-additive means an order of exactly k, as in kappalab, not of at most k",
)

_DECIMALS: Final = [0, 0.1, 0.2, 0.3, 0.7, 0.8, 0.9, 1]
_GAP_IN_ORDERS: Final = [0, 0.25, 0.25, 0.5, 0.25, 0.5, 0.5, 1]
_TWO_ADDITIVE: Final = [0, 0.25, 0.25, 0.75, 0.5, 0.5, 0.75, 1]
_ONLY_OVERLAPPING_FAIL: Final = {
    1: [0, 0.5, 0.25, 0.625, 0.5, 0.75, 0.75, 1],
    -1: [0, 0.125, 0.25, 0.625, 0.125, 0.625, 0.375, 1],
}


def _vanishing_above(measure: Values) -> list[Decision]:
    """For each k from 0 to n, whether the larger sets have no coefficient."""
    n, order = element_count(len(measure)), additivity_order(as_doubles(measure))
    peaks: list[Number] = [0] * (n + 2)
    # Doubles on a coarse grid add without rounding, and far sooner than Fractions.
    for a, value in enumerate(mobius(as_doubles(measure) if is_coarse(measure) else measure)):
        peaks[a.bit_count()] = max(peaks[a.bit_count()], magnitude(value))
    return [to_scale(order <= k, max(peaks[k + 1 :]), measure, len(measure)) for k in range(n + 1)]


def _order(measure: Values) -> Decision:
    """The order is k if the coefficients may vanish above k, and may not above k − 1."""

    def roundoff_for(decision: Decision, answer: bool) -> Number:
        outcomes = {decision.answer: 0, **dict(decision.rivals)}
        return outcomes.get(answer, math.inf)

    above = [Decision(False), *_vanishing_above(measure)]
    rivals = [
        (k, max(roundoff_for(above[k + 1], True), roundoff_for(above[k], False)))
        for k in range(len(above) - 1)
    ]
    return Decision(additivity_order(as_doubles(measure)), rivals)


def _k_additive(measure: Values, k: int) -> Decision:
    decisions = _vanishing_above(measure)
    rivals = decisions[k].rivals if k < len(decisions) else ()
    return Decision(is_k_additive(as_doubles(measure), k), rivals)


def _exactly_k(measure: Values, k: int) -> Decision:
    order = _order(measure)
    return Decision(order.answer == k, [(rival == k, at) for rival, at in order.rivals])


def _spoilt(source: Source, m: Sequence[Number]) -> list[Number]:
    """The table, half of the time with one inner entry moved."""
    if len(m) == 2 or source.one_in(2):
        return list(m)
    moved = source.integer(1, len(m) - 2)
    step = source.choice([-1, 1]) * source.choice([0.25, 0.125, 2**-6, 2**-10, 2**-16])
    return [value + step * (a == moved) for a, value in enumerate(m)]


def _low_order(source: Source) -> list[Number]:
    n = table_size(source)
    k = source.integer(1, min(n, 4))
    a = [
        source.integer(-4, 8) / 64 if 0 < s.bit_count() <= k and not source.one_in(3) else 0.0
        for s in range(1 << n)
    ]
    return _spoilt(source, zeta(a))


def _k_inputs(source: Source) -> Args:
    """In every second large table, one set with the last element has a coefficient past k."""
    if not source.stretched:
        return {"measure": _low_order(source), "k": source.integer(1, 4)}
    n = table_size(source)
    k = inputs.late(source, n - 1) if n > 9 else source.integer(1, 4)
    a = [source.integer(-4, 8) / 64 * (0 < s.bit_count() <= k) for s in range(1 << n)]
    a[mask_of([n - 1, *source.shuffled(range(n - 1))[:k]])] = source.turn % 2 / 64
    return {"measure": list(zeta(a)), "k": k}


def _order_inputs(source: Source) -> Args:
    return {"measure": _k_inputs(source)["measure"] if source.stretched else _low_order(source)}


def _near_submodular(source: Source) -> list[Number]:
    n = table_size(source)
    if source.stretched:
        # In every second case it fails, and only for the last element with one other.
        pair, step = mask_of([source.integer(0, n - 2), n - 1]), 2**-10 * (-1) ** (source.turn + 1)
        additive = inputs.additive_table(inputs.grid_weights(source, n))
        return [value + step * (a & pair == pair) for a, value in enumerate(additive)]
    if source.one_in(4):
        # Values from 1/2 to 1 pass the test on every two disjoint sets.
        return [0, *((1 + value) / 2 for value in inputs.grid_measure(source, n)[1:])]
    concave = source.choice([lambda t: t, lambda t: min(1, 2 * t), lambda t: t * (2 - t)])
    additive = inputs.additive_table(inputs.grid_weights(source, n))
    return _spoilt(source, list(map(concave, additive)))


def _modularity(
    name: str, clause: str, holds: Callable[..., bool], sign: int, mirror: Callable[..., Json]
) -> Operation:
    """`sign` is 1 for submodularity, and `mirror` takes its cases to those of this property."""

    def judged(measure: Values) -> Decision:
        m = as_doubles(measure)
        gaps = (sign * math.fsum([m[a | b], m[a & b], -m[a], -m[b]]) for a, b in neighbours(len(m)))
        return to_scale(holds(m), max(gaps, default=0), measure)

    def on_disjoint_sets(measure: Values) -> bool:
        m, masks = as_doubles(measure), range(1, len(measure))
        pairs = ((a, b) for a in masks for b in masks[a:] if not a & b)
        return all(sign * (m[a | b] + m[0] - m[a] - m[b]) <= 1e-9 for a, b in pairs)

    def case(name: str, comment: str, flags: str, measure: list[float]) -> Vector:
        return vector(name, comment, flags, measure=mirror(measure))

    relation = "≤" if sign > 0 else "≥"
    return Operation(
        name=name,
        clause=clause,
        summary=f"Whether m(A ∪ B) + m(A ∩ B) {relation} m(A) + m(B) for all A and B.",
        arguments={"measure": SET_FUNCTION},
        result=TRUTH,
        reference=judged,
        inputs=lambda source: {"measure": mirror(_near_submodular(source))},
        vectors=[
            case("holds", "It holds strictly.", "", [0, 0.5, 0.75, 1]),
            case("opposite", "The opposite inequality holds.", "order", [0, 0.25, 0.5, 1]),
            case("additive", "Equality is allowed.", "tie boundary", [0, 0.25, 0.75, 1]),
            case("single", "One element has no two sets to compare.", "n-1 integers", [0, 1]),
            case("slight", "It fails by 2^−16.", "near-tie", [0, 0.25, 0.75 - 2**-16, 1]),
            vector(
                "overlapping",
                "It fails only on two sets that overlap.",
                "missed-violation",
                measure=_ONLY_OVERLAPPING_FAIL[sign],
            ),
            case(
                "one-pair",
                "It fails only where elements 0 and 2 join one set.",
                "missed-violation subset-order",
                [0, 0.25, 0.75, 1, 0.25, 0.75, 1, 1],
            ),
            vector("decimals", "Additive but for rounding.", "near-tie", measure=_DECIMALS),
            invalid("length", "Three is not a power of two.", measure=[0, 0.5, 1]),
        ],
        laws=[
            table_law(
                "complements",
                "Taking the complement of every set does not change it.",
                lambda f, measure: [equal(f(measure[::-1]), f(measure))],
            )
        ],
        habits=[
            LOOSE_TOLERANCE,
            mistake(
                "disjoint-sets-only",
                "it tries only disjoint sets, which tests sub- or superadditivity",
                instead(on_disjoint_sets),
            ),
            mistake(
                "opposite-inequality",
                "it takes submodular for supermodular, or the reverse",
                instead(lambda measure: judged([-value for value in measure])),
            ),
        ],
    )


def _dual(measure: Sequence[Number]) -> Json:
    return as_doubles(dual_measure(measure))


OPERATIONS: Final = (
    Operation(
        name="additivity_order",
        clause="9.6",
        summary="The size of the largest set whose Möbius coefficient is not 0.",
        arguments={"measure": SET_FUNCTION},
        result=WHOLE,
        reference=_order,
        inputs=_order_inputs,
        vectors=[
            vector("pair", "a({0, 1}) = 0.2.", measure=PAIR),
            vector("single", "One element.", "n-1 integers", measure=[0, 1]),
            vector("nothing", "Every coefficient is 0.", "zero", measure=[0, 0, 0, 0]),
            vector("two", "Pairs interact, and the three do not.", measure=_TWO_ADDITIVE),
            vector("gap", "No pair interacts.", "missed-violation", measure=_GAP_IN_ORDERS),
            vector(
                "early",
                "The pair comes before {2}.",
                "subset-order",
                measure=[0, 1, 1, 3, 1, 2, 2, 4],
            ),
            vector("negative", "a({0, 1}) = −1.", "negative", measure=[0, 1, 1, 1]),
            vector("decimals", "Additive but for rounding.", "near-tie", measure=_DECIMALS),
            invalid("length", "Three is not a power of two.", measure=[0, 0.5, 1]),
        ],
    ),
    Operation(
        name="is_k_additive",
        clause="9.6",
        summary="Whether that order is at most k.",
        arguments={"measure": SET_FUNCTION, "k": Whole(1)},
        result=TRUTH,
        reference=_k_additive,
        inputs=never_large(_k_inputs),
        reach={"k": 7},  # below the n of the table
        vectors=[
            vector("equal", "The order is 2.", measure=_TWO_ADDITIVE, k=2),
            vector("lower", "The order is above k.", "repeated-call", measure=_TWO_ADDITIVE, k=1),
            vector("higher", "The order is below k.", "boundary", measure=_TWO_ADDITIVE, k=3),
            vector("three", "a(N) = 0.1.", measure=UNEVEN, k=2),
            vector("gap", "No pair interacts.", "missed-violation", measure=_GAP_IN_ORDERS, k=1),
            invalid("k-zero", "k must be at least 1.", measure=PAIR, k=0),
        ],
        habits=[convention(*ORDER_EXACTLY_K, instead(_exactly_k))],
    ),
    _modularity("is_submodular", "9.7", is_submodular, 1, list),
    _modularity("is_supermodular", "9.8", is_supermodular, -1, _dual),
)
