import pytest

from choquet_ref._core.checks import InputError
from choquet_ref.datasets import DataWarning, read_dataset

CLEAN = """\
@relation trees
@attribute size real [0.0, 5.0]
@attribute mass integer [-10, 30]
@attribute kind {elm, ash, oak}
@inputs size, mass
@outputs kind
@data
1.5, 20, ash
2.25, -3, elm
"""


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "trees.dat").write_bytes(text.encode())
        return read_dataset(tmp_path / "trees.dat", **options)

    return read


SAME = {
    "clean": CLEAN,
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "no roles": CLEAN.replace("@inputs size, mass\n@outputs kind\n", ""),
    "singular roles": CLEAN.replace("puts", "put"),
    "letter case": CLEAN.replace("@attribute", "@ATTRIBUTE")
    .replace("@data", "@Data")
    .replace("@relation", "@RELATION")
    .replace("real", "REAL")
    .replace("@outputs kind", "@OUTPUTS Kind"),
    "no spaces": CLEAN.replace(", ", ",").replace(" [", "[").replace(" {", "{"),
    "tabs": CLEAN.replace(" ", "\t"),
    "rows without commas": CLEAN.replace("1.5, 20, ash", "1.5\t20 'ash'"),
    "comments": "% About trees\n\n" + CLEAN.replace("\n", " % it's, noted\n  %\n\n"),
    "quotes": CLEAN.replace("size", "'size'").replace("ash", '"ash"'),
    "a comment against a cell": CLEAN.replace("20, ash", "20, ash%it's, noted"),
    "commas as white space": CLEAN.replace("1.5, 20, ash", ",\n1.5 20,,ash").replace(
        "size real", "size,real"
    ),
    "values without commas": CLEAN.replace("elm, ash, oak", "elm ash, oak"),
    "a row beside @data": CLEAN.replace("@data\n", "@data "),
    "sparse rows": CLEAN.replace("2.25, -3, elm", "{0 2.25, 1 -3}"),
    "a weight of one": CLEAN.replace("20, ash", "20, ash, {1}").replace("-3, elm", "-3, elm {1}"),
    "an octal escape": CLEAN.replace("20, ash", r"20, '\141sh'"),
    "a comma ends a row": CLEAN.replace("20, ash", "20, ash,"),
    "output first, and a column that is no input": """\
@relation trees
@attribute kind {elm, ash, oak}
@attribute size real [0.0, 5.0]
@attribute site string
@attribute mass integer [-10, 30]
@inputs size, mass
@outputs kind
@data
ash, 1.5, 'north, high', 20
elm, 2.25, ?, -3
""",
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_same_as_the_clean_file(read, text):
    data = read(text)
    assert (data.x.tolist(), data.labels) == ([[1.5, 20], [2.25, -3]], ("ash", "elm"))
    assert (data.attributes, data.target) == (("size", "mass"), "kind")
    assert (data.classes, data.ranges) == (("elm", "ash", "oak"), ((0, 5), (-10, 30)))


def test_quoted_names_and_escapes(read):
    data = read(r"""@relation 'a b'
@attribute 'girth (cm), 50% up' numeric
@attribute "it's" {0, 1}
@attribute class {'o\'ak', "say \"elm\"", 'a, {b}', 'it''s', d'or, 50%, 'back\\'}
@data
1, 0, 'o\'ak'
2, 1, 'say "elm"'
3, 1, "a, {b}"
4, 0, "it's"
5, 0, d'or
6, 0, 50%
7, 0, 'back\\' % note
""")
    assert (data.attributes, data.ranges) == (("girth (cm), 50% up", "it's"), (None, None))
    assert data.labels == ("o'ak", 'say "elm"', "a, {b}", "it's", "d'or", "50%", "back\\")
    assert data.classes == data.labels


@pytest.mark.parametrize("options", [{}, {"missing": ["-999"]}])
def test_missing_values(read, options):
    with pytest.warns(DataWarning, match="left out 3 of 5 rows .* line 10, 11, 12"):
        data = read(
            CLEAN + "?, 1, ash\n1, <null>, ash\n1, 1, ?\n", keep_incomplete=False, **options
        )
    assert (len(data.y), data.left_out) == (2, 3)


def test_values_outside_a_declared_range_are_pointed_out(read):
    with pytest.warns(DataWarning, match="'size' has 2 values outside its declared range, 0 to 5"):
        assert read(CLEAN + "-1, 30, ash\n6, -10, elm\n").x[2:, 0].tolist() == [-1, 6]


def test_a_declared_class_is_never_missing_and_may_be_spelt_another_way(read):
    data = read("@attribute a real\n@attribute c {NA, 1}\n@data\n1, NA\n2, 1.0\n")
    assert data.labels == ("NA", "1")


NOTED = {
    "an open range": ("[0.0, 5.0]", "(0,10]", r"line 2: '\(0,10\]' is not a range"),
    "a reversed range": ("0.0, 5.0", "5, 0", "line 2: .* is not a range"),
    "an endless range": ("0.0, 5.0", "0, inf", "line 2: .* is not a range"),
}


@pytest.mark.parametrize(("old", "new", "note"), NOTED.values(), ids=NOTED)
def test_what_weka_passes_over_after_a_type(read, old, new, note):
    with pytest.warns(DataWarning, match=note):
        data = read(CLEAN.replace(old, new))
    assert (data.ranges, data.integers) == ((None, (-10, 30)), (False, True))


def test_a_weight_is_noted_once(read):
    with pytest.warns(DataWarning, match="line 10 gives its row a weight") as notes:
        assert read(CLEAN + "1, 2, ash, {3}\n{1 4} {2}\n").x[2:].tolist() == [[1, 2], [0, 4]]
    assert len(notes) == 1


def test_other_types_are_refused_by_name_or_left_out(read):
    text = r"""@attribute bag relational
  @attribute inner relational
    @attribute f numeric
  @end inner
@end bag
@attribute day date "yyyy-MM-dd"
@attribute a real
@attribute c {x, y}
@data
"'1\n2'", 2024-01-05, 1, x
"""
    with pytest.raises(InputError, match=r"'bag' is of the type relational.*--ignore"):
        read(text)
    with pytest.raises(InputError, match="'day' is of the type date"):
        read(text, ignore=["bag"])
    assert read(text, ignore=["bag", "day"]).x.tolist() == [[1]]


def test_a_number_that_is_not_declared_is_noted_by_its_line(read):
    with pytest.warns(DataWarning, match="line 5: 'a' holds '7', but declares '0', '1'"):
        data = read("@attribute a {0,1}\n@attribute c {x,y}\n@data\n1.0,x\n7,y\n")
    assert data.x.tolist() == [[1], [7]]


@pytest.mark.parametrize("name", ["class", "kind"])
@pytest.mark.parametrize("last", ["integer", "{0,1}"])
def test_a_class_that_comes_first_is_pointed_out(read, name, last):
    text = f"@attribute {name} {{1,2}}\n@attribute b {last}\n@data\n1,0\n2,1\n"
    with pytest.warns(DataWarning, match=f"'{name}' is taken as an attribute.*'b'; --target"):
        read(text)


@pytest.mark.parametrize(
    ("mark", "options"),
    [
        ("unlabeled", {}),
        ("unlabeled", {"missing": ["unlabeled"]}),
        ("unknown", {"missing": ["Unknown"]}),
        ("unlabeled", {"keep_incomplete": True}),
        ("?", {}),
    ],
)
@pytest.mark.filterwarnings("ignore:.*counts as no class")
def test_a_declared_mark_for_no_class_is_not_a_class(read, mark, options):
    text = (
        f"@attribute a real\n@attribute c {{well, pond, {mark}}}\n@data\n1,well\n2,{mark}\n3,pond\n"
    )
    with pytest.warns(DataWarning, match="left out 1 of 3 rows .* 'c': line 5$"):
        data = read(text, **options)
    assert (data.classes, data.x.tolist()) == (("well", "pond"), [[1], [3]])


def test_unlabeled_can_be_kept_as_a_class(read):
    text = "@attribute a real\n@attribute c {well, unlabeled}\n@data\n1,well\n2,unlabeled\n"
    assert read(text, missing=["?"]).labels == ("well", "unlabeled")


REFUSED = {
    "too many cells": (CLEAN + "1, 2, 3, ash\n", "line 10 has 4 cells, but .* 3 attributes"),
    "too few cells": (CLEAN + "1, ash\n", "line 10 has 2 cells"),
    "undeclared class": (CLEAN + "1, 2, fir\n", "line 10: the class 'fir' is not one of 'elm'"),
    "text in a number": (CLEAN + "1, big, ash\n", "line 10: the column 'mass' holds 'big'"),
    "unclosed quote": (CLEAN + "1, 2, 'ash\n", "line 10: a quote is unclosed"),
    "sparse, out of order": (CLEAN + "{1 1, 0 2}\n", "line 10: a sparse row must be"),
    "sparse, too wide": (CLEAN + "{3 1}\n", "line 10: a sparse row .* from 0 to 2"),
    "two files joined": (CLEAN + CLEAN, "line 10 starts a second header"),
    "two headers": (CLEAN.partition("@inputs")[0] + CLEAN, "line 5 starts a second header"),
    "no such type": (CLEAN.replace("size real", "size interval"), r"not 'interval \[0.0, 5.0\]'$"),
    "unclosed values": (CLEAN.replace("oak}", "oak"), "line 4: the values of 'kind' need a }"),
    "no @end": (CLEAN.replace("size real", "size relational"), "line 2: .* needs its @end"),
    "no @data": (CLEAN.replace("@data\n", ""), "line 7: expected @attribute or @data"),
    "only a header": (CLEAN.partition("@data")[0], "no @data line"),
    "unknown output": (CLEAN.replace("@outputs kind", "@outputs sort"), "line 6: @outputs names"),
    "title": ("Trees\n\n" + CLEAN, "line 3 opens a KEEL or ARFF header.*--skip-lines 2"),
    "regression": (CLEAN.replace("@outputs kind", "@outputs size"), "'size', does not look like"),
    "two outputs": (CLEAN.replace("@outputs kind", "@outputs kind, mass"), "--target"),
    "unknown type": (CLEAN.replace("size real", "tree size real"), "line 2: .* needs quotes"),
}


@pytest.mark.parametrize(("text", "message"), REFUSED.values(), ids=REFUSED)
def test_refused(read, text, message):
    with pytest.raises(InputError, match=f"trees.dat: .*{message}"):
        read(text)
