"""What a set function may be, and other ways to write it.

It may be fuzzy, additive, symmetric, k-additive, submodular or supermodular. It can be written as
Möbius coefficients, through its dual, or with its subsets in another order.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Final

from choquet_ref._core.arithmetic import (
    Number,
    at_unit_scale,
    in_common_units,
    magnitude,
    scale_of,
    slack,
)
from choquet_ref._core.checks import InputError, numbers, shown, whole
from choquet_ref._core.subsets import (
    Measure,
    MobiusMeasure,
    Table,
    coefficient_table,
    covering_pairs,
    element_count,
    mask_of,
    never_falls,
    subset_of,
    subset_text,
    table_length,
    tabulate,
)

_WHOLE: Final = "the whole set must have measure 1"
_MONOTONE: Final = "a set must not measure more than its superset"
_ADDITIVE: Final = "disjoint sets must add up to their union"


@dataclass(frozen=True)
class Violation:
    """The sets on which a property of a measure fails, and a sentence that says how."""

    sets: tuple[frozenset[int], ...]
    reason: str


def fuzzy_measure_violation(measure: Measure) -> Violation | None:
    """What keeps `measure` from being a fuzzy measure, or None.

    Definition 4 (clause 1.2): m(∅) = 0, m(N) = 1, and m(A) <= m(B) whenever A ⊂ B.
    """
    if isinstance(measure, MobiusMeasure):
        return _mobius_fuzzy_violation(measure)
    m = tabulate(measure)
    n, everything, allowed = element_count(len(m)), len(m) - 1, slack(m)
    if magnitude(m[0]) > allowed:
        return violation(m, "the empty set must have measure 0", 0)
    if magnitude(m[everything] - 1) > allowed:
        return violation(m, _WHOLE, everything)
    multiples, _ = in_common_units(m)  # the unit is 1 wherever some slack is allowed
    if never_falls(multiples):
        return None
    for a in range(len(m)):
        floor = multiples[a] - allowed
        for b in (a | 1 << i for i in range(n) if not a >> i & 1):
            if multiples[b] < floor:
                return violation(m, _MONOTONE, a, b)
    return None


def additivity_violation(measure: Measure) -> Violation | None:
    """Two disjoint sets whose measures do not add, or None.

    Definition 5 (clause 1.3): m(A ∪ B) = m(A) + m(B). By induction it is enough to split the
    lowest element off each set.
    """
    if isinstance(measure, MobiusMeasure):
        joint = [mask_of(s) for s in _weighty_subsets(measure) if len(s) > 1]
        s = min(joint, default=0)
        return violation(measure, _ADDITIVE, s & -s, s & s - 1, s) if joint else None
    table = tabulate(measure)
    m, allowed = at_unit_scale(table), slack(table)
    for union in range(len(m)):
        a = union & -union
        b = union - a
        if magnitude(m[union] - m[a] - m[b]) > allowed:
            return violation(table, _ADDITIVE, a, b, union)
    return None


def symmetry_violation(measure: Measure) -> Violation | None:
    """Two sets of one size whose measures differ, or None.

    Definition 5 (clause 1.4): |A| = |B| implies m(A) = m(B).
    """
    table = tabulate(measure)
    m, allowed = at_unit_scale(table), slack(table)
    for b in range(len(m)):
        a = (1 << b.bit_count()) - 1
        if magnitude(m[a] - m[b]) > allowed:
            return violation(table, "sets of one size must have one measure", a, b)
    return None


def is_fuzzy_measure(measure: Measure) -> bool:
    """Whether Definition 4 holds (clause 1.2)."""
    return fuzzy_measure_violation(measure) is None


def is_additive(measure: Measure) -> bool:
    """Whether the measure is additive (Definition 5, clause 1.3)."""
    return additivity_violation(measure) is None


def is_symmetric(measure: Measure) -> bool:
    """Whether the measure is symmetric (Definition 5, clause 1.4)."""
    return symmetry_violation(measure) is None


def is_signed_measure(measure: Measure) -> bool:
    """Fang et al. 2010, Section 2 (clause 7.1): μ(∅) = 0. Nothing else is asked of μ."""
    return isinstance(measure, MobiusMeasure) or _starts_at_zero(tabulate(measure))


def is_regular(measure: Measure) -> bool:
    """Fang et al. 2010, Section 2 (clause 7.2): a signed measure with max |μ(A)| = 1."""
    mu = tabulate(measure)
    return is_signed_measure(mu) and magnitude(max(map(magnitude, mu)) - 1) <= slack(mu)


def additivity_order(measure: Measure) -> int:
    """The size of the largest set whose Möbius coefficient is not 0 (clause 9.6)."""
    if isinstance(measure, MobiusMeasure):
        return max(map(len, _weighty_subsets(measure)), default=0)
    a = mobius(at_unit_scale(tabulate(measure)))
    allowed = slack(a)
    return max((s.bit_count() for s in range(len(a)) if magnitude(a[s]) > allowed), default=0)


def is_k_additive(measure: Measure, k: int) -> bool:
    """Whether no set of more than k elements has a Möbius coefficient (clause 9.6)."""
    return whole("k", k, 1) >= additivity_order(measure)


def submodularity_violation(measure: Measure) -> Violation | None:
    """Two sets, their union and their intersection that are not submodular, or None.

    Clause 9.7: m(A ∪ B) + m(A ∩ B) <= m(A) + m(B).
    """
    return _modularity_violation(measure, 1, "more")


def supermodularity_violation(measure: Measure) -> Violation | None:
    """Two sets, their union and their intersection that are not supermodular, or None.

    Clause 9.8: m(A ∪ B) + m(A ∩ B) >= m(A) + m(B).
    """
    return _modularity_violation(measure, -1, "less")


def is_submodular(measure: Measure) -> bool:
    """Whether an element never adds more to a set than to its subset (clause 9.7)."""
    return submodularity_violation(measure) is None


def is_supermodular(measure: Measure) -> bool:
    """Whether an element never adds less to a set than to its subset (clause 9.8)."""
    return supermodularity_violation(measure) is None


def mobius(measure: Measure) -> Table:
    """The Möbius coefficients of any set function, in O(n 2^n) steps.

    Clause 9.1: a(A) = Σ (−1)^(|A| − |B|) m(B) over B ⊆ A.
    """
    if isinstance(measure, MobiusMeasure):
        return coefficient_table(measure)
    a, unit = in_common_units(tabulate(measure))
    for smaller, larger in covering_pairs(len(a)):
        a[larger] -= a[smaller]
    return numbers("the Möbius transform", [unit * value for value in a])


def zeta(coefficients: Measure) -> Table:
    """The set function that has these Möbius coefficients, in O(n 2^n) steps.

    Clause 9.2: m(A) = Σ a(B) over B ⊆ A.
    """
    m, unit = in_common_units(tabulate(coefficients))
    for smaller, larger in covering_pairs(len(m)):
        m[larger] += m[smaller]
    return numbers("the zeta transform", [unit * value for value in m])


def dual_measure(measure: Measure) -> Table:
    """What is lost when a set is taken from N.

    Clause 9.3: m*(A) = m(N) − m(N ∖ A).
    """
    m = tabulate(measure)
    everything = len(m) - 1
    return numbers("the dual", [m[everything] - m[everything - a] for a in range(len(m))])


def to_cardinality_order(measure: Measure) -> Table:
    """The values of a table, listed by the size of the set and then lexically (clause 9.4)."""
    m = tabulate(measure)
    return tuple(m[a] for a in _masks_by_cardinality(len(m)))


def from_cardinality_order(values: Sequence[Number]) -> Table:
    """The table, in bit-mask order, of values listed by size and then lexically (clause 9.5)."""
    listed = tabulate(values)
    m = dict(zip(_masks_by_cardinality(len(listed)), listed, strict=True))
    return tuple(m[a] for a in range(len(m)))


def neighbours(length: int) -> Iterator[tuple[int, int]]:
    """Every C ∪ {i} and C ∪ {j}. The inequality for any other two sets is a sum of theirs."""
    n = element_count(length)
    for c in range(length):
        yield from combinations([c | 1 << i for i in range(n) if not c >> i & 1], 2)


def signed_table(measure: Measure) -> Table:
    """All 2^n values of `measure`, refusing one with μ(∅) ≠ 0."""
    return checked_signed(tabulate(measure))


def require_fuzzy(measure: Measure) -> None:
    """Refuse a measure that breaks Definition 4."""
    if found := fuzzy_measure_violation(measure):
        raise InputError(f"not a fuzzy measure: {found.reason}")


def fuzzy_table(measure: Measure) -> Table:
    """The table of `measure`, refusing one that breaks Definition 4."""
    table = tabulate(measure)
    require_fuzzy(table)
    return table


def checked_signed(mu: Table) -> Table:
    """Values of a measure, refused unless the first, μ(∅), is 0."""
    if not _starts_at_zero(mu):
        raise InputError(f"not a signed measure: m({{}}) must be 0, not {shown(mu[0])}")
    return mu


def _starts_at_zero(mu: Table) -> bool:
    return mu[0] == 0 or magnitude(mu[0]) <= slack(mu) * scale_of(mu)


def violation(m: Table | MobiusMeasure, rule: str, *masks: int) -> Violation:
    values = {subset_of(a): m(subset_of(a)) if callable(m) else m[a] for a in masks}
    listed = ", ".join(f"m({subset_text(a)}) = {shown(value)}" for a, value in values.items())
    return Violation(tuple(map(subset_of, masks)), f"{rule}, but {listed}")


def _modularity_violation(measure: Measure, sign: int, word: str) -> Violation | None:
    table = tabulate(measure)
    m, allowed = at_unit_scale(table), slack(table)
    for a, b in neighbours(len(m)):
        if sign * (m[a | b] - m[a]) > sign * (m[b] - m[a & b]) + allowed:
            rule = f"union and intersection must not measure {word} than the two sets"
            return violation(table, rule, a, b, a | b, a & b)
    return None


def _weighty_subsets(measure: MobiusMeasure) -> list[tuple[int, ...]]:
    """The subsets whose coefficient is more than rounding."""
    allowed = slack(measure.coefficients) * scale_of(measure.coefficients)
    return [s for s, a in measure.terms if magnitude(a) > allowed]


def _mobius_fuzzy_violation(measure: MobiusMeasure) -> Violation | None:
    allowed = slack(measure.coefficients)
    if magnitude(sum(measure.coefficients) - 1) > allowed:
        return violation(measure, _WHOLE, (1 << measure.n) - 1)
    for i in range(measure.n):
        # Joining a set A, i gains the coefficient of each S ∪ {i} with S ⊆ A.
        gains = {mask_of(s) - (1 << i): a for s, a in measure.terms if i in s and a}
        a, gain = _least_gain(gains)
        if gain < -allowed:
            return violation(measure, _MONOTONE, a, a | 1 << i)
    return None


def _least_gain(gains: dict[int, Number]) -> tuple[int, Number]:
    """A set that gains least, and its gain; or any set, if no gain can be negative.

    An element that counts only alone is taken if it harms. The rest are tried in every way, which
    is one way if the measure is 2-additive.
    """
    if all(gain > 0 for gain in gains.values()):
        return 0, 0
    tangled = sorted({j for s in gains if s.bit_count() > 1 for j in subset_of(s)})
    harmful = [s for s, gain in gains.items() if s and gain < 0 and not s & mask_of(tangled)]
    sums: list[Number] = [0] * (table_length(len(tangled)) if tangled else 1)
    for s, gain in gains.items():
        if subset_of(s).issubset(tangled):
            sums[mask_of(map(tangled.index, subset_of(s)))] = gain
    for smaller, larger in covering_pairs(len(sums)) if tangled else ():
        sums[larger] += sums[smaller]
    choice = sums.index(min(sums))
    chosen = mask_of(tangled[j] for j in subset_of(choice))
    return sum(harmful) | chosen, sums[choice] + sum(gains[s] for s in harmful)


def _masks_by_cardinality(length: int) -> Iterator[int]:
    n = element_count(length)
    return (mask_of(subset) for size in range(n + 1) for subset in combinations(range(n), size))
