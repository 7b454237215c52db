"""The arguments of fitting problems: their kinds, and how they are drawn."""

import math
from typing import Final

from choquet_ref._core.subsets import MobiusMeasure
from choquet_ref.identification import QUANTITIES, Constraint, differences
from choquet_ref.measures import k_additive_subsets
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.declaring import Args, Source, inputs

ROWS: Final = d.matrix(d.REAL, "alternative", "criterion", "rows", "n")
SCORES: Final = d.Listed(d.REAL, "rows")
CONSTRAINTS: Final = d.Listed(
    d.Record(
        {
            "quantity": d.Name(tuple(QUANTITIES)),
            "first": d.Listed(d.WHOLE),
            "second": d.Listed(d.WHOLE),
            "low": d.Nullable(d.REAL),
            "high": d.Nullable(d.REAL),
        },
        Constraint,
    ),
    "constraints",
)

_STEPS: Final = 256


def constraint(
    quantity: str, first: list[int], second: list[int], low: float | None, high: float | None = None
) -> Args:
    return {"quantity": quantity, "first": first, "second": second, "low": low, "high": high}


def prefer(better: int, worse: int, threshold: float) -> Args:
    return constraint("score", [better], [worse], threshold)


def alternatives(source: Source, count: int, n: int) -> list[list[float]]:
    """Rows on a grid, at times with repeats or with a criterion that never varies."""
    rows = [inputs.grid(source, n) for _ in range(count)]
    match source.integer(0, 7):
        case 0:
            return [list(source.choice(rows)) for _ in rows]
        case 1:
            return [[0.5, *row[1:]] for row in rows]
        case 2:
            return [[value - 0.5 for value in row] for row in rows]
    return rows


def hidden_measure(source: Source, n: int, k: int) -> MobiusMeasure:
    """A k-additive fuzzy measure: a mean of minima and maxima. Its arithmetic is exact."""
    subsets = k_additive_subsets(n, k)
    a = dict.fromkeys(subsets, 0.0)
    for weight in inputs.grid_weights(source, n):
        chosen, is_maximum = source.choice(subsets), source.one_in(2)
        for s in subsets:
            if s == chosen or (is_maximum and set(s) < set(chosen)):
                a[s] += -weight if is_maximum and len(s) % 2 == 0 else weight
    return MobiusMeasure(n, subsets, tuple(a.values()))


def constraints_met_by(
    source: Source, x: list[list[float]], measure: MobiusMeasure, count: int
) -> list[Args]:
    """A preference, and then constraints of any kind. Each is met with a little to spare."""
    kinds = ["score", *(source.choice(["score", *QUANTITIES]) for _ in range(count - 1))][:count]

    def indices(quantity: str) -> tuple[int, ...]:
        if quantity == "interaction":
            return tuple(source.shuffled(range(measure.n))[:2])
        last = (len(x) if quantity == "score" else measure.n) - 1
        return (last - source.integer(0, min(last, 20 if count > 4 else 5)),)

    bare = [
        Constraint(q, indices(q), () if i and source.one_in(3) else indices(q), 0, None)
        for i, q in enumerate(kinds)
    ]
    drawn = []
    for i, (c, found) in enumerate(zip(bare, differences(x, bare, measure), strict=True)):
        # The odd offset keeps a rounding from deciding the step.
        step = math.floor(found * _STEPS + 0.123)
        low, high = ((step + sign * source.choice([2, 8])) / _STEPS for sign in (-1, 1))
        ends = source.choice([(low, None), (low, high), (None, high)]) if i else (low, None)
        drawn.append(constraint(c.quantity, list(c.first), list(c.second), *ends))
    return drawn


def at_any_scale(source: Source, args: Args) -> Args:
    """The same problem, at times in units up to 2^20 times larger or smaller."""
    factor = 2.0 ** source.integer(-20, 20) if source.one_in(4) else 1

    def rescaled(c: Args) -> Args:
        ends = {end: c[end] * factor for end in ("low", "high") if c[end] is not None}
        return {**c, **ends} if c["quantity"] == "score" else c

    scaled: dict[str, object] = {"x": [[value * factor for value in row] for row in args["x"]]}
    if args.get("y"):
        scaled["y"] = [value * factor for value in args["y"]]
    if "constraints" in args:
        scaled["constraints"] = list(map(rescaled, args["constraints"]))
    return {**args, **scaled}
