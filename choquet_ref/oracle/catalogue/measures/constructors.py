"""Clauses 1.5 to 1.11: the measures of the 2013 paper."""

from collections.abc import Callable
from typing import Any, Final

from choquet_ref import measures
from choquet_ref.oracle.catalogue.measures.tables import monotone_claims
from choquet_ref.oracle.declaring import inputs
from choquet_ref.oracle.declaring.claims import Claim, equal
from choquet_ref.oracle.declaring.kinds import (
    FUZZY_MEASURE,
    REAL,
    SIZE,
    WHOLE,
    Args,
    Kind,
    Weights,
    Whole,
)
from choquet_ref.oracle.declaring.operation import (
    Bound,
    Inputs,
    Law,
    Operation,
    convention,
    instead,
    never_large,
    sending,
)
from choquet_ref.oracle.declaring.source import COUNT_SIZES, Source

_SUM_OF_WEIGHTS: Final = Bound("4n", lambda weights: 4 * len(weights))


def _is_a_measure(arguments: dict[str, Kind], draw: Inputs) -> Law:
    def claims(f: Callable[..., Any], **args: Any) -> list[Claim]:
        m = f(*args.values())
        return [equal(m[0], 0), equal(m[-1], 1), *monotone_claims(m)]

    statement = "The result is a fuzzy measure (1.2)."
    return Law("fuzzy-measure", statement, arguments, never_large(draw), claims)


def _family(
    name: str, clause: str, summary: str, arguments: dict[str, Kind], **rest: Any
) -> Operation:
    """An operation that builds a measure, by the definition of the same name."""
    return Operation(
        name=name,
        clause=clause,
        summary=summary,
        arguments=arguments,
        result=FUZZY_MEASURE,
        reference=getattr(measures, name),
        laws=[_is_a_measure(arguments, rest["inputs"])],
        **rest,
    )


def _size_and(name: str, first: int) -> Inputs:
    def draw(source: Source) -> Args:
        n = inputs.size(source)
        index = inputs.late(source, n) if source.turn == 1 else source.integer(0, n - 1)
        return {"n": n, name: first + index}

    return draw


def _weights(source: Source) -> Args:
    return {"weights": inputs.weights(source, inputs.size(source))}


LOWER_MEDIAN: Final = "lower-median", "of an even number of values, it takes the lower median"
ASCENDING_OWA: Final = "ascending-owa", "the first OWA weight goes to the smallest value"

OPERATIONS: Final = (
    _family(
        "cardinality_measure",
        "1.5",
        "The table of |A| / n.",
        {"n": SIZE},
        bound=Bound("n", lambda n: n),
        inputs=lambda source: {"n": inputs.size(source)},
    ),
    _family(
        "dirac_measure",
        "1.6",
        "The table that is 1 on the sets that hold one element.",
        {"n": SIZE, "element": WHOLE},
        inputs=_size_and("element", 0),
        reach={"element": 8},  # of the table
    ),
    _family(
        "order_statistic_measure",
        "1.7",
        "The table whose integral is the i-th smallest value.",
        {"n": SIZE, "position": WHOLE},
        inputs=_size_and("position", 1),
        reach={"position": 9},  # among the elements of the table
    ),
    Operation(
        name="median_position",
        clause="1.8",
        summary="The ascending position, from 1, of the median of n values.",
        arguments={"n": Whole(1)},
        result=WHOLE,
        reference=measures.median_position,
        inputs=lambda source: {
            "n": source.size("n", source.integer(1, source.choice([12, 5000])), sizes=COUNT_SIZES)
        },
        habits=[convention(*LOWER_MEDIAN, instead(lambda n: (n + 1) // 2))],
    ),
    _family(
        "weighted_mean_measure",
        "1.9",
        "The additive table with the given weights.",
        {"weights": Weights()},
        bound=_SUM_OF_WEIGHTS,
        inputs=_weights,
    ),
    _family(
        "owa_measure",
        "1.10",
        "The symmetric table that gives weight j to the j-th largest value.",
        {"weights": Weights()},
        bound=_SUM_OF_WEIGHTS,
        inputs=_weights,
        habits=[convention(*ASCENDING_OWA, sending(lambda a: {"weights": a["weights"][::-1]}))],
    ),
    _family(
        "power_measure",
        "1.11",
        "The table of (|A| / n)^q.",
        {"n": SIZE, "q": REAL},
        bound=Bound(
            "16(1 + q)·m(A)",
            lambda n, q: inputs.symmetric_table(
                [16 * (1 + q) * (k / n) ** float(q) for k in range(n + 1)]
            ),
        ),
        inputs=lambda source: {"n": inputs.size(source), "q": inputs.exponent(source)},
    ),
)
