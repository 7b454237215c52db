"""One hyperplane fit and its errors, on a scenario or on real rows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Final, NamedTuple

import numpy as np

from choquet_ref._core.arrays import Ints
from choquet_ref.classifiers.hyperplane.ga import GaOptions, searched_hyperplane
from choquet_ref.classifiers.hyperplane.logistic import LogisticOptions, fit_hyperplane
from choquet_ref.classifiers.hyperplane.model import HyperplaneModel
from choquet_ref.classifiers.prediction import class_indices
from choquet_ref.datasets.dataset import Dataset, select_rows
from choquet_ref.experiments.cross_validation import Split
from choquet_ref.experiments.hyperplane.scenarios import SCENARIOS, boundary_sample, random_boundary
from choquet_ref.ga.stream import derived_seed

FRESH_POINTS: Final = 10_000

_FITS: Final[Mapping[str, Callable[..., tuple[HyperplaneModel, str | None]]]] = {
    "hyperplane": lambda data, seed, o: (fit_hyperplane(data, seed, LogisticOptions(**o)), None),
    "hyperplane_ga": lambda data, seed, o: searched_hyperplane(data, seed, GaOptions(**o)),
}
"""Each gives a model, and what is wrong with its projection, if anything."""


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
    count_gap: int  # on the training rows
    test_rows: int
    test_errors: int
    warned: bool  # whether `fit` would give a FlatProjectionWarning


def count_gap(sizes: Sequence[int], predicted_sizes: Sequence[int]) -> int:
    """The fewest rows that must change class for the counts to agree: a floor under the errors."""
    return sum(max(0, given - true) for true, given in zip(sizes, predicted_sizes, strict=True))


def errors_and_gap(classes: Ints, predicted: Ints) -> tuple[int, int]:
    count = int(max(classes.max(), predicted.max())) + 1
    sizes = (np.bincount(side, minlength=count).tolist() for side in (classes, predicted))
    return int((predicted != classes).sum()), count_gap(*sizes)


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
    model, fault = _FITS[trial.method](train, seed, trial.options)
    return Run(
        len(train.y),
        *errors_and_gap(train.y, class_indices(model, train)),
        test_rows=len(test.y),
        test_errors=int((class_indices(model, test) != test.y).sum()),
        warned=fault is not None,
    )
