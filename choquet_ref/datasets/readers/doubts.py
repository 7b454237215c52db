"""What a file gave may not be what its user meant: notes and refusals that say so."""

import re
from collections.abc import Iterable
from typing import Final

import numpy as np

from choquet_ref._core.checks import require
from choquet_ref.datasets.dataset import Dataset, has_too_many_classes
from choquet_ref.datasets.notes import counted, excerpt, listed, warn
from choquet_ref.datasets.readers.cells import number_in, readings
from choquet_ref.datasets.readers.csv_file import doubtful_header, heads_row_labels
from choquet_ref.datasets.readers.sheet import Sheet

_USUAL_CLASS_ROWS: Final = 5
"""Beside a class of this many rows, a class of one row is worth a note."""

_MANY_CLASSES: Final = 20

_CLASS_NAME: Final = re.compile(r"class|label|target|outcome", re.I)


def question_target(sheet: Sheet, data: Dataset, target: int, *, is_chosen: bool) -> None:
    """Values that do not bear the class out get a note if the user chose it, and else a refusal."""
    seen = tuple(dict.fromkeys(map(str, data.labels)))
    has_fractions = any(value % 1 for label in seen for value in readings(label).values())
    is_declared = sheet.columns[target].values is not None
    if not is_declared and (has_fractions or has_too_many_classes(data.y)):
        doubt = (
            f"{data.target!r}, does not look like a class: it holds {listed(data.classes, 3)} "
            f"in {counted(len(data.y), 'row')}"
        )
        where = "output" if sheet.outputs else "last column"
        require(is_chosen, f"the {where}, {doubt}; name the class with --target")
        warn(sheet.source, f"--target, {doubt}; each value is taken as a class of its own")
    elif not is_declared and len(seen) > _MANY_CLASSES and all(map(readings, seen)):
        if np.median(np.bincount(data.y)) < _USUAL_CLASS_ROWS:
            warn(
                sheet.source,
                f"{data.target!r} looks like a quantity, but each of its {len(seen):,} numbers is "
                "taken as a class; see --target",
            )
    if is_chosen or sheet.outputs or _CLASS_NAME.fullmatch(data.target):
        return
    advice = f"the class is taken from {data.target!r}; --target can name another column"
    rivals = list(filter(_CLASS_NAME.fullmatch, data.attributes))
    if all(map(readings, seen)):
        named = {column.name for column in sheet.columns if column.values} | set(_nominal(data))
        rivals += [name for name in data.attributes if name in named]
    if rivals:
        warn(sheet.source, f"{rivals[0]!r} is taken as an attribute, and {advice}")
    elif len(seen) == 1 and not is_declared:
        warn(sheet.source, f"every row has the class {excerpt(seen[0])}; {advice}")


def question_first_row(sheet: Sheet, data: Dataset, target: int) -> None:
    # Names such as 400, 410, class look like a row, but no other row has that class.
    line, first = sheet.sample[0]
    count = data.labels.count(first[target])
    above_an_index = not count and heads_row_labels(first, [row for _, row in sheet.sample[1:]])
    require((count != 1 and not above_an_index) or readings(first[target]), doubtful_header(line))
    warn(sheet.source, f"line {line} is taken as a row; if it names the columns, use --header")


def question_contents(source: str, data: Dataset) -> None:
    nominal = _nominal(data)
    if nominal:
        warn(source, f"taken as nominal: {listed(list(nominal), 40)}")
    for name, cells, declared in zip(data.attributes, data.x.T, data.ranges, strict=True):
        column = cells[~np.isnan(cells)]
        if not len(column):
            warn(source, f"{name!r} has no value in any row; --ignore can leave it out")
        if name in nominal:
            _question_spellings(source, nominal[name], f"value of {name!r}")
            continue
        if declared and (outside := np.count_nonzero(column != column.clip(*declared))):
            warn(
                source,
                f"{name!r} has {counted(int(outside), 'value')} outside its declared range, "
                f"{declared[0]:g} to {declared[1]:g}; rules take such a value as the nearer end",
            )
    _question_spellings(source, map(str, data.classes), "class")
    sizes = np.bincount(data.y)
    lone = [data.classes[k] for k in np.flatnonzero(sizes == 1)]
    if lone and sizes.max() >= _USUAL_CLASS_ROWS:
        warn(source, f"only one row has the class {listed(lone, 3)}; is it a typo or a total?")


def spelling(label: str) -> float | str:
    number = number_in(label)
    return label.casefold() if number is None else number


def _question_spellings(source: str, labels: Iterable[str], kind: str) -> None:
    spellings: dict[object, list[str]] = {}
    for label in labels:
        spellings.setdefault(spelling(label), []).append(label)
    for alike in spellings.values():
        if len(alike) > 1:
            warn(source, f"{listed(alike)} are spelt differently, so each is its own {kind}")


def _nominal(data: Dataset) -> dict[str, tuple[str, ...]]:
    pairs = zip(data.attributes, data.categories, strict=False)
    return {name: values for name, values in pairs if values}
