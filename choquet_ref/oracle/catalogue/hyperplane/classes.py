"""Clauses 7.14 to 7.18: deciding a class, normalising, and laying the classes on the line."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import combinations, pairwise
from typing import Any, Final

from choquet_ref import hyperplane
from choquet_ref._core.arithmetic import Number, in_common_units, scale_of, sum_of
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.ties import is_coarse, roundoff_to_close
from choquet_ref.oracle.declaring import Args, Claim, Decision, Json, Source, Values, inputs

_THRESHOLDS: Final = d.Listed(d.REAL, "thresholds")
_HYPERPLANE: Final[d.Fields] = {
    "measure": d.SIGNED_MEASURE,
    "a": d.VECTOR,
    "b": d.VECTOR,
    "thresholds": _THRESHOLDS,
}
_BOUNDARY_BELOW: Final = "boundary-below", "a row on a threshold is in the class below it"


def _line_inputs(source: Source, cuts: int) -> tuple[float, list[float]]:
    projected, *thresholds = inputs.reals(source, cuts + 1)
    return source.choice(thresholds) if source.one_in(5) else projected, sorted(thresholds)


def _two_class_inputs(source: Source) -> Args:
    projected, (threshold,) = _line_inputs(source, 1)
    return {"projected": projected, "threshold": threshold}


def _interval_inputs(source: Source) -> Args:
    projected, thresholds = _line_inputs(source, inputs.length(source))
    if source.stretched:
        projected = thresholds[inputs.late(source, len(thresholds))]
    return {"projected": projected, "thresholds": thresholds}


def _hyperplane_inputs(source: Source) -> Args:
    n = inputs.size(source)
    return {
        "measure": inputs.signed_measure(source, n),
        "a": inputs.moderate(source, n),
        "b": inputs.moderate(source, n),
        "thresholds": sorted(
            inputs.moderate(
                source, source.size("thresholds", source.integer(1, 3), sizes=d.SLOW_SIZES)
            )
        ),
    }


def _normalising_units(measure: Values, a: Values, b: Values, thresholds: Values) -> Json:
    shift, stretch, size = abs(min(a)), scale_of(b), scale_of(measure)
    return {
        "a": [8 * (abs(value) + shift) / stretch for value in a],
        "thresholds": [
            8 * (abs(cut) + shift * abs(measure[-1])) / stretch / size for cut in thresholds
        ],
    }


def _row_and_hyperplane(source: Source) -> Args:
    n = source.integer(1, 4)
    return {
        **{name: inputs.grid(source, n, -2, 2) for name in "xab"},
        "measure": inputs.grid_signed_measure(source, n),
        "thresholds": sorted(inputs.grid(source, source.integer(1, 3), -2, 2)),
    }


def _keeps_classes(f: Callable[..., Any], x: Values, **given: Values) -> list[Claim]:
    """Every row stays on its side of each threshold."""

    def sides(measure: Values, a: Values, b: Values, thresholds: Values) -> list[Any]:
        return [hyperplane.projection(x, measure, a, b) - cut for cut in thresholds]

    normalised = {key: [v.value for v in values] for key, values in f(*given.values()).items()}
    pairs = zip(sides(**given), sides(**normalised), strict=True)
    # Rounding may move a row that is next to a threshold.
    return [d.equal(after > 0, before > 0) for before, after in pairs if abs(before) > 0.01]


def _rows(source: Source, n: int) -> list[list[float]]:
    count = source.size("rows", source.integer(1, 6), most=263)
    values = inputs.moderate(source, n * count)
    return [values[row * n : (row + 1) * n] for row in range(count)]


def _centre_inputs(source: Source) -> Args:
    n = inputs.length(
        source, usual_most=3 if source.stretched else 20, dimension="attributes", sizes=d.SLOW_SIZES
    )
    return {"upper": _rows(source, n), "lower": _rows(source, n)}


def _centre_units(upper: Sequence[Values], lower: Sequence[Values]) -> Fraction:
    rows = [*upper, *lower]
    return (len(rows) + len(rows[0]) + 4) * Fraction(sum_of([abs(v) for row in rows for v in row]))


def _order(centres: Sequence[Values]) -> Decision:
    order, values = (
        hyperplane.class_order(centres),
        [value for centre in centres for value in centre],
    )
    if len(centres) == 1 or is_coarse(values, steps=8):
        return Decision(order)

    def dot(p: Sequence[Number], q: Sequence[Number]) -> Number:
        return sum(s * t for s, t in zip(p, q, strict=True))

    # Only ratios matter, so any unit will do.
    n, (multiples, _) = len(centres[0]), in_common_units(values)
    points = [multiples[start : start + n] for start in range(0, len(multiples), n)]
    lines = [[t - s for s, t in zip(p, q, strict=True)] for p, q in combinations(points, 2)]
    *others, longest = sorted(lines, key=lambda line: dot(line, line))
    differences = [dot(longest, longest) - dot(line, line) for line in others]
    differences += [t - s for s, t in pairwise(sorted(dot(point, longest) for point in points))]
    units = 16 * (len(longest) + 4) * dot(multiples, multiples)
    closeness = (roundoff_to_close(difference, units, band=0) for difference in differences)
    return Decision(order, unsafe_from=min(closeness, default=math.inf))


def _order_inputs(source: Source) -> Args:
    n = source.size("attributes", source.integer(1, 4), sizes=d.SLOW_SIZES)
    classes = range(source.size("classes", source.integer(1, 6), sizes=d.SLOW_SIZES))
    if source.stretched:
        # On a grid, so that ties are exact. The last attribute is the widest.
        n, classes = (
            (n, range(6))
            if source.stretched == "attributes"
            else (1 + (len(classes) < 100), classes)
        )
        return {
            "centres": [
                [*(source.integer(-2, 2) for _ in range(n - 1)), 4 * source.integer(-4, 4)]
                for _ in classes
            ]
        }
    if source.one_in(2):
        return {"centres": [[source.integer(-2, 2) for _ in range(n)] for _ in classes]}
    return {"centres": [[source.uniform() for _ in range(n)] for _ in classes]}


OPERATIONS: Final = (
    d.operation_of(
        hyperplane.in_upper_class,
        arguments={"projected": d.REAL, "threshold": d.REAL},
        inputs=_two_class_inputs,
        habits=[
            d.convention(
                *_BOUNDARY_BELOW, d.instead(lambda projected, threshold: projected > threshold)
            )
        ],
    ),
    d.operation_of(
        hyperplane.interval_class,
        arguments={"projected": d.REAL, "thresholds": _THRESHOLDS},
        inputs=_interval_inputs,
        habits=[
            d.convention(
                *_BOUNDARY_BELOW,
                d.instead(lambda projected, thresholds: sum(projected > cut for cut in thresholds)),
            )
        ],
    ),
    d.operation_of(
        hyperplane.normalised_hyperplane,
        arguments=_HYPERPLANE,
        result=d.Record(_HYPERPLANE),
        bound=d.Bound(
            "8(|a_i| + |s|) / β for a, and 8(|B| + |s·μ(N)|) / (β·M) for a threshold",
            _normalising_units,
        ),
        inputs=_hyperplane_inputs,
        laws=[d.law_of(_keeps_classes, {"x": d.VECTOR, **_HYPERPLANE}, _row_and_hyperplane)],
        habits=[
            d.mistake(
                "threshold-not-shifted",
                "it shifts a without moving the thresholds by s·μ(N)",
                d.instead(
                    lambda a, **rest: hyperplane.normalised_hyperplane(
                        a=[v - min(a) for v in a], **rest
                    )
                ),
            )
        ],
    ),
    d.operation_of(
        hyperplane.centre_distance,
        arguments={
            side: d.matrix(d.REAL, "row", "attribute", side, "n") for side in ("upper", "lower")
        },
        bound=d.Bound("(l + n + 4)·Σ|x| over all values of the l rows", _centre_units),
        inputs=_centre_inputs,
    ),
    d.operation_of(
        hyperplane.class_order,
        summary="The classes from the bottom of the line up, given their centres.",
        arguments={"centres": d.matrix(d.REAL, "class", "attribute", "classes", "n")},
        reference=_order,
        inputs=_order_inputs,
    ),
)
