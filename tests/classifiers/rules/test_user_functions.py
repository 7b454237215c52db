"""Users' own integrals and t-norms in the classifier, its files and its commands."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from choquet_ref import (
    InputError,
    Partition,
    Rule,
    choquet,
    choquet_like,
    class_scores,
    evaluate,
    explain,
    fit,
    gene_exponent,
    method_aggregation,
    minimum_tnorm,
    model_from_json,
    model_to_json,
    named_integral,
    predict,
    reasoning_integral,
    sugeno,
)
from choquet_ref.batch.exponent_fitness import training_accuracies
from choquet_ref.batch.intervals import Interval
from choquet_ref.classifiers.prediction import class_indices
from choquet_ref.classifiers.rules.model import rule_scores
from tests.classifiers.rules.test_variants import METHODS, noisy

CC_MIN = choquet_like(lambda previous, value, m: np.minimum(value, m) - np.minimum(previous, m))
UNRULY = {
    "hump": lambda previous, value, m: (value - previous) * 4 * m * (1 - m),  # 0 for a lone rule
    "falling": lambda previous, value, m: value / (1 + 9 * m),
    "jump": lambda previous, value, m: np.where((m > 0.3) & (m <= 0.6), value, value**2 / 9),
    "notch": lambda previous, value, m: value * abs(m - 0.5) ** 0.5,
    "no bounds": lambda previous, value, m: value * np.sin(40 * m) ** 2,
    "undefined at 0": lambda previous, value, m: (value - previous) / value * m,
}


def by_first_rule(x, measure):
    return x[0] * measure({0})


def hamacher(x, y):
    return x * y / (x + y - x * y) if x or y else 0


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("integral", [choquet_like(UNRULY["undefined at 0"]), by_first_rule])
def test_scores_are_those_of_the_definition(method, integral):
    data = noisy(30, steps=8)
    options = {"evaluations": 50} if method == "card_ga" else {}
    model = fit(data, method, integral=integral, tnorm=hamacher, **options)
    exact = reasoning_integral(integral)
    aggregations = [
        method_aggregation(method, q=q, weights=model.weights, integral=exact)
        for q in model.exponents or (1, 1, 1)
    ]
    rows = data.x[:6].tolist()
    expected = [
        class_scores(x, model.rules, model.partitions, aggregations, hamacher) for x in rows
    ]
    assert rule_scores(model, data.x[:6]) == pytest.approx(np.array(expected), abs=1e-13)


@pytest.mark.parametrize("integral", [*map(choquet_like, UNRULY.values()), by_first_rule])
@pytest.mark.parametrize("fallback", [None, 1])
def test_the_search_assumes_nothing_of_the_integral(integral, fallback):
    model = fit(noisy(60), "card", integral=integral, labels=4, fallback=fallback)
    data = noisy(60 if integral is by_first_rule else 200, seed=1)
    genes = [*np.random.default_rng(2).uniform(0.01, 1.99, (25, 3)).tolist(), [1.0] * 3]
    tuned = [replace(model, method="card_ga", exponents=(*map(gene_exponent, g),)) for g in genes]
    expected = [(class_indices(one, data) == data.y).mean() for one in tuned]
    for evaluations in (1, 2000):
        fitness = training_accuracies(
            model.rule_base, tuned[0].reasoning, data.x, data.y, evaluations
        )
        assert fitness(genes) == expected
    assert len(set(expected)) > 3


@pytest.mark.parametrize(
    "formula",
    [
        lambda v, m: (m - v) ** 2 - (m - v) ** 3 * (m > v),
        lambda v, m: v / (m - 0.5) + np.log(m + v - 0.25),
        lambda v, m: np.where(~(np.sqrt(m - v) >= 0.3) | (m == v), -m, np.square(m - 0.4)),
        lambda v, m: np.clip(np.exp(-m) * (v - m), -0.1, 0.2) + v**m + (m != v),
        lambda v, m: (m + 0.1) ** -1.5 - v * m**0.5,
    ],
)
def test_an_interval_holds_every_value(formula):
    rng = np.random.default_rng(0)
    v, low, m, high = rng.integers(0, 9, 2000) / 8, *np.sort(rng.integers(0, 17, (3, 2000)) / 16, 0)
    with np.errstate(all="ignore"):
        bounds, values = formula(v, Interval(low, high)), formula(v, m)
    assert not ((values < bounds.low) | (values > bounds.high)).any()
    assert (np.isfinite(bounds.low) & np.isfinite(bounds.high)).mean() > 0.1


def test_a_users_form_of_a_built_in_gives_the_same_model():
    data = noisy(100)
    options = {"evaluations": 500, "folds": 2}
    mine = evaluate(data, "card_ga", integral=CC_MIN, tnorm=lambda x, y: x * y, **options)
    assert mine == evaluate(data, "card_ga", integral="cc:minimum", **options)
    plain = fit(data, "owa", integral=lambda x, measure: choquet(x, measure))
    assert predict(plain, data) == predict(fit(data, "owa"), data)


def test_built_in_values_are_stored_by_name():
    for given, name in [(sugeno, "sugeno"), (named_integral("ct:frank:2"), "ct:frank:2.0")]:
        model = fit(noisy(10), "card", integral=given, tnorm=minimum_tnorm)
        assert (model.integral, model.tnorm) == (name, "minimum")
        assert json.loads(model_to_json(model))["integral"] == name


def in_place(previous, value, m):
    value -= previous
    return value


@pytest.mark.parametrize("method", ["card", "card_ga"])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"integral": choquet_like(lambda p, v, m: np.sum(v * m))}, "not an array of shape"),
        ({"integral": choquet_like(lambda p, v, m: v / p)}, r"with 0.0, [\d.]+, 1.0, gave inf"),
        ({"integral": choquet_like(lambda p, v, m: min(v, m))}, "np.minimum for min"),
        ({"integral": choquet_like(in_place)}, "change no argument"),
        ({"integral": choquet_like(lambda p, v, m: p - v)}, r"for x = \[.*cannot be negative"),
        ({"integral": lambda x, measure: x[5]}, r"called with \([\d.]+,.*raised IndexError"),
        ({"integral": lambda x, measure: x}, "not a finite number"),
        ({"integral": lambda x, measure: -x[0]}, "cannot be negative"),
        ({"tnorm": lambda x, y: x * y / (x + y - x * y)}, "with 0.0, 0.0, gave nan"),
        ({"tnorm": lambda x, y: x + y}, r"not in \[0, 1\]"),
        ({"tnorm": lambda x: x}, "raised TypeError"),
    ],
)
def test_a_fault_is_reported_with_the_input(method, options, message):
    data = noisy(20)
    with pytest.raises(InputError, match=message):
        predict(fit(data, method, **options), data)


def test_a_file_holds_no_code_and_wants_the_same_function_again():
    model = fit(noisy(30), "card", integral=CC_MIN, tnorm=hamacher)
    text = model_to_json(model)
    assert model_from_json(text, integral=CC_MIN, tnorm=hamacher) == model
    with pytest.raises(InputError, match="pass the function again, as integral="):
        model_from_json(text, tnorm=hamacher)
    with pytest.raises(InputError, match="is not the integral"):
        model_from_json(text, integral=by_first_rule, tnorm=hamacher)
    with pytest.raises(InputError, match="is not the tnorm"):
        model_from_json(text, integral=CC_MIN, tnorm=np.minimum)
    with pytest.raises(InputError, match="built-in choquet"):
        model_from_json(model_to_json(fit(noisy(30), "card")), integral=CC_MIN)


def test_short_rules_and_shifted_labels_are_stored():
    data = noisy(30)
    partitions = (Partition(0, 1, 3, (0.25, -0.5, 0.1)), Partition(0, 1, 5), Partition(0, 1, 2))
    rules = (Rule((0, None, 1), 0, 0.5), Rule((None, 3, None), 1, 1), Rule((None,) * 3, 2, 0.1))
    model = replace(fit(data, "ac"), partitions=partitions, rules=(*rules, Rule((1, 2, 0), 1, 1)))
    expected = [class_scores(x, model.rules, partitions, [sum] * 3) for x in data.x.tolist()]
    assert rule_scores(model, data.x) == pytest.approx(np.array(expected), abs=1e-15)
    assert "R2: if x2 is high then 1" in str(model)
    for changed in (model, replace(model, rules=()), replace(fit(data, "ac"), rules=rules[:1])):
        assert model_from_json(model_to_json(changed)) == changed


def test_module_and_name_on_the_command_line(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from choquet_ref import choquet_like\nopen('imported', 'w').close()\n"
        "squares = choquet_like(lambda p, v, m: (v - p) ** 2 * m)\n"
    )

    def run(line):
        command = [sys.executable, "-m", "choquet_ref", *line.split()]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    mine = run("evaluate balance --method card --integral mine:squares --jobs 2")
    assert mine.stdout == run("evaluate balance --method card --integral d_choquet:square").stdout
    assert "mean" in mine.stdout
    assert run("fit balance --method card --integral mine:squares -o m.json").returncode == 0
    (tmp_path / "imported").unlink()
    assert "Integral: mine:squares" in run("show m.json").stdout
    assert "--integral MODULE:NAME" in run("predict m.json balance").stderr
    assert not (tmp_path / "imported").exists()
    assert len(run("predict m.json balance --integral mine:squares").stdout.splitlines()) == 626
    assert "no function other" in run("predict m.json balance --integral mine:other").stderr


def test_estimators_take_functions_and_are_not_taken_for_models():
    estimators = pytest.importorskip("choquet_ref.sklearn")
    data = noisy(40)
    estimator = estimators.ChoquetRuleClassifier("card", integral=CC_MIN).fit(data.x, data.y)
    expected = predict(fit(data, "card", integral="cc:minimum", fallback="majority"), data)
    assert tuple(estimator.predict(data.x)) == expected
    for call in (model_to_json, lambda e: predict(e, data), lambda e: explain(e, data.x[0])):
        with pytest.raises(InputError, match="model_"):
            call(estimator)


def test_explain_matches_a_frames_row_by_name():
    pandas, data = pytest.importorskip("pandas"), noisy(40)
    model = fit(data, "card")
    frame = pandas.DataFrame(data.x, columns=data.attributes).iloc[:, ::-1].assign(kind="text")
    assert [explain(model, row).prediction for _, row in frame.iterrows()] == [
        *predict(model, data)
    ]
    with pytest.raises(InputError, match="needs the column 'x1'"):
        explain(model, frame.iloc[0].drop("x1"))
