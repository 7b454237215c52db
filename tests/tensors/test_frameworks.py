"""Gradients, devices and the frameworks' transformations."""

import subprocess
import sys

import numpy as np
import pytest

from choquet_ref import InputError, batch, tensors
from tests.tensors.conftest import KINDS, map_of
from tests.tensors.test_measures import extremes

SOME = [tensors.named_integral(name) for name in ("choquet", "sugeno", "cf1f2:gm,bpc")]


def everything(kind, n):
    """A function of x and the free parameters that goes through each public function."""
    measure_of, shape = map_of(kind, n)

    def function(x, raw):
        m = measure_of(raw)
        total = (tensors.shapley(m) * x).sum(-1) + tensors.zeta(tensors.mobius(m) ** 2).sum(-1)
        return total + sum(integral(x, m) for integral in SOME)

    return function, shape


def slopes(function, values):
    """Central differences."""
    steps = 1e-6 * np.eye(values.size).reshape(-1, *values.shape)
    found = [(function(values + step) - function(values - step)).sum() / 2e-6 for step in steps]
    return np.reshape(found, values.shape)


@pytest.mark.parametrize("kind", KINDS)
def test_gradients_vmap_and_compiling_agree_with_numpy(framework, kind):
    function, shape = everything(kind, 3)
    rng = np.random.default_rng(0)
    x, raw = rng.random((2, 1, 3)), rng.normal(size=(2, *shape))
    raw[0] *= 1e-5 if kind == "lambda" else 1  # λ near 0 has a formula of its own
    arrays = framework.array(x), framework.array(raw)

    by_x, by_raw = framework.gradients(function, *arrays)
    np.testing.assert_allclose(by_x, slopes(lambda x: function(x, raw), x), atol=1e-7)
    np.testing.assert_allclose(by_raw, slopes(lambda raw: function(x, raw), raw), atol=1e-7)

    mapped = framework.compiled(framework.vmap(function))(*arrays)
    assert (type(mapped), mapped.dtype) == (type(arrays[0]), arrays[0].dtype)
    np.testing.assert_allclose(mapped[:, 0], function(x[:, 0], raw), atol=1e-12)


@pytest.mark.parametrize("kind", KINDS)
def test_gradients_are_finite_at_extreme_parameters(framework, kind):
    function, shape = everything(kind, 3)
    x = np.random.default_rng(0).integers(0, 4, (200, 3)).astype(np.float32) / 3
    for found in framework.gradients(function, *map(framework.array, (x, extremes(shape, "f4")))):
        assert np.asarray(found).dtype == np.float32
        assert np.isfinite(np.asarray(found)).all()


def test_gradients_are_finite_at_ties_ends_and_tiny_values(framework):
    degrees = np.array([0, 1e-44, 1e-37, 1e-20, 1e-7, 0.5, 1 - 1e-7, 1], np.float32)
    a, b, c = (grid.ravel() for grid in np.meshgrid(degrees, degrees, degrees))
    x, m = np.stack([a, b], axis=-1), np.stack([0 * c, c, c, 0 * c + 1], axis=-1)
    names = ("ct:hamacher:0", "cc:frank:500", "ct:yager:0.001", "ct:dombi:0.001", "ct:dombi:500")
    integrals = list(map(tensors.named_integral, (*names, "cf:gm", "d_choquet:root")))

    def total(x, m):
        return sum(integral(x, m) for integral in integrals)

    for found in framework.gradients(total, framework.array(x), framework.array(m)):
        assert np.isfinite(np.asarray(found)).all()


def test_numpy_and_lists_join_the_other_argument(framework):
    m, x = [0, 0.25, 0.5, 1], np.array([0.25, 0.75], np.float32)
    (by_m,) = framework.gradients(lambda m: tensors.choquet(x, m), framework.array(np.array(m)))
    assert by_m.tolist() == [0, 0, 0.5, 0.25]
    for measure in (m, np.array(m), framework.array(np.array(m))):
        found = tensors.choquet(framework.array(x), measure)
        assert (float(found), found.dtype) == (0.5, framework.array(x).dtype)


@pytest.mark.needs("torch", "jax")
def test_two_frameworks_do_not_mix():
    import jax
    import torch

    with pytest.raises(InputError, match="two libraries"):
        tensors.choquet(torch.ones(1), jax.numpy.ones(2))


@pytest.mark.needs("torch")
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", ["float16", "bfloat16", "float32", "float64"])
def test_device_and_type_are_kept(kind, name):
    import torch

    function, shape = everything(kind, 3)
    like = {"device": "meta", "dtype": getattr(torch, name)}
    found = function(torch.empty(5, 1, 3, **like), torch.empty(2, *shape, **like))
    assert (found.device.type, found.dtype, found.shape) == ("meta", like["dtype"], (5, 2))
    assert tensors.choquet(torch.empty(5, 1, **like), [0, 1]).device.type == "meta"


@pytest.mark.needs("torch")
@pytest.mark.parametrize("rows", [(4096, 1), (4096, 4)])
def test_no_array_of_either_pass_grows_with_rows_times_sets(rows):
    import torch
    from torch.utils._python_dispatch import TorchDispatchMode

    sizes = []

    class Watching(TorchDispatchMode):
        def __torch_dispatch__(self, operation, types, arguments, options=None):
            result = operation(*arguments, **options or {})
            sizes.append(result.numel() if torch.is_tensor(result) else 0)
            return result

    x, raw = torch.rand(*rows, 10, requires_grad=True), torch.zeros(4, 1022, requires_grad=True)
    with Watching():
        total = sum(integral(x, tensors.fuzzy_measure(raw)).sum() for integral in SOME)
        forward = len(sizes)
        total.backward()
    assert max(sizes[:forward]) == max(sizes[forward:]) == 4096 * 4 * 10


@pytest.mark.needs("torch")
def test_gradient_descent_recovers_random_measures():
    """Eight measures at once. Adam treats each parameter alone, so they do not help each other."""
    import torch

    truths = np.stack([batch.random_measure(4, seed) for seed in range(8)])
    x = np.random.default_rng(0).random((256, 4))
    y = torch.asarray(np.stack([batch.choquet(x, m) for m in truths], axis=-1))
    raw = torch.zeros(8, 14, dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.Adam([raw], lr=0.05)
    for _ in range(500):
        optimiser.zero_grad()
        (tensors.choquet(x[:, None], tensors.fuzzy_measure(raw)) - y).square().sum().backward()
        optimiser.step()
    assert np.abs(tensors.fuzzy_measure(raw.detach()).numpy() - truths).max() < 0.02


@pytest.mark.needs("jax")
def test_rows_may_be_spread_over_devices():
    """JAX fixes its devices when it starts, so this takes a process of its own."""
    code = """
import jax, numpy as np
from choquet_ref import tensors
jax.config.update("jax_num_cpu_devices", 2)
mesh = jax.sharding.Mesh(np.array(jax.devices("cpu")), ("rows",))
x = jax.device_put(np.ones((4, 2)), jax.NamedSharding(mesh, jax.P("rows", None)))
found = tensors.choquet(x, [0, 0.25, 0.5, 1])
assert (found.tolist(), len(found.devices())) == ([1] * 4, 2)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
