"""CSV as people save it gives the clean file's data, or a message that names the cause."""

import csv
import io
import re
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

from choquet_ref._core.checks import InputError
from choquet_ref.datasets import DataWarning, read_dataset
from choquet_ref.datasets.readers.cells import number_in

CLEAN = "size,mass,kind\n1.5,20,ash\n2.25,-3,élm\n4,1200.5,ash\n0.5,7,élm\n"
X = [[1.5, 20], [2.25, -3], [4, 1200.5], [0.5, 7]]
LABELS = ("ash", "élm", "ash", "élm")
BODY = CLEAN.partition("\n")[2]
INDEXED = "".join(f"{i},{line}\n" for i, line in zip("2031", BODY.splitlines(), strict=True))
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "trees.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", DataWarning)
            data = read_dataset(path, **options)
        return data, " | ".join(str(w.message) for w in caught)

    return read


def each_line(change, text=CLEAN):
    return "".join(change(line) + "\n" for line in text.splitlines())


def each_cell(change):
    return each_line(lambda line: ",".join(map(change, line.split(","))))


SAME = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "semicolons": CLEAN.replace(",", ";"),
    "semicolons and decimal commas": EUROPEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": EUROPEAN.replace(";", "\t"),
    "Excel's sep line": "sep=;\n" + EUROPEAN,
    "Excel's sep line, with an odd delimiter": "sep=:\n" + CLEAN.replace(",", ":"),
    "single quotes": each_cell(lambda cell: f"'{cell}'"),
    "bars": CLEAN.replace(",", "|"),
    "aligned with spaces": each_line(lambda line: " " + line.replace(",", "   ") + " "),
    "quoted decimal commas": each_cell(lambda cell: f'"{cell.replace(".", ",")}"'),
    "blank lines": "\n\n" + CLEAN.replace("\n", "\n \n"),
    "rows of empty cells": ",,\n" + CLEAN.replace("\n", "\n,,\n"),
    "padded cells": each_cell(lambda cell: f"  {cell}\u00a0 "),
    "padded quotes": each_cell(lambda cell: f' "{cell}" '),
    "a delimiter ends each line": each_line(lambda line: line + ",,"),
    "a delimiter ends each row": "size,mass,kind\n" + each_line(lambda line: line + ",", BODY),
    "thousands": CLEAN.replace("1200.5", '"1,200.5"'),
    "thousands and decimal commas": EUROPEAN.replace("1200,5", "1.200,5"),
    "other spellings": CLEAN.replace("-3", "−3").replace("20,", "+2e1,").replace("0.5,7", ".5,7."),
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_same_as_the_clean_file(read, text):
    data, notes = read(text)
    assert (data.x.tolist(), data.labels, notes) == (X, LABELS, "")
    assert (data.attributes, data.target, data.left_out) == (("size", "mass"), "kind", 0)


NOTED = {
    "title": ("Trees of 2024\n\n" + CLEAN, "line 1 is taken as a title: 'Trees of 2024'"),
    "title with a comma": ("Trees, by size\n" + CLEAN, "line 1 is taken as a title"),
    "padded titles": ("Trees,,\n,,\nSurvey,,\n" + CLEAN, "line 3 is taken as a title"),
    "no header": (BODY, "line 1 is taken as a row; if it names the columns, use --header"),
    "no header, decimal commas": (EUROPEAN.partition("\n")[2], "line 1 is taken as a row"),
    "row labels": (
        ",size,mass,kind\n" + each_line(lambda line: "7," + line, BODY),
        "column 1 has no name, and is left out",
    ),
    "pandas' index, read and written again": (
        "Unnamed: 0.1,Unnamed: 0,size,mass,kind\n" + each_line(lambda line: "7,3," + line, BODY),
        "'Unnamed: 0' is pandas' index, and is left out",
    ),
    "pandas' index and default names": (",0,1,2\n" + INDEXED, "column 1 has no name"),
    "the same, with names of rows": (
        ",0,1,2\n" + each_line(lambda line: "r" + line, INDEXED),
        "column 1 has no name",
    ),
    "the same, with a named class": (",0,1,kind\n" + INDEXED, "column 1 has no name"),
}


@pytest.mark.parametrize(("text", "note"), NOTED.values(), ids=NOTED)
def test_same_with_a_note(read, text, note):
    data, notes = read(text)
    assert (data.x.tolist(), data.labels) == (X, LABELS)
    assert note in notes


