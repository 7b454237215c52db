"""What a measure says of its elements: importance, interaction, veto, orness and evenness."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from itertools import permutations
from math import comb

from choquet_ref._core.arithmetic import Number, in_common_units, like, log, sum_of
from choquet_ref._core.checks import number, numbers, require
from choquet_ref._core.subsets import (
    Measure,
    MobiusMeasure,
    Table,
    covering_pairs,
    element_count,
    mask_of,
    pairs_adding,
    subset_of,
    tabulate,
)
from choquet_ref.properties import fuzzy_table, mobius, require_fuzzy


def shapley(measure: Measure) -> tuple[Number, ...]:
    """What each element adds, on average over the orders in which the elements can join.

    Clause 9.9: φ_i = Σ (n − |A| − 1)! |A|! / n! · (m(A ∪ {i}) − m(A)) over A without i.
    In Möbius coefficients, φ_i = Σ a(B) / |B| over B with i.
    """
    if isinstance(measure, MobiusMeasure):
        return _shares(measure, divisor=lambda size: size)
    table = tabulate(measure)
    n = element_count(len(table))
    m, unit = in_common_units(table)
    weight, weight_unit = in_common_units(_shapley_weights(table))
    values = [
        sum(weight[a.bit_count()] * (m[with_i] - m[a]) for a, with_i in pairs_adding(i, len(m)))
        for i in range(n)
    ]
    return numbers("the Shapley values", [weight_unit * unit * value for value in values])


def banzhaf(measure: Measure) -> tuple[Number, ...]:
    """What each element adds, on average over the sets of the others.

    Clause 9.10: β_i = Σ (m(A ∪ {i}) − m(A)) / 2^(n − 1) over A without i.
    In Möbius coefficients, β_i = Σ a(B) / 2^(|B| − 1) over B with i.
    """
    if isinstance(measure, MobiusMeasure):
        return _shares(measure, divisor=lambda size: 1 << size - 1)
    m, unit = in_common_units(tabulate(measure))
    n = element_count(len(m))
    values = [
        unit * sum(m[with_i] - m[a] for a, with_i in pairs_adding(i, len(m))) / (1 << n - 1)
        for i in range(n)
    ]
    return numbers("the Banzhaf values", values)


def interaction_indices(measure: Measure) -> Table:
    """The Shapley interaction index of every set, as a table.

    Clause 9.11: I(A) = Σ a(B) / (|B| − |A| + 1) over B ⊇ A, where a is the Möbius transform.
    """
    return _superset_sums(mobius(measure), divisor=lambda extra: extra + 1)


def pairwise_interactions(measure: Measure) -> tuple[tuple[Number, ...], ...]:
    """The Shapley interaction index of each pair, as n rows of n with 0 on the diagonal.

    Clause 9.11: I({i, j}) = Σ a(B) / (|B| − 1) over B with i and j.
    """
    if isinstance(measure, MobiusMeasure):
        n, a, sets = measure.n, measure.coefficients, measure.subsets
    else:
        a = mobius(measure)
        n, sets = element_count(len(a)), tuple(tuple(subset_of(b)) for b in range(len(a)))
    shares, unit = in_common_units([a[k] / max(1, len(b) - 1) for k, b in enumerate(sets)])
    index: list[list[Number]] = [[0] * n for _ in range(n)]
    for b, share in zip(sets, shares, strict=True):
        for i, j in permutations(b, 2):
            index[i][j] += share
    rows = ([like(unit * value, a[0]) for value in row] for row in index)
    return tuple(numbers("the interaction indices", row) for row in rows)


def banzhaf_interaction_indices(measure: Measure) -> Table:
    """The Banzhaf interaction index of every set, as a table.

    Clause 9.12: J(A) = Σ a(B) / 2^(|B| − |A|) over B ⊇ A, where a is the Möbius transform.
    """
    return _superset_sums(mobius(measure), divisor=lambda extra: 1 << extra)


def orness(measure: Measure) -> Number:
    """Where the Choquet integral lies, on average, from the minimum (0) to the maximum (1).

    Clause 9.13: Σ m(A) / C(n, |A|) over A ≠ N, divided by n − 1.
    In Möbius coefficients, the sum is Σ a(B) · (n − |B|) / (|B| + 1).
    """
    m, n = _fuzzy_on_several("orness", measure)
    if isinstance(m, MobiusMeasure):
        return sum(a * (n - len(b)) / (len(b) + 1) for b, a in m.terms) / (n - 1)
    return sum(m[a] / comb(n, a.bit_count()) for a in range(len(m) - 1)) / (n - 1)


def entropy(measure: Measure) -> Number:
    """How evenly the Choquet integral uses its inputs, from 0 to ln n.

    Clause 9.14: Σ (n − |A| − 1)! |A|! / n! · h(m(A ∪ {i}) − m(A)) over i and A without i,
    where h(t) = −t ln t.
    """
    table = fuzzy_table(measure)
    m, unit = in_common_units(table)
    weight = _shapley_weights(table)

    @cache
    def term(size: int, gain: Number) -> Number:
        return weight[size] * h(unit * gain)

    @cache
    def h(t: Number) -> Number:
        return -t * log(t) if 0 < t < 1 else 0

    return sum_of([term(a.bit_count(), m[with_i] - m[a]) for a, with_i in covering_pairs(len(m))])


def veto(measure: Measure) -> tuple[Number, ...]:
    """How far a low value of each element holds the Choquet integral down, from 0 to 1.

    Clause 15.5: 1 − Σ m(A) / C(n − 1, |A|) / (n − 1) over A without i.
    In Möbius coefficients, the sum is Σ a(B) · n / (|B| + 1) over B without i.
    """
    m, n = _fuzzy_on_several("veto", measure)
    return tuple(1 - _sum_without(i, m) / (n - 1) for i in range(n))


def favor(measure: Measure) -> tuple[Number, ...]:
    """How far a high value of each element lifts the Choquet integral, from 0 to 1.

    Clause 15.6: (Σ m(A ∪ {i}) / C(n − 1, |A|) − 1) / (n − 1) over A without i.
    The sum is that of `veto`, plus n times the Shapley value.
    """
    m, n = _fuzzy_on_several("favor", measure)
    return tuple((_sum_without(i, m) + n * phi - 1) / (n - 1) for i, phi in enumerate(shapley(m)))


def variance(measure: Measure) -> Number:
    """How unevenly the Choquet integral uses its inputs, from 0 (the mean) to 1.

    Clause 15.7: (V − 1/n) / (1 − 1/n), where V is the mean squared gain.
    """
    m, n = _fuzzy_on_several("variance", measure)
    v = mean_squared_gain(m)
    return like(max(0, (n * v - 1) / (n - 1)), v)  # floats can round to just below 0


def mean_squared_gain(measure: Measure) -> Number:
    """The sum of the squared weights that the integral gives its inputs, on average over orders.

    Clause 15.7: V = Σ (n − |A| − 1)! |A|! / n! · (m(A ∪ {i}) − m(A))² over i and A without i.
    In Möbius coefficients, V = Σ a(S) · a(T) · |S ∩ T| / |S ∪ T|.
    """
    if isinstance(measure, MobiusMeasure) and len(measure.subsets) ** 2 <= measure.n << measure.n:
        a = [(mask_of(s), a_s) for s, a_s in measure.terms]
        total = sum(p * q * (s & t).bit_count() / (s | t).bit_count() for s, p in a for t, q in a)
    else:
        table = tabulate(measure)
        m, unit = in_common_units(table)
        weight, weight_unit = in_common_units(_shapley_weights(table))
        gains = ((a.bit_count(), m[with_i] - m[a]) for a, with_i in covering_pairs(len(m)))
        total = weight_unit * unit * unit * sum(weight[size] * gain * gain for size, gain in gains)
    return number("the mean squared gain", total)


def _fuzzy_on_several(index: str, measure: Measure) -> tuple[Table | MobiusMeasure, int]:
    """A fuzzy measure and its n, for an index that divides by n − 1."""
    m = measure if isinstance(measure, MobiusMeasure) else tabulate(measure)
    require_fuzzy(m)
    n = m.n if isinstance(m, MobiusMeasure) else element_count(len(m))
    require(n >= 2, f"{index} needs at least two elements: with one, minimum and maximum coincide")
    return m, n


def _sum_without(i: int, m: Table | MobiusMeasure) -> Number:
    """Σ m(A) / C(n − 1, |A|) over A without i."""
    if isinstance(m, MobiusMeasure):
        zero = like(0, m.coefficients[0])
        return sum((a * m.n / (len(b) + 1) for b, a in m.terms if i not in b), zero)
    n = element_count(len(m))
    return sum(m[a] / comb(n - 1, a.bit_count()) for a, _ in pairs_adding(i, len(m)))


def _shares(measure: MobiusMeasure, divisor: Callable[[int], int]) -> tuple[Number, ...]:
    """For each element, Σ a(B) / divisor(|B|) over the sets B that hold it."""
    shares = [like(0, measure.coefficients[0])] * measure.n
    for b, a in measure.terms:
        share = like(Fraction(a) / divisor(len(b)), a)  # a divisor may be too large for a float
        for i in b:
            shares[i] += share
    return numbers("the values of the elements", shares)


def _shapley_weights(m: Table) -> tuple[Number, ...]:
    """(n − k − 1)! k! / n! for each size k."""
    n = element_count(len(m))
    return tuple(like(Fraction(1, n * comb(n - 1, k)), m[0]) for k in range(n))


def _superset_sums(a: Table, divisor: Callable[[int], int]) -> Table:
    """Σ a(B) / divisor(|B| − |A|) over B ⊇ A. One sweep serves all the sets A of one size."""
    sizes = [b.bit_count() for b in range(len(a))]
    index, n = list(a), element_count(len(a))
    multiples, a_unit = in_common_units(a)
    share, share_unit = in_common_units([like(Fraction(1, divisor(k)), a[0]) for k in range(n + 1)])
    unit = a_unit * share_unit
    for k in range(n):
        sums = [multiples[b] * share[size - k] if size >= k else 0 for b, size in enumerate(sizes)]
        for smaller, larger in covering_pairs(len(a)):
            sums[smaller] += sums[larger]
        index = [unit * sums[b] if size == k else index[b] for b, size in enumerate(sizes)]
    return numbers("the interaction indices", index)
