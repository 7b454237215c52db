"""`compare`: any data against any variants, on shared folds."""

import warnings
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from itertools import islice
from typing import Any

from choquet_ref._core.checks import require
from choquet_ref._core.files import FilePath
from choquet_ref.classifiers.methods import options_for
from choquet_ref.classifiers.rules.fit import ModelWarning
from choquet_ref.datasets.dataset import Dataset
from choquet_ref.datasets.notes import listed, naming, warn
from choquet_ref.datasets.readers.results import Figures, results_of
from choquet_ref.datasets.readers.sheet import checked_read_options
from choquet_ref.experiments.checkpoint import Job, Outcome, outcomes
from choquet_ref.experiments.comparison_table import ComparisonTable
from choquet_ref.experiments.cross_validation import Evaluation, Split
from choquet_ref.experiments.jobs import Progress
from choquet_ref.experiments.splits import checked_seeds, named_splits
from choquet_ref.experiments.variant import Variant, Variants, variants_of


def compare(
    data: Sequence[FilePath] | Mapping[str, Dataset | FilePath] = (),
    variants: Variants = (),
    *,
    results: FilePath | Mapping[str, Mapping[str, float]] | None = None,
    folds: int = 5,
    seeds: Sequence[int] = (0,),
    executor: Executor | None = None,
    progress: Progress | None = None,
    resume: FilePath | None = None,
    **read_options: Any,
) -> ComparisonTable:
    """Cross-validate every variant on the same folds of every data set, and test the differences.

    Args:
        data: files, built-in names, and KEEL's fold files or their folders; or these or
            `Dataset`s by name.
        variants: texts such as "method=card integral=sugeno", or options by label.
        results: accuracies from elsewhere, as a CSV file or by data set and method. They are set
            beside the variants, or with no data and variants are tested alone.
        seeds: each gives its own folds and searches; a figure is the mean over all.
        executor: any `concurrent.futures` executor. The result does not depend on it.
        resume: a file that keeps each finished fit. No fit that it holds is done again.
        read_options: those of `read_dataset`, for every data file, or for `results` if it is alone.
    """
    chosen, seeds = variants_of(variants), checked_seeds(seeds)
    reading = checked_read_options(read_options)  # now, or a slip such as seed=3 could pass
    figures = {} if results is None else results_of(results, None if chosen else reading)
    splits: dict[str, tuple[Split, ...]] = {}
    for name, found in named_splits(data, folds, seeds, read_options):
        require(name not in splits, f"two data sets are named {name!r}; rename one")
        splits[name] = found
    require(
        (splits and chosen) or (figures and not splits and not chosen),
        "give data sets and variants, or a table of results, or all three",
    )
    if not splits:
        return ComparisonTable(tuple(figures), {}, figures)
    figures = figures and _beside(figures, list(splits), [variant.label for variant in chosen])
    cells = cross_validated(splits, chosen, executor, progress, resume)
    return ComparisonTable(tuple(splits), cells, figures)


def cross_validated(
    splits: Mapping[str, Sequence[Split]],
    variants: Sequence[Variant],
    executor: Executor | None,
    progress: Progress | None,
    resume: FilePath | None = None,
) -> dict[tuple[str, str], Evaluation]:
    """Every variant on the same splits of every data set."""
    labels = tuple(variant.label for variant in variants)
    require(labels and len(set(labels)) == len(labels), "name each method once, and at least one")
    jobs = [job for name in splits for v in variants for job in _jobs(name, splits[name], v)]
    found = iter(outcomes(jobs, executor, progress, resume, False))
    cells = {
        (name, label): tuple(islice(found, len(splits[name])))
        for name in splits
        for label in labels
    }
    _warn_once(cells)
    return {key: Evaluation(tuple(o.score for o in cell)) for key, cell in cells.items()}


def _jobs(name: str, splits: Sequence[Split], variant: Variant) -> list[Job]:
    subject = f"{variant.label!r} on {name}"
    with naming(subject):
        options = options_for(splits[0].data, variant.options)
    return [(subject, split, variant.method, options) for split in splits]


def _warn_once(cells: Mapping[tuple[str, str], Sequence[Outcome]]) -> None:
    """Each warning of the fits, with the variants and data sets that it concerns."""
    for text in dict.fromkeys(o.warning for cell in cells.values() for o in cell if o.warning):
        labels_on: dict[str, list[str]] = {}
        for (name, label), cell in cells.items():
            if any(o.warning == text for o in cell):
                labels_on.setdefault(name, []).append(label)
        names_with: dict[str, list[str]] = {}
        for name, labels in labels_on.items():
            names_with.setdefault(listed(labels, len(labels)), []).append(name)
        places = (f"{labels} on {', '.join(names)}" for labels, names in names_with.items())
        warnings.warn(f"{'; '.join(places)}: {text}", ModelWarning, stacklevel=4)


def _beside(figures: Figures, names: Sequence[str], labels: Sequence[str]) -> Figures:
    """The rows of the results for the data sets that are run, in any letter case."""
    by_name = {name.casefold(): row for name, row in figures.items()}
    missing = [name for name in names if name.casefold() not in by_name]
    require(not missing, f"the results have no row for {listed(missing)}")
    rows = {name: figures.get(name) or by_name[name.casefold()] for name in names}
    for method in rows[names[0]]:
        require(method not in labels, f"both a variant and a result are named {method!r}")
        require(
            any(row[method] > 1 for row in rows.values()),
            f"the results of {method!r} are all at most 1, but accuracy is compared in percent",
        )
    if unused := len(figures) - len(rows):
        warn("results", f"{unused} of the {len(figures)} data sets are not run, and are left out")
    return rows
