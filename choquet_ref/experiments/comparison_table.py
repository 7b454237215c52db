"""What `compare` found, as text, CSV or LaTeX."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from statistics import fmean, mean

from choquet_ref._core.tables import Grid, csv_line, latex_table, text_table
from choquet_ref.experiments.cross_validation import Evaluation
from choquet_ref.experiments.rank_tests import MAX_PAIRS, Ranking, SignedRanks, ranking, wilcoxon


@dataclass(frozen=True)
class ComparisonTable:
    """Accuracies and their tests. `str()`, `csv()` and `latex()` are what `compare` prints."""

    datasets: tuple[str, ...]
    cells: Mapping[tuple[str, str], Evaluation]  # by data set and variant
    results: Mapping[str, Mapping[str, float]]  # from elsewhere, by data set and method

    @property
    def labels(self) -> tuple[str, ...]:
        """The variants, and then the methods from elsewhere."""
        own = dict.fromkeys(label for _, label in self.cells)
        return (*own, *self.results.get(self.datasets[0], ()))

    def accuracies(self, label: str) -> tuple[Fraction, ...]:
        """The mean test accuracy on each data set, in percent."""
        return tuple(
            self.cells[name, label].accuracy.test
            if (name, label) in self.cells
            else Fraction(repr(self.results[name][label]))
            for name in self.datasets
        )

    def rules(self, name: str, label: str) -> float | None:
        """The mean size of the rule base, or None where there is none."""
        folds = self.cells[name, label].folds if (name, label) in self.cells else ()
        sizes = [fold.rules for fold in folds if fold.rules is not None]
        return fmean(sizes) if sizes else None

    @property
    def ranking(self) -> Ranking | None:
        """The aligned-ranks test and Holm's, which need two data sets and two labels."""
        if min(len(self.datasets), len(self.labels)) < 2:
            return None
        return ranking(list(zip(*map(self.accuracies, self.labels), strict=True)), self.labels)

    def signed_ranks(self, first: str, second: str) -> SignedRanks:
        """Wilcoxon's test of two labels."""
        return wilcoxon(self.accuracies(first), self.accuracies(second))

    def __str__(self) -> str:
        return "\n\n".join(text_table(*section) for section in _sections(self))

    def latex(self) -> str:
        """A table for each part of the text. They need no package."""
        return "\n\n".join(latex_table(*section) for section in _sections(self))

    def csv(self) -> str:
        """A line for each data set and label. A label's tests stand on each of its lines."""
        lines = ["dataset,variant,train,test,test_sd,rules,mean_rank,friedman_p,holm_p,wilcoxon_p"]
        tests, accuracies = _tests(self), {k: self.accuracies(k) for k in self.labels}
        for i, name in enumerate(self.datasets):
            for label in self.labels:
                cell = self.cells.get((name, label))
                train, sd = (cell.train, cell.accuracy.test_sd) if cell else (None, None)
                figures = (train, accuracies[label][i], sd, self.rules(name, label), *tests[label])
                numbers = ("" if figure is None else float(figure) for figure in figures)
                lines.append(csv_line([name, label, *numbers]))
        return "\n".join(lines)


def _tests(table: ComparisonTable) -> dict[str, tuple[float | None, ...]]:
    """The mean rank, Friedman's p, and Holm's and Wilcoxon's p against the best-ranked label."""
    ranks = table.ranking
    if not ranks:
        return dict.fromkeys(table.labels, (None,) * 4)

    def against_best(label: str) -> float | None:
        is_tested = label != ranks.best and len(table.datasets) <= MAX_PAIRS
        return float(table.signed_ranks(ranks.best, label).p_value) if is_tested else None

    return {
        k: (ranks.mean_ranks[k], ranks.p_value, ranks.adjusted_p_values.get(k), against_best(k))
        for k in table.labels
    }


def rank_test(ranks: Ranking, title: str = "Friedman aligned ranks") -> str:
    return f"{title}: T = {ranks.statistic:.2f}, p = {ranks.p_value:.2g}"


def summary(
    ranks: Ranking | None, titles: Sequence[str], figures: Mapping[str, Sequence[object]]
) -> Grid:
    """A numbered row for each label of `figures`, with its rank and Holm's p if there are any."""
    rows: list[list[object]] = [["variant", *titles, *(["mean rank", "Holm p"] if ranks else [])]]
    for j, (label, own) in enumerate(figures.items(), 1):
        rows.append([f"({j}) {label}", *own])
        if ranks:
            p = ranks.adjusted_p_values.get(label)
            rows[-1] += [ranks.mean_ranks[label], "best" if p is None else f"{p:.2g}"]
    return rows


def by_data_set(
    names: Sequence[str], columns: Mapping[str, Sequence[Fraction | float]], style: str = ".2f"
) -> Grid:
    """A row for each data set, and then one for the means."""
    figures = [
        *zip(*columns.values(), strict=True),
        [mean(Fraction(v) for v in c) for c in columns.values()],
    ]
    rows = (
        [name, *(format(float(figure), style) for figure in row)]
        for name, row in zip([*names, "mean"], figures, strict=True)
    )
    return [["data set", *columns], *rows]


def _sections(table: ComparisonTable) -> Iterator[tuple[str, Grid]]:
    number = {label: f"({j})" for j, label in enumerate(table.labels, 1)}
    accuracies = {number[label]: table.accuracies(label) for label in table.labels}
    ranks, means = table.ranking, {k: [mean(table.accuracies(k))] for k in table.labels}
    title = rank_test(ranks) if ranks else "The tests need two data sets and two variants"
    yield title, summary(ranks, ["test"], means)
    yield "Test accuracy in percent", by_data_set(table.datasets, accuracies)
    sizes = {
        number[label]: [size or 0.0 for size in column]
        for label in table.labels
        if None not in (column := [table.rules(name, label) for name in table.datasets])
    }
    if sizes:
        yield "Rules", by_data_set(table.datasets, sizes, ".1f")
    if ranks and len(table.datasets) <= MAX_PAIRS:
        rows = [["pair", "R+", "R-", "p"]]
        for a, b in combinations(table.labels, 2):
            plus, minus, p = map(float, table.signed_ranks(a, b))
            rows.append([f"{number[a]} against {number[b]}", f"{plus:g}", f"{minus:g}", f"{p:.2g}"])
        yield "Wilcoxon's signed-rank test, two-sided and not adjusted", rows
