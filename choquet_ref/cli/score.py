"""Score and rank alternatives with a measure that identify saved, as CSV."""

import argparse
import sys

import numpy as np

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import require
from choquet_ref._core.tables import csv_line
from choquet_ref.cli.arguments import add_alternatives_arguments, read_options
from choquet_ref.cli.notes import add_raw_argument, cell_text, note, note_escapes
from choquet_ref.datasets.directions import directions_of
from choquet_ref.datasets.notes import counted, listed, naming
from choquet_ref.datasets.readers.alternatives import alternatives_to_score
from choquet_ref.datasets.readers.sheet import ReadOptions
from choquet_ref.fitting import MeasureFit, load_measure, rank, score
from choquet_ref.fitting.scales import marks, scales_of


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
    with naming(args.data):
        values = _in_saved_units(found, table.values[complete], args)
        scores[complete], places[complete] = score(found, values), rank(found, values)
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


def _in_saved_units(found: MeasureFit, values: Floats, args: argparse.Namespace) -> Floats:
    """--scale and --minimise make marks for a measure that was fitted on marks."""
    saved, directions = found.scales, directions_of(found.criteria, args.minimise or ())
    if saved.scale == "range" or -1 in saved.directions:
        require(
            args.scale in (None, saved.scale)
            and (not args.minimise or directions == saved.directions),
            "the measure has other scales or directions; leave out --scale and --minimise",
        )
        return values
    flat = [name for name, cells in zip(found.criteria, values.T, strict=True) if len({*cells}) < 2]
    require(args.scale != "range" or not flat, f"there is no range to scale by in {listed(flat)}")
    return marks(scales_of(values, found.criteria, args.scale or "none", directions), values)
