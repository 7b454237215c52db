"""The scenarios, the evidence on Table 4, and the commands."""

import csv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from choquet_ref.cli import main
from choquet_ref.datasets import read_dataset
from choquet_ref.datasets.dataset import dataset
from choquet_ref.experiments.cross_validation import evaluate
from choquet_ref.experiments.papers.hyperplane_runs import (
    SCENARIOS,
    best_threshold,
    boundary_sample,
    count_excess,
    errors_and_excess,
    outvoted_rows,
    random_boundary,
)
from choquet_ref.experiments.papers.hyperplane_table import reproduce_hyperplane
from choquet_ref.experiments.papers.published import CASE_STUDIES
from choquet_ref.hyperplane import penalised_distance, projection


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs a command line beside haberman.csv, which has that set's shape and made-up rows."""
    monkeypatch.chdir(tmp_path)
    x = np.random.default_rng(0).integers(0, 10, (40, 3))
    lines = [f"{u},{v},{w},{'yes' if min(u, v) > 3 else 'no'}" for u, v, w in x]
    Path("haberman.csv").write_text("\n".join(["u,v,w,class", *lines]))
    return lambda line: (main(line.split()), *capsys.readouterr())


@pytest.mark.parametrize("boundary", [*SCENARIOS.values(), random_boundary(0), random_boundary(1)])
def test_points_are_labelled_by_the_definition(boundary):
    data = boundary_sample(boundary, 5)
    above = [projection(row, *boundary[:3]) >= boundary.thresholds[0] for row in data.x]
    assert data.labels == tuple("A" if is_above else "A'" for is_above in above)
    assert 10 < sum(above) < 190


@pytest.mark.parametrize(("name", "published"), [("a", 155), ("b", 140)])
def test_class_sizes_are_within_two_deviations_of_the_papers(name, published):
    assert abs(200 * boundary_sample(SCENARIOS[name], 0, 20_000).y.mean() - published) < 12


def test_errors_in_opposite_directions_leave_no_gap():
    classes = np.array([0, 0, 1, 1, 2])
    assert errors_and_excess(classes, np.array([1, 0, 0, 1, 2])) == (2, 0)
    assert errors_and_excess(classes, np.zeros(5, dtype=int)) == (3, 3)


@pytest.mark.parametrize("study", CASE_STUDIES.values(), ids=CASE_STUDIES)
def test_table_4_is_the_count_excess_of_table_5(study):
    gap = 100 * count_excess(study.class_sizes, study.predicted_sizes) / sum(study.class_sizes)
    assert float(f"{gap:.3g}") == study.error or round(gap, 1) == study.error


def test_outvoted_rows():
    assert outvoted_rows(dataset([[0]] * 4 + [[1]] * 2 + [[2]], list("aabcabc"))) == 3


def test_transfusion_cannot_have_the_published_error(shared):
    data = read_dataset(shared / "data" / "transfusion.dat")
    assert tuple(np.bincount(data.y)) == CASE_STUDIES["transfusion"].class_sizes
    assert outvoted_rows(data) == 51


def test_the_best_threshold_beats_a_grid():
    y, classes = np.random.default_rng(1).normal(size=30), (np.arange(30) % 3 == 0).astype(int)

    def d_c(b):
        return penalised_distance(y[classes == 1], y[classes == 0], b, [0, 1], 11)

    assert d_c(best_threshold(y, classes)) >= max(map(d_c, np.linspace(-3, 3, 200))) - 1e-9


@pytest.mark.filterwarnings("ignore:.*missing")
def test_the_scenarios_give_one_result_on_any_executor():
    alone = reproduce_hyperplane(methods=["hyperplane_ga"], runs=1)
    with ThreadPoolExecutor(2) as executor:
        assert reproduce_hyperplane(methods=["hyperplane_ga"], runs=1, executor=executor) == alone
    runs = {trial[:3:2]: run for trial, (run,) in alone.scenarios}
    assert runs["b", "no penalty"].warned
    assert runs["b", "no penalty"].train_errors > 50 > 10 > runs["b", "10 restarts"].train_errors
    assert f"each run: {runs['a', 'a and b fixed'].train_errors}\n" in str(alone)


def test_reproduce_agrees_with_evaluate(cli):
    command = "reproduce hyperplane --data . --runs 0 --methods hyperplane"
    status, out, err = cli(command)
    assert status == 0
    assert "missing iris, wisconsin, pima, transfusion" in err
    assert "37/748" in out
    expected = 100 - evaluate(read_dataset("haberman.csv"), "hyperplane").test
    line = next(line for line in out.splitlines() if "same subsets" in line)
    assert line.split()[4::3][:2] == ["26.50", f"{expected:.2f}"]


def test_reproduce_prints_each_run_as_csv(cli):
    np.savetxt("pima.csv", np.c_[np.eye(10)[:, :8], np.arange(10) % 2], "%d", ",")
    flags = "--datasets pima --runs 0 --methods hyperplane_ga --csv"
    out = cli(f"reproduce hyperplane --data . {flags}")[1]
    rows = list(csv.DictReader(out.splitlines()))
    assert [row["setting"] for row in rows] == ["Table 5"] * 6 + ["no penalty"] * 6
    assert [row["test_rows"] for row in rows[:6]] == ["0"] + ["2"] * 5


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--data nowhere", "not a folder"),
        ("--datasets wine", "a data set must be one of"),
        ("--methods card", "a method must be one of"),
        ("--runs -1", "runs"),
        ("--data .", "pima.csv is not pima"),
    ],
)
def test_reproduce_refuses(cli, flags, cause):
    Path("pima.csv").write_text(Path("haberman.csv").read_text())
    status, out, err = cli(f"reproduce hyperplane {flags}")
    assert (status, out) == (2, "")
    assert cause in err


def test_fit_show_explain_history_and_predict(cli):
    flags = "--subsets u,u+2 --a=0,0,0 --b 1,1,1 --class-order no,yes"
    assert cli(f"fit haberman.csv --method hyperplane_ga -o m.json {flags}")[0] == 0
    assert "{u, v}" in cli("show m.json")[1]
    assert "share  attribute" in cli("explain m.json haberman.csv --row 2")[1]
    assert cli("history m.json")[1].startswith("generation,correct yes,correct no,m1,m1_2,B,")
    assert cli("fit haberman.csv --method hyperplane -o m.json --ridge 0.01")[0] == 0
    labels = read_dataset("haberman.csv").labels
    assert cli("predict m.json haberman.csv")[1].split() == ["prediction", *labels]
    assert "runs no genetic search" in cli("history m.json")[2]


def test_a_poor_search_is_noted_on_the_command_line(cli):
    status, _, err = cli("fit haberman.csv --method hyperplane_ga -o m.json --penalty 1")
    assert status == 0
    assert "note: hyperplane_ga ended on" in err
