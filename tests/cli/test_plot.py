from pathlib import Path

import matplotlib
import pytest

from choquet_ref.classifiers.formats.model_json import save_model
from choquet_ref.cli import main
from tests.plots.test_plots import PLANE, RULES

RESULTS = "dataset,method,test,train\ns,old,1,9\ns,new,2,3\nt,new,7,1\nt,old,4,9\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_model(PLANE, "plane.json")
    save_model(RULES, "rules.json")
    Path("rows.csv").write_text("side;u;v;w\nunder;0;0;0\nover;1;10;0\n")
    Path("results.csv").write_text(RESULTS)


def words_of(line):
    """The SVG of a picture, with its text kept as text."""
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        assert main(["plot", *line.split(), "-o", "p.svg"]) == 0
    return Path("p.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("line", "shown", "absent"),
    [
        ("boundary plane.json rows.csv --target side --attributes 3,u", "0 of 2 rows", ">v<"),
        ("partitions rules.json --attributes 2", ">x2<", ">x1<"),
        ("shapley plane.json --attributes u,w", ">-0.40<", ">v<"),
    ],
)
def test_the_chosen_attributes_are_drawn(line, shown, absent):
    picture = words_of(line)
    assert shown in picture
    assert absent not in picture


def test_convergence_of_a_saved_model():
    assert main(["fit", "balance", "--method=card_ga", "--evaluations=99", "-o", "m.json"]) == 0
    assert "training accuracy" in words_of("convergence m.json")


@pytest.mark.parametrize("heading", ["method", "variant"])
def test_ranks_of_the_chosen_column(heading):
    Path("results.csv").write_text(RESULTS.replace("method", heading))
    by_test, by_train = words_of("ranks results.csv"), words_of("ranks results.csv --column train")
    assert by_test.index(">new<") < by_test.index(">old<")
    assert by_train.index(">old<") < by_train.index(">new<")


@pytest.mark.parametrize(("name", "start"), [("p.PNG", b"\x89PNG"), ("p.pdf", b"%PDF")])
def test_the_suffix_sets_the_format(name, start, capsys):
    assert main(["plot", "partitions", "rules.json", "-o", name]) == 0
    assert Path(name).read_bytes().startswith(start)
    assert capsys.readouterr() == ("", f"note: wrote {name}\n")


@pytest.mark.parametrize(
    ("line", "results", "message"),
    [
        ("partitions rules.json -o p.gif", "", ".png, .svg, .pdf"),
        ("partitions rules.json -o none/p.png", "", "no folder"),
        ("partitions rules.json --attributes x3 -o p.png", "", "x3"),
        ("shapley rules.json -o p.png", "", "a hyperplane classifier or a measure"),
        ("ranks results.csv --column f1 -o p.png", RESULTS, "f1"),
        ("ranks results.csv -o p.png", RESULTS + "t,old,1,1\n", "line 6 repeats 'old' on 't'"),
        ("ranks results.csv -o p.png", RESULTS + "u,old,1,1\n", "no line gives 'new' on 'u'"),
        ("ranks results.csv -o p.png", RESULTS + "u,old,,1\n", "line 6 has no value"),
        ("ranks results.csv -o p.png", RESULTS + "u,old,good,1\n", "line 6"),
    ],
)
def test_a_refusal_is_one_line_and_writes_nothing(line, results, message, capsys):
    Path("results.csv").write_text(results)
    before = set(Path().iterdir())
    assert main(["plot", *line.split()]) == 2
    (error,) = capsys.readouterr().err.splitlines()
    assert message in error
    assert set(Path().iterdir()) == before


def test_a_boundary_passes_over_columns_that_the_model_lacks(cli):
    rows = "".join(f"car {i},{i % 7},{i % 5},{'ab'[i % 7 > 3]}\n" for i in range(30))
    Path("cars.csv").write_text("car,price,boot,kind\n" + rows)
    cli("fit cars.csv --ignore car -o cars.json")
    assert "wrote cars.png" in cli("plot boundary cars.json cars.csv -o cars.png").err
