"""Where the gradients of Python code come from: its framework, or a function of the user's."""

from collections.abc import Callable, Mapping
from typing import Any, Final

import numpy as np

from choquet_ref.oracle.checking.frameworks import framework_of, is_tensor
from choquet_ref.oracle.declaring import kinds
from choquet_ref.oracle.declaring.operation import Operation
from choquet_ref.oracle.gradients.twins import real_arguments

_UPSTREAM: Final = -2  # a backward pass that ignores the gradient from above is right for 1 alone


def by_framework(function: Callable[..., Any], twin: Operation) -> Callable[..., Any]:
    """The function of the gradient operation `twin`, from that of the value."""
    assert isinstance(twin.result, kinds.Record)
    wanted = list(twin.result.fields)
    given = [name for name in twin.arguments if name != "shape"]  # a batch has it as its own shape

    def gradients(*values: Any) -> Any:
        args = dict(zip(given, values, strict=True))
        weights = args.pop("cotangent", None)

        def total(*point: Any) -> Any:
            result = function(*(args | dict(zip(wanted, point, strict=True))).values())
            return _UPSTREAM * _weighted_sum(result, weights)

        found = framework_of(args[wanted[0]]).gradients(total, [args[name] for name in wanted])
        return {k: g if g is None else g / _UPSTREAM for k, g in zip(wanted, found, strict=True)}

    return gradients


def _weighted_sum(result: Any, weights: Any) -> Any:
    if is_tensor(result):
        return (result if weights is None else result.reshape(-1) * weights).sum()
    if weights is None:
        return result
    parts = weights.reshape(len(result), -1)
    return sum(_weighted_sum(item, part) for item, part in zip(result, parts, strict=True))


def by_function(function: Callable[..., Any], twin: Operation) -> Callable[..., Any]:
    """The function of `twin`, from one that gives a gradient or None for each argument in turn."""
    assert twin.gradient_of
    real = list(real_arguments(twin.gradient_of))

    def gradients(*values: Any) -> Any:
        found = function(*values)
        if isinstance(found, Mapping):
            return dict(found)
        # The gradient for the one real argument may come alone.
        if len(real) == 1 and not _is_one_for_each(found, twin.arguments[real[0]]):
            found = [found]
        found = [] if found is None else list(found)
        return dict(zip(real if len(found) == len(real) else twin.arguments, found, strict=False))

    return gradients


def _is_one_for_each(found: Any, kind: kinds.Kind) -> bool:
    if not isinstance(found, list | tuple):
        return False
    return kind == kinds.REAL or any(item is None or np.ndim(item) for item in found)
