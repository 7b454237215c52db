"""The conditions that rules can have, and the beam search for a class's next rule (clause 16.5)."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np

from choquet_ref._core.arrays import Floats, Ints
from choquet_ref.batch.rules import positions
from choquet_ref.batch.sparse_rules.weights import Fit, Singles
from choquet_ref.partitions import Partition
from choquet_ref.sparse_rules import Condition

_SHORTLIST: Final = 24
_BEAM: Final = 6
_GRAIN: Final = 2**20  # on this grid, a difference of two ramps is exact in single precision


@dataclass(frozen=True, eq=False)
class Conditions:
    """Each membership is a difference of two ramps, "at least first" less "at least last + 1"."""

    ramps: Singles  # ramps by rows; the first two are all 1 and all 0
    attributes: Ints
    rises: Ints
    falls: Ints


def conditions_on(
    x: Floats, partitions: Sequence[Partition], spans: Sequence[Condition]
) -> Conditions:
    ramps = np.zeros((2 + sum(p.labels - 1 for p in partitions), len(x)), np.float32)
    ramps[0], start, places = 1, 2, []
    for i, p in enumerate(partitions):
        t = np.rint(positions(x[:, [i]], [p])[:, 0] * _GRAIN) / _GRAIN
        for k in range(p.labels - 1):
            ramps[start + k] = np.clip(t - k, 0, 1)
        places.append([0, *range(start, start + p.labels - 1), 1])
        start += p.labels - 1
    table = [(i, places[i][first], places[i][last + 1]) for i, first, last in spans]
    return Conditions(ramps, *np.array(table, dtype=np.intp).reshape(-1, 3).T)


class Candidate(NamedTuple):
    profit: float  # the estimated fall in the loss, less the cost of the conditions
    consequent: int
    conditions: tuple[int, ...]
    degrees: Singles


def signature(degrees: Singles) -> int:
    """Equal for two rules that match every training row alike."""
    return hash(degrees.tobytes())


def best_candidates(
    pool: Conditions, fit: Fit, y: Ints, costs: Floats, depth: int, tried: Container[int]
) -> list[Candidate]:
    """For each class, the most profitable rule that is found and has not been tried, if any."""
    classes, probabilities = fit.terms.classes, fit.probabilities.astype(np.float32)
    # Products of tiny probabilities would be subnormal, and so very slow.
    probabilities[probabilities < 1e-9] = 0
    expected = probabilities[classes]
    expected *= fit.terms.degrees

    def best_of(k: int) -> Candidate:
        p, own = probabilities[k], np.flatnonzero(classes == k)
        residuals, curvatures = (y == k) - p, p * (1 - p) + np.float32(1e-9)
        beam: list[tuple[int, ...]] = [()]
        degrees = np.ones((1, len(y)), np.float32)
        best = Candidate(0, k, (), degrees[0])
        for length in range(1, depth + 1):
            sets, degrees = _shortlist(pool, beam, degrees, residuals, curvatures)
            # A rule gains nothing by what the other terms could do if they were weighed again.
            weighted = degrees * p
            shared = -weighted @ expected.T
            shared[:, own] += weighted @ fit.terms.degrees[own].T
            novelty = degrees**2 @ curvatures - ((shared @ fit.inverse) * shared).sum(axis=1)
            # Rounded, so that the order of the conditions settles a tie on every machine.
            profits = np.round(_gains(degrees @ residuals, novelty), 3) - costs[k] * length
            order = np.argsort(-profits, kind="stable")
            for i in order[profits[order] > best.profit]:
                if signature(degrees[i]) not in tried:
                    best = Candidate(profits[i], k, sets[i], degrees[i].copy())
                    break
            beam, degrees = [sets[i] for i in order[:_BEAM]], degrees[order[:_BEAM]]
        return best

    return [found for found in map(best_of, range(len(probabilities))) if found.conditions]


def _shortlist(
    pool: Conditions,
    beam: Sequence[tuple[int, ...]],
    degrees: Singles,
    residuals: Singles,
    curvatures: Singles,
) -> tuple[list[tuple[int, ...]], Singles]:
    """The likeliest ways to add a condition to a rule of the beam, and their degrees.

    With the product in place of the minimum, one product of matrices weighs them all.
    """
    weighted = degrees * curvatures
    sums = np.vstack([degrees * residuals, weighted, weighted * degrees]) @ pool.ramps.T
    slopes, means, squares = (sums[:, pool.rises] - sums[:, pool.falls]).reshape(3, len(beam), -1)
    gains = _gains(slopes, squares - means**2 / curvatures.sum())
    for own, conditions in zip(gains, beam, strict=True):
        for condition in conditions:
            own[pool.attributes == pool.attributes[condition]] = -np.inf
    best = np.argsort(-np.round(gains, 3), axis=None, kind="stable")[:_SHORTLIST]
    parents, added = np.unravel_index(best[gains.flat[best] > -np.inf], gains.shape)
    sets = [tuple(sorted((*beam[i], c))) for i, c in zip(parents, added.tolist(), strict=True)]
    distinct = sorted(set(sets))
    places = list(map(sets.index, distinct))
    memberships = pool.ramps[pool.rises[added[places]]] - pool.ramps[pool.falls[added[places]]]
    return distinct, np.minimum(degrees[parents[places]], memberships)


def _gains(slopes: Singles, curvatures: Singles) -> Singles:
    """What a Newton step on a new weight takes off the loss; negative if it would go below 0."""
    return np.asarray(slopes * np.abs(slopes) / (2 * (np.maximum(curvatures, 0) + 1)))
