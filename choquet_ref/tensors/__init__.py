"""The integrals and measures on numpy, PyTorch or JAX, with gradients. It needs the extra tensors.

Shapes are checked and values are not, since a compiler or `vmap` cannot look at them.
"""

from choquet_ref.tensors.arrays import Tensor as Tensor
from choquet_ref.tensors.integrals import choquet as choquet
from choquet_ref.tensors.integrals import named_integral as named_integral
from choquet_ref.tensors.integrals import sugeno as sugeno
from choquet_ref.tensors.measures import LambdaMeasure as LambdaMeasure
from choquet_ref.tensors.measures import Measures as Measures
from choquet_ref.tensors.measures import SymmetricMeasure as SymmetricMeasure
from choquet_ref.tensors.measures import TwoAdditiveMeasure as TwoAdditiveMeasure
from choquet_ref.tensors.measures import fuzzy_measure as fuzzy_measure
from choquet_ref.tensors.measures import lambda_measure as lambda_measure
from choquet_ref.tensors.measures import mobius as mobius
from choquet_ref.tensors.measures import power_measure as power_measure
from choquet_ref.tensors.measures import shapley as shapley
from choquet_ref.tensors.measures import tabulate as tabulate
from choquet_ref.tensors.measures import two_additive_measure as two_additive_measure
from choquet_ref.tensors.measures import zeta as zeta
