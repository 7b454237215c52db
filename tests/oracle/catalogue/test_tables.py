"""The vectors of chapter 13, against values worked out from the spec."""

import pytest

from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.checking.expectation import reference_result
from choquet_ref.oracle.declaring.kinds import as_doubles

EXPECTED = {
    "seen_values": [[2, 4], [2, 10], [1]],
    "commonest_value": [4, 2, 1],
    "training_mean": [3, 1.5, -1.5, 0],
    "nominal_label": [2, 1, 1, 0, 0, 0],
    "nominal_indicators": [[0, 0, 1], *[[0.25, 0.5, 0.25]] * 2, [1, 0], [0.5, 0.5], [1]],
    "is_rounding_noise": [True, True, True, False, False, False],
    "strongest_rule": [1, 1, 1, 0, None],
}


@pytest.mark.parametrize("name", EXPECTED)
def test_every_vector(name):
    operation = OPERATIONS[name]
    valid = [vector for vector in operation.vectors if "invalid" not in vector.flags]
    assert [as_doubles(reference_result(operation, v.args)) for v in valid] == EXPECTED[name]
