"""Pickles: a new one holds a model's file and public names, and an old one is read by name."""

import copyreg
import pickle
import sys
from contextlib import suppress
from dataclasses import MISSING, fields, is_dataclass
from functools import partial
from importlib import import_module
from typing import Any, Final

from choquet_ref._core.checks import InputError
from choquet_ref._core.files import FilePath
from choquet_ref._core.subsets import MobiusMeasure
from choquet_ref.classifiers.formats.functions import ROLES
from choquet_ref.classifiers.formats.model_json import model_from_json, model_to_json
from choquet_ref.classifiers.prediction import Model
from choquet_ref.integrals import choquet, sugeno
from choquet_ref.variants.integrals import ChoquetLike, choquet_like
from choquet_ref.variants.names import named_function, named_integral
from choquet_ref.variants.operators import TNORMS, Operator
from choquet_ref.variants.user_functions import unwrapped

_RENAMED: Final = {("oracle", "Evaluation"): "Call"}


def read_old_pickle(path: FilePath) -> Any:
    """What an earlier release pickled, even if it names a module that has gone.

    Pickle the result again to keep it. As with `pickle.load`, the file can run any code, so open
    only one that you trust.
    """
    with open(path, "rb") as file:
        unpickler = _ByName(file)
        found = unpickler.load()
    for value in unpickler.memo.copy().values():
        if is_dataclass(value) and type(value).__module__.startswith("choquet_ref"):
            for field in fields(value):
                if field.default is not MISSING:
                    vars(value).setdefault(field.name, field.default)
    return found


class _ByName(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        package, part, *_ = *module.split("."), ""
        with suppress(*((ImportError, AttributeError) if package == "choquet_ref" else ())):
            return super().find_class(module, name)
        # Each of these loads what the old module became. A private name is sought in all that.
        top = import_module(package)
        homes, name = [getattr(top, part, top), top], _RENAMED.get((part, name), name)
        homes += (m for key, m in sorted(sys.modules.items()) if key.startswith(f"{package}."))
        for home in homes:
            if hasattr(home, name):
                return getattr(home, name)
        raise InputError(f"the pickle needs {module}.{name}, which this release does not have")


def reduced_model(model: Model) -> tuple[Any, ...]:
    """A model's `__reduce__`: its file, and any function of the user's own."""
    own = {r: getattr(model, r) for r in ROLES if callable(getattr(model, r, None))}
    return partial(model_from_json, **own), (model_to_json(model),)


def _reduced_function(value: Any) -> Any:
    """A t-norm or an integral, as the public call that makes it."""
    if isinstance(value, ChoquetLike) and value.is_users and not value.is_settled:
        return choquet_like, (unwrapped(value.term), value.kind)
    for make in (named_function, named_integral):
        with suppress(InputError):
            if make(value.name) == value:
                return make, (value.name,)
    return value.__reduce_ex__(2)


copyreg.pickle(ChoquetLike, _reduced_function)
copyreg.pickle(Operator, _reduced_function)

# A pickle names a function or class by its `__module__`. Models and estimators hold these.
_MAKERS: Final = (model_from_json, choquet_like, named_function, named_integral, MobiusMeasure)
for _public in (*_MAKERS, choquet, sugeno, *(tnorm.function for tnorm in TNORMS.values())):
    _public.__module__ = "choquet_ref"
