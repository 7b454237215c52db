"""Nominal attributes and gaps in files."""

import warnings

import numpy as np
import pytest
from numpy import nan

from choquet_ref import DataWarning, InputError, read_dataset

ROWS = "1,sand,TRUE,u\n2,clay,FALSE,v\n?,sand,false,u\n4,?,TRUE,v\n5,peat,TRUE,?\n"
CSV = "a,soil,wet,y\n" + ROWS
ARFF = f"""@attribute a integer
@attribute soil {{sand, loam, clay, peat}}
@attribute wet {{TRUE, FALSE}}
@attribute y {{v, u}}
@data
{ROWS}"""


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "soil").write_text(text, encoding="utf-8")
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", DataWarning)
            data = read_dataset(tmp_path / "soil", **options)
        return data, " | ".join(str(w.message) for w in caught)

    return read


def column(cells):
    return "a,y\n" + "".join(f"{cell},{'uv'[i % 2]}\n" for i, cell in enumerate(cells))


def test_csv_values_are_sorted(read):
    data, notes = read(CSV, keep_incomplete=True)
    assert data.categories == (None, ("clay", "peat", "sand"), ("FALSE", "TRUE"))
    np.testing.assert_array_equal(data.x, [[1, 2, 1], [2, 0, 0], [nan, 2, 0], [4, nan, 1]])
    assert (data.keeps_incomplete, data.left_out, data.integers) == (True, 1, ())
    assert "taken as nominal: 'soil', 'wet'" in notes
    assert "left out 1 of 5 rows for a missing value in 'y': line 6 |" in notes


def test_declared_values_keep_their_order(read):
    data, _ = read(ARFF, keep_incomplete=True)
    assert data.categories == (None, ("sand", "loam", "clay", "peat"), ("TRUE", "FALSE"))
    np.testing.assert_array_equal(data.x, [[1, 0, 0], [2, 2, 1], [nan, 0, 1], [4, nan, 0]])
    assert data.integers == (True, False, False)


@pytest.mark.parametrize("text", [CSV, ARFF], ids=["CSV", "ARFF"])
def test_incomplete_rows_can_be_left_out(read, text):
    data, notes = read(text, keep_incomplete=False)
    assert (data.labels, data.left_out, data.keeps_incomplete) == (("u", "v"), 3, False)
    assert "left out 3 of 5 rows" in notes


def test_numbers_are_nominal_only_if_named(read):
    for text in (
        column([10, 2, 10]),
        "@attribute a {2,10}\n@attribute y {u,v}\n@data\n10,u\n2,v\n10,u\n",
        "@attribute a integer [0,10]\n@attribute y {u,v}\n@data\n10,u\n2,v\n10,u\n",
    ):
        plain, named = read(text)[0], read(text, nominal=["a"])[0]
        assert (plain.categories, plain.x.tolist()) == ((), [[10], [2], [10]])
        assert (named.categories, named.x.tolist()) == ((("2", "10"),), [[1], [0], [1]])
        assert (named.ranges, named.integers) == ((None,), ())


def test_codes_that_are_equal_as_numbers_stay_apart(read):
    data, notes = read(column(["1.10", "1.1"]), nominal=[1])
    assert (data.categories, data.x.tolist()) == ((("1.1", "1.10"),), [[1], [0]])
    assert "spelt differently" in notes


NEVER_UNASKED = {
    "a bad cell": ([1, 2, "x", 1], "line 4: the column 'a' holds 'x', which is not a number"),
    "a bad first cell": (["x", 1, 2, 1], "line 2: the column 'a' holds 'x'"),
    "a late bad cell": ([1] * 300 + ["x"], "line 302: the column 'a' holds 'x'"),
    "a bad cell after gaps": ([""] * 300 + [1, "x"], "line 303: the column 'a' holds 'x'"),
    "a late number": (["x"] * 300 + [1], "line 2: .* holds 'x', but line 302 has the number '1'"),
    "percentages": (["5%", "10%"] * 3, "line 2: the column 'a' holds '5%'"),
    "ids": ([f"P{i}" for i in range(8)], "'a' looks like ids or free text, with 8 different"),
    "ids of visits": ([f"P{i // 3}" for i in range(303)], "101 different values in 303 rows"),
}


@pytest.mark.parametrize(("cells", "message"), NEVER_UNASKED.values(), ids=NEVER_UNASKED)
def test_refused_unless_named(read, cells, message):
    with pytest.raises(InputError, match=f"{message}.*--nominal"):
        read(column(cells))
    values = read(column(cells), nominal=["a"])[0].categories[0]
    assert set(values) == set(map(str, cells)) - {""}


def test_the_edges_of_the_rule_for_ids(read):
    for cells in ("pqr", "pqrsss", [f"P{i // 2}" for i in range(200)]):
        assert len(read(column(cells))[0].categories[0]) == len(set(cells))
    for text in (column("pqrs"), column("pqrss"), "site_id" + column("ppqq")[1:]):
        with pytest.raises(InputError, match="looks like ids"):
            read(text)
    with pytest.raises(InputError, match="limit of 1,000 by line 1002"):
        read(column(range(2000)), nominal=["a"])


@pytest.mark.parametrize(("late", "categories"), [("7", ()), ("clay", (("clay",),))])
def test_a_column_that_starts_with_gaps_is_judged_by_its_later_cells(read, late, categories):
    data, _ = read(column(["?"] * 300 + [late]), keep_incomplete=True)
    assert (data.categories, data.x[-1, 0]) == (categories, 0 if categories else 7)


def test_a_column_with_no_value_is_noted(read):
    assert "'a' has no value in any row" in read(column("??"), keep_incomplete=True)[1]
    with pytest.raises(InputError, match=r"every row has a missing value.*--keep-incomplete"):
        read(column("??"), keep_incomplete=False)


def test_words_that_may_be_values_or_gaps(read):
    assert "'NA' counts as no value of 'a'" in read(column(["EU", "NA", "EU"]))[1]
    assert read(column(["EU", "NA"]), missing=["?"])[0].categories == (("EU", "NA"),)
    text = "@attribute a {NA, '?', none}\n@attribute y {u}\n@data\nNA,u\n'?',u\n?,u\nnone,u\n"
    np.testing.assert_array_equal(read(text, keep_incomplete=True)[0].x[:, 0], [0, 1, nan, 2])
    data, _ = read(text, keep_incomplete=False, missing=["none"])
    assert (data.categories, data.left_out) == ((("NA", "?"),), 2)


def test_a_value_that_is_not_declared_is_refused(read):
    with pytest.raises(InputError, match="line 7: 'soil' holds 'silt', but declares 'sand'"):
        read(ARFF.replace("2,clay", "2,silt"))


def test_a_table_of_words_alone(read):
    body = "y,age 1 up,u\nn,age 2 up,v\ny,age 1 up,v\nn,age 2 up,u\n"
    assert read("vote,age,party\n" + body)[0].attributes == ("vote", "age")
    data, notes = read(body)
    assert (data.attributes, len(data.y)) == (("x1", "x2"), 4)
    assert "line 1 is taken as a row" in notes
    with pytest.raises(InputError, match="line 1 may be a header"):
        read("y,age,party\n" + body)


def test_a_marker_in_another_spelling_is_no_code(read):
    data, _ = read("code,y\n1.0,u\n-999.0,v\n2.0,v\n", nominal=["code"], missing=["-999"])
    assert data.categories == (("1.0", "2.0"),)
    assert np.isnan(data.x[:, 0]).tolist() == [False, True, False]
