"""Twins of the transforms and indices of chapter 9, for tables of up to 2^24 values."""

from collections.abc import Iterator, Sized
from contextlib import contextmanager
from math import comb
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from choquet_ref._core import subsets
from choquet_ref._core.arithmetic import ROUNDING
from choquet_ref._core.arrays import Floats, finite_array
from choquet_ref._core.checks import InputError, require
from choquet_ref._core.subsets import Measure, MobiusMeasure, element_count, subset_of, subset_text
from choquet_ref.ga.stream import permutation, uniform_array, uniforms
from choquet_ref.indices import banzhaf as exact_banzhaf
from choquet_ref.indices import shapley as exact_shapley

Tabular: TypeAlias = ArrayLike | Measure
"""A table as an array, or a measure in any form that says what n is."""


def mobius(measure: Tabular) -> Floats:
    """The Möbius coefficients of a table in bit-mask order (clause 9.1), in O(n 2^n)."""
    if isinstance(measure, MobiusMeasure):
        return finite_array("measure", subsets.coefficient_table(measure))
    a = table_array(measure).copy()
    with _refusing_overflow():
        for without, with_i in _halves(a):
            with_i -= without
    return a


def zeta(coefficients: Tabular) -> Floats:
    """The table that has these Möbius coefficients (clause 9.2), in O(n 2^n)."""
    m = table_array(coefficients, "coefficients").copy()
    with _refusing_overflow():
        for without, with_i in _halves(m):
            with_i += without
    return m


def shapley(measure: Tabular) -> Floats:
    """The Shapley value of each element (clause 9.9), in O(n 2^n) for a table."""
    if isinstance(measure, MobiusMeasure):
        return finite_array("the Shapley values", exact_shapley(measure))
    m = table_array(measure)
    n = element_count(len(m))
    weight_of_size = np.array([1 / (n * comb(n - 1, k)) for k in range(n)])
    weights = weight_of_size[set_sizes(n - 1)]
    with _refusing_overflow():
        return np.array([((b - a).ravel() * weights).sum() for a, b in _halves(m)])


def banzhaf(measure: Tabular) -> Floats:
    """The Banzhaf value of each element (clause 9.10), in O(n 2^n) for a table."""
    if isinstance(measure, MobiusMeasure):
        return finite_array("the Banzhaf values", exact_banzhaf(measure))
    with _refusing_overflow():
        return np.array([(b - a).mean() for a, b in _halves(table_array(measure))])


def interaction_indices(measure: Tabular) -> Floats:
    """The Shapley interaction index of every set (clause 9.11), in O(n² 2^n)."""
    m = table_array(measure)
    # The index is the integral of a polynomial of degree n in t, so Gauss's rule gives it exactly.
    nodes, weights = np.polynomial.legendre.leggauss(element_count(len(m)) // 2 + 1)
    index = np.zeros(len(m))
    with _refusing_overflow():
        for node, weight in zip(nodes, weights, strict=True):
            index += weight / 2 * _expected_differences(m, (node + 1) / 2)
    return index


def banzhaf_interaction_indices(measure: Tabular) -> Floats:
    """The Banzhaf interaction index of every set (clause 9.12), in O(n 2^n)."""
    with _refusing_overflow():
        return _expected_differences(table_array(measure), 0.5)


def random_measure(n: int, seed: int = 0) -> Floats:
    """The fuzzy measure on n elements that a seed gives (clauses 9.17 and 9.18), as a table."""
    draws, state = uniform_array(seed, subsets.table_length(n) - 2)
    m = np.concatenate([[0.0], draws, [1.0]])
    halves = list(_halves(m))
    # Sorting along an element early favours it, so the order is drawn too.
    for i in permutation(uniforms(state, len(halves) - 1)[0]):
        without, with_i = halves[i]
        without[...], with_i[...] = np.minimum(without, with_i), np.maximum(without, with_i)
    return m


def table_array(measure: Tabular, name: str = "measure") -> Floats:
    """A table as float64. Its length is checked before anything is copied."""
    if isinstance(measure, MobiusMeasure):
        return zeta(mobius(measure))
    if callable(measure):
        return finite_array(name, subsets.tabulate(measure))
    shape = getattr(measure, "shape", None)
    require(shape is None or len(shape) == 1, f"{name} must be flat, but its shape is {shape}")
    if isinstance(measure, Sized):
        element_count(len(measure))
    return finite_array(name, measure, 1)


def fuzzy_table_array(measure: Tabular) -> Floats:
    """The table of `measure`, refusing one that breaks Definition 4 by more than rounding."""
    m, allowed = table_array(measure), float(ROUNDING)
    require(
        abs(m[0]) <= allowed and abs(m[-1] - 1) <= allowed,
        f"not a fuzzy measure: m({{}}) must be 0 and m(N) must be 1, not {m[0]} and {m[-1]}",
    )
    for i, ((floor, _), (_, with_i)) in enumerate(
        zip(_halves(m - allowed), _halves(m), strict=True)
    ):
        if (falls := with_i < floor).any():
            above, below = divmod(int(falls.argmax()), 1 << i)
            a = above << i + 1 | below
            b = a | 1 << i
            raise InputError(
                f"not a fuzzy measure: m({subset_text(subset_of(a))}) = {m[a]} is more than "
                f"m({subset_text(subset_of(b))}) = {m[b]}"
            )
    return m


def _halves(table: Floats) -> Iterator[tuple[Floats, Floats]]:
    """For each element i, views of the values at every A without i and at A ∪ {i}."""
    for i in range(element_count(len(table))):
        pairs = table.reshape(-1, 2, 1 << i)
        yield pairs[:, 0], pairs[:, 1]


def _expected_differences(m: Floats, t: float) -> Floats:
    """For each A, the mean |A|-fold difference of m when others join with probability t."""
    differences = m.copy()
    for without, with_i in _halves(differences):
        with_i -= without
        without += t * with_i
    return differences


def set_sizes(n: int) -> NDArray[np.uint8]:
    """|A| for each set, in bit-mask order."""
    sizes = np.zeros(1, dtype=np.uint8)
    for _ in range(n):
        sizes = np.concatenate([sizes, sizes + np.uint8(1)])
    return sizes


@contextmanager
def _refusing_overflow() -> Iterator[None]:
    try:
        with np.errstate(over="raise"):
            yield
    except FloatingPointError:
        raise InputError("the table's values are so large that the result overflows") from None
