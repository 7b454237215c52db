"""Judge a whole program from the predictions and rules that it writes."""

import argparse
import os
from argparse import Namespace
from typing import Final, cast

import numpy as np

from choquet_ref._core.checks import InputError, require
from choquet_ref._core.files import require_harmless
from choquet_ref._core.tables import unguarded
from choquet_ref._core.text import comma_separated, numbers
from choquet_ref.classifiers.formats.functions import ROLES
from choquet_ref.classifiers.hyperplane.model import HyperplaneModel
from choquet_ref.classifiers.methods import METHODS
from choquet_ref.classifiers.prediction import Model
from choquet_ref.cli import report_files
from choquet_ref.cli.arguments import add_reading_arguments, labelled_data, model_rows, read_options
from choquet_ref.cli.method_arguments import FLAGS, code_files, name_or_function
from choquet_ref.cli.report_files import text_stream, write_report
from choquet_ref.datasets import BUILT_IN, builtin_dataset
from choquet_ref.datasets.dataset import Dataset
from choquet_ref.datasets.readers.choice import matching_columns
from choquet_ref.datasets.readers.opening import open_sheet
from choquet_ref.datasets.readers.sheet import ReadOptions
from choquet_ref.oracle.auditing.auditor import audited, program_keeps_incomplete, read_rules
from choquet_ref.oracle.auditing.declared import FIT_OPTIONS
from choquet_ref.oracle.auditing.habits import OWN_CONVENTIONS
from choquet_ref.oracle.auditing.terms import SLACKS
from choquet_ref.oracle.reports.audits import audit_document, audit_junit, audit_text
from choquet_ref.oracle.reports.documents import json_text

_HELP: Final = {
    "evaluations": "0 if FARC-HD's rules are the untuned ones of stage 2",
    "fallback": "the class when no rule fires: a label, majority or none",
    "weights": "the weights of wmean or owa",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("train", metavar="TRAIN", help="the rows that the program learned from")
    add("test", metavar="TEST", help="the rows that it classified")
    add("predictions", metavar="PREDICTIONS", help="KEEL's result file, CSV, or a class a line")
    add("--method", required=True, choices=METHODS, metavar="M", help=", ".join(METHODS))
    add(
        "--rules",
        action="append",
        metavar="FILE",
        help="its model as JSON, or KEEL's rule base; repeat it for KEEL's data base",
    )
    report_files.add_list_argument(
        parser, "--convention", f"declare conventions: {', '.join(OWN_CONVENTIONS)}"
    )
    add("--precision", choices=SLACKS, default="double", help="single is for code in float32")
    report_files.add_report_arguments(parser)
    add = parser.add_argument_group("the program's settings, as for fit").add_argument
    for name in FIT_OPTIONS:
        parse, placeholder, text = FLAGS[name]
        add(
            f"--{name.replace('_', '-')}",
            type=parse,
            metavar=placeholder,
            help=_HELP.get(name, text),
        )
    add("--exponents", type=exponents, metavar="Q,Q", help="card_ga's q for each class, or a=Q,b=Q")
    add("--seed", type=int, metavar="S", help="in place of --weights, if it draws them as fit does")
    add(
        "--class-order",
        type=comma_separated,
        metavar="a,b",
        help="its order of the classes, for --exponents and for predictions that count from 0",
    )
    add_reading_arguments(parser)


def exponents(text: str) -> list[float] | dict[str, float]:
    if "=" not in text:
        return numbers(text)
    pairs = (item.rpartition("=") for item in comma_separated(text))
    return {label.strip(): float(q) for label, _, q in pairs}


def run(args: Namespace) -> int:
    inputs = [args.train, args.test, args.predictions, *(args.rules or ())]
    require(inputs.count("-") < 2, "only one file can be standard input")
    code = code_files(args.tnorm, args.integral)
    require_harmless({"--json": args.json, "--junit": args.junit}, *inputs, *code)
    stream, encoding = text_stream(args.json, args.junit), args.encoding or "utf-8"
    given = {name: getattr(args, name) for name in (*FIT_OPTIONS, "exponents", "seed")}
    options = {name: value for name, value in given.items() if value is not None}
    options |= {role: name_or_function(options[role]) for role in ROLES if role in options}
    rules = read_rules(args.rules, options, encoding)
    args.keep_incomplete = program_keeps_incomplete(args.keep_incomplete, rules)
    if args.keep_ids is None:  # a program learns from ids, unless its model says otherwise
        args.keep_ids = not getattr(rules, "id_columns", ())
    args.missing = args.missing or getattr(rules, "missing", None) or None
    args.decimal = args.decimal or getattr(rules, "decimal", None)
    of_train, of_test = (Namespace(**vars(args), data=path) for path in (args.train, args.test))
    train = labelled_data(of_train)
    # A data set has all that is read of a model here: its attributes, values and classes.
    terms = rules if isinstance(rules, HyperplaneModel) else cast(Model, train)
    blocks = [np.empty((0, len(terms.attributes))), *model_rows(of_test, terms)]
    found = audited(
        train,
        np.vstack(blocks),
        lambda: _true_classes(args, train),
        args.predictions,
        args.method,
        rules,
        options,
        conventions=args.convention,
        precision=args.precision,
        class_order=args.class_order,
        encoding=encoding,
    )
    print(audit_text(found), file=stream)
    if args.json:
        write_report(args.json, json_text(audit_document(found)))
    if args.junit:
        write_report(args.junit, audit_junit(found))
    return 0 if found.verdict == "conforms" else 1


def _true_classes(args: Namespace, train: Dataset) -> list[str] | None:
    """The class of each test row, if the file has that column."""
    if args.test in BUILT_IN and not os.path.isfile(args.test):
        return list(map(str, builtin_dataset(args.test).labels))
    if not os.path.isfile(args.test):
        raise InputError("its true classes are matched with TEST, which must then be a plain file")
    with open_sheet(args.test, ReadOptions(**read_options(args)), train.attributes) as table:
        columns = matching_columns(table.names, train.target)
        return [unguarded(cells[columns[0]]) for _, cells in table.rows] if columns else None
