"""The learner as users meet it."""

import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest

from choquet_ref import (
    InputError,
    choquet_like,
    dataset,
    evaluate,
    explain,
    fit,
    model_from_json,
    model_to_json,
    predict,
)
from choquet_ref.classifiers.rules.fit import ModelWarning
from choquet_ref.cli import main
from tests.classifiers.rules.farc_hd.tables import table

QUICK = {"learner": "farc_hd", "population": 10, "evaluations": 200}


def test_it_finds_the_few_attributes_that_matter_among_many():
    x = np.random.default_rng(0).random((600, 12))
    y = np.where((x[:, 3] > 0.4) & (x[:, 8] < 0.7), "in", "out")
    model = fit(dataset(x[:300], y[:300]), "ac", learner="farc_hd", depth=2, evaluations=1500)
    assert np.mean(predict(model, x[300:]) == y[300:]) > 0.9
    assert all(rule.antecedent.count(None) >= 10 for rule in model.rules)
    assert len(model.rules) == model.history.column("rules")[-1] < 20


def test_nominal_values_and_gaps_are_learned_saved_and_explained():
    rows = [["clay", 1.0], ["clay", None], ["sand", 2.0], [None, 9.0], ["sand", 8.0], ["clay", 9.0]]
    data = dataset(rows, list("aabbba"), attributes=["soil", "depth"], keep_incomplete=True)
    model = fit(data, "card_ga", **QUICK)
    assert predict(model, [["clay", None], ["sand", None]]) == ("a", "b")
    assert model.partitions[0].shifts == ()
    assert "soil is sand" in str(explain(model, ["sand", 8.0]))
    assert model_from_json(model_to_json(model)) == model


def test_the_fallback_is_the_commonest_class_unless_one_is_given():
    data = dataset([[0], [1], [1]], list("abb"))
    assert fit(data, "ac", **QUICK).fallback == 1
    assert fit(data, "ac", fallback="a", **QUICK).fallback == 0


@pytest.mark.parametrize("x", [[[7], [7], [7]], [[0], [0], [0], [1], [1], [1]]])
def test_a_table_with_no_candidate_gives_no_rules_and_a_warning(x):
    with pytest.warns(ModelWarning, match="no rule"):
        model = fit(dataset(x, list("abc") * (len(x) // 3)), "card_ga", **QUICK)
    assert (model.rules, predict(model, [[0]])) == ((), ("a",))


def test_progress_counts_the_evaluations():
    calls = []
    fit(table(30), "max", progress=lambda *call: calls.append(call), **QUICK)
    assert (calls[0], calls[-1]) == ((10, 200), (200, 200))


def test_a_users_integral_that_goes_negative_is_named_with_its_input():
    mine = choquet_like(lambda previous, value, m: previous - value, "mine")
    with pytest.raises(InputError, match=r"mine gave -1.0 for x = \[0\.\d+, 0\.\d+, 1.0\]"):
        fit(table(30), "card_ga", integral=mine, **QUICK)


@pytest.mark.parametrize(
    ("option", "value"),
    [
        *(("labels", 1), ("depth", 0), ("depth", 2.5), ("min_support", 0), ("min_support", 5)),
        *(("min_confidence", -1), ("max_confidence", "high"), ("coverings", 0), ("bits", 49)),
        *(("size_penalty", -1), ("coverage_penalty", np.nan), ("population", 1)),
        *(("evaluations", 9), ("evaluations", -1), ("rule_weight", "pcf"), ("weights", [1])),
        *(("weights", [10**400]), ("fallback", np.array([1, 2])), ("integral", np.array([1, 2]))),
    ],
)
def test_a_bad_option_is_named(option, value):
    with pytest.raises(InputError, match=option):
        fit(table(30), "owa", **QUICK | {option: value})


def test_workers_change_no_count():
    with ProcessPoolExecutor(2) as workers:
        apart = evaluate(table(60), "card_ga", folds=2, executor=workers, **QUICK)
    assert apart == evaluate(table(60), "card_ga", folds=2, **QUICK)


def test_the_command_line_passes_the_options_and_says_which_learner_has_them(tmp_path, capsys):
    path, flags = tmp_path / "model.json", ["--depth", "1", "--evaluations", "0"]
    command = ["fit", "balance", "--method", "ac", "-o", str(path), *flags]
    assert main(command) == 2
    assert "needs --learner farc_hd" in capsys.readouterr().err
    assert main([*command, "--learner", "farc_hd", "--min-confidence", "0.7"]) == 0
    rules = model_from_json(path.read_text("utf-8")).rules
    assert {(rule.antecedent.count(None), rule.weight > 0.7) for rule in rules} == {(3, True)}


def test_the_threads_of_blas_change_no_byte():
    script = (
        "from choquet_ref import fit, model_to_json;"
        "from tests.classifiers.rules.farc_hd.tables import table;"
        f"print(model_to_json(fit(table(3000, attributes=12), 'ac', **{QUICK})))"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"OPENBLAS_NUM_THREADS": threads}
        )
        for threads in "12"
    }
    assert len(outputs) == 1
