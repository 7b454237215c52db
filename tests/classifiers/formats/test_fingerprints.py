"""A user's function is not taken for another, by a model file or by a file of finished fits."""

import json
import math
import os
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest

from choquet_ref import InputError, choquet_like, fit, load_model, model_from_json, model_to_json
from choquet_ref.experiments import compare
from tests.classifiers.rules.test_variants import noisy
from tests.stored.functions import squared_step

DATA = noisy(40)

# Each hides a number E somewhere else. It matters only in a band that no input falls into.
HIDING = {
    "literal": "def term(p, v, m): return cut(p, v, m, E)",
    "default": "def term(p, v, m, e=E): return cut(p, v, m, e)",
    "keyword": "def term(p, v, m, *, e=E): return cut(p, v, m, e)",
    "closure": "term = (lambda e: lambda p, v, m: cut(p, v, m, e))(E)",
    "global": "e = E\ndef term(p, v, m): return cut(p, v, m, e)",
    "helper": "def e(): return E\ndef term(p, v, m): return cut(p, v, m, e())",
    "cached": "@cache\ndef e(): return E\ndef term(p, v, m): return cut(p, v, m, e())",
    "settings": "s = {'e': E}\ndef term(p, v, m): return cut(p, v, m, s['e'])",
    "array": "s = np.array([E])\ndef term(p, v, m): return cut(p, v, m, s[0])",
    "module": "h = ModuleType('h')\nh.e = E\ndef term(p, v, m): return cut(p, v, m, h.e)",
    "vectorised": "term = np.vectorize(lambda p, v, m: cut(p, v, m, E))",
    "attribute": "def term(p, v, m): return cut(p, v, m, term.e)\nterm.e = E",
    "ufunc": "e = np.frompyfunc(lambda _: E, 1, 1)\ndef term(p, v, m): return cut(p, v, m, e(0))",
    "frozen": "s = MappingProxyType({'e': E})\ndef term(p, v, m): return cut(p, v, m, s['e'])",
    "queue": "s = deque([E])\ndef term(p, v, m): return cut(p, v, m, s[0])",
    "partial": "term = partial(cut, e=E)",
    "object": "class T:\n def __call__(s, *a): return cut(*a, s.e)\nterm = T()\nterm.e = E",
}
PRELUDE = """
import numpy as np
from collections import deque
from functools import cache, partial
from types import MappingProxyType, ModuleType
def cut(p, v, m, e): return (v - p) * m * (abs(m - e) > 1e-9)
"""


def made(source):
    exec(PRELUDE + source, scope := {"__name__": "mine"})
    return choquet_like(scope["term"], name="mine")


def refits(path, **function):
    totals = [0]
    variants = {"mine": {"method": "card", **function}}
    compare({"d": DATA}, variants, folds=2, resume=path, progress=lambda _, n: totals.append(n))
    return totals[-1]


@pytest.mark.parametrize("place", HIDING)
def test_a_number_is_found_wherever_the_code_reads_it(place, tmp_path):
    first, same, other = (made(HIDING[place].replace("E", e)) for e in ("0.377", "0.377", "0.378"))
    text = model_to_json(fit(DATA, "card", integral=first))
    assert model_from_json(text, integral=same).integral is same
    with pytest.raises(InputError, match="reads other numbers"):
        model_from_json(text, integral=other)
    assert [refits(tmp_path / "fits", integral=f) for f in (first, same, other)] == [2, 0, 2]


def test_thresholds_below_the_fixed_probes_get_their_own_results(tmp_path):
    def like(e):
        return choquet_like(lambda p, v, m: (v - p) * m * (v > e))

    variants = {str(e): {"method": "card", "integral": like(e)} for e in (0, 0.02, 0.05)}
    options = {"data": {"d": noisy(100)}, "variants": variants, "folds": 2}
    table = compare(**options, resume=tmp_path / "fits")
    assert table == compare(**options)
    assert len({cell.folds for cell in table.cells.values()}) == 3
    with pytest.raises(InputError, match=r"it gives 0\.0"):
        model_from_json(model_to_json(fit(DATA, "card", integral=like(0))), integral=like(0.02))


