"""spec/vectors/ and spec/operations.md agree with the code, and cover the spec."""

import json
import re
import subprocess
import sys

import jsonschema
import pytest

from choquet_ref.cli import main
from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.declaring.flags import FLAGS
from choquet_ref.oracle.declaring.kinds import Listed
from choquet_ref.oracle.declaring.vectors import FOLDER
from choquet_ref.oracle.listing import operation_lines, operations_page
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
    # spec/README.md names these: they describe our own methods, and are no operations.
    ours = {"15.10", "15.11", "15.12", "16.2", "16.3"}
    assert {case["clause"] for case in CASES if "result" in case} == clauses - ours


def test_every_flag_is_used():
    # Vectors of the batched twins carry "axis".
    assert {flag for case in CASES for flag in case["flags"]} | {"axis"} == FLAGS.keys()


def test_no_vector_is_mistaken_for_a_generated_case():
    names = [vector.name for operation in OPERATIONS.values() for vector in operation.vectors]
    assert [name for name in names if re.match("generated-|law-", name)] == []


def test_the_package_reads_the_files_of_the_spec():
    assert {path.name: path.read_text("utf-8") for path in FOLDER.glob("*.json")} == FROZEN


def test_nothing_is_read_until_it_is_needed():
    program = (
        "from choquet_ref.oracle.catalogue import OPERATIONS\n"
        "from choquet_ref.oracle.declaring.vectors import stored_vectors\n"
        "OPERATIONS['choquet'].vectors\n"
        "assert stored_vectors.cache_info().currsize == 1"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


BY_HAND = {"id": "product_tnorm/mine", "comment": "Mine.", "args": {"y": 0.25, "x": 0.5}}


@pytest.fixture
def rewritten(tmp_path, monkeypatch):
    """Runs the command on a folder whose one file holds the cases, and reads it back."""
    only = {"product_tnorm": OPERATIONS["product_tnorm"]}
    monkeypatch.setattr("choquet_ref.oracle.vectors.OPERATIONS", only)

    def run(*cases):
        path = tmp_path / "product_tnorm.json"
        path.write_text(json.dumps({"cases": cases}))
        return main(["vectors", str(tmp_path)]), path.read_text()

    return run


@pytest.mark.parametrize("stale", [{}, {"result": 0.75}])
def test_a_case_written_by_hand_gets_the_result_of_the_library(rewritten, stale):
    status, text = rewritten(BY_HAND | stale)
    *shipped, mine = json.loads(text)["cases"]
    assert (status, shipped) == (0, FILES["product_tnorm.json"]["cases"])
    assert (mine["result"], mine["clause"]) == (0.125, "3.1")
    SCHEMA.validate(json.loads(text))


@pytest.mark.parametrize(
    ("cases", "cause"),
    [
        ([BY_HAND, BY_HAND], "two cases are named mine"),
        ([{"id": "product_tnorm/mine"}], "'comment' is missing"),
        ([BY_HAND | {"id": "choquet/mine"}], "must be product_tnorm/"),
        ([BY_HAND | {"flags": ["tye"]}], "a flag of product_tnorm/mine"),
        ([BY_HAND | {"args": {"x": 0.5}}], "must be x, y"),
        ([BY_HAND | {"args": {"x": 2, "y": 0.5}}], 'lacks the flag "invalid"'),
        ([7], "is not a file of vectors"),
    ],
)
def test_a_bad_case_is_refused_and_its_file_is_kept(rewritten, capsys, cases, cause):
    assert rewritten(*cases) == (2, json.dumps({"cases": cases}))
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("operation", OPERATIONS.values(), ids=OPERATIONS)
def test_each_list_of_lists_has_its_layout_stated_and_an_example_that_is_not_square(operation):
    text = "\n".join(operation_lines(operation))
    for name, kind in (*operation.arguments.items(), ("**Result**", operation.result)):
        if isinstance(kind, Listed) and isinstance(kind.item, Listed):
            assert re.search(rf"{re.escape(name)}`?: `\S+`, a list for each ", text)
            if name in operation.arguments:
                rows = json.loads(re.search("^> (.*)", text, re.MULTILINE)[1])["args"][name]
                assert len(rows) != len(rows[0])
