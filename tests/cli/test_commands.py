import csv
import io
import os
import sys
from pathlib import Path

import pytest

from choquet_ref.classifiers.formats.model_json import load_model
from choquet_ref.classifiers.methods import METHODS, fit, option_names
from choquet_ref.cli import COMMANDS
from choquet_ref.cli.method_arguments import FLAGS
from choquet_ref.cli.reproduce import EXPERIMENTS
from choquet_ref.datasets import builtin_dataset, read_dataset
from choquet_ref.experiments.cross_validation import evaluate


def test_help_lists_the_commands(cli):
    status, out, _ = cli("")
    assert status == 0
    assert all(words.split()[0] in out for words in COMMANDS)


@pytest.mark.parametrize("words", [*COMMANDS, *(f"reproduce {e}" for e in EXPERIMENTS)])
def test_each_command_has_help(cli, words):
    status, out, _ = cli(f"{words} --help")
    assert status == 0
    assert out.startswith(f"usage: choquet-ref {words}")


def test_every_option_of_every_method_is_a_flag():
    assert set(FLAGS) >= {name for method in METHODS for name in option_names(method)}


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("max --labels 5 --tnorm minimum", {"labels": 5, "tnorm": "minimum"}),
        ("ac --fallback elm", {"fallback": "elm"}),
        ("owa --weights 3,1", {"weights": [3, 1]}),
        ("wmean --seed 9", {"seed": 9}),
        ("card_ga --population 6 --evaluations 30", {"population": 6, "evaluations": 30}),
    ],
)
def test_fit_saves_what_python_fits(cli, flags, options):
    assert cli(f"fit trees.csv -o m.json --method {flags}")[:2] == (0, "")
    assert load_model("m.json") == fit(read_dataset("trees.csv"), flags.split()[0], **options)


def test_evaluate_on_a_built_in_set(cli):
    status, out, err = cli("evaluate balance --method ac --folds 3 --seed 4")
    assert (status, out) == (0, f"{evaluate(builtin_dataset('balance'), 'ac', folds=3, seed=4)}\n")
    assert "625 rows, 4 attributes" in err


def test_a_file_comes_before_a_built_in_set(cli):
    Path("trees.csv").rename("balance")
    assert "4 rows" in cli("fit balance --method max -o m.json").err


def test_warnings_are_one_line_notes(cli):
    Path("gaps.csv").write_text(Path("trees.csv").read_text() + "?,1,ash\n")
    first = cli("fit gaps.csv --no-keep-incomplete --method max -o m.json").err.splitlines()[0]
    assert first == ("note: gaps.csv: left out 1 of 5 rows for a missing value in 'size': line 6")


def test_show_explain_and_history(cli):
    assert "if size is low and mass is low then ash with weight 1" in cli("show model.json").out
    lines = cli("explain model.json trees.csv --row 3").out.splitlines()
    # 9 is high to degree 0.8 in both columns.
    assert lines[:2] == ["Row 3: size = 9, mass = 9", "Prediction: elm"]
    assert "Score of elm: 0.64" in lines
    cli("fit balance --method card_ga --evaluations 200 -o ga.json")
    rows = list(csv.DictReader(io.StringIO(cli("history ga.json").out)))
    accuracies = tuple(float(row["accuracy"]) for row in rows)
    assert accuracies == load_model("ga.json").history.column("accuracy")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fit absent.csv --method max -o m.json", "absent.csv: No such file"),
        ("fit trees.csv --method max -o no/m.json", "there is no folder no"),
        ("fit trees.csv --method max -o .", "it is a folder"),
        ("fit trees.csv --method max -o ./trees.csv", "would overwrite the data"),
        ("fit trees.csv --method max -o m.json --bits 3", "max has no option --bits"),
        ("fit trees.csv --method max -o m.json --labels 1", "labels must be"),
        ("fit balance --method max -o m.json --target 1", "balance is built in"),
        ("evaluate trees.csv --method max", "5 folds need as many rows"),
        ("evaluate balance --method max --seed -1", "seed must be"),
        ("evaluate balance --method max --jobs 0", "--jobs must be"),
        ("evaluate iris --method max", "`choquet-ref fetch DIR` writes it as DIR/iris.dat"),
        ("evaluate balance --method max --folds 2000000", "past the limit of 1e+09 folds × rows"),
        ("reproduce frm --seeds 1,1", "name each seed once"),
        ("predict trees.csv model.json", "trees.csv: not a model"),
        ("predict model.json balance", "needs the column 'size'"),
        ("explain model.json trees.csv --row 5", "trees.csv has 4 rows"),
        ("history model.json", "runs no genetic search"),
        ("reproduce frm --data absent", "absent is not a folder"),
        ("reproduce frm --data .", "missing balance, banana"),
        ("reproduce frm --datasets irises", "must be one of balance"),
        ("reproduce frm --datasets balance --methods max,max", "name each method once"),
    ],
)
def test_bad_input_is_one_line_and_status_2(cli, line, message):
    status, out, err = cli(line)
    assert (status, out) == (2, "")
    assert err.splitlines()[-1].startswith("error: ")
    assert message in err.splitlines()[-1]


@pytest.mark.parametrize("line", ["frobnicate", "reproduce", "fit trees.csv", "show a b"])
def test_bad_usage_is_status_2(cli, line):
    assert cli(line)[:2] == (2, "")


def test_a_closed_stream_takes_nothing_from_the_other(cli, monkeypatch):
    line = "evaluate balance --method max"
    status, out, err = cli(line)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", None)
        assert cli(line) == (status, out, "")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", None)
        assert cli(line) == (status, "", err)


def raising(error):
    def fail(*_):
        raise error

    return fail


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (KeyboardInterrupt(), 130, ""),
        (OSError(28, "No space left on device"), 2, "error: model.json: No space left on device"),
        (MemoryError(), 2, "error: out of memory"),
    ],
)
def test_a_failed_save_leaves_the_old_model_and_nothing_else(
    cli, monkeypatch, error, status, message
):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    monkeypatch.setattr(os, "fsync", raising(error))
    result = cli("fit trees.csv --method max -o model.json")
    assert result.status == status
    assert message in result.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.skipif(os.name != "posix", reason="needs links and file modes")
def test_saving_keeps_a_link_and_the_files_mode(cli):
    Path("model.json").chmod(0o600)
    Path("link.json").symlink_to("model.json")
    cli("fit trees.csv --method max -o link.json")
    assert load_model("model.json").method == "max"
    assert Path("model.json").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "command",
    [
        "plot ranks kept.svg -o kept.svg",
        "plot partitions kept.svg -o ./kept.svg",
        "identify trees.csv --preferences kept.svg -o kept.svg",
        "check --known-failures kept.svg --junit kept.svg -- true",
    ],
)
def test_no_command_overwrites_an_input(cli, command):
    Path("kept.svg").write_text("choquet\n")
    assert "kept.svg would overwrite" in cli(command).err
    assert Path("kept.svg").read_text() == "choquet\n"
