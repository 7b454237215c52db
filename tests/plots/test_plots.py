"""What each picture holds is read back from its figure, and compared with values worked by hand."""

import io
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.colors import to_rgb

from choquet_ref._core.checks import InputError
from choquet_ref.classifiers.history import History
from choquet_ref.classifiers.hyperplane.model import HyperplaneModel
from choquet_ref.classifiers.methods import fit
from choquet_ref.classifiers.prediction import predict
from choquet_ref.datasets.dataset import dataset
from choquet_ref.plots import (
    plot_boundary,
    plot_convergence,
    plot_partitions,
    plot_ranks,
    plot_shapley,
)

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

# The projection is min(u, v / 10) − w / 2 + min(u, v / 10, w) · 0.3.
PLANE = HyperplaneModel(
    method="hyperplane",
    attributes=("u", "v", "w"),
    classes=("under", "over"),
    target="class",
    ranges=((0, 1), (0, 10), (0, 1)),
    a=(0, 0, 0),
    b=(1, 1, 1),
    subsets=((2,), (0, 1), (0, 1, 2)),
    coefficients=(-0.5, 1, 0.3),
    order=(0, 1),
    thresholds=(0.5,),
)
# The columns and classes are not in the model's order, and the last row is labelled wrongly.
POINTS = dataset(
    [[0, 0, 0], [0, 10, 1], [0.9, 1, 0.2], [0, 9, 0.1]],
    ["under", "over", "under", "over"],
    attributes=["w", "v", "u"],
)
CORNERS = dataset([[0, 0], [4, 8]], ["a", "b"])
RULES = fit(CORNERS, "max")


def texts(artists):
    return [artist.get_text() for artist in artists]


def legend(figure):
    return texts(figure.legends[0].get_texts())


def shade(axes, x, y):
    (image,) = axes.images
    left, right, bottom, top = image.get_extent()
    rows, columns, _ = image.get_array().shape
    place = int((y - bottom) / (top - bottom) * rows), int((x - left) / (right - left) * columns)
    assert image.origin == "lower"
    return tuple(image.get_array()[place])


def test_the_boundary_is_the_models_at_the_median_of_the_rest():
    figure = plot_boundary(PLANE, POINTS)
    (axes,) = figure.axes
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("u", "v")
    assert "1 of 4 rows wrong" in axes.get_title()
    assert legend(figure) == ["under", "over", "wrong"]
    under, over, rings = axes.collections[-3:]
    assert under.get_offsets().tolist() == [[0, 0], [0.2, 1]]
    assert over.get_offsets().tolist() == [[1, 10], [0.1, 9]]
    assert rings.get_offsets().tolist() == [[0.1, 9]]
    for rows, places in ((over, [(0.51, 5.1), (1, 10)]), (under, [(0.49, 9), (0.9, 4.9)])):
        tint = 0.8 + 0.2 * np.array(to_rgb(rows.get_facecolor()[0]))
        assert all(shade(axes, *place) == pytest.approx(tint) for place in places)


def test_the_attributes_are_drawn_in_the_order_given():
    (axes,) = plot_boundary(PLANE, POINTS, ["v", "u"]).axes
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("v", "u")
    assert shade(axes, 5.1, 0.51) == shade(axes, 10, 1) != shade(axes, 4.9, 1)


def test_where_no_rule_fires_is_grey():
    figure = plot_boundary(RULES, CORNERS)
    assert legend(figure) == ["a", "b", "no rule fires"]
    assert len(set(shade(figure.axes[0], 1, 7))) == 1
    assert len(set(shade(figure.axes[0], 1, 3))) == 3


def test_a_files_labels_match_numbers_and_a_new_class_is_wrong():
    model = replace(RULES, classes=(0, 1))
    figure = plot_boundary(model, dataset([[0, 0], [4, 8], [1, 1]], ["0", "1", "2"]))
    assert legend(figure)[:4] == ["0", "1", "2", "wrong"]
    assert "1 of 3 rows wrong" in figure.axes[0].get_title()


def test_partitions_are_triangles_with_flat_ends():
    figure = plot_partitions(RULES, ["x2"])
    (axes,) = figure.axes
    assert legend(figure) == ["low", "medium", "high"]
    heights = [np.interp([-0.5, 1, 4, 6, 8.5], *line.get_data()).tolist() for line in axes.lines]
    assert heights == [[1, 0.75, 0, 0, 0], [0, 0.25, 1, 0.5, 0], [0, 0, 0, 0.5, 1]]


def test_convergence_of_chc_marks_its_restarts():
    columns = ("generation", "evaluations", "threshold", "restarts", "accuracy")
    history = History(columns, ((0, 50, 15, 0, 0.5), (1, 120, 15, 1, 0.75), (2, 140, 0, 1, 0.75)))
    model = replace(RULES, method="card_ga", exponents=(1, 1), history=history)
    top, bottom = plot_convergence(model).axes
    accuracy, restart = top.lines
    assert accuracy.get_xydata().tolist() == [[50, 50], [120, 75], [140, 75]]
    assert list(restart.get_xdata()) == [120, 120]
    assert list(bottom.lines[0].get_ydata()) == [15, 15, 0]


