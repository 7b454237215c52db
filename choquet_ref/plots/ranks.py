"""Mean aligned ranks, as in Figure 3 of Barrenechea et al. 2013."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from choquet_ref._core.checks import require, same_length, sequence
from choquet_ref.experiments.rank_tests import Results, mean_aligned_ranks, ranking
from choquet_ref.plots.canvas import LITERAL, caption, colour, new_figure, require_few


def plot_ranks(results: Results, methods: Sequence[str]) -> Figure:
    """Each method's mean aligned rank, with Holm's adjusted p-value against the best.

    Args:
        results: a row for each data set and a column for each method. Higher is better.
    """
    methods = sequence("methods", methods)
    require_few(len(methods), "methods")
    require(len(set(methods)) == len(methods), "name each method once")
    same_length(methods=methods, columns=mean_aligned_ranks(results))
    require(len(results) > 1, "ranks need at least two data sets")
    test = ranking(results, methods)
    order = sorted(methods, key=test.mean_ranks.__getitem__)
    ranks = [test.mean_ranks[method] for method in order]
    verdicts = ["", *(f"  (p = {test.adjusted_p_values[method]:.2g})" for method in order[1:])]

    figure = new_figure(7, 1.4 + 0.35 * len(order))
    axes = figure.subplots()
    bars = axes.barh(range(len(order)), ranks, color=[colour(1)] + [colour(0)] * len(order[1:]))
    notes = [f"{rank:.1f}{verdict}" for rank, verdict in zip(ranks, verdicts, strict=True)]
    axes.bar_label(bars, notes, padding=4)
    axes.set_yticks(range(len(order)), list(map(caption, order)), **LITERAL)
    axes.set(xlim=(0, 1.35 * ranks[-1]), ylim=(len(order) - 0.4, -0.6))
    axes.set_xlabel("mean aligned rank (lower is better); Holm's p against the best")
    title = f"Friedman aligned ranks on {len(results):,} data sets: p = {test.p_value:.2g}"
    axes.set_title(title, fontsize="medium")
    axes.spines[["top", "right"]].set_visible(False)
    return figure
