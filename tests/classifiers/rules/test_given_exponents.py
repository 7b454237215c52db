"""The option `q`: exponents of `card_ga` that are given, and not learned."""

import numpy as np
import pytest

from choquet_ref import InputError, classify, dataset, fit, load_model, method_aggregation, predict
from choquet_ref.cli import main
from choquet_ref.experiments import compare

RNG = np.random.default_rng(0)
X = RNG.random((90, 3))
DATA = dataset(X, np.where(X[:, 0] + X[:, 1] + RNG.normal(0, 0.3, 90) > 1, "a", "b"))
LEARNERS = [{}, {"learner": "farc_hd", "evaluations": 300}]


@pytest.mark.parametrize("options", LEARNERS)
def test_each_class_reasons_with_its_given_exponent(options):
    model = fit(DATA, "card_ga", q={"b": 7, "a": 0.25}, **options)
    assert model.exponents == (0.25, 7)
    each = [method_aggregation("card_ga", q=q) for q in (0.25, 7)]
    exact = [classify(row, model.rules, model.partitions, each) for row in X.tolist()]
    assert predict(model, X) == tuple("ab"[model.fallback if k is None else k] for k in exact)


@pytest.mark.parametrize("options", LEARNERS)
def test_an_exponent_of_one_is_the_cardinality_measure_in_tuning_too(options):
    fixed, card = fit(DATA, "card_ga", q=1, **options), fit(DATA, "card", **options)
    assert (fixed.rules, fixed.partitions) == (card.rules, card.partitions)
    assert fixed.history == card.history
    assert predict(fixed, X) == predict(card, X)


def test_fixed_values_can_be_compared():
    table = compare({"noisy": DATA}, ["card_ga q=1", "card", "card_ga q=50"])
    one, card, fifty = (cell.folds for cell in table.cells.values())
    assert one == card != fifty


@pytest.mark.parametrize(("text", "exponents"), [("2", (2, 2, 2)), ("R=3,L=1,B=.5", (0.5, 1, 3))])
def test_on_the_command_line(text, exponents, tmp_path):
    path = str(tmp_path / "model.json")
    assert main(["fit", "balance", "--method", "card_ga", "--q", text, "-o", path]) == 0
    model = load_model(path)
    assert dict(zip(model.classes, model.exponents, strict=True)) == dict(
        zip("BLR", exponents, strict=True)
    )


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("card", {"q": 1}, "card has no option q"),
        ("card_ga", {"q": 0}, "q must be from 0.01 to 100"),
        ("card_ga", {"q": float("nan")}, "q must be"),
        ("card_ga", {"q": [1, 2]}, "map each class"),
        ("card_ga", {"q": {"a": 1, "c": 2}}, "a value for each of the classes"),
        ("card_ga", {"q": 1, "evaluations": 100}, "no search, so no evaluations"),
    ],
)
def test_refusals(method, options, message):
    with pytest.raises(InputError, match=message):
        fit(DATA, method, **options)
