"""A report shows each fault, says what its failures share, and shrinks it to the same fault."""

import time
from dataclasses import replace

import pytest

from choquet_ref.oracle import check_functions
from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.checking.attempt import attempt
from choquet_ref.oracle.checking.cases import Case
from choquet_ref.oracle.checking.diagnosis import diagnoses
from choquet_ref.oracle.checking.forms import FORMS
from choquet_ref.oracle.checking.functions import Functions
from choquet_ref.oracle.declaring.precision import DOUBLE_PRECISION, SINGLE_PRECISION
from tests.oracle.implementations import correct

aggregate, choquet, class_scores, memberships = (
    correct(name)[0] for name in ("aggregate", "choquet", "class_scores", "memberships")
)


def checked(operation, function, **options):
    """The text, and the smallest failure of each fault with that fault's own fields."""
    options = {"cases": 30, "skip": [f"{operation}/law-*"], "forms": ["lists"], **options}
    verdict = check_functions({operation: function}, **options)
    (report,) = verdict.report["operations"]
    failures = {failure["id"]: failure for failure in report["failures"]}
    assert sorted(case for fault in report["faults"] for case in fault["cases"]) == sorted(failures)
    faults = [fault | failures[fault["cases"][0]] for fault in report["faults"]]
    return " ".join(str(verdict).split()), faults


def test_what_the_failures_share_is_the_method():
    def wrong_for_owa(*args):
        return [score * (1.5 if args[4] == "owa" else 1) for score in class_scores(*args)]

    text, (fault,) = checked("class_scores", wrong_for_owa, shrink_requests=0)
    assert fault["shared"] == ["method=owa"]
    assert f"{len(fault['cases'])} failures, all with method=owa" in text
    assert "no-rule-fires" not in text


def test_a_refusal_of_values_above_1_is_not_blamed_on_overflow():
    def only_degrees(x, measure):
        if max(x) > 1:
            raise ValueError(f"{max(x)} is not a degree")
        return choquet(x, measure)

    text, (fault,) = checked("choquet", only_degrees)
    assert (fault["shared"], fault["passed_alike"], fault["input"]["x"]) == (["x>1"], 0, [2])
    assert "overflow" not in text


def test_three_faults_in_three_methods_are_each_shown():
    def wrong(values, method, q, weights):
        return aggregate(values, method, q, weights) * {"owa": 3, "dirac": 2, "ac": 4}.get(
            method, 1
        )

    text, faults = checked("aggregate", wrong, cases=45)
    shown = {(*fault["shared"], fault["input"]["method"]) for fault in faults}
    assert shown == {(f"method={method}", method) for method in ("owa", "dirac", "ac")}
    assert text.count("rerun") == 3


def test_faults_at_a_tie_at_a_size_and_in_a_container_are_told_apart():
    def wrong(values, *others):
        flaws = len(set(values)) < len(values), len(values) > 8, not isinstance(values, list)
        return aggregate(list(values), *others) + any(flaws)

    _, faults = checked("aggregate", wrong, cases=45, forms=["lists", "strided"])
    inputs = [(fault["form"], fault["input"]["values"]) for fault in faults]
    shown = {(form, len(values), len(set(values)) < len(values)) for form, values in inputs}
    assert {("lists", 2, True), ("strided", 1, False)} <= shown
    assert ("lists", 9) in {(form, size) for form, size, _ in shown}


def test_errors_with_other_words_are_other_faults():
    def refusing(x, y):
        return x * y if x and y else {}["x"] if y else 1 / float(y)

    _, faults = checked("product_tnorm", refusing)
    assert sorted(f["detail"].split(": ")[1] for f in faults) == ["KeyError", "ZeroDivisionError"]


