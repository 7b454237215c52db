"""`fit_measure` finds optima: against kappalab, a second solver, and measures that are known."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from choquet_ref import (
    InputError,
    MobiusMeasure,
    batch,
    is_fuzzy_measure,
    k_additive_subsets,
    lambda_measure,
    shapley,
    tabulate,
)
from choquet_ref.fitting import fit_measure, rank, score
from choquet_ref.identification import squared_error
from choquet_ref.indices import favor, variance, veto
from tests.fitting.peer import Peer
from tests.fitting.problems import problem, verdict

CORNERS = [[1, 0], [0, 1]]
FLATS = pd.DataFrame(
    [[3, 9, 8], [9, 3, 7], [6, 6, 6]], ["Loft", "Studio", "Corner"], ["price", "space", "site"]
)


def test_kappalabs_problems(shared):
    lines = (shared / "measure-fitting" / "kappalab.jsonl").read_text().splitlines()
    assert len(lines) == 9
    for arguments in map(json.loads, lines):
        theirs, found = arguments.pop("kappalab"), fit_measure(**arguments)
        lag = (found.optimum - theirs["optimum"]) * (-1 if found.objective == "margin" else 1)
        assert -1e-5 < lag <= 1e-8
        assert Peer(**arguments).miss(np.array(found.measure.coefficients)) < 1e-10
        m = MobiusMeasure(found.measure.n, theirs["subsets"], theirs["mobius"])
        for index in (veto, favor, variance):
            assert index(m) == pytest.approx(theirs[index.__name__], abs=1e-10)
            assert index(tabulate(m)) == pytest.approx(theirs[index.__name__], abs=1e-10)


@given(st.integers(2, 6), st.integers(0, 2**32), st.integers(-6, 6))
def test_a_known_measure_is_recovered_from_noiseless_rows(n, seed, decade):
    truth = batch.random_measure(n, seed)
    x = np.random.default_rng(seed).random((40 << n, n)) * 10.0**decade
    found = fit_measure(x, batch.choquet(x, truth))
    assert tabulate(found.measure) == pytest.approx(truth, abs=1e-7)
    assert not found.is_open


def test_a_two_additive_measure_on_many_criteria_is_recovered_with_no_table():
    random, subsets = np.random.default_rng(0), k_additive_subsets(26, 2)
    a = np.append(np.full(26, 25.0), random.uniform(-1, 1, len(subsets) - 26))
    x = random.random((2000, 26))
    y = sum(a_s * x[:, s].min(axis=1) for s, a_s in zip(subsets, a / a.sum(), strict=True))
    assert fit_measure(x, y, k=2).measure.coefficients == pytest.approx(a / a.sum(), abs=1e-9)


def test_seeded_problems_end_in_an_optimum_or_a_true_conflict():
    """Each objective meets each quirk twice. The last seeds have nearly equal criteria."""
    seeds = [*range(70), 95, 165, 368, 858, 942, 1166, 1663]
    endings = [verdict(problem(seed), second_solver=35 <= seed < 70) for seed in seeds]
    leads = [lead for _, lead in endings if lead is not None]
    assert {ending for ending, _ in endings} == {"optimum", "conflict"}
    assert len(leads) > 20
    assert -1e-6 < min(leads) <= max(leads) <= 1e-8


def test_the_optimum_is_the_definitions_and_a_large_offset_loses_nothing():
    x, y = np.random.default_rng(1).integers(0, 64, (2, 30, 4)) / 64
    found = fit_measure(x, y[:, 0], k=3)
    assert found.optimum == pytest.approx(squared_error(x, y[:, 0], found.measure), rel=1e-12)
    shifted = fit_measure(x - 2**30, y[:, 0] - 2**30, k=3)
    assert shifted.measure.coefficients == pytest.approx(found.measure.coefficients, abs=1e-9)


def test_a_small_preference_is_met_beside_large_values():
    x = [[1e6, 0], [1e-6, 0], [0, 1e-6]]
    found = fit_measure(x, preferences=np.array([(1, 2, 2e-7)]), scale="none")
    assert tabulate(found.measure) == pytest.approx([0, 0.6, 0.4, 1])


def test_an_order_with_no_threshold_is_strict():
    found = fit_measure([[10, 0], [0, 10]], preferences=[(0, 1)], k=1)
    assert np.subtract(*score(found, [[10, 0], [0, 10]])) == pytest.approx(0.01)
    found = fit_measure(criteria=["a", "b"], shapley_order=[("b", "a")])
    assert shapley(found.measure) == pytest.approx([0.4995, 0.5005])


def test_the_nearest_additive_measure_has_the_targets_shapley_values():
    target = lambda_measure([0.05 * (i + 1) for i in range(11)])
    found = fit_measure(target=target, k=1)
    assert found.measure.coefficients == pytest.approx(shapley(target))


def test_the_nearest_fit_repairs_a_table_that_is_not_monotone():
    found = fit_measure(target=[0, 1.2, 0.5, 1])
    assert tabulate(found.measure) == pytest.approx([0, 1, 0.5, 1])
    assert found.optimum == pytest.approx(0.04)


def test_names_pick_criteria_alternatives_and_columns():
    named = fit_measure(
        FLATS,
        subsets=[["price"], ["space"], ["site"], {"price", "space"}],
        preferences=[("Corner", "Loft", 0.5)],
        shapley_between=[("site", None, 0.2)],
    )
    indexed = fit_measure(
        FLATS.to_numpy(),
        subsets=[[0], [1], [2], [0, 1]],
        preferences=[(2, 0, 0.5)],
        shapley_between=[(2, None, 0.2)],
    )
    assert named.measure == indexed.measure
    assert is_fuzzy_measure(named.measure)
    turned = FLATS.iloc[:, ::-1]
    assert (
        score(named, turned.assign(note="text")).tolist() == score(indexed, FLATS.values).tolist()
    )
    assert shapley(fit_measure(turned, target=named).measure)[::-1] == pytest.approx(
        shapley(named.measure)
    )
    with pytest.raises(InputError, match="needs the column 'site'"):
        score(named, FLATS[["price", "space"]])


def test_indifferent_alternatives_share_a_rank():
    found = fit_measure(FLATS, indifferences=[("Loft", "Corner")], preferences=[(2, 1, 0.1)])
    assert rank(found, [[9, 9, 9], *FLATS.to_numpy()]).tolist() == [1, 2, 4, 2]


def test_a_fit_repeats_survives_pickling_and_changes_no_argument():
    arguments = problem(0)
    x, found = arguments["x"].copy(), fit_measure(**arguments)
    assert found == fit_measure(**arguments) == pickle.loads(pickle.dumps(found))
    assert (arguments["x"] == x).all()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"y": [1]}, "x has 2, y has 1"),
        ({"y": [1, float("nan")]}, r"y\[1\] must be finite"),
        ({"y": [1, 1e200]}, "at most 1e"),
        ({"y": [0, 1], "objective": "variance"}, "variance takes no scores"),
        ({"objective": "least_squares"}, "needs the scores"),
        ({"objective": "margin"}, "at least one preference"),
        ({"target": [0, 1]}, "over 1 criteria, not 2"),
        ({"target": len}, "must say what n is"),
        ({"k": 1, "subsets": [[0]]}, "not both"),
        ({"preferences": [(0, 2)]}, r"preferences\[0\]: .* from 0 to 1, not 2"),
        ({"preferences": (0, 1, 0.1)}, "must be a sequence"),
        ({"preferences": [("a", "b")], "alternatives": ["a", "a"]}, "more than one alternative"),
        ({"shapley_between": [("size", 0, 1)]}, "no criterion is named 'size'"),
        ({"shapley_between": [(0, 0.5)]}, r"must be \(criterion, low, high\)"),
        ({"indifferences": [(0, 1, -1)]}, "must not be negative"),
        ({"x": pd.DataFrame(CORNERS, [1, 0]), "preferences": [(0, 1)]}, "position or its label"),
        ({"x": [[1], [2]]}, "number of criteria"),
        ({"x": np.zeros((1, 11))}, "past the limits.*take k <= 5"),
        ({"x": np.zeros((1, 17)), "k": 3}, "take k <= 2"),
        ({"x": np.zeros((1, 45)), "k": 2}, "take k <= 1"),
        ({"x": np.zeros((1, 17)), "subsets": [range(17)]}, "past the limit of 15"),
        ({"preferences": [(0, 1)] * 5001}, "from 0 to 5000"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, words):
    with pytest.raises(InputError, match=words):
        fit_measure(**{"x": CORNERS} | arguments)


def test_a_frames_row_numbers_are_no_criterion_unless_listed():
    frame = pd.DataFrame({"Alternatives": [1, 2, 3, 4], "a": [3, 1, 4, 2], "b": [2, 2, 4, 1]})
    with pytest.raises(InputError, match="'Alternatives' seems only to number the rows"):
        fit_measure(frame)
    assert fit_measure(frame, criteria=list(frame)).measure.n == 3
