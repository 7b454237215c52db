"""Clauses 1.5 to 1.11, 9.17 and 9.18: the measures of the 2013 paper, and random ones."""

from collections.abc import Callable
from typing import Any, Final

from choquet_ref import measures
from choquet_ref.batch.transforms import random_measure
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.measures.tables import monotone_claims, table_law, table_size
from choquet_ref.oracle.declaring import Args, Claim, Source, Values, inputs

_SUM_OF_WEIGHTS: Final = d.Bound("4n", lambda weights: 4 * len(weights))


def _is_a_measure(arguments: dict[str, d.Kind], draw: d.Inputs) -> d.Law:
    def claims(f: Callable[..., Any], **args: Any) -> list[Claim]:
        m = f(*args.values())
        return [d.equal(m[0], 0), d.equal(m[-1], 1), *monotone_claims(m)]

    statement = "The result is a fuzzy measure (1.2)."
    return d.Law("fuzzy-measure", statement, arguments, d.never_large(draw), claims)


def _family(function: Callable[..., Any], arguments: dict[str, d.Kind], **rest: Any) -> d.Operation:
    laws = [_is_a_measure(arguments, rest["inputs"])]
    return d.operation_of(function, arguments=arguments, result=d.FUZZY_MEASURE, laws=laws, **rest)


def _size_and(name: str, first: int) -> d.Inputs:
    def draw(source: Source) -> Args:
        n = inputs.size(source)
        index = inputs.late(source, n) if source.turn == 1 else source.integer(0, n - 1)
        return {"n": n, name: first + index}

    return draw


def _weights(source: Source) -> Args:
    return {"weights": inputs.weights(source, inputs.size(source))}


LOWER_MEDIAN: Final = "lower-median", "of an even number of values, it takes the lower median"
ASCENDING_OWA: Final = "ascending-owa", "the first OWA weight goes to the smallest value"


def _keeps_a_measure(f: Callable[..., Any], measure: Values) -> list[Claim]:
    return [d.equal(f(measure[1:-1]), measure)]


OPERATIONS: Final = (
    _family(
        measures.cardinality_measure,
        {"n": d.SIZE},
        bound=d.Bound("n", lambda n: n),
        inputs=lambda source: {"n": inputs.size(source)},
    ),
    _family(
        measures.dirac_measure,
        {"n": d.SIZE, "element": d.WHOLE},
        inputs=_size_and("element", 0),
        reach={"element": 8},  # of the table
    ),
    _family(
        measures.order_statistic_measure,
        {"n": d.SIZE, "position": d.WHOLE},
        inputs=_size_and("position", 1),
        reach={"position": 9},  # among the elements of the table
    ),
    d.operation_of(
        measures.median_position,
        arguments={"n": d.Whole(1)},
        result=d.WHOLE,
        inputs=lambda source: {
            "n": source.size("n", source.integer(1, source.choice([12, 5000])), sizes=d.COUNT_SIZES)
        },
        habits=[d.convention(*LOWER_MEDIAN, d.instead(lambda n: (n + 1) // 2))],
    ),
    _family(
        measures.weighted_mean_measure,
        {"weights": d.Weights()},
        bound=_SUM_OF_WEIGHTS,
        inputs=_weights,
    ),
    _family(
        measures.owa_measure,
        {"weights": d.Weights()},
        bound=_SUM_OF_WEIGHTS,
        inputs=_weights,
        habits=[d.convention(*ASCENDING_OWA, d.sending(lambda a: {"weights": a["weights"][::-1]}))],
    ),
    _family(
        measures.power_measure,
        {"n": d.SIZE, "q": d.REAL},
        summary="The table of (|A| / n)^q.",
        bound=d.Bound(
            "16(1 + q)·m(A)",
            lambda n, q: inputs.symmetric_table(
                [16 * (1 + q) * (k / n) ** float(q) for k in range(n + 1)]
            ),
        ),
        inputs=lambda source: {"n": inputs.size(source), "q": inputs.exponent(source)},
    ),
    d.operation_of(
        measures.measure_from_draws,
        arguments={"draws": d.Listed(d.REAL, "draws")},
        result=d.FUZZY_MEASURE,
        inputs=lambda source: {"draws": inputs.draws(source, (1 << table_size(source)) - 2)},
        laws=[table_law("onto", "The inner values of a measure give it back.", _keeps_a_measure)],
    ),
    d.Operation(
        name="random_measure",
        clause="9.18",
        summary="The same on a seed's stream, sorted along the elements in a drawn order.",
        arguments={"n": d.SIZE, "seed": d.WORD},
        result=d.FUZZY_MEASURE,
        reference=lambda n, seed: random_measure(n, seed).tolist(),
        inputs=d.never_large(lambda source: {"n": table_size(source), "seed": inputs.word(source)}),
        replays_doubles=True,
    ),
)
