"""Stratified cross-validation: Barrenechea et al. 2013, Section 4.1, and how its fits are run."""

import json
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor, as_completed
from dataclasses import asdict, dataclass, field
from fractions import Fraction
from functools import partial
from statistics import mean, stdev
from typing import Any, Final, TypeVar

import numpy as np
from numpy.typing import NDArray

from choquet_ref._core.checks import InputError, require, sequence, whole
from choquet_ref._core.tables import aligned
from choquet_ref.classifiers.history import Progress, part, silent
from choquet_ref.classifiers.methods import doubted_fit
from choquet_ref.classifiers.prediction import coded_class_indices, coded_scores
from choquet_ref.classifiers.rules.model import RuleModel
from choquet_ref.datasets.coding import coded_rows
from choquet_ref.datasets.dataset import Dataset, select_rows
from choquet_ref.experiments.metrics import HeldOut, Metrics, held_out, pooled_metrics
from choquet_ref.ga.stream import derived_seed, permutation, uniforms

MAX_FOLD_ROWS: Final = 10**9
"""Each fold holds a byte for each row."""


_Result = TypeVar("_Result")


def stratified_folds(classes: Sequence[int], folds: int, seed: int) -> tuple[int, ...]:
    """The fold of each row: shuffle, group by class, and deal round the folds (clause 12.1)."""
    y = [whole("a class", k, 0) for k in sequence("classes", classes)]
    require(len(y) >= whole("folds", folds, 2), f"{folds} folds need as many rows, not {len(y)}")
    shuffled = permutation(uniforms(seed, len(y) - 1)[0])
    place = {row: i for i, row in enumerate(sorted(shuffled, key=lambda row: y[row]))}
    return tuple(place[row] % folds for row in range(len(y)))


def stratified_tenth(classes: Sequence[int], seed: int) -> tuple[int, ...]:
    """The rows of the 10% sample, in their own order: fold 0 of ten (clause 12.2)."""
    return tuple(row for row, fold in enumerate(stratified_folds(classes, 10, seed)) if fold == 0)


@dataclass(frozen=True, eq=False)
class Split:
    """One fold of a data set, and the seed of the fit on the other rows."""

    data: Dataset
    is_test: NDArray[np.bool_]
    seed: int


@dataclass(frozen=True)
class FoldScore:
    """The counts of rows, and of those classified correctly, with one fold held out."""

    train_rows: int
    train_correct: int
    test_rows: int
    test_correct: int
    unclassified: int  # test rows that got no class; they count as errors
    rules: int | None = field(default=None, compare=False)  # how many; None for a hyperplane


@dataclass(frozen=True)
class Accuracy:
    """The mean and the sample deviation over folds, in percent. The means are exact."""

    train: Fraction
    train_sd: float
    test: Fraction
    test_sd: float


@dataclass(frozen=True)
class Evaluation:
    """Accuracy over the folds, in percent. `str()` gives a line for each fold."""

    folds: tuple[FoldScore, ...]
    metrics: Metrics | None = None  # only from `evaluate(..., metrics=True)`

    @property
    def accuracy(self) -> Accuracy:
        train = [Fraction(100 * f.train_correct, f.train_rows) for f in self.folds]
        test = [Fraction(100 * f.test_correct, f.test_rows) for f in self.folds]
        return Accuracy(mean(train), float(stdev(train)), mean(test), float(stdev(test)))

    @property
    def train(self) -> float:
        return float(self.accuracy.train)

    @property
    def test(self) -> float:
        return float(self.accuracy.test)

    def to_json(self) -> str:
        """The folds, the accuracy and any metrics, as JSON in which null means undefined."""
        document = {
            "format": "choquet-ref evaluation",
            "version": 1,
            "accuracy_percent": {name: float(v) for name, v in asdict(self.accuracy).items()},
            "folds": list(map(asdict, self.folds)),
            "metrics": self.metrics and vars(self.metrics),
        }
        return json.dumps(document, allow_nan=False) + "\n"

    def __str__(self) -> str:
        rows: list[Sequence[object]] = [("fold", "train %", " test %", "test rows", "no class")]
        for i, f in enumerate(self.folds, 1):
            train, test = 100 * f.train_correct / f.train_rows, 100 * f.test_correct / f.test_rows
            rows.append((i, train, test, f.test_rows, f.unclassified))
        rows.append(("mean", self.train, self.test, "", ""))
        rows.append(("sd", self.accuracy.train_sd, self.accuracy.test_sd, "", ""))
        return "\n".join(aligned(rows)) + (f"\n\n{self.metrics}" if self.metrics else "")


