"""Every public function that takes a measure gives one answer for every form of it."""

import inspect
from collections.abc import Set
from fractions import Fraction as F
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from choquet_ref import (
    InputError,
    batch,
    dataset,
    fit,
    hyperplane,
    indices,
    integrals,
    measures,
)
from choquet_ref._core.subsets import mask_of, subset_of
from choquet_ref.batch.integrals import along
from choquet_ref.measures import MobiusMeasure, SetFunction, k_additive_subsets, lambda_measure
from tests.surface import exported

X = [0.75, 0.25, 0.5]
# (1 + 1/4)(1 + 1/5)(1 + 1/3) = 2, so λ = 1 and the coefficients are products of densities.
DENSITIES = [1 / 4, 1 / 5, 1 / 3]
TABLE = [0, 1 / 4, 1 / 5, 1 / 2, 1 / 3, 2 / 3, 3 / 5, 1]
SPARSE = MobiusMeasure(3, k_additive_subsets(3, 3), [*DENSITIES, 1 / 20, 1 / 12, 1 / 15, 1 / 60])
FORMS = {
    "array": np.array(TABLE),
    "SetFunction": SetFunction(3, lambda a: TABLE[mask_of(a.union())]),
    "function": lambda a: TABLE[mask_of(a.union())],
    "MobiusMeasure": SPARSE,
    "lambda": lambda_measure(DENSITIES),
}
ARGUMENTS = {
    **dict.fromkeys(["x", "a", "b", "projections", "upper", "lower"], X),
    **dict.fromkeys(["tnorm", "copula", "f", "f1", "f2"], min),
    **dict.fromkeys(["k", "penalty", "projected"], 2),
    "weights": [0.5, 0.25, 0.25],
    "threshold": 0.375,
    "thresholds": [0.375],
    "classes": [0, 1, 1],
    "penalties": [2],
}


def taking_a_measure(module):
    for name, f in inspect.getmembers(module, inspect.isfunction):
        is_own = f.__module__ == module.__name__ and not name.startswith("_")
        if is_own or name in exported(module.__name__):
            needed = {k for k, p in inspect.signature(f).parameters.items() if p.default is p.empty}
            if needed - set(ARGUMENTS) == {"measure"}:
                yield f"{module.__name__.removeprefix('choquet_ref.')}.{name}", f


MODULES = (measures, indices, integrals, hyperplane, batch)
FUNCTIONS = dict(pair for module in MODULES for pair in taking_a_measure(module))


def outcome(f, measure):
    """The result as a flat list of numbers, or the kind of refusal."""
    given = {k: v for k, v in ARGUMENTS.items() if k in inspect.signature(f).parameters}
    try:
        return flat(f(measure=measure, **given))
    except InputError as error:
        return str(error).split(":")[0]


def flat(value):
    if isinstance(value, MobiusMeasure):
        return flat(measures.tabulate(value))
    if isinstance(value, Set):
        return sorted(value)
    if isinstance(value, np.ndarray):
        return value.ravel().tolist()
    if isinstance(value, tuple | list):
        return [number for part in value for number in flat(part)]
    return [-1.0] if isinstance(value, measures.Violation) else [float(value or 0)]


def test_the_matrix_finds_the_functions():
    assert {"measures.tabulate", "indices.orness", "batch.sugeno", "integrals.sipos"} < {*FUNCTIONS}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_form_gives_what_the_table_gives(name):
    f = FUNCTIONS[name]
    expected = outcome(f, TABLE)
    assert isinstance(expected, list)
    for form, measure in FORMS.items():
        if form == "function" and not {"x", "a"} & set(inspect.signature(f).parameters):
            assert "does not say what n is" in outcome(f, measure)
        else:
            assert outcome(f, measure) == pytest.approx(expected, abs=1e-12), form


def test_a_fitted_measure_gives_what_its_table_gives():
    x = np.random.default_rng(0).random((40, 3))
    measure = fit(dataset(x, x.min(axis=1) > 0.2), "hyperplane").measure
    table = [measure(subset_of(a)) for a in range(8)]
    for name, f in FUNCTIONS.items():
        assert outcome(f, measure) == pytest.approx(outcome(f, table), abs=1e-9), name


