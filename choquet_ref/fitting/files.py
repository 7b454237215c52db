"""The file of a fitted measure (spec/measure-file.md): its writer and its reader."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from typing import Any, Final

from choquet_ref._core.checks import non_negative, one_of, require, whole
from choquet_ref._core.files import FilePath, write_atomically
from choquet_ref._core.subsets import MobiusMeasure
from choquet_ref.classifiers.formats.shapes import NULL, document_text, shaped, versioned_document
from choquet_ref.datasets.notes import naming
from choquet_ref.fitting.monotonicity import MAX_CRITERIA, MAX_UNKNOWNS, family
from choquet_ref.fitting.result import MAX_VALUE, Broken, MeasureFit, require_fit, value_array
from choquet_ref.fitting.scales import SCALES, Scales
from choquet_ref.properties import require_fuzzy

FORMAT: Final = "choquet-ref measure"

_VERSION_1: Final = {
    "criteria": [str],
    "subsets": [[int]],
    "coefficients": [float],
    "objective": str,
    "optimum": float,
    "gap": float,
    "is_open": bool,
}
_VERSION_2: Final = _VERSION_1 | {
    "scale": str,
    "ranges": [[float]],
    "directions": [int],
    "line": (NULL, [float]),
    "broken": [{"argument": str, "position": int, "text": str, "shortfall": float}],
}
_ABSENT_IN_1: Final = {"scale": "none", "ranges": (), "directions": (), "line": None, "broken": ()}
_OBJECTIVES_1: Final = ("least_squares", "variance", "margin", "nearest")


def save_measure(found: MeasureFit, path: FilePath) -> None:
    """Write a fitted measure as JSON. If that fails, an earlier file is left as it was."""
    write_atomically(path, measure_to_json(found))


def measure_to_json(found: MeasureFit) -> str:
    """The text that `save_measure` writes. `measure_from_json` gives the measure back."""
    fields = {
        "criteria": require_fit(found).criteria,
        "subsets": found.measure.subsets,
        "coefficients": [float(a) for a in found.measure.coefficients],
        "objective": found.objective,
        "optimum": found.optimum,
        "gap": found.gap,
        "is_open": found.is_open,
        **asdict(found.scales),
        "line": found.line,
        "broken": list(map(asdict, found.broken)),
    }
    return document_text(FORMAT, 2, fields)


def measure_from_json(text: str | bytes) -> MeasureFit:
    """The fitted measure that `text` holds. A damaged one is refused, with the cause."""
    version, document = versioned_document(text, FORMAT, "fitted measure", [1, 2])
    fields = _ABSENT_IN_1 | shaped(document, _VERSION_1 if version == 1 else _VERSION_2, "measure")
    criteria = fields["criteria"]
    n = whole("the number of criteria", len(criteria), 2, MAX_CRITERIA)
    require(len(set(criteria)) == n, "two criteria have the same name")
    whole("the number of subsets", len(fields["subsets"]), 1, MAX_UNKNOWNS)
    measure = MobiusMeasure(n, fields["subsets"], tuple(map(float, fields["coefficients"])))
    family(n, measure.subsets)  # refuses subsets on which the next check would take too long
    require_fuzzy(measure)
    optimum, gap = non_negative("optimum and gap", [fields["optimum"], fields["gap"]])
    objective = one_of("objective", fields["objective"], _OBJECTIVES_1)
    line = fields["line"]
    require(
        line is None or (len(line) == 2 and line[1] > 0 and max(map(abs, line)) <= MAX_VALUE),
        f"line must hold an intercept and a slope above 0, of at most {MAX_VALUE} in size",
    )
    return MeasureFit(
        *(measure, criteria, objective, float(optimum), float(gap), fields["is_open"]),
        scales=_scales(one_of("scale", fields["scale"], SCALES), fields, n),
        line=line,
        broken=tuple(Broken(**each) for each in fields["broken"]),
    )


def _scales(scale: str, fields: Mapping[str, Any], n: int) -> Scales:
    ranges, directions = fields["ranges"], fields["directions"]
    if ranges or directions or scale == "range":
        require(len(directions) == n and {*directions} <= {1, -1}, f"directions must be {n} of ±1")
        require([*map(len, ranges)] == [2] * n, f"ranges must be {n} pairs")
        low, high = value_array("ranges", ranges, 2).T
        require(all(low <= high), "no range may fall")
    return Scales(scale, ranges, directions)


measure_from_json.__module__ = "choquet_ref.fitting"  # by which a pickle names it


def load_measure(path: FilePath) -> MeasureFit:
    """The fitted measure that `save_measure` wrote. A damaged one is refused, with the cause."""
    with open(path, "rb") as file, naming(str(path)):
        return measure_from_json(file.read())


def is_measure_file(path: FilePath) -> bool:
    """Whether a file says that it holds a fitted measure. A pipe is not read, and so does not."""
    with suppress(ValueError, RecursionError, AttributeError), open(path, "rb") as file:
        return file.seekable() and json.load(file).get("format") == FORMAT
    return False
