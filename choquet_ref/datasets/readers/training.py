"""A labelled data set from a file."""

import math
from array import array
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any
from unicodedata import normalize

import numpy as np

from choquet_ref._core.arrays import Floats, read_only
from choquet_ref._core.checks import require
from choquet_ref._core.files import FilePath
from choquet_ref._core.tables import unguarded
from choquet_ref.datasets.coding import Terms
from choquet_ref.datasets.dataset import Dataset, without_ids
from choquet_ref.datasets.nominal import Categories
from choquet_ref.datasets.notes import counted, excerpt, listed, warn
from choquet_ref.datasets.readers import choice, doubts
from choquet_ref.datasets.readers.cells import marked_numbers, number_in, parsed_rows
from choquet_ref.datasets.readers.opening import open_sheet
from choquet_ref.datasets.readers.sheet import NONE, ReadOptions, Sheet, checked_read_options
from choquet_ref.datasets.readers.text_columns import TextColumn, is_mostly_numbers, text_columns
from choquet_ref.datasets.readers.unlabelled import as_in_training, columns_by_name


def read_dataset(path: FilePath, **options: Any) -> Dataset:
    """The rows of a KEEL, ARFF or CSV file. Labels and nominal values are the file's text.

    Rows with no class are left out, and counted in a `DataWarning` and in `left_out`. With
    `keep_incomplete=False`, so are those with any other missing value.

    Args:
        options: target, ignore, nominal, keep_incomplete, keep_ids, header, skip_lines,
            delimiter, decimal, missing and encoding, as the manual describes them.
    """
    with open_sheet(path, checked_read_options(options)) as sheet:
        return _questioned_dataset(sheet)


def dataset_for(model: Terms, path: FilePath, options: ReadOptions) -> Dataset:
    """The labelled rows of a file, read as the model's training file was."""
    with open_sheet(path, replace(options, keep_ids=True), model.attributes) as sheet:
        sheet = as_in_training(sheet, model, choice.kept_columns(sheet))
        if sheet.named and model.target in sheet.names:
            sheet = replace(sheet, outputs=(sheet.names.index(model.target),))
        if sheet.named:
            sheet = replace(sheet, inputs=tuple(columns_by_name(sheet.names, model)))
        return _questioned_dataset(sheet)


def _questioned_dataset(sheet: Sheet) -> Dataset:
    options, kept = sheet.options, choice.kept_columns(sheet)
    target = _target(sheet, kept)
    data = _dataset(sheet, _inputs(sheet, target, kept), target)
    doubts.question_target(sheet, data, target, is_chosen=options.target is not None)
    if not sheet.named and options.header is None:
        doubts.question_first_row(sheet, data, target)
    data = without_ids(data, sheet.source, keep_ids=options.keep_ids)
    doubts.question_contents(sheet.source, data)
    return data


def _target(sheet: Sheet, kept: Sequence[int]) -> int:
    if (chosen := choice.target_column(sheet)) is not None:
        return chosen
    require(len(sheet.outputs) < 2, "@outputs names several columns; choose one with --target")
    require(kept, "--ignore leaves no column")
    others = [i for i in kept if i not in (sheet.inputs or ())]
    return (sheet.outputs or others or kept)[-1]


def _inputs(sheet: Sheet, target: int, kept: Sequence[int]) -> list[int]:
    names, declared = sheet.names, set(sheet.inputs or kept) - {target, *sheet.outputs}
    inputs = [i for i in kept if i in declared]
    for i in [i for i in inputs if choice.is_index(names[i])]:
        # pandas and R write their row labels first, under no name.
        require(
            names[i] or i == 0 or not any(cells[i] for _, cells in sheet.sample),
            f"column {i + 1} has no name; name it, or use --ignore {i + 1} or --skip-lines",
        )
        reason = f"{names[i]!r} is pandas' index" if names[i] else f"column {i + 1} has no name"
        warn(sheet.source, f"{reason}, and is left out")
        inputs.remove(i)
    require(inputs, "there is no attribute beside the class; is --delimiter needed?")
    choice.require_distinct(sheet, [*inputs, target])
    return inputs


