"""PyTorch and JAX: how each makes a tensor, and how it differentiates a function.

Each is imported here alone, and only when a form names it.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Final, NamedTuple

import numpy as np

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import InputError

Scalar = Callable[..., Any]
"""A function of some tensors that gives a tensor of one number."""


class Framework(NamedTuple):
    tensor: Callable[[Floats, str], Any]  # of an array, and the name of a type
    gradients: Callable[[Scalar, Sequence[Any]], Sequence[Any]]  # None where there is none
    has_doubles: Callable[[], bool]


def _torch() -> Framework:
    import torch

    def gradients(scalar: Scalar, point: Sequence[Any]) -> Sequence[Any]:
        leaves = [tensor.detach().requires_grad_() for tensor in point]
        with torch.enable_grad():
            total = scalar(*leaves)
        if not total.requires_grad:
            return [None] * len(leaves)
        return [*torch.autograd.grad(total, leaves, allow_unused=True)]

    return Framework(
        lambda array, dtype: torch.tensor(array, dtype=getattr(torch, dtype)),
        gradients,
        lambda: True,
    )


def _jax() -> Framework:
    import jax

    return Framework(
        lambda array, dtype: jax.device_put(array.astype(getattr(jax.numpy, dtype))),
        lambda scalar, point: jax.grad(scalar, tuple(range(len(point))))(*point),
        lambda: jax.config.jax_enable_x64,
    )


FRAMEWORKS: Final = {"torch": _torch, "jax": _jax}


@cache
def framework(name: str) -> Framework:
    try:
        return FRAMEWORKS[name]()
    except ImportError as error:
        raise InputError(f"the form {name} needs that package: {error}") from None


def framework_of(tensor: Any) -> Framework:
    return framework("torch" if type(tensor).__module__ == "torch" else "jax")


def is_tensor(value: Any) -> bool:
    """Whether it is an array of any library, or one of numpy's numbers."""
    return isinstance(value, np.generic) or hasattr(type(value), "__dlpack__")
