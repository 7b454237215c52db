"""Chapter 13: nominal cells, missing values, rounding noise, and degrees that underflow."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, Final

from choquet_ref import encoding
from choquet_ref._core.arithmetic import ROUNDING
from choquet_ref._core.checks import degrees
from choquet_ref.frm import winning_class
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.declaring import Args, Claim, Decision, Source, inputs

_COLUMN: Final[d.Fields] = {"training": d.Listed(d.Nullable(d.WHOLE), "rows")}
_CELL: Final[d.Fields] = {"cell": d.Nullable(d.WHOLE), **_COLUMN}


def _column(source: Source) -> Args:
    values = source.size("values", source.integer(1, 6))
    rows = max(inputs.length(source), values)
    # Values have holes between them, and some are past what a byte holds.
    pool = [source.integer(0, source.choice((12, 999))) for _ in range(values)]
    cells: list[int | None] = [
        None if source.one_in(5) else source.choice(pool) for _ in range(rows)
    ]
    return {"training": cells if any(c is not None for c in cells) else [*cells[1:], pool[0]]}


def _cell(source: Source) -> Args:
    training = _column(source)["training"]
    other = source.choice((None, source.integer(0, 999)))
    return {"cell": other if source.one_in(3) else source.choice(training), "training": training}


def _rows(f: Callable[..., Any], training: Any, **cell: Any) -> list[Claim]:
    """Neither the order of the rows nor a missing value changes it."""
    return [d.equal(f(*cell.values(), training), f(*cell.values(), [None, *training[::-1]]))]


def _sum(f: Callable[..., Any], cell: Any, training: Any) -> list[Claim]:
    """They sum to 1."""
    return [d.equal(sum(f(cell, training)), 1)]


_NUMBERS: Final[d.Fields] = {"training": d.Listed(d.Nullable(d.REAL), "rows")}


def _known(training: Sequence[Any]) -> list[Any]:
    return [cell for cell in training if cell is not None] or [0]


def _numbers(source: Source) -> Args:
    cells = inputs.reals(source, inputs.length(source))
    return {"training": [None if source.one_in(4) else cell for cell in cells]}


def _between(f: Callable[..., Any], training: Any) -> list[Claim]:
    """It lies among the known cells."""
    return d.between(min(_known(training)), f(training), max(_known(training)))


def _ends(source: Source) -> Args:
    low = source.choice(
        (source.uniform(-1, 1) * inputs.scale(source), 2.0 ** source.integer(45, 56))
    )
    steps = source.choice((0, 1, 4, 15, 17, 33, 1000, 2**40))
    return {"low": low, "high": low + steps * math.ulp(low)}


def _strongest_rule(memberships: Sequence[Sequence[Fraction]]) -> Decision:
    """Logarithms are the usual way, so the margin is set against their rounding."""
    products = [math.prod(degrees("memberships", rule)) for rule in memberships]
    winner = winning_class(products)
    if winner is None:
        return Decision(None)
    ratios = sorted(p / max(products) for p in products)[:-1]
    margin = min((abs(float(ratio - (1 - ROUNDING))) for ratio in ratios), default=1.0)
    logs = max(-sum(math.log(mu) for mu in rule if mu) for rule in memberships)
    return Decision(winner, unsafe_from=margin / (4 * len(memberships[0]) * (1 + logs)))


def _memberships(source: Source) -> Args:
    rules = source.size("rules", source.integer(2, 4), sizes={36: 1, 263: 1})
    width = source.size("attributes", source.integer(1, 5), sizes={67: 2, 170: 2, 500: 1})
    # One small factor in each place, so that rules stay close while their product falls.
    shared = [2.0 ** -source.choice((0, 1, 14, 29)) for _ in range(width)]
    table = [[mu * source.integer(4, 8) / 8 for mu in shared] for _ in range(rules)]
    if source.stretched == "rules":
        table = [[mu / 2 for mu in rule] for rule in table]
        table[inputs.late(source, rules)] = shared
    elif source.one_in(4):
        table[0][-1] = 0.0
    return {"memberships": table}


_of_column: Final = partial(d.operation_of, arguments=_COLUMN, inputs=_column, laws=[_rows])
_of_cell: Final = partial(_of_column, arguments=_CELL, inputs=_cell)

OPERATIONS: Final = (
    _of_column(
        encoding.seen_values,
        summary="The values of a nominal attribute that a model knows. `null` is missing.",
    ),
    _of_column(
        encoding.commonest_value,
        summary="The value that stands for a missing one in a rule classifier. `null` is missing.",
    ),
    _of_cell(
        encoding.nominal_label,
        summary="The label that a nominal cell matches in a rule classifier. `null` is missing.",
    ),
    _of_cell(
        encoding.nominal_indicators,
        summary="The columns that a nominal cell gives a hyperplane. `null` is missing.",
        bound=d.Bound("m, for m rows", lambda training, **_: len(training)),
        laws=[_rows, _sum],
    ),
    d.operation_of(
        encoding.training_mean,
        summary="The number that stands for a missing one. `null` is missing.",
        arguments=_NUMBERS,
        bound=d.Bound(
            "(m + 1) · max |x|, for m rows",
            lambda training: (len(training) + 1) * max(map(abs, _known(training))),
        ),
        inputs=_numbers,
        laws=[_between],
    ),
    d.operation_of(
        encoding.is_rounding_noise,
        arguments={"low": d.REAL, "high": d.REAL},
        replays_doubles=True,
        inputs=_ends,
    ),
    d.Operation(
        name="strongest_rule",
        clause="13.6",
        summary="The rule whose memberships have the greatest product, or `null` if none fires.",
        arguments={"memberships": d.matrix(d.REAL, "rule", "attribute", "rules", "attributes")},
        result=d.Nullable(d.WHOLE),
        reference=_strongest_rule,
        inputs=_memberships,
    ),
)
