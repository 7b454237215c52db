"""Clauses 12.1 to 12.4: folds, samples and aligned ranks. Those of p-values are in `p_values`."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Any, Final, TypeAlias

from choquet_ref._core.arithmetic import ROUNDING, Number, in_common_units, magnitude
from choquet_ref._core.checks import require
from choquet_ref.experiments import rank_tests
from choquet_ref.experiments.cross_validation import stratified_folds, stratified_tenth
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.ties import roundoff_to_close
from choquet_ref.oracle.declaring import Args, Claim, Decision, Source, inputs

Results: TypeAlias = Sequence[Sequence[Fraction]]

RESULTS: Final[d.Fields] = {"results": d.matrix(d.REAL, "data set", "method", "sets", "methods")}
_CLASSES: Final = d.Listed(d.WHOLE, "rows")


def results_inputs(source: Source) -> Args:
    n, k = inputs.few(source), inputs.few(source, 2)
    n, k = (2, 2) if source.stretched else (n, k)
    n = source.size("sets", n, sizes={13: 2, 36: 1, 67: 1, 700: 1})  # (nk)³ passes 32 bits
    k = source.size("methods", k, sizes=d.SLOW_SIZES)
    match 1 if source.turn == 1 else source.integer(0, 4):
        case 0:
            cells: list[float] = [source.integer(70, 75) for _ in range(n * k)]
        case 1:
            cells = [source.integer(9000, 9020) / 100 for _ in range(n * k)]
        case 2:
            cells = inputs.reals(source, n * k)
        case _:
            cells = [source.uniform(50, 100) for _ in range(n * k)]
    return {"results": [cells[i : i + k] for i in range(0, n * k, k)]}


def of_ranks(answer: Any, results: Results) -> Decision:
    """An answer that holds unless rounding carries two leads across the edge of a tie.

    Rounding may also swap neighbours, so two are apart only if every row's width agrees on it.
    """
    # Only ratios matter, so the unit is one in which means and widths are whole too.
    k, (values, _) = len(results[0]), in_common_units([x for row in results for x in row])
    table = [values[start : start + k] for start in range(0, len(values), k)]
    rows = [(row, sum(row), k * max(map(magnitude, row))) for row in table]
    per_width = ROUNDING.denominator
    cells = sorted(((k * x - total) * per_width, size) for row, total, size in rows for x in row)
    leads, narrowest = [lead for lead, _ in cells], min(width for _, width in cells)
    up_to = list(accumulate((lead + width for lead, width in cells), max))
    down_to = list(accumulate((lead - width for lead, width in reversed(cells)), min))[::-1]

    def margin(i: int) -> Number:
        tied = narrowest - (leads[i + 1] - leads[i])
        apart = min(leads[i + 1] - up_to[i], down_to[i + 1] - leads[i])
        return max(tied, apart, 0)

    units = 4 * (k + 2) * per_width * max(size for _, _, size in rows)
    closeness = roundoff_to_close(min(map(margin, range(len(leads) - 1))), units, band=0)
    return Decision(answer, unsafe_from=closeness if units else math.inf)


def _negated(args: Args) -> Args:
    return {**args, "results": [[-x for x in row] for row in args["results"]]}


LOWER_IS_BETTER: Final[d.Habit] = d.convention(
    "lower-is-better", "rank 1 goes to the lowest result, as for error rates", d.sending(_negated)
)


def _grid_results(source: Source) -> Args:
    k = source.integer(2, 5)
    return {"results": [inputs.grid(source, k) for _ in range(source.integer(1, 5))]}


def _aligned(f: Callable[..., Any], results: Results) -> list[Claim]:
    """Adding a constant to the results on one data set changes nothing."""
    return [d.equal(f([[x + 1 for x in results[0]], *results[1:]]), f(results))]


def _rank_squares(results: Results) -> tuple[int, int, Fraction, Fraction, Fraction]:
    """n, k, Σ R_j², Σ S_i², and the sum of the squares of all the places."""
    ranks = rank_tests.aligned_ranks(results)
    n, k = len(ranks), len(ranks[0])
    by_method = sum(sum(column) ** 2 for column in zip(*ranks, strict=True))
    by_set = sum(sum(row) ** 2 for row in ranks)
    places = sum(place**2 for place in range(1, n * k + 1))
    return n, k, Fraction(by_method), Fraction(by_set), Fraction(places)


def _statistic_units(results: Results) -> Fraction:
    n, k, by_method, by_set, places = _rank_squares(results)
    within = places - by_set / k
    statistic = (k - 1) * (by_method - Fraction(k * n**2 * (k * n + 1) ** 2, 4)) / within
    return 2 * (n + k + 8) * ((k - 1) * by_method + statistic * places) / within


def _keel_aligned_ranks(results: Results) -> Decision:
    """It divides the numerator's sum of squares by k, not the denominator's, as in KEEL."""
    n, k, by_method, by_set, places = _rank_squares(results)
    require(places != by_set, "the denominator is 0")
    between = by_method / k - Fraction(k * n**2 * (k * n + 1) ** 2, 4)
    return of_ranks((k - 1) * between / (places - by_set), results)


def _labelled_rows(source: Source, least: int) -> list[int]:
    if classes := source.size("classes", 0, most=263):
        return source.shuffled(
            [*range(classes), *(source.integer(0, classes - 1) for _ in range(least))]
        )
    last = source.choice([0, 1, 2, 11])
    return [
        source.integer(0, last) for _ in range(least + inputs.length(source, 0, dimension="rows"))
    ]


def _fold_inputs(source: Source) -> Args:
    folds = source.size("folds", source.choice([2, 3, 5, 10]), most=263)
    return {"classes": _labelled_rows(source, folds), "folds": folds, "seed": inputs.word(source)}


def _even(f: Callable[..., Any], classes: Sequence[int], folds: int, seed: int) -> list[Claim]:
    """Fold sizes differ by at most 1, overall and within each class."""
    dealt = list(zip(classes, f(classes, folds, seed), strict=True))
    groups = [[fold for k, fold in dealt if own in (k, None)] for own in (None, *set(classes))]
    sizes = ([group.count(fold) for fold in range(folds)] for group in groups)
    return [Claim(max(s) - min(s) <= 1, f"the sizes {s} should differ by at most 1") for s in sizes]


_FOLDING: Final[d.Fields] = {"classes": _CLASSES, "folds": d.Whole(2), "seed": d.WORD}


def _of_results(function: Callable[[Results], Any], **rest: Any) -> d.Operation:
    return d.operation_of(
        function,
        arguments=RESULTS,
        reference=lambda results: of_ranks(function(results), results),
        inputs=results_inputs,
        laws=[d.law_of(_aligned, RESULTS, _grid_results)],
        **rest,
    )


OPERATIONS: Final = (
    d.operation_of(
        stratified_folds,
        arguments=_FOLDING,
        replays_doubles=True,
        inputs=_fold_inputs,
        laws=[_even],
    ),
    d.operation_of(
        stratified_tenth,
        arguments={"classes": _CLASSES, "seed": d.WORD},
        replays_doubles=True,
        inputs=lambda source: {
            "classes": _labelled_rows(source, source.choice([10, 30])),
            "seed": inputs.word(source),
        },
    ),
    _of_results(
        rank_tests.aligned_ranks,
        result=RESULTS["results"],
        habits=[LOWER_IS_BETTER],
    ),
    _of_results(
        rank_tests.mean_aligned_ranks,
        clause="12.3",
        result=d.Listed(d.REAL),
        bound=d.Bound(
            "n · the result",
            lambda results: [
                len(results) * rank for rank in rank_tests.mean_aligned_ranks(results)
            ],
        ),
        habits=[LOWER_IS_BETTER],
    ),
    _of_results(
        rank_tests.aligned_ranks_statistic,
        summary="The statistic T of the Friedman aligned-ranks test.",
        result=d.REAL,
        bound=d.Bound(
            "2·(n + k + 8)·((k − 1)·Σ R_j² + T·(1² + … + (nk)²)) / the denominator of T",
            _statistic_units,
        ),
        habits=[d.mistake_of(_keel_aligned_ranks)],
    ),
)
