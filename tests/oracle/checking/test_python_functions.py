"""Faults that only a Python function can have, and the suite for users' own CI."""

import re
import subprocess
import sys
from fractions import Fraction
from unittest import SkipTest

import numpy as np
import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st

from choquet_ref import InputError, is_additive, is_fuzzy_measure, is_signed_measure, testing
from choquet_ref.oracle import check_functions


def integral(x, measure):
    order = np.argsort(x)[::-1]
    values = np.asarray(x, dtype=float)[order]
    return values @ np.diff(np.asarray(measure, dtype=float)[np.cumsum(1 << order)], prepend=0)


def rows(matrix, measure, axis):
    return np.apply_along_axis(integral, axis, np.asarray(matrix), measure)


def in_the_type_of_x(x, measure):
    return np.asarray(x).dtype.type(integral(x, measure))


def reading_raw_memory(x, measure):
    if isinstance(x, np.ndarray):
        x = np.lib.stride_tricks.as_strided(x, strides=(x.itemsize,))
    return integral(x, measure)


def only_doubles(x, measure):
    return 0.0 if np.asarray(x).dtype == np.float32 else integral(x, measure)


def zeroing_x(x, measure):
    result = integral(x, measure)
    x[0] = 0
    return result


def failures(verdict):
    return [failure for op in verdict.report["operations"] for failure in op["failures"]]


def test_a_right_function_passes_in_every_form():
    verdict = check_functions({"choquet": integral}, batched={"choquet": rows}, cases=20)
    assert verdict, str(verdict)
    assert "choquet_rows" in str(verdict)


@pytest.mark.parametrize(
    ("function", "form"),
    [
        (in_the_type_of_x, "integers"),
        (reading_raw_memory, "strided"),
        (only_doubles, "float32"),
        (lambda x, measure: integral(x.copy(), measure) * x.ndim, "lists"),
    ],
)
def test_a_fault_with_one_container(function, form):
    verdict = check_functions({"choquet": function}, cases=5)
    assert {failure["form"] for failure in failures(verdict)} == {form}


def test_a_mutated_argument():
    verdict = check_functions({"choquet": zeroing_x}, cases=0)
    assert {failure["symptom"] for failure in failures(verdict)} == {"changed argument"}


def test_a_wrong_axis():
    verdict = check_functions({}, batched={"choquet": lambda x, m, axis: rows(x, m, 1)}, cases=0)
    assert {failure["input"]["axis"] for failure in failures(verdict)} == {0}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"functions": {"choqet": integral}}, "did you mean choquet"),
        ({"functions": integral}, "must be a dict"),
        ({"functions": {"choquet": 1}}, "not a function"),
        ({"functions": {}, "batched": {"mobius": rows}}, "cannot be batched"),
        ({"functions": {"choquet": integral}, "forms": ["sets"]}, "a form must be"),
        ({"functions": {"choquet": integral}, "only": "choquet"}, "not one string"),
        ({"functions": {"choquet": integral}, "sede": 1}, "no option 'sede'"),
    ],
)
@pytest.mark.parametrize("entry", [check_functions, testing.conformance_tests])
def test_bad_arguments(entry, arguments, words):
    with pytest.raises(InputError, match=words):
        entry(**arguments)


def test_the_suite_in_a_users_file(tmp_path):
    (tmp_path / "test_mine.py").write_text(
        "from choquet_ref.testing import conformance_tests\n"
        "test_mine = conformance_tests(\n"
        "    {'minimum_tnorm': min, 'product_tnorm': lambda x, y: x * y * y}, cases=20)\n"
        "def absent(x, y): raise NotImplementedError\n"
        "class TestMine:\n"
        "    test_inside = conformance_tests(\n"
        "        {'minimum_tnorm': min, 'maximum_tconorm': absent, 'median_position': abs},\n"
        "        cases=5, where=['x<=1'])\n"
    )
    command = [sys.executable, "-m", "pytest", "-v", "-p", "no:cacheprovider"]
    out = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "test_mine[minimum_tnorm] PASSED" in out
    assert "test_mine[minimum_tnorm/law-commutative] PASSED" in out
    assert "test_mine[product_tnorm] FAILED" in out
    assert "test_mine[product_tnorm/law-commutative] FAILED" in out
    assert "test_mine[product_tnorm/law-increasing] PASSED" in out
    assert "test_inside[minimum_tnorm] PASSED" in out
    assert "test_inside[median_position] SKIPPED" in out
    assert "test_inside[maximum_tconorm] FAILED" in out
    assert len(re.findall(r"test_inside\[maximum_tconorm/law-\S+ SKIPPED", out)) == 4


def test_the_suite_keeps_to_a_domain_and_to_the_limit_on_shrinking():
    asked = []

    def wrong(x, y):
        asked.append(x)
        return x * y + x

    options = {"domain": ["x<=0.5"], "shrink_requests": 0}
    test = testing.conformance_tests({"product_tnorm": wrong}, **options)
    for name in ("product_tnorm", "product_tnorm/law-commutative"):
        with pytest.raises(pytest.fail.Exception) as failure:
            test(name)
        assert "shrunk" not in str(failure.value)
    assert max(asked) <= 0.5


def test_an_unsupported_law_is_skipped():
    def absent(x, measure):
        raise NotImplementedError

    with pytest.raises(SkipTest, match="does not support"):
        testing.assert_law("choquet/idempotent", absent, {"c": 0.5, "measure": [0, 1]})


def test_a_broken_law_shows_the_two_values_and_expects_neither():
    args = {"x": [0.25], "y": [0.5], "measure": [0, 1]}
    with pytest.raises(AssertionError) as failure:
        testing.assert_law("choquet/monotone", lambda x, measure: 1 - x[0] / 2, args)
    text = str(failure.value)
    assert "0.875 should be at most 0.75" in text
    assert re.findall(r"gives +(\S+)", text) == ["0.875", "0.75"]
    assert "expected" not in text


def test_a_law_tells_rounding_from_exactness():
    args = {"c": 0.1, "measure": [0, 0.3, 0.5, 1]}

    def rounded(x, measure):
        return float(x[0]) * (1 + 2**-52)

    testing.assert_law("choquet/idempotent", rounded, args)
    with pytest.raises(AssertionError, match=r"should equal 0\.1"):
        testing.assert_law("choquet/idempotent", rounded, args, exact=True)


@given(st.integers(1, 7), st.data())
def test_strategies_give_valid_exact_values(n, data):
    table = data.draw(testing.fuzzy_measures(n, exact=True))
    assert is_fuzzy_measure(table)
    assert [type(value) for value in table] == [Fraction] * 2**n
    assert sum(data.draw(testing.weights(n, exact=True))) == 1
    assert all(0 <= value <= 1 for value in data.draw(testing.degrees(n)))
    assert is_signed_measure(data.draw(testing.signed_measures(min(n, 4))))


def test_strategies_reach_general_values():
    seeded = settings(max_examples=500, phases=["generate"])
    assert find(testing.fuzzy_measures(3), lambda m: not is_additive(m), settings=seeded)
    assert find(testing.reals(2), lambda x: -1 < x[0] < -0.1, settings=seeded)
    args = find(testing.arguments("choquet"), lambda a: len(a["x"]) == 4, settings=seeded)
    assert (list(args), len(args["measure"])) == (["x", "measure"], 16)
