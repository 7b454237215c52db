"""A saved measure opens whole in every later release. The stored file is never rewritten."""

import json
import re
from pathlib import Path

import pytest

from choquet_ref import InputError
from choquet_ref.fitting import load_measure, save_measure, score, shapley_ranges
from tests.conftest import ROOT

STORED = Path(__file__).parent / "v1" / "measures" / "flats.json"
DOCUMENT = json.loads(STORED.read_text(encoding="utf-8"))
SECOND = {"version": 2, "scale": "range", "ranges": [[0, 1]] * 3, "directions": [1, -1, 1]}
SECOND |= {"line": None, "broken": []}


def test_it_scores_as_the_specification_says_and_is_written_back_whole(tmp_path):
    found, row = load_measure(STORED), [5, 7, 2]
    terms = zip(DOCUMENT["subsets"], DOCUMENT["coefficients"], strict=True)
    assert score(found, [row]) == pytest.approx([sum(a * min(row[i] for i in s) for s, a in terms)])
    assert (found.criteria, found.is_open) == (("price", "space", "location"), True)
    save_measure(found, tmp_path / "again.json")
    again = json.loads((tmp_path / "again.json").read_text())
    assert {name: again[name] for name in DOCUMENT} == DOCUMENT | {"version": 2}
    assert load_measure(tmp_path / "again.json") == found
    assert score(found, [[5e6, 7e6, 2e6]]) == pytest.approx(1e6 * score(found, [row]))
    with pytest.raises(InputError, match="fit it again"):
        shapley_ranges(found)


def test_the_example_of_the_specification_opens(tmp_path):
    page = (ROOT / "spec" / "measure-file.md").read_text(encoding="utf-8")
    (tmp_path / "m.json").write_text(re.search(r"```json(.*?)```", page, re.DOTALL)[1])
    assert score(load_measure(tmp_path / "m.json"), [[26000, 7]]) == pytest.approx([52])


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"format": "choquet-ref model"}, "not a fitted measure"),
        ({"version": 3}, "version is 3"),
        ({"scale": "none"}, "scale is not a field"),
        (SECOND | {"scale": "log"}, "scale must be one of"),
        (SECOND | {"ranges": []}, "ranges must be 3 pairs"),
        (SECOND | {"ranges": [[0, 1], [0, 1], [2, 1]]}, "no range may fall"),
        (SECOND | {"ranges": [[-1e308, 1e308]] * 3}, "at most 1e"),
        (SECOND | {"directions": [1, 0, 1]}, "directions must be"),
        (SECOND | {"line": [0, -1]}, "slope above 0"),
        ({"coefficients": [1, 1, 0, 0, 0, 0]}, "whole set must have measure 1"),
        ({"coefficients": [2, -1, 0, 0, 0, 0]}, "must not measure more than its superset"),
        ({"coefficients": [10**400] * 6}, r"coefficients\[0\]"),
        ({"coefficients": [1e308, 1e308, -1e308, -1e308, 1, 0]}, "not a fuzzy measure"),
        ({"criteria": ["a", "a", "b"]}, "same name"),
        ({"subsets": [[3]]}, "from 0 to 2"),
        ({"objective": "luck"}, "objective must be one of"),
        ({"extra": 1}, "extra is not a field"),
    ],
)
def test_damage_is_named(change, words, tmp_path):
    (tmp_path / "m.json").write_text(json.dumps(DOCUMENT | change))
    with pytest.raises(InputError, match=f"m.json: .*{words}"):
        load_measure(tmp_path / "m.json")
