from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from choquet_ref._core.checks import InputError
from choquet_ref.classifiers.methods import fit
from choquet_ref.classifiers.prediction import class_indices, explain, predict
from choquet_ref.datasets.dataset import dataset
from choquet_ref.frm import RULE_METHODS
from choquet_ref.ga.stream import uniforms
from tests.batch.test_rules import noisy_data, problems

# The table of clause 4.5: "low" is class a with weight 1/3, "high" is b, and "medium" has no rule.
LINE = dataset([[0], [1], [2], [3], [4]], list("ababb"), attributes=["size"])


def quick_fit(data, method, **options):
    return fit(data, method, **({"evaluations": 200} if method == "card_ga" else {}) | options)


@pytest.mark.parametrize("method", RULE_METHODS)
def test_a_worked_classifier(method):
    model = quick_fit(LINE, method)
    assert predict(model, [[-9], [1.9], [2], [2.1], [9]]) == ("a", "a", None, "b", "b")
    assert predict(model, np.empty((0, 1))) == ()


@pytest.mark.parametrize(("fallback", "expected"), [("a", "a"), ("majority", "b")])
def test_a_fallback_applies_only_where_no_rule_fires(fallback, expected):
    assert predict(fit(LINE, "max", fallback=fallback), [[0], [2], [4]]) == ("a", expected, "b")


def test_a_model_reads_as_rules():
    text = str(fit(LINE, "max"))
    assert "size: 3 labels from 0 to 4" in text
    assert "R1: if size is low then a with weight 0.3333\nR2: if size is high then b" in text


def test_explain():
    model = fit(LINE, "ac", labels=2)  # low: (1.5 − 1) / 2.5 for a; high: (2 − 0.5) / 2.5 for b
    why = explain(model, [2])
    assert why.prediction == "b"
    assert why.scores == pytest.approx((0.1, 0.3))
    assert [(rule.index, rule.matching) for rule in why.fired] == [(1, 0.5), (0, 0.5)]
    assert [rule.association for rule in why.fired] == pytest.approx([0.3, 0.1])
    assert str(why).startswith("Prediction: b\nScore of a: 0.1\nScore of b: 0.3\n")
    assert str(explain(fit(LINE, "ac"), [2])).endswith("No rule fires.")


@pytest.mark.parametrize("classes", [["a", "b"], ["b", "a"]])
def test_a_class_tie_goes_to_the_first_declared(classes):
    data = dataset([[0.1], [0.3]], ["a", "b"], classes=classes)
    assert predict(fit(data, "max", labels=2), [[0.2]]) == (classes[0],)


def test_a_declared_range_comes_before_the_training_range():
    model = fit(dataset([[1, 1], [2, 2]], [0, 1], ranges=[(0, 10), None]), "max")
    assert [(p.low, p.high) for p in model.partitions] == [(0, 10), (1, 2)]


@pytest.mark.parametrize("method", RULE_METHODS)
def test_a_constant_column_changes_nothing(method):
    data = noisy_data(60)
    padded = dataset(np.insert(data.x, 2, 7.0, axis=1), data.y)
    other_value = np.insert(data.x, 2, -1.0, axis=1)
    assert predict(quick_fit(padded, method), other_value) == predict(quick_fit(data, method), data)


@pytest.mark.parametrize("method", RULE_METHODS)
def test_a_model_may_have_no_rules(method):
    model = quick_fit(dataset([[1], [1]], ["a", "b"]), method)
    assert model.rules == ()
    assert predict(model, [[1]]) == (None,)
    assert explain(model, [1]).scores == (0, 0)


@pytest.mark.parametrize("method", ["max", "card", "dirac"])
def test_units_and_the_order_of_rows_change_nothing(method):
    data = noisy_data()
    tenths = np.clip(data.x.round(1), -1.2, 2.4)  # many cells are on a peak or a crossing
    converted = tenths * [1.8, 2.54, 1e-12, 1e12] + [32, 0, 0, 0]
    before = fit(dataset(tenths, data.y), method)
    after = fit(dataset(converted[::-1], data.y[::-1]), method)
    assert [rule.antecedent for rule in after.rules] == [rule.antecedent for rule in before.rules]
    assert predict(after, converted) == predict(before, tenths)


@settings(max_examples=20)
@given(problems(), st.integers(0, 2**64 - 1))
def test_card_ga_never_trains_worse_than_card(problem, seed):
    data, _, options = problem
    tuned = fit(data, "card_ga", seed=seed, population=4, evaluations=12, **options)
    accuracy = np.mean(class_indices(tuned, data) == data.y)
    assert accuracy >= np.mean(class_indices(fit(data, "card", **options), data) == data.y)
    assert accuracy == tuned.history.column("accuracy")[-1]


