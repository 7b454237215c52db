"""Chapter 15: the vectors against worked values, and the judging of fits."""

import json

import pytest

from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.checking.expectation import expectation, reference_result
from choquet_ref.oracle.declaring.kinds import as_doubles
from choquet_ref.oracle.declaring.precision import DOUBLE_PRECISION
from tests.oracle.implementations.edits import edited
from tests.oracle.implementations.wrong_fitting import FIT_FAULTS
from tests.oracle.test_wrong import first_failure

WORKED = {
    "squared_error": {"pair": 0.0104, "triple": 0.38**2 + 0.58**2 + 0.02**2, "negative": 1},
    "preference_margin": {"pair": 0.07, "broken": -0.14},
    "squared_distance": {"pair": 0.04, "same": 0, "ends": 2},
    "shortfalls": {"pair": [0, 0.17, 0.2, 0.05]},
    "veto": {"pair": [0.5, 0.7], "minimum": [1, 1, 1], "maximum": [0, 0, 0]},
    "favor": {"pair": [0.3, 0.5], "minimum": [0, 0, 0], "maximum": [1, 1, 1]},
    "variance": {"pair": 0.08, "minimum": 1, "maximum": 1},
    "least_squares_fit": {
        "exact": [0.3, 0.5, 0.2],
        "normalised": [0.4, 0.6],
        "not-negative": [0, 0.5, 0.5],
        "at-most-one": [1, 0.5, -0.5],
        "middle-sets": [0.5, 0.1, 0.2, -0.1, 0, 0.6, -0.3],
        "nearly-flat": [0.2, 0.75, 0.05],
        "tiny": [0.3, 0.5, 0.2],
    },
    "constrained_fit": {
        "variance": [0.6, 0.4, 0],
        "margin": [0.7, 0.3],
        "nearest": [0.4, 0.6, 0],
        "indifferent": [0.4, 0.4, 0.2],
        "dominated": None,
    },
}


def fault_in(name, reply, **args):
    operation = OPERATIONS[name]
    fault = expectation(operation, {**operation.defaults, **args}, DOUBLE_PRECISION).judge(reply)
    return fault and fault.detail


@pytest.mark.parametrize("name", WORKED)
def test_vectors_have_their_worked_values(name):
    vectors = {vector.name: vector.args for vector in OPERATIONS[name].vectors}
    for case, value in WORKED[name].items():
        assert as_doubles(reference_result(OPERATIONS[name], vectors[case])) == pytest.approx(value)


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ([0.3, 0, 0.7], None),
        ([0.3, 1, -0.3], None),
        ([0.3, 1.01, -0.31], "not monotone: m({1}) = 1.01 is above m({0, 1}) = 1"),
        ([0.3, 0.5, 0.21], "not normalised"),
        ([0.31, 0.5, 0.19], "not optimal"),
        ([0.3, 0.7], "2 items, not 3"),
        ([0.3, "0.5", 0.2], "must be a number"),
        ([0.3, float("nan"), 0.2], "NaN"),
        ([1.7e308] * 3, "no fuzzy measure has a coefficient of 1.7e+308"),
        (None, "says that no measure"),
    ],
)
def test_any_optimum_passes_and_nothing_else(reply, words):
    detail = fault_in("least_squares_fit", reply, x=[[1, 0]], y=[0.3], k=2)
    assert words in detail if words else detail is None


@pytest.mark.parametrize("name", ["least_squares_fit", "constrained_fit"])
@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("no monotonicity", "not monotone"),
        ("no normalisation", "not normalised"),
        ("it stops at a loose tolerance", "not optimal"),
    ],
)
def test_generated_cases_catch_each_fault_and_name_it(name, fault, words):
    for seed in (1, 2):
        failure = first_failure(name, edited(name, FIT_FAULTS[fault]), vectors=False, seed=seed)
        assert words in failure.fault.detail


def test_kappalabs_fits_pass(shared):
    for line in (shared / "measure-fitting" / "kappalab.jsonl").read_text().splitlines():
        given = json.loads(line)
        stated = [("score", [i], [j], d, None) for i, j, d in given.get("preferences", ())]
        for quantity in ("shapley", "interaction"):
            stated += [
                (quantity, c[:-2], [], *c[-2:]) for c in given.get(f"{quantity}_between", ())
            ]
        keys = ("quantity", "first", "second", "low", "high")
        args = {key: given.get(key) for key in ("x", "y", "k", "objective")}
        args["constraints"] = [dict(zip(keys, c, strict=True)) for c in stated]
        assert fault_in("constrained_fit", given["kappalab"]["mobius"], **args) is None
