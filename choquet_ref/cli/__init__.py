"""Choquet-integral classification: fit it, reproduce its papers, and check other implementations.

A subcommand is a module with a one-line docstring, `add_arguments(parser)` and `run(args)`.
One that gives a verdict returns its exit status.
"""

import argparse
import ast
import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module, resources
from typing import Final

from choquet_ref import __version__
from choquet_ref._core.checks import InputError
from choquet_ref.cli.notes import note, show_warning

COMMANDS: Final = (
    *("fit", "predict", "evaluate", "explain", "show", "history", "plot"),
    *("compare", "identify", "score", "fetch", "reproduce"),
    *("check", "audit", "survey", "adapter", "serve", "operations", "vectors"),
)
"""Each is a module of this package."""

BAD_INPUT: Final = 2
INTERRUPTED: Final = 130  # 128 + the signal's number, as a shell reports it
PIPE_CLOSED: Final = 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    # Python gives None for a stream that the shell closed, and print would then use the other.
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        return PIPE_CLOSED
    except (InputError, ImportError) as error:  # that of an extra says how to install it
        return _refuse(str(error))
    except OSError as error:
        if error.filename is None:
            _discard_output()
        return _refuse(": ".join(map(str, filter(None, [error.filename, error.strerror or error]))))
    except MemoryError:
        return _refuse("out of memory; use fewer rows, attributes, labels or jobs")
    return status


def _run(argv: list[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        args = _parser(argv).parse_args(argv or ["--help"])
    except SystemExit as stop:
        return int(stop.code or 0)
    with warnings.catch_warnings():
        warnings.showwarning = show_warning
        return int(args.run(args) or 0)


def _parser(argv: list[str]) -> argparse.ArgumentParser:
    """A parser that lists every subcommand, but imports only the one that `argv` names."""
    parser = argparse.ArgumentParser(prog="choquet-ref", description=_summary("__init__"))
    parser.add_argument("--version", action="version", version=f"choquet-ref {__version__}")
    menu = parser.add_subparsers(metavar="COMMAND", required=True)
    for name in COMMANDS:
        summary = _summary(name)
        command = menu.add_parser(name, help=summary, description=summary)
        if argv[:1] == [name]:
            module = import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def _summary(module_name: str) -> str:
    source = resources.files(__name__).joinpath(f"{module_name}.py").read_text(encoding="utf-8")
    return (ast.get_docstring(ast.parse(source)) or "").partition("\n")[0]


def _refuse(message: str) -> int:
    note(message, "error")
    return BAD_INPUT


def _discard_output() -> None:
    """Python flushes standard output as it exits, which must not fail a second time."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
