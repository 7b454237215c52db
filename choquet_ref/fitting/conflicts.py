"""Whether constraints can all hold, and a smallest set of them that cannot."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Final

import numpy as np

from choquet_ref._core.arrays import Floats
from choquet_ref._core.checks import InputError
from choquet_ref._core.subsets import mask_of, subset_of
from choquet_ref.datasets.notes import listed
from choquet_ref.datasets.statements import constraint_text
from choquet_ref.fitting.linear import Inequalities, inequalities
from choquet_ref.fitting.monotonicity import Family, family, largest_k, subsets_up_to
from choquet_ref.fitting.problem import Problem
from choquet_ref.fitting.program import FEASIBLE, region_of, with_more
from choquet_ref.fitting.search import Solver, proved, solve

WORST_MISS: Final = 4  # two interactions differ by at most 2, and a floor is at most 1

# Finding the smallest conflict is NP-hard, so that search has a budget.
_MOST_TRIALS: Final = 400
_TRIAL_UNKNOWNS: Final = 20_000  # summed over the trials
_MOST_BRANCHES: Final = 100_000


class ConflictError(InputError):
    """No measure meets the constraints.

    Attributes:
        conflict: constraints that cannot hold together, though any fewer of them can. Each is an
            argument's name and a position in it, such as ("preferences", 2).
        is_smallest: whether it is proved that no conflict has fewer constraints.
        sufficient_k: the least k with which every constraint can be met, or None if no k within
            the limits would do.
    """

    def __init__(
        self,
        message: str,
        conflict: tuple[tuple[str, int], ...] = (),
        is_smallest: bool = False,
        sufficient_k: int | None = None,
    ) -> None:
        super().__init__(message)
        self.conflict, self.is_smallest, self.sufficient_k = conflict, is_smallest, sufficient_k


@dataclass(frozen=True, eq=False)
class Trial:
    """The measure that comes nearest to meeting some inequalities."""

    a: Floats
    conflict: tuple[int, ...]  # constraints that are proved not to hold together, if any


def trial(measures: Family, bounds: Inequalities, solver: Solver) -> Trial:
    region = region_of(measures, bounds.rows, bounds.floors)
    best = proved(solve(with_more(region, np.ones((len(bounds.rows), 1)), -WORST_MISS, 0), solver))
    a, miss = best.z[:-1], -float(best.z[-1])
    # By duality every measure misses by miss − gap, and the proof uses only these constraints.
    used = bounds.owners[best.multipliers[: len(bounds.rows)] > 0]
    return Trial(a, tuple(sorted(set(used.tolist()))) if miss - best.gap > FEASIBLE else ())


def conflict_error(
    problem: Problem,
    failed: Trial,
    places: Sequence[tuple[str, int]],
    alternatives: Sequence[str],
    criteria: Sequence[str],
    solver: Solver,
) -> ConflictError:
    bounds = inequalities(problem.x, problem.constraints, problem.measures.subsets)
    conflict, is_smallest = smallest_conflict(problem.measures, bounds, failed.conflict, solver)
    k, n = _sufficient_k(problem, conflict, solver), problem.measures.n
    what = "this constraint" if len(conflict) == 1 else f"these {len(conflict)} constraints at once"
    texts = (constraint_text(problem.constraints[i], alternatives, criteria) for i in conflict)
    lines = [f"no measure of this kind meets {what}:", *(f"  {text}" for text in texts)]
    if not is_smallest:
        lines.append("Each of them is needed, but a smaller set elsewhere may conflict too.")
    if k:
        lines.append(f"With k = {k}, every constraint can be met.")
    else:
        reach = "No k" if largest_k(n) == n else f"No k up to the limit of {largest_k(n)}"
        lines.append(f"{reach} lets every constraint be met.")
        turned = [criteria[i] for i in _sufficient_turns(problem, conflict, solver)]
        if turned:
            lines.append(f"Turning one criterion's direction would: {listed(turned)} (--minimise).")
    lines.append("With --relax (relax=True), you get the measure that violates them least.")
    return ConflictError("\n".join(lines), tuple(places[i] for i in conflict), is_smallest, k)


def _sufficient_k(problem: Problem, conflict: Sequence[int], solver: Solver) -> int | None:
    n, tried = problem.measures.n, set(problem.measures.subsets)
    for k in range(1, largest_k(n) + 1):
        subsets = tuple(filter(problem.flat.isdisjoint, subsets_up_to(n, k)))
        if tried.issuperset(subsets):
            continue
        if _can_be_met(replace(problem, measures=family(n, subsets)), conflict, solver):
            return k
    return None


def _sufficient_turns(problem: Problem, conflict: Sequence[int], solver: Solver) -> Iterator[int]:
    x = problem.x
    for i, is_turned in enumerate(np.eye(problem.measures.n, dtype=bool) if len(x) else ()):
        turned = replace(problem, x=np.where(is_turned, x.min() + x.max() - x, x))
        if _can_be_met(turned, conflict, solver):
            yield i


def _can_be_met(problem: Problem, conflict: Sequence[int], solver: Solver) -> bool:
    # The known conflict is the quicker test, and often enough.
    lists = [problem.constraints[i] for i in conflict], problem.constraints
    tests = (inequalities(problem.x, some, problem.measures.subsets) for some in lists)
    return not any(trial(problem.measures, bounds, solver).conflict for bounds in tests)


def smallest_conflict(
    measures: Family, bounds: Inequalities, conflict: tuple[int, ...], solver: Solver
) -> tuple[tuple[int, ...], bool]:
    """A conflict from which nothing can be dropped, and whether none is proved to be smaller."""
    # Each measure that is tried leaves the mask of the constraints that it breaks.
    broken: list[int] = []

    def conflicts(chosen: int) -> bool:
        if any(not mask & chosen for mask in broken):
            return False
        found = trial(measures, bounds.of(sorted(subset_of(chosen))), solver)
        if not found.conflict:
            missed = bounds.owners[bounds.rows @ found.a < bounds.floors - FEASIBLE]
            broken.append(mask_of(set(missed.tolist())) & ~chosen)
        return bool(found.conflict)

    best = _irreducible(mask_of(conflict), conflicts)
    most_trials = len(broken) + min(_MOST_TRIALS, _TRIAL_UNKNOWNS // len(measures.subsets))
    sets = (
        chosen
        for size in range(1, best.bit_count())
        for chosen in _hitting_sets(broken, size, chosen=0, barred=0)
    )
    for chosen in islice(sets, _MOST_BRANCHES):
        if len(broken) >= most_trials:
            break
        if chosen and conflicts(chosen):
            return tuple(sorted(subset_of(chosen))), True
    return tuple(sorted(subset_of(best))), next(sets, None) is None and len(broken) < most_trials


def _irreducible(chosen: int, conflicts: Callable[[int], bool]) -> int:
    for constraint in sorted(subset_of(chosen)):
        rest = chosen - (1 << constraint)
        if rest and conflicts(rest):
            chosen = rest
    return chosen


def _hitting_sets(broken: list[int], size: int, chosen: int, barred: int) -> Iterator[int]:
    """Sets of `size` more constraints that no measure tried so far meets, and 0 at each branch.

    A conflict must be such a set. `broken` may grow between one set and the next.
    """
    choices = [mask & ~barred for mask in broken if not mask & chosen]
    yield 0 if choices else chosen
    if size == 0:
        return
    choices = choices or [mask & ~barred for mask in broken if not mask & chosen]
    narrowest = min(choices, key=int.bit_count)
    if size == 1:
        for mask in choices:
            narrowest &= mask
    while narrowest:
        constraint = narrowest & -narrowest
        yield from _hitting_sets(broken, size - 1, chosen | constraint, barred)
        barred |= constraint
        narrowest -= constraint
