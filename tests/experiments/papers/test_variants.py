"""`reproduce variants`, on built-in data."""

import csv

import pytest

from choquet_ref.cli import main
from choquet_ref.datasets import builtin_dataset
from choquet_ref.experiments.cross_validation import Evaluation, FoldScore, evaluate
from choquet_ref.experiments.papers.frm_table import VariantTable

COMMAND = ["reproduce", "variants", "--datasets", "balance"]


def test_a_cell_is_the_cross_validation_of_that_variant(capsys):
    variant = "tnorm=lukasiewicz integral=cf1f2:gm,bpc"
    assert main([*COMMAND, "--variant", variant, "--seed", "3", "--csv"]) == 0
    (row,) = csv.DictReader(capsys.readouterr().out.splitlines())
    options = {"tnorm": "lukasiewicz", "integral": "cf1f2:gm,bpc"}
    expected = evaluate(builtin_dataset("balance"), "card_ga", seed=3, **options)
    assert (row["variant"], row["test"]) == (variant, f"{expected.test:.2f}")


def test_the_table():
    def cell(correct, unclassified):
        return Evaluation((FoldScore(10, 9, 10, correct, unclassified),) * 2)

    cells = {
        ("iris", "tnorm=minimum"): cell(8, 0),
        ("iris", "rule_weight=cf"): cell(4, 1),
        ("wine", "tnorm=minimum"): cell(7, 0),
        ("wine", "rule_weight=cf"): cell(5, 2),
    }
    table = VariantTable(("iris", "wine"), ("tnorm=minimum", "rule_weight=cf"), cells)
    # The leads 20, 10, −10 and −20 rank 1 to 4. T = (58 − 50) / (30 − 25), and z = 2 / √(5/3).
    assert [" ".join(line.split()) for line in str(table).splitlines()[1:]] == [
        "data set (1) (2)",
        "iris 80.00 40.00",
        "wine 70.00 50.00",
        "",
        "variant train test no class mean rank Holm p",
        "(1) tnorm=minimum 90.00 75.00 0.00 1.50 best",
        "(2) rule_weight=cf 90.00 45.00 15.00 3.50 0.12",
        "Friedman aligned ranks: T = 1.60, p = 0.21",
    ]


@pytest.mark.parametrize(
    ("variant", "message"),
    [
        ("sugeno", "method must be one of"),
        ("tnorm=", "as in 'tnorm=minimum integral=sugeno'"),
        ("tnorm=minimum tnorm=product", "at most once"),
        ("label=5", "card_ga has no option label;"),
        ("integral=cc:drastic", "needs a copula"),
    ],
)
def test_a_bad_variant_is_refused_before_any_fit(capsys, variant, message):
    assert main([*COMMAND, "--variant", "integral=sugeno", "--variant", variant]) == 2
    assert message in capsys.readouterr().err
