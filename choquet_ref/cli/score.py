"""Score and rank alternatives with a measure that identify saved, as CSV."""

import argparse
import sys

import numpy as np

from choquet_ref._core.tables import csv_line, guarded
from choquet_ref.cli.alternatives import (
    add_alternatives_arguments,
    alternatives_to_score,
)
from choquet_ref.cli.notes import cell_text, note
from choquet_ref.datasets.notes import counted, listed
from choquet_ref.fitting import load_measure, rank, score


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("measure", metavar="MEASURE.json")
    add("--sort", action="store_true", help="list the best first, not in the order of DATA")
    add(
        "--raw",
        action="store_true",
        help="write names as they are, even if a spreadsheet or a terminal would act on them",
    )
    add_alternatives_arguments(parser)


def run(args: argparse.Namespace) -> int:
    found = load_measure(args.measure)
    table = alternatives_to_score(args, found.criteria)
    complete = ~np.isnan(table.values.max(axis=1))
    scores, places = np.zeros(len(complete)), np.full(len(complete), len(complete) + 1)
    scores[complete] = score(found, table.values[complete])
    places[complete] = rank(found, table.values[complete])
    names = table.names if args.raw else tuple(map(cell_text, table.names))
    print("alternative,score,rank")
    for i in places.argsort(kind="stable") if args.sort else range(len(names)):
        result = (f"{scores[i]:z.12g}", places[i]) if complete[i] else ("", "")
        sys.stdout.write(csv_line([names[i], *result], guard=not args.raw) + "\n")
    if lines := [table.lines[i] for i in np.flatnonzero(~complete)]:
        rows = counted(len(lines), "row")
        note(f"no score for {rows} with a missing value: line {listed(lines, 5)}")
    if not args.raw and any(guarded(name) != name for name in names):
        note("names that look like spreadsheet formulas start with an apostrophe; see --raw")
    if names != table.names:
        note("control characters in names are written as escapes; see --raw")
    return 0
