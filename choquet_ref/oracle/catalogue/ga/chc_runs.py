"""Clauses 6.9, 14.10 and 14.11: whole runs of CHC, with and without switches, and HUX."""

import math
from collections.abc import Callable, Sequence
from typing import Any, Final

from choquet_ref._core.checks import require, same_length
from choquet_ref.batch.ga import chc
from choquet_ref.ga.chc_driver import ChcRecord, mixed_chc
from choquet_ref.ga.chc_operators import ChcSettings, MixedSettings, hux
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.ga.chc import BITS, GENES, PAPER_RANGE, RANGE, search_space
from choquet_ref.oracle.declaring import Args, Claim, Source, inputs

_MOST_GENE_EVALUATIONS: Final = 2_000_000
_EFFORT: Final[d.Fields] = {"population": d.Whole(2), "evaluations": d.Whole(2), "bits": BITS}
_HISTORY: Final = d.Listed(
    d.Record(
        {
            "generation": d.WHOLE,
            "evaluations": d.WHOLE,
            "threshold": d.DOUBLE,
            "restarts": d.WHOLE,
            "fitness": d.DOUBLE,
            "genes": GENES,
        }
    )
)


def _require_short(genes: int, evaluations: int) -> None:
    require(
        genes * evaluations <= _MOST_GENE_EVALUATIONS,
        f"genes × evaluations is past the limit of {_MOST_GENE_EVALUATIONS:,}",
    )


def _nearness(genes: Sequence[float], target: Sequence[float], steps: int) -> int:
    """A fitness with plateaus, as accuracy has, so that ties and restarts occur."""
    return -sum(math.floor(abs(g - t) * steps) for g, t in zip(genes, target, strict=False))


def _run(seed: int, target: Sequence[float], steps: int, **settings: Any) -> Sequence[ChcRecord]:
    search = ChcSettings(genes=len(target), **settings)
    _require_short(search.genes, search.evaluations)
    return chc(lambda rows: [_nearness(row, target, steps) for row in rows], search, seed).history


def _run_inputs(source: Source) -> Args:
    space, population = search_space(source), source.integer(2, 12)
    population = source.size("population", population, sizes=d.SLOW_SIZES)
    generations = source.size("generations", 4 if source.stretched else 0, sizes={36: 1, 263: 1})
    population = source.integer(2, 4) if source.stretched == "generations" else population
    seed = inputs.word(source)
    genes = source.size("genes", source.integer(1, 5), sizes=d.SLOW_SIZES)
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


_BIT_LIST: Final = d.Listed(d.Whole(0, 1), "switches")
_CROSSING: Final[d.Fields] = {
    "x": _BIT_LIST,
    "y": _BIT_LIST,
    "draws": d.Listed(d.DOUBLE, "switches"),
}


def _crossing_inputs(source: Source) -> Args:
    n = inputs.length(source)
    return {
        "x": inputs.bits(source, n),
        "y": inputs.bits(source, n),
        "draws": inputs.draws(source, n),
    }


def _half(f: Callable[..., Any], x: Any, y: Any, draws: Any) -> list[Claim]:
    """Each child has half of the differing bits from the other parent, rounded down."""

    def distance(a: Any, b: Any) -> int:
        return sum(a_i != b_i for a_i, b_i in zip(a, b, strict=False))

    first, second = f(x, y, draws)
    apart = distance(x, y)
    found = [distance(first, x), distance(second, y), distance(first, second), distance(first, y)]
    return [d.equal(found, [apart // 2, apart // 2, apart, apart - apart // 2])]


def _mixed_run(
    seed: int, target: Sequence[float], wanted: Sequence[int], steps: int, **settings: Any
) -> Sequence[ChcRecord]:
    search = MixedSettings(switches=len(wanted), **settings)
    same_length(target=target, start=search.start)
    _require_short(len(target) + len(wanted), search.evaluations)

    def fitness(genes: Sequence[float]) -> int:
        misses = sum(a != b for a, b in zip(genes[len(target) :], wanted, strict=True))
        return _nearness(genes, target, steps) - misses

    return mixed_chc(lambda chromosomes: list(map(fitness, chromosomes)), search, seed).history


def _mixed_inputs(source: Source) -> Args:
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
    d.Operation(
        name="chc_run",
        clause="6.9",
        summary="The history of a whole CHC run. There is a gene for each target, and the fitness "
        "is −Σ ⌊|gene_i − target_i| · steps⌋, computed in doubles.",
        arguments={
            "seed": d.WORD,
            "target": GENES,
            "steps": d.Whole(1, 10**9),
            **RANGE,
            "start": d.DOUBLE,
            **_EFFORT,
        },
        defaults={**PAPER_RANGE, "start": 1, "population": 50, "evaluations": 20_000, "bits": 30},
        result=_HISTORY,
        reference=_run,
        bound=d.Bound("2^14·max(|low|, |high|)", lambda low, high, **_: 2**14 * max(-low, high)),
        replays_doubles=True,
        inputs=_run_inputs,
    ),
    d.operation_of(
        hux,
        summary="The two children of half-uniform crossover. There is a draw for each place.",
        arguments=_CROSSING,
        result=d.matrix(_BIT_LIST.item, "child", "bit"),
        replays_doubles=True,
        inputs=_crossing_inputs,
        laws=[_half],
    ),
    d.Operation(
        name="mixed_chc_run",
        clause="14.11",
        summary="The history of a whole run of CHC with switches. The fitness is that of "
        "`chc_run`, less the number of switches that are not as wanted.",
        arguments={
            "seed": d.WORD,
            "target": GENES,
            "wanted": _BIT_LIST,
            "steps": d.Whole(1, 10**9),
            **dict.fromkeys(("low", "high", "start"), GENES),
            **_EFFORT,
        },
        defaults={"population": 50, "evaluations": 15_000, "bits": 30},
        result=_HISTORY,
        reference=_mixed_run,
        bound=d.Bound(
            "2^14·max(1, |low|, |high|)",
            lambda low, high, **_: 2**14 * max(map(abs, (1, *low, *high))),
        ),
        replays_doubles=True,
        inputs=_mixed_inputs,
    ),
)
