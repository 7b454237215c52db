import pytest

from choquet_ref import dataset, fit, predict
from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.checking.cases import Options, aimed_cases
from choquet_ref.oracle.checking.expectation import reference_result
from tests.oracle.implementations.edits import edited

OPERATION = OPERATIONS["chi_classifier"]

# From "max" on, the rules have weight 1. Those of class 0 fire at 35/64 and 5/64 in the first
# test, against 21/64, and at 45/128 and 15/128 in the second, against 51/128.
DERIVED = {
    "three-rows": [0, None, 1],
    "two-labels": [0, 1, 1],  # label 0 weighs 1/5 for class 0, and label 1 3/5 for class 1
    "declared-range": [0, 1, None],
    "outside": [0, None, 1],
    "tie": [0],
    "max": [0, 1],
    "ac": [0, 0],
    "card": [1, 1],
    "dirac": [0, 1],
    "wmean": [1, 1],
    "owa": [0, 1],
    "card-ga": [0, 1],
    "no-tests": [],
    # Class 10 scores 5/32 + (1/8)·√(1/2), against 3/32 + (3/8)·(1/4) for class 2.
    "eleventh-exponent": [10],
}


@pytest.mark.parametrize("case", [v for v in OPERATION.vectors if "invalid" not in v.flags])
def test_the_vectors_are_as_derived_and_as_fit_gives(case):
    args = case.args
    assert reference_result(OPERATION, args) == DERIVED[case.name]
    if args["tests"] and args["method"] in ("max", "ac", "card", "dirac"):
        ranges = [ends and (ends["low"], ends["high"]) for ends in args["ranges"]]
        data = dataset(args["examples"], args["classes"], ranges=ranges)
        model = fit(data, args["method"], labels=args["labels"])
        assert list(predict(model, args["tests"])) == DERIVED[case.name]


@pytest.mark.parametrize(
    "edit",
    [
        ("rules(examples, classes,", "rules(examples[:256], classes[:256],"),
        ("for test in tests", "for test in tests[:256]"),
        ('"labels": labels', '"labels": labels % 256'),
    ],
)
def test_a_fault_at_size_is_caught(edit):
    wrong, cases = edited("chi_classifier", edit), aimed_cases(OPERATION, Options(), "lists")
    large = (case.args for case in cases if "-263-" in case.id)
    assert any(wrong(**args) != reference_result(OPERATION, args) for args in large)
