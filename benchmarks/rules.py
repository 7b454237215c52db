"""The speed of the rule classifiers: beside plain numpy, and under each kind of reasoning."""

import numpy as np
from measuring import allocated_megabytes, in_new_process, main, rows_of, timed

from choquet_ref import choquet_like, derived_seed, fit, predict
from choquet_ref.experiments import stratified_folds

INTEGRALS = ("choquet", "cc:minimum", "cf_bare:na2", "cf1f2_uncapped:gm,bpc")
TERMS = {
    "CC-min": lambda previous, value, m: np.minimum(value, m) - np.minimum(previous, m),
    "Squared differences": lambda previous, value, m: (value - previous) ** 2 * m,
    "Not monotone": lambda previous, value, m: (value - previous) * m * (3 - 2 * m),
}


def search_options(run):
    return run.sized({}, {"evaluations": 100})


def all_of_magic(run):
    return timed(fit, run.data("magic"), "ac", learner="farc_hd", **search_options(run))[1:]


def farc_hd(run):
    """FARC-HD on all of magic, and on the training rows of one fold of pima."""
    yield "Data set", "Reasoning", "Seconds", "Peak MB"
    yield "magic", "ac", *in_new_process(all_of_magic, run)
    pima = run.data("pima")
    train = rows_of(pima, np.array(stratified_folds(pima.y.tolist(), 5, 0)) != 0)
    options = {"learner": "farc_hd", "seed": derived_seed(0, 0), **search_options(run)}
    for method in ("ac", "max"):
        yield "pima", method, timed(fit, train, method, **options)[1], ""
    for integral in INTEGRALS:
        _, seconds = timed(fit, train, "card_ga", integral=integral, **options)
        yield "pima", f"card_ga with {integral}", seconds, ""


def our_labels(data, method):
    return predict(fit(data, method), data)


def plain_classes(data, method):
    """Fit and predict as one would first write it, on a whole array of rows by rules."""
    observed = zip(data.x.min(axis=0), data.x.max(axis=0), strict=True)
    low, high = np.array([r or seen for r, seen in zip(data.ranges, observed, strict=True)]).T
    t = np.round((np.clip(data.x, low, high) - low) / (high - low) * 2, 12)
    memberships = np.maximum(1 - np.abs(t[:, :, None] - np.arange(3)), 0)

    def matching(antecedents):
        degrees = np.ones((len(t), len(antecedents)))
        for i, labels in enumerate(antecedents.T):
            degrees *= memberships[:, i, labels]
        return degrees

    regions, region_of_row = np.unique(memberships.argmax(axis=2), axis=0, return_inverse=True)
    support = matching(regions).T @ np.eye(len(data.classes))[data.y]
    proposed = np.zeros(support.shape, dtype=bool)
    proposed[region_of_row.ravel(), data.y] = True
    pcf = np.where(proposed, 2 * support / support.sum(axis=1, keepdims=True) - 1, -1)
    kept = pcf.max(axis=1) > 1e-9
    associations = matching(regions[kept]) * pcf.max(axis=1)[kept]
    consequents = pcf.argmax(axis=1)[kept]
    scores = np.array(
        [aggregate(associations[:, consequents == k], method) for k in range(len(data.classes))]
    )
    return np.where(scores.max(axis=0) > 0, scores.argmax(axis=0), -1)


def aggregate(b, method):
    if method == "max":
        return b.max(axis=1)
    if method == "ac":
        return b.sum(axis=1)
    fired = np.maximum((b > 0).sum(axis=1), 1)
    if method == "card":
        return b.sum(axis=1) / fired
    return np.sort(b, axis=1)[np.arange(len(b)), -1 - (fired - 1) // 2]


def dense(run):
    """Fitting and predicting all of magic, beside plain numpy, which must predict the same."""
    data, ways = run.data("magic"), (our_labels, plain_classes)
    yield "Method", "Ours, s", "Plain, s", "Ratio", "Ours, MB", "Plain, MB"
    for method in ("max", "ac", "card", "dirac"):
        (labels, ours), (classes, plain) = (timed(way, data, method, repeats=3) for way in ways)
        expected = [data.classes[k] if k >= 0 else None for k in classes]
        assert list(labels) == expected, f"{method}: the predictions differ"
        megabytes = (allocated_megabytes(way, data, method) for way in ways)
        yield method, ours, plain, plain / ours, *megabytes


def terms(run):
    """The time of card_ga with a user's term, as a multiple of its time with cc:minimum."""
    yield "Data set", "`cc:minimum`, s", *TERMS
    for name in run.sized(("iris", "ecoli", "pima", "vehicle", "phoneme"), ("iris",)):
        data, integrals = run.data(name), ["cc:minimum", *map(choquet_like, TERMS.values())]
        fits = [timed(fit, data, "card_ga", integral=i, **search_options(run)) for i in integrals]
        models, seconds = zip(*fits, strict=True)
        assert models[0].exponents == models[1].exponents, f"{name}: the searches differ"
        yield name, seconds[0], *(own / seconds[0] for own in seconds[1:])


if __name__ == "__main__":
    main(__doc__, farc_hd, dense, terms)