def evaluate(
    data: Dataset,
    method: str | None = None,
    *,
    folds: int = 5,
    seed: int = 0,
    executor: Executor | None = None,
    progress: Progress | None = None,
    fit_progress: Progress | None = None,
    metrics: bool = False,
    **options: Any,
) -> Evaluation:
    """Stratified cross-validation of `fit(data, method, **options)`.

    Args:
        executor: any `concurrent.futures` executor. The result does not depend on it.
        progress: called with the number of folds done, and the number in all.
        fit_progress: called with the work done of all the fits, and the work in all. With an
            executor, a fit counts only once it has ended.
        metrics: whether to find balanced accuracy, precision, recall, AUC and the confusion matrix.
    """
    for name, report in {"progress": progress, "fit_progress": fit_progress}.items():
        require(report is None or callable(report), f"{name} must be a function of (done, total)")
    require(isinstance(metrics, bool | np.bool_), "metrics must be True or False")
    splits = stratified_splits(data, folds, seed)
    within = [part(fit_progress or silent, i, folds) for i in range(folds)]

    def between(done: int, total: int) -> None:
        within[done - 1](1, 1)
        if progress:
            progress(done, total)

    jobs = [
        (split, method, options if executor else options | {"progress": within[i]})
        for i, split in enumerate(splits)
    ]
    fold = partial(tested_fold, metrics=metrics)
    scores, doubts, tested = zip(*run_jobs(fold, jobs, executor, between), strict=True)
    for doubt in {str(doubt): doubt for doubt in doubts if doubt}.values():
        warnings.warn(doubt, stacklevel=2)
    return Evaluation(scores, pooled_metrics(data.classes, tested) if metrics else None)


def stratified_splits(data: Dataset, folds: int, seed: int) -> tuple[Split, ...]:
    require(isinstance(data, Dataset), "data must be a Dataset: build one with dataset(x, y)")
    require(
        whole("folds", folds, 2) * len(data.y) <= MAX_FOLD_ROWS,
        f"{folds:,} folds of {len(data.y):,} rows are past the limit of {MAX_FOLD_ROWS:.0e} "
        "folds × rows; use fewer folds",
    )
    fold_of_row = np.array(stratified_folds(data.y.tolist(), folds, seed))
    return tuple(Split(data, fold_of_row == i, derived_seed(seed, i)) for i in range(folds))


def tested_fold(
    split: Split, method: str | None, options: Mapping[str, Any], *, metrics: bool = False
) -> tuple[FoldScore, Warning | None, HeldOut | None]:
    """The fold's score, any warning of its fit, and on request what the metrics need."""
    train, test = select_rows(split.data, ~split.is_test), select_rows(split.data, split.is_test)
    if np.ptp(train.y) == 0 < np.ptp(split.data.y):
        raise InputError("a fold leaves only one class to train on; the others need more rows")
    model, doubt = doubted_fit(train, method, seed=split.seed, **options)
    # A value that only the held-out rows have is to be expected, so it gets no note.
    rows = [coded_rows(half, model).x for half in (train, test)]
    on_train, on_test = (coded_class_indices(model, x) for x in rows)
    score = FoldScore(
        train_rows=len(train.y),
        train_correct=int((on_train == train.y).sum()),
        test_rows=len(test.y),
        test_correct=int((on_test == test.y).sum()),
        unclassified=int((on_test < 0).sum()),
        rules=len(model.rules) if isinstance(model, RuleModel) else None,
    )
    held = held_out(test.y, on_test, coded_scores(model, rows[1])) if metrics else None
    return score, doubt, held


def run_jobs(
    function: Callable[..., _Result],
    arguments: Iterable[tuple[Any, ...]],
    executor: Executor | None = None,
    progress: Progress | None = None,
    keep: Callable[[int, _Result], None] = lambda index, result: None,
) -> tuple[_Result, ...]:
    """`function(*a)` for each `a` of `arguments`, in order, and the same on any executor or none.

    `keep` is given each job's index and result as soon as it is done.
    """
    require(progress is None or callable(progress), "progress must be a function of (done, total)")
    require(executor is None or hasattr(executor, "submit"), "executor must be an Executor")
    if executor is not None and hasattr(executor, "get_executor"):
        executor = executor.get_executor(pure=False)  # a Dask client, whose futures are its own
    jobs = tuple(arguments)
    report = progress or silent
    if executor is None:
        results = []
        for job in jobs:
            results.append(function(*job))
            keep(len(results) - 1, results[-1])
            report(len(results), len(jobs))
        return tuple(results)
    futures = {executor.submit(function, *job): index for index, job in enumerate(jobs)}
    try:
        for done, future in enumerate(as_completed(futures), 1):
            keep(futures[future], future.result())  # the first failure ends the run
            report(done, len(jobs))
    finally:
        for future in futures:
            future.cancel()
    return tuple(future.result() for future in futures)
