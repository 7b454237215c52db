"""Code for one family of measures: its slips are caught, and right code raises no alarm.

`CHOQUET_REF_SEEDS=5 pytest tests/oracle/checking/test_families.py` tries five seeds, not one.
"""

import json
from functools import cache, partial
from xml.etree import ElementTree

import numpy as np
import pytest

from choquet_ref import InputError
from choquet_ref.cli import main
from choquet_ref.oracle import check_functions
from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.checking.attempt import attempt
from choquet_ref.oracle.checking.cases import family_cases
from choquet_ref.oracle.checking.functions import Functions
from choquet_ref.oracle.checking.investigation import investigated
from choquet_ref.oracle.checking.options import Options, covers
from choquet_ref.oracle.declaring import families
from choquet_ref.oracle.declaring.kinds import FUZZY_MEASURE
from choquet_ref.testing import conformance_tests
from tests.oracle.implementations import correct, in_float32, measures, one_family
from tests.oracle.implementations.one_family import PROGRAMS, TESTS, declining
from tests.oracle.tensor_code import SEEDS

SLIPS = [(family, name, f, slip) for family, name, f, slips in PROGRAMS for slip in slips]
INEXACT = (one_family.textbook_choquet, one_family.roughly_solved_choquet)
NARROW = [family for family in TESTS if family != "fuzzy"]
choquet = correct("choquet")[0]


def words(value):
    return value if isinstance(value, str) else ""


@cache
def cases_of(name, family, seed=0, rounds=1):
    drawing = Options(seed=seed), "lists", families.family_named(family), range(rounds)
    return list(family_cases(OPERATIONS[name], *drawing))


def undeclared(family, name, function):
    """It declines the measures outside its family."""
    place = next(i for i, argument in enumerate(OPERATIONS[name].arguments) if argument != "x")
    is_mobius = OPERATIONS[name].arguments[[*OPERATIONS[name].arguments][place]].is_mobius
    return declining(family, function, place, measures.zeta if is_mobius else list)


def checked(name, function, **options):
    with np.errstate(all="ignore"):
        return check_functions({name: function}, **{"forms": ["lists"], **options})


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("family", "name", "function", "slip"), SLIPS, ids=words)
def test_a_slip_is_caught_though_no_family_is_declared(family, name, function, slip, seed):
    """These are the cases that a default check gives such code, as the next test shows."""
    subject = Functions({name: undeclared(family, name, partial(function, slip=slip))})
    rounds = (cases_of(name, family, seed, count) for count in (1, 8))
    with np.errstate(all="ignore"):
        faults = (attempt(case, subject).fault for cases in rounds for case in cases)
        assert next(filter(None, faults)).symptom == "wrong value"


def test_code_that_declines_other_families_gets_more_of_its_own_and_can_run_one_again():
    wrong = undeclared(
        "symmetric", "sugeno", partial(one_family.symmetric_sugeno, slip="ties merged")
    )
    skip = ["*/law-*", "*/generated-*", "*/large-*"]
    (report,) = checked("sugeno", wrong, skip=skip, shrink_requests=0).report["operations"]
    failed = {failure["id"] for failure in report["failures"]}
    assert report["counts"]["passed"] + len(failed) > 8 * 10
    last = max(failed, key=lambda case_id: int(case_id.rpartition("-")[2]))
    assert last in {case.id for case in cases_of("sugeno", "symmetric", rounds=8)[10:]}
    again = checked("sugeno", wrong, only=[last], shrink_requests=0)
    assert again.report["verdict"] == "does not conform"


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("family", "name", "function"), [p[:3] for p in PROGRAMS], ids=words)
def test_right_code_raises_no_alarm(family, name, function, seed):
    verdicts = [checked(name, function, domain=[family], seed=seed, cases=20 * len(SEEDS))]
    # Outside the family's own cases, only the domain makes room for the error of finding λ.
    if len(SEEDS) > 1 and function not in INEXACT:
        verdicts.append(checked(name, undeclared(family, name, function), seed=seed))
    assert all(verdicts), "\n".join(map(str, verdicts))


@pytest.mark.parametrize("name", ["choquet", "shapley"])
def test_each_family_has_cases_that_lie_in_no_narrower_one(name):
    for family in NARROW:
        tables = [case.args["measure"] for case in cases_of(name, family)]
        order = int(family[0]) if family.endswith("-additive") else 1
        is_narrower = partial(one_family.is_of_order, order - 1 or int(family != "additive"))
        own = [m for m in tables if TESTS[family](m) and not is_narrower(m)]
        assert len(own) >= 3, family
        assert max(map(len, own)) == 2**8


