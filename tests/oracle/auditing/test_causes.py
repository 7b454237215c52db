"""Whole programs that differ in one way or two, and the cause that each audit names."""

import numpy as np
import pytest

from choquet_ref import dataset
from choquet_ref.oracle import audit
from tests.oracle.auditing.conftest import causes, failed
from tests.oracle.auditing.programs import chi, chi_text, sample

X, Y = sample(90, seed=1)
_random = np.random.default_rng(2)
TEST = np.vstack([_random.uniform(0.3, 0.7, (120, 3)), _random.uniform(-0.35, 1.35, (60, 3))])
UNIT = [(0, 1)] * 3
TRAIN = dataset(X, Y, ranges=UNIT)
BOTH = np.vstack([X, TEST])

# The program's keywords, the method that it is audited as, its cause, and that cause's stage.
PROGRAMS = [
    ({"labels": 5}, "max", "--labels 5", "partition"),
    ({"labels": 2}, "max", "--labels 2", "partition"),
    ({"ranges": None}, "ac", "observed-ranges", "partition"),
    ({"ranges": np.c_[BOTH.min(0), BOTH.max(0)]}, "max", "ranges-with-test-rows", "partition"),
    ({"falls": True, "test": TEST * 1.5}, "max", "outer-labels-fall", "partition"),
    ({"keep": float, "fired": np.array}, "ac", "negative-rules-kept", "rule"),
    ({"join": np.min}, "max", "--tnorm minimum", "weight"),
    ({"weigh": np.divide}, "max", "--rule-weight cf", "weight"),
    ({"own_rows": True}, "max", "own-rows-only", "weight"),
    ({"method": "ac"}, "max", "--method ac", "score"),
    ({"method": "max"}, "card", "--method max", "score"),
    ({"method": "lower median"}, "dirac", "lower-median", "score"),
    ({"method": "median"}, "dirac", "mean-median", "score"),
    ({"fired": np.array}, "card", "zeros-counted", "score"),
    ({"weighted": False}, "max", "weights-unused", "score"),
    ({"fallback": "ash"}, "max", "--fallback majority", "decision"),
    ({"fallback": "oak"}, "max", "--fallback oak", "decision"),
    ({"labels": 4, "method": "card"}, "max", "--labels 4 + --method card", "partition"),
]


def run(keywords, method):
    keywords = {"ranges": UNIT, "method": method, "test": TEST} | keywords
    return keywords["test"], *chi(X, Y, **keywords)


@pytest.mark.parametrize("method", ["max", "ac", "card", "dirac"])
def test_a_right_program_conforms(method, written):
    test, predictions, rules = run({}, method)
    assert audit(TRAIN, test, predictions, method)
    verdict = audit(
        TRAIN, test, predictions, method, rules=written(chi_text(rules, TRAIN.attributes))
    )
    assert f"Conforms: {3 + 2 * len(rules) + len(test)} agree." in str(verdict)


# Rules add nothing to the last two stages, so only the last program has them there.
TRIALS = [(*program, False) for program in PROGRAMS]
TRIALS += [(*p, True) for p in PROGRAMS if p[3] not in ("score", "decision")]


@pytest.mark.parametrize(("keywords", "method", "cause", "stage", "with_rules"), TRIALS)
def test_the_cause_is_named(keywords, method, cause, stage, with_rules, written):
    test, predictions, rules = run(keywords, method)
    path = written(chi_text(rules, TRAIN.attributes)) if with_rules else None
    verdict = audit(TRAIN, test, predictions, method, rules=path)
    assert not verdict
    assert causes(verdict)[0] == cause
    assert verdict.report["first_stage"] == stage


@pytest.mark.parametrize(
    ("keywords", "convention"),
    [
        ({"keep": lambda weight: max(weight, 0)}, "negative-rules-at-zero"),
        ({"weigh": np.divide}, "cf-for-pcf"),
        ({"weigh": lambda own, total: 1}, "no-weights"),
        ({"method": "probabilistic sum"}, "probabilistic-sum"),
        ({"fallback": "elm"}, "fallback-class"),
        ({"own_rows": True}, "own-rows-only"),
    ],
)
def test_a_declared_convention_passes(keywords, convention, written, undiagnosed):
    test, predictions, rules = run(keywords, "max")
    path = written(chi_text(rules, TRAIN.attributes))
    assert not audit(TRAIN, test, predictions, "max", rules=path)
    assert audit(TRAIN, test, predictions, "max", rules=path, conventions=[convention])


