"""Clauses 9.17 and 9.18: a fuzzy measure from uniform draws."""

from collections.abc import Callable
from typing import Any, Final

from choquet_ref.batch.transforms import random_measure
from choquet_ref.measures import measure_from_draws
from choquet_ref.oracle.catalogue.measures.tables import table_law, table_size
from choquet_ref.oracle.declaring import inputs
from choquet_ref.oracle.declaring.claims import Claim, equal
from choquet_ref.oracle.declaring.kinds import FUZZY_MEASURE, REAL, SIZE, WORD, Listed, Values
from choquet_ref.oracle.declaring.operation import Operation, never_large


def _keeps_a_measure(f: Callable[..., Any], measure: Values) -> list[Claim]:
    return [equal(f(measure[1:-1]), measure)]


OPERATIONS: Final = (
    Operation(
        name="measure_from_draws",
        clause="9.17",
        summary="The fuzzy measure that 2^n − 2 numbers give, when sorted along each element.",
        arguments={"draws": Listed(REAL, "draws")},
        result=FUZZY_MEASURE,
        reference=measure_from_draws,
        inputs=lambda source: {"draws": inputs.draws(source, (1 << table_size(source)) - 2)},
        laws=[table_law("onto", "The inner values of a measure give it back.", _keeps_a_measure)],
    ),
    Operation(
        name="random_measure",
        clause="9.18",
        summary="The same, on the first 2^n − 2 uniform numbers of a seed's stream.",
        arguments={"n": SIZE, "seed": WORD},
        result=FUZZY_MEASURE,
        reference=lambda n, seed: random_measure(n, seed).tolist(),
        inputs=never_large(lambda source: {"n": table_size(source), "seed": inputs.word(source)}),
        replays_doubles=True,
    ),
)
