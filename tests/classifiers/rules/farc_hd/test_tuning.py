"""Stage 3 on arrays, against its definitions, and against a run with no shortcut."""

from dataclasses import replace

import numpy as np
import pytest

from choquet_ref import Partition, Rule, choquet, choquet_like, dataset, fit
from choquet_ref.batch.farc_hd import tuning
from choquet_ref.classifiers.rules.farc_hd import farc_partitions
from choquet_ref.classifiers.rules.model import rule_class_indices
from choquet_ref.farc_hd import selected_rules, selection_fitness, shifted_partition
from choquet_ref.frm import class_scores, gene_exponent, method_aggregation, winning_class
from choquet_ref.variants.names import reasoning_integral, reasoning_tnorm
from tests.classifiers.rules.farc_hd.tables import table
from tests.oracle.implementations.farc_hd import mixed_run

SQUARES = choquet_like(lambda previous, value, m: (value - previous) ** 2 * m + 0.01)
INTEGRALS = (
    *("choquet", "sugeno", "ct:lukasiewicz", "cc:minimum", "cf:na2", "cf1f2:gm,bpc"),
    *("d_choquet:root", "cf_bare:na2", "cf1f2_uncapped:gm,lukasiewicz", SQUARES),
    lambda x, measure: choquet(x, measure) * len(x),
)
VARIANTS = [
    *((method, {}) for method in ("max", "ac", "card", "dirac", "wmean", "owa")),
    *(("card_ga", {"integral": integral}) for integral in INTEGRALS),
    ("wmean", {"integral": "cc:minimum"}),
    ("ac", {"tnorm": "lukasiewicz"}),
    ("card_ga", {"tnorm": lambda a, b: min(a, b)}),
]


def problem_of(model, data, tuned):
    searched = replace(model.reasoning, exponents=())
    return tuning.tuning_problem(model.rule_base, searched, data.x, data.y, tuned, (0.15, 5))


def tuned_model(model, genes, switches):
    """The layout of chapter 14, for a table whose first attribute alone is nominal."""
    labels, genes = model.partitions[1].labels, list(genes)
    shifted = [
        shifted_partition(p, genes[i * labels :][:labels])
        for i, p in enumerate(model.partitions[1:])
    ]
    return replace(
        model,
        partitions=(model.partitions[0], *shifted),
        rules=selected_rules(model.rules, switches),
        exponents=tuple(map(gene_exponent, genes[len(shifted) * labels :])),
    )


def defined_class(model, x):
    integral = reasoning_integral(model.integral)
    aggregations = [
        method_aggregation(model.method, q=q, weights=model.weights, integral=integral)
        for q in model.exponents or [1] * len(model.classes)
    ]
    tnorm = reasoning_tnorm(model.tnorm)
    return winning_class(class_scores(x, model.rules, model.partitions, aggregations, tnorm))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(("method", "options"), VARIANTS)
def test_the_fitness_is_that_of_the_definitions(method, options):
    data, rng = table(12), np.random.default_rng(1)
    model = fit(data, method, learner="farc_hd", labels=3, evaluations=0, **options)
    high = np.array([1] * 6 + [1.99] * len(model.exponents))
    genes = rng.uniform(0.01, high, (3, len(high))).tolist()
    switches = (rng.random((3, len(model.rules))) < [[1], [0.7], [0.2]]).astype(int).tolist()
    expected = [
        selection_fitness(
            [defined_class(one, x) for x in data.x.tolist()],
            data.y,
            [rule.consequent for rule in model.rules],
            on,
        )
        for one, on in zip(map(tuned_model, [model] * 3, genes, switches), switches, strict=True)
    ]
    problem = problem_of(model, data, farc_partitions(data, 3)[1])
    found = tuning.fitnesses(problem, np.hstack([genes, switches]))
    assert found == pytest.approx(list(map(float, expected)), abs=1e-12)


@pytest.mark.parametrize(
    ("method", "options"), [("ac", {}), ("card_ga", {}), ("card_ga", {"integral": "cf_bare:na2"})]
)
def test_a_fit_replays_with_no_shortcut(method, options, monkeypatch):
    """The replay scores each chromosome on every row, as a model of its own."""
    monkeypatch.setattr(tuning, "_BLOCK", 64)  # so that children are given up on a small table
    data, options = table(150, seed=2), {"learner": "farc_hd", "labels": 3, **options}
    start = replace(fit(data, method, evaluations=0, **options), fallback=None)
    R, K = len(start.rules), len(start.exponents)

    def score(genes, on):
        found = rule_class_indices(tuned_model(start, genes, on), data.x)
        ruleless = 3 - len({rule.consequent for rule in selected_rules(start.rules, on)})
        penalty = 5 * (sum(found < 0) + ruleless)
        return 100 * sum(found == data.y) / 150 - 0.15 * (R / (R - sum(on) + 1)) - penalty

    space = [0] * 6 + [0.01] * K, [1] * 6 + [1.99] * K, [0.5] * 6 + [1] * K
    replay = mixed_run(score, 7, *space, R, population=4, evaluations=120, bits=1)
    model = fit(data, method, seed=7, population=4, evaluations=120, bits=1, **options)
    assert [row[:5] for row in model.history.rows] == [tuple(r.values())[:5] for r in replay]
    assert replay[-1]["restarts"] > 0
    best = tuned_model(start, replay[-1]["genes"][:-R], replay[-1]["genes"][-R:])
    assert (model.rules, model.exponents) == (best.rules, best.exponents)
    unseen = table(300, seed=3).x
    assert np.array_equal(
        rule_class_indices(replace(model, fallback=None), unseen), rule_class_indices(best, unseen)
    )


@pytest.mark.parametrize(
    ("weights", "genes", "expected"),
    [
        (
            (0.6, 0.6 + 1e-8),
            (0.5, 0.5),
            100,
        ),  # the second class leads by less than a single can see
        ((0.6, 0.6 + 1e-10), (0.5, 0.5), 50),  # a tie, which the first class wins
        ((0.6, 0.6), (0, 1 - 1e-12), 100),  # a membership of 1e-12 covers the second row
        ((0.6, 0.6), (0, 1), 45),  # and one of 0 does not
    ],
)
def test_single_precision_decides_nothing_that_is_close(weights, genes, expected):
    data = dataset([[0], [0.5]], [0, 1])
    model = replace(
        fit(data, "ac"),
        partitions=(Partition(0, 1, 2),),
        rules=(Rule((0,), 0, weights[0]), Rule((1,), 1, weights[1])),
    )
    problem = problem_of(model, data, [(0, 0), (0, 1)])
    assert problem.precision.dtype is np.float32
    assert tuning.fitnesses(problem, [[*genes, 1, 1]]) == pytest.approx([expected - 0.3])


def test_a_chromosome_with_no_rule_covers_nothing():
    data = table(12)
    model = fit(data, "card_ga", learner="farc_hd", labels=3, evaluations=0)
    problem = problem_of(model, data, farc_partitions(data, 3)[1])
    R = len(model.rules)
    expected = -0.15 * R / (R + 1) - 5 * (12 + 3)
    assert tuning.fitnesses(problem, [[0.5] * 9 + [0] * R]) == pytest.approx([expected])
