"""The shape that a JSON value must have, written as a literal.

A dict is an object with just those fields, and a list of one shape is a list of such values. A
tuple gives alternatives. Otherwise it is a type, in which `float` stands for any finite number.
"""

import json
import math
from collections.abc import Collection
from typing import Any, Final

from choquet_ref._core.checks import InputError, require

NULL: Final = type(None)
LABEL: Final = (str, bool, float)

_LARGEST: Final = math.nextafter(math.inf, 0)


def document_text(format_name: str, version: int, fields: dict[str, Any]) -> str:
    """A JSON file of one of our formats, with a line for each field."""
    document = {"format": format_name, "version": version, **fields}
    lines = (f" {json.dumps(k)}: {json.dumps(v, allow_nan=False)}" for k, v in document.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def versioned_document(
    text: str | bytes, format_name: str, noun: str, versions: Collection[int]
) -> tuple[int, dict[str, Any]]:
    """The version of a JSON file of one of our formats, and its other fields."""
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not a {noun}: the JSON is damaged: {error}") from None
    require(
        isinstance(document, dict) and document.pop("format", None) == format_name,
        f'not a {noun}: it lacks "format": "{format_name}"',
    )
    version = document.pop("version", None)
    require(
        type(version) is int and version in versions,
        f"the {noun}'s format version is {version!r:.20}, "
        f"but this release reads up to {max(versions)}",
    )
    return version, document


def shaped(value: Any, shape: Any, path: str) -> Any:
    """`value`, with tuples for its lists. One of another shape is refused by its path."""
    alternatives = shape if isinstance(shape, tuple) else (shape,)
    chosen = next((one for one in alternatives if _is_of_kind(value, one)), None)
    if chosen is None:
        raise InputError(f"{path} has the wrong type: {value!r:.60}")
    if isinstance(chosen, dict):
        for name in sorted(chosen.keys() ^ value.keys()):
            raise InputError(f"{path}.{name} is {'missing' if name in chosen else 'not a field'}")
        return {
            name: shaped(value[name], inner, f"{path}.{name}") for name, inner in chosen.items()
        }
    if isinstance(chosen, list):
        return tuple(shaped(item, chosen[0], f"{path}[{i}]") for i, item in enumerate(value))
    if chosen is float:
        require(abs(value) <= _LARGEST, f"{path} must be a finite double")
    return value


def _is_of_kind(value: Any, shape: Any) -> bool:
    if isinstance(shape, dict | list):
        return type(value) is type(shape)
    return type(value) is shape or (type(value) is int and shape is float)
