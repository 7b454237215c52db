"""The oracle's laws, one at a time, over any function."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, Final
from unittest import SkipTest

from hypothesis import strategies as st

from choquet_ref._core.checks import require
from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.checking.attempt import attempt
from choquet_ref.oracle.checking.cases import Case
from choquet_ref.oracle.checking.functions import Functions
from choquet_ref.oracle.checking.selection import unknown
from choquet_ref.oracle.declaring.kinds import Args, decoded_fields
from choquet_ref.oracle.declaring.operation import Law, Operation
from choquet_ref.oracle.declaring.precision import DOUBLE_PRECISION, EXACT_PRECISION
from choquet_ref.oracle.reports.text import outcome_text
from choquet_ref.testing.strategies import generated

_DECLARED: Final = {
    f"{op.name}/{law.name}": (op, law) for op in OPERATIONS.values() for law in op.laws
}

LAWS: Final[Mapping[str, str]] = MappingProxyType(
    {name: law.statement for name, (_, law) in _DECLARED.items()}
)
"""The statement of each law, by a name such as "choquet/monotone"."""


def law_arguments(law: str) -> st.SearchStrategy[Args]:
    """What `assert_law` needs to try the law once."""
    return generated(_declared(law)[1].inputs)


def assert_law(law: str, function: Callable[..., Any], args: Args, *, exact: bool = False) -> None:
    """Raise AssertionError, showing each call, if `function` breaks the law at `args`.

    The function gets float64 arrays. If `exact`, it gets lists of Fractions and may not round.
    If it raises NotImplementedError, the test is skipped.
    """
    __tracebackhide__ = True
    operation, declared = _declared(law)
    decoded_fields(declared.arguments, args)
    precision, form = (EXACT_PRECISION, "fractions") if exact else (DOUBLE_PRECISION, "float64")
    case = Case(law, operation, args, precision, form, declared, declared.statement)
    outcome = attempt(case, Functions({operation.name: function}))
    if outcome.fault:
        raise AssertionError(outcome_text(outcome))
    if outcome.status == "unsupported":
        raise SkipTest(f"{law} is not checked, since the function does not support this input")


def _declared(law: str) -> tuple[Operation, Law]:
    require(isinstance(law, str), 'law must be a name from LAWS, such as "choquet/monotone"')
    if law not in _DECLARED:
        raise unknown("law", law, _DECLARED)
    return _DECLARED[law]
