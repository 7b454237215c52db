"""Against stages 1 and 2 of FARC-HD in KEEL's arithmetic, and programs that do next to nothing."""

import numpy as np
import pytest

from choquet_ref import InputError, dataset
from choquet_ref.oracle import audit
from tests.oracle.auditing.conftest import causes, failed
from tests.oracle.auditing.programs import data_base_text, farc_text


def by_corners(x, low, high, k):
    corners = (high if j == 4 else low + (high - low) / 4 * j for j in (k - 1, k, k + 1))
    return np.interp(x, list(corners), [0, 1, 0]) if low < high else np.ones(len(x))


def by_division(x, low, high, k):
    return np.maximum(1 - np.abs((x - low) / ((high - low) / 4) - k), 0)


def candidates(itemsets, degree, own):
    supported = [s for s in itemsets if degree(s)[own].sum() >= 0.05 * own.sum()]
    confidence = {s: degree(s)[own].sum() / degree(s).sum() for s in supported}
    yield from ((s, confidence[s]) for s in reversed(supported) if confidence[s] > 0.4)
    left = [s for s in supported if confidence[s] <= 0.8 and len(s) < 3]
    for j, a in enumerate(left):
        longer = [(*a, b[-1]) for b in left[j + 1 :] if b[-1][0] > a[-1][0]]
        yield from candidates(longer, degree, own)


def stage_2(data, membership=by_corners):
    """The rules, as (labels by attribute, class, confidence)."""
    items = {
        (i, k): membership(column, column.min(), column.max(), k)
        for i, column in enumerate(data.x.T)
        for k in range(5)
    }

    def degree(itemset):
        return np.prod([items[item] for item in itemset], axis=0)

    for c, label in enumerate(data.classes):
        own, counts = data.y == c, np.zeros(len(data.y))
        found = list(candidates([(item,) for item in items], degree, own))
        strengths = np.array([degree(s) * confidence for s, confidence in found])
        while (w := (counts < 2) / (counts + 1))[own].any():
            inside, total = strengths @ (w * own), np.maximum(strengths @ w, 1e-300)
            score = np.where(
                inside < 1e-10, -1, inside / w[own].sum() * (inside / total - own.mean())
            )
            if score[best := score.argmax()] == -1:
                break
            yield dict(found[best][0]), label, float(found[best][1])
            counts += strengths[best] > 0
            strengths[best] = 0


def table(seed, constant_at=None):
    """Half the values lie on the peaks of [0.1, 0.9], some of which doubles miss."""
    rng = np.random.default_rng(seed)
    x = np.where(rng.random((90, 3)) < 0.5, rng.integers(0, 5, (90, 3)), rng.uniform(0, 4, (90, 3)))
    y = np.where(x[:, 0] + x[:, 1] + rng.normal(size=90) > 4, "yes", "no")
    if constant_at is None:
        return dataset(np.round(0.1 + 0.2 * x, 4), y)
    return dataset(np.insert(x, constant_at, 7.5, axis=1), y)


def run(data, rules, written, **options):
    """The audit of a program that gives each row the class whose rules sum highest."""
    scores = dict.fromkeys(data.classes, np.zeros(len(data.y)))
    for labels, label, weight in rules:
        columns = ((data.x[:, i], k) for i, k in labels.items())
        mu = np.prod([by_corners(x, x.min(), x.max(), k) for x, k in columns], axis=0)
        scores[label] = scores[label] + weight * mu
    given = [max(scores, key=lambda c: scores[c][j]) for j in range(len(data.y))]
    given = [c if scores[c][j] > 1e-9 else None for j, c in enumerate(given)]
    ranges = [(float(x.min()), float(x.max()), [0] * 5) for x in data.x.T]
    files = [
        written(farc_text(rules, data.attributes, [5] * len(ranges))),
        written(data_base_text(data.attributes, ranges), "labels.txt"),
    ]
    return audit(
        data, data, given, "ac", rules=files, learner="farc_hd", fallback="none", **options
    )


@pytest.mark.parametrize("membership", [by_corners, by_division])
@pytest.mark.parametrize("seed", range(2))
def test_rounding_at_peaks_covers_rows(seed, membership, written):
    data = table(seed)
    rules = list(stage_2(data, membership))
    assert causes(run(data, rules, written, evaluations=0)) == ["unsnapped-peaks"]
    assert run(data, rules, written, evaluations=0, conventions=["unsnapped-peaks"])


def test_the_convention_excuses_no_other_fault(written, undiagnosed):
    data = table(0)
    rules = list(stage_2(data))[1:]
    assert not run(data, rules, written, evaluations=0, conventions=["unsnapped-peaks"])


@pytest.mark.parametrize("place", [0, 1, 3])
def test_the_labels_of_a_constant_attribute(place, written):
    data = table(place, constant_at=place)
    rules = list(stage_2(data))
    plain = run(data, rules, written)
    assert causes(plain) == ["constant-labels"]
    assert failed(plain, "predictions") == failed(plain, "weights") == []
    assert run(data, rules, written, evaluations=0, conventions=["constant-labels"])


def test_a_lone_label_has_no_corners_but_others_need_them(written):
    data = dataset([["u", 0], ["u", 4]], ["a", "b"], attributes=["k", "v"])
    rules = written(farc_text([({1: 0}, "a", 1.0), ({1: 4}, "b", 1.0)], data.attributes, [1, 5]))
    text = data_base_text(data.attributes, [(0, 0, [np.nan]), (0, 4, [0] * 5)])
    assert audit(data, data, ["a", "b"], "ac", rules=[rules, written(text, "labels.txt")])
    with pytest.raises(InputError, match="line 10: 'NaN' is not a finite number"):
        audit(data, data, [], "ac", rules=[rules, written(text.replace("-1.0", "NaN"), "b.txt")])


def test_stage_3_may_drop_rules_but_not_nearly_all(written):
    data = table(0)
    rules = list(stage_2(data))
    options = {"conventions": ["unsnapped-peaks"]}
    assert run(data, rules[::2], written, **options)
    narrow = max(rules, key=lambda rule: len(rule[0]))
    for few in ([], [narrow]):
        verdict = run(data, few, written, **options)
        assert (failed(verdict, "rules"), causes(verdict)) == (["the selected rules"], [])


def test_no_rules_do_not_pass_on_a_tiny_table_either(written):
    data = dataset([[0], [1], [3], [4]], ["a", "a", "b", "b"])
    assert not run(data, [], written)
    assert not audit(data, data, [None] * 4, "max", rules=written("@Number of rules: 0"))


def test_a_program_that_had_no_row_to_classify_is_not_judged():
    with pytest.raises(InputError, match="every test row has a missing value"):
        audit(dataset([[0], [4]], ["a", "b"]), [[np.nan]], [None], "max")
