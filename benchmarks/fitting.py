"""Fitting a measure: time and memory, speed beside other solvers, and fusing classifiers.

The peers are imported where they are used, so that they add nothing to the measured memory.
"""

from collections import defaultdict
from itertools import groupby, product

import numpy as np
from measuring import in_new_process, main, timed

from choquet_ref import k_additive_subsets, shapley
from choquet_ref.fitting import FitError, fit_measure, necessary_preferences, shapley_ranges

# Criteria, k and rows.
SIZES = [(8, 8, 500), (12, 3, 2000), (30, 2, 100_000), (30, 2, 100)]
LIMITS = [(44, 2, 5000), (10, 10, 3000), (10, 10, 200)]
SIZE_HEADING = ("Criteria", "k", "Rows", "Seconds", "Duality gap", "Peak MB")
FUSED_SETS = ("pima", "vehicle", "segment")
DAQP_EQUALITY = 5


def scored_rows(n, count, seed=0):
    """Noisy scores that no measure of low order gives, so that many inequalities bind."""
    random = np.random.default_rng(seed)
    x = random.random((count, n))
    y = (np.sort(x, axis=1)[:, n // 3] + x[:, :3].max(axis=1)) / 2
    return x, y + 0.05 * random.normal(size=count)


def size_line(n, k, count):
    found, seconds = timed(fit_measure, *scored_rows(n, count), k=k)
    return n, k, count, seconds, f"{found.gap:.0e}"


def sizes(run):
    """Least squares at usual sizes, checks included."""
    yield SIZE_HEADING
    for size in run.sized(SIZES, [(4, 2, 50)]):
        yield in_new_process(size_line, *size)


def limits(run):
    """Least squares on the largest problems that are allowed."""
    yield SIZE_HEADING
    for size in run.sized(LIMITS, [(4, 4, 10)]):
        yield in_new_process(size_line, *size)


def preferred_rows(n, seed):
    """40 alternatives marked from 0 to 10, and 50 preferences that a 2-additive measure meets."""
    random = np.random.default_rng(seed)
    x = random.integers(0, 11, (40, n))
    pairs = x[:, random.integers(n, size=(2, n))]
    terms = np.hstack([x, pairs[..., ::2].min(axis=1), pairs[..., 1::2].max(axis=1)])
    scores = terms @ random.dirichlet(np.ones(2 * n))
    clear = np.argwhere(scores[:, None] > scores + 0.01)
    return x, random.choice(clear, 50, replace=False).tolist()


def ranges_seconds(n, seed, k=2):
    """Of the fit, the ranges and the necessary preferences, or None if one of them fails."""
    x, preferences = preferred_rows(n, seed)
    try:
        found, fitting = timed(fit_measure, x, k=k, preferences=preferences)
        ends, ranging = timed(shapley_ranges, found)
        sure, comparing = timed(necessary_preferences, found, x)
    except FitError:
        return None
    low, high = np.transpose(list(ends.values()))
    assert (np.abs(np.clip(phi := shapley(found.measure), low, high) - phi) < 1e-6).all()
    assert set(map(tuple, preferences)) <= set(sure)
    return fitting, ranging, comparing


def ranges(run):
    """Ranges of importance and necessary preferences with k = 2, in seconds at worst."""
    yield "Criteria", "Problems", "Solved", "Fit", "Ranges", "Necessary preferences"
    counts = run.sized([15 + 30 * seed // 100 for seed in range(100)], [15])
    for _, group in groupby(enumerate(counts), lambda problem: (problem[1] - 15) // 10):
        seeds, ns = zip(*group, strict=True)
        solved = list(filter(None, map(ranges_seconds, ns, seeds)))
        yield f"{ns[0]} to {ns[-1]}", len(ns), len(solved), *np.max(solved, axis=0)


def triples(run):
    """The same with k = 3, for one problem of each size."""
    yield "Criteria", "Fit", "Ranges", "Necessary preferences"
    for n in run.sized((8, 10, 12, 15), (4,)):
        yield n, *(ranges_seconds(n, 0, k=3) or ["failed"] * 3)


def every_inequality(n, subsets):
    """Monotonicity, as a matrix whose product with the Möbius coefficients is never negative."""
    masks, sets = np.array([sum(1 << i for i in s) for s in subsets]), np.arange(1 << n)
    within = [
        (sets[sets >> i & 1 == 1, None] & masks == masks) & (masks >> i & 1) for i in range(n)
    ]
    return np.vstack(within).astype(float)


def daqp_coefficients(gram, moments, inequalities):
    import daqp

    rows = np.vstack([np.ones(len(gram)), inequalities])
    upper, lower = np.full(len(rows), 1e30), np.zeros(len(rows))
    sense = np.zeros(len(rows), np.intc)
    upper[0], lower[0], sense[0] = 1, 1, DAQP_EQUALITY
    return daqp.solve(gram, -moments, rows, upper, lower, sense, primal_tol=1e-9)[0]


def scipy_coefficients(gram, moments, inequalities):
    from scipy.optimize import LinearConstraint, minimize

    ones = np.ones(len(gram))
    return minimize(
        lambda a: a @ gram @ a / 2 - moments @ a,
        ones / len(ones),
        jac=lambda a: gram @ a - moments,
        constraints=[LinearConstraint(ones, 1, 1), LinearConstraint(inequalities, 0)],
        method="SLSQP",
        options={"ftol": 1e-14, "maxiter": 1000},
    ).x


def peer_error(solver, x, y, subsets, inequalities):
    minima = np.column_stack([x[:, subset].min(axis=1) for subset in subsets])
    coefficients = solver(minima.T @ minima / len(y), y @ minima / len(y), inequalities)
    return np.square(minima @ coefficients - y).sum()


def peers(run):
    """A 2-additive fit, beside solvers that get every inequality and must find the same error."""
    yield "Peer", "Criteria", "Inequalities", "Ours, ms", "Peer, ms", "Ratio"
    for name, solver, n in (
        ("DAQP", daqp_coefficients, run.sized(14, 4)),
        ("SciPy's SLSQP", scipy_coefficients, run.sized(10, 4)),
    ):
        subsets = k_additive_subsets(n, 2)
        inequalities, seconds = every_inequality(n, subsets), []
        for seed in range(3):
            x, y = scored_rows(n, 2000, seed)
            found, ours = timed(fit_measure, x, y, k=2, rescale=False, repeats=3)
            error, theirs = timed(peer_error, solver, x, y, subsets, inequalities, repeats=2)
            assert abs(error - found.optimum) < 1e-7, f"{name}: the errors differ"
            seconds.append((ours, theirs))
        ours, theirs = 1e3 * np.mean(seconds, axis=0)
        yield name, n, len(inequalities), ours, theirs, theirs / ours


def classifiers():
    from sklearn.linear_model import LogisticRegression
    from sklearn.naive_bayes import GaussianNB
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.tree import DecisionTreeClassifier

    return {
        "Logistic regression": make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
        "Naive Bayes": GaussianNB(),
        "Nearest neighbours": make_pipeline(StandardScaler(), KNeighborsClassifier()),
        "Decision tree": DecisionTreeClassifier(min_samples_leaf=5, random_state=0),
    }


def probabilities(run, x, y, new):
    """For each line of the table of fusion, its probabilities of the new rows."""
    from sklearn.model_selection import cross_val_predict

    from choquet_ref.sklearn import ChoquetFusionClassifier

    members = classifiers()
    alone = {name: member.fit(x, y).predict_proba(new) for name, member in members.items()}
    best = max(members, key=lambda name: np.mean(cross_val_predict(members[name], x, y) == y))
    yield from alone.items()
    yield "Best single, chosen on held-out rows", alone[best]
    yield "Plain mean", np.mean(list(alone.values()), axis=0)
    fusions = list(product((False, True), ("fitted", "lambda"), ("choquet", "sugeno")))
    for per_class, measure, integral in run.sized(fusions, fusions[:1]):
        options = {"integral": integral, "measure": measure, "per_class": per_class}
        model = ChoquetFusionClassifier(list(members.items()), **options).fit(x, y)
        name = f"{integral.title()}, {measure}, {'for each class' if per_class else 'shared'}"
        yield name, model.predict_proba(new)


def fusion(run):
    """Accuracy in percent and, in brackets, the Brier score, as means over folds and seeds."""
    from sklearn.model_selection import StratifiedKFold

    # The sets, seeds and classifiers were fixed before any result was seen.
    names, seeds, folds = run.sized((FUSED_SETS, range(3), 5), (FUSED_SETS[:1], range(1), 2))
    results = defaultdict(lambda: defaultdict(list))
    for name, seed in product(names, seeds):
        data = run.data(name)
        x, y = data.x, data.y
        for train, test in StratifiedKFold(folds, shuffle=True, random_state=seed).split(x, y):
            for line, p in probabilities(run, x[train], y[train], x[test]):
                brier = ((p - np.eye(p.shape[1])[y[test]]) ** 2).sum(axis=1).mean()
                results[line][name].append((100 * np.mean(p.argmax(axis=1) == y[test]), brier))
    yield "", *names
    for line, by_set in results.items():
        yield line, *("{:.1f} ({:.3f})".format(*np.mean(by_set[name], axis=0)) for name in names)
    scores = np.array([list(by_set.values()) for by_set in results.values()])
    by_seed = scores[..., 0].reshape(-1, len(seeds), folds).mean(axis=2)
    print(f"\nThe median range of an accuracy over seeds is {np.median(np.ptp(by_seed, 1)):.1f}.")


if __name__ == "__main__":
    main(__doc__, sizes, limits, ranges, triples, peers, fusion)
