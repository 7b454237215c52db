import sys

import numpy as np
import pytest


@pytest.fixture(autouse=True)
def arrays_of_numpy_2(monkeypatch):
    """numpy 1.24 cannot read numpy 2's arrays, whoever made them: it lacks only this path."""
    if np.__version__.startswith("1."):
        monkeypatch.setitem(sys.modules, "numpy._core.multiarray", np.core.multiarray)
