"""Against what KEEL's Java Chi classifier learned and predicted on ten data sets.

A difference passes only if the test traces it to a label tie or a class tie.
"""

import json
from dataclasses import replace
from fractions import Fraction as F
from itertools import product

import numpy as np
import pytest

from choquet_ref.classifiers.methods import fit
from choquet_ref.classifiers.prediction import explain, predict
from choquet_ref.datasets import read_dataset
from choquet_ref.datasets.dataset import select_rows
from choquet_ref.rules import matching_degree, penalised_certainty_factor

SETS = "balance ecoli glass iris led7digit newthyroid pima segment wine wisconsin"

pytestmark = pytest.mark.filterwarnings("ignore::choquet_ref.datasets.DataWarning")


@pytest.fixture(scope="module", params=SETS.split())
def case(request, shared):
    keel = json.loads((shared / "keel-chi" / f"{request.param}.json").read_text())
    assert (keel["labels"], keel["tnorm"], keel["test_rows"]) == (3, "product", "index % 5 == 4")
    data = read_dataset(shared / "data" / f"{request.param}.dat", keep_incomplete=False)
    low, high = np.array(keel["ranges"]).T
    # Outside a range KEEL's labels fall off and ours do not, so no row may be there.
    assert ((low <= data.x) & (data.x <= high)).all()
    data = replace(data, ranges=tuple(map(tuple, keel["ranges"])))
    held_out = np.arange(len(data.y)) % 5 == 4
    return keel, select_rows(data, ~held_out), select_rows(data, held_out)


def best_regions(row, ranges):
    """Every antecedent that matches best, in the decimals that the file gives."""

    def nearest_peaks(*decimals):
        x, low, high = (F(repr(value)) for value in decimals)
        distances = [abs(x - peak) for peak in (low, (low + high) / 2, high)]
        return [k for k, distance in enumerate(distances) if distance == min(distances)]

    return set(product(*(nearest_peaks(x, *ends) for x, ends in zip(row, ranges, strict=True))))


def proposers(antecedent, k, train):
    """The best regions of each row of class k that may propose the antecedent."""
    regions = (best_regions(row, train.ranges) for row in train.x[train.y == k].tolist())
    return [best for best in regions if antecedent in best]


def test_the_same_rules_and_weights(case):
    keel, train, _ = case
    model = fit(train, "max")
    ours = {(rule.antecedent, rule.consequent): rule.weight for rule in model.rules}
    theirs = {
        (tuple(rule["antecedent"]), train.classes.index(rule["label"])): rule["weight"]
        for rule in keel["rules"]
    }
    for rule in ours.keys() & theirs.keys():
        assert ours[rule] == pytest.approx(theirs[rule], abs=1e-9)
    for antecedent, k in ours.keys() ^ theirs.keys():
        rows = proposers(antecedent, k, train)
        assert rows, "no row proposes this rule"
        assert all(len(best) > 1 for best in rows), "a row with no tie proposes this rule"
    for antecedent, k in theirs.keys() - ours.keys():
        matching = [matching_degree(row, antecedent, model.partitions) for row in train.x]
        weight = penalised_certainty_factor(matching, train.y, k)
        assert weight == pytest.approx(theirs[antecedent, k], abs=1e-9)


@pytest.mark.parametrize(("method", "name"), [("max", "winning_rule"), ("ac", "additive")])
def test_the_same_predictions(case, method, name):
    keel, train, test = case
    model = fit(train, method)
    for row, ours, theirs in zip(test.x, predict(model, test), keel[name], strict=True):
        if ours != theirs:
            scores = dict(zip(model.classes, explain(model, row).scores, strict=True))
            assert scores[ours] == pytest.approx(scores[theirs], rel=1e-12, abs=0), "not a tie"
