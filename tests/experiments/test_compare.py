"""`compare`, its tests and its three forms."""

import csv
import json
import re
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction as F
from itertools import product

import numpy as np
import pytest

from choquet_ref import (
    InputError,
    ModelWarning,
    builtin_dataset,
    choquet_like,
    dataset,
    evaluate,
    fit,
    predict,
    predict_scores,
    read_dataset,
)
from choquet_ref.cli import main
from choquet_ref.datasets.dataset import select_rows
from choquet_ref.experiments import checkpoint, compare, wilcoxon
from choquet_ref.experiments.cross_validation import stratified_splits
from tests.classifiers.rules.test_variants import noisy

DATA = {"one": noisy(40), "two": noisy(50, seed=1)}
VARIANTS = ["max", "method=card integral=sugeno labels=2"]
WIDE = "set,A,B\niris,90,80\nwine,60,66\npima,75,71\nMean,75,72.3\n"


def test_wilcoxon_is_scipys_without_ties():
    stats = pytest.importorskip("scipy.stats")
    x, y = np.random.default_rng(0).normal([[0], [0.4]], size=(2, 45))
    expected = stats.wilcoxon(x, y, method="exact")
    plus, minus, p = wilcoxon(x, y)
    assert (min(plus, minus), plus + minus) == (expected.statistic, 45 * 46 / 2)
    assert float(p) == pytest.approx(expected.pvalue, rel=1e-12)


@pytest.mark.parametrize("seed", range(5))
def test_wilcoxon_with_ties_and_zeros_is_a_count_of_signs(seed):
    d = np.random.default_rng(seed).integers(-2, 4, 10)
    ranks = [sum(abs(d) < size) + F(int(sum(abs(d) == size)) + 1, 2) for size in abs(d)]
    signed = [int(np.sign(d_i)) * rank for d_i, rank in zip(d, ranks, strict=True)]
    sums = [sum(map(F.__mul__, signed, signs)) for signs in product([1, -1], repeat=10)]
    result = wilcoxon((70.1 + d / 10).tolist(), [70.1] * 10)
    assert result.plus - result.minus == sum(signed)
    assert result.p_value == F(sum(abs(s) >= abs(sum(signed)) for s in sums), 1024)


def test_a_cell_is_the_cross_validation_of_that_variant_on_any_executor():
    table = compare(DATA, VARIANTS, folds=3, seeds=[4, 5])
    options = {"integral": "sugeno", "labels": 2, "folds": 3}
    expected = [evaluate(DATA["two"], "card", seed=seed, **options).folds for seed in (4, 5)]
    assert table.cells["two", VARIANTS[1]].folds == expected[0] + expected[1]
    with ThreadPoolExecutor(2) as pool:
        assert compare(DATA, VARIANTS, folds=3, seeds=[4, 5], executor=pool).csv() == table.csv()


@pytest.mark.parametrize("text", ["card labels=2", "--method card --labels 2", "--labels=2 card"])
def test_the_spellings_of_a_variant(text):
    expected = compare(DATA, {text: {"method": "card", "labels": 2}}, folds=2)
    assert compare(DATA, [text], folds=2) == expected


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("max class_weight=0=5,1=1", {"method": "max", "class_weight": {0: 5, 1: 1}}),
        ("max labels=9 fallback=1", {"method": "max", "labels": 9, "fallback": 1}),
        ("hyperplane class_order=1,0", {"method": "hyperplane", "class_order": [1, 0]}),
        ("hyperplane subsets=p,q+2", {"method": "hyperplane", "subsets": [[0], [1, 2]]}),
        ("hyperplane subsets=1,3", {"method": "hyperplane", "subsets": [[0], [2]]}),
    ],
)
def test_a_variant_names_classes_and_attributes_as_the_flags_do(text, options):
    x = np.random.default_rng(0).random((40, 3))
    data = dataset(x, (x.sum(axis=1) > 1.4).astype(int), attributes=["p", "r", "q"])
    expected = evaluate(data, folds=2, **options).folds
    assert compare({"d": data}, [text], folds=2).cells["d", text].folds == expected


