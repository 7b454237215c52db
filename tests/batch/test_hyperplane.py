"""The numpy twins against the definitions, and the logistic solver against calculus."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from choquet_ref._core.subsets import MobiusMeasure
from choquet_ref.batch.hyperplane import Hyperplanes, interval_classes, projections
from choquet_ref.classifiers.hyperplane.ga import penalised_distances
from choquet_ref.classifiers.hyperplane.gauss_newton import (
    MAX_GRAM_LENGTH,
    LogisticProblem,
    Prior,
    cholesky_solve,
    derivatives,
    log_evidence,
    minimised,
    objective,
    rounded_gram,
)
from choquet_ref.classifiers.hyperplane.problem import HyperplaneProblem
from choquet_ref.ga.binary import decode_gene
from choquet_ref.hyperplane import interval_class, multiclass_distance, projection
from choquet_ref.measures import k_additive_subsets
from choquet_ref.properties import signed_table

SUBSETS = ((0,), (2,), (0, 1), (0, 1, 2))
MEMBERS = np.array([[0, 0, 0], [2, 2, 2], [0, 1, 0], [0, 1, 2]])


@given(st.integers(1, 4), st.integers(1, 3), *[st.booleans()] * 3, st.integers(0, 999))
def test_scores_are_those_of_the_definition(n, cuts, is_table, fix_a, fix_b, seed):
    rng = np.random.default_rng(seed)
    x, classes = rng.integers(0, 3, (6, n)) / 2, np.arange(6) % (cuts + 1)  # many ties
    a, b = (rng.integers(-2, 3, n) / 2 if fixed else None for fixed in (fix_a, fix_b))
    subsets = None if is_table else k_additive_subsets(n, 3)[::-2]
    problem, c = HyperplaneProblem(x, classes, subsets, a, b), 1 + rng.integers(0, 9, cuts) / 2
    chromosomes = rng.integers(0, 4, (3, sum(problem.sizes))).tolist()

    def by_definition(genes):
        u = (decode_gene(gene, 2) for gene in genes)
        m, own_a, own_b, thresholds = ([next(u) for _ in range(size)] for size in problem.sizes)
        mu = [0, *m] if is_table else MobiusMeasure(n, subsets, m)
        if not any(signed_table(mu)):
            return -math.inf
        y = [projection(row, mu, own_a or a, own_b or b) for row in x]
        return float(multiclass_distance(y, classes, sorted(thresholds), mu, c))

    expected = list(map(by_definition, chromosomes))
    assert penalised_distances(problem, c, 2, chromosomes) == pytest.approx(expected)


def test_a_zero_measure_has_no_score():
    problem = HyperplaneProblem(np.eye(2), np.arange(2), None)
    assert penalised_distances(problem, np.ones(1), 2, [(2, 2, 2, 0, 1, 3, 3, 0)]) == [-math.inf]


def test_blocks_of_chromosomes_change_no_score():
    rng = np.random.default_rng(0)
    problem = HyperplaneProblem(rng.random((3000, 3)), np.arange(3000) % 2, SUBSETS)
    chromosomes, c = rng.integers(0, 1024, (12, 11)).tolist(), np.array([3.0])
    alone = [penalised_distances(problem, c, 10, [genes])[0] for genes in chromosomes]
    assert penalised_distances(problem, c, 10, chromosomes) == pytest.approx(alone, rel=1e-12)


def test_the_largest_table_over_several_blocks_of_rows():
    rng = np.random.default_rng(1)
    x, mu, (a, b) = rng.random((17_000, 10)), rng.normal(size=1024), rng.normal(size=(2, 10))
    mu[0] = 0
    found = projections(Hyperplanes(None, mu[None], a[None], b[None], np.zeros((1, 1))), x)[0]
    for row in (0, 16_383, 16_384, 16_999):
        assert found[row] == pytest.approx(projection(x[row], mu, a, b))


def test_a_row_on_a_threshold_goes_above_it():
    y, thresholds = np.arange(5.0), np.array([1.0, 3.0, 3.0])
    assert interval_classes(y, thresholds).tolist() == [interval_class(v, thresholds) for v in y]


def logistic_case(rows):
    rng = np.random.default_rng(2)
    fixed = np.full(12, np.nan)
    x, classes = rng.normal(size=(3, rows)), np.arange(rows) % 3
    problem = LogisticProblem(x, classes, MEMBERS, fixed, np.array([0.5, 2, 1])[classes])
    return problem, Prior(rng.random(12) + 0.1, rng.normal(size=12)), rng.normal(size=12)


def test_the_objective_is_the_logistic_loss_of_the_definitions_margins():
    problem, prior, p = logistic_case(9)
    mu, loss = MobiusMeasure(3, SUBSETS, p[:4]), 0
    for row, k in zip(problem.x.T, problem.classes, strict=True):
        for t, threshold in enumerate(p[10:]):
            above = projection(row, mu, p[4:7], p[7:10]) - threshold
            loss += (0.5, 2, 1)[k] * math.log(1 + math.exp(-above if k > t else above))
    ridge = prior.weights @ (p - prior.centre) ** 2 / 2
    assert objective(problem, prior, p) == pytest.approx(loss + ridge)


def test_derivatives_match_differences():
    problem, prior, p = logistic_case(MAX_GRAM_LENGTH + 50)
    gradient, curvature = derivatives(problem, prior, p)
    steps = 1e-7 * np.eye(12)
    slopes = [objective(problem, prior, p + h) - objective(problem, prior, p - h) for h in steps]
    assert gradient == pytest.approx(np.array(slopes) / 2e-7, rel=1e-4, abs=1e-3)
    # Margins are linear in the measure and the thresholds, so there Gauss-Newton is exact.
    linear = [0, 1, 2, 3, 10, 11]
    bends = (np.array([derivatives(problem, prior, p + h)[0] for h in steps]) - gradient) / 1e-7
    block = np.ix_(linear, linear)
    assert curvature[block] == pytest.approx(bends[block], rel=1e-3, abs=1e-3)


def test_minimum_and_evidence_of_one_free_parameter_against_quadrature():
    problem, prior, p = logistic_case(300)
    problem.fixed[1:] = p[1:]
    best = minimised(problem, prior, p, 40)
    grid = best.parameters[0] + np.linspace(-2, 2, 201)
    values = np.array([objective(problem, prior, np.r_[m, p[1:]]) for m in grid])
    assert (best.parameters[1:] == p[1:]).all()
    assert best.objective == pytest.approx(values.min(), abs=0.01)
    area = np.exp(values.min() - values).sum() * 0.02 * math.sqrt(prior.weights[0] / 2 / math.pi)
    expected = math.log(area) - values.min()
    assert log_evidence(problem, prior, best.parameters) == pytest.approx(expected, abs=0.02)


def test_the_gram_matrix_does_not_depend_on_the_order_of_its_sums():
    rng = np.random.default_rng(3)
    vectors = rng.random((4, MAX_GRAM_LENGTH)) * [[1], [1e-30], [1e30], [0]]
    gram = rounded_gram(vectors)
    assert (gram == rounded_gram(vectors[:, rng.permutation(MAX_GRAM_LENGTH)])).all()
    assert gram == pytest.approx(vectors @ vectors.T, rel=1e-6, abs=0)


def test_cholesky_solve():
    rng = np.random.default_rng(4)
    root, vector = rng.normal(size=(6, 9)), rng.normal(size=6)
    x, log_determinant = cholesky_solve(root @ root.T, vector)
    assert x == pytest.approx(np.linalg.solve(root @ root.T, vector))
    assert log_determinant == pytest.approx(np.linalg.slogdet(root @ root.T)[1])
    assert cholesky_solve(np.array([[1.0, 2.0], [2.0, 1.0]]), np.ones(2)) is None
