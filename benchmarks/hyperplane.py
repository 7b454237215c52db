"""The hyperplane classifiers: accuracy beside scikit-learn, and what each kind of measure costs."""

import sys
import warnings
from pathlib import Path
from statistics import mean, median

import numpy as np
from measuring import main, rows_of, timed
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from choquet_ref import (
    FlatProjectionWarning,
    dataset,
    evaluate,
    fit,
    predict,
    read_dataset,
    uniforms,
)
from choquet_ref.experiments import stratified_folds

SETS = ("iris", "phoneme", "haberman", "pima", "wisconsin")
# The method's constants were settled on fold seeds that include the first three.
SEEDS = {"0–2": (0, 1, 2), "3–5": (3, 4, 5)}


def wrong_rows(model, data):
    labels = zip(predict(model, data), data.y, strict=True)
    return sum(label != data.classes[k] for label, k in labels)


def search_options(run):
    return run.sized({}, {"generations": 3})


def logistic_error(data, seed):
    folds = PredefinedSplit(stratified_folds(data.y.tolist(), 5, seed))
    model = make_pipeline(StandardScaler(), LogisticRegression())
    return 100 * (1 - cross_val_score(model, data.x, data.y, cv=folds).mean())


def logistic(run):
    """Five-fold error in percent, beside standardised logistic regression on the same folds."""
    yield "Data set", "Fold seeds", "`hyperplane`", "Logistic"
    for name in run.sized(SETS, SETS[:1]):
        data = run.data(name)
        for title, seeds in run.sized(SEEDS, {"0": (0,)}).items():
            ours = mean(100 - evaluate(data, "hyperplane", seed=seed).test for seed in seeds)
            yield name, title, ours, mean(logistic_error(data, seed) for seed in seeds)


def iris(run):
    """The training errors of hyperplane_ga on all of iris, over seeds."""
    data, seeds = run.data("iris"), range(run.sized(20, 2))
    models = (fit(data, "hyperplane_ga", seed=seed, **search_options(run)) for seed in seeds)
    errors = [wrong_rows(model, data) for model in models]
    yield "Seeds", "Least", "Median", "Most"
    yield len(seeds), min(errors), f"{median(errors):g}", max(errors)


def wide(run):
    """Many attributes, of which four matter and two interact. A sixth of the rows train."""
    rows, n = run.sized((1000, 30), (100, 5))
    x = np.reshape(uniforms(0, 6 * rows * n)[0], (-1, n))
    data = dataset(x, 2 * x[:, :2].min(axis=1) + x[:, 2] - x[:, 3] > 0.65)
    train, test = rows_of(data, slice(rows)), rows_of(data, slice(rows, None))
    true_sets = [[i] for i in range(n)] + [[0, 1]]
    yield "Method", "Measure", "Subsets", "Seconds", "Fresh error, %"
    for method, measure, options in (
        ("hyperplane", "screened", {"subsets": "auto"}),
        ("hyperplane", "the true pair", {"subsets": true_sets}),
        ("hyperplane", "2-additive", {"subsets": 2}),
        ("hyperplane_ga", "the true pair", {"subsets": true_sets, **search_options(run)}),
    ):
        model, seconds = timed(fit, train, method, **options)
        error = 100 * wrong_rows(model, test) / len(test.y)
        yield method, measure, len(model.subsets), seconds, error


def bands(run):
    """Three bands round the diagonal, whose centres coincide and so cannot order the classes."""
    yield "Seed of the points", "Training accuracy, %"
    for seed in range(run.sized(6, 1)):
        x = np.random.default_rng(seed).random((run.sized(500, 100), 2))
        data = dataset(x, np.digitize(abs(x[:, 0] - x[:, 1]), [0.15, 0.4]))
        yield seed, 100 - 100 * wrong_rows(fit(data, "hyperplane"), data) / len(x)


def sorting(run):
    """For each of --tables, five-fold accuracy over three seeds, and the time to fit all rows."""
    paths = sorted(run.args.tables.glob("*.csv")) if run.args.tables else []
    tables = run.sized({path.stem: read_dataset(path) for path in paths}, {"generated": None})
    costs = dict(text.split("=", 1) for text in run.args.minimise)
    if unknown := costs.keys() - tables.keys():
        sys.exit(f"--minimise names {min(unknown)}, which is not a table of --tables")
    seeds, lines = run.sized((0, 1, 2), (0,)), []
    yield "Table", "`choquistic`", "Logistic", "`choquistic`, s", "`hyperplane`, s"
    for name, table in tables.items():
        data, minimise = table or run.data(name), costs.get(name, ())
        ours = (evaluate(data, "choquistic", seed=seed, minimise=minimise).test for seed in seeds)
        theirs = (100 - logistic_error(data, seed) for seed in seeds)
        seconds = timed(fit, data, "choquistic", minimise=minimise), timed(fit, data, "hyperplane")
        lines.append((mean(ours), mean(theirs), *(taken for _, taken in seconds)))
        yield name, *lines[-1]
    if lines:
        yield "Mean", *map(mean, zip(*lines, strict=True))


def add_arguments(parser):
    parser.add_argument("--tables", type=Path, help="for sorting: CSV files with ordered classes")
    parser.add_argument(
        "--minimise", action="append", default=[], metavar="TABLE=a,b", help="a table's costs"
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore", FlatProjectionWarning)
    warnings.filterwarnings("ignore", "the model gives no training row")
    main(__doc__, logistic, iris, wide, bands, sorting, add_arguments=add_arguments)
