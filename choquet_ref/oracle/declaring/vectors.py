"""The fixed cases of an operation, which are read from its file (spec/vectors/README.md)."""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Final

from choquet_ref._core.checks import InputError, one_of, require
from choquet_ref.oracle.declaring.flags import FLAGS
from choquet_ref.oracle.declaring.kinds import Args, Json

FOLDER: Final = Path(__file__).parents[2] / "vectors"
"""In a checkout it is a link to spec/vectors, and in a wheel a copy."""


@dataclass(frozen=True)
class Vector:
    """A fixed case. The flag `invalid` marks input that must be refused."""

    name: str
    comment: str
    flags: tuple[str, ...]
    args: Args


@cache
def stored_vectors(operation: str) -> tuple[Vector, ...]:
    return read_vectors(FOLDER / f"{operation}.json")


def read_vectors(path: Path) -> tuple[Vector, ...]:
    """The inputs in a file that is named after its operation. Results are left unread."""
    try:
        cases = json.loads(path.read_bytes())["cases"]
        vectors = tuple(_vector(path.stem, case) for case in cases)
        names = [vector.name for vector in vectors]
        repeated = [name for name in names if names.count(name) > 1]
        if repeated:
            raise InputError(f"two cases are named {repeated[0]}")
    except KeyError as error:
        raise InputError(f"{path}: the field {error} is missing") from None
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a file of vectors: {error}") from None
    return vectors


def _vector(operation: str, case: Json) -> Vector:
    case_id, comment, flags = case["id"], case["comment"], case.get("flags", [])
    is_named = re.fullmatch(f"{operation}/[a-z0-9-]+", case_id) is not None
    require(is_named, f"the id {case_id!r} must be {operation}/ and then a to z, digits or hyphens")
    require(isinstance(comment, str) and comment != "", f"{case_id} needs a comment")
    require(isinstance(flags, list), f"the flags of {case_id} must be a list")
    require(isinstance(case["args"], dict), f"the args of {case_id} must be an object")
    known = tuple(one_of(f"a flag of {case_id}", flag, FLAGS) for flag in flags)
    return Vector(case_id.partition("/")[2], comment, known, case["args"])
