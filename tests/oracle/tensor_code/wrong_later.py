"""Further slips, written once the oracle judged gradients. `WRONG` is as in `wrong_arrays`."""

from functools import partial

import torch

from tests.oracle.tensor_code import right, wrong_arrays
from tests.oracle.tensor_code.wrong_torch import backward, choquet, levels, steps, with_backward

TORCH = right.library("torch")


def clips_the_gradient(x, measure, upstream):
    return tuple(gradient.clamp(-5, 5) for gradient in backward(x, measure, upstream))


def averages_over_rows(x, measure, upstream):
    by_x, by_measure = backward(x, measure, upstream)
    return by_x, by_measure / upstream.numel()


def skips_zeros(x, measure, upstream):
    """A sparse backward pass, which takes a value of 0 for one that is absent."""
    by_x, by_measure = backward(x, measure, upstream)
    return by_x * (x != 0), by_measure


def skips_flat_sets(x, measure, upstream):
    """It never trains an entry that starts at 0."""
    by_x, by_measure = backward(x, measure, upstream)
    return by_x, by_measure * (measure != 0)


def sums_only_the_first_block(x, measure, upstream):
    kept = torch.arange(upstream.numel()).reshape(upstream.shape) < 1024
    return backward(x, measure, upstream)[0], backward(x, measure, upstream * kept)[1]


def sugeno_with_a_soft_gradient(x, measure):
    terms = torch.minimum(*levels(x, measure))
    soft = torch.logsumexp(200 * terms, 0) / 200
    return terms.max().detach() + soft - soft.detach()


def capped_straight_through(x, measure, fusion):
    values, m = levels(x, measure)
    if fusion != "minimum" and fusion != "gm":
        raise NotImplementedError
    total = right.fusion_named(TORCH, fusion)(steps(values), m).sum()
    return total + (total.clamp(max=1) - total).detach()


def lambda_measure_with_a_frozen_root(densities):
    root = wrong_arrays.sugeno_lambda(densities.tolist())
    table = densities[:1] * 0
    for g in densities:
        table = torch.cat([table, table + g + root * table * g])
    return table


def frozen_interactions(x, measure):
    """2-additive code whose pairs take no part in training."""
    singles = torch.tensor([a.bit_count() == 1 for a in range(len(measure))])
    return right.two_additive(TORCH, x, torch.where(singles, measure, measure.detach()))


def norm_of_a_root(x, y, p):
    """Yager's t-conorm. At (0, 0) its gradient is NaN, though its slopes are at most 1."""
    if not 1 <= p <= 10:
        raise NotImplementedError
    return ((x**p + y**p) ** (1 / p)).clamp(max=1)


def memoised_by_address():
    known = {}

    def integral(x, measure):
        key = measure.data_ptr(), len(measure)
        if key not in known:
            known[key] = measure, right.mobius(TORCH, measure)
        return right.minima(TORCH, x) @ known[key][1][1:]

    return integral


def negates_bytes(x, measure):
    gains, losses = (part.clamp(min=0).to(measure.dtype) for part in (x, -x))
    return choquet(gains, measure) - choquet(losses, measure)


def _check(name, function, words, key="functions", **options):
    given = {"functions": {}, key: {name: function}, "forms": ["torch"], "gradients": "auto"}
    return given | {"cases": 20} | options, words


_batched = partial(_check, key="batched", only=["choquet_batch_gradient"])

WRONG = {
    "clips the gradient": _check(
        "choquet", with_backward(clips_the_gradient), "measure[", cases=50
    ),
    "averages over rows": _batched(
        "choquet", with_backward(averages_over_rows), "a mean", cases=10
    ),
    "skips zeros": _check("choquet", with_backward(skips_zeros), "x["),
    "skips flat sets": _check(
        "choquet",
        with_backward(skips_flat_sets),
        "measure",
        cases=100,
        only=["*_gradient/generated-*"],
    ),
    "sums the first block": _batched(
        "choquet",
        with_backward(sums_only_the_first_block),
        "measure",
        cases=50,
        only=["choquet_batch_gradient/large-batch-*"],
    ),
    "a soft gradient": _check("sugeno", sugeno_with_a_soft_gradient, "sugeno_gradient"),
    "straight through the cap": _check(
        "cf_integral", capped_straight_through, "not 0.", where=["fusion=gm"], cases=50
    ),
    "a frozen root": _check(
        "lambda_measure", lambda_measure_with_a_frozen_root, "densities[", cases=0
    ),
    "frozen interactions": _check(
        "choquet", frozen_interactions, "measure[", domain=["2-additive"]
    ),
    "the norm of a root": _check("yager_tconorm", norm_of_a_root, "NaN"),
    "memoised by address": _check("choquet", memoised_by_address(), "reused", gradients=None),
    "negates bytes": _check(
        "sipos", negates_bytes, "torch-uint8", forms=["torch", "torch-uint8"], gradients=None
    ),
}
