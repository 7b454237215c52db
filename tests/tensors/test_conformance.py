"""The oracle's verdict on values and gradients. `python -m` of this file runs a whole check."""

import sys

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


def verdict(forms, **options):
    gradients = "auto" if forms[0].startswith(("torch", "jax")) else None
    return check_functions(
        FUNCTIONS, batched=INTEGRALS_BY_OPERATION, forms=forms, gradients=gradients, **options
    )