def test_every_operation_with_a_table_or_listed_subsets_has_family_cases():
    drawing = Options(), "", families.SYMMETRIC, range(1)
    taking = {n for n, op in OPERATIONS.items() if next(family_cases(op, *drawing), None)}
    named = {n for n, op in OPERATIONS.items() if {"measure", "subsets"} & op.arguments.keys()}
    assert named - taking == {"choquet_by_size", "sugeno_by_size"}  # symmetric as they are
    assert {"zeta", "mobius_choquet"} <= taking


@pytest.mark.parametrize("family", TESTS)
def test_values_laws_and_batches_keep_to_the_family(family):
    seen = []

    def noting(x, measure):
        seen.append(measure)
        return correct("signed_choquet")[0](x, measure)

    def rows(x, measure, axis):
        return np.apply_along_axis(noting, axis, x, measure)

    options = {"domain": [family], "cases": 10, "forms": ["lists"]}
    verdict = check_functions({"signed_choquet": noting}, batched={"choquet": rows}, **options)
    assert verdict
    assert verdict.report["operations"][0]["moved"]
    assert all(map(one_family.follows_its_densities if family == "lambda" else TESTS[family], seen))


def test_a_failure_shrinks_to_few_elements_and_round_numbers_inside_its_family():
    wrong = partial(one_family.two_additive_choquet, slip="pair order")
    case = cases_of("choquet", "2-additive")[7]
    subject = Functions({"choquet": undeclared("2-additive", "choquet", wrong)})
    _, (defect,) = investigated([attempt(case, subject)], [case], subject, Options())
    table = defect.failures[0].smallest.case.args["measure"]
    assert len(table) == 16  # the two orders of pairs agree on three elements
    assert TESTS["2-additive"](table)
    assert all(value * 64 % 1 == 0 for value in table)


@pytest.mark.parametrize("name", ["zeta", "mobius_choquet", "sparse_choquet", "sparse_table"])
def test_a_family_is_one_of_measures_however_they_are_written(name):
    orders = []

    def function(*values):
        args = dict(zip(OPERATIONS[name].arguments, values, strict=True))
        sizes = [a.bit_count() for a, value in enumerate(args["coefficients"]) if value]
        orders.append(max(map(len, args["subsets"])) if "subsets" in args else max([0, *sizes]))
        return correct(name)[0](*values)

    assert checked(name, function, domain=["2-additive"], cases=20)
    assert max(orders) == 2


def test_a_family_holds_in_single_precision_and_with_fuzzy():
    narrow = in_float32(one_family.two_additive_shapley)
    assert checked("shapley", narrow, domain=["2-additive"], precision="single", cases=20)

    def both(measure):
        return one_family.fuzzy_shapley(measure) if TESTS["2-additive"](measure) else None

    assert checked("shapley", both, domain=["fuzzy", "shapley: 2-additive"], cases=20)


@pytest.mark.parametrize(
    ("name", "function", "family"),
    [
        ("shapley", one_family.fuzzy_shapley, "fuzzy"),
        ("mobius", lambda measure: measures.mobius([0, *measure[1:]]), "signed"),
        ("shapley", one_family.two_additive_shapley, "2-additive"),
    ],
)
def test_a_report_names_the_family_to_declare(name, function, family):
    options = {"skip": ["*/large-*", "*/law-*", "*/*-1[0-2]"], "cases": 50}
    verdict = checked(name, function, shrink_requests=60, **options)
    assert f"declare --domain {family}." in " ".join(str(verdict).split())
    assert checked(name, function, domain=[family], cases=20)


def test_code_that_is_wrong_within_its_family_is_not_told_to_declare_another():
    def ignores_the_pairs(measure):
        return [measure[1 << i] for i in range(len(measure).bit_length() - 1)]

    verdict = checked("shapley", ignores_the_pairs, domain=["2-additive"], shrink_requests=60)
    assert not verdict
    assert "declare" not in str(verdict)


def test_a_convention_is_recognised_under_a_family():
    def of_coefficients(x, coefficients):
        return one_family.two_additive_choquet(x, measures.zeta(coefficients))

    options = {"domain": ["2-additive"], "cases": 10, "skip": ["*/law-*"], "shrink_requests": 200}
    assert "--convention mobius-argument" in str(checked("choquet", of_coefficients, **options))


