"""What the adapters of all languages share, and those in Python, JavaScript and R.

These three convert values by their shapes as they run.
"""

import json
import keyword
import shlex
import textwrap
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from importlib import resources
from typing import Final

from choquet_ref.oracle.declaring import kinds
from choquet_ref.oracle.declaring.kinds import Json, Kind, Record, kind_text
from choquet_ref.oracle.declaring.operation import Operation

WIDTH: Final = 100

_INTRODUCTION: Final = (
    "An adapter between your code and choquet-ref. Each operation below answers that it is "
    "unsupported until you replace its body with a call of your code. An exception is sent as a "
    "refusal of the input.",
    "Indices, labels and classes count from 0. A table holds the 2^n values of a set function, and "
    "bit i of an index into it stands for element i. `choquet-ref operations NAME` has an example.",
)


@dataclass(frozen=True)
class Language:
    name: str
    file_name: str
    runner: str  # the program that runs the file
    comment_mark: str
    values: str  # how the protocol's values look in it
    parts: Callable[[Sequence[Operation]], Mapping[str, str]]  # for each @PLACE@ of its template
    check_options: tuple[str, ...] = ()

    def check_command(self, path: str) -> str:
        return shlex.join(["choquet-ref", "check", *self.check_options, "--", self.runner, path])

    def adapter(self, operations: Sequence[Operation]) -> str:
        usage = f"Check it with: {self.check_command('THIS_FILE')}"
        paragraphs = (comment(self.comment_mark, [p]) for p in (*_INTRODUCTION, self.values, usage))
        header = f"\n{self.comment_mark}\n".join(paragraphs)
        template = resources.files(__package__).joinpath("templates").joinpath(f"{self.name}.txt")
        text = template.read_text(encoding="utf-8")
        for place, part in {"HEADER": header, **self.parts(operations)}.items():
            text = text.replace(f"@{place}@", part)
        return text


def shape(kind: Kind) -> Json:
    """All that an adapter needs to know of a kind: a word, [item] or {key: field}.

    Null may stand for any value. A list that may be null says so in a second item.
    """
    match kind:
        case kinds.Real() | kinds.Whole() | kinds.Word() | kinds.Truth():
            return kind_text(kind)
        case kinds.Name():
            return "text"
        case kinds.Listed(item):
            return [shape(item)]
        case kinds.Weights() | kinds.SubsetTable():
            return ["number"]
        case kinds.Record(fields):
            return {key: shape(field) for key, field in fields.items()}
        case kinds.Nullable(present):
            inner = shape(present)
            return [*inner, "or null"] if isinstance(inner, list) else inner


def description(operation: Operation) -> list[str]:
    arguments = (f"{name}: {kind_text(kind)}" for name, kind in operation.arguments.items())
    summary = f"Clause {operation.clause}. {operation.summary}"
    return [summary, *arguments, f"Result: {kind_text(operation.result)}"]


def comment(mark: str, lines: Sequence[str]) -> str:
    """A line comment for each of `lines`, wrapped."""
    first, later = f"{mark} ", f"{mark} " + "  " * (len(lines) > 1)
    wrapper = textwrap.TextWrapper(WIDTH, first, later, break_on_hyphens=False)
    return "\n".join(map(wrapper.fill, lines))


def identifier(name: str, reserved: Collection[str]) -> str:
    return name + "_" * (name in reserved)


_PYTHON_STUB: Final = """\
@operation(
    "{name}",
    {arguments},
    {result},
)
def answer_{name}({parameters}):
    raise NotImplementedError("{name}")
"""
_JAVASCRIPT_STUB: Final = """\
operation(
  "{name}",
  {arguments},
  {result},
  ({parameters}) => {{
    throw new Unsupported("{name}");
  }},
);"""
_R_STUB: Final = """\
.operation(
  "{name}",
  '{arguments}',
  '{result}',
  function({parameters}) {{
    .unsupported("{name}")
  }}
)"""

_JAVASCRIPT_WORDS: Final = """
    arguments await break case catch class const continue debugger default delete do else enum eval
    export extends false finally for function if implements import in instanceof interface let new
    null package private protected public return static super switch this throw true try typeof var
    void while with yield
"""
_R_WORDS: Final = "break else for function if in next repeat while"


def _stubs(
    stub: str, mark: str, reserved: Collection[str]
) -> Callable[[Sequence[Operation]], Mapping[str, str]]:
    def text(operation: Operation) -> str:
        code = stub.format(
            name=operation.name,
            arguments=json.dumps(shape(Record(operation.arguments))),
            result=json.dumps(shape(operation.result)),
            parameters=", ".join(identifier(name, reserved) for name in operation.arguments),
        )
        return f"{comment(mark, description(operation))}\n{code}"

    return lambda operations: {"OPERATIONS": "\n\n".join(map(text, operations)).rstrip()}


PYTHON: Final = Language(
    "python",
    "adapter.py",
    "python3",
    "#",
    "A word is an int, and a record is a dict. A result may also be a tuple or a numpy array, or "
    "an object with a record's fields as attributes.",
    _stubs(_PYTHON_STUB, "#", keyword.kwlist),
)
JAVASCRIPT: Final = Language(
    "javascript",
    "adapter.mjs",
    "node",
    "//",
    "A word is a BigInt. A result may also be a typed array, or a promise.",
    _stubs(_JAVASCRIPT_STUB, "//", _JAVASCRIPT_WORDS.split()),
)
R: Final = Language(
    "r",
    "adapter.R",
    "Rscript",
    "#",
    "It needs the package jsonlite. A list of numbers is a vector of doubles, any deeper list is a "
    "list, and a record is a named list. Null is NULL, or NA in a vector. A word is text, since a "
    "double cannot hold it. A result may also be a matrix or a data frame, which is read by rows.",
    _stubs(_R_STUB, "#", _R_WORDS.split()),
)
