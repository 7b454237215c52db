"""The method sparse_rules: its scores, its weights, and tables as users have them."""

import pickle
import re
import tracemalloc
from dataclasses import replace
from fractions import Fraction as F
from itertools import combinations

import numpy as np
import pytest

from choquet_ref import (
    InputError,
    ModelWarning,
    Partition,
    Rule,
    builtin_dataset,
    choquet,
    dataset,
    evaluate,
    explain,
    fit,
    model_from_json,
    model_to_json,
    predict,
    predict_proba,
    read_dataset,
    span_membership,
    sparse_scores,
)
from choquet_ref.classifiers.rules.model import rule_scores
from choquet_ref.classifiers.rules.wording import span_text
from choquet_ref.cli import main
from choquet_ref.experiments.variant import parsed_variant, variants_of
from choquet_ref.oracle import audit

NAMES = ["tsh", "smoker", "grade", "age", "noise"]


def clinic(rows=400, seed=0):
    """A skewed column, a flag, a short scale and two even ones. The last says nothing."""
    random = np.random.default_rng(seed)
    tsh, (smoker, grade) = (
        np.exp(2 * random.normal(size=rows)),
        random.integers([2, 5], size=(rows, 2)).T,
    )
    age, noise = random.uniform(20, 90, rows), random.random(rows)
    y = np.select(
        [tsh > 8, (smoker == 1) & (age > 55) | (grade == 4)], ["thyroid", "heart"], "well"
    )
    return dataset(np.c_[tsh, smoker, grade, age, noise], y, attributes=NAMES)


DATA, FRESH = clinic(), clinic(seed=1)
MODEL = fit(DATA)


def accuracy(model, data):
    return np.mean(np.array(predict(model, data)) == np.array(data.labels))


def conditions(rule):
    spans = enumerate(zip(rule.antecedent, rule.last_labels, strict=True))
    return frozenset((i, first, last) for i, (first, last) in spans if first is not None)


def test_the_score_is_the_sorted_choquet_integral_under_the_rules_measure():
    scale = Partition(0, 10, 4, peaks=(0, 1, 4, 10))
    rules = [
        Rule((2, None), 0, F(3, 2), (3, None)),
        Rule((2, 0), 0, 2, (3, 1)),
        Rule((1, 2), 0, F(1, 3), (1, 2)),
    ]
    x, elements = [F(2), F(3)], sorted(set().union(*map(conditions, rules)))
    mu = [span_membership(x[i], scale, first, last) for i, first, last in elements]
    total = sum(rule.weight for rule in rules)

    def measure(subset):
        return (
            sum(r.weight for r in rules if conditions(r) <= {elements[i] for i in subset}) / total
        )

    assert sparse_scores(x, rules, [scale] * 2, [1, -2]) == (1 + total * choquet(mu, measure), -2)


def test_the_batch_scores_are_those_of_the_definition():
    on_peaks = np.array([np.resize(p.peaks, 5) for p in MODEL.partitions]).T
    x = np.vstack([FRESH.x[:30], on_peaks, on_peaks * (1 + 1e-12), 9 * FRESH.x[:5] - 99])
    exact = [
        sparse_scores(list(map(F, r)), MODEL.rules, MODEL.partitions, MODEL.constants) for r in x
    ]
    assert rule_scores(MODEL, x) == pytest.approx(np.array(exact, dtype=float), abs=1e-13)
    odds = np.exp(np.array(exact, dtype=float))
    assert predict_proba(MODEL, x) == pytest.approx(odds / odds.sum(axis=1, keepdims=True))


def test_a_general_solver_finds_no_better_weights():
    optimize = pytest.importorskip("scipy.optimize")
    alone = [
        replace(MODEL, rules=(replace(r, weight=1),), constants=(0, 0, 0)) for r in MODEL.rules
    ]
    terms = np.array([rule_scores(model, DATA.x) for model in alone])

    def objective(v):
        scores = v[:3] + np.tensordot(v[3:], terms, 1)
        loss = np.log(np.exp(scores).sum(axis=1)) - scores[np.arange(len(DATA.y)), DATA.y]
        return loss.sum() + np.sqrt(1 + v[3:] ** 2).sum()

    ours = np.array([*MODEL.constants, *(rule.weight for rule in MODEL.rules)])
    best = optimize.minimize(objective, ours, bounds=[(None, None)] * 3 + [(0, None)] * len(terms))
    assert objective(ours) < best.fun + 0.05


