"""Models as JSON text and files. Each version's reader gives the fields that make the model."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, Final

from choquet_ref._core.checks import InputError, one_of, require
from choquet_ref._core.files import FilePath, require_path, write_atomically
from choquet_ref.classifiers.formats import version_1, version_2
from choquet_ref.classifiers.formats.functions import ROLES, described, restored
from choquet_ref.classifiers.formats.shapes import versioned_document
from choquet_ref.classifiers.history import History
from choquet_ref.classifiers.hyperplane.model import HyperplaneModel
from choquet_ref.classifiers.prediction import Model, require_model
from choquet_ref.classifiers.rules.model import RuleModel
from choquet_ref.norms import TNorm
from choquet_ref.partitions import Partition
from choquet_ref.rules import Rule
from choquet_ref.variants.choquet_form import Integral

FORMAT: Final = "choquet-ref model"

_READERS: Final = {1: version_1.read, 2: version_2.read}


def model_to_json(model: Model) -> str:
    """The model as JSON, in the oldest version that holds it. `model_from_json` gives it back."""
    kind = "rules" if isinstance(require_model(model), RuleModel) else "hyperplane"
    version, fields = 2, _picked(model, version_2.SHAPES[kind])
    with suppress(InputError):
        older = _picked(fields, version_1.SHAPES[kind])
        if version_1.read(kind, older) == version_2.read(kind, fields):
            version, fields = 1, older
    document = {"format": FORMAT, "version": version, "kind": kind, **fields}
    lines = (f" {json.dumps(k)}: {json.dumps(v, allow_nan=False)}" for k, v in document.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def model_from_json(
    text: str | bytes, *, tnorm: TNorm | None = None, integral: Integral | None = None
) -> Model:
    """The model that `text` holds. A damaged one is refused with the field at fault.

    Args:
        tnorm: the function that the model was fitted with, if that was the user's own.
        integral: likewise. Nothing that a file names is ever imported.
    """
    return read_model(text, {"tnorm": tnorm, "integral": integral}, needs_functions=True)


def read_model(text: str | bytes, functions: dict[str, Any], *, needs_functions: bool) -> Model:
    """Without `needs_functions`, a model whose functions are not given can still be described."""
    require(isinstance(text, str | bytes | bytearray), "a model's JSON must be text or bytes")
    version, document = versioned_document(text, FORMAT, "model", _READERS)
    with _damage():
        kind = one_of("kind", document.pop("kind", None), version_2.SHAPES)
        fields = _READERS[version](kind, document)
    for role in ROLES:
        given = functions.get(role)
        if role in fields:
            fields[role] = restored(role, fields[role], given, is_needed=needs_functions)
        else:
            require(given is None, f"a {kind} model takes no {role}")
    with _damage():
        return _model(kind, fields)


def _model(kind: str, fields: dict[str, Any]) -> Model:
    fields = fields | {"history": History(**fields["history"])}
    if kind == "hyperplane":
        return HyperplaneModel(**fields)
    fields["partitions"] = tuple(Partition(**partition) for partition in fields["partitions"])
    fields["rules"] = tuple(Rule(**rule) for rule in fields["rules"])
    return RuleModel(**fields)


def _picked(value: Any, shape: Any, name: str = "") -> Any:
    """As plain JSON, the parts of a model, or of its fields, that `shape` names."""
    if name in ROLES and callable(value):
        return described(name, value)
    if isinstance(shape, tuple) and isinstance(value, tuple | list):
        shape = next(one for one in shape if isinstance(one, list))
    if isinstance(shape, dict):
        part = value.get if isinstance(value, dict) else partial(getattr, value)
        return {key: _picked(part(key), inner, key) for key, inner in shape.items()}
    if isinstance(shape, list):
        return [_picked(item, shape[0]) for item in value]
    return float(value) if isinstance(value, Fraction | float) else value


@contextmanager
def _damage() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"damaged model: {error}") from None


def save_model(model: Model, path: FilePath) -> None:
    """Write the model as JSON. If that fails, an earlier file at `path` is left as it was."""
    write_atomically(path, model_to_json(model))


def load_model(
    path: FilePath, *, tnorm: TNorm | None = None, integral: Integral | None = None
) -> Model:
    """The model that `save_model` wrote. The keywords are those of `model_from_json`."""
    return read_model_file(path, {"tnorm": tnorm, "integral": integral}, needs_functions=True)


def read_model_file(path: FilePath, functions: dict[str, Any], *, needs_functions: bool) -> Model:
    require_path(path)
    try:
        return read_model(Path(path).read_bytes(), functions, needs_functions=needs_functions)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
