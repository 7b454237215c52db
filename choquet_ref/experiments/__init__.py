"""Cross-validation, statistics and the papers' tables."""

from choquet_ref.experiments.comparison import compare as compare
from choquet_ref.experiments.comparison_table import ComparisonTable as ComparisonTable
from choquet_ref.experiments.cross_validation import stratified_folds as stratified_folds
from choquet_ref.experiments.cross_validation import stratified_tenth as stratified_tenth
from choquet_ref.experiments.papers.farc_hd_table import FarcHdTable as FarcHdTable
from choquet_ref.experiments.papers.farc_hd_table import reproduce_farc_hd as reproduce_farc_hd
from choquet_ref.experiments.papers.frm_table import FrmTable as FrmTable
from choquet_ref.experiments.papers.frm_table import VariantTable as VariantTable
from choquet_ref.experiments.papers.frm_table import reproduce_frm as reproduce_frm
from choquet_ref.experiments.papers.frm_table import reproduce_variants as reproduce_variants
from choquet_ref.experiments.papers.hyperplane_runs import Evidence as Evidence
from choquet_ref.experiments.papers.hyperplane_runs import Run as Run
from choquet_ref.experiments.papers.hyperplane_runs import Trial as Trial
from choquet_ref.experiments.papers.hyperplane_table import HyperplaneTable as HyperplaneTable
from choquet_ref.experiments.papers.hyperplane_table import Line as Line
from choquet_ref.experiments.papers.hyperplane_table import (
    reproduce_hyperplane as reproduce_hyperplane,
)
from choquet_ref.experiments.rank_tests import Ranking as Ranking
from choquet_ref.experiments.rank_tests import Results as Results
from choquet_ref.experiments.rank_tests import SignedRanks as SignedRanks
from choquet_ref.experiments.rank_tests import aligned_ranks as aligned_ranks
from choquet_ref.experiments.rank_tests import aligned_ranks_statistic as aligned_ranks_statistic
from choquet_ref.experiments.rank_tests import chi_square_tail as chi_square_tail
from choquet_ref.experiments.rank_tests import control_p_values as control_p_values
from choquet_ref.experiments.rank_tests import holm as holm
from choquet_ref.experiments.rank_tests import mean_aligned_ranks as mean_aligned_ranks
from choquet_ref.experiments.rank_tests import wilcoxon as wilcoxon
from choquet_ref.experiments.variant import Variants as Variants
