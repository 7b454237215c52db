"""Clauses 9.6 to 9.8: k-additive, submodular and supermodular set functions."""

import math
from collections.abc import Callable, Sequence
from typing import Final

from choquet_ref import properties
from choquet_ref._core.arithmetic import Number, magnitude
from choquet_ref._core.subsets import element_count, mask_of
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.measures import tables
from choquet_ref.oracle.catalogue.ties import LOOSE_TOLERANCE, is_coarse
from choquet_ref.oracle.declaring import Args, Decision, Json, Source, Values, inputs

ORDER_EXACTLY_K: Final = (
    "order-exactly-k",
    "k-additive means an order of exactly k, as in kappalab, not of at most k",
)


def _vanishing_above(measure: Values) -> list[Decision]:
    """For each k from 0 to n, whether the larger sets have no coefficient."""
    n, order = element_count(len(measure)), properties.additivity_order(d.as_doubles(measure))
    peaks: list[Number] = [0] * (n + 2)
    # Doubles on a coarse grid add without rounding, and far sooner than Fractions.
    for a, value in enumerate(
        properties.mobius(d.as_doubles(measure) if is_coarse(measure) else measure)
    ):
        peaks[a.bit_count()] = max(peaks[a.bit_count()], magnitude(value))
    return [
        tables.to_scale(order <= k, max(peaks[k + 1 :]), measure, len(measure))
        for k in range(n + 1)
    ]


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
    return Decision(properties.additivity_order(d.as_doubles(measure)), rivals)


def _k_additive(measure: Values, k: int) -> Decision:
    decisions = _vanishing_above(measure)
    rivals = decisions[k].rivals if k < len(decisions) else ()
    return Decision(properties.is_k_additive(d.as_doubles(measure), k), rivals)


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
    n = tables.table_size(source)
    k = source.integer(1, min(n, 4))
    a = [
        source.integer(-4, 8) / 64 if 0 < s.bit_count() <= k and not source.one_in(3) else 0.0
        for s in range(1 << n)
    ]
    return _spoilt(source, properties.zeta(a))


def _k_inputs(source: Source) -> Args:
    """In every second large table, one set with the last element has a coefficient past k."""
    if not source.stretched:
        return {"measure": _low_order(source), "k": source.integer(1, 4)}
    n = tables.table_size(source)
    k = inputs.late(source, n - 1) if n > 9 else source.integer(1, 4)
    a = [source.integer(-4, 8) / 64 * (0 < s.bit_count() <= k) for s in range(1 << n)]
    a[mask_of([n - 1, *source.shuffled(range(n - 1))[:k]])] = source.turn % 2 / 64
    return {"measure": list(properties.zeta(a)), "k": k}


def _order_inputs(source: Source) -> Args:
    return {"measure": _k_inputs(source)["measure"] if source.stretched else _low_order(source)}


def _near_submodular(source: Source) -> list[Number]:
    n = tables.table_size(source)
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


def _modularity(holds: Callable[..., bool], sign: int, mirror: Callable[..., Json]) -> d.Operation:
    """`sign` is 1 for submodularity, and `mirror` takes its cases to those of this property."""

    def judged(measure: Values) -> Decision:
        m = d.as_doubles(measure)
        differences = (
            sign * math.fsum([m[a | b], m[a & b], -m[a], -m[b]])
            for a, b in properties.neighbours(len(m))
        )
        return tables.to_scale(holds(m), max(differences, default=0), measure)

    def on_disjoint_sets(measure: Values) -> bool:
        m, masks = d.as_doubles(measure), range(1, len(measure))
        pairs = ((a, b) for a in masks for b in masks[a:] if not a & b)
        return all(sign * (m[a | b] + m[0] - m[a] - m[b]) <= 1e-9 for a, b in pairs)

    relation = "≤" if sign > 0 else "≥"
    return d.operation_of(
        holds,
        summary=f"Whether m(A ∪ B) + m(A ∩ B) {relation} m(A) + m(B) for all A and B.",
        arguments={"measure": d.SET_FUNCTION},
        result=d.TRUTH,
        reference=judged,
        inputs=lambda source: {"measure": mirror(_near_submodular(source))},
        laws=[
            tables.table_law(
                "complements",
                "Taking the complement of every set does not change it.",
                lambda f, measure: [d.equal(f(measure[::-1]), f(measure))],
            )
        ],
        habits=[
            LOOSE_TOLERANCE,
            d.mistake(
                "disjoint-sets-only",
                "it tries only disjoint sets, which tests sub- or superadditivity",
                d.instead(on_disjoint_sets),
            ),
            d.mistake(
                "opposite-inequality",
                "it takes submodular for supermodular, or the reverse",
                d.instead(lambda measure: judged([-value for value in measure])),
            ),
        ],
    )


OPERATIONS: Final = (
    d.operation_of(
        properties.additivity_order,
        arguments={"measure": d.SET_FUNCTION},
        reference=_order,
        inputs=_order_inputs,
    ),
    d.operation_of(
        properties.is_k_additive,
        arguments={"measure": d.SET_FUNCTION, "k": d.Whole(1)},
        reference=_k_additive,
        inputs=d.never_large(_k_inputs),
        habits=[d.convention(*ORDER_EXACTLY_K, d.instead(_exactly_k))],
    ),
    _modularity(properties.is_submodular, 1, list),
    _modularity(properties.is_supermodular, -1, lambda m: d.as_doubles(properties.dual_measure(m))),
)
