"""Stages 1 and 2 on arrays, against their definitions and against KEEL."""

import json
import warnings

import numpy as np
import pytest

from choquet_ref import InputError, dataset, fit, read_dataset
from choquet_ref.batch.farc_hd import candidates
from choquet_ref.batch.rules import positions
from choquet_ref.classifiers.rules.farc_hd import farc_partitions
from choquet_ref.classifiers.rules.fit import fit_rules
from choquet_ref.farc_hd import (
    CandidateSearch,
    candidate_rules,
    example_weight,
    items_of,
    prescreen,
    weighted_relative_accuracy,
)
from choquet_ref.rules import matching_degree
from choquet_ref.variants.names import reasoning_tnorm
from tests.classifiers.rules.farc_hd.tables import table

KEELS = ("car", "haberman", "iris", "lymphography", "pima", "vehicle", "wine", "wisconsin")


def untuned(data, **options):
    """With the classes and nominal values in the order that the data declare."""
    return fit_rules("ac", data, 0, None, learner="farc_hd", evaluations=0, **options)[0]


def matching_of(antecedent, data, partitions, tnorm="product"):
    join = reasoning_tnorm(tnorm)
    return [matching_degree(x, antecedent, partitions, join) for x in data.x.tolist()]


@pytest.mark.parametrize(
    ("tnorm", "coverings", "settings"),
    [
        ("product", 2, {}),
        ("product", 1, {"depth": 4, "min_support": 0.15, "max_confidence": 1}),
        ("minimum", 3, {"depth": 2, "min_confidence": 0.6}),
        ("lukasiewicz", 2, {"min_support": 0.1}),
        ("hamacher:0", 2, {"depth": 1, "min_confidence": 0}),
        (lambda a, b: a * b / (2 - a - b + a * b), 2, {"min_support": 0.2}),
    ],
)
def test_the_rules_are_those_of_the_definitions(tnorm, coverings, settings):
    data = table(14, seed=len(settings), attributes=4, classes=2)
    model = untuned(data, labels=2, tnorm=tnorm, coverings=coverings, **settings)
    y, search, expected = data.y.tolist(), CandidateSearch(**settings), []
    for k in range(2):
        found = candidate_rules(data.x, y, model.partitions, k, search, reasoning_tnorm(tnorm))
        matchings = [matching_of(r.antecedent, data, model.partitions, tnorm) for r in found]
        expected += [found[j] for j in sorted(prescreen(matchings, y, k, coverings))]
    assert len(expected) >= 3
    assert [(r.antecedent, r.consequent) for r in model.rules] == [
        (r.antecedent, r.consequent) for r in expected
    ]
    assert [r.weight for r in model.rules] == pytest.approx([r.weight for r in expected], abs=1e-14)


@pytest.mark.parametrize("name", KEELS)
def test_the_rules_are_keels(name, shared):
    folder = shared / "farc-hd" / "keel-rules"
    keel = json.loads((folder / f"{name}.json").read_text(encoding="utf-8"))
    path = next(p for p in (folder / keel["file"], shared / "data" / keel["file"]) if p.exists())
    with warnings.catch_warnings(action="ignore"):
        data = read_dataset(path, keep_incomplete=False)
    partitions, tuned = farc_partitions(data, 5)
    assert [(p.low, p.high, p.labels, (i, 0) in tuned) for i, p in enumerate(partitions)] == [
        (a["low"], a["high"], a["labels"], a["tuned"]) for a in keel["attributes"]
    ]
    theirs = {
        (
            tuple(rule["antecedent"].get(str(i)) for i in range(len(partitions))),
            keel["classes"].index(rule["class"]),
        ): rule
        for rule in keel["stage2_rules"]
    }
    ours = {(rule.antecedent, rule.consequent): rule.weight for rule in untuned(data).rules}
    shared_rules = [key for key in ours if key in theirs]
    assert shared_rules == [key for key in theirs if key in ours]
    assert [ours[key] for key in shared_rules] == pytest.approx(
        [theirs[key]["confidence"] for key in shared_rules], abs=1e-9, rel=0
    )
    own, missed = sorted(ours.keys() - theirs, key=str), sorted(theirs.keys() - ours, key=str)
    assert len(own) == len(missed) <= 1
    for (mine, k), (other, _) in zip(own, missed, strict=True):
        step = theirs[other, k]["picked_at_step"]
        before = [a for (a, c), r in theirs.items() if c == k and r["picked_at_step"] < step]
        counts = sum(np.array(matching_of(a, data, partitions)) > 0 for a in before)
        weights = list(map(example_weight, counts))
        # At the step where KEEL picked its rule, ours had the same score.
        score = weighted_relative_accuracy(matching_of(mine, data, partitions), data.y, k, weights)
        assert score == pytest.approx(theirs[other, k]["score_when_picked"], abs=1e-14, rel=0)


@pytest.mark.parametrize("name", ["haberman", "iris", "pima", "vehicle", "wine"])
def test_the_number_of_candidates_is_keels(name, shared):
    keel = json.loads((shared / f"farc-hd/keel-rules/{name}.json").read_text(encoding="utf-8"))
    data = read_dataset(shared / "data" / keel["file"], keep_incomplete=False)
    partitions, _ = farc_partitions(data, 5)
    t = positions(data.x, partitions).T
    items = candidates.frequent_items(t, data.y, np.array(items_of(partitions)), 0.05)
    # In iris one confidence is exactly 0.8, and KEEL's rounding puts it above.
    search = CandidateSearch(max_confidence=0.8 - 2e-9) if name == "iris" else CandidateSearch()
    found = candidates.candidates_by_class(
        candidates.memberships_of(t, items), items[:, 0], data.y, search, np.multiply
    )
    counts = {data.classes[k]: len(own.confidence) for k, own in found}
    assert counts == keel["stage1_candidates_by_class"]


def test_the_unit_and_the_order_of_the_rows_change_no_rule():
    x, y = np.round(table(90, attributes=4).x, 1), np.arange(90) % 3
    one, other = untuned(dataset(x, y)), untuned(dataset(x[::-1] * 1e-7, y[::-1]))
    assert [r.antecedent for r in one.rules] == [r.antecedent for r in other.rules]


@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [
        (
            "MAX_CANDIDATES",
            100,
            "over 100 candidate rules in a class; lower depth from 3, raise min_support",
        ),
        ("MAX_ITEMSETS", 100, "over 100 antecedents; lower depth from 3"),
        ("MAX_PAIRED", 10, "past the limit of 10; use fewer labels"),
    ],
)
def test_a_search_past_a_limit_names_the_settings(limit, value, message, monkeypatch):
    monkeypatch.setattr(candidates, limit, value)
    data = table(60, attributes=6)
    with pytest.raises(InputError, match=message):
        fit(data, "ac", learner="farc_hd")
    assert untuned(data, depth=1).rules


def test_many_classes_do_not_add_up_to_the_limit_on_candidates(monkeypatch):
    x = np.random.default_rng(0).random((80, 4))
    data = dataset(x, np.argsort(np.argsort(x[:, 0] + x[:, 1])) // 10)
    partitions, _ = farc_partitions(data, 5)
    exact = [candidate_rules(x.tolist(), data.y.tolist(), partitions, k) for k in range(8)]
    counts, unlimited = np.array([len(rules) for rules in exact]), untuned(data)
    assert counts.sum() > 2 * counts.max()
    monkeypatch.setattr(candidates, "MAX_CANDIDATES", int(counts.max()))
    assert untuned(data) == unlimited
