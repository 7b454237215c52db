"""The reference implementation of Choquet-integral classification."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from choquet_ref._exports.definitions import *  # noqa: F403

__version__ = "1.0.0"


if TYPE_CHECKING:  # a type checker would take any misspelt name from `__getattr__`
    from choquet_ref import batch as batch
    from choquet_ref import frm as frm
    from choquet_ref import ga as ga
    from choquet_ref import measures as measures
    from choquet_ref import tensors as tensors
    from choquet_ref._exports.learning import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        """Load on first use what needs numpy or an extra, so that a definition is cheap to get."""
        if name.isidentifier() and not name.startswith("_") and find_spec(f"{__name__}.{name}"):
            return import_module(f"{__name__}.{name}")
        if name == "__all__" or not name.startswith("_"):
            _load_exports()
        if name not in globals():
            raise AttributeError(f"module 'choquet_ref' has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        _load_exports()
        return list(globals())

    def _load_exports() -> None:
        lists = (import_module(f"{__name__}._exports.{m}") for m in ("definitions", "learning"))
        names = {k: v for module in lists for k, v in vars(module).items() if k[0] != "_"}
        globals().update(names, __all__=sorted(names))
