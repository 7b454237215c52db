"""One verdict at every seed for an integral's variants, and conventions that apply to them all."""

from fractions import Fraction

import pytest

from choquet_ref import chi_rules, class_scores, method_aggregation
from choquet_ref.oracle import check_functions
from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.catalogue.rules.matching import TNORMS
from choquet_ref.oracle.checking.attempt import attempt
from choquet_ref.oracle.checking.cases import Case, Options, drawn_cases
from choquet_ref.oracle.checking.expectation import expectation
from choquet_ref.oracle.checking.functions import Functions
from choquet_ref.oracle.declaring.kinds import decoded_fields
from choquet_ref.oracle.declaring.precision import DOUBLE_PRECISION
from tests.oracle.implementations.edits import edited

UNCAPPED = ("min(1, terms[0][1] +", "min(9, terms[0][1] +"), ("min(1, sum(f(", "min(9, sum(f(")
BARE_CF = (
    "f(b - a, m) for a, b, m in reversed(terms)",
    'b if kind == "cf" and not i else f(b - a, m) for i, (a, b, m) in enumerate(terms)',
)
AT_A_JUMP = {"associations": [0.25, 0.75], "method": "card", "q": 1, "weights": []}


def diagnosed(name, function, **options):
    verdict = check_functions({name: function}, forms=["lists"], shrink_requests=0, **options)
    assert not verdict
    return {found["name"] for found in verdict.report["operations"][0]["diagnoses"]}


def test_a_gap_that_is_exactly_on_a_jump_is_judged():
    """F_NA(1/4, 1) + F_NA(1/2, 1/2), which `<` for `≤` would make 1/4 + 1/4."""
    args = AT_A_JUMP | {"integral": "cf:na"}
    assert expectation(OPERATIONS["integral_score"], args, DOUBLE_PRECISION).result == Fraction(
        3, 4
    )


def test_a_jump_at_a_rounded_measure_is_not_judged():
    args = AT_A_JUMP | {"integral": "cf:na", "method": "wmean", "weights": [0.1, 0.1]}
    case = Case("", OPERATIONS["integral_score"], args, DOUBLE_PRECISION)
    assert attempt(case, Functions({})).status == "skipped"


@pytest.mark.parametrize("seed", [0, 2])
def test_a_plain_hamacher_integral_fails_for_its_gaps(seed):
    plain = edited("integral_score", ("1e-9 * fired[i]", "0"))

    def hamacher_only(*arguments):
        if arguments[-1] != "ct:hamacher:0":
            raise NotImplementedError
        return plain(*arguments)

    only = ["*/edge-*-ct-hamacher-0-*"]
    assert diagnosed("integral_score", hamacher_only, seed=seed, only=only) == {"exact-gaps"}


@pytest.mark.parametrize("name", ["cf_integral", "named_integral", "integral_score"])
def test_the_c_f_of_farc_hd_is_named_and_can_be_declared(name):
    function, habits = edited(name, *UNCAPPED, BARE_CF), ["first-term-bare", "uncapped"]
    options = {"cases": 50, "only": ["*/edge-*na2-*", "*/edge-*gm*"]}
    assert diagnosed(name, function, **options) == set(habits)
    assert check_functions({name: function}, forms=["lists"], conventions=habits, **options)


def exact_arguments(name):
    operation = OPERATIONS[name]
    vectors = [vector for vector in operation.vectors if "invalid" not in vector.flags]
    for case in [*vectors, *drawn_cases(operation, Options(cases=30), ["lists"])]:
        yield decoded_fields(operation.arguments, case.args)


def test_the_oracle_learns_the_rules_of_the_definition():
    for args in exact_arguments("chi_rules"):
        defined = chi_rules(**args | {"tnorm": TNORMS[args["tnorm"]]})
        assert OPERATIONS["chi_rules"].reference(**args).answer == defined


def test_the_oracle_gives_the_scores_of_the_definition():
    for args in exact_arguments("class_scores"):
        methods = [
            method_aggregation(args["method"], q=q, weights=args["weights"])
            for q in args["exponents"]
        ]
        given = (args[name] for name in ("example", "rules", "partitions"))
        defined = class_scores(*given, methods, TNORMS[args["tnorm"]])
        assert OPERATIONS["class_scores"].reference(**args).answer == defined