CLASS_FIRST = each_line(lambda line: ",".join(line.split(",")[i] for i in (2, 0, 1)))
SETTLED = {
    "cp1252": (CLEAN.encode("cp1252"), "line 3 is not utf-8 .*--encoding", {"encoding": "cp1252"}),
    "UTF-16": (CLEAN.encode("utf-16"), "line 1 is not utf-8 .*--encoding", {"encoding": "utf-16"}),
    "class first": (CLASS_FIRST, "'mass', does not look like.*--target", {"target": "kind"}),
    "class by number": (CLASS_FIRST, "--target", {"target": 1}),
    "free text": (
        "site," + each_line(lambda line: f"near {line[0]}m," + line).partition("m,")[2],
        "the column 'site' looks like ids or free text.*--ignore",
        {"ignore": ["site"]},
    ),
    "numbers as names": ("400,410,kind\n" + BODY, "line 1 may be a header", {"header": True}),
    "one number as a name": ("size,410,kind\n" + BODY, "--header", {"header": True}),
    "numbers as names, after an index": (
        ",400,410,kind\n" + INDEXED,
        "line 1 may be a header",
        {"header": True},
    ),
    "pandas' default names": ("0,1,2\n" + BODY, "line 1 may be a header", {"header": True}),
    "title and no header": ("Trees\n" + BODY, "line 2 has 3 .*--skip-lines", {"skip_lines": 1}),
    "wide title": ("Trees,by,size\n" + CLEAN, "line 2: .*--skip-lines", {"skip_lines": 1}),
    "odd delimiter": (CLEAN.replace(",", ":"), "--delimiter", {"delimiter": ":"}),
}


@pytest.mark.parametrize(("content", "message", "options"), SETTLED.values(), ids=SETTLED)
def test_the_message_names_the_option_that_settles_it(read, content, message, options):
    with pytest.raises(InputError, match=f"trees.csv: .*{message}"):
        read(content)
    data, _ = read(content, **options)
    assert (data.x.tolist(), data.labels) == (X, LABELS)


REFUSED = {
    "too many cells": (CLEAN + "1,2,3,ash\n", "line 6 has 4 cells, but line 1 has 3"),
    "an extra empty cell": (CLEAN + "1,5,3,\n", "line 6 has 4 cells"),
    "too few cells": (CLEAN.replace("2.25,", ""), "line 3 has 2 cells, but line 1 has 3"),
    "late short row": (CLEAN + BODY * 100 + "1,ash\n", "line 406 has 2 cells"),
    "short first row": ("1,ash\n" + BODY, "line 2 has 3 cells, but line 1 has 2"),
    "short header": ("size,mass\n" + BODY, "line 2 has 3 cells, but line 1 has 2"),
    "typo in a first row": ("1.5,2o,ash\n" + BODY, "line 1 may be a header, a row"),
    "unclosed quote": (CLEAN.replace("20,ash", '20,"ash'), "line 2: a quote is unclosed"),
    "infinity": (CLEAN.replace("-3", "-inf"), "line 3: the column 'mass' .* must be finite"),
    "overflow": (CLEAN.replace("-3", "1e999"), "line 3: .* must be finite"),
    "underscore": (CLEAN.replace("-3", "1_0"), "line 3: .*'1_0', which is not a number"),
    "mixed marks": (EUROPEAN.replace("2,25", "2.25"), "line 3: .*'2.25'.*--decimal"),
    "repeated header": (CLEAN + CLEAN, "line 6: .* the line has no numbers"),
    "repeated name": (CLEAN.replace("mass", "size"), "2 columns are named 'size'"),
    "late bad byte": ((CLEAN + BODY * 500).encode() + b"1,2,\xe9\n", "line 2006 is not utf-8"),
    "NUL": ("a,b\n1,x\n".encode("utf-16-le"), "line 1 holds a NUL.*--encoding"),
    "no class column": ("a,b\n1,0.5\n2,1.5\n", "'b', does not look like a class.*--target"),
    "id last": ("a,id\n" + "".join(f"1,{i}\n" for i in range(20)), "'id', does not look like"),
    "empty": ("", "there are no rows"),
    "only delimiters": (",,\n,,\n", "there are no rows"),
    "only a header": ("size,mass,kind\n", "no rows below the header"),
}


@pytest.mark.parametrize(("content", "message"), REFUSED.values(), ids=REFUSED)
def test_refused(read, content, message):
    with pytest.raises(InputError, match=f"trees.csv: .*{message}"):
        read(content)


@pytest.mark.parametrize(
    ("cell", "point", "comma"), [("1,234", 1234, 1.234), ("1.234", 1.234, 1234)]
)
def test_a_mark_that_may_group_thousands_needs_the_option(read, cell, point, comma):
    text = f"a;kind\n{cell};x\n5;y\n"
    with pytest.raises(InputError, match=r"line 2: .* may be .*--decimal"):
        read(text)
    assert read(text, decimal=".")[0].x[0, 0] == point
    assert read(text, decimal=",")[0].x[0, 0] == comma


