import csv
import io
import json
import tracemalloc
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np

from choquet_ref import dataset, fit, load_model, save_model
from choquet_ref.classifiers.prediction import predict_proba, predict_scores
from choquet_ref.cli import predict

EVALUATE = "evaluate trees.csv --method max --folds 2"


def test_metrics_are_printed_only_on_request(cli):
    plain = cli(EVALUATE).out
    assert cli(f"{EVALUATE} --json found.json").out == plain
    assert cli(f"{EVALUATE} --json -").out == Path("found.json").read_text()
    found = json.loads(Path("found.json").read_text())
    assert found["metrics"]["confusion"] == [[2, 0, 0], [0, 2, 0]]
    assert (found["accuracy_percent"]["test"], len(found["folds"])) == (100, 2)
    assert cli(f"{EVALUATE} --metrics").out.removeprefix(plain).splitlines() == [
        "",
        "balanced accuracy 1.0000, AUC 1.0000",
        "",
        "class  rows  precision  recall     AUC",
        "ash       2     1.0000  1.0000  1.0000",
        "elm       2     1.0000  1.0000  1.0000",
        "",
        "true \\ predicted  ash  elm  no class",
        "ash                 2    0         0",
        "elm                 0    2         0",
    ]


def test_json_never_replaces_the_data(cli):
    assert "--json trees.csv would overwrite the data" in cli(f"{EVALUATE} --json trees.csv").err


def test_labels_stay_text(cli):
    Path("trees.csv").write_text('x,kind\n0,"=a,b"\n1,"=a,b"\n9,\x1b[2J\n10,\x1b[2J\n')
    assert "\x1b" not in cli(f"{EVALUATE} --metrics").out
    cli("fit trees.csv --method max -o model.json")
    header = cli("predict model.json trees.csv --scores").out.splitlines()[0]
    assert header == 'prediction,score_\\x1b[2J,"score_=a,b"'


def test_scores_and_probabilities_are_those_of_python(cli):
    cli("fit trees.csv --method hyperplane --class-weight elm=2 -o plane.json")
    Path("new.csv").write_text("mass,size\n1,2\n,3\n7,6\n")
    out = cli("predict plane.json new.csv --scores --probabilities").out
    header, *lines = csv.reader(io.StringIO(out))
    assert header == ["prediction", "score_ash", "score_elm", "probability_ash", "probability_elm"]
    assert [line[0] for line in lines] == ["ash", "ash", "elm"]
    model, rows = load_model("plane.json"), [[2, 1], [3, None], [6, 7]]
    expected = np.hstack([predict_scores(model, rows), predict_proba(model, rows)])
    assert (np.array([line[1:] for line in lines], dtype=float) == expected).all()
    out = cli("predict plane.json new.csv --scores --probabilities --no-keep-incomplete").out
    assert list(csv.reader(io.StringIO(out)))[1:] == [lines[0], [""] * 5, lines[2]]


def test_a_rule_model_has_no_probabilities(cli):
    status, out, err = cli("predict model.json trees.csv --probabilities")
    assert (status, out) == (2, "")
    assert "card gives scores, not probabilities" in err


def test_a_late_fault_leaves_no_partial_scores(cli):
    Path("new.csv").write_text("size,mass\n" + "1,1\n" * 30_000 + "1,x\n")
    assert cli("predict model.json new.csv --scores")[:2] == (2, "")


def test_the_memory_of_scores_does_not_grow_with_the_rows(cli, monkeypatch):
    monkeypatch.setattr(predict, "_HELD_BYTES", 1000)
    monkeypatch.setattr("choquet_ref._core.arrays.BLOCK_CELLS", 5000)
    save_model(
        fit(
            dataset([[k] for k in range(19)] * 3, [*range(19)] * 3, attributes=["x"]),
            "max",
            labels=19,
        ),
        "many.json",
    )
    peaks = []
    for rows in (1000, 4000):
        Path("new.csv").write_text("x\n" + "3.3\n" * rows)
        with open("out.csv", "w") as out, redirect_stdout(out):
            tracemalloc.start()
            assert cli("predict many.json new.csv --scores").status == 0
            peaks.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
    # The reader's own block grows a little. A table of the scores would add 8 bytes for each.
    assert peaks[1] - peaks[0] < 3000 * 19 * 8