def _dataset(sheet: Sheet, inputs: list[int], target: int) -> Dataset:
    options, texts = sheet.options, text_columns(sheet, inputs)
    declared = _declared_classes(sheet, target)
    label_of = _labeller(sheet, target, declared)
    coders = {i: text.code for i, text in texts.items()}
    values, labels, incomplete = array("d"), [], []
    unlabelled: set[str] = set()
    lacking: Counter[int] = Counter()
    for (line, cells), numbers in parsed_rows(sheet, inputs, coders):
        label = label_of(line, cells[target])
        is_kept = options.keep_incomplete or not math.isnan(sum(numbers))
        if is_kept and label is not None:
            values.extend(numbers)
            labels.append(label)
        elif any(cells):
            incomplete.append(line)
            if not is_kept:
                lacking.update(i for i, v in zip(inputs, numbers, strict=True) if math.isnan(v))
            if label is None:
                lacking[target] += 1
                unlabelled.add(cells[target])
    require(labels or incomplete, "there are no rows below the header")
    x = np.frombuffer(values).reshape(len(labels), len(inputs)).copy()
    categories = _recode(x, inputs, texts)
    if incomplete:
        _note_left_out(sheet, incomplete, len(labels), lacking)
    for word in sorted(filter(str.isalpha, unlabelled)):
        warn(sheet.source, f"{word!r} counts as no class; if it is one, use --missing '?'")
    classes = declared or tuple(sorted(set(labels), key=_numbers_then_text))
    index = {label: k for k, label in enumerate(classes)}
    numeric = [
        None if categories and categories[j] else sheet.columns[i] for j, i in enumerate(inputs)
    ]
    integers = tuple(column is not None and column.type == "integer" for column in numeric)
    x.setflags(write=False)
    return Dataset(
        x=x,
        y=read_only(np.array([index[label] for label in labels], dtype=np.intp)),
        attributes=tuple(sheet.columns[i].name for i in inputs),
        classes=classes,
        ranges=tuple(column.range if column else None for column in numeric),
        target=sheet.names[target] or "class",
        left_out=len(incomplete),
        categories=categories,
        integers=integers if any(integers) else (),
        keeps_incomplete=options.keep_incomplete,
        missing=tuple(options.missing) if options.names_markers else (),
        decimal=options.decimal,
    )


def _recode(x: Floats, inputs: Sequence[int], texts: Mapping[int, TextColumn]) -> Categories:
    """Turn the codes in `x` into indices of the values, which are known once every row is read."""
    categories: list[tuple[str, ...] | None] = [None] * len(inputs)
    for j, i in enumerate(inputs):
        if i in texts and (result := texts[i].result()):
            categories[j], indices = result
            filled = ~np.isnan(x[:, j])
            x[filled, j] = np.array(indices)[x[filled, j].astype(np.intp)]
    return tuple(categories) if any(categories) else ()


def _note_left_out(sheet: Sheet, lines: Sequence[int], kept: int, lacking: Counter[int]) -> None:
    where = f"a missing value in {listed([sheet.names[i] for i, _ in lacking.most_common()], 3)}"
    require(kept, f"every row has {where}; see --ignore, --keep-incomplete, --target and --missing")
    warn(
        sheet.source,
        f"left out {len(lines):,} of {counted(len(lines) + kept, 'row')} for {where}: "
        f"line {listed(lines, 5)}",
    )


def _declared_classes(sheet: Sheet, target: int) -> tuple[str, ...]:
    classes = sheet.options.declared(sheet.columns[target].values or ())
    # KEEL's semi-supervised files declare this mark for a row that has no class.
    return tuple(c for c in classes if c != "unlabeled" or sheet.options.names_markers)


def _labeller(
    sheet: Sheet, target: int, classes: Sequence[str]
) -> Callable[[int, str], str | None]:
    """A function from a line and its class cell to the label, or to None if it is missing."""
    declared, markers = sheet.columns[target].values, sheet.markers
    known = {label: label if label in classes else None for label in declared or ()}
    if declared is None and not sheet.options.names_markers and is_mostly_numbers(sheet, target):
        known[NONE] = None
    first_spelt: dict[str, str] = {}  # é has two codings, which look the same
    marked = marked_numbers(sheet)

    def label_of(line: int, cell: str) -> str | None:
        if cell not in known:
            if cell.lower() in markers or number_in(cell) in marked:
                return None
            if declared is None:
                text = unguarded(cell) if sheet.delimiter else cell
                known[cell] = first_spelt.setdefault(normalize("NFC", text), text)
            else:
                alike = [c for c in declared if doubts.spelling(c) == doubts.spelling(cell)]
                require(
                    len(alike) == 1,
                    f"line {line}: the class {excerpt(cell)} is not one of {listed(declared)}",
                )
                known[cell] = known[alike[0]]
        return known[cell]

    return label_of


def _numbers_then_text(label: str) -> tuple[bool, float, str]:
    number = number_in(label)
    return number is None, number or 0, label
