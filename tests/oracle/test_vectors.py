"""spec/vectors/ and spec/operations.md agree with the code, and cover the spec."""

import json
import re

import jsonschema
import pytest

from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.declaring.flags import FLAGS
from choquet_ref.oracle.listing import operations_page
from choquet_ref.oracle.vectors import vector_files
from tests.conftest import ROOT

SPEC = ROOT / "spec"
FROZEN = {path.name: path.read_text("utf-8") for path in (SPEC / "vectors").glob("*.json")}
FILES = {name: json.loads(text) for name, text in FROZEN.items()}
SCHEMA = jsonschema.Draft202012Validator(FILES.pop("schema.json"))
CASES = [case for file in FILES.values() for case in file["cases"]]


def test_the_files_have_not_drifted():
    written = vector_files()
    drifted = sorted(name for name in written | FROZEN if written.get(name) != FROZEN.get(name))
    assert drifted == [], "if the change is meant, run: choquet-ref vectors spec/vectors"


def test_the_page_of_operations_has_not_drifted():
    is_current = (SPEC / "operations.md").read_text("utf-8") == operations_page()
    assert is_current, "run: choquet-ref operations --markdown > spec/operations.md"


def test_the_files_meet_their_schema():
    for file in FILES.values():
        SCHEMA.validate(file)
    assert len({case["id"] for case in CASES}) == len(CASES)


@pytest.mark.parametrize("field", ["id", "clause", "comment", "flags", "args", "result"])
def test_the_schema_misses_a_field(field):
    case = {key: value for key, value in FILES["choquet.json"]["cases"][0].items() if key != field}
    assert not SCHEMA.is_valid(FILES["choquet.json"] | {"cases": [case]})


def test_every_clause_has_a_vector():
    text = "".join(page.read_text("utf-8") for page in SPEC.glob("[0-9]*.md"))
    clauses = set(re.findall(r"^## (\d+\.\d+) ", text, re.MULTILINE))
    assert {case["clause"] for case in CASES if "result" in case} == clauses


def test_every_flag_is_used():
    # Vectors of the batched twins carry "axis".
    assert {flag for case in CASES for flag in case["flags"]} | {"axis"} == FLAGS.keys()


def test_no_vector_is_mistaken_for_a_generated_case():
    names = [vector.name for operation in OPERATIONS.values() for vector in operation.vectors]
    assert [name for name in names if re.match("generated-|law-", name)] == []
