"""--method, --seed, and a flag for each option of `fit`."""

import argparse
from typing import Any

from choquet_ref._core.checks import InputError
from choquet_ref.classifiers.formats.functions import ROLES
from choquet_ref.classifiers.methods import FLAGS as FLAGS
from choquet_ref.classifiers.methods import METHODS, option_names, options_for, refuse_unsound
from choquet_ref.classifiers.rules.fit import LEARNERS
from choquet_ref.cli.functions import name_or_function
from choquet_ref.datasets.dataset import Dataset
from choquet_ref.frm import RULE_METHODS


def add_method_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--method", required=True, choices=METHODS, metavar="M", help=", ".join(METHODS)
    )
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="default: 0")
    group = parser.add_argument_group("options of the methods")
    for name, (parse, placeholder, text) in FLAGS.items():
        methods = [method for method in METHODS if name in option_names(method)]
        learners = [f"--learner {n}" for n in LEARNERS if _is_for_all(name, n) and n != "chi"]
        users = ", ".join(methods + ([] if _is_for_all(name, "chi") else learners))
        takes: dict[str, Any] = {"type": parse, "metavar": placeholder}
        if parse is bool:
            takes = {"action": "store_const", "const": True}
        group.add_argument(_flag(name), help=f"{text} [{users}]", **takes)


def method_options(args: argparse.Namespace, data: Dataset) -> dict[str, Any]:
    options = {name: getattr(args, name) for name in FLAGS if getattr(args, name) is not None}
    refuse_unsound(args.method, options)
    allowed = option_names(args.method, args.learner or "chi")
    subject = args.method + (f" with --learner {args.learner}" if "learner" in options else "")
    for name in options:
        if name not in allowed:
            others = [n for n in LEARNERS if name in option_names(args.method, n)]
            raise InputError(
                f"{subject} has no option {_flag(name)}; it takes {', '.join(map(_flag, allowed))}"
                + "".join(f". That one needs --learner {n}" for n in others)
            )
    options |= {role: name_or_function(options[role]) for role in ROLES if role in options}
    return options_for(data, options)


def _is_for_all(option: str, learner: str) -> bool:
    return all(option in option_names(method, learner) for method in RULE_METHODS)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
