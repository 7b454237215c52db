"""Write a program that speaks the protocol, for you to fill in with calls of your own code."""

import argparse
import os
from fnmatch import fnmatchcase
from typing import Final

from choquet_ref._core.checks import require
from choquet_ref._core.files import write_atomically
from choquet_ref._core.text import comma_separated
from choquet_ref.cli.notes import note
from choquet_ref.oracle.adapters.java import JAVA
from choquet_ref.oracle.adapters.languages import JAVASCRIPT, PYTHON, R
from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.checking.selection import unknown
from choquet_ref.oracle.declaring.operation import Operation
from choquet_ref.oracle.gradients.twins import GRADIENTS

LANGUAGES: Final = {language.name: language for language in (PYTHON, R, JAVA, JAVASCRIPT)}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "language", type=str.lower, choices=LANGUAGES, metavar="LANGUAGE", help=", ".join(LANGUAGES)
    )
    add("names", nargs="*", metavar="OPERATION", help="* is any text (default: all operations)")
    files = ", ".join(language.file_name for language in LANGUAGES.values())
    add("-o", "--output", metavar="FILE", help=f"- prints it (default: one of {files})")
    add("--force", action="store_true", help="replace FILE if it is there")


def run(args: argparse.Namespace) -> None:
    language, operations = LANGUAGES[args.language], _chosen(args.names)
    path, text = args.output or language.file_name, language.adapter(operations)
    if path == "-":
        print(text, end="")
        return
    holds_work = os.path.isfile(path) and os.path.getsize(path)
    require(
        args.force or not holds_work,
        f"{path} is already there; name another file with -o, or replace it with --force",
    )
    write_atomically(path, text)
    note(f"wrote {path}; fill in its operations, then run: {language.check_command(path)}")


def _chosen(words: list[str]) -> list[Operation]:
    patterns = [pattern for word in words for pattern in comma_separated(word) if pattern] or ["*"]
    # A gradient is written only where a pattern asks for gradients.
    known = {**OPERATIONS, **GRADIENTS}
    chosen = set()
    for pattern in patterns:
        among = known if "gradient" in pattern else OPERATIONS
        names = [name for name in among if fnmatchcase(name, pattern)]
        if not names:
            raise unknown("operation", pattern, OPERATIONS)
        chosen.update(names)
    return [operation for name, operation in known.items() if name in chosen]
