"""Print a model's class for each row, as CSV."""

import argparse
import shutil
import sys
from collections.abc import Callable, Sequence
from tempfile import SpooledTemporaryFile
from typing import Final

import numpy as np
from numpy.typing import NDArray

from choquet_ref._core.arrays import Floats, row_blocks
from choquet_ref._core.tables import csv_line
from choquet_ref.classifiers import prediction
from choquet_ref.cli.arguments import add_data_arguments, classifies_incomplete, model_rows
from choquet_ref.cli.method_arguments import add_model_arguments, model_to_apply
from choquet_ref.cli.notes import add_raw_argument, cell_text, note, note_escapes
from choquet_ref.datasets.notes import counted

_HELD_BYTES: Final = 1 << 23


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser)
    add_raw_argument(parser, "labels")
    parser.add_argument("--scores", action="store_true", help="add a score for each class")
    parser.add_argument(
        "--probabilities", action="store_true", help="add a probability for each class"
    )
    add_data_arguments(parser)


def run(args: argparse.Namespace) -> None:
    model = model_to_apply(args)
    scorers = {"score": prediction.coded_scores} if args.scores else {}
    if args.probabilities:
        prediction.require_probabilities(model)
        scorers["probability"] = prediction.coded_probabilities
    labels = list(map(str, model.classes))
    written = labels if args.raw else list(map(cell_text, labels))
    cells = [csv_line([label], guard=not args.raw) for label in (*written, "")]
    titles = ["prediction", *(f"{kind}_{label}" for kind in scorers for label in written)]
    incomplete = unfired = 0
    fills = classifies_incomplete(args, model)
    # Nothing is printed until every row has been read, so the lines wait in a file.
    with SpooledTemporaryFile(
        _HELD_BYTES, "w+", encoding="utf-8", newline="", errors="surrogatepass"
    ) as lines:
        lines.write(csv_line(titles) + "\n")
        for rows in model_rows(args, model):
            for block in row_blocks(len(rows), len(titles)):
                complete = np.asarray(~np.isnan(rows[block]).any(axis=1) | fills)
                answers, figures = _answers(model, rows[block], complete, list(scorers.values()))
                lines.write(
                    "".join([cells[k] + own for k, own in zip(answers, figures, strict=True)])
                )
                incomplete += int((~complete).sum())
                unfired += answers.count(-1) - int((~complete).sum())
        lines.seek(0)
        shutil.copyfileobj(lines, sys.stdout)
    if incomplete:
        note(
            f"no class for {counted(incomplete, 'row')} with a missing value; "
            "see fit's --keep-incomplete"
        )
    if unfired:
        note(f"no class for {counted(unfired, 'row')} on which no rule fires; see fit's --fallback")
    if not args.raw:
        note_escapes(labels, "labels")


def _answers(
    model: prediction.Model,
    rows: Floats,
    complete: NDArray[np.bool_],
    scorers: Sequence[Callable[[prediction.Model, Floats], Floats]],
) -> tuple[list[int], list[str]]:
    """Each row's class or −1, and the rest of its line, left empty if a value is missing."""
    answers = np.full(len(rows), -1)
    rests = ["," * (len(scorers) * len(model.classes)) + "\n"] * len(rows)
    if complete.any():
        answers[complete] = prediction.coded_class_indices(model, rows[complete])
    if complete.any() and scorers:
        figures = np.hstack([scorer(model, rows[complete]) for scorer in scorers])
        for i, own in zip(np.flatnonzero(complete).tolist(), figures.tolist(), strict=True):
            rests[i] = f",{','.join(map(repr, own))}\n"
    return answers.tolist(), rests
