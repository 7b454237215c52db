"""Fitting a Choquet hyperplane under a logistic loss, by damped Gauss-Newton steps.

The parameters are one vector: Möbius coefficients, a, b and the thresholds. The loss is
Σ weight · log(1 + exp(−margin)), where the weight is the row's. The margins, one for each row and
threshold, are those that D_c sums.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from choquet_ref._core.arrays import Floats, Ints, blocks
from choquet_ref.batch.hyperplane import slopes_and_bends, threshold_margins, weighted_loss

_CONVERGED: Final = 1e-4
"""A step that lowers the objective by a smaller share is the last."""

MAX_GRAM_LENGTH: Final = 1 << 11
_GRAM_BITS: Final = 21


@dataclass(frozen=True, eq=False)
class LogisticProblem:
    x: Floats  # attributes by rows
    classes: Ints  # from 0 at the bottom of the line
    members: Ints  # a row for each subset, padded by repeating an element
    fixed: Floats  # the value of each parameter, or NaN if it may move
    row_weights: Floats

    @cached_property
    def free(self) -> NDArray[np.bool_]:
        return np.isnan(self.fixed)


class Prior(NamedTuple):
    """The regularisation Σ weight · (parameter − centre)² / 2."""

    weights: Floats
    centre: Floats


class Solution(NamedTuple):
    parameters: Floats
    objective: float


def parts(problem: LogisticProblem, parameters: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The Möbius coefficients, a, b and the thresholds."""
    k, n = len(problem.members), len(problem.x)
    m, rest = parameters[:k], parameters[k:]
    return m, rest[:n], rest[n : 2 * n], rest[2 * n :]


def minimised(problem: LogisticProblem, prior: Prior, start: Floats, steps: int) -> Solution:
    """Levenberg and Marquardt's method, for at most `steps` steps, each of which goes downhill."""
    best, damping = Solution(start, objective(problem, prior, start)), 1e-2
    for _ in range(steps):
        gradient, curvature = derivatives(problem, prior, best.parameters)
        scale = np.diag(curvature.diagonal() + 1e-3 * curvature.diagonal().mean() + 1e-12)
        while True:
            if solved := cholesky_solve(curvature + damping * scale, gradient):
                moved = best.parameters.copy()
                moved[problem.free] -= solved[0]
                if (value := objective(problem, prior, moved)) < best.objective:
                    break
            damping = max(damping * 10, 1e-5)
            if damping > 10:
                return best
        converged = damping <= 1e-2 and value > best.objective * (1 - _CONVERGED)
        best, damping = Solution(moved, value), damping / 5
        if converged:
            break
    return best


def objective(problem: LogisticProblem, prior: Prior, parameters: Floats) -> float:
    """The logistic loss plus the regularisation."""
    total = (prior.weights * (parameters - prior.centre) ** 2).sum() / 2
    for block in blocks(len(problem.classes), MAX_GRAM_LENGTH):
        total += weighted_loss(_margins(problem, parameters, block), problem.row_weights[block])
    return float(total)


def row_slopes(problem: LogisticProblem, parameters: Floats) -> Floats:
    """How fast the loss rises with each row's projection."""
    rows = blocks(len(problem.classes), MAX_GRAM_LENGTH)
    margins = np.hstack([_margins(problem, parameters, block) for block in rows])
    slopes, _ = slopes_and_bends(margins, problem.classes, problem.row_weights)
    return np.asarray(slopes.sum(axis=0))


def log_evidence(problem: LogisticProblem, prior: Prior, parameters: Floats) -> float:
    """The log probability of the classes under the prior, by Laplace's approximation at a minimum.

    It is −inf where rounding leaves the curvature singular.
    """
    gradient, curvature = derivatives(problem, prior, parameters)
    if not (solved := cholesky_solve(curvature, gradient)):
        return -math.inf
    _, log_determinant = solved
    narrowing = log_determinant - float(np.log(prior.weights[problem.free]).sum())
    return -objective(problem, prior, parameters) - narrowing / 2


