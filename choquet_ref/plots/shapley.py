"""What a measure says of its attributes, alone and in pairs."""

from collections.abc import Sequence
from typing import Any, Final

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import require
from choquet_ref._core.subsets import Measure, MobiusMeasure, element_count, tabulate
from choquet_ref.classifiers.hyperplane.model import HyperplaneModel
from choquet_ref.classifiers.prediction import Model
from choquet_ref.classifiers.rules.model import SPARSE_RULES, RuleModel, attribute_measure
from choquet_ref.datasets.dataset import attribute_names
from choquet_ref.fitting import MeasureFit
from choquet_ref.indices import pairwise_interactions, shapley
from choquet_ref.plots.canvas import LITERAL, caption, chosen_columns, colour, new_figure

_MOST_NUMBERED: Final = 10
"""With more attributes than this, a cell is too small for its value."""


def plot_shapley(
    model: Model | MeasureFit | Measure, attributes: Sequence[str] | None = None
) -> Figure:
    """The Shapley value of each attribute, or of those named, and the interaction of each pair.

    Args:
        model: a measure in any form, a fitted measure, `sparse_rules` or a hyperplane. The last
            shows the effects of its `importance`, which have the sign of their pull on the class.
        attributes: those to draw. For a bare measure, which has no names, a name for each element.
    """
    columns, values, interactions, title = _described(model, attributes)
    chosen = chosen_columns(columns, attributes)
    names = [caption(columns[i]) for i in chosen]
    side = min(1.2 + 0.4 * len(chosen), 4.5 + 0.07 * len(chosen))
    lettering = 0.08 * max(map(len, names))
    figure = new_figure(side + lettering + 4.8, side + lettering + 0.6)
    left, right = figure.subplots(1, 2, sharey=True, width_ratios=[2.8, side])
    _draw_values(left, np.array(values, dtype=float)[chosen])
    left.set_title(title, fontsize="medium", **LITERAL)
    _draw_interactions(right, np.array(interactions, dtype=float)[np.ix_(chosen, chosen)])
    left.set_yticks(range(len(chosen)), names, **LITERAL)
    right.set_xticks(range(len(chosen)), names, rotation=90, **LITERAL)
    return figure


def _described(model: Any, names: Any) -> tuple[Sequence[str], Any, Any, str]:
    """The names, a value for each, their interactions, and what the values are."""
    if isinstance(model, HyperplaneModel):
        found, top = model.importance, caption(str(model.classes[model.order[-1]]))
        return model.columns, found.effects, found.joint_effects, f"effect toward class {top}"
    if isinstance(model, RuleModel) and model.method == SPARSE_RULES:
        return _described(attribute_measure(model), model.attributes)
    if isinstance(model, MeasureFit):
        return _described(model.measure, model.criteria)
    require(
        not isinstance(model, RuleModel) and not hasattr(model, "get_params"),
        "only sparse_rules, a hyperplane classifier or a measure has Shapley values",
    )
    measure = model if isinstance(model, MobiusMeasure) else tabulate(model)
    n = measure.n if isinstance(measure, MobiusMeasure) else element_count(len(measure))
    names = [f"x{i + 1}" for i in range(n)] if names is None else attribute_names(names)
    require(len(names) == n, f"the measure has {n} elements, but there are {len(names)} names")
    return names, shapley(measure), pairwise_interactions(measure), "Shapley value"


def _draw_values(axes: Axes, shapley: Floats) -> None:
    bars = axes.barh(range(len(shapley)), shapley, 0.7, color=[colour(v < 0) for v in shapley])
    axes.bar_label(
        bars, [_rounded(value, shapley) for value in shapley], padding=3, fontsize="small"
    )
    axes.axvline(0, color="0.25", linewidth=0.8)
    low, high = min(shapley.min(), 0), max(shapley.max(), 0)
    room = 0.4 * (high - low) or 1.0  # for the numbers at the ends of the bars
    axes.set_xlim(low - room * (low < 0), high + room * (shapley.max() >= 0))
    axes.spines[["top", "right"]].set_visible(False)


def _draw_interactions(axes: Axes, interactions: Floats) -> None:
    count, largest = len(interactions), np.abs(interactions).max() or 1.0
    pairs = np.ma.masked_where(np.eye(count, dtype=bool), interactions)
    image = axes.imshow(
        pairs, cmap="RdBu", vmin=-largest, vmax=largest, aspect="auto", interpolation="nearest"
    )
    axes.figure.colorbar(image, ax=axes)
    axes.set_facecolor("0.75")
    axes.set_title("interaction index", fontsize="medium")
    axes.tick_params(left=False)
    for (i, j), value in np.ndenumerate(interactions):
        if i != j and count <= _MOST_NUMBERED:
            ink = "white" if abs(value) > 0.6 * largest else "black"
            text = _rounded(value, interactions)
            axes.text(j, i, text, color=ink, fontsize="small", ha="center", va="center")


def _rounded(value: float, among: Floats) -> str:
    """With enough decimals to tell small values apart, where all are small."""
    return f"{value:z.{2 if np.abs(among).max() >= 0.1 else 3}f}"
