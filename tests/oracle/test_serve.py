import json
import subprocess
import sys
from copy import deepcopy

import pytest

from choquet_ref.oracle import check_command
from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.checking.cases import drawn_cases
from choquet_ref.oracle.checking.options import Options
from choquet_ref.oracle.server import MAX_REQUEST_BYTES, reply_line

SERVE = [sys.executable, "-m", "choquet_ref", "serve"]
GOOD = b'{"id": "a", "op": "choquet", "args": {"x": [0.2, 0.6], "measure": [0, 0.3, 0.5, 1]}}'


def test_it_conforms_in_every_operation():
    verdict = check_command(SERVE, cases=5, strict=True, timeout=60)
    assert verdict, str(verdict)
    assert all(operation["counts"]["passed"] for operation in verdict.report["operations"])


def test_it_goes_on_after_bad_requests():
    bad = {
        b"hello": "cannot read",
        b"\xff": "cannot read",
        b"[1]": "not a JSON object",
        b"[" * 100_000: "cannot read",
        b"1" * (MAX_REQUEST_BYTES + 10): "bytes long",
        b'{"id": 1}': '"op"',
        b'{"id": 1, "op": "choquet"}': '"args"',
        GOOD.replace(b'"x"', b'"y"'): "x is missing",
        GOOD.replace(b"0.2", b"NaN"): "x[0] must be a finite number",
        GOOD.replace(b"0.2", b"-1"): "must not be negative",
    }
    lines = b"\n".join([*bad, b"", b'{"id": 2, "op": "later", "args": {}}', GOOD + b"\r"])
    done = subprocess.run(SERVE, input=lines, capture_output=True, check=True)
    *errors, unknown, last = map(json.loads, done.stdout.splitlines())
    for reply, words in zip(errors, bad.values(), strict=True):
        assert words in reply["error"]
    assert (unknown, last) == ({"id": 2, "unsupported": True}, {"id": "a", "result": 0.4})
    assert done.stderr == b""


def places(value, path=()):
    """Each argument, and the first item of each list within it."""
    first = range(len(value))[:1] if isinstance(value, list) else ()
    for key in value if isinstance(value, dict) else first:
        yield (*path, key)
        yield from places(value[key], (*path, key))


@pytest.mark.parametrize("name", OPERATIONS)
def test_no_odd_argument_brings_it_down(name):
    valid = dict(OPERATIONS[name].vectors[0].args)
    for *path, key in places(valid):
        for odd in (None, [], "text", -1, 0, 1e308, 5e-324, 10**12, [[]], {}):
            place = args = deepcopy(valid)
            for step in path:
                place = place[step]
            place[key] = odd
            reply = reply_line(json.dumps({"id": 1, "op": name, "args": args}))
            assert json.loads(reply, parse_constant=pytest.fail).keys() & {"result", "error"}


@pytest.mark.parametrize(("antecedent", "degree"), [([0, None], 0.5), ([None, None], 1)])
def test_a_rule_may_leave_an_attribute_out(antecedent, degree):
    """On [0, 4] with three labels, 1 is halfway between the first two peaks."""
    scene = {"example": [1, 2.5], "partitions": [{"low": 0, "high": 4, "labels": 3}] * 2}
    rules = [{"antecedent": antecedent, "consequent": 1, "weight": 0.5}]
    reasoning = {"rules": rules, "method": "max", "exponents": [1, 1]}
    for name, args, result in (
        ("matching_degree", {"antecedent": antecedent}, degree),
        ("class_scores", reasoning, [0, degree / 2]),
        ("classify", reasoning, 1),
    ):
        request = json.dumps({"id": 1, "op": name, "args": scene | args})
        assert json.loads(reply_line(request)) == {"id": 1, "result": result}


def test_null_labels_are_served_everywhere_and_sent_only_to_the_operation_for_short_rules():
    shared = {"example": [1, 2.5], "partitions": [{"low": 0, "high": 4, "labels": 3}] * 2}
    rules = [{"antecedent": [0, None], "consequent": 1, "weight": 0.5}]
    reasoning = {"rules": rules, "method": "max", "exponents": [1, 1]}
    for name, args, result in (
        ("matching_degree", {"antecedent": [0, None]}, 0.5),
        ("short_matching_degree", {"antecedent": [0, None]}, 0.5),
        ("class_scores", reasoning, [0, 0.25]),
        ("classify", reasoning, 1),
    ):
        request = json.dumps({"id": 1, "op": name, "args": shared | args})
        assert json.loads(reply_line(request))["result"] == result
        cases = drawn_cases(OPERATIONS[name], Options(cases=20), ["lists"])
        assert any("null" in json.dumps(case.args) for case in cases) == name.startswith("short")
