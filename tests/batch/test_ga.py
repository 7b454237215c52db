"""The searches on arrays give the runs of the published operators, to the last bit."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from choquet_ref import batch, ga

seeds = st.integers(0, 2**64 - 1)
sizes = {
    "population": st.integers(2, 9),
    "evaluations": st.integers(9, 150),
    "bits": st.sampled_from([1, 4, 30, 48]),
}


def bowl(chromosomes):
    return [-sum((gene - 0.3) ** 2 for gene in genes) for genes in chromosomes]


def terraces(chromosomes):
    return [float(round(4 * score)) for score in bowl(chromosomes)]


def with_holes(chromosomes):
    return [-math.inf if genes[0] % 5 == 0 else -float(sum(genes)) for genes in chromosomes]


def assert_same_search(plain, twin, fitness, settings, seed):
    """Children that do not survive count too."""

    def run(search):
        seen = []
        return search(lambda all_: seen.extend(all_) or fitness(all_), settings, seed), seen

    assert run(plain) == run(twin)


@st.composite
def mixed_settings(draw):
    low = draw(st.lists(st.floats(-9, 9), max_size=4))
    high = [end + draw(st.floats(0.1, 9)) for end in low]
    switches = draw(st.integers(0 if low else 1, 9))
    return ga.MixedSettings(low, high, low, switches, *map(draw, sizes.values()))


@given(
    st.sampled_from([bowl, terraces]), st.builds(ga.ChcSettings, st.integers(1, 6), **sizes), seeds
)
def test_chc(fitness, settings, seed):
    assert_same_search(ga.chc, batch.chc, fitness, settings, seed)


@given(st.sampled_from([bowl, terraces]), mixed_settings(), seeds)
def test_chc_with_switches(fitness, settings, seed):
    assert_same_search(ga.mixed_chc, batch.chc, fitness, settings, seed)


@pytest.mark.parametrize("seed", [0, 1, 2**64 - 1])
@pytest.mark.parametrize(
    "settings",
    [
        ga.BinarySettings(3, population=12, generations=25),
        ga.BinarySettings(2, bits=4, population=7, patience=3, crossover=0.5, mutation=0.2),
        ga.BinarySettings(1, bits=1, population=2),
        ga.BinarySettings(150, bits=30, population=17, generations=1),  # several batches of draws
    ],
)
def test_binary_ga(settings, seed):
    assert_same_search(ga.binary_ga, batch.binary_ga, with_holes, settings, seed)
