"""`reproduce farc-hd`, on small stand-ins for the paper's files."""

import csv
from statistics import fmean

import pytest

from choquet_ref import evaluate, read_dataset
from choquet_ref.cli import main
from choquet_ref.experiments.papers import farc_hd_table as table
from choquet_ref.experiments.papers.published import TABLE_4


def test_the_figures_have_the_papers_means():
    means = [fmean(column) for column in zip(*TABLE_4.values(), strict=True)]
    assert (len(TABLE_4), means) == (26, pytest.approx([39.3, 90.97, 83.94], abs=0.05))


def test_our_figures_stand_beside_the_papers(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(table, "FOLDS", 2)
    path = tmp_path / "iris.csv"
    path.write_text(
        "x,class\n" + "".join(f"{i * 7 % 20 / 3},{'ab'[i % 3 == 0]}\n" for i in range(20))
    )
    command = ["reproduce", "farc-hd", "--data", str(tmp_path), "--datasets", "iris,wine"]
    command += ["--resume", str(tmp_path / "fits")]
    assert main([*command, "--csv"]) == 0
    printed = capsys.readouterr()
    (row,) = csv.DictReader(printed.out.splitlines())
    ours = evaluate(read_dataset(path), "ac", learner="farc_hd", folds=2)
    assert (row["test"], row["paper_test"]) == (f"{ours.test:.2f}", "96.00")
    assert "missing wine" in printed.err
    assert main(command) == 0
    assert capsys.readouterr().out.split()[-1] == f"{ours.test - 96:+.2f}"
