"""The exact answer to a request, and whether a reply is close enough (spec/tolerances.md)."""

import json
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import repeat
from operator import truediv
from typing import Any, Final

from choquet_ref._core.checks import InputError, require
from choquet_ref.oracle.declaring.kinds import Args, Json, as_doubles, decoded_fields, encoded
from choquet_ref.oracle.declaring.operation import Operation, decision_of
from choquet_ref.oracle.declaring.precision import Precision

PRINTING_UNITS: Final = 64
"""Covers rounding the result, and writing it with 15 significant digits."""

_LATEST: Final[list[tuple[Operation, Args, tuple[Args, Any]]]] = []
_FEW_NUMBERS: Final = 64  # beyond them, the rounding of a sum grows as the root of their count
_SURELY_ALLOWED: Final = PRINTING_UNITS / 2 * 2.0**-53


@dataclass(frozen=True)
class Expectation:
    result: Json  # real numbers are Fractions, and all else must match exactly
    find_tolerance: Callable[[], Json] = field(compare=False)
    acceptable: tuple[Json, ...]  # other results, where rounding may settle a tie
    judge: Callable[[Json], "Fault | None"] | None = None  # takes the place of the comparison

    @cached_property
    def tolerance(self) -> Json:
        """Of the result's shape. It is slow to find, and most replies are too near to need it."""
        return self.find_tolerance()


@dataclass(frozen=True)
class Fault:
    symptom: str  # a word or two, by which like faults are grouped
    detail: str


def reference_result(operation: Operation, args: Args) -> Json:
    found = operation.reference(**decoded_fields(operation.arguments, args))
    return encoded(operation.result, decision_of(found).answer)


def worked_out(operation: Operation, args: Args) -> tuple[Args, Any]:
    """The exact arguments, and what the reference gives. The latest is kept, since a case that was
    tried on the reference when it was drawn is the next to be judged."""
    for last_operation, last_args, last in _LATEST:
        if last_operation is operation and last_args == args:
            return last
    values = decoded_fields(operation.arguments, args)
    found = values, operation.reference(**values)
    _LATEST[:] = [(operation, args, found)]
    return found


def is_valid(operation: Operation, args: Args) -> bool:
    try:
        worked_out(operation, args)
    except InputError:
        return False
    return True


def expectation(operation: Operation, args: Args, precision: Precision) -> Expectation:
    """Raises InputError if the input is invalid, or too near a tie to be judged."""
    values, found = worked_out(operation, args)
    decision = decision_of(found)
    require(precision.roundoff < decision.unsafe_from, "rounding could change the whole result")
    result = encoded(operation.result, decision.answer)
    rivals = (rival for rival, roundoff in decision.rivals if roundoff <= precision.roundoff)
    others = (encoded(operation.result, rival) for rival in rivals)
    judge = operation.judge
    require(_is_within(result, precision.smallest.denominator), "the result overflows")

    def tolerance() -> Json:
        units = operation.bound.units(**values) if operation.bound else 0
        if not precision.is_narrow:
            roundoff = operation.roundoff(precision.roundoff, values)
            return _tolerance(result, units, replace(precision, roundoff=roundoff))
        # In 16 bits, the bounds for the worst case would let any number pass.
        share = math.sqrt(precision.roundoff * max(1, len([*numbers_in(args)]) / _FEW_NUMBERS))
        scale = max(map(abs, numbers_in([args, result])), default=0)
        return _tolerance(result, units, precision, Fraction(share * scale))

    return Expectation(
        result,
        tolerance,
        tuple(r for r in others if r != result),
        partial(judge, expected=result, precision=precision, **values) if judge else None,
    )


def discrepancy(
    expected: Json, tolerance: Json, actual: Json, path: str = "the result"
) -> Fault | None:
    """The first place where `actual` is not `expected`, or None."""
    if _is_plainly_right(expected, tolerance, actual):
        return None
    if isinstance(expected, list):
        if not isinstance(actual, list):
            return _wrong_type(path, "a list", actual)
        items = enumerate(zip(expected, _spread(tolerance, expected), actual, strict=False))
        doubtful = ((i, item) for i, item in items if not _is_plainly_right(*item))
        first = next(filter(None, (discrepancy(*it, f"{path}[{i}]") for i, it in doubtful)), None)
        if len(actual) == len(expected):
            return first
        counted = f"{path} has {len(actual)} items, not {len(expected)}"
        return Fault("wrong length", f"{counted}, and {first.detail}" if first else counted)
    if isinstance(expected, dict):
        if not isinstance(actual, dict) or not expected.keys() <= actual.keys():
            return _wrong_type(path, f"an object with {', '.join(expected)}", actual)
        each = _spread(tolerance, expected)
        faults = (discrepancy(v, each[k], actual[k], f"{path}.{k}") for k, v in expected.items())
        return next(filter(None, faults), None)
    return _scalar_discrepancy(expected, tolerance, actual, path)


