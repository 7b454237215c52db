"""An adapter in Java 8 or later, with a typed method for each operation."""

import json
import textwrap
import unicodedata
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Final

from choquet_ref.oracle.adapters.languages import Language, comment, description, identifier, shape
from choquet_ref.oracle.declaring import kinds
from choquet_ref.oracle.declaring.kinds import Kind
from choquet_ref.oracle.declaring.operation import Operation

_METHOD: Final = """\
{comment}
    static {result} {method}({parameters}) throws Exception {{
        throw new Unsupported("{name}");
    }}"""
_CASE: Final = """\
case "{name}":
    return JsonValues.result("{shape}", {method}({arguments}));"""
_RECORD: Final = """\
static class {name} {{
{fields}

    {name}() {{}}

    {name}({parameters}) {{
{assignments}
    }}
}}"""

_WORDS: Final = """
    abstract assert boolean break byte case catch char class const continue default do double else
    enum extends false final finally float for goto if implements import instanceof int interface
    long native new null package private protected public return short static strictfp super switch
    synchronized this throw throws transient true try void volatile while yield
"""
_identifier: Final = partial(identifier, reserved=_WORDS.split())
_BOXED: Final = {"double": "Double", "int": "Integer", "long": "Long", "boolean": "Boolean"}
_SPELLINGS: Final = {
    "≥": ">=",
    "≤": "<=",
    "−": "-",
    "–": "-",
    "·": "*",
    "…": "...",
    "√": "sqrt",
    "Σ": "sum",
    "²": "^2",
    "\\": "minus",
}


def _parts(operations: Sequence[Operation]) -> Mapping[str, str]:
    records: dict[tuple[tuple[str, str], ...], str] = {}  # a class's name, by its fields

    def java_type(kind: Kind, name: str) -> str:
        match kind:
            case kinds.Real():
                return "double"
            case kinds.Whole():
                return "int" if kind.index_of or kind.high < 2**31 else "long"
            case kinds.Word():
                return "long"
            case kinds.Truth():
                return "boolean"
            case kinds.Name():
                return "String"
            case kinds.Listed(item):
                return java_type(item, name.removesuffix("s")) + "[]"
            case kinds.Weights() | kinds.SubsetTable():
                return "double[]"
            case kinds.Nullable(present):
                plain = java_type(present, name)
                return _BOXED.get(plain, plain)
            case kinds.Record(fields, build):
                typed = tuple((java_type(f, key), _identifier(key)) for key, f in fields.items())
                is_class = isinstance(build, type) and build is not dict
                title = (build.__name__ if is_class else name.title().replace("_", "")) + "Record"
                is_taken = title in records.values()
                return records.setdefault(typed, f"{title}{len(records)}" if is_taken else title)

    methods, cases = [], []
    for operation in operations:
        types = {name: java_type(kind, name) for name, kind in operation.arguments.items()}
        names = {"name": operation.name, "method": _identifier(operation.name)}
        method = _METHOD.format(
            comment=comment("    //", list(map(_ascii, description(operation)))),
            result=java_type(operation.result, operation.name),
            parameters=", ".join(f"{t} {_identifier(name)}" for name, t in types.items()),
            **names,
        )
        reads = (
            f'\n{" " * 12}JsonValues.argument(args, "{n}", {t}.class)' for n, t in types.items()
        )
        result = json.dumps(shape(operation.result)).replace('"', "'")
        methods.append(method)
        cases.append(_CASE.format(shape=result, arguments=",".join(reads), **names))
    classes = [textwrap.indent(_record(name, typed), " " * 4) for typed, name in records.items()]
    return {
        "OPERATIONS": "\n\n".join([*methods, *classes]),
        "DISPATCH": textwrap.indent("\n".join(cases), " " * 12),
    }


def _record(name: str, typed: Sequence[tuple[str, str]]) -> str:
    return _RECORD.format(
        name=name,
        fields="\n".join(f"    {java_type} {field};" for java_type, field in typed),
        parameters=", ".join(map(" ".join, typed)),
        assignments="\n".join(f"        this.{field} = {field};" for _, field in typed),
    )


def _ascii(text: str) -> str:
    """Before version 18, Java reads a source file in the machine's own encoding."""

    def spelt(character: str) -> str:
        plain = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
        named = unicodedata.name(character, "?").rpartition("LETTER ")[2].lower()
        return _SPELLINGS.get(character) or plain or named

    return "".join(map(spelt, text))


JAVA: Final = Language(
    "java",
    "Adapter.java",
    "java",
    "//",
    "A word is a long, whose 64 bits count as unsigned. An integer is a long too, unless it is "
    "known to be small; ints() and longs() convert arrays. To use your own classes, give their "
    "place to java with -cp.",
    _parts,
    ("--timeout", "60"),  # the first reply waits for the compiler
)
