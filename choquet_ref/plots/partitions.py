"""The triangular labels of a rule classifier."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from choquet_ref._core.checks import InputError
from choquet_ref.classifiers.prediction import Model
from choquet_ref.classifiers.rules.model import RuleModel, label_name, label_names
from choquet_ref.partitions import Partition, memberships
from choquet_ref.plots.canvas import (
    LITERAL,
    add_legend,
    caption,
    chosen_columns,
    colour,
    new_figure,
    padded,
    require_few,
)


def plot_partitions(model: Model, attributes: Sequence[str] | None = None) -> Figure:
    """The membership functions of each attribute, or of those named.

    A grey dotted line marks where a shifted label's peak was. A nominal value is a bar.
    """
    if not isinstance(model, RuleModel):
        raise InputError("only a rule classifier has partitions")
    chosen = chosen_columns(model.attributes, attributes)
    columns = math.ceil(math.sqrt(len(chosen) / 2))
    rows = math.ceil(len(chosen) / columns)
    figure = new_figure(3.4 * columns + 0.5, 1.6 * rows + 0.4)
    lines: dict[str, Artist] = {}
    for place, i in enumerate(chosen, 1):
        axes = figure.add_subplot(rows, columns, place)
        names, values = label_names(model, i), model.categories[i] if model.categories else None
        axes.set(ylim=(0, 1.08), yticks=[0, 0.5, 1])
        axes.spines[["top", "right"]].set_visible(False)
        if values is not None:
            _draw_values(axes, values)
        elif names == tuple(label_name(k, len(names)) for k in range(len(names))):
            lines |= zip(names, _draw_labels(axes, model.partitions[i]), strict=True)
        else:  # each label is named for the whole number at its peak
            _draw_labels(axes, model.partitions[i], "0.4")
            axes.set_xticks(float(model.partitions[i].low) + np.arange(len(names)))
        axes.set_xlabel(caption(model.attributes[i]), **LITERAL)
    figure.supylabel("membership", fontsize="medium")
    if lines:
        add_legend(figure, [(line, name) for name, line in lines.items()])
    return figure


def _draw_labels(axes: Axes, partition: Partition, tint: str | None = None) -> list[Artist]:
    low, high, labels = float(partition.low), float(partition.high), partition.labels
    require_few(labels, "labels")
    left, right = padded(low, high, 0.08)
    peaks = np.linspace(low, high, labels)
    moves = np.array(partition.shifts or np.zeros(labels), dtype=float) * (peaks[1] - peaks[0])
    # A shifted triangle has its own three corners, and is flat outside the range.
    shifted = [(peaks + moves + side * (peaks[1] - low))[moves != 0] for side in (-1, 0, 1)]
    inner = np.union1d(peaks, np.clip(shifted, low, high)) if moves.any() else peaks
    corners = [left, *inner, right]
    curves = np.array([memberships(x, partition) for x in corners]).T
    axes.set_xlim(left, right)
    axes.set_xticks(np.unique([low, low + (high - low) / 2, high]))
    if moves.any():
        axes.vlines(peaks[moves != 0], 0, 1, color="0.6", linestyle=":", linewidth=1, zorder=0)
    lines: list[Artist] = []
    for k, curve in enumerate(curves):
        lines += axes.plot(corners, curve, color=tint or colour(k))
        axes.fill_between(corners, curve, color=tint or colour(k), alpha=0.1, lw=0)
    return lines


def _draw_values(axes: Axes, values: Sequence[str]) -> None:
    require_few(len(values), "values")
    axes.bar(range(len(values)), 1, width=0.3, color="0.6")
    is_crowded = len(values) * max(map(len, values)) > 36
    slant: dict[str, Any] = (
        {"rotation": 30, "ha": "right", "fontsize": "small"} if is_crowded else {}
    )
    axes.set_xticks(range(len(values)), list(map(caption, values)), **slant, **LITERAL)
    axes.set_xlim(-0.6, len(values) - 0.4)
