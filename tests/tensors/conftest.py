"""Each framework behind one interface, and the cases that the tests share."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pytest

from choquet_ref import tensors
from choquet_ref.variants.integrals import DISSIMILARITIES
from choquet_ref.variants.operators import FUSIONS

FUNCTIONS = [
    f"{name}:{p}" if operator.takes_p else name
    for name, operator in FUSIONS.items()
    for p in ([0] * operator.allows_zero_p + [0.001, 0.5, 1, 3, 500] if operator.takes_p else [0])
]
NAMES = [
    *("choquet", "sugeno", "cc:minimum", "cc:frank:3", "ct:hamacher:0", "cf:na2", "cf:gm"),
    *("cf1f2:gm,bpc", "cf1f2_uncapped:na2,lukasiewicz"),
    *(f"cf_bare:{function}" for function in FUNCTIONS),
    *(f"d_choquet:{name}" for name in DISSIMILARITIES),
]
KINDS = ("full", "2-additive", "lambda", "power")


def map_of(kind, n):
    """The map from free parameters, and their shape for one measure on n elements."""
    if kind == "full":
        return tensors.fuzzy_measure, (2**n - 2,)
    return {
        "2-additive": (tensors.two_additive_measure, (n, n)),
        "lambda": (tensors.lambda_measure, (n + 1,)),
        "power": (partial(tensors.power_measure, n=n), ()),
    }[kind]


def drawn(kind, n, *batch, seed=0, scale=1):
    measure_of, shape = map_of(kind, n)
    return measure_of(scale * np.random.default_rng(seed).normal(size=(*batch, *shape)))


class Framework(NamedTuple):
    array: Callable
    gradients: Callable  # of the sum of function(*arrays), with respect to each array
    vmap: Callable
    compiled: Callable


def _torch():
    import torch

    def gradients(function, *arrays):
        leaves = [array.clone().requires_grad_() for array in arrays]
        return torch.autograd.grad(function(*leaves).sum(), leaves)

    def compiled(function):
        torch.compiler.reset()
        return torch.compile(function, fullgraph=True, backend="eager")

    torch.set_num_threads(1)
    yield Framework(torch.asarray, gradients, torch.vmap, compiled)


def _jax():
    import jax

    def gradients(function, *arrays):
        each = tuple(range(len(arrays)))
        return compiled(jax.grad(lambda *a: function(*a).sum(), each))(*arrays)

    compiled = partial(jax.jit, compiler_options={"xla_backend_optimization_level": 0})
    with jax.enable_x64():
        yield Framework(jax.numpy.asarray, gradients, jax.vmap, compiled)


@pytest.fixture(params=[pytest.param(n, marks=pytest.mark.needs(n)) for n in ("torch", "jax")])
def framework(request):
    yield from {"torch": _torch, "jax": _jax}[request.param]()