def test_a_warning_is_given_once_and_names_its_variants_and_data_sets(tmp_path):
    wide = dataset(np.random.default_rng(0).random((60, 30)), [0, 1] * 30)
    data = {"wide": wide, "narrow": noisy(200), "again": wide}
    with ThreadPoolExecutor(2) as pool:
        for _ in ("fitted", "resumed"):
            with pytest.warns(ModelWarning) as caught:
                compare(data, ["max", "ac"], folds=2, executor=pool, resume=tmp_path / "fits")
            assert [str(w.message)[:40] for w in caught] == [
                "'max', 'ac' on wide, again: over a third"
            ]
        with pytest.warns(ModelWarning) as caught:
            evaluate(wide, "max", executor=pool)
    assert len(caught) == 1


def test_keels_fold_files(tmp_path):
    header = "@relation r\n@attribute v real [0, 1]\n@attribute c {a, b}\n@data\n"
    rows = {"1tra": "0,a\n1,b\n", "1tst": "0,a\n1,a\n", "2tra": "0,a\n.5,b\n1,b\n", "2tst": "1,b\n"}
    for end, text in rows.items():
        (tmp_path / f"my-set-2-{end}.dat").write_text(header + text)
    table = compare([tmp_path], ["max"])
    assert table.accuracies("max") == (75,)
    assert compare(sorted(tmp_path.glob("*.dat")), ["max"]) == table
    first = fit(read_dataset(tmp_path / "my-set-2-1tra.dat"), "max")
    assert (len(first.rules), table.rules("my-set", "max")) == (2, 2.5)
    (tmp_path / "my-set-2-2tst.dat").unlink()
    with pytest.raises(InputError, match=r"2tst\.dat is missing"):
        compare([tmp_path], ["max"])


def test_an_interrupted_comparison_redoes_no_finished_fit(tmp_path, monkeypatch):
    path, calls, score = tmp_path / "fits.jsonl", [], checkpoint.tested_fold
    monkeypatch.setattr(
        checkpoint, "tested_fold", lambda *job, **k: calls.append(job) or score(*job, **k)
    )

    def fits(data=DATA, variants=VARIANTS, **options):
        calls.clear()
        table = compare(data, variants, folds=2, resume=path, **options)
        count = len(calls)
        assert table == compare(data, variants, folds=2, **options)
        return count

    def interrupt(done, total):
        if done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fits(progress=interrupt)
    with path.open("a") as file:
        file.write('{"fit": "cut sho')
    assert [fits(), fits(), fits(variants=[*VARIANTS, "ac"]), fits(seeds=[0, 1])] == [5, 0, 4, 8]
    assert fits({"one": noisy(40, seed=7), "renamed": DATA["two"]}) == 4
    for power, count in [(1, 4), (2, 4), (1, 0)]:
        mine = choquet_like(lambda previous, value, m, k=power: (value - previous) * m**k)
        assert fits(variants={"mine": {"method": "card", "integral": mine}}) == count


def test_another_file_is_not_written_to(tmp_path):
    (tmp_path / "model.json").write_text("{}")
    with pytest.raises(InputError, match="not a file of finished fits"):
        compare(DATA, VARIANTS, resume=tmp_path / "model.json")
    assert json.loads((tmp_path / "model.json").read_text()) == {}


def test_a_table_from_elsewhere(tmp_path, capsys):
    (tmp_path / "wide.csv").write_text(WIDE)
    assert main(["compare", "--results", str(tmp_path / "wide.csv")]) == 0
    printed = capsys.readouterr()
    assert "'Mean' is not a data set" in printed.err
    # The leads 5, −3 and 2 rank 1, 5 and 3, and T = (81 + 144 − 220.5) / (91 − 73.5).
    assert [" ".join(line.split()) for line in printed.out.splitlines()] == [
        *("Friedman aligned ranks: T = 0.26, p = 0.61", "variant test mean rank Holm p"),
        *("(1) A 75.00 3.00 best", "(2) B 72.33 4.00 0.51", ""),
        "Results, where higher is better",
        *("data set (1) (2)", "iris 90.00 80.00", "wine 60.00 66.00"),
        *("pima 75.00 71.00", "mean 75.00 72.33", ""),
        *("Wilcoxon's signed-rank test, two-sided and not adjusted", "pair R+ R- p"),
        "(1) against (2) 4 2 0.75",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "A,Data set,B\n90,iris,80\n60,wine,66\n1.5,Avg. rank,1.5\n",
        ",dataset,A,B\n0,iris,90,80\n1,wine,60,66\n",
        "Dataset,Method,Test\niris,A,90\niris,B,80\nwine,A,60\nwine,B,66\n",
    ],
)
@pytest.mark.filterwarnings("ignore::choquet_ref.DataWarning")
def test_results_as_people_save_them(tmp_path, text):
    (tmp_path / "results.csv").write_text(text)
    expected = {"iris": {"A": 90, "B": 80}, "wine": {"A": 60, "B": 66}}
    assert compare(results=tmp_path / "results.csv").results == expected


