"""Score and rank alternatives with a measure that identify saved, as CSV."""

import argparse
import sys

import numpy as np

from choquet_ref._core.tables import csv_line
from choquet_ref.cli.arguments import add_alternatives_arguments, read_options
from choquet_ref.cli.notes import add_raw_argument, cell_text, note, note_escapes
from choquet_ref.datasets.notes import counted, listed
from choquet_ref.datasets.readers.alternatives import alternatives_to_score
from choquet_ref.datasets.readers.sheet import ReadOptions
from choquet_ref.fitting import load_measure, rank, score


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("measure", metavar="MEASURE.json")
    add("--sort", action="store_true", help="list the best first, not in the order of DATA")
    add_raw_argument(parser, "names")
    add_alternatives_arguments(parser)


def run(args: argparse.Namespace) -> None:
    found = load_measure(args.measure)
    options = ReadOptions(**read_options(args))
    table = alternatives_to_score(args.data, options, args.names, found.criteria)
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
    if not args.raw:
        note_escapes(table.names, "names")
