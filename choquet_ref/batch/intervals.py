"""Interval arithmetic on arrays, to bound a term of which nothing is known.

A term is simply called with an `Interval` for m. What is not listed here raises TypeError, and the
caller then does without bounds. An end is NaN where nothing is known.
"""

from collections.abc import Callable, Mapping
from functools import partial, reduce
from typing import Any, Final, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin


class Interval(NDArrayOperatorsMixin):
    """Arrays of least and greatest values. Of truth values: surely true, and perhaps true."""

    def __init__(self, low: Any, high: Any) -> None:
        self.low, self.high = low, high

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if method != "__call__" or options or ufunc not in _RULES:
            return NotImplemented
        return Interval(*_RULES[ufunc](*map(interval, inputs)))

    def __array_function__(self, function: Any, types: Any, args: Any, options: Any) -> Any:
        if options or len(args) != 3 or function not in (np.where, np.clip):
            return NotImplemented
        if function is np.clip:
            return np.minimum(np.maximum(args[0], args[1]), args[2])
        return Interval(*_where(*map(interval, args)))

    def __bool__(self) -> NoReturn:
        raise TypeError("an interval has no one value")

    def __array__(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("an interval has no one value")


def interval(value: Any) -> Interval:
    return value if isinstance(value, Interval) else Interval(value, value)


_Ends = tuple[Any, Any]


def _rising(ufunc: np.ufunc, *xs: Interval) -> _Ends:
    return ufunc(*(x.low for x in xs)), ufunc(*(x.high for x in xs))


def _corners(ufunc: np.ufunc, a: Interval, b: Interval) -> _Ends:
    """For a function that is monotone in each argument, in a direction that may vary."""
    a_ends, b_ends = ((x.low,) if x.low is x.high else (x.low, x.high) for x in (a, b))
    corners = [ufunc(p, q) for p in a_ends for q in b_ends]
    return reduce(np.minimum, corners), reduce(np.maximum, corners)


def _divide(a: Interval, b: Interval) -> _Ends:
    return _only_where((b.low > 0) | (b.high < 0), _corners(np.divide, a, b))


def _power(a: Interval, b: Interval) -> _Ends:
    if b.low is not b.high or np.ndim(b.low):
        return _only_where(a.low >= 0, _corners(np.power, a, b))
    low, high = _absolute(a) if b.low % 2 == 0 else (a.low, a.high)
    # ** rounds as the term's own does, and np.power may not.
    ends = low**b.low, high**b.low
    return _only_where(low >= 0, ends if b.low >= 0 else ends[::-1])


def _absolute(a: Interval) -> _Ends:
    return np.maximum(np.maximum(a.low, -a.high), 0), np.maximum(-a.low, a.high)


def _below(ufunc: np.ufunc, a: Interval, b: Interval) -> _Ends:
    """Each end is itself an interval's end, so an unknown one must leave the answer open."""
    known = ~np.isnan(a.low + a.high + b.low + b.high)
    return ufunc(a.high, b.low) & known, ufunc(a.low, b.high) | ~known


def _equal(a: Interval, b: Interval) -> _Ends:
    at_most, at_least = _below(np.less_equal, a, b), _below(np.less_equal, b, a)
    return at_most[0] & at_least[0], at_most[1] & at_least[1]


def _not(a: Interval) -> _Ends:
    return np.logical_not(_truth(a).high), np.logical_not(a.low)


def _where(condition: Interval, a: Interval, b: Interval) -> _Ends:
    surely, perhaps = _truth(condition).low, condition.high
    low = np.where(surely, a.low, np.where(perhaps, np.minimum(a.low, b.low), b.low))
    return low, np.where(surely, a.high, np.where(perhaps, np.maximum(a.high, b.high), b.high))


def _truth(a: Interval) -> Interval:
    if np.asarray(a.low).dtype != bool:
        raise TypeError("a number is used as a truth value")
    return a


def _only_where(valid: Any, ends: _Ends) -> _Ends:
    if np.all(valid):
        return ends
    return np.where(valid, ends[0], np.nan), np.where(valid, ends[1], np.nan)


_RULES: Final[Mapping[np.ufunc, Callable[..., _Ends]]] = {
    **{f: partial(_rising, f) for f in (np.add, np.minimum, np.maximum, np.positive, np.sqrt)},
    **{f: partial(_rising, f) for f in (np.cbrt, np.exp, np.expm1, np.log, np.log1p, np.tanh)},
    np.negative: lambda a: (-a.high, -a.low),
    np.subtract: lambda a, b: (a.low - b.high, a.high - b.low),
    np.multiply: partial(_corners, np.multiply),
    np.divide: _divide,
    np.power: _power,
    np.square: lambda a: _power(a, interval(2)),
    np.absolute: _absolute,
    np.less: partial(_below, np.less),
    np.less_equal: partial(_below, np.less_equal),
    np.greater: lambda a, b: _below(np.less, b, a),
    np.greater_equal: lambda a, b: _below(np.less_equal, b, a),
    np.equal: _equal,
    np.not_equal: lambda a, b: _not(Interval(*_equal(a, b))),
    np.invert: _not,
    np.bitwise_and: lambda a, b: _rising(np.bitwise_and, _truth(a), _truth(b)),
    np.bitwise_or: lambda a, b: _rising(np.bitwise_or, _truth(a), _truth(b)),
}
