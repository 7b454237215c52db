"""Each library's table gives the values that a list of rows does."""

import io

import pytest
from numpy.testing import assert_array_equal

from choquet_ref import dataset, fit, predict
from tests.conftest import rule_estimator

pytestmark = pytest.mark.filterwarnings("ignore::choquet_ref.DataWarning")

COLUMNS = {
    "soil": ["clay", "sand", None, "sand"],
    "slope": [1.5, None, 3.0, 4.0],
    "wind": ["east", "west", "east", "west"],
    "y": ["u", "v", "u", "v"],
}
NAMES = list(COLUMNS)[:3]
CLEAN = list(zip(*list(COLUMNS.values())[:3], strict=True))
ARFF = """@relation r
@attribute soil {clay, sand}
@attribute slope numeric
@attribute wind {east, west}
@attribute y {u, v}
@data
clay,1.5,east,u
sand,?,west,v
?,3,east,u
sand,4,west,v
"""


def records():
    table = pytest.importorskip("scipy.io.arff").loadarff(io.StringIO(ARFF))[0]
    return table, table[NAMES], table["y"]


def frame_of_bytes():
    table = pytest.importorskip("pandas").DataFrame(records()[0])
    return table, table[NAMES], table["y"]


def polars_categoricals():
    pl = pytest.importorskip("polars")
    table = pl.DataFrame(COLUMNS).with_columns(pl.col(pl.String).cast(pl.Categorical))
    return table, table[NAMES], table["y"]


def arrow():
    table = pytest.importorskip("pyarrow").table(COLUMNS)
    return table, table.select(NAMES), table["y"]


def arrow_dictionaries():
    pa = pytest.importorskip("pyarrow")
    table = pa.table({name: pa.array(cells).dictionary_encode() for name, cells in COLUMNS.items()})
    return table, table.select(NAMES), table["y"]


@pytest.mark.parametrize(
    "make", [records, frame_of_bytes, polars_categoricals, arrow, arrow_dictionaries]
)
def test_a_table_gives_its_values(make):
    table, x, y = make()
    data, clean = dataset(x, y), dataset(CLEAN, COLUMNS["y"], attributes=NAMES)
    assert data.categories == (("clay", "sand"), None, ("east", "west"))
    assert (data.attributes, data.labels) == (clean.attributes, clean.labels)
    assert_array_equal(data.x, clean.x)
    assert list(predict(fit(data, "max"), table)) == COLUMNS["y"]
    assert list(rule_estimator("max").fit(x, COLUMNS["y"]).predict(x)) == COLUMNS["y"]
