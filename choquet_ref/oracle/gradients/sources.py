"""Where the gradients of Python code come from: its framework, or a function of the user's."""

from collections.abc import Callable, Mapping
from typing import Any, Final

import numpy as np

from choquet_ref.oracle.checking.forms import framework, is_tensor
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

        found = _differentiated(total, [args[name] for name in wanted])
        return {k: g if g is None else g / _UPSTREAM for k, g in zip(wanted, found, strict=True)}

    return gradients


def _differentiated(function: Callable[..., Any], point: list[Any]) -> Any:
    """The gradient for each tensor of the point, or None where the result has no path to it."""
    if type(point[0]).__module__ != "torch":
        return framework("jax").grad(function, tuple(range(len(point))))(*point)
    torch, leaves = framework("torch"), [tensor.detach().requires_grad_() for tensor in point]
    with torch.enable_grad():
        total = function(*leaves)
    if not getattr(total, "requires_grad", False):
        return [None] * len(leaves)
    return torch.autograd.grad(total, leaves, allow_unused=True)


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
        is_listed = isinstance(found, list | tuple)
        has_arrays = is_listed and any(item is None or np.ndim(item) for item in found)
        is_of_numbers = is_listed and twin.arguments[real[0]] == kinds.REAL
        # The gradient for the one real argument may come alone.
        if found is None or (len(real) == 1 and not has_arrays and not is_of_numbers):
            found = [found]
        return dict(zip(real if len(found) == len(real) else twin.arguments, found, strict=False))

    return gradients
