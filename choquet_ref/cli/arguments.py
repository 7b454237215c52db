"""Arguments that several subcommands share: DATA, and how to read it."""

import argparse
import os
from collections.abc import Iterable
from dataclasses import fields, replace
from typing import Any, Final

import numpy as np

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import require
from choquet_ref._core.text import comma_separated
from choquet_ref.classifiers.prediction import Model
from choquet_ref.cli.notes import note
from choquet_ref.datasets import BUILT_IN, builtin_dataset, read_dataset
from choquet_ref.datasets.coding import coded_rows
from choquet_ref.datasets.dataset import Dataset
from choquet_ref.datasets.fetch import SOURCES
from choquet_ref.datasets.notes import counted
from choquet_ref.datasets.readers.sheet import MISSING, ReadOptions
from choquet_ref.datasets.readers.training import dataset_for
from choquet_ref.datasets.readers.unlabelled import columns_by_name, row_blocks_for

_DELIMITER_NAMES: Final = {"tab": "\t", "\\t": "\t", "space": " "}


def add_data_arguments(parser: argparse.ArgumentParser) -> None:
    """DATA, and how to read it."""
    parser.add_argument(
        "data",
        metavar="DATA",
        help=f"a KEEL, ARFF or CSV file, - for standard input, or one of {', '.join(BUILT_IN)}",
    )
    add_reading_arguments(parser)


def add_alternatives_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", metavar="DATA", help="a file with a row for each alternative, or - for stdin")
    add(
        "--names",
        metavar="COLUMN",
        help="the column that names the alternatives, or none (default: their text or numbers)",
    )
    add(
        "--scale",
        choices=["range", "none"],
        help="map each criterion's range in DATA to 0 to 1, or use the values as they are",
    )
    add("--minimise", metavar="COLUMN", action="append", help="less is better; may be repeated")
    add_reading_arguments(parser, classes=False)


def add_reading_arguments(parser: argparse.ArgumentParser, *, classes: bool = True) -> None:
    """A flag for each field of `ReadOptions`; without `classes`, for a table of numbers alone."""
    add = parser.add_argument_group("reading DATA").add_argument
    if classes:
        add("--target", metavar="COLUMN", help="the class column, by name or number from 1")
        add(
            "--nominal",
            metavar="COLUMN",
            action="append",
            help="take a column's cells as names, even if they are numbers; may be repeated",
        )
        add(
            "--keep-incomplete",
            action=argparse.BooleanOptionalAction,
            help="whether rows with a missing value are learned from and get a class "
            "(default: yes, except in audit)",
        )
        add(
            "--keep-ids",
            action=argparse.BooleanOptionalAction,
            help="whether a column that only numbers the rows is learned from "
            "(default: no, except in audit)",
        )
    add("--ignore", metavar="COLUMN", action="append", help="leave out a column; may be repeated")
    add("--header", action=argparse.BooleanOptionalAction, help="whether a row names the columns")
    add("--skip-lines", type=int, metavar="N", help="pass over the first N lines")
    add(
        "--delimiter",
        type=lambda text: _DELIMITER_NAMES.get(text, text),
        metavar="CHAR",
        help="what separates cells: a character, tab or space",
    )
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,")
    add(
        "--missing",
        type=comma_separated,
        metavar="a,b",
        help=f"cells that mean no value, beside empty ones (default: {', '.join(MISSING)})",
    )
    add("--encoding", metavar="NAME", help="such as cp1252 or utf-16 (default: UTF-8)")


def labelled_data(args: argparse.Namespace, model: Model | None = None) -> Dataset:
    """The data set that DATA names, read as the `model`'s was. A note says how."""
    data, options = _built_in(args), read_options(args)
    if data is None and model:
        data = dataset_for(model, args.data, ReadOptions(**options))
    data = data or read_dataset(args.data, **options)
    incomplete = int(np.isnan(data.x).any(axis=1).sum())
    note(
        f"{args.data}: {counted(len(data.y), 'row')}, {counted(len(data.attributes), 'attribute')}"
        f"; the class is {data.target!r}, with {counted(len(set(data.labels)), 'value')}"
        + (f"; missing values are filled in {counted(incomplete, 'row')}" if incomplete else "")
    )
    return data


def model_rows(args: argparse.Namespace, model: Model) -> Iterable[Floats]:
    """Blocks of the rows of DATA, with the model's columns. They are coded as by `coded_rows`."""
    if args.keep_incomplete and not model.keeps_incomplete:
        note("--keep-incomplete has no effect, since the model was fitted without it")
    if data := _built_in(args):
        x = data.x[:, columns_by_name(data.attributes, model)]
        return [coded_rows(x, model).x]
    return row_blocks_for(model, args.data, ReadOptions(**read_options(args)))


def classifies_incomplete(args: argparse.Namespace, model: Model) -> bool:
    return model.keeps_incomplete and args.keep_incomplete is not False


def read_options(args: argparse.Namespace) -> dict[str, Any]:
    given = {field.name: getattr(args, field.name, None) for field in fields(ReadOptions)}
    return {name: value for name, value in given.items() if value is not None}


def _built_in(args: argparse.Namespace) -> Dataset | None:
    require(
        args.data not in {source.name for source in SOURCES} - set(BUILT_IN)
        or os.path.exists(args.data),
        f"{args.data} is not a file, nor one of the built-in {', '.join(BUILT_IN)}; "
        f"`choquet-ref fetch DIR` writes it as DIR/{args.data}.dat",
    )
    if args.data not in BUILT_IN or os.path.isfile(args.data):
        return None
    require(
        read_options(args).keys() <= {"keep_incomplete", "keep_ids"},
        f"{args.data} is built in, so the flags for files do not apply",
    )
    return replace(builtin_dataset(args.data), keeps_incomplete=args.keep_incomplete is not False)
