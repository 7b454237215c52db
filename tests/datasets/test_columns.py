"""Nominal attributes and gaps in arrays, lists and data frames, at fitting and at prediction."""

from types import SimpleNamespace

import numpy as np
import pytest
from numpy import nan
from numpy.testing import assert_array_equal

from choquet_ref import DataWarning, InputError, dataset
from choquet_ref.datasets.coding import coded_row, coded_rows, with_seen_values

pd = pytest.importorskip("pandas")
pytestmark = pytest.mark.filterwarnings("ignore:.*taken as nominal")

Y = list("uvu")
NAMES, CATEGORIES = ("a", "soil", "wet"), (None, ("clay", "sand"), ("False", "True"))
ROWS = [[1, "sand", True], [None, "clay", False], [3, None, True]]
CODED = [[1, 1, 1], [nan, 0, 0], [3, nan, 1]]
FRAME = pd.DataFrame(ROWS, columns=NAMES)
FORMS = {
    "lists": ROWS,
    "objects": np.array(ROWS, dtype=object),
    "text": np.array([["1", "sand", "True"], ["?", " clay", "False"], ["3", "", "True"]]),
    "frame": FRAME,
    "nullable types": FRAME.convert_dtypes(),
    "categoricals": FRAME.astype({"soil": "category", "wet": "category"}),
}


@pytest.mark.parametrize("x", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_cells(x):
    data = dataset(x, Y)
    assert data.categories == CATEGORIES
    assert_array_equal(data.x, CODED)
    assert_array_equal(coded_rows(x, data).x, CODED)
    with pytest.raises(InputError, match=r"x\[1, 0\] .*keep_incomplete"):
        dataset(x, Y, keep_incomplete=False)


def test_a_note_lists_the_columns_judged_nominal():
    with pytest.warns(DataWarning, match="taken as nominal: 'soil', 'wet'"):
        dataset(FRAME, Y, keep_incomplete=True)


def test_a_table_without_words_stays_a_matrix():
    frame = pd.DataFrame({"b": [True, False, True], "c": pd.Categorical([5, 2, 5])})
    with pytest.warns(DataWarning, match="categories of 'c' are read as numbers; see nominal="):
        data = dataset(frame, Y)
    assert (data.categories, data.x.tolist()) == ((), [[1, 5], [0, 2], [1, 5]])
    assert dataset(frame, Y, nominal=[0, "c"]).categories == (("False", "True"), ("2", "5"))


def test_categoricals_keep_their_declared_values_until_a_fit():
    bands = pd.cut([1, 7, 1], [0, 2, 5, 9])
    soil = pd.Categorical(["sand", "clay", "sand"], ["sand", "loam", "clay"])
    assert dataset(pd.DataFrame({"band": bands}), Y).x.tolist() == [[0], [2], [0]]
    data = dataset(pd.DataFrame({"soil": soil}), Y)
    assert (data.categories, data.x.tolist()) == ((("sand", "loam", "clay"),), [[0], [2], [0]])
    seen = with_seen_values(data)
    assert (seen.categories, seen.x.tolist()) == ((("clay", "sand"),), [[1], [0], [1]])


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([1, 2, "x", 1], r"x\[2, 0\] is 'x', which is not a number"),
        (["1", "2", "x", "1"], r"x\[2, 0\] is 'x'"),
        (["1,5", "2,5", "1,5", "2,5"], r"x\[0, 0\] is '1,5'"),
        (list("pqrs"), "looks like ids or free text"),
    ],
)
def test_refused_unless_named(cells, message):
    x = [[cell] for cell in cells]
    with pytest.raises(InputError, match=f"{message}.*nominal="):
        dataset(x, list("uvuv"))
    assert set(dataset(x, list("uvuv"), nominal=[0]).categories[0]) == set(map(str, cells))


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        (pd.DataFrame({"a": 1, "day": pd.to_datetime(["2024-01-05"] * 3)}), {}, "'day' needs a"),
        ([[1], [np.inf], [2]], {"keep_incomplete": True}, r"x\[1, 0\] must be finite"),
        ([[1], [2], [3]], {"nominal": [1]}, "indices from 0 to 0, but holds 1"),
        ([[1], [2], [3]], {"nominal": "x1"}, "nominal must be a sequence"),
        ([["p"], ["q"], ["p"]], {"ranges": [(0, 1)]}, "x1 is nominal, so its range"),
        ([["p", 1], ["q"], ["p", 2]], {}, "rectangular"),
    ],
)
def test_refused(x, options, message):
    with pytest.raises(InputError, match=message):
        dataset(x, Y, **options)


def test_pandas_index_is_left_out():
    with pytest.warns(DataWarning, match="'Unnamed: 0' is pandas' index"):
        data = dataset(pd.DataFrame({"Unnamed: 0": [2, 0, 1], "a": [1, 2, 3]}), Y)
    assert (data.attributes, data.x.tolist()) == (("a",), [[1], [2], [3]])


def test_doubtful_labels_are_noted():
    with pytest.warns(DataWarning, match="30 classes in 30 rows"):
        dataset(np.ones((30, 1)), range(30))


def test_a_row_with_no_class_is_left_out_unless_that_class_is_listed():
    with pytest.warns(DataWarning, match=r"left out 2 rows whose class is '', '\?'"):
        data = dataset([[1], [2], [3], [4]], ["u", "?", "v", ""])
    assert (data.x.tolist(), data.classes, data.left_out) == ([[1], [3]], ("u", "v"), 2)
    assert dataset([[1], [2]], ["u", "?"], classes=["u", "?"]).labels == ("u", "?")


def terms(attributes, categories):
    return SimpleNamespace(attributes=attributes, categories=categories, missing=(), id_columns=())


def test_rows_are_coded_by_name_and_value_under_other_categories():
    categories = (("TRUE",), ("peat", "sand"), None)
    data = dataset(FRAME, Y, keep_incomplete=True)
    for x in (FRAME, data):
        coded = coded_rows(x, terms(NAMES[::-1], categories))
        assert_array_equal(coded.x, [[0, 1, 1], [-1, -1, nan], [0, nan, 3]])
        assert coded.unseen == {"wet": ("False",), "soil": ("clay",)}
    for row in (FRAME.iloc[0], dict(FRAME.iloc[0]), [True, "sand", 1]):
        assert coded_row(row, terms(NAMES[::-1], categories)).x.tolist() == [[0, 1, 1]]


def test_a_number_in_a_nominal_column_is_a_value_and_not_an_index():
    coded = coded_rows(np.array([[10.0], [1.0], [2.0]]), terms(["a"], (("2", "10.0"),)))
    assert (coded.x.tolist(), coded.unseen) == ([[1], [-1], [0]], {"a": ("1",)})
