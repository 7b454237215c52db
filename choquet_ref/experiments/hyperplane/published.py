"""Figures and settings of Fang et al. 2010, Sections 5 and 6."""

from typing import Final, NamedTuple

from choquet_ref._core.subsets import Subsets
from choquet_ref.hyperplane import Hyperplane
from choquet_ref.measures import k_additive_subsets

ESTIMATES: Final = {
    "a": Hyperplane((0.0, 0.1802, 0.5460, 0.1389), (0.0, 0.0), (1.0, 1.0), (0.0917,)),
    "b": Hyperplane((0.0, 0.6683, 0.5713, 0.3830), (0.4420, 0.7021), (0.3614, -0.1544), (0.2633,)),
}
"""The last rows of Tables 1 and 2."""


class CaseStudy(NamedTuple):
    error: float  # Table 4, in percent
    class_sizes: tuple[int, ...]  # of the UCI data set, with its incomplete rows
    predicted_sizes: tuple[int, ...]  # Table 5, as is the rest
    attributes: int
    subsets: Subsets
    population: int
    generations: int


_PIMA_SUBSETS: Final = (*k_additive_subsets(8, 1), (0, 7), (2, 7), (3, 6), (4, 6))

CASE_STUDIES: Final = {
    "iris": CaseStudy(2.7, (50, 50, 50), (50, 46, 54), 4, k_additive_subsets(4, 2), 800, 50),
    "wisconsin": CaseStudy(0.0, (458, 241), (458, 241), 9, k_additive_subsets(9, 1), 500, 50),
    "pima": CaseStudy(0.0, (500, 268), (500, 268), 8, _PIMA_SUBSETS, 500, 30),
    "haberman": CaseStudy(26.5, (225, 81), (306, 0), 3, k_additive_subsets(3, 2), 800, 100),
    "transfusion": CaseStudy(4.95, (570, 178), (607, 141), 4, k_additive_subsets(4, 2), 800, 50),
}
