"""Fitting a fuzzy measure to scores or preferences. Only the solving needs the extra `fitting`."""

from choquet_ref.datasets.statements import Statements
from choquet_ref.fitting.files import load_measure, measure_from_json, measure_to_json, save_measure
from choquet_ref.fitting.program import FitError
from choquet_ref.fitting.request import ConflictError, fit_measure
from choquet_ref.fitting.result import (
    MeasureFit,
    necessary_preferences,
    rank,
    score,
    shapley_ranges,
)

__all__ = [
    "ConflictError",
    "FitError",
    "MeasureFit",
    "Statements",
    "fit_measure",
    "load_measure",
    "measure_from_json",
    "measure_to_json",
    "necessary_preferences",
    "rank",
    "save_measure",
    "score",
    "shapley_ranges",
]
