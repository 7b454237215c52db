"""What commit c173549 pickled and saved, with its answers. None of it is ever rewritten."""

import json
import pickle
import re
import shutil
from dataclasses import fields, is_dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import choquet_ref
from choquet_ref import choquet_like, experiments, fitting, load_model, read_old_pickle
from tests.stored.functions import squared_step
from tests.stored.reader import holds

PICKLES, FILES = (Path(__file__).parent / "v2" / name for name in ("pickles", "files"))
EXPECTED = json.loads((PICKLES / "expected.json").read_bytes())
ROWS = EXPECTED["rows"]
PUBLIC = {"choquet_ref", "choquet_ref.fitting", "choquet_ref.sklearn"}
pytestmark = pytest.mark.filterwarnings("ignore:the file is from an earlier release")


def old_and_new(name):
    """The stored object, and the same after a new pickle, which names only public modules."""
    old = read_old_pickle(PICKLES / f"{name}.pickle")
    data = pickle.dumps(old, 0)
    assert set(re.findall(r"choquet_ref[\w.]*", data.decode("latin-1"))) <= PUBLIC
    return old, pickle.loads(data)


def plain(value):
    if is_dataclass(value):
        return {field.name: plain(vars(value)[field.name]) for field in fields(value)}
    if hasattr(value, "_asdict") or hasattr(value, "items"):
        items = value._asdict() if hasattr(value, "_asdict") else value
        return {str(key): plain(item) for key, item in items.items()}
    if isinstance(value, frozenset | tuple | list | np.ndarray):
        return list(map(plain, sorted(value) if isinstance(value, frozenset) else value))
    return float(value) if isinstance(value, Fraction) else None if value != value else value


@pytest.mark.parametrize("name", EXPECTED["models"])
def test_a_model_from_its_pickle_and_its_file(name):
    expected, own = EXPECTED["models"][name], {}
    if name == "own_functions":
        own = {"tnorm": np.fmin, "integral": choquet_like(squared_step)}
    rows, saved = ROWS[expected["rows"]], load_model(FILES / f"{name}.json", **own)
    for model in (*old_and_new(name), saved):
        assert vars(model) | {"fingerprints": ()} == vars(saved) | {"fingerprints": ()}
        assert list(choquet_ref.predict(model, rows)) == expected["classes"]
        assert choquet_ref.predict_scores(model, rows) == pytest.approx(
            np.array(expected["scores"])
        )


@pytest.mark.parametrize("name", EXPECTED["estimators"])
def test_an_estimator(name):
    clone = pytest.importorskip("sklearn").clone
    expected = EXPECTED["estimators"][name]
    rows = np.array(ROWS[expected["rows"]], float if expected["rows"] == "numeric" else object)
    for estimator in old_and_new(name):
        assert repr(clone(estimator)) == repr(estimator)
        for method, answer in expected["answers"].items():
            assert getattr(estimator, method)(rows) == pytest.approx(np.array(answer))


@pytest.mark.parametrize("name", ["hyperplane", "fusion", "regressor"])
def test_an_estimator_opens_with_no_migration_as_joblib_needs(name):
    pytest.importorskip("sklearn")
    assert pickle.loads((PICKLES / f"{name}_estimator.pickle").read_bytes()).n_features_in_ == 3


def test_a_fitted_measure():
    found, expected = old_and_new("fitted_measure"), EXPECTED["measure"]
    for measure in (*found, fitting.load_measure(FILES / "measure.json")):
        assert fitting.score(measure, ROWS["numeric"]) == pytest.approx(expected["scores"])
    pytest.importorskip("daqp")
    for measure in found:
        for name, ends in fitting.shapley_ranges(measure).items():
            assert ends == pytest.approx(expected["ranges"][name], abs=1e-7)


def test_other_values_come_out_whole():
    values = read_old_pickle(PICKLES / "values.pickle")
    values["dataset"] = read_old_pickle(PICKLES / "dataset.pickle")
    assert holds(plain(values), EXPECTED["values"])
    assert type(values["evaluation"]) is choquet_ref.Evaluation
    assert type(values["survey_evaluation"]) is choquet_ref.oracle.Call


def test_a_resume_file_spares_every_fit(tmp_path):
    path = Path(shutil.copy(FILES / "finished.jsonl", tmp_path))
    data = {
        "numeric": choquet_ref.dataset(**EXPECTED["training"]),
        "mixed": read_old_pickle(PICKLES / "dataset.pickle"),
    }
    table = experiments.compare(data, ["max", "card"], folds=2, resume=path)
    assert holds(plain(table), EXPECTED["values"]["comparison"])
    assert path.read_bytes() == (FILES / "finished.jsonl").read_bytes()


def test_a_name_that_has_gone_is_reported(tmp_path):
    (tmp_path / "old").write_bytes(b"cchoquet_ref.gone\nNothing\n.")
    with pytest.raises(choquet_ref.InputError, match=r"needs choquet_ref\.gone\.Nothing"):
        read_old_pickle(tmp_path / "old")