def test_card_ga_learns_an_exponent_for_each_class():
    data = noisy_data()
    tuned = fit(data, "card_ga", evaluations=500)
    card_accuracy = np.mean(class_indices(fit(data, "card"), data) == data.y)
    assert np.mean(class_indices(tuned, data) == data.y) > card_accuracy
    assert len(set(tuned.exponents)) == 3
    assert tuned.history.column("evaluations")[-1] == 500


@pytest.mark.parametrize("method", ["wmean", "owa", "card_ga"])
def test_a_seed_decides_the_model(method):
    first, again, other = (quick_fit(noisy_data(), method, seed=seed) for seed in (1, 1, 2))
    assert first == again != other


def test_weights_are_drawn_from_the_seed_or_given():
    data = noisy_data()
    assert fit(data, "owa", seed=5).weights[:3] == tuple(1 - u for u in uniforms(5, 3)[0])
    assert predict(fit(data, "owa", weights=[1] + [0] * 80), data) == predict(
        fit(data, "max"), data
    )
    assert predict(fit(data, "wmean", weights=[1] * 81), data) == predict(fit(data, "card"), data)


def test_a_data_set_is_a_read_only_copy():
    x = np.array([[0.0], [1.0]])
    data = dataset(x, [True, False])
    x[0, 0] = 9
    assert (data.x.tolist(), data.labels) == ([[0], [1]], (True, False))
    assert not data.x.flags.writeable


def test_a_frame_is_matched_by_name():
    frame = pd.DataFrame({"p": [0, 1], "q": [1, 0]})
    model = fit(dataset(frame, pd.Series(["a", "b"])), "max")
    assert predict(model, frame[["q", "p"]].assign(note="text")) == ("a", "b")


@pytest.mark.parametrize(
    ("x", "y", "options", "message"),
    [
        ([[1, 2], [3, np.nan]], [0, 1], {}, r"x\[1, 1\] must be finite, but is missing"),
        ([[-np.inf], [0]], [0, 1], {}, r"x\[0, 0\] must be finite, but is -inf"),
        ([[None], [0]], [0, 1], {}, r"x\[0, 0\] must be finite"),
        ([1, 2], [0, 1], {}, r"2 dimension\(s\), but its shape is \(2,\)"),
        ([[1], [2, 3]], [0, 1], {}, "rectangular array of numbers"),
        ([[1j], [2]], [0, 1], {}, "complex"),
        (np.ma.masked_equal([[1], [2]], 2), [0, 1], {}, "masked"),
        (np.empty((0, 2)), [], {}, "at least one row"),
        ([[1], [2]], [0], {}, "x has 2, y has 1"),
        ([[1], [2]], [0, np.nan], {}, r"y\[1\] must be text or a finite number"),
        ([[1], [2]], [[0], [1]], {}, r"y\[0\] must be text"),
        ([[1], [2]], [0, 1], {"classes": [0]}, "the label 1 is not among the classes"),
        ([[1], [2]], [0, 1], {"classes": [0, 1, 0]}, "the class 0 is listed 2 times"),
        ([[1, 2]], [0], {"attributes": ["a", "a"]}, "the attribute 'a' is listed 2 times"),
        ([[1, 2]], [0], {"attributes": ["a"]}, "columns has 2, attributes has 1"),
        ([[1], [2]], [0, 1], {"ranges": [(2, 1)]}, "the range of x1"),
    ],
)
def test_bad_data(x, y, options, message):
    with pytest.raises(InputError, match=message):
        dataset(x, y, keep_incomplete=False, **options)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fit(dataset([[1], [2]], [0, 0], classes=[0, 1]), "max"), "only one class"),
        (lambda: fit(dataset([[-1e308], [1e308]], [0, 1]), "max"), "the range of x1"),
        (lambda: fit(dataset(np.eye(2, 501), [0, 1]), "max"), "number of attributes"),
        (lambda: fit(LINE.x, "max"), "must be a Dataset"),
        (lambda: fit(LINE, "mean"), "method must be one of"),
        (lambda: fit(LINE, "max", labels=1), "labels"),
        (lambda: fit(LINE, "max", tnorm="sum"), "tnorm"),
        (lambda: fit(LINE, "max", fallback="c"), "fallback"),
        (lambda: fit(LINE, "max", population=10), "no option population"),
        (lambda: fit(LINE, "max", seed=-1), "seed"),
        (lambda: fit(LINE, "owa", weights=[0, 1]), "first of the weights"),
        (lambda: fit(noisy_data(), "wmean", weights=[1]), "weights needs"),
        (lambda: predict(fit(LINE, "max"), [[np.inf]]), r"x\[0, 0\] must be finite"),
        (lambda: predict(fit(LINE, "max"), [[1, 2]]), "a row has 2 values"),
        (lambda: predict(fit(LINE, "max"), [1]), "shape"),
        (lambda: predict(fit(LINE, "max"), replace(LINE, attributes=("w",))), "column 'size'"),
        (lambda: explain(fit(LINE, "max"), [np.inf]), "must be finite"),
    ],
)
def test_bad_calls(call, message):
    with pytest.raises(InputError, match=message):
        call()
