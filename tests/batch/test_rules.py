"""The numpy path against the definitions, which run on the same numbers as exact fractions."""

import tracemalloc
from dataclasses import replace
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from choquet_ref._core import arrays
from choquet_ref._core.checks import InputError
from choquet_ref.batch import exponent_fitness
from choquet_ref.batch.exponent_fitness import integral_accuracies, integral_problem
from choquet_ref.batch.frm import winning_classes
from choquet_ref.batch.rule_base import association_blocks
from choquet_ref.batch.rules import positions
from choquet_ref.classifiers.methods import fit
from choquet_ref.classifiers.prediction import class_indices
from choquet_ref.classifiers.rules.model import rule_scores
from choquet_ref.datasets.dataset import dataset
from choquet_ref.frm import (
    RULE_METHODS,
    class_scores,
    gene_exponent,
    method_aggregation,
    winning_class,
)
from choquet_ref.integrals import choquet
from choquet_ref.norms import minimum_tnorm, product_tnorm
from choquet_ref.partitions import Partition
from choquet_ref.rules import chi_rules

TNORMS = {"product": product_tnorm, "minimum": minimum_tnorm}
# Whole numbers hit peaks, crossings and ties, and both kinds reach outside the range [0, 12].
CELLS = st.integers(-1, 13) | st.floats(-1, 13, allow_subnormal=False)
GENES = st.sampled_from([0.01, 1.0, 1.99]) | st.floats(0.01, 1.99)


@st.composite
def problems(draw):
    """Training data with three declared classes, rows to predict, and options."""
    n = draw(st.integers(1, 3))
    row = st.lists(CELLS, min_size=n, max_size=n)
    x = draw(st.lists(row, min_size=2, max_size=12))
    y = [0, 2, *(draw(st.integers(0, 2)) for _ in x[2:])]
    ranges = [draw(st.sampled_from([(0, 12), None])) for _ in range(n)]
    options = {"labels": draw(st.integers(2, 4)), "tnorm": draw(st.sampled_from(list(TNORMS)))}
    rows = np.array([x[0], *draw(st.lists(row, max_size=3))], dtype=float)
    return dataset(x, y, classes=[0, 1, 2], ranges=ranges), rows, options


def exact(rows):
    return [list(map(F, row)) for row in rows.tolist()]


def exact_partitions(model):
    return [Partition(F(p.low), F(p.high), p.labels) for p in model.partitions]


def noisy_data(rows=300):
    generator = np.random.default_rng(0)
    y = generator.integers(3, size=rows)
    return dataset(generator.normal(size=(rows, 4)) + np.eye(3, 4)[y] * 1.5, y)


@given(problems())
def test_rules_are_those_of_the_definition(problem):
    data, _, options = problem
    model = fit(data, "max", **options)
    rules = chi_rules(exact(data.x), data.y, exact_partitions(model), TNORMS[model.tnorm])
    assert [(r.antecedent, r.consequent) for r in model.rules] == [
        (r.antecedent, r.consequent) for r in rules
    ]
    assert [r.weight for r in model.rules] == pytest.approx([r.weight for r in rules], abs=1e-12)


@pytest.mark.parametrize("method", RULE_METHODS)
@settings(max_examples=25)
@given(problem=problems(), genes=st.tuples(GENES, GENES, GENES))
def test_scores_and_classes_are_those_of_the_definition(method, problem, genes):
    data, rows, options = problem
    if method == "card_ga":
        model = fit(data, "card", **options)
        model = replace(model, method=method, exponents=tuple(map(gene_exponent, genes)))
    else:
        model = fit(data, method, **options)
    assert_follows_the_definition(model, rows)


@pytest.mark.parametrize("method", RULE_METHODS)
def test_many_rules_fire(method):
    data = noisy_data()
    model = fit(data, method, **({"evaluations": 100} if method == "card_ga" else {}))
    assert len(model.rules) > 15
    assert_follows_the_definition(model, data.x[:5])


