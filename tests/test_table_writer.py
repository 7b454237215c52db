"""The one writer of tables."""

from fractions import Fraction

from choquet_ref._core.tables import aligned, csv_table, latex_table

ROWS = [("name", "kind", "n"), ("=a_b", "\x1b", 10), ("c;d", "x", Fraction(1, 3)), ("e", "", "")]


def test_text_is_aligned_after_its_escapes():
    assert aligned(ROWS, left=2) == [
        "name  kind     n",
        "=a_b  \\x1b    10",
        "c;d   x     0.33",
        "e",
    ]


def test_csv_holds_no_formula():
    assert csv_table(ROWS) == 'name,kind,n\n\'=a_b,\x1b,10\n"c;d",x,0.33\ne,,'


def test_latex_holds_no_command():
    assert r"=a\_b & \textbackslash{}x1b & 10 \\" in latex_table("T", ROWS).splitlines()
