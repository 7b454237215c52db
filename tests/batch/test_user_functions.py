"""A user's function on arrays never lets one row change another."""

import numpy as np
import pytest

from choquet_ref import InputError, batch, choquet_like, fit, predict
from tests.classifiers.rules.test_variants import noisy

MIXING = {
    "a list's maximum": lambda a, b: a * np.max([a, b]),
    "a mean": lambda a, b: b * np.mean(a),
    "past NaN": lambda a, b: b * np.nanmax(a),
    "a neighbour": lambda a, b: np.roll(a, 1) * b,
    "a count": lambda a, b: a * b / np.size(a),
    "a branch": lambda a, b: a * b if np.any(a > 0.5) else a * b / 2,
    "in few cells": lambda a, b: np.where(abs(a - 0.4) < 0.1, np.min(a), a) * b,
}
SOUND = [
    lambda a, b: np.min([a, b], axis=0),
    lambda a, b: np.select([a < b], [a], b),
    lambda a, b: np.minimum(np.interp(a, [0, 1], [0, 1]), b),
    lambda a, b: a if np.all(a <= b) else np.minimum(a, b),
]
QUICK = {"evaluations": 100}
FITS = [("card", {}), ("card_ga", QUICK), ("card", QUICK | {"learner": "farc_hd"})]


def test_a_term_that_takes_the_maximum_of_all_rows_is_refused():
    mixing = choquet_like(lambda p, v, m: (v - p) * np.max([v, m]))
    sound = choquet_like(lambda p, v, m: (v - p) * np.max([v, m], axis=0))
    x, measure = [[0.2, 0.3], [0.9, 0.1]], [0, 0.25, 0.5, 1]
    assert batch.integrate(x, measure, sound) == pytest.approx([0.25, 0.82])
    with pytest.raises(InputError, match=r"mixes them.*np\.maximum"):
        batch.integrate(x, measure, mixing)


@pytest.mark.parametrize(("method", "options"), FITS)
@pytest.mark.parametrize("name", MIXING)
def test_no_fit_takes_a_function_that_mixes_rows(name, method, options):
    data, f = noisy(40), MIXING[name]
    for own in ({"tnorm": f}, {"integral": choquet_like(lambda p, v, m: f(v, m))}):
        with pytest.raises(InputError, match="mixes them"):
            predict(fit(data, method, **own, **options), data)


@pytest.mark.parametrize("f", SOUND)
def test_a_sound_function_may_use_any_of_numpy(f):
    data, term = noisy(40), choquet_like(lambda p, v, m: f(v, m) - f(p, m))
    mine = fit(data, "card_ga", tnorm=f, integral=term, **QUICK)
    built_in = fit(data, "card_ga", tnorm="minimum", integral="cc:minimum", **QUICK)
    assert (mine.rules, mine.exponents) == (built_in.rules, built_in.exponents)
