"""Pictures (extra `plot`). Each function returns a matplotlib figure, and opens no window."""

from choquet_ref._core.extras import imports_of_extra
from choquet_ref.experiments.statistics import Results
from choquet_ref.fitting import MeasureFit

with imports_of_extra("plot"):
    from choquet_ref.plots.boundary import plot_boundary
    from choquet_ref.plots.convergence import plot_convergence
    from choquet_ref.plots.partitions import plot_partitions
    from choquet_ref.plots.ranks import plot_ranks
    from choquet_ref.plots.shapley import plot_shapley

__all__ = [
    "MeasureFit",
    "Results",
    "plot_boundary",
    "plot_convergence",
    "plot_partitions",
    "plot_ranks",
    "plot_shapley",
]
