"""The oracle's verdict on values and gradients."""

import pytest

from choquet_ref import tensors
from choquet_ref.oracle import check_functions
from choquet_ref.variants.integrals import INTEGRALS


def of_kind(kind):
    """The operation takes the name of a function for each of the integral's slots."""

    def integral(x, measure, *names, axis=-1):
        return tensors.named_integral(f"{kind}:{','.join(names)}")(x, measure, axis)

    return integral


INTEGRALS_BY_OPERATION = {
    "choquet": tensors.choquet,
    "signed_choquet": tensors.choquet,
    "sugeno": tensors.sugeno,
    **{f"{name}_integral": of_kind(name) for name, kind in INTEGRALS.items() if kind.slots},
}
FUNCTIONS = INTEGRALS_BY_OPERATION | {
    name: getattr(tensors, name) for name in ("mobius", "zeta", "shapley")
}


def verdict(forms, names=FUNCTIONS, wrap=lambda function: function, batches=True, **options):
    functions = {name: wrap(FUNCTIONS[name]) for name in names}
    batched = {
        name: f for name, f in functions.items() if batches and name in INTEGRALS_BY_OPERATION
    }
    gradients = "auto" if forms[0].startswith(("torch", "jax")) else None
    return check_functions(functions, batched=batched, forms=forms, gradients=gradients, **options)


def test_numpy():
    found = verdict(["float64", "float32", "lists", "uint8", "strided"], cases=10)
    assert found, found


@pytest.mark.needs("torch")
def test_torch():
    found = verdict(["torch", "torch-float32"], cases=2, skip=["*/law-*"])
    assert found, found


@pytest.mark.needs("jax")
def test_jax():
    """Only two operations, since JAX compiles anew for each shape."""
    import jax

    options = {"cases": 2, "skip": ["*/law-*"], "batches": False}
    with jax.enable_x64():
        found = verdict(["jax-float64", "jax-float32"], ["choquet", "shapley"], jax.jit, **options)
    assert found, found