@given(st.lists(st.sampled_from([0, 0, 0, 1, 2, 4, -1]), min_size=14, max_size=14))
def test_coefficients_have_the_properties_and_indices_of_their_table(drawn):
    a = [F(v + 2 * (i < 4)) for i, v in enumerate(drawn)]
    sparse = MobiusMeasure(4, k_additive_subsets(4, 3), [v / (sum(a) or 1) for v in a])
    table = [sparse(subset_of(s)) for s in range(16)]
    for name in ("is_fuzzy_measure", "is_additive", "additivity_order", "mobius"):
        assert getattr(measures, name)(sparse) == getattr(measures, name)(table)
    for f in (indices.shapley, indices.banzhaf, indices.pairwise_interactions):
        assert f(sparse) == f(table)
    pairs, every = indices.pairwise_interactions(sparse), indices.interaction_indices(table)
    for i, j in combinations(range(4), 2):
        assert (pairs[i][j], pairs[j][i], pairs[i][i]) == (*[every[mask_of([i, j])]] * 2, 0)


def test_coefficients_on_thirty_elements_need_no_table():
    # m(A) = (|A| / 30)², since |A|² counts each element once and each pair twice.
    subsets = k_additive_subsets(30, 2)
    m = MobiusMeasure(30, subsets, [F(len(s), 900) for s in subsets])
    assert indices.shapley(m) == indices.banzhaf(m) == (F(1, 30),) * 30
    assert batch.shapley(m).tolist() == batch.banzhaf(m).tolist() == [1 / 30] * 30
    assert indices.pairwise_interactions(m)[3][29] == F(2, 900)
    assert indices.orness(m) == sum(F(k * k, 900) for k in range(30)) / 29
    assert measures.is_fuzzy_measure(m)
    assert measures.is_signed_measure(m)
    assert (measures.additivity_order(m), measures.is_additive(m)) == (2, False)


@pytest.mark.parametrize("n", [30, 500])
def test_integrals_need_no_table(n):
    x = np.random.default_rng(n).integers(0, 9, (2, n)) / 8
    pair = MobiusMeasure(n, [[0], [1, n - 1]], [0.5, 0.5])
    forms = [pair, lambda_measure([0.5] * n), measures.power_measure(n, 2.0), lambda a: len(a) / n]
    for m in forms:
        assert batch.choquet(x.T, m, 0) == pytest.approx([integrals.choquet(row, m) for row in x])
        assert batch.sugeno(x[0], m) == pytest.approx(integrals.sugeno(x[0], m))
    assert batch.choquet(np.full((1, n), 0.5), forms[1]).tolist() == [0.5]


@pytest.mark.parametrize("m", [lambda a: len(a) % 29, MobiusMeasure(30, [[0], [1]], [2, -1])])
def test_batch_refuses_a_function_that_is_seen_not_to_be_fuzzy(m):
    with pytest.raises(InputError, match="not a fuzzy measure"):
        batch.choquet(np.arange(30), m)


def test_a_callback_gets_frozensets():
    def m(a):
        assert type(a) is frozenset
        return int(a.issuperset({0}))

    for form in (m, SetFunction(3, m)):
        for f in (integrals.choquet, integrals.signed_choquet, batch.choquet):
            assert f(X, form) == X[0]


def test_symmetric_measures_never_read_the_elements_of_a_set(monkeypatch):
    monkeypatch.delattr("choquet_ref._core.subsets._UpperSet.__iter__")
    for m in (
        measures.cardinality_measure(3),
        measures.owa_measure([F(1, 3)] * 3),
        measures.order_statistic_measure(3, 2),
        measures.power_measure(3, 1),
    ):
        assert integrals.choquet(X, m) == pytest.approx(0.5)


@pytest.mark.parametrize("form", ["array", "MobiusMeasure", "function"])
@pytest.mark.parametrize("x", [[0.0, -0.0, 0.0], [1, 1, 1 + 1e-12], [1, 1 + 1e-12, 1 + 1e-12]])
def test_equal_values_stay_in_the_order_of_their_indices(form, x):
    assert along(lambda _, m: m[1] + m[2], x, FORMS[form], -1) == pytest.approx(3 / 5 + 1 / 3)
