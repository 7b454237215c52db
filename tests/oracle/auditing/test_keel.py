"""Against what KEEL's Java wrote."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest

from choquet_ref import read_dataset
from choquet_ref.datasets.dataset import select_rows
from choquet_ref.oracle import audit
from tests.oracle.auditing.conftest import causes, failed, part
from tests.oracle.auditing.programs import chi_text, farc_text

pytestmark = pytest.mark.filterwarnings("ignore::choquet_ref.datasets.DataWarning")

RUNS = ("iris-max-3", "balance-max-3", "wine-ac-3")
CHI_SETS = "balance ecoli glass iris led7digit newthyroid pima segment wine wisconsin"


def keel_run(shared, name):
    folder = shared / "keel-runs" / name
    train, test = (read_dataset(folder / f"{role}.dat") for role in ("train", "test"))
    return train, test, folder / "result.tst", name.split("-")[1], folder / "rules.txt"


def chi_run(shared, name):
    keel = json.loads((shared / "keel-chi" / f"{name}.json").read_text())
    data = read_dataset(shared / "data" / f"{name}.dat", keep_incomplete=False)
    data = replace(data, ranges=tuple(map(tuple, keel["ranges"])))
    held_out = np.arange(len(data.y)) % 5 == 4
    rules = [(rule["antecedent"], rule["label"], rule["weight"]) for rule in keel["rules"]]
    return select_rows(data, ~held_out), select_rows(data, held_out), keel, rules


def farc_run(shared, name):
    folder = shared / "farc-hd" / "keel-rules"
    keel = json.loads((folder / f"{name}.json").read_text())
    path = folder / keel["file"]
    data = read_dataset(
        path if path.exists() else shared / "data" / keel["file"], keep_incomplete=False
    )
    data = replace(
        data,
        ranges=tuple(
            None if a["type"] == "nominal" else (a["low"], a["high"]) for a in keel["attributes"]
        ),
    )
    rules = [
        ({int(i): k for i, k in rule["antecedent"].items()}, rule["class"], rule["confidence"])
        for rule in keel["stage2_rules"]
    ]
    return data, keel["attributes"], rules


@pytest.mark.parametrize("name", RUNS)
def test_a_run_passes_and_fails_once_changed(shared, name, written, undiagnosed):
    train, test, result, method, rules = keel_run(shared, name)
    given = [line.split()[1] for line in result.read_text().partition("@data\n")[2].splitlines()]
    given[0] = next(label for label in train.classes if label != given[0])
    for path in (None, rules):
        assert audit(train, test, result, method, rules=path)
        assert failed(audit(train, test, given, method, rules=path), "predictions") == ["row 1"]
    changed = written(rules.read_text().replace("Weight: 0.", "Weight: 0.1", 1))
    verdict = audit(train, test, result, method, rules=changed)
    assert (failed(verdict, "weights"), verdict.report["first_stage"]) == (["rule 1"], "weight")


def test_the_two_rules_that_iris_lacks_are_traced_to_their_ties(shared):
    *run, rules = keel_run(shared, "iris-max-3")
    verdict = audit(*run, rules=rules)
    assert "The program has 15 rules, and the reference 17." in str(verdict)
    first, second = (rule["detail"] for rule in part(verdict, "rules")["acceptable"])
    # The crossings of [4.3, 7.9] and [2, 4.4] are 5.2 and 7, and 2.6 and 3.8.
    assert "sepalLength = 5.2 ties L_0 with L_1" in first
    assert "sepalWidth = 3.8 ties L_1 with L_2" in second


def test_the_one_prediction_of_balance_is_traced_to_its_tie(shared):
    verdict = audit(*keel_run(shared, "balance-max-3")[:4])
    (row,) = part(verdict, "predictions")["acceptable"]
    assert row["detail"].endswith("'L' scores 0.0625, and 'R' 0.0625; the classes tie")


@pytest.mark.parametrize("name", CHI_SETS.split())
def test_ten_more_runs(shared, name, written):
    train, test, keel, rules = chi_run(shared, name)
    path = written(chi_text(rules, train.attributes))
    assert audit(train, test, keel["winning_rule"], "max", rules=path)
    assert audit(train, test, keel["additive"], "ac")


@pytest.mark.parametrize("name", ["car", "haberman", "iris", "lymphography", "wisconsin"])
def test_the_rules_of_stage_2(shared, name, written, undiagnosed):
    data, attributes, rules = farc_run(shared, name)
    path = written(farc_text(rules, data.attributes, [a["labels"] for a in attributes]))
    verdict = audit(data, select_rows(data, [0]), [None], "ac", rules=path, evaluations=0)
    for stage in ("partitions", "rules", "weights"):
        assert not failed(verdict, stage), str(verdict)


def one_weight_changed(path):
    text = path.read_text()
    weight = re.search(r"(?:Weight|CF): (0\.\d+)", text)
    return text[: weight.start(1)] + repr(float(weight[1]) - 1e-6) + text[weight.end(1) :]


@pytest.mark.parametrize(
    ("name", "method", "options", "conventions"),
    [
        ("farc-hd/keel-runs/iris", "ac", {}, []),
        ("farc-hd/keel-runs/saheart", "ac", {}, ["unsnapped-peaks"]),
        ("farc-hd/keel-runs/constant-integer", "ac", {}, []),
        ("farc-hd/keel-runs/constant-real", "ac", {}, ["constant-labels"]),
        ("more-keel-runs/balance-max-3", "max", {}, []),
        ("more-keel-runs/glass-ac-5", "ac", {"labels": 5}, []),
        ("more-keel-runs/pima-max-3", "max", {}, []),
    ],
)
def test_a_whole_run_conforms_until_a_weight_changes(
    shared, name, method, options, conventions, written, request
):
    folder = shared / name
    train, test = (read_dataset(folder / f"{role}.dat") for role in ("train", "test"))
    rules, *labels = sorted(folder.glob("*.txt"), reverse=True)

    def audited(rules, conventions):
        run = train, test, folder / "result.tst", method
        return audit(*run, rules=[rules, *labels], conventions=conventions, **options)

    if conventions:
        plain = audited(rules, [])
        assert causes(plain) == conventions
        assert not failed(plain, "predictions")
    assert audited(rules, conventions)
    request.getfixturevalue("undiagnosed")
    changed = audited(written(one_weight_changed(rules)), conventions)
    assert not changed
    assert len(failed(changed, "weights")) == 1
