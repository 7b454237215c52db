"""The oracle's verdicts on chapters 9 to 11: right code passes, and wrong code is named."""

import math
import re

import numpy as np
import pytest

from choquet_ref import batch
from choquet_ref.oracle import check_functions
from choquet_ref.oracle.catalogue import OPERATIONS
from tests.conftest import ROOT
from tests.oracle.catalogue import chapters
from tests.oracle.catalogue import textbook as t
from tests.oracle.catalogue.textbook import FIRST, SECOND
from tests.oracle.implementations import correct
from tests.surface import exported

DISCRETE = ("additivity_order", "is_k_additive", "is_submodular", "is_supermodular")


def report(name, function, cases=20, forms=("lists",), **options):
    verdict = check_functions({name: function}, cases=cases, forms=forms, **options)
    return verdict.report["operations"][0]


def failed_flags(found):
    return {flag for failure in found["failures"] for flag in failure["flags"]}


def test_every_clause_has_an_operation_and_a_second_implementation():
    pages = [*ROOT.glob("spec/09-*.md"), *ROOT.glob("spec/1[01]-*.md")]
    clauses = re.findall(r"^## (\d+\.\d+)", "".join(p.read_text("utf-8") for p in pages), re.M)
    assert {operation.clause for operation in chapters(9, 10, 11)} == set(clauses)
    assert set(FIRST) <= {operation.name for operation in chapters(9, 10, 11)}
    assert all(correct(operation.name) for operation in chapters(9, 10, 11))


@pytest.mark.parametrize(("name", "function"), [*FIRST.items(), *SECOND.items()])
def test_a_correct_formula_passes(name, function):
    verdict = check_functions({name: function}, cases=30, forms=["lists"], seed=len(name))
    assert verdict, str(verdict)


@pytest.mark.parametrize("name", [name for name in FIRST if name not in DISCRETE])
def test_a_relative_error_of_1e_minus_9_fails(name):
    def off(*args):
        return np.multiply(FIRST[name](*args), 1 + 1e-9)

    first = OPERATIONS[name].vectors
    ids = [f"{name}/{vector.name}" for vector in first]
    # Listing the failures as known counts them, and spares the time to shrink them.
    assert report(name, off, cases=0, known_failures=ids)["counts"]["known"] >= len(first) / 5


def test_the_batch_path_conforms():
    functions = {name: getattr(batch, name) for name in exported(batch.__name__) if name in FIRST}
    verdict = check_functions(functions, batched={"sugeno": batch.sugeno}, cases=10, strict=True)
    assert verdict, str(verdict)


def test_an_integral_that_may_jump_can_be_batched():
    def rows(x, m, name, axis):
        return [FIRST["cf_integral"](row, m, name) for row in np.moveaxis(x, axis, -1)]

    assert check_functions(
        {}, batched={"cf_integral": rows}, cases=20, forms=["float64"], max_axes=2
    )


def bracketed_lambda(g):
    return min(t.bisected_lambda(g), 1e4)


def open_bracket(g):
    return math.nan if max(g) == 1 < sum(g) else t.bisected_lambda(g)


def on_disjoint_sets(m):
    sets = range(len(m))
    return all(m[a | b] + m[0] <= m[a] + m[b] + 1e-9 for a in sets for b in sets if not a & b)


def widened(x, corners):
    a, b, c, d = corners
    return t.trapezoid(x, [a - 1e-6 * (a == b), b, c, d + 1e-6 * (c == d)])


def raw_memory(x, m):
    """As a C routine would, given only the address of the first value."""
    doubles = np.frombuffer((x if x.base is None else x.base).tobytes().ljust(8 * len(x)), float)
    return t.sugeno(doubles[: len(x)], m)


@pytest.mark.parametrize(
    ("flag", "name", "function"),
    [
        ("root-bracket", "sugeno_lambda", bracketed_lambda),
        ("boundary", "sugeno_lambda", open_bracket),
        ("missed-violation", "is_submodular", on_disjoint_sets),
        ("neutral-element", "drastic_tnorm", lambda x, y: 0),
        ("wrong-formula", "einstein_tconorm", lambda x, y: FIRST["hamacher_tconorm"](x, y, 0)),
        ("boundary", "drastic_tnorm", lambda x, y: y * (x == 1) + x * (y == 1)),
        (
            "zero-over-zero",
            "hamacher_tnorm",
            lambda x, y, p: x * y / (x + y - x * y + p * (1 - x) * (1 - y)),
        ),
        *(("extreme-parameter", f"{name}_tnorm", f) for name, f in t.PRINTED.items()),
        ("absolute-epsilon", "trapezoidal_membership", widened),
    ],
)
def test_each_kind_of_published_fault_has_a_flagged_vector(flag, name, function):
    assert flag in failed_flags(report(name, function, cases=0))


@pytest.mark.parametrize(
    ("form", "vector"),
    [("integers", "integers"), ("float32", "ascending"), ("strided", "ascending")],
)
def test_memory_that_is_misread(form, vector):
    assert report("sugeno", raw_memory, 0, ["float64"])["failures"] == []
    assert report("sugeno", raw_memory, 0, [form], only=[f"sugeno/{vector}"])["failures"]


