"""Print a model in words: its rules, or its measure and thresholds."""

import argparse

from choquet_ref.cli.method_arguments import model_to_describe


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL.json")


def run(args: argparse.Namespace) -> None:
    print(model_to_describe(args))
