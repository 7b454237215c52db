"""Each benchmark runs in its small form, where it also compares its answers with its peers'."""

import re
import subprocess
import sys

import pytest

from tests.conftest import ROOT

SCRIPTS = [
    pytest.param(path, marks=[pytest.mark.needs("torch")] if path.stem == "tensors" else [])
    for path in sorted((ROOT / "benchmarks").glob("*.py"))
    if path.stem != "measuring"
]


def ran(script, folder, *words):
    command = [sys.executable, script, *words]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=600)


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_each_part_prints_figures_or_why_it_is_skipped(script, tmp_path):
    done = ran(script, tmp_path, "--small")
    assert done.returncode == 0, done.stderr
    parts = done.stdout.split("## ")[1:]
    assert parts
    for part in parts:
        assert re.search(r"---\|\n\|.*\d|is skipped: ", part), part


@pytest.mark.parametrize(
    ("part", "cause"), [("dense", "run `choquet-ref fetch data`"), ("dens", "dens is not one of")]
)
def test_missing_data_and_unknown_parts_are_named(part, cause, tmp_path):
    done = ran(ROOT / "benchmarks" / "rules.py", tmp_path, part)
    assert done.returncode != 0
    assert cause in done.stderr
    assert "Traceback" not in done.stderr