def test_a_measure_broadcast_along_the_wrong_axis():
    def rows(x, m, axis):
        return np.minimum(np.sort(x, axis), m[:0:-1]).max(axis)

    verdict = check_functions({}, batched={"sugeno_by_size": rows}, cases=0, forms=["float64"])
    failures = verdict.report["operations"][0]["failures"]
    assert {(f["id"][-5:], *f["flags"]) for f in failures} == {("axis0", "axis")}


def quietly(function):
    def with_infinities(*args):
        with np.errstate(all="ignore"):
            return function(*map(np.float64, args))

    return with_infinities


def by_mask(m):
    return [m[a] for a in sorted(range(len(m)), key=int.bit_count)]


@pytest.mark.parametrize(
    ("habit", "name", "function"),
    [
        (
            "subsets-by-size",
            "shapley",
            lambda m: FIRST["shapley"](FIRST["from_cardinality_order"](m)),
        ),
        ("mobius-argument", "orness", lambda a: FIRST["orness"](t.zeta(a))),
        ("mobius-argument", "sugeno", lambda x, a: t.sugeno(x, t.zeta(a))),
        ("largest-set-first", "sugeno_by_size", lambda x, m: max(map(min, sorted(x), m))),
        ("asymmetric-integral", "sipos", t.choquet),
        ("inverse-transform", "mobius", t.zeta),
        ("inverse-transform", "to_cardinality_order", FIRST["from_cardinality_order"]),
        ("sizes-by-mask", "to_cardinality_order", by_mask),
        (
            "sign-of-subset",
            "mobius",
            lambda m: t.zeta([(-1) ** b.bit_count() * v for b, v in enumerate(m)]),
        ),
        ("complement-missing", "dual_measure", lambda m: [1 - v for v in m]),
        ("order-exactly-k", "is_k_additive", lambda m, k: t.order(m) == k),
        ("disjoint-sets-only", "is_submodular", on_disjoint_sets),
        ("opposite-inequality", "is_supermodular", t.submodular),
        ("loose-tolerance", "is_submodular", lambda m: t.submodular(np.multiply(m, 2e-5))),
        ("other-weights", "shapley", FIRST["banzhaf"]),
        (
            "banzhaf-normalised",
            "banzhaf",
            lambda m: [v / (sum(b) or 1) for b in [FIRST["banzhaf"](m)] for v in b],
        ),
        ("andness", "orness", lambda m: 1 - FIRST["orness"](m)),
        ("entropy-normalised", "entropy", lambda m: t.entropy(m) / math.log(t.size(m))),
        ("entropy-in-bits", "entropy", lambda m: t.entropy(m) / math.log(2)),
        ("solver-tolerance", "sugeno_lambda", lambda g: round(t.bisected_lambda(g), 9)),
        ("sorted-positions", "sugeno", lambda x, m: t.sugeno(sorted(x), m)),
        (
            "sugeno-lower-sets",
            "sugeno",
            lambda x, m: max(min(-b, v) for _, b, v in t.steps([-u for u in x], m)),
        ),
        ("cc-for-ct", "ct_integral", FIRST["cc_integral"]),
        ("ct-for-cc", "cc_integral", FIRST["ct_integral"]),
        ("uncapped", "cf_integral", lambda x, m, f: t.integral(x, m, f"cf:{f}", cap=99)),
        (
            "first-term-through-f1",
            "cf1f2_integral",
            lambda x, m, f, g: t.integral(x, m, f"cc:{f},{g}"),
        ),
        ("exact-gaps", "integral_score", lambda *args: t.score(*args, band=0)),
        ("arguments-swapped", "bpc_fusion", lambda x, y: x * x * y),
        ("strict-comparison", "na_fusion", lambda x, y: x if x < y else min(x / 2, y)),
        ("dual-operator", "lukasiewicz_tnorm", FIRST["lukasiewicz_tconorm"]),
        ("no-neutral-element", "drastic_tnorm", lambda x, y: 0),
        ("branches-added", "drastic_tnorm", lambda x, y: y * (x == 1) + x * (y == 1)),
        ("line-on-other-side", "nilpotent_minimum_tnorm", lambda x, y: min(x, y) * (x + y >= 1)),
        ("hamacher-for-einstein", "einstein_tnorm", lambda x, y: t.PRINTED["hamacher"](x, y, 0)),
        ("textbook-formula", "yager_tnorm", quietly(t.PRINTED["yager"])),
        (
            "shoulders",
            "trapezoidal_membership",
            lambda x, c: t.trapezoid(min(max(x, c[0]), c[3]), c),
        ),
        (
            "open-corners",
            "trapezoidal_membership",
            lambda x, c: t.trapezoid(x, c) * (x not in c[::3]),
        ),
        ("pcf-for-cf", "certainty_factor", lambda *args: 2 * FIRST["certainty_factor"](*args) - 1),
    ],
)
def test_a_habit_is_named(habit, name, function):
    assert [found["name"] for found in report(name, function, cases=5)["diagnoses"]] == [habit]


def test_another_order_of_equal_values_can_be_declared():
    def last_first(x, m, f1, f2):
        mirrored = np.reshape(m, [2] * len(x)).T.ravel()
        return FIRST["cf1f2_integral"](x[::-1], mirrored, f1, f2)

    assert "tie" in failed_flags(report("cf1f2_integral", last_first, cases=0))
    assert not report("cf1f2_integral", last_first, conventions=["any-tie-order"])["failures"]
