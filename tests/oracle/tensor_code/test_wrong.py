"""Every slip of tensor code is caught, and its report points to the cause.

CHOQUET_REF_SEEDS=5 runs these tests, and those of right code, on five seeds in place of one.
"""

from importlib import import_module

import pytest

from choquet_ref.oracle import check_functions
from tests.oracle.tensor_code import SEEDS, wrong_arrays

# Few cases are needed, but the large ones come only from 50 on.
OPTIONS = {"cases": 50, "skip": ["*/law-*", "*/family-*", "*_rows"], "shrink_requests": 0}


def missed(wrong, seed):
    for name, (arguments, words) in wrong.items():
        verdict = check_functions(**OPTIONS | arguments, seed=seed)
        if verdict or words not in " ".join(str(verdict).split()):
            yield f"{name}: {verdict}"


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", wrong_arrays.WRONG)
def test_a_slip_of_array_code(name, seed):
    assert not list(missed({name: wrong_arrays.WRONG[name]}, seed))


@pytest.mark.needs("torch")
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("module", ["wrong_torch", "wrong_later"])
def test_the_slips_of_torch_code(module, seed):
    wrong = import_module(f"tests.oracle.tensor_code.{module}").WRONG
    assert not "\n".join(missed(wrong, seed))
