"""The definitions meet the published laws exactly, and pass the oracle in floating point."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import choquet_ref
from choquet_ref import SetFunction, batch, tabulate
from choquet_ref.oracle import check_functions
from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.declaring.kinds import Listed
from choquet_ref.oracle.declaring.operation import Decision
from choquet_ref.testing import LAWS, assert_law, conformance_tests, law_arguments

DEFINITIONS = {name: getattr(choquet_ref, name) for name in choquet_ref.__all__}
# These definitions take functions where the protocol has names, or have another shape of result.
UNLIKE_THE_PROTOCOL = {
    *("candidate_rules", "cf_bare_integral", "cf1f2_uncapped_integral", "selected_rules"),
    *("matching_degree", "chi_rules", "soundness_degree", "class_scores", "splitmix64"),
    *("uniforms", "relative_fitness", "selection_probabilities", "named_integral", "classify"),
    *("ct_integral", "cc_integral", "cf_integral", "cf1f2_integral", "d_choquet_integral"),
    "sparse_scores",
}
DIRECT = sorted(DEFINITIONS.keys() & OPERATIONS.keys() - UNLIKE_THE_PROTOCOL)


def built(kind, value):
    if isinstance(value, dict):
        return kind.build(**value)
    is_nested = isinstance(kind, Listed) and isinstance(value, list)
    return [built(kind.item, item) for item in value] if is_nested else value


def own(name):
    def function(*args):
        operation = OPERATIONS[name]
        values = list(map(built, operation.arguments.values(), args))
        if name in DIRECT:
            result = DEFINITIONS[name](*values)
        else:
            result = operation.reference(**dict(zip(operation.arguments, values, strict=True)))
        result = result.answer if isinstance(result, Decision) else result
        return tabulate(result) if isinstance(result, SetFunction) else result

    return function


@pytest.mark.parametrize("law", LAWS)
@settings(max_examples=15)
@given(data=st.data())
def test_law_holds_exactly(law, data):
    assert_law(law, own(law.partition("/")[0]), data.draw(law_arguments(law)), exact=True)


@pytest.mark.parametrize("name", DIRECT)
def test_definition_is_accurate_on_floats(name):
    verdict = check_functions({name: own(name)}, forms=["float64"], cases=30, skip=["*/law-*"])
    assert verdict, str(verdict)


test_batch = conformance_tests(
    {name: getattr(batch, name) for name in ("mobius", "zeta", "shapley", "banzhaf")}
    | {"choquet": choquet_ref.choquet},
    cases=20,
    strict=True,
)
