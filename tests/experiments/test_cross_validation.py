import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from choquet_ref._core.checks import InputError
from choquet_ref.classifiers.methods import fit
from choquet_ref.classifiers.prediction import predict
from choquet_ref.datasets import builtin_dataset
from choquet_ref.datasets.dataset import dataset, select_rows
from choquet_ref.experiments.cross_validation import (
    Evaluation,
    FoldScore,
    evaluate,
    run_jobs,
    stratified_folds,
    stratified_tenth,
)
from choquet_ref.ga.stream import derived_seed

classes = st.lists(st.integers(0, 3), min_size=10, max_size=60)
seeds = st.integers(0, 2**64 - 1)


@given(classes, st.integers(2, 10), seeds)
def test_folds_are_even_overall_and_in_each_class(y, k, seed):
    folds = stratified_folds(y, k, seed)
    for group in [folds, *([f for f, c in zip(folds, y, strict=True) if c == own] for own in y)]:
        sizes = [group.count(fold) for fold in range(k)]
        assert sum(sizes) == len(group)
        assert max(sizes) - min(sizes) <= 1


@given(classes, seeds)
def test_the_tenth_keeps_each_class_in_proportion(y, seed):
    rows = stratified_tenth(y, seed)
    assert list(rows) == sorted(set(rows))
    assert len(rows) == -(-len(y) // 10)
    kept = Counter(y[row] for row in rows)
    assert all(abs(kept[k] - count / 10) < 1 for k, count in Counter(y).items())


def test_seeds_give_different_folds():
    assert len({stratified_folds([0, 1] * 20, 5, seed) for seed in range(10)}) == 10


def test_evaluate_is_fit_and_predict_on_each_fold():
    data = builtin_dataset("balance")
    folds = np.array(stratified_folds(data.y, 3, 7))
    for i, score in enumerate(evaluate(data, "owa", folds=3, seed=7, labels=4).folds):
        train, test = select_rows(data, folds != i), select_rows(data, folds == i)
        model = fit(train, "owa", seed=derived_seed(7, i), labels=4)
        right = [sum(map(lambda a, b: a == b, predict(model, d), d.labels)) for d in (train, test)]
        unclassified = predict(model, test).count(None)
        assert score == FoldScore(len(train.y), right[0], len(test.y), right[1], unclassified)


def test_the_deviation_is_the_papers():
    # Iris under Max is printed as 92.67 ± 1.49: four folds with 28 of 30 right, and one with 27.
    result = Evaluation(tuple(FoldScore(120, 120, 30, right, 0) for right in (28, 28, 28, 28, 27)))
    assert (round(result.test, 2), round(result.accuracy.test_sd, 2)) == (92.67, 1.49)


@pytest.mark.parametrize(
    ("labels", "folds", "message"),
    [
        ("aabb", 1, "folds must be a whole number of at least 2"),
        ("aabb", 5, "5 folds need as many rows, not 4"),
        ("aaab", 2, "a fold leaves only one class"),
        ("aaaa", 2, "only one class"),
    ],
)
def test_bad_input(labels, folds, message):
    with pytest.raises(InputError, match=message):
        evaluate(dataset([[0], [1], [2], [3]], list(labels)), "max", folds=folds)


def test_results_keep_their_order_when_jobs_finish_out_of_order():
    second_reported, reports = threading.Event(), []

    def job(i):
        assert i or second_reported.wait(30)
        return i

    def progress(done, total):
        reports.append((done, total))
        second_reported.set()

    with ThreadPoolExecutor(2) as pool:
        assert run_jobs(job, [(0,), (1,)], pool, progress) == (0, 1)
    assert reports == [(1, 2), (2, 2)]


def test_a_failed_job_raises_its_own_error():
    with ThreadPoolExecutor(1) as pool, pytest.raises(ZeroDivisionError):
        run_jobs(divmod, [(1, 1), (1, 0), (1, 1)], pool)
