"""Tables with nominal values and gaps, from a file or a data frame to predictions."""

import csv
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from choquet_ref import dataset, fit, load_model, model_to_json, predict

SOIL = "depth,soil,y\n1,clay,u\n1,clay,u\n1,peat,v\n,clay,u\n1,peat,v\n"


FITS = {  # each kind of fit, on tables where it is quick
    "credit.a": {"method": "ac", "learner": "farc_hd", "evaluations": 0, "depth": 1},
    "credit.g": {"method": "ac", "learner": "farc_hd", "evaluations": 0, "depth": 1},
    "heart.c": {"method": "ac", "learner": "farc_hd", "evaluations": 0},
    "labor": {"method": "hyperplane", "subsets": 1, "ridge": 0.01, "starts": 1},
    "sonar": {"method": "card"},
    "vote": {"method": "max"},
}


def predictions(result):
    assert result.status == 0, result.err
    return tuple(row[0] or None for row in csv.reader(result.out.splitlines()[1:]))


def plain_table(path):
    """Names, declared values and rows of an ARFF file, by other means than the reader's."""
    lines = [line.strip() for line in path.read_text().splitlines()]
    lines = [line for line in lines if line and line[0] != "%"]

    def split(text):
        return [c.strip() for c in next(csv.reader([text], quotechar="'", skipinitialspace=True))]

    found = (re.fullmatch(r"@attribute\s+'?([^'\s]+)'?\s+(.*)", line, re.I) for line in lines)
    kinds = {m[1]: split(m[2][1:-1]) if m[2][0] == "{" else None for m in found if m}
    return kinds, [split(line) for line in lines if line[0] != "@"]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", FITS)
def test_a_real_table_gives_the_same_predictions_in_every_form(cli, shared, name):
    pd = pytest.importorskip("pandas")
    arff = shared / "tables" / f"{name}.arff"
    kinds, rows = plain_table(arff)
    with open("table.csv", "w", newline="") as file:
        csv.writer(file).writerows([kinds, *([c.replace("?", "") for c in row] for row in rows)])
    frame = pd.read_csv("table.csv")
    typed = frame.astype({k: pd.CategoricalDtype(v) for k, v in kinds.items() if v})
    options = FITS[name]
    flags = " ".join(f"--{option} {value}" for option, value in options.items())
    answers, models = set(), []
    for source, other in ((arff, "table.csv"), ("table.csv", arff)):
        result = cli(f"fit {flags} -o model.json", str(source))
        assert f"{len(rows):,} rows, {len(kinds) - 1} attributes" in result.err
        answers.add(predictions(cli("predict model.json", str(other))))
        models.append(model_to_json(replace(load_model("model.json"), target="class")))
    for table, other, classes in ((typed, frame, [*kinds.values()][-1]), (frame, typed, None)):
        data = dataset(table.iloc[:, :-1], table.iloc[:, -1], classes=classes)
        model = fit(data, **options)
        answers.add(predict(model, other))
        models.append(model_to_json(model))
    # Rules may learn the rows by heart, so compare the models too. ARFF's keep their class order.
    assert models[:2] == models[2:]
    (answer,) = answers
    assert sum(a == row[-1] for a, row in zip(answer, rows, strict=True)) > 0.6 * len(rows)


def test_gaps_and_values_first_met_at_prediction(cli):
    Path("soil.csv").write_text(SOIL)
    Path("new.csv").write_text("soil,depth\npeat,1\nsilt,1\npeat,\n,1\n" + "loam,1\n" * 2)
    cli("fit soil.csv --keep-incomplete --method max -o model.json")
    result = cli("predict model.json new.csv")
    assert predictions(result) == tuple("vuvuuu")  # clay is the commonest value
    assert result.err.count("note:") == 1
    assert "not met in training: 'silt', 'loam' in 'soil'" in result.err
    assert "line 3" in result.err


def test_under_the_papers_protocol_an_incomplete_row_gets_no_class(cli):
    Path("soil.csv").write_text(SOIL)
    cli("fit soil.csv --no-keep-incomplete --method max -o model.json")
    result = cli("predict model.json soil.csv --keep-incomplete")
    assert predictions(result) == ("u", "u", "v", None, "v")
    assert "the model was fitted without it" in result.err


def test_a_file_with_no_header_and_a_nominal_last_column_is_not_guessed_at(cli):
    Path("soil.csv").write_text(SOIL)
    Path("new.csv").write_text("7,1,clay\n8,1,peat\n9,1,clay\n")
    cli("fit soil.csv --method max -o model.json")
    assert "3 columns cannot be matched" in cli("predict model.json new.csv").err
    assert predictions(cli("predict model.json new.csv --ignore 1")) == tuple("uvu")


def test_true_and_false_serve_for_a_model_of_zeros_and_ones(cli):
    Path("wet.csv").write_text("wet,y\n0,u\n1,v\n")
    Path("new.csv").write_text("wet\nTrue\nFALSE\n")
    cli("fit wet.csv --method max -o model.json")
    assert predictions(cli("predict model.json new.csv")) == ("v", "u")


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="there is no /dev/stdout")
def test_output_to_a_stream_is_added_to_its_file(cli):
    Path("log").write_text("before\n")
    Path("link").symlink_to("/dev/stdout")
    script = (
        "from choquet_ref.cli import main; print('printed')\n"
        "for path in ('/dev/stdout', '/dev/fd/1', '/dev/stderr', 'link'):\n"
        "    assert main(['fit', 'trees.csv', '--method', 'card', '-o', path]) == 0"
    )
    with open("log", "a") as log:
        subprocess.run([sys.executable, "-c", script], stdout=log, stderr=log, check=True)
    text = Path("log").read_text()
    assert text.startswith("before\n")
    assert text.count(Path("model.json").read_text()) == 4
    assert text.index("printed") < text.index("{")