def test_convergence_of_the_binary_ga_ends_on_the_model():
    data = dataset([[0], [1], [2], [8], [9]], list("aaabb"), classes=["a", "unused", "b"])
    model = fit(data, "hyperplane_ga", a=[0], b=[1])
    figure = plot_convergence(model)
    top, bottom = figure.axes
    assert tuple(top.lines[0].get_ydata()) == model.history.column("D")
    assert legend(figure) == ["a", "b"]
    given = predict(model, data)
    right = [given[:3].count("a"), given[3:].count("b")]
    assert [line.get_ydata()[-1] for line in bottom.lines] == right


def test_ranks_put_the_best_first():
    # The leads are (−3, 1, 2) and (−9, 4, 5), which rank (5, 4, 3) and (6, 2, 1).
    (axes,) = plot_ranks([[7, 11, 12], [1, 14, 15]], ["poor", "fair", "good"]).axes
    assert texts(axes.get_yticklabels()) == ["good", "fair", "poor"]
    assert [bar.get_width() for bar in axes.patches] == [2, 3, 5.5]
    assert axes.yaxis_inverted()
    # z = 3.5 / √3.5, so p = 0.0614, which Holm doubles.
    assert texts(axes.texts)[2] == "5.5  (p = 0.12)"


def test_shapley_values_and_interactions():
    left, right, _ = plot_shapley(PLANE, ["w", "u", "v"]).axes
    assert [bar.get_width() for bar in left.patches] == pytest.approx([-0.4, 0.6, 0.6])
    assert (texts(left.get_yticklabels())[0], left.get_title()) == ("w", "effect toward class over")
    assert texts(right.get_xticklabels()) == ["w", "u", "v"]
    # A low w favours "over", and takes something from what a high u or v gives.
    assert right.images[0].get_array().filled(0) == pytest.approx(
        np.array([[0, -0.15, -0.15], [-0.15, 0, 1.15], [-0.15, 1.15, 0]])
    )


def test_an_attribute_that_is_turned_round_is_drawn_with_its_effect():
    left, _, _ = plot_shapley(replace(PLANE, a=(1, 0, 1), b=(-1, 1, -1))).axes
    assert np.sign([bar.get_width() for bar in left.patches]).tolist() == [-1, 1, 1]


def test_awkward_names_and_a_constant_column_are_drawn():
    names = [r"$\oops$", "_under\nscore" + "x" * 200]
    data = dataset([[0, 5], [1, 5]], names, attributes=names)
    model = fit(data, "max")
    for figure in (
        plot_boundary(model, data),
        plot_partitions(model),
        plot_ranks([[1, 2], [3, 5]], names),
        plot_shapley(replace(PLANE, attributes=(*names, "w"))),
    ):
        figure.savefig(io.BytesIO(), format="svg")
    assert legend(plot_boundary(model, data))[1].startswith("_under score")


def test_a_long_legend_leaves_the_axes_their_room():
    figure = plot_partitions(fit(CORNERS, "max", labels=40), ["x1"])
    figure.draw_without_rendering()
    assert figure.axes[0].bbox.width > 2.5 * figure.dpi
    assert figure.legends[0].get_window_extent().height < figure.bbox.height


@pytest.mark.parametrize(
    ("draw", "arguments", "message"),
    [
        (plot_boundary, (PLANE, POINTS, ["u"]), "needs two attributes, not 1"),
        (plot_boundary, (PLANE, POINTS, ["u", "u"]), "each attribute once"),
        (plot_boundary, (PLANE, POINTS, ["u", "z"]), "one of u, v, w; not 'z'"),
        (plot_boundary, (PLANE, POINTS, "uv"), "must be a sequence"),
        (plot_boundary, (PLANE, CORNERS), "needs the column 'u'"),
        (plot_boundary, (PLANE, POINTS.x), "must be a Dataset"),
        (plot_boundary, (RULES, dataset([[0, 0], [1e308, 0]], ["a", "b"])), "too large"),
        (plot_partitions, (PLANE,), "only a rule classifier"),
        (plot_partitions, (fit(CORNERS, "max", labels=41),), "up to 40 labels, not 41"),
        (plot_partitions, (fit(dataset(np.eye(2, 41), [0, 1]), "max"),), "--attributes"),
        (plot_convergence, (RULES,), "max runs no genetic search"),
        (plot_shapley, (RULES,), "only sparse_rules, a hyperplane"),
        (plot_ranks, ([[1, 2]], ["a", "b"]), "two data sets"),
        (plot_ranks, ([[1, 2], [3, 4]], ["a"]), "methods has 1"),
        (plot_ranks, ([[1, 2], [3, 4]], ["a", "a"]), "each method once"),
    ],
)
def test_what_cannot_be_drawn_is_refused(draw, arguments, message):
    with pytest.raises(InputError, match=message):
        draw(*arguments)


def test_skewed_labels_are_drawn_apart_and_named_by_their_peaks():
    rows = [[10**power, tick] for power in range(4) for tick in ("x", None)] * 5
    model = fit(dataset(rows, [row[0] > 50 for row in rows], nominal=[1]))
    skewed, ticked = plot_partitions(model).axes
    assert skewed.get_xticks().tolist() == [0, 1, 2, 3]
    assert [text.get_text() for text in skewed.get_xticklabels()] == ["1", "10", "100", "1000"]
    assert [text.get_text() for text in ticked.get_xticklabels()] == ["x", "not x"]
