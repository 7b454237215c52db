"""Show how a model arrives at the class of one row."""

import argparse

import numpy as np

from choquet_ref._core.checks import InputError, require, whole
from choquet_ref._core.text import printable
from choquet_ref.classifiers.numeric_tables import each
from choquet_ref.classifiers.prediction import explain_coded
from choquet_ref.cli.arguments import add_data_arguments, classifies_incomplete, model_rows
from choquet_ref.cli.method_arguments import add_model_arguments, model_to_apply
from choquet_ref.datasets.nominal import UNSEEN
from choquet_ref.datasets.notes import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser)
    parser.add_argument(
        "--row", type=int, default=1, metavar="N", help="the row of DATA, from 1 (default: 1)"
    )
    add_data_arguments(parser)


def run(args: argparse.Namespace) -> None:
    model, wanted = model_to_apply(args), whole("--row", args.row, 1)
    passed = 0
    for block in model_rows(args, model):
        if wanted <= passed + len(block):
            row = block[wanted - passed - 1]
            require(
                classifies_incomplete(args, model) or not np.isnan(row).any(),
                f"row {wanted} has a missing value, and so no class; see fit's --keep-incomplete",
            )
            cells = map(_cell, model.attributes, row, each(model.categories, model.attributes))
            print(printable(f"Row {wanted}: {', '.join(cells)}"))
            print(explain_coded(model, row))
            return
        passed += len(block)
    raise InputError(f"--row is {wanted}, but {args.data} has {counted(passed, 'row')}")


def _cell(name: str, x: float, values: tuple[str, ...] | None) -> str:
    if np.isnan(x):
        return f"{name} is missing"
    if values is None:
        return f"{name} = {x:g}"
    if x == UNSEEN:
        return f"{name} was not met in training and counts as missing"
    return f"{name} = {values[int(x)]}"
