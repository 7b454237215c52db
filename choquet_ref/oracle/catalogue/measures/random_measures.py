"""Clauses 9.17 and 9.18: a fuzzy measure from uniform draws."""

from collections.abc import Callable
from typing import Any, Final

from choquet_ref.batch.transforms import random_measure
from choquet_ref.measures import measure_from_draws
from choquet_ref.oracle.catalogue.measures.tables import table_law, table_size
from choquet_ref.oracle.declaring import inputs
from choquet_ref.oracle.declaring.claims import Claim, equal
from choquet_ref.oracle.declaring.kinds import FUZZY_MEASURE, REAL, SIZE, WORD, Listed, Values
from choquet_ref.oracle.declaring.operation import Operation, invalid, never_large, vector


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
        vectors=[
            vector("three", "Element 0 swaps two pairs.", draws=[0.1, 0.9, 0.2, 0.8, 0.4, 0.5]),
            vector(
                "falling", "Element 0 goes first.", "order", draws=[0.6, 0.5, 0.4, 0.3, 0.2, 0.1]
            ),
            vector("pair", "Two singletons are not compared.", "subset-order", draws=[0.7, 0.2]),
            vector("single", "One element needs no draw.", "n-1", draws=[]),
            invalid("length", "Three is not 2^n − 2.", draws=[0.1, 0.2, 0.3]),
            invalid("above-one", "Draws are in [0, 1].", draws=[0.1, 1.5]),
        ],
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
        vectors=[
            vector("pair", "The stream's first two numbers.", n=2, seed="0"),
            vector("three", "Six numbers, and swaps.", "repeated-call subset-order", n=3, seed="0"),
            vector("single", "One element needs no draw.", "n-1", n=1, seed="7"),
            vector("last-seed", "The seed has 64 bits.", "wide-integer", n=2, seed=str(2**64 - 1)),
            invalid("no-elements", "n must be at least 1.", n=0, seed="0"),
        ],
        replays_doubles=True,
    ),
)
