"""Pictures (extra `plot`). Each function returns a matplotlib figure, and opens no window."""

from choquet_ref._core.checks import imports_of_extra
from choquet_ref.experiments.rank_tests import Results as Results
from choquet_ref.fitting import Broken as Broken
from choquet_ref.fitting import MeasureFit as MeasureFit
from choquet_ref.fitting import Scales as Scales

with imports_of_extra("plot"):
    from choquet_ref.plots.attributes import plot_boundary as plot_boundary
    from choquet_ref.plots.attributes import plot_partitions as plot_partitions
    from choquet_ref.plots.runs import plot_convergence as plot_convergence
    from choquet_ref.plots.runs import plot_ranks as plot_ranks
    from choquet_ref.plots.shapley import plot_shapley as plot_shapley
