"""The solver's word is not taken, and it is given only the rows that it needs."""

import subprocess
import sys
from dataclasses import replace
from functools import partial

import daqp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from choquet_ref import MobiusMeasure, batch, is_fuzzy_measure, k_additive_subsets, tabulate
from choquet_ref.fitting import (
    ConflictError,
    FitError,
    fit_measure,
    necessary_preferences,
    optimum,
    rank,
)
from choquet_ref.fitting.linear import inequalities
from choquet_ref.fitting.monotonicity import broken_rows, family
from choquet_ref.fitting.program import Program, duality_gap, region_of
from tests.conftest import ROOT

SOLVE = daqp.solve
as_given = partial(fit_measure, scale="none", rescale=False)
RANDOM = np.random.default_rng(0)
X, Y = RANDOM.random((40, 4)), RANDOM.random(40)


def early(*arguments, **settings):
    u, value, _, details = SOLVE(*arguments, **settings | {"iter_limit": 2})
    return u, value, 1, details


def inside(hessian, slope, rows, upper, *rest, **settings):
    """Valid, but kept away from the boundary on which the optimum lies."""
    return SOLVE(hessian, slope, rows, upper - 1e-3, *rest, **settings)


def infeasible(*arguments, **settings):
    u, value, _, details = SOLVE(*arguments, **settings)
    return u, value, -1, details


def not_finite(*arguments, **settings):
    u, value, status, details = SOLVE(*arguments, **settings)
    return u * np.nan, value, status, details


@pytest.mark.parametrize("liar", [early, inside, infeasible, not_finite])
def test_a_solver_that_lies_gives_an_error(liar, monkeypatch):
    monkeypatch.setattr(daqp, "solve", liar)
    with pytest.raises(FitError, match="no answer that could be proved"):
        as_given(X, 3 * X[:, 0] - 2 * X[:, 1], preferences=[(0, 0, 0)])


def mixed_sizes(kind, ratio):
    x = X.copy()
    x[{"criterion": np.s_[:, 0], "criteria": np.s_[:, :2], "row": 3, "rows": np.s_[:9]}[kind]] *= (
        ratio
    )
    return x


@pytest.mark.parametrize("ratio", [1e3, 1e6, 1e8])
@pytest.mark.parametrize("kind", ["criterion", "criteria", "row", "rows"])
def test_large_values_do_not_hide_small_ones(kind, ratio):
    x, weights = mixed_sizes(kind, ratio), [0.1, 0.2, 0.65, 0.05]
    found = as_given(x, x @ weights, k=2)
    assert found.optimum < 1e-9 and found.gap < 1e-9
    settled = as_given(x, x @ weights, k=1)
    assert settled.measure.coefficients == pytest.approx(weights, abs=1e-6)
    assert not settled.is_open


def test_a_large_value_that_two_rows_share_hides_no_difference():
    x = [[1e10, 1, 0], [1e10, 0, 1]]
    found = as_given(x, k=1, preferences=[(0, 1, 0.5)])
    assert found.measure.coefficients == pytest.approx([1 / 3, 7 / 12, 1 / 12], abs=1e-4)
    assert rank(found, x).tolist() == [1, 2]
    with pytest.raises(ConflictError):
        as_given(x, k=1, preferences=[(0, 1, 0.5), (1, 0, 0.5)])
    x = [[1e7, 1, 0], [1e7, 0, 1]]
    assert necessary_preferences(as_given(x, k=1), x) == ()


def test_rows_that_differ_by_rounding_ask_nothing():
    found = as_given([[0.1 + 0.2, 0.9], [0.3, 0.9]], indifferences=[(0, 1)])
    assert found.optimum == pytest.approx(0, abs=1e-12)


def test_scores_labelled_in_another_order_are_refused():
    frame = pytest.importorskip("pandas").DataFrame({"a": [1, 0], "b": [0, 1]}, index=["u", "v"])
    with pytest.raises(ValueError, match="another order"):
        as_given(frame, frame["a"][::-1])


def test_scales_that_rounding_cannot_span_are_refused():
    with pytest.raises(FitError, match="put them on one scale"):
        as_given(mixed_sizes("criterion", 1e18), X[:, 1:] @ [0.3, 0.65, 0.05], k=1)


def test_the_definitions_catch_rows_that_are_wrong(monkeypatch):
    def halved(*arguments):
        bounds = inequalities(*arguments)
        return replace(bounds, floors=bounds.floors / 2)

    monkeypatch.setattr(optimum.linear, "inequalities", halved)
    with pytest.raises(FitError, match="misses"):
        as_given([[1, 0], [0, 1]], preferences=[(0, 1, 0.2)])
    monkeypatch.setattr(Program, "cuts", lambda _, z, allowed: np.zeros((0, len(z))))
    with pytest.raises(FitError, match="not a fuzzy measure"):
        as_given([[1, 0], [0, 1]], [-1, 0.5])


@given(st.integers(0, 2**32))
def test_the_gap_bounds_the_distance_to_any_measure_whatever_the_multipliers(seed):
    random, subsets = np.random.default_rng(seed), k_additive_subsets(3, 3)
    masks = [sum(1 << i for i in s) for s in subsets]
    z, w = (batch.mobius(batch.random_measure(3, seed + i).round(i * 9))[masks] for i in (1, 0))
    rows = random.normal(size=(2, 7))
    floors = rows @ w - random.random(2) / 10
    program = replace(region_of(family(3, subsets), rows, floors), slope=z - w)
    guess = random.normal(size=2)
    assert duality_gap(program, z, rows, floors, guess) >= program.slope @ (z - w) - 1e-12


@given(st.integers(0, 2**32))
def test_broken_rows_are_found_just_when_the_table_falls(seed):
    random, every = np.random.default_rng(seed), k_additive_subsets(6, 3)
    subsets = every[:6] + tuple(every[i] for i in 6 + random.permutation(len(every) - 6)[:7])
    a = np.append(np.ones(6), random.normal(scale=0.6, size=7))
    measure = MobiusMeasure(6, subsets, a / a.sum())
    rows = broken_rows(family(6, subsets), a / a.sum(), 1e-9)
    assert is_fuzzy_measure(tabulate(measure)) == is_fuzzy_measure(measure) == (len(rows) == 0)
    assert (rows @ (a / a.sum()) < 0).all()


def test_few_of_the_monotonicity_rows_are_listed(monkeypatch):
    listed = []

    def counting(*arguments, **settings):
        listed.append(len(arguments[2]))
        return SOLVE(*arguments, **settings)

    monkeypatch.setattr(daqp, "solve", counting)
    x = np.random.default_rng(0).random((500, 14))
    as_given(x, np.sort(x)[:, 4], k=2)
    assert 0 < max(listed) < 300  # of 114,688


def test_only_solving_needs_the_extra():
    code = """if True:
        import sys
        sys.modules.update(daqp=None, scipy=None)
        from choquet_ref.fitting import fit_measure, load_measure, score
        from choquet_ref.oracle import check_functions
        print(score(load_measure("tests/stored/v1/measures/flats.json"), [[5, 5, 5]]))
        verdict = check_functions({"least_squares_fit": lambda x, y, k: [0.5, 0.6]}, cases=0)
        print("not normalised" in str(verdict))
        fit_measure([[0, 1]], [1])
    """
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout == "[5.]\nTrue\n"
    assert 'pip install ".[fitting]"' in done.stderr.splitlines()[-1]
