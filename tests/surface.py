"""The public surface, read from the source. `python -m tests.surface` writes its two listings."""

import ast
import inspect
import re
from functools import cache
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from choquet_ref.cli import COMMANDS, _parser
from choquet_ref.cli.reproduce import EXPERIMENTS

ROOT = Path(__file__).resolve().parents[1]
PUBLIC_MODULES = (
    "measures",
    "frm",
    "ga",
    "batch",
    "tensors",
    "fitting",
    "experiments",
    "oracle",
    "testing",
    "sklearn",
    "plots",
)
MODULES = ("choquet_ref", *(f"choquet_ref.{name}" for name in PUBLIC_MODULES))
WHOLE_COMMANDS = [
    words
    for name in COMMANDS
    for words in ([f"{name} {e}" for e in EXPERIMENTS] if name == "reproduce" else [name])
]
OPAQUE = {"ChoquetLike"}  # public as a type, with internal fields
INTERNAL_MEMBERS = {("RuleModel", "rule_base"), ("RuleModel", "reasoning")}
SUBJECTS = {  # each heading gathers these files and folders; the longest match wins
    "Measures": ("measures", "_core.subsets"),
    "Properties, transforms and indices": ("properties", "indices", "batch.transforms"),
    "Integrals": ("integrals", "variants", "batch"),
    "Tensors": ("tensors",),
    "T-norms and other functions of two degrees": ("norms",),
    "Partitions, rules and reasoning": ("partitions", "rules", "frm", "variants.methods"),
    "Sparse rules": ("sparse_rules",),
    "FARC-HD": ("farc_hd",),
    "Hyperplanes": ("hyperplane",),
    "Genetic algorithms": ("ga",),
    "Data sets": ("datasets", "encoding"),
    "Classifiers and model files": ("classifiers",),
    "Cross-validation and metrics": (
        "scores",
        "experiments.cross_validation",
        "experiments.metrics",
    ),
    "Comparisons and the papers' tables": ("experiments",),
    "Fitting a measure": ("identification", "fitting", "datasets.statements"),
    "scikit-learn estimators": ("sklearn",),
    "Pictures": ("plots",),
    "Checks, audits and surveys": ("oracle",),
    "The property suite": ("testing",),
    "Errors and basic types": ("_core",),
}
API_OPENING = """\
# API reference

These are all the public names, by subject. [The library](library.md) introduces them, and the
[glossary](../spec/README.md#glossary) explains the terms. A clause is a numbered part of the
[specification](../spec/README.md). `python -m tests.surface` writes this page from the docstrings.
"""


class Definition(NamedTuple):
    module: str
    node: ast.stmt
    doc: str


def exported(module):
    """`__all__`, or else what the module defines, and what it imports as `name as name`."""
    if hasattr(import_module(module), "__all__"):
        return sorted(import_module(module).__all__)
    nodes = ast.walk(ast.parse(inspect.getsource(import_module(module))))
    passed_on = [n.name for n in nodes if isinstance(n, ast.alias) and n.name == n.asname]
    own = [name for name, found in names_in(module).items() if isinstance(found, Definition)]
    return sorted(name for name in own + passed_on if not name.startswith("_"))


@cache
def names_in(module):
    """For each name of a module, its definition or the (module, name) that it is imported from."""
    if module == "choquet_ref":
        return names_in(f"{module}._exports.definitions") | names_in(f"{module}._exports.learning")
    tree = ast.parse(inspect.getsource(import_module(module)))
    names = {}
    for node, following in pairwise([*tree.body, None]):
        for inner in node.body if isinstance(node, ast.With) else [node]:
            if isinstance(inner, ast.ImportFrom) and inner.module.startswith("choquet_ref"):
                names |= {a.asname or a.name: (inner.module, a.name) for a in inner.names}
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names[node.name] = Definition(module, node, ast.get_docstring(node) or "")
        elif isinstance(node, ast.AnnAssign):
            doc = following.value.value if isinstance(following, ast.Expr) else ""
            names[node.target.id] = Definition(module, node, inspect.cleandoc(doc))
    return names


def definition(module, name):
    """Where the package defines what this module calls `name`. None for another package's."""
    found = names_in(module).get(name)
    return found if found is None or isinstance(found, Definition) else definition(*found)


def is_alias(node):
    return isinstance(node, ast.AnnAssign) and ast.unparse(node.annotation) == "TypeAlias"


def members(node):
    """The public fields, methods and properties of a class."""
    for member in () if node.name in OPAQUE else node.body:
        if isinstance(member, ast.AnnAssign | ast.FunctionDef):
            name = member.name if isinstance(member, ast.FunctionDef) else member.target.id
            is_hidden = name.startswith("_") and name not in ("__init__", "__call__")
            if not is_hidden and (node.name, name) not in INTERNAL_MEMBERS:
                yield member


