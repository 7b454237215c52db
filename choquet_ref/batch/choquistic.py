"""The choquistic fit (clause 7.20): the monotone 2-additive measure of least logistic loss.

The integrals of such measures are the sums of the terms x_i, min(x_i, x_j) and max(x_i, x_j) with
weights that are not negative. So the parameters are those weights, and then the thresholds.
"""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Final

import numpy as np

from choquet_ref._core.arrays import Floats, Ints, row_blocks
from choquet_ref._core.subsets import MobiusMeasure, Subsets
from choquet_ref.batch.hyperplane import slopes_and_bends, threshold_margins, weighted_loss
from choquet_ref.batch.newton import Derivatives, minimise

IMPORTANCE_RIDGE: Final = 0.01
"""The share of the ridge that holds the Shapley values. All of it holds the interactions."""


@dataclass(frozen=True, eq=False)
class Terms:
    """Each of n inputs, then the minimum of each pair, then the maximum of each pair."""

    n: int
    pairs: Subsets

    @cached_property
    def subsets(self) -> Subsets:
        return (*((i,) for i in range(self.n)), *self.pairs)

    @cached_property
    def ends(self) -> Ints:
        """The two inputs of each term. Input n + i stands for −x_i, as max(x, y) = −min(−x, −y)."""
        minima = np.array([(subset[0], subset[-1]) for subset in self.subsets])
        return np.vstack([minima, minima[self.n :] + self.n])

    @cached_property
    def shapley(self) -> Floats:
        """Terms by inputs: the Shapley values of each term's measure."""
        return np.asarray(np.eye(self.n)[self.ends % self.n].mean(axis=1))

    def values(self, x: Floats, which: Ints) -> Floats:
        """The terms with these indices, by rows."""
        inputs, (i, j) = np.vstack([x.T, -x.T]), self.ends[which].T
        signs = np.where(i < self.n, 1.0, -1.0)[:, None]
        return np.asarray(signs * np.minimum(inputs[i], inputs[j]))

    def integrals(self, x: Floats, weights: Floats) -> Floats:
        """No term counts against the sum, so even rounding cannot lower it as an input rises."""
        total, used = np.zeros(len(x)), np.flatnonzero(weights > 0)
        for block in row_blocks(len(x), len(used) + self.n):
            # Unlike a sum, a running one adds in the same order for any number of rows.
            running = np.cumsum(weights[used, None] * self.values(x[block], used), axis=0)
            total[block] = running[-1:].sum(axis=0)
        return total

    def coefficients(self, weights: Floats) -> Floats:
        """The Möbius coefficients of `subsets`, since max(x, y) = x + y − min(x, y)."""
        minima, maxima = np.split(weights, [len(self.subsets)])
        members = self.ends[self.n : len(self.subsets)].ravel()
        singles = np.bincount(members, np.repeat(maxima, 2), self.n)
        return np.asarray(minima + np.concatenate([singles, -maxima]))


def as_terms(measure: MobiusMeasure) -> tuple[Terms, Floats]:
    """A 2-additive measure's terms and weights. Input i has the least that it adds to a set."""
    terms = Terms(measure.n, tuple(subset for subset in measure.subsets if len(subset) == 2))
    listed = dict(measure.terms)
    a = np.array([listed.get(subset, 0) for subset in terms.subsets], dtype=float)
    maxima = np.maximum(-a[terms.n :], 0)
    return terms, np.concatenate([a - terms.coefficients(np.concatenate([0 * a, maxima])), maxima])


@dataclass(frozen=True, eq=False)
class Sorting:
    """Rows to be sorted into ordered classes."""

    x: Floats
    classes: Ints  # from 0 at the bottom, with none left out
    terms: Terms
    row_weights: Floats


def best_parameters(rows: Sorting, ridge: float, start: Floats | None = None) -> Floats:
    is_weight = np.arange(len(rows.terms.ends) + rows.classes.max()) < len(rows.terms.ends)
    start = np.zeros(len(is_weight)) if start is None else start
    objective, derivatives = partial(_objective, rows, ridge), partial(_derivatives, rows, ridge)
    return minimise(objective, derivatives, start, is_weight, tolerance=1e-12 * len(rows.x))


def log_evidence(rows: Sorting, ridge: float, best: Floats) -> float:
    """The log probability of the classes under this ridge, but for a constant.

    It is Laplace's approximation, in the Möbius coefficients and the thresholds. The thresholds'
    prior widens with the weights', and a ridge below 1 pays as for one more threshold. Otherwise a
    few rows that can be separated would pass for certainty.
    """
    count = len(rows.terms.subsets)
    free = np.r_[:count, len(rows.terms.ends) : len(best)]
    hessian = _derivatives(rows, ridge, best)[1](free)
    prior = count * np.log(ridge) + (rows.classes.max() + 1) * np.log(min(ridge, 1))
    narrowing = np.linalg.slogdet(hessian)[1] - prior
    return float(-_objective(rows, ridge, best) - narrowing / 2)


def _margins(rows: Sorting, parameters: Floats) -> Floats:
    weights, thresholds = np.split(parameters, [len(rows.terms.ends)])
    return threshold_margins(rows.terms.integrals(rows.x, weights), rows.classes, thresholds)


def _objective(rows: Sorting, ridge: float, parameters: Floats) -> float:
    weights = parameters[: len(rows.terms.ends)]
    loss = weighted_loss(_margins(rows, parameters), rows.row_weights)
    return float(loss + ridge * weights @ _pulls(rows.terms, weights) / 2)


def _pulls(terms: Terms, weights: Floats) -> Floats:
    """The gradient of the penalty, for a ridge of 1.

    A pair pays for both of its weights. So the best fit uses only one, which is its interaction.
    """
    pulls: Floats = IMPORTANCE_RIDGE * terms.shapley @ (weights @ terms.shapley)
    pulls[terms.n :] += weights[terms.n :]
    return pulls


def _derivatives(rows: Sorting, ridge: float, parameters: Floats) -> Derivatives:
    every = np.arange(len(rows.terms.ends))
    slopes, bends = slopes_and_bends(_margins(rows, parameters), rows.classes, rows.row_weights)
    by_weight = ridge * _pulls(rows.terms, parameters[every])
    for block in row_blocks(len(rows.x), len(every)):
        by_weight += rows.terms.values(rows.x[block], every) @ slopes[:, block].sum(axis=0)
    return np.concatenate([by_weight, -slopes.sum(axis=1)]), partial(_hessian, rows, ridge, bends)


def _hessian(rows: Sorting, ridge: float, bends: Floats, free: Ints) -> Floats:
    """In the parameters with these indices, which end with all the thresholds."""
    which = free[: -len(bends)]
    shapley, across = rows.terms.shapley[which], np.zeros((len(which), len(bends)))
    among = ridge * (np.diag(which >= rows.terms.n) + IMPORTANCE_RIDGE * shapley @ shapley.T)
    for block in row_blocks(len(rows.x), 200):  # long blocks, as each adds a whole matrix
        terms = rows.terms.values(rows.x[block], which)
        across -= terms @ bends[:, block].T
        terms *= np.sqrt(bends[:, block].sum(axis=0))
        among += terms @ terms.T
    among *= 1 + 1e-12 * np.eye(len(which))  # rounding can swallow a weak ridge on equal columns
    return np.block([[among, across], [across.T, np.diag(bends.sum(axis=1) + 1e-14)]])
