"""Clauses 8.1, 8.5, 8.6 and 8.8: binary chromosomes, their operators, and whole runs."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Final

from choquet_ref._core.checks import require
from choquet_ref.batch.ga import binary_ga
from choquet_ref.ga import binary
from choquet_ref.oracle import declaring as d
from choquet_ref.oracle.catalogue.ga.selection import DRAWS
from choquet_ref.oracle.declaring import Args, Decision, Source, inputs

_GENES: Final = d.Listed(d.WHOLE, "n")
_BITS: Final = d.Whole(1, binary.MAX_BITS)
_WIDEST: Final = {binary.MAX_BITS: 2}
_MOST_BIT_DRAWS: Final = 100_000_000
_MOST_EVALUATIONS: Final = 1_000_000


def _bits(source: Source) -> int:
    usual = source.choice([10, 10, 10, 1, 3, 4, 8, 16, 30])
    return source.size("bits", usual, sizes=_WIDEST)


def _genes(source: Source, n: int, bits: int) -> list[int]:
    top = 2**bits - 1
    return [
        source.choice([0, top]) if source.one_in(6) else source.integer(0, top) for _ in range(n)
    ]


def _gene_inputs(source: Source) -> Args:
    bits = _bits(source)
    return {"gene": _genes(source, 1, bits)[0], "bits": bits}


def _crossed(x: Sequence[int], y: Sequence[int], bits: int, draw: float) -> Decision:
    children = binary.line_crossover(x, y, bits, draw)
    steps = [(2 * Fraction(draw) - Fraction(1, 2)) * (q - p) for p, q in zip(x, y, strict=True)]
    # A step that is exactly halfway is computed exactly, if the format can hold the genes.
    difference = min(abs(step % 1 - Fraction(1, 2)) or 1 for step in steps)
    return Decision(children, unsafe_from=Fraction(difference) / 2 ** (bits + 3))


def _crossing_inputs(source: Source) -> Args:
    n, bits = inputs.length(source, usual_most=20, dimension="genes"), _bits(source)
    draw = source.integer(0, 7) / 8 if source.one_in(3) else inputs.draws(source, 1)[0]
    return {"x": _genes(source, n, bits), "y": _genes(source, n, bits), "bits": bits, "draw": draw}


def _mutation_inputs(source: Source) -> Args:
    n, bits = source.size("genes", source.integer(1, 4), sizes=d.SLOW_SIZES), _bits(source)
    return {
        "genes": _genes(source, n, bits),
        "bits": bits,
        "rate": 0.25 if source.turn == 1 else source.choice([0.01, 0.25, 0.5, 0, 1]),
        "draws": inputs.draws(source, n * bits),
    }


def _lowest_bit_first(genes: Sequence[int], bits: int, rate: float, draws: Sequence[float]) -> Any:
    """A gene's first draw goes to its lowest bit, not its highest."""
    return binary.flip_bits(genes[::-1], bits, rate, draws[::-1])[::-1]


def _run(
    seed: int, target: Sequence[int], width: int, **settings: Any
) -> Sequence[binary.BinaryRecord]:
    """The fitness is whole, so it is exact, and has plateaus, so that ties occur."""
    search = binary.BinarySettings(genes=len(target), **settings)
    evaluations = search.population * (search.generations + 1)
    require(
        evaluations <= _MOST_EVALUATIONS
        and evaluations * search.genes * search.bits <= _MOST_BIT_DRAWS,
        f"population × generations is past the limit of {_MOST_EVALUATIONS:,} chromosomes, "
        f"or of {_MOST_BIT_DRAWS:,} bits in all",
    )

    def fitness(genes: Sequence[int]) -> int:
        return -sum(abs(g - t) // width for g, t in zip(genes, target, strict=True))

    return binary_ga(lambda chromosomes: list(map(fitness, chromosomes)), search, seed).history


def _long_run_inputs(source: Source) -> Args | None:
    """Many genes, many chromosomes, or many generations of which most are stalled."""
    genes = source.size("genes", 2, sizes=d.SLOW_SIZES)
    population = source.size("population", 7, sizes=d.SLOW_SIZES)
    generations = source.size("generations", 3, sizes={36: 1, 263: 1})
    bits = source.size("bits", 10, sizes=_WIDEST)
    if not source.stretched:
        return None
    return {
        "seed": inputs.word(source),
        "target": _genes(source, genes, bits),
        "width": 256 if generations > 3 else source.choice([1, 3, 64]),
        **_PAPER,
        "bits": bits,
        "population": population,
        "patience": generations,
        "generations": generations,
    }


def _run_inputs(source: Source) -> Args:
    if long_run := _long_run_inputs(source):
        return long_run
    bits = source.choice([10, 10, 4, 16, 30])
    return {
        "seed": inputs.word(source),
        "target": _genes(source, source.integer(1, 4), bits),
        "width": source.choice([1, 1, 3, 2 ** (bits - 3)]),
        "bits": bits,
        "population": source.integer(2, 12),
        "patience": source.integer(1, 5),
        "generations": source.integer(0, 40 if source.large else 10),
        "tolerance": source.choice([0, 0, 2, 7.5]),
        "crossover": source.choice([0.9, 0.9, 0.5, 0, 1]),
        "mutation": source.choice([0.01, 0.01, 0.1, 0]),
    }


_PAPER: Final = {
    "bits": 10,
    "population": 100,
    "patience": 10,
    "generations": 1000,
    "tolerance": 0,
    "crossover": 0.9,
    "mutation": 0.01,
}

OPERATIONS: Final = (
    d.operation_of(
        binary.decode_gene,
        arguments={"gene": d.WHOLE, "bits": _BITS},
        result=d.REAL,
        bound=d.Bound("4", lambda **_: 4),
        inputs=_gene_inputs,
        habits=[
            d.convention(
                "all-ones-is-one",
                "a gene is divided by 2^bits − 1, so that all ones spell 1",
                d.instead(lambda gene, bits: Fraction(2 * gene, 2**bits - 1) - 1),
            )
        ],
    ),
    d.operation_of(
        binary.line_crossover,
        summary="The two children of x and y, from one draw.",
        arguments={"x": _GENES, "y": _GENES, "bits": _BITS, "draw": d.DOUBLE},
        result=d.matrix(d.WHOLE, "child", "gene"),
        reference=_crossed,
        inputs=_crossing_inputs,
    ),
    d.operation_of(
        binary.flip_bits,
        summary="A chromosome after mutation, from one draw for each bit.",
        arguments={"genes": _GENES, "bits": _BITS, "rate": d.DOUBLE, "draws": DRAWS},
        inputs=_mutation_inputs,
        habits=[d.mistake_of(_lowest_bit_first)],
    ),
    d.Operation(
        name="binary_run",
        clause="8.8",
        summary="The history of a whole run of the binary GA. There is a gene for each target, and "
        "the fitness is −Σ ⌊|gene_i − target_i| / width⌋, on the genes as whole numbers.",
        arguments={
            "seed": d.WORD,
            "target": d.Listed(d.Whole(0, 2**binary.MAX_BITS), "n"),
            "width": d.Whole(1),
            "bits": _BITS,
            "population": d.Whole(2),
            "patience": d.Whole(1),
            "generations": d.WHOLE,
            **dict.fromkeys(("tolerance", "crossover", "mutation"), d.DOUBLE),
        },
        defaults=_PAPER,
        result=d.Listed(
            d.Record(
                {"generation": d.WHOLE, "stalled": d.WHOLE, "fitness": d.DOUBLE, "genes": _GENES}
            )
        ),
        reference=_run,
        replays_doubles=True,
        inputs=_run_inputs,
    ),
)