def is_rounded(expected: Json, actual: Json) -> bool:
    """Whether `actual` is off by less than any tolerance for floats allows."""
    if type(expected) is Fraction:
        nearest = truediv(*expected.as_integer_ratio())
        return type(actual) is float and abs(actual - nearest) <= _SURELY_ALLOWED * abs(nearest)
    if type(actual) is not type(expected):
        return False
    if type(expected) is dict:
        return all(key in actual and is_rounded(v, actual[key]) for key, v in expected.items())
    if type(expected) is list:
        return len(actual) == len(expected) and all(map(is_rounded, expected, actual))
    return bool(actual == expected)


def is_number(value: Json) -> bool:
    return type(value) in (int, float, Fraction)


def numbers_in(value: Json) -> Iterator[Json]:
    """Every number in it, row by row."""
    if isinstance(value, list | tuple | Mapping):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from [item] if is_number(item) else numbers_in(item)
    elif is_number(value):
        yield value


def brief(value: Json, limit: int = 60) -> str:
    """`value` as JSON, cut short."""
    try:
        text = json.dumps(as_doubles(value), default=repr)
    except (OverflowError, RecursionError, ValueError):
        return "a value too large to show"
    return text if len(text) <= limit else f"{text[:limit]} ... ({len(text):,} characters)"


def _is_within(result: Json, limit: int) -> bool:
    if type(result) is Fraction:
        above, below = result.as_integer_ratio()
        return abs(above) // below < limit
    items = result.values() if type(result) is dict else result if type(result) is list else ()
    return all(map(_is_within, items, repeat(limit)))


def _is_plainly_right(expected: Json, tolerance: Json, actual: Json) -> bool:
    """The usual cases, on whole numbers: reducing Fractions would take most of a check's time."""
    if type(expected) is int:
        return type(actual) is int and actual == expected
    if type(expected) is not Fraction or type(actual) is not float or not math.isfinite(actual):
        return False
    (a, b), (c, d) = actual.as_integer_ratio(), expected.as_integer_ratio()
    e, f = tolerance.as_integer_ratio()
    return bool(abs(a * d - c * b) * f <= e * b * d)


def _scalar_discrepancy(expected: Json, tolerance: Json, actual: Json, path: str) -> Fault | None:
    if isinstance(actual, float) and not math.isfinite(actual):
        return Fault("not finite", f"{path} is {brief(actual)}, not {brief(expected)}")
    if isinstance(expected, Fraction):
        if not is_number(actual):
            return _wrong_type(path, "a number", actual)
        error = abs(Fraction(actual) - expected)
        if error <= tolerance:
            return None
        shown = float(min(error, Fraction(10**308)))
        margin = f"off by {shown:.2g}, where {float(tolerance):.2g} is allowed"
        return Fault("wrong value", f"{path} is {brief(actual)}, not {brief(expected)}: {margin}")
    if isinstance(expected, bool | str) and type(actual) is not type(expected):
        return _wrong_type(path, "true or false" if isinstance(expected, bool) else "text", actual)
    if type(expected) is int and actual is not None and not is_number(actual):
        return _wrong_type(path, "an integer", actual)
    if actual != expected:
        return Fault("wrong value", f"{path} is {brief(actual)}, not {brief(expected)}")
    return None


def _wrong_type(path: str, wanted: str, actual: Json) -> Fault:
    hint = " (which is how JavaScript writes NaN)" * (actual is None and wanted == "a number")
    return Fault("wrong type", f"{path} must be {wanted}, not {brief(actual)}{hint}")


def _tolerance(result: Json, units: Any, precision: Precision, most: Any = None) -> Json:
    if type(result) is Fraction:
        per_u, per_eta = precision.roundoff.denominator, precision.smallest.denominator
        found = _allowance(*result.as_integer_ratio(), *units.as_integer_ratio(), per_u, per_eta)
        return found if most is None else min(found, most)
    if isinstance(result, list):
        pairs = zip(result, _spread(units, result), strict=True)
        return [_tolerance(r, e, precision, most) for r, e in pairs]
    if isinstance(result, dict):
        each = _spread(units, result)
        return {key: _tolerance(r, each.get(key, 0), precision, most) for key, r in result.items()}
    return 0


@lru_cache(maxsize=256)  # a long result repeats its values, and reducing this Fraction is slow
def _allowance(a: int, b: int, c: int, d: int, per_u: int, per_eta: int) -> Fraction:
    """u·(E + 64·|result|) + η, for result = a/b, E = c/d, u = 1/per_u and η = 1/per_eta."""
    below = b * d * per_u
    return Fraction((c * b + PRINTING_UNITS * abs(a) * d) * per_eta + below, below * per_eta)


def _spread(amount: Any, container: Json) -> Any:
    """One amount for each item of `container`, where a single one may stand for all."""
    if isinstance(amount, list | tuple | Mapping):
        return amount
    if isinstance(container, dict):
        return dict.fromkeys(container, amount)
    return [amount] * len(container)
