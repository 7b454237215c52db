"""The method hyperplane beside scikit-learn's logistic regression, and hyperplane_ga on iris.

Exits with 1 if a target is missed.
"""

import argparse
import sys
from pathlib import Path
from statistics import mean, median

from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from choquet_ref.classifiers.methods import fit
from choquet_ref.classifiers.prediction import class_indices
from choquet_ref.datasets import read_dataset
from choquet_ref.experiments.cross_validation import evaluate, stratified_splits
from choquet_ref.experiments.papers.published import CASE_STUDIES

CEILINGS = {"iris": 5, "transfusion": 21.5, "phoneme": 20}
RIVALLED, MARGIN = ("haberman", "pima", "wisconsin"), 1.5
IRIS_SEEDS, IRIS_ERRORS = 20, 8


def logistic_error(split):
    x, y, test = split.data.x, split.data.y, split.is_test
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(x[~test], y[~test])
    return 100 * (1 - model.score(x[test], y[test]))


def five_fold(folder, seeds):
    print(f"Five-fold error in percent, over the fold seeds {seeds}\n")
    print("| Data set | hyperplane | Logistic regression | Target |\n" + "|---" * 4 + "|")
    for name in (*CEILINGS, *RIVALLED):
        data = read_dataset(folder / f"{name}.dat")
        ours = mean(100 - evaluate(data, "hyperplane", seed=seed).test for seed in seeds)
        splits = [split for seed in seeds for split in stratified_splits(data, 5, seed)]
        theirs = mean(map(logistic_error, splits))
        target = CEILINGS.get(name, theirs + MARGIN)
        print(f"| {name} | {ours:.2f} | {theirs:.2f} | {target:.2f} |", flush=True)
        yield ours <= target


def iris_search(iris):
    study = CASE_STUDIES["iris"]
    table_5 = {name: getattr(study, name) for name in ("subsets", "population", "generations")}
    print(f"\nTraining errors of hyperplane_ga on iris, over {IRIS_SEEDS} seeds\n")
    print("| Settings | Least | Median | Most |\n" + "|---" * 4 + "|")
    for setting, options in (("default", {}), ("Table 5", table_5)):
        models = (fit(iris, "hyperplane_ga", seed=seed, **options) for seed in range(IRIS_SEEDS))
        errors = [int((class_indices(model, iris) != iris.y).sum()) for model in models]
        print(f"| {setting} | {min(errors)} | {median(errors):g} | {max(errors)} |", flush=True)
        yield median(errors) <= IRIS_ERRORS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the papers' data sets")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2], help="of the folds")
    args = parser.parse_args()
    met = [*five_fold(args.data, args.seeds), *iris_search(read_dataset(args.data / "iris.dat"))]
    print(f"\n{sum(met)} of {len(met)} lines meet their targets")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
