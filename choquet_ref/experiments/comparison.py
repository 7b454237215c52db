"""`compare`: any data against any variants, on shared folds."""

import warnings
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from itertools import islice
from statistics import fmean
from typing import Any

from choquet_ref._core.checks import one_of, require, sequence
from choquet_ref._core.files import FilePath
from choquet_ref.classifiers.history import Progress
from choquet_ref.classifiers.methods import options_for
from choquet_ref.classifiers.rules.fit import ModelWarning
from choquet_ref.datasets.dataset import Dataset, with_sorted_classes
from choquet_ref.datasets.notes import listed, naming, warn
from choquet_ref.datasets.readers.results import Figures, Published, results_of
from choquet_ref.datasets.readers.sheet import ReadOptions, checked_read_options
from choquet_ref.datasets.readers.summaries import require_one_scale
from choquet_ref.experiments.checkpoint import Job, Outcome, outcomes
from choquet_ref.experiments.comparison_table import ComparisonTable
from choquet_ref.experiments.cross_validation import Evaluation, Split
from choquet_ref.experiments.metrics import METRICS, pooled_metrics
from choquet_ref.experiments.splits import checked_seeds, is_file, named_sources, named_splits
from choquet_ref.experiments.variant import Variant, Variants, variants_of


def compare(
    data: Sequence[FilePath] | Mapping[str, Dataset | FilePath] = (),
    variants: Variants = (),
    *,
    results: FilePath | Mapping[str, Mapping[str, float]] | None = None,
    metric: str | None = None,
    lower_is_better: bool | None = None,
    include: Sequence[str] = (),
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
        results: figures from elsewhere, as a CSV file or by data set and method. They are set
            beside the variants, or with no data and variants are tested alone.
        metric: accuracy (the default), balanced_accuracy, geometric_mean, f1 or auc. For results
            alone, it is any name, and chooses the column if there are several.
        lower_is_better: for results such as errors. By default the names of their columns decide.
        include: rows and columns of the results that only seem to be computed from the others.
        seeds: each gives its own folds and searches; a figure is the mean over all.
        executor: any `concurrent.futures` executor, or a Dask client. It changes no result.
        resume: a file that keeps each finished fit. No fit that it holds is done again.
        read_options: those of `read_dataset`, for every data file, or with none for `results`.
    """
    chosen, seeds = variants_of(variants), checked_seeds(seeds)
    reading = checked_read_options(read_options)  # now, or a slip such as seed=3 could pass
    sources, include = named_sources(data), sequence("include", include)
    require(
        (sources and chosen) or (results is not None and not sources and not chosen),
        "give data sets and variants, or a table of results, or all three",
    )
    has_files = any(is_file(source) for _, source in sources)
    found = Published({}, None, False, set())
    if results is not None:
        own = ReadOptions(ignore=[n for n in reading.ignore if not str(n).isdecimal()])
        found = results_of(results, metric, own if has_files else reading, include, lower_is_better)
    read_options["ignore"] = left = [name for name in reading.ignore if name not in found.ignored]
    if not has_files:
        require(
            not left, f"--ignore has no effect on {listed(left)}, which is in no file or results"
        )
        # Results have taken the options that tell how a file is written.
        unused = read_options if results is None else ("target", "nominal")
        _refuse_unused({k: read_options.get(k) for k in unused if k != "keep_incomplete"})
    if results is None:
        _refuse_unused({"lower_is_better": lower_is_better, "include": include})
    if not sources:
        _refuse_unused({"folds": folds != 5, "seeds": seeds != [0], "resume": resume})
        if not found.are_losses:  # errors and times do differ in scale
            require_one_scale(found.figures, include)
        title = metric or found.metric
        return ComparisonTable(tuple(found.figures), {}, found.figures, title, found.are_losses)

    metric = one_of("metric", metric or "accuracy", METRICS)
    splits: dict[str, tuple[Split, ...]] = {}
    for name, made in named_splits(sources, folds, seeds, read_options):
        require(name not in splits, f"two data sets are named {name!r}; rename one")
        splits[name] = made
    labels = [variant.label for variant in chosen]
    figures = found.figures and _beside(_in_percent(found, metric), list(splits), labels)
    cells = _outcomes(splits, chosen, executor, progress, resume, metric != "accuracy")
    _warn_once(cells)
    measured = {
        (name, label): _measured(name, metric, splits[name][0].data, cell, len(seeds))
        for (name, label), cell in cells.items()
        if metric != "accuracy"
    }
    scores = _evaluations(cells)
    return ComparisonTable(tuple(splits), scores, figures, metric, measured=measured or None)


def cross_validated(
    splits: Mapping[str, Sequence[Split]],
    variants: Sequence[Variant],
    executor: Executor | None,
    progress: Progress | None,
    resume: FilePath | None = None,
) -> dict[tuple[str, str], Evaluation]:
    """For a paper's protocol, which is fixed: the advice of the fits' warnings does not apply."""
    return _evaluations(_outcomes(splits, variants, executor, progress, resume, False, fixed=True))


def _outcomes(
    splits: Mapping[str, Sequence[Split]],
    variants: Sequence[Variant],
    *how: Any,
    fixed: bool = False,
) -> dict[tuple[str, str], Sequence[Outcome]]:
    """Every variant on the same splits of every data set."""
    labels = tuple(variant.label for variant in variants)
    require(labels and len(set(labels)) == len(labels), "name each method once, and at least one")
    jobs = [job for name in splits for v in variants for job in _jobs(name, splits[name], v, fixed)]
    found = iter(outcomes(jobs, *how))
    return {(n, label): tuple(islice(found, len(splits[n]))) for n in splits for label in labels}


def _evaluations(cells: Mapping[Any, Sequence[Outcome]]) -> dict[tuple[str, str], Evaluation]:
    return {key: Evaluation(tuple(o.score for o in cell)) for key, cell in cells.items()}


def _measured(name: str, metric: str, data: Dataset, cell: Sequence[Outcome], seeds: int) -> float:
    """The mean over the seeds of what `evaluate` finds, in percent."""
    held, folds = [o.held_out for o in cell if o.held_out], len(cell) // seeds
    runs = (pooled_metrics(data.classes, held[i : i + folds]) for i in range(0, len(held), folds))
    values = [getattr(run, metric) for run in runs]
    require(None not in values, f"{name}: no fold holds two classes, as AUC needs; use fewer folds")
    return 100 * fmean(values)


def _refuse_unused(options: Mapping[str, Any]) -> None:
    for name, value in options.items():
        require(not value, f"{name} (--{name.replace('_', '-')}) has no effect on these inputs")


def _jobs(name: str, splits: Sequence[Split], variant: Variant, fixed: bool) -> list[Job]:
    if fixed and variant.options.get("learner") == "farc_hd":  # its tables have sorted classes
        splits = [replace(split, data=with_sorted_classes(split.data)) for split in splits]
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
        warnings.warn(f"{'; '.join(places)}: {text}", ModelWarning, stacklevel=3)


def _in_percent(found: Published, metric: str) -> Figures:
    """A method whose figures are all at most 1 has shares. An error rate becomes an accuracy."""
    is_lower = found.are_losses
    is_other = found.metric in METRICS.keys() - {metric} or (is_lower and metric != "accuracy")
    require(
        not is_other, f"the results hold {found.metric or 'errors'}, but the metric is {metric}"
    )
    rows = found.figures.values()
    figures: Figures = {name: {} for name in found.figures}
    for method in next(iter(rows)):
        scale = 1 if any(row[method] > 1 for row in rows) else 100
        for name, row in found.figures.items():
            percent = scale * row[method]
            require(0 <= percent <= 100, f"{method!r} on {name!r} is not in percent: {percent:g}")
            figures[name][method] = round(100 - percent if is_lower else percent, 12)
    return figures


def _beside(figures: Figures, names: Sequence[str], labels: Sequence[str]) -> Figures:
    """The rows of the results for the data sets that are run, in any letter case."""
    by_name = {name.casefold(): row for name, row in figures.items()}
    missing = [name for name in names if name.casefold() not in by_name]
    require(not missing, f"the results have no row for {listed(missing)}")
    rows = {name: figures.get(name) or by_name[name.casefold()] for name in names}
    for method in rows[names[0]]:
        require(method not in labels, f"both a variant and a result are named {method!r}")
    if unused := len(figures) - len(rows):
        warn("results", f"{unused} of the {len(figures)} data sets are not run, and are left out")
    return rows
