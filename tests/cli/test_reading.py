"""Every row is used, a model reads as it was taught to, and no output replaces an input."""

import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from choquet_ref import InputError, explain, fit, predict, predict_scores, read_dataset
from choquet_ref.oracle import audit, check_command

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

# Taken for a number, the marker is the coldest of all. The mean, 22, is warm.
WEATHER = "kind,heat,wind\ncold,0,1\nwarm,30,2\nwarm,28,1\nwarm,30,2\nwarm,{},1\n"


def test_every_real_table_is_evaluated_on_all_its_rows(cli, shared):
    paths = [*(shared / "tables").iterdir(), *(shared / "more-tables").iterdir()]
    assert len(paths) == 15
    for path in paths:
        lines = path.read_text().lower().partition("\n@data")[2].splitlines()
        rows = sum(line.strip()[:1] not in ("", "%") for line in lines)
        target = "--target 1" * path.name.startswith("spectf")
        result = cli(f"evaluate --method max {target}", str(path))
        assert sum(map(int, re.findall(r"(?m)^\d .* (\d+) +\d+$", result.out))) == rows, path.name


def test_compare_uses_incomplete_rows_unless_told_not_to(cli):
    Path("rows.csv").write_text("a,b,y\n" + "0,,u\n1,,v\n" * 5)
    assert "100.00" in cli("compare rows.csv --variant max").out
    assert "every row has" in cli("compare rows.csv --variant max --no-keep-incomplete").err


@pytest.mark.parametrize("method", ["max --labels 2", "hyperplane --ridge 0.01"])
@pytest.mark.parametrize(("marker", "cell"), [("-999", "-999.0"), ("lost", "Lost")])
def test_a_model_knows_its_markers(cli, method, marker, cell):
    Path("w.csv").write_text(WEATHER.format(cell))
    cli(f"fit w.csv --target kind --missing {marker} --method {method} -o m.json")
    assert cli("predict m.json w.csv").out.split()[1:] == ["cold", *["warm"] * 4]
    assert "heat is missing" in cli("explain m.json w.csv --row 5").out
    Path("new.csv").write_text("heat,wind\nNA,1\n")
    assert cli("predict m.json new.csv").out.split()[1:] == ["warm"]


def test_a_picture_and_an_audit_read_as_the_model_does(cli):
    Path("w.csv").write_text(WEATHER.format("-999"))
    cli("fit w.csv --target kind --missing -999 --method max --labels 2 -o m.json")
    Path("given.csv").write_text(cli("predict m.json w.csv").out)
    assert cli("audit w.csv w.csv given.csv --target kind --method max --rules m.json").status == 0
    pytest.importorskip("matplotlib")
    assert "filled in 1 row" in cli("plot boundary m.json w.csv -o b.svg").err


def test_the_functions_know_the_markers_too(tmp_path):
    (path := tmp_path / "w.csv").write_text(WEATHER.format("-99.9"))
    model = fit(read_dataset(path, target="kind", missing=["-99.9"]), "max", labels=2)
    frame = pd.read_csv(path)
    expected = predict_scores(model, frame.replace(-99.9, np.nan))
    matrix = frame[["heat", "wind"]].to_numpy(np.float32)
    for x in (frame, frame.astype(str), matrix, read_dataset(path, target="kind")):
        assert (predict_scores(model, x) == expected).all()
    assert explain(model, [-99.9, 1]) == explain(model, [None, 1])


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("1.900\t1\n", "large"),
        ("1.900;1\n", "large"),
        ("1,900;1\n", "small"),
        ("1.900,1\n", "small"),
        ("1.900\t1.5\n", "small"),
    ],
)
def test_a_model_knows_its_decimal_mark_and_yields_to_a_file_that_shows_another(
    cli, rows, expected
):
    Path("d.csv").write_text("a;b;y\n1,5;1;small\n2.000;1;large\n")
    cli("fit d.csv --decimal , --method max -o m.json")
    delimiter = rows[5]
    Path("new.csv").write_text(f"a{delimiter}b\n{rows}")
    assert cli("predict m.json new.csv").out.split()[1:] == [expected]


def test_an_audit_takes_a_program_to_use_ids_and_pass_over_incomplete_rows(cli):
    Path("rows.csv").write_text("id,a,y\n1,0,u\n2,0,u\n3,0,v\n4,0,v\n9,,u\n")
    cli("fit rows.csv --method max --keep-ids --no-keep-incomplete -o m.json")
    Path("given.csv").write_text(cli("predict m.json rows.csv").out)
    assert cli("audit rows.csv rows.csv given.csv --method max").status == 0
    assert cli("audit rows.csv rows.csv given.csv --method max --keep-incomplete").status == 1
    assert cli("audit rows.csv rows.csv given.csv --method max --no-keep-ids").status == 1
    data = read_dataset("rows.csv", keep_ids=True)
    assert audit(data, data, "given.csv", "max")
    filled = predict(fit(data, "max"), data)
    assert audit(data, data, filled, "max", keep_incomplete=True)
    assert not audit(data, data, filled, "max")


def test_standard_input_is_spared(cli):
    before = Path("trees.csv").read_text()
    command = [
        sys.executable,
        "-m",
        "choquet_ref",
        "fit",
        "-",
        "--method=max",
        "-o",
        "trees.csv",
    ]
    with open("trees.csv") as rows:
        done = subprocess.run(command, stdin=rows, capture_output=True, text=True, check=False)
    assert (done.returncode, Path("trees.csv").read_text()) == (2, before)
    assert "would overwrite" in done.stderr


@pytest.mark.parametrize(
    "command",
    [
        "fit trees.csv --method card --integral my_idea:f -o my_idea.py",
        "fit trees.csv --method card --tnorm my_idea:f -o my_parts.py",
        "evaluate trees.csv --method card --tnorm my_idea:f --json my_idea.py",
        "audit trees.csv trees.csv trees.csv --method card --tnorm my_idea:f --junit my_idea.py",
        "survey my_idea:f --json my_idea.py",
        "check --write-known-failures my_idea.py -- python my_idea.py",
    ],
)
def test_code_is_spared(cli, monkeypatch, command):
    files = {"my_idea": "from my_parts import f\n", "my_parts": "f = min\n"}
    monkeypatch.syspath_prepend(".")
    for name, text in files.items():
        Path(f"{name}.py").write_text(text)
    try:
        assert ".py would overwrite" in cli(command).err
    finally:
        for name in files:
            sys.modules.pop(name, None)
    assert {name: Path(f"{name}.py").read_text() for name in files} == files


@pytest.mark.parametrize(
    "command",
    [
        "audit trees.csv trees.csv trees.csv --method max --json r --junit ./r",
        "check --junit r --write-known-failures r -- true",
    ],
)
def test_two_reports_cannot_share_a_file(cli, command):
    assert "would both write" in cli(command).err
    assert not Path("r").exists()


def test_check_names_the_cause_on_windows(cli, monkeypatch):
    monkeypatch.delattr(signal, "SIGHUP")
    result = cli("check -- true")
    assert (result.status, "on Windows, use WSL" in result.err) == (2, True)
    with pytest.raises(InputError, match="POSIX"):
        check_command(["true"])
