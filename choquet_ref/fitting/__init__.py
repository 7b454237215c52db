"""Fitting a fuzzy measure to scores or preferences. Only the solving needs the extra `fitting`."""

from choquet_ref.datasets.statements import Statements as Statements
from choquet_ref.fitting.conflicts import ConflictError as ConflictError
from choquet_ref.fitting.files import load_measure as load_measure
from choquet_ref.fitting.files import measure_from_json as measure_from_json
from choquet_ref.fitting.files import measure_to_json as measure_to_json
from choquet_ref.fitting.files import save_measure as save_measure
from choquet_ref.fitting.program import FitError as FitError
from choquet_ref.fitting.request import fit_measure as fit_measure
from choquet_ref.fitting.result import Broken as Broken
from choquet_ref.fitting.result import MeasureFit as MeasureFit
from choquet_ref.fitting.result import necessary_preferences as necessary_preferences
from choquet_ref.fitting.result import rank as rank
from choquet_ref.fitting.result import score as score
from choquet_ref.fitting.result import shapley_ranges as shapley_ranges
from choquet_ref.fitting.scales import Scales as Scales
