"""`compare`: any data against any variants, on shared folds."""

import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

from choquet_ref._core.checks import number, require, sequence
from choquet_ref._core.files import FilePath
from choquet_ref.datasets import BUILT_IN, builtin_dataset, read_dataset
from choquet_ref.datasets.dataset import Dataset
from choquet_ref.datasets.notes import listed, naming, warn
from choquet_ref.datasets.readers.results import Figures, read_results
from choquet_ref.datasets.readers.sheet import ReadOptions, checked_read_options
from choquet_ref.experiments.comparison import cross_validated
from choquet_ref.experiments.comparison_table import ComparisonTable
from choquet_ref.experiments.cross_validation import Split, stratified_splits
from choquet_ref.experiments.jobs import Progress
from choquet_ref.experiments.splits import (
    FoldSet,
    checked_seeds,
    fold_paths,
    fold_prefixes,
    fold_set_of,
    given_splits,
    read_folds,
)
from choquet_ref.experiments.variant import Variants, variants_of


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
    figures = {} if results is None else _figures(results, None if chosen else reading)
    splits: dict[str, tuple[Split, ...]] = {}
    for name, found in _named_splits(data, folds, seeds, read_options):
        require(name not in splits, f"two data sets are named {name!r}; rename one")
        splits[name] = found
    require(
        (splits and chosen) or (figures and not splits and not chosen),
        "give data sets and variants, or a table of results, or all three",
    )
    if not splits:
        return ComparisonTable(tuple(figures), {}, figures)
    figures = figures and _beside(figures, list(splits), [variant.label for variant in chosen])
    own = cross_validated(splits, chosen, executor, progress, resume)
    return ComparisonTable(own.datasets, own.cells, figures)


def _named_splits(
    data: Any, folds: int, seeds: Sequence[int], options: Mapping[str, Any]
) -> Iterator[tuple[str, tuple[Split, ...]]]:
    sources = (
        data.items() if isinstance(data, Mapping) else [("", s) for s in sequence("data", data)]
    )
    for name, source in _with_fold_sets(list(sources)):
        if isinstance(source, FoldSet):
            parts = read_folds(fold_paths(*source), **options)
            splits = tuple(split for seed in seeds for split in given_splits(parts, seed))
            yield name or source.prefix.rpartition("-")[0], splits
        else:
            require(
                name or not isinstance(source, Dataset),
                "a Dataset needs a name: pass data as {name: dataset}",
            )
            rows, title = _dataset(source, options), name or Path(source).stem
            with naming(title):
                splits = tuple(s for seed in seeds for s in stratified_splits(rows, folds, seed))
            yield title, splits


def _with_fold_sets(sources: Sequence[tuple[Any, Any]]) -> Iterator[tuple[str, Any]]:
    """A folder stands for its sets of folds, and so do several files of one set, as from *.dat."""
    sets = [None if name else fold_set_of(source) for name, source in sources]
    for i, (name, source) in enumerate(sources):
        if sets[i] and sets.count(sets[i]) > 1:
            yield from [("", sets[i])] * (sets.index(sets[i]) == i)
        elif isinstance(source, str | os.PathLike) and Path(source).is_dir():
            prefixes = fold_prefixes(Path(source))
            require(prefixes, f"{source} is a folder with no fold files such as iris-5-1tra.dat")
            yield from ((str(name), FoldSet(Path(source), prefix)) for prefix in prefixes)
        else:
            yield str(name), source


def _dataset(source: Any, options: Mapping[str, Any]) -> Dataset:
    if isinstance(source, Dataset):
        return source
    require(isinstance(source, str | os.PathLike), "each data set must be a path or a Dataset")
    is_built_in = source in BUILT_IN and not os.path.isfile(source)
    return builtin_dataset(source) if is_built_in else read_dataset(source, **options)


def _figures(
    results: FilePath | Mapping[str, Mapping[str, float]], options: ReadOptions | None
) -> Figures:
    if hasattr(results, "columns"):  # a data frame, with a row for each data set
        frame: Any = results
        require(frame.index.is_unique, "results must have one row for each data set")
        results = dict(frame.to_dict("index"))
    if not isinstance(results, Mapping):
        return read_results(results, options=options)
    require(
        all(isinstance(row, Mapping) for row in results.values()),
        "results must map each data set to its methods' figures, as in {'iris': {'C4.5': 94.7}}",
    )
    methods = list(next(iter(results.values()), ()))
    require(
        methods and all(set(row) == set(methods) for row in results.values()),
        "results must give the same methods for every data set",
    )
    return {
        str(name): {str(m): float(number(f"the result of {m} on {name}", row[m])) for m in methods}
        for name, row in results.items()
    }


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
