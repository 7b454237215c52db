import math
from dataclasses import astuple
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from choquet_ref._core.checks import InputError
from choquet_ref.ga.chc_driver import chc, chc_start, chc_step
from choquet_ref.ga.chc_operators import (
    ChcSettings,
    gray_code,
    hamming_distance,
    initial_threshold,
    may_cross,
    pcblx,
)
from choquet_ref.ga.population import survivors


def bowl(chromosomes):
    return [-sum((gene - 0.3) ** 2 for gene in genes) for genes in chromosomes]


def terraces(chromosomes):
    """Full of ties, as accuracy is."""
    return [float(round(4 * score)) for score in bowl(chromosomes)]


def flat(chromosomes):
    return [0.0] * len(chromosomes)


def test_gray_codes():
    assert [gray_code(level, 0, 7, 3) for level in range(8)] == [0, 1, 3, 2, 6, 7, 5, 4]
    assert [gray_code(gene, 0.0, 7.0, 3) for gene in (1.49, 1.5, 2.5)] == [1, 3, 2]
    assert gray_code(1.99, 0.01, 1.99) == 2**29
    assert gray_code(1.0, -1.0, 1.0, 48) == 2**47


def test_hamming_distance_sums_over_genes():
    assert hamming_distance([0, 3, 6], [5, 4, 6], 0, 7, 3) == 3 + 1 + 0


def test_incest_prevention():
    assert initial_threshold(2) == 15
    assert [may_cross(distance, 15) for distance in (30, 31)] == [False, True]
    assert [may_cross(distance, 0) for distance in (0, 1)] == [False, True]


def test_pcblx():
    # The intervals are [0, 4], [5, 5], [4, 8], and then [1, 7], [5, 5], [1, 7].
    children = pcblx([1, 5, 7], [4, 5, 4], 0, 8, [0.25, 0.9, 0.5, 0.5, 0.1, 0.0])
    assert children == ((1, 5, 6), (4, 5, 1))


def test_survivors_keep_the_order_of_ties():
    assert survivors([1, 3, 1, 3, -math.inf, 2], 5) == (1, 3, 5, 0, 2)


def by_the_spec(fitness, s, state):
    """Clause 6.9 as one loop, sharing no code with the package."""

    def draw():
        nonlocal state
        z = state = (state + 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ (z >> 27)) * 0x94D049BB133111EB % 2**64
        return ((z ^ (z >> 31)) >> 11) / 2**53

    def between(low, high):
        return min(high, low + draw() * (high - low))

    def fresh(count):
        return [tuple(between(s.low, s.high) for _ in range(s.genes)) for _ in range(count)]

    def gray(gene):
        level = math.floor((gene - s.low) / (s.high - s.low) * (2**s.bits - 1) + 0.5)
        return level ^ (level >> 1)

    def around(genes):
        return tuple(
            between(max(s.low, x - abs(x - y)), min(s.high, x + abs(x - y))) for x, y in genes
        )

    def score(genes):
        return fitness([genes])[0]

    def best(individuals):
        return sorted(individuals, key=lambda genes: -score(genes))[: s.population]

    population = best([(s.start,) * s.genes, *fresh(s.population - 1)])
    used, threshold, restarts = s.population, s.genes * s.bits / 4, 0
    history = [(0, used, threshold, 0, score(population[0]), population[0])]
    while used < s.evaluations:
        parents, children = list(population), []
        for i in range(s.population - 1, 0, -1):
            j = math.floor(draw() * (i + 1))
            parents[i], parents[j] = parents[j], parents[i]
        for x, y in zip(parents[::2], parents[1::2], strict=False):
            genes = list(zip(x, y, strict=True))
            if sum((gray(a) ^ gray(b)).bit_count() for a, b in genes) / 2 > threshold:
                children += [around(genes), around((b, a) for a, b in genes)]
        children = children[: s.evaluations - used]
        used += len(children)
        if not any(score(child) > score(population[-1]) for child in children):
            threshold -= s.bits
        population = best(population + children)
        if threshold < 0 and used < s.evaluations:
            count = min(s.population - 1, s.evaluations - used)
            population = best(population[: s.population - count] + fresh(count))
            used, threshold, restarts = used + count, s.genes * s.bits / 4, restarts + 1
        record = (used, threshold, restarts, score(population[0]), population[0])
        history.append((len(history), *record))
    return history


