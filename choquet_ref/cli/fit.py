"""Learn a model from labelled rows, and save it as JSON."""

import argparse

import numpy as np

from choquet_ref._core.files import require_harmless
from choquet_ref.classifiers.formats.model_json import save_model
from choquet_ref.classifiers.hyperplane.model import HyperplaneModel, measure_name
from choquet_ref.classifiers.methods import fit
from choquet_ref.classifiers.prediction import predict
from choquet_ref.cli.arguments import add_data_arguments, labelled_data
from choquet_ref.cli.method_arguments import add_method_arguments, code_files, method_options
from choquet_ref.cli.notes import fit_progress, note


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", required=True, metavar="MODEL.json")
    add_data_arguments(parser)
    add_method_arguments(parser)


def run(args: argparse.Namespace) -> None:
    require_harmless({"-o": args.output}, args.data, *code_files(args.tnorm, args.integral))
    data = labelled_data(args)
    options = method_options(args, data)
    with fit_progress() as progress:
        model = fit(data, args.method, seed=args.seed, progress=progress, **options)
    right = [a == b for a, b in zip(predict(model, data), data.labels, strict=True)]
    save_model(model, args.output)
    if isinstance(model, HyperplaneModel) and model.method == "hyperplane" and not args.subsets:
        name = measure_name(len(model.columns), model.subsets)
        note(f"the measure is {name}; --subsets sets another")
    note(f"wrote {args.output}; training accuracy is {100 * np.mean(right):.2f}%")
