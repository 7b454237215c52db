"""Model files (spec/models.md): each version's fields, which never change, and the one writer."""

from dataclasses import replace
from fractions import Fraction
from typing import Any, Final

from choquet_ref._core.checks import one_of, require
from choquet_ref._core.files import FilePath, require_path, write_atomically
from choquet_ref.classifiers.formats import functions, shapes
from choquet_ref.classifiers.formats.functions import ROLES, Fingerprint
from choquet_ref.classifiers.formats.shapes import LABEL, NULL
from choquet_ref.classifiers.history import History
from choquet_ref.classifiers.hyperplane.model import HyperplaneModel
from choquet_ref.classifiers.prediction import Model, require_model
from choquet_ref.classifiers.rules.model import RuleModel
from choquet_ref.datasets.notes import naming
from choquet_ref.norms import TNorm
from choquet_ref.partitions import Partition
from choquet_ref.rules import Rule
from choquet_ref.variants.integrals import Integral

FORMAT: Final = "choquet-ref model"

_COMMON: Final = {"method": str, "attributes": [str], "classes": [LABEL], "target": str}
_HISTORY: Final = {"columns": [str], "rows": [[float]]}

_VERSION_1: Final[dict[str, dict[str, Any]]] = {
    "rules": {
        **_COMMON,
        "partitions": [{"low": float, "high": float, "labels": int}],
        "rules": [{"antecedent": [int], "consequent": int, "weight": float}],
        "tnorm": str,
        "rule_weight": str,
        "integral": str,
        "fallback": (int, NULL),
        "exponents": [float],
        "weights": [float],
        "history": _HISTORY,
    },
    "hyperplane": {
        **_COMMON,
        "ranges": [[float]],
        "a": [float],
        "b": [float],
        "subsets": [[int]],
        "coefficients": [float],
        "order": [int],
        "thresholds": [float],
        "ridge": (float, NULL),
        "history": _HISTORY,
    },
}

_FUNCTION: Final = (str, {"user": str, "probes": [float]})
_ENCODING: Final = {"categories": [([str], NULL)], "fills": [float], "keeps_incomplete": bool}

_VERSION_2: Final[dict[str, dict[str, Any]]] = {
    "rules": {
        **_VERSION_1["rules"],
        "partitions": [{"low": float, "high": float, "labels": int, "shifts": [float]}],
        "rules": [{"antecedent": [(int, NULL)], "consequent": int, "weight": float}],
        "tnorm": _FUNCTION,
        "integral": _FUNCTION,
        "learner": str,
        **_ENCODING,
    },
    "hyperplane": {**_VERSION_1["hyperplane"], **_ENCODING, "scale": (float, NULL)},
}

_READING: Final = {"missing": [str], "decimal": (str, NULL), "id_columns": [int]}

NEWEST: Final[dict[str, dict[str, Any]]] = {
    "rules": {
        **_VERSION_2["rules"],
        "partitions": [_VERSION_2["rules"]["partitions"][0] | {"peaks": [float]}],
        "rules": [_VERSION_2["rules"]["rules"][0] | {"last_labels": [(int, NULL)]}],
        "constants": [float],
        "fingerprints": [
            {"role": str, "inputs": [[float]], "values": [(float, NULL)], "code": (str, NULL)}
        ],
        **_READING,
    },
    "hyperplane": {**_VERSION_2["hyperplane"], "directions": [int], **_READING},
}

VERSIONS: Final = {1: _VERSION_1, 2: _VERSION_2, 3: NEWEST}
"""What a reader finds in each. A field that came in a later version is left to its default."""


def model_to_json(model: Model) -> str:
    """The model as JSON text. `model_from_json` gives it back."""
    kind = "rules" if isinstance(require_model(model), RuleModel) else "hyperplane"
    own = {role: f for role in ROLES if callable(f := getattr(model, role, None))}
    if own and isinstance(model, RuleModel) and not model.fingerprints:
        model = replace(model, fingerprints=tuple(map(functions.fingerprint, own, own.values())))
    return shapes.document_text(
        FORMAT, max(VERSIONS), {"kind": kind, **_picked(model, NEWEST[kind])}
    )


def model_from_json(
    text: str | bytes, *, tnorm: TNorm | None = None, integral: Integral | None = None
) -> Model:
    """The model that `text` holds. A damaged one is refused with the field at fault.

    Args:
        tnorm: the function that the model was fitted with, if that was the user's own.
        integral: likewise. Nothing that a file names is ever imported.
    """
    return read_model(text, {"tnorm": tnorm, "integral": integral}, needs_functions=True)


def read_model(text: str | bytes, passed: dict[str, Any], *, needs_functions: bool) -> Model:
    """Without `needs_functions`, a model whose functions are not given can still be described."""
    require(isinstance(text, str | bytes | bytearray), "a model's JSON must be text or bytes")
    version, document = shapes.versioned_document(text, FORMAT, "model", VERSIONS)
    with naming("damaged model"):
        kind = one_of("kind", document.pop("kind", None), NEWEST)
        fields = shapes.shaped(document, VERSIONS[version][kind], "model")
        marks = tuple(Fingerprint(**mark) for mark in fields.pop("fingerprints", ()))
    for role in ROLES:
        given = passed.get(role)
        if role in fields:
            own = [mark for mark in marks if mark.role == role]
            fields[role] = functions.restored(
                role, fields[role], given, own, is_needed=needs_functions
            )
        else:
            require(given is None, f"a {kind} model takes no {role}")
    with naming("damaged model"):
        fields["history"] = History(**fields["history"])
        if kind == "hyperplane":
            return HyperplaneModel(**fields)
        fields["partitions"] = tuple(Partition(**partition) for partition in fields["partitions"])
        fields["rules"] = tuple(Rule(**rule) for rule in fields["rules"])
        return RuleModel(**fields, fingerprints=marks)


def _picked(value: Any, shape: Any, name: str = "") -> Any:
    """As plain JSON, the parts of a model that `shape` names."""
    if name in ROLES and callable(value):
        return functions.described(name, value)
    if isinstance(shape, tuple) and isinstance(value, tuple | list):
        shape = next(one for one in shape if isinstance(one, list))
    if isinstance(shape, dict):
        return {key: _picked(getattr(value, key), inner, key) for key, inner in shape.items()}
    if isinstance(shape, list):
        return [_picked(item, shape[0]) for item in value]
    return float(value) if isinstance(value, Fraction | float) else value


def save_model(model: Model, path: FilePath) -> None:
    """Write the model as JSON. If that fails, an earlier file at `path` is left as it was."""
    write_atomically(path, model_to_json(model))


def load_model(
    path: FilePath, *, tnorm: TNorm | None = None, integral: Integral | None = None
) -> Model:
    """The model that `save_model` wrote. The keywords are those of `model_from_json`."""
    return read_model_file(path, {"tnorm": tnorm, "integral": integral}, needs_functions=True)


def read_model_file(path: FilePath, passed: dict[str, Any], *, needs_functions: bool) -> Model:
    require_path(path)
    with naming(str(path)), open(path, "rb") as file:
        return read_model(file.read(), passed, needs_functions=needs_functions)
