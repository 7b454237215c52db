"""The fixed cases as files that need no Python (spec/vectors/README.md)."""

import json
from typing import Final

from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.checking.expectation import expectation
from choquet_ref.oracle.declaring.flags import FLAGS
from choquet_ref.oracle.declaring.kinds import Json, as_doubles
from choquet_ref.oracle.declaring.operation import Operation, Vector
from choquet_ref.oracle.declaring.precision import DOUBLE_PRECISION

FORMAT: Final = "choquet-ref vectors"
VERSION: Final = 1

_TEXT: Final = {"type": "string", "minLength": 1}
_CASE_SCHEMA: Final = {
    "type": "object",
    "required": ["id", "clause", "comment", "flags", "args"],
    "properties": {
        "id": {"type": "string", "pattern": "^[a-z0-9_]+/[a-z0-9-]+$"},
        "clause": {"type": "string", "pattern": "^[0-9]+[.][0-9]+$"},
        "comment": _TEXT,
        "flags": {"type": "array", "items": _TEXT},
        "args": {"type": "object"},
        "tolerance": {"type": ["number", "array", "object"]},
        "acceptable": {"type": "array"},
        "error": {"const": True},
    },
    "oneOf": [{"required": ["result", "tolerance", "acceptable"]}, {"required": ["error"]}],
}
_SCHEMA: Final = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "title": FORMAT,
    "type": "object",
    "required": ["format", "version", "operation", "flags", "cases"],
    "properties": {
        "format": {"const": FORMAT},
        "version": {"const": VERSION},
        "operation": _TEXT,
        "flags": {"type": "object", "additionalProperties": _TEXT},
        "cases": {"type": "array", "minItems": 1, "items": _CASE_SCHEMA},
    },
}


def vector_files() -> dict[str, str]:
    """The text of each operation's file and of the schema, by file name."""
    files = {f"{name}.json": _file_text(operation) for name, operation in OPERATIONS.items()}
    return files | {"schema.json": json.dumps(_SCHEMA, indent=1) + "\n"}


def _file_text(operation: Operation) -> str:
    """One case a line, so that a change shows in a diff."""
    used = sorted({flag for vector in operation.vectors for flag in vector.flags})
    head = {
        "format": FORMAT,
        "version": VERSION,
        "operation": operation.name,
        "flags": {flag: FLAGS[flag] for flag in used},
    }
    cases = ",\n".join(f"  {json.dumps(_case(operation, v))}" for v in operation.vectors)
    return json.dumps(head, indent=1)[:-2] + f',\n "cases": [\n{cases}\n ]\n}}\n'


def _case(operation: Operation, vector: Vector) -> Json:
    case = {
        "id": f"{operation.name}/{vector.name}",
        "clause": operation.clause,
        "comment": vector.comment,
        "flags": vector.flags,
        "args": {name: vector.args[name] for name in operation.arguments},
    }
    if "invalid" in vector.flags:
        return case | {"error": True}
    expected = expectation(operation, vector.args, DOUBLE_PRECISION)
    return case | {
        "result": as_doubles(expected.result),
        "tolerance": _two_digits(expected.tolerance),
        "acceptable": as_doubles(expected.acceptable),
    }


def _two_digits(tolerance: Json) -> Json:
    """Rounded up, and short enough not to depend on a platform's last bit."""
    if isinstance(tolerance, dict):
        return {key: _two_digits(item) for key, item in tolerance.items()}
    if isinstance(tolerance, list):
        return list(map(_two_digits, tolerance))
    return float(f"{float(tolerance) * 1.06:.1e}") if tolerance else 0
