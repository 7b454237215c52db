"""Methods that learn at random: the audit takes what they learned, and judges the rest."""

from dataclasses import replace

import numpy as np
import pytest

from choquet_ref import InputError, dataset, fit, load_model, predict, save_model
from choquet_ref.oracle import audit
from tests.conftest import ROOT
from tests.oracle.auditing.conftest import causes, failed, part
from tests.oracle.auditing.programs import data_base_text, farc_text, sample

TRAIN = dataset(*sample(80, seed=3))
TEST = sample(150, seed=4)[0]
NAMES = TRAIN.attributes


@pytest.fixture(scope="module")
def tuned():
    return fit(TRAIN, "card_ga", learner="farc_hd", integral="cc:minimum", evaluations=200)


def keel_files(model, written, rules=None, shifts=None):
    rules = [
        (
            {i: k for i, k in enumerate(r.antecedent) if k is not None},
            model.classes[r.consequent],
            r.weight,
        )
        for r in rules or model.rules
    ]
    partitions = [(p.low, p.high, p.shifts or [0] * p.labels) for p in model.partitions]
    if shifts:
        partitions[0] = (*partitions[0][:2], shifts)
    return [
        written(farc_text(rules, model.attributes, [p.labels for p in model.partitions])),
        written(data_base_text(model.attributes, partitions, model.exponents), "labels.txt"),
    ]


def test_farc_hd_passes_as_a_model_and_as_keels_text(tuned, written):
    given = predict(tuned, TEST)
    assert audit(TRAIN, TEST, given, "card_ga", rules=tuned)
    files = keel_files(tuned, written)
    assert audit(TRAIN, TEST, given, "card_ga", rules=files, integral="cc:minimum")
    assert "--integral cc:minimum" in causes(audit(TRAIN, TEST, given, "card_ga", rules=files))


def test_farc_hd_is_judged_on_its_shifted_labels(tuned, undiagnosed):
    unshifted = replace(tuned, partitions=tuple(replace(p, shifts=()) for p in tuned.partitions))
    verdict = audit(TRAIN, TEST, predict(unshifted, TEST), "card_ga", rules=tuned)
    assert verdict.report["first_stage"] == "score"


def test_farc_hd_faults_at_each_stage(tuned, written, undiagnosed):
    def verdict(**changes):
        files = keel_files(tuned, written, **changes)
        return audit(
            TRAIN, TEST, predict(tuned, TEST), "card_ga", rules=files, integral="cc:minimum"
        )

    first, *others = tuned.rules
    assert "shifted by 0.51 of a label" in str(verdict(shifts=[0, 0.51, 0, 0, 0]))
    heavier = replace(first, weight=first.weight - 1e-6)
    assert failed(verdict(rules=[heavier, *others]), "weights") == ["rule 1"]
    foreign = replace(first, consequent=first.consequent + 1)
    assert "not among the candidates" in str(verdict(rules=[foreign, *others]))
    assert "repeats rule 1" in str(verdict(rules=[first, first, *others]))
    kept = fit(TRAIN, "ac", learner="farc_hd", evaluations=0).rules
    more = fit(TRAIN, "ac", learner="farc_hd", evaluations=0, coverings=9).rules
    unpicked = next(rule for rule in more if rule not in kept)
    assert "stage 2 does not keep it" in str(verdict(rules=[unpicked, *others]))


def test_untuned_farc_hd_needs_no_rules_and_drops_none():
    model = fit(TRAIN, "ac", learner="farc_hd", evaluations=0, coverings=3)
    given, options = predict(model, TEST), {"learner": "farc_hd", "evaluations": 0}
    assert audit(TRAIN, TEST, given, "ac", coverings=3, **options)
    assert causes(audit(TRAIN, TEST, given, "ac", rules=model, **options)) == ["--coverings 3"]
    fewer = replace(model, rules=model.rules[1:])
    verdict = audit(TRAIN, TEST, given, "ac", rules=fewer, coverings=3, **options)
    assert failed(verdict, "rules") == ["absent rule 1"]


def test_a_tie_in_stage_2_goes_either_way_but_not_both(written, undiagnosed):
    """The two attributes are equal, and one rule covers each class."""
    train = dataset([[0, 0], [0, 0], [1, 1], [1, 1]], list("aabb"))

    def verdict(*of_a):
        rules = [*(({i: 0}, "a", 1.0) for i in of_a), ({1: 4}, "b", 1.0)]
        labels = data_base_text(train.attributes, [(0, 1, [0] * 5)] * 2)
        path = written(farc_text(rules, train.attributes, [5, 5]) + labels)
        return audit(train, train, list("aabb"), "ac", rules=path, coverings=1)

    assert [part(verdict(i), "rules")["counts"]["acceptable"] for i in (0, 1)] == [1, 0]
    assert verdict(0)
    assert not verdict(0, 1)


def test_exponents_in_the_order_of_the_classes():
    model = replace(fit(TRAIN, "card_ga", evaluations=50), exponents=(20, 1, 0.05))
    given = predict(model, TEST)
    assert audit(TRAIN, TEST, given, "card_ga", exponents=[20, 1, 0.05])
    assert audit(TRAIN, TEST, given, "card_ga", exponents={"oak": 0.05, "elm": 1, "ash": 20})
    order = ["oak", "elm", "ash"]
    assert audit(TRAIN, TEST, given, "card_ga", exponents=[0.05, 1, 20], class_order=order)
    verdict = audit(TRAIN, TEST, given, "card_ga", exponents=[20, 1, 0.05], class_order=order)
    assert causes(verdict) == ["--class-order ash,elm,oak"]


