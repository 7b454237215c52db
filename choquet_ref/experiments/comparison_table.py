"""What `compare` found, as text, CSV or LaTeX."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from statistics import fmean, mean

from choquet_ref._core.arithmetic import Number
from choquet_ref._core.tables import Grid, csv_line, latex_tables, text_table
from choquet_ref._core.text import printable
from choquet_ref.experiments import rank_tests
from choquet_ref.experiments.cross_validation import Evaluation
from choquet_ref.experiments.metrics import METRICS
from choquet_ref.experiments.rank_tests import MAX_PAIRS, Ranking, SignedRanks


@dataclass(frozen=True)
class ComparisonTable:
    """Figures and their tests. `str()`, `csv()` and `latex()` are what `compare` prints."""

    datasets: tuple[str, ...]
    cells: Mapping[tuple[str, str], Evaluation]  # by data set and variant
    results: Mapping[str, Mapping[str, float]]  # from elsewhere, by data set and method
    metric: str | None = "accuracy"  # None for results that do not say what they are
    lower_is_better: bool = False
    measured: Mapping[tuple[str, str], float] | None = None  # the cells under any other metric

    @property
    def labels(self) -> tuple[str, ...]:
        """The variants, and then the methods from elsewhere."""
        own = dict.fromkeys(label for _, label in self.cells)
        return (*own, *self.results.get(self.datasets[0], ()))

    def figures(self, label: str) -> tuple[Fraction, ...]:
        """What is tested: the metric on each data set, in percent, or results alone as given."""
        if not self.measured or (self.datasets[0], label) not in self.measured:
            return self.accuracies(label)
        return tuple(Fraction(self.measured[name, label]) for name in self.datasets)

    def accuracies(self, label: str) -> tuple[Fraction, ...]:
        """The mean test accuracy on each data set, in percent, or the figures from elsewhere."""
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
        merits = list(zip(*map(self._merits, self.labels), strict=True))
        return rank_tests.ranking(merits, self.labels)

    def signed_ranks(self, first: str, second: str) -> SignedRanks:
        """Wilcoxon's test of two labels. `plus` is for the data sets where the first is better."""
        return rank_tests.signed_ranks(self._merits(first), self._merits(second), float)

    def _merits(self, label: str) -> list[Fraction]:
        return [-figure if self.lower_is_better else figure for figure in self.figures(label)]

    def __str__(self) -> str:
        return "\n\n".join(text_table(*section) for section in _sections(self))

    def latex(self) -> str:
        """Tables for each part of the text. Each fits on a page, and they need no package."""
        return latex_tables(_sections(self))

    def csv(self) -> str:
        """A line for each data set and label. A label's tests stand on each of its lines."""
        is_other = self.metric in METRICS.keys() - {"accuracy"}
        test = "error" if self.lower_is_better else self.metric if is_other else "test"
        lines = [
            f"dataset,variant,train,{test},test_sd,rules,mean_rank,friedman_p,holm_p,wilcoxon_p"
        ]
        ranks, tested = self.ranking, {k: self.figures(k) for k in self.labels}
        tests = {k: _tests(self, ranks, k) for k in self.labels}
        for i, name in enumerate(self.datasets):
            for label in self.labels:
                cell = None if is_other else self.cells.get((name, label))
                train, sd = (cell.train, cell.accuracy.test_sd) if cell else (None, None)
                figures = (train, tested[label][i], sd, self.rules(name, label), *tests[label])
                numbers = ("" if figure is None else float(figure) for figure in figures)
                lines.append(csv_line([printable(name), printable(label), *numbers]))
        return "\n".join(lines)


def _tests(table: ComparisonTable, ranks: Ranking | None, label: str) -> Sequence[Number | None]:
    """The mean rank, Friedman's p, and Holm's and Wilcoxon's p against the best-ranked label."""
    if not ranks:
        return [None] * 4
    is_tested = label != ranks.best and len(table.datasets) <= MAX_PAIRS
    wilcoxon = table.signed_ranks(ranks.best, label).p_value if is_tested else None
    return ranks.mean_ranks[label], ranks.p_value, ranks.adjusted_p_values.get(label), wilcoxon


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
    texts = (
        [title, *(format(float(v), style) for v in (*own, mean(Fraction(v) for v in own)))]
        for title, own in columns.items()
    )
    return list(zip(["data set", *names, "mean"], *texts, strict=True))


def _decimals(results: Mapping[str, Mapping[str, float]]) -> int:
    """At least two, and enough to show each figure to a part in 10,000 of its row's largest."""
    sized = [(v, max(map(abs, row.values()))) for row in results.values() for v in row.values()]
    enough = (d for d in range(2, 15) if all(abs(round(v, d) - v) <= top / 1e4 for v, top in sized))
    return next(enough, 15)


def _sections(table: ComparisonTable) -> Iterator[tuple[str, Grid]]:
    number = {label: f"({j})" for j, label in enumerate(table.labels, 1)}
    figures = {number[label]: table.figures(label) for label in table.labels}
    style = ".2f" if table.cells else f".{_decimals(table.results)}f"
    means = {k: [format(float(mean(figures[number[k]])), style)] for k in table.labels}
    ranks = table.ranking
    title = rank_test(ranks) if ranks else "The tests need two data sets and two variants"
    yield title, summary(ranks, ["test"], means)
    metric = METRICS.get(table.metric or "", table.metric)
    direction = "lower" if table.lower_is_better else "higher"
    given = f"Results{f' ({metric})' if metric else ''}, where {direction} is better"
    title = f"Test {metric} in percent" if table.cells else given
    yield title, by_data_set(table.datasets, figures, style)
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