@given(
    fitness=st.sampled_from([bowl, terraces, flat]),
    settings=st.builds(
        ChcSettings,
        genes=st.integers(1, 9),
        population=st.integers(2, 9),
        evaluations=st.integers(9, 300),
        bits=st.sampled_from([1, 4, 30, 48]),
    ),
    seed=st.integers(0, 2**64 - 1),
)
def test_a_run_follows_the_spec_generation_for_generation(fitness, settings, seed):
    history = chc(fitness, settings, seed).history
    assert list(map(astuple, history)) == by_the_spec(fitness, settings, seed)


@pytest.mark.parametrize("fitness", [bowl, flat])
@pytest.mark.parametrize("budget", [50, 51, 777])
def test_the_budget_is_spent_exactly_and_inside_the_range(fitness, budget):
    seen = []

    def watched(chromosomes):
        seen.extend(chromosomes)
        return fitness(chromosomes)

    result = chc(watched, ChcSettings(3, evaluations=budget))
    assert len(seen) == result.history[-1].evaluations == budget
    assert seen[0] == (1, 1, 1)
    assert all(0.01 <= gene <= 1.99 for genes in seen for gene in genes)
    assert result.fitness == max(fitness(seen))


def test_the_papers_settings_find_an_optimum():
    settings = ChcSettings(3)
    assert (settings.population, settings.evaluations, settings.bits) == (50, 20_000, 30)
    result = chc(bowl, settings)
    # The nearest of as many random points would be about 0.04 away.
    assert math.dist(result.genes, [0.3] * 3) < 0.01
    assert all(a.fitness <= b.fitness for a, b in pairwise(result.history))


def test_on_a_plateau_the_search_restarts_and_all_ones_stays():
    result = chc(flat, ChcSettings(8, evaluations=1000))
    assert [record.threshold for record in result.history[:5]] == [60, 30, 0, 60, 30]
    assert [record.restarts for record in result.history[:5]] == [0, 0, 0, 1, 1]
    assert result.genes == (1,) * 8


def test_a_seed_decides_the_run_and_a_step_is_pure():
    settings = ChcSettings(2, evaluations=300)
    assert chc(bowl, settings, 1) == chc(bowl, settings, 1) != chc(bowl, settings, 2)
    state = chc_start(bowl, settings, 1)
    assert chc_step(state, bowl, settings) == chc_step(state, bowl, settings)
    assert state == chc_start(bowl, settings, 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gray_code(2.5, 0, 2), r"a gene must be in \[0, 2\]"),
        (lambda: gray_code(1, 1, 1), "low must be below high"),
        (lambda: gray_code(1, 0, 2, 49), "bits .* from 1 to 48"),
        (lambda: hamming_distance([1], [1, 1], 0, 2), "lengths must agree"),
        (lambda: may_cross(-1, 0), "distance"),
        (lambda: may_cross(1, math.nan), "threshold"),
        (lambda: pcblx([1], [1], 0, 2, [0.5]), "1 genes need 2 draws"),
        (lambda: pcblx([1], [1], 0, 2, [0.5, 1]), "a uniform draw"),
        (lambda: pcblx([1], [math.nan], 0, 2, [0.5, 0.5]), "a gene must be a finite number"),
        (lambda: survivors([1, 2], 3), "count .* from 1 to 2"),
        (lambda: ChcSettings(0), "genes"),
        (lambda: ChcSettings(1, population=1), "population"),
        (lambda: ChcSettings(1, evaluations=49), "must cover the population"),
        (lambda: ChcSettings(1, start=2.0), "must be in"),
        (lambda: chc(lambda c: [math.nan] * len(c), ChcSettings(1)), "a fitness is NaN"),
        (lambda: chc(lambda c: [1.0], ChcSettings(1)), "gave 1 scores for 50 chromosomes"),
        (lambda: chc(flat, ChcSettings(1), seed=-1), "seed"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()
