"""The fields of each version of the model file (spec/models.md). A released one never changes."""

from collections.abc import Callable
from functools import partial
from typing import Any, Final

from choquet_ref.classifiers.formats.shapes import LABEL, NULL, shaped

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

_READING: Final = {"missing": [str], "decimal": (str, NULL)}

NEWEST: Final[dict[str, dict[str, Any]]] = {
    "rules": {
        **_VERSION_2["rules"],
        "partitions": [_VERSION_2["rules"]["partitions"][0] | {"peaks": [float]}],
        "rules": [_VERSION_2["rules"]["rules"][0] | {"last_labels": [(int, NULL)]}],
        "constants": [float],
        "fingerprints": [
            {"role": str, "inputs": [[float]], "values": [float], "code": (str, NULL)}
        ],
        **_READING,
    },
    "hyperplane": {**_VERSION_2["hyperplane"], "directions": [int], **_READING},
}


def _read(shapes: dict[str, Any], kind: str, document: dict[str, Any]) -> dict[str, Any]:
    return dict(shaped(document, shapes[kind], "model"))


def _version_1(kind: str, document: dict[str, Any]) -> dict[str, Any]:
    return _read(_VERSION_1, kind, document) | {"keeps_incomplete": False}


READERS: Final[dict[int, Callable[..., dict[str, Any]]]] = {
    1: _version_1,
    2: partial(_read, _VERSION_2),
    3: partial(_read, NEWEST),
}
"""Each gives a kind's fields. Those that came in a later version are left to their defaults."""
