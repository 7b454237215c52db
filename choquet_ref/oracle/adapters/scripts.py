"""Adapters in Python, JavaScript and R, which convert values by their shapes as they run."""

import json
import keyword
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Final

from choquet_ref.oracle.adapters.language import Language, comment, description, identifier, shape
from choquet_ref.oracle.declaring.kinds import Record
from choquet_ref.oracle.declaring.operation import Operation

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
