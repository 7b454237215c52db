"""Speed, memory and limits of the hyperplane classifier.

Times are CPU seconds. Exits with 1 if a target is missed.
"""

import argparse
import sys
import warnings
from pathlib import Path

import numpy as np
from measuring import peak_megabytes, timed

from choquet_ref._core.checks import InputError
from choquet_ref._core.subsets import MobiusMeasure
from choquet_ref.classifiers.hyperplane.fitness import penalised_distances
from choquet_ref.classifiers.hyperplane.ga import FlatProjectionWarning, threshold_penalties
from choquet_ref.classifiers.hyperplane.problem import HyperplaneOptions, hyperplane_problem
from choquet_ref.classifiers.methods import fit
from choquet_ref.classifiers.prediction import class_indices
from choquet_ref.datasets import read_dataset
from choquet_ref.datasets.dataset import dataset, select_rows
from choquet_ref.experiments.papers.hyperplane_runs import SCENARIOS, boundary_sample
from choquet_ref.experiments.papers.published import CASE_STUDIES
from choquet_ref.ga.binary_operators import decode_gene
from choquet_ref.ga.stream import uniform_array
from choquet_ref.hyperplane import multiclass_distance, projection

RATIO, MEGABYTES, REFUSAL_SECONDS = 30, 500, 0.1
POPULATION, BITS = 100, 10


def by_definition(problem, penalties, chromosomes):
    k, n = problem.sizes[:2]
    rows, classes, scores = problem.x.tolist(), problem.classes.tolist(), []
    for genes in chromosomes:
        u = [float(decode_gene(gene, BITS)) for gene in genes]
        mu = MobiusMeasure(n, problem.subsets, u[:k]) if problem.subsets else [0.0, *u[:k]]
        a, b, thresholds = u[k : k + n], u[k + n : k + 2 * n], sorted(u[k + 2 * n :])
        projected = [projection(row, mu, a, b) for row in rows]
        scores.append(multiclass_distance(projected, classes, thresholds, mu, penalties.tolist()))
    return scores


def scoring(cases):
    print(f"Score a population of {POPULATION}\n")
    print("| Data | Measure | Batch, ms | Definition, ms | Ratio |\n" + "|---" * 5 + "|")
    for name, data, subsets in cases:
        problem, _ = hyperplane_problem(data, HyperplaneOptions(subsets=subsets))
        draws = uniform_array(0, POPULATION * sum(problem.sizes))[0].reshape(POPULATION, -1)
        chromosomes = list(map(tuple, (draws * 2**BITS).astype(int).tolist()))
        penalties = threshold_penalties(problem, None)
        runs = [timed(penalised_distances, problem, penalties, BITS, chromosomes) for _ in range(5)]
        ours, fast = runs[0][0], np.median([seconds for _, seconds in runs])
        theirs, slow = timed(by_definition, problem, penalties, chromosomes)
        assert np.allclose(ours, theirs, rtol=1e-9, atol=0), f"{name}: the scores differ"
        kind = "full table" if subsets is None else f"{len(subsets)} subsets"
        print(f"| {name} | {kind} | {1e3 * fast:.1f} | {1e3 * slow:,.0f} | {slow / fast:,.0f} |")
        yield slow / fast >= RATIO


def memory(pima):
    print("\nFit hyperplane_ga to pima, with population 800, for 5 generations\n")
    print("| Measure | Peak, MB |\n|---|---|")
    for kind, subsets in (("full table", None), ("12 subsets", CASE_STUDIES["pima"].subsets)):
        options = {"population": 800, "generations": 5, "subsets": subsets}
        peak = peak_megabytes(fit, pima, "hyperplane_ga", **options)
        print(f"| {kind} | {peak:.0f} |")
        yield peak < MEGABYTES


def thirty_attributes():
    x = uniform_array(0, 6000 * 30)[0].reshape(-1, 30)
    data = dataset(x, 2 * x[:, :2].min(axis=1) + x[:, 2] - x[:, 3] > 0.65)
    train, test = select_rows(data, range(1000)), select_rows(data, range(1000, 6000))
    listed = [[i] for i in range(30)] + [[0, 1]]
    print("\nFit 1,000 rows of 30 attributes, of which 4 matter and 2 interact\n")
    print("| Method | Measure | Seconds | Error on fresh rows, % |\n" + "|---" * 4 + "|")
    fits = [("hyperplane", subsets) for subsets in ("auto", listed, 2)]
    for method, subsets in (*fits, ("hyperplane_ga", listed)):
        model, seconds = timed(fit, train, method, subsets=subsets)
        error = 100 * np.mean(class_indices(model, test) != test.y)
        print(f"| {method} | {len(model.subsets)} subsets | {seconds:.1f} | {error:.1f} |")
    message, seconds = timed(refusal, train)
    print(f"\nA full table is refused in {1e3 * seconds:.1f} ms: {message}")
    yield seconds < REFUSAL_SECONDS and "subsets=2" in message


def bands():
    print("\nTraining accuracy on three bands round the diagonal, by seed of the points\n")
    for seed in range(6):
        x = np.random.default_rng(seed).random((500, 2))
        data = dataset(x, np.digitize(abs(x[:, 0] - x[:, 1]), [0.15, 0.4]))
        accuracy = 100 * np.mean(class_indices(fit(data, "hyperplane"), data) == data.y)
        print(f"{seed}: {accuracy:.1f}%")
        yield accuracy > 99


def refusal(data):
    try:
        fit(data, "hyperplane_ga")
    except InputError as error:
        return str(error)
    raise AssertionError("a full table was not refused")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the papers' data sets")
    folder = parser.parse_args().data
    warnings.simplefilter("ignore", FlatProjectionWarning)
    iris, pima = (read_dataset(folder / f"{name}.dat") for name in ("iris", "pima"))
    cases = [
        ("scenario (b)", boundary_sample(SCENARIOS["b"]), None),
        ("iris", iris, None),
        ("pima", pima, CASE_STUDIES["pima"].subsets),
    ]
    met = [*scoring(cases), *memory(pima), *thirty_attributes(), *bands()]
    print(f"\n{sum(met)} of {len(met)} lines meet their targets")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
