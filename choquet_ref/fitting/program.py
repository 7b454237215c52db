"""A convex quadratic program over fuzzy measures, and the proof that a point solves it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Final

import numpy as np

from choquet_ref._core.arrays import Floats
from choquet_ref.fitting.monotonicity import Family, broken_rows

FEASIBLE: Final = 1e-10
"""How far a solution may miss an inequality, whose numbers are at most about 1."""

OPTIMAL: Final = 1e-7
"""The largest duality gap of a solution, as a share of the objective's scale."""


class FitError(RuntimeError):
    """The solver's answer did not pass the checks, so there is no result."""


@dataclass(frozen=True, eq=False)
class Program:
    """Minimise |root · z − goal|² / 2 + slope · z, where rows · z >= floors.

    z is in origin + span(basis). It holds the coefficients of a monotone measure, and may hold
    more unknowns after them.
    """

    measures: Family
    root: Floats | None  # None where the objective is linear
    slope: Floats
    rows: Floats
    floors: Floats
    origin: Floats
    basis: Floats  # orthonormal columns
    sizes: Floats  # bounds on |z| at an optimum
    least_gain: float = 0.0  # the floor of every row of monotonicity
    goal: Floats | float = 0.0

    def gradient(self, z: Floats) -> Floats:
        if self.root is None:
            return self.slope
        return (self.root @ z - self.goal) @ self.root + self.slope

    @cached_property
    def principal_axes(self) -> tuple[Floats, Floats]:
        """The objective's curvatures, and their directions as columns that span the basis."""
        count = self.basis.shape[1]
        if self.root is None or not count:
            return np.zeros(count), self.basis
        _, lengths, turn = np.linalg.svd(self.root @ self.basis)
        return np.pad(lengths**2, (0, count - len(lengths))), self.basis @ turn.T

    def cuts(self, z: Floats, allowed: float) -> Floats:
        """Rows of monotonicity that z misses by more than is allowed."""
        rows = broken_rows(
            self.measures, z[: len(self.measures.subsets)], allowed - self.least_gain
        )
        return np.hstack([rows, np.zeros((len(rows), len(z) - rows.shape[1]))])


@dataclass(frozen=True, eq=False)
class Solution:
    z: Floats
    gap: float  # no feasible point has an objective lower by more than this
    rows: Floats  # the program's own, and then those of monotonicity that the proof uses
    multipliers: Floats
    needless: tuple[int, ...] = ()  # coefficients that are known to be 0 at every optimum


def certified(
    program: Program, z: Floats, rows: Floats, floors: Floats, multipliers: Floats
) -> Solution | None:
    """The point as a solution, if it is feasible and its duality gap is small."""
    offset, gap = z - program.origin, duality_gap(program, z, rows, floors, multipliers)
    is_proved = (
        gap <= OPTIMAL
        and np.abs(offset - program.basis @ (offset @ program.basis)).sum() <= FEASIBLE
        and (program.rows @ z >= program.floors - FEASIBLE).all()
        and not len(program.cuts(z, FEASIBLE))
    )
    return Solution(z, gap, rows, multipliers) if is_proved else None


def duality_gap(program: Program, z: Floats, rows: Floats, floors: Floats, guess: Floats) -> float:
    """A bound on how far the objective f can fall below f(z), whatever multipliers are guessed.

    `rows` and `floors` are any inequalities that every feasible w meets. With λ >= 0,
    r = ∇f(z) − λ·rows and d = w − z, f(w) − f(z) >= r·d + |root·d|² / 2 − λ·(rows·z − floors).
    On an axis of curvature c, the first two terms are at least −r² / 2c. On a flat axis, the
    bounds on |w| do better.
    """
    multipliers, (curvatures, axes) = np.maximum(guess, 0), program.principal_axes
    along = (program.gradient(z) - multipliers @ rows) @ axes
    is_curved = np.abs(along) < curvatures
    curved = (along[is_curved] ** 2 / curvatures[is_curved]).sum() / 2
    flat = axes @ np.where(is_curved, 0, along)
    slack = multipliers @ (rows @ z - floors)
    return float(np.maximum(0, slack + curved + flat @ z + np.abs(flat) @ program.sizes))


def region_of(measures: Family, rows: Floats, floors: Floats) -> Program:
    """The fuzzy measures of a family that meet some inequalities, with no objective yet."""
    count = len(measures.subsets)
    lengths = np.array([len(subset) for subset in measures.subsets])
    origin = (lengths == lengths.min()) / (lengths == lengths.min()).sum()
    # A reflection that takes the first axis to (1, …, 1) takes the others to sums of 0.
    mirror = np.ones(count)
    mirror[0] += np.sqrt(count)
    basis = np.eye(count)[:, 1:] - 2 / (mirror @ mirror) * np.outer(mirror, mirror[1:])
    return Program(measures, None, np.zeros(count), rows, floors, origin, basis, measures.sizes)


def with_more(region: Program, shares: Floats, low: float, high: float) -> Program:
    """That of the greatest Σ t, each in [low, high], with rows · a >= floors + shares · t."""
    count, more = len(region.origin), shares.shape[1]
    added = np.eye(more, count + more, count)
    return Program(
        region.measures,
        root=None,
        slope=-added.sum(axis=0),
        rows=np.vstack([np.hstack([region.rows, -shares]), added, -added]),
        floors=np.append(region.floors, np.repeat([low, -high], more)),
        origin=np.pad(region.origin, (0, more)),
        basis=np.hstack([np.pad(region.basis, ((0, more), (0, 0))), added.T]),
        sizes=np.append(region.sizes, np.full(more, max(-low, high))),
    )
