"""Seeded fitting problems of every awkward kind, and the judging of what comes of them."""

from itertools import combinations

import numpy as np

from choquet_ref import batch
from choquet_ref.fitting import ConflictError, fit_measure
from tests.fitting.peer import Peer

OBJECTIVES = ("least_squares", "variance", "least_squares", "margin", "nearest")
QUIRKS = ("none", "duplicate rows", "constant criteria", "few rows", "twins", "ties", "offset")


def problem(seed):
    """The arguments of `fit_measure`. The seed's remainders choose the objective and the quirk."""
    random = np.random.default_rng(seed)
    objective, quirk = OBJECTIVES[seed % 5], QUIRKS[seed % 7]
    n, scale = int(random.integers(2, 8)), 10.0 ** random.integers(-6, 7)
    x = _rows(random, n, quirk)
    if seed % 11 == 10:
        x *= 10.0 ** -random.integers(7, size=n)  # criteria on unlike scales
    truth = batch.random_measure(n, seed)
    scores, offset = batch.choquet(x, truth), 1000 * (quirk == "offset")
    arguments = {"x": (x + offset) * scale, "objective": objective, **_family(random, n)}
    if objective == "least_squares":
        noisy = scores + random.choice([0, 1e-6, 0.02, 0.5]) * random.normal(size=len(x))
        y_scale = 10.0 ** random.integers(-6, 7) if random.random() < 0.15 else scale
        arguments["y"] = (noisy + offset) * y_scale
    if objective == "nearest":
        noise = random.choice([0, 0.3]) * random.normal(size=len(truth) - 1)
        arguments["target"] = batch.random_measure(n, seed + 1) + np.append(0, noise)
    if objective != "least_squares" or random.random() < 0.4:
        arguments |= _constraints(random, scores * scale, truth, n)
    return arguments


def _rows(random, n, quirk):
    x = random.random((random.integers(2, n + 2 if quirk == "few rows" else 120), n))
    if quirk == "duplicate rows":
        x = x[random.integers(len(x) // 4 + 1, size=len(x))]
    if quirk == "constant criteria":
        x[:, random.integers(n, size=random.integers(1, n + 1))] = random.choice([0, 0.5, 1])
    if quirk == "twins":
        x[:, 1] = x[:, 0] + random.choice([0, 1e-9, 1e-4]) * random.random(len(x))
    return np.round(x * 2) / 2 if quirk == "ties" else x


def _family(random, n):
    if random.random() < 0.8:
        return {"k": int(random.integers(1, min(n, 3 if n > 5 else n) + 1))}
    every = [s for size in range(n) for s in combinations(range(n), size + 1)]
    return {"subsets": [every[i] for i in random.permutation(len(every))[: 2 * n]]}


def _constraints(random, scores, truth, n):
    """Those that the true measure meets, at times only just, and in one problem of five a lie."""
    phi, index = batch.shapley(truth), batch.interaction_indices(truth)
    share, width = random.choice([0, 0.3, 1]), random.choice([0, 0.01, 0.1])

    def order(values, keys):
        a, b = sorted((keys(), keys()), key=values, reverse=True)
        return (*a, *b, share * (values(a) - values(b)))

    def one_of(count):
        return lambda: (int(random.integers(count)),)

    def pair():
        return tuple(random.permutation(n)[:2].tolist())

    def interaction(key):
        return index[1 << key[0] | 1 << key[1]]

    def preference():
        return order(lambda key: scores[key], one_of(len(scores)))

    found = {"preferences": [preference() for _ in range(random.integers(1, 12))]}
    (i,), ij = one_of(n)(), pair()
    others = {
        "indifferences": preference(),
        "shapley_order": order(lambda key: phi[key], one_of(n)),
        "shapley_equal": (*pair(), width),
        "shapley_between": (i, phi[i] - width, phi[i] + width),
        "interaction_order": order(interaction, pair),
        "interaction_equal": (*pair(), *pair(), width),
        "interaction_between": (*ij, interaction(ij) - width, interaction(ij) + width),
    }
    if random.random() < 0.2:
        better, worse, _ = preference()
        found["preferences"].append((worse, better, 0.02 * np.ptp(scores)))
    return found | {name: [item] for name, item in others.items() if random.random() < 0.15}


def verdict(arguments, *, second_solver):
    """Whether a problem ends in "optimum" or "conflict", and by how much the peer does better.

    Raises AssertionError if the peer finds the measure invalid, or the conflict untrue.
    """
    peer = Peer(**arguments)
    try:
        found = fit_measure(**arguments, scale="none", rescale=False)
    except ConflictError as error:
        conflict = error.conflict
        assert peer.miss_at_best(conflict) > 1e-12, "the conflict can be met"
        for rest in combinations(conflict, len(conflict) - 1):
            assert peer.miss_at_best(rest) < 1e-9, "the conflict has a needless constraint"
        return "conflict", None
    a = np.array(found.measure.coefficients)
    value = peer.value(a)
    size = max(1, abs(value))
    assert peer.miss(a) <= 1e-9, "the measure is not valid"
    assert abs(peer.in_peer_units(found.optimum) - value) <= 1e-9 * size, "the optimum is misstated"
    best = peer.optimum() if second_solver else None
    sign = -1 if found.objective == "margin" else 1
    return "optimum", None if best is None else sign * (value - best) / size
