"""A column that only numbers the rows is left out, and a measurement never is."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from choquet_ref import DataWarning, dataset, evaluate, explain, fit, predict, read_dataset
from choquet_ref.classifiers.formats.model_json import model_from_json, model_to_json
from choquet_ref.cli import main
from choquet_ref.experiments import compare
from tests.conftest import rule_estimator

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

RNG = np.random.default_rng(0)
COUNT, SHUFFLED = np.arange(1, 201), RNG.permutation(200)
NOISE = pd.DataFrame({"id": COUNT, "a": RNG.random(200), "b": RNG.random(200)})
SORTED = np.repeat(["u", "v"], 100)
SIGNAL = np.where(NOISE.a > NOISE.b, "u", "v")

IDS = {
    "id": 15_000_000 + 977 * SHUFFLED,
    "PassengerId": SHUFFLED[:8],
    "ID_client": np.r_[COUNT, 7, 7, np.nan],
    "index": SHUFFLED[:160],
    "Sample code number": 1000 + SHUFFLED,
    "level_0": SHUFFLED[:160],
    "#": COUNT[:5],
    "Zeile": COUNT - 1,
    "V1": np.delete(COUNT, np.r_[0:20, 100:120]),
}
MEASUREMENTS = {
    "income": np.sort(RNG.choice(90_000, 200, replace=False)),
    "pulse": np.sort(RNG.integers(50, 120, 200)),
    "wavelength": 400 + COUNT,
    "load": 2 * COUNT - 2,
    "standing": SHUFFLED,
    "day": COUNT,
    "week_no": COUNT,
    "dose (mg)": COUNT,
    "legs": COUNT[:8],
    "store_id": COUNT % 7,
    "ID": COUNT / 7,
    "price index": RNG.choice(9000, 30, replace=False),
    "acid": COUNT % 50,
    "idő": 37 * SHUFFLED**2,
    "idées": 37 * SHUFFLED**2,
    "Flüid": 37 * SHUFFLED**2,
}


@pytest.mark.parametrize("name", IDS | MEASUREMENTS)
def test_which_columns_are_ids(name, tmp_path):
    column = (IDS | MEASUREMENTS)[name]
    frame = pd.DataFrame({name: column, "a": 0.5, "y": np.resize(["u", "v"], len(column))})
    with np.errstate(invalid="ignore"):  # numpy 1.24 warns as pandas writes a NaN
        frame.to_csv(path := tmp_path / "rows.csv", index=False)
    x, expected = frame[[name, "a"]], ("a",) if name in IDS else (name, "a")
    assert dataset(x, frame.y).attributes == read_dataset(path).attributes == expected
    asked = dataset(x, frame.y, keep_ids=True), read_dataset(path, keep_ids=True)
    assert {data.attributes for data in asked} == {(name, "a")}


def test_noise_scores_as_noise_unless_ids_are_asked_for():
    with pytest.warns(DataWarning, match="'id' only numbers the rows.*keep_ids"):
        assert evaluate(dataset(NOISE, SORTED), "max").test < 62
    assert evaluate(dataset(NOISE, SORTED, keep_ids=True), "max").test > 90
    cross_val_score = pytest.importorskip("sklearn.model_selection").cross_val_score
    assert cross_val_score(rule_estimator("max"), NOISE, SORTED).mean() < 0.62
    asked = rule_estimator("max", keep_ids=True)
    assert cross_val_score(asked, NOISE, SORTED).mean() > 0.8


def test_a_frame_with_no_names_is_judged_as_a_file_with_no_header():
    frame = pd.DataFrame(NOISE.to_numpy())
    assert dataset(frame, SORTED).attributes == ("x2", "x3")
    estimator = rule_estimator("max").fit(frame, SORTED)
    assert estimator.model_.attributes == ("x2", "x3")
    assert len(estimator.predict(frame)) == 200


def test_an_index_that_came_through_arrow_is_left_out():
    table = pytest.importorskip("pyarrow").Table.from_pandas(NOISE[["a", "b"]].iloc[SHUFFLED])
    with pytest.warns(DataWarning, match="'__index_level_0__' is pandas' index"):
        data = dataset(table, SORTED[SHUFFLED])
    assert data.attributes == ("a", "b")
    assert len(predict(fit(data, "max"), table)) == 200


def test_what_cannot_be_told_is_kept():
    with pytest.warns(DataWarning, match="'x1' is learned from, but may hold ids"):
        assert dataset(NOISE.to_numpy(), SORTED).x.shape == (200, 3)
    assert dataset(NOISE[["id"]], SORTED).attributes == ("id",)
    assert dataset(NOISE, SORTED, nominal=["id"]).x.shape == (200, 3)


def test_rows_may_have_the_ids_or_lack_them():
    wide, narrow = NOISE[["a", "id", "b"]], NOISE[["a", "b"]]
    expected = predict(fit(dataset(narrow, SIGNAL), "max"), narrow)
    model = model_from_json(model_to_json(fit(dataset(wide, SIGNAL), "max")))
    estimator = rule_estimator("max").fit(wide, SIGNAL)
    for x in (wide, narrow, wide.to_numpy(), narrow.to_numpy(), narrow[["b", "a"]]):
        assert predict(model, x) == tuple(estimator.predict(x)) == expected
    assert explain(model, [0.2, 99, 0.7]) == explain(model, [0.2, 0.7])


def test_files_with_no_header_may_have_the_ids_or_the_class(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    table, answers = NOISE.assign(y=(SIGNAL == "u").astype(int)), set()
    table.to_csv("all.csv", header=False, index=False)
    assert main(["fit", "all.csv", "--method", "max", "-o", "m.json"]) == 0
    for columns in ("id a b y", "id a b", "a b y", "a b"):
        table[columns.split()].to_csv("new.csv", header=False, index=False)
        assert main(["predict", "m.json", "new.csv"]) == 0
        answers.add(capsys.readouterr().out)
    (answer,) = answers
    assert np.mean(np.array(answer.split()[1:], int) == table.y) > 0.8
    Path("new.csv").write_text("1,0.5,1\n")  # an id and two attributes, or those and a class
    assert main(["predict", "m.json", "new.csv"]) == 2


def test_fold_files_lose_the_same_column(tmp_path):
    header = "@attribute no integer\n@attribute a real\n@attribute y {u, v}\n@data\n"
    table = NOISE[["id", "a"]].assign(y=SORTED)
    for fold in (1, 2):
        is_test = fold == COUNT % 20  # too few rows to show what the column is
        for part, rows in (("tra", table[~is_test]), ("tst", table[is_test])):
            text = header + rows.to_csv(header=False, index=False)
            (tmp_path / f"noise-2-{fold}{part}.dat").write_text(text)
    (cell,) = compare([tmp_path], ["max"]).cells.values()
    assert cell.train < 62
