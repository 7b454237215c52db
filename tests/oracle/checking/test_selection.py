"""Selecting by argument, declaring a domain, and the count of all that is left out."""

import pytest

from choquet_ref import InputError
from choquet_ref.oracle import check_functions
from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.checking.conditions import applies, holds, moved_into, parsed_conditions
from tests.oracle.implementations import correct

CLASSIFY = OPERATIONS["classify"]
ARGS = {
    "example": [0.5, 12],
    "rules": [{"antecedent": [2, 4], "consequent": 1, "weight": 0.25}],
    "partitions": [{"low": 0, "high": 1, "labels": 3}, {"low": 10, "high": 20, "labels": 5}],
    "tnorm": "product",
    "method": "owa",
    "exponents": [1, 1],
    "weights": [1],
}


def recorded(operation, **options):
    """The verdict on a right function, its report, and the arguments of every call."""
    calls = []

    def function(*values):
        calls.append(dict(zip(OPERATIONS[operation].arguments, values, strict=True)))
        return correct(operation)[0](*values)

    verdict = check_functions({operation: function}, forms=["lists"], **{"cases": 15, **options})
    return verdict, verdict.report["operations"][0], calls


def case_count(report):
    return sum(report["counts"].values())


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("method=owa", "method=max"),
        ("method == max|owa", "method != max|owa"),
        ("n≤2", "n<2"),
        ("len(rules)=1", "len(rules)>1"),
        ("labels=3|5", "labels=3"),
        ("0<weight<0.5", "0.25<weight"),
        ("example>=5e-1", "-1>=example"),
        ("antecedent<labels", "antecedent<min(labels)"),
        ("consequent<len(exponents)", "consequent=n"),
        ("in-range", "one-label-count"),
        ("classify: low<=example<=high", "class*: example<=low"),
    ],
)
def test_a_condition_means_what_it_says(true, false):
    for text, is_so in ((true, True), (false, False)):
        (condition,) = (c for c in parsed_conditions(text) if applies(c, CLASSIFY))
        assert holds(condition, CLASSIFY.arguments, ARGS) is is_so


def test_an_input_is_moved_to_the_nearest_bound():
    domain = [c for text in ("low<=example<=high", "labels=3") for c in parsed_conditions(text)]
    moved = moved_into(domain, CLASSIFY.arguments, ARGS | {"example": [-2.0, 25]})
    assert moved["example"] == [0, 20]
    assert [partition["labels"] for partition in moved["partitions"]] == [3, 3]
    assert moved["rules"][0]["antecedent"] == [2, 1]


def test_where_runs_one_method_and_counts_the_rest():
    verdict, report, calls = recorded("aggregate", where=["method=owa"])
    left_out = report["left_out"]["where method=owa"]
    assert verdict
    assert {call["method"] for call in calls} == {"owa"}
    assert case_count(report) == case_count(recorded("aggregate")[1])
    assert left_out == report["counts"]["skipped"]
    assert f"{left_out} cases (where method=owa)" in str(verdict)


def test_where_leaves_out_an_operation_without_the_argument_and_a_domain_does_not():
    functions = {"minimum_tnorm": min}
    verdict = check_functions(functions, where=["method=owa"])
    assert verdict.report["verdict"] == "nothing checked"
    assert verdict.report["left_out_operations"] == {"minimum_tnorm": "where method=owa"}
    assert "1 operation (where method=owa)" in str(verdict)
    assert check_functions(functions, domain=["method=owa", "choquet: x<0"], cases=0)


def test_a_domain_that_holds_no_case_is_no_pass():
    verdict, _, calls = recorded("product_tnorm", domain=["x>1"])
    assert (verdict.report["verdict"], calls) == ("nothing checked", [])
    assert "no case is left to judge" in str(verdict)


def test_k_at_most_n():
    def is_inside(call):
        return 2 ** call["k"] <= len(call["measure"])

    assert not all(map(is_inside, recorded("is_k_additive", cases=30)[2]))
    verdict, _, calls = recorded("is_k_additive", cases=30, domain=["k ≤ n"])
    assert verdict
    assert all(map(is_inside, calls))


