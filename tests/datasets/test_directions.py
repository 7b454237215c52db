"""Reading `minimise`, and spotting a direction that the rows contradict."""

import numpy as np
import pytest

from choquet_ref import InputError
from choquet_ref.datasets.directions import contradicted, contradiction, directions_of

NAMES = ("Price", "comfort", "noise")
QUALITY, EXTRA, NOISE = np.random.default_rng(0).normal(size=(3, 200))
PRICE = QUALITY + EXTRA / 2
RATING = 2 * QUALITY - PRICE + NOISE / 2


@pytest.mark.parametrize("minimise", [["Price"], "price", [0], ["1"], np.array([0]), [0, "Price"]])
def test_the_ways_to_name_a_cost(minimise):
    assert directions_of(NAMES, minimise) == (-1, 1, 1)


@pytest.mark.parametrize("minimise", [["cost"], [3], [-1], [0.5], 2, [None]])
def test_an_unknown_cost_is_refused(minimise):
    with pytest.raises(InputError, match="minimise"):
        directions_of(NAMES, minimise)


def test_a_cost_is_seen_though_dear_things_are_rated_higher():
    x = np.c_[np.ones(200), QUALITY, PRICE * 1e200]
    assert np.corrcoef(PRICE, RATING)[0, 1] > 0.4
    assert contradicted(x, RATING, [1, 1, 1]) == [2]
    assert contradicted(x, RATING, [1, 1, -1]) == []
    assert contradicted(x, RATING, [1, -1, 1]) == [1, 2]


def test_chance_seldom_contradicts():
    tables = np.random.default_rng(1).random((400, 15, 7))
    assert sum(bool(contradicted(t[:, 1:], t[:, 0], [1] * 6)) for t in tables) <= 10


def test_too_little_evidence_contradicts_nothing():
    assert contradicted(np.c_[[1.0, 2, 3]], np.array([3.0, 2, 1]), [1]) == []
    assert contradicted(np.c_[PRICE], np.ones(200), [1]) == []
    assert contradicted(np.c_[QUALITY, QUALITY], QUALITY, [1, 1]) == []


def test_the_advice_suits_the_direction():
    assert contradiction(NAMES, [1, -1, 1], [], "the score") == ""
    text = contradiction(NAMES, [1, -1, 1], [0, 1], "the score")
    assert "falls as 'Price' rises; if less is better, name it in minimise (--minimise)" in text
    assert "rises with 'comfort'; if more is better, take it out" in text
