"""Chapter 8: the operators, and the driver against a plain reading of clause 8.8."""

import math
from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from choquet_ref._core.checks import InputError
from choquet_ref.ga.binary import (
    BinarySettings,
    binary_ga,
    binary_start,
    binary_step,
    decode_gene,
    flip_bits,
    line_crossover,
    relative_fitness,
    roulette,
    selection_probabilities,
)
from choquet_ref.ga.stream import uniforms

scores = st.lists(st.integers(-9, 9), min_size=1, max_size=8)
genes = st.lists(st.integers(0, 15), min_size=3, max_size=3)
draws = st.floats(0, 1, exclude_max=True)


def bowl(chromosome):
    return -math.inf if chromosome[0] % 5 == 0 else -float(sum((g - 5) ** 2 for g in chromosome))


def replay(score, s, stream):
    """Every generation of clause 8.8, from the published operators alone."""

    def take(count):
        nonlocal stream
        drawn, stream = uniforms(stream, count)
        return drawn

    def best(chromosomes):
        return sorted(chromosomes, key=score, reverse=True)[: s.population]

    population = best(
        [tuple(int(u * 2**s.bits) for u in take(s.genes)) for _ in range(s.population)]
    )
    records, stalled = [(0, population, stream)], 0
    while stalled < s.patience and len(records) <= s.generations:
        p, children = selection_probabilities(list(map(score, population))), []
        while len(children) < s.population:
            first, second, switch, u = take(4)
            pair = population[roulette(p, first)], population[roulette(p, second)]
            pair = line_crossover(*pair, s.bits, u) if switch < s.crossover else pair
            children += [flip_bits(c, s.bits, s.mutation, take(s.genes * s.bits)) for c in pair]
        before, population = score(population[0]), best(population + children[: s.population])
        gain = score(population[0]) - before
        stalled = 0 if gain > 0 and gain >= s.tolerance else stalled + 1
        records.append((stalled, population, stream))
    return records


def test_decoding():
    assert [decode_gene(gene, 2) for gene in range(4)] == [-1, F(-1, 2), 0, F(1, 2)]


@given(scores, st.integers(1, 5), st.integers(-5, 5))
def test_selection_ignores_the_scale_and_origin_of_scores(d, k, t):
    p = selection_probabilities(d)
    assert sum(p) == 1
    assert p == selection_probabilities([k * value + t for value in d])
    assert relative_fitness(d)[d.index(max(d))] == 1
    assert p[d.index(min(d))] == (0 if max(d) > min(d) else F(1, len(d)))


def test_a_chromosome_with_no_score_is_never_chosen_unless_all_are_so():
    assert selection_probabilities([2.0, -math.inf, 2.0]) == (0.5, 0, 0.5)
    assert selection_probabilities([-math.inf] * 2) == (0.5, 0.5)


def test_roulette_gives_each_its_share():
    picks = [roulette([0.25, 0, 0.75, 0], i / 16) for i in range(16)]
    assert picks == [0] * 4 + [2] * 12
    assert roulette([0.25, 0.25, 0], 0.9) == 1


@given(genes, genes, draws)
def test_crossover(x, y, u):
    assert all(0 <= gene <= 15 for child in line_crossover(x, y, 4, u) for gene in child)
    assert line_crossover(x, y, 4, u) == line_crossover(y, x, 4, u)[::-1]
    assert line_crossover(x, x, 4, u) == (tuple(x), tuple(x))
    assert line_crossover(x, y, 4, 0.75) == (tuple(y), tuple(x))


@given(genes, st.lists(draws, min_size=12, max_size=12))
def test_mutation_flips_the_bits_whose_draws_are_low(x, u):
    before, after = ("".join(f"{g:04b}" for g in side) for side in (x, flip_bits(x, 4, 0.5, u)))
    assert [p != q for p, q in zip(before, after, strict=True)] == [v < 0.5 for v in u]


@pytest.mark.parametrize("seed", [0, 1, 2**64 - 1])
@pytest.mark.parametrize(
    "settings",
    [
        BinarySettings(3, population=12, generations=25),
        BinarySettings(2, bits=4, population=7, patience=3, crossover=0.5, mutation=0.2),
        BinarySettings(2, bits=30, population=4, patience=4, tolerance=1e15),
        BinarySettings(1, bits=1, population=2),
    ],
)
def test_the_driver_follows_the_clause(settings, seed):
    def fitness(chromosomes):
        return list(map(bowl, chromosomes))

    result = binary_ga(fitness, settings, seed)
    expected = replay(bowl, settings, seed)
    assert [(r.stalled, r.genes) for r in result.history] == [(s, p[0]) for s, p, _ in expected]
    state = binary_start(fitness, settings, seed)
    for generation in expected:
        assert (state.stalled, [one.genes for one in state.population], state.stream) == generation
        state = binary_step(state, fitness, settings)
    assert (result.genes, result.fitness) == (result.history[-1].genes, bowl(result.genes))


def test_the_papers_defaults_find_an_optimum():
    settings = BinarySettings(3)
    assert (settings.population, settings.bits, settings.patience) == (100, 10, 10)
    result = binary_ga(lambda all_: [-sum(abs(g - 700) for g in c) for c in all_], settings)
    assert result.fitness >= -3
    assert result.history[-1].stalled == 10


@pytest.mark.parametrize(
    "wrong",
    [{"bits": 31}, {"population": 1}, {"population": 10**7}, {"patience": 0}, {"mutation": 2}],
)
def test_bad_settings_are_named(wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        BinarySettings(1, **wrong)