@pytest.mark.parametrize("operation", ["chi_rules", "classify"])
def test_generated_cases_are_moved_into_range_and_to_one_label_count(operation):
    verdict, report, calls = recorded(operation, domain=["in-range", "one-label-count"])
    assert verdict
    assert report["moved"] >= 5
    for call in calls:
        assert len({partition["labels"] for partition in call["partitions"]}) == 1
        for row in call.get("examples") or [call["example"]]:
            assert all(
                p["low"] <= x <= p["high"] for x, p in zip(row, call["partitions"], strict=True)
            )


def test_laws_shrinking_and_batches_keep_to_the_domain():
    seen = []

    def wrong(x, measure):
        seen.extend(x)
        return correct("choquet")[0](x, measure) * 2

    def rows(matrix, measure, axis):
        return [wrong(row, measure) for row in (matrix if axis else zip(*matrix, strict=True))]

    options = {"forms": ["lists"], "domain": ["0.1<=x<=0.9"], "cases": 5, "max_axes": 2}
    verdict = check_functions({"choquet": wrong}, batched={"choquet": rows}, **options)
    assert all(report["failures"][0]["shrunk"] for report in verdict.report["operations"])
    assert 0.1 <= min(seen) <= max(seen) <= 0.9


def test_cases_and_operations_that_are_not_selected_are_counted():
    functions = {"minimum_tnorm": min, "maximum_tconorm": max}
    whole = check_functions(functions, cases=5).report["operations"][0]
    verdict = check_functions(functions, cases=5, only=["minimum_tnorm/generated-1"])
    others = case_count(whole) - 1
    assert verdict.report["operations"][0]["left_out"] == {"only or skip": others}
    assert f"Left out: 1 operation (only or skip); {others} cases (only or skip)." in str(verdict)


def test_the_laws_that_a_convention_drops_are_counted():
    _, report, _ = recorded("mobius", conventions=["subsets-by-size"], shrink_requests=0)
    assert report["left_out"] == {"convention subsets-by-size": 2 * 3}  # two laws, 15 / 5 cases
    assert report["counts"]["skipped"] == 6
    assert report["conventions_without_effect"] == []


def test_the_cases_that_a_convention_excuses_are_counted():
    verdict, report, _ = recorded("cf1f2_integral", conventions=["any-tie-order"])
    assert report["left_out"]["convention any-tie-order"] > 0
    assert "(convention any-tie-order)" in str(verdict)


@pytest.mark.parametrize(
    ("convention", "where"), [("reversed-bits", []), ("lower-median", ["method=max"])]
)
def test_a_convention_that_changes_nothing_says_so(convention, where):
    options = {"where": where, "skip": ["*/law-*"], "cases": 5}
    verdict, report, _ = recorded("aggregate", conventions=[convention], **options)
    assert report["conventions_without_effect"] == [convention]
    assert f"The convention {convention} had no effect on aggregate." in str(verdict)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"where": "method=owa"}, "list of conditions"),
        ({"where": [3]}, "a condition is text"),
        ({"where": ["method"]}, "cannot read the condition 'method'"),
        ({"where": ["method=ow"]}, "'ow' is not one of max, ac"),
        ({"where": ["metod=owa"]}, "no operation has arguments"),
        ({"where": ["method<owa"]}, "no operation has arguments"),
        ({"domain": ["x<=nan"]}, "no operation has arguments"),
        ({"domain": ["1<2"]}, "no operation has arguments"),
        ({"domain": ["choquet: k<=n"]}, "no operation has arguments"),
        ({"domain": ["choqet: x<=1"]}, "did you mean choquet"),
        ({"only": ["method=owa"]}, "`where` selects by argument"),
        ({"shrink_requests": -1}, "shrink_requests must be"),
        ({"shrink_seconds": 0}, "shrink_seconds must be positive"),
    ],
)
def test_a_bad_option_is_refused(options, words):
    with pytest.raises(InputError, match=words):
        check_functions({"minimum_tnorm": min}, **options)
