"""Time and peak memory at a usual size, at ten times that size, and on a million rows."""

import runpy
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
from measuring import in_new_process, main, timed

from choquet_ref import dataset, fit, predict, save_model

USUAL = (2000, 10, 200)  # rows, attributes and fuzzy regions: about the paper's sample of magic
RULE_SIZES = [USUAL, (20_000, 10, 200), (2000, 100, 200), (2000, 10, 2000), (20_000, 100, 2000)]
HYPERPLANE_SIZES = [(500, 4, {}), (5000, 4, {}), (500, 40, {"subsets": 1})]
SMALL = (100, 4, 10)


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


def rules(run):
    """Chi's rules at a usual size, then with ten times the rows, the attributes and the rules."""
    yield "Method", "Rows", "Attributes", "Rules", "Fit, s", "Predict, s", "Peak MB"
    for method in run.sized(("max", "card_ga"), ("max",)):
        for size in run.sized(RULE_SIZES, [SMALL]):
            yield in_new_process(rule_line, method, *size)


def hyperplane_line(method, rows, attributes, options):
    generator = np.random.default_rng(0)
    x = generator.uniform(size=(rows, attributes))
    y = x[:, :2].min(axis=1) + x[:, 2:4].max(axis=1) + generator.normal(0, 0.1, rows) > 1
    return method, rows, attributes, timed(fit, dataset(x, y), method, **options)[1]


def hyperplanes(run):
    """Hyperplanes at a usual size, then with ten times the rows and the attributes."""
    yield "Method", "Rows", "Attributes", "Fit, s", "Peak MB"
    for method in run.sized(("hyperplane", "hyperplane_ga"), ("hyperplane",)):
        for size in run.sized(HYPERPLANE_SIZES, [(100, 4, {})]):
            yield in_new_process(hyperplane_line, method, *size)


def array_line(run, folder):
    """Predicts from an array, and leaves the model and the rows in `folder` for `file_line`."""
    size = run.sized(USUAL, SMALL)
    model = fit(dataset(*clustered(*size)), "card_ga", **run.sized({}, {"evaluations": 100}))
    x, _ = clustered(run.sized(1_000_000, 1000), *size[1:])
    labels, seconds = timed(predict, model, x)
    save_model(model, folder / "model.json")
    np.savetxt(folder / "rows.csv", x, "%.4f", ",", header=",".join(model.attributes), comments="")
    return "an array", len(labels), seconds


def command_line(*words):
    """Run `choquet-ref` in this process, whose memory is the one that is measured."""
    sys.argv[1:] = map(str, words)
    try:
        runpy.run_module("choquet_ref", run_name="__main__")
    except SystemExit as ending:
        assert not ending.code, f"choquet-ref ended with the status {ending.code}"


def file_line(folder):
    with (folder / "out.csv").open("w") as output, redirect_stdout(output):
        _, seconds = timed(command_line, "predict", folder / "model.json", folder / "rows.csv")
    with (folder / "out.csv").open() as output:
        return "a CSV file", sum(1 for _ in output) - 1, seconds


def million(run):
    """Predicting with a card_ga model of the usual size."""
    yield "From", "Rows", "Seconds", "Peak MB"
    with tempfile.TemporaryDirectory() as folder:
        yield in_new_process(array_line, run, Path(folder))
        yield in_new_process(file_line, Path(folder))


if __name__ == "__main__":
    main(__doc__, rules, hyperplanes, million)
