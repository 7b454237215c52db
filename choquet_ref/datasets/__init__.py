"""Data sets from files and generators."""

from choquet_ref.datasets.generated import BUILT_IN as BUILT_IN
from choquet_ref.datasets.generated import builtin_dataset as builtin_dataset
from choquet_ref.datasets.notes import DataWarning as DataWarning
from choquet_ref.datasets.readers.training import read_dataset as read_dataset
