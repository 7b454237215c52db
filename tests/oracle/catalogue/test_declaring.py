"""What a declaration takes from its function."""

import subprocess
import sys

from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.listing import operations_page


def halved(x):
    """Half of x >= 0, in
    two lines (clause 3.14).

    More, which cites clause 9.9.
    """
    return x / 2


def _never_above(f, x):
    """It is at most x."""
    return [d.at_most(f(x), x)]


FIELDS = {"arguments": {"x": d.REAL}, "result": d.REAL, "inputs": lambda source: {"x": 1}}


def test_a_function_gives_its_name_clause_summary_and_reference():
    found = d.operation_of(halved, **FIELDS)
    assert (found.name, found.clause, found.reference) == ("halved", "3.14", halved)
    assert found.summary == "Half of x ≥ 0, in two lines."


def test_what_is_declared_comes_first():
    found = d.operation_of(halved, name="half", clause="1.1", summary="Half.", **FIELDS)
    assert (found.name, found.clause, found.summary) == ("half", "1.1", "Half.")


def test_a_plain_function_is_a_law_on_the_inputs_of_its_operation():
    (law,) = d.operation_of(halved, laws=[_never_above], **FIELDS).laws
    assert (law.name, law.statement) == ("never-above", "It is at most x.")
    assert (law.arguments, law.inputs) == (FIELDS["arguments"], FIELDS["inputs"])


def test_the_catalogue_is_the_same_when_python_drops_docstrings():
    program = "import choquet_ref.oracle.listing as m; print(ascii(m.operations_page()))"
    printed = subprocess.check_output([sys.executable, "-B", "-OO", "-c", program], text=True)
    is_same = printed.strip() == ascii(operations_page())
    assert is_same


def test_a_function_names_and_describes_the_habit_that_it_has():
    def _third_for_half(x):
        """It divides by 3."""
        return x / 3

    wrong, other = d.mistake_of(_third_for_half), d.convention_of(_third_for_half)
    assert (wrong.name, wrong.description) == ("third-for-half", "it divides by 3")
    assert (wrong.is_convention, other.is_convention) == (False, True)
    assert wrong.change(d.operation_of(halved, **FIELDS)).reference(x=6) == 2
