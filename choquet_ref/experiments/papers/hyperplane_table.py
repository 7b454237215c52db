"""The experiments of Fang et al. 2010, rerun and set beside the published figures."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import astuple, dataclass, fields
from functools import partial
from itertools import chain, islice
from operator import call
from statistics import mean, median
from typing import Any, Final, NamedTuple, TypeAlias

import numpy as np

from choquet_ref._core.checks import one_of, require, sequence, whole
from choquet_ref._core.files import FilePath
from choquet_ref._core.tables import aligned, csv_table
from choquet_ref.classifiers.history import Progress
from choquet_ref.classifiers.hyperplane.ladder import WEAKEST_RIDGE
from choquet_ref.classifiers.hyperplane.model import HYPERPLANE_METHODS
from choquet_ref.datasets import read_dataset
from choquet_ref.datasets.dataset import Dataset
from choquet_ref.experiments.cross_validation import Split, run_jobs, stratified_splits
from choquet_ref.experiments.papers.hyperplane_runs import (
    FRESH_POINTS,
    POINTS,
    SCENARIOS,
    Evidence,
    Run,
    Trial,
    boundary_sample,
    count_excess,
    scenario_run,
    split_run,
    table_4_evidence,
)
from choquet_ref.experiments.papers.published import CASE_STUDIES, ESTIMATES
from choquet_ref.experiments.splits import data_file, found_sets

FOLDS: Final = 5
MAX_RUNS: Final = 1000

_Rows: TypeAlias = list[Sequence[object]]

_FIXED: Final = {"a": SCENARIOS["a"].a, "b": SCENARIOS["a"].b}
SCENARIO_TRIALS: Final = (
    Trial("a", "hyperplane_ga", "a and b fixed", _FIXED),
    Trial("a", "hyperplane_ga", "fixed; no penalty", {**_FIXED, "penalty": 1}),
    Trial("a", "hyperplane", "default", {}),
    Trial("a", "hyperplane", "weakest ridge", {"ridge": WEAKEST_RIDGE}),
    Trial("b", "hyperplane_ga", "default", {}),
    Trial("b", "hyperplane_ga", "no penalty", {"penalty": 1}),
    Trial("b", "hyperplane_ga", "10 restarts", {"restarts": 10}),
    Trial("b", "hyperplane", "default", {}),
    Trial("b", "hyperplane", "weakest ridge", {"ridge": WEAKEST_RIDGE}),
    Trial("random", "hyperplane", "default", {}),
)


class Line(NamedTuple):
    """One trial, with all its runs."""

    trial: Trial
    runs: tuple[Run, ...]


@dataclass(frozen=True)
class HyperplaneTable:
    """`str()` gives the tables, and `csv()` every run."""

    scenarios: tuple[Line, ...]  # a run for each seed
    case_studies: tuple[Line, ...]  # a run on all the rows, and then one for each fold
    evidence: Mapping[str, Evidence]

    def __str__(self) -> str:
        sections = (
            _scenario_lines(self.scenarios) if self.scenarios else (),
            _case_study_lines(self.case_studies) if self.case_studies else (),
            _table_5_lines(),
            _evidence_lines(self.evidence) if self.evidence else (),
        )
        return "\n\n".join(filter(None, map("\n".join, sections)))

    def csv(self) -> str:
        rows: _Rows = [("problem", "method", "setting", "run", *(f.name for f in fields(Run)))]
        for trial, runs in (*self.scenarios, *self.case_studies):
            rows += [(*trial[:3], i, *map(int, astuple(run))) for i, run in enumerate(runs)]
        return csv_table(rows)


def reproduce_hyperplane(
    folder: FilePath | None = None,
    *,
    datasets: Sequence[str] = tuple(CASE_STUDIES),
    methods: Sequence[str] = HYPERPLANE_METHODS,
    runs: int = 20,
    seed: int = 0,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> HyperplaneTable:
    """The paper's two scenarios, and its five data sets with the settings of Table 5.

    Args:
        folder: holds NAME.dat, NAME.arff or NAME.csv. With None, no data set is run.
        runs: how many seeds, counted from `seed`, each scenario gets. With 0 they are left out.
        executor: any `concurrent.futures` executor. The result does not depend on it.
    """
    chosen = [one_of("a method", m, HYPERPLANE_METHODS) for m in sequence("methods", methods)]
    runs = whole("runs", runs, 0, MAX_RUNS)
    seed = whole("seed", seed, 0, 2**64 - max(runs, 1))
    found = found_sets(folder, datasets, CASE_STUDIES, partial(_read, folder), needs_one=False)
    splits = {name: _splits(data, seed) for name, data in found.items()}
    drawn = [trial for trial in SCENARIO_TRIALS if runs and trial.method in chosen]
    real = [trial for name in found for trial in _table_5_trials(name) if trial.method in chosen]
    jobs = [
        *((scenario_run, trial, seed + i) for trial in drawn for i in range(runs)),
        *((split_run, trial, split) for trial in real for split in splits[trial.problem]),
        *((table_4_evidence, found[name], CASE_STUDIES[name].subsets, seed) for name in found),
    ]
    results: Iterator[Any] = iter(run_jobs(call, jobs, executor, progress))
    return HyperplaneTable(
        scenarios=tuple(Line(trial, tuple(islice(results, runs))) for trial in drawn),
        case_studies=tuple(Line(trial, tuple(islice(results, 1 + FOLDS))) for trial in real),
        evidence=dict(zip(found, results, strict=True)),
    )


def _read(folder: FilePath | None, name: str) -> Dataset | None:
    if not (path := data_file(name, folder)):
        return None
    data, study = read_dataset(path, keep_incomplete=False), CASE_STUDIES[name]
    sizes = np.unique(data.y, return_counts=True)[1]
    require(
        (len(data.attributes), len(sizes)) == (study.attributes, len(study.class_sizes))
        and sizes.min() >= FOLDS,
        f"{path} is not {name}, which has {study.attributes} attributes and "
        f"{len(study.class_sizes)} classes, each of {FOLDS} or more rows",
    )
    return data


def _splits(data: Dataset, seed: int) -> tuple[Split, ...]:
    all_rows = Split(data, np.zeros(len(data.y), dtype=bool), seed)
    return (all_rows, *stratified_splits(data, FOLDS, seed))


def _table_5_trials(name: str) -> tuple[Trial, ...]:
    study = CASE_STUDIES[name]
    measure = {"subsets": study.subsets}
    search = {**measure, "population": study.population, "generations": study.generations}
    return (
        Trial(name, "hyperplane_ga", "Table 5", search),
        Trial(name, "hyperplane_ga", "no penalty", {**search, "penalty": 1}),
        Trial(name, "hyperplane", "same subsets", measure),
    )


def _scenario_lines(lines: Sequence[Line]) -> Iterator[str]:
    yield f"Scenarios: errors in {POINTS} training points, over {len(lines[0].runs)} seeds"
    rows: _Rows = [("scenario", "method", "setting", "median", "no error", "warned", "fresh %")]
    each_run = []
    for trial, runs in lines:
        errors, warned = sorted(run.train_errors for run in runs), sum(run.warned for run in runs)
        rows.append((*trial[:3], f"{median(errors):g}", errors.count(0), warned, _test_error(runs)))
        each_run.append(f"{'':10}each run: {' '.join(map(str, errors))}")
    titles, *texts = aligned(rows, left=3)
    yield titles
    yield from chain.from_iterable(zip(texts, each_run, strict=True))
    yield f"The paper has one run of each, with no error. On {FRESH_POINTS:,} fresh points,"
    for name, estimate in ESTIMATES.items():
        truth, given = (boundary_sample(b, 0, FRESH_POINTS).y for b in (SCENARIOS[name], estimate))
        yield f"its printed estimate for ({name}) gets {100 * np.mean(truth != given):.2f}% wrong"


def _case_study_lines(lines: Sequence[Line]) -> Iterator[str]:
    yield "Data sets: errors, and the excess of predicted over true class counts, in percent"
    rows: _Rows = [
        ("data set", "method", "setting", "Table 4", "train", "excess", "5-fold", "warned")
    ]
    for trial, runs in lines:
        fit, *folds = runs
        shares = (100 * count / fit.train_rows for count in (fit.train_errors, fit.count_gap))
        printed = CASE_STUDIES[trial.problem].error
        warned = f"{sum(run.warned for run in runs)} of {len(runs)}"
        rows.append((*trial[:3], printed, *shares, _test_error(folds), warned))
    yield from aligned(rows, left=3)


def _table_5_lines() -> Iterator[str]:
    yield "Table 4's error rates beside the class counts of Table 5"
    rows: _Rows = [("data set", "true counts", "predicted", "excess", "%", "Table 4")]
    for name, study in CASE_STUDIES.items():
        sizes = study.class_sizes, study.predicted_sizes
        moved, total = count_excess(*sizes), sum(study.class_sizes)
        counts = (" ".join(map(str, side)) for side in sizes)
        rows.append((name, *counts, f"{moved}/{total}", 100 * moved / total, f"{study.error:g}"))
    yield from aligned(rows, left=3)


def _evidence_lines(evidence: Mapping[str, Evidence]) -> Iterator[str]:
    yield "Rows outvoted by identical rows, which every classifier gets wrong; then the"
    yield "errors and the count excess of hyperplane's projection, at the B that maximises D_c"
    rows: _Rows = [("data set", "rows", "outvoted", "%", "errors", "excess")]
    for name, found in evidence.items():
        at_best = found.at_best_threshold or ("-", "-")
        rows.append((name, found.rows, found.outvoted, 100 * found.outvoted / found.rows, *at_best))
    yield from aligned(rows)


def _test_error(runs: Sequence[Run]) -> float:
    return mean(100 * run.test_errors / run.test_rows for run in runs)
