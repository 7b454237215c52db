"""Table 3 of Barrenechea et al. 2013, and variants of its Card_GA on the same 17 data sets."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import astuple, dataclass
from functools import partial
from pathlib import Path
from statistics import fmean, mean
from typing import Final

from choquet_ref._core.checks import one_of, sequence
from choquet_ref._core.files import FilePath
from choquet_ref._core.tables import aligned, csv_table
from choquet_ref.classifiers.history import Progress
from choquet_ref.datasets import BUILT_IN, builtin_dataset, read_dataset
from choquet_ref.datasets.dataset import Dataset, select_rows
from choquet_ref.datasets.notes import warn
from choquet_ref.experiments.comparison import cross_validated
from choquet_ref.experiments.comparison_table import (
    ComparisonTable,
    by_data_set,
    rank_test,
    summary,
)
from choquet_ref.experiments.cross_validation import Accuracy, Evaluation, Split, stratified_tenth
from choquet_ref.experiments.papers.published import HOLM, SAMPLED, SHAPES, published_accuracy
from choquet_ref.experiments.rank_tests import ranking
from choquet_ref.experiments.splits import (
    NO_FOLDER,
    checked_seeds,
    data_file,
    fold_paths,
    found_sets,
    read_folds,
    splits_of,
)
from choquet_ref.experiments.variant import Variant, Variants, variants_of
from choquet_ref.frm import RULE_METHODS

DATASETS: Final = tuple(SHAPES)
FOLDS: Final = 5

VARIANTS: Final = (
    "integral=choquet",
    "integral=cc:minimum",
    "integral=ct:hamacher:0",
    "integral=cf:na2",
    "integral=cf1f2:gm,bpc",
    "tnorm=minimum",
    "tnorm=hamacher:0",
    "tnorm=lukasiewicz",
    "rule_weight=cf",
)
"""The paper's own classifier, and then one change to it at a time."""

_FIGURES: Final = ("train", "train_sd", "test", "test_sd")


@dataclass(frozen=True)
class _Cells:
    datasets: tuple[str, ...]
    labels: tuple[str, ...]
    cells: Mapping[tuple[str, str], Evaluation]  # by data set and label

    def mean(self, label: str) -> Accuracy:
        return _mean_accuracy(self.cells[name, label].accuracy for name in self.datasets)


@dataclass(frozen=True)
class FrmTable(_Cells):
    """`str()` gives the table and its statistics, and `csv()` the cells."""

    def __str__(self) -> str:
        return "\n".join([*_accuracy_lines(self), *_ranking_lines(self)])

    def csv(self) -> str:
        titles = ("dataset", "method", *_FIGURES, *(f"paper_{figure}" for figure in _FIGURES))
        rows = (
            (*key, *astuple(cell.accuracy), *astuple(published_accuracy(*key)))
            for key, cell in self.cells.items()
        )
        return csv_table([titles, *rows])


@dataclass(frozen=True)
class VariantTable(_Cells):
    """`str()` gives the test accuracies and their statistics, and `csv()` the cells."""

    def __str__(self) -> str:
        table = ComparisonTable(self.datasets, self.cells, {})
        title = f"the mean over {_fold_count(self)} folds, of each variant listed below"
        columns = {f"({j})": table.accuracies(label) for j, label in enumerate(self.labels, 1)}
        means = {
            k: (self.mean(k).train, self.mean(k).test, _unclassified(self, k)) for k in self.labels
        }
        lines = [
            f"Test accuracy in percent, {title}",
            *aligned(by_data_set(self.datasets, columns)[:-1]),
            "",
            *aligned(summary(ranks := table.ranking, ["train", "test", "no class"], means)),
        ]
        return "\n".join([*lines, rank_test(ranks)] if ranks else lines)

    def csv(self) -> str:
        rows = ((*key, *astuple(cell.accuracy)) for key, cell in self.cells.items())
        return csv_table([("dataset", "variant", *_FIGURES), *rows])


