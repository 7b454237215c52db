"""Compare variants on your data sets, on shared folds, with statistical tests."""

import argparse
from collections.abc import Callable
from typing import Any

from choquet_ref._core.text import comma_separated
from choquet_ref.cli.arguments import add_reading_arguments, read_options
from choquet_ref.cli.method_arguments import name_or_function
from choquet_ref.cli.notes import progress
from choquet_ref.cli.workers import add_jobs_argument, workers
from choquet_ref.experiments.comparison import compare
from choquet_ref.experiments.metrics import METRICS
from choquet_ref.experiments.variant import parsed_variant, with_option


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", nargs="*", metavar="DATA", help="files, built-in sets, or folders of KEEL's folds")
    add(
        "--variant",
        action="append",
        default=[],
        metavar="SETTINGS",
        help="such as 'method=card integral=sugeno name=Sugeno'; repeat it for each variant",
    )
    add("--minimise", action="append", metavar="COLUMN", help="for each variant that takes it")
    add("--results", metavar="FILE", help="a CSV file of figures from elsewhere")
    text = f"what to test: {', '.join(METRICS)} (default: accuracy); or a column of the results"
    add("--metric", metavar="NAME", help=text)
    text = "the results are errors or times (default: if their columns are named as errors)"
    add("--lower-is-better", action=argparse.BooleanOptionalAction, help=text)
    text = "test a row or column of the results that only seems to be a summary; may be repeated"
    add("--include", action="append", default=[], metavar="NAME", help=text)
    add("--folds", type=int, default=5, metavar="K", help="default: 5")
    add_seed_arguments(parser)
    add_jobs_argument(parser)
    add_resume_argument(parser)
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--csv", action="store_true", help="print CSV")
    form.add_argument("--latex", action="store_true", help="print LaTeX tables")
    add_reading_arguments(parser)


def run(args: argparse.Namespace) -> None:
    variants = [parsed_variant(text, name_or_function) for text in args.variant]
    if args.minimise:
        variants = with_option(variants, "minimise", args.minimise)
    names = ("results", "metric", "lower_is_better", "include", "folds", "resume")
    options = read_options(args) | {name: getattr(args, name) for name in names}
    table = experiment(compare, args, variants=variants, **options)
    print(table.csv() if args.csv else table.latex() if args.latex else table)


def whole_numbers(text: str) -> list[int]:
    return [int(item) for item in comma_separated(text)]


def add_seed_arguments(parser: argparse.ArgumentParser) -> None:
    seeding = parser.add_mutually_exclusive_group()
    seeding.add_argument("--seed", type=int, metavar="S", help="default: 0")
    seeding.add_argument("--seeds", type=whole_numbers, metavar="S,T", help="average over several")


def add_resume_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--resume", metavar="FILE", help="keep each finished fit here, and redo none that it holds"
    )


def experiment(function: Callable[..., Any], args: argparse.Namespace, **options: Any) -> Any:
    """The table that `function` makes of the data, under --jobs and --seed or --seeds."""
    if "seeds" in args:
        options["seeds"] = args.seeds or [args.seed or 0]
    else:
        options["seed"] = args.seed
    with workers(args.jobs) as executor:
        return function(args.data, executor=executor, progress=progress("fits"), **options)
