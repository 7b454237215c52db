"""A classifier along its attributes: its regions over two of them, and its triangular labels.

The first is as Figures 3 and 5 of Fang et al. 2010.
"""

import math
from collections.abc import Sequence
from typing import Any, Final

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from choquet_ref._core.arrays import Floats, Ints
from choquet_ref._core.checks import InputError, require
from choquet_ref.classifiers.numeric_tables import commonest, each, filled
from choquet_ref.classifiers.prediction import Model, coded_class_indices, rows_for
from choquet_ref.classifiers.rules.model import SPARSE_RULES, RuleModel, condition_name, label_name
from choquet_ref.classifiers.rules.wording import peak_texts, peak_values
from choquet_ref.datasets.dataset import Dataset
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

_GRID: Final = 500
_MARKERS: Final = "o^sDvPX"
_NO_CLASS: Final = (0.82, 0.82, 0.82)
_SPREAD_STEPS: Final = (0.7548776662, 0.5698402910)  # 1/g and 1/g² for g³ = g + 1: never in step


def plot_boundary(model: Model, data: Dataset, attributes: Sequence[str] | None = None) -> Figure:
    """The model's class at each point of a plane, under the rows of `data`.

    Args:
        attributes: the two to draw; by default the first two. Any others are held at their
            median, or at their commonest value if they are nominal.
    """
    require(isinstance(data, Dataset), "data must be a Dataset: build one with dataset(x, y)")
    plane = chosen_columns(
        model.attributes, model.attributes[:2] if attributes is None else attributes
    )
    require(len(plane) == 2, f"a boundary needs two attributes, not {len(plane)}")
    x, categories = rows_for(model, data), each(model.categories, model.attributes)
    predicted = coded_class_indices(model, x)
    # A value not met in training has no place on an axis, and counts as missing.
    x = filled(x, categories, [np.nan] * len(categories))
    is_drawn = ~np.isnan(x[:, plane]).any(axis=1)
    require(is_drawn.any(), "no row has a value for both attributes")
    classes, actual = _joint_classes(model, data)
    require_few(len(classes), "classes")

    figure = new_figure(5.8, 5)
    axes = figure.subplots()
    across, up = (_axis(x[is_drawn, i], categories[i]) for i in plane)
    centre = np.array(list(map(_typical, x.T, categories)))
    cells = [
        np.rint(axis) if categories[i] else axis
        for i, axis in zip(plane, (across, up), strict=True)
    ]
    regions = _regions(model, centre, plane, *cells)
    _draw_regions(axes, regions, across, up)
    points = x[:, plane] + _spread(len(x)) * [bool(categories[i]) for i in plane]
    is_wrong = predicted != actual
    entries = _draw_rows(axes, points[is_drawn], actual[is_drawn], is_wrong[is_drawn], classes)
    for axis, i in zip((axes.xaxis, axes.yaxis), plane, strict=True):
        if values := categories[i]:
            axis.set_ticks(range(len(values)), list(map(caption, values)), **LITERAL)
    if categories[plane[0]]:
        for text in axes.get_xticklabels():
            text.set(rotation=30, ha="right", rotation_mode="anchor")
    if (regions < 0).any():
        entries.append((Patch(color=_NO_CLASS), "no rule fires"))
    add_legend(figure, entries)
    axes.set_xlabel(caption(model.attributes[plane[0]]), **LITERAL)
    axes.set_ylabel(caption(model.attributes[plane[1]]), **LITERAL)
    title = f"{model.method}: {is_wrong.sum():,} of {len(x):,} rows wrong"
    if not is_drawn.all():
        title += f"; {np.sum(~is_drawn):,} with a missing value are not drawn"
    if others := [values for i, values in enumerate(categories) if i not in plane]:
        typical = "typical values" if any(others) else "medians"
        title += f"\nregions with the other attributes at their {typical}"
    axes.set_title(title, fontsize="medium")
    return figure


def _axis(column: Floats, values: Sequence[str] | None) -> Floats:
    """The points of the grid. A nominal value has a band around its index."""
    if values is None:
        return np.linspace(*padded(column.min(), column.max(), 0.04), _GRID)
    require_few(len(values), "values of an attribute")
    return np.linspace(-0.499, len(values) - 0.501, _GRID)


def _typical(column: Floats, values: Sequence[str] | None) -> float:
    known = column[~np.isnan(column)]
    if not len(known):
        return np.nan
    return commonest(known) if values else float(np.median(known))


def _spread(rows: int) -> Floats:
    """Offsets that scatter rows evenly over a band, so that they do not hide each other."""
    return np.asarray(0.7 * (np.arange(rows)[:, None] * _SPREAD_STEPS % 1 - 0.5))


def _joint_classes(model: Model, data: Dataset) -> tuple[list[object], Ints]:
    """The model's classes and then any others, and each row's index among them."""
    # A file's labels are text, even where the model was fitted on numbers.
    known: dict[object, int] = {str(label): k for k, label in enumerate(model.classes)}
    known |= {label: k for k, label in enumerate(model.classes)}
    occurring = [data.classes[k] for k in np.unique(data.y)]
    others = [label for label in occurring if label not in known]
    known |= {label: k for k, label in enumerate(others, len(model.classes))}
    places = np.array([known.get(label, -1) for label in data.classes])
    return [*model.classes, *others], places[data.y]


