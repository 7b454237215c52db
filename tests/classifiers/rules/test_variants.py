"""The rule classifier with other t-norms, weights and integrals, against the definitions."""

from dataclasses import replace
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from choquet_ref._core.checks import InputError
from choquet_ref.batch.choquet_form import array_integral
from choquet_ref.batch.exponent_fitness import integral_accuracies, integral_problem
from choquet_ref.batch.frm import soundness_degrees
from choquet_ref.batch.rule_base import association_blocks
from choquet_ref.classifiers.formats.model_json import model_from_json, model_to_json
from choquet_ref.classifiers.methods import fit
from choquet_ref.classifiers.prediction import class_indices, explain, predict
from choquet_ref.classifiers.rules.model import rule_scores
from choquet_ref.datasets.dataset import dataset
from choquet_ref.frm import class_scores, gene_exponent, method_aggregation, soundness_degree
from choquet_ref.rules import certainty_factor, chi_rules, penalised_certainty_factor
from choquet_ref.variants.methods import named_method
from choquet_ref.variants.names import named_integral, named_tnorm, reasoning_integral

INTEGRALS = [
    *("sugeno", "ct:hamacher:0", "ct:drastic", "ct:nilpotent_minimum", "ct:yager:2"),
    *("cc:minimum", "cc:lukasiewicz", "cc:frank:0.1", "cf:na", "cf:na2", "cf:gm"),
    *("cf1f2:gm,bpc", "cf1f2:minimum,product", "d_choquet:root", "d_choquet:square"),
    *("cf_bare:na2", "cf1f2_uncapped:gm,bpc"),
]
TNORMS = [
    *("lukasiewicz", "drastic", "nilpotent_minimum", "einstein"),
    *("hamacher:0", "frank:20", "yager:3", "dombi:0.5"),
]
METHODS = ["card", "dirac", "wmean", "owa", "card_ga"]


def integral_scores(integral, associations, method, q, weights):
    return soundness_degrees(associations, named_method(method), q, weights, integral)


