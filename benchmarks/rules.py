"""The rule classifier beside plain numpy, and its CHC run beside scoring through `predict`.

Each pair must give the same answer. Times are CPU seconds. Exits with 1 if a target is missed.
"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from measuring import peak_megabytes, timed

from choquet_ref.classifiers.methods import fit
from choquet_ref.classifiers.prediction import class_indices
from choquet_ref.datasets import read_dataset
from choquet_ref.frm import gene_exponent
from choquet_ref.ga.chc_driver import ChcSettings, chc

DENSE_RATIO, MEGABYTES, CHC_RATIO = 2, 300, 20


def ours(data, method):
    return class_indices(fit(data, method), data.x)


def dense(data, method):
    """Fit and predict as one would first write it, on a whole array of rows by rules."""
    observed = zip(data.x.min(axis=0), data.x.max(axis=0), strict=True)
    low, high = np.array([r or seen for r, seen in zip(data.ranges, observed, strict=True)]).T
    t = np.round((np.clip(data.x, low, high) - low) / (high - low) * 2, 12)
    memberships = np.maximum(1 - np.abs(t[:, :, None] - np.arange(3)), 0)

    def matching(antecedents):
        degrees = np.ones((len(t), len(antecedents)))
        for i, labels in enumerate(antecedents.T):
            degrees *= memberships[:, i, labels]
        return degrees

    regions, region_of_row = np.unique(memberships.argmax(axis=2), axis=0, return_inverse=True)
    support = matching(regions).T @ np.eye(len(data.classes))[data.y]
    proposed = np.zeros(support.shape, dtype=bool)
    proposed[region_of_row.ravel(), data.y] = True
    pcf = np.where(proposed, 2 * support / support.sum(axis=1, keepdims=True) - 1, -1)
    kept = pcf.max(axis=1) > 1e-9
    associations = matching(regions[kept]) * pcf.max(axis=1)[kept]
    consequents = pcf.argmax(axis=1)[kept]
    scores = np.array(
        [aggregate(associations[:, consequents == k], method) for k in range(len(data.classes))]
    )
    return np.where(scores.max(axis=0) > 0, scores.argmax(axis=0), -1)


def aggregate(b, method):
    if method == "max":
        return b.max(axis=1)
    if method == "ac":
        return b.sum(axis=1)
    fired = np.maximum((b > 0).sum(axis=1), 1)
    if method == "card":
        return b.sum(axis=1) / fired
    return np.sort(b, axis=1)[np.arange(len(b)), -1 - (fired - 1) // 2]


def chc_through_predict(data, evaluations):
    """The exponents that CHC finds, and the time spent inside `predict` alone."""
    card, seconds = fit(data, "card"), []

    def accuracy(genes):
        model = replace(card, method="card_ga", exponents=tuple(map(gene_exponent, genes)))
        predicted, spent = timed(class_indices, model, data.x)
        seconds.append(spent)
        return np.mean(predicted == data.y)

    settings = ChcSettings(len(data.classes), evaluations=evaluations)
    result = chc(lambda population: list(map(accuracy, population)), settings)
    return tuple(map(gene_exponent, result.genes)), sum(seconds)


def compare_with_dense(data):
    print(f"Fit and predict {len(data.y):,} rows of magic\n")
    print("| Method | Ours, s | Dense, s | Ratio | Ours, MB | Dense, MB |\n" + "|---" * 6 + "|")
    for method in ("max", "ac", "card", "dirac"):
        (mine, fast), (theirs, slow) = (
            timed(way, data, method, repeats=3) for way in (ours, dense)
        )
        assert (mine == theirs).all(), f"{method}: the predictions differ"
        lean, full = (peak_megabytes(way, data, method) for way in (ours, dense))
        print(
            f"| {method} | {fast:.2f} | {slow:.2f} | {slow / fast:.1f} | {lean:.0f} | {full:.0f} |"
        )
        yield slow / fast >= DENSE_RATIO and lean < MEGABYTES


def compare_with_predict(folder, names, evaluations):
    print(f"\nFit card_ga with {evaluations:,} evaluations\n")
    print("| Data set | Ours, s | Through predict, s | Ratio |\n" + "|---" * 4 + "|")
    for name in names:
        data = read_dataset(folder / f"{name}.dat")
        model, fast = timed(fit, data, "card_ga", evaluations=evaluations, repeats=3)
        exponents, slow = chc_through_predict(data, evaluations)
        assert model.exponents == exponents, f"{name}: the searches differ"
        print(f"| {name} | {fast:.2f} | {slow:.1f} | {slow / fast:.0f} |", flush=True)
        yield slow / fast >= CHC_RATIO


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the papers' data sets")
    parser.add_argument("--datasets", default="iris,ecoli,pima", help="for CHC")
    parser.add_argument("--evaluations", type=int, default=20_000)
    args = parser.parse_args()
    met = [
        *compare_with_dense(read_dataset(args.data / "magic.dat")),
        *compare_with_predict(args.data, args.datasets.split(","), args.evaluations),
    ]
    print(f"\n{sum(met)} of {len(met)} lines meet their targets")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