def reproduce_frm(
    folder: FilePath | None = None,
    *,
    datasets: Sequence[str] = DATASETS,
    methods: Sequence[str] = RULE_METHODS,
    seeds: Sequence[int] = (0,),
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> FrmTable:
    """Five-fold accuracy of the rule classifiers on the paper's data sets.

    Args:
        folder: holds NAME.dat, or KEEL's fold files. With None, the built-in sets are used.
        seeds: each gives its own folds, samples and searches; a cell is the mean over all.
        executor: any `concurrent.futures` executor. The result does not depend on it.
    """
    chosen = [one_of("a method", method, RULE_METHODS) for method in sequence("methods", methods)]
    variants = [Variant(method, method) for method in chosen]
    splits = frm_splits(folder, datasets, seeds)
    cells = cross_validated(splits, variants, executor, progress)
    return FrmTable(tuple(splits), tuple(chosen), cells)


def reproduce_variants(
    folder: FilePath | None = None,
    *,
    datasets: Sequence[str] = DATASETS,
    variants: Variants = VARIANTS,
    seeds: Sequence[int] = (0,),
    executor: Executor | None = None,
    progress: Progress | None = None,
    resume: FilePath | None = None,
) -> VariantTable:
    """Five-fold accuracy of Card_GA with some options changed, all on the same folds.

    Args:
        variants: as in `compare`, such as "tnorm=minimum integral=sugeno".
        resume: as in `compare`. The other arguments are those of `reproduce_frm`.
    """
    chosen, splits = variants_of(variants, "card_ga"), frm_splits(folder, datasets, seeds)
    cells = cross_validated(splits, chosen, executor, progress, resume)
    return VariantTable(tuple(splits), tuple(variant.label for variant in chosen), cells)


def frm_splits(
    folder: FilePath | None, names: Sequence[str] = DATASETS, seeds: Sequence[int] = (0,)
) -> dict[str, tuple[Split, ...]]:
    """Five splits a seed for each set that can be found. A `DataWarning` names the others.

    With no folder, the built-in sets stand in for those of the same name.
    """
    seeds = checked_seeds(seeds)
    found = found_sets(folder, names, DATASETS, partial(_parts, folder))
    if folder is None and (drawn := [name for name in found if name != "balance"]):
        warn(NO_FOLDER, f"generated rows stand in for the paper's {', '.join(drawn)}")
    return {
        name: tuple(s for seed in seeds for s in splits_of(_sample(name, parts, seed), FOLDS, seed))
        for name, parts in found.items()
    }


def _parts(folder: FilePath | None, name: str) -> list[Dataset]:
    """The rows of each of KEEL's fold files, or else the whole set; empty if it is not found."""
    if folder is None:
        return [builtin_dataset(name)] if name in BUILT_IN else []
    places = [Path(folder), Path(folder, name), Path(folder, f"{name}-5-fold")]
    for place in places:
        if paths := fold_paths(place, f"{name}-{FOLDS}"):
            warn(str(place), f"using KEEL's fold files for {name}")
            return read_folds(paths, keep_incomplete=False)
    file = data_file(name, *places)
    return [_read_as(name, file)] if file else []


def _read_as(name: str, path: Path) -> Dataset:
    data = read_dataset(path, keep_incomplete=False)
    rows, attributes = SHAPES[name]
    shapes = [(rows, attributes), (10 * rows, attributes)][: 1 + (name in SAMPLED)]
    if data.x.shape not in shapes:
        warn(str(path), f"its rows and attributes are {data.x.shape}, not {shapes[-1]} as in KEEL")
    return data


def _sample(name: str, parts: list[Dataset], seed: int) -> list[Dataset]:
    """The paper's tenth, if it is still to be taken: a file may hold just that tenth."""
    if name not in SAMPLED or sum(len(part.y) for part in parts[:2]) <= 2 * SHAPES[name][0]:
        return parts
    return [select_rows(part, stratified_tenth(part.y.tolist(), seed)) for part in parts]


def _mean_accuracy(cells: Iterable[Accuracy]) -> Accuracy:
    """The mean of each figure, deviations included, as in the last line of Table 3."""
    rows = tuple(cells)
    return Accuracy(
        train=mean(a.train for a in rows),
        train_sd=fmean(a.train_sd for a in rows),
        test=mean(a.test for a in rows),
        test_sd=fmean(a.test_sd for a in rows),
    )


def _fold_count(table: _Cells) -> int:
    return len(next(iter(table.cells.values())).folds)


def _unclassified(table: VariantTable, label: str) -> float:
    """The mean percentage of test rows on which no rule fires."""
    folds = [fold for name in table.datasets for fold in table.cells[name, label].folds]
    return sum(100 * fold.unclassified / fold.test_rows for fold in folds) / len(folds)


def _accuracy_lines(table: FrmTable) -> list[str]:
    rows = [["data set", "method", "train", "paper", "test", "paper", "difference"]]
    for key, cell in table.cells.items():
        rows.append([*key, *_beside(cell.accuracy, published_accuracy(*key))])
    if len(table.datasets) > 1:
        rows.append([""] * len(rows[0]))
        for m in table.labels:
            paper = _mean_accuracy(published_accuracy(name, m) for name in table.datasets)
            rows.append([f"mean of {len(table.datasets)}", m, *_beside(table.mean(m), paper)])
    title = f"Accuracy in percent: mean ± deviation over {_fold_count(table)} folds"
    return [title, *aligned(rows, left=2)]


def _beside(ours: Accuracy, paper: Accuracy) -> list[str]:
    pairs = [(a.train, a.train_sd) for a in (ours, paper)]
    pairs += [(a.test, a.test_sd) for a in (ours, paper)]
    difference = float(ours.test - paper.test)
    return [*(f"{float(figure):.2f} ± {sd:5.2f}" for figure, sd in pairs), f"{difference:+z.2f}"]


def _ranking_lines(table: FrmTable) -> list[str]:
    ours = ComparisonTable(table.datasets, table.cells, {}).ranking
    if not ours:
        return []
    printed = [[published_accuracy(name, m).test for m in table.labels] for name in table.datasets]
    paper, p_values = ranking(printed, table.labels), {"Holm p": ours.adjusted_p_values}
    if len(table.cells) == len(DATASETS) * len(RULE_METHODS) and ours.best == "card_ga":
        p_values["Table 4"] = HOLM
    rows: list[Sequence[object]] = [["method", "mean rank", "paper", *p_values]]
    for method in sorted(table.labels, key=ours.mean_ranks.__getitem__):
        tests = (f"{p[method]:.2g}" if method in p else "" for p in p_values.values())
        rows.append([method, ours.mean_ranks[method], paper.mean_ranks[method], *tests])
    title = f"Holm's adjusted p-values are against {ours.best}"
    return ["", rank_test(ours), rank_test(paper, "On the paper's figures"), title, *aligned(rows)]
