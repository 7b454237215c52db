"""The oracle's operations for chapter 12: values worked by hand, and sound verdicts."""

import math
from fractions import Fraction

import numpy as np
import pytest

from choquet_ref.experiments import rank_tests as statistics
from choquet_ref.experiments.cross_validation import stratified_folds, stratified_tenth
from choquet_ref.oracle.catalogue import OPERATIONS
from choquet_ref.oracle.catalogue.experiments.p_values import precise_tail
from choquet_ref.oracle.checking.checker import check_functions
from choquet_ref.oracle.checking.expectation import reference_result
from choquet_ref.oracle.declaring.kinds import as_doubles

stats = pytest.importorskip("scipy.stats")

BY_HAND = {
    "stratified_folds/deal-goes-on": [1, 0, 0, 1, 0, 1],
    "stratified_folds/own-classes": [2, 1, 0],
    "stratified_tenth/rounds-up": [0, 1],
    "aligned_ranks/shared-place": [[1, 3.5, 6], [3.5, 2, 5]],
    "aligned_ranks/decimal-tie": [[1.5, 3.5], [3.5, 1.5]],
    "aligned_ranks/tiny": [[1, 4], [3, 2]],
    "mean_aligned_ranks/shared-place": [2.25, 2.75, 5.5],
    "aligned_ranks_statistic/shared-place": 2 * (171.5 - 147) / (91 - 73.5),
    "aligned_ranks_statistic/all-equal": 0,
    "chi_square_tail/even": math.exp(-1.4),
    "chi_square_tail/two-terms": 2 / math.e,
    "chi_square_tail/one": math.erfc(1),
    "chi_square_tail/odd": math.erfc(1) + 2 / (math.e * math.sqrt(math.pi)),
    "chi_square_tail/zero": 1,
    "chi_square_tail/far": math.exp(-50),
    "control_p_values/shared-place": [math.erfc(gap / math.sqrt(7)) for gap in (0.5, 3.25)],
    "control_p_values/middle": [math.erfc(gap / math.sqrt(7)) for gap in (0.5, 2.75)],
    "holm/raised": [0.06, 0.03, 0.06],
    "holm/capped": [1, 1],
    "holm/tie": [0.3, 0.5, 0.3],
}


@pytest.mark.parametrize(("case", "expected"), BY_HAND.items(), ids=BY_HAND)
def test_vectors_have_the_values_worked_by_hand(case, expected):
    name, _, wanted = case.partition("/")
    (args,) = (v.args for v in OPERATIONS[name].vectors if v.name == wanted)
    result = as_doubles(reference_result(OPERATIONS[name], args))
    np.testing.assert_allclose(result, expected, rtol=1e-14)


@pytest.mark.parametrize("freedom", [1, 2, 7, 1001])
@pytest.mark.parametrize("x", [1e-300, 0.5, 30, 1000, 1300, 5000, 1e300])
def test_the_precise_tail_is_scipys(x, freedom):
    expected = pytest.approx(stats.chi2.sf(x, freedom), rel=1e-11, abs=1e-320)
    assert float(precise_tail(Fraction(x), freedom)) == expected


def ranks(results, sign=-1, method="average"):
    table = np.array(results, dtype=float)
    leads = sign * (table - table.mean(axis=1, keepdims=True)).ravel()
    ordered = np.sort(leads)
    sizes = np.abs(table).max(axis=1)[np.argsort(leads) // table.shape[1]]
    group = np.cumsum([0, *(np.diff(ordered) > 1e-9 * np.maximum(sizes[1:], sizes[:-1]))])
    return stats.rankdata(group[np.searchsorted(ordered, leads)], method).reshape(table.shape)


def statistic(results, as_keel=False):
    r = ranks(results)
    (n, k), size = r.shape, r.size
    by_method, by_set = (r.sum(axis=0) ** 2).sum(), (r.sum(axis=1) ** 2).sum()
    by_method, by_set = (by_method / k, by_set) if as_keel else (by_method, by_set / k)
    between = by_method - k * n**2 / 4 * (size + 1) ** 2
    return (k - 1) * between / (size * (size + 1) * (2 * size + 1) / 6 - by_set)


def against(results, control, tail=lambda z: 2 * stats.norm.sf(z)):
    r = ranks(results)
    z = abs(r.mean(axis=0) - r[:, control].mean()) / np.sqrt(r.shape[1] * (r.size + 1) / 6)
    return np.delete(tail(z), control)


def adjusted(p_values, running=np.maximum.accumulate):
    order = np.argsort(p_values, kind="stable")
    scaled = np.array(p_values, dtype=float)[order] * np.arange(len(order), 0, -1)
    return np.minimum(running(scaled), 1)[np.argsort(order)]


def verdict(functions, **options):
    return check_functions(functions, forms=["lists"], cases=10, **options)


def test_the_package_and_a_scipy_version_conform():
    names = ["aligned_ranks", "mean_aligned_ranks", "aligned_ranks_statistic"]
    names += ["chi_square_tail", "control_p_values", "holm"]
    ours = {name: getattr(statistics, name) for name in names}
    ours |= {"stratified_folds": stratified_folds, "stratified_tenth": stratified_tenth}
    others = [ranks, lambda r: ranks(r).mean(axis=0), statistic, stats.chi2.sf, against, adjusted]
    for result in (verdict(ours, strict=True), verdict(dict(zip(names, others, strict=True)))):
        assert result, str(result)


def restarting_deal(classes, folds, seed):
    dealt = stratified_folds(classes, folds, seed)
    before = [sum(other < own for other in classes) for own in classes]
    return [(fold - shift) % folds for fold, shift in zip(dealt, before, strict=True)]


WRONG = [
    ("stratified_folds", restarting_deal, ""),
    ("stratified_tenth", lambda y, seed: stratified_tenth(y, seed)[: len(y) // 10], ""),
    ("aligned_ranks", lambda r: ranks(r, method="ordinal"), ""),
    ("aligned_ranks", lambda r: ranks(r, sign=1), "lower-is-better"),
    ("aligned_ranks_statistic", lambda r: statistic(r, as_keel=True), "keel-aligned-ranks"),
    ("aligned_ranks_statistic", lambda r: statistic(r) * (1 + 1e-9), ""),
    ("chi_square_tail", lambda x, v: 1 - stats.chi2.cdf(x, v), "one-minus-cdf"),
    ("chi_square_tail", lambda x, v: stats.chi2.sf(x, v) * (1 - 1e-9), ""),
    ("control_p_values", lambda r, c: against(r, c, stats.norm.sf), "one-sided"),
    ("holm", lambda p: adjusted(p, np.array), "no-running-maximum"),
    ("holm", lambda p: adjusted(p, lambda s: np.minimum.accumulate(s[::-1])[::-1]), "hochberg"),
]


@pytest.mark.parametrize(("name", "function", "diagnosis"), WRONG)
def test_a_wrong_version_is_caught_and_named(name, function, diagnosis):
    result = verdict({name: function})
    assert not result
    assert diagnosis in str(result)
