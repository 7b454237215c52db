"""Table IV of the FARC-HD paper, rerun and set beside the published figures."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from statistics import fmean
from typing import Final

from choquet_ref._core.files import FilePath
from choquet_ref._core.tables import aligned, csv_table
from choquet_ref.classifiers.history import Progress
from choquet_ref.datasets import read_dataset
from choquet_ref.datasets.dataset import with_sorted_classes
from choquet_ref.datasets.notes import naming
from choquet_ref.experiments.comparison import cross_validated
from choquet_ref.experiments.comparison_table import ComparisonTable
from choquet_ref.experiments.cross_validation import Split, stratified_splits
from choquet_ref.experiments.papers.published import TABLE_4, Figures
from choquet_ref.experiments.splits import checked_seeds, data_file, found_sets
from choquet_ref.experiments.variant import variants_of

FOLDS: Final = 10


@dataclass(frozen=True)
class FarcHdTable:
    """`str()` gives our figures beside the paper's, and `csv()` the same without the means."""

    comparison: ComparisonTable

    def __str__(self) -> str:
        rows = self._rows()
        rows[f"mean of {len(rows)}"] = [fmean(c) for c in zip(*rows.values(), strict=True)]
        titles = (title for field in Figures._fields for title in (field, "paper"))
        lines = ([name, *row, f"{row[-2] - row[-1]:+z.2f}"] for name, row in rows.items())
        return "\n".join(aligned([["data set", *titles, "difference"], *lines]))

    def csv(self) -> str:
        titles = (title for field in Figures._fields for title in (field, f"paper_{field}"))
        lines = ([name, *row] for name, row in self._rows().items())
        return csv_table([["dataset", *titles], *lines])

    def _rows(self) -> dict[str, list[float]]:
        """For each data set, each of our figures and then the paper's."""
        rows = {}
        for (name, label), cell in self.comparison.cells.items():
            ours = Figures(self.comparison.rules(name, label) or 0.0, cell.train, cell.test)
            rows[name] = [v for pair in zip(ours, TABLE_4[name], strict=True) for v in pair]
        return rows


def reproduce_farc_hd(
    folder: FilePath | None,
    *,
    datasets: Sequence[str] = tuple(TABLE_4),
    seeds: Sequence[int] = (0,),
    executor: Executor | None = None,
    progress: Progress | None = None,
    resume: FilePath | None = None,
) -> FarcHdTable:
    """Ten-fold accuracy of FARC-HD on its paper's data sets, each taken whole.

    Args:
        folder: one that `choquet-ref fetch` wrote. The other arguments are those of `compare`.
    """
    found = found_sets(folder, datasets, TABLE_4, lambda name: data_file(name, folder))
    seeds = checked_seeds(seeds)
    splits = {name: _splits(path, seeds) for name, path in found.items()}
    variants = variants_of({"FARC-HD": {"method": "ac", "learner": "farc_hd"}})
    cells = cross_validated(splits, variants, executor, progress, resume)
    return FarcHdTable(ComparisonTable(tuple(splits), cells, {}))


def _splits(path: FilePath, seeds: Sequence[int]) -> list[Split]:
    """Of the complete rows. A table with nominal values is dealt with its classes sorted."""
    data = read_dataset(path, keep_incomplete=False)
    data = with_sorted_classes(data) if data.categories else data
    with naming(str(path)):
        return [split for seed in seeds for split in stratified_splits(data, FOLDS, seed)]
