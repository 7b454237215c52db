"""Runs every worked example in spec/."""

import doctest
import importlib
import pkgutil
import re
from fractions import Fraction

import pytest

import choquet_ref
from tests.conftest import ROOT
from tests.test_architecture import DEFINITIONS

PAGES = sorted((ROOT / "spec").glob("[0-9]*.md"))


def text_of(value):
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(text_of, value)) + "]"
    return str(value)


def namespace():
    names = {}
    for module in pkgutil.walk_packages(choquet_ref.__path__, "choquet_ref."):
        if module.name.split(".")[1] in (*DEFINITIONS, "ga"):
            names |= vars(importlib.import_module(module.name))
    return names | {"F": Fraction, "show": lambda value: print(text_of(value))}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_worked_examples(page):
    result = doctest.testfile(str(page), module_relative=False, globs=namespace(), encoding="utf-8")
    assert result.attempted > 0
    assert result.failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_clause_is_complete(page):
    clauses = re.split(r"^## (?=\d)", page.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]
    assert clauses
    for clause in clauses:
        for part in ("**Domain.**", "**Edge cases.**", ">>> "):
            assert part in clause, f"{clause.splitlines()[0]} lacks {part}"
