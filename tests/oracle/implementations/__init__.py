"""Implementations to judge the oracle by. They follow spec/ and import nothing of choquet_ref.

A function that has an operation's name is a correct implementation of it, and so is each of a
module's VARIANTS. Given float32 numbers, most compute in float32.
"""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

import numpy as np

_OTHERS = ("at_size", "edits", "habits", "one_family")


@cache
def modules(*, wrong):
    names = [found.name for found in iter_modules(__path__) if found.name not in _OTHERS]
    return [import_module(f"{__name__}.{n}") for n in names if n.startswith("wrong_") == wrong]


def wrong_edits():
    """The EDITS of every module whose name starts with wrong_."""
    return [edit for module in modules(wrong=True) for edit in module.EDITS]


def home_of(operation):
    """The module that defines the function of this name."""
    homes = modules(wrong=False)
    (home,) = (m for m in homes if getattr(vars(m).get(operation), "__module__", "") == m.__name__)
    return home


def correct(operation):
    """Every correct implementation of an operation, the one with its name first."""
    home = home_of(operation)
    return [getattr(home, operation), *home.VARIANTS.get(operation, ())]


def in_float32(function):
    def narrowed(value):
        if isinstance(value, dict):
            return {key: narrowed(item) for key, item in value.items()}
        if isinstance(value, list):
            return [narrowed(item) for item in value]
        return np.float32(value) if isinstance(value, float) else value

    return lambda *arguments: function(*map(narrowed, arguments))
