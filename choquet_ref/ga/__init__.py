"""Seeded genetic search. It takes a fitness function and knows nothing of Choquet."""

from choquet_ref.ga.binary_driver import (
    BinaryRecord,
    BinaryResult,
    BinarySettings,
    BinaryState,
    binary_ga,
    binary_start,
    binary_step,
)
from choquet_ref.ga.binary_operators import (
    BinaryChromosome,
    decode_gene,
    flip_bits,
    improves,
    line_crossover,
    relative_fitness,
    roulette,
    selection_probabilities,
)
from choquet_ref.ga.chc_driver import (
    ChcRecord,
    ChcResult,
    ChcSettings,
    ChcState,
    chc,
    chc_start,
    chc_step,
)
from choquet_ref.ga.chc_operators import (
    Chromosome,
    gray_code,
    hamming_distance,
    hux,
    initial_threshold,
    may_cross,
    pcblx,
)
from choquet_ref.ga.mixed import MixedSettings, mixed_chc
from choquet_ref.ga.population import Fitness, Individual, survivors
from choquet_ref.ga.stream import derived_seed, permutation, splitmix64, uniforms

__all__ = [
    "BinaryChromosome",
    "BinaryRecord",
    "BinaryResult",
    "BinarySettings",
    "BinaryState",
    "ChcRecord",
    "ChcResult",
    "ChcSettings",
    "ChcState",
    "Chromosome",
    "Fitness",
    "Individual",
    "MixedSettings",
    "binary_ga",
    "binary_start",
    "binary_step",
    "chc",
    "chc_start",
    "chc_step",
    "decode_gene",
    "derived_seed",
    "flip_bits",
    "gray_code",
    "hamming_distance",
    "hux",
    "improves",
    "initial_threshold",
    "line_crossover",
    "may_cross",
    "mixed_chc",
    "pcblx",
    "permutation",
    "relative_fitness",
    "roulette",
    "selection_probabilities",
    "splitmix64",
    "survivors",
    "uniforms",
]
