import csv
import io
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from choquet_ref._core.tables import csv_line, guarded, unguarded
from choquet_ref.classifiers.formats.model_json import load_model, save_model
from choquet_ref.classifiers.methods import fit
from choquet_ref.datasets import read_dataset
from choquet_ref.datasets.dataset import dataset
from choquet_ref.datasets.readers import unlabelled
from choquet_ref.datasets.readers.sheet import ReadOptions


@pytest.fixture
def predict(cli):
    # Which column is which decides the class.
    Path("skew.csv").write_text("size,mass,kind\n0,10,ash\n10,0,elm\n")
    cli("fit skew.csv --method max -o model.json")

    def run(text, flags=""):
        Path("new.csv").write_text(text, encoding="utf-8")
        return cli(f"predict model.json new.csv {flags}")

    return run


def column(out):
    return [row["prediction"] for row in csv.DictReader(io.StringIO(out))]


LAYOUTS = {
    "with the class": ("size,mass,kind\n1,9,elm\n9,1,fir\n", ""),
    "without it": ("size,mass\n1,9\n9,1\n", ""),
    "with it empty": ("size,mass,kind\n1,9,\n9,1,?\n", ""),
    "reordered": ("kind,mass,size\nash,9,1\nelm,1,9\n", ""),
    "added columns": ("id,size,note,mass\n7,1,tall,9\n8,9,,1\n", ""),
    "another letter case": ("MASS;Size\n9,0;1\n1;9,0\n", ""),
    "no header": ("1,9\n9,1\n", ""),
    "no header, with the class": ("1,9,ash\n9,1,elm\n", ""),
    "no header, class first": ("5,1,9\n5,9,1\n", "--target 1"),
    "other names": ("a,b\n1,9\n9,1\n", "--no-header --skip-lines 1"),
    "blank lines, and an empty end": ("\nsize,mass\n1,9\n\n9,1\n,\n,\n", ""),
    "ARFF": ("@attribute mass real\n@attribute size real\n@data\n9, 1\n1, 9\n", ""),
}


@pytest.mark.parametrize(("text", "flags"), LAYOUTS.values(), ids=LAYOUTS)
def test_columns_are_matched(predict, text, flags):
    assert predict(text, flags)[:2] == (0, "prediction\nash\nelm\n")


def test_a_model_of_complete_rows_classifies_incomplete_ones(cli, predict):
    cli("fit skew.csv --method max --labels 2 -o model.json")
    assert column(predict("size,mass\n?,9\n9,\n").out) == ["ash", "elm"]


def test_every_row_keeps_its_line(cli, predict):
    cli("fit skew.csv --method max --no-keep-incomplete -o model.json")
    status, out, err = predict("size,mass\n1,9\n?,1\n,\n0,0\n9,1\n")
    assert (status, column(out)) == (0, ["ash", "", "", "", "elm"])
    assert "2 rows with a missing value" in err
    assert "1 row on which no rule fires" in err


def test_no_rows_and_no_complete_rows(predict):
    assert predict("size,mass\n")[:2] == (0, "prediction\n")
    assert column(predict("size,mass\n?,1\n", "--no-keep-incomplete").out) == [""]


def test_in_a_single_column_a_blank_line_is_a_missing_value(cli):
    cli("fit trees.csv --ignore mass --method max -o model.json")
    Path("new.csv").write_text("size\n0\n\n10\n\n")
    assert column(cli("predict model.json new.csv").out) == ["ash", "", "elm"]


def test_names_that_are_numbers_and_models_fitted_with_no_header(cli):
    Path("waves.csv").write_text("kind,400,410\nash,0,10\nelm,10,0\n")
    Path("new.csv").write_text("410,400\n9,1\n")
    cli("fit waves.csv --header --target kind --method max -o model.json")
    assert column(cli("predict model.json new.csv").out) == ["ash"]
    Path("bare.csv").write_text("1,0,10\n2,10,0\n")
    cli("fit bare.csv --target 1 --method max -o model.json")
    assert column(cli("predict model.json bare.csv").out) == ["1", "2"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("size,height\n1,9\n", "needs the column 'mass'"),
        ("size,mass,mass\n1,9,9\n", "2 columns are named 'mass'"),
        ("5,1,9\n6,9,1\n", "3 columns cannot be matched to the model's 2 attributes; see --target"),
        ("size,mass\n" + "1,9\n" * 300 + "1,big\n", "line 302: the column 'mass' holds 'big'"),
    ],
    ids=["absent", "twice", "too wide", "late"],
)
def test_a_bad_file_prints_no_predictions(predict, monkeypatch, text, message):
    monkeypatch.setattr(unlabelled, "BLOCK_CELLS", 16)
    status, out, err = predict(text)
    assert (status, out) == (2, "")
    assert message in err


def test_rows_are_read_a_block_at_a_time(cli, monkeypatch):
    monkeypatch.setattr(unlabelled, "BLOCK_CELLS", 64)
    model, peaks = load_model("model.json"), []
    for rows in (2_000, 20_000):
        Path("new.csv").write_text("size,mass\n" + "1.5,2.5\n" * rows)
        tracemalloc.start()
        assert sum(map(len, unlabelled.row_blocks_for(model, "new.csv", ReadOptions()))) == rows
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


PLAIN = ["-1", "-1.0", "+1", "-2e-3", "+", "-", "a,b", 'say "x"', "a;=1+1", "élm", "'tis", "x\ny"]
FORMULAS = ["=1+1", "+A1", "-1+2", "@SUM(A1)", "'=quoted", "\t=1"]


@pytest.mark.filterwarnings("ignore::choquet_ref.DataWarning")
def test_labels_read_back_exactly_and_never_run_as_formulas(cli):
    labels, x = PLAIN + FORMULAS, [[i] for i in range(len(PLAIN + FORMULAS))]
    save_model(fit(dataset(x, labels), "max", labels=len(labels)), "model.json")
    Path("new.csv").write_text("x1\n" + "".join(f"{i}\n" for (i,) in x))
    _, out, err = cli("predict model.json new.csv")
    assert column(out) == PLAIN + [f"'{label}" for label in FORMULAS]
    assert '\n"a;=1+1"\n' in out
    assert "--raw" in err
    assert column(cli("predict model.json new.csv --raw").out) == labels
    again = "a,c\n" + "".join(f"1,{csv_line([label])}\n" for label in labels)
    Path("again.csv").write_text(again, encoding="utf-8")
    assert list(read_dataset("again.csv", target="c").labels) == labels


@given(st.text("'=+-@1.e \tA", max_size=5))
def test_the_guard_can_be_undone(text):
    assert unguarded(guarded(text)) == text
    assert not guarded(text).lstrip().startswith(("=", "@"))
