"""Adapters are run for real, in each language that is installed."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from choquet_ref.cli import main
from choquet_ref.cli.adapter import LANGUAGES
from choquet_ref.oracle.adapters.languages import shape
from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.checking.expectation import reference_result
from choquet_ref.oracle.declaring import kinds
from choquet_ref.oracle.declaring.kinds import (
    REAL,
    WHOLE,
    WORD,
    Listed,
    Nullable,
    Record,
    as_doubles,
)
from tests.oracle.adapters.bodies import BODIES, STUBS

# A command that works only if the language is all there.
PROBES = {
    "python": [sys.executable, "-V"],
    "javascript": ["node", "-v"],
    "r": ["Rscript", "-e", "library(jsonlite)"],
    "java": ["javac", "-version"],
}
DOUBLES = [0.1, 1 / 3, 1 - 2**-53, 5e-324, 2.2250738585072014e-308, -1.7976931348623157e308, 1e22]
AWKWARD = [
    *((REAL, value) for value in [*DOUBLES, 3]),
    *((WORD, str(value)) for value in (0, 2**53 + 1, 2**63, 2**64 - 1)),
    *((WHOLE, value) for value in (100000, 2**31, 2**53)),
    *((Listed(REAL), value) for value in ([], [0.5], DOUBLES)),
    *((Listed(Listed(WHOLE)), value) for value in ([], [[]], [[1]], [[1], [2]], [[], [1, 2]])),
    *((Listed(Nullable(REAL)), value) for value in ([None], [1.5, None])),
    *((Nullable(Listed(WORD)), value) for value in (None, [], ["7"])),
    *((Nullable(WHOLE), value) for value in (None, 0)),
    *((Listed(kinds.TRUTH), value) for value in ([], [True], [False, True])),
    (Listed(kinds.Name(("a",))), ['"\\\n≥😀']),
    *(
        (Listed(Record({"class": Nullable(WORD), "in": Listed(REAL)})), value)
        for value in ([], [{"class": None, "in": [1]}], [{"class": "1", "in": []}] * 2)
    ),
]


@cache
def is_installed(name):
    command = PROBES[name]
    return shutil.which(command[0]) and subprocess.run(command, capture_output=True).returncode == 0


@cache
def catalogue_values():
    """A value of each shape that some operation takes or gives."""
    by_result = {json.dumps(shape(op.result)): op for op in OPERATIONS.values()}
    results = [(op.result, reference_result(op, op.vectors[0].args)) for op in by_result.values()]
    arguments = [
        (kind, op.vectors[0].args[name])
        for op in OPERATIONS.values()
        for name, kind in op.arguments.items()
    ]
    found = {json.dumps(shape(k)): (k, as_doubles(value)) for k, value in [*arguments, *results]}
    return list(found.values())


@pytest.fixture(params=LANGUAGES)
def language(request, tmp_path, monkeypatch):
    if not is_installed(request.param):
        pytest.skip(f"`{' '.join(PROBES[request.param])}` does not work here")
    monkeypatch.chdir(tmp_path)
    return LANGUAGES[request.param]


def command_of(language):
    options = ["-XX:TieredStopAtLevel=1"] * (language.name == "java")  # it starts on less CPU
    runner = sys.executable if language.name == "python" else language.runner
    return [runner, *options, language.file_name]


def fill_in(language, bodies):
    text = Path(language.file_name).read_text(encoding="utf-8")
    for name, body in bodies.items():
        assert text.count(STUBS[language.name].format(name)) == 1
        text = text.replace(STUBS[language.name].format(name), body)
    Path(language.file_name).write_text(text, encoding="utf-8")


def replies(language, requests):
    lines = (json.dumps({"id": i, "op": op, "args": args}) for i, (op, args) in enumerate(requests))
    text = "\n\n".join(lines) + "\n"
    done = subprocess.run(command_of(language), input=text, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    found = [json.loads(line) for line in done.stdout.splitlines()]
    assert [reply.pop("id") for reply in found] == list(range(len(requests)))
    return found


def test_as_written_it_answers_that_every_operation_is_unsupported(language):
    assert main(["adapter", language.name]) == 0
    text = Path(language.file_name).read_text(encoding="utf-8")
    assert all(STUBS[language.name].format(name) in text for name in OPERATIONS)
    assert text.isascii() or language.name != "java"
    requests = [
        (name, as_doubles(vector.args))
        for name, op in OPERATIONS.items()
        for vector in op.vectors
        if vector is op.vectors[0] or "invalid" in vector.flags
    ]
    requests += [("constructor", {}), ("from_a_later_release", {"a": [True, None, {}]})]
    assert replies(language, requests) == [{"unsupported": True}] * len(requests)


def test_every_kind_of_value_comes_back_whole(language):
    """Operations that the catalogue lacks, whose argument has a name that languages reserve."""
    values = [*AWKWARD, *catalogue_values()]
    names = {repr(kind): f"echo{i}" for i, (kind, _) in enumerate(values)}
    echoes = {
        names[repr(kind)]: replace(
            OPERATIONS["choquet"], name=names[repr(kind)], arguments={"for": kind}, result=kind
        )
        for kind, _ in values
    }
    Path(language.file_name).write_text(language.adapter(list(echoes.values())), encoding="utf-8")
    body = {"python": "return for_", "r": "for_"}.get(language.name, "return for_;")
    fill_in(language, dict.fromkeys(echoes, body))
    found = replies(language, [(names[repr(kind)], {"for": value}) for kind, value in values])

    for (kind, value), reply in zip(values, found, strict=True):
        assert reply == {"result": value}
        assert kind != kinds.TRUTH or reply["result"] is value  # True equals 1


def test_filled_in_it_is_judged_by_check(language, capsys):
    bodies = BODIES[language.name]
    assert main(["adapter", language.name, *bodies, "sugeno"]) == 0
    fill_in(language, bodies)
    only = ",".join([*bodies, "sugeno"])
    options = ["--cases", "5", "--timeout", "120", "--only", only, "--json", "report.json"]
    assert main(["check", *options, "--", *command_of(language)]) == 1
    report = json.loads(Path("report.json").read_text(encoding="utf-8"))
    entries = {entry["operation"]: entry for entry in report["operations"]}
    for name in ("choquet", "cardinality_measure", "splitmix64"):
        counts = entries[name]["counts"]
        assert counts["passed"] > 5 and counts["failed"] == counts["unsupported"] == 0, name
    assert entries["sugeno"]["counts"]["passed"] == entries["sugeno"]["counts"]["failed"] == 0
    symptoms = {name: {f["symptom"] for f in entry["failures"]} for name, entry in entries.items()}
    assert "wrong value" in symptoms["product_tnorm"]
    assert symptoms["minimum_tnorm"] == symptoms["gm_fusion"] == {"refusal"}
    assert "bad" in json.dumps(entries["minimum_tnorm"]["failures"])


# The ways in which each language's own code would hold one rule, and a table of one row.
RULE = {"antecedent": [2], "consequent": 1, "weight": 0.1}
NATIVE = {
    "python": {
        "chi_rules": "import types; return [types.SimpleNamespace(antecedent=(2,), consequent=1, "
        "weight=0.1)]",
        "aligned_ranks": "import numpy; return numpy.array([[1, 2]])",
        "derived_seed": "import numpy; return numpy.uint64(2**53 - 1)",
        "splitmix64": "return {'outputs': [], 'state': 2.0**60}",
    },
    "r": {
        "chi_rules": "data.frame(weight = 0.1, consequent = 1L, antecedent = I(list(2)))",
        "aligned_ranks": "rbind(c(a = 1, b = 2))",
        "derived_seed": "assign('paste0', stop, globalenv()); 2^53 - 1",
        "splitmix64": "list(outputs = c(), state = 2^60)",
    },
    "javascript": {
        "chi_rules": "return [{ weight: 0.1, consequent: 1n, antecedent: Int8Array.of(2), a: 0 }];",
        "aligned_ranks": "return Promise.resolve([[1, 2]]);",
        "derived_seed": "return 2 ** 53 - 1;",
        "splitmix64": "return { outputs: [], state: 2 ** 60 };",
    },
}


@pytest.mark.parametrize("language", NATIVE, indirect=True)
def test_results_may_be_held_as_is_usual_but_a_rounded_word_is_refused(language):
    bodies = NATIVE[language.name]
    assert main(["adapter", language.name, *bodies]) == 0
    fill_in(language, bodies)
    requests = [(name, as_doubles(OPERATIONS[name].vectors[0].args)) for name in bodies]
    *results, refusal = replies(language, requests)
    assert results == [{"result": value} for value in ([RULE], [[1, 2]], str(2**53 - 1))]
    assert list(refusal) == ["error"]


def test_a_file_is_replaced_only_on_request(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("adapter.R").write_text("my work")
    assert main(["adapter", "R"]) == 2
    assert "--force" in capsys.readouterr().err
    assert Path("adapter.R").read_text() == "my work"
    assert main(["adapter", "R", "--force"]) == 0
    assert "choquet-ref check -- Rscript adapter.R" in capsys.readouterr().err
    assert ".operation(" in Path("adapter.R").read_text(encoding="utf-8")


def test_operations_are_chosen_by_name_or_pattern(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["adapter", "python", "sugeno,choquet", "na*_fusion", "sugeno", "-o", "-"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert [line for line in lines if line.startswith("def answer_")] == [
        "def answer_choquet(x, measure):",
        "def answer_sugeno(x, measure):",
        "def answer_na_fusion(x, y):",
        "def answer_na2_fusion(x, y):",
    ]
    assert f"# Clause 2.1. {OPERATIONS['choquet'].summary}" in lines
    assert main(["adapter", "python", "choqet"]) == 2
    assert "did you mean choquet" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []
