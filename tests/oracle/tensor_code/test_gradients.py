"""Exact gradients against derivations by hand, and what is legal at ties and boundaries."""

import json
import math
import sys

import numpy as np
import pytest

from choquet_ref import InputError, testing
from choquet_ref.cli import main
from choquet_ref.oracle import check_command, check_functions
from choquet_ref.oracle.checking.expectation import expectation
from choquet_ref.oracle.declaring.precision import DOUBLE_PRECISION
from choquet_ref.oracle.gradients.twins import GRADIENTS
from choquet_ref.oracle.server import reply_line
from tests.oracle.tensor_code.wrong_arrays import (
    choquet,
    choquet_gradient,
    lambda_gradient,
    mobius,
    sugeno_lambda,
)

M = [0, 0.25, 0.5, 1]
QUICK = {"cases": 10, "forms": ["float64"], "only": ["*_gradient"], "shrink_requests": 0}


def served(name, **args):
    return json.loads(reply_line(json.dumps({"id": 1, "op": f"{name}_gradient", "args": args})))


@pytest.mark.parametrize(
    ("name", "args", "expected"),
    [
        ("choquet", {"x": [1, 3], "measure": M}, {"x": [0.5, 0.5], "measure": [None, 0, 2, None]}),
        ("choquet", {"x": [0, 0], "measure": M}, {"x": [0.5, 0.5], "measure": [None, 0, 0, None]}),
        (
            "sugeno",
            {"x": [0.125, 0.75], "measure": M},
            {"x": [0, 0], "measure": [None, 0, 1, None]},
        ),
        # With two densities, λ = (1 − a − b) / ab, and ∂λ/∂a = (b − 1) / a²b.
        ("sugeno_lambda", {"densities": [0.25, 0.5]}, {"densities": [-16, -12]}),
        ("sugeno_lambda", {"densities": [0.5, 0.5]}, {"densities": [-4, -4]}),
        ("mobius", {"measure": M, "cotangent": [0, 0, 0, 2]}, {"measure": [2, -2, -2, 2]}),
        ("power_measure", {"n": 2, "q": 2, "cotangent": [0, 1, 0, 0]}, {"q": math.log(0.5) / 4}),
        # Near p = 1, Frank's t-norm is xy − (p − 1)·xy(1 − x)(1 − y) / 2.
        ("frank_tnorm", {"x": 0.5, "y": 0.25, "p": 1}, {"x": 0.25, "y": 0.5, "p": -3 / 128}),
    ],
)
def test_serve_gives_the_gradient_that_is_derived_by_hand(name, args, expected):
    assert served(name, **args)["result"] == expected


@pytest.mark.parametrize(
    ("name", "args", "words"),
    [
        ("gm_fusion", {"x": 0, "y": 0.5}, "infinitely steep"),
        ("drastic_tnorm", {"x": 1, "y": 0.5}, "jumps"),
        ("entropy", {"measure": [0, 0, 1, 1]}, "infinitely steep"),
        ("choquet", {"x": [1e-20], "measure": [0, 1]}, "2^-30"),
        ("choquet", {"x": [1] * 10, "measure": [0] * 1023 + [1]}, "at most 600"),
        ("choquet", {"x": [-1], "measure": [0, 1]}, "negative"),
        ("mobius", {"measure": M}, "cotangent is missing"),
        ("mobius", {"measure": M, "cotangent": [1, 0]}, "cotangent must have 4"),
    ],
)
def test_serve_refuses_with_the_cause(name, args, words):
    assert words in served(name, **args)["error"]


def is_legal(name, args, reply):
    return not expectation(GRADIENTS[f"{name}_gradient"], args, DOUBLE_PRECISION).judge(reply)


THREE = [0, 0.125, 0.25, 0.5, 0.125, 0.375, 0.75, 1]


@pytest.mark.parametrize(
    ("by_x", "verdict"),
    [
        ([0.125, 0.375, 0.5], True),  # the order 0, 1, 2 from the top
        ([0.25, 0.625, 0.125], True),  # the reverse
        ([5 / 24, 22 / 48, 1 / 3], True),  # Shapley's values, the mean of all six
        ([1 / 3, 1 / 3, 1 / 3], False),
        ([0.25, 0.625, 0.5], False),  # each is legal alone
        ([0.125, 0.25, 0.625], False),
        ([0.125, 0.625, 0.25], True),
    ],
)
@pytest.mark.parametrize("level", [0, 0.5])
def test_a_tie_is_judged_jointly(by_x, verdict, level):
    assert is_legal("choquet", {"x": [level] * 3, "measure": THREE}, {"x": by_x}) == verdict


