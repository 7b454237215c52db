"""Completeness: each wrong implementation fails a case that a default check runs."""

from itertools import chain

import numpy as np
import pytest

from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.checking.attempt import attempt
from choquet_ref.oracle.checking.cases import Options, drawn_cases, vector_cases
from choquet_ref.oracle.checking.forms import FORMS
from choquet_ref.oracle.checking.functions import Functions
from choquet_ref.oracle.declaring.kinds import Listed, Real, Record, SubsetTable
from tests.oracle.implementations import (
    correct,
    in_float32,
    wrong_edits,
    wrong_integrals,
)
from tests.oracle.implementations.edits import edited

EDITS = wrong_edits()


def first_failure(name, function, forms=("lists",), vectors=True, **options):
    """The cases of a check in its order, without the shrinking that follows a failure.

    With one form, they are the cases that a command gets too.
    """
    operation, settings = OPERATIONS[name], Options(**options)
    fixed = vector_cases(operation, settings, forms[0]) if vectors else ()
    cases = chain(fixed, drawn_cases(operation, settings, forms))
    with np.errstate(all="ignore"):
        outcomes = (attempt(case, Functions({name: function})) for case in cases)
        return next((outcome for outcome in outcomes if outcome.fault), None)


def real_parts(kind, path=()):
    """The path of field names to each real number, or list of them, in a result."""
    match kind:
        case Real() | SubsetTable():
            yield path
        case Listed(item):
            yield from real_parts(item, path)
        case Record(fields):
            for key, field in fields.items():
                yield from real_parts(field, (*path, key))


def scaled(result, path, factor):
    if isinstance(result, list | np.ndarray):
        return [scaled(item, path, factor) for item in result]
    if path:
        return result | {path[0]: scaled(result[path[0]], path[1:], factor)}
    return float(result) * factor


COMPARED = {name: operation for name, operation in OPERATIONS.items() if not operation.judge}
REAL_PARTS = [(name, path) for name, op in COMPARED.items() for path in real_parts(op.result)]
SINGLE_PARTS = [part for part in REAL_PARTS if not OPERATIONS[part[0]].replays_doubles]


def test_every_operation_has_a_wrong_implementation():
    assert {edit.operation for edit in EDITS} == set(OPERATIONS)


@pytest.mark.parametrize("edit", EDITS, ids=str)
def test_a_fault_is_caught(edit):
    failure = first_failure(edit.operation, edited(edit.operation, (edit.old, edit.new)))
    assert failure
    # An edit that merely broke the code would be caught too, and prove nothing.
    is_value = failure.fault.symptom in ("wrong value", "wrong length", "not finite")
    assert is_value or "ZeroDivisionError" in failure.fault.detail


@pytest.mark.parametrize(("edit", "form", "symptom"), wrong_integrals.CONTAINER_EDITS, ids=str)
def test_a_fault_with_one_kind_of_container_is_caught(edit, form, symptom):
    failure = first_failure(edit.operation, edited(edit.operation, (edit.old, edit.new)), FORMS)
    assert (failure.case.form, failure.fault.symptom) == (form, symptom)


@pytest.mark.parametrize("error", [1e-9, -1e-9])
@pytest.mark.parametrize(("name", "path"), REAL_PARTS, ids="".join)
def test_a_relative_error_of_1e_9_is_caught_by_vectors_and_by_generated_cases(name, path, error):
    def function(*arguments):
        return scaled(correct(name)[0](*arguments), path, 1 + error)

    for failure in (
        first_failure(name, function, cases=0),
        first_failure(name, function, vectors=False),
    ):
        assert failure.fault.symptom == "wrong value"


@pytest.mark.parametrize(("name", "path"), SINGLE_PARTS, ids="".join)
def test_single_precision_catches_a_relative_error_of_1e_3(name, path):
    def function(*arguments):
        return scaled(in_float32(correct(name)[0])(*arguments), path, 1.001)

    assert first_failure(name, function, precision="single").fault.symptom == "wrong value"


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("gene_exponent", "return min(", "return gene if gene <= 1.01 else min("),
        ("short_matching_degree", "], tnorm)", "], tnorm) * (set(antecedent) != {None})"),
        ("regular_coefficients", "a[a < 0].sum()", "0"),
        ("regular_coefficients", "a[a > 0].sum()", "0"),
        ("integral_score", "<= 1e-9 * fired[i]", "<= 1e-9"),
        ("integral_score", 'integral == "ct:lukasiewicz"', "False"),
        (
            "chi_classifier",
            "method, exponents, weights) for",
            "method, exponents[:10] + exponents[:2], weights) for",
        ),
    ],
)
def test_the_vectors_alone_reach_a_branch(name, old, new):
    assert first_failure(name, edited(name, (old, new)), cases=0).fault.symptom == "wrong value"
