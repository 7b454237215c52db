"""Draw a decision boundary, partitions, convergence, aligned ranks or Shapley values."""

import argparse
import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Final

from choquet_ref._core.checks import one_of
from choquet_ref._core.files import require_harmless, write_atomically
from choquet_ref._core.text import comma_separated
from choquet_ref.classifiers.hyperplane.model import HyperplaneModel
from choquet_ref.cli.arguments import add_data_arguments, labelled_data
from choquet_ref.cli.method_arguments import add_model_arguments, model_to_apply, model_to_describe
from choquet_ref.cli.notes import note
from choquet_ref.datasets.readers.choice import column_index
from choquet_ref.datasets.readers.results import results_of
from choquet_ref.datasets.readers.sheet import ReadOptions
from choquet_ref.fitting.files import is_measure_file, load_measure

_PICTURES: Final = {
    "boundary": "A model's classes over two attributes, under the rows of DATA.",
    "partitions": "The labels of a rule classifier.",
    "convergence": "The course of a model's genetic search.",
    "ranks": "The mean aligned rank of each method in a table of results.",
    "shapley": "The Shapley values and interactions of a fitted measure or a hyperplane.",
}
_SUFFIXES: Final = (".png", ".svg", ".pdf")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    menu = parser.add_subparsers(dest="picture", metavar="PICTURE", required=True)
    for name, summary in _PICTURES.items():
        picture = menu.add_parser(name, help=summary, description=summary)
        add = picture.add_argument
        add("-o", "--output", required=True, metavar="FILE", help=", ".join(_SUFFIXES))
        if name == "ranks":
            add("results", metavar="RESULTS.csv", help="as from compare --csv, or -")
            add(
                "--column", "--metric", help="the figures to rank (default: test, or the only ones)"
            )
            add("--lower-is-better", action=argparse.BooleanOptionalAction, help="as for compare")
        elif name == "boundary":
            add_model_arguments(picture)
        else:
            add("model", metavar="MODEL.json")
        if name in ("boundary", "partitions", "shapley"):
            add(
                "--attributes", type=comma_separated, metavar="a,b", help="names, or numbers from 1"
            )
        if name == "boundary":
            add_data_arguments(picture)


def run(args: argparse.Namespace) -> None:
    suffix = one_of("the suffix of --output", Path(args.output).suffix.lower(), _SUFFIXES)
    require_harmless({"-o": args.output}, *map(vars(args).get, ("model", "data", "results")))
    content = io.BytesIO()
    _figure(args).savefig(content, format=suffix[1:], dpi=150)
    write_atomically(args.output, content.getvalue())
    note(f"wrote {args.output}")


def _figure(args: argparse.Namespace) -> Any:
    from choquet_ref import plots

    if args.picture == "ranks":
        table = results_of(args.results, args.column, ReadOptions(), (), args.lower_is_better)
        rows, sign = list(table.figures.values()), -1 if table.are_losses else 1
        return plots.plot_ranks([[sign * v for v in row.values()] for row in rows], list(rows[0]))
    if args.picture == "shapley" and is_measure_file(args.model):
        found = load_measure(args.model)
        return plots.plot_shapley(found, _chosen(found.criteria, args.attributes))
    model = model_to_apply(args) if args.picture == "boundary" else model_to_describe(args)
    if args.picture == "convergence":
        return plots.plot_convergence(model)
    names = model.attributes
    if args.picture == "shapley" and isinstance(model, HyperplaneModel):
        names = model.columns
    attributes = _chosen(names, args.attributes)
    if args.picture == "boundary":
        return plots.plot_boundary(model, labelled_data(args, model), attributes)
    if args.picture == "partitions":
        return plots.plot_partitions(model, attributes)
    return plots.plot_shapley(model, attributes)


def _chosen(names: Sequence[str], wanted: list[str] | None) -> list[str] | None:
    return wanted and [names[column_index(names, name, "--attributes")] for name in wanted]
