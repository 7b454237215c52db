"""Tensors as arguments and results, and the shapes of batches."""

import sys

import numpy as np
import pytest

from choquet_ref import InputError
from choquet_ref.oracle import check_functions
from choquet_ref.oracle.declaring.kinds import VECTOR
from choquet_ref.oracle.declaring.precision import FLOAT_TYPES, representable
from tests.oracle.tensor_code.wrong_arrays import choquet, sorts_the_negation

FEW = {"cases": 10, "skip": ["*/law-*"], "shrink_requests": 0}


@pytest.mark.needs("torch")
@pytest.mark.parametrize("name", ["float32", "float16", "bfloat16"])
def test_a_tensor_result_is_judged_at_the_precision_of_its_type(name):
    import torch

    def integral(x, measure, factor=1):
        return torch.tensor(factor * choquet(x, measure), dtype=getattr(torch, name))

    verdict = check_functions({"choquet": integral}, **FEW)
    assert verdict, str(verdict)
    assert "narrower than its arguments" in str(verdict)
    factor = 1 + 4 * float(FLOAT_TYPES[name].roundoff) ** 0.5
    assert not check_functions({"choquet": lambda x, m: integral(x, m, factor)}, **FEW)
    assert not check_functions({"choquet": integral}, forms=["torch-float64"], **FEW)


@pytest.mark.needs("torch")
@pytest.mark.parametrize("source", ["auto", "function"])
def test_the_gradient_of_float32_code_is_judged_in_single_precision(source):
    def conforms(factor):
        def product(x, y):
            x, y = x.float(), y.float()
            return x * y + (factor - 1) * (x - x.detach()) * y

        own = {"product_tnorm": lambda x, y: (factor * y.float(), x.float())}
        gradients = "auto" if source == "auto" else own
        functions = {"product_tnorm": product}
        return check_functions(functions, forms=["torch"], gradients=gradients, **FEW).conforms

    assert conforms(1 + 2**-22)
    assert not conforms(1.01)


@pytest.mark.needs("jax")
def test_jax_is_float32_unless_x64_is_on():
    import jax

    seen = set()

    def product(x, y):
        seen.add(str(x.dtype))
        return jax.numpy.multiply(x, y)

    assert check_functions({"product_tnorm": product}, forms=["jax", "jax-bfloat16"], **FEW)
    assert seen == {"float32", "bfloat16"}
    assert check_functions({"product_tnorm": jax.numpy.multiply}, forms=["lists"], **FEW)
    with pytest.raises(InputError, match="jax_enable_x64"):
        check_functions({"product_tnorm": product}, forms=["jax-float64"])
    with jax.enable_x64():
        assert check_functions({"product_tnorm": product}, forms=["jax"], **FEW)
    assert "float64" in seen


def test_a_missing_framework_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match="the form torch needs that package"):
        check_functions({"choquet": choquet}, forms=["torch"])


@pytest.mark.parametrize("name", ["float32", "float16"])
def test_rounding_to_a_type_is_numpys(name):
    halfway = 1 + float(FLOAT_TYPES[name].roundoff) * np.arange(1, 8)
    values = [*np.random.default_rng(0).uniform(0.01, 99, 50).tolist(), *halfway.tolist()]
    assert representable(VECTOR, values, FLOAT_TYPES[name]) == np.array(values, name).tolist()


def test_batches_have_up_to_four_axes_and_thousands_of_rows_unless_the_code_takes_matrices():
    def shapes(**options):
        seen = set()

        def rows(x, measure, axis):
            seen.add((x.ndim, axis, x.size // x.shape[axis]))
            return choquet(x, measure, axis)

        only = ["*_batch/generated-*", "*_batch/large-batch-*"]
        assert check_functions({}, batched={"choquet": rows}, only=only, cases=50, **options)
        return map(set, zip(*seen, strict=True))

    ranks, axes, rows = shapes()
    assert (ranks, min(axes) < -1, max(rows) > 4096) == ({2, 3, 4}, True, True)
    ranks, axes, rows = shapes(max_axes=2)
    assert (ranks, axes, max(rows) > 4096) == ({2}, {0, 1}, True)


def test_a_result_may_be_a_view_of_an_argument():
    def reordered(values):
        if len(values) > 4:
            raise NotImplementedError
        return values[:]

    assert check_functions({"to_cardinality_order": reordered}, forms=["float64"], cases=40)


def test_a_stored_known_failure_covers_the_new_cases():
    known = ["choquet/generated-*"]
    assert not check_functions({"choquet": sorts_the_negation}, **FEW)
    assert check_functions({"choquet": sorts_the_negation}, known_failures=known, **FEW)