@pytest.mark.parametrize("before", [0, 250])
def test_the_decimal_mark_is_settled_in_the_same_way_on_any_line(read, before):
    text = "a;kind\n" + "5;x\n" * before
    with pytest.raises(InputError, match=f"line {before + 2}: '1.234' may be 1.234 or 1234"):
        read(text + "1.234;y\n7;x\n")
    with pytest.raises(InputError, match=f"line {before + 2}: '1.234' may be"):
        read(text + "1.234;y\n7,5;x\n")
    assert read(text + "1,5;y\n7;x\n")[0].x[before, 0] == 1.5
    for mark in ".,":
        data, _ = read(f"{text}1{mark}234;y\n" + "7;x\n" * 250 + f"2{mark}5;x\n")
        assert data.x[[before, -1], 0].tolist() == [1.234, 2.5]


@pytest.mark.parametrize("before", [0, 250])
def test_single_quotes_as_openml_writes_them(read, before):
    rows = r"""1,'deep well'
2,'well, deep'
3,'o\'ak "x"'
4,"'kept'"
5,'tis
6,d'or'
"""
    labels = read('"a","y"\n' + "0,pond\n" * before + rows)[0].labels[before:]
    assert labels == ("deep well", "well, deep", 'o\'ak "x"', "'kept'", "'tis", "d'or'")


def test_a_marker_that_is_a_number_may_be_spelt_another_way(read):
    data, _ = read("a,c\n1,0\n-999.0,0\n2,-999.0\n3,1\n", missing=["-999"], keep_incomplete=False)
    assert (data.x.tolist(), data.classes) == ([[1], [3]], ("0", "1"))


def test_scores_that_are_named_as_the_class_get_a_note(read):
    data, notes = read("a,score\n" + "".join(f"1,{7 * i}\n" for i in range(30)), target="score")
    assert len(data.classes) == 30
    assert "'score', does not look like a class" in notes


@pytest.mark.parametrize("marker", ["", "?", "<null>", "NA", "n/a", "nan", "NULL", "#N/A"])
def test_incomplete_rows_are_counted_aloud(read, marker):
    data, notes = read(CLEAN + f"{marker},1,ash\n1,1,{marker}\n", keep_incomplete=False)
    assert (data.x.tolist(), data.left_out) == (X, 2)
    assert "left out 2 of 6 rows for a missing value in 'size', 'kind': line 6, 7" in notes


def test_numbers_in_free_text_do_not_choose_the_delimiter(read):
    text = 'a,note,c\n1,bed 1 2 3 4 up,x\n2,"at 1;2;3;4;5 up",y\n'
    assert read(text, ignore=["note"])[0].x.tolist() == [[1], [2]]


def test_an_incomplete_first_row_is_not_a_header(read):
    assert read("?,?,ash\n" + BODY)[0].labels == ("ash", *LABELS)


def test_the_markers_can_be_changed(read):
    text = "a,region\n1,NA\n-999,EU\n3,EU\n"
    assert "'NA' counts as no class; if it is one, use --missing" in read(text)[1]
    data, _ = read(text, keep_incomplete=False, missing=["-999"])
    assert (data.x.tolist(), data.labels) == ([[1], [3]], ("NA", "EU"))


def test_labels_keep_their_text_and_numbers_sort_by_value(read):
    data, notes = read("a,c\n1,10\n2,+1\n3,-1.0\n4,2\n5,2.0\n")
    assert data.classes == ("-1.0", "+1", "2", "2.0", "10")
    assert "'2', '2.0' are spelt differently" in notes


DOUBTS = {
    "class first": ("class,a,b\n0,1,2\n1,2,3\n", "'class' is taken as an attribute.*'b'; --target"),
    "constant last column": ("a,c,batch\n1,0,7\n2,1,7\n", "every row has the class '7'.*--target"),
    "text first, numbers last": (
        "kind,a,b\nash,1,2\nelm,2,3\n",
        "'kind' is taken as an .*--target",
    ),
    "a quantity": (
        "a,b\n" + "".join(f"1,{i // 3}\n" for i in range(90)),
        "'b' looks like a quantity",
    ),
    "a line of totals": (CLEAN + BODY * 2 + "9,9,Total\n", "only one row has the class 'Total'"),
}


@pytest.mark.parametrize(("text", "note"), DOUBTS.values(), ids=DOUBTS)
def test_a_doubtful_class_is_pointed_out(read, text, note):
    assert re.search(note, read(text)[1])