def derivatives(
    problem: LogisticProblem, prior: Prior, parameters: Floats
) -> tuple[Floats, Floats]:
    """The objective's gradient and Gauss-Newton curvature, in the free parameters."""
    m, _, _, thresholds = parts(problem, parameters)
    free, split = problem.free, len(parameters) - len(thresholds)
    gradient = prior.weights * (parameters - prior.centre)
    curvature, free_thresholds = np.diag(prior.weights[free]), free[split:]
    corner = free[:split].sum()
    for block in blocks(len(problem.classes), MAX_GRAM_LENGTH):
        vectors, classes = _jacobian(problem, parameters, block), problem.classes[block]
        projected = np.einsum("s,sr->r", m, vectors[: len(m)])
        margins = threshold_margins(projected, classes, thresholds)
        slopes, bends = slopes_and_bends(margins, classes, problem.row_weights[block])
        gradient[:split] += np.einsum("pr,r->p", vectors[:split], slopes.sum(axis=0))
        gradient[split:] -= slopes.sum(axis=1)
        roots = np.sqrt(bends.sum(axis=0))
        vectors[:split] *= roots
        vectors[split:] = -bends / roots
        gram = rounded_gram(vectors if free.all() else vectors[free])
        gram[corner:, corner:] = np.diag(bends.sum(axis=1)[free_thresholds])
        curvature += gram
    return gradient[free], curvature


def _margins(problem: LogisticProblem, parameters: Floats, block: slice) -> Floats:
    m, a, b, thresholds = parts(problem, parameters)
    z = a[:, None] + b[:, None] * problem.x[:, block]
    lowest = z[problem.members[:, 0]]
    for member in problem.members.T[1:]:
        np.minimum(lowest, z[member], out=lowest)
    projected: Floats = np.einsum("s,sr->r", m, lowest)
    return threshold_margins(projected, problem.classes[block], thresholds)


def _jacobian(problem: LogisticProblem, parameters: Floats, block: slice) -> Floats:
    """How each row's projection moves with each parameter, as parameters by rows."""
    m, a, b, _ = parts(problem, parameters)
    x = problem.x[:, block]
    z, rows = a[:, None] + b[:, None] * x, x.shape[1]
    jacobian = np.zeros((len(parameters), rows))
    lowest, by_a, by_b, _ = parts(problem, jacobian)
    members = problem.members.astype(np.int16)
    lowest[:], owner = z[members[:, 0]], members[:, :1]
    for member in members.T[1:]:
        values = z[member]
        owner = owner + (values < lowest) * (member[:, None] - owner)
        np.minimum(lowest, values, out=lowest)
    # A subset's coefficient weighs whichever of its attributes is lowest in the row.
    cells = owner.astype(np.intp) * rows + np.arange(rows)
    by_a[:] = np.bincount(cells.ravel(), np.repeat(m, rows), x.size).reshape(x.shape)
    by_b[:] = by_a * x
    return jacobian


def rounded_gram(vectors: Floats) -> Floats:
    """The dot product of each two rows, after rounding each row to 21 bits of its largest value.

    With at most 2^11 terms of 42 bits, every partial sum is exact, so their order cannot matter.
    """
    _, exponents = np.frexp(np.maximum(vectors.max(axis=1), -vectors.min(axis=1)))
    units = np.ldexp(1.0, np.maximum(exponents, -400) - _GRAM_BITS)
    whole = vectors * (1 / units)[:, None]
    np.rint(whole, out=whole)
    return np.asarray(whole @ whole.T * units * units[:, None])


def cholesky(matrix: Floats, vectors: Floats) -> tuple[Floats, Floats] | None:
    """L and L⁻¹ · v for each row v, where matrix = L · Lᵀ; None unless it is positive definite.

    What lies above the diagonal of L has no meaning.
    """
    size = len(matrix)
    # As extra rows, the vectors go through the forward substitution while L is being found.
    lower = np.vstack([matrix, vectors])
    for j in range(size):
        column = lower[j:, j] - np.einsum("ik,k->i", lower[j:, :j], lower[j, :j])
        if not column[0] > 0:
            return None
        np.divide(column, math.sqrt(column[0]), out=lower[j:, j])
    return lower[:size], lower[size:]


def cholesky_solve(matrix: Floats, vector: Floats) -> tuple[Floats, float] | None:
    """The x with matrix · x = vector, and log det matrix; None unless it is positive definite."""
    if not (factored := cholesky(matrix, vector)):
        return None
    lower, (x,) = factored
    for j in reversed(range(len(x))):
        x[j] /= lower[j, j]
        x[:j] -= x[j] * lower[j, :j]
    return x, 2 * float(np.log(lower.diagonal()).sum())
