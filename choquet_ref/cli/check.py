"""Check a command that speaks the protocol against the reference."""

import argparse
import signal
import sys
from pathlib import Path
from typing import Any

from choquet_ref._core.checks import InputError
from choquet_ref.cli.arguments import comma_separated
from choquet_ref.cli.report_files import add_report_arguments, text_stream, write_report
from choquet_ref.oracle.checking.api import command_report, command_rerun
from choquet_ref.oracle.checking.known_failures import known_failure_entries
from choquet_ref.oracle.checking.options import Options
from choquet_ref.oracle.reports.files import json_text, report_document, report_junit
from choquet_ref.oracle.reports.report import OperationReport, failure_entries, verdict
from choquet_ref.oracle.reports.text import operation_text, summary_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] -- COMMAND..."
    add, usual = parser.add_argument, Options()
    names: dict[str, Any] = {"type": comma_separated, "action": "extend", "default": []}
    add("--seed", type=int, default=usual.seed, help="of the generated cases (default 0)")
    add(
        "--cases",
        type=int,
        default=usual.cases,
        metavar="N",
        help="generated cases for each operation (default %(default)s); each law gets a fifth",
    )
    add(
        "--max-elements",
        type=int,
        default=usual.max_elements,
        metavar="N",
        help="also send tables on up to N elements, at most 16 (default %(default)s)",
    )
    add(
        "--only",
        metavar="NAMES",
        **names,
        help="operations or case ids, with commas between; * is any text",
    )
    add("--skip", metavar="NAMES", **names, help="operations or case ids to leave out")
    conditions: dict[str, Any] = {**names, "metavar": "CONDITIONS"}
    add("--where", **conditions, help="run only the cases that meet these, such as method=owa")
    add(
        "--domain",
        **conditions,
        help="all that the command takes, such as 'k<=n', in-range or one-label-count",
    )
    add(
        "--precision",
        choices=["double", "single"],
        default="double",
        help="single is for code that works in float32",
    )
    add("--strict", action="store_true", help="also require an error for invalid input")
    add(
        "--convention",
        metavar="NAMES",
        **names,
        help="declare conventions; `operations --conventions` lists them",
    )
    add("--known-failures", metavar="FILE", help="a list of cases that may fail, one a line")
    add("--write-known-failures", metavar="FILE", help="write such a list of what fails now")
    add(
        "--timeout",
        type=float,
        default=10,
        metavar="SECONDS",
        help="for each reply, start-up included (default 10)",
    )
    add(
        "--shrink-requests",
        type=int,
        default=usual.shrink_requests,
        metavar="N",
        help="for explaining and shrinking an operation's failures (default %(default)s)",
    )
    add(
        "--shrink-seconds",
        type=float,
        default=usual.shrink_seconds,
        metavar="SECONDS",
        help="the same limit as a time (default %(default)s)",
    )
    add_report_arguments(parser)
    add("command", nargs="*", metavar="COMMAND", help="the implementation and its arguments")


def run(args: argparse.Namespace) -> int:
    settings = Options(
        seed=args.seed,
        cases=args.cases,
        precision=args.precision,
        strict=args.strict,
        conventions=args.convention,
        only=args.only,
        skip=args.skip,
        max_elements=args.max_elements,
        where=args.where,
        domain=args.domain,
        shrink_requests=args.shrink_requests,
        shrink_seconds=args.shrink_seconds,
        known_failures=_known_failures(args.known_failures) if args.known_failures else (),
    )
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
        write_report(
            args.write_known_failures, "".join(f"{entry}\n" for entry in failure_entries(report))
        )
    return 0 if verdict(report) == "conforms" else 1


def _known_failures(path: str) -> tuple[str, ...]:
    try:
        return known_failure_entries(Path(path).read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