@pytest.mark.filterwarnings("error")
def test_values_whose_difference_overflows_are_read_quietly(read):
    assert read("a,c\n1e308,x\n-1e308,y\n")[1] == ""


SAVED = {
    "write.table": '"a" "b" "y"\n"1" 1 2.5 "u"\n"2" 3 NA "v"\n',
    "write.table of a subset": '"a"\t"b"\t"y"\n"17"\t1\t2.5\t"u"\n"4"\t3\tNA\t"v"\n',
    "write.table without quotes": "a b y\n1 1 2.5 u\n2 3 NA v\n",
    "write.table with named rows": "a;b;y\nFiat;1;2,5;u\nVolvo;3;NA;v\n",
    "savetxt": "# a,b,y\n1,2.5,u\n3,nan,v\n",
    "savetxt with spaces": "# made today\n# a b y\n1 2.5 u\n3 nan v\n",
    "a comment as wide as the header": "# trees, ours, new\na,b,y\n1,2.5,u\n3,,v\n",
    **{
        marker: f"a,b,y\n1,2.5,u\n3,{marker},v\n" + f"5,6,{marker}\n" * (marker != "None")
        for marker in ("<NA>", "NaT", "-nan", "None", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!")
    },
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_files_as_r_numpy_pandas_and_excel_save_them(read, text):
    data, _ = read(text)
    assert (data.attributes, data.classes) == (("a", "b"), ("u", "v"))
    assert str(data.x.tolist()) == "[[1.0, 2.5], [3.0, nan]]"


@pytest.mark.parametrize("comment", ["# trees\n", "#2024,5\n\n# by us, in May, 2024\n"])
def test_comments_above_rows_with_no_header(read, comment):
    data, notes = read(comment + BODY)
    assert (data.x.tolist(), data.labels) == (X, LABELS)
    assert "passed over as a comment: line 1" in notes


def test_two_codings_of_a_letter_give_one_class(read):
    assert read("a,y\n1,\u00e9lm\n2,e\u0301lm\n3,ash\n")[0].labels == ("élm", "élm", "ash")


def test_what_only_looks_like_a_comment_a_marker_or_a_row_label(read):
    assert read("# of cars,y\n1,u\n0,v\n")[0].attributes == ("# of cars",)
    assert read("#f00,1,u\n#f00,2,u\n#0f0,3,v\n")[0].x[:, 1].tolist() == [1, 2, 3]
    data, _ = read("pain,y\nNone,None\nMild,Flu\nNone,None\n")
    assert (data.categories, data.classes) == ((("Mild", "None"),), ("Flu", "None"))
    assert read("a,y\nNone,0\n2,1\n3,None\n")[0].labels == ("0", "1")
    with pytest.raises(InputError, match="line"):  # the class has no name
        read("a,b\n7,2,u\n3,4,v\n")


@pytest.mark.parametrize("rows", ['1.5,"1,200",u\n2,3,v', '"1,200",1.5,u\n2,3,v', '2,"1,200",u'])
def test_a_doubtful_comma_on_the_first_row_is_named_as_the_cause(read, rows):
    with pytest.raises(InputError, match=r"line 2: .*'1,200'.* may be .*1200.*--decimal"):
        read(f"a,b,y\n{rows}\n")
    assert read(f"a,b,y\n{rows}\n", decimal=".")[0].x.max() == 1200


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "sort"}, "--target names 'sort', but the columns are 'size', 'mass', 'kind'"),
        ({"encoding": "klingon"}, "klingon is not a known text encoding"),
        ({"delimiter": ";;"}, "one character"),
        ({"ignore": "size"}, "ignore must be a sequence"),
        ({"separator": ";"}, "must be one of target"),
    ],
)
def test_bad_options(read, options, message):
    with pytest.raises(InputError, match=message):
        read(CLEAN, **options)


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_every_double_is_read_exactly(value):
    assert number_in(repr(value)) == value
    assert number_in(repr(value).replace(".", ","), ",") == value


@given(
    st.lists(st.tuples(st.floats(-1e9, 1e9), st.text('xy ,;"\t\n|')), min_size=1, max_size=6),
    st.sampled_from(",;\t"),
)
def test_what_the_csv_module_writes_is_read_back(tmp_path_factory, rows, delimiter):
    rows = [(f"{value:.17e}", f"<{label}>") for value, label in rows]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("a", "kind"), *rows])
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes(text.getvalue().encode())
    data = read_dataset(path, target="kind")
    assert list(zip(data.x[:, 0], data.labels, strict=True)) == [(float(v), k) for v, k in rows]