@pytest.mark.parametrize("method", ["wmean", "owa"])
def test_weights_are_given_or_seeded(method, undiagnosed):
    model = fit(TRAIN, method, seed=5)
    given = predict(model, TEST)
    assert audit(TRAIN, TEST, given, method, weights=model.weights)
    assert audit(TRAIN, TEST, given, method, seed=5)
    assert not audit(TRAIN, TEST, given, method, seed=6)


def test_ascending_owa():
    """With all the weight on one end, the ascending one is the weakest rule that fires."""
    train = dataset([[0, 0], [0, 1], [1, 0]], list("aab"))
    options = {"labels": 2, "weights": [1, 0]}  # a fires at 0.56 and 0.14, and b at 0.24
    assert causes(audit(train, [[0.3, 0.2]], ["a"], "owa", **options)) == []
    assert "ascending-owa" in causes(audit(train, [[0.3, 0.2]], ["b"], "owa", **options))


def test_a_hyperplane_is_judged_on_its_predictions():
    model = fit(TRAIN, "hyperplane", starts=1, ridge=1, subsets=1)
    given = list(predict(model, TEST))
    assert audit(TRAIN, TEST, given, "hyperplane", rules=model)
    given[7] = next(label for label in model.classes if label != given[7])
    assert failed(audit(TRAIN, TEST, given, "hyperplane", rules=model), "predictions") == ["row 8"]


def test_a_row_on_a_threshold_is_in_either_class():
    train = dataset([[0], [1], [2], [3]], list("aabb"))
    model = fit(train, "hyperplane", starts=1, ridge=1)
    low, high = 0.0, 3.0
    for _ in range(45):
        middle = (low + high) / 2
        low, high = (middle, high) if predict(model, [[middle]]) == ("a",) else (low, middle)
    for given in ("aa", "bb"):
        assert audit(train, [[low], [high]], list(given), "hyperplane", rules=model)
    assert not audit(train, [[low - 1e-6]], ["b"], "hyperplane", rules=model)


@pytest.mark.parametrize(
    ("method", "options", "needed"),
    [
        ("card_ga", {}, "--exponents with one for each of 'ash', 'elm', 'oak'"),
        ("card_ga", {"exponents": [1, 2]}, "a value for each"),
        ("card_ga", {"exponents": {"ash": 1}}, "no value for 'elm', 'oak'"),
        ("owa", {}, "give --weights"),
        ("ac", {"learner": "farc_hd"}, "KEEL's rule base and its data base"),
        ("hyperplane_ga", {}, "the JSON of a hyperplane model"),
        ("max", {"exponents": [1, 1, 1]}, "has no option exponents"),
        ("max", {"conventions": ["fallback"]}, "not a convention"),
        ("max", {"fallback": "fir"}, "majority, none or one of"),
    ],
)
def test_it_says_what_it_needs(method, options, needed):
    with pytest.raises(InputError, match=needed):
        audit(TRAIN, TEST[:1], ["ash"], method, **options)


def mixed_table(rows, seed):
    x, y = sample(rows, seed, attributes=2)
    cells = [[a, ("sand", "clay", "loam")[int(3 * b * 0.999)]] for a, b in x.tolist()]
    for j in range(0, rows, 7):
        cells[j][j % 2] = None
    return cells, y


@pytest.mark.parametrize("options", [{}, {"learner": "farc_hd", "evaluations": 100}])
@pytest.mark.filterwarnings("ignore::choquet_ref.datasets.DataWarning")
def test_nominal_values_and_gaps_are_as_in_fit(options, undiagnosed):
    train = dataset(*mixed_table(60, 1), keep_incomplete=True)
    test = [*mixed_table(40, 2)[0], [0.5, "chalk"]]
    model = fit(train, "ac", **options)
    with pytest.warns(UserWarning, match="chalk"):
        given = predict(model, test)
    verdict = audit(train, test, given, "ac", rules=model)
    assert (verdict.conforms, part(verdict, "predictions")["counts"]["passed"]) == (True, 41)
    assert not audit(train, test, np.roll(given, 1), "ac", rules=model)


def test_a_model_file(tmp_path):
    model, path = fit(TRAIN, "owa", labels=4, seed=2), tmp_path / "model.json"
    save_model(model, path)
    assert audit(TRAIN, TEST, predict(model, TEST), "owa", rules=path)
    save_model(replace(model, rules=model.rules[1:]), path)
    assert failed(audit(TRAIN, TEST[:1], ["ash"], "owa", rules=path), "rules") == ["absent rule 1"]


def test_a_model_file_of_version_1():
    """Its rules are read, and are not those of these rows."""
    path = ROOT / "tests/stored/v1/owa.json"
    model = load_model(path)
    ranges = [(p.low, p.high) for p in model.partitions]
    x = np.transpose(ranges)[[0, 1, 1]]
    train = dataset(x, model.classes, attributes=model.attributes, ranges=ranges)
    verdict = audit(train, x, predict(model, x), "owa", rules=path)
    assert f"The program has {len(model.rules)} rules" in str(verdict)
    assert failed(verdict, "rules")
    assert not failed(verdict, "partitions")


def test_a_users_own_tnorm(undiagnosed):
    def einstein(a, b):
        return a * b / (2 - (a + b - a * b))

    model = fit(TRAIN, "max", tnorm="einstein")
    assert audit(TRAIN, TEST, predict(model, TEST), "max", rules=model, tnorm=einstein)
    assert not audit(TRAIN, TEST, predict(model, TEST), "max", rules=model, tnorm=min)
