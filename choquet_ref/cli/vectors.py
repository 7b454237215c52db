"""Write the fixed test vectors to a folder, as one JSON file for each operation."""

import argparse
from pathlib import Path

from choquet_ref._core.files import write_atomically
from choquet_ref.cli.notes import note
from choquet_ref.oracle.vectors import vector_files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        type=Path,
        metavar="DIR",
        help="made if it is not there; cases added to its files are kept, and get their results",
    )


def run(args: argparse.Namespace) -> None:
    files = vector_files(args.folder)
    args.folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        write_atomically(args.folder / name, text)
    note(f"wrote {len(files)} files to {args.folder}")
