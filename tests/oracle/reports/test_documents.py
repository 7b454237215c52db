"""Reports are whole and well formed whatever the replies, and version 1 keeps its meaning."""

import json
import sys
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pytest

from choquet_ref.oracle import check_functions
from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.checking.checker import check
from choquet_ref.oracle.checking.expectation import reference_result
from choquet_ref.oracle.checking.functions import Functions
from choquet_ref.oracle.checking.options import Options
from choquet_ref.oracle.checking.selection import plans
from choquet_ref.oracle.reports.documents import json_text, report_document, report_junit
from choquet_ref.oracle.reports.text import abridged, report_text
from tests.oracle.implementations import correct


class Unreadable:
    def __getattr__(self, name):
        raise RuntimeError

    def __repr__(self):
        raise RuntimeError


ENDLESS = []
ENDLESS.append(ENDLESS)
EXTREMES = {
    "the least double": -sys.float_info.max,
    "NaN": float("nan"),
    "an integer of 400 digits": 10**400,
    "an integer of 5,000 digits": -(10**5000),
    "a huge fraction": Fraction(10**400, 3),
    "a huge decimal": Decimal("1e999999999"),
    "a complex number": 1j,
    "control characters": "\ud800\x00\x1b[2J",
    "keys that are not text": {(1, 2): 3},
    "a list that holds itself": ENDLESS,
    "an unreadable object": Unreadable(),
    "a matrix": np.ones((2, 2)),
}


def written(name, function, operation=None, **options):
    """The text, the JSON and the JUnit of a check, each as a reader gets it."""
    settings = Options(**{"cases": 1, "shrink_requests": 0, **options})
    planned = plans([operation or OPERATIONS[name]], settings)
    report = check(Functions({name: function}), planned, settings, ["lists"])
    return (
        report_text(report, str).encode().decode(),
        json.loads(json_text(report_document(report, str))),
        ElementTree.fromstring(report_junit(report, str).encode()),
    )


def filled(shape, value):
    if isinstance(shape, dict):
        return {key: filled(item, value) for key, item in shape.items()}
    return [filled(item, value) for item in shape] if isinstance(shape, list) else value


def assert_reported(name, value):
    """`value` stands for each number of a reply that has the right shape for the first vector."""
    first = OPERATIONS[name].vectors[:1]
    operation = replace(OPERATIONS[name], fixed_cases=lambda _: first, habits=())
    reply = filled(reference_result(operation, operation.vectors[0].args), value)
    text, report, junit = written(name, lambda *_: reply, operation)
    assert report["verdict"] == "does not conform"
    assert int(junit.get("failures")) > 1
    assert len(text) < 10_000
    assert "\x1b" not in text


@pytest.mark.parametrize("name", OPERATIONS)
def test_the_greatest_double_does_not_conform(name):
    assert_reported(name, sys.float_info.max)


@pytest.mark.parametrize("value", EXTREMES.values(), ids=list(EXTREMES))
def test_no_reply_breaks_the_checker(value):
    for name in ("product_tnorm", "classify", "uniforms", "holm"):
        assert_reported(name, value)


def test_a_function_that_exits_does_not_end_the_check():
    text, _, _ = written("product_tnorm", lambda x, y: sys.exit(0))
    assert "SystemExit" in text


def test_a_long_reply_is_not_kept():
    _, report, _ = written("holm", lambda p: [0.5] * 50_000, only=["holm/generated-1"])
    assert len(json.dumps(report)) < 5000


def test_a_long_input_shows_every_argument():
    text = abridged({"examples": [[0.123456789] * 30] * 300, "tnorm": "minimum"})
    assert len(text) <= 600
    assert text.endswith('... 300 in all], "tnorm": "minimum"}')


def test_junit_has_what_junit_10_requires_and_nothing_that_it_forbids():
    options = {"domain": ["x<1"], "conventions": ["lower-median"], "skip": ["*/law-*"]}
    _, report, root = written("product_tnorm", min, **options)
    assert set(root.attrib) == {"name", "tests", "failures", "errors"}
    for suite in root:
        assert set(suite.attrib) == {"name", "tests", "failures", "errors", "skipped"}
        assert {child.tag for child in suite} <= {"properties", "testcase", "system-out"}
    suite, (operation,) = root[0], report["operations"]
    left_out = operation["left_out"]["domain x<1"]
    assert [skipped.text for skipped in suite.iter("skipped")] == [
        "left out by domain x<1"
    ] * left_out
    assert {p.get("name"): p.get("value") for p in suite.iter("property")} == {
        "cases left out by domain x<1": str(left_out),
        "cases left out by only or skip": "4",
        "conventions without effect": "lower-median",
    }
    assert suite.get("failures") == str(operation["counts"]["failed"])


RELEASED = """{"format": "choquet-ref report", "version": 1, "settings": {"seed": 0, "cases": 0,
"precision": "double", "strict": false, "conventions": [], "skip": [], "known_failures": []},
"verdict": "does not conform", "stopped": null, "stale_known_failures": [], "operations":
[{"operation": "median_position", "clause": "1.8", "counts": {"passed": 0, "acceptable": 0,
"failed": 1, "known": 0, "unsupported": 0, "skipped": 0}, "finished": true, "diagnoses": [{"name":
"lower-median", "kind": "convention", "description":
"of an even number of values, it takes the lower median", "complete": true}], "failures": [{"id":
"median_position/even", "comment": "The upper of the two middle ones.", "flags": ["order"], "form":
"lists", "symptom": "wrong value", "detail": "the result is 1, not 2", "input": {"n": 2},
"expected": 2, "tolerance": 0, "acceptable": [], "actual": 1, "earlier_calls": [], "shrunk": true,
"after": null, "rerun": "with only=['median_position/even'], seed=0"}]}]}"""


def with_keys_of(old, new):
    if isinstance(old, dict):
        return {key: with_keys_of(value, new[key]) for key, value in old.items()}
    if isinstance(old, list):
        return [with_keys_of(*pair) for pair in zip(old, new, strict=True)]
    return new


def test_a_report_has_every_field_of_the_first_release():
    functions = {"median_position": lambda n: (n + 1) // 2}
    verdict = check_functions(functions, forms=["lists"], cases=0, only=["median_position/even"])
    released = json.loads(RELEASED)
    assert with_keys_of(released, verdict.report) == released


def test_a_released_list_of_known_failures_still_covers_every_seeded_input():
    def wrong_when_long(p_values):
        return correct("holm")[0](p_values)[:12]

    options = {"forms": ["lists"], "cases": 50, "only": ["holm/large-*-13-*"], "shrink_requests": 0}
    for entry, status in (("holm/generated-*", "known"), ("holm/generated-1", "failed")):
        verdict = check_functions({"holm": wrong_when_long}, known_failures=[entry], **options)
        counts = verdict.report["operations"][0]["counts"]
        assert counts[status] == sum(counts.values()) > 0
