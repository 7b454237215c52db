"""Slips of array code that need only numpy: in batches, in state, in types and in gradients.

`WRONG` has the arguments of a check for each, and a text that its report must hold.
"""

import numpy as np


def chain(order):
    """The mask of each upper set, for an ascending order along the last axis."""
    return np.cumsum((1 << order)[..., ::-1], axis=-1)[..., ::-1]


def choquet(x, measure, axis=-1):
    x = np.moveaxis(np.asarray(x, dtype=float), axis, -1)
    steps = np.diff(np.sort(x), prepend=0)
    return (steps * np.asarray(measure, dtype=float)[chain(np.argsort(x))]).sum(-1)


def choquet_gradient(x, measure):
    x, measure = np.asarray(x, dtype=float), np.asarray(measure, dtype=float)
    order = np.argsort(x)
    by_x, by_measure = np.zeros(len(x)), np.zeros(len(measure))
    by_x[order] = -np.diff(measure[chain(order)], append=0)
    by_measure[chain(order)] = np.diff(x[order], prepend=0)
    return by_x, by_measure


def mobius(measure):
    a = np.array(measure, dtype=float)
    for i in range(len(a).bit_length() - 1):
        halves = a.reshape(-1, 2, 1 << i)
        halves[:, 1] -= halves[:, 0]
    return a


def sugeno_lambda(densities):
    """By bisection on (Π (1 + λ g) − 1) / λ − 1, in a form that does not cancel."""
    g = [float(g_i) for g_i in densities]

    def excess(root):
        total = 0.0
        for g_i in g:
            total += g_i + root * total * g_i
        return total - 1

    if excess(0) == 0:
        return 0.0
    low, high = -1.0, 1.0
    while excess(high) < 0:
        high *= 2
    for _ in range(120):
        middle = (low + high) / 2
        low, high = (middle, high) if excess(middle) < 0 else (low, middle)
    return high


def lambda_gradient(densities):
    """By the implicit function theorem, on the same form."""
    root = sugeno_lambda(densities)
    total, by_root, by_g = 0.0, 0.0, np.zeros(len(densities))
    for i, g_i in enumerate(map(float, densities)):
        by_root = by_root * (1 + root * g_i) + total * g_i
        by_g *= 1 + root * g_i
        by_g[i] = 1 + root * total
        total += g_i + root * total * g_i
    return (-by_g / by_root,)


def swaps_the_axes(x, measure, axis):
    return choquet(np.swapaxes(x, axis, -1), measure)


