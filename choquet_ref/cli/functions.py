"""--tnorm and --integral, as a built-in name or MODULE:NAME, and the models that use them."""

import argparse
import os
import re
import sys
from importlib import import_module
from typing import Any

from choquet_ref._core.checks import InputError, require
from choquet_ref.classifiers.formats.functions import ROLES
from choquet_ref.classifiers.formats.model_json import read_model_file
from choquet_ref.classifiers.prediction import Model
from choquet_ref.variants.integrals import INTEGRALS
from choquet_ref.variants.operators import TNORMS
from choquet_ref.variants.user_functions import UserFunction


class _Imported(UserFunction):
    def __reduce__(self) -> tuple[Any, ...]:
        # A worker imports it again, since a lambda cannot be pickled.
        return imported, (self.name,)


def name_or_function(text: str) -> str | UserFunction:
    """A built-in name stays text, and MODULE:NAME is imported."""
    module = text.partition(":")[0]
    is_built_in = module in (*INTEGRALS, *TNORMS, "choquet")
    return text if is_built_in or not re.fullmatch(r"[\w.]+:\w+", text) else imported(text)


def imported(reference: str) -> UserFunction:
    """The function that MODULE:NAME names. The module may lie in the current folder."""
    module_name, _, name = reference.partition(":")
    require(module_name and name, f"a function is named as MODULE:NAME, not as {reference!r}")
    if os.getcwd() not in sys.path:
        sys.path.insert(0, os.getcwd())
    try:
        module = import_module(module_name.removesuffix(".py"))
    except (Exception, SystemExit) as error:
        raise InputError(
            f"{reference} is not built in, and importing {module_name} raised "
            f"{type(error).__name__}: {error}"
        ) from None
    function: Any = getattr(module, name, None)
    require(callable(function), f"{reference}: the module {module_name} has no function {name}")
    return _Imported(reference, function)


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    """MODEL.json, and the user's functions that it was fitted with."""
    parser.add_argument("model", metavar="MODEL.json")
    for role in ROLES:
        text = f"the model's {role}, if it was your own"
        parser.add_argument(f"--{role}", metavar="MODULE:NAME", help=text)


def model_to_apply(args: argparse.Namespace) -> Model:
    texts = {role: getattr(args, role) for role in ROLES}
    functions = {role: name_or_function(text) for role, text in texts.items() if text}
    return read_model_file(args.model, functions, needs_functions=True)


def model_to_describe(args: argparse.Namespace) -> Model:
    return read_model_file(args.model, {}, needs_functions=False)
