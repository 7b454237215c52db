"""Right tensor code raises no alarm, however its framework splits a tie."""

from contextlib import nullcontext
from functools import partial
from inspect import signature

import pytest

from choquet_ref.oracle import check_functions
from tests.oracle.tensor_code import SEEDS, right

TYPES = ("float64", "float32", "float16", "bfloat16")
each_seed = pytest.mark.parametrize("seed", SEEDS)
each_style = pytest.mark.parametrize("style", right.CHOQUET_STYLES, ids=lambda f: f.__name__)


def assert_conforms(functions, **options):
    verdict = check_functions(functions, gradients="auto", **options)
    assert verdict, str(verdict)
    return {op["operation"]: op["counts"]["passed"] for op in verdict.report["operations"]}


@pytest.mark.needs("torch")
@each_seed
@each_style
def test_the_integral_in_torch(style, seed):
    integral, forms = partial(style, right.library("torch")), [f"torch-{name}" for name in TYPES]
    passed = assert_conforms({"choquet": integral}, forms=forms, cases=15, seed=seed)
    assert passed["choquet_gradient"] > 70
    passed = assert_conforms({}, batched={"choquet": integral}, forms=["torch"], cases=5, seed=seed)
    assert passed.keys() == {"choquet_rows", "choquet_batch", "choquet_batch_gradient"}


@pytest.mark.needs("jax")
@each_seed
@each_style
@pytest.mark.parametrize("bits", [32, 64])
def test_the_integral_in_jax(style, bits, seed):
    import jax

    integral = jax.jit(partial(style, right.library("jax")))
    # Each size is compiled anew, which is slow.
    options = {"forms": ["jax"], "cases": 30, "where": ["n=3"], "seed": seed}
    with jax.enable_x64() if bits == 64 else nullcontext():
        assert assert_conforms({"choquet": integral}, **options)["choquet_gradient"] >= 10


@pytest.mark.needs("torch")
@each_seed
@pytest.mark.parametrize(("name", "code"), right.OTHERS, ids=[f.__name__ for _, f in right.OTHERS])
def test_other_gradients_in_torch(name, code, seed):
    functions = {name: partial(code, right.library("torch"))}
    domain = [
        "fusion=minimum|lukasiewicz|gm|bpc",
        "copula=minimum|lukasiewicz",
        "dissimilarity=absolute",
    ]
    options = {
        "where": [text for text in domain if text.split("=")[0] in signature(code).parameters]
    }
    assert_conforms(functions, forms=["torch"], only=["*_gradient"], cases=10, seed=seed, **options)


@pytest.mark.needs("torch")
@each_seed
def test_code_for_one_family_is_judged_along_it(seed):
    functions = {"choquet": partial(right.two_additive, right.library("torch"))}
    options = {"forms": ["torch"], "only": ["*_gradient"], "cases": 20, "seed": seed}
    assert_conforms(functions, domain=["2-additive"], **options)
