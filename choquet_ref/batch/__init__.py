"""Faster numpy versions of definitions, for many rows or large tables at once.

The names below check their arguments. All but the two searches return float64 arrays.
"""

from choquet_ref.batch.choquet_form import integrate as integrate
from choquet_ref.batch.ga import binary_ga as binary_ga
from choquet_ref.batch.ga import chc as chc
from choquet_ref.batch.integrals import choquet as choquet
from choquet_ref.batch.integrals import sugeno as sugeno
from choquet_ref.batch.transforms import Tabular as Tabular
from choquet_ref.batch.transforms import banzhaf as banzhaf
from choquet_ref.batch.transforms import banzhaf_interaction_indices as banzhaf_interaction_indices
from choquet_ref.batch.transforms import interaction_indices as interaction_indices
from choquet_ref.batch.transforms import mobius as mobius
from choquet_ref.batch.transforms import random_measure as random_measure
from choquet_ref.batch.transforms import shapley as shapley
from choquet_ref.batch.transforms import zeta as zeta
from choquet_ref.ga.chc_operators import MixedSettings as MixedSettings
