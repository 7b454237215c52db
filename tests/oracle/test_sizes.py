"""No operation is left small, each variant has its own cases, and released ids keep their cases."""

import builtins
import json
import math
from collections import defaultdict
from functools import cache

import numpy as np
import pytest

from choquet_ref import InputError
from choquet_ref.oracle import check_functions
from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.checking.attempt import attempt
from choquet_ref.oracle.checking.cases import Options, aimed_cases, enumerated_values, vector_cases
from choquet_ref.oracle.checking.functions import Functions
from choquet_ref.oracle.declaring.kinds import (
    MAX_ELEMENTS,
    Listed,
    Nullable,
    Record,
    SubsetTable,
    Weights,
    Whole,
)
from tests.conftest import ROOT
from tests.oracle.case_digests import SETTINGS, digests, series_digests
from tests.oracle.implementations import at_size, correct, in_float32
from tests.oracle.implementations.edits import edited
from tests.oracle.reach import REACH

RELEASED = json.loads((ROOT / "tests/stored/v1/case_digests.json").read_text("utf-8"))
RELEASED_AIMED = json.loads((ROOT / "tests/stored/v2/case_digests.json").read_text("utf-8"))
PAST_A_BYTE, PAST_1024_ENTRIES, MANY_BITS = 257, 11, 30


def parts(kind, value, path=""):
    """The path, kind and size of each list, table and integer. `[]` stands for a list's items."""
    match kind:
        case Record(fields):
            for key, field in fields.items():
                yield from parts(field, value[key], f"{path.removesuffix('[]')}.{key}".lstrip("."))
        case Nullable(present) if value is not None:
            yield from parts(present, value, path)
        case SubsetTable():
            yield path, kind, len(value).bit_length() - 1
        case Weights():
            yield path, kind, len(value)
        case Listed(item):
            yield path, kind, len(value)
            for one in value if isinstance(item, Listed | Record | Whole | Nullable) else ():
                yield from parts(item, one, f"{path}[]")
        case Whole():
            yield path, kind, value


def declared(kind, path=""):
    """The same paths and kinds, from the declaration alone."""
    match kind:
        case Record(fields):
            for key, field in fields.items():
                yield from declared(field, f"{path.removesuffix('[]')}.{key}".lstrip("."))
        case Nullable(present):
            yield from declared(present, path)
        case Listed(item):
            yield path, kind
            yield from declared(item, f"{path}[]")
        case SubsetTable() | Weights() | Whole():
            yield path, kind


def needed_sizes(operation):
    kinds = dict(declared(Record(operation.arguments)))
    everything = [*kinds.values(), *(kind for _, kind in declared(operation.result))]
    table_axes = {kind.axis for kind in everything if isinstance(kind, SubsetTable)}

    def needed(kind):
        if isinstance(kind, Whole) and kind.index_of in table_axes:
            return PAST_1024_ENTRIES - 1
        if isinstance(kind, Whole):
            most = PAST_1024_ENTRIES if kind.high == MAX_ELEMENTS else MANY_BITS
            return PAST_A_BYTE if kind.high >= PAST_A_BYTE else min(kind.high, most)
        return PAST_1024_ENTRIES if kind.axis in table_axes else PAST_A_BYTE

    reach = REACH.get(operation.name, {})
    assert reach.keys() <= kinds.keys()
    return {path: needed(kind) for path, kind in kinds.items()} | reach


def outcomes(name, function, cases):
    with np.errstate(all="ignore"):
        yield from (attempt(case, Functions({name: function})) for case in cases)


@cache
def aimed(name):
    return list(aimed_cases(OPERATIONS[name], Options(), "lists"))


@cache
def judged(name):
    """The aimed cases that a right implementation is judged on, and passes."""
    found = list(outcomes(name, correct(name)[0], aimed(name)))
    assert {outcome.case.id: outcome.fault for outcome in found if outcome.fault} == {}
    return [outcome.case for outcome in found if outcome.status != "skipped"]


@pytest.mark.parametrize("name", OPERATIONS)
def test_no_operation_is_left_small(name):
    operation, reached = OPERATIONS[name], defaultdict(int)
    cases = [*judged(name), *(v for v in operation.vectors if "invalid" not in v.flags)]
    for case in cases:
        for path, _, size in parts(Record(operation.arguments), case.args):
            reached[path] = max(reached[path], size)
    needed = needed_sizes(operation)
    short = {path: reached[path] for path, size in needed.items() if reached[path] < size}
    assert short == {}, "stretch these with `source.size`, or say in reach.py how far they go"
    assert len(judged(name)) >= 0.8 * len(aimed(name))