def _regions(model: Model, centre: Floats, plane: list[int], across: Floats, up: Floats) -> Ints:
    def strip(heights: Floats) -> Ints:
        rows = np.tile(centre, (len(heights), len(across), 1))
        rows[..., plane[0]], rows[..., plane[1]] = across, heights[:, None]
        return coded_class_indices(model, rows.reshape(-1, len(centre))).reshape(len(heights), -1)

    return np.concatenate([strip(heights) for heights in np.array_split(up, 25)])


def _draw_regions(axes: Axes, regions: Ints, across: Floats, up: Floats) -> None:
    tints = [0.8 + 0.2 * np.array(to_rgb(colour(k))) for k in range(regions.max() + 1)]
    axes.imshow(
        np.array([*tints, _NO_CLASS])[regions],
        extent=(across[0], across[-1], up[0], up[-1]),
        origin="lower",
        aspect="auto",
        interpolation="nearest",
    )
    for k in np.unique(regions)[1:]:
        axes.contour(across, up, regions >= k, levels=[0.5], colors="0.25", linewidths=0.8)


def _draw_rows(
    axes: Axes, points: Floats, actual: Ints, wrong: Ints, classes: Sequence[object]
) -> list[tuple[Artist, object]]:
    crowded = len(points) > 1000
    size = 5 if crowded else 20
    entries: list[tuple[Artist, object]] = []
    for k, label in enumerate(classes):
        across, up = points[actual == k].T
        marker = _MARKERS[k % len(_MARKERS)]
        axes.scatter(across, up, size, colour(k), marker=marker, lw=0, rasterized=crowded)
        entries.append((Line2D([], [], color=colour(k), marker=marker, linestyle=""), label))
    # In a crowd, rings would hide the rows.
    if wrong.any() and not crowded:
        across, up = points[wrong].T
        rings = axes.scatter(across, up, 80, facecolors="none", edgecolors="black", lw=0.7)
        entries.append((rings, "wrong"))
    return entries


def plot_partitions(model: Model, attributes: Sequence[str] | None = None) -> Figure:
    """The membership functions of each attribute, or of those named.

    A grey dotted line marks where a shifted label's peak was. A nominal value is a bar.
    """
    if not isinstance(model, RuleModel):
        raise InputError("only a rule classifier has partitions")
    chosen = chosen_columns(model.attributes, attributes)
    is_sparse = model.method == SPARSE_RULES
    columns = math.ceil(math.sqrt(len(chosen) / 2))
    rows = math.ceil(len(chosen) / columns)
    figure = new_figure(3.4 * columns + 0.5, 1.6 * rows + 0.4)
    lines: dict[str, Artist] = {}
    for place, i in enumerate(chosen, 1):
        axes = figure.add_subplot(rows, columns, place)
        p = model.partitions[i]
        names = tuple(condition_name(model, i, k) for k in range(p.labels))
        axes.set(ylim=(0, 1.08), yticks=[0, 0.5, 1])
        axes.spines[["top", "right"]].set_visible(False)
        if each(model.categories, model.attributes)[i]:
            _draw_values(axes, names[: int(p.high) + 1])
        elif not is_sparse and names == tuple(label_name(k, len(names)) for k in range(len(names))):
            lines |= zip(names, _draw_labels(axes, p), strict=True)
        else:  # each label is known by its peak; evenly spaced, since skewed ones would be a blot
            even = Partition(0, p.labels - 1, p.labels) if p.peaks else p
            _draw_labels(axes, even, "0.4")
            axes.set_xticks(peak_values(even), peak_texts(p), rotation=30 * is_sparse)
        axes.set_xlabel(caption(model.attributes[i]), **LITERAL)
    figure.supylabel("membership", fontsize="medium")
    if lines:
        add_legend(figure, [(line, name) for name, line in lines.items()])
    return figure


def _draw_labels(axes: Axes, partition: Partition, tint: str | None = None) -> list[Artist]:
    low, high, labels = float(partition.low), float(partition.high), partition.labels
    require_few(labels, "labels")
    left, right = padded(low, high, 0.08)
    peaks = np.array(peak_values(partition))
    moves = np.array(partition.shifts or np.zeros(labels), dtype=float) * (peaks[1] - peaks[0])
    # A shifted triangle has its own three corners, and is flat outside the range.
    shifted = [(peaks + moves + side * (peaks[1] - low))[moves != 0] for side in (-1, 0, 1)]
    inner = np.union1d(peaks, np.clip(shifted, low, high)) if moves.any() else peaks
    corners = [left, *inner, right]
    curves = np.array([memberships(x, partition) for x in corners]).T
    axes.set_xlim(left, right)
    axes.set_xticks(np.unique([low, low + (high - low) / 2, high]))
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
    slant: Any = {"rotation": 30, "ha": "right", "fontsize": "small"} if is_crowded else {}
    axes.set_xticks(range(len(values)), list(map(caption, values)), **slant, **LITERAL)
    axes.set_xlim(-0.6, len(values) - 0.4)
