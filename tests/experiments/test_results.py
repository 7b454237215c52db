"""Tables of results as people publish them."""

import csv
import re

import numpy as np
import pytest

from choquet_ref import DataWarning, InputError
from choquet_ref.cli import main
from choquet_ref.experiments import compare, wilcoxon
from tests.classifiers.rules.test_variants import noisy

PLAIN = "dataset,A,B\nd1,90,80\nd2,92,82\nd3,70,68\n"
FIGURES = {"d1": {"A": 90, "B": 80}, "d2": {"A": 92, "B": 82}, "d3": {"A": 70, "B": 68}}
CELLS = [(name, method, v) for name, row in FIGURES.items() for method, v in row.items()]
TABLE = np.random.default_rng(0).normal(80, 5, (9, 4))

pytestmark = pytest.mark.filterwarnings("ignore::choquet_ref.DataWarning")


@pytest.fixture
def tested(tmp_path):
    def run(text, *arguments, **options):
        (tmp_path / "results.csv").write_text(text, encoding="utf-8")
        return compare(*arguments, results=tmp_path / "results.csv", **options)

    return run


def long_form(head, line):
    return "\n".join(
        [head, *(line.format(d=d, m=m, v=v, up=v + 1, down=v - 1) for d, m, v in CELLS)]
    )


def with_column(name, *cells):
    return "".join(f"{a},{b}\n" for a, b in zip(PLAIN.split(), [name, *cells], strict=True))


def as_mapping(table):
    return {
        f"d{i}": {f"m{j}": v for j, v in enumerate(row)} for i, row in enumerate(table.round(2))
    }


@pytest.mark.parametrize(
    "text",
    [
        long_form("classifier_name,dataset_name,accuracy", "{m},{d},{v}"),
        long_form("Problem,Approach,Hits", "{d},{m},{v}"),
        long_form("data set,model,time,Accuracy (%),sd", "{d},{m},3,{v},1"),
        long_form("dataset,method,fold,score", "{d},{m},1,{up}\n{d},{m},2,{down}"),
        long_form("dataset,method,fold,acc", "{d},{m},1,{up}\n{d},{m},2,{down}\n{d},{m},std,1.4"),
        long_form("dataset,method,split,acc", "{d},{m},train,99\n{d},{m},test,{v}"),
        long_form("dataset,method,metric,value", "{d},{m},F1,{up}\n{d},{m},Accuracy,{v}"),
        long_form("dataset,metric,accuracy", "{d},{m},{v}"),
        "Method,d1,d2,d3\nA,90,92,70\nB,80,82,68\n",
        *(
            re.sub(r"(?<=,)\d+", form, PLAIN)
            for form in (r"\g<0>(0.5)", r"\g<0> ± 1.5", r"\g<0>% +/- 2%", r"**\g<0>** (1)")
        ),
        PLAIN.replace("90", r"$\textbf{90} \pm 1$").replace("82", "82 •"),
        PLAIN + "Average_Rank,1,2\nWins,3,0\n",
        with_column("Average", 85, 87, 69),
        with_column("Average", 85, 87, 69) + "Mean,84,76.7,80.3\nRank,1,2,\nWins,3,0,\n",
        with_column("B_std", 1, 2, 1),
        with_column("#", 1, 2, 3),
        "| Set | A | B |\n|---|---|---|\n| d1 | 90 | 80 |\n| d2 | 92 | 82 |\n| d3 | 70 | 68 |\n",
        re.sub(r";\d+", r"\g<0>,0 ± 0,5", PLAIN.replace(",", ";")),
        with_column("field", "botany", "botany", "medicine"),
    ],
)
def test_each_layout_gives_the_same_figures(tested, text):
    table = tested(text)
    assert table.results == FIGURES
    assert round(table.ranking.statistic, 2) == 2.31


@pytest.mark.parametrize(
    "formula",
    [
        lambda t: t.mean(0),
        lambda t: np.median(t, 0),
        lambda t: t.std(0, ddof=1),
        lambda t: t.max(0),
        lambda t: t[-1] - t[0],
        lambda t: (t[:, :, None] <= t[:, None, :]).sum(2).mean(0),
        lambda t: (t == t.max(1, keepdims=True)).sum(0),
    ],
)
def test_a_summary_is_known_by_its_figures_under_any_name(formula):
    for table in (np.vstack([TABLE, formula(TABLE)]), np.column_stack([TABLE, formula(TABLE.T)])):
        with pytest.warns(DataWarning, match="'(d9|m4)' is not a"):
            assert compare(results=as_mapping(table)).results == as_mapping(TABLE)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (with_column("Promedio", 85, 87, 69), "Promedio"),
        (PLAIN + "Media,84,76.67\n", "Media"),
        (with_column("Best", 90, 92, 70), "Best"),
        (PLAIN + "Rank,1,2\nWins,3,0\nCD,0.77,0.11\n", "CD"),
        ("set,A,M,B\na,91.2,80.7,70.2\nb,50.1,60.2,70.3\nc,99,90,81\nd,42.2,60.1,78\n", "M"),
    ],
)
def test_a_doubtful_line_is_refused_by_name(tested, text, name):
    with pytest.raises(InputError, match=f"'{name}' seems to be computed"):
        tested(text)
    assert name not in str(tested(text, ignore=[name]))
    assert name in str(tested(text, include=[name]))


