"""Strategies, laws and a pytest suite for your own functions. Needs the extra `testing`."""

from choquet_ref._core.checks import imports_of_extra
from choquet_ref.oracle.checking.checker import Implementation as Implementation
from choquet_ref.oracle.declaring.kinds import Args as Args
from choquet_ref.oracle.declaring.kinds import Json as Json

with imports_of_extra("testing"):
    from choquet_ref.testing.strategies import arguments as arguments
    from choquet_ref.testing.strategies import degrees as degrees
    from choquet_ref.testing.strategies import fuzzy_measures as fuzzy_measures
    from choquet_ref.testing.strategies import reals as reals
    from choquet_ref.testing.strategies import signed_measures as signed_measures
    from choquet_ref.testing.strategies import weights as weights
    from choquet_ref.testing.suite import LAWS as LAWS
    from choquet_ref.testing.suite import assert_law as assert_law
    from choquet_ref.testing.suite import conformance_tests as conformance_tests
    from choquet_ref.testing.suite import law_arguments as law_arguments
