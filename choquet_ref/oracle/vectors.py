"""The fixed cases as files that need no Python (spec/vectors/README.md)."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Final

from choquet_ref._core.checks import InputError, require
from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.checking.expectation import expectation
from choquet_ref.oracle.declaring.flags import FLAGS
from choquet_ref.oracle.declaring.kinds import Json, as_doubles
from choquet_ref.oracle.declaring.operation import Operation
from choquet_ref.oracle.declaring.precision import DOUBLE_PRECISION
from choquet_ref.oracle.declaring.vectors import FOLDER, Vector, read_vectors

FORMAT: Final = "choquet-ref vectors"
VERSION: Final = 1


def vector_files(folder: Path = FOLDER) -> dict[str, str]:
    """The text of each operation's file and of the schema, by file name.

    Every result is worked out afresh. Cases that were added to the files in `folder` are kept.
    """
    files = {"schema.json": (FOLDER / "schema.json").read_text("utf-8")}
    for operation in OPERATIONS.values():
        path = folder / f"{operation.name}.json"
        known = {vector.name for vector in operation.vectors}
        added = [v for v in read_vectors(path) if v.name not in known] if path.exists() else []
        files[path.name] = _file_text(operation, [*operation.vectors, *added])
    return files


def _file_text(operation: Operation, vectors: Sequence[Vector]) -> str:
    """One case a line, so that a change shows in a diff."""
    used = sorted({flag for vector in vectors for flag in vector.flags})
    head = {
        "format": FORMAT,
        "version": VERSION,
        "operation": operation.name,
        "flags": {flag: FLAGS[flag] for flag in used},
    }
    cases = ",\n".join(f"  {json.dumps(_case(operation, v))}" for v in vectors)
    return json.dumps(head, indent=1)[:-2] + f',\n "cases": [\n{cases}\n ]\n}}\n'


def _case(operation: Operation, vector: Vector) -> Json:
    case_id, names = f"{operation.name}/{vector.name}", operation.arguments.keys()
    require(vector.args.keys() == names, f"the args of {case_id} must be {', '.join(names)}")
    case = {
        "id": case_id,
        "clause": operation.clause,
        "comment": vector.comment,
        "flags": vector.flags,
        "args": {name: vector.args[name] for name in names},
    }
    if "invalid" in vector.flags:
        return case | {"error": True}
    try:
        expected = expectation(operation, vector.args, DOUBLE_PRECISION)
    except InputError as error:
        raise InputError(
            f'{case_id} has no result, and lacks the flag "invalid": {error}'
        ) from None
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