@pytest.mark.parametrize("name", [n for n, op in OPERATIONS.items() if enumerated_values(op)])
def test_each_enumerated_value_is_judged_on_ordinary_boundary_and_large_cases(name):
    wanted = {pair for values in enumerated_values(OPERATIONS[name]) for pair in values}
    for family in ("each", "edge", "large"):
        cases = [case for case in judged(name) if case.id.startswith(f"{name}/{family}-")]
        seen = {(argument, case.args[argument]) for case in cases for argument, _ in wanted}
        assert wanted - seen == set(), family


def test_each_pair_of_method_and_integral_has_six_cases():
    pairs = defaultdict(int)
    for case in judged("integral_score"):
        pairs[case.args["method"], case.args["integral"]] += "/large-" not in case.id
    assert len(pairs) == 60
    assert min(pairs.values()) >= 5  # of six, since rounding may decide one


@pytest.mark.parametrize("name", ["aggregate", "matching_degree", "roulette", "total_distance"])
def test_float32_passes_the_large_cases_in_single_precision(name):
    cases = aimed_cases(OPERATIONS[name], Options(precision="single"), "lists")
    statuses = [outcome.status for outcome in outcomes(name, in_float32(correct(name)[0]), cases)]
    assert "failed" not in statuses
    assert statuses.count("passed") > len(statuses) / 2


def test_a_batched_function_gets_many_rows():
    def rows(x, measure, axis):
        return [correct("sugeno")[0](row, measure) for row in np.moveaxis(x, axis, -1)[:256]]

    options = {"forms": ["float64"], "only": ["*/large-batch-*"], "shrink_requests": 0}
    entry, _ = check_functions({}, batched={"sugeno": rows}, **options).report["operations"]
    assert [failure["id"] for failure in entry["failures"]] == ["sugeno_rows/large-batch-263-1"]


@pytest.mark.parametrize("edit", at_size.EDITS, ids=str)
def test_a_fault_that_needs_size_passes_the_first_vector_and_is_caught(edit):
    function = edited(edit.operation, (edit.old, edit.new))
    first = next(vector_cases(OPERATIONS[edit.operation], Options(), "lists"))
    assert next(outcomes(edit.operation, function, [first])).status == "passed"
    found = outcomes(edit.operation, function, aimed(edit.operation))
    fault = next(outcome.fault for outcome in found if outcome.fault)
    assert fault.symptom in ("wrong value", "wrong length", "not finite")


def compensated_sum(values, start=0, plain=sum):
    values = list(values)
    is_floats = values and all(type(value) is float for value in values)
    return math.fsum([start, *values]) if is_floats else plain(values, start)


@pytest.mark.parametrize("key", RELEASED)
def test_a_released_id_keeps_its_arguments(key, monkeypatch):
    """The digests come from Python 3.11. Half are checked with `sum` as later versions have it."""
    name, label = key.split()
    if label == "default":
        monkeypatch.setattr(builtins, "sum", compensated_sum)
    assert RELEASED[key].items() <= digests(OPERATIONS[name], *SETTINGS[label]).items()


@pytest.mark.parametrize("name", RELEASED_AIMED)
def test_a_released_id_of_an_aimed_case_keeps_its_arguments(name):
    assert RELEASED_AIMED[name].items() <= series_digests(aimed(name)).items()


def test_ids_are_distinct_and_fit_a_list_of_known_failures():
    ids = [case.id for name in OPERATIONS for case in aimed(name)]
    assert len(set(ids)) == len(ids)
    assert [case_id for case_id in ids if set(case_id) & set(" ,#*?[")] == []


@pytest.mark.parametrize("name", ["class_scores", "named_integral"])
def test_more_cases_or_larger_tables_change_no_id(name):
    more = aimed_cases(OPERATIONS[name], Options(cases=200, max_elements=13), "lists")
    arguments = {case.id: case.args for case in more}
    assert len(arguments) > len(aimed(name))
    assert all(arguments[case.id] == case.args for case in aimed(name))


def test_tables_stay_within_12_elements_unless_more_are_asked_for():
    def largest(cases):
        found = (part for case in cases for part in parts(Record(case.arguments), case.args))
        return max(size for _, kind, size in found if isinstance(kind, SubsetTable))

    assert largest(case for name in OPERATIONS for case in aimed(name)) <= 12
    assert largest(aimed_cases(OPERATIONS["sugeno"], Options(max_elements=14), "lists")) == 14
    with pytest.raises(InputError, match="max_elements must be a whole number from 12 to 16"):
        Options(max_elements=17)
