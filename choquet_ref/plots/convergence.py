"""The course of a genetic search."""

from itertools import pairwise
from typing import Any, Final

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from choquet_ref._core.checks import require
from choquet_ref.classifiers.prediction import Model
from choquet_ref.plots.canvas import add_legend, colour, new_figure, require_few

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
