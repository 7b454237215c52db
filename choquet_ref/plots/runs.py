"""What runs gave: the course of a genetic search, and the ranks of a comparison.

The ranks are drawn as in Figure 3 of Barrenechea et al. 2013.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Final

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from choquet_ref._core.checks import require, same_length, sequence
from choquet_ref.classifiers.prediction import Model
from choquet_ref.experiments.rank_tests import Results, mean_aligned_ranks, ranking
from choquet_ref.plots.canvas import LITERAL, add_legend, caption, colour, new_figure, require_few

# The dot at the end also shows a search that stopped in its first generation.
_STEPS: Final[dict[str, Any]] = {"drawstyle": "steps-post", "marker": ".", "markevery": [-1]}


def plot_convergence(model: Model) -> Figure:
    """The best individual of each generation, for a model that a genetic search made."""
    require(
        model.history.rows,
        "the model has no history: its rules were not tuned"
        if getattr(model, "learner", "chi") != "chi"
        else f"the model has no history: the method {model.method} runs no genetic search",
    )
    figure = new_figure(6.4, 4.6)
    if "threshold" in model.history.columns:
        _draw_chc(figure, model)
    else:
        _draw_binary_ga(figure, model)
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
        axes.xaxis.set_major_locator(_whole_ticks())
    figure.align_ylabels()
    return figure


def _draw_chc(figure: Figure, model: Model) -> None:
    history = model.history
    top, bottom = figure.subplots(2, sharex=True, height_ratios=[2, 1])
    evaluations = history.column("evaluations")
    if "rules" in history.columns:
        best, name = history.column("fitness"), "fitness"
        end = f"fitness {best[-1]:.2f} with {history.column('rules')[-1]:g} rules"
    else:
        best = tuple(100 * share for share in history.column("accuracy"))
        name, end = "training accuracy (%)", f"{best[-1]:.2f}%"
    top.plot(evaluations, best, color=colour(0), **_STEPS)
    top.set_ylabel(name)
    top.set_ylim(top=min(top.get_ylim()[1], 100.2))
    top.ticklabel_format(axis="y", useOffset=False)
    bottom.plot(evaluations, history.column("threshold"), color=colour(1), **_STEPS)
    bottom.set(xlabel="evaluations", ylabel="incest threshold")
    restarts = pairwise(history.column("restarts"))
    for spent, (before, after) in zip(evaluations[1:], restarts, strict=True):
        if after > before:
            top.axvline(spent, color="0.6", linestyle=":", linewidth=1, zorder=0)
    dotted = "; dotted lines are restarts" if len(top.lines) > 1 else ""
    top.set_title(f"{model.method}: {end} at the end{dotted}", fontsize="medium")


def _draw_binary_ga(figure: Figure, model: Model) -> None:
    top, bottom = figure.subplots(2, sharex=True)
    generations, distances = model.history.column("generation"), model.history.column("D")
    top.plot(generations, distances, color="0.2", **_STEPS)
    top.set_ylabel("penalised distance $D_c$")
    top.set_title(f"{model.method}: $D_c$ = {distances[-1]:.4g} at the end", fontsize="medium")
    require_few(len(model.classes), "classes")
    entries: list[tuple[Artist, object]] = []
    for k, label in enumerate(model.classes):
        if f"correct {label}" in model.history.columns:  # a class may have had no rows
            correct = model.history.column(f"correct {label}")
            (line,) = bottom.plot(generations, correct, color=colour(k), lw=1, **_STEPS)
            entries.append((line, label))
    bottom.set(xlabel="generation", ylabel="training rows right")
    bottom.yaxis.set_major_locator(_whole_ticks())
    add_legend(figure, entries)


def _whole_ticks() -> MaxNLocator:
    return MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True, min_n_ticks=1)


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
