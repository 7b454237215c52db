"""Search for counterexamples to the laws of an integral, or to the axioms of a t-norm."""

import argparse
import json
import sys
from contextlib import redirect_stdout

from choquet_ref._core.checks import require
from choquet_ref._core.files import require_harmless
from choquet_ref._core.text import printable_lines
from choquet_ref.cli.compare import whole_numbers
from choquet_ref.cli.method_arguments import code_files, name_or_function
from choquet_ref.cli.report_files import write_report
from choquet_ref.oracle.surveying.findings import Survey
from choquet_ref.oracle.surveying.surveyor import survey, survey_tnorm
from choquet_ref.variants.operators import FUSIONS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("function", metavar="FUNCTION", help="a built-in name such as cf:na2, or MODULE:NAME")
    add("--tnorm", action="store_true", help="MODULE:NAME is a function of two degrees")
    add("--cases", type=int, metavar="N", help="to draw for each law (default 1000)")
    add("--seed", type=int, help="of the cases (default 0)")
    add(
        "--elements",
        type=whole_numbers,
        metavar="N,N",
        help="the lengths of x to try, each at most 12 (default: 1 to 8)",
    )
    add(
        "--signed",
        action=argparse.BooleanOptionalAction,
        help="whether x is in [-1, 1] and not [0, 1] (default: only for sipos)",
    )
    add(
        "--json",
        nargs="?",
        const="-",
        metavar="FILE",
        help="also write the report as JSON; with no FILE, or -, print it in place of the text",
    )


def run(args: argparse.Namespace) -> int:
    with redirect_stdout(sys.stderr):  # what the user's code prints is no part of the report
        require_harmless({"--json": args.json}, *code_files(args.function))
        result = _surveyed(args)
    if args.json != "-":
        print(printable_lines(str(result).splitlines()))
    if args.json:
        write_report(args.json, json.dumps(result.report, indent=1) + "\n")
    return 1 if result.errors else 0


def _surveyed(args: argparse.Namespace) -> Survey:
    function = name_or_function(args.function)
    given = {name: getattr(args, name) for name in ("cases", "seed", "elements", "signed")}
    options = {name: value for name, value in given.items() if value is not None}
    if args.tnorm or (isinstance(function, str) and function.partition(":")[0] in FUSIONS):
        require(options.keys() <= {"cases", "seed"}, "--elements and --signed are for integrals")
        return survey_tnorm(function, **options)
    return survey(function, **options)