def noisy(rows, attributes=3, classes=3, seed=0, steps=16):
    """Overlapping classes on a grid, so that degrees and class scores often tie."""
    rng = np.random.default_rng(seed)
    x = rng.integers(0, steps + 1, (rows, attributes)) / steps
    x[0], x[1] = 0, 1
    signal = x[:, 0] + x[:, 1] + rng.normal(0, 0.25, rows)
    return dataset(x, np.argsort(np.argsort(signal)) * classes // rows)


@pytest.mark.parametrize("integral", INTEGRALS)
@settings(max_examples=25)
@given(
    # In 64ths, so that floats and Fractions take the same side of every jump.
    degrees=st.lists(
        st.lists(st.sampled_from([0, 0, 1, 8, 13, 32, 47, 64]), min_size=3, max_size=3),
        min_size=1,
        max_size=5,
    ),
    weights=st.lists(st.integers(0, 4), min_size=4, max_size=4),
    method=st.sampled_from(METHODS),
    q=st.sampled_from([F(1, 4), F(2), F(7)]),
)
def test_scores_are_those_of_the_definitions(integral, degrees, weights, method, q):
    q, weights = q if method == "card_ga" else 1, [3, *weights]
    aggregation = method_aggregation(
        method, q=q, weights=weights, integral=named_integral(integral)
    )
    rows = zip(*degrees, strict=True)
    expected = [float(soundness_degree([F(b, 64) for b in row], aggregation)) for row in rows]
    arguments = np.array(degrees) / 64, method, float(q), np.array(weights, dtype=float)
    actual = integral_scores(array_integral(integral), *arguments)
    assert actual.tolist() == pytest.approx(expected, abs=1e-14)


@pytest.mark.parametrize("integral", INTEGRALS)
def test_near_ties_and_remainders_follow_the_definition(integral):
    # Gaps inside and outside the band of a tie, and one that leaves Łukasiewicz only rounding.
    rows = [[0.3, 0.3 + 1e-12, 0.9], [0.3, 0.3 + 1e-8, 0.9], [0, 0.1, 0.6 + 1e-12]]
    aggregation = method_aggregation("card", integral=reasoning_integral(integral))
    expected = [float(soundness_degree(list(map(F, row)), aggregation)) for row in rows]
    actual = integral_scores(array_integral(integral), np.array(rows).T, "card", 1.0, np.array([]))
    assert actual.tolist() == pytest.approx(expected, abs=1e-14)


def test_rounding_does_not_open_a_gap_between_tied_degrees():
    tied = np.array([[0.1 * 3], [0.3]])
    assert tied[0] != tied[1]
    score = integral_scores(array_integral("cf:na2"), tied, "card", 1.0, np.array([]))
    assert score == pytest.approx([(0.3 + 1) / 2])


@pytest.mark.parametrize("tnorm", TNORMS)
@pytest.mark.parametrize("weight", ["pcf", "cf"])
def test_rules_and_scores_under_each_tnorm(tnorm, weight):
    data = noisy(14, steps=8)
    model = fit(data, "card", tnorm=tnorm, rule_weight=weight, integral="ct:einstein")
    rule_weight = certainty_factor if weight == "cf" else penalised_certainty_factor
    t = named_tnorm(tnorm)
    rules = chi_rules(data.x.tolist(), data.y.tolist(), model.partitions, t, rule_weight)
    assert rules
    assert [replace(r, weight=0) for r in model.rules] == [replace(r, weight=0) for r in rules]
    assert [r.weight for r in model.rules] == pytest.approx([r.weight for r in rules], abs=1e-13)
    aggregations = [method_aggregation("card", integral=named_integral("ct:einstein"))] * 3
    expected = [class_scores(x, rules, model.partitions, aggregations, t) for x in data.x[:4]]
    assert rule_scores(model, data.x[:4]) == pytest.approx(np.array(expected), abs=1e-13)


@pytest.mark.parametrize("integral", INTEGRALS)
@pytest.mark.parametrize(("evaluations", "steps", "fallback"), [(1, 4, None), (4000, 16, 1)])
def test_population_fitness_is_the_accuracy_of_predict(integral, evaluations, steps, fallback):
    model = fit(noisy(40, steps=steps), "card", integral=integral, labels=4, fallback=fallback)
    data = noisy(150, seed=1, steps=steps)
    blocks = association_blocks(model.rule_base, data.x)
    problem = integral_problem(blocks, data.y, fallback, array_integral(integral), evaluations)
    genes = np.random.default_rng(2).uniform(0.01, 1.99, (12, 3)).tolist()
    genes += [[1.0] * 3, [0.01] * 3, [1.99] * 3, [0.01, 1.99, 1.0]]
    expected = []
    for chromosome in genes:
        tuned = replace(model, method="card_ga", exponents=tuple(map(gene_exponent, chromosome)))
        expected.append((class_indices(tuned, data) == data.y).mean())
    assert integral_accuracies(problem, genes) == expected


@pytest.mark.parametrize("integral", ["sugeno", "ct:hamacher:0", "cf:na2", "cf1f2:gm,bpc"])
def test_chc_learns_and_the_model_survives_a_file(integral):
    data = noisy(120)
    options = {"integral": integral, "tnorm": "hamacher:0.5", "rule_weight": "cf"}
    model = fit(data, "card_ga", evaluations=400, **options)
    accuracy = (class_indices(model, data) == data.y).mean()
    assert accuracy == model.history.rows[-1][-1]
    assert accuracy >= (class_indices(fit(data, "card", **options), data) == data.y).mean()
    assert predict(model_from_json(model_to_json(model)), data) == predict(model, data)
    assert explain(model, data.x[5]).prediction == predict(model, data)[5]
    assert all(name in str(model) for name in options.values())


def test_the_product_in_any_disguise_is_choquet():
    data = noisy(80)
    plain = fit(data, "card_ga", evaluations=300)
    for integral in ("ct:product", "cc:hamacher:1", "cf:frank:1", "cf1f2:product,product"):
        assert fit(data, "card_ga", evaluations=300, integral=integral).exponents == plain.exponents


@pytest.mark.parametrize("integral", ["choquet", "sugeno"])
def test_a_tnorm_under_which_no_rule_is_learned(integral):
    x = np.array([[0.0, 0.3, 0.3], [0.3, 0.0, 1.0], [1.0, 0.7, 0.0], [0.7, 1.0, 0.7]])
    data = dataset(np.hstack([x, x]), ["a", "a", "b", "b"])
    model = fit(data, "card_ga", tnorm="drastic", integral=integral, evaluations=100)
    assert model.rules == ()
    assert predict(model, data) == (None,) * 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tnorm": "hamacher"}, "hamacher:P"),
        ({"tnorm": "einstein:2"}, "tnorm must be one of"),
        ({"tnorm": "gm"}, "tnorm must be one of"),
        ({"tnorm": None}, "tnorm must be one of"),
        ({"tnorm": "yager:0"}, "above 0"),
        ({"tnorm": "hamacher:-1"}, "at least 0"),
        ({"tnorm": "dombi:nan"}, "finite decimal"),
        ({"tnorm": "frank:1e999999999"}, "finite decimal"),
        ({"integral": "cf"}, "cf:F"),
        ({"integral": "sugeno:minimum"}, "integral must be one of"),
        ({"integral": "cf1f2:gm"}, "cf1f2:F1,F2"),
        ({"integral": "ct:na"}, "the t-norm of ct"),
        ({"integral": "cc:drastic"}, "needs a copula"),
        ({"integral": "cc:yager:0.5"}, "needs a copula"),
        ({"integral": "cc:hamacher:2.5"}, "needs a copula"),
        ({"integral": "cf1f2:bpc,gm"}, "negative score"),
        ({"integral": "cf1f2:na,na"}, "negative score"),
        ({"rule_weight": "ccf"}, "pcf, cf"),
    ],
)
def test_bad_names_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        fit(noisy(10), "card", **options)


def test_a_model_without_an_integral_cannot_name_one():
    with pytest.raises(InputError, match="max uses no integral"):
        replace(fit(noisy(10), "max"), integral="sugeno")
