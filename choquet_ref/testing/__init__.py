"""Strategies, laws and a pytest suite for your own functions. Needs the extra `testing`."""

from choquet_ref._core.extras import imports_of_extra
from choquet_ref.oracle.checking.checker import Implementation
from choquet_ref.oracle.declaring.kinds import Args, Json

with imports_of_extra("testing"):
    from choquet_ref.testing.laws import LAWS, assert_law, law_arguments
    from choquet_ref.testing.strategies import (
        arguments,
        degrees,
        fuzzy_measures,
        reals,
        signed_measures,
        weights,
    )
    from choquet_ref.testing.suite import conformance_tests

__all__ = [
    "LAWS",
    "Args",
    "Implementation",
    "Json",
    "arguments",
    "assert_law",
    "conformance_tests",
    "degrees",
    "fuzzy_measures",
    "law_arguments",
    "reals",
    "signed_measures",
    "weights",
]
