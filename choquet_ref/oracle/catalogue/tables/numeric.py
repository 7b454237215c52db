"""Clauses 13.2, 13.5 and 13.6: missing numbers, rounding noise, and degrees that underflow."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, Final

from choquet_ref._core.arithmetic import ROUNDING
from choquet_ref._core.checks import degrees
from choquet_ref.encoding import is_rounding_noise, training_mean
from choquet_ref.frm import winning_class
from choquet_ref.oracle.declaring import inputs
from choquet_ref.oracle.declaring.claims import Claim, at_most
from choquet_ref.oracle.declaring.kinds import REAL, TRUTH, WHOLE, Args, Fields, Listed, Nullable
from choquet_ref.oracle.declaring.operation import Bound, Decision, Law, Operation
from choquet_ref.oracle.declaring.source import Source

_COLUMN: Final[Fields] = {"training": Listed(Nullable(REAL), "rows")}


def _known(training: Sequence[Any]) -> list[Any]:
    return [cell for cell in training if cell is not None] or [0]


def _column(source: Source) -> Args:
    cells = inputs.reals(source, inputs.length(source))
    return {"training": [None if source.one_in(4) else cell for cell in cells]}


def _between(f: Callable[..., Any], training: Any) -> list[Claim]:
    mean = f(training)
    return [at_most(min(_known(training)), mean), at_most(mean, max(_known(training)))]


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


OPERATIONS: Final = (
    Operation(
        name="training_mean",
        clause="13.2",
        summary="The number that stands for a gap in a numeric attribute. `null` is a gap.",
        arguments=_COLUMN,
        result=REAL,
        reference=training_mean,
        bound=Bound(
            "(m + 1) · max |x|, for m rows",
            lambda training: (len(training) + 1) * max(map(abs, _known(training))),
        ),
        inputs=_column,
        laws=[Law("between", "It lies among the known cells.", _COLUMN, _column, _between)],
    ),
    Operation(
        name="is_rounding_noise",
        clause="13.5",
        summary="Whether a column whose training cells run from low to high counts as constant.",
        arguments={"low": REAL, "high": REAL},
        result=TRUTH,
        reference=is_rounding_noise,
        replays_doubles=True,
        inputs=_ends,
    ),
    Operation(
        name="strongest_rule",
        clause="13.6",
        summary="The rule whose memberships have the greatest product, or `null` if none fires.",
        arguments={"memberships": Listed(Listed(REAL, "attributes"), "rules")},
        result=Nullable(WHOLE),
        reference=_strongest_rule,
        inputs=_memberships,
    ),
)