def test_results_as_a_data_frame():
    frame = pytest.importorskip("pandas").DataFrame({"A": [90, 60]}, index=["iris", "wine"])
    assert compare(results=frame).results == {"iris": {"A": 90}, "wine": {"A": 60}}


@pytest.mark.parametrize(
    ("text", "part"), [("A,B,C\n90.5,80,70\n60,66,61\n", "column"), ("iris,9,8\nwine,6,7\n", "row")]
)
def test_figures_are_not_taken_for_names(tmp_path, text, part):
    (tmp_path / "results.csv").write_text(text)
    with pytest.raises(InputError, match=f"first {part} holds figures"):
        compare(results=tmp_path / "results.csv")


def test_the_reading_options_apply_to_results_alone(tmp_path):
    (tmp_path / "results.csv").write_text("dataset;3;5\nirís;1,234;2,345\n", encoding="cp1252")
    table = compare(results=tmp_path / "results.csv", decimal=",", encoding="cp1252")
    assert table.results == {"irís": {"3": 1.234, "5": 2.345}}


def test_names_stay_text_and_the_csv_reads_back(tmp_path):
    names = {"=1+1": DATA["one"], "a_b & 5%\x1b[2J": DATA["two"]}
    table = compare(names, ["max name=@x;y", "card name='[#1] ~{z}'"], folds=2)
    assert "\x1b" not in str(table) + table.latex() + table.csv()
    assert r"a\_b \& 5\%\textbackslash{}x1b{[}2J &" in table.latex()
    assert r"(2) {[}\#1{]} \textasciitilde{}\{z\} &" in table.latex()
    first = next(csv.DictReader(table.csv().splitlines()))
    assert (first["dataset"], first["variant"]) == ("'=1+1", "'@x;y")
    (tmp_path / "long.csv").write_text(table.csv())
    again = compare(results=tmp_path / "long.csv")
    assert (again.datasets[0], again.labels) == ("=1+1", table.labels)
    assert again.ranking == table.ranking


def test_results_beside_variants():
    results = {"ONE": {"C4.5": 50.0}, "two": {"C4.5": 40}, "three": {"C4.5": 1}}
    with pytest.warns(UserWarning, match="1 of the 3"):
        table = compare(DATA, ["max"], results=results, folds=2)
    assert (table.labels, table.accuracies("C4.5")) == (("max", "C4.5"), (50, 40))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"variants": []}, "give data sets and variants"),
        ({"variants": ["max", "max"]}, "each method once"),
        ({"variants": ["max integral=sugeno"]}, "in the variant 'max integral=sugeno': max has no"),
        ({"variants": ["max labels=x"]}, "in the variant 'max labels=x': labels=N cannot take 'x'"),
        ({"variants": ["max fallback=z"]}, "'max fallback=z' on one: fallback must be"),
        ({"variants": ["hyperplane subsets=q+r"]}, "on one: --subsets names 'q'"),
        ({"variants": ["max class_weight=a=1,a=2"]}, "names a class twice"),
        ({"variants": {"mine": "card"}}, "map each label to its options"),
        ({"seed": 3}, "an option must be one of .* not 'seed'"),
        ({"results": 3}, "the path of a file is needed"),
        ({"folds": 45}, "one: 45 folds need as many rows"),
        ({"results": {"one": 50}}, "map each data set to its methods"),
        ({"variants": ["name='x"]}, "cannot be split"),
        ({"data": [builtin_dataset("balance")]}, "needs a name"),
        ({"data": ["balance", "balance"]}, "two data sets are named"),
        ({"results": {"one": {"x": 50}}}, "no row for 'two'"),
        ({"results": {"one": {"x": 50}, "two": {"x": 190}}}, "not in percent"),
        ({"metric": "recall"}, "metric must be one of"),
        ({"results": {"one": {"x": 50}, "two": {"y": 60}}}, "no line gives 'y' on 'one'"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(InputError, match=message):
        compare(**{"data": DATA, "variants": VARIANTS} | arguments)


def test_an_ignored_column_of_results_is_no_method(tmp_path):
    path = tmp_path / "results.csv"
    path.write_text("dataset,A,rows,B\nd1,90,150,80\nd2,92,178,82\nd3,70,214,68\n")
    assert compare(results=path, ignore=["rows"]).labels == ("A", "B")


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    "damage",
    [
        {"test_correct": 999},
        {"train_rows": 0},
        {"unclassified": -1},
        {"test_correct": "9"},
        {"rules": "x"},
    ],
)
def test_a_fit_with_an_impossible_count_is_done_again(tmp_path, version, damage):
    path = tmp_path / "fits"
    table = compare(DATA, ["max"], folds=2, resume=path)
    head, *lines = map(json.loads, path.read_text().splitlines())
    if version == 1:
        lines = [{k: v for k, v in f.items() if k not in ("held_out", "check")} for f in lines]
    lines[0] |= damage
    path.write_text("".join(json.dumps(f) + "\n" for f in [head | {"version": version}, *lines]))
    assert compare(DATA, ["max"], folds=2, resume=path).csv() == table.csv()
    assert [*map(json.loads, path.read_text().splitlines())][:-1] == [head, *lines]


