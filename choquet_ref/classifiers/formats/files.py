"""Saving and loading a model."""

from pathlib import Path
from typing import Any

from choquet_ref._core.checks import InputError
from choquet_ref._core.files import FilePath, require_path, write_atomically
from choquet_ref.classifiers.api import Model
from choquet_ref.classifiers.formats.model_json import model_to_json, read_model
from choquet_ref.norms import TNorm
from choquet_ref.variants.choquet_form import Integral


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
