"""What differs between the tables of pandas, polars, pyarrow and numpy's records."""

from typing import Any

import numpy as np


def column_names(x: Any) -> tuple[str, ...]:
    """The column names of a data frame; empty for anything else."""
    fields = x.dtype.names if isinstance(x, np.ndarray) else getattr(x, "column_names", None)
    names = tuple(fields or getattr(x, "columns", ()))
    return names if all(isinstance(name, str) for name in names) else ()


def plain_rows(x: Any) -> Any:
    """`x` in a form that numpy takes for rows and columns, with no value changed."""
    if isinstance(x, np.ndarray) and x.dtype.names:
        return x.tolist()
    if hasattr(x, "column_names"):
        return np.array([column.to_pylist() for column in x.columns], dtype=object).T
    return x


def declared_categories(x: Any) -> dict[int, Any]:
    """The values of each categorical column of pandas. Those of polars span other columns too."""
    types = x.dtypes if hasattr(x, "columns") and hasattr(x, "dtypes") else ()
    return {i: kind.categories for i, kind in enumerate(types) if hasattr(kind, "ordered")}