@pytest.mark.parametrize("method", ["max", "hyperplane"])
def test_each_metric_is_scikit_learns(method, tmp_path):
    scores = pytest.importorskip("sklearn.metrics")
    data, expected = noisy(60), []
    options = {"labels": 4} if method == "max" else {"ridge": 1.0, "starts": 1, "subsets": 1}
    for seed in (0, 1):
        predicted, areas = np.empty(60, int), []
        for split in stratified_splits(data, 2, seed):
            model = fit(select_rows(data, ~split.is_test), method, seed=split.seed, **options)
            x, y = data.x[split.is_test], data.y[split.is_test]
            predicted[split.is_test] = [-1 if k is None else k for k in predict(model, x)]
            areas += [
                scores.roc_auc_score(y == k, s) for k, s in enumerate(predict_scores(model, x).T)
            ]
        recalls = scores.recall_score(data.y, predicted, labels=[0, 1, 2], average=None)
        f1 = scores.f1_score(data.y, predicted, labels=[0, 1, 2], average="macro")
        accuracy = scores.accuracy_score(data.y, predicted)
        expected.append([accuracy, recalls.mean(), recalls.prod() ** (1 / 3), f1, np.mean(areas)])
    run = {"variants": {"v": {"method": method, **options}}, "folds": 2, "seeds": [0, 1]}
    names = ("accuracy", "balanced_accuracy", "geometric_mean", "f1", "auc")
    for metric, value in zip(names, np.mean(expected, axis=0), strict=True):
        table = compare({"d": data}, **run, metric=metric, resume=tmp_path / "fits")
        assert table.figures("v") == (pytest.approx(100 * value),)
    assert len((tmp_path / "fits").read_text().splitlines()) == 5
    assert table == compare({"d": data}, **run, metric="auc")


def test_the_tests_are_on_the_metric_even_from_an_old_resume_file(tmp_path):
    path, run = tmp_path / "fits", {"data": DATA, "variants": VARIANTS, "folds": 2}
    compare(**run, resume=path)
    path.write_text(re.sub(r', "held_out.*', "}", path.read_text().replace(": 2}", ": 1}", 1)))
    table = compare(**run, metric="auc", resume=path)
    assert table == compare(**run, metric="auc")
    assert table.signed_ranks(*VARIANTS) == wilcoxon(*map(table.figures, VARIANTS))
    assert "Test AUC in percent" in str(table)
    (tmp_path / "auc.csv").write_text(table.csv())
    again = compare(results=tmp_path / "auc.csv")
    assert (again.metric, again.ranking) == ("auc", table.ranking)
    assert again.figures("max") == pytest.approx(table.figures("max"))
