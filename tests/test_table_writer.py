"""The one writer of tables."""

from fractions import Fraction

import pytest

from choquet_ref._core.tables import aligned, csv_table, latex_tables

ROWS = [("name", "kind", "n"), ("=a_b", "\x1b", 10), ("c;d", "x", Fraction(1, 3)), ("e", "", "")]


def test_text_is_aligned_after_its_escapes():
    assert aligned(ROWS, left=2) == [
        "name  kind     n",
        "=a_b  \\x1b    10",
        "c;d   x     0.33",
        "e",
    ]


def test_csv_holds_no_formula():
    assert csv_table(ROWS) == 'name,kind,n\n\'=a_b,\\x1b,10\n"c;d",x,0.33\ne,,'


def test_latex_holds_no_command():
    assert r"=a\_b & \textbackslash{}x1b & 10 \\" in latex_tables([("T", ROWS)]).splitlines()


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("λ-Ω", r"$\lambda$-$\Omega$"),
        ("c--d ''e", "c-{}-d '{}'e"),
        ("Erdős", r"Erd\H{o}s"),
        ("水", r"\textless{}U+6C34\textgreater{}"),
    ],
)
def test_latex_spells_what_its_fonts_lack(name, written):
    assert f"\n{written} & 1 " in latex_tables([("T", [["name", "n"], [name, 1]])])


def test_a_large_table_is_split_and_loses_no_cell():
    rows = [[f"{i}:{j}" for j in range(13)] for i in range(61)]
    tables = latex_tables([("T", rows)]).split("\n\n")
    parts = [[line[:-3].split(" & ") for line in t.splitlines() if "&" in line] for t in tables]
    assert max(len(part) for part in parts) <= 40
    assert max(len(part[0]) for part in parts) <= 8
    placed = {
        (r[0], part[0][j], r[j]) for part in parts for r in part[1:] for j in range(1, len(r))
    }
    assert placed == {(row[0], rows[0][j], row[j]) for row in rows[1:] for j in range(1, 13)}
