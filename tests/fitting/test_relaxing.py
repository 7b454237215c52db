"""The measure that violates conflicting constraints least."""

import numpy as np
import pytest
from scipy.optimize import linprog

from choquet_ref import shapley
from choquet_ref.fitting import (
    FitError,
    fit_measure,
    measure_from_json,
    measure_to_json,
    score,
    shapley_ranges,
    solving,
)
from tests.fitting.peer import Peer

CORNERS = [[1, 0], [0, 1]]


def contrary(seed, n, count):
    """Rows, and preferences from a judge who is often wrong."""
    random = np.random.default_rng(seed)
    x = random.random((25, n)) * 10.0 ** (seed % 3)
    pairs = (random.choice(25, 2, replace=False).tolist() for _ in range(count))
    means = x.mean(axis=1) / np.ptp(x)
    signs = ((i, j, means[i] - means[j] + random.normal() / 5) for i, j in pairs)
    return x, [(*(i, j)[:: 1 if lead > 0 else -1], np.ptp(x) / 50) for i, j, lead in signs]


@pytest.mark.filterwarnings("ignore::choquet_ref.DataWarning")
@pytest.mark.parametrize(
    ("seed", "n", "k", "count"), [(0, 3, 3, 20), (1, 4, 2, 60), (2, 5, 5, 200), (3, 13, 1, 90)]
)
def test_a_second_solver_finds_the_same_least_violation(seed, n, k, count):
    x, preferences = contrary(seed, n, count)
    asked = {"k": k, "preferences": preferences, "shapley_between": [(0, 0.6, 0.7)]}
    found, peer = fit_measure(x, relax=True, **asked), Peer(x, objective="variance", **asked)
    rows, floors, _ = peer.inequalities()
    hard = np.unique(peer.gains, axis=0)
    rows, floors = rows[len(peer.gains) :], floors[len(peer.gains) :]
    size, more = rows.shape[1], len(rows)
    least = linprog(
        [0] * size + [1] * more,
        -np.block([[rows, np.eye(more)], [hard, np.zeros((len(hard), more))]]),
        -np.pad(floors, (0, len(hard))),
        [[1] * size + [0] * more],
        [1],
        [(None, None)] * size + [(0, None)] * more,
    ).fun
    units = {"preferences": np.ptp(x), "shapley_between": 1}
    assert sum(b.shortfall / units[b.argument] for b in found.broken) == pytest.approx(least)
    scores = score(found, x)
    short = {p: d - scores[i] + scores[j] for p, (i, j, d) in enumerate(preferences)}
    listed = {b.position: b.shortfall for b in found.broken if b.argument == "preferences"}
    assert listed == pytest.approx({p: s for p, s in short.items() if s > 1e-8 * np.ptp(x)})
    assert measure_from_json(measure_to_json(found)) == found


def test_the_majority_wins_and_the_objective_picks_among_the_least_violating():
    found = fit_measure(CORNERS, preferences=[(0, 1, 0.2), (1, 0, 0.2), (0, 1, 0.2)], relax=True)
    assert [(b.position, b.shortfall) for b in found.broken] == [(1, pytest.approx(0.4))]
    # Any lead from −0.2 to 0.4 violates these two by 0.6 in all.
    cycle = {"preferences": [(0, 1, 0.4), (1, 0, 0.2)], "relax": True}
    even = fit_measure(CORNERS, **cycle)
    assert [b.shortfall for b in even.broken] == pytest.approx([0.4, 0.2])
    assert shapley_ranges(even)["x1"] == pytest.approx((0.4, 0.7), abs=1e-6)
    assert shapley(fit_measure(CORNERS, [0.6, 0.3], **cycle).measure)[0] == pytest.approx(0.65)


def test_a_conflict_has_the_line_of_the_scores_alone():
    x, y = [*CORNERS, [0, 0], [1, 1]], [60, 30, 0, 100]
    found = fit_measure(x, y, preferences=[(2, 3, 5)], relax=True)
    assert found.line == pytest.approx((0, 100), abs=1e-6)
    assert [b.shortfall for b in found.broken] == pytest.approx([105])


def test_constraints_that_can_be_met_are_met():
    asked = {"preferences": [(0, 1, 0.2)]}
    assert fit_measure(CORNERS, relax=True, **asked) == fit_measure(CORNERS, **asked)


def test_a_measure_that_violates_more_than_the_least_is_refused(monkeypatch):
    optimum = solving.optimum
    monkeypatch.setattr(solving, "optimum", lambda *arguments: optimum(*arguments[:3]))
    with pytest.raises(FitError, match="violate the least"):
        fit_measure(CORNERS, preferences=[(0, 1, 0.2), (1, 0, 0.2), (0, 1, 0.2)], relax=True)
