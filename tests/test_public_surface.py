"""The public names and flags. After a deliberate change, run `python -m tests.surface`."""

import re
import subprocess
import sys

import pytest

from tests.conftest import ROOT
from tests.surface import (
    MODULES,
    api_page,
    definition,
    exported,
    mentioned_types,
    surface,
    unexported_types,
)

API = (ROOT / "docs/api.md").read_text(encoding="utf-8")
FIRST_TOUCH = """
import sys, choquet_ref_launcher
assert "numpy" not in sys.modules, "the command line must start before numpy is imported"
import choquet_ref
from choquet_ref import choquet, classify, shapley
assert "numpy" not in sys.modules, "the definitions are plain Python"
assert {"choquet", "fit"} <= set(dir(choquet_ref))
assert not {"choquet_ref.oracle", "sklearn", "matplotlib", "hypothesis"} & set(sys.modules)
for name in ("measures", "frm", "ga", "batch", "fitting", "experiments", "oracle"):
    assert getattr(choquet_ref, name) is sys.modules[f"choquet_ref.{name}"]
assert not hasattr(choquet_ref, "absent")
"""


def test_the_surface_is_the_listed_one():
    assert list(surface()) == (ROOT / "tests/public_surface.txt").read_text().splitlines()


def test_the_reference_has_not_drifted():
    assert api_page().splitlines() == API.splitlines()


@pytest.mark.parametrize("module", MODULES)
def test_every_name_is_in_the_reference_with_a_docstring(module):
    name = re.escape(module)
    blocks = re.findall(rf"^From `{name}`:\n\n```text\n(.*?)^```", API, re.MULTILINE | re.DOTALL)
    listed = re.findall(r"^(?:class )?(\w+)", "".join(blocks), re.MULTILINE)
    lines = re.findall(rf"^Also in `{name}`: (.*)", API, re.MULTILINE)
    repeated = re.findall(r"`(\w+)`", "".join(lines))
    assert set(exported(module)) <= {*listed, *repeated}
    assert [name for name in exported(module) if not definition(module, name).doc] == []


@pytest.mark.parametrize("module", MODULES)
def test_every_type_in_a_signature_is_exported(module):
    assert unexported_types(module) == set()


@pytest.mark.parametrize(
    ("name", "some"),
    [("choquet", {"Number", "Measure"}), ("chc", {"ChcResult"}), ("RuleModel", {"History"})],
)
def test_types_are_found_in_parameters_returns_and_fields(name, some):
    assert some <= dict(mentioned_types("choquet_ref", name)).keys()


def test_a_star_imports_the_listed_names_and_no_others():
    names = {}
    exec("from choquet_ref import *", names)
    listing = (ROOT / "tests/public_surface.txt").read_text()
    listed = re.findall(r"^choquet_ref\.(\w+)(?:\(|$)", listing, re.MULTILINE)
    assert names.keys() - {"__builtins__"} == set(listed)


def test_imports_in_a_fresh_process():
    assert subprocess.run([sys.executable, "-c", FIRST_TOUCH], cwd=ROOT).returncode == 0
