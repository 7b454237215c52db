"""Wide tables, whose degrees are too small for a double, against the definitions in Fractions."""

from fractions import Fraction
from functools import cache, reduce

import numpy as np
import pytest

from choquet_ref import Partition, Rule, RuleModel, dataset, explain, fit, predict
from choquet_ref.batch.exponent_fitness import training_accuracies
from choquet_ref.batch.norms import log_function
from choquet_ref.frm import gene_exponent, method_aggregation, soundness_degree, winning_class
from choquet_ref.variants.names import reasoning_integral, reasoning_tnorm

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

WIDTH, NEAR = 500, Fraction(1, 2**14)
RNG = np.random.default_rng(3)
# Each rule is some way from a common centre, so that classes are close and their rules far apart.
CENTRE = RNG.integers(0, 2, WIDTH)
RULES = tuple(
    Rule((CENTRE ^ (RNG.permutation(WIDTH) < flips)).tolist(), k, RNG.integers(1, 9) / 8)
    for flips in (80, 81, 200, 201, 440)
    for k in range(3)
)
BITS = CENTRE ^ (RNG.random((6, WIDTH)) < 0.004)
ROWS = np.where(BITS, float(1 - NEAR), float(NEAR))
WEIGHTS = (0.5, 0.25, 1.0, 0.0, 0.0)


@cache
def associations(row):
    misses = [int((BITS[row] != rule.antecedent).sum()) for rule in RULES]
    degrees = [NEAR**miss * (1 - NEAR) ** (WIDTH - miss) for miss in misses]
    return [
        [mu * Fraction(r.weight) for mu, r in zip(degrees, RULES, strict=True) if r.consequent == k]
        for k in range(3)
    ]


def model_of(method, **fields):
    return RuleModel(
        method=method,
        attributes=tuple(map(str, range(WIDTH))),
        classes=(0, 1, 2),
        target="class",
        partitions=(Partition(0.0, 1.0, 2),) * WIDTH,
        rules=RULES,
        **fields,
    )


def test_the_class_of_a_row_far_from_every_rule():
    model = fit(dataset([[0] * 170, [1] * 170], ["a", "b"]), "max", labels=2)
    row = [0.0001] * 87 + [0.9999] * 83
    why = explain(model, row)
    assert predict(model, [row]) == ("a",) == (why.prediction,)
    # The degrees are 0.9999^87 · 10^−332 and 0.9999^83 · 10^−348.
    assert why.lift == 332 and "times 1e332" in str(why)
    assert why.scores == pytest.approx((0.9999**87, 0.9999**83 * 1e-16), rel=1e-9, abs=0)
    assert [rule.association for rule in why.fired] == pytest.approx(why.scores, rel=1e-9, abs=0)


def test_a_rule_that_underflows_still_counts_as_fired():
    rules = (Rule((0,) * 170, 0, 1.0), Rule((1,) * 170, 0, 1.0), Rule((0,) * 169 + (1,), 1, 1.0))
    model = fit(dataset([[0] * 170, [1] * 170], ["a", "b"]), "card", labels=2)
    model = RuleModel(**vars(model) | {"rules": rules})
    why = explain(model, [0.0001] * 169 + [0.4])
    assert (why.prediction, len(why.fired), why.lift) == ("b", 3, 0)
    assert why.scores == pytest.approx((0.3 * 0.9999**169, 0.4 * 0.9999**169))


@pytest.mark.parametrize(
    ("method", "integral"),
    [(method, "choquet") for method in ("max", "ac", "card", "dirac", "wmean", "owa", "card_ga")]
    + [("card", name) for name in ("sugeno", "ct:lukasiewicz", "cf:na2", "cf1f2:gm,bpc")]
    + [("dirac", "cf:gm"), ("owa", "cc:minimum"), ("card_ga", "ct:hamacher:0")],
)
def test_classes_are_those_of_the_exact_definitions(method, integral):
    exponents = (0.5, 1.0, 3.0) if method == "card_ga" else ()
    weights = WEIGHTS if method in ("wmean", "owa") else ()
    model = model_of(method, integral=integral, exponents=exponents, weights=weights)
    shared = {"weights": list(map(Fraction, WEIGHTS)), "integral": reasoning_integral(integral)}
    by_class = [method_aggregation(method, q=Fraction(q), **shared) for q in exponents or [1] * 3]
    exact = [
        winning_class(list(map(soundness_degree, associations(i), by_class))) for i in range(6)
    ]
    assert list(predict(model, ROWS)) == exact


@pytest.mark.parametrize("integral", ["choquet", "cc:minimum"])
def test_the_search_sees_the_exact_accuracy(integral):
    model, genes = model_of("card_ga", integral=integral, exponents=(1.0,) * 3), (0.25, 1.5, 1.0)
    by_class = [
        method_aggregation(
            "card_ga", q=gene_exponent(Fraction(g)), integral=reasoning_integral(integral)
        )
        for g in genes
    ]
    y = [winning_class(list(map(soundness_degree, associations(i), by_class))) for i in range(6)]
    data = dataset(ROWS, y, classes=[0, 1, 2])
    assert training_accuracies(model.rule_base, model.reasoning, data.x, data.y, 100)([genes]) == [
        1
    ]


def test_weights_survive_a_t_norm_that_falls_fast():
    x = np.random.default_rng(0).random((40, 300))
    assert len(fit(dataset(x, [0, 1] * 20), "max", tnorm="hamacher:100").rules) == 40
    # Two rows share a region. All but the first membership are the same in both, and the degree
    # is proportional to y / (p + (1 − p) y), where y is the first.
    x = np.full((2, 300), 0.4)
    x[:, 0] = 0.25, 0.4
    data = dataset(x, [0, 1], ranges=[(0, 1)] * 300)
    own, other = (y / (100 - 99 * y) for y in (0.75, 0.6))
    (rule,) = fit(data, "max", tnorm="hamacher:100", labels=2).rules
    assert rule.weight == pytest.approx((own - other) / (own + other), rel=1e-10)


@pytest.mark.parametrize(
    ("tnorm", "expected"),
    [
        # From each family's additive generator, for 500 memberships of 1/100.
        ("einstein", np.log(2) - 500 * np.log(199)),
        ("hamacher:0", -np.log(1 + 500 * 99)),
        ("frank:50", np.log(49 / np.log(50)) + 500 * np.log((50**0.01 - 1) / 49)),
        ("dombi:0.001", -np.log(99) - 1000 * np.log(500)),
        ("minimum", np.log(0.01)),
        ("yager:2", -np.inf),
        (lambda a, b: a * b, 500 * np.log(0.01)),
    ],
)
def test_t_norms_on_logarithms(tnorm, expected):
    found = reduce(log_function(reasoning_tnorm(tnorm)), np.log(np.full((500, 1), 0.01)))
    assert found[0] == pytest.approx(expected, rel=1e-12)