def test_data_are_not_taken_for_summaries(tested):
    evenly_spaced = np.add.outer(np.arange(7.0), [70, 75, 80])
    for table in (evenly_spaced, *np.random.default_rng(1).normal(80, 3, (10, 6, 3))):
        assert compare(results=as_mapping(table)).results == as_mapping(table)
    assert tested(with_column("Mean", 88, 79, 71)).labels == ("A", "B", "Mean")
    assert tested(with_column("Split", 88.5, 79, 71)).labels == ("A", "B", "Split")
    # Each method is perfect on some set, so the last row is also the greatest of each column.
    easy = np.vstack([np.where(np.eye(9, 4), 100, TABLE), [100] * 4])
    with pytest.raises(InputError, match="'d9' seems to be computed"):
        compare(results=as_mapping(easy))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (PLAIN + "p-value,0.012,0.3\n", "p-value"),
        (with_column("Attributes", 4, 13, 8), "Attributes"),
        (with_column("Gain", 12.5, 12.2, 2.9), "Gain"),
        ("method,Year,d1,d2,d3\nA,2019,90,92,70\nB,2015,80,82,68\n", "Year"),
    ],
)
def test_a_line_on_another_scale_is_refused_by_name(tested, text, name):
    with pytest.raises(InputError, match=f"'{name}' is on another scale"):
        tested(text)
    assert tested(text, ignore=[name]).results == FIGURES
    assert name in str(tested(text, include=[name]))


def test_shares_keep_their_digits_and_are_not_called_accuracies(tested):
    text = str(tested("dataset,A,B\nd1,0.951,0.954\nd2,0.7,0.8\n"))
    assert "0.951  0.954" in text
    assert "accuracy" not in text


def test_less_is_better_for_errors(tested):
    errors = long_form("dataset,method,error rate", "{d},{m},{v}")
    named = long_form("dataset,method,metric,value", "{d},{m},error,{v}")
    in_corner = PLAIN.replace("dataset", "Error (%)")
    for table in (tested(PLAIN, lower_is_better=True), *map(tested, [errors, named, in_corner])):
        assert (table.ranking.best, table.signed_ranks("B", "A")[:2]) == ("B", (6, 0))
        assert "lower is better" in str(table)
        assert tested(table.csv()).ranking == table.ranking
    assert tested(errors, lower_is_better=False).ranking.best == "A"


def test_the_metric_chooses_the_column(tested):
    text = long_form("dataset,method,F1,AUC", "{d},{m},{up},{v}")
    assert tested(text, metric="auc").results == FIGURES
    with pytest.raises(InputError, match="of 'f1', 'auc', as the --metric"):
        tested(text)


def test_a_frame_is_read_as_its_file_is():
    frame = pytest.importorskip("pandas").DataFrame(CELLS, columns=["dataset", "method", "acc"])
    wide = frame.pivot(index="dataset", columns="method", values="acc")
    for results in (
        frame,
        frame.set_index(["dataset", "method"]),
        wide,
        wide.reset_index(),
        wide.T,
    ):
        assert compare(results=results).results == FIGURES
    assert compare(results=wide.assign(rows=[150, 178, 214]), ignore=["rows"]).results == FIGURES


def test_results_beside_variants_become_percentages(tested):
    run = ({"d1": noisy(20)}, ["max"])
    assert tested("dataset,A\nd1,0.951\n", *run).figures("A") == (pytest.approx(95.1),)
    assert tested("dataset,A\nd1,10\n", *run, lower_is_better=True).figures("A") == (90,)
    assert tested("dataset,A,rows\nd1,90,20\n", *run, ignore=["rows"]).labels == ("max", "A")
    with pytest.raises(InputError, match="hold auc, but the metric is accuracy"):
        tested("dataset,method,AUC\nd1,A,0.9\n", *run)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("A,B\n90,80\n92,82\n90,68\n", {}, "the data sets have no names"),
        ("A,B,C\n90,80,1\n92,82,2\n70,68,3\n", {}, "the data sets have no names"),
        ("method,accuracy\nA,90\nB,80\nA,92\nB,82\n", {}, "the data sets have no names"),
        ("dataset,A,B\n,90,80\n,92,82\n", {}, "line 2 lacks the name"),
        (long_form("x,y,z", "{d},{m},{v}"), {}, "'dataset' and 'method'"),
        (PLAIN + "W/T/L,3/0/0,0/0/3\n", {}, "line 5 has no value for 'A' on 'W/T/L'"),
        (PLAIN.replace("A,B", "Focal loss,Hinge loss"), {}, "say which with --lower-is-better"),
        (
            long_form("set,method,fold,acc", "{d},{m},1,{v}\n{d},{m},2,{v}").rpartition("\n")[0],
            {},
            "'B' on 'd3' has only 1 of 2 runs",
        ),
        (PLAIN, {"ignore": ["C"]}, "--ignore has no effect on 'C'"),
        (PLAIN, {"include": ["C"]}, "--include names 'C'"),
        (PLAIN, {"target": "A"}, "--target. has no effect"),
        (PLAIN, {"folds": 10}, "--folds. has no effect"),
        (PLAIN, {"resume": "fits"}, "--resume. has no effect"),
    ],
)
def test_a_refusal_names_its_cause(tested, text, options, message):
    with pytest.raises(InputError, match=message):
        tested(text, **options)


@pytest.mark.parametrize("flag", ["--ignore=1", "--target=1", "--lower-is-better"])
def test_a_flag_that_nothing_obeys_is_refused(flag, capsys):
    assert main(["compare", "balance", "--variant", "max", flag]) == 2
    assert "has no effect" in capsys.readouterr().err


def test_many_sets_get_the_exact_tests_p_value():
    results = as_mapping(np.random.default_rng(0).normal([80, 80.3], 1, (120, 2)))
    table = compare(results=results)
    exact = wilcoxon(table.figures("m0"), table.figures("m1")).p_value
    row = next(csv.DictReader(table.csv().splitlines()))
    assert float(row["wilcoxon_p"]) == pytest.approx(float(exact), rel=1e-12)
