import csv
import io
from statistics import mean

import pytest

from choquet_ref._core.checks import InputError
from choquet_ref.datasets import DataWarning, builtin_dataset
from choquet_ref.experiments.cross_validation import evaluate
from choquet_ref.experiments.papers.frm_table import DATASETS, frm_splits, reproduce_frm
from choquet_ref.experiments.papers.published import SHAPES, published_accuracy
from choquet_ref.frm import RULE_METHODS

pytestmark = pytest.mark.filterwarnings("ignore::choquet_ref.datasets.DataWarning")

HEADER = "@relation r\n@attribute a real [0, 1]\n@attribute c {x, y}\n@data\n"
FIGURES = ("train", "train_sd", "test", "test_sd")
SMALL = {"datasets": ["balance", "led7digit"], "methods": ["max", "owa", "card"]}
SEARCH = {"data": builtin_dataset("balance"), "method": "card_ga", "evaluations": 300}


@pytest.fixture(scope="module")
def small():
    return reproduce_frm(**SMALL)


def test_the_published_cells_have_the_published_means():
    means = [mean(published_accuracy(name, m).test for name in DATASETS) for m in RULE_METHODS]
    assert means == pytest.approx([75.98, 76.98, 74.24, 72.34, 74.21, 74.29, 79.02], abs=0.006)


def test_the_published_cells_are_table_3(shared):
    with (shared / "published" / "frm-table3.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 17 * 7
    for row in rows:
        cell = published_accuracy(row["dataset"], row["method"])
        assert [float(getattr(cell, f)) for f in FIGURES] == [float(row[f]) for f in FIGURES]


def test_the_real_files_have_the_sizes_of_table_1(shared):
    splits = frm_splits(shared / "data")
    assert {name: own[0].data.x.shape for name, own in splits.items()} == SHAPES


def test_real_sets_come_near_the_paper(shared):
    table = reproduce_frm(shared / "data", datasets=["banana", "phoneme"], methods=["max", "card"])
    for (name, method), cell in table.cells.items():
        assert cell.test == pytest.approx(published_accuracy(name, method).test, abs=1)


def test_csv_has_our_figures_and_the_papers(small):
    rows = list(csv.DictReader(io.StringIO(small.csv())))
    assert list(rows[0])[:6] == ["dataset", "method", *FIGURES]
    assert [(row["dataset"], row["method"]) for row in rows] == list(small.cells)
    assert float(rows[0]["test"]) == round(small.cells["balance", "max"].test, 2)
    assert (rows[0]["paper_test"], rows[0]["paper_test_sd"]) == ("90.56", "1.04")


def test_text_has_means_over_the_chosen_sets_and_the_statistics(small):
    line = next(line for line in str(small).splitlines() if line.startswith("mean of 2  max"))
    assert f"{mean(small.cells[name, 'max'].test for name in small.datasets):.2f}" in line
    assert "77.38" in line  # (90.56 + 64.20) / 2
    assert "Friedman aligned ranks" in str(small)


def test_a_cell_does_not_depend_on_what_else_is_run(small):
    alone = reproduce_frm(datasets=["led7digit"], methods=["owa"], seeds=[1, 0])
    assert alone.cells["led7digit", "owa"].folds[5:] == small.cells["led7digit", "owa"].folds


def test_card_ga_trains_at_least_as_well_as_card(small):
    pairs = zip(evaluate(**SEARCH).folds, small.cells["balance", "card"].folds, strict=True)
    assert all(tuned.train_correct >= plain.train_correct for tuned, plain in pairs)


def test_a_dask_cluster_gives_the_same_bytes(small, tmp_path):
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            host="127.0.0.1",
            dashboard_address=None,
            n_workers=2,
            threads_per_worker=1,
            local_directory=str(tmp_path),
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        table = reproduce_frm(**SMALL, executor=client)
        assert reproduce_frm(**SMALL, executor=client.get_executor(pure=False)) == table
        assert evaluate(**SEARCH, executor=client) == evaluate(**SEARCH)
    assert (str(table), table.csv()) == (str(small), small.csv())


def write_folds(folder, name, copies=1):
    """Training files in which low values are x, and test files of which fold i has i wrong."""
    folder.mkdir(exist_ok=True)
    for i in range(1, 6):
        (folder / f"{name}-5-{i}tra.dat").write_text(HEADER + "0, x\n1, y\n" * 20 * copies)
        test = "0, y\n" * i + "1, y\n" * (10 - i)
        (folder / f"{name}-5-{i}tst.dat").write_text(HEADER + test * copies)


@pytest.mark.parametrize("place", [".", "iris", "iris-5-fold"])
def test_keels_fold_files_come_first(tmp_path, place):
    write_folds(tmp_path / place, "iris")
    (tmp_path / "iris.dat").write_text("not read")
    table = reproduce_frm(tmp_path, datasets=["iris"], methods=["max"])
    assert [fold.test_correct for fold in table.cells["iris", "max"].folds] == [9, 8, 7, 6, 5]


def test_whole_fold_files_of_a_sampled_set_are_cut_to_a_tenth(tmp_path):
    write_folds(tmp_path, "ring", copies=40)
    split = frm_splits(tmp_path, ["ring"])["ring"][0]
    assert (len(split.is_test), split.is_test.sum()) == (200, 40)


def test_an_incomplete_set_of_fold_files_is_refused(tmp_path):
    write_folds(tmp_path, "iris")
    (tmp_path / "iris-5-3tst.dat").unlink()
    with pytest.raises(InputError, match=r"iris-5-3tst\.dat is missing"):
        frm_splits(tmp_path, ["iris"])


def test_missing_and_unexpected_files_are_named(tmp_path):
    (tmp_path / "iris.csv").write_text("a,c\n" + "0,x\n1,y\n" * 5)
    with pytest.warns(DataWarning) as caught:
        assert list(frm_splits(tmp_path, ["wine", "iris", "pima"])) == ["iris"]
    assert "(10, 1), not (150, 4)" in str(caught[0].message)
    assert "missing wine, pima" in str(caught[1].message)
    with pytest.raises(InputError, match="missing wine"):
        frm_splits(tmp_path, ["wine"])
