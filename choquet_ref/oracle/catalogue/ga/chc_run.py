"""Clause 6.9: whole runs of CHC."""

import math
from collections.abc import Sequence
from typing import Any, Final

from choquet_ref._core.checks import require
from choquet_ref.ga.chc_driver import ChcRecord, ChcSettings, chc
from choquet_ref.oracle.catalogue.ga.chc import BITS, GENES, PAPER_RANGE, RANGE, search_space
from choquet_ref.oracle.declaring import inputs
from choquet_ref.oracle.declaring.kinds import DOUBLE, WHOLE, WORD, Args, Listed, Record, Whole
from choquet_ref.oracle.declaring.operation import Bound, Operation
from choquet_ref.oracle.declaring.source import SLOW_SIZES, Source

_MOST_GENE_EVALUATIONS: Final = 2_000_000


def _run(seed: int, target: Sequence[float], steps: int, **settings: Any) -> Sequence[ChcRecord]:
    """The fitness has plateaus, as accuracy has, so that ties and restarts occur."""
    search = ChcSettings(genes=len(target), **settings)
    require(
        search.genes * search.evaluations <= _MOST_GENE_EVALUATIONS,
        f"genes × evaluations is past the limit of {_MOST_GENE_EVALUATIONS:,}",
    )

    def fitness(genes: Sequence[float]) -> int:
        return -sum(math.floor(abs(g - t) * steps) for g, t in zip(genes, target, strict=True))

    return chc(lambda chromosomes: list(map(fitness, chromosomes)), search, seed).history


def _run_inputs(source: Source) -> Args:
    space, population = search_space(source), source.integer(2, 12)
    population = source.size("population", population, sizes=SLOW_SIZES)
    generations = source.size("generations", 4 if source.stretched else 0, sizes={36: 1, 263: 1})
    population = source.integer(2, 4) if source.stretched == "generations" else population
    seed, genes = inputs.word(source), source.size("genes", source.integer(1, 5), sizes=SLOW_SIZES)
    return {
        "seed": seed,
        "target": [source.uniform(**space) for _ in range(genes)],
        "steps": source.choice([3, 10, 50, 1000]),
        **space,
        "start": 1.0 if space["high"] > 1 else 0.25,
        "population": population,
        "evaluations": population * (1 + generations)
        + source.integer(0, 600 if source.large else 100),
        "bits": source.choice([30, 30, 4, 10]),
    }


OPERATIONS: Final = (
    Operation(
        name="chc_run",
        clause="6.9",
        summary="The history of a whole CHC run. There is a gene for each target, and the fitness "
        "is −Σ ⌊|gene_i − target_i| · steps⌋, computed in doubles.",
        arguments={
            "seed": WORD,
            "target": GENES,
            "steps": Whole(1, 10**9),
            **RANGE,
            "start": DOUBLE,
            "population": Whole(2),
            "evaluations": Whole(2),
            "bits": BITS,
        },
        defaults={**PAPER_RANGE, "start": 1, "population": 50, "evaluations": 20_000, "bits": 30},
        result=Listed(
            Record(
                {
                    "generation": WHOLE,
                    "evaluations": WHOLE,
                    "threshold": DOUBLE,
                    "restarts": WHOLE,
                    "fitness": DOUBLE,
                    "genes": GENES,
                }
            )
        ),
        reference=_run,
        bound=Bound("2^14·max(|low|, |high|)", lambda low, high, **_: 2**14 * max(-low, high)),
        replays_doubles=True,
        inputs=_run_inputs,
    ),
)
