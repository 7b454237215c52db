"""A survey finds the laws that are known by other means."""

import json
import math
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from choquet_ref import (
    InputError,
    batch,
    choquet,
    choquet_like,
    is_fuzzy_measure,
    mobius,
    mobius_choquet,
    named_integral,
    product_tnorm,
    sipos,
)
from choquet_ref.cli import main
from choquet_ref.oracle.surveying.surveyor import survey, survey_tnorm
from tests.oracle.surveying import known

SQUARED = choquet_like(lambda previous, value, m: (value - previous) ** 2 * m)
FEW = {"cases": 40, "elements": [1, 2, 3]}


def is_comonotone(x, y):
    pairs = list(zip(x, y, strict=True))
    return all((a - c) * (b - d) >= 0 for a, b in pairs for c, d in pairs)


def breaks(law, calls):
    """Whether calls of an integral contradict a law, from its textbook statement."""
    (x, m, v), (y, other, w) = ((*call.arguments, call.value) for call in (calls[0], calls[-1]))
    gaps = {b - a for a, b in zip(x, y, strict=True)}
    if law == "tie-order":
        return x == y and len(set(x)) < len(x) and sorted(m) == sorted(other) and v != w
    assert m == other
    if law == "comonotone-additive":
        z, u = calls[1].arguments[0], calls[1].value
        is_sum = list(x) == [a + b for a, b in zip(y, z, strict=True)]
        return is_sum and is_comonotone(y, z) and v != u + w
    return {
        "boundary": lambda: (set(x), set(y)) == ({0}, {1}) and (v, w) != (0, 1),
        "monotone": lambda: min(gaps) >= 0 and w < v,
        "directionally-monotone": lambda: len(gaps) == 1 and min(gaps) > 0 and w < v,
        "idempotent": lambda: len(set(x)) == 1 and v != x[0],
        "averaging": lambda: not min(x) <= v <= max(x),
        "homogeneous": lambda: list(x) == [(c := max(x) / max(y)) * b for b in y] and v != c * w,
        "translation": lambda: len(gaps) == 1 and w - v not in gaps,
    }[law]()


@pytest.mark.parametrize(("column", "name"), known.COLUMNS.items())
def test_the_table_of_chapter_10(column, name):
    found = survey(name, cases=150, elements=[2, 3])
    assert known.in_table(found.refuted) == known.laws_denied(column)
    assert not found.errors and min(found.not_refuted.values()) > 100
    integral = sipos if name == "sipos" else named_integral(name)
    for law, counterexample in found.refuted.items():
        assert counterexample.is_exact and breaks(law, counterexample.calls), law
        for call in counterexample.calls:
            assert is_fuzzy_measure(call.arguments[1]) and integral(*call.arguments) == call.value


def test_shrinking_stops_at_one_element():
    (call,) = survey(SQUARED, cases=50).refuted["averaging"].calls
    assert len(call.arguments[0]) == 1


def test_a_counterexample_has_the_fewest_elements():
    """With one element the squared gap is x², which is monotone but not idempotent."""
    found = survey(SQUARED, cases=100, elements=[1, 2])
    sizes = {law: len(c.calls[0].arguments[0]) for law, c in found.refuted.items()}
    assert sizes == {"monotone": 2, **dict.fromkeys(known.BENT, 1)}
    assert all(breaks(law, c.calls) for law, c in found.refuted.items())
    (call,) = found.refuted["idempotent"].calls
    tenths = int(10 * call.arguments[0][0])
    assert str(call) == f"f([0.{tenths}], [0, 1]) = 0.{tenths**2:02}"
    assert "not refuted in" in str(found) and "prove" not in str(found)
    assert survey(SQUARED, cases=100, elements=[1, 2]) == found


@pytest.mark.parametrize("name", known.RIGHT_BUT_ROUNDING)
def test_rounding_refutes_no_law(name):
    found = survey(known.RIGHT_BUT_ROUNDING[name], cases=36, elements=[2, 5])
    assert not found.refuted and not found.errors and 0 < found.tolerance <= 1e-4


@pytest.mark.parametrize("name", known.BY_HAND)
def test_laws_worked_by_hand(name):
    function, broken = known.BY_HAND[name]
    found = survey(function, cases=24, elements=[2, 7] if "wrong from" in name else [2])
    assert set(found.refuted) == broken
    rounds = name in ("bent by 1e-12 in floats", "quadratic", "exponential")
    assert all(c.is_exact != rounds for c in found.refuted.values())
    assert ("floats, not exactly" in str(found)) == rounds


def test_a_law_that_implies_a_refuted_one_is_refuted():
    """Only equal values just below 1 show the fault. A constant is often that, and x seldom."""

    def function(x, measure):
        return choquet(x, measure) * (not 0.999 < min(x) == max(x) < 1)

    found = survey(function, cases=80, elements=[4])
    assert {"idempotent", "averaging"} <= set(found.refuted)


