"""Rerun a paper's experiments, beside its published figures."""

import argparse
from collections.abc import Collection
from typing import Final

from choquet_ref._core.text import comma_separated
from choquet_ref.classifiers.hyperplane.model import HYPERPLANE_METHODS
from choquet_ref.cli.compare import add_resume_argument, add_seed_arguments, experiment
from choquet_ref.cli.method_arguments import name_or_function
from choquet_ref.cli.workers import add_jobs_argument
from choquet_ref.experiments.papers.farc_hd_table import reproduce_farc_hd
from choquet_ref.experiments.papers.frm_table import VARIANTS, reproduce_frm, reproduce_variants
from choquet_ref.experiments.papers.hyperplane_table import reproduce_hyperplane
from choquet_ref.experiments.papers.published import CASE_STUDIES, SHAPES, TABLE_4
from choquet_ref.experiments.variant import parsed_variant
from choquet_ref.frm import RULE_METHODS

EXPERIMENTS: Final = {
    "frm": "Table 3 of Barrenechea et al. 2013: seven rule classifiers on 17 data sets.",
    "hyperplane": (
        "Fang et al. 2010: the hyperplane classifier on two scenarios and five data sets."
    ),
    "variants": "Card_GA with other t-norms, rule weights and integrals, on the same 17 data sets.",
    "farc-hd": "Table IV of Alcalá-Fdez et al. 2011: FARC-HD on 26 data sets.",
}
_OPTIONS: Final = ("datasets", "methods", "runs", "resume")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    menu = parser.add_subparsers(metavar="EXPERIMENT", required=True)
    frm, hyperplane, variants, farc_hd = (
        menu.add_parser(name, help=text, description=text) for name, text in EXPERIMENTS.items()
    )

    frm.set_defaults(reproduce=reproduce_frm)
    _add_data(frm, SHAPES, "the built-in ones")
    _add_choice(frm, "--methods", RULE_METHODS)

    hyperplane.set_defaults(reproduce=reproduce_hyperplane)
    _add_data(hyperplane, CASE_STUDIES, "only the scenarios")
    _add_choice(hyperplane, "--methods", HYPERPLANE_METHODS)
    add = hyperplane.add_argument
    add("--runs", type=int, default=20, metavar="N", help="seeds for a scenario (default: 20)")
    add("--seed", type=int, default=0, metavar="S", help="the first seed (default: 0)")
    add("--csv", action="store_true", help="print every run as CSV")
    add_jobs_argument(hyperplane)

    variants.set_defaults(reproduce=reproduce_variants)
    _add_data(variants, SHAPES, "the built-in ones")
    variants.add_argument(
        "--variant",
        action="append",
        metavar="SETTINGS",
        help="such as 'tnorm=einstein integral=sugeno'; repeat it for each variant "
        f"(default: {'; '.join(VARIANTS)})",
    )

    farc_hd.set_defaults(reproduce=reproduce_farc_hd)
    _add_data(farc_hd, TABLE_4, "none; see fetch")

    for command in (frm, variants, farc_hd):
        add_seed_arguments(command)
        command.add_argument("--csv", action="store_true", help="print the cells as CSV")
        add_jobs_argument(command)
    add_resume_argument(variants)
    add_resume_argument(farc_hd)


def run(args: argparse.Namespace) -> None:
    options = {name: getattr(args, name) for name in _OPTIONS if name in args}
    if "variant" in args:
        texts = args.variant or VARIANTS
        options["variants"] = [parsed_variant(t, name_or_function, "card_ga") for t in texts]
    table = experiment(args.reproduce, args, **options)
    print(table.csv() if args.csv else table)


def _add_data(parser: argparse.ArgumentParser, datasets: Collection[str], default: str) -> None:
    parser.add_argument(
        "--data", metavar="DIR", help=f"the folder of data sets (default: {default})"
    )
    _add_choice(parser, "--datasets", datasets)


def _add_choice(parser: argparse.ArgumentParser, flag: str, names: Collection[str]) -> None:
    text = f"of {', '.join(names)}"
    parser.add_argument(flag, type=comma_separated, default=list(names), metavar="a,b", help=text)
