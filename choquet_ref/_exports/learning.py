"""What needs numpy, and loads when one of these names is first used."""

# mypy: implicit-reexport
# ruff: noqa: F401
from choquet_ref._core.arrays import Floats, Ints
from choquet_ref._core.files import FilePath
from choquet_ref.classifiers.formats.functions import Fingerprint
from choquet_ref.classifiers.formats.model_json import (
    load_model,
    model_from_json,
    model_to_json,
    save_model,
)
from choquet_ref.classifiers.formats.pickles import read_old_pickle
from choquet_ref.classifiers.history import History, Progress
from choquet_ref.classifiers.hyperplane.explanation import HyperplaneExplanation
from choquet_ref.classifiers.hyperplane.ga import FlatProjectionWarning
from choquet_ref.classifiers.hyperplane.importance import Importance
from choquet_ref.classifiers.hyperplane.model import HyperplaneModel
from choquet_ref.classifiers.methods import METHODS, fit
from choquet_ref.classifiers.prediction import (
    Explanation,
    Model,
    explain,
    predict,
    predict_proba,
    predict_scores,
)
from choquet_ref.classifiers.rules.explanation import FiredRule, RuleExplanation
from choquet_ref.classifiers.rules.fit import ModelWarning
from choquet_ref.classifiers.rules.model import RuleModel
from choquet_ref.datasets import DataWarning, builtin_dataset, read_dataset
from choquet_ref.datasets.dataset import Dataset, Label, Range, dataset
from choquet_ref.datasets.nominal import Categories
from choquet_ref.experiments.cross_validation import Accuracy, Evaluation, FoldScore, evaluate
from choquet_ref.experiments.metrics import Metrics
from choquet_ref.ga.binary import (
    BinaryChromosome,
    BinaryRecord,
    BinaryResult,
    BinarySettings,
    binary_ga,
    decode_gene,
    flip_bits,
    improves,
    line_crossover,
    relative_fitness,
    roulette,
    selection_probabilities,
)
from choquet_ref.ga.chc_driver import ChcRecord, ChcResult, chc
from choquet_ref.ga.chc_operators import (
    ChcSettings,
    Chromosome,
    gray_code,
    hamming_distance,
    initial_threshold,
    may_cross,
    pcblx,
)
from choquet_ref.ga.population import Fitness, survivors
from choquet_ref.ga.stream import derived_seed, permutation, splitmix64, uniforms
