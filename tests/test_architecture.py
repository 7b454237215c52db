"""Imports point up the table of layers, and only the outer layers touch the world."""

import ast
import sys
from graphlib import TopologicalSorter

import pytest

from tests.conftest import ROOT

DEFINITIONS = (  # in plain Python; each may import only those before it
    "_core",
    "properties",
    "measures",
    "indices",
    "norms",
    "integrals",
    "hyperplane",
    "identification",
    "partitions",
    "encoding",
    "rules",
    "farc_hd",
    "sparse_rules",
    "scores",
    "variants",
    "frm",
)
LAYERS = (
    *({part} for part in DEFINITIONS),
    {"ga"},
    {"batch"},
    {"datasets", "tensors"},
    {"classifiers", "fitting"},
    {"oracle", "experiments"},
    {"cli", "testing", "sklearn", "plots", "_exports", "__init__", "__main__"},
)
LAYER = {part: i for i, layer in enumerate(LAYERS) for part in layer}
READERS_AND_WRITERS = (
    "_core/files.py",
    "datasets/readers",
    "datasets/fetch.py",
    "fitting/files.py",
    "formats/pickles.py",
    "formats/ingredients.py",  # it reads the modules that are loaded
)
EXTRAS = {
    "testing": {"hypothesis", "pytest"},
    "sklearn": {"sklearn"},
    "plots": {"matplotlib"},
    "fitting": {"daqp"},
    "tensors": {"array_api_compat"},
}
IMPURE = {"os", "sys", "pathlib", "subprocess", "random", "time", "io", "tempfile"}
SOURCES = sorted((ROOT / "choquet_ref").rglob("*.py"))


def part_of(path):
    return path.relative_to(ROOT).parts[1].removesuffix(".py")


def name_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts)


def imports_of(path, nodes=ast.walk):
    for node in nodes(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_every_file_and_folder_at_the_top_is_listed():
    assert set(map(part_of, SOURCES)) == set(LAYER)


def test_no_modules_load_each_other_in_a_circle():
    modules = set(map(name_of, SOURCES))

    def imported(path):
        on_loading = imports_of(path, ast.iter_child_nodes)
        return {".".join(name[:end]) for name in on_loading for end in (None, -1)} & modules

    TopologicalSorter({name_of(path): imported(path) for path in SOURCES}).prepare()


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: str(path.relative_to(ROOT)))
def test_imports(path):
    part = part_of(path)
    is_reader = any(name in path.as_posix() for name in READERS_AND_WRITERS)
    for package, *inner in imports_of(path):
        if package == "choquet_ref" and inner != ["__version__"]:
            assert LAYER[inner[0]] <= LAYER[part], f"{part} imports {inner[0]}"
        elif package == "numpy":
            assert part not in DEFINITIONS or path.name == "arrays.py", "it must be plain Python"
        elif package in sys.stdlib_module_names:
            assert LAYER[part] >= LAYER["oracle"] or is_reader or package not in IMPURE
        elif package != "choquet_ref":
            assert package in EXTRAS.get(part, ()), f"{part} imports {package}"