def annotations(node):
    if isinstance(node, ast.ClassDef):
        return [annotation for member in members(node) for annotation in annotations(member)]
    if isinstance(node, ast.FunctionDef):
        arguments = (a.annotation for a in ast.walk(node.args) if isinstance(a, ast.arg))
        return [annotation for annotation in (*arguments, node.returns) if annotation]
    return [node.value if is_alias(node) else node.annotation]


def mentioned_types(module, name):
    """The package's own classes and aliases in the signature of a name, with their definitions."""
    home, node, _ = definition(module, name)
    for part in (part for annotation in annotations(node) for part in ast.walk(annotation)):
        if isinstance(part, ast.Name) and (found := definition(home, part.id)):
            yield part.id, found


def unexported_types(module):
    public = {definition(m, name) for m in (module, "choquet_ref") for name in exported(m)}
    mentions = (pair for name in exported(module) for pair in mentioned_types(module, name))
    return {(found.module, name) for name, found in mentions if found not in public}


def call_text(value):
    is_ours = getattr(value, "__module__", "").startswith("choquet_ref")
    if not is_ours or value.__name__ in OPAQUE:
        return ""
    if inspect.isclass(value) and issubclass(value, Exception):
        return ""
    bare = [
        p.replace(annotation=p.empty, default=p.empty if p.default is p.empty else ...)
        for p in inspect.signature(value).parameters.values()
    ]
    return str(inspect.Signature(bare)).replace("Ellipsis", "...")


def subcommand(parser, word):
    return next(a for a in parser._actions if isinstance(a.choices, dict)).choices[word]


def surface():
    """A line for each public name and each command."""
    for module in MODULES:
        for name in exported(module):
            yield f"{module}.{name}{call_text(getattr(import_module(module), name))}"
    for command in WHOLE_COMMANDS:
        parser = _parser(command.split())
        for word in command.split():
            parser = subcommand(parser, word)
        arguments = ("|".join(a.option_strings) or a.dest for a in parser._actions[1:])
        yield " ".join(["choquet-ref", command, *arguments])


def declaration(node):
    if isinstance(node, ast.ClassDef):
        return f"class {node.name}"
    if isinstance(node, ast.FunctionDef):
        returns = ast.unparse(node.returns)
        if "property" in map(ast.unparse, node.decorator_list):
            return f"{node.name}: {returns}  # read-only"
        return f"{node.name}({ast.unparse(node.args)}) -> {returns}"
    if is_alias(node):
        return f"{node.target.id} = {ast.unparse(node.value)}"
    if ast.unparse(node.annotation).startswith("Final"):
        return node.target.id
    default = node.value
    if isinstance(default, ast.Call) and ast.unparse(default.func) == "field":
        default = next((k.value for k in default.keywords if k.arg == "default"), None)
    text = f"{node.target.id}: {ast.unparse(node.annotation)}"
    return f"{text} = {ast.unparse(default)}" if default else text


def subject(found):
    path = found.module.removeprefix("choquet_ref.")
    matches = [
        (len(home), heading)
        for heading, homes in SUBJECTS.items()
        for home in homes
        if path.startswith(home)
    ]
    assert matches, f"add {path} to SUBJECTS"
    return max(matches)[1]


def entry(found):
    is_class = isinstance(found.node, ast.ClassDef)
    listed = map(declaration, members(found.node)) if is_class else ()
    lines = [declaration(found.node), *found.doc.splitlines(), "", *listed]
    return "\n    ".join(lines).rstrip()


def block(definitions):
    ordered = sorted(definitions, key=lambda found: (found.module, found.node.lineno))
    texts = map(entry, ordered)
    return "\n".join(["```text", *map(str.rstrip, "\n\n".join(texts).splitlines()), "```"])


def anchor(heading):
    """The name that GitHub gives to a heading."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def section(heading):
    """A subject's names, each described under the first module that exports it."""
    yield f"## {heading}"
    described = set()
    for module in MODULES:
        everything = ((name, definition(module, name)) for name in exported(module))
        names = {name: found for name, found in everything if subject(found) == heading}
        if repeated := [f"`{name}`" for name, found in names.items() if found in described]:
            yield f"Also in `{module}`: {', '.join(repeated)}."
        if own := set(names.values()) - described:
            yield f"From `{module}`:\n\n{block(own)}"
        described |= own


def api_page():
    contents = "\n".join(f"- [{heading}](#{anchor(heading)})" for heading in SUBJECTS)
    sections = (part for heading in SUBJECTS for part in section(heading))
    return "\n\n".join([API_OPENING.strip(), contents, *sections]) + "\n"


if __name__ == "__main__":
    (ROOT / "tests/public_surface.txt").write_text("\n".join(surface()) + "\n", encoding="utf-8")
    (ROOT / "docs/api.md").write_text(api_page(), encoding="utf-8")
