"""Imports point up the table of layers, and only the outer layers touch the world."""

import ast
import sys

import pytest

import choquet_ref
from tests.conftest import ROOT

OUTER_LAYERS = (
    {"ga", "extras"},
    {"batch"},
    {"datasets"},
    {"classifiers", "fitting"},
    {"oracle", "experiments", "files"},
    {
        "cli",
        "testing",
        "sklearn",
        "plots",
        "extensions",
        "__init__",
        "__main__",
    },
)
PARTS = {path.stem for path in (ROOT / "choquet_ref").iterdir()} - {"__pycache__", "py"}
DEFINITIONS = PARTS.difference(*OUTER_LAYERS)
LAYERS = (DEFINITIONS, *OUTER_LAYERS)
USES = 5  # from this layer on, a module may touch the world
READERS_AND_WRITERS = (
    "_core/files.py",
    "datasets/readers",
    "datasets/fetch.py",
    "fitting/files.py",
    "formats/pickles.py",
)
EXTRAS = {
    "testing": {"hypothesis", "pytest"},
    "sklearn": {"sklearn"},
    "plots": {"matplotlib"},
    "fitting": {"daqp"},
}
IMPURE = {"os", "sys", "pathlib", "subprocess", "random", "time", "io", "tempfile"}
SOURCES = sorted((ROOT / "choquet_ref").rglob("*.py"))


def part_of(path):
    return path.relative_to(ROOT).parts[1].removesuffix(".py")


def layer_of(part):
    return next(i for i, layer in enumerate(LAYERS) if part in layer)


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: str(path.relative_to(ROOT)))
def test_imports(path):
    part = part_of(path)
    layer = layer_of(part)
    for package, *inner in imports_of(path):
        if package == "choquet_ref" and part == "extensions":
            assert inner[0] in choquet_ref.__all__, "extensions holds only the released names"
        elif package == "choquet_ref" and inner != ["__version__"]:
            assert layer_of(inner[0]) <= layer, f"{part} imports {inner[0]}"
            assert inner[0] != "extensions", "import from the definitions themselves"
        elif package == "numpy":
            assert layer > 0 or path.name == "arrays.py", "definitions are plain Python"
        elif package in sys.stdlib_module_names:
            does_io = layer >= USES or any(name in path.as_posix() for name in READERS_AND_WRITERS)
            assert does_io or package not in IMPURE
        elif package != "choquet_ref":
            assert package in EXTRAS.get(part, ()), f"{part} imports {package}"
