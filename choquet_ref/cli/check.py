"""Check a command that speaks the protocol against the reference."""

import argparse
import shutil
import signal
import sys
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

from choquet_ref._core.checks import InputError
from choquet_ref._core.files import require_harmless
from choquet_ref.cli import report_files
from choquet_ref.cli.report_files import text_stream, write_report
from choquet_ref.oracle.checking.checker import command_report, command_rerun
from choquet_ref.oracle.checking.command import require_posix
from choquet_ref.oracle.checking.options import Options, known_failure_entries
from choquet_ref.oracle.reports.documents import json_text, report_document, report_junit
from choquet_ref.oracle.reports.tallies import OperationReport, failure_entries, verdict
from choquet_ref.oracle.reports.text import operation_text, summary_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] -- COMMAND..."
    add, names = parser.add_argument, partial(report_files.add_list_argument, parser)

    def number(flag: str, metavar: str, text: str) -> None:
        usual = getattr(Options(), flag[2:].replace("-", "_"))
        parse = float if metavar == "SECONDS" else int
        add(flag, type=parse, default=usual, metavar=metavar, help=f"{text} (default {usual})")

    number("--seed", "SEED", "of the generated cases")
    number("--cases", "N", "generated cases for each operation; each law gets a fifth")
    number("--max-elements", "N", "also send tables on up to N elements, at most 16")
    names("--only", "operations or case ids, with commas between; * is any text")
    names("--skip", "operations or case ids to leave out")
    conditions = partial(names, metavar="CONDITIONS")
    conditions("--where", "run only the cases that meet these, such as method=owa")
    conditions("--domain", "all that it takes, such as 'k<=n', in-range, fuzzy or 2-additive")
    add("--precision", choices=["double", "single"], default="double", help="single is for float32")
    add("--strict", action="store_true", help="also require an error for invalid input")
    add("--gradients", action="store_true", help="also require the gradient of each operation")
    names("--with-respect-to", "the arguments that have a gradient, if not all do")
    names("--convention", "declare conventions; `operations --conventions` lists them")
    add("--known-failures", metavar="FILE", help="a list of cases that may fail, one a line")
    add("--write-known-failures", metavar="FILE", help="write such a list of what fails now")
    add(
        "--timeout",
        type=float,
        default=10,
        metavar="SECONDS",
        help="for each reply, start-up included (default 10)",
    )
    number("--shrink-requests", "N", "for explaining and shrinking an operation's failures")
    number("--shrink-seconds", "SECONDS", "the same limit as a time")
    report_files.add_report_arguments(parser)
    add("command", nargs="*", metavar="COMMAND", help="the implementation and its arguments")


def run(args: argparse.Namespace) -> int:
    require_posix()
    known = _known_failures(args.known_failures) if args.known_failures else ()
    given: dict[str, Any] = vars(args) | {"conventions": args.convention, "known_failures": known}
    settings = Options(**{f.name: given[f.name] for f in fields(Options) if f.name in given})
    reports = {"--json": args.json, "--junit": args.junit}
    require_harmless(reports, args.known_failures)  # which --write-known-failures may renew
    program = [*args.command, *map(shutil.which, args.command[:1])]
    require_harmless(reports | {"--write-known-failures": args.write_known_failures}, *program)
    stream = text_stream(args.json, args.junit, args.write_known_failures)
    rerun = command_rerun(args.command, args.timeout, settings)

    def show(operation: OperationReport) -> None:
        if text := operation_text(operation, rerun):
            print(text, file=stream, flush=True)

    # The command has its own session, so no signal reaches it unless we live to pass it on.
    for stop in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, lambda number, _: sys.exit(128 + number))
    report = command_report(args.command, args.timeout, settings, show)
    print(summary_text(report), file=stream)
    if args.json:
        write_report(args.json, json_text(report_document(report, rerun)))
    if args.junit:
        write_report(args.junit, report_junit(report, rerun))
    if args.write_known_failures:
        entries = "".join(f"{entry}\n" for entry in failure_entries(report))
        write_report(args.write_known_failures, entries)
    return 0 if verdict(report) == "conforms" else 1


def _known_failures(path: str) -> tuple[str, ...]:
    try:
        return known_failure_entries(Path(path).read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
