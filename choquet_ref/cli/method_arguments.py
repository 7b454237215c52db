"""The arguments that give a method and its options, or a saved model, and users' own functions."""

import argparse
import os
import re
import sys
from importlib import import_module
from inspect import ismodule
from typing import Any

from choquet_ref._core.checks import InputError, require
from choquet_ref.classifiers.formats.functions import ROLES
from choquet_ref.classifiers.formats.model_json import read_model_file
from choquet_ref.classifiers.methods import FLAGS as FLAGS
from choquet_ref.classifiers.methods import METHODS, checked_method, option_names, options_for
from choquet_ref.classifiers.prediction import Model
from choquet_ref.classifiers.rules.fit import LEARNERS
from choquet_ref.datasets.dataset import Dataset
from choquet_ref.frm import RULE_METHODS
from choquet_ref.variants.integrals import INTEGRALS
from choquet_ref.variants.operators import TNORMS
from choquet_ref.variants.user_functions import UserFunction


def add_method_arguments(parser: argparse.ArgumentParser) -> None:
    default = "default: sparse_rules, or card_ga with one of its options such as --learner"
    parser.add_argument(
        "--method", choices=METHODS, metavar="M", help=f"{', '.join(METHODS)} ({default})"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="default: 0")
    group = parser.add_argument_group("options of the methods")
    for name, (parse, placeholder, text) in FLAGS.items():
        methods = [method for method in METHODS if name in option_names(method)]
        learners = [f"--learner {n}" for n in LEARNERS if _is_for_all(name, n) and n != "chi"]
        users = ", ".join(methods + ([] if _is_for_all(name, "chi") else learners))
        takes: dict[str, Any] = {"type": parse, "metavar": placeholder}
        if name == "minimise":
            takes["action"] = "append"
        if parse is bool:
            takes = {"action": "store_const", "const": True}
        group.add_argument(_flag(name), help=f"{text} [{users}]", **takes)


def method_options(args: argparse.Namespace, data: Dataset) -> dict[str, Any]:
    options = {name: getattr(args, name) for name in FLAGS if getattr(args, name) is not None}
    checked_method(args.method, options, _flag)
    options |= {role: name_or_function(options[role]) for role in ROLES if role in options}
    return options_for(data, options)


def _is_for_all(option: str, learner: str) -> bool:
    return all(option in option_names(method, learner) for method in RULE_METHODS)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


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


def code_files(*texts: str | None) -> list[str | None]:
    """Every module's file, once the functions that these texts name are imported with theirs."""
    for text in filter(None, texts):
        name_or_function(text)
    return [vars(module).get("__file__") for module in filter(ismodule, [*sys.modules.values()])]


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
