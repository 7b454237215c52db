"""Fit a fuzzy measure to scores or preferences, and print the ranking and its reasons."""

import argparse
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Final

import numpy as np

from choquet_ref import fitting
from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import InputError
from choquet_ref._core.files import require_harmless
from choquet_ref._core.tables import aligned, text_table
from choquet_ref._core.text import comma_separated, printable_lines
from choquet_ref.cli.arguments import add_alternatives_arguments, read_options
from choquet_ref.cli.notes import note
from choquet_ref.datasets.directions import directions_of
from choquet_ref.datasets.notes import counted, listed
from choquet_ref.datasets.readers.alternatives import alternatives_to_fit, complete_rows
from choquet_ref.datasets.readers.choice import column_index
from choquet_ref.datasets.readers.preferences import read_preferences
from choquet_ref.datasets.readers.sheet import ReadOptions
from choquet_ref.datasets.statements import Names
from choquet_ref.fitting.problem import LEAST_SQUARES, OBJECTIVES
from choquet_ref.fitting.result import MAX_COMPARED, summary

_MOST_RANKED: Final = 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", metavar="MEASURE.json", help="save the measure, for score and plot")
    add("--preferences", metavar="FILE", help="a CSV file with a constraint on each line")
    add(
        "--target",
        metavar="COLUMN",
        help="the column of scores (default: the last, unless --preferences or --nearest is given)",
    )
    add("--nearest", metavar="MEASURE.json", help="stay as near as possible to this saved measure")
    add(
        "--objective",
        choices=list(OBJECTIVES),
        help="default: least_squares with scores, nearest with --nearest, and otherwise variance",
    )
    add("-k", "--k", type=int, help="the most criteria that interact at once (default: all)")
    add(
        "--subsets",
        type=comma_separated,
        metavar="SETS",
        help="in place of -k, the sets of criteria that have a coefficient, as in a,b,c,a+b",
    )
    add(
        "--rescale",
        action=argparse.BooleanOptionalAction,
        help="whether to fit a line from the integral to the scores (default: if they need one)",
    )
    add("--relax", action="store_true", help="if constraints conflict, violate them least")
    add("--details", action="store_true", help="print veto, favor and the duality gap too")
    add(
        "--ranges",
        action="store_true",
        help="print the range of each importance, and the preferences that all fits agree on",
    )
    add_alternatives_arguments(parser)


def run(args: argparse.Namespace) -> None:
    require_harmless({"-o": args.output}, args.data, args.preferences, args.nearest)
    is_usual = not (args.preferences or args.nearest or args.objective)
    has_scores = is_usual or args.target is not None or args.objective == LEAST_SQUARES.name
    options = ReadOptions(**read_options(args))
    table = alternatives_to_fit(args.data, options, args.names, has_scores=has_scores)
    names, values = complete_rows(args.data, table)
    criteria = table.columns[:-1] if has_scores else table.columns
    signs = directions_of(table.columns, args.minimise or ())
    x, y = values[:, : len(criteria)], signs[-1] * values[:, -1] if has_scores else None
    scores = f"; the scores are {'minus ' * (signs[-1] < 0)}{table.columns[-1]!r}" * has_scores
    note(f"{args.data}: {counted(len(x), 'alternative')} on {listed(criteria, 12)}{scores}")
    stated = _stated(args, names, criteria, is_whole=len(names) == len(table.names))
    constraints: dict[str, Any] = {name: list(lines.values()) for name, lines in stated.items()}
    sets = (map(str.strip, text.split("+")) for text in args.subsets or ())
    subsets = [[column_index(criteria, name, "--subsets") for name in each] for each in sets]
    try:
        found = fitting.fit_measure(
            x,
            y,
            scale=args.scale,
            minimise=[i for i in range(len(criteria)) if signs[i] < 0],
            rescale=args.rescale,
            relax=args.relax,
            objective=args.objective,
            k=args.k,
            subsets=args.subsets and subsets,
            target=fitting.load_measure(args.nearest) if args.nearest else None,
            criteria=criteria,
            alternatives=names,
            **constraints,
        )
    except fitting.ConflictError as error:
        raise _located(error, args.preferences, stated) from None
    except fitting.FitError as error:
        raise InputError(str(error)) from None
    if args.output:
        fitting.save_measure(found, args.output)
        note(f"wrote {args.output}")
    print(_ranking(found, x, y, names), *summary(found, details=args.details), sep="\n\n")
    if found.is_open and not args.ranges:
        note("--ranges shows what all the measures that fit agree on")
    try:
        for paragraph in _ranges(found, x, names) if args.ranges else ():
            print(f"\n{paragraph}", flush=True)
    except fitting.FitError as error:
        raise InputError(f"the fit stands, but not --ranges: {error}") from None


def _ranking(found: fitting.MeasureFit, x: Floats, y: Floats | None, names: Sequence[str]) -> str:
    places, scores = fitting.rank(found, x), fitting.score(found, x)
    columns = {"score": scores} if y is None else {"score": scores, "given": y}
    digits = max(0, 2 - math.floor(math.log10(np.ptp(scores).round(12) or 1)))
    rows = [
        (places[i], names[i], *(f"{column[i]:z.{digits}f}" for column in columns.values()))
        for i in places.argsort(kind="stable")[:_MOST_RANKED]
    ]
    lines = aligned([("rank", "alternative", *columns), *rows], left=2)
    if len(x) > len(rows):
        lines.append(f"and {len(x) - len(rows):,} more; `score --sort` lists them all")
    return "\n".join(lines)


def _stated(
    args: argparse.Namespace, names: Sequence[str], criteria: Sequence[str], *, is_whole: bool
) -> dict[str, dict[int, tuple[Any, ...]]]:
    if not args.preferences:
        return {}
    noun = "alternative" if is_whole else "alternative with every value"
    shared = {key: value for key in ("decimal", "encoding") if (value := getattr(args, key))}
    named = Names(noun, names), Names("criterion", criteria)
    return read_preferences(args.preferences, ReadOptions(header=True, **shared), *named)


def _located(
    error: fitting.ConflictError, path: str, stated: Mapping[str, Mapping[int, object]]
) -> InputError:
    """The conflict's message, with the line of each constraint."""
    heading, *rest = str(error).split("\n")
    lines = [list(stated[argument])[i] for argument, i in error.conflict]
    for line, text in sorted(zip(lines, rest, strict=False)):
        note(f"line {line}: {text.strip()}", "conflict")
    return InputError(f"{path}: {heading.removesuffix(':')}. {' '.join(rest[len(lines) :])}")


def _ranges(found: fitting.MeasureFit, x: Floats, names: Sequence[str]) -> Iterator[str]:
    ends = fitting.shapley_ranges(found).items()
    ranges = [("", name, f"{low:.3f} to {high:.3f}") for name, (low, high) in ends]
    yield text_table("Importance under the measures that fit:", ranges, left=3)
    if len(x) > MAX_COMPARED:
        note(f"alternatives are compared in pairs only if there are at most {MAX_COMPARED}")
        return
    below: dict[int, list[str]] = {}
    for better, worse in fitting.necessary_preferences(found, x):
        below.setdefault(int(better), []).append(names[int(worse)])
    ordered = sorted(below, key=lambda i: -len(below[i]))
    lines = [f"  {names[i]} is not below {', '.join(below[i])}" for i in ordered]
    lines = lines or ["  no alternative stays above another"]
    yield printable_lines(["Under every measure that fits:", *lines])
