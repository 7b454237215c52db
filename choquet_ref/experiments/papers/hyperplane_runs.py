"""Single fits and their errors, on the scenarios of Fang et al. 2010 or on real rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Final, NamedTuple

import numpy as np

from choquet_ref._core.arrays import Floats, Ints
from choquet_ref._core.checks import whole
from choquet_ref._core.subsets import Subsets
from choquet_ref.batch.hyperplane import Hyperplanes, penalised_totals, projections
from choquet_ref.classifiers.hyperplane.ga import FlatProjectionWarning
from choquet_ref.classifiers.hyperplane.logistic import LogisticOptions, fit_hyperplane
from choquet_ref.classifiers.hyperplane.model import hyperplane_projections
from choquet_ref.classifiers.methods import doubted_fit
from choquet_ref.classifiers.prediction import class_indices
from choquet_ref.datasets.dataset import Dataset, dataset, select_rows
from choquet_ref.experiments.cross_validation import Split
from choquet_ref.ga.stream import derived_seed, uniform_array, uniforms
from choquet_ref.hyperplane import Hyperplane, default_penalty

POINTS: Final = 200
FRESH_POINTS: Final = 10_000
CLASSES: Final = ("A'", "A")

SCENARIOS: Final = {
    "a": Hyperplane((0.0, 0.20, 0.60, 0.15), a=(0.0, 0.0), b=(1.0, 1.0), thresholds=(0.1,)),
    "b": Hyperplane((0.0, 0.60, 0.20, 0.15), a=(0.2, 0.85), b=(0.85, -0.6), thresholds=(0.12,)),
}


def boundary_sample(boundary: Hyperplane, seed: int = 0, points: int = POINTS) -> Dataset:
    """Section 5: uniform points, two draws each. Class A is on or above the boundary."""
    x = uniform_array(seed, 2 * whole("points", points, 1))[0].reshape(points, 2)
    batch = Hyperplanes(None, *(np.array([values], dtype=float) for values in boundary))
    upper = projections(batch, x)[0] >= float(boundary.thresholds[0])
    return dataset(x, np.where(upper, CLASSES[1], CLASSES[0]), classes=CLASSES)


def random_boundary(seed: int) -> Hyperplane:
    """μ and b uniform in [−1, 1), with a corner in the middle and each class a tenth or more.

    A corner outside the square would leave a straight line, which is too easy a test.
    """
    stream = seed
    while True:
        draws, stream = uniforms(stream, 7)
        mu, b = tuple(2 * u - 1 for u in draws[:3]), tuple(2 * u - 1 for u in draws[3:5])
        # At the corner, uniform on [1/4, 3/4)², both a_i + b_i·f_i are 0 and so is the projection.
        a = tuple(-b_i * (0.25 + u / 2) for b_i, u in zip(b, draws[5:], strict=True))
        boundary = Hyperplane((0.0, *mu), a, b, thresholds=(0.0,))
        if 0.1 <= boundary_sample(boundary, stream, 1000).y.mean() <= 0.9:
            return boundary


class Trial(NamedTuple):
    """A line of the results: a method with some options, on a scenario or a data set."""

    problem: str
    method: str
    setting: str
    options: Mapping[str, Any]


@dataclass(frozen=True)
class Run:
    """The counts of rows and of errors from one fit of a trial."""

    train_rows: int
    train_errors: int
    count_gap: int  # the count excess on the training rows
    test_rows: int
    test_errors: int
    warned: bool  # whether `fit` would give a FlatProjectionWarning


def count_excess(sizes: Sequence[int], predicted_sizes: Sequence[int]) -> int:
    """The fewest rows that must change class for the counts to agree: a floor under the errors."""
    return sum(max(0, given - true) for true, given in zip(sizes, predicted_sizes, strict=True))


def errors_and_excess(classes: Ints, predicted: Ints) -> tuple[int, int]:
    count = int(max(classes.max(), predicted.max())) + 1
    sizes = (np.bincount(side, minlength=count).tolist() for side in (classes, predicted))
    return int((predicted != classes).sum()), count_excess(*sizes)


def scenario_run(trial: Trial, seed: int) -> Run:
    """The seed gives the points and the search and, outside `SCENARIOS`, the boundary too."""
    boundary = SCENARIOS.get(trial.problem) or random_boundary(derived_seed(seed, 3))
    train = boundary_sample(boundary, derived_seed(seed, 0))
    test = boundary_sample(boundary, derived_seed(seed, 1), FRESH_POINTS)
    return _run(trial, train, test, derived_seed(seed, 2))


def split_run(trial: Trial, split: Split) -> Run:
    train, test = select_rows(split.data, ~split.is_test), select_rows(split.data, split.is_test)
    return _run(trial, train, test, split.seed)


def _run(trial: Trial, train: Dataset, test: Dataset, seed: int) -> Run:
    model, doubt = doubted_fit(train, trial.method, seed=seed, **trial.options)
    return Run(
        len(train.y),
        *errors_and_excess(train.y, class_indices(model, train)),
        test_rows=len(test.y),
        test_errors=int((class_indices(model, test) != test.y).sum()),
        warned=isinstance(doubt, FlatProjectionWarning),
    )


@dataclass(frozen=True)
class Evidence:
    """Counts on one data set that bear on how to read the paper's Table 4."""

    rows: int
    outvoted: int
    at_best_threshold: tuple[int, int] | None  # errors and count excess, if there are two classes


def table_4_evidence(data: Dataset, subsets: Subsets, seed: int) -> Evidence:
    """The floor under all errors, and what D_c makes of a good projection (spec/errata.md)."""
    if len(np.unique(data.y)) != 2:
        return Evidence(len(data.y), outvoted_rows(data), None)
    model = fit_hyperplane(data, seed, LogisticOptions(subsets=subsets))
    projected = hyperplane_projections(model, data.x)
    classes = (data.y == model.order[1]).astype(np.intp)
    predicted = (projected >= best_threshold(projected, classes)).astype(np.intp)
    return Evidence(len(data.y), outvoted_rows(data), errors_and_excess(classes, predicted))


def outvoted_rows(data: Dataset) -> int:
    """The fewest errors that any classifier can make, since identical rows get one class."""
    distinct, group = np.unique(data.x, axis=0, return_inverse=True)
    votes = np.zeros((len(distinct), len(data.classes)), dtype=np.intp)
    np.add.at(votes, (group.ravel(), data.y), 1)
    return len(data.y) - int(votes.max(axis=1).sum())


def best_threshold(projected: Floats, classes: Ints) -> float:
    """The B that maximises D_c, with the paper's c. D_c bends only at the projections."""
    candidates = np.unique(projected)[:, None]
    ones, above = np.ones(candidates.shape), int(classes.sum())
    identities = Hyperplanes(((0,),), measures=ones, a=0 * ones, b=ones, thresholds=candidates)
    penalty = np.array([default_penalty(above, len(classes) - above)], dtype=float)
    totals = penalised_totals(identities, projected[:, None], classes, penalty)
    return float(candidates[totals.argmax(), 0])
