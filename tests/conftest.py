from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

ROOT = Path(__file__).resolve().parents[1]


def pytest_runtest_setup(item):
    for mark in item.iter_markers("needs"):
        if absent := [name for name in mark.args if not find_spec(name)]:
            pytest.skip(f"needs a framework: pip install {' '.join(absent)}")


@pytest.fixture(scope="session")
def shared():
    """The folder of real data and peer results that may lie beside the checkout."""
    folder = ROOT.parent / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs the papers' data sets in ../shared/data")
    return folder


def rule_estimator(*args, **options):
    """For tests that also run where only numpy is installed."""
    pytest.importorskip("sklearn")
    from choquet_ref.sklearn import ChoquetRuleClassifier

    return ChoquetRuleClassifier(*args, **options)
