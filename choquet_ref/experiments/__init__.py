"""Cross-validation, statistics and the papers' tables."""

from choquet_ref.experiments.comparison import compare
from choquet_ref.experiments.comparison_table import ComparisonTable
from choquet_ref.experiments.cross_validation import stratified_folds, stratified_tenth
from choquet_ref.experiments.papers.farc_hd_table import FarcHdTable, reproduce_farc_hd
from choquet_ref.experiments.papers.frm_table import (
    FrmTable,
    VariantTable,
    reproduce_frm,
    reproduce_variants,
)
from choquet_ref.experiments.papers.hyperplane_runs import Evidence, Run, Trial
from choquet_ref.experiments.papers.hyperplane_table import (
    HyperplaneTable,
    Line,
    reproduce_hyperplane,
)
from choquet_ref.experiments.statistics import (
    Ranking,
    Results,
    SignedRanks,
    aligned_ranks,
    aligned_ranks_statistic,
    chi_square_tail,
    control_p_values,
    holm,
    mean_aligned_ranks,
    wilcoxon,
)
from choquet_ref.experiments.variant import Variants

__all__ = [
    "ComparisonTable",
    "Evidence",
    "FarcHdTable",
    "FrmTable",
    "HyperplaneTable",
    "Line",
    "Ranking",
    "Results",
    "Run",
    "SignedRanks",
    "Trial",
    "VariantTable",
    "Variants",
    "aligned_ranks",
    "aligned_ranks_statistic",
    "chi_square_tail",
    "compare",
    "control_p_values",
    "holm",
    "mean_aligned_ranks",
    "reproduce_farc_hd",
    "reproduce_frm",
    "reproduce_hyperplane",
    "reproduce_variants",
    "stratified_folds",
    "stratified_tenth",
    "wilcoxon",
]