def test_a_small_fall_within_a_rise_is_found():
    """A step of over a millionth that crosses the jump still rises."""

    def jump(value):
        return value - Fraction(1, 10**6) * (value > Fraction(3, 7))

    found = survey(lambda x, m: jump(sum(x) / len(x)), cases=200, elements=[2]).refuted
    assert all(breaks(law, found[law].calls) for law in ("monotone", "directionally-monotone"))
    assert "monotone" in survey_tnorm(lambda x, y: jump(x * y), cases=500).refuted


def sorts_in_place(x, measure):
    value = choquet(x, measure)
    x.sort()
    return value


@pytest.mark.parametrize(
    ("function", "is_exact"),
    [
        (sorts_in_place, True),
        (lambda x, m: mobius_choquet(x, mobius(m)), True),
        (lambda x, m: choquet(x, [m[a] for a in range(len(m))]), True),
        (lambda x, m: choquet(x, lambda a: m[a]), True),
        (lambda x, m: choquet(x, lambda a: m(np.array([*a], int))), True),
        (lambda x, m: choquet(x[np.arange(len(x))], m), True),
        (lambda x, m: choquet(x, m.copy()), True),
        (lambda x, m: choquet(x, m.ravel()), True),
        (lambda x, m: batch.choquet(x[None], m), False),
        (lambda x, m: choquet(np.sqrt(x * x), m), False),
    ],
)
def test_any_way_of_taking_the_arguments(function, is_exact):
    found = survey(function, cases=12, elements=[3])
    assert not found.refuted and not found.errors and min(found.not_refuted.values()) > 0
    assert (found.tolerance == 0) == is_exact


def test_a_failure_is_reported_with_its_smallest_input():
    def fragile(x, measure):
        return math.nan if len(x) > 2 else choquet(x, measure) * max(x) / max(x)

    found = survey(fragile, **FEW)
    division, nan = found.errors
    assert division.arguments == ((0,), (0, 1)) and "ZeroDivisionError" in division.error
    assert len(nan.arguments[0]) == 3 and {*nan.arguments[0]} <= {0, 1}
    assert "gave nan" in nan.error
    assert not found.refuted and found.findings["boundary"].verdict.startswith("not tested")
    assert str(division) in str(found)


@pytest.mark.parametrize(
    ("function", "options", "cause"),
    [
        (product_tnorm, FEW, "must take x and a measure"),
        (lambda x, m: None, FEW, r"f\(\[[01]\], \[0, 1\]\) gave None"),
        (lambda x, m: sys.exit(3), FEW, "SystemExit"),
        (lambda x, m: 10**400, FEW, "too large"),
        (3, {}, "must be a function"),
        ("chocket", {}, "integral must be one of"),
        (choquet, {"cases": 0}, "cases must be"),
        (choquet, {"seed": -1}, "seed must be"),
        (choquet, {"elements": [13]}, "from 1 to 12"),
        (choquet, {"elements": 3}, "a list of lengths"),
        (choquet, {"elements": []}, "must not be empty"),
    ],
)
def test_refusals(function, options, cause):
    with pytest.raises(InputError, match=cause):
        survey(function, **options)


@pytest.mark.parametrize("tnorm", ["drastic", "yager:0.5", *known.ROUNDING_TNORMS])
def test_no_axiom_of_a_tnorm_is_refuted(tnorm):
    found = survey_tnorm(known.ROUNDING_TNORMS.get(tnorm, tnorm), cases=120)
    assert not found.refuted and not found.errors and min(found.not_refuted.values()) > 10


@pytest.mark.parametrize("name", known.NOT_TNORMS)
def test_each_broken_axiom_is_refuted(name):
    function, broken = known.NOT_TNORMS[name]
    assert set(survey_tnorm(function, cases=120).refuted) == broken


def test_the_command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("surveyed.py").write_text(
        "print('chatter')\n"
        "def half(x, measure): return max(x) / 2\n"
        "def ratio(x, y):\n"
        "    if x == 0: raise ValueError('\\x1b[2J')\n"
        "    return y\n"
    )
    assert main(["survey", "surveyed:half", "--cases", "20", "--elements", "2", "--json"]) == 0
    laws = json.loads(capsys.readouterr().out)["laws"]
    assert laws["monotone"]["counterexample"] is None and laws["monotone"]["cases"] > 10
    assert laws["boundary"]["counterexample"]["calls"][-1]["value"] == 0.5

    assert main(["survey", "surveyed:ratio", "--tnorm", "--cases", "20", "--json", "r.json"]) == 1
    assert ") raised ValueError: \\x1b[2J" in capsys.readouterr().out
    assert json.loads(Path("r.json").read_text())["errors"][0]["arguments"][0] == 0

    assert main(["survey", "hamacher:0", "--cases", "20"]) == 0
    assert "associative  not refuted in" in capsys.readouterr().out
    assert main(["survey", "product", "--signed"]) == main(["survey", "surveyed:absent"]) == 2
