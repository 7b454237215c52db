"""The oracle's generators as hypothesis strategies. Each gives floats, or Fractions if `exact`."""

from collections.abc import Callable
from typing import Any, Final, TypeVar

from hypothesis import strategies as st

from choquet_ref._core.checks import whole
from choquet_ref.oracle.checking.forms import held
from choquet_ref.oracle.checking.selection import operation_named
from choquet_ref.oracle.declaring import inputs
from choquet_ref.oracle.declaring.kinds import VECTOR, Kind, Record, Weights
from choquet_ref.oracle.declaring.source import Source

_Value = TypeVar("_Value")

_FINEST: Final = 999_983
# Past these, an example needs more choices than hypothesis allows it.
_MOST_ELEMENTS: Final = 7
_MOST_VALUES: Final = 200


def degrees(n: int, *, exact: bool = False) -> st.SearchStrategy[list[Any]]:
    """n numbers in [0, 1], with ties, near ties and zeros."""
    return _held(inputs.degrees, VECTOR, exact, whole("n", n, 1, _MOST_VALUES))


def reals(n: int, *, exact: bool = False) -> st.SearchStrategy[list[Any]]:
    """n numbers of any sign, tiny and huge ones too."""
    return _held(inputs.reals, VECTOR, exact, whole("n", n, 1, _MOST_VALUES))


def weights(n: int, *, exact: bool = False) -> st.SearchStrategy[list[Any]]:
    """n non-negative numbers that sum to 1: up to rounding, or exactly if `exact`."""
    return _held(inputs.weights, Weights(), exact, whole("n", n, 1, _MOST_VALUES))


def fuzzy_measures(n: int, *, exact: bool = False) -> st.SearchStrategy[list[Any]]:
    """Tables of fuzzy measures on n elements."""
    return _held(inputs.fuzzy_measure, VECTOR, exact, whole("n", n, 1, _MOST_ELEMENTS))


def signed_measures(n: int, *, exact: bool = False) -> st.SearchStrategy[list[Any]]:
    """Tables of signed measures on n elements."""
    return _held(inputs.signed_measure, VECTOR, exact, whole("n", n, 1, _MOST_ELEMENTS))


def arguments(operation: str, *, exact: bool = False) -> st.SearchStrategy[dict[str, Any]]:
    """Valid arguments of an operation, by name and in order."""
    declared = operation_named(operation)
    return _held(declared.inputs, Record(declared.arguments), exact)


def generated(generator: Callable[[Source], _Value]) -> st.SearchStrategy[_Value]:
    @st.composite
    def strategy(draw: st.DrawFn) -> _Value:
        def integer(low: int, high: int) -> int:
            # Over a wide range hypothesis favours small integers, so real numbers would be near 0.
            steps = min(high - low, _FINEST)
            return low + (high - low) * draw(st.integers(0, steps)) // max(steps, 1)

        return generator(Source(integer))

    return strategy()


def _held(draw: Callable[..., Any], kind: Kind, exact: bool, *sizes: int) -> st.SearchStrategy[Any]:
    form = "fractions" if exact else "lists"
    return generated(lambda source: held(kind, draw(source, *sizes), form))