def test_it_learns_short_distinct_rules_and_ranks_the_attributes():
    assert accuracy(MODEL, FRESH) > 0.9
    assert all(1 <= len(conditions(rule)) <= 3 and rule.weight > 0 for rule in MODEL.rules)
    assert all(conditions(a) != conditions(b) for a, b in combinations(MODEL.rules, 2))
    lines = [line.split() for line in str(MODEL).partition("a rule names:\n")[2].splitlines()]
    shown = {name.rstrip(":"): float(share.rstrip("%")) for share, name, *_ in lines}
    total = sum(rule.weight for rule in MODEL.rules)
    for i, name in enumerate(NAMES):
        own = sum(r.weight / len(conditions(r)) for r in MODEL.rules if r.antecedent[i] is not None)
        assert shown.get(name, 0) == pytest.approx(100 * own / total, abs=0.051)
    assert shown.get("noise", 0) < min(shown[name] for name in NAMES[:4])


def test_labels_follow_the_data_and_rules_are_in_its_units():
    tsh, smoker, grade, *_ = MODEL.partitions
    assert (smoker.peaks, grade.peaks) == ((0, 1), (0, 1, 2, 3, 4))
    assert set(tsh.peaks) < set(DATA.x[:, 0]) and tsh.peaks[2] < tsh.high / 20
    text = str(fit(DATA, max_rules=4))
    assert "grade is at most 3 and" in text and "smoker is 1 and" in text
    (thyroid,) = (line for line in text.splitlines() if "then thyroid" in line)
    assert "if tsh is at least " in thyroid


@pytest.mark.parametrize(
    ("peaks", "span", "text"),
    [
        ((0, 1), (1, 1), "1"),
        ((1, 2, 3, 4), (0, 0), "1"),
        ((1, 2, 3, 4), (2, 3), "at least 3"),
        ((0, 1, 5), (1, 1), "about 1 (partly if between 0 and 5)"),
        ((0.1, 2.5, 530), (0, 0), "at most 0.1 (partly if below 2.5)"),
        ((0.1, 2.5, 530), (2, 2), "at least 530 (partly if above 2.5)"),
        ((0, 2, 4, 8), (1, 2), "2 to 4 (partly if between 0 and 8)"),
        ((1700000001, 1700000031), (1, 1), "at least 1700000031 (partly if above 1700000001)"),
        ((1 / 3, 2 / 3), (0, 0), "at most 0.333333 (partly if below 0.666667)"),
    ],
)
def test_the_wording_of_a_condition(peaks, span, text):
    assert span_text(Partition(peaks[0], peaks[-1], len(peaks), peaks=peaks), *span) == text


def test_a_count_with_a_long_tail_is_not_printed_as_a_flag():
    counts = np.r_[np.tile([0, 1], 2000), 2:9][:, None]
    assert "x1 is 1 " not in str(fit(dataset(counts, counts[:, 0] > 0)))


def test_the_parts_of_an_explanation_sum_to_the_scores():
    for row, scores in zip(FRESH.x[:20], rule_scores(MODEL, FRESH.x), strict=False):
        found = explain(MODEL, row)
        sums = np.array(found.constants)
        for fired in found.fired:
            sums[MODEL.rules[fired.index].consequent] += fired.association
        assert sums == pytest.approx(scores) and found.scores == tuple(scores)
        assert found.prediction == MODEL.classes[scores.argmax()]


def test_the_order_of_rows_and_columns_and_the_seed_change_nothing():
    x, names = np.c_[DATA.x, DATA.x[:, 0], np.ones(400)], np.array([*NAMES, "copy", "constant"])
    model = fit(dataset(x, DATA.labels, attributes=names))
    random = np.random.default_rng(0)
    rows, columns = random.permutation(400), random.permutation(7)
    shuffled = dataset(x[rows][:, columns], np.array(DATA.labels)[rows], attributes=names[columns])
    assert (predict_proba(fit(shuffled, seed=5), shuffled) == predict_proba(model, shuffled)).all()
    # Without names, the order decides ties: here, which of two equal columns a rule names.
    unnamed = fit(dataset(x[:, columns], DATA.labels))
    assert predict_proba(unnamed, x[:, columns]) == pytest.approx(predict_proba(model, x), abs=0.05)


@pytest.mark.parametrize("unit", [2.0**-1040, 1e300])
def test_a_change_of_unit_changes_no_rule(unit):
    scaled = fit(dataset(DATA.x * unit, DATA.labels, attributes=NAMES))
    assert list(map(conditions, scaled.rules)) == list(map(conditions, MODEL.rules))