def drops_the_last_block(x, measure, axis):
    x = np.moveaxis(np.asarray(x), axis, -1)
    rows = x.reshape(-1, x.shape[-1])
    out = np.zeros(len(rows))
    for block in range(max(1, len(rows) // 1024)):
        part = slice(1024 * block, 1024 * (block + 1))
        out[part] = choquet(rows[part], measure)
    return out.reshape(x.shape[:-1])


def reshapes_in_column_order(x, measure, axis):
    x = np.moveaxis(np.asarray(x), axis, -1)
    return choquet(x.reshape(-1, x.shape[-1]), measure).reshape(x.shape[:-1], order="F")


def squeezes_the_result(x, measure, axis):
    out = choquet(x, measure, axis)
    return np.atleast_1d(out.squeeze())


def counts_cells_in_16_bits(x, measure, axis):
    x = np.moveaxis(np.asarray(x, dtype=float), axis, -1)
    rows = x.reshape(-1, x.shape[-1])
    starts = (np.arange(len(rows)) * rows.shape[1] * 8).astype(np.uint16) // 8
    picked = rows.ravel()[starts[:, None] + np.arange(rows.shape[1])]
    return choquet(picked, measure).reshape(x.shape[:-1])


def mishandles_a_negative_axis(x, measure, axis):
    x = np.asarray(x)
    others = [i for i in range(x.ndim) if i != axis][: x.ndim - 1]
    (last,) = set(range(x.ndim)) - set(others)
    return choquet(x.transpose(*others, last), measure)


def caches_by_identity():
    seen = {}

    def integral(x, measure):
        if id(measure) not in seen:
            seen[id(measure)] = measure, np.array(measure, dtype=float)
        return choquet(x, seen[id(measure)][1])

    return integral


def keeps_the_last_order():
    last = [None, None]

    def integral(x, measure):
        if x is not last[0]:
            last[:] = x, np.argsort(x)
        values = np.asarray(x, dtype=float)[last[1]]
        return np.diff(values, prepend=0) @ np.asarray(measure, dtype=float)[chain(last[1])]

    return integral


def into_one_buffer(function):
    buffers = {}

    def buffered(*args, **keywords):
        result = function(*args, **keywords)
        out = buffers.setdefault(result.shape, np.empty(result.shape))
        out[...] = result
        return out

    return buffered


def sorts_the_negation(x, measure):
    order = np.argsort(-np.asarray(x))[::-1]
    steps = np.diff(np.asarray(x, dtype=float)[order], prepend=0)
    return steps @ np.asarray(measure, dtype=float)[chain(order)]


def subtracts_in_the_type_of_x(x, measure):
    x = np.sort(given := np.asarray(x))
    steps = np.concatenate([x[:1], x[1:] - x[:-1]]).astype(float)
    return steps @ np.asarray(measure, dtype=float)[chain(np.argsort(given))]


def gradient_in_sorted_order(x, measure):
    by_x, by_measure = choquet_gradient(x, measure)
    return by_x[np.argsort(x)], by_measure


def gradient_by_thresholds(x, measure):
    """Each of the equal values is taken to be the least of them."""
    x, bits = np.asarray(x, dtype=float), 1 << np.arange(len(x))
    m = np.asarray(measure, dtype=float)
    sets = (x[None] >= x[:, None]) @ bits
    return m[sets] - m[sets ^ bits], choquet_gradient(x, measure)[1]


def lambda_gradient_without_its_own_factor(densities):
    """The sum in the denominator leaves out each element's own term."""
    g, root = np.asarray(densities, dtype=float), sugeno_lambda(densities)
    with np.errstate(all="ignore"):
        shares = g / (1 + root * g)
        found = root * (1 + root) / (1 + root * g) / (1 - (1 + root) * (shares.sum() - shares))
    return (np.where(np.isfinite(found), found, lambda_gradient(densities)[0]),)


FEW = {"cases": 10, "only": ["*_gradient"], "forms": ["float64"]}


def _batched(function, words, cases="generated"):
    given = {"functions": {}, "batched": {"choquet": function}, "forms": ["float64"]}
    return given | {"only": [f"choquet_batch/{cases}-*"]}, words


def _gradient(name, function, gradient, words):
    return {"functions": {name: function}, "gradients": {name: gradient}} | FEW, words


WRONG = {
    "swaps the axes": _batched(swaps_the_axes, "choquet_batch"),
    "drops the last block": _batched(drops_the_last_block, "choquet_batch", "large-batch-1030"),
    "reshapes in column order": _batched(reshapes_in_column_order, "choquet_batch"),
    "squeezes the result": _batched(squeezes_the_result, "shape"),
    "counts cells in 16 bits": _batched(
        counts_cells_in_16_bits, "choquet_batch", "large-batch-4100"
    ),
    "mishandles a negative axis": _batched(mishandles_a_negative_axis, "choquet_batch"),
    "returns its buffer of rows": _batched(into_one_buffer(choquet), "earlier result", "reused"),
    "caches by identity": ({"functions": {"choquet": caches_by_identity()}}, "reused"),
    "keeps the last order": ({"functions": {"choquet": keeps_the_last_order()}}, "reused"),
    "returns its buffer": ({"functions": {"mobius": into_one_buffer(mobius)}}, "earlier result"),
    "sorts the negation": ({"functions": {"choquet": sorts_the_negation}}, "int8"),
    "subtracts in the type of x": (
        {"functions": {"signed_choquet": subtracts_in_the_type_of_x}},
        "int8",
    ),
    "gradient in sorted order": _gradient(
        "choquet", choquet, gradient_in_sorted_order, "out of place"
    ),
    "gradient by thresholds": _gradient("choquet", choquet, gradient_by_thresholds, "tie"),
    "no gradient for the measure": _gradient(
        "choquet", choquet, lambda x, m: (choquet_gradient(x, m)[0], None), "Is measure detached"
    ),
    "wrong gradient of lambda": _gradient(
        "sugeno_lambda", sugeno_lambda, lambda_gradient_without_its_own_factor, "densities["
    ),
}