def assert_follows_the_definition(model, rows):
    aggregations = [
        method_aggregation(model.method, q=q, weights=model.weights)
        for q in model.exponents or (1, 1, 1)
    ]
    scores = [
        class_scores(row, model.rules, exact_partitions(model), aggregations, TNORMS[model.tnorm])
        for row in exact(rows)
    ]
    # A membership just past ε keeps only seven of its digits.
    np.testing.assert_allclose(rule_scores(model, rows), np.array(scores, float), 1e-6, 0)
    np.testing.assert_allclose(rule_scores(model, rows), np.array(scores, float), 0, 1e-13)
    expected = [-1 if k is None else k for k in map(winning_class, scores)]
    assert class_indices(model, rows).tolist() == expected


@given(st.lists(st.sampled_from([0, 1e-300, 0.3, 0.1 + 0.2, 0.3 + 1e-9, 2]), min_size=1))
def test_winning_classes(scores):
    expected = winning_class(scores)
    assert winning_classes(np.array([scores], float))[0] == (-1 if expected is None else expected)


def power_problem(blocks, y, fallback):
    return integral_problem(blocks, y, fallback, choquet, 2000)


def assert_fitness_is_accuracy(model, data, population):
    problem = power_problem(association_blocks(model.rule_base, data.x), data.y, model.fallback)
    models = [
        replace(model, method="card_ga", exponents=tuple(map(gene_exponent, genes)))
        for genes in population
    ]
    expected = [np.mean(class_indices(one, data.x) == data.y) for one in models]
    assert integral_accuracies(problem, population) == expected
    return expected


@given(
    problem=problems(),
    population=st.lists(st.tuples(GENES, GENES, GENES), min_size=1, max_size=4),
    fallback=st.sampled_from([None, 0, 2]),
)
def test_power_fitness_is_the_accuracy_of_predict(problem, population, fallback):
    data, _, options = problem
    assert_fitness_is_accuracy(fit(data, "card", fallback=fallback, **options), data, population)


def test_power_fitness_over_several_blocks(monkeypatch):
    monkeypatch.setattr(arrays, "BLOCK_CELLS", 1)
    data = noisy_data()
    population = np.random.default_rng(1).uniform(0.01, 1.99, (20, 3)).tolist()
    accuracies = assert_fitness_is_accuracy(fit(data, "card"), data, population)
    assert len(set(accuracies)) > 10


def test_power_fitness_with_tiny_degrees_beside_many_rules():
    # Row 0 fires one rule of each class, both very weakly. Row 1 fires 30,000 of each.
    associations = np.zeros((2, 30_000, 2))
    associations[:, 0, 0] = 1e-150, 2e-150
    associations[:, :, 1] = np.linspace(0.1, 0.9, 30_000)
    problem = power_problem([(slice(0, 2), list(associations))], np.array([1, 0]), None)
    assert integral_accuracies(problem, [(1.99, 1.99), (1.99, 1.0)]) == [1, 0.5]


@pytest.mark.parametrize("method", ["ac", "dirac", "wmean", "owa"])
def test_the_block_size_changes_nothing(method, monkeypatch):
    data = noisy_data()
    whole = rule_scores(fit(data, method), data.x)
    monkeypatch.setattr(arrays, "BLOCK_CELLS", 1)
    np.testing.assert_allclose(rule_scores(fit(data, method), data.x), whole, rtol=1e-11)


def test_a_search_too_large_to_hold_is_refused(monkeypatch):
    monkeypatch.setattr(exponent_fitness, "MAX_DEGREES", 100)
    with pytest.raises(InputError, match="train it on a sample"):
        fit(noisy_data(), "card_ga")


def test_a_large_population_is_scored_in_bounded_memory(monkeypatch):
    monkeypatch.setattr(arrays, "BLOCK_CELLS", 1 << 14)
    data = noisy_data()
    problem = power_problem(association_blocks(fit(data, "card").rule_base, data.x), data.y, None)
    population = [(1.0, 1.0, 1.0)] * 5000
    tracemalloc.start()
    integral_accuracies(problem, population)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(problem.y) * len(population)  # the scores of one class


def test_positions_follow_uneven_peaks():
    partitions = [Partition(0, 10, 3, peaks=(0, 2, 10)), Partition(0, 10, 3)]
    x = np.array([[-1.0] * 2, [1] * 2, [2] * 2, [4] * 2, [11] * 2])
    assert positions(x, partitions).T.tolist() == [[0, 0.5, 1, 1.25, 2], [0, 0.2, 0.4, 0.8, 2]]
