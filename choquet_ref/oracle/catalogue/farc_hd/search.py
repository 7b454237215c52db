"""Clauses 14.10 and 14.11: HUX, and whole runs of CHC with switches."""

import math
from collections.abc import Callable, Sequence
from typing import Any, Final

from choquet_ref._core.checks import require, same_length
from choquet_ref.ga.chc_driver import ChcRecord
from choquet_ref.ga.chc_operators import hux
from choquet_ref.ga.mixed import MixedSettings, mixed_chc
from choquet_ref.oracle.catalogue.ga.chc import BITS, GENES
from choquet_ref.oracle.declaring import inputs
from choquet_ref.oracle.declaring.claims import Claim, equal
from choquet_ref.oracle.declaring.kinds import (
    DOUBLE,
    WHOLE,
    WORD,
    Args,
    Fields,
    Listed,
    Record,
    Whole,
)
from choquet_ref.oracle.declaring.operation import Bound, Law, Operation
from choquet_ref.oracle.declaring.source import Source

_BIT_LIST: Final = Listed(Whole(0, 1), "switches")
_CROSSING: Final[Fields] = {"x": _BIT_LIST, "y": _BIT_LIST, "draws": Listed(DOUBLE, "switches")}
_MOST_GENE_EVALUATIONS: Final = 2_000_000


def _crossing_inputs(source: Source) -> Args:
    n = inputs.length(source)
    return {
        "x": inputs.bits(source, n),
        "y": inputs.bits(source, n),
        "draws": inputs.draws(source, n),
    }


def _half(f: Callable[..., Any], x: Any, y: Any, draws: Any) -> list[Claim]:
    def distance(a: Any, b: Any) -> int:
        return sum(a_i != b_i for a_i, b_i in zip(a, b, strict=False))

    first, second = f(x, y, draws)
    apart = distance(x, y)
    found = [distance(first, x), distance(second, y), distance(first, second), distance(first, y)]
    return [equal(found, [apart // 2, apart // 2, apart, apart - apart // 2])]


def _run(
    seed: int, target: Sequence[float], wanted: Sequence[int], steps: int, **settings: Any
) -> Sequence[ChcRecord]:
    search = MixedSettings(switches=len(wanted), **settings)
    same_length(target=target, start=search.start)
    require(
        (len(target) + len(wanted)) * search.evaluations <= _MOST_GENE_EVALUATIONS,
        f"genes × evaluations is past the limit of {_MOST_GENE_EVALUATIONS:,}",
    )

    def fitness(genes: Sequence[float]) -> int:
        misses = sum(a != b for a, b in zip(genes[len(target) :], wanted, strict=True))
        pairs = zip(genes, target, strict=False)
        return -sum(math.floor(abs(g - t) * steps) for g, t in pairs) - misses

    return mixed_chc(lambda chromosomes: list(map(fitness, chromosomes)), search, seed).history


def _run_inputs(source: Source) -> Args:
    sizes = {67: 1, 263: 1}
    count = source.size("genes", source.integer(0, 3), sizes=sizes)
    switches = source.size("switches", source.integer(0 if count else 1, 6), sizes=sizes)
    population = source.size(
        "population", 8 if source.stretched else source.integer(2, 8), sizes=sizes
    )
    more = source.integer(8, 12) if source.stretched else source.integer(0, 30)
    genes = [source.choice([(0.0, 1.0, 0.5), (0.01, 1.99, 1.0)]) for _ in range(count)]
    low, high, start = ([gene[i] for gene in genes] for i in range(3))
    return {
        "seed": inputs.word(source),
        "target": list(map(source.uniform, low, high)),
        "wanted": inputs.bits(source, switches),
        "steps": source.choice([3, 10, 1000]),
        "low": low,
        "high": high,
        "start": start,
        "population": population,
        "evaluations": population + more,
        # With many bits, a small population spends most generations waiting for Th to fall.
        "bits": source.choice([30, 2, 4] if population > 4 else [2, 4]),
    }


OPERATIONS: Final = (
    Operation(
        name="hux",
        clause="14.10",
        summary="The two children of half-uniform crossover. There is a draw for each place.",
        arguments=_CROSSING,
        result=Listed(_BIT_LIST),
        reference=hux,
        replays_doubles=True,
        inputs=_crossing_inputs,
        laws=[
            Law(
                "half",
                "Each child has half of the differing bits from the other parent, rounded down.",
                _CROSSING,
                _crossing_inputs,
                _half,
            )
        ],
    ),
    Operation(
        name="mixed_chc_run",
        clause="14.11",
        summary="The history of a whole run of CHC with switches. The fitness is that of "
        "`chc_run`, less the number of switches that are not as wanted.",
        arguments={
            "seed": WORD,
            "target": GENES,
            "wanted": _BIT_LIST,
            "steps": Whole(1, 10**9),
            **dict.fromkeys(("low", "high", "start"), GENES),
            "population": Whole(2),
            "evaluations": Whole(2),
            "bits": BITS,
        },
        defaults={"population": 50, "evaluations": 15_000, "bits": 30},
        result=Listed(
            Record(
                {
                    "generation": WHOLE,
                    "evaluations": WHOLE,
                    "threshold": DOUBLE,
                    "restarts": WHOLE,
                    "fitness": DOUBLE,
                    "genes": Listed(DOUBLE),
                }
            )
        ),
        reference=_run,
        bound=Bound(
            "2^14·max(1, |low|, |high|)",
            lambda low, high, **_: 2**14 * max(map(abs, (1, *low, *high))),
        ),
        replays_doubles=True,
        inputs=_run_inputs,
    ),
)