@pytest.mark.parametrize(
    ("slopes", "verdict"),
    [((0, 0), True), ((1, 1), True), ((0.3, 0.3), True), ((1, 0), False), ((1.1, 1.1), False)],
)
def test_a_kink_is_judged_jointly(slopes, verdict):
    reply = dict(zip("xy", slopes, strict=True))
    assert is_legal("lukasiewicz_tnorm", {"x": 0.25, "y": 0.75}, reply) == verdict


def test_fixed_entries_are_free_and_those_on_a_norms_boundary_need_only_be_finite():
    args = {"x": [1, 3], "measure": M}
    assert is_legal("choquet", args, {"x": [0.5, 0.5], "measure": [math.nan, 0, 2, 7]})
    assert is_legal("product_tnorm", {"x": 1, "y": 0.5}, {"x": 0, "y": 1})
    assert not is_legal("product_tnorm", {"x": 1, "y": 0.5}, {"x": 0.5, "y": 0})
    assert not is_legal("product_tnorm", {"x": 1, "y": 0.5}, {"x": math.nan, "y": 1})
    assert is_legal("gm_fusion", {"x": 0, "y": 0}, {"x": math.nan, "y": math.inf})


@pytest.mark.parametrize(
    "reply", [None, 3, [], {"x": [0.5]}, {"x": "ab"}, {"x": [[1], 2]}, {"x": [10**400, 1]}, {}]
)
def test_a_misshapen_gradient_fails(reply):
    assert not is_legal("choquet", {"x": [1, 3], "measure": M}, reply)


def test_gradients_written_by_hand_conform():
    def transposed(measure, cotangent):
        return mobius(np.asarray(cotangent)[::-1])[::-1]

    functions = {"choquet": choquet, "mobius": mobius, "sugeno_lambda": sugeno_lambda}
    own = {"choquet": choquet_gradient, "mobius": transposed, "sugeno_lambda": lambda_gradient}
    verdict = check_functions(functions, gradients=own, **QUICK)
    assert verdict, str(verdict)
    assert len(verdict.report["operations"]) == 3


def test_a_gradient_for_x_alone_passes_only_where_that_is_declared():
    own = {"choquet": lambda x, measure: (choquet_gradient(x, measure)[0], None)}
    assert not check_functions({"choquet": choquet}, gradients=own, **QUICK)
    assert check_functions({"choquet": choquet}, gradients=own, with_respect_to=["x"], **QUICK)


def test_a_gradient_follows_a_convention():
    def by_coefficients(x, a):
        sets = [[i for i in range(len(x)) if s >> i & 1] for s in range(1, len(a))]
        least = [min(s, key=x.__getitem__) for s in sets]
        return np.bincount(least, a[1:], len(x)), [0, *x[least]]

    options = {"gradients": {"choquet": by_coefficients}, **QUICK}
    assert check_functions({"choquet": choquet}, conventions=["mobius-argument"], **options)
    assert not check_functions({"choquet": choquet}, **options)


def test_over_the_protocol(command, capsys):
    serve = [sys.executable, "-m", "choquet_ref", "serve"]
    verdict = check_command(serve, gradients=True, only=["*_gradient"], cases=0)
    assert verdict, str(verdict)
    assert len(verdict.report["operations"]) == len(GRADIENTS)
    assert (
        main(["check", "--gradients", "--only", "choquet", "--cases", "0", "--", *command()]) == 1
    )
    report = capsys.readouterr().out
    assert "it gives the value, but no gradient" in report
    assert "--gradients --" in report


def test_the_suite_takes_gradients():
    own = {"choquet": lambda x, measure: [-g for g in choquet_gradient(x, measure)]}
    test = testing.conformance_tests({"choquet": choquet}, gradients=own, **QUICK)
    with pytest.raises(pytest.fail.Exception, match="Is a sign lost"):
        test("choquet_gradient")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"gradients": "auto"}, "needs a form of tensors"),
        ({"gradients": "torch"}, 'must be "auto" or a dict'),
        ({"gradients": {"choquet": 1}}, "not a function"),
        ({"gradients": {"sugeno": min}}, "no entry in functions"),
        ({"gradients": {"is_additive": min}}, "has no gradient"),
        ({"gradients": {"choquet": min}, "with_respect_to": ["m"]}, "with_respect_to must be"),
        ({"gradients": {"choquet": min}, "with_respect_to": ["p"]}, "such a gradient"),
        ({"max_axes": 5}, "max_axes"),
    ],
)
def test_bad_options(options, words):
    with pytest.raises(InputError, match=words):
        check_functions({"choquet": choquet}, **options)