def test_a_known_habit_is_named_beside_an_unknown_fault():
    def wrong(values, method, q, weights):
        if method == "dirac":
            return sorted(values)[(len(values) - 1) // 2]
        return aggregate(values, method, q, weights) + (method == "ac")

    text, faults = checked("aggregate", wrong, cases=45)
    assert {f["input"]["method"]: f["matches"] for f in faults} == {
        "dirac": ["lower-median"],
        "ac": [],
    }
    assert "--convention lower-median" in text


@pytest.mark.parametrize("outside", [0, 0.125], ids=["a known habit", "an unknown fault"])
@pytest.mark.parametrize("only", [[], ["memberships/above"]], ids=["all cases", "one case"])
def test_a_value_outside_its_range_is_not_shrunk_to_a_range_of_no_width(outside, only):
    def falling(x, partition):
        low, high, labels = partition.values()
        if low == high:
            return [0] * labels
        t = (x - low) / (high - low) * (labels - 1)
        return [max(0, 1 - abs(t - i)) + outside * (not low <= x <= high) for i in range(labels)]

    _, faults = checked("memberships", falling, only=only)
    (fault,) = (fault for fault in faults if "memberships/above" in fault["cases"])
    x, (low, high, _) = fault["input"]["x"], fault["input"]["partition"].values()
    assert fault["shrunk"]
    assert low < high
    assert not low <= x <= high


@pytest.mark.parametrize(
    ("operation", "other", "extra", "words"),
    [
        ("choquet", "sugeno", [], "sugeno (clause 10.1)"),
        ("choquet", "ct_integral", ["minimum"], "ct_integral (clause 10.4, tnorm=minimum)"),
        ("product_tnorm", "lukasiewicz_tnorm", [], "lukasiewicz_tnorm"),
        ("is_additive", "is_symmetric", [], "is_symmetric"),
        ("orness", "entropy", [], "entropy"),
    ],
)
def test_a_right_function_of_another_operation_is_named(operation, other, extra, words):
    text, faults = checked(operation, lambda *a: correct(other)[0](*a, *extra), cases=10)
    assert f"it computes {words}" in text
    assert len(faults) == 1


@pytest.mark.parametrize("limit", [0, 1, 7])
def test_no_more_requests_are_made_than_the_limit(limit):
    asked = []

    def wrong(x, measure):
        asked.append(x)
        return choquet(x, measure) + 1

    only = ["choquet/ascending", "choquet/generated-*"]
    _, faults = checked("choquet", wrong, only=only, cases=5, shrink_requests=limit)
    assert 6 <= len(asked) <= 6 + limit
    assert faults[0]["cut_short"]


def test_a_slow_function_is_shrunk_only_for_the_time_allowed(monkeypatch):
    clock = [0]
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])

    def slow(x, measure):
        clock[0] += 1
        return choquet(x, measure) + 1

    text, _ = checked("choquet", slow, only=["choquet/generated-*"], cases=5, shrink_seconds=2)
    assert 5 < clock[0] <= 5 + 2 + 1
    assert "shrinking met its limit" in text


def test_a_fault_past_a_buffer_is_shrunk_to_its_edge_and_printed_short():
    def buffered(scores):
        return correct("winning_class")[0](scores[:40])

    text, (fault,) = checked(
        "winning_class", buffered, cases=50, only=["winning_class/large-*-263-*"]
    )
    assert len(fault["input"]["scores"]) == 41
    assert len(text) < 1000


def test_a_law_that_one_element_breaks_is_shrunk_to_it():
    verdict = check_functions(
        {"choquet": lambda x, measure: max(x) + 1}, only=["*/law-averaging-*"]
    )
    assert len(verdict.report["operations"][0]["failures"][0]["input"]["x"]) == 1


@pytest.mark.parametrize(
    ("operation", "function", "domain"),
    [
        ("hamacher_tnorm", lambda x, y, p: x * y / (x + y - x * y + 1e-8), ["p=0"]),
        ("einstein_tconorm", lambda x, y: (x + y) / (1 + x * y + 1e-9), []),
    ],
)
def test_one_cause_is_one_fault_in_all_containers(operation, function, domain):
    _, (fault,) = checked(operation, function, forms=FORMS, domain=domain, cases=100)
    assert not any("arguments" in trait for trait in fault["shared"])


def test_containers_that_fail_alike_are_named_together():
    def wrong(x, measure):
        return choquet(x, measure) + (not isinstance(x, list))

    _, (fault,) = checked("choquet", wrong, forms=["lists", "float64", "strided"], cases=10)
    assert fault["shared"] == ["float64 or strided arguments"]


def without_repeated_rows(x, y, k):
    rows, scores = zip(*dict.fromkeys(zip(map(tuple, x), y, strict=True)), strict=True)
    return correct("least_squares_fit")[0](list(map(list, rows)), list(scores), k)


def test_a_fit_whose_objective_is_nearly_right_is_not_said_to_have_six_digits():
    """One row with a wide range makes the tolerance on the objective wide in single precision."""
    args = {"x": [[0, 1]] * 3 + [[20, 20]], "y": [1, 1, 0.5, 0], "k": 1}
    case = Case("mine", OPERATIONS["least_squares_fit"], args, DOUBLE_PRECISION, "lists")
    subject = Functions({"least_squares_fit": without_repeated_rows})
    outcome = attempt(case, subject)
    assert outcome.calls[0].answer.result == pytest.approx([0.25, 0.75], abs=1e-3)
    assert outcome.status == "failed"
    assert attempt(replace(case, precision=SINGLE_PRECISION), subject).status == "passed"
    assert diagnoses([outcome], subject) == ()


def test_a_slip_within_the_wide_bound_of_a_large_table_is_not_said_to_have_six_digits():
    args = {"measure": [a.bit_count() / 7 for a in range(2**7)]}
    case = Case("mine", OPERATIONS["orness"], args, DOUBLE_PRECISION, "lists")
    for error, names in ((1e-3, []), (1e-7, ["single-precision"])):
        subject = Functions({"orness": lambda measure, error=error: 0.5 + error})
        assert attempt(replace(case, precision=SINGLE_PRECISION), subject).status == "passed"
        assert [found.name for found in diagnoses([attempt(case, subject)], subject)] == names
