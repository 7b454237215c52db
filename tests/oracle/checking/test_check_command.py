"""`choquet-ref check`: verdicts, reports, and lists of known failures."""

import json
import shlex
from pathlib import Path
from xml.etree import ElementTree

import pytest

from choquet_ref.cli import main

WRONG_ON_TIES = "say(result=right(x, measure) + (len(set(x)) < len(x)))"


@pytest.fixture
def check(command, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def run(options, *body):
        status = main(["check", *shlex.split(options), "--", *command(*body)])
        return status, "".join(capsys.readouterr())

    return run


def test_one_operation_is_enough(check):
    status, text = check("--cases 10")
    assert status == 0
    assert "ok    choquet (clause 2.1)" in text
    assert "in 1 operation;" in text


def test_nothing_checked_is_no_pass(check):
    status, text = check("--junit out.xml", "say(unsupported=True)")
    assert (status, text) == (
        1,
        "Nothing checked: no selected case was answered. That is not a pass.\n",
    )
    assert ElementTree.parse("out.xml").getroot().get("failures") == "1"


def test_invalid_input_is_judged_only_under_strict(check):
    assert check("--only choquet/negative,choquet/tie")[0] == 0
    status, text = check("--only choquet/negative,choquet/tie --strict")
    assert status == 1
    assert "to invalid input" in text


def test_a_failure_is_shrunk_and_can_be_rerun(check, capsys):
    options = "--only choquet/generated-* --seed 5 --cases 30 --json out.json --junit out.xml"
    status, text = check(options, WRONG_ON_TIES)
    (operation,) = json.loads(Path("out.json").read_text())["operations"]
    failure = operation["failures"][0]
    assert (status, operation["clause"]) == (1, "2.1")
    assert failure["input"]["x"] in ([0, 0], [1, 1])
    assert failure["expected"] == failure["input"]["x"][0] == failure["actual"] - 1
    assert failure["rerun"] in text
    junit = ElementTree.parse("out.xml").find("testsuite[@name='choquet']")
    assert (junit.get("tests"), junit.get("failures")) == ("30", str(operation["counts"]["failed"]))
    assert main(shlex.split(failure["rerun"])[1:]) == 1
    assert "Does not conform: 1 failed in 1 operation." in capsys.readouterr().out


def test_conditions_and_limits_reach_the_check_and_its_rerun(check, capsys):
    options = "--only choquet --cases 5 --where n=3 --domain 'x<=1,x>=0' --shrink-requests 0"
    check(f"{options} --shrink-seconds 2 --json out.json", "say(result=-1)")
    (operation,) = json.loads(Path("out.json").read_text())["operations"]
    failure = operation["failures"][0]
    assert {len(failure["input"]["x"]) for failure in operation["failures"]} == {3}
    assert operation["left_out"]["where n=3"] > 0
    assert "--where n=3 --domain 'x<=1' --domain 'x>=0' --shrink-requests 0" in failure["rerun"]
    assert main(shlex.split(failure["rerun"])[1:]) == 1
    assert "Does not conform: 1 failed" in capsys.readouterr().out


def test_a_stale_cache_is_traced_to_the_earlier_request(check):
    status, text = check(
        "--only choquet", "say(result=memory.setdefault(str(x), right(x, measure)))"
    )
    assert status == 1
    assert "it passes when asked alone" in text
    assert "--only choquet/ascending,choquet/another-measure" in text


def test_known_failures(check):
    options = "--only choquet --cases 10"
    assert check(f"{options} --write-known-failures known.txt", WRONG_ON_TIES)[0] == 1
    assert "choquet/tie\n" in Path("known.txt").read_text()
    status, text = check(f"{options} --known-failures known.txt", WRONG_ON_TIES)
    assert (status, "known to fail" in text) == (0, True)
    assert check(f"{options} --known-failures known.txt", "say(result=-1)")[0] == 1
    status, text = check(f"{options} --known-failures known.txt")
    assert (status, "Known failure choquet/tie now passes" in text) == (0, True)


def test_a_list_saved_on_windows_is_read(check):
    Path("known.txt").write_bytes("\ufeffchoquet/tie  # for now\r\n\r\n# end\r\n".encode())
    options = "--only choquet/tie,choquet/single --known-failures known.txt"
    assert check(options, WRONG_ON_TIES)[0] == 0


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--only chouqet", "did you mean choquet"),
        ("--convention by-size", "subsets-by-size"),
        ("--cases -1", "cases must be"),
        ("--timeout 0", "timeout must be positive"),
        ("--known-failures absent.txt", "absent.txt"),
        ("--json absent/out.json", "absent"),
    ],
)
def test_bad_usage(check, options, words):
    status, text = check(options)
    assert (status, text.count("\n")) == (2, 1)
    assert words in text


@pytest.mark.parametrize(("words", "cause"), [([], "name the command"), (["./absent"], "./absent")])
def test_a_command_that_cannot_start(words, cause, capsys, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    assert main(["check", "--", *words]) == 2
    assert cause in capsys.readouterr().err