@pytest.mark.parametrize("most", [1, 3, 5])
@pytest.mark.filterwarnings("ignore::choquet_ref.ModelWarning")
def test_max_rules_caps_the_size_and_is_shared_among_the_classes(most):
    rules = fit(DATA, max_rules=most).rules
    assert len(rules) == most < len(MODEL.rules)
    assert len({rule.consequent for rule in rules}) == min(most, 3)


def test_depth_and_labels_are_obeyed():
    model = fit(DATA, "sparse_rules", depth=1, labels=3)
    assert {len(conditions(rule)) for rule in model.rules} == {1}
    assert [p.labels for p in model.partitions] == [3, 2, 5, 3, 3]


@pytest.mark.parametrize(("rows", "attributes"), [(60, 200), (300, 10), (5000, 5)])
@pytest.mark.filterwarnings("ignore::choquet_ref.ModelWarning")
def test_noise_gives_few_rules_and_about_the_classes_shares(rows, attributes):
    random = np.random.default_rng(0)
    model = fit(dataset(random.random((rows, attributes)), random.random(rows) < 0.3))
    assert len(model.rules) <= 3
    found = predict_proba(model, random.random((500, attributes)))[:, 1]
    assert np.abs(found - 0.3).mean() < 1.5 / rows**0.5


def test_constant_columns_give_the_shares_and_a_warning():
    with pytest.warns(ModelWarning, match="no rule tells the classes apart"):
        model = fit(dataset([[1, np.nan]] * 40, list("aaab") * 10))
    assert predict_proba(model, [[7, 7]])[0] == pytest.approx([0.75, 0.25])
    assert "0 rules" in str(model) and "No rule fires" in str(explain(model, [1, 1]))


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([[0], [1]], "ab"),
        ([[0, 0], [0, 1], [1, 0], [1, 1]], "abba"),
        ([[0.5], [1.5], [4], [5], [8], [9]], "aabbcc"),
    ],
)
def test_a_tiny_table_is_learned(x, y):
    assert predict(fit(dataset(x, list(y))), x) == tuple(y)


@pytest.mark.parametrize("seed", range(3))
def test_a_rare_class_gets_rules_and_weights_multiply_its_odds(seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=(2000, 4))
    data = dataset(x, x[:, 0] + random.normal(size=2000) / 2 > 2.3)
    plain, balanced = fit(data), fit(data, class_weight="balanced")
    assert 1 in {rule.consequent for rule in plain.rules}
    p, q = (predict_proba(model, x) for model in (plain, balanced))
    assert q[:, 1] / q[:, 0] == pytest.approx(p[:, 1] / p[:, 0] * (1 / data.y.mean() - 1))
    assert (q[data.y == 1, 1] > 0.5).mean() > 0.85


def test_nominal_values_missing_values_and_a_class_with_no_row():
    random = np.random.default_rng(0)
    towns, incomes = random.integers(40, size=800), np.exp(3 * random.normal(size=800))
    y = np.where((towns == 17) | (incomes > 20), "yes", "no")
    incomes[::10] = np.nan
    x = [[f"town {town}", income] for town, income in zip(towns, incomes, strict=True)]
    model = fit(dataset(x, y, classes=["yes", "maybe", "no"]))
    assert "if x1 is town 17 then yes" in str(model)
    assert model.fills[1] == np.sort(incomes)[359]
    assert predict(model, [["town 17", None], ["town 3", None]]) == ("yes", "no")
    assert not predict_proba(model, x)[:, 1].any()
    assert "for lack of a training row: maybe" in str(model)
    assert "-1000" not in str(model) + str(explain(model, x[0]))


def test_many_classes_and_many_attributes():
    random = np.random.default_rng(0)
    y = np.arange(500) % 20
    x = np.c_[y // 5, y % 5, random.random((500, 200))]
    model = fit(dataset(x[:400], y[:400]))
    assert predict(model, x[400:]) == tuple(y[400:])


def test_memory_is_a_few_copies_of_the_table():
    random = np.random.default_rng(0)
    x = random.random((20_000, 30))
    data = dataset(x, x[:, 0] + x[:, 1] > 1)
    tracemalloc.start()
    fit(data, max_rules=4)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 12 * x.nbytes


def test_a_table_past_the_limit_is_refused_before_the_search():
    with pytest.raises(InputError, match=r"20,000 rows are past the limit of 5e\+08"):
        fit(dataset(np.arange(20_000.0)[:, None] / 3, np.arange(20_000) % 1000))


def test_progress_rises_to_its_end():
    calls = []
    assert fit(DATA, progress=lambda *call: calls.append(call)) == MODEL
    assert calls == sorted(calls) and calls[-1] == (100, 100) and len(set(calls)) > 3


def test_files_and_pickles_give_the_model_back():
    assert model_from_json(model_to_json(MODEL)) == MODEL == pickle.loads(pickle.dumps(MODEL))
    with pytest.raises(InputError, match="no two rules may have the same conditions"):
        replace(MODEL, rules=MODEL.rules * 2)


@pytest.mark.parametrize(
    ("options", "method"),
    [
        ({}, "sparse_rules"),
        ({"class_weight": "balanced", "depth": 2}, "sparse_rules"),
        ({"max_rules": 4, "labels": 3}, "sparse_rules"),
        ({"evaluations": 60}, "card_ga"),
        ({"integral": "sugeno", "q": 1}, "card_ga"),
        ({"learner": "farc_hd", "depth": 1, "evaluations": 0}, "card_ga"),
    ],
)
@pytest.mark.filterwarnings("ignore::choquet_ref.ModelWarning")
def test_every_entry_has_the_same_default_method(options, method, tmp_path):
    data, path = builtin_dataset("balance"), tmp_path / "model.json"
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    assert main(["fit", "balance", "-o", str(path), *flags]) == 0
    assert model_from_json(path.read_text()).method == fit(data, **options).method == method
    assert parsed_variant(" ".join(["name=it", *flags])).method == method
    estimators = pytest.importorskip("choquet_ref.sklearn")
    estimator = estimators.ChoquetRuleClassifier(**options)
    assert hasattr(estimator, "predict_proba") == (method == "sparse_rules")
    assert estimator.fit(data.x, data.y).model_.method == method


def test_evaluate_has_the_default_and_the_papers_variants_keep_theirs():
    assert evaluate(DATA, folds=2) == evaluate(DATA, "sparse_rules", folds=2)
    assert variants_of(["class_weight=balanced"], "card_ga")[0].method == "card_ga"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_rules": 3, "tnorm": "minimum"}, "sparse_rules has no option tnorm"),
        ({"ridge": 1}, "sparse_rules has no option ridge"),
        ({"max_rules": 0}, "max_rules must be"),
        ({"depth": 1.5}, "depth must be"),
        ({"class_weight": {"ill": 2}}, "'ill' is not in"),
    ],
)
def test_a_bad_option_is_refused_by_name(options, message):
    with pytest.raises(InputError, match=message):
        fit(DATA, **options)


@pytest.mark.parametrize("method", ["sparse_rules", "ac"])
def test_audit_says_that_it_does_not_judge_such_a_model(method):
    with pytest.raises(InputError, match="audit does not judge sparse_rules"):
        audit(DATA, FRESH, predict(MODEL, FRESH), method=method, rules=MODEL)


def test_the_pictures_show_the_peaks_and_the_importances():
    plots = pytest.importorskip("choquet_ref.plots")
    (axes,) = plots.plot_partitions(MODEL, ["age"]).axes
    for k, line in enumerate(axes.lines):
        assert np.interp(k, *line.get_data()) == 1
    ticks = [float(text.get_text()) for text in axes.get_xticklabels()]
    assert ticks == pytest.approx(MODEL.partitions[3].peaks, rel=1e-5)
    bars = plots.plot_shapley(MODEL).axes[0].patches
    assert f"{bars[0].get_width():.1%}  tsh:" in str(MODEL)
    wrong = round((1 - accuracy(MODEL, DATA)) * 400)
    assert f"{wrong} of 400" in plots.plot_boundary(MODEL, DATA).axes[0].get_title()


def test_a_real_table_with_missing_values(shared):
    assert evaluate(read_dataset(shared / "tables" / "vote.arff")).test > 94


@pytest.mark.parametrize(
    ("tick", "blank", "words"), [("x", None, "is (not )?x "), (1, np.nan, "is [01] ")]
)
def test_a_blank_in_a_column_of_ticks_is_the_lack_of_one(tick, blank, words):
    rows = [[tick if i % 5 == 0 else blank, i % 7] for i in range(100)]
    labels = tuple("in" if i % 5 == 0 else "out" for i in range(100))
    model = fit(dataset(rows, labels, nominal=[0] if tick == "x" else []))
    assert re.search(f"R1: if x1 {words}", str(model))
    assert predict(model, rows) == predict(model_from_json(model_to_json(model)), rows) == labels
