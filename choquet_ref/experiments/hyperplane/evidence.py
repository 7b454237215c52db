"""What the data say of the figures in Table 4 of Fang et al. 2010 (see spec/errata.md)."""

from dataclasses import dataclass

import numpy as np

from choquet_ref._core.arrays import Floats, Ints
from choquet_ref._core.subsets import Subsets
from choquet_ref.batch.hyperplane import Hyperplanes, penalised_totals
from choquet_ref.classifiers.hyperplane.logistic import LogisticOptions, fit_hyperplane
from choquet_ref.classifiers.hyperplane.model import hyperplane_projections
from choquet_ref.datasets.dataset import Dataset
from choquet_ref.experiments.hyperplane.runs import errors_and_gap
from choquet_ref.hyperplane import default_penalty


@dataclass(frozen=True)
class Evidence:
    """Counts on one data set that bear on how to read the paper's Table 4."""

    rows: int
    outvoted: int
    at_best_threshold: tuple[int, int] | None  # errors and count gap, if there are two classes


def table_4_evidence(data: Dataset, subsets: Subsets, seed: int) -> Evidence:
    """The floor under any classifier's errors, and what D_c makes of a good projection."""
    if len(np.unique(data.y)) != 2:
        return Evidence(len(data.y), outvoted_rows(data), None)
    model = fit_hyperplane(data, seed, LogisticOptions(subsets=subsets))
    projected = hyperplane_projections(model, data.x)
    classes = (data.y == model.order[1]).astype(np.intp)
    predicted = (projected >= best_threshold(projected, classes)).astype(np.intp)
    return Evidence(len(data.y), outvoted_rows(data), errors_and_gap(classes, predicted))


def outvoted_rows(data: Dataset) -> int:
    """The fewest errors that any classifier can make, since identical rows get one class."""
    distinct, group = np.unique(data.x, axis=0, return_inverse=True)
    votes = np.zeros((len(distinct), len(data.classes)), dtype=np.intp)
    np.add.at(votes, (group.ravel(), data.y), 1)
    return len(data.y) - int(votes.max(axis=1).sum())


def best_threshold(projected: Floats, classes: Ints) -> float:
    """The B that maximises D_c, with the paper's c. D_c bends only at the projections."""
    candidates = np.unique(projected)[:, None]
    ones, above = np.ones(candidates.shape), int(classes.sum())
    identities = Hyperplanes(((0,),), measures=ones, a=0 * ones, b=ones, thresholds=candidates)
    penalty = np.array([default_penalty(above, len(classes) - above)], dtype=float)
    totals = penalised_totals(identities, projected[:, None], classes, penalty)
    return float(candidates[totals.argmax(), 0])
