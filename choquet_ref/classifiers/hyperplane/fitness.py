"""What the binary GA maximises: D_c of the hyperplane that each chromosome spells."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from choquet_ref._core.arrays import Floats, Ints
from choquet_ref._core.subsets import Subsets
from choquet_ref.batch.hyperplane import (
    Hyperplanes,
    measure_norms,
    penalised_totals,
    shared_supersets,
)
from choquet_ref.ga.binary import BinaryChromosome


@dataclass(frozen=True, eq=False)
class HyperplaneProblem:
    """Scaled rows, and the parameters that a fit has to find."""

    x: Floats
    classes: Ints  # from 0 at the bottom of the line, with none left out
    subsets: Subsets | None  # None for a whole table
    a: Floats | None = None  # None unless fixed
    b: Floats | None = None

    @property
    def sizes(self) -> tuple[int, int, int, int]:
        """How many free parameters the measure, a, b and the thresholds have."""
        n = self.x.shape[1]
        return (
            2**n - 1 if self.subsets is None else len(self.subsets),
            n if self.a is None else 0,
            n if self.b is None else 0,
            int(self.classes.max()),
        )

    @cached_property
    def shared(self) -> Floats | None:
        return None if self.subsets is None else shared_supersets(self.x.shape[1], self.subsets)


def decoded(
    problem: HyperplaneProblem, chromosomes: Sequence[BinaryChromosome], bits: int
) -> Hyperplanes:
    """Clause 8.1 on every gene, in the order of `problem.sizes`."""
    values = 2 * (np.array(chromosomes, dtype=np.float64) / 2.0**bits - 0.5)
    measures, a, b, thresholds = np.split(values, np.cumsum(problem.sizes[:-1]), axis=1)
    shape = (len(values), problem.x.shape[1])
    return Hyperplanes(
        subsets=problem.subsets,
        measures=measures if problem.subsets else np.insert(measures, 0, 0, axis=1),
        a=a if problem.a is None else np.broadcast_to(problem.a, shape),
        b=b if problem.b is None else np.broadcast_to(problem.b, shape),
        thresholds=np.sort(thresholds, axis=1),
    )


def penalised_distances(
    problem: HyperplaneProblem,
    penalties: Floats,
    bits: int,
    chromosomes: Sequence[BinaryChromosome],
) -> list[float]:
    """Clause 7.13 for each chromosome, or −inf where its measure is 0."""
    planes = decoded(problem, chromosomes, bits)
    totals = penalised_totals(planes, problem.x, problem.classes, penalties)
    norms = measure_norms(planes.measures, problem.shared)
    return list(np.divide(totals, norms, out=np.full(len(norms), -np.inf), where=norms > 0))
