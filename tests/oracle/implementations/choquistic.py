"""Clauses 7.19 and 7.20, with every row of monotonicity listed for SciPy's solver."""

from itertools import combinations

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

VARIANTS = {}


def logistic_loss(projections, classes, thresholds, scale):
    odds = scale * np.subtract.outer(projections, thresholds)
    is_above = np.greater.outer(classes, np.arange(len(thresholds)))
    return np.logaddexp(0, np.where(is_above, -odds, odds)).sum()


def choquistic_fit(x, classes, k, ridge):
    x, cuts = np.array(x, dtype=float), max(classes)
    n, ridge = x.shape[1], float(ridge)
    subsets = [s for size in range(k) for s in combinations(range(n), size + 1)]
    minima = np.array([x[:, s].min(axis=1) for s in subsets]).T
    # A row for each example and threshold, whose product with the unknowns is the margin.
    design = np.c_[np.repeat(minima, cuts, axis=0), -np.tile(np.eye(cuts), (len(x), 1))]
    design *= np.where(np.greater.outer(classes, np.arange(cuts)), 1, -1).reshape(-1, 1)

    def padded(rows):
        return np.pad(np.array(rows, dtype=float), [(0, 0), (0, cuts)])

    shapley = padded([[(i in s) / len(s) for s in subsets] for i in range(n)])
    pairs = padded(np.diag([len(s) == 2 for s in subsets]))
    penalty = ridge * (pairs.T @ pairs + shapley.T @ shapley / 100)
    sets = [set(s) for size in range(n) for s in combinations(range(n), size + 1)]
    gains = padded([[i in s and a >= set(s) for s in subsets] for a in sets for i in a])

    def objective(w):
        margins = design @ w
        value = np.logaddexp(0, -margins).sum() + w @ penalty @ w / 2
        return value, penalty @ w - expit(-margins) @ design

    monotone = {"type": "ineq", "fun": lambda w: gains @ w, "jac": lambda w: gains}
    w, options = np.zeros(design.shape[1]), {"maxiter": 900, "ftol": 1e-13}
    w = minimize(objective, w, jac=True, constraints=monotone, method="SLSQP", options=options).x
    return {"coefficients": w[:-cuts], "thresholds": np.sort(w[-cuts:])}
