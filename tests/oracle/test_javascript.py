"""The JavaScript example, written from the specification alone, conforms to it."""

import shutil

import pytest

from choquet_ref.oracle import check_command
from tests.conftest import ROOT

MAIN = ROOT / "examples" / "javascript" / "main.mjs"
CHAPTERS = set(range(1, 9))


def chapter_of(operation):
    return int(operation["clause"].split(".")[0])


@pytest.mark.skipif(shutil.which("node") is None, reason="the JavaScript example needs node")
def test_javascript_example_conforms_in_chapters_1_to_8():
    verdict = check_command(["node", str(MAIN)], cases=20)
    assert verdict, str(verdict)

    covered = [entry for entry in verdict.report["operations"] if chapter_of(entry) in CHAPTERS]
    assert {chapter_of(entry) for entry in covered} == CHAPTERS
    unanswered = [entry["operation"] for entry in covered if not entry["counts"]["passed"]]
    assert unanswered == ["choquistic_fit"]  # as its README says
