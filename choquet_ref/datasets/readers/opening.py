"""From a path to a table, whatever its format."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import TextIO

from choquet_ref._core.checks import InputError, require
from choquet_ref._core.files import FilePath, require_path
from choquet_ref.datasets.notes import naming
from choquet_ref.datasets.readers.csv_file import csv_sheet
from choquet_ref.datasets.readers.keel_file import is_comment, keel_sheet, opens_keel
from choquet_ref.datasets.readers.sheet import SAMPLE_ROWS, ReadOptions, Sheet


@contextmanager
def open_sheet(
    path: FilePath, options: ReadOptions, expected: Sequence[str] = ()
) -> Iterator[Sheet]:
    """The file's table, read as its rows are asked for. Errors inside the block name the file."""
    require_path(path)
    source = os.fspath(path)
    with naming(source), _open(source, options.encoding) as file:
        yield _sheet(source, _lines(file), options, expected)


def read_text(path: FilePath, encoding: str) -> str:
    with naming(source := os.fspath(path)), _open(source, encoding) as file:
        return "".join(_lines(file))


def _open(source: str, encoding: str) -> TextIO:
    try:
        return open(0 if source == "-" else source, encoding=encoding, closefd=source != "-")
    except LookupError:
        raise InputError(f"--encoding {encoding} is not a known text encoding") from None


def _lines(file: TextIO) -> Iterator[str]:
    advice = "save the file as UTF-8 CSV, or give its --encoding (such as cp1252 or utf-16)"
    count = 0
    try:
        for count, line in enumerate(file, 1):
            if "\0" in line:
                raise InputError(f"line {count} holds a NUL character; {advice}")
            yield line.removeprefix("\ufeff")
    except UnicodeError as error:
        # The file is decoded a chunk ahead of the lines that have been read.
        if isinstance(error, UnicodeDecodeError):
            count += error.object.count(b"\n", 0, error.start)
        encoding = file.encoding.removesuffix("-sig")
        raise InputError(f"line {count + 1} is not {encoding} text; {advice}") from None


def _sheet(
    source: str, lines: Iterator[str], options: ReadOptions, expected: Sequence[str]
) -> Sheet:
    start = options.skip_lines + 1
    lines = islice(lines, options.skip_lines, None)
    opening = []
    for line in lines:
        opening.append(line)
        if not is_comment(line):
            break
    require(any(line.strip() for line in opening), "there are no rows")
    if opens_keel(opening[-1]):
        require(
            options.header is None and options.delimiter is None,
            "--header, --no-header and --delimiter are for CSV, but this is KEEL or ARFF",
        )
        return keel_sheet(source, chain(opening, lines), start, options)
    opening += islice(lines, SAMPLE_ROWS)
    for skipped, line in enumerate(opening, options.skip_lines):
        require(
            not opens_keel(line),
            f"line {skipped + 1} opens a KEEL or ARFF header, but there is text above it; "
            f"use --skip-lines {skipped}",
        )
    return csv_sheet(source, chain(opening, lines), start, options, expected)