def test_a_solver_for_lambda_is_the_convention_that_it_is_elsewhere():
    def coarse(x, measure):
        return one_family.lambda_choquet(x, measure) * (1 + 1e-9)

    options = {"domain": ["lambda"], "cases": 10, "shrink_requests": 300}
    assert "--convention solver-tolerance" in str(checked("choquet", coarse, **options))
    assert checked("choquet", coarse, conventions=["solver-tolerance"], **options)


@pytest.mark.parametrize("family", families.NARROW, ids=lambda family: family.name)
def test_directions_span_the_family(family):
    """Each is checked against the count of free parameters, and by a small step along it."""
    case = cases_of("choquet", family.name)[2]
    m, n = np.array(case.args["measure"]), len(case.args["x"])
    ways = np.reshape(families.directions(family, FUZZY_MEASURE, m.tolist()), (-1, len(m)))
    free = {"zero-one": 1, "symmetric": n, "lambda": n + 1}.get(family.name)
    free = free or sum(0 < size <= family.order for size in measures.sizes(n))
    assert (np.linalg.matrix_rank(ways) if len(ways) else 0) == free - 1
    for moved in m + 2**-30 * ways:
        beyond = measures.mobius(moved)[measures.sizes(n) > (family.order or n)]
        assert moved[-1] == 1
        assert np.abs(beyond).max(initial=0) < 1e-14
        assert family.order or family.has(moved.tolist())


def test_conformance_tests_draw_the_laws_inside_the_family(capsys):
    functions = {"choquet": one_family.owa}
    test = conformance_tests(functions, forms=["lists"], domain=["symmetric"], cases=50)
    test(None, "choquet/law-monotone")
    assert capsys.readouterr().out == "10 passed\n"


def test_too_few_cases_are_no_pass_in_any_report(command, tmp_path, capsys):
    words = command("say(unsupported=True) if len(x) > 2 else say(result=right(x, measure))")
    files = {kind: tmp_path / kind for kind in ("json", "junit")}
    flags = ["check", "--only", "choquet", "--cases", "20"]
    status = main([*flags, *(f"--{kind}={path}" for kind, path in files.items()), "--", *words])
    report = json.loads(files["json"].read_text())
    assert (status, report["verdict"]) == (1, "too few cases")
    assert report["operations"][0]["too_few_cases"].startswith("it answered 0 of ")
    assert "Too few cases of choquet were answered. That is not a pass." in capsys.readouterr().out
    (failure,) = ElementTree.parse(files["junit"]).iter("failure")
    assert "Too few cases" in failure.get("message")
    assert main([*flags, "--domain", "n<=2", "--", *words]) == 0


def test_the_command_line_takes_a_family(command):
    words = command("say(result=sum(v * measure[1 << i] for i, v in enumerate(x)))")
    assert main(["check", "--only=choquet", "--cases=20", "--domain=additive", "--", *words]) == 0


@pytest.mark.parametrize(
    ("function", "options", "verdict"),
    [
        (lambda x, y: min(x, y), {"domain": ["x>0.999", "y<0.3"]}, "too few cases"),
        (lambda x, y: min(x, y), {"only": ["minimum_tnorm/generated-1"]}, "conforms"),
        (lambda x, y: min(x, y), {"where": ["x>0.999", "y<0.3"]}, "conforms"),
        (lambda x, y: 2, {"domain": ["x>0.999", "y<0.3"]}, "does not conform"),
    ],
)
def test_a_narrow_look_is_not_too_few_but_a_narrow_claim_is(function, options, verdict):
    assert checked("minimum_tnorm", function, **options).report["verdict"] == verdict


def test_a_released_list_of_known_failures_covers_the_new_cases():
    assert covers("choquet/generated-*", "choquet/family-2-additive-3")


@pytest.mark.parametrize(
    ("domain", "cause"),
    [
        (["2-aditive"], "or one of in-range, one-label-count, additive, zero-one"),
        (["0-additive"], "cannot read the condition"),
        (["2-additive", "symmetric"], "2-additive and symmetric would hold at once"),
        (["minimum_tnorm: fuzzy"], "no operation has arguments"),
    ],
)
def test_a_bad_family_is_refused(domain, cause):
    with pytest.raises(InputError, match=cause):
        checked("choquet", choquet, domain=domain)