@pytest.mark.parametrize(
    ("role", "first", "other"),
    [
        ("tnorm", lambda x, y: x * y * (x * y > 0.01), lambda x, y: x * y * (y > 0.01)),
        ("integral", lambda x, m: x[0] * m({0}), lambda x, m: x[0] * m({len(x) - 1})),
        ("integral", lambda x, m: sum(x), lambda x, m: sum(x[:4])),
    ],
)
def test_other_code_with_the_same_numbers(role, first, other, tmp_path):
    with pytest.raises(InputError, match=f"is not the {role}"):
        model_from_json(model_to_json(fit(DATA, "card", **{role: first})), **{role: other})
    assert [refits(tmp_path / "fits", **{role: f}) for f in (first, other)] == [2, 2]


@pytest.mark.parametrize("helpers", [(np.log1p, np.log2), (math.exp, math.expm1)])
def test_library_functions_count_by_their_whole_names(helpers, tmp_path):
    terms = [lambda p, v, m, g=g: v * m + 0 * g(1) for g in helpers]
    assert [refits(tmp_path / "fits", integral=choquet_like(t)) for t in terms] == [2, 2]


def test_a_change_outside_the_code_shows_on_the_data(tmp_path):
    mine = made(f"def term(p, v, m): return v * m * (v > float(open(r'{tmp_path}/e').read()))")
    for e, count in [("0.02", 2), ("0.05", 2), ("0.02", 0)]:
        (tmp_path / "e").write_text(e)
        assert refits(tmp_path / "fits", integral=mine) == count


@pytest.mark.parametrize(
    "source",
    [
        "def term(a, b, m):\n 'Halved.'\n # a comment\n return m * m * (b - a) * 0.5 * (b > 0.02)",
        "LEAST = 1 / 50\nterm = lambda p, v, m: np.where(v > LEAST, (v - p) * m**2 / 2, 0)",
        "s = {'e': 0.02, 'other': 0.3}\nterm = lambda p, v, m: (v - p) * m**2 / 2 * (v > s['e'])",
    ],
)
def test_a_model_takes_its_function_after_a_harmless_change(source):
    first = made("def term(p, v, m): return (v - p) * m**2 / 2 * (v > 0.02)")
    model_from_json(model_to_json(fit(DATA, "card", integral=first)), integral=made(source))


def test_a_function_that_keeps_a_log_is_still_its_own():
    source = "log = []\ndef term(p, v, m):\n log.append(len(log) + 0.1)\n return v * m"
    model_from_json(model_to_json(fit(DATA, "card", integral=made(source))), integral=made(source))


def test_a_new_process_knows_the_function(tmp_path):
    (tmp_path / "run.py").write_text(
        "import os, choquet_ref as c, choquet_ref.experiments as e\n"
        "WORDS, CALLS = {'a', 'b', 'c', 'd'}, {}\n"
        "def weight(n): return CALLS.setdefault(n, 1 / 3 / n) * ('a' in WORDS)\n"
        "def f(x, m): return sum(x) * weight(len(x))\n"
        "data = c.dataset([[i % 7, i % 5] for i in range(20)], [0, 1] * 10)\n"
        "variants = {'f': {'method': 'card', 'integral': f}}\n"
        "e.compare({'d': data}, variants, folds=2, resume='fits')\n"
        "if not os.path.exists('m'): c.save_model(c.fit(data, 'card', integral=f), 'm')\n"
        "c.load_model('m', integral=f)\n"
    )
    for seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": seed}
        subprocess.run([sys.executable, "run.py"], cwd=tmp_path, env=environment, check=True)
    assert len((tmp_path / "fits").read_text().splitlines()) == 3


def test_an_old_file_says_how_little_it_knows_until_it_is_saved_again():
    path = Path(__file__).parents[2] / "stored/v2/files/own_functions.json"
    own = {"tnorm": np.fmin, "integral": choquet_like(squared_step)}
    with pytest.warns(UserWarning, match="by only three values"):
        text = model_to_json(load_model(path, **own))
    with warnings.catch_warnings(action="error"):
        model_from_json(text, **own)
    with pytest.raises(InputError, match="is not the tnorm"):
        model_from_json(text, **own | {"tnorm": lambda x, y: np.fmin(x, y) * (x > 0.001)})
    assert len(json.loads(text)["fingerprints"]) == 2
