"""A failure is given its name, and shrunk to an input that a person can work by hand."""

from itertools import combinations

import numpy as np
import pytest

from choquet_ref import InputError
from choquet_ref.oracle import check_functions
from choquet_ref.oracle.catalogue import HABITS, OPERATIONS
from choquet_ref.oracle.checking.attempt import attempt
from choquet_ref.oracle.checking.cases import Options, drawn_cases, vector_cases
from choquet_ref.oracle.checking.diagnosis import diagnoses, with_habits
from choquet_ref.oracle.checking.expectation import expectation
from choquet_ref.oracle.checking.functions import Functions
from choquet_ref.oracle.declaring.precision import DOUBLE_PRECISION
from tests.oracle.implementations import in_float32, integrals
from tests.oracle.implementations.edits import edited
from tests.oracle.implementations.habits import CONVENTIONS, MISTAKES
from tests.oracle.test_wrong import EDITS

SAMPLES = {str(sample): sample for sample in (*CONVENTIONS, *MISTAKES)}
FAULTS = {str(edit): edit for edit in EDITS}


@pytest.fixture(autouse=True)
def quiet_numpy():
    with np.errstate(all="ignore"):
        yield


def checked(operation, function, **options):
    return check_functions({operation: function}, forms=["lists"], **options)


def faulty(name):
    edit = FAULTS[name]
    return edit.operation, edited(edit.operation, (edit.old, edit.new))


def diagnosed(name, function):
    """The diagnoses of a short check, without the shrinking that takes most of its time."""
    operation, settings, subject = OPERATIONS[name], Options(cases=25), Functions({name: function})
    drawn = (case for case in drawn_cases(operation, settings, ["lists"]) if not case.law)
    cases = [*vector_cases(operation, settings, "lists"), *drawn]
    return diagnoses([attempt(case, subject) for case in cases], subject)


def smallest_input(verdict):
    return verdict.report["operations"][0]["failures"][0]["input"]


def test_every_habit_has_a_sample():
    for samples, is_convention in ((CONVENTIONS, True), (MISTAKES, False)):
        names = {name for name, habit in HABITS.items() if habit.is_convention == is_convention}
        assert {name for sample in samples for name in sample.habits} == names


@pytest.mark.parametrize("sample", SAMPLES.values(), ids=str)
def test_a_habit_is_named(sample):
    found = diagnosed(sample.operation, sample.function())
    assert sorted(d.name for d in found) == sorted(sample.habits)
    assert all(d.complete for d in found)


@pytest.mark.parametrize("sample", CONVENTIONS, ids=str)
def test_a_declared_convention_conforms(sample):
    verdict = checked(sample.operation, sample.function(), conventions=sample.habits, cases=20)
    assert verdict, str(verdict)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("choquet: subsets-by-size", "subset order"),
        ("choquet_by_size: descending-sort", "descending sort"),
        ("aggregate: lower-median", "lower median"),
        ("penalised_certainty_factor: cf-for-pcf", "plain certainty factor CF"),
        ("resolve_conflicts: negative-rules-kept", "0 or negative"),
    ],
)
def test_the_report_says_it_in_words(name, words):
    sample = SAMPLES[name]
    (habit,) = sample.habits
    verdict = checked(sample.operation, sample.function(), cases=10)
    text = " ".join(str(verdict).split())
    assert not verdict
    assert words in text
    assert (f"--convention {habit}" in text) == (sample in CONVENTIONS)


@pytest.mark.parametrize(
    ("name", "convention"),
    [
        ("choquet: subsets-by-size", "reversed-bits"),
        ("aggregate: mean-median", "lower-median"),
        ("resolve_conflicts: negative-rules-kept", "negative-rules-at-zero"),
        ("chi_rules: cf-for-pcf", "other-tie-break"),
    ],
)
def test_another_convention_does_not_excuse_it(name, convention):
    sample = SAMPLES[name]
    assert not checked(sample.operation, sample.function(), conventions=[convention], cases=0)


def test_a_declared_convention_is_required():
    assert not checked("choquet", integrals.choquet, conventions=["subsets-by-size"], cases=0)


def test_a_convention_does_not_let_invalid_input_through():
    """Falling labels are modelled with two more labels, which a shrunk input must not use."""
    function = edited("matching_degree", ("np.prod(degrees)", "np.prod(degrees) + 1"))
    verdict = checked("matching_degree", function, conventions=["outer-labels-fall"], cases=40)
    for failure in verdict.report["operations"][0]["failures"]:
        cells = zip(failure["input"]["antecedent"], failure["input"]["partitions"], strict=True)
        assert all(label < partition["labels"] for label, partition in cells)


@pytest.mark.parametrize(
    "name",
    [
        "choquet: no sort",
        "choquet: values, not gaps",
        "aggregate: the inverse exponent",
        "memberships: the range is split in L",
        "chi_rules: the t-norm is ignored",
        "classify: rule weights are ignored",
        "penalised_distance: the penalty comes on top",
    ],
)
def test_an_unknown_fault_is_given_no_name(name):
    assert diagnosed(*faulty(name)) == ()


def test_float32_is_told_to_try_single_precision():
    assert [d.name for d in diagnosed("choquet", in_float32(integrals.choquet))] == [
        "single-precision"
    ]


@pytest.mark.parametrize(
    ("name", "argument", "fewest"),
    [
        ("choquet: a descending sort", "x", 2),
        ("choquet: the first term is missing", "x", 1),
        ("aggregate: OWA weights ascend", "values", 2),
        ("chi_rules: the plain certainty factor", "examples", 2),
        ("survivors: the later of equals", "scores", 2),
        ("mobius: the last element is left out", "measure", 2),
    ],
)
def test_a_generated_failure_shrinks_to_the_fewest_elements(name, argument, fewest):
    operation, function = faulty(name)
    verdict = checked(operation, function, only=[f"{operation}/generated-*"], cases=20)
    assert len(smallest_input(verdict)[argument]) == fewest


@pytest.mark.parametrize(
    ("name", "is_valid"),
    [
        ("shapley: coefficients are not shared", lambda args: args["measure"][0] == 0),
        ("class_scores: one exponent for all classes", lambda args: min(args["exponents"]) > 0),
        (
            "resolve_conflicts: the first rule stays",
            lambda args: args["candidates"][0]["antecedent"],
        ),
    ],
)
def test_a_shrunk_input_is_in_the_domain(name, is_valid):
    assert is_valid(smallest_input(checked(*faulty(name), cases=0)))


def test_a_table_of_thousands_shrinks_to_round_numbers_on_three_elements():
    function = SAMPLES["choquet: subsets-by-size"].function()
    found = smallest_input(checked("choquet", function, only=["choquet/generated-33"]))
    assert len(found["x"]) == 3
    assert {*found["x"], *found["measure"]} <= {0, 0.5, 1}


def is_judged(operation, vector):
    try:
        assert expectation(operation, vector.args, DOUBLE_PRECISION).tolerance is not None
    except InputError:
        return False
    return True


@pytest.mark.parametrize("name", [name for name, o in OPERATIONS.items() if len(o.habits) > 1])
def test_any_two_habits_leave_something_to_judge(name):
    operation = OPERATIONS[name]
    valid = [vector for vector in operation.vectors if "invalid" not in vector.flags]
    for habits in combinations(operation.habits, 2):
        changed = with_habits(operation, habits)
        assert any(is_judged(changed, vector) for vector in valid), [h.name for h in habits]
