"""Print the course of a model's genetic search as CSV, a line per generation."""

import argparse

from choquet_ref._core.checks import require
from choquet_ref._core.tables import csv_line
from choquet_ref.cli.method_arguments import model_to_describe
from choquet_ref.cli.notes import cell_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL.json")


def run(args: argparse.Namespace) -> None:
    model = model_to_describe(args)
    require(
        model.history.rows,
        f"{args.model} has no history: the method {model.method} runs no genetic search",
    )
    print(csv_line(map(cell_text, model.history.columns)))
    for row in model.history.rows:
        print(csv_line(row))
