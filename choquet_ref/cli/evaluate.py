"""Measure a method's accuracy by stratified cross-validation."""

import argparse
from dataclasses import replace

from choquet_ref._core.files import require_harmless
from choquet_ref.cli.arguments import add_data_arguments, labelled_data
from choquet_ref.cli.method_arguments import add_method_arguments, code_files, method_options
from choquet_ref.cli.notes import fit_progress, note, progress
from choquet_ref.cli.report_files import text_stream, write_report
from choquet_ref.cli.workers import add_jobs_argument, workers
from choquet_ref.experiments.cross_validation import evaluate


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--folds", type=int, default=5, metavar="K", help="default: 5")
    parser.add_argument(
        "--metrics",
        action="store_true",
        help="also print balanced accuracy, precision, recall, AUC and the confusion matrix",
    )
    parser.add_argument(
        "--json",
        metavar="FILE",
        help="also write the folds and all metrics as JSON; - prints it in place of the text",
    )
    add_jobs_argument(parser)
    add_data_arguments(parser)
    add_method_arguments(parser)


def run(args: argparse.Namespace) -> None:
    require_harmless({"--json": args.json}, args.data, *code_files(args.tnorm, args.integral))
    stream = text_stream(args.json)
    data = labelled_data(args)
    options = method_options(args, data)
    with workers(args.jobs) as executor, fit_progress() as report:
        result = evaluate(
            data,
            args.method,
            folds=args.folds,
            seed=args.seed,
            executor=executor,
            progress=progress("folds"),
            fit_progress=report,
            metrics=args.metrics or bool(args.json),
            **options,
        )
    print(result if args.metrics else replace(result, metrics=None), file=stream, flush=True)
    if args.json:
        write_report(args.json, result.to_json())
    if any(fold.unclassified for fold in result.folds):
        note("a row that fires no rule has no class and counts as an error; see --fallback")
