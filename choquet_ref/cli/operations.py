"""List the operations of the protocol, with their arguments and clauses."""

import argparse
import json

from choquet_ref.oracle import listing
from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.checking.selection import operation_named


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="describe these in full")
    style = parser.add_mutually_exclusive_group()
    style.add_argument("--json", action="store_true", help="print JSON")
    style.add_argument("--markdown", action="store_true", help="print the spec's page of them all")
    style.add_argument("--conventions", action="store_true", help="list what `check` can be told")


def run(args: argparse.Namespace) -> None:
    chosen = [operation_named(name) for name in args.names or OPERATIONS]
    if args.json:
        print(json.dumps(list(map(listing.operation_document, chosen)), indent=1))
    elif args.markdown:
        print(listing.operations_page(), end="")
    elif args.conventions:
        print(
            "\n".join(f"{name:24}{text}" for name, text in listing.habit_rows(is_convention=True))
        )
    elif args.names:
        print("\n\n".join("\n".join(listing.operation_lines(operation)) for operation in chosen))
    else:
        print("\n".join(f"{op.clause:6}{op.name}({', '.join(op.arguments)})" for op in chosen))
