"""Time and peak memory at a usual size, at ten times that size, and on a million rows.

Each line runs in a new process. Times are CPU seconds, and memory is that process's peak resident
size, interpreter and data included. Needs a Unix. Exits with 1 if a million rows take 1 GB.
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
from measuring import timed

from choquet_ref.classifiers.formats.model_json import save_model
from choquet_ref.classifiers.methods import fit
from choquet_ref.classifiers.prediction import predict
from choquet_ref.cli import main as command_line
from choquet_ref.datasets.dataset import dataset

MILLION = 1_000_000
USUAL = (2000, 10, 200)  # rows, attributes and fuzzy regions: about the paper's sample of magic
RULE_SIZES = [USUAL, (20_000, 10, 200), (2000, 100, 200), (2000, 10, 2000), (20_000, 100, 2000)]
HYPERPLANE_SIZES = [(500, 4, {}), (5000, 4, {}), (500, 40, {"subsets": 1})]


def clustered(rows, attributes, regions):
    """Rows in a set number of fuzzy regions, so that rows and rules can grow separately."""
    generator = np.random.default_rng(0)
    drawn = generator.choice(3, (4 * regions, attributes), p=[0.2, 0.6, 0.2])
    centres = generator.permutation(np.unique(drawn, axis=0))[:regions]
    x = generator.uniform(-0.49, 0.49, (rows, attributes))
    x += centres.astype(np.int8)[np.arange(rows) % regions]
    y = x[:, :3].sum(axis=1) + generator.normal(0, 0.3, rows) > 3
    return x.clip(0, 2, out=x), y.astype(int)


def rule_line(method, rows, attributes, regions):
    x, y = clustered(rows, attributes, regions)
    model, fitting = timed(fit, dataset(x, y), method)
    return method, rows, attributes, len(model.rules), fitting, timed(predict, model, x)[1]


def hyperplane_line(method, rows, attributes, options):
    generator = np.random.default_rng(0)
    x = generator.uniform(size=(rows, attributes))
    y = x[:, :2].min(axis=1) + x[:, 2:4].max(axis=1) + generator.normal(0, 0.1, rows) > 1
    model, fitting = timed(fit, dataset(x, y), method, **options)
    return method, rows, attributes, "", fitting, timed(predict, model, x)[1]


def million_line(folder):
    """Predicts from an array, and leaves the model and the rows in `folder` for the next line."""
    model = fit(dataset(*clustered(*USUAL)), "card_ga")
    x, _ = clustered(MILLION, *USUAL[1:])
    labels, seconds = timed(predict, model, x)
    save_model(model, folder / "model.json")
    np.savetxt(folder / "rows.csv", x, "%.4f", ",", header=",".join(model.attributes), comments="")
    return "card_ga, from an array", len(labels), USUAL[1], len(model.rules), "", seconds


def million_file_line(folder):
    arguments = ["predict", str(folder / "model.json"), str(folder / "rows.csv")]
    with (folder / "out.csv").open("w") as output, redirect_stdout(output):
        status, seconds = timed(command_line, arguments)
    assert status == 0
    with (folder / "out.csv").open() as output:
        return "card_ga, from a CSV file", sum(1 for _ in output) - 1, USUAL[1], "", "", seconds


def with_peak(line, *arguments):
    cells = line(*arguments)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return *cells, round(peak * (1 if sys.platform == "darwin" else 1024) / 1e6)


def report(line, *arguments):
    """Print one line of the table, and return its megabytes."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        cells = pool.apply(with_peak, (line, *arguments))
    formats = {str: "", int: ",", float: ".2f"}
    print("|", " | ".join(format(cell, formats[type(cell)]) for cell in cells), "|", flush=True)
    return cells[-1]


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    print("| Method | Rows | Attributes | Rules | Fit, s | Predict, s | Peak MB |")
    print("|---" * 7 + "|")
    for method in ("max", "card_ga"):
        for size in RULE_SIZES:
            report(rule_line, method, *size)
    for method in ("hyperplane", "hyperplane_ga"):
        for size in HYPERPLANE_SIZES:
            report(hyperplane_line, method, *size)
    with tempfile.TemporaryDirectory() as folder:
        peaks = [report(line, Path(folder)) for line in (million_line, million_file_line)]
    return 0 if max(peaks) < 1000 else 1


if __name__ == "__main__":
    sys.exit(main())