def test_a_fallback_is_one_class(undiagnosed):
    test, predictions, _ = run({}, "max")
    silent = [row for row, label in enumerate(predictions) if label is None]
    given = [label or "elm" for label in predictions]
    given[silent[-1]] = "oak"
    verdict = audit(TRAIN, test, given, "max", conventions=["fallback-class"])
    assert failed(verdict, "predictions") == [f"row {silent[-1] + 1}"]


def test_a_users_function_is_not_taken_for_the_tnorm_of_its_name():
    def product(x, y):
        return np.minimum(x, y)

    test, predictions, _ = run({}, "max")
    assert causes(audit(TRAIN, test, predictions, "max", tnorm=product)) == ["--tnorm product"]


def test_classes_in_another_order():
    test, predictions, _ = run({}, "max")
    swapped = [{"ash": "elm", "elm": "ash"}.get(label, label) for label in predictions]
    verdict = audit(TRAIN, test, swapped, "max")
    assert causes(verdict) == ["classes-in-another-order"]
    assert "it writes 'ash' for 'elm', 'elm' for 'ash'" in str(verdict)


def test_an_unknown_fault_is_not_given_a_cause(written):
    test, predictions, rules = run({"learns": slice(64)}, "max")
    verdict = audit(
        TRAIN, test, predictions, "max", rules=written(chi_text(rules, TRAIN.attributes))
    )
    assert not verdict
    assert not causes(verdict)
    assert "No setting, convention or mistake" in str(verdict)


def test_float32(written):
    test, predictions, rules = run({"dtype": np.float32}, "max")
    path = written(chi_text(rules, TRAIN.attributes))
    assert causes(audit(TRAIN, test, predictions, "max", rules=path)) == ["--precision single"]


def test_rounding_at_a_peak():
    """0.2 is the middle peak of [0.1, 0.3], where floats also fire label 2, and halve a mean."""
    x, y = [[0.2, 0], [0.3, 0], [0.2, 0.5], [0.1, 1]], ["a", "a", "b", "b"]
    train, test = dataset(x, y), [[0.2, 0.2]]  # a scores 0.6, or 0.3 with a second rule; b 0.4
    assert not audit(train, test, ["b"], "card")
    assert audit(train, test, ["b"], "card", conventions=["unsnapped-peaks"])


@pytest.mark.parametrize(("form", "unit"), [("{:.2f}", 0.01), ("{:.4g}", 1e-4), ("{!r}", 1e-8)])
def test_few_digits_neither_alarm_nor_hide(form, unit, written, undiagnosed):
    test, predictions, rules = run({}, "max")
    path = written(chi_text(rules, TRAIN.attributes, form))
    assert audit(TRAIN, test, predictions, "max", rules=path)
    for j, (antecedent, label, weight) in enumerate(rules):
        changed = [*rules[:j], (antecedent, label, weight - unit), *rules[j + 1 :]]
        path = written(chi_text(changed, TRAIN.attributes, form))
        verdict = audit(TRAIN, test[:1], predictions[:1], "max", rules=path)
        assert failed(verdict, "weights") == [f"rule {j + 1}"]


def test_one_short_weight_among_long_ones_is_not_a_rounded_one(written, undiagnosed):
    test, predictions, ((antecedent, label, weight), *others) = run({}, "max")
    text = chi_text([(antecedent, label, round(weight, 3)), *others], TRAIN.attributes)
    assert failed(audit(TRAIN, test, predictions, "max", rules=written(text)), "weights") == [
        "rule 1"
    ]


def test_a_program_may_reason_with_its_printed_weights(written, undiagnosed):
    """The weights are 1 and 1/3, or 0.3 in print. At 0.76 the second wins only in full."""
    train = dataset([[0], [1], [1], [1]], ["a", "b", "b", "a"])
    path = written(chi_text([((0,), "a", 1), ((1,), "b", 1 / 3)], ["x1"], "{:.1f}"))
    answers = {"aa": True, "bb": True, "ab": False}
    for given, conforms in answers.items():
        verdict = audit(train, [[0.76]] * 2, list(given), "max", labels=2, rules=path)
        assert verdict.conforms == conforms
