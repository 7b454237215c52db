"""FARC-HD's cross-validated accuracy and number of rules, with additive reasoning.

    python benchmarks/farc_hd_accuracy.py DATA [TABLE ...] [--seeds 3] [--csv FILE]

DATA is a folder with the 17 sets of the 2013 paper, and each TABLE is any other data file.
"""

import argparse
import csv
import os
from dataclasses import fields
from pathlib import Path
from statistics import mean

from choquet_ref import read_dataset
from choquet_ref.experiments.cross_validation import FoldScore, stratified_splits, tested_fold
from choquet_ref.experiments.papers.frm_table import FOLDS, frm_splits


def table_splits(path, seeds):
    data = read_dataset(path, keep_incomplete=True)
    return [split for seed in seeds for split in stratified_splits(data, FOLDS, seed)]


def report(splits_by_name, write_row):
    means = []
    for name, splits in splits_by_name.items():
        scores = [tested_fold(split, "ac", {"learner": "farc_hd"})[0] for split in splits]
        for i, score in enumerate(scores):
            write_row([name, *divmod(i, FOLDS), *vars(score).values()])
        accuracy = mean(100 * s.test_correct / s.test_rows for s in scores)
        means.append((accuracy, mean(s.rules for s in scores)))
        print(f"{name:12} {accuracy:6.2f} % {means[-1][1]:6.1f} rules", flush=True)
    if means:
        accuracy, rules = map(mean, zip(*means, strict=True))
        print(f"{'mean':12} {accuracy:6.2f} % {rules:6.1f} rules\n", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("tables", nargs="*", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--csv", default=os.devnull, help="where to write each fold's counts")
    args = parser.parse_args()
    seeds = range(args.seeds)
    with open(args.csv, "w", newline="", encoding="utf-8", buffering=1) as file:
        write_row = csv.writer(file).writerow
        write_row(["dataset", "seed", "fold", *(field.name for field in fields(FoldScore))])
        report(frm_splits(args.data, seeds=seeds), write_row)
        report({path.stem: table_splits(path, seeds) for path in args.tables}, write_row)


if __name__ == "__main__":
    main()
