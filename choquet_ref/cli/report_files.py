"""The flags that the commands with a verdict share, and the reports that they write."""

import argparse
import sys
from typing import TextIO

from choquet_ref._core.files import write_atomically
from choquet_ref._core.text import comma_separated


def add_list_argument(
    parser: argparse.ArgumentParser, flag: str, text: str, metavar: str = "NAMES"
) -> None:
    add = parser.add_argument
    add(flag, type=comma_separated, action="extend", default=[], metavar=metavar, help=text)


def add_report_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--json",
        metavar="FILE",
        help="also write the report as JSON; - prints it in place of the text",
    )
    parser.add_argument("--junit", metavar="FILE", help="also write it as JUnit XML")


def text_stream(*paths: str | None) -> TextIO:
    """Where the text goes, given the files to write."""
    return sys.stderr if "-" in paths else sys.stdout


def write_report(path: str, text: str) -> None:
    if path == "-":
        sys.stdout.write(text)
    else:
        write_atomically(path, text)
